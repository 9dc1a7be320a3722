//! The built-ins under `library(thread)`, which run goals on several cores with the results that they have in turn.
//!
//! The library's loops run their goals, the *tasks*, in turn. When that is worth it, the process, now the *parent*, is
//! forked into a *team* of *workers*. Those claim tasks from a shared counter, run them ahead of their turn, and report
//! how each ended. The parent *adopts* the reports in the order of the tasks, in place of running them.
//!
//! A report is true of a task that starts in the state of the fork. Three rules keep the parent in such a state:
//!
//! - A worker *gives up* when a task would change anything but its variables and the current output, look outside the
//!   machine, or raise an exception. So adopting a report changes only variables and output.
//! - The parent adopts no report of a task that can reach a variable which has been bound since the fork, or that would
//!   start in another column of the output.
//! - The team ends before the parent runs a task itself, and when anything else has changed the state.
//!
//! A worker can change nothing outside itself. So when a report is missing, for whatever reason, the parent ends the
//! team and runs that task itself.
//!
//! | Part | Modules |
//! | --- | --- |
//! | When to fork | `pace` |
//! | The parent's side | `team` |
//! | The worker's side | `worker`, `guard` |
//! | What goes between them | `message`, `solution` |
//! | The elements of lists, the solutions of a generator, and rival goals | `lists`, `search`, `race` |
//!
//! This crate must not know how tabling, constraints or the tracer work.

mod guard;
mod lists;
mod message;
mod pace;
mod race;
mod search;
#[allow(unsafe_code)]
mod solution;
mod team;
mod worker;

use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::AtomMarks;

/// The built-ins of this crate, by topic.
pub static TOPICS: &[&[Builtin]] = &[pace::BUILTINS, team::BUILTINS, lists::BUILTINS, search::BUILTINS, race::BUILTINS];

/// A machine's part in parallel work.
#[derive(Default)]
struct Parallel {
    history: pace::History,
    searches: search::Searches,
    /// The tasks whose reports have been adopted.
    adopted: u64,
    /// What it has as a worker, if it is one.
    worker: Option<worker::Worker>,
}

impl Parallel {
    fn of(m: &mut Machine) -> &mut Parallel {
        m.extension()
    }
}

impl Extension for Parallel {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        // It decides only where goals run.
        None
    }
}
