//! Spelling tokens, and keeping neighbours apart.

use std::fmt::Write;

use ferrolog_reader::Syntax;
use ferrolog_reader::chars::{is_alphanumeric, is_invisible, is_symbol};

use super::WriteOptions;

/// What the text so far ends in, as far as the next token cares.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Edge {
    /// Nothing that a token could stick to.
    #[default]
    Free,
    /// The last character of a token.
    Token(char),
    /// The last character of a prefix operator.
    Prefix(char),
    /// The colon after the key of a dict.
    Key,
}

impl Edge {
    /// Whether a token that starts with `next` needs a space before it.
    #[inline]
    pub(super) fn sticks_to(self, next: char, syntax: Syntax) -> bool {
        match self {
            Edge::Free => false,
            Edge::Key => next == '(' || is_symbol(next),
            Edge::Prefix(_) if next == '(' || next == '{' && syntax.dicts => true,
            Edge::Prefix('-') if next.is_ascii_digit() => true,
            Edge::Token(last) | Edge::Prefix(last) if is_alphanumeric(last) => {
                is_alphanumeric(next) || next == '\'' && last.is_ascii_digit() || next == '{' && syntax.dicts
            }
            Edge::Token(last) | Edge::Prefix(last) => {
                is_symbol(last) && is_symbol(next) || last == '\'' && next == '\''
            }
        }
    }
}

/// Adds `text` between two of `quote`, with the escape sequences that reading needs.
pub(super) fn push_quoted(out: &mut String, text: &str, quote: char, syntax: Syntax, options: &WriteOptions) {
    out.push(quote);
    for c in text.chars() {
        match c {
            _ if c == quote && (syntax.iso || !syntax.character_escapes) => out.extend([quote, quote]),
            _ if !syntax.character_escapes => out.push(c),
            _ if c == quote || c == '\\' => out.extend(['\\', c]),
            ' '..='~' => out.push(c),
            '\x07'..='\r' => out.extend(['\\', char::from(b"abtnvfr"[c as usize - 7])]),
            _ if is_invisible(c) || c.is_whitespace() || c > options.last_plain => {
                let _ = match u32::from(c) {
                    code if syntax.iso => write!(out, "\\{code:o}\\"),
                    code if !options.unicode_escapes => write!(out, "\\x{code:X}\\"),
                    code @ ..=0xffff => write!(out, "\\u{code:04X}"),
                    code => write!(out, "\\U{code:08X}"),
                };
            }
            _ => out.push(c),
        }
    }
    out.push(quote);
}
