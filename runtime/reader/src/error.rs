//! Syntax errors: each kind has words for people, perhaps a hint, and a name for `syntax_error/1`.

use std::fmt;

use crate::{Span, chars};

/// A mistake in Prolog text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// What is wrong.
    pub kind: SyntaxErrorKind,
    /// Where it is.
    pub span: Span,
}

/// What is wrong with a piece of Prolog text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    /// Two terms stand side by side.
    OperatorExpected,
    /// Two terms stand side by side, and the second starts a line as a new clause would.
    MissingEndDot,
    /// A dot that would end the clause has no layout after it.
    TextTouchesDot,
    /// A space parts a name from its arguments.
    SpaceBeforeArguments,
    /// A variable is followed by arguments.
    VariableAsFunctor,
    /// An operand's priority is too high for its place.
    OperatorClash,
    /// In ISO syntax, an operator is an operand and has no parentheses.
    OperatorAsOperand,
    /// An operator lacks its right operand.
    OperandExpected,
    /// This punctuation stands where a term should.
    TermExpected(char),
    /// The end dot stands where a term should.
    UnexpectedEndDot,
    /// The text stops before the clause does.
    UnexpectedEndOfText,
    /// More text follows the end dot of what should be a single term.
    TextAfterEndDot,
    /// This opening bracket is still open at the end dot.
    UnclosedBracket(char),
    /// A closing bracket does not match the innermost open one.
    MismatchedBracket {
        /// The bracket that is due, if any is open.
        expected: Option<char>,
        /// The bracket in the text.
        found: char,
    },
    /// The tail of a list is followed by `,` or `|`.
    ListTail,
    /// An entry of a dict does not start with a key.
    KeyExpected,
    /// A key of a dict is a number, but no small integer.
    IllegalKey,
    /// A key of a dict is not followed by `:`.
    ColonExpected,
    /// A dict has a key twice.
    DuplicateKey,
    /// This quote has no partner.
    UnclosedQuote(char),
    /// `/*` has no `*/`.
    UnclosedComment,
    /// `||` has no `|}`.
    UnclosedQuotation,
    /// `{|` and its syntax are not followed by `||`.
    QuotationExpected,
    /// A backslash is followed by this character, which starts no escape sequence.
    UnknownEscape(char),
    /// A numeric escape sequence lacks digits or, in ISO syntax, its closing backslash.
    MalformedEscape,
    /// A numeric escape sequence names no Unicode character.
    IllegalCharacterCode,
    /// This character may not appear here.
    IllegalCharacter(char),
    /// The text is not a number.
    IllegalNumber,
    /// A float is too large for 64 bits.
    FloatOverflow,
}

impl SyntaxErrorKind {
    pub(crate) fn at(self, span: Span) -> SyntaxError {
        SyntaxError { kind: self, span }
    }

    /// The argument of `syntax_error/1`: SWI-Prolog's, where that has one.
    pub fn name(&self) -> &'static str {
        match self {
            Self::OperatorExpected | Self::MissingEndDot | Self::SpaceBeforeArguments | Self::VariableAsFunctor => {
                "operator_expected"
            }
            Self::OperatorClash | Self::OperatorAsOperand => "operator_clash",
            Self::OperandExpected => "operator_balance",
            Self::TermExpected(',' | '|') => "quoted_punctuation",
            Self::TermExpected(_) | Self::UnclosedBracket(_) | Self::MismatchedBracket { .. } => "cannot_start_term",
            Self::UnexpectedEndDot => "end_of_clause",
            Self::UnexpectedEndOfText => "end_of_file",
            Self::TextAfterEndDot | Self::TextTouchesDot => "end_of_clause_expected",
            Self::ListTail => "list_rest",
            Self::KeyExpected => "key_expected",
            Self::IllegalKey => "key_domain",
            Self::ColonExpected => "colon_expected",
            Self::DuplicateKey => "duplicate_key",
            Self::UnclosedQuote(_) => "end_of_file_in_quoted",
            Self::UnclosedComment => "end_of_file_in_block_comment",
            Self::UnclosedQuotation => "end_of_file_in_quasi_quotation",
            Self::QuotationExpected => "double_bar_expected",
            Self::UnknownEscape(_) | Self::MalformedEscape => "undefined_char_escape",
            Self::IllegalCharacterCode => "illegal_character_code",
            Self::IllegalCharacter(_) => "illegal_character",
            Self::IllegalNumber => "illegal_number",
            Self::FloatOverflow => "float_overflow",
        }
    }

    /// The likely remedy.
    pub fn hint(&self) -> Option<&'static str> {
        Some(match *self {
            Self::OperatorExpected => "a comma may be missing, or an operator may need declaring with op/3",
            Self::MissingEndDot => "end a clause with `.`, and separate goals with `,`",
            Self::TextTouchesDot => "put a space or a new line after the dot",
            Self::UnclosedComment => "outside ISO syntax comments nest, so each `/*` inside one needs its own `*/`",
            Self::SpaceBeforeArguments => "remove the space before `(`",
            Self::VariableAsFunctor => "start the name with a lower-case letter, or use call/N",
            Self::OperatorClash => "add parentheses to show what belongs together",
            Self::OperatorAsOperand => "put the operator in parentheses",
            Self::UnexpectedEndOfText => "end the clause with `.`",
            Self::ListTail => "write the elements before `|`, as in `[A, B | Tail]`",
            Self::ColonExpected => "a dict is written `tag{key: Value}`, with a space before a value such as `-1`",
            Self::UnknownEscape(_) => "write `\\\\` for a backslash",
            Self::MalformedEscape => "a character code is written like `\\x41\\` or `\\101\\`",
            Self::IllegalCharacter(c) if chars::is_curly_quote(c) => "retype it as a straight quote, ' or \"",
            Self::IllegalCharacter(c) if chars::is_dash(c) => "retype it as a plain `-`",
            Self::IllegalCharacter(c) if chars::is_non_breaking_space(c) => "retype it as an ordinary space",
            Self::IllegalCharacter(c) if chars::is_invisible(c) => "delete it, or in quotes write an escape sequence",
            _ => return None,
        })
    }
}

