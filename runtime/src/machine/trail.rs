//! Changing cells, and changing them back.
//!
//! An entry is the address of a variable that was bound, or two words for a cell that was overwritten: its old value,
//! then its address with [`OVERWRITTEN`] set.

use super::Machine;
use crate::term::{Atom, Compound, Term, names};

pub(super) const OVERWRITTEN: u64 = 1;

/// A place in the trail.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct TrailMark(pub(crate) *mut u64);

impl Machine {
    /// Binds an unbound variable that has no attributes.
    #[inline(always)]
    pub fn bind(&mut self, var: Term, value: Term) {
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
    #[inline(always)]
    pub fn fill(&mut self, hole: Term, value: Term) {
        debug_assert!(hole.is_plain_var() && hole.deref() == hole);
        // SAFETY: the variable is live.
        unsafe { *(hole.0 as *mut Term) = value };
    }

    /// Overwrites a live heap cell until backtracking.
    pub(super) fn overwrite(&mut self, cell: *mut Term, value: Term) {
        // SAFETY: the cell is live, and the check below keeps the trail within its reservation.
        unsafe {
            let old = cell.replace(value);
            if cell < self.boundary.max(self.floor) {
                self.trail_top.cast::<[u64; 2]>().write([old.0, cell as u64 | OVERWRITTEN]);
                self.trail_top = self.trail_top.add(2);
                if self.trail_top > self.collector.trail_limit {
                    self.signals.request_service();
                }
            }
        }
    }

    /// The current place in the trail.
    #[inline(always)]
    pub fn trail_mark(&self) -> TrailMark {
        TrailMark(self.trail_top)
    }

    /// Undoes every change since `mark`.
    #[inline(always)]
    pub(crate) fn undo_to(&mut self, mark: TrailMark) {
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
    pub fn set_argument(&mut self, compound: Compound, index: usize, value: Term) {
        let (cell, value) = (compound.slot(index), value.deref());
        if !(value.is_var() && value.cell() == cell) {
            self.overwrite(cell, value);
        }
    }

    /// `nb_linkarg/3`: the change, and `value` with it, survive backtracking.
    pub fn link_argument(&mut self, compound: Compound, index: usize, value: Term) {
        let (cell, value) = (compound.slot(index), value.deref());
        self.savepoints.has_changed_globals |= cell < self.driver.base();
        if value.is_pointer() {
            self.freeze_heap();
            self.collector.remember(cell, self.driver.base());
        }
        // SAFETY: `slot` gives a live cell.
        unsafe { *cell = value };
    }

    /// Stops backtracking from freeing what is on the heap now.
    pub(super) fn freeze_heap(&mut self) {
        self.floor = self.heap_top;
        self.boundary = self.heap_top;
    }

    /// The compound whose sole argument is the global variable `key`.
    pub fn global(&self, key: Atom) -> Option<Compound> {
        self.globals.get(&key)?.as_compound()
    }

    /// Like [`Machine::global`], but makes a missing variable, with the value `[]`.
    pub fn ensure_global(&mut self, key: Atom) -> Compound {
        self.global(key).unwrap_or_else(|| {
            let holder = self.structure(names::TUPLE, [Term::NIL]);
            self.freeze_heap();
            self.globals.insert(key, holder);
            self.savepoints.has_changed_globals = true;
            holder.as_compound().expect("a structure is a compound")
        })
    }

    /// Forgets a global variable.
    pub fn remove_global(&mut self, key: Atom) {
        self.globals.remove(&key);
        self.savepoints.has_changed_globals = true;
    }

    /// The names of the global variables.
    pub fn global_names(&self) -> impl Iterator<Item = Atom> {
        self.globals.keys().copied()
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
                self.bind(var, attributed);
            }
            (false, true) => {}
        }
    }

    /// Binds an attributed variable without waking anything.
    pub fn bind_quietly(&mut self, var: Term, value: Term) {
        assert!(var.is_attributed());
        self.overwrite(var.cell(), value);
    }

    /// The first heap cell holds the conjunction of goals that are to run before the next one. It is changed through
    /// the trail, so failure forgets them.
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

    pub(crate) fn take_pending(&mut self) -> Option<Term> {
        self.has_pending().then(|| {
            // SAFETY: the first cell is made with the machine.
            let goals = unsafe { *self.pending_cell() };
            self.overwrite(self.pending_cell(), Term::NIL);
            goals
        })
    }
}
