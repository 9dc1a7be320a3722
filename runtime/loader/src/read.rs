//! Reading a source file term by term.

use std::borrow::Cow;
use std::sync::Arc;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{FileId, ModuleId, Origin, Place};
use ferrolog_io::convert_characters;
use ferrolog_reader::{Parsed, Source, read_clause};
use ferrolog_term::{Fallible, Heap, Stop, Term, names};

use crate::Loader;
use crate::conditions::conditional_compilation;
use crate::confinement::untimed;
use crate::context::take_back_source_stream;
use crate::directives::{ends_load, load_directive};
use crate::expand::{expand_term, has_expansion_hooks};
use crate::files::find_source;
use crate::image::Terms;
use crate::modules::refuse_load;
use crate::observer::{Reading, tell_observer};
use crate::ownership::load_clause;
use crate::promises::unless_promise;
use crate::quotations::term_read_in;
use crate::rehearsal::{has_gap, note_names, note_term, note_text_needed, note_unreadable};
use crate::reports::{check_singletons, report_exception, report_syntax_error};
use crate::text::fetch;
use crate::units::test_clauses;
use crate::variables::Expansion;

/// Files that include or load each other deeper than this are taken to do so for ever.
const MAX_NESTING: usize = 64;

/// How a term was written.
#[derive(Clone, Copy)]
struct SourceTerm<'a> {
    source: &'a Arc<Source>,
    parsed: &'a Parsed<'a>,
    /// The variable for each of the names in it.
    variables: &'a [Term],
}

/// Handles the terms of `file` from the byte at `offset` on, as part of the current load.
pub(crate) fn read_source(m: &mut Machine, file: FileId, offset: usize) -> Fallible<()> {
    if Loader::of(m).file(file).readers == MAX_NESTING {
        return Err(m.resource_error("nested_loads"));
    }
    Loader::of_mut(m).note_reading(file);
    Loader::of_mut(m).file_mut(file).readers += 1;
    let outcome = untimed(m, |m| match Loader::of(m).file(file).terms {
        Some(terms) => read_terms(m, file, terms),
        None => read_text(m, file, offset),
    });
    Loader::of_mut(m).file_mut(file).readers -= 1;
    outcome
}

/// Handles the terms that a build has read from a file.
fn read_terms(m: &mut Machine, file: FileId, terms: Terms) -> Fallible<()> {
    for (line, term) in terms {
        let place = Place { file, line };
        if !step(m, place, |m| {
            let term = m.load(&term);
            handle(m, term, None, place)
        })? {
            break;
        }
    }
    Ok(())
}

fn read_text(m: &mut Machine, file: FileId, mut offset: usize) -> Fallible<()> {
    loop {
        // `encoding/1` may have changed the text that is to come.
        let written = Loader::of(m).file(file).source.clone().expect("a file is read only once its text is at hand");
        let (source, start, mut stop) = (converted_from(m, &written, offset), offset, offset);
        let read = read_clause(&source.text, &mut stop, &m.operators, m.syntax);
        offset = match Arc::ptr_eq(&source, &written) {
            true => stop,
            false => {
                let pairs = written.text[start..].chars().zip(source.text[start..stop].chars());
                start + pairs.map(|(original, _)| original.len_utf8()).sum::<usize>()
            }
        };
        let read = match read.map(|read| unless_promise(m, read, file, &source.text, start..stop)) {
            Some(None) => continue,
            read => read.flatten(),
        };
        let end = read.is_none().then_some(source.text.len());
        if end.is_none()
            && let Some(rehearsal) = &mut Loader::of_mut(m).rehearsal
        {
            rehearsal.read_on();
        }
        // The end of a file is a term too, which hooks may expand.
        match read.or_else(|| read_clause("end_of_file.", &mut 0, &m.operators, m.syntax)) {
            None => return Ok(()),
            Some(Err(error)) => {
                if note_unreadable(m, file) && !Loader::of_mut(m).load().conditions.is_skipping() {
                    let checkpoint = m.checkpoint();
                    report_syntax_error(m, file, &source, &error)?;
                    m.roll_back(checkpoint);
                }
            }
            Some(Ok(parsed)) => {
                let place = Place { file, line: source.line(end.unwrap_or(parsed.span.start)) as u32 };
                let loader = Loader::of_mut(m);
                loader.file_mut(file).read_to = offset;
                loader.load().term_start = end.unwrap_or(parsed.span.start);
                let reads_on = step(m, place, |m| {
                    let built = build_term(m, &parsed, file).inspect_err(|_| Loader::of_mut(m).doubt_at(place))?;
                    let Some((term, variables)) = built else { return Ok(true) };
                    note_term(m, term, place);
                    handle(m, term, Some(SourceTerm { source: &source, parsed: &parsed, variables: &variables }), place)
                });
                offset += take_back_source_stream(m, file);
                if !reads_on? || end.is_some() {
                    return Ok(());
                }
            }
        }
    }
}

