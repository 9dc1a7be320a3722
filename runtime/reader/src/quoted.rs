//! The contents of quoted tokens: doubled quotes, escape sequences and line ends.

use std::borrow::Cow;

use crate::{Span, Syntax, SyntaxError, SyntaxErrorKind, chars};

/// The text between the quotes of the token at `span`, borrowed unless something in it needs translating.
pub(crate) fn contents(text: &str, span: Span, syntax: Syntax) -> Result<Cow<'_, str>, SyntaxError> {
    let quote = text.as_bytes()[span.start];
    let inside = Span { start: span.start + 1, end: span.end - 1 };
    if inside.of(text).bytes().all(|byte| byte != quote && byte != b'\\' && !byte.is_ascii_control()) {
        return Ok(Cow::Borrowed(inside.of(text)));
    }
    Decoder::new(text, inside, quote.into(), syntax).collect::<Result<String, _>>().map(Cow::Owned)
}

/// The character of the `0'c` token at `span`.
pub(crate) fn character(text: &str, span: Span, syntax: Syntax) -> Result<char, SyntaxError> {
    let inside = Span { start: span.start + "0'".len(), ..span };
    let mut decoder = Decoder::new(text, inside, '\'', syntax);
    decoder.next().unwrap_or(Err(SyntaxErrorKind::IllegalNumber.at(span)))
}

/// Yields the characters that quoted text stands for.
struct Decoder<'s> {
    rest: &'s str,
    /// The offset at which `rest` ends.
    end: usize,
    quote: char,
    syntax: Syntax,
}

impl Iterator for Decoder<'_> {
    type Item = Result<char, SyntaxError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.offset();
            let decoded = match self.take_char()? {
                '\\' if self.syntax.character_escapes => self.escape(),
                c if c.is_ascii_control() && self.syntax.iso => Err(SyntaxErrorKind::IllegalCharacter(c)),
                c => {
                    if c == self.quote {
                        self.skip(c);
                    }
                    Ok(Some(c))
                }
            };
            if let Some(result) = decoded.transpose() {
                return Some(result.map_err(|kind| kind.at(Span { start, end: self.offset() })));
            }
        }
    }
}

impl<'s> Decoder<'s> {
    fn new(text: &'s str, inside: Span, quote: char, syntax: Syntax) -> Self {
        Self { rest: inside.of(text), end: inside.end, quote, syntax }
    }

    fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    /// The next character, with CRLF as a single newline.
    fn take_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.skip(c);
        Some(if c == '\r' && self.skip('\n') { '\n' } else { c })
    }

    fn skip(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).map(|rest| self.rest = rest).is_some()
    }

    /// What follows a backslash. A continuation stands for no character.
    fn escape(&mut self) -> Result<Option<char>, SyntaxErrorKind> {
        if self.rest.starts_with(|c: char| c.is_digit(8)) {
            return self.delimited_code(8).map(Some);
        }
        let extended = !self.syntax.iso;
        Ok(Some(match self.take_char().ok_or(SyntaxErrorKind::MalformedEscape)? {
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            'x' => self.delimited_code(16)?,
            c @ ('\\' | '\'' | '"' | '`') => c,
            'e' if extended => '\x1b',
            's' if extended => ' ',
            'u' if extended => self.code(16, 4)?,
            'U' if extended => self.code(16, 8)?,
            'c' if extended => {
                self.rest = self.rest.trim_start_matches(chars::is_layout);
                return Ok(None);
            }
            '\n' => {
                if extended {
                    self.rest = self.rest.trim_start_matches([' ', '\t']);
                }
                return Ok(None);
            }
            other => return Err(SyntaxErrorKind::UnknownEscape(other)),
        }))
    }

    /// Any number of digits, and the closing backslash that only ISO insists on.
    fn delimited_code(&mut self, radix: u32) -> Result<char, SyntaxErrorKind> {
        let len = self.rest.find(|c: char| !c.is_digit(radix)).unwrap_or(self.rest.len());
        let c = self.code(radix, len)?;
        if self.skip('\\') || !self.syntax.iso { Ok(c) } else { Err(SyntaxErrorKind::MalformedEscape) }
    }

    /// Exactly `len` digits.
    fn code(&mut self, radix: u32, len: usize) -> Result<char, SyntaxErrorKind> {
        let (digits, rest) = (self.rest.split_at_checked(len))
            .filter(|(digits, _)| len > 0 && digits.chars().all(|c| c.is_digit(radix)))
            .ok_or(SyntaxErrorKind::MalformedEscape)?;
        self.rest = rest;
        u32::from_str_radix(digits, radix).ok().and_then(char::from_u32).ok_or(SyntaxErrorKind::IllegalCharacterCode)
    }
}
