//! The interpreter: it runs asserted clauses, goals built at run time, and whatever was not compiled.
//!
//! A clause is compiled to [`code`] the first time that it is tried, and [`run`] executes that. A goal given to
//! `call/1` is not compiled: [`call`] takes its control constructs apart as it goes.

mod assemble;
mod call;
mod code;
mod run;

pub(crate) use code::{Code, REGISTERS, Word};
pub(crate) use run::enter_from;
