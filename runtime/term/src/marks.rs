//! Marking live cells in a bitmap, and sliding them down.
//!
//! Most pointers lead to older cells. So marking is one *sweep* from the top of the heap downwards, which reads memory
//! in order: a cell below the sweep is only given its mark, and is looked into when the sweep gets there. Only the
//! cells above it go on a stack.
//!
//! Sliding keeps cells in order, so the order of variables and the freeing of memory on backtracking survive. A cell's
//! new address is the number of marked cells before it, read off the bitmap and a running count per word.
//!
//! Both passes skip the dead cells in steps that the processor cannot foresee. So they read the bitmap some rows ahead,
//! and prefetch the cells that are marked there.

use ferrolog_platform::memory::prefetch;

use crate::atom::Functor;
use crate::boxed::BoxHeader;
use crate::term::{Term, tag};

/// How many rows ahead of its work a pass prefetches.
const LOOKAHEAD: usize = 24;
/// The cells in a line of the processor's cache.
const LINE: isize = 8;

/// The marks of 64 cells, and the number of marks before them.
#[derive(Clone, Copy, Default)]
struct Row {
    bits: u64,
    before: usize,
}

impl Row {
    /// The number of marks before the cell at `index`, which is one of this row's.
    #[inline(always)]
    fn marks_before(self, index: usize) -> usize {
        self.before + (self.bits & ((1 << (index % 64)) - 1)).count_ones() as usize
    }
}

/// Whether the processor can count, find and mask bits with one instruction each.
#[cfg(target_arch = "x86_64")]
fn has_bit_instructions() -> bool {
    is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
}

/// The cells that are being collected.
#[derive(Clone, Copy)]
struct Extent {
    base: *mut Term,
    bytes: usize,
}

impl Extent {
    /// The position of `cell`, unless it lies below.
    #[inline(always)]
    fn index(self, cell: *mut Term) -> Option<usize> {
        (cell as usize).checked_sub(self.base as usize).map(|bytes| bytes / size_of::<Term>())
    }

    /// The position of the cell that a word points to, if that is one of these. Most words fail the first test.
    #[inline(always)]
    fn target(self, word: Term) -> Option<usize> {
        let offset = (word.0 as usize).wrapping_sub(self.base as usize);
        (offset < self.bytes && word.is_pointer()).then_some(offset / size_of::<Term>())
    }

    /// Prefetches some lines of cells, counted from the one that has the cell at `index`.
    #[inline(always)]
    fn prefetch(self, index: usize, lines: std::ops::Range<isize>) {
        lines.for_each(|line| prefetch(self.base.wrapping_add(index).wrapping_offset(line * LINE)));
    }
}

/// Marking in progress. It borrows the parts of [`Marks`] one by one, so that they can stay in registers.
struct Marker<'a> {
    extent: Extent,
    rows: &'a mut [Row],
    unswept: usize,
    waiting: &'a mut Vec<usize>,
}

