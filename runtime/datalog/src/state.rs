//! What is remembered between calls, and the choice of the calls to evaluate.
//!
//! Resolution keeps a table for each subgoal, and an evaluation keeps none. That has two consequences.
//!
//! - A table that is older than a change to the facts gives resolution answers which the facts no longer do. So a call
//!   is declined if such a table may exist.
//! - Calls whose subgoals overlap would each do the shared work again. Resolution takes at least as long as the dearest
//!   of them, and as the answers of all. Once their work is well above that, further calls are declined.
//!
//! Every choice depends only on what the program has done, and so is the same however it is run.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{Database, PredicateId, TableOptions};
use ferrolog_engine::machine::{Extension, Footprint, HeldNames};
use ferrolog_term::{AtomMarks, Fallible, Term};
use rustc_hash::FxHashMap;

use crate::facts::Facts;
use crate::plan::Plan;
use crate::program::{Mode, Program};
use crate::run::{self, Abandoned, Answers};
use crate::{Evaluation, HasTables, read};

/// Rules that read fewer facts are left to resolution, which is then quick, and shows its subgoals.
const THRESHOLD: usize = 1000;
/// About how many rows can be looked at in the time that resolution takes for one.
const ADVANTAGE: u64 = 8;
/// The same for the time that it takes to make a table or to record an answer.
const ANSWER_ADVANTAGE: u64 = 32;

pub(crate) struct State {
    pub(crate) threshold: usize,
    pub(crate) evaluations: u64,
    /// The tabled predicates that have been called.
    predicates: FxHashMap<PredicateId, Tabled>,
    facts: Facts,
}

struct Tabled {
    /// The version of the code that `program` and `plans` were made from.
    version: u64,
    program: Option<Program>,
    plans: FxHashMap<Mode, Option<Plan>>,
    /// A generation that none of its tables is older than.
    oldest_table: u64,
    account: Account,
}

/// The work on the calls of one predicate that resolution might have shared among them.
#[derive(Default)]
struct Account {
    spent: u64,
    dearest: u64,
    /// The calls and their answers.
    answers: u64,
    /// Whether calls are being left to resolution.
    is_closed: bool,
}

impl Default for State {
    fn default() -> State {
        State { threshold: THRESHOLD, evaluations: 0, predicates: FxHashMap::default(), facts: Facts::default() }
    }
}

fn fact_count(database: &Database, program: &Program) -> usize {
    program.facts.iter().map(|source| database.predicate(source.id).clause_count()).sum()
}

/// Whether a tabled predicate is Datalog and reads enough facts.
#[inline]
pub(crate) fn is_candidate(m: &mut Machine, predicate: PredicateId) -> bool {
    let known = m.extensions.find::<State>().and_then(|state| Some((state, state.predicates.get(&predicate)?)));
    match known.filter(|(_, tabled)| tabled.version == m.database.code_version()) {
        Some((state, tabled)) => {
            tabled.program.as_ref().is_some_and(|it| fact_count(&m.database, it) >= state.threshold)
        }
        None => read_again(m, predicate),
    }
}

#[cold]
fn read_again(m: &mut Machine, predicate: PredicateId) -> bool {
    let program = read::program(m, predicate).ok();
    let (version, oldest_table) = (m.database.code_version(), m.database.generation());
    let tabled = m.extension::<State>().predicates.entry(predicate).or_insert_with(|| Tabled {
        version,
        program: None,
        plans: FxHashMap::default(),
        oldest_table,
        account: Account::default(),
    });
    (tabled.version, tabled.program) = (version, program);
    tabled.plans.clear();
    is_candidate(m, predicate)
}

impl State {
    /// Lends out the state. The handler of an interrupt finds one that accepts no call.
    pub(crate) fn lend<T>(m: &mut Machine, work: impl FnOnce(&mut Machine, &mut State) -> T) -> T {
        let mut state = std::mem::replace(m.extension(), State { threshold: usize::MAX, ..State::default() });
        let result = work(m, &mut state);
        for (id, tabled) in std::mem::take(m.extension::<State>()).predicates {
            state.predicates.entry(id).or_insert(tabled);
        }
        *m.extension() = state;
        result
    }

