//! Text that a host loads: texts without names, and rule sets.
//!
//! A rule set is a file that leaves no trace when it is replaced or unloaded. What its directives assert is its own, and
//! so are its other [holdings](super::holdings). It adds to the dynamic predicates of others, and never replaces a clause.
//! The host makes each of these changes atomic with a savepoint.

use std::path::PathBuf;

use ferrolog_reader::Diagnostic;
use rustc_hash::FxHashSet;

use super::files::Standing;
use super::{FileId, Keeping, LoadOptions, Loader, Reload};
use crate::database::{Clause, Definition, ModuleId, PredicateId};
use crate::effects::{Cause, Inference};
use crate::{Fallible, Machine};

/// The path of a rule set, which no file has.
fn path_of(name: &str) -> PathBuf {
    format!("rules:{}", name.replace('%', "%25").replace('/', "%2F")).into()
}

impl Loader {
    #[inline]
    pub(crate) fn is_loading_set(&self) -> bool {
        self.set.is_some()
    }

    pub(crate) fn seal_files(&mut self) {
        self.files.iter_mut().filter(|file| file.loaded).for_each(|file| file.standing = Standing::Sealed);
    }

    /// Whether a clause is one that no other file may replace.
    fn guards(&self, clause: &Clause) -> bool {
        clause.owner.is_some_and(|owner| matches!(self.file(owner).standing, Standing::Set | Standing::Sealed))
    }
}

impl Machine {
    /// Loads a text as a file of its own. It may replace the module of an earlier one.
    pub fn load_nameless(&mut self, text: &str) -> Fallible<()> {
        self.loader.texts += 1;
        let name = format!("text {}", self.loader.texts);
        let file = self.loader.register(name.clone(), name.into());
        self.loader.file_mut(file).standing = Standing::Nameless;
        self.load_text(file, text, LoadOptions { redefines_module: true, ..LoadOptions::new(Reload::Always) })
    }

    fn load_text(&mut self, file: FileId, text: &str, options: LoadOptions) -> Fallible<()> {
        self.loader.embed(file, text.to_owned(), Keeping::BuiltIn);
        let loaded = self.load_source(file, ModuleId::USER, options);
        // Nothing may read it again.
        self.loader.embed(file, String::new(), Keeping::BuiltIn);
        loaded
    }

    /// Loads a rule set, in place of any of that name.
    pub fn load_set(&mut self, name: &str, text: &str) -> Fallible<()> {
        let file = self.loader.register(name.to_owned(), path_of(name));
        self.loader.file_mut(file).standing = Standing::Set;
        let load = |m: &mut Machine| m.load_text(file, text, LoadOptions::new(Reload::Always));
        self.change_set(file, |m| m.keeping_settings(load))
    }

    /// Unloads a rule set, and says whether there was one.
    pub fn unload_set(&mut self, name: &str) -> Fallible<bool> {
        let Some(&file) = self.loader.by_path.get(&path_of(name)) else { return Ok(false) };
        self.change_set(file, |m| m.unload_file(file))?;
        self.loader.forget_file(file);
        Ok(true)
    }

    /// Does `work` to a rule set, and then removes the empty predicates and the imports that only its old text needed.
    fn change_set(&mut self, file: FileId, work: impl FnOnce(&mut Machine) -> Fallible<()>) -> Fallible<()> {
        self.release_holdings(file);
        let old = self.loader.file(file);
        let mut left: FxHashSet<_> = old.contribution.declared.union(&old.contribution.defined).copied().collect();
        let exports = old.module.map(|module| self.database.module(module).exports.clone()).unwrap_or_default();
        self.loader.set = Some(file);
        let result = work(self);
        self.loader.set = None;
        for (_, file) in self.loader.files() {
            left.retain(|id| !file.contribution.declared.contains(id) && !file.contribution.defined.contains(id));
        }
        for id in left {
            let predicate = self.database.predicate(id);
            if matches!(predicate.definition, Definition::Clauses)
                && predicate.clause_count() == 0
                && !self.is_sealed(id)
            {
                self.database.undefine(id);
            }
        }
        for functor in exports {
            let import = self.database.find(ModuleId::USER, functor).filter(|&id| self.database.follow(id).is_none());
            import.inspect(|&id| self.database.undefine(id));
        }
        result
    }

