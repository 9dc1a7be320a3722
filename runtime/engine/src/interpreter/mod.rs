//! The interpreter: it runs asserted clauses, goals built at run time, and whatever was not compiled.
//!
//! A rule is compiled to [`code`] when it is needed, and [`run`] executes that. Most [`facts`] need none. A goal given to
//! `call/1` is not compiled: [`call`] takes its control constructs apart as it goes.
//!
//! # Invariant
//!
//! The code comes from the assembler, so each word has the field that its instruction says, each register is within
//! its bank and is written before it is read, and each path ends in a transfer of control.

mod assemble;
#[allow(unsafe_code)]
mod bank;
mod call;
mod code;
mod context;
mod facts;
#[allow(unsafe_code)]
mod instructions;
#[allow(unsafe_code)]
mod origin;
#[allow(unsafe_code)]
mod run;
#[allow(unsafe_code)]
mod search;
pub(crate) mod solve;
#[allow(unsafe_code)]
mod threaded;
mod unfold;

pub(crate) use call::throws;
pub(crate) use code::{Code, REGISTERS, Word};
pub(crate) use context::NEXT_IN_CONTEXT;
pub use context::{call_from, call_in_context, push_transparent_body, solve_in_context};
pub(crate) use facts::retry as retry_facts;
pub(crate) use origin::{find_origin, rule_at};
pub(crate) use run::{Start, enter_from, enters_callee, resume, resumes_at, retry_branch, retry_clause, run_probed};
pub use solve::{Caller, PlainCaller, solve, solve_condition, solve_next, solve_with};
pub use unfold::enter_traced;
pub(crate) use unfold::retry_unfolding;