/// Puts a term of `file` on the heap, with its variables. There is none if its quasi quotations are not to be parsed:
/// in a branch of `:- if` that is left out, or in a build that may have missed their parser.
fn build_term(m: &mut Machine, parsed: &Parsed<'_>, file: FileId) -> Fallible<Option<(Term, Vec<Term>)>> {
    if parsed.quotations.is_empty() {
        return m.term_of(parsed).map(Some);
    }
    note_text_needed(m, file);
    if Loader::of_mut(m).load().conditions.is_skipping() {
        return Ok(None);
    }
    match term_read_in(m, parsed, Loader::of(m).module()) {
        Err(Stop::Throw(_)) if has_gap(m) => Ok(None),
        built => built.map(Some),
    }
}

/// `source` as `char_conversion/2` has it from `offset` on.
fn converted_from(m: &mut Machine, source: &Arc<Source>, offset: usize) -> Arc<Source> {
    match convert_characters(m, &source.text[offset..]) {
        Cow::Borrowed(_) => source.clone(),
        Cow::Owned(rest) => Arc::new(Source::new(source.name.clone(), source.text[..offset].to_owned() + &rest)),
    }
}

/// Does the work for the term at `place`, reports any error, and says whether to read on.
fn step(m: &mut Machine, place: Place, work: impl FnOnce(&mut Machine) -> Fallible<bool>) -> Fallible<bool> {
    let load = Loader::of_mut(m).load();
    load.place = place;
    load.has_hooked_warning = false;
    let checkpoint = m.checkpoint();
    let outcome = match work(m) {
        Err(Stop::Throw(ball)) if !ends_load(m, ball) => report_exception(m, ball, Some(place)).map(|()| true),
        outcome => outcome,
    };
    // An exception that ends the load is on the heap.
    match outcome {
        Ok(_) => m.roll_back(checkpoint),
        Err(_) => m.commit(checkpoint),
    }
    Ok(outcome? && Loader::of_mut(m).load().refusal.is_none())
}

/// Offers the term `begin_of_file` to the hooks, and returns how many bytes they have read.
pub(crate) fn begin_file(m: &mut Machine) -> Fallible<usize> {
    let mut offset = 0;
    if has_expansion_hooks(m) {
        let (start, place) = (m.atom("begin_of_file"), Loader::of_mut(m).load().place);
        // A file that is loaded again has been read to its end.
        Loader::of_mut(m).file_mut(place.file).read_to = 0;
        step(m, place, |m| {
            let expanded = expand_read_term(m, start, None);
            offset = take_back_source_stream(m, place.file);
            let (mut terms, _) = expanded?;
            terms.retain(|&term| term != start);
            handle_expanded(m, terms, None, None, place)
        })?;
    }
    Ok(offset)
}

/// Handles one term, and says whether to read on.
fn handle(m: &mut Machine, term: Term, text: Option<SourceTerm<'_>>, place: Place) -> Fallible<bool> {
    let is_end = term == names::END_OF_FILE.into();
    if is_end && Loader::of(m).current_file() != Some(place.file) {
        return Ok(false);
    }
    if !is_end && conditional_compilation(m, term)? {
        return Ok(true);
    }
    // The text of a quasi quotation may use any variable.
    let has_quotations = text.is_some_and(|text| !text.parsed.quotations.is_empty());
    if let Some(text) = text.filter(|_| !has_quotations) {
        check_singletons(m, term, text.parsed)?;
    }
    let (terms, is_expanded) = expand_read_term(m, term, text)?;
    let is_expanded = is_expanded || has_quotations;
    let reading =
        text.filter(|_| !is_end).map(|SourceTerm { source, parsed, .. }| Reading { source, parsed, is_expanded });
    if let Some(reading) = &reading {
        tell_observer(m, |observer, m| observer.read(m, reading));
    }
    Ok(handle_expanded(m, terms, text, reading, place)? && !is_end)
}

