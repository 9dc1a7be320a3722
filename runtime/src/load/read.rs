//! Reading a source file term by term.

use std::sync::Arc;

use ferrolog_reader::{Diagnostic, Parsed, Source, read_clause};

use super::FileId;
use super::observer::Reading;
use crate::database::Place;
use crate::term::names;
use crate::{Fallible, Machine, Stop, Term};

/// Files that include or load each other deeper than this are taken to do so for ever.
const MAX_NESTING: usize = 64;

impl Machine {
    /// Handles the terms of `file` from the byte at `offset` on, as part of the current load.
    pub(crate) fn read_source(&mut self, file: FileId, mut offset: usize) -> Fallible<()> {
        let source = self.loader.file(file).source.clone().expect("a file is read only once its text is at hand");
        if self.loader.file(file).readers == MAX_NESTING {
            return Err(self.resource_error("nested_loads"));
        }
        self.loader.files[file.0 as usize].readers += 1;
        let mut outcome = Ok(true);
        while matches!(outcome, Ok(true)) {
            let start = offset;
            if self.is_deferring() {
                self.defer_rest(file, offset);
                break;
            }
            // The end of a file is a term too, which hooks may expand.
            let read = read_clause(&source.text, &mut offset, &self.operators, self.flags.syntax);
            let read = match read.map(|read| self.unless_promise(read, file, &source.text, start..offset)) {
                Some(None) => continue,
                read => read.flatten(),
            };
            let end = read.is_none().then_some(source.text.len());
            match read.or_else(|| read_clause("end_of_file.", &mut 0, &self.operators, self.flags.syntax)) {
                None => break,
                Some(Err(_)) if self.loader.load().conditions.is_skipping() => {}
                Some(Err(error)) => {
                    self.loader.syntax_errors += 1;
                    self.report(&Diagnostic::syntax(source.clone(), &error));
                }
                Some(Ok(parsed)) => {
                    let place = Place { file, line: source.line(end.unwrap_or(parsed.span.start)) as u32 };
                    if self.must_defer_hooks(place) || self.must_defer_condition(&parsed, place) {
                        offset = start;
                        continue;
                    }
                    self.loader.files[file.0 as usize].read_to = offset;
                    let checkpoint = self.checkpoint();
                    outcome = match self.handle(&source, &parsed, place) {
                        Err(Stop::Throw(ball)) if ball != names::ABORTED.into() => {
                            let message = self.describe_exception(ball);
                            self.reading_error(message, place);
                            Ok(end.is_none())
                        }
                        outcome => outcome,
                    };
                    self.roll_back(checkpoint);
                }
            }
        }
        self.loader.files[file.0 as usize].readers -= 1;
        outcome.map(drop)
    }

    /// Handles one term, and says whether to read on.
    fn handle(&mut self, source: &Arc<Source>, parsed: &Parsed<'_>, place: Place) -> Fallible<bool> {
        self.loader.load().place = place;
        let (term, variables) = self.term_of(parsed)?;
        let is_end = term == names::END_OF_FILE.into();
        if is_end && self.loader.current_file() != Some(place.file) {
            return Ok(false);
        }
        if !is_end && self.conditional_compilation(term)? {
            return Ok(true);
        }
        let (terms, is_expanded) = self.expand_read_term(term, parsed, &variables)?;
        let reading = Some(Reading { source, parsed, is_expanded }).filter(|_| !is_end);
        if let Some(reading) = &reading {
            self.tell_observer(|observer, m| observer.read(m, reading));
        }
        for term in terms {
            match directive_of(term) {
                Some(goal) => self.directive(goal, place)?,
                None if term == names::END_OF_FILE.into() => return Ok(false),
                None => {
                    for &clause in self.test_clauses(term, place).as_ref().map_or(&[term][..], |pair| pair) {
                        let before = self.database.generation();
                        self.record_clause(clause, place);
                        let predicate = self.load_clause(clause, place);
                        self.record_names(clause, parsed, &variables, before);
                        if let Some((predicate, reading)) = predicate.zip(reading.as_ref()) {
                            self.tell_observer(|observer, m| observer.added(m, reading, predicate));
                        }
                    }
                }
            }
        }
        Ok(!is_end)
    }

    /// Expands a term, and lets the hooks see how it was written. Also says whether they may have changed it.
    fn expand_read_term(&mut self, term: Term, parsed: &Parsed<'_>, variables: &[Term]) -> Fallible<(Vec<Term>, bool)> {
        let module = self.loader.module();
        if [names::TERM_EXPANSION, names::GOAL_EXPANSION].iter().any(|&name| !self.hooks(name, module).is_empty()) {
            let bindings = self.bindings_of(parsed, variables, |_| true);
            self.loader.load().expanding = Some([term, bindings]);
        }
        let expanded = self.expand_term(term, module);
        let has_hooks = self.loader.load().expanding.take().is_some();
        let expanded = expanded?;
        let is_changed = has_hooks && !matches!(expanded[..], [only] if self.identical(only, term));
        Ok((expanded, is_changed))
    }

    fn directive(&mut self, goal: Term, place: Place) -> Fallible<()> {
        if let Some([file]) = self.atoms.lookup("include").and_then(|include| goal.as_struct(include)) {
            let file = self.find_source(file)?;
            self.fetch(file)?;
            return self.read_source(file, 0);
        }
        self.record_directive(goal, place);
        self.load_directive(goal, place)
    }
}

/// The goal of `:- Goal` or `?- Goal`.
pub(super) fn directive_of(term: Term) -> Option<Term> {
    term.as_struct(names::NECK).or_else(|| term.as_struct(names::QUERY)).map(|[goal]| goal.deref())
}
