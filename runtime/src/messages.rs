//! Messages for the user, on standard error.

use ferrolog_reader::Diagnostic;

use crate::stream::StreamId;
use crate::{Machine, Term};

impl Machine {
    /// Shows a diagnostic, after any output that came before it.
    pub fn report(&mut self, diagnostic: &Diagnostic) {
        let _ = self.put_text(self.streams.user(StreamId::ERROR), &format!("{diagnostic}\n"));
    }

    /// What an exception means, in words.
    pub fn describe_exception(&mut self, ball: Term) -> String {
        self.quoted(ball)
    }
}
