//! A task for each solution of a generator.
//!
//! No goal is sent to a worker. Each backtracks through its own copy of the generator, and runs the tests that it has
//! claimed. The parent goes through the generator too, so that runs no further ahead than it would in turn.

use std::time::Duration;

use ferrolog_engine::builtin::{Goals, Implementation};
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::form::Control;
use ferrolog_engine::package::Package;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_loader::inference::Inference;
use ferrolog_term::{Fallible, Solved, Term, names};
use rustc_hash::FxHashMap;

use crate::Parallel;
use crate::guard::is_watched;
use crate::message::Message;
use crate::pace::Pace;
use crate::solution::Naming;
use crate::team::{Job, Team};
use crate::worker::{Worker, give_up, global_values, plain_variables, run};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$begin_search(+,@,+,?)", begin_search).does(Effects::STATE),
    Builtin::det("$end_search(+)", end_search).does(Effects::STATE),
    Builtin::control("$foresee(+,0,-)", |m| m.attempt(foresee))
        .at_most_once()
        .does(Effects::STATE.and(Effects::WRITES))
        .with(Goals::Run { kept: 0 }),
];

/// A worker claims about as many tests as take this long, up to a number that bounds the harm if they turn slow.
const CLAIM_TIME: Duration = Duration::from_millis(1);
const MAX_CLAIM: u64 = 256;
/// After this time, a team that does not pay is ended.
const TRIAL: Duration = Duration::from_millis(100);
/// The most searches that have a team at once. Each that has left a choice point may keep one.
const MAX_TEAMS: usize = 4;

/// The searches that are under way.
#[derive(Default)]
pub(crate) struct Searches {
    by_number: FxHashMap<i64, Stage>,
    begun: i64,
    teams: usize,
}

impl Searches {
    /// Leaves the searches to the parent, in a new worker. Dropping their teams would end the parent's workers.
    pub(crate) fn disown(&mut self) {
        std::mem::forget(std::mem::take(&mut self.by_number));
    }
}

/// Who runs the tests of a search.
enum Stage {
    InTurn,
    Parent(Box<Following>),
    Worker(Cursor),
}

/// The parent's place among the reports of a team.
struct Following {
    team: Team,
    state: Version,
    /// The number of the next test, counted from the fork.
    next: u64,
}

/// A worker's place among the tests.
#[derive(Clone, Copy)]
struct Cursor {
    next: u64,
    claim_size: u64,
}

/// Tells apart the states that a test can see in a [`Job::Stream`].
#[derive(PartialEq, Eq)]
struct Version([u64; 3], bool);

impl Version {
    fn of(m: &Machine) -> Version {
        let counts = [m.database.generation(), m.database.code_version(), m.lasting_changes.by_program];
        Version(counts, m.arithmetic.is_repeatable)
    }
}

/// The parts of the term that stands for a search.
#[derive(Clone, Copy)]
struct Search {
    number: i64,
    pace: Pace,
    /// The [`outline`] of the generator.
    generator: Term,
    job: Job,
}

impl Search {
    fn expect(m: &mut Machine, term: Term) -> Fallible<Search> {
        let parts = term.as_struct(names::TUPLE).ok_or_else(|| m.type_error("search", term))?;
        let [number, pace, generator, wanted] = parts.map(Term::deref);
        let job = if wanted == names::ONCE.into() { Job::Batch } else { Job::Stream };
        Ok(Search { number: m.expect_integer(number)?, pace: Pace::expect(m, pace)?, generator, job })
    }
}

/// `'$begin_search'(Pace, Generator, Wanted, Search)`, where `Wanted` is `once` if the search ends at its first solution.
fn begin_search(m: &mut Machine, arguments: &[Term]) -> Solved {
    let may_fork = Pace::expect(m, arguments[0])?.may_fork(m, arguments[1]);
    let searches = &mut Parallel::of(m).searches;
    searches.begun += 1;
    let number = searches.begun;
    if may_fork {
        searches.by_number.insert(number, Stage::InTurn);
    }
    let generator = outline(m, arguments[1], 10);
    let search = m.structure(names::TUPLE, [Term::int(number), arguments[0], generator, arguments[2]]);
    Ok(m.unify(arguments[3], search))
}

/// A goal with new variables for its own and for most of its data. It is quick to make, and stays as it is while the
/// goal runs.
fn outline(m: &mut Machine, goal: Term, depth: usize) -> Term {
    match goal.as_compound() {
        None if goal.is_atomic() => goal,
        Some(compound) if depth > 0 && compound.arity() <= 16 && !goal.is_cons() => {
            let depth = if Control::of(goal).is_some() { depth - 1 } else { (depth - 1).min(2) };
            let arguments: Vec<Term> = compound.arguments().map(|argument| outline(m, argument, depth)).collect();
            m.proper_compound(compound.name(), &arguments)
        }
        _ => m.new_var(),
    }
}

