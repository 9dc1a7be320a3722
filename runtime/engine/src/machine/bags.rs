//! The solutions that the running calls of `findall/3` have collected. Bags nest as the calls do, so the one to add to is
//! always the newest.

use ferrolog_term::{AtomMarks, Fallible, Heap, StoredList, Term};

use super::Machine;

/// The bags of a machine.
#[derive(Default)]
pub struct Bags {
    open: Vec<StoredList>,
    /// A few empty ones, whose memory is used again.
    spare: Vec<StoredList>,
    /// The cells in all that are open but the newest.
    outer_cells: usize,
}

const MAX_SPARE: usize = 8;

impl Bags {
    /// How many are open.
    #[inline]
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// The cells in all that are open.
    #[inline]
    pub(super) fn size(&self) -> usize {
        self.outer_cells + self.open.last().map_or(0, StoredList::size)
    }

    /// Opens an empty one.
    #[inline]
    pub fn open(&mut self) {
        self.outer_cells += self.open.last().map_or(0, StoredList::size);
        self.open.push(self.spare.pop().unwrap_or_default());
    }

    /// Closes the newest, and returns the list of its solutions, which ends in `tail`.
    pub fn close(&mut self, heap: &mut Heap, tail: Term) -> Term {
        let mut bag = self.pop();
        let solutions = bag.load(heap, tail);
        if self.spare.len() < MAX_SPARE {
            bag.clear();
            self.spare.push(bag);
        }
        solutions
    }

    /// Drops the bags that an exception has abandoned.
    #[inline]
    pub fn truncate(&mut self, depth: usize) {
        while self.open.len() > depth {
            self.pop();
        }
    }

    #[inline]
    fn pop(&mut self) -> StoredList {
        let bag = self.open.pop().unwrap_or_default();
        self.outer_cells -= self.open.last().map_or(0, StoredList::size);
        bag
    }

    pub(super) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.open.iter().for_each(|bag| bag.keep_atoms(marks));
    }
}

/// Adds a copy of a solution to the newest bag.
#[inline]
pub fn add_to_bag(m: &mut Machine, solution: Term) -> Fallible<()> {
    let Some(bag) = m.bags.open.last_mut() else { return Ok(()) };
    if bag.push(&mut m.heap, solution) {
        m.with_constraints_on_heap(solution, |m| {
            m.bags.open.last_mut()?.replace_last(&mut m.heap, solution);
            Some(())
        });
    }
    m.heap.ensure_room(m.bags.size())
}
