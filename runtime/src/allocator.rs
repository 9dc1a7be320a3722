//! The allocator of executables and of the `ferrolog` command.
//!
//! Clauses, indexes and tables are many small allocations, and mimalloc makes them faster than the C library does. A large
//! program gets huge pages, where a lookup seldom waits for an address to be translated. A small one does not: in a
//! virtual machine, the first touch of a huge page can take longer than its whole run.

use std::ffi::c_long;

use ferrolog_platform::memory::is_address_space_rationed;
pub use mimalloc::MiMalloc as Allocator;
use mimalloc::sys::{mi_option_allow_thp, mi_option_arena_reserve};
use mimalloc::{Arena, ReserveOptions};

#[cfg(feature = "global-allocator")]
#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// The address space that the allocator reserves at a time where that is rationed, in kilobytes.
const RATION: c_long = 32 << 10;

/// The bytes that are allocated in small pages before any huge page is.
const SMALL_PAGES: usize = 32 << 20;

/// Rust's standard library allocates before `main`, which would settle the allocator's first arena.
// SAFETY: the section holds functions for the loader to call, and this one needs nothing that `main` sets up.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
#[unsafe(link_section = ".init_array")]
#[used]
static BEFORE_MAIN: extern "C" fn() = configure;

/// Starts the allocator on small pages, and leaves most of a rationed address space to the Prolog stacks.
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
extern "C" fn configure() {
    if is_address_space_rationed() {
        mimalloc::option_set(mi_option_arena_reserve, RATION);
    }
    // Were the allocator to start while the option is off, it would turn huge pages off for the whole process.
    // SAFETY: the function may be called at any time, and more than once.
    #[expect(unsafe_code)]
    unsafe {
        mimalloc::sys::mi_process_init();
    }
    let allowed = mimalloc::option_get(mi_option_allow_thp);
    mimalloc::option_set(mi_option_allow_thp, 0);
    // The allocator keeps the arena, and uses it first. Without it, it reserves one of its own.
    let _ = Arena::reserve_from_os(SMALL_PAGES, ReserveOptions { commit: true, ..ReserveOptions::default() });
    mimalloc::option_set(mi_option_allow_thp, allowed);
}
