//! Finds where each token starts and ends, and of what kind it is.
//!
//! The lexer never fails and never allocates. Text that is no token becomes a token of an erroneous kind, and values
//! are left to [`crate::number`] and [`crate::quoted`]. So the end dot is found even in a clause full of mistakes.

use std::ops::ControlFlow;
use std::str::Chars;

use crate::{Span, Syntax, chars};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// An atom without quotes.
    Name,
    QuotedName,
    DoubleQuoted,
    BackQuoted,
    Variable,
    Number(Notation),
    /// One of `(`, `[` and `{`.
    Open(u8),
    /// One of `)`, `]` and `}`.
    Close(u8),
    Comma,
    Bar,
    /// The text of a quasi quotation, from `||` to `|}`.
    Quotation,
    UnclosedQuotation,
    EndDot,
    EndOfText,
    Comment,
    /// Just the quote: what follows it is read as tokens.
    UnclosedQuote,
    UnclosedComment,
    IllegalCharacter,
}

/// How a number is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// Digits in some radix, after a prefix such as `0x` or `36'` that is this many bytes long.
    Integer {
        radix: u8,
        prefix: u8,
    },
    /// `0'c`.
    Character,
    Float,
    Rational,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// The text that has yet to be read.
///
/// A *rule* is a function that takes some of it, and says whether that matched. One that fails may have taken some too,
/// so it is run by [`Input::accept`] where there is an alternative.
#[derive(Clone)]
struct Input<'s>(Chars<'s>);

impl<'s> Input<'s> {
    #[inline]
    fn rest(&self) -> &'s str {
        self.0.as_str()
    }

    #[inline]
    fn peek(&self) -> Option<char> {
        self.0.clone().next()
    }

    #[inline]
    fn next(&mut self) -> Option<char> {
        self.0.next()
    }

    /// Runs `rule` if it matches here, and says whether it did.
    #[inline]
    fn accept(&mut self, rule: impl FnOnce(&mut Self) -> bool) -> bool {
        let mut ahead = self.clone();
        let is_match = rule(&mut ahead);
        if is_match {
            *self = ahead;
        }
        is_match
    }

    /// Whether `rule` matches here. Nothing is taken.
    fn sees(&self, rule: impl FnOnce(&mut Self) -> bool) -> bool {
        rule(&mut self.clone())
    }

    /// Takes the next character if it is of `class`.
    #[inline]
    fn take_if(&mut self, class: impl FnOnce(char) -> bool) -> bool {
        self.accept(|input| input.next().is_some_and(class))
    }

    fn take(&mut self, wanted: char) -> bool {
        self.take_if(|c| c == wanted)
    }

    fn take_text(&mut self, wanted: &str) -> bool {
        self.accept(|input| wanted.chars().all(|c| input.take(c)))
    }
}

/// Shows `visit` each token from the offset `from` on, until it breaks or has seen [`Kind::EndOfText`].
pub(crate) fn scan(text: &str, from: usize, syntax: Syntax, mut visit: impl FnMut(Token) -> ControlFlow<()>) {
    let from = if from == 0 { preamble_len(text) } else { from };
    let input = &mut Input(text[from..].chars());
    loop {
        skip_while(input, chars::is_layout);
        let start = text.len() - input.rest().len();
        let kind = token(input, syntax);
        let span = Span { start, end: text.len() - input.rest().len() };
        if visit(Token { kind, span }).is_break() || kind == Kind::EndOfText {
            return;
        }
    }
}

