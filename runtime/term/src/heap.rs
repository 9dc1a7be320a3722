//! The state that terms live in: the heap, the trail and the atoms.
//!
//! # Invariant
//!
//! The heap and the trail are reserved address space that never moves, and every cell between a base and its top that a
//! root can reach is initialised. Allocation of a fixed size is unchecked: every loop polls [`Heap::should_yield`], and
//! the reservation leaves as much room again beyond the memory limit. Each trail entry stands for a heap cell or is
//! checked when pushed, so the trail cannot outgrow its own reservation.

use std::sync::Arc;

use ferrolog_number::Context;
use ferrolog_platform::interrupt::Signals;
use ferrolog_platform::memory::{MemoryError, Region};
use ferrolog_reader::Syntax;

use crate::atom::{AtomTable, Lists};
use crate::copier::CopyBuffers;
use crate::error::Fallible;
use crate::generations::{CellSet, OldGeneration};
use crate::marks::Marks;
use crate::term::Term;
use crate::text::AsciiAtoms;

/// The address space of one machine.
pub struct Stacks {
    /// For terms.
    pub heap: Region,
    /// For the changes that backtracking undoes.
    pub trail: Region,
    /// For choice points, which the layer above keeps.
    pub choices: Region,
    /// The bytes that the three may hold together after a collection.
    pub limit: usize,
    /// The limit that they were reserved for.
    pub greatest_limit: usize,
}

impl Stacks {
    const LEAST_LIMIT: usize = 1 << 20;
    /// Room for what is allocated between a poll and the collection that it asks for.
    const SLACK: usize = 64 << 20;

    /// Reserves stacks for `limit` bytes, or for less where address space is rationed.
    pub(crate) fn reserve(limit: usize) -> Result<Stacks, MemoryError> {
        let mut limit = limit.clamp(Stacks::LEAST_LIMIT, 1 << 42);
        loop {
            match Stacks::exactly(limit) {
                Err(_) if limit / 2 >= Stacks::LEAST_LIMIT => limit /= 2,
                reserved => return reserved,
            }
        }
    }

    fn exactly(limit: usize) -> Result<Stacks, MemoryError> {
        // A heap that is past its limit must still have room for a copy of all that it holds.
        let (heap, trail) = (Region::reserve(3 * limit + Stacks::SLACK)?, Region::reserve(2 * limit + Stacks::SLACK)?);
        let choices = Region::reserve(limit + Stacks::SLACK)?;
        // Clauses, atoms and the collector's tables need address space too.
        drop(Region::reserve(2 * limit)?);
        [&heap, &trail, &choices].into_iter().for_each(Region::prefer_huge_pages);
        Ok(Stacks { heap, trail, choices, limit, greatest_limit: limit })
    }
}

/// The terms of one machine.
#[repr(C)]
pub struct Heap {
    /// The first free cell.
    pub(crate) heap_top: *mut Term,
    /// Bindings of cells below this must be trailed: they are older than the newest choice point.
    pub(crate) boundary: *mut Term,
    /// Backtracking frees nothing below this, because something non-backtrackable lives there.
    pub(crate) floor: *mut Term,
    /// The higher of the floor and the end of the old generation, so that backtracking tests for both at once.
    pub(crate) watermark: *mut Term,
    pub(crate) trail_top: *mut u64,
    /// Lets other threads, and the heap itself, make running code return to the driver at its next poll.
    pub signals: Arc<Signals>,
    /// When the trail grows past this, running code returns to the driver for a collection.
    pub trail_limit: *mut u64,
    /// The same happens when this many bytes of atoms have been made since their last sweep.
    pub atom_limit: usize,
    /// How many numbers have been given to blobs.
    pub(crate) blobs_made: u64,
    /// The atoms.
    pub atoms: AtomTable,
    /// How text is read in the module that is being loaded, or else in `user`. `syntax.iso` is the `iso` flag, which
    /// makes built-ins strict too.
    pub syntax: Syntax,
    /// The settings of arithmetic, such as how large an integer may be.
    pub arithmetic: Context,
    pub(crate) stacks: Stacks,
    pub(crate) old: OldGeneration,
    pub(crate) remembered: CellSet,
    pub(crate) ascii_atoms: AsciiAtoms,
    pub(crate) text_buffer: String,
    pub(crate) copying: CopyBuffers,
}

