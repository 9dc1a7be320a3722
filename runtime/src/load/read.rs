//! Reading a source file term by term.

use std::borrow::Cow;
use std::sync::Arc;

use ferrolog_reader::{Parsed, Source, read_clause};

use super::FileId;
use super::observer::Reading;
use super::rehearsal::Rehearsal;
use crate::database::Place;
use crate::native::image::Terms;
use crate::term::names;
use crate::{Fallible, Machine, Stop, Term};

/// Files that include or load each other deeper than this are taken to do so for ever.
const MAX_NESTING: usize = 64;

/// How a term was written.
#[derive(Clone, Copy)]
struct Text<'a> {
    source: &'a Arc<Source>,
    parsed: &'a Parsed<'a>,
    /// The variable for each of the names in it.
    variables: &'a [Term],
}

impl Machine {
    /// Handles the terms of `file` from the byte at `offset` on, as part of the current load.
    pub(crate) fn read_source(&mut self, file: FileId, offset: usize) -> Fallible<()> {
        if self.loader.file(file).readers == MAX_NESTING {
            return Err(self.resource_error("nested_loads"));
        }
        self.note_reading(file);
        self.loader.file_mut(file).readers += 1;
        let outcome = self.off_the_clock(|m| match m.loader.file(file).terms {
            Some(terms) => m.read_terms(file, terms),
            None => m.read_text(file, offset),
        });
        self.loader.file_mut(file).readers -= 1;
        outcome
    }

    /// Handles the terms that a build has read from a file.
    fn read_terms(&mut self, file: FileId, terms: Terms) -> Fallible<()> {
        for (line, term) in terms {
            let place = Place { file, line };
            if !self.step(place, |m| {
                let term = m.load(&term);
                m.handle(term, None, place)
            })? {
                break;
            }
        }
        Ok(())
    }

    fn read_text(&mut self, file: FileId, mut offset: usize) -> Fallible<()> {
        loop {
            // `encoding/1` may have changed the text that is to come.
            let written = self.loader.file(file).source.clone().expect("a file is read only once its text is at hand");
            let (source, start, mut stop) = (self.converted_from(&written, offset), offset, offset);
            let read = read_clause(&source.text, &mut stop, &self.operators, self.flags.syntax);
            offset = match Arc::ptr_eq(&source, &written) {
                true => stop,
                false => {
                    let pairs = written.text[start..].chars().zip(source.text[start..stop].chars());
                    start + pairs.map(|(original, _)| original.len_utf8()).sum::<usize>()
                }
            };
            let read = match read.map(|read| self.unless_promise(read, file, &source.text, start..stop)) {
                Some(None) => continue,
                read => read.flatten(),
            };
            let end = read.is_none().then_some(source.text.len());
            self.loader.rehearsal.iter_mut().filter(|_| end.is_none()).for_each(Rehearsal::read_on);
            // The end of a file is a term too, which hooks may expand.
            match read.or_else(|| read_clause("end_of_file.", &mut 0, &self.operators, self.flags.syntax)) {
                None => return Ok(()),
                Some(Err(error)) => {
                    if self.note_unreadable(file) && !self.loader.load().conditions.is_skipping() {
                        let checkpoint = self.checkpoint();
                        self.report_syntax_error(file, &source, &error)?;
                        self.roll_back(checkpoint);
                    }
                }
                Some(Ok(parsed)) => {
                    let place = Place { file, line: source.line(end.unwrap_or(parsed.span.start)) as u32 };
                    self.loader.file_mut(file).read_to = offset;
                    self.loader.load().term_start = end.unwrap_or(parsed.span.start);
                    let reads_on = self.step(place, |m| {
                        let (term, variables) = m.term_of(&parsed).inspect_err(|_| m.doubt_at(place))?;
                        m.note_term(term, place);
                        m.handle(term, Some(Text { source: &source, parsed: &parsed, variables: &variables }), place)
                    });
                    offset += self.take_back_source_stream(file);
                    if !reads_on? || end.is_some() {
                        return Ok(());
                    }
                }
            }
        }
    }

    /// `source` as `char_conversion/2` has it from `offset` on.
    fn converted_from(&mut self, source: &Arc<Source>, offset: usize) -> Arc<Source> {
        match self.convert_characters(&source.text[offset..]) {
            Cow::Borrowed(_) => source.clone(),
            Cow::Owned(rest) => Arc::new(Source::new(source.name.clone(), source.text[..offset].to_owned() + &rest)),
        }
    }

    /// Does the work for the term at `place`, reports any error, and says whether to read on.
    fn step(&mut self, place: Place, work: impl FnOnce(&mut Machine) -> Fallible<bool>) -> Fallible<bool> {
        self.loader.load().place = place;
        let checkpoint = self.checkpoint();
        self.loader.load().has_hooked_warning = false;
        let outcome = match work(self) {
            Err(Stop::Throw(ball)) if !self.ends_load(ball) => self.report_exception(ball, Some(place)).map(|()| true),
            outcome => outcome,
        };
        // An exception that ends the load is on the heap.
        match outcome {
            Ok(_) => self.roll_back(checkpoint),
            Err(_) => self.commit(checkpoint),
        }
        Ok(outcome? && self.loader.load().refusal.is_none())
    }