impl fmt::Display for SyntaxErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OperatorExpected => write!(f, "operator expected"),
            Self::MissingEndDot => write!(f, "expected `.`, `,` or an operator after this"),
            Self::TextTouchesDot => write!(f, "a dot ends a clause only before white space"),
            Self::SpaceBeforeArguments => write!(f, "a space separates a name from its arguments"),
            Self::VariableAsFunctor => write!(f, "a variable cannot take arguments"),
            Self::OperatorClash => write!(f, "operator priority clash"),
            Self::OperatorAsOperand => write!(f, "an operator cannot be an operand"),
            Self::OperandExpected => write!(f, "expected a term after this operator"),
            Self::TermExpected(found) => write!(f, "expected a term, found `{found}`"),
            Self::UnexpectedEndDot => write!(f, "expected a term, found the end of the clause"),
            Self::UnexpectedEndOfText => write!(f, "unexpected end of file"),
            Self::TextAfterEndDot => write!(f, "unexpected text after the end of the term"),
            Self::UnclosedBracket(open) => write!(f, "this `{open}` is never closed"),
            Self::MismatchedBracket { expected: Some(due), found } => write!(f, "expected `{due}`, found `{found}`"),
            Self::MismatchedBracket { expected: None, found } => write!(f, "this `{found}` closes nothing"),
            Self::ListTail => write!(f, "expected `]` after the tail of the list"),
            Self::KeyExpected | Self::IllegalKey => write!(f, "expected an atom or a small integer as a key"),
            Self::ColonExpected => write!(f, "expected `:` after the key"),
            Self::DuplicateKey => write!(f, "the dict has this key already"),
            Self::UnclosedQuote(quote) => write!(f, "this {quote} is never closed"),
            Self::UnclosedComment => write!(f, "this comment is never closed"),
            Self::UnclosedQuotation => write!(f, "this starts a quasi quotation, which no `|}}` closes"),
            Self::QuotationExpected => write!(f, "expected `||` after the syntax of a quasi quotation"),
            Self::UnknownEscape(c) => write!(f, "unknown escape sequence `\\{}`", c.escape_debug()),
            Self::MalformedEscape => write!(f, "incomplete escape sequence"),
            Self::IllegalCharacterCode => write!(f, "no character has this code"),
            Self::IllegalCharacter(c) => {
                match c {
                    _ if chars::is_curly_quote(c) => write!(f, "curly quote {c}"),
                    _ if chars::is_dash(c) => write!(f, "typographic dash {c}"),
                    _ if chars::is_non_breaking_space(c) => write!(f, "non-breaking space"),
                    _ if chars::is_invisible(c) => write!(f, "invisible character"),
                    _ => write!(f, "character `{c}`"),
                }?;
                write!(f, " (U+{:04X}) is not allowed here", u32::from(c))
            }
            Self::IllegalNumber => write!(f, "illegal number"),
            Self::FloatOverflow => write!(f, "this number is too large for a float"),
        }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "syntax error: {}", self.kind)
    }
}

impl std::error::Error for SyntaxError {}