impl Marker<'_> {
    /// The marks of the row that has the cell at `index`.
    ///
    /// # Safety
    /// The cell is being collected, or follows one that is.
    #[inline(always)]
    unsafe fn bits(&mut self, index: usize) -> &mut u64 {
        // SAFETY: such a cell has a row.
        &mut unsafe { self.rows.get_unchecked_mut(index / 64) }.bits
    }

    /// Marks the cell at `index`, and the `rest` after it.
    ///
    /// # Safety
    /// They are being collected.
    #[inline(always)]
    unsafe fn set_all(&mut self, mut index: usize, mut rest: usize) {
        // SAFETY: by the contract.
        unsafe {
            while index % 64 + rest >= 64 {
                *self.bits(index) |= u64::MAX << (index % 64);
                (index, rest) = ((index | 63) + 1, rest - (64 - index % 64));
            }
            *self.bits(index) |= u64::MAX >> (63 - rest) << (index % 64);
        }
    }

    /// Marks the first cells of what a word points to.
    #[inline(always)]
    fn mark(&mut self, word: Term) {
        let Some(index) = self.extent.target(word) else { return };
        // SAFETY: a target is being collected.
        unsafe {
            // The tail goes first, so that a list needs little stack.
            if matches!(word.tag(), tag::LIST | tag::ATTRIBUTED) {
                self.reach(index + 1);
            }
            self.reach(index);
        }
    }

    /// Marks a cell, and sees that it will be looked into.
    ///
    /// # Safety
    /// It is being collected, or follows one that is.
    #[inline(always)]
    unsafe fn reach(&mut self, index: usize) {
        // SAFETY: by the contract.
        let (bits, bit) = (unsafe { self.bits(index) }, 1 << (index % 64));
        let was_clear = std::mem::replace(bits, *bits | bit) & bit == 0;
        if index >= self.unswept && was_clear {
            // A term that is built from the top down goes on in the cells above.
            self.extent.prefetch(index, 4..5);
            self.waiting.push(index);
        }
    }

    /// Marks what belongs to a marked cell that the sweep has passed, and what it points to.
    #[inline(always)]
    fn look_into(&mut self, index: usize) {
        // SAFETY: a marked cell is initialised, and so are the arguments that follow a functor.
        unsafe {
            let cell = self.extent.base.add(index);
            let word = *cell;
            if word.0 as u8 == tag::FUNCTOR {
                let arity = Functor(word.0).arity();
                self.set_all(index, arity);
                std::slice::from_raw_parts(cell.add(1), arity).iter().rev().for_each(|&argument| self.mark(argument));
            } else if let Some(header) = BoxHeader::of(word) {
                self.set_all(index, header.raw_words());
            } else {
                self.mark(word);
            }
        }
    }

    #[inline(always)]
    fn look_into_waiting(&mut self) {
        while let Some(index) = self.waiting.pop() {
            self.look_into(index);
        }
    }

    #[inline(always)]
    fn sweep(mut self) {
        self.look_into_waiting();
        for row in (0..self.unswept / 64).rev() {
            if let Some(ahead) = row.checked_sub(LOOKAHEAD)
                && let Some(last) = self.rows[ahead].bits.checked_ilog2()
            {
                self.extent.prefetch(ahead * 64 + last as usize, -2..3);
            }
            let mut unswept = u64::MAX;
            while let Some(last) = (self.rows[row].bits & unswept).checked_ilog2() {
                (unswept, self.unswept) = ((1 << last) - 1, row * 64 + last as usize);
                self.look_into(self.unswept);
                self.look_into_waiting();
            }
        }
    }
}

/// The marks for the cells from some base up.
pub struct Marks {
    extent: Extent,
    /// They cover each of those cells, and the cell after the last.
    rows: Vec<Row>,
    /// The sweep has yet to look into the marked cells below this position.
    unswept: usize,
    /// The marked cells from `unswept` up that have not been looked into.
    waiting: Vec<usize>,
}

impl Marks {
    /// An empty bitmap for the cells from `base` to `top`.
    ///
    /// # Safety
    /// They are the newest part of a heap, which allocates nothing that is marked while the marks are in use.
    pub unsafe fn new(base: *mut Term, top: *mut Term) -> Marks {
        let extent = Extent { base, bytes: top as usize - base as usize };
        let rows = extent.bytes / size_of::<Term>() / 64 + 1;
        Marks { extent, rows: vec![Row::default(); rows], unswept: rows * 64, waiting: Vec::new() }
    }

