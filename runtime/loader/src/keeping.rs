//! Which of a program's files go into its executable, and which are left on disk.
//!
//! Code is built in, so that no file where the executable runs can replace it. But a program may also load a file that
//! it writes, such as its saved state, and that must be read afresh. The two are told apart by what the program does
//! with files and by where it spells their names.

use std::ops::ControlFlow;
use std::path::Path;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{Database, FileId, ModuleId};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::form::Control;
use ferrolog_platform::sorting::sort;
use ferrolog_reader::read_clause;
use ferrolog_term::{Stored, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Loader;
use crate::declarations::{builtin_effects, declared_items};
use crate::files::{SourceFile, candidate_paths_from, normalise, spellings};
use crate::inference::{FileUse, Inference};
use crate::read::{directive_of, included_by};
use crate::rehearsal::Rehearsal;
use crate::text::fetch;

/// Where an executable gets the contents of a file.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Keeping {
    /// It is part of the executable, and never read from disk.
    BuiltIn,
    /// It is read from where the build found it, or if it is not there, from a copy in the executable.
    Copy,
    /// As a copy, but the working directory is looked in first.
    DataWithCopy,
    /// It is read from the working directory, or else from where the build found it.
    Data,
    /// The executable knows nothing of it, and it is read from its path.
    Disk,
}

impl FileUse {
    fn names(&self, file: &SourceFile) -> bool {
        let name = self.name.as_deref().map(|name| Path::new(name.trim_start_matches("./")));
        name.is_some_and(|name| file.path.ends_with(name) || normalise(name) == file.path)
    }
}

/// Decides how the executable is to come by each file that the rehearsal has fetched, and finds the others.
pub(crate) fn sort_out_files(m: &mut Machine, rehearsal: &mut Rehearsal) {
    let inference = infer_everything(m, rehearsal);
    rehearsal.kept = choose_keeping(m, rehearsal, &inference.files);
    let is_written = |name: &str| {
        let written = inference.files.iter().filter(|usage| usage.changes).filter_map(|usage| usage.name.as_deref());
        written.map(Path::new).any(|path| spellings(name.as_ref()).iter().any(|it| it.file_name() == path.file_name()))
    };
    rehearsal.later_loads = inference.later_loads;
    rehearsal.later_loads.retain(|load| {
        let spec = m.load(&load.spec);
        !m.text_of(spec).is_some_and(|name| is_written(&name))
    });
    let mut loaded = inference.loaded;
    sort(&mut loaded);
    loaded.dedup();
    let is_kept = |name: &str| {
        let names =
            |file: FileId| spellings(name.as_ref()).iter().any(|it| Loader::of(m).file(file).path.ends_with(it));
        rehearsal.kept.iter().any(|&(file, _)| names(file))
    };
    loaded.retain(|name| name != "user");
    (rehearsal.reloaded, rehearsal.unseen) =
        loaded.into_iter().partition(|it| is_kept(it.trim_start_matches(['.', '/'])));
}

fn choose_keeping(m: &mut Machine, rehearsal: &Rehearsal, uses: &[FileUse]) -> Vec<(FileId, Keeping)> {
    let fetched = Loader::of(m).files().filter(|(_, file)| file.source.is_some() && !file.is_library);
    let fetched: Vec<FileId> = fetched.map(|(id, _)| id).collect();
    // The first file is the program, whatever is done with it.
    let first = rehearsal.files.iter().find(|&&file| Loader::of(m).file(file).path.is_absolute()).copied();
    let may_be_data = |m: &Machine, file: FileId| {
        let loader = Loader::of(m);
        Some(file) != first && loader.file(file).keeping == Keeping::Disk && loader.folder_kind(file).is_none()
    };
    let writes_any = fetched.iter().any(|&file| may_be_data(m, file))
        && uses.iter().any(|usage| usage.changes && usage.name.is_none());
    let mentions = if writes_any { mentions(m, rehearsal) } else { FxHashSet::default() };
    let with_rules = if uses.is_empty() { FxHashSet::default() } else { files_with_rules(&m.database) };
    let keeping = |id: FileId| {
        let file = Loader::of(m).file(id);
        let is_code = with_rules.contains(&id) || !rehearsal.terms.contains_key(&id);
        let [name, stem] = [file.path.file_name(), file.path.file_stem()].map(|it| it?.to_str());
        let is_named = name.is_some_and(|name| mentions.iter().any(|text| text.ends_with(name)));
        if !may_be_data(m, id) {
            Keeping::BuiltIn
        } else if rehearsal.included.contains(&id) {
            Keeping::Copy
        } else if uses.iter().any(|usage| usage.names(file) && (usage.changes || !is_code)) {
            Keeping::Data
        } else if !writes_any || file.module.is_some() && is_code && !is_named {
            Keeping::BuiltIn
        } else if !is_code && (is_named || stem.is_some_and(|stem| mentions.contains(stem))) {
            Keeping::DataWithCopy
        } else {
            Keeping::Copy
        }
    };
    fetched.into_iter().map(|file| (file, keeping(file))).collect()
}

