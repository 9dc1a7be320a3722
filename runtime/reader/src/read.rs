//! The ways in: a clause of a longer text, a text that is one term, and a text that is one number.

use std::ops::ControlFlow;

use crate::lexer::{self, Kind, Token, first_token};
use crate::{Node, Operators, Parsed, Span, Syntax, SyntaxError, SyntaxErrorKind, number, parser};

/// Reads the clause at `*offset`, or returns `None` if only layout and comments are left.
///
/// Moves `*offset` just past the end dot, also after an error, so that reading goes on at the next clause.
pub fn read_clause<'s>(
    text: &'s str,
    offset: &mut usize,
    operators: &Operators,
    syntax: Syntax,
) -> Option<Result<Parsed<'s>, SyntaxError>> {
    let (tokens, last) = clause_tokens(text, text.ceil_char_boundary(*offset), syntax);
    *offset = last.span.end;
    if tokens[0].kind == Kind::EndOfText {
        return None;
    }
    Some(match parser::parse(text, &tokens, operators, syntax) {
        Ok(Parsed { span: Span { end, .. }, .. }) if last.kind == Kind::EndOfText => {
            Err(SyntaxErrorKind::UnexpectedEndOfText.at(Span { start: end, end }))
        }
        Ok(parsed) => Ok(parsed),
        Err(error) => match runaway_quote(text, &tokens, &error) {
            Some(cause) => {
                *offset = clause_tokens(text, cause.span.end, syntax).1.span.end;
                Err(cause)
            }
            None => Err(error),
        },
    })
}

/// Reads a text that is a single term, with or without an end dot.
pub fn read_term<'s>(text: &'s str, operators: &Operators, syntax: Syntax) -> Result<Parsed<'s>, SyntaxError> {
    let (tokens, last) = clause_tokens(text, 0, syntax);
    let parsed = parser::parse(text, &tokens, operators, syntax)?;
    match first_token(text, last.span.end, syntax) {
        Token { kind: Kind::EndOfText, .. } => Ok(parsed),
        Token { span, .. } => Err(SyntaxErrorKind::TextAfterEndDot.at(span)),
    }
}

/// Reads a number as `number_codes/2` does: layout and a sign may come before it, and nothing after.
///
/// The result is a [`Node::Int`], [`Node::Big`], [`Node::Rational`] or [`Node::Float`]. A slash is never part of it.
pub fn read_number(text: &str, syntax: Syntax) -> Result<Node<'static>, SyntaxError> {
    let syntax = Syntax { natural_rationals: false, ..syntax };
    let first = first_token(text, 0, syntax);
    let negative = first.span.of(text) == "-";
    let signed = negative || first.span.of(text) == "+" && !syntax.iso;
    let digits = if signed { first_token(text, first.span.end, syntax) } else { first };
    let sign_is_apart = signed && !syntax.iso && first.span.end < digits.span.start;
    match digits.kind {
        Kind::Number(notation) if digits.span.end == text.len() && !sign_is_apart => {
            number::value(text, digits.span, notation, negative, syntax)
        }
        _ => Err(SyntaxErrorKind::IllegalNumber.at(Span { start: first.span.start, end: text.len() })),
    }
}

/// About the bytes that reading the first clause of a text takes for its tokens and its open brackets. Finding that out
/// takes none.
pub fn working_bytes(text: &str, syntax: Syntax) -> usize {
    let (mut tokens, mut depth, mut deepest) = (0, 0_usize, 0);
    lexer::scan(text, 0, syntax, |token| {
        match token.kind {
            Kind::Open(_) => depth += 1,
            Kind::Close(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        (tokens, deepest) = (tokens + 1, deepest.max(depth));
        if token.kind == Kind::EndDot { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    tokens * size_of::<Token>() + deepest * parser::FRAME_BYTES
}

/// The tokens up to and including the end dot or the end of the text, and that last one by itself.
fn clause_tokens(text: &str, from: usize, syntax: Syntax) -> (Vec<Token>, Token) {
    const TYPICAL_CLAUSE: usize = 32;
    let mut tokens = Vec::with_capacity(TYPICAL_CLAUSE);
    lexer::scan(text, from, syntax, |token| {
        if token.kind != Kind::Comment {
            tokens.push(token);
        }
        if token.kind == Kind::EndDot { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let last = tokens[tokens.len() - 1];
    (tokens, last)
}

/// Blames `error` on a forgotten closing quote, if that is the likelier cause.
///
/// Quoted text may span lines, so the lexer pairs a lone quote with the next opening one, however far away. The
/// mistake then shows right after such a token, or as a quote left over at the end.
fn runaway_quote(text: &str, tokens: &[Token], error: &SyntaxError) -> Option<SyntaxError> {
    let runaway = tokens.iter().take_while(|token| token.span.end <= error.span.start).find(|token| {
        matches!(token.kind, Kind::QuotedName | Kind::DoubleQuoted | Kind::BackQuoted)
            && token.span.of(text).split_once('\n').is_some_and(|(line, _)| !line.trim_end().ends_with('\\'))
    })?;
    let Span { start, end } = runaway.span;
    let quote = char::from(text.as_bytes()[start]);
    let is_cause = error.span.start == end || tokens.iter().any(|token| token.kind == Kind::UnclosedQuote);
    is_cause.then(|| SyntaxErrorKind::UnclosedQuote(quote).at(Span { start, end: start + 1 }))
}

/// Where the tokens and the comments of a text are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// The tokens, in order.
    pub tokens: Vec<Span>,
    /// The comments, in order.
    pub comments: Vec<Span>,
}

/// Finds the tokens and the comments of a text.
pub fn outline(text: &str, syntax: Syntax) -> Outline {
    let mut outline = Outline::default();
    lexer::scan(text, 0, syntax, |token| {
        match token.kind {
            Kind::EndOfText => {}
            Kind::Comment => outline.comments.push(token.span),
            _ => outline.tokens.push(token.span),
        }
        ControlFlow::Continue(())
    });
    outline
}
