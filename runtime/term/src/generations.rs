//! The old generation, and how every pointer out of it is found.
//!
//! What a collection leaves is *old*, and what is made afterwards is *young*. A *minor* collection looks only at young
//! cells, so its roots must include each old cell that points to one. Straight after a collection there is none. The
//! *remembered set* holds the old cells that may come to, and these are all the ways in which a cell can change:
//!
//! | Change | Why it is found |
//! | --- | --- |
//! | Binding a plain variable, with or without a trail entry | The collection has remembered each unbound variable that it left, and each cell on the trail, which backtracking may unbind. No other old cell can become a variable. |
//! | `Heap::overwrite`, for `setarg/3` and attributed variables | It makes a trail entry, or else remembers the cell. A collection reads the whole trail before it tidies it. |
//! | `nb_setarg/3`, `nb_linkarg/3` and `nb_setval/2` | They remember each cell that they change. |
//! | Undoing a change | It brings back what the cell held at the collection, which is old, or what one of the above has put there. |
//! | Filling a term that is being built or loaded, such as a suspension's frames | No collection runs meanwhile, so the cell is young. |
//! | Marks that copying leaves in a term | They are gone before any collection. |
//!
//! So a binding needs no write barrier, and neither the trail boundary nor what compiled code knows of a hole matters
//! here. Choice points, registers, global variables and the solver's handles are roots of every collection.
//!
//! # Backtracking
//!
//! Backtracking into the old generation ends it at the choice point's heap top. The cells below that are as they were
//! when the choice point was made, so none points above it, unless `nb_setarg/3` has linked it to a term below the
//! floor. So if the floor is higher, the generation is no longer *sound*, and the next collection is a major one. A
//! checkpoint never lies inside the old generation, as no query is collected while it holds one.
//!
//! # Nested queries and engines
//!
//! An inner query has an old generation of its own, from its base up. It finds the changes below its base on the trail
//! and in the collector's set of links, and leaves that part of the remembered set alone. Its generation ends no lower
//! than its caller's, so stores are still remembered for the caller, who takes its own generation up again afterwards.
//! Each engine has its own heap, and so its own generation and set.

use crate::heap::Heap;
use crate::term::Term;

/// The cells that have survived a collection.
#[derive(Clone, Copy)]
pub struct OldGeneration {
    /// The first young cell.
    pub end: *mut Term,
    /// Whether the remembered set and the trail still name every pointer out of it.
    pub is_sound: bool,
}

impl Default for OldGeneration {
    fn default() -> OldGeneration {
        OldGeneration { end: std::ptr::null_mut(), is_sound: true }
    }
}

/// A set of cells, by their positions in the heap: a bitmap, and a list of its words that are not zero.
#[derive(Default)]
pub(crate) struct CellSet {
    rows: Vec<u64>,
    occupied: Vec<usize>,
}

impl CellSet {
    #[inline]
    fn insert(&mut self, position: usize) {
        let row = position / 64;
        if self.rows.get(row).is_none_or(|&bits| bits == 0) {
            self.occupy(row);
        }
        self.rows[row] |= 1 << (position % 64);
    }

    #[cold]
    fn occupy(&mut self, row: usize) {
        self.rows.resize(self.rows.len().max(row + 1), 0);
        self.occupied.push(row);
    }

    fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        self.occupied.retain(|&row| {
            let (bits, mut left) = (&mut self.rows[row], u64::MAX);
            while *bits & left != 0 {
                let bit = (*bits & left).trailing_zeros();
                left = u64::MAX << bit << 1;
                if !keep(row * 64 + bit as usize) {
                    *bits &= !(1 << bit);
                }
            }
            *bits != 0
        });
    }
}

impl Heap {
    /// The old generation.
    #[inline]
    pub fn old_generation(&self) -> OldGeneration {
        self.old
    }

    /// Goes on with another old generation.
    ///
    /// # Safety
    /// It is that of a collection which has just ended, or the one that the heap had when the query that has just been
    /// closed was opened.
    #[inline]
    pub unsafe fn set_old_generation(&mut self, old: OldGeneration) {
        self.old = old;
        self.watermark = self.floor.max(old.end);
    }

    /// Adds a cell to the remembered set.
    #[inline]
    pub fn remember(&mut self, cell: *mut Term) {
        self.remembered.insert((cell as usize - self.stacks.heap.start::<Term>() as usize) / size_of::<Term>());
    }

    /// Keeps the remembered cells that `keep` accepts. Those from the end of the old generation up mean nothing.
    #[inline]
    pub fn retain_remembered(&mut self, mut keep: impl FnMut(*mut Term) -> bool) {
        let start = self.stacks.heap.start::<Term>();
        self.remembered.retain(|position| keep(start.wrapping_add(position)));
    }

    /// The write barrier, for a store that is neither a binding nor on the trail.
    #[inline(always)]
    pub(crate) fn note_store(&mut self, cell: *mut Term, value: Term) {
        if cell < self.old.end && value.is_pointer() {
            self.remember(cell);
        }
    }

    /// Frees the cells from `top` up, as far as the floor allows.
    #[inline(always)]
    pub(crate) fn free_from(&mut self, mut top: *mut Term) {
        if top < self.watermark {
            std::hint::cold_path();
            if top < self.old.end {
                self.old = OldGeneration { end: top, is_sound: self.old.is_sound & (top >= self.floor) };
            }
            top = top.max(self.floor);
            self.watermark = top;
        }
        self.heap_top = top;
    }
}
