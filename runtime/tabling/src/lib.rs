//! Tabling: SLG resolution with local scheduling (Chen and Warren), on copied continuations (Desouter, van Dooren and
//! Schrijvers, "Tabling as a Library with Delimited Control").
//!
//! A call is looked up by its canonical form. Its *template* is the tuple of its variables, and an answer is an
//! instance of that.
//!
//! - If there is no table, the call is a *generator*: it runs the clauses under a frame that records each answer and
//!   fails, and under a choice point that schedules the rest.
//! - If the table is incomplete, the call is a *consumer*: its frames, up to the one that records its own table's
//!   answers, are copied, and it fails.
//! - If the table is complete, its answers are returned one by one.
//!
//! When a generator's choice point is reached and it depends on no older table, consumers are resumed with the answers
//! that they have not had until there are none, and its tables are complete. Otherwise its caller becomes a consumer.
//! No answer leaves an incomplete table, so no cut can remove a generator's choice point. An exception can, and then
//! the tables that are left incomplete are abolished.
//!
//! | Part | Modules |
//! | --- | --- |
//! | Tables | `store`, `memo`, `answers`, `forms`, `catalogue`, `patterns`, `space` |
//! | Evaluation | `call`, `evaluation`, `recording`, `components`, `audit`, `bottom_up` |
//! | Call subsumption | `subsumption` |
//! | The well-founded semantics | `negation`, `residual`, `well_founded` |
//! | Incremental tabling | `graph`, `incremental` |
//! | Other built-ins | `declare`, `abolish`, `inspect`, `tries` |
//!
//! This crate must not know of constraints or of the tracer.

mod abolish;
mod answers;
mod arena;
mod audit;
mod bottom_up;
mod call;
mod catalogue;
mod components;
mod declare;
mod evaluation;
mod extension;
mod forms;
mod graph;
mod incremental;
mod inspect;
mod memo;
mod negation;
mod patterns;
mod recording;
mod residual;
mod space;
mod store;
mod subsumption;
mod tries;
mod well_founded;

use ferrolog_engine::Builtin;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::hooks::TablingHooks;

const BUILTINS: &[Builtin] = &[
    Builtin::det("table(:)", declare::table).does(Effects::DECLARING),
    Builtin::det("untable(:)", declare::untable).does(Effects::CHANGES_CODE),
    Builtin::control("tnot(0)", negation::tabled_negation).does(Effects::STATE),
    Builtin::control("not_exists(0)", negation::not_exists).does(Effects::STATE),
    Builtin::control("$$tabled(?,0)", evaluation::enter_plain).does(Effects::STATE),
    Builtin::control("$$tabled_extreme(?,0,?,+)", evaluation::enter_moded).does(Effects::STATE),
    Builtin::control("$$tabled(?,0,?,3)", evaluation::enter_moded).does(Effects::STATE),
];

/// The built-ins of this crate, by topic.
pub static TOPICS: &[&[Builtin]] = &[BUILTINS, abolish::BUILTINS, inspect::BUILTINS, tries::BUILTINS];

/// What the lower layers ask of tabling.
pub const HOOKS: TablingHooks = TablingHooks {
    abandon: abolish::abandon,
    abolish_all: abolish::abolish_all,
    abolish_untracked: abolish::abolish_untracked,
    note_call: incremental::note_call,
    untable: declare::make_untabled,
    answered: recording::answered,
};
