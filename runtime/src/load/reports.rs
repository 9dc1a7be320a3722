//! What the loader has to say. Each message is first offered to `message_hook/3`, as the term that SWI-Prolog has for it.

use std::sync::Arc;

use ferrolog_reader::{Diagnostic, Parsed, Severity, Source, SyntaxError};

use super::{FileId, Loader};
use crate::database::{ModuleId, Place};
use crate::flags::OnMessage;
use crate::term::names;
use crate::{Fallible, Machine, Solved, Stop, Term};

impl Loader {
    /// Adds the place to a diagnostic: the source line if the text is at hand, else the file and line number.
    pub fn locate(&self, mut diagnostic: Diagnostic, place: Option<Place>) -> Diagnostic {
        let Some(place) = place else { return diagnostic };
        let file = self.file(place.file);
        if let Some((source, span)) = file.source.clone().zip(file.line_span(place.line)) {
            return diagnostic.at(source, span);
        }
        diagnostic.message = format!("{}\n --> {}:{}", diagnostic.message, file.name, place.line);
        diagnostic
    }

    /// Whether `message_hook/3` has taken a warning about the style of the term being handled.
    pub fn has_hooked_warning(&self) -> bool {
        self.loads.last().is_some_and(|load| load.has_hooked_warning)
    }
}

impl Machine {
    pub(super) fn has_message_hook(&self) -> bool {
        // No hook may hide that a rule set is wrong.
        !self.loading_library()
            && !self.loader.is_loading_set()
            && (self.has_hook("message_hook", 3) || self.has_hook("thread_message_hook", 3))
    }

    /// Whether the program can find out about warnings, for which the loader needs the text of its terms.
    pub(super) fn hears_warnings(&self) -> bool {
        self.has_message_hook() || self.flags.on_warning != OnMessage::Print
    }

    /// Says whether the program's hook takes a message. One that raises an error does not.
    pub(super) fn offer_to_hook(&mut self, diagnostic: &Diagnostic, term: impl FnOnce(&mut Machine) -> Term) -> Solved {
        if !self.has_message_hook() {
            return Ok(false);
        }
        let kind = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
        let arguments = [self.atom(kind), term(self), self.string(&diagnostic.message)];
        let goal = self.term("$is_intercepted", &arguments);
        match self.ask(goal, ModuleId::SYSTEM) {
            Err(Stop::Throw(ball)) if ball.as_struct::<2>(names::ERROR).is_some() => Ok(false),
            solved => solved,
        }
    }

    /// Gives a message about the term at `place`.
    pub(super) fn report_loading(
        &mut self,
        diagnostic: Diagnostic,
        place: Option<Place>,
        term: impl FnOnce(&mut Machine) -> Term,
    ) -> Fallible<()> {
        if self.offer_to_hook(&diagnostic, term)? {
            return Ok(());
        }
        let severity = diagnostic.severity;
        if severity == Severity::Error {
            self.loader.errors += 1;
            self.loader.has_failed |= self.loader.is_reading_program();
        }
        if !self.loader.quiet {
            self.report(&self.loader.locate(diagnostic, place));
        }
        self.count_message(severity)
    }

    pub(super) fn report_exception(&mut self, ball: Term, place: Option<Place>) -> Fallible<()> {
        let error = Diagnostic::error(self.describe_exception(ball));
        self.report_loading(error, place, |_| ball)
    }

    /// Reports a mistake in how a file is put together.
    pub(super) fn report_mistake(&mut self, words: String, place: Option<Place>) -> Fallible<()> {
        self.report_loading(Diagnostic::error(&words), place, |m| {
            let words = m.string(&words);
            m.error("syntax_error", &[], &[words]).into_ball()
        })
    }

    pub(super) fn report_syntax_error(
        &mut self,
        file: FileId,
        source: &Arc<Source>,
        error: &SyntaxError,
    ) -> Fallible<()> {
        let diagnostic = Diagnostic::syntax(source.clone(), error);
        let (line, column) = source.line_column(error.span.start);
        self.loader.load().place = Place { file, line: line as u32 };
        let term = |m: &mut Machine| {
            let counts = [line, column - 1, source.text[..error.span.start].chars().count()].map(Term::count);
            let (file, kind) = (m.file_atom(file), m.atom(error.kind.name()));
            let parts = [m.term("syntax_error", &[kind]), m.term("file", &[&[file], &counts[..]].concat())];
            m.structure(names::ERROR, parts)
        };
        if self.offer_to_hook(&diagnostic, term)? {
            return Ok(());
        }
        self.loader.syntax_errors += 1;
        self.loader.is_stopped |= self.loader.is_reading_program() && !self.loader.keep_going;
        if self.loader.is_reading_program() || !self.loader.quiet {
            self.report(&diagnostic);
        }
        self.count_message(Severity::Error)
    }

    /// Warns of the variables that occur once in a term that has been read.
    pub(super) fn check_singletons(&mut self, term: Term, parsed: &Parsed<'_>) -> Fallible<()> {
        let names = parsed.variables.iter().filter(|it| it.occurrences == 1 && !it.name.starts_with('_'));
        let names: Vec<&str> = names.map(|variable| variable.name).collect();
        if names.is_empty() || !self.flags.file.warns_of_singletons {
            return Ok(());
        }
        self.report_style(format!("singleton variables: {}", names.join(", ")), |m| {
            let names = m.map_list(names, Term::NIL, Machine::atom);
            m.term("singletons", &[term, names])
        })
    }

    /// Gives a warning about the style of the term being handled. For the program's own text, and while there is an
    /// observer, showing it is left to the compiler, which says more.
    pub(super) fn report_style(&mut self, words: String, term: impl FnOnce(&mut Machine) -> Term) -> Fallible<()> {
        let warning = Diagnostic::warning(words);
        if self.loading_library() || self.loader.is_reading_program() && !self.hears_warnings() {
            return Ok(());
        }
        if self.offer_to_hook(&warning, term)? {
            self.loader.load().has_hooked_warning = true;
            return Ok(());
        }
        let is_shown_otherwise = self.loader.observer.is_some() || self.loader.is_reading_program();
        if !self.is_rehearsing() && (!is_shown_otherwise || self.flags.on_warning == OnMessage::Halt) {
            self.report(&self.loader.locate(warning, self.loader.place()));
        }
        self.count_message(Severity::Warning)
    }

    /// `File:Line`.
    pub(super) fn place_term(&mut self, place: Place) -> Term {
        let file = self.file_atom(place.file);
        self.structure(names::COLON, [file, Term::int(place.line.into())])
    }
}
