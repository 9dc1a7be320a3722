//! The modules that a module inherits from: its *bases*, which SWI-Prolog calls its import modules.
//!
//! The usual base is `user`, or `system` for `user` and for ferrolog's libraries. A name is looked for depth first, and
//! every such search reaches `system`.

use smallvec::{SmallVec, smallvec};

use super::{Database, Definition, ModuleId};

/// A search through a module and its ancestors, which borrows nothing between its steps.
pub(super) struct Lineage {
    /// The module that was given last, whose bases are still to be queued.
    latest: Option<ModuleId>,
    waiting: SmallVec<[ModuleId; 4]>,
    /// The modules that have been given while others were waiting, and so may be reached again.
    seen: SmallVec<[ModuleId; 4]>,
}

impl Lineage {
    #[inline]
    pub(super) fn of(module: ModuleId) -> Lineage {
        Lineage { latest: None, waiting: smallvec![module], seen: SmallVec::new() }
    }

    #[inline]
    pub(super) fn next(&mut self, database: &Database) -> Option<ModuleId> {
        if let Some(latest) = self.latest.take().filter(|&latest| latest != ModuleId::SYSTEM) {
            match database.bases(latest) {
                [] => self.waiting.push(ModuleId::SYSTEM),
                bases => self.waiting.extend(bases.iter().rev().copied()),
            }
        }
        self.latest = std::iter::from_fn(|| self.waiting.pop()).find(|module| !self.seen.contains(module));
        if !self.waiting.is_empty() {
            self.seen.extend(self.latest);
        }
        self.latest
    }
}

impl Database {
    /// The modules that a module inherits from directly, nearest first.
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
        let hides_inlined = |id| {
            let entry = self.predicate(id);
            matches!(entry.definition, Definition::Clauses | Definition::Imported(_))
                && self.find(ModuleId::SYSTEM, entry.functor).is_some_and(|builtin| self.predicate(builtin).inlined)
        };
        if self.lineage(module).skip(1).any(|ancestor| self.entries_of(ancestor).any(hides_inlined)) {
            self.outdate_code();
        }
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
