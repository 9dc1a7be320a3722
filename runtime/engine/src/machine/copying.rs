//! Copying terms together with their constraints, which a solver keeps off the heap.
//!
//! The heap makes a copy first. Only if that has attributes is the solver asked to put its constraints on the heap, for
//! a second try.

use ferrolog_term::{Stored, Term};
use rustc_hash::FxHashSet;

use super::Machine;

impl Machine {
    /// Copies a term off the heap, with its attributes.
    #[inline]
    pub fn store(&mut self, term: Term) -> Stored {
        match self.store_attributed(term) {
            (stored, false) => stored,
            (stored, true) => self.store_constrained(term).unwrap_or(stored),
        }
    }

    /// A copy of a term that shares nothing with it. Attributes are copied too if `keep_attributes` is set.
    #[inline]
    pub fn duplicate(&mut self, term: Term, keep_attributes: bool) -> Term {
        match self.duplicate_term(term, keep_attributes) {
            (copy, false) => copy,
            (copy, true) => self.store_constrained(term).map_or(copy, |stored| self.load(&stored)),
        }
    }

    /// A copy of `term` with new variables for those in `only`, or for all. It shares the ground parts.
    #[inline]
    pub fn rename(&mut self, term: Term, only: Option<&FxHashSet<Term>>, keep_attributes: bool) -> Term {
        match (self.rename_variables(term, only, keep_attributes), self.solver) {
            ((copy, true), Some(solver)) => (solver.rename)(self, term, only).unwrap_or(copy),
            ((copy, _), _) => copy,
        }
    }

    fn store_constrained(&mut self, term: Term) -> Option<Stored> {
        self.with_constraints_on_heap(term, |m| Some(m.store_attributed(term).0))
    }

    /// Has `copy` copy a term off the heap, if the term has constraints.
    #[cold]
    pub(super) fn with_constraints_on_heap<T>(
        &mut self,
        term: Term,
        copy: impl FnOnce(&mut Machine) -> Option<T>,
    ) -> Option<T> {
        let detach = self.solver?.detach;
        let checkpoint = self.checkpoint();
        let result = if detach(self, term) { copy(self) } else { None };
        self.roll_back(checkpoint);
        result
    }
}
