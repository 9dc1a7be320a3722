//! The second heap cell holds the stamp that names the constraint solver's state. It is changed through the trail, so
//! backtracking restores it. So is the third, which says whether a `reset/3` is running.

use crate::heap::Heap;
use crate::term::Term;
use crate::trail::OVERWRITTEN;

impl Heap {
    #[inline(always)]
    fn stamp_cell(&self) -> *mut Term {
        self.stacks.heap.start::<Term>().wrapping_add(1)
    }

    /// The present stamp.
    #[inline(always)]
    pub fn stamp(&self) -> u64 {
        // SAFETY: the cell is made with the machine.
        unsafe { *self.stamp_cell() }.int_value() as u64
    }

    /// Changes the stamp, until backtracking.
    #[inline(always)]
    pub fn set_stamp(&mut self, stamp: u64) {
        self.overwrite(self.stamp_cell(), Term::int(stamp as i64));
    }

    /// Whether the running goal is inside that of a `reset/3`.
    #[inline(always)]
    pub fn is_delimited(&self) -> bool {
        // SAFETY: the cell is made with the machine.
        unsafe { *self.stamp_cell().add(1) != Term::int(0) }
    }

    /// Changes that, until backtracking.
    #[inline]
    pub fn set_delimited(&mut self, is_delimited: bool) {
        if is_delimited != self.is_delimited() {
            self.overwrite(self.stamp_cell().wrapping_add(1), Term::int(is_delimited.into()));
        }
    }

    /// The stamps that backtracking can bring back, in any open query, and then the present one.
    pub fn stamps(&self) -> Vec<u64> {
        let (mut top, mut stamps) = (self.trail_top, vec![self.stamp()]);
        while top > self.stacks.trail.start() {
            // SAFETY: the trail is made of whole entries, and the last word of each tells its length.
            unsafe {
                let last = *top.sub(1);
                top = top.sub(1 + (last & OVERWRITTEN) as usize);
                if last == self.stamp_cell() as u64 | OVERWRITTEN {
                    stamps.push(Term(*top).int_value() as u64);
                }
            }
        }
        stamps.reverse();
        stamps
    }
}
