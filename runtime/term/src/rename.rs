//! `copy_term/2`: a copy with new variables that shares every ground subterm with its original.
//!
//! Programs can tell: `nb_setarg/3` on a ground term inside a lambda must reach the original. Arguments are copied
//! before their compound, which is made anew only if one of them changed. As in [`super::copier`], a variable or
//! compound that has been met is marked with its copy, so sharing and cycles survive.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::heap::Heap;
use crate::names;
use crate::term::{Compound, Term, tag};

/// Stands for the copy of a compound whose arguments are still being copied.
const UNFINISHED: Term = Term::atom(names::TUPLE);

fn marked(word: Term) -> Option<Term> {
    (word.0 as u8 == tag::COPIED).then_some(Term(word.0 >> 8))
}

/// Buffers that copies reuse. They are empty in between.
#[derive(Default)]
pub(crate) struct Work {
    /// The compounds being copied, outermost first, and how many of the arguments of each have been taken.
    open: Vec<(Term, Compound, usize)>,
    /// The copies of those arguments.
    copies: Vec<Term>,
    /// New attributed variables that still have the attributes of their originals.
    attributed: Vec<Term>,
    marks: Vec<(*mut Term, Term)>,
    /// Whether any attributes have been copied.
    has_attributes: bool,
}

struct Renaming<'a> {
    heap: &'a mut Heap,
    work: &'a mut Work,
    /// The variables to rename; all if there is no set.
    only: Option<&'a FxHashSet<Term>>,
    keep_attributes: bool,
    /// List cells have no functor to mark, so they are remembered here, when they are remembered at all.
    lists: Option<FxHashMap<Term, Term>>,
    /// How many more compounds may be entered.
    budget: usize,
}

impl Renaming<'_> {
    fn recall(&self, compound: Term) -> Option<Term> {
        match compound.is_cons() {
            true => self.lists.as_ref()?.get(&compound).copied(),
            // SAFETY: a compound points at its functor, or at the mark in its place.
            false => marked(unsafe { *compound.cell() }),
        }
    }

    fn remember(&mut self, original: Term, copy: Term) {
        if !original.is_cons() {
            // SAFETY: a variable or compound points at a live cell, and dropping `self` restores it.
            let old = unsafe { original.cell().replace(Term(copy.0 << 8 | u64::from(tag::COPIED))) };
            if marked(old).is_none() {
                self.work.marks.push((original.cell(), old));
            }
        } else if let Some(lists) = &mut self.lists {
            lists.insert(original, copy);
        }
    }

    /// Pushes the copy of a dereferenced term, or opens it.
    #[inline(always)]
    fn visit(&mut self, term: Term) {
        let copy = if term.is_var() {
            self.variable(term)
        } else if let Some(compound) = term.as_compound() {
            match self.recall(term) {
                None => {
                    self.remember(term, UNFINISHED);
                    self.budget = self.budget.saturating_sub(1);
                    return self.work.open.push((term, compound, 0));
                }
                // A cycle: a variable stands in until the copy is made.
                Some(UNFINISHED) => {
                    let stand_in = self.heap.new_var();
                    self.remember(term, stand_in);
                    stand_in
                }
                Some(copy) => copy,
            }
        } else {
            marked(term).unwrap_or(term)
        };
        self.work.copies.push(copy);
    }

    fn variable(&mut self, var: Term) -> Term {
        if self.only.is_some_and(|only| !only.contains(&var)) {
            return var;
        }
        let copy = match var.attributes().filter(|_| self.keep_attributes) {
            Some(attributes) => self.heap.new_attributed(attributes),
            None => self.heap.new_var(),
        };
        if copy.is_attributed() {
            self.work.attributed.push(copy);
        }
        self.remember(var, copy);
        copy
    }

    /// Replaces the copies of the arguments of `term` by its own.
    fn close(&mut self, term: Term, compound: Compound) {
        let first = self.work.copies.len() - compound.arity();
        let copies = &self.work.copies[first..];
        let unchanged = compound.arguments().eq(copies.iter().copied());
        let copy = if unchanged { term } else { self.heap.build(compound.functor(), |index, _| copies[index]) };
        if let Some(stand_in) = self.recall(term).and_then(Term::as_plain_var) {
            self.heap.bind(stand_in, copy);
        }
        self.remember(term, copy);
        self.work.copies.truncate(first);
        self.work.copies.push(copy);
    }

    fn copy(&mut self, term: Term) -> Option<Term> {
        self.visit(term.deref());
        while let Some((term, compound, taken)) = self.work.open.pop() {
            if self.budget == 0 {
                return None;
            } else if taken == compound.arity() {
                self.close(term, compound);
            } else {
                self.work.open.push((term, compound, taken + 1));
                self.visit(compound.arg(taken));
            }
        }
        self.work.copies.pop()
    }

    /// The copy of `term`, unless the budget runs out.
    fn run(mut self, term: Term) -> Option<Term> {
        let copy = self.copy(term)?;
        while let Some(var) = self.work.attributed.pop() {
            self.work.has_attributes = true;
            let attributes = self.copy(var.attributes()?)?;
            self.heap.set_attributes(var, attributes);
        }
        Some(copy)
    }
}

impl Drop for Renaming<'_> {
    fn drop(&mut self) {
        for (cell, original) in self.work.marks.drain(..) {
            // SAFETY: the cell was live when it was marked, and the machine has not run since.
            unsafe { *cell = original };
        }
        self.work.open.clear();
        self.work.copies.clear();
        self.work.attributed.clear();
    }
}

impl Heap {
    /// A copy of `term` with new variables for those in `only`, or for all, and whether it has copied any attributes.
    pub fn rename_variables(
        &mut self,
        term: Term,
        only: Option<&FxHashSet<Term>>,
        keep_attributes: bool,
    ) -> (Term, bool) {
        /// Larger buffers are given back rather than kept.
        const KEPT_ENTRIES: usize = 1 << 14;
        let mut work = std::mem::take(&mut self.copying.renaming);
        // With more compounds than the heap has room for, lists are cyclic or much shared: start again, noting them.
        let attempts = [(None, self.heap_cells() / 2 + 1), (Some(FxHashMap::default()), usize::MAX)];
        let copy = attempts.into_iter().find_map(|(lists, budget)| {
            let start = self.heap_top;
            let copy = Renaming { heap: self, work: &mut work, only, keep_attributes, lists, budget }.run(term);
            if copy.is_none() {
                self.heap_top = start;
            }
            copy
        });
        let has_attributes = std::mem::take(&mut work.has_attributes);
        if work.marks.capacity() + work.copies.capacity() + work.open.capacity() <= KEPT_ENTRIES {
            self.copying.renaming = work;
        }
        (copy.expect("the second attempt has no limit"), has_attributes)
    }
}