/// Whether a worker may go on with a generator. The guard misses the built-ins that the interpreter has put in line in
/// the clauses that are running, so the generator must reach none that is watched.
fn may_resume(m: &mut Machine, Search { generator, job, .. }: Search) -> bool {
    let inference = Inference::of(m, generator, ModuleId::USER);
    let mut reached = m.packages().flat_map(Package::builtins).filter(|it| inference.builtins.contains(it.signature));
    !inference.effects.contains(Effects::UNKNOWN)
        && !reached.any(|it| matches!(it.implementation, Implementation::Simple(_)) && is_watched(it, job))
}

fn end_search(m: &mut Machine, arguments: &[Term]) -> Solved {
    let search = Search::expect(m, arguments[0])?;
    match Parallel::of(m).searches.by_number.remove(&search.number) {
        Some(Stage::Parent(following)) => end_team(m, search, *following),
        Some(Stage::Worker(_)) => give_up(m),
        Some(Stage::InTurn) | None => {}
    }
    Ok(true)
}

fn end_team(m: &mut Machine, search: Search, Following { team, next, .. }: Following) {
    Parallel::of(m).searches.teams -= 1;
    team.end(m, search.pace, next);
}

/// `'$foresee'(Search, Test, Succeeded)` does what a worker has found `Test` to do. It fails if the test is to be run in
/// turn. In a worker no test succeeds, so that it goes on to the next.
fn foresee(m: &mut Machine) -> Fallible<Next> {
    let ([search, test, verdict], module) = (m.arguments().map(Term::deref), m.context);
    let search = Search::expect(m, search)?;
    let stage = match Parallel::of(m).searches.by_number.remove(&search.number) {
        Some(Stage::InTurn) => start_team(m, search, test),
        Some(stage) => stage,
        None => return Ok(m.fail()),
    };
    let (stage, foreseen) = match stage {
        Stage::InTurn => (Stage::InTurn, Ok(None)),
        Stage::Worker(cursor) => (Stage::Worker(work(m, cursor, test, module)), Ok(Some(false))),
        Stage::Parent(mut following) => match following.step(m, test) {
            foreseen @ Ok(Some(_)) => (Stage::Parent(following), foreseen),
            unforeseen => {
                end_team(m, search, *following);
                (Stage::InTurn, unforeseen)
            }
        },
    };
    Parallel::of(m).searches.by_number.insert(search.number, stage);
    let word = |succeeded| if succeeded { names::TRUE } else { names::FAIL };
    let is_foreseen = foreseen?.is_some_and(|succeeded| m.unify(verdict, word(succeeded).into()));
    Ok(m.proceed_if(is_foreseen))
}

fn start_team(m: &mut Machine, search: Search, test: Term) -> Stage {
    let size = search.pace.workers(m, test);
    let Some(size) = size.filter(|_| Parallel::of(m).searches.teams < MAX_TEAMS && may_resume(m, search)) else {
        search.pace.stay_in_turn(m);
        return Stage::InTurn;
    };
    search.pace.follow_team(m);
    let Some(team) = Team::start(m, search.job, size) else {
        return Stage::Worker(Cursor { next: 0, claim_size: 1 });
    };
    Parallel::of(m).searches.teams += 1;
    Stage::Parent(Box::new(Following { team, state: Version::of(m), next: 0 }))
}

impl Following {
    /// Whether the next test succeeds, if the team can tell.
    fn step(&mut self, m: &mut Machine, test: Term) -> Fallible<Option<bool>> {
        if self.state != Version::of(m) {
            return Ok(None);
        }
        let (account, mut succeeded) = (self.team.account, false);
        if self.next == account.tasks {
            if account.tasks > 0 && account.started.elapsed() > TRIAL && !account.has_paid() {
                return Ok(None);
            }
            match self.team.wait_for(m, self.next) {
                Some(Message::Report(report)) if self.team.adopt(m, &report, Naming::Position(test))? => {
                    succeeded = report.solution.is_some();
                }
                Some(Message::Claim { .. } | Message::Report(_) | Message::Stop { .. }) | None => return Ok(None),
            }
        }
        self.next += 1;
        Ok(Some(succeeded))
    }
}

/// Runs the next test, unless another worker has claimed it.
fn work(m: &mut Machine, Cursor { next, mut claim_size }: Cursor, test: Term, module: ModuleId) -> Cursor {
    let worker = Worker::of(m);
    if worker.claimed.is_empty() {
        worker.claim(|_| claim_size);
    }
    if worker.claimed.start == next {
        let report = run(m, test, module, 1, Naming::Position(test));
        if report.solution.is_some() {
            let globals = global_values(m);
            plain_variables(m, globals.into_iter().chain([test]));
        }
        let fitting = (CLAIM_TIME.as_nanos() / report.time.as_nanos().max(1)) as u64;
        claim_size = fitting.clamp(1, MAX_CLAIM.min(claim_size + 1));
        Worker::of(m).report(report);
    }
    Cursor { next: next + 1, claim_size }
}
