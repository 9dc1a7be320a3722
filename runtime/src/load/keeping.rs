//! Which of a program's files go into its executable, and which are left on disk.
//!
//! Code is built in, so that no file where the executable runs can replace it. But a program may also load a file that
//! it writes, such as its saved state, and that must be read afresh. The two are told apart by what the program does
//! with files and by where it spells their names.

use std::ops::ControlFlow;
use std::path::Path;

use ferrolog_reader::read_clause;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{normalise, spellings};
use super::read::directive_of;
use super::rehearsal::Rehearsal;
use super::{FileId, SourceFile};
use crate::database::ModuleId;
use crate::effects::{Effects, FileUse, Inference};
use crate::form::Control;
use crate::{Machine, Term};

/// How an executable comes by a file.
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
    /// It is no file of an executable's, and is read from its path.
    Disk,
}

impl FileUse {
    fn names(&self, file: &SourceFile) -> bool {
        let name = self.name.as_deref().map(|name| Path::new(name.trim_start_matches("./")));
        name.is_some_and(|name| file.path.ends_with(name) || normalise(name) == file.path)
    }
}

impl Machine {
    /// Decides how the executable is to come by each file that the rehearsal has fetched, and finds the others.
    pub(super) fn sort_out_files(&mut self, rehearsal: &mut Rehearsal) {
        let inference = self.infer_everything(rehearsal);
        rehearsal.kept = self.choose_keeping(rehearsal, &inference.files);
        let mut loaded = inference.loaded;
        loaded.sort();
        loaded.dedup();
        let is_kept = |name: &str| {
            let names =
                |file: FileId| spellings(name.as_ref()).iter().any(|it| self.loader.file(file).path.ends_with(it));
            rehearsal.kept.iter().any(|&(file, _)| names(file))
        };
        loaded.retain(|name| name != "user");
        (rehearsal.reloaded, rehearsal.unseen) =
            loaded.into_iter().partition(|it| is_kept(it.trim_start_matches(['.', '/'])));
    }

    fn choose_keeping(&mut self, rehearsal: &Rehearsal, uses: &[FileUse]) -> Vec<(FileId, Keeping)> {
        let fetched = self.loader.files().filter(|(_, file)| file.source.is_some() && !file.is_library);
        let fetched: Vec<FileId> = fetched.map(|(id, _)| id).collect();
        // The first file is the program, whatever is done with it.
        let first = rehearsal.files.iter().find(|&&file| self.loader.file(file).path.is_absolute()).copied();
        let may_be_data =
            |m: &Machine, file: FileId| Some(file) != first && m.loader.file(file).keeping == Keeping::Disk;
        let writes_any = fetched.iter().any(|&file| may_be_data(self, file))
            && uses.iter().any(|usage| usage.changes && usage.name.is_none());
        let mentions = if writes_any { self.mentions(rehearsal) } else { FxHashSet::default() };
        let with_rules = if uses.is_empty() { FxHashSet::default() } else { self.files_with_rules() };
        let keeping = |id: FileId| {
            let file = self.loader.file(id);
            let is_code = with_rules.contains(&id) || !rehearsal.terms.contains_key(&id);
            let [name, stem] = [file.path.file_name(), file.path.file_stem()].map(|it| it?.to_str());
            let is_named = name.is_some_and(|name| mentions.iter().any(|text| text.ends_with(name)));
            if !may_be_data(self, id) {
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
    fn infer_everything(&mut self, rehearsal: &Rehearsal) -> Inference {
        let mut inference = Inference::default();
        rehearsal.directives.iter().for_each(|directive| inference.add_directive(self, directive));
        for id in self.database.predicates() {
            let predicate = self.database.predicate(id);
            if self.database.own_clauses(id).any(|clause| clause.is_rule()) && !inference.reaches(id) {
                inference.add_predicate(self, predicate.module, predicate.functor);
            }
        }
        inference
    }

    /// The files that have given a static predicate a rule.
    fn files_with_rules(&self) -> FxHashSet<FileId> {
        let fixed = self.database.predicates().filter(|&id| !self.database.predicate(id).dynamic);
        let rules = fixed.flat_map(|id| self.database.own_clauses(id)).filter(|clause| clause.is_rule());
        rules.filter_map(|rule| Some(rule.place?.file)).collect()
    }

    /// The atoms and strings that the program spells anywhere but in goals that load files.
    fn mentions(&mut self, rehearsal: &Rehearsal) -> FxHashSet<String> {
        let clauses = self.database.predicates().flat_map(|id| self.database.own_clauses(id));
        let terms = clauses.map(|clause| clause.term()).chain(rehearsal.directives.iter().map(|it| &it.goal));
        let mut counts = FxHashMap::<String, isize>::default();
        for stored in terms.cloned().collect::<Vec<_>>() {
            let checkpoint = self.checkpoint();
            let term = self.load(&stored);
            let specs = self.specs_in(term, ModuleId::USER).into_iter().map(|spec| (spec, -1));
            for (term, weight) in specs.chain([(term, 1)]) {
                let _ = self.walk(term, |part| {
                    if let Some(text) = self.atomic_text(part).filter(|_| !part.is_number()) {
                        *counts.entry(text.to_string()).or_default() += weight;
                    }
                    ControlFlow::<()>::Continue(())
                });
            }
            self.roll_back(checkpoint);
        }
        counts.into_iter().filter(|&(_, count)| count > 0).map(|(text, _)| text).collect()
    }

    /// The files that a term names in any goals that load them.
    fn specs_in(&mut self, term: Term, module: ModuleId) -> Vec<Term> {
        let mut lists = Vec::from_iter(term.deref().is_cons().then_some(term));
        let _ = self.walk(term, |part| {
            let is_load = self.builtin_effects(part, module).is_some_and(|effects| effects.contains(Effects::LOADS));
            match Control::of(part) {
                Some((_, goals)) => lists.extend(goals.into_iter().filter(|goal| goal.is_cons())),
                None if part.is_cons() => {}
                None => lists.extend(part.arguments().next().filter(|_| is_load || self.included_by(part).is_some())),
            }
            ControlFlow::<()>::Continue(())
        });
        let items = lists.into_iter().flat_map(|list| self.declared_items(list, module).unwrap_or_default());
        items.map(|(_, spec)| spec).collect()
    }

    /// Fetches the files that a directive of `file` names, which the true load may want though the rehearsal does not,
    /// and as far as can be told without running anything, those that they name in turn.
    pub(super) fn keep_files_named_in(&mut self, directive: Term, module: ModuleId, file: FileId) {
        for spec in self.specs_in(directive, module) {
            let paths = self.candidate_paths_from(spec, Some(file), 0).unwrap_or_default();
            let found = paths.iter().find_map(|path| self.loader.locate_file(path));
            let new =
                found.filter(|&found| self.loader.file(found).source.is_none() && self.fetch(found, None).is_ok());
            let Some((found, source)) = new.and_then(|new| Some((new, self.loader.file(new).source.clone()?))) else {
                continue;
            };
            let mut offset = 0;
            while let Some(parsed) = read_clause(&source.text, &mut offset, &self.operators, self.flags.syntax) {
                let checkpoint = self.checkpoint();
                let term = parsed.ok().and_then(|parsed| self.term_of(&parsed).ok());
                if let Some(goal) = term.and_then(|(term, _)| directive_of(term)) {
                    self.keep_files_named_in(goal, module, found);
                }
                self.roll_back(checkpoint);
            }
        }
    }
}
