//! The limit on what a program keeps off the stacks: clauses and records, atoms, tries, counters and streams.

use ferrolog_term::Fallible;

use super::{Footprint, Machine};

/// However small the stacks, there is room for the libraries.
const LEAST_DEFAULT: usize = 16 << 20;

pub struct ProgramSpace {
    /// The bytes that all may take together.
    pub limit: usize,
    /// The bytes of the things that keep no count of their own.
    pub reserved: usize,
    /// What the extensions took when they were last asked. Asking is too slow for each `assertz/1`.
    pub(super) extensions: Footprint,
    pub(super) old_atoms: OldAtoms,
    /// If the stacks, the tables and the program space share one limit, the bytes that are not charged to it: those of the
    /// host's program and of the libraries.
    exempt: Option<usize>,
}

/// What is known of the atoms that outlived the last sweep, and may have become garbage since.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OldAtoms {
    Unchecked,
    /// Their room is needed, so the next collection sweeps.
    Due,
    /// That sweep has left little room.
    Needed,
}

impl ProgramSpace {
    pub(super) fn new(memory_limit: usize) -> ProgramSpace {
        ProgramSpace {
            limit: memory_limit.max(LEAST_DEFAULT),
            reserved: 0,
            extensions: Footprint::default(),
            old_atoms: OldAtoms::Unchecked,
            exempt: None,
        }
    }
}

impl Machine {
    /// Roughly the bytes in use, with atoms that may be garbage.
    #[inline]
    pub fn program_space_used(&self) -> usize {
        self.database.bytes()
            + self.atoms.bytes()
            + self.program_space.extensions.program_space
            + self.operators.bytes()
            + self.program_space.reserved
            + self.engines.bytes
            + self.contexts.bytes
    }

    /// The bytes that the tables take.
    pub fn table_space_used(&self) -> usize {
        self.extensions.footprint().table_space
    }

    /// From now on, what is added to the program space and the tables counts towards the memory limit, and no flag can
    /// raise a limit above that.
    pub fn share_memory_limit(&mut self) {
        self.measure_extensions();
        (self.program_space.limit, self.program_space.exempt) = (self.memory_limit(), Some(self.program_space_used()));
    }

    /// The nearest to `bytes` that a flag may make a limit.
    pub fn allowed_limit(&self, bytes: usize) -> usize {
        if self.program_space.exempt.is_some() { bytes.min(self.stacks().greatest_limit) } else { bytes }
    }

    /// Does `work`, whose clauses are not charged to a shared limit.
    pub fn exempt<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        let before = self.program_space.exempt.map(|exempt| (exempt, self.database.bytes()));
        let result = work(self);
        self.program_space.exempt = before.map(|(exempt, bytes)| exempt + self.database.bytes().saturating_sub(bytes));
        result
    }

    /// The bytes off the stacks that count towards a shared limit, if there is one.
    #[inline]
    pub fn shared_bytes(&self) -> Option<usize> {
        self.shared_bytes_without_tables().map(|bytes| bytes + self.program_space.extensions.table_space)
    }

    /// The same without the tables.
    #[inline]
    pub fn shared_bytes_without_tables(&self) -> Option<usize> {
        self.program_space.exempt.map(|exempt| self.program_space_used().saturating_sub(exempt))
    }

    #[inline]
    pub(super) fn program_space_charged(&self) -> usize {
        self.shared_bytes().unwrap_or_else(|| self.program_space_used())
    }

    /// The bytes that the stacks may take. A query always has some, in which it can make room.
    pub(super) fn stack_room(&self) -> usize {
        self.memory_limit().saturating_sub(self.shared_bytes().unwrap_or(0)).max(self.memory_limit() / 4)
    }

    /// Raises a resource error unless so many more bytes fit. New atoms are for the collector to judge.
    pub fn ensure_program_space(&mut self, bytes: usize) -> Fallible<()> {
        self.measure_extensions();
        let fits = self.program_space_charged().saturating_sub(self.atoms.growth()) + bytes <= self.program_space.limit;
        // The handler of the error may need a library.
        if fits || self.loading_library() { Ok(()) } else { self.borrow_from_atoms(bytes) }
    }

    /// Raises a resource error if there is no room for another clause.
    #[inline]
    pub fn ensure_clause_space(&mut self) -> Fallible<()> {
        // The extensions are asked again before the answer is no.
        if self.program_space_charged() <= self.program_space.limit { Ok(()) } else { self.ensure_program_space(0) }
    }

    /// Asks the extensions what they take.
    pub fn measure_extensions(&mut self) {
        self.program_space.extensions = self.extensions.footprint();
    }

    /// Lets the bytes in if a sweep of the atoms and blobs could make room for them, and asks for one.
    #[cold]
    fn borrow_from_atoms(&mut self, bytes: usize) -> Fallible<()> {
        let sweepable = self.atoms.bytes() + self.program_space.extensions.blob_space;
        let could_fit = self.program_space_charged().saturating_sub(sweepable) + bytes <= self.program_space.limit;
        if !could_fit || self.program_space.old_atoms == OldAtoms::Needed {
            // What the handler does may free them.
            self.program_space.old_atoms = OldAtoms::Unchecked;
            return Err(self.resource_error("program_space"));
        }
        self.request_atom_sweep();
        Ok(())
    }

    /// Has a collection come soon, and sweep the atoms.
    pub fn request_atom_sweep(&mut self) {
        self.program_space.old_atoms = OldAtoms::Due;
        self.request_collection();
    }

    /// Counts bytes that the caller is about to keep, if they fit.
    pub fn reserve_program_space(&mut self, bytes: usize) -> Fallible<()> {
        self.ensure_program_space(bytes)?;
        self.program_space.reserved += bytes;
        Ok(())
    }
}
