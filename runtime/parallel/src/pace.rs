//! Deciding when tasks are worth a team.
//!
//! Tasks run in turn until they have taken long enough to pay for the forks. That would lose much of the gain on a few
//! long tasks, so those are handed out at once, unless that has not paid for the same predicate before.

use std::time::{Duration, Instant};

use ferrolog_builtins::flag;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::forking::is_observed;
use ferrolog_engine::form::Control;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_platform::signal::owns_process;
use ferrolog_term::{Compound, Fallible, Solved, Term, names};
use rustc_hash::FxHashMap;

use crate::Parallel;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$pace(@,+,?)", new_pace).does(Effects::STATE),
    Builtin::semidet("$is_due(+)", |m, a| Ok(Pace::expect(m, a[0])?.is_due(m))).does(Effects::STATE),
];

/// How long tasks run in turn at first.
const LEAST_PATIENCE: Duration = Duration::from_millis(2);
/// A task that takes less than this costs about as much to hand out.
const LEAST_TASK: Duration = Duration::from_micros(2);
/// After a team has wasted some time, tasks run in turn for at least this many times as long.
const PENALTY: u32 = 8;
/// After this many tasks, the clock is read only once in as many.
const STRIDE: i64 = 16;
/// The most workers in a team.
pub(crate) const MAX_WORKERS: usize = 256;
/// The most predicates that are remembered.
const MAX_HISTORY: usize = 4096;

/// What has been learnt of the tasks that call one predicate.
#[derive(Clone, Copy)]
struct Experience {
    /// Whether to hand out even the first.
    is_eager: bool,
    /// How long to run them in turn.
    patience: Duration,
}

impl Default for Experience {
    fn default() -> Experience {
        Experience { is_eager: true, patience: LEAST_PATIENCE }
    }
}

/// The experience with each predicate.
pub(crate) struct History {
    by_key: FxHashMap<i64, Experience>,
    epoch: Instant,
}

impl Default for History {
    fn default() -> History {
        History { by_key: FxHashMap::default(), epoch: Instant::now() }
    }
}

impl History {
    fn of(m: &mut Machine, key: i64) -> &mut Experience {
        let by_key = &mut Parallel::of(m).history.by_key;
        if by_key.len() > MAX_HISTORY {
            by_key.clear();
        }
        by_key.entry(key).or_default()
    }

    /// The time in microseconds.
    fn now(m: &mut Machine) -> i64 {
        Parallel::of(m).history.epoch.elapsed().as_micros() as i64
    }
}

/// What a team has done.
#[derive(Clone, Copy)]
pub(crate) struct Account {
    pub(crate) started: Instant,
    /// The tasks whose reports have been adopted, and the time that workers have spent on them.
    pub(crate) tasks: u64,
    pub(crate) busy: Duration,
}

impl Account {
    /// Whether most of the team's time has gone into tasks that were of use and worth handing out.
    pub(crate) fn has_paid(&self) -> bool {
        4 * self.busy >= 3 * self.started.elapsed() && are_long(self.tasks, self.busy)
    }
}

fn are_long(tasks: u64, time: Duration) -> bool {
    time.as_nanos() >= LEAST_TASK.as_nanos() * u128::from(tasks)
}

/// The arguments of a [`Pace`], which are small integers.
#[derive(Clone, Copy)]
enum Field {
    /// The key of the experience.
    Key,
    /// The workers that were asked for, or zero.
    Workers,
    /// The tasks that have begun since `Started`, or [`NEVER`] or [`ALWAYS`].
    Tasks,
    Started,
}

const FIELDS: usize = 4;
/// No task is to be handed out.
const NEVER: i64 = -1;
/// A team is at work.
const ALWAYS: i64 = -2;

/// The progress of one of the library's loops. It is a term that is changed in place, so a loop needs no cleanup.
#[derive(Clone, Copy)]
pub(crate) struct Pace(Compound);

/// `'$pace'(Goal, Workers, Pace)`.
fn new_pace(m: &mut Machine, arguments: &[Term]) -> Solved {
    let workers = arguments[1].as_small_int().unwrap_or(Term::MAX_SMALL);
    let tasks = if owns_process() && Parallel::of(m).worker.is_none() { 0 } else { NEVER };
    let fields: [i64; FIELDS] = [key_of(m, arguments[0]), workers, tasks, 0];
    let pace = m.structure(names::TUPLE, fields.map(Term::int));
    Ok(m.unify(arguments[2], pace))
}

