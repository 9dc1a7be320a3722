//! Changing cells, and changing them back.
//!
//! An entry is the address of a variable that was bound, or two words for a cell that was overwritten: its old value,
//! then its address with [`OVERWRITTEN`] set.

use std::collections::HashSet;

use crate::heap::Heap;
use crate::names;
use crate::term::{Compound, PlainVar, Term, tag};

/// Marks the last word of an entry that has two.
pub const OVERWRITTEN: u64 = 1;

/// A place in the trail.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TrailMark(pub(crate) *mut u64);

/// The state to go back to if a condition fails, kept in registers in place of a choice point.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    heap_top: *mut Term,
    trail: TrailMark,
    boundary: *mut Term,
}

// SAFETY: only the heap that a checkpoint came from follows its addresses, and that heap may change threads.
unsafe impl Send for Checkpoint {}

impl Checkpoint {
    /// The top of the heap.
    #[inline(always)]
    pub fn heap_top(self) -> *mut Term {
        self.heap_top
    }

    /// The place in the trail.
    #[inline(always)]
    pub fn trail(self) -> TrailMark {
        self.trail
    }

    /// That place as a term, for a resume clause to give to a choice point.
    #[inline(always)]
    pub fn mark(self) -> Term {
        Term(self.trail.0 as u64 | tag::INT)
    }
}

impl TrailMark {
    /// The address of the next entry.
    #[inline(always)]
    pub fn address(self) -> *mut u64 {
        self.0
    }
}

impl Heap {
    /// Binds an unbound variable that has no attributes.
    #[inline(always)]
    pub fn bind(&mut self, var: PlainVar, value: Term) {
        // SAFETY: by the type.
        unsafe { self.bind_unchecked(var.0, value) };
    }

    /// Like [`Heap::bind`].
    ///
    /// # Safety
    /// `var` is a plain variable.
    #[inline(always)]
    pub unsafe fn bind_unchecked(&mut self, var: Term, value: Term) {
        debug_assert!(var.is_plain_var() && var.deref() == var);
        let cell = var.0 as *mut Term;
        // SAFETY: the variable is live, and the trail has room for an entry per heap cell.
        unsafe {
            *cell = value;
            if cell < self.boundary {
                *self.trail_top = var.0;
                self.trail_top = self.trail_top.add(1);
            }
        }
    }

    /// Binds an unbound variable that is newer than every choice point and checkpoint.
    ///
    /// # Safety
    /// `hole` is such a variable, and is plain.
    #[inline(always)]
    pub unsafe fn fill(&mut self, hole: Term, value: Term) {
        debug_assert!(hole.is_plain_var() && hole.deref() == hole);
        // SAFETY: the variable is live.
        unsafe { *(hole.0 as *mut Term) = value };
    }

    /// Overwrites a live heap cell until backtracking.
    #[inline]
    pub(crate) fn overwrite(&mut self, cell: *mut Term, value: Term) {
        // SAFETY: the cell is live, and the check below keeps the trail within its reservation.
        unsafe {
            let old = cell.replace(value);
            if cell < self.boundary.max(self.floor) {
                self.trail_top.cast::<[u64; 2]>().write([old.0, cell as u64 | OVERWRITTEN]);
                self.trail_top = self.trail_top.add(2);
                if self.trail_top > self.trail_limit {
                    self.signals.request_service();
                }
            } else {
                self.note_store(cell, value);
            }
        }
    }

    /// The current place in the trail.
    #[inline(always)]
    pub fn trail_mark(&self) -> TrailMark {
        TrailMark(self.trail_top)
    }

    /// Goes back to the state of a choice point.
    ///
    /// # Safety
    /// The two addresses are the tops that the heap and the trail had at one time, and neither has been lower since.
    #[inline(always)]
    pub unsafe fn rewind_to(&mut self, heap_top: *mut Term, trail_top: *mut u64) {
        self.undo_to(TrailMark(trail_top));
        self.free_from(heap_top);
        self.boundary = self.heap_top;
    }

    /// Undoes every change since `mark`.
    #[inline(always)]
    fn undo_to(&mut self, mark: TrailMark) {
        let mut top = self.trail_top;
        while top > mark.0 {
            // SAFETY: the entries above a mark are whole, and name live cells.
            unsafe {
                top = top.sub(1);
                let entry = *top;
                if entry & OVERWRITTEN == 0 {
                    *(entry as *mut u64) = entry;
                } else {
                    std::hint::cold_path();
                    top = top.sub(1);
                    *((entry - OVERWRITTEN) as *mut u64) = *top;
                }
            }
        }
        self.trail_top = top;
    }

    /// The variables bound since `mark`, oldest first, among those older than the trail boundary.
    pub fn bound_since(&self, mark: TrailMark) -> Vec<Term> {
        let (mut top, mut bound) = (self.trail_top, Vec::new());
        while top > mark.0 {
            // SAFETY: as in `undo_to`.
            unsafe {
                top = top.sub(1);
                let entry = *top;
                if entry & OVERWRITTEN != 0 {
                    top = top.sub(1);
                }
                // Both kinds of entry end in the variable itself, if they stand for a binding.
                let old = Term(*top);
                if old.is_var() && old.cell() == Term(entry).cell() {
                    bound.push(old);
                }
            }
        }
        bound.reverse();
        bound
    }

