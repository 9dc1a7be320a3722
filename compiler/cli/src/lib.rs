//! Everything between a Prolog program's files and an executable.
//!
//! A [`Job`] names the files. Loading them without running them gives a rehearsal, which is either [`packed`] with a
//! copy of ferrolog or compiled to Rust. A [`Builder`] turns that Rust into an executable. It keeps the runtime and
//! the parts of the program in the [`Cache`], and compiles only those that are not there.

pub mod bench;
mod builder;
pub mod cache;
pub mod files;
mod job;
mod levels;
pub mod packed;
mod parts;
pub mod progress;
mod runtime;
mod rustc;
pub mod sources;
mod timings;
mod toolchain;

use std::io::{IsTerminal, Write};

pub use builder::{Batch, Builder, Rust};
pub use cache::Cache;
pub use job::{Job, Rehearsed};
pub use timings::Timings;
pub use toolchain::Toolchain;

/// A value, or the message that says why there is none.
pub type Result<T> = std::result::Result<T, ferrolog_runtime::reader::Diagnostic>;

/// Shows a message. If standard error is closed, there is nobody to tell.
pub fn report(diagnostic: &ferrolog_runtime::reader::Diagnostic) {
    let _ = writeln!(std::io::stderr(), "{}", diagnostic.rendered(std::io::stderr().is_terminal()));
}
