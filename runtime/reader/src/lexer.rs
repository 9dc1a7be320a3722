//! Finds where each token starts and ends, and of what kind it is.
//!
//! The lexer never fails and never allocates. Text that is no token becomes a token of an erroneous kind, and values
//! are left to [`crate::number`] and [`crate::quoted`]. So chumsky can run with `EmptyErr`, several times faster than
//! with errors that describe themselves, and the end dot is found even in a clause full of mistakes.

use std::cell::RefCell;
use std::ops::ControlFlow;

use chumsky::input::InputRef;
use chumsky::prelude::*;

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

type Input<'s, 'parse> = InputRef<'s, 'parse, &'s str, extra::Default>;

/// Shows `visit` each token from the offset `from` on, until it breaks or has seen [`Kind::EndOfText`].
pub(crate) fn scan(text: &str, from: usize, syntax: Syntax, visit: impl FnMut(Token) -> ControlFlow<()>) {
    let visit = RefCell::new(visit);
    let from = if from == 0 { preamble_len(text) } else { from };
    let tokens = custom(|input: &mut Input| {
        loop {
            skip_while(input, chars::is_layout);
            let start = from + input.cursor().inner();
            let kind = token(input, syntax);
            let span = Span { start, end: from + input.cursor().inner() };
            if visit.borrow_mut()(Token { kind, span }).is_break() || kind == Kind::EndOfText {
                return Ok(());
            }
        }
    });
    // The verdict only says whether text is left over. Permitting that with `lazy` would walk through all of it.
    let _ = tokens.check(&text[from..]);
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
    let start = input.cursor();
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
            let leading = input.slice_since(&start..);
            Kind::Number(number(input, leading, syntax))
        }
        '\'' | '"' | '`' if !is_symbol(first) => match first {
            _ if !accept(input, quoted_rest(first, syntax)) => Kind::UnclosedQuote,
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
    while input.peek().is_some_and(&class) {
        input.skip();
    }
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
        ("0", Some('\'')) if accept(input, character_rest(syntax)) => return Notation::Character,
        ("0", Some('x')) => (16, 'x'),
        ("0", Some('o')) => (8, 'o'),
        ("0", Some('b')) => (2, 'b'),
        (_, Some('\'')) if extended && leading.len() <= 2 => (leading.parse().unwrap_or(0), '\''),
        (_, Some('.' | 'e' | 'E')) if accept(input, float_rest(syntax)) => return Notation::Float,
        (_, Some('_' | ' ' | 'r' | '/')) if extended => {
            accept(input, digit_groups(10));
            return if accept(input, denominator(syntax)) { Notation::Rational } else { DECIMAL };
        }
        _ => return DECIMAL,
    };
    if !(2..=36).contains(&radix) || !accept(input, just(marker).then(digits(radix))) {
        return DECIMAL;
    }
    if extended {
        accept(input, digit_groups(radix));
    }
    Notation::Integer { radix, prefix: leading.len() as u8 + 1 }
}

const DECIMAL: Notation = Notation::Integer { radix: 10, prefix: 0 };

/// Runs `rule` if it matches here, and says whether it did.
#[inline]
fn accept<'s, O>(input: &mut Input<'s, '_>, rule: impl Parser<'s, &'s str, O>) -> bool {
    matches!(input.parse(rule.ignored().or_not()), Ok(Some(())))
}

fn satisfying<'s>(class: impl Fn(char) -> bool + Copy) -> impl Parser<'s, &'s str, ()> + Copy {
    any().filter(move |&c| class(c)).ignored()
}

/// Matches nothing, and only if `enabled`.
fn when<'s>(enabled: bool) -> impl Parser<'s, &'s str, ()> + Copy {
    empty().filter(move |()| enabled)
}

fn digit<'s>(radix: u8) -> impl Parser<'s, &'s str, ()> + Copy {
    satisfying(move |c| c.is_digit(radix.into()))
}

fn digits<'s>(radix: u8) -> impl Parser<'s, &'s str, ()> + Copy {
    digit(radix).repeated().at_least(1)
}

/// The groups after the first in `1_000_000` and `1 000 000`.
fn digit_groups<'s>(radix: u8) -> impl Parser<'s, &'s str, ()> {
    let underscore = just('_').ignore_then(satisfying(chars::is_layout).repeated());
    let space = when(radix <= 10).then_ignore(just(' '));
    underscore.or(space).then(digits(radix)).repeated()
}

/// What follows the numerator of `1r3` or `1/3`. In `1/3.0` the slash is an operator.
fn denominator<'s>(syntax: Syntax) -> impl Parser<'s, &'s str, ()> {
    let slash =
        when(syntax.natural_rationals).then_ignore(just('/')).then_ignore(digits(10).then(float_rest(syntax)).not());
    just('r').ignored().or(slash).then_ignore(digits(10)).then_ignore(digit_groups(10))
}

fn float_rest<'s>(syntax: Syntax) -> impl Parser<'s, &'s str, ()> {
    let exponent = one_of("eE").then(one_of("+-").or_not()).ignore_then(digits(10));
    let special = when(!syntax.iso).then_ignore(just("Inf").or(just("NaN")));
    let fraction = just('.').ignore_then(digits(10)).then_ignore(exponent.or(special).or_not());
    fraction.or(when(!syntax.iso).then_ignore(exponent))
}

/// What follows the zero of `0'c`.
fn character_rest<'s>(syntax: Syntax) -> impl Parser<'s, &'s str, ()> {
    let continuation = just('\\').then(one_of("\r\n"));
    let plain = satisfying(move |c| !syntax.iso || c != '\'');
    just('\'').then(continuation.not()).ignore_then(choice((just("''").ignored(), escape(syntax), plain)))
}

/// An escape sequence, valid or not. Only a numeric one can hide a backslash, which must not escape the closing quote.
fn escape<'s>(syntax: Syntax) -> impl Parser<'s, &'s str, ()> + Copy {
    let numeric = just('x').ignore_then(digits(16)).or(digits(8)).then_ignore(just('\\').or_not());
    let sequence = choice((numeric, just("\r\n").ignored(), any().ignored()));
    when(syntax.character_escapes).then(just('\\')).ignore_then(sequence)
}

/// What follows an opening quote, up to and including the closing one.
fn quoted_rest<'s>(quote: char, syntax: Syntax) -> impl Parser<'s, &'s str, ()> {
    let is_plain = move |c| c != quote && !(c == '\\' && syntax.character_escapes) && !(c == '\n' && syntax.iso);
    let plain = satisfying(is_plain).repeated();
    let special = escape(syntax).or(just([quote, quote]).ignored());
    plain.then_ignore(special.then(plain).repeated()).then_ignore(just(quote))
}

/// Takes what follows the first bar of `||`.
fn quotation(input: &mut Input) -> Kind {
    input.skip();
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
    input.skip();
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
