//! Marking live cells in a bitmap, and sliding them down.
//!
//! Most pointers lead to older cells. So marking is one *sweep* from the top of the heap downwards, which reads memory
//! in order: a cell below the sweep is only given its mark, and is looked into when the sweep gets there. Only the
//! cells above it go on a stack.
//!
//! Sliding keeps cells in order, so the order of variables and the freeing of memory on backtracking survive. A cell's
//! new address is the number of marked cells before it, read off the bitmap and a running count per word.

use std::hint::select_unpredictable;

use crate::atom::Functor;
use crate::boxed::BoxHeader;
use crate::term::{Term, tag};

/// The marks of 64 cells, and the number of marks before them.
#[derive(Clone, Copy, Default)]
struct Row {
    bits: u64,
    before: usize,
}

/// The marks for the cells from `base` up.
pub struct Marks {
    base: *mut Term,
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
        let rows = (top as usize - base as usize) / size_of::<Term>() / 64 + 1;
        Marks { base, rows: vec![Row::default(); rows], unswept: rows * 64, waiting: Vec::new() }
    }

    /// The position of `cell`, if it is being collected.
    #[inline(always)]
    fn index(&self, cell: *mut Term) -> Option<usize> {
        (cell as usize).checked_sub(self.base as usize).map(|bytes| bytes / size_of::<Term>())
    }

    /// Sets a mark, and says whether it was clear.
    #[inline(always)]
    fn set(&mut self, index: usize) -> bool {
        let (bits, bit) = (&mut self.rows[index / 64].bits, 1 << (index % 64));
        std::mem::replace(bits, *bits | bit) & bit == 0
    }

    #[inline(always)]
    fn set_all(&mut self, mut index: usize, mut count: usize) {
        while count > 0 {
            let taken = count.min(64 - index % 64);
            self.rows[index / 64].bits |= u64::MAX >> (64 - taken) << (index % 64);
            (index, count) = (index + taken, count - taken);
        }
    }

    /// Whether a cell is marked, or too old to be collected.
    #[inline]
    pub fn survives(&self, cell: *mut Term) -> bool {
        self.index(cell).is_none_or(|index| self.rows[index / 64].bits >> (index % 64) & 1 == 1)
    }

    /// Keeps all that `root` reaches, once [`Marks::sweep`] has been called.
    #[inline(always)]
    pub fn mark(&mut self, root: Term) {
        let Some(index) = self.index(root.cell()).filter(|_| root.is_pointer()) else { return };
        // The tail goes first, so that a list needs little stack.
        if matches!(root.tag(), tag::LIST | tag::ATTRIBUTED) {
            self.reach(index + 1);
        }
        self.reach(index);
    }

    #[inline(always)]
    fn reach(&mut self, index: usize) {
        if self.set(index) && index >= self.unswept {
            self.waiting.push(index);
        }
    }

    /// Marks what belongs to a marked cell that the sweep has passed, and what it points to.
    #[inline(always)]
    fn look_into(&mut self, index: usize) {
        // SAFETY: a marked cell is initialised, and so are the arguments that follow a functor.
        unsafe {
            let word = *self.base.add(index);
            if word.0 as u8 == tag::FUNCTOR {
                let arity = Functor(word.0).arity();
                self.set_all(index + 1, arity);
                for position in (1..arity + 1).rev() {
                    self.mark(*self.base.add(index + position));
                }
            } else if let Some(header) = BoxHeader::of(word) {
                self.set_all(index + 1, header.raw_words());
            } else {
                self.mark(word);
            }
        }
    }

    /// Marks all that the roots so far reach.
    pub fn sweep(&mut self) {
        loop {
            while let Some(index) = self.waiting.pop() {
                self.look_into(index);
            }
            let Some(last) = self.unswept.checked_sub(1) else { return };
            match self.rows[last / 64].bits << (63 - last % 64) {
                0 => self.unswept = last / 64 * 64,
                bits => {
                    self.unswept = last - bits.leading_zeros() as usize;
                    self.look_into(self.unswept);
                }
            }
        }
    }

    /// Ends marking, and works out where the cells will go.
    pub fn count(&mut self) {
        let mut total = 0;
        for row in &mut self.rows {
            row.before = total;
            total += row.bits.count_ones() as usize;
        }
    }

    #[inline(always)]
    fn marks_before(&self, index: usize) -> usize {
        let Row { bits, before } = self.rows[index / 64];
        before + (bits & ((1 << (index % 64)) - 1)).count_ones() as usize
    }

    /// Where `cell`, or the first marked cell after it, will be.
    #[inline]
    pub fn destination(&self, cell: *mut Term) -> *mut Term {
        self.index(cell).map_or(cell, |index| self.base.wrapping_add(self.marks_before(index)))
    }

    /// The value that a word will have after compaction. To avoid a branch, a word that points at nothing that moves is
    /// treated as pointing at the first cell, which moves by zero.
    #[inline(always)]
    pub fn moved(&self, term: Term) -> Term {
        let moves = term.is_pointer() & (term.cell() >= self.base);
        let index = select_unpredictable(moves, (term.0 as usize).wrapping_sub(self.base as usize) / 8, 0);
        Term(term.0 - 8 * (index - self.marks_before(index)) as u64)
    }

    /// Moves every marked cell to its destination.
    pub(crate) fn slide(&self) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("popcnt") {
            #[target_feature(enable = "popcnt")]
            fn slide(marks: &Marks) {
                marks.slide_cells();
            }
            // SAFETY: the processor has the instruction.
            return unsafe { slide(self) };
        }
        self.slide_cells();
    }

    #[inline(always)]
    fn slide_cells(&self) {
        let (mut to, mut raw) = (self.base, 0);
        for (index, row) in self.rows.iter().enumerate() {
            let mut left = row.bits;
            while left != 0 {
                // SAFETY: marked cells are initialised, and `to` never passes the cell being read.
                unsafe {
                    let value = *self.base.add(index * 64 + left.trailing_zeros() as usize);
                    if raw > 0 {
                        raw -= 1;
                        *to = value;
                    } else {
                        raw = BoxHeader::of(value).map_or(0, BoxHeader::raw_words);
                        *to = self.moved(value);
                    }
                    to = to.add(1);
                }
                left &= left - 1;
            }
        }
    }
}
