//! Finds the end of a clause in text that arrives a character at a time.
//!
//! Only a dot before layout can end a clause. At each such dot the lexer is asked, starting from the last token it saw,
//! so there is no second description of quotes, comments and `0'c` to keep in step with it.

use std::ops::ControlFlow;

use crate::Syntax;
use crate::lexer::{self, Kind};

/// Gathers the text of one clause from a stream, looking no further than one character past the end dot.
///
/// ```
/// use ferrolog_reader::{ClauseEnd, Syntax};
///
/// let mut clause = ClauseEnd::new(Syntax::default());
/// assert!("say('Hi. '). next.".chars().any(|c| clause.feed(c)));
/// assert_eq!(clause.text(), "say('Hi. ').");
/// ```
#[derive(Clone, Debug, Default)]
pub struct ClauseEnd {
    syntax: Syntax,
    text: String,
    /// The start of a token, before which more text can change nothing.
    settled: usize,
    /// The character without which the open quote or comment cannot close.
    awaited: Option<char>,
}

impl ClauseEnd {
    /// Starts at the beginning of a clause.
    pub fn new(syntax: Syntax) -> Self {
        Self { syntax, ..Self::default() }
    }

    /// Takes the next character, and returns whether the clause ended before it.
    ///
    /// If so, `c` is not part of [`text`](Self::text), and a stream that only peeked at it can leave it unread.
    /// At the end of the input, whatever has been gathered is the clause.
    pub fn feed(&mut self, c: char) -> bool {
        let after_dot = self.text.ends_with('.') && lexer::may_follow_end_dot(c);
        // In ISO syntax a quote that is open at the end of its line is given up, which may uncover a dot.
        let gives_up = self.syntax.iso && c == '\n' && self.awaited.is_some_and(|awaited| awaited != '/');
        if gives_up || self.awaited == Some(c) {
            self.awaited = None;
        }
        self.text.push(c);
        let ended = (after_dot || gives_up) && self.awaited.is_none() && self.finds_end_dot();
        if ended {
            self.text.pop();
        }
        ended
    }

    /// The text gathered so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    fn finds_end_dot(&mut self) -> bool {
        let mut found = false;
        lexer::scan(&self.text, self.settled, self.syntax, |token| {
            let rest = &self.text[token.span.start..];
            match token.kind {
                Kind::EndOfText => return ControlFlow::Break(()),
                Kind::EndDot => found = true,
                Kind::UnclosedComment => self.awaited = Some('/'),
                Kind::UnclosedQuotation => self.awaited = Some('}'),
                Kind::UnclosedQuote if can_close(rest, self.syntax) => self.awaited = rest.chars().next(),
                _ => {}
            }
            self.settled = token.span.start;
            if found || self.awaited.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        found
    }
}

/// Whether more text could close the quote that `open` starts with.
fn can_close(open: &str, syntax: Syntax) -> bool {
    let closed = format!("{open}{}", &open[..1]);
    lexer::first_token(&closed, 0, syntax).kind != Kind::UnclosedQuote
}
