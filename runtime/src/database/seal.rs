//! Keeping Prolog text from changing the host's program.
//!
//! Once a machine is sealed, the predicates that it had, those of the libraries and those that the host defines later
//! keep their declarations. Text may add clauses to one that is multifile, and change those of one that is dynamic. It
//! may not give another meaning to a name that the program uses, such as that of a library's predicate.

use rustc_hash::FxHashSet;

use super::{Definition, ModuleId, PredicateId};
use crate::term::Atom;
use crate::{Fallible, Machine};

pub(super) struct Seal {
    /// The modules in which the program's goals are looked up.
    modules: FxHashSet<ModuleId>,
    /// Every name in its rules, since any may become a goal.
    names: FxHashSet<Atom>,
}

impl Machine {
    /// Seals what has been loaded.
    pub fn seal(&mut self) {
        let (mut modules, mut names) = (FxHashSet::default(), FxHashSet::default());
        for id in self.database.predicates() {
            let predicate = self.database.predicate(id);
            if predicate.provided || !matches!(predicate.definition, Definition::Clauses | Definition::Imported(_)) {
                continue;
            }
            modules.extend(self.database.lineage(predicate.module));
            let rules = predicate.clauses().filter(|clause| clause.is_rule());
            names.extend(rules.flat_map(|rule| rule.term().names()).chain([predicate.functor.name()]));
            self.database.update(id, |predicate| predicate.is_sealed = true);
        }
        self.database.seal = Some(Seal { modules, names });
        self.loader.seal_files();
    }

    /// Does `work` for the host, which may change what it likes.
    pub(crate) fn despite_seal<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        let seal = self.database.seal.take();
        let result = work(self);
        self.database.seal = seal;
        result
    }

    /// Whether a seal holds against what is running now.
    pub(crate) fn has_seal(&self) -> bool {
        self.database.seal.is_some() && !self.loading_library()
    }

    pub(crate) fn is_sealed(&self, id: PredicateId) -> bool {
        let predicate = self.database.predicate(id);
        self.has_seal() && (predicate.is_sealed || predicate.provided)
    }

    /// Whether a sealed program looks its goals up in a module.
    pub(crate) fn is_sealed_module(&self, module: ModuleId) -> bool {
        let is_used = self.database.seal.as_ref().is_some_and(|seal| seal.modules.contains(&module));
        self.has_seal() && (is_used || self.database.module(module).is_library)
    }

    /// Raises a permission error if a predicate's declarations may not change.
    pub(crate) fn check_unsealed(&mut self, id: PredicateId) -> Fallible<()> {
        let module = self.database.predicate(id).module;
        if self.has_seal() {
            self.complete_library(module)?;
        }
        if self.is_sealed(id) { self.refuse_change(id, "it is the host's, and is not open to this") } else { Ok(()) }
    }

    /// Raises a permission error if a predicate may not be given clauses.
    pub(super) fn check_open(&mut self, id: PredicateId) -> Fallible<()> {
        let is_open = self.database.predicate(id).multifile || self.database.predicate(self.database.home(id)).dynamic;
        if is_open || !self.is_sealed(id) {
            return Ok(());
        }
        self.refuse_change(id, "it is the host's, and is neither dynamic nor multifile")
    }

    /// Raises a permission error if defining an entry, or importing `new` there, would change what the program calls.
    pub(crate) fn check_unshadowed(&mut self, id: PredicateId, new: Option<PredicateId>) -> Fallible<()> {
        let (module, functor) = (self.database.predicate(id).module, self.database.predicate(id).functor);
        let is_named = self.database.seal.as_ref().is_some_and(|seal| seal.names.contains(&functor.name()));
        if !self.is_sealed_module(module) || !is_named && !self.database.module(module).is_library {
            return Ok(());
        }
        let Some(old) = self.resolve(module, functor)?.filter(|&old| self.is_sealed(old)) else { return Ok(()) };
        let home = new.map(|new| self.database.predicate(new).module);
        if home.map(|home| self.resolve(home, functor)).transpose()?.flatten() == Some(old) {
            return Ok(());
        }
        self.refuse_change(old, "the host's program relies on it; choose another name")
    }

    fn refuse_change(&mut self, id: PredicateId, reason: &str) -> Fallible<()> {
        let error = self.static_procedure_error(id);
        Err(self.with_reason(error, reason))
    }
}
