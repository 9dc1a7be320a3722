//! The engine: choice points, continuations, the driver and the collector, the database of predicates, the interpreter,
//! and what generated code runs on.
//!
//! It must not know of streams, files, tables or constraints. The layers above keep their state in a machine as
//! [extensions](machine::Extension), add [built-ins](builtin), and answer the engine's few requests through [`hooks`].

pub mod absent;
pub mod arithmetic;
pub mod backtrace;
pub mod builtin;
pub mod census;
pub mod database;
pub mod effects;
mod few;
pub mod flags;
pub mod forking;
pub mod form;
pub mod hooks;
#[allow(unsafe_code)]
pub mod host;
pub mod interpreter;
pub mod machine;
pub mod native;
mod options;
pub mod package;
pub mod probes;
mod user_hooks;

pub use builtin::Builtin;
pub use flags::Dialect;
pub use machine::{Machine, Next};
pub use options::Options;
pub use user_hooks::{Remedy, ask_exception_hook, has_hook, is_user_hook};
