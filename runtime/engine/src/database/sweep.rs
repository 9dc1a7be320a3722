//! Freeing what only running code could refer to, while no query is open.
//!
//! An entry is made for each name that is called or defined, and code refers to entries by position. So a sweep drops
//! all the interpreter's code, which is made again on demand.

use ferrolog_term::{Functor, Term, names};
use rustc_hash::FxHashSet;

use super::{Clause, Database, Definition, Module, ModuleId, PredicateId, Properties, Role};

impl Properties {
    /// The other entries that these properties refer to.
    pub(super) fn references(&self) -> impl Iterator<Item = PredicateId> + use<> {
        let imported = match self.definition {
            Definition::Imported(target) => Some(target),
            Definition::Undefined | Definition::Clauses | Definition::Builtin(_) | Definition::Inherited(_) => None,
        };
        let partner = match self.role {
            Role::Tabled(other) | Role::Worker(other) => Some(other),
            Role::Plain | Role::Auxiliary => None,
        };
        imported.into_iter().chain(partner)
    }
}

impl Database {
    /// The number of entries and modules.
    pub(crate) fn name_count(&self) -> usize {
        self.predicates.len() - self.vacant.len() + self.modules.len() - self.vacant_modules.len()
    }

    /// The clauses that are alive, or that a savepoint may bring back.
    pub fn lasting_clauses(&self) -> impl Iterator<Item = &Clause> {
        let alive = self.predicates.iter().flat_map(|predicate| predicate.clauses());
        alive.chain(self.journals.iter().flat_map(|journal| journal.clauses())).map(|clause| &**clause)
    }

    /// Frees the erased rules and the outdated code.
    #[inline]
    pub(crate) fn drop_dead_code(&mut self) {
        self.erased.clear();
        self.outdated.clear();
        self.overridden.clear();
    }

    /// Frees the retired buckets that engines have pinned, given the `words` of every choice stack. A query may be open.
    pub(crate) fn free_pinned_buckets(&mut self, words: &FxHashSet<Term>) {
        self.predicates.iter_mut().for_each(|predicate| predicate.clauses.free_pinned(words));
    }

    /// Frees the entries that mean nothing and are not among `held`.
    pub(crate) fn sweep_entries(&mut self, mut held: FxHashSet<PredicateId>) {
        self.lasting_clauses().filter(|clause| clause.is_rule()).for_each(|rule| _ = rule.set_code(None));
        self.predicates().for_each(|id| self.forget_inherited(id));
        held.extend(self.predicates.iter().flat_map(|predicate| predicate.references()));
        held.extend(self.journals.iter().flat_map(|journal| journal.predicates()));
        let nameless = Properties::undefined(ModuleId::SYSTEM, Functor::new(names::TUPLE, 0));
        for entries in &mut self.entries {
            entries.retain(|_, &mut id| {
                let predicate = &mut self.predicates[id.0 as usize];
                let is_marked =
                    predicate.is_det || predicate.keeps_goal || predicate.is_transparent || predicate.parses_quotations;
                let is_declared = predicate.meta.is_some() || is_marked || predicate.role != Role::Plain;
                let is_used = !matches!(predicate.definition, Definition::Undefined) || !predicate.native.is_empty();
                let is_kept = is_declared || is_used || predicate.has_listeners || held.contains(&id);
                if !is_kept {
                    (predicate.properties, predicate.clauses) = (nameless.clone(), Default::default());
                    self.vacant.push(id);
                }
                is_kept
            });
        }
    }

    /// Frees the modules that no longer exist, have no entries and are not among `held`.
    pub(crate) fn sweep_modules(&mut self, mut held: FxHashSet<ModuleId>) {
        held.extend(self.predicates.iter().map(|predicate| predicate.module));
        held.extend(self.lasting_clauses().map(|clause| clause.module));
        held.extend(self.modules.iter().flat_map(|module| module.bases.iter().flatten()));
        held.extend(self.journals.iter().flat_map(|journal| journal.modules()));
        self.module_names.retain(|_, &mut id| {
            let module = &mut self.modules[id.0 as usize];
            let is_kept = module.exists || held.contains(&id);
            if !is_kept {
                (*module, self.entries[id.0 as usize]) = (Module::blank(names::TUPLE), Default::default());
                self.vacant_modules.push(id);
            }
            is_kept
        });
    }
}
