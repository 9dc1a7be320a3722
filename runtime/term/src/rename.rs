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

#[cold]
fn recall_list(lists: &FxHashMap<Term, Term>, cell: Term) -> Option<Term> {
    lists.get(&cell).copied()
}

#[cold]
fn remember_list(lists: &mut FxHashMap<Term, Term>, cell: Term, copy: Term) {
    lists.insert(cell, copy);
}

/// A compound that is being copied.
#[derive(Clone, Copy)]
struct Open {
    term: Term,
    compound: Compound,
    /// How many of its arguments have been taken.
    taken: usize,
    /// Whether the copy of one of those differs from it.
    is_changed: bool,
}

/// Buffers that copies reuse. They are empty in between.
#[derive(Default)]
pub(crate) struct Work {
    /// The compounds around the one in hand, outermost first.
    open: Vec<Open>,
    /// The copies of the arguments that have been taken.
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
    #[inline(always)]
    fn recall(&self, compound: Term) -> Option<Term> {
        match compound.is_cons() {
            true => recall_list(self.lists.as_ref()?, compound),
            // SAFETY: a compound points at its functor, or at the mark in its place.
            false => marked(unsafe { *compound.cell() }),
        }
    }

    #[inline(always)]
    fn remember(&mut self, original: Term, copy: Term) {
        if !original.is_cons() {
            // SAFETY: a variable or compound points at a live cell, and dropping `self` restores it.
            let old = unsafe { original.cell().replace(Term(copy.0 << 8 | u64::from(tag::COPIED))) };
            if marked(old).is_none() {
                self.work.marks.push((original.cell(), old));
            }
        } else if let Some(lists) = &mut self.lists {
            remember_list(lists, original, copy);
        }
    }

    /// The copy of a dereferenced term, or else the compound whose arguments must be copied first.
    #[inline(always)]
    fn visit(&mut self, term: Term) -> Result<Term, Compound> {
        if term.is_var() {
            return Ok(self.variable(term));
        }
        let Some(compound) = term.as_compound() else { return Ok(marked(term).unwrap_or(term)) };
        match self.recall(term) {
            None => {
                self.remember(term, UNFINISHED);
                Err(compound)
            }
            // A cycle: a variable stands in until the copy is made.
            Some(UNFINISHED) => {
                let stand_in = self.heap.new_var();
                self.remember(term, stand_in);
                Ok(stand_in)
            }
            Some(copy) => Ok(copy),
        }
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

    /// The copy of a compound whose arguments have all been taken.
    #[inline(always)]
    fn close(&mut self, Open { term, compound, is_changed, .. }: Open) -> Term {
        let first = self.work.copies.len() - compound.arity();
        let copies = &self.work.copies[first..];
        let copy = if is_changed { self.heap.build(compound.functor(), |index, _| copies[index]) } else { term };
        if let Some(stand_in) = self.recall(term).and_then(Term::as_plain_var) {
            self.heap.bind(stand_in, copy);
        }
        self.remember(term, copy);
        self.work.copies.truncate(first);
        copy
    }

    fn copy(&mut self, term: Term) -> Option<Term> {
        let term = term.deref();
        let mut open = match self.visit(term) {
            Ok(copy) => return Some(copy),
            Err(compound) => Open { term, compound, taken: 0, is_changed: false },
        };
        loop {
            let (original, copy) = if let Some(argument) = open.compound.cells().get(open.taken) {
                let term = argument.deref();
                open.taken += 1;
                match self.visit(term) {
                    Ok(copy) => (term, copy),
                    Err(compound) => {
                        self.budget = self.budget.checked_sub(1)?;
                        self.work.open.push(open);
                        open = Open { term, compound, taken: 0, is_changed: false };
                        continue;
                    }
                }
            } else {
                let (term, copy) = (open.term, self.close(open));
                let Some(outer) = self.work.open.pop() else { return Some(copy) };
                open = outer;
                (term, copy)
            };
            open.is_changed |= copy != original;
            self.work.copies.push(copy);
        }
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
