//! Messages for the user, on standard error.

use std::io::Write;

use ferrolog_reader::Diagnostic;

use crate::{Machine, Term};

impl Machine {
    /// Shows a diagnostic, after any output that came before it.
    pub fn report(&mut self, diagnostic: &Diagnostic) {
        let _ = self.flush_streams();
        let _ = writeln!(std::io::stderr(), "{diagnostic}");
    }

    /// What an exception means, in words.
    pub fn describe_exception(&mut self, ball: Term) -> String {
        self.quoted(ball)
    }

    /// The text that `writeq/1` gives.
    pub fn quoted(&self, term: Term) -> String {
        match term.deref().functor() {
            Some(functor) => {
                let arguments: Vec<String> = term.deref().arguments().map(|argument| self.quoted(argument)).collect();
                format!("{}({})", self.atoms.name(functor.name()), arguments.join(","))
            }
            None => format!("{:?}", term.view()),
        }
    }

    /// Writes out everything that is buffered.
    pub fn flush_streams(&mut self) -> std::io::Result<()> {
        std::io::stdout().flush()
    }
}