    /// Evaluates a call of a predicate that [is a candidate](is_candidate), or declines.
    pub(crate) fn evaluate(
        &mut self,
        m: &mut Machine,
        predicate: PredicateId,
        goal: Term,
        mode: Mode,
        room: usize,
        has_tables: HasTables<'_>,
    ) -> Fallible<Option<Evaluation>> {
        let Some(Tabled { program: Some(program), plans, .. }) = self.predicates.get_mut(&predicate) else {
            return Ok(None);
        };
        if plans.entry(mode).or_insert_with(|| Plan::new(program, mode).ok()).is_none()
            || self.may_have_stale_tables(m, predicate, has_tables)
        {
            return Ok(None);
        }
        let Some(Tabled { program: Some(program), plans, account, .. }) = self.predicates.get_mut(&predicate) else {
            return Ok(None);
        };
        let Some(plan) = &plans[&mode] else { return Ok(None) };
        if !account.admits(m, program, has_tables) || !self.facts.load(m, &program.facts) {
            return Ok(None);
        }
        let constants = self.facts.constants.count();
        let size = fact_count(&m.database, program);
        let outcome = run::answers(m, (program, plan), (&mut self.facts, size), (goal, mode), room);
        self.facts.constants.truncate(constants);
        match outcome {
            Ok(Answers { cells, layout, count, work }) => {
                if plan.call.has_subgoals {
                    account.charge(work, count);
                }
                self.facts.credit += work;
                self.evaluations += 1;
                Ok(Some(Evaluation { cells, layout, count, reads: program.reads.clone() }))
            }
            Err(Abandoned::Unsupported | Abandoned::OutOfWork) => {
                account.is_closed = true;
                Ok(None)
            }
            Err(Abandoned::OutOfRoom) => Err(m.resource_error("table_space")),
            Err(Abandoned::Stopped(stop)) => Err(stop),
        }
    }

    /// Whether resolution may find a table that is older than a change to what the predicate reads.
    fn may_have_stale_tables(&mut self, m: &Machine, predicate: PredicateId, has_tables: HasTables<'_>) -> bool {
        let Some(program) = &self.predicates[&predicate].program else { return false };
        let database = &m.database;
        let is_outdated = |id: &PredicateId| {
            let Some(tabled) = self.predicates.get(id) else { return false };
            let follows_changes = database.predicate(*id).table_options.contains(TableOptions::INCREMENTAL);
            let mut reads = program.reads.iter().map(|&read| database.predicate(read));
            reads.any(|read| read.last_change > tabled.oldest_table && !(follows_changes && read.is_watched()))
        };
        let outdated: Vec<PredicateId> = program.tabled().filter(is_outdated).collect();
        if outdated.iter().any(|&id| has_tables(m, id)) {
            return true;
        }
        for id in outdated {
            self.predicates.entry(id).and_modify(|tabled| tabled.oldest_table = database.generation());
        }
        false
    }
}

impl Account {
    fn charge(&mut self, work: u64, answers: usize) {
        self.spent += work;
        self.dearest = self.dearest.max(work);
        self.answers += 1 + answers as u64;
    }

    /// Whether another call may be evaluated.
    fn admits(&mut self, m: &Machine, program: &Program, has_tables: HasTables<'_>) -> bool {
        let facts = fact_count(&m.database, program) as u64;
        if !self.is_closed && self.spent <= ADVANTAGE * (self.dearest + facts) + ANSWER_ADVANTAGE * self.answers {
            return true;
        }
        // Resolution would start afresh too, once its tables are gone. Those of other predicates show that only after
        // it has had the chance to make them.
        let is_afresh =
            (self.is_closed || program.tabled().count() == 1) && !program.tabled().any(|id| has_tables(m, id));
        *self = Account { is_closed: !is_afresh, ..Account::default() };
        is_afresh
    }
}

impl Extension for State {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        // A program is used only while its clauses, which hold its atoms, are unchanged.
        self.facts.constants.keep_atoms(marks);
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }

    fn footprint(&self) -> Footprint {
        Footprint { program_space: self.facts.bytes(), names: self.predicates.len(), ..Footprint::default() }
    }

    fn sweep_names(&mut self, database: &Database, _: &mut HeldNames) {
        self.predicates.retain(|&id, _| database.home(id) != id);
        self.facts.sweep(database);
    }
}
