//! Walks over lists and terms that end on cyclic ones too.

use std::cell::Cell;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::ops::ControlFlow;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::error::{Fallible, Stop};
use crate::heap::Heap;
use crate::term::Term;
use crate::unify::QUICK_DEPTH;

/// Roughly what it takes to compile, expand or declare one part of a term.
const BYTES_PER_PART: usize = 64;

/// Ends a walk over a cyclic term at no cost to other terms.
///
/// A tree has no more compounds than the heap has cells. Only a walk that takes more steps than that, and so has met
/// a cycle or much sharing, starts to remember where it has been.
pub struct CycleGuard<K> {
    budget: usize,
    seen: FxHashSet<K>,
}

impl<K: Hash + Eq> CycleGuard<K> {
    /// A guard for a walk over terms of this heap.
    pub fn new(heap: &Heap) -> Self {
        CycleGuard { budget: heap.heap_cells(), seen: FxHashSet::default() }
    }

    /// Whether the walk must still go into `node`.
    #[inline(always)]
    pub fn enter(&mut self, node: K) -> bool {
        match self.budget.checked_sub(1) {
            Some(left) => {
                self.budget = left;
                true
            }
            None => self.remember(node),
        }
    }

    #[cold]
    fn remember(&mut self, node: K) -> bool {
        self.seen.insert(node)
    }
}

/// How a chain of list cells ends.
#[derive(Clone, Copy, Debug)]
pub struct ListEnd {
    /// The number of cells passed.
    pub length: usize,
    /// What follows them: `[]` for a list, a variable for a partial list, a list cell for a cyclic one.
    pub tail: Term,
}

/// The dereferenced elements of a chain of list cells.
#[derive(Clone, Debug)]
pub struct ListItems {
    rest: Term,
    left: usize,
}

impl Iterator for ListItems {
    type Item = Term;

