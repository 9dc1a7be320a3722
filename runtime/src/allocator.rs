//! The allocator of executables and of the `ferrolog` command.
//!
//! Clauses, indexes and tables are many small allocations. mimalloc makes them faster than the C library does, and packs
//! them into huge pages, where a lookup seldom waits for an address to be translated.

use std::ffi::c_long;

use ferrolog_platform::memory::is_address_space_rationed;
pub use mimalloc::MiMalloc as Allocator;

#[cfg(feature = "global-allocator")]
#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// The address space that the allocator reserves at a time where that is rationed, in kilobytes.
const RATION: c_long = 32 << 10;

/// Leaves most of a rationed address space to the Prolog stacks. A process calls it before it first allocates.
pub fn configure() {
    if is_address_space_rationed() {
        mimalloc::option_set(mimalloc::sys::mi_option_arena_reserve, RATION);
    }
}
