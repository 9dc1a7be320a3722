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
pub struct Region {
    start: *mut u8,
    bytes: usize,
}

impl Region {
    /// Reserves so many bytes.
    pub fn reserve(bytes: usize) -> Result<Region, MemoryError> {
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

    /// The first address.
    #[inline(always)]
    pub fn start<T>(&self) -> *mut T {
        self.start.cast()
    }

    /// The address after the last.
    #[inline(always)]
    pub fn end<T>(&self) -> *mut T {
        self.start.wrapping_add(self.bytes).cast()
    }

    /// Asks for huge pages, which are quicker to come by and to reach, for all but the ends, where small stacks stay.
    pub fn prefer_huge_pages(&self) {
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
    pub unsafe fn release(&self, from: usize, to: usize) {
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

/// Asks the processor to bring an address into its cache. Any address will do.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // SAFETY: a prefetch changes nothing and never faults, and every x86-64 processor has it.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Whether the process has a limit on its address space, as `ulimit -v` sets.
pub fn is_address_space_rationed() -> bool {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call writes only to `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &raw mut limit) };
    limit.rlim_cur != libc::RLIM_INFINITY
}