    #[inline]
    fn next(&mut self) -> Option<Term> {
        self.left = self.left.checked_sub(1)?;
        let [head, tail] = self.rest.deref().as_cons()?;
        self.rest = tail;
        Some(head.deref())
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for ListItems {}

impl Term {
    /// Follows list cells to their end, finding a cycle by Brent's method.
    #[inline]
    pub fn list_end(self) -> ListEnd {
        let mut tail = self.deref();
        let (mut length, mut anchor) = (0_usize, tail);
        while let Some([_, next]) = tail.as_cons() {
            tail = next.deref();
            length += 1;
            if tail == anchor {
                break;
            }
            if length.is_power_of_two() {
                anchor = tail;
            }
        }
        ListEnd { length, tail }
    }

    /// The elements, if this is a proper list.
    #[inline]
    pub fn as_list(self) -> Option<ListItems> {
        let (items, tail) = self.list_prefix();
        (tail == Term::NIL).then_some(items)
    }

    /// Whether a quick look shows that this term has no cycle, as it does for most.
    #[inline]
    pub fn is_small_tree(self) -> bool {
        const MOST_COMPOUNDS: u32 = 256;
        count_down(self.deref(), 0, MOST_COMPOUNDS).is_some()
    }

    /// The elements before [`ListEnd::tail`], and that tail.
    #[inline]
    pub fn list_prefix(self) -> (ListItems, Term) {
        let end = self.list_end();
        (ListItems { rest: self, left: end.length }, end.tail)
    }
}

/// [`Heap::find_variable`] by recursion, with a loop on last arguments, for as long as the term is shallow. It
/// looks into the compounds that `enter` accepts.
fn search(
    mut term: Term,
    depth: u32,
    enter: &mut impl FnMut(Term) -> bool,
    is_wanted: &mut impl FnMut(Term) -> bool,
) -> Option<Term> {
    if depth == QUICK_DEPTH {
        return search_deeply(term, enter, is_wanted);
    }
    loop {
        term = term.deref();
        let Some(compound) = term.as_compound() else { return Some(term).filter(|&it| it.is_var() && is_wanted(it)) };
        let (&last, others) = compound.cells().split_last().filter(|_| enter(term))?;
        for argument in others.iter().filter(|argument| !argument.is_atomic()) {
            if let Some(found) = search(*argument, depth + 1, enter, is_wanted) {
                return Some(found);
            }
        }
        term = last;
    }
}

/// The same with a stack of its own.
#[cold]
fn search_deeply(
    term: Term,
    enter: &mut dyn FnMut(Term) -> bool,
    is_wanted: &mut dyn FnMut(Term) -> bool,
) -> Option<Term> {
    // The arguments that remain of the compound in hand, and of those around it.
    let (mut rest, mut outer) = (std::slice::from_ref(&term), SmallVec::<[&[Term]; 16]>::new());
    loop {
        let Some(part) = rest.split_off_first().map(|part| part.deref()) else {
            rest = outer.pop()?;
            continue;
        };
        if let Some(compound) = part.as_compound() {
            if enter(part) {
                if !rest.is_empty() {
                    outer.push(rest);
                }
                // SAFETY: the search binds nothing.
                rest = unsafe { compound.cells_for() };
            }
        } else if part.is_var() && is_wanted(part) {
            return Some(part);
        }
    }
}

/// What is left of `budget` after one for each compound in a dereferenced term, unless the term is too large or deep.
fn count_down(mut term: Term, depth: u32, mut budget: u32) -> Option<u32> {
    while let Some((&last, others)) = term.argument_cells().split_last() {
        budget = budget.checked_sub(1).filter(|_| depth < QUICK_DEPTH)?;
        for argument in others.iter().map(|argument| argument.deref()).filter(|argument| argument.is_compound()) {
            budget = count_down(argument, depth + 1, budget)?;
        }
        term = last.deref();
    }
    Some(budget)
}

impl Heap {
    /// Visits the dereferenced subterms of `term`, depth first and left to right. A shared one may be skipped the
    /// second time.
    pub fn walk<B>(&self, term: Term, mut visit: impl FnMut(Term) -> ControlFlow<B>) -> ControlFlow<B> {
        let mut guard = CycleGuard::new(self);
        let mut waiting = Vec::new();
        let mut next = Some(term.deref());
        while let Some(term) = next {
            visit(term)?;
            next = None;
            if term.is_compound() && guard.enter(term) {
                let mut arguments = term.arguments();
                next = arguments.next();
                waiting.extend(arguments.rev());
            }
            next = next.or_else(|| waiting.pop());
        }
        ControlFlow::Continue(())
    }

    /// The first variable of `term`, depth first and left to right, that `is_wanted` accepts.
    #[inline]
    pub fn find_variable(&self, term: Term, mut is_wanted: impl FnMut(Term) -> bool) -> Option<Term> {
        // A tree has fewer compounds than the heap has cells. Past that, a cycle may have led the search astray, so it
        // starts again and remembers where it has been.
        let budget = Cell::new(self.heap_cells());
        let mut enter = |_| budget.replace(budget.get().saturating_sub(1)) > 0;
        let found = search(term, 0, &mut enter, &mut |var| budget.get() > 0 && is_wanted(var));
        if budget.get() > 0 {
            return found;
        }
        let mut seen = FxHashSet::default();
        search_deeply(term, &mut |compound| seen.insert(compound), &mut is_wanted)
    }

    /// `ground/1`.
    pub fn is_ground(&self, term: Term) -> bool {
        self.find_variable(term, |_| true).is_none()
    }

    /// Whether a term is finite and would fit in memory with none of its parts shared. Ask before work that goes
    /// through each part as often as it occurs.
    pub fn fits_as_tree(&self, term: Term) -> bool {
        let (mut budget, mut waiting) = (self.heap_cells(), SmallVec::<[Term; 16]>::from_elem(term.deref(), 1));
        while let Some(part) = waiting.pop() {
            let Some(left) = budget.checked_sub(part.arguments().len()) else {
                return self.unshared_size(term).is_some_and(|cells| cells <= self.memory_limit() / BYTES_PER_PART);
            };
            budget = left;
            waiting.extend(part.arguments().filter(|argument| argument.is_compound()));
        }
        true
    }

    /// The error for a term that does not fit as a tree.
    pub fn endless_error(&mut self, term: Term) -> Stop {
        if self.is_acyclic(term) { self.resource_error("memory") } else { self.representation_error("acyclic_term") }
    }

    /// Raises an error unless a term fits as a tree.
    pub fn ensure_tree(&mut self, term: Term) -> Fallible<()> {
        if self.fits_as_tree(term) { Ok(()) } else { Err(self.endless_error(term)) }
    }

    /// The arguments of all the compounds in a term, each as often as it occurs; none if it is cyclic.
    fn unshared_size(&self, term: Term) -> Option<usize> {
        let (mut sizes, mut steps) = (FxHashMap::<Term, Option<usize>>::default(), vec![(term.deref(), false)]);
        while let Some((term, is_leaving)) = steps.pop() {
            let parts = term.arguments().filter(|part| part.is_compound());
            if is_leaving {
                let size = parts.filter_map(|part| sizes[&part]).fold(term.arguments().len(), usize::saturating_add);
                sizes.insert(term, Some(size));
            } else if let Entry::Vacant(unseen) = sizes.entry(term) {
                unseen.insert(None);
                steps.push((term, true));
                steps.extend(parts.map(|part| (part, false)));
            } else {
                sizes[&term]?;
            }
        }
        sizes[&term.deref()]
    }

    /// `acyclic_term/1`.
    pub fn is_acyclic(&self, term: Term) -> bool {
        term.is_small_tree() || self.unshared_size(term).is_some()
    }
}
