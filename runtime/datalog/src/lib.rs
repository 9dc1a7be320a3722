//! Bottom-up evaluation of the tabled predicates that are Datalog.
//!
//! Tabling offers each call that has no table to [`evaluate`], which gives all its answers or declines. The stages:
//!
//! | Stage | Does | Module |
//! | --- | --- | --- |
//! | Read | turns the rules that the predicate reaches into a stratified Datalog program | `read` |
//! | Linearise | rewrites a doubly recursive closure, and finds the arguments that recursion passes on | `linear` |
//! | Demand | makes joins that derive only what the call needs | `demand` |
//! | Lower | gives the joins registers and indexes | `plan` |
//! | Admit | declines if SLG resolution may see older answers, or do much less work | `state` |
//! | Load | copies facts to rows of integers | `facts` |
//! | Run | evaluates the joins semi-naively | `run` |
//!
//! The rules have no effects and their facts are ground, so SLG resolution finds their least model too. Each test is
//! run on all the values that resolution would give it. One that could raise an error ends the evaluation, which then
//! declines. Rows are visited only in the order in which they were added, so the order of the answers depends on no
//! address or hash.
//!
//! This crate must not know how tables are kept.

mod constants;
mod demand;
mod facts;
mod linear;
mod plan;
mod program;
mod read;
mod refusal;
mod relation;
mod run;
mod state;

use ferrolog_engine::Machine;
use ferrolog_engine::database::PredicateId;
use ferrolog_term::{Fallible, Term};

use self::plan::Plan;
use self::program::Mode;
use self::state::State;

/// All the answers of a call, without duplicates.
#[derive(Debug)]
pub struct Evaluation {
    /// For each answer, the canonical form of the call's variables. The forms lie end to end.
    pub cells: Vec<Term>,
    /// Where each form ends.
    pub layout: Layout,
    /// The number of answers.
    pub count: usize,
    /// Every predicate that was consulted. A tabled one comes with its worker.
    pub reads: Vec<PredicateId>,
}

/// How cells are divided among answers.
#[derive(Debug)]
pub enum Layout {
    /// Each has so many, which is at least one.
    Fixed(usize),
    /// Each ends at its entry here.
    Ends(Vec<u32>),
}

impl Evaluation {
    /// The bytes that the answers take.
    pub fn bytes(&self) -> usize {
        match &self.layout {
            Layout::Fixed(_) => size_of_val(&*self.cells),
            Layout::Ends(ends) => size_of_val(&*self.cells) + size_of_val(&**ends),
        }
    }
}

/// Says whether a predicate has a table, complete or not, that a call would use. It may err towards yes.
pub type HasTables<'a> = &'a dyn Fn(&Machine, PredicateId) -> bool;

/// Whether [`evaluate`] may accept a call of a tabled predicate. It is quick, and runs no Prolog.
///
/// Every call that is to get a table must come here or to [`evaluate`] first, which is how the age of tables is known.
#[inline]
pub fn may_evaluate(m: &mut Machine, predicate: PredicateId) -> bool {
    state::is_candidate(m, predicate)
}

/// The answers of `goal`, a call of `predicate` that has a canonical form and no table; none if SLG resolution is to
/// find them. Using more than `room` bytes is a resource error.
///
/// The handlers of interrupts may run meanwhile. Terms stay valid, and the answers are those of the facts at the start.
pub fn evaluate(
    m: &mut Machine,
    predicate: PredicateId,
    goal: Term,
    room: usize,
    has_tables: HasTables<'_>,
) -> Fallible<Option<Evaluation>> {
    if !may_evaluate(m, predicate)
        || m.database.is_intercepted()
        || m.database.is_counting()
        || m.steps_left().is_some()
    {
        return Ok(None);
    }
    let Some(mode) = Mode::of_call(m, goal) else { return Ok(None) };
    State::lend(m, |m, state| state.evaluate(m, predicate, goal, mode, room, has_tables))
}

/// Says in words whether the calls of a tabled predicate are evaluated bottom-up, or why not.
pub fn explain(m: &mut Machine, predicate: PredicateId) -> String {
    let program = match read::program(m, predicate) {
        Ok(program) => program,
        Err(refusal) => return format!("it is not evaluated bottom-up, as {}", refusal.in_words(m)),
    };
    let least = m.extension::<State>().threshold;
    let condition = format!("evaluated bottom-up, as Datalog, if its rules read {least} facts or more");
    let Err(refusal) = Plan::new(&program, Mode::OPEN) else { return format!("it is {condition}") };
    let arity = program.predicates[0].arity;
    let mut modes = (0..arity).flat_map(|position| [Mode::OPEN.with(position), Mode::all(arity).without(position)]);
    match modes.any(|mode| Plan::new(&program, mode).is_ok()) {
        true => {
            format!("a call with bound arguments may be {condition}; an open call is not, as {}", refusal.in_words(m))
        }
        false => format!("it is not evaluated bottom-up, as {}", refusal.in_words(m)),
    }
}

/// Sets the fewest facts that rules must read to be evaluated bottom-up.
pub fn set_threshold(m: &mut Machine, facts: usize) {
    m.extension::<State>().threshold = facts;
}

/// How many calls have been evaluated bottom-up.
pub fn evaluations(m: &Machine) -> u64 {
    m.extensions.find::<State>().map_or(0, |state| state.evaluations)
}
