//! Running on other stacks, as each of Prolog's engines does. The atoms and the settings stay.

use ferrolog_platform::memory::MemoryError;

use crate::generations::{CellSet, OldGeneration};
use crate::heap::{Heap, Stacks};
use crate::term::Term;

/// How far a heap and a trail that are not running have been filled.
pub struct Tops {
    heap_top: *mut Term,
    boundary: *mut Term,
    floor: *mut Term,
    watermark: *mut Term,
    old: OldGeneration,
    remembered: CellSet,
    trail_top: *mut u64,
    trail_limit: *mut u64,
}

impl Default for Tops {
    fn default() -> Tops {
        let (cell, entry) = (std::ptr::null_mut(), std::ptr::null_mut());
        Tops {
            heap_top: cell,
            boundary: cell,
            floor: cell,
            watermark: cell,
            old: OldGeneration::default(),
            remembered: CellSet::default(),
            trail_top: entry,
            trail_limit: entry,
        }
    }
}

impl Heap {
    /// More address space, for the same limit as far as that is to be had.
    pub fn reserve_stacks(&self) -> Result<Stacks, MemoryError> {
        Stacks::reserve(self.stacks.greatest_limit)
    }

    /// Goes on with other address space, and returns the present.
    ///
    /// # Safety
    /// The heap is not used until it has been given the tops that belong there, or has been emptied.
    pub unsafe fn replace_stacks(&mut self, stacks: Stacks) -> Stacks {
        std::mem::replace(&mut self.stacks, stacks)
    }

    /// Goes on with other tops, and leaves the present ones in their place.
    ///
    /// # Safety
    /// The heap is not used until its stacks hold what they held when it last had these tops, or it has been emptied.
    pub unsafe fn exchange_tops(&mut self, tops: &mut Tops) {
        std::mem::swap(&mut self.heap_top, &mut tops.heap_top);
        std::mem::swap(&mut self.boundary, &mut tops.boundary);
        std::mem::swap(&mut self.floor, &mut tops.floor);
        std::mem::swap(&mut self.watermark, &mut tops.watermark);
        std::mem::swap(&mut self.old, &mut tops.old);
        std::mem::swap(&mut self.remembered, &mut tops.remembered);
        std::mem::swap(&mut self.trail_top, &mut tops.trail_top);
        std::mem::swap(&mut self.trail_limit, &mut tops.trail_limit);
    }

    /// Starts the heap and the trail from their bases.
    ///
    /// # Safety
    /// No term that they held is used again.
    pub unsafe fn empty(&mut self) {
        let start = self.stacks.heap.start();
        (self.heap_top, self.boundary, self.floor, self.trail_top) = (start, start, start, self.stacks.trail.start());
        (self.watermark, self.old, self.remembered) = (start, OldGeneration::default(), CellSet::default());
        // The first cells are reserved: for the pending goals, the constraint solver's stamp and `is_delimited`.
        self.place([Term::NIL, Term::int(0), Term::int(0)]);
    }
}