    /// Offers the term `begin_of_file` to the hooks.
    pub(super) fn begin_file(&mut self) -> Fallible<()> {
        if self.has_expansion_hooks() {
            let (start, place) = (self.atom("begin_of_file"), self.loader.load().place);
            self.step(place, |m| {
                let (mut terms, _) = m.expand_read_term(start, None)?;
                terms.retain(|&term| term != start);
                m.handle_expanded(terms, None, None, place)
            })?;
        }
        Ok(())
    }

    /// Handles one term, and says whether to read on.
    fn handle(&mut self, term: Term, text: Option<Text<'_>>, place: Place) -> Fallible<bool> {
        let is_end = term == names::END_OF_FILE.into();
        if is_end && self.loader.current_file() != Some(place.file) {
            return Ok(false);
        }
        if !is_end && self.conditional_compilation(term)? {
            return Ok(true);
        }
        if let Some(text) = text {
            self.check_singletons(term, text.parsed)?;
        }
        let (terms, is_expanded) = self.expand_read_term(term, text)?;
        let reading =
            text.filter(|_| !is_end).map(|Text { source, parsed, .. }| Reading { source, parsed, is_expanded });
        if let Some(reading) = &reading {
            self.tell_observer(|observer, m| observer.read(m, reading));
        }
        Ok(self.handle_expanded(terms, text, reading, place)? && !is_end)
    }

    /// Handles the clauses and directives that a term stands for, and says whether to read on.
    fn handle_expanded(
        &mut self,
        terms: Vec<Term>,
        text: Option<Text<'_>>,
        reading: Option<Reading<'_>>,
        place: Place,
    ) -> Fallible<bool> {
        let mut waiting: Vec<Term> = terms.into_iter().rev().collect();
        while let Some(term) = waiting.pop() {
            if let Some(items) = term.as_list().filter(|_| !self.flags.syntax.iso) {
                self.ensure_tree(term)?;
                waiting.extend(items.collect::<Vec<_>>().into_iter().rev());
                continue;
            }
            match directive_of(term) {
                Some(goal) => self.directive(goal, place)?,
                None if term == names::END_OF_FILE.into() => return Ok(false),
                None if self.lacks_module_header() => {
                    let error = self.domain_error("module_header", term);
                    self.refuse_load(error);
                    return Ok(false);
                }
                None => {
                    for &clause in self.test_clauses(term, place).as_ref().map_or(&[term][..], |pair| pair) {
                        let before = self.database.generation();
                        let predicate = self.load_clause(clause, place)?;
                        text.inspect(|text| self.note_names(clause, text.parsed, text.variables, before));
                        if let Some((predicate, reading)) = predicate.zip(reading.as_ref()) {
                            if let Some(rehearsal) = self.loader.rehearsal.as_mut().filter(|_| !reading.is_expanded) {
                                rehearsal.clause_starts.push((place.file, reading.parsed.span.start, predicate));
                            }
                            self.tell_observer(|observer, m| observer.added(m, reading, predicate));
                        }
                    }
                }
            }
        }
        Ok(true)
    }

    fn lacks_module_header(&mut self) -> bool {
        let load = self.loader.load();
        let (must_be_module, file) = (load.options.must_be_module, load.file);
        must_be_module && self.loader.file(file).module.is_none()
    }

    /// Expands a term, and lets the hooks see how it was written. Also says whether they may have changed it.
    fn expand_read_term(&mut self, term: Term, text: Option<Text<'_>>) -> Fallible<(Vec<Term>, bool)> {
        let module = self.loader.module();
        if self.has_expansion_hooks() {
            let bindings = text.map_or(Term::NIL, |text| self.bindings_of(text.parsed, text.variables, |_| true));
            self.loader.load().expanding = Some([term, bindings]);
        }
        let expanded = self.expand_term(term, module);
        let has_hooks = self.loader.load().expanding.take().is_some();
        let expanded = expanded?;
        let is_changed = has_hooks && !matches!(expanded[..], [only] if self.identical(only, term));
        Ok((expanded, is_changed))
    }

    fn directive(&mut self, goal: Term, place: Place) -> Fallible<()> {
        if let Some(file) = self.included_by(goal) {
            let file = self.find_source(file).inspect_err(|_| self.doubt_at(place))?;
            let encoding = self.loader.load().options.encoding;
            self.fetch(file, encoding)?;
            let includer = self.loader.load().file;
            self.loader.file_mut(includer).includes.push(file);
            return self.read_source(file, 0);
        }
        self.load_directive(goal, place)
    }

    /// The file of `include(File)`.
    pub(super) fn included_by(&self, goal: Term) -> Option<Term> {
        goal.as_struct(self.atoms.lookup("include")?).map(|[file]| file)
    }
}

/// The goal of `:- Goal` or `?- Goal`.
pub(super) fn directive_of(term: Term) -> Option<Term> {
    term.as_struct(names::NECK).or_else(|| term.as_struct(names::QUERY)).map(|[goal]| goal.deref())
}