    #[inline(always)]
    fn marker(&mut self) -> Marker<'_> {
        Marker { extent: self.extent, rows: &mut self.rows, unswept: self.unswept, waiting: &mut self.waiting }
    }

    /// Whether a cell is marked, or too old to be collected.
    #[inline]
    pub fn survives(&self, cell: *mut Term) -> bool {
        self.extent.index(cell).is_none_or(|index| self.rows[index / 64].bits >> (index % 64) & 1 == 1)
    }

    /// Keeps all that `root` reaches, once [`Marks::sweep`] has been called.
    #[inline(always)]
    pub fn mark(&mut self, root: Term) {
        self.marker().mark(root);
    }

    /// Marks all that the roots so far reach.
    pub fn sweep(&mut self) {
        #[cfg(target_arch = "x86_64")]
        if has_bit_instructions() {
            #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
            fn sweep(marks: &mut Marks) {
                marks.sweep_cells();
            }
            // SAFETY: the processor has the instructions.
            return unsafe { sweep(self) };
        }
        self.sweep_cells();
    }

    #[inline(always)]
    fn sweep_cells(&mut self) {
        self.marker().sweep();
        self.unswept = 0;
    }

    /// Ends marking, and works out where the cells will go.
    pub fn count(&mut self) {
        let mut total = 0;
        for row in &mut self.rows {
            row.before = total;
            // Most rows of a nursery are empty, and counting bits may take a dozen instructions.
            if row.bits != 0 {
                std::hint::cold_path();
                total += row.bits.count_ones() as usize;
            }
        }
    }

    /// Where `cell`, or the first marked cell after it, will be.
    #[inline]
    pub fn destination(&self, cell: *mut Term) -> *mut Term {
        let place = |index: usize| self.extent.base.wrapping_add(self.rows[index / 64].marks_before(index));
        self.extent.index(cell).map_or(cell, place)
    }

    /// The value that a word will have after compaction.
    #[inline(always)]
    pub fn moved(&self, word: Term) -> Term {
        self.moved_pointer(word).unwrap_or(word)
    }

    /// The same, if the word points to a cell that is being collected.
    #[inline(always)]
    fn moved_pointer(&self, word: Term) -> Option<Term> {
        let index = self.extent.target(word)?;
        // SAFETY: a target has a row.
        let row = unsafe { self.rows.get_unchecked(index / 64) };
        Some(Term(word.0 - 8 * (index - row.marks_before(index)) as u64))
    }

    /// Moves every marked cell to its destination, and reports the new places of the unbound plain variables.
    pub(crate) fn slide(&self, variable: impl FnMut(*mut Term)) {
        #[cfg(target_arch = "x86_64")]
        if has_bit_instructions() {
            #[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2")]
            fn slide(marks: &Marks, variable: impl FnMut(*mut Term)) {
                marks.slide_cells(variable);
            }
            // SAFETY: the processor has the instructions.
            return unsafe { slide(self, variable) };
        }
        self.slide_cells(variable);
    }

    #[inline(always)]
    fn slide_cells(&self, mut variable: impl FnMut(*mut Term)) {
        let (mut to, mut raw) = (self.extent.base, 0);
        for (index, row) in self.rows.iter().enumerate() {
            if let Some(ahead) = self.rows.get(index + LOOKAHEAD).filter(|ahead| ahead.bits != 0) {
                let start = (index + LOOKAHEAD) * 64;
                self.extent.prefetch(start + ahead.bits.trailing_zeros() as usize, 0..3);
                self.extent.prefetch(start + ahead.bits.ilog2() as usize, 0..1);
            }
            let mut left = row.bits;
            while left != 0 {
                // SAFETY: marked cells are initialised, and `to` never passes the cell being read.
                unsafe {
                    let value = *self.extent.base.add(index * 64 + left.trailing_zeros() as usize);
                    if raw > 0 {
                        raw -= 1;
                        *to = value;
                    } else if let Some(pointer) = self.moved_pointer(value) {
                        *to = pointer;
                        if pointer.0 == to as u64 {
                            std::hint::cold_path();
                            variable(to);
                        }
                    } else {
                        *to = value;
                        if let Some(header) = BoxHeader::of(value) {
                            std::hint::cold_path();
                            raw = header.raw_words();
                        }
                    }
                    to = to.add(1);
                }
                left &= left - 1;
            }
        }
    }
}
