//! The modules that a module inherits from: its *bases*, which SWI-Prolog calls its import modules.
//!
//! The usual base is `user`, or `system` for `user` and for ferrolog's libraries. A name is looked for depth first, and
//! every such search reaches `system`.

use super::{Database, Definition, ModuleId};

/// A search through a module and its ancestors, which borrows nothing between its steps.
pub(super) struct Lineage {
    /// The module to begin with, until it has been given.
    first: Option<ModuleId>,
    /// The module that was given last, whose bases are still to be queued.
    latest: Option<ModuleId>,
    waiting: Vec<ModuleId>,
    /// The modules that have been given while others were waiting, and so may be reached again.
    seen: Vec<ModuleId>,
}

impl Lineage {
    #[inline]
    pub(super) fn of(module: ModuleId) -> Lineage {
        Lineage { first: Some(module), latest: None, waiting: Vec::new(), seen: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn next(&mut self, database: &Database) -> Option<ModuleId> {
        let is_chain = self.waiting.is_empty() && self.seen.is_empty();
        self.latest = match self.latest.map(|latest| (latest, database.bases(latest))) {
            None => self.first.take(),
            Some((ModuleId::SYSTEM, _)) if is_chain => None,
            Some((_, &[base])) if is_chain => Some(base),
            Some(_) => self.next_of_several(database),
        };
        self.latest
    }

    #[cold]
    fn next_of_several(&mut self, database: &Database) -> Option<ModuleId> {
        if let Some(latest) = self.latest.take().filter(|&latest| latest != ModuleId::SYSTEM) {
            match database.bases(latest) {
                [] => self.waiting.push(ModuleId::SYSTEM),
                bases => self.waiting.extend(bases.iter().rev().copied()),
            }
        }
        let next = std::iter::from_fn(|| self.waiting.pop()).find(|module| !self.seen.contains(module));
        if !self.waiting.is_empty() {
            self.seen.extend(next);
        }
        next
    }
}

impl Database {
    /// The modules that a module inherits from directly, nearest first.
    #[inline]
    pub fn bases(&self, id: ModuleId) -> &[ModuleId] {
        let module = self.module(id);
        match &module.bases {
            _ if id == ModuleId::SYSTEM => &[],
            Some(bases) => bases,
            None if module.is_library || id == ModuleId::USER => &[ModuleId::SYSTEM],
            None => &[ModuleId::USER],
        }
    }

    /// A module, and then each that it inherits from, in the order in which a name is looked for.
    pub fn lineage(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> {
        let mut lineage = Lineage::of(module);
        std::iter::from_fn(move || lineage.next(self))
    }

    /// Makes `module` inherit from `bases`, unless that would close a circle.
    pub fn set_bases(&mut self, module: ModuleId, bases: Vec<ModuleId>) -> bool {
        if bases.iter().any(|&base| self.lineage(base).any(|ancestor| ancestor == module)) {
            return false;
        }
        if self.module(module).is_library && self.providing == 0 {
            self.alter_libraries();
        }
        self.module_mut(module).bases = Some(bases);
        self.review_inheritance(module);
        true
    }

    /// Forgets whatever was concluded from the former bases of a module.
    pub(super) fn review_inheritance(&mut self, module: ModuleId) {
        self.code_version += 1;
        self.predicates().for_each(|id| self.forget_inherited(id));
        self.review_claims();
        let inherited = self.lineage(module).skip(1).flat_map(|ancestor| self.entries_of(ancestor));
        let hidden: Vec<_> = inherited
            .map(|id| self.predicate(id))
            .filter(|entry| matches!(entry.definition, Definition::Clauses | Definition::Imported(_)))
            .filter_map(|entry| self.find(ModuleId::SYSTEM, entry.functor))
            .collect();
        self.note_overridden(hidden);
    }

    /// Ends a module whose predicates are gone. Its name may be used again.
    pub fn dissolve_module(&mut self, id: ModuleId) {
        for heir in self.modules() {
            if self.bases(heir).contains(&id) {
                self.set_bases(heir, self.bases(heir).iter().copied().filter(|&base| base != id).collect());
            }
        }
        self.reset_module(id);
        let module = self.module_mut(id);
        (module.exports, module.operators, module.exists) = (Vec::new(), Vec::new(), false);
    }
}
