//! The runtime of ferrolog, put together from its layers. `docs/architecture.md` has a table of them. This crate also
//! has the libraries that are written in Prolog, and the run of a process. It must not know of the compiler.
//!
//! This crate serves ferrolog's compiler and the code that it generates. Its interface is not stable, and no type keeps
//! a [`Term`] from being used after its heap has freed it: see the invariant of [`term`]. Rust programs should use the
//! `ferrolog` crate.

#[cfg(feature = "mimalloc")]
pub mod allocator;
mod assembly;
pub mod packages;
pub mod session;

pub use assembly::{INTERPRETER, every_package, new_machine};
pub use ferrolog_builtins as builtins;
#[cfg(feature = "tabling")]
pub use ferrolog_datalog as datalog;
pub use ferrolog_engine::{
    Builtin, Dialect, Machine, Next, Options, absent, arithmetic, builtin, database, effects, flags, form, host,
    machine, native, package,
};
pub use ferrolog_io::{messages, stream, write};
pub use ferrolog_loader as load;
pub use ferrolog_number as number;
pub use ferrolog_platform as platform;
#[cfg(feature = "profiler")]
pub use ferrolog_profiler as profiler;
pub use ferrolog_reader as reader;
pub use ferrolog_term as term;
pub use ferrolog_term::{Atom, Fallible, Functor, Solved, Stop, Term, text};

#[cfg(feature = "toplevel")]
pub use ferrolog_toplevel as toplevel;