    /// Reports, as errors of loading, each call in a rule set of a predicate that nothing defines or asserts.
    pub fn check_sets(&mut self) {
        let sets = self.loader.files().filter(|(_, file)| file.standing == Standing::Set);
        let mut defined: Vec<PredicateId> = sets.flat_map(|(_, file)| &file.contribution.defined).copied().collect();
        defined.sort_unstable();
        let mut inference = Inference::default();
        for id in defined {
            let (checkpoint, predicate) = (self.checkpoint(), self.database.predicate(id));
            inference.add_predicate(self, predicate.module, predicate.functor);
            self.roll_back(checkpoint);
        }
        let mut reported = Vec::new();
        for &Cause { place, goal } in &inference.undefined {
            let is_in_set = place.is_some_and(|place| self.loader.file(place.file).standing == Standing::Set);
            let is_elsewhere = || self.database.modules().any(|module| self.database.visible(module, goal).is_some());
            let may_exist = inference.updated.contains(&goal) || inference.has_unknown_module && is_elsewhere();
            if is_in_set && !may_exist && !reported.contains(&(place, goal)) {
                reported.push((place, goal));
                let name = format!("{}/{}", self.atoms.name(goal.name()), goal.arity());
                let error = Diagnostic::error(format!("the predicate `{name}` is not defined"));
                self.loader.errors += 1;
                self.report(
                    &self.loader.locate(error.with_hint("if it is supplied later, declare it `dynamic`"), place),
                );
            }
        }
    }

    /// Makes a clause that is being asserted while a rule set loads that set's own, and returns its owner. What a library
    /// keeps for itself, such as the count of `gensym/2`, outlasts the set.
    pub(crate) fn adopt_asserted(&mut self, id: PredicateId) -> Option<FileId> {
        let modules = [self.context, self.database.predicate(id).module];
        let set = self.loader.set.filter(|_| !modules.iter().all(|&module| self.database.module(module).is_library))?;
        self.loader.file_mut(set).contribution.defined.insert(id);
        Some(set)
    }

    /// Raises a permission error if a file may not be loaded again or unloaded.
    pub(super) fn check_unsealed_file(&mut self, id: FileId) -> Fallible<()> {
        let file = self.loader.file(id);
        let is_hosts = file.is_library || matches!(file.standing, Standing::Set | Standing::Sealed);
        if !is_hosts || !self.has_seal() || self.loader.set == Some(id) && self.loader.loads.is_empty() {
            return Ok(());
        }
        let name = self.atom(&file.name.clone());
        let error = self.permission_error("reload", "source", name);
        Err(self.with_reason(error, "only the host may replace it"))
    }

    /// Whether a predicate has clauses that the first of the current file must not replace.
    pub(super) fn is_shared(&self, id: PredicateId) -> bool {
        let has_guarded = || self.database.predicate(id).clauses().any(|clause| self.loader.guards(clause));
        self.has_seal() && (self.loader.is_loading_set() || self.is_sealed(id) || has_guarded())
    }

    /// Raises a permission error if the current file would have to share a static predicate that is not multifile.
    pub(super) fn check_rivalry(&mut self, named: PredicateId) -> Fallible<()> {
        let (id, is_multifile) = (self.database.home(named), self.database.predicate(named).multifile);
        let predicate = self.database.predicate(id);
        let Some(owner) = predicate.clauses().find_map(|clause| clause.owner) else { return Ok(()) };
        if is_multifile || predicate.dynamic || !self.is_shared(id) {
            return Ok(());
        }
        let reason = format!("it is defined in {}; to share it, declare it multifile", self.loader.file(owner).name);
        let error = self.static_procedure_error(named);
        Err(self.with_reason(error, &reason))
    }

    /// Makes way in a shared dynamic predicate: an ordinary file's clauses replace those of other ordinary files.
    pub(super) fn erase_unguarded(&mut self, id: PredicateId) {
        let is_replaced = |it: &Clause| !self.loader.is_loading_set() && it.owner.is_some() && !self.loader.guards(it);
        let replaced: Vec<_> = self.database.predicate(id).clauses().filter(|it| is_replaced(it)).cloned().collect();
        replaced.iter().for_each(|clause| self.erase(clause));
        if !replaced.is_empty() {
            self.abolish_all_tables();
        }
    }
}
