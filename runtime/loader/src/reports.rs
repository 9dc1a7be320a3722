//! The loader's errors and warnings. Each is first offered to `message_hook/3`, as the term that SWI-Prolog has for it.

use std::sync::Arc;

use ferrolog_engine::database::{FileId, ModuleId, Place};
use ferrolog_engine::flags::OnMessage;
use ferrolog_engine::{Machine, has_hook};
use ferrolog_io::messages::{count_message, report};
use ferrolog_reader::{Diagnostic, Parsed, Severity, Source, SyntaxError};
use ferrolog_term::{Fallible, Solved, Stop, Term, names};

use crate::Loader;
use crate::backtrace::uncaught;
use crate::files::file_atom;
use crate::rehearsal::ask;

impl Loader {
    /// Adds the place to a diagnostic: the source line if the text is at hand, else the file and line number.
    pub fn locate(&self, mut diagnostic: Diagnostic, place: Option<Place>) -> Diagnostic {
        let Some(place) = place else { return diagnostic };
        let file = self.file(place.file);
        // A backtrace says where the error is.
        if diagnostic.location.is_some() || !diagnostic.notes.is_empty() {
            diagnostic.notes.push(format!("while loading {}:{}", file.name, place.line));
            return diagnostic;
        }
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

pub(crate) fn has_message_hook(m: &Machine) -> bool {
    // No hook may hide that a rule set is wrong.
    !m.loading_library()
        && !Loader::of(m).is_loading_set()
        && (has_hook(m, "message_hook", 3) || has_hook(m, "thread_message_hook", 3))
}

/// Whether the program can find out about warnings, for which the loader needs the text of its terms.
pub(crate) fn hears_warnings(m: &Machine) -> bool {
    has_message_hook(m) || m.flags.on_warning != OnMessage::Print
}

/// Says whether the program's hook takes a message. One that raises an error does not.
pub(crate) fn offer_to_hook(
    m: &mut Machine,
    diagnostic: &Diagnostic,
    term: impl FnOnce(&mut Machine) -> Term,
) -> Solved {
    if !has_message_hook(m) {
        return Ok(false);
    }
    let kind = if diagnostic.severity == Severity::Error { "error" } else { "warning" };
    let arguments = [m.atom(kind), term(m), m.string(&diagnostic.message)];
    let goal = m.term("$is_intercepted", &arguments);
    match ask(m, goal, ModuleId::SYSTEM) {
        Err(Stop::Throw(ball)) if ball.as_struct::<2>(names::ERROR).is_some() => Ok(false),
        solved => solved,
    }
}

/// Gives a message about the term at `place`.
pub(crate) fn report_loading(
    m: &mut Machine,
    diagnostic: Diagnostic,
    place: Option<Place>,
    term: impl FnOnce(&mut Machine) -> Term,
) -> Fallible<()> {
    let severity = diagnostic.severity;
    // The user can do nothing about a warning in a folder's library.
    let is_in_folder = place.is_some_and(|place| Loader::of(m).folder_kind(place.file).is_some());
    if severity == Severity::Warning && is_in_folder || offer_to_hook(m, &diagnostic, term)? {
        return Ok(());
    }
    if severity == Severity::Error {
        let loader = Loader::of_mut(m);
        loader.errors += 1;
        loader.has_failed |= loader.is_reading_program();
    }
    if !Loader::of(m).quiet {
        report(m, &Loader::of(m).locate(diagnostic, place));
    }
    count_message(m, severity)
}

pub(crate) fn report_exception(m: &mut Machine, ball: Term, place: Option<Place>) -> Fallible<()> {
    let error = uncaught(m, ball);
    report_loading(m, error, place, |_| ball)
}

/// Reports a mistake in how a file is put together.
pub(crate) fn report_mistake(m: &mut Machine, words: String, place: Option<Place>) -> Fallible<()> {
    report_loading(m, Diagnostic::error(&words), place, |m| {
        let words = m.string(&words);
        m.error("syntax_error", &[], &[words]).into_ball()
    })
}

pub(crate) fn report_syntax_error(
    m: &mut Machine,
    file: FileId,
    source: &Arc<Source>,
    error: &SyntaxError,
) -> Fallible<()> {
    let diagnostic = Diagnostic::syntax(source.clone(), error);
    let (line, column) = source.line_column(error.span.start);
    Loader::of_mut(m).load().place = Place { file, line: line as u32 };
    let term = |m: &mut Machine| {
        let counts = [line, column - 1, source.text[..error.span.start].chars().count()].map(Term::count);
        let (file, kind) = (file_atom(m, file), m.atom(error.kind.name()));
        let parts = [m.term("syntax_error", &[kind]), m.term("file", &[&[file], &counts[..]].concat())];
        m.structure(names::ERROR, parts)
    };
    if offer_to_hook(m, &diagnostic, term)? {
        return Ok(());
    }
    let loader = Loader::of_mut(m);
    loader.syntax_errors += 1;
    loader.is_stopped |= loader.is_reading_program() && !loader.keep_going;
    if loader.is_reading_program() || !loader.quiet {
        report(m, &diagnostic);
    }
    count_message(m, Severity::Error)
}

/// Warns of the variables that occur once in a term that has been read.
pub(crate) fn check_singletons(m: &mut Machine, term: Term, parsed: &Parsed<'_>) -> Fallible<()> {
    let names = parsed.variables.iter().filter(|it| it.occurrences == 1 && !it.name.starts_with('_'));
    let names: Vec<&str> = names.map(|variable| variable.name).collect();
    if names.is_empty() || !m.flags.file.warns_of_singletons {
        return Ok(());
    }
    report_style(m, format!("singleton variables: {}", names.join(", ")), |m| {
        let names = m.map_list(names, Term::NIL, |m, name| m.atom(name));
        m.term("singletons", &[term, names])
    })
}

/// Gives a warning about the style of the term being handled. For the program's own text, and while there is an
/// observer, showing it is left to the compiler, which says more.
pub(crate) fn report_style(m: &mut Machine, words: String, term: impl FnOnce(&mut Machine) -> Term) -> Fallible<()> {
    let warning = Diagnostic::warning(words);
    let is_library = m.loading_library() || Loader::of(m).is_loading_from_folder();
    if is_library || Loader::of(m).is_reading_program() && !hears_warnings(m) {
        return Ok(());
    }
    if offer_to_hook(m, &warning, term)? {
        Loader::of_mut(m).load().has_hooked_warning = true;
        return Ok(());
    }
    let loader = Loader::of(m);
    let is_shown_otherwise = loader.observer.is_some() || loader.is_reading_program();
    if !Loader::of(m).is_rehearsing() && (!is_shown_otherwise || m.flags.on_warning == OnMessage::Halt) {
        report(m, &loader.locate(warning, loader.place()));
    }
    count_message(m, Severity::Warning)
}

/// `File:Line`.
pub fn place_term(m: &mut Machine, place: Place) -> Term {
    let file = file_atom(m, place.file);
    m.structure(names::COLON, [file, Term::int(place.line.into())])
}
