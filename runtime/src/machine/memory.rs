//! Address space for the stacks. It is reserved once, and the system backs only the pages that are touched.

use std::{fmt, io};

/// The system refused even a small reservation.
#[derive(Debug)]
pub struct MemoryError(io::Error);

impl fmt::Display for MemoryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot reserve memory for the Prolog stacks: {}", self.0)
    }
}

impl std::error::Error for MemoryError {}

/// A multiple of the page size on every supported system.
const GRAIN: usize = 1 << 16;
/// A stack up to this size is kept in ordinary pages.
#[cfg(target_os = "linux")]
const SMALL_STACK: usize = 1 << 20;

/// Zeroed memory at a fixed address, between two stretches that fault when touched.
pub(crate) struct Region {
    start: *mut u8,
    bytes: usize,
}

impl Region {
    pub(crate) fn reserve(bytes: usize) -> Result<Region, MemoryError> {
        let bytes = bytes.next_multiple_of(GRAIN);
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
        // SAFETY: a new anonymous mapping touches no existing memory, and the protection changes only within it.
        unsafe {
            let mapping = libc::mmap(std::ptr::null_mut(), bytes + 2 * GRAIN, libc::PROT_NONE, flags, -1, 0);
            if mapping == libc::MAP_FAILED {
                return Err(MemoryError(io::Error::last_os_error()));
            }
            let region = Region { start: mapping.cast::<u8>().add(GRAIN), bytes };
            match libc::mprotect(region.start.cast(), bytes, libc::PROT_READ | libc::PROT_WRITE) {
                0 => Ok(region),
                _ => Err(MemoryError(io::Error::last_os_error())),
            }
        }
    }

    #[inline(always)]
    pub(crate) fn start<T>(&self) -> *mut T {
        self.start.cast()
    }

    #[inline(always)]
    pub(crate) fn end<T>(&self) -> *mut T {
        self.start.wrapping_add(self.bytes).cast()
    }

    /// Asks for huge pages, which are quicker to come by and to reach, for all but the ends, where small stacks stay.
    fn prefer_huge_pages(&self) {
        #[cfg(target_os = "linux")]
        if let Some(bytes) = self.bytes.checked_sub(2 * SMALL_STACK) {
            // SAFETY: the range lies within the mapping, and the advice does not change its contents.
            unsafe { libc::madvise(self.start.add(SMALL_STACK).cast(), bytes, libc::MADV_HUGEPAGE) };
        }
    }

    /// Gives the pages between two addresses back to the system.
    ///
    /// # Safety
    /// Nothing there is in use.
    pub(crate) unsafe fn release(&self, from: usize, to: usize) {
        let (from, to) = (from.max(self.start as usize).next_multiple_of(GRAIN), to.min(self.end::<u8>() as usize));
        if from + GRAIN <= to {
            // SAFETY: the range lies within the mapping and is unused.
            unsafe { libc::madvise(from as *mut libc::c_void, (to - from) / GRAIN * GRAIN, libc::MADV_DONTNEED) };
        }
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `reserve` made.
        unsafe { libc::munmap(self.start.sub(GRAIN).cast(), self.bytes + 2 * GRAIN) };
    }
}

pub(super) struct Stacks {
    pub(super) heap: Region,
    pub(super) trail: Region,
    pub(super) choices: Region,
    /// The bytes that the three may hold together after a collection.
    pub(super) limit: usize,
    /// The limit that they were reserved for.
    greatest_limit: usize,
}

impl Stacks {
    const LEAST_LIMIT: usize = 1 << 20;
    /// Room for what is allocated between a poll and the collection that it asks for.
    const SLACK: usize = 64 << 20;

    /// Reserves stacks for `limit` bytes, or for less where address space is rationed.
    pub(super) fn reserve(limit: usize) -> Result<Stacks, MemoryError> {
        let mut limit = limit.clamp(Stacks::LEAST_LIMIT, 1 << 42);
        loop {
            match Stacks::exactly(limit) {
                Err(_) if limit / 2 >= Stacks::LEAST_LIMIT => limit /= 2,
                reserved => return reserved,
            }
        }
    }

    fn exactly(limit: usize) -> Result<Stacks, MemoryError> {
        let (heap, trail) = (Region::reserve(2 * limit + Stacks::SLACK)?, Region::reserve(2 * limit + Stacks::SLACK)?);
        let choices = Region::reserve(limit + Stacks::SLACK)?;
        // Clauses, atoms and the collector's tables need address space too.
        drop(Region::reserve(2 * limit)?);
        [&heap, &trail, &choices].into_iter().for_each(Region::prefer_huge_pages);
        Ok(Stacks { heap, trail, choices, limit, greatest_limit: limit })
    }

    pub(super) fn greatest_limit(&self) -> usize {
        self.greatest_limit
    }

    pub(super) fn set_limit(&mut self, limit: usize) {
        self.limit = limit.clamp(Stacks::LEAST_LIMIT, self.greatest_limit);
    }
}