/// A number for the predicate that a goal or a closure calls last, as far as its first few levels tell.
fn key_of(m: &Machine, goal: Term) -> i64 {
    let is_wrapper = |goal: &Term| {
        goal.functor().is_some_and(|functor| {
            Control::named(functor).is_some() || matches!(m.atoms.name(functor.name()), "\\+" | ">>")
        })
    };
    let inner = |goal: &Term| Some(goal).filter(|goal| is_wrapper(goal))?.arguments().next_back();
    let called = std::iter::successors(Some(goal), inner).take(8).last().and_then(Term::functor);
    called.map_or(0, |functor| (functor.key() >> 8) as i64)
}

impl Pace {
    pub(crate) fn expect(m: &mut Machine, term: Term) -> Fallible<Pace> {
        let pace = term.deref().as_compound().filter(|it| it.name() == names::TUPLE && it.arity() == FIELDS);
        pace.map(Pace).ok_or_else(|| m.type_error("pace", term))
    }

    fn get(self, field: Field) -> i64 {
        self.0.arg(field as usize).as_small_int().unwrap_or(NEVER)
    }

    fn set(self, m: &mut Machine, field: Field, value: i64) {
        m.replace_argument(self.0, field as usize, Term::int(value));
    }

    /// Counts a task, and says whether to ask a team for it.
    fn is_due(self, m: &mut Machine) -> bool {
        let done = self.get(Field::Tasks);
        if done < 0 {
            return done == ALWAYS;
        }
        self.set(m, Field::Tasks, done + 1);
        if done > STRIDE && done % STRIDE != 0 {
            return false;
        }
        let (now, experience) = (History::now(m), *History::of(m, self.get(Field::Key)));
        if done == 0 {
            self.set(m, Field::Started, now);
            return experience.is_eager;
        }
        let elapsed = Duration::from_micros(now.abs_diff(self.get(Field::Started)));
        elapsed >= experience.patience && are_long(done as u64, elapsed)
    }

    /// Whether a task has run in turn for long enough to show that a team is due.
    pub(crate) fn is_proved(self) -> bool {
        self.get(Field::Tasks) > 1
    }

    /// Whether the loop may have a team run `goal`. Under a limit on depth or inferences, that has been wrapped.
    pub(crate) fn may_fork(self, m: &mut Machine, goal: Term) -> bool {
        let is_metered = m.strip_module(goal, m.context).1.as_struct::<2>(names::METERED).is_some();
        self.get(Field::Tasks) != NEVER && !is_metered && !is_observed(m) && Parallel::of(m).worker.is_none()
    }

    /// The size of a team. None if there can be none, and then the loop does not ask again.
    pub(crate) fn workers(self, m: &mut Machine, goal: Term) -> Option<usize> {
        let asked = Some(self.get(Field::Workers)).filter(|&workers| workers > 0);
        let workers = asked.or_else(|| flag(m, "cpu_count")?.as_small_int());
        let workers = workers.filter(|&workers| workers > 1 && self.may_fork(m, goal));
        if workers.is_none() {
            self.stay_in_turn(m);
        }
        workers.map(|workers| MAX_WORKERS.min(workers as usize))
    }

    /// Has the rest of the loop run in turn, and the next loop of the same predicate start so.
    pub(crate) fn stay_in_turn(self, m: &mut Machine) {
        self.set(m, Field::Tasks, NEVER);
        self.set_eager(m, false);
    }

    /// Says whether the next loop of the same predicate is to hand out its first task.
    pub(crate) fn set_eager(self, m: &mut Machine, is_eager: bool) {
        History::of(m, self.get(Field::Key)).is_eager = is_eager;
    }

    /// Makes every task due, while a team is at work.
    pub(crate) fn follow_team(self, m: &mut Machine) {
        self.set(m, Field::Tasks, ALWAYS);
    }

    /// Learns from a team that has ended, and goes back to running tasks in turn.
    pub(crate) fn learn(self, m: &mut Machine, account: &Account) {
        let experience = History::of(m, self.get(Field::Key));
        *experience = if account.has_paid() {
            Experience::default()
        } else {
            let wasted = account.started.elapsed().saturating_sub(account.busy);
            Experience { is_eager: false, patience: experience.patience.saturating_mul(2).max(PENALTY * wasted) }
        };
        let now = History::now(m);
        self.set(m, Field::Started, now);
        self.set(m, Field::Tasks, 1);
    }
}
