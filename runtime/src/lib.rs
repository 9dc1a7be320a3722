//! The runtime of ferrolog: terms, the machine, the interpreter, the loader and the built-in predicates.
//!
//! This crate serves ferrolog's compiler and the code that it generates. Its interface is not stable, and its safe
//! functions rely on invariants stated in [`term`] and [`machine`]. Rust programs should use the `ferrolog` crate.

pub mod arithmetic;
pub mod builtins;
#[cfg(feature = "constraints")]
mod constraints;
pub mod database;
mod digest;
pub mod effects;
mod error;
pub mod flags;
pub mod form;
#[allow(unsafe_code)]
pub mod host;
mod interpreter;
pub mod load;
pub mod machine;
mod messages;
pub mod native;
mod options;
#[allow(unsafe_code)]
mod os;
mod parse;
pub mod sandbox;
pub mod session;
pub mod stream;
mod tabling;
pub mod term;
pub mod text;
#[cfg(feature = "toplevel")]
mod toplevel;
mod trace;
pub mod write;

pub use error::{Fallible, Solved, Stop};
pub use ferrolog_number as number;
pub use ferrolog_reader as reader;
pub use flags::Dialect;
pub use machine::{Machine, Next};
pub use options::Options;
pub use term::{Atom, Functor, Term};