/// The first token from the offset `from` on that is not a comment.
pub(crate) fn first_token(text: &str, from: usize, syntax: Syntax) -> Token {
    let mut first = Token { kind: Kind::EndOfText, span: Span::default() };
    scan(text, from, syntax, |token| {
        first = token;
        if token.kind == Kind::Comment { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    first
}

/// The length of a byte order mark and a `#!` line.
fn preamble_len(text: &str) -> usize {
    let rest = text.strip_prefix('\u{feff}').unwrap_or(text);
    let script_line = if rest.starts_with("#!") { rest.find('\n').unwrap_or(rest.len()) } else { 0 };
    text.len() - rest.len() + script_line
}

/// The first character chooses the rule, so that none is tried in vain.
#[inline]
fn token(input: &mut Input, syntax: Syntax) -> Kind {
    let start = input.rest();
    let Some(first) = input.next() else { return Kind::EndOfText };
    let is_symbol = |c| chars::is_symbol(c) || c == '`' && syntax.back_quotes.is_none();
    match first {
        '(' | '[' | '{' => Kind::Open(first as u8),
        ')' | ']' | '}' => Kind::Close(first as u8),
        ',' => Kind::Comma,
        '|' if !syntax.iso && input.peek() == Some('|') => quotation(input),
        '|' => Kind::Bar,
        '0'..='9' => {
            skip_while(input, |c| c.is_ascii_digit());
            let leading = &start[..start.len() - input.rest().len()];
            Kind::Number(number(input, leading, syntax))
        }
        '\'' | '"' | '`' if !is_symbol(first) => match first {
            _ if !input.accept(|input| quoted_rest(input, first, syntax)) => Kind::UnclosedQuote,
            '\'' => Kind::QuotedName,
            '"' => Kind::DoubleQuoted,
            _ => Kind::BackQuoted,
        },
        '%' => run(input, |c| c != '\n', Kind::Comment),
        '/' if input.peek() == Some('*') => block_comment(input, syntax),
        '.' if input.peek().is_none_or(may_follow_end_dot) => Kind::EndDot,
        _ if chars::is_atom_start(first) => run(input, chars::is_alphanumeric, Kind::Name),
        _ if syntax.var_prefix && first != '_' && chars::is_variable_start(first) => {
            run(input, chars::is_alphanumeric, Kind::Name)
        }
        _ if chars::is_variable_start(first) => {
            let kind = run(input, chars::is_alphanumeric, Kind::Variable);
            if syntax.variable_functors && input.peek() == Some('(') { Kind::Name } else { kind }
        }
        _ if is_symbol(first) => run(input, is_symbol, Kind::Name),
        _ if chars::is_solo(first) => Kind::Name,
        _ => Kind::IllegalCharacter,
    }
}

#[inline(always)]
fn skip_while(input: &mut Input, class: impl Fn(char) -> bool) {
    while input.take_if(&class) {}
}

/// Takes the rest of a token that is a run of one class of characters.
#[inline(always)]
fn run(input: &mut Input, class: impl Fn(char) -> bool, kind: Kind) -> Kind {
    skip_while(input, class);
    kind
}

/// Whether a dot before `c` ends the clause. A non-breaking space counts, and is then reported on its own.
pub(crate) fn may_follow_end_dot(c: char) -> bool {
    c.is_whitespace() || c == '%'
}

/// Takes the rest of a number whose `leading` decimal digits have been read.
fn number(input: &mut Input, leading: &str, syntax: Syntax) -> Notation {
    let extended = !syntax.iso;
    let (radix, marker) = match (leading, input.peek()) {
        ("0", Some('\'')) if input.accept(|input| character_rest(input, syntax)) => return Notation::Character,
        ("0", Some('x')) => (16, 'x'),
        ("0", Some('o')) => (8, 'o'),
        ("0", Some('b')) => (2, 'b'),
        (_, Some('\'')) if extended && leading.len() <= 2 => (leading.parse().unwrap_or(0), '\''),
        (_, Some('.' | 'e' | 'E')) if input.accept(|input| float_rest(input, syntax)) => return Notation::Float,
        (_, Some('_' | ' ' | 'r' | '/')) if extended => {
            digit_groups(input, 10);
            return if input.accept(|input| denominator(input, syntax)) { Notation::Rational } else { DECIMAL };
        }
        _ => return DECIMAL,
    };
    if !(2..=36).contains(&radix) || !input.accept(|input| input.take(marker) && digits(input, radix)) {
        return DECIMAL;
    }
    if extended {
        digit_groups(input, radix);
    }
    Notation::Integer { radix, prefix: leading.len() as u8 + 1 }
}

const DECIMAL: Notation = Notation::Integer { radix: 10, prefix: 0 };

/// One digit or more.
fn digits(input: &mut Input, radix: u8) -> bool {
    let is_digit = |c: char| c.is_digit(radix.into());
    let has_any = input.take_if(is_digit);
    skip_while(input, is_digit);
    has_any
}

/// Takes the groups after the first in `1_000_000` and `1 000 000`.
fn digit_groups(input: &mut Input, radix: u8) {
    let separator = |input: &mut Input| {
        if input.take('_') {
            skip_while(input, chars::is_layout);
            return true;
        }
        radix <= 10 && input.take(' ')
    };
    while input.accept(|input| separator(input) && digits(input, radix)) {}
}

/// What follows the numerator of `1r3` or `1/3`. In `1/3.0` the slash is an operator.
fn denominator(input: &mut Input, syntax: Syntax) -> bool {
    let float = |input: &mut Input| digits(input, 10) && float_rest(input, syntax);
    let is_marked = input.take('r') || syntax.natural_rationals && input.take('/') && !input.sees(float);
    if !is_marked || !digits(input, 10) {
        return false;
    }
    digit_groups(input, 10);
    true
}

fn exponent(input: &mut Input) -> bool {
    if !input.take_if(|c| matches!(c, 'e' | 'E')) {
        return false;
    }
    input.take_if(|c| matches!(c, '+' | '-'));
    digits(input, 10)
}

/// What follows the leading digits of a float.
fn float_rest(input: &mut Input, syntax: Syntax) -> bool {
    if !input.accept(|input| input.take('.') && digits(input, 10)) {
        return !syntax.iso && exponent(input);
    }
    if !input.accept(exponent) && !syntax.iso {
        input.accept(|input| input.take_text("Inf") || input.take_text("NaN"));
    }
    true
}

/// What follows the zero of `0'c`.
fn character_rest(input: &mut Input, syntax: Syntax) -> bool {
    let continuation = |input: &mut Input| input.take('\\') && input.take_if(|c| matches!(c, '\r' | '\n'));
    if !input.take('\'') || input.sees(continuation) {
        return false;
    }
    input.take_text("''") || input.accept(|input| escape(input, syntax)) || input.take_if(|c| !syntax.iso || c != '\'')
}

/// An escape sequence, valid or not. Only a numeric one can hide a backslash, which must not escape the closing quote.
fn escape(input: &mut Input, syntax: Syntax) -> bool {
    if !syntax.character_escapes || !input.take('\\') {
        return false;
    }
    if input.accept(|input| input.take('x') && digits(input, 16)) || digits(input, 8) {
        input.take('\\');
        return true;
    }
    input.take_text("\r\n") || input.next().is_some()
}

/// What follows an opening quote, up to and including the closing one.
fn quoted_rest(input: &mut Input, quote: char, syntax: Syntax) -> bool {
    let is_plain = |c| c != quote && !(c == '\\' && syntax.character_escapes) && !(c == '\n' && syntax.iso);
    loop {
        skip_while(input, is_plain);
        if input.take(quote) {
            // A quote that is written twice stands for itself.
            if !input.take(quote) {
                return true;
            }
        } else if !escape(input, syntax) {
            return false;
        }
    }
}

/// Takes what follows the first bar of `||`.
fn quotation(input: &mut Input) -> Kind {
    input.next();
    let mut previous = None;
    while let Some(c) = input.next() {
        if (previous.replace(c), c) == (Some('|'), '}') {
            return Kind::Quotation;
        }
    }
    Kind::UnclosedQuotation
}

/// Takes what follows the slash of `/*`. Comments nest in SWI-Prolog, and do not in ISO.
fn block_comment(input: &mut Input, syntax: Syntax) -> Kind {
    input.next();
    let (mut depth, mut previous) = (1_usize, None);
    while depth > 0 {
        let Some(c) = input.next() else { return Kind::UnclosedComment };
        match (previous.replace(c), c) {
            (Some('*'), '/') => depth -= 1,
            (Some('/'), '*') if !syntax.iso => depth += 1,
            _ => {}
        }
    }
    Kind::Comment
}