impl Heap {
    /// A heap that may grow to about `limit` bytes. `atoms` are those of a compiled program.
    pub fn new(limit: usize, atoms: &[&str], lists: Lists, syntax: Syntax) -> Result<Heap, MemoryError> {
        let stacks = Stacks::reserve(limit)?;
        let start = stacks.heap.start();
        let mut heap = Heap {
            heap_top: start,
            boundary: start,
            floor: start,
            watermark: start,
            trail_top: stacks.trail.start(),
            signals: Arc::default(),
            trail_limit: std::ptr::null_mut(),
            atom_limit: usize::MAX,
            blobs_made: 0,
            atoms: AtomTable::new(atoms, lists),
            syntax,
            arithmetic: Context { iso: syntax.iso, max_bytes: stacks.limit / 8, ..Context::default() },
            stacks,
            old: OldGeneration::default(),
            remembered: CellSet::default(),
            ascii_atoms: AsciiAtoms::default(),
            text_buffer: String::new(),
            copying: CopyBuffers::default(),
        };
        // SAFETY: there are no terms yet.
        unsafe { heap.empty() };
        Ok(heap)
    }

    /// The atom with this name, as a term.
    pub fn atom(&mut self, name: &str) -> Term {
        let atom = self.atoms.intern(name);
        if self.has_many_new_atoms() {
            self.signals.request_service();
        }
        Term::atom(atom)
    }

    /// Whether enough atoms have been made for a sweep to be worth its cost.
    #[inline]
    pub fn has_many_new_atoms(&self) -> bool {
        self.atoms.growth() > self.atom_limit
    }

    /// Whether the driver has work to do: a collection, woken goals or an interrupt. Every loop asks.
    #[inline(always)]
    pub fn should_yield(&self) -> bool {
        self.heap_top as usize > self.signals.heap_limit()
    }

    /// The number of cells in use.
    #[inline]
    pub fn heap_cells(&self) -> usize {
        (self.heap_top as usize - self.stacks.heap.start::<Term>() as usize) / 8
    }

    /// The bytes that heap, trail and choice points may take together.
    #[inline]
    pub fn memory_limit(&self) -> usize {
        self.stacks.limit
    }

    /// Raises a resource error unless `cells` more fit. Call it before making a term whose size the program chose.
    #[inline]
    pub fn ensure_room(&mut self, cells: usize) -> Fallible<()> {
        // What is on the heap may be garbage, so it counts against the reservation but not against the limit.
        let fits = cells <= self.stacks.limit / 8 && self.heap_cells() + cells <= self.stacks.limit / 4;
        if fits { Ok(()) } else { Err(self.resource_error("memory")) }
    }

    /// Changes the memory limit, as far as the one that the heap was made with allows.
    pub fn set_limit(&mut self, bytes: usize) {
        self.stacks.limit = bytes.clamp(Stacks::LEAST_LIMIT, self.stacks.greatest_limit);
    }

    /// The address space.
    #[inline(always)]
    pub fn stacks(&self) -> &Stacks {
        &self.stacks
    }

    /// The first free cell.
    #[inline(always)]
    pub fn heap_top(&self) -> *mut Term {
        self.heap_top
    }

    /// The cell below which backtracking frees nothing.
    #[inline(always)]
    pub fn floor(&self) -> *mut Term {
        self.floor
    }

    /// The cell below which bindings are trailed.
    #[inline(always)]
    pub fn boundary(&self) -> *mut Term {
        self.boundary
    }

    /// Trails the bindings of the cells below `cell` from now on.
    ///
    /// # Safety
    /// No choice point or checkpoint that may still be returned to has a higher heap top.
    #[inline(always)]
    pub unsafe fn set_boundary(&mut self, cell: *mut Term) {
        self.boundary = cell;
    }

    /// Drops the trail entries from `top` up without undoing them.
    ///
    /// # Safety
    /// The entries below `top` are whole, and are all that backtracking needs.
    pub unsafe fn truncate_trail(&mut self, top: *mut u64) {
        self.trail_top = top;
    }

    /// Ends a collection: slides the marked cells down, where they are old, and frees the others.
    ///
    /// # Safety
    /// `marks` are of this heap and have been counted, and every root and trail entry has been given its new address.
    /// The cells on the trail, and the unbound variables in the part that was old already, have been remembered.
    pub unsafe fn compact(&mut self, marks: &Marks) {
        marks.slide(|variable| self.remember(variable));
        self.floor = marks.destination(self.floor);
        self.boundary = marks.destination(self.boundary);
        self.heap_top = marks.destination(self.heap_top);
        // SAFETY: the collection has ended.
        unsafe { self.set_old_generation(OldGeneration { end: self.heap_top, is_sound: true }) };
    }
}