/// What any directive or predicate of the program does.
pub(crate) fn infer_everything(m: &mut Machine, rehearsal: &Rehearsal) -> Inference {
    let mut inference = Inference::default();
    rehearsal.directives.iter().for_each(|directive| inference.add_directive(m, directive));
    for id in m.database.predicates() {
        let predicate = m.database.predicate(id);
        if m.database.own_clauses(id).any(|clause| clause.is_rule()) && !inference.reaches(id) {
            inference.add_predicate(m, predicate.module, predicate.functor);
        }
    }
    inference
}

/// The files that have given a static predicate a rule.
fn files_with_rules(database: &Database) -> FxHashSet<FileId> {
    let fixed = database.predicates().filter(|&id| !database.predicate(id).dynamic);
    let rules = fixed.flat_map(|id| database.own_clauses(id)).filter(|clause| clause.is_rule());
    rules.filter_map(|rule| Some(rule.place?.file)).collect()
}

/// The atoms and strings that the program spells anywhere but in goals that load files.
fn mentions(m: &mut Machine, rehearsal: &Rehearsal) -> FxHashSet<String> {
    let clauses = m.database.predicates().flat_map(|id| m.database.own_clauses(id));
    let terms = clauses.map(|clause| clause.term()).chain(rehearsal.directives.iter().map(|it| &*it.goal));
    let mut counts = FxHashMap::<String, isize>::default();
    for stored in terms.map(Stored::from).collect::<Vec<_>>() {
        let checkpoint = m.checkpoint();
        let term = m.load(&stored);
        let specs = specs_in(m, term, ModuleId::USER).into_iter().map(|spec| (spec, -1));
        for (term, weight) in specs.chain([(term, 1)]) {
            let _ = m.walk(term, |part| {
                if let Some(text) = m.atomic_text(part).filter(|_| !part.is_number()) {
                    *counts.entry(text.to_string()).or_default() += weight;
                }
                ControlFlow::<()>::Continue(())
            });
        }
        m.roll_back(checkpoint);
    }
    counts.into_iter().filter(|&(_, count)| count > 0).map(|(text, _)| text).collect()
}

/// The files that a term names in any goals that load them.
pub(crate) fn specs_in(m: &mut Machine, term: Term, module: ModuleId) -> Vec<Term> {
    let mut lists = if term.deref().is_cons() { vec![term] } else { Vec::new() };
    let _ = m.walk(term, |part| {
        let is_load = builtin_effects(m, part, module).is_some_and(|effects| effects.contains(Effects::LOADS));
        match Control::of(part) {
            Some((_, goals)) => lists.extend(goals.into_iter().filter(|goal| goal.is_cons())),
            None if part.is_cons() => {}
            None if is_load || included_by(m, part).is_some() => lists.extend(part.arguments().next()),
            None => {}
        }
        ControlFlow::<()>::Continue(())
    });
    let items = lists.into_iter().flat_map(|list| declared_items(m, list, module).unwrap_or_default());
    items.map(|(_, spec)| spec).collect()
}

/// Fetches the files that a directive of `file` names, which the true load may want though the rehearsal does not,
/// and as far as can be told without running anything, those that they name in turn.
pub(crate) fn keep_files_named_in(m: &mut Machine, directive: Term, module: ModuleId, file: FileId) {
    for spec in specs_in(m, directive, module) {
        let paths = candidate_paths_from(m, spec, Some(file), 0).unwrap_or_default();
        let found = paths.iter().find_map(|path| Loader::of_mut(m).locate_file(path));
        let new = found.filter(|&found| Loader::of(m).file(found).source.is_none() && fetch(m, found, None).is_ok());
        let Some((found, source)) = new.and_then(|new| Some((new, Loader::of(m).file(new).source.clone()?))) else {
            continue;
        };
        let mut offset = 0;
        while let Some(parsed) = read_clause(&source.text, &mut offset, &m.operators, m.syntax) {
            let checkpoint = m.checkpoint();
            let term = parsed.ok().and_then(|parsed| m.term_of(&parsed).ok());
            if let Some(goal) = term.and_then(|(term, _)| directive_of(term)) {
                keep_files_named_in(m, goal, module, found);
            }
            m.roll_back(checkpoint);
        }
    }
}