/// Handles the clauses and directives that a term stands for, and says whether to read on.
fn handle_expanded(
    m: &mut Machine,
    terms: Vec<Term>,
    text: Option<SourceTerm<'_>>,
    reading: Option<Reading<'_>>,
    place: Place,
) -> Fallible<bool> {
    let mut waiting: Vec<Term> = terms.into_iter().rev().collect();
    while let Some(term) = waiting.pop() {
        if let Some(items) = term.as_list().filter(|_| !m.syntax.iso) {
            m.ensure_tree(term)?;
            waiting.extend(items.collect::<Vec<_>>().into_iter().rev());
            continue;
        }
        match directive_of(term) {
            Some(goal) => directive(m, goal, place)?,
            None if term == names::END_OF_FILE.into() => return Ok(false),
            None if Loader::of_mut(m).lacks_module_header() => {
                let error = m.domain_error("module_header", term);
                refuse_load(m, error);
                return Ok(false);
            }
            None => {
                for &clause in test_clauses(m, term, place).as_ref().map_or(&[term][..], |pair| pair) {
                    let before = m.database.generation();
                    let predicate = load_clause(m, clause, place)?;
                    if let Some(text) = text {
                        note_names(m, clause, text.parsed, text.variables, before);
                    }
                    if let Some((predicate, reading)) = predicate.zip(reading.as_ref()) {
                        if let Some(rehearsal) = Loader::of_mut(m).rehearsal.as_mut().filter(|_| !reading.is_expanded) {
                            rehearsal.clause_starts.push((place.file, reading.parsed.span.start, predicate));
                        }
                        tell_observer(m, |observer, m| observer.added(m, reading, predicate));
                    }
                }
            }
        }
    }
    Ok(true)
}

/// `compile_aux_clauses/1`: adds clauses to the file being loaded, without parting those of its current predicate.
pub fn compile_auxiliary(m: &mut Machine, clauses: Term) -> Fallible<()> {
    let clauses: Vec<Term> =
        if clauses.is_cons() || clauses == Term::NIL { m.expect_list(clauses)?.collect() } else { vec![clauses] };
    let Some(place) = Loader::of(m).place() else {
        return clauses
            .into_iter()
            .try_for_each(|clause| m.add_clause(clause, ModuleId::USER, Origin::Generated).map(drop));
    };
    let latest = Loader::of_mut(m).load().latest.take();
    let added = handle_expanded(m, clauses, None, None, place);
    Loader::of_mut(m).load().latest = latest;
    added.map(drop)
}

impl Loader {
    fn lacks_module_header(&mut self) -> bool {
        let load = self.load();
        let (must_be_module, file) = (load.options.must_be_module, load.file);
        must_be_module && self.file(file).module.is_none()
    }
}

/// Expands a term, and lets the hooks see how it was written. Also says whether they may have changed it.
fn expand_read_term(m: &mut Machine, term: Term, text: Option<SourceTerm<'_>>) -> Fallible<(Vec<Term>, bool)> {
    let module = Loader::of(m).module();
    let has_hooks = has_expansion_hooks(m);
    if has_hooks {
        let bindings = text.map_or(Term::NIL, |text| m.bindings_of(text.parsed, text.variables, |_| true));
        let depth = Loader::of(m).loads.len();
        m.extension::<Expansion>().terms.push((depth, [term, bindings]));
    }
    let expanded = expand_term(m, term, module);
    if has_hooks {
        m.extension::<Expansion>().terms.pop();
    }
    let expanded = expanded?;
    let is_changed = has_hooks && !matches!(expanded[..], [only] if m.identical(only, term));
    Ok((expanded, is_changed))
}

fn directive(m: &mut Machine, goal: Term, place: Place) -> Fallible<()> {
    if let Some(file) = included_by(m, goal) {
        let file = find_source(m, file).inspect_err(|_| Loader::of_mut(m).doubt_at(place))?;
        let encoding = Loader::of_mut(m).load().options.encoding;
        fetch(m, file, encoding)?;
        let loader = Loader::of_mut(m);
        let includer = loader.load().file;
        loader.file_mut(includer).history.inclusions.push((file, place));
        return read_source(m, file, 0);
    }
    load_directive(m, goal, place)
}

/// The file of `include(File)`.
pub(crate) fn included_by(heap: &Heap, goal: Term) -> Option<Term> {
    goal.as_struct(heap.atoms.lookup("include")?).map(|[file]| file)
}

/// The goal of `:- Goal` or `?- Goal`.
pub(crate) fn directive_of(term: Term) -> Option<Term> {
    term.as_struct(names::NECK).or_else(|| term.as_struct(names::QUERY)).map(|[goal]| goal.deref())
}