    /// `setarg/3`, with `index` counted from zero.
    #[inline]
    pub fn set_argument(&mut self, compound: Compound, index: usize, value: Term) {
        let (cell, value) = (compound.slot(index), value.deref());
        if !(value.is_var() && value.cell() == cell) {
            self.overwrite(cell, value);
        }
    }

    /// Changes an argument for good, and returns its cell. The change, and `value` with it, survive backtracking.
    #[inline]
    pub fn replace_argument(&mut self, compound: Compound, index: usize, value: Term) -> *mut Term {
        let (cell, value) = (compound.slot(index), value.deref());
        if value.is_pointer() {
            self.freeze_heap();
            self.note_store(cell, value);
        }
        // SAFETY: `slot` gives a live cell.
        unsafe { *cell = value };
        cell
    }

    /// Puts values in place of the bound variables in the parts of `term` that are newer than every choice point, so
    /// that those parts keep them if they outlast backtracking. Only a link can reach such a part afterwards, so no
    /// alternative sees the change. Older parts are not visited.
    pub fn settle_new_parts(&mut self, term: Term) {
        let boundary = self.boundary;
        let new_part = |term: Term| term.as_compound().filter(|part| part.arity() > 0 && part.slot(0) >= boundary);
        let (mut pending, mut seen) = (Vec::new(), HashSet::new());
        let mut next = new_part(term.deref());
        while let Some(part) = next {
            for cell in (0..part.arity()).map(|index| part.slot(index)) {
                // SAFETY: `slot` gives a live cell.
                let value = unsafe { *cell }.deref();
                if !value.is_var() {
                    // SAFETY: as above, and a cell beyond the boundary needs no entry on the trail.
                    unsafe { *cell = value };
                    self.note_store(cell, value);
                    pending.extend(new_part(value).filter(|inner| seen.insert(inner.slot(0))));
                }
            }
            next = pending.pop();
        }
    }

    /// Stops backtracking from freeing what is on the heap now.
    #[inline]
    pub fn freeze_heap(&mut self) {
        self.floor = self.heap_top;
        self.watermark = self.heap_top;
        self.boundary = self.heap_top;
    }

    /// Gives an unbound variable these attributes, until backtracking. With `[]` it becomes a plain variable.
    pub fn set_attributes(&mut self, var: Term, attributes: Term) {
        match (var.is_attributed(), attributes == Term::NIL) {
            (true, false) => self.overwrite(var.cell().wrapping_add(1), attributes),
            (true, true) => {
                let plain = self.new_var();
                self.overwrite(var.cell(), plain);
            }
            (false, false) => {
                let attributed = self.new_attributed(attributes);
                self.bind(var.as_plain_var().expect("only a variable has attributes"), attributed);
            }
            (false, true) => {}
        }
    }

    /// Binds an unbound variable of either kind without waking anything.
    #[inline]
    pub fn bind_quietly(&mut self, var: Term, value: Term) {
        assert!(var.is_var());
        match var.as_plain_var() {
            Some(var) => self.bind(var, value),
            None => self.overwrite(var.cell(), value),
        }
    }

    /// The first heap cell, which holds the conjunction of the goals that are to run before the next one. It is changed
    /// through the trail, so backtracking discards them.
    #[inline(always)]
    fn pending_cell(&self) -> *mut Term {
        self.stacks.heap.start()
    }

    /// Whether goals are waiting to run.
    #[inline(always)]
    pub fn has_pending(&self) -> bool {
        // SAFETY: the first cell is made with the machine.
        unsafe { *self.pending_cell() != Term::NIL }
    }

    /// Runs `goal`, in module `system`, as soon as the current unification or built-in has succeeded.
    pub fn schedule(&mut self, goal: Term) {
        let goals = match self.take_pending() {
            Some(earlier) => self.structure(names::COMMA, [earlier, goal]),
            None => goal,
        };
        self.overwrite(self.pending_cell(), goals);
        self.signals.request_service();
    }

    /// Takes the goals that are waiting to run.
    #[inline]
    pub fn take_pending(&mut self) -> Option<Term> {
        self.has_pending().then(|| {
            // SAFETY: the first cell is made with the machine.
            let goals = unsafe { *self.pending_cell() };
            self.overwrite(self.pending_cell(), Term::NIL);
            goals
        })
    }

    /// The present tops of the heap and the trail. Unlike [`Heap::checkpoint`], this leaves the trail boundary alone.
    #[inline(always)]
    pub fn here(&self) -> Checkpoint {
        Checkpoint { heap_top: self.heap_top, trail: self.trail_mark(), boundary: self.boundary }
    }

    /// Starts a condition: from here on every binding of an existing variable can be undone.
    #[inline(always)]
    pub fn checkpoint(&mut self) -> Checkpoint {
        let checkpoint = self.here();
        self.boundary = self.heap_top;
        checkpoint
    }

    /// Ends a condition that succeeded.
    #[inline(always)]
    pub fn commit(&mut self, checkpoint: Checkpoint) {
        self.boundary = checkpoint.boundary.max(self.floor);
    }

    /// Ends a condition that failed, undoing all it did.
    #[inline(always)]
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        debug_assert!(checkpoint.heap_top >= self.old.end);
        self.undo_to(checkpoint.trail);
        self.heap_top = checkpoint.heap_top.max(self.floor);
        self.boundary = checkpoint.boundary.max(self.floor);
    }
}
