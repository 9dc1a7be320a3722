//! Guessing what a program loads while it runs.
//!
//! If a rule loads a file whose name is written out, the build rehearses that load too, so that the file's rules are
//! compiled. The file stays on disk and the executable knows nothing of it. Its code attaches if the same clauses ever
//! arrive, so a wrong guess costs only time. Its facts may be data, and are not compiled. A profile may name further files.

use std::path::PathBuf;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{FileId, ModuleId, Place};
use ferrolog_io::messages::Messages;
use ferrolog_reader::read_clause;
use ferrolog_term::{Stored, Term, names};

use crate::Loader;
use crate::files::candidate_paths_from;
use crate::keeping::specs_in;
use crate::read::directive_of;
use crate::rehearsal::Rehearsal;
use crate::request::{LoadOptions, Reload, load_file};
use crate::text::fetch;

/// A goal that loads a file whose name is written out.
#[derive(Clone)]
pub(crate) struct LaterLoad {
    pub(crate) spec: Stored,
    /// The module that it loads into.
    pub(crate) module: ModuleId,
    /// The file in which it stands.
    pub(crate) from: Option<FileId>,
}

/// Rehearses the loads that the rules of a program make, and those that a run was `seen` to make, each into a named
/// module. What they report is for the executable to say.
pub fn rehearse_later_loads(m: &mut Machine, mut rehearsal: Rehearsal, seen: &[(String, PathBuf)]) -> Rehearsal {
    let (loads, promises) = (std::mem::take(&mut rehearsal.later_loads), rehearsal.promises.len());
    let messages = Messages::of_mut(m).withheld.replace(Vec::new());
    let (operators, syntax) = (m.operators.clone(), m.syntax);
    let loader = Loader::of_mut(m);
    let (errors, folders) = (loader.errors, loader.folders.list.len());
    let earlier: Vec<FileId> = loader.files().filter(|(_, file)| file.loaded).map(|(id, _)| id).collect();
    loader.rehearsal = Some(rehearsal);
    for (module, path) in seen {
        if let Some(file) = Loader::of_mut(m).locate_file(path) {
            let module = m.atoms.intern(module);
            let module = m.database.ensure_module(module);
            rehearse_load(m, file, module);
        }
    }
    for load in loads {
        if let Some(file) = likely_file(m, &load) {
            rehearse_load(m, file, load.module);
        }
    }
    (m.operators, m.heap.syntax, Messages::of_mut(m).withheld) = (operators, syntax, messages);
    let loader = Loader::of_mut(m);
    loader.errors = errors;
    loader.folders.list.truncate(folders);
    let mut rehearsal = loader.rehearsal.take().expect("it has been put back");
    rehearsal.promises.truncate(promises);
    let guessed = loader.files().filter(|(id, file)| file.loaded && !file.is_library && !earlier.contains(id));
    rehearsal.guessed = guessed.map(|(id, _)| id).collect();
    rehearsal
}

fn rehearse_load(m: &mut Machine, file: FileId, module: ModuleId) {
    if !Loader::of(m).file(file).loaded && is_worth_loading(m, file, module) {
        Loader::of_mut(m).doubt_at(Place { file, line: 1 });
        let _ = load_file(m, file, module, LoadOptions::new(Reload::Never));
    }
}

/// The file that a load would find now. An alias may get its folders only while the program runs, and is then taken to
/// lead to the folder of the file that uses it.
fn likely_file(m: &mut Machine, load: &LaterLoad) -> Option<FileId> {
    let spec = m.load(&load.spec);
    let bare = spec.as_compound().filter(|alias| alias.arity() == 1).map(|alias| alias.arg(0));
    let mut paths: Vec<PathBuf> = Vec::new();
    for spec in [spec].into_iter().chain(bare) {
        paths.extend(candidate_paths_from(m, spec, load.from, 0).unwrap_or_default());
    }
    paths.iter().find_map(|path| Loader::of_mut(m).locate_file(path))
}

/// Whether a file has a rule or loads another, and replaces no predicate that the program starts with.
fn is_worth_loading(m: &mut Machine, file: FileId, module: ModuleId) -> bool {
    let source = fetch(m, file, None).ok().and_then(|_| Loader::of(m).file(file).source.clone());
    let (Some(source), mut offset, mut has_code) = (source, 0, false) else { return false };
    while let Some(parsed) = read_clause(&source.text, &mut offset, &m.operators, m.syntax) {
        let checkpoint = m.checkpoint();
        let verdict = match parsed.ok().and_then(|parsed| m.term_of(&parsed).ok()) {
            Some((term, _)) => judge(m, term, module, &mut has_code),
            None => None,
        };
        m.roll_back(checkpoint);
        if let Some(verdict) = verdict {
            return verdict;
        }
    }
    has_code
}

/// Looks at one term of such a file, and gives the verdict if that settles it.
fn judge(m: &mut Machine, term: Term, module: ModuleId, has_code: &mut bool) -> Option<bool> {
    if let Some(goal) = directive_of(term) {
        *has_code |= !specs_in(m, goal, module).is_empty();
        return goal.functor().filter(|functor| m.atoms.name(functor.name()) == "module").map(|_| true);
    }
    let rule = [names::NECK, names::SINGLE_SIDED].into_iter().find_map(|neck| term.as_struct(neck));
    *has_code |= rule.is_some() || term.as_struct::<2>(names::GRAMMAR_ARROW).is_some();
    let functor = rule.map_or(term, |[head, _]| head.deref()).functor()?;
    let old = m.database.predicate(m.database.home(m.database.find(module, functor)?));
    (old.clause_count() > 0 && !old.multifile && !old.dynamic).then_some(false)
}
