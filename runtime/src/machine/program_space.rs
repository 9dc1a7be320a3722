//! The limit on what a program keeps off the stacks: clauses and records, atoms, tries, counters and streams.

use super::Machine;
use crate::Fallible;

/// However small the stacks, there is room for the libraries.
const LEAST_DEFAULT: usize = 16 << 20;

pub(crate) struct ProgramSpace {
    /// The bytes that all may take together.
    pub(crate) limit: usize,
    /// The bytes of the things that keep no count of their own.
    pub(crate) reserved: usize,
    pub(super) old_atoms: OldAtoms,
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
        ProgramSpace { limit: memory_limit.max(LEAST_DEFAULT), reserved: 0, old_atoms: OldAtoms::Unchecked }
    }
}

impl Machine {
    /// Roughly the bytes in use, with atoms that may be garbage.
    #[inline]
    pub(crate) fn program_space_used(&self) -> usize {
        self.database.bytes() + self.atoms.bytes() + self.streams.bytes() + self.program_space.reserved
    }

    /// Raises a resource error unless so many more bytes fit. New atoms are for the collector to judge.
    #[inline]
    pub(crate) fn ensure_program_space(&mut self, bytes: usize) -> Fallible<()> {
        let fits = self.program_space_used() - self.atoms.growth() + bytes <= self.program_space.limit;
        // The handler of the error may need a library.
        if fits || self.loading_library() { Ok(()) } else { self.borrow_from_atoms(bytes) }
    }

    /// Lets the bytes in if a sweep of the atoms could make room for them, and asks for one.
    #[cold]
    fn borrow_from_atoms(&mut self, bytes: usize) -> Fallible<()> {
        let could_fit = self.program_space_used() - self.atoms.bytes() + bytes <= self.program_space.limit;
        if !could_fit || self.program_space.old_atoms == OldAtoms::Needed {
            // What the handler does may free them.
            self.program_space.old_atoms = OldAtoms::Unchecked;
            return Err(self.resource_error("program_space"));
        }
        self.program_space.old_atoms = OldAtoms::Due;
        self.request_collection();
        Ok(())
    }

    /// Counts bytes that the caller is about to keep, if they fit.
    pub(crate) fn reserve_program_space(&mut self, bytes: usize) -> Fallible<()> {
        self.ensure_program_space(bytes)?;
        self.program_space.reserved += bytes;
        Ok(())
    }
}
