//! A task for each position in some lists.
//!
//! A worker claims a *stretch* of positions and runs one goal for all of it. Stretches shrink as the lists are used up,
//! so there are few of them and the workers still end together.

use ferrolog_engine::builtin::Goals;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::{Fallible, Solved, Term, names};

use crate::Parallel;
use crate::message::Message;
use crate::pace::Pace;
use crate::solution::{Naming, are_unbound};
use crate::team::{Job, Team};
use crate::worker::{Worker, give_up, global_values, plain_variables, run};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::control("$hand_out(+,?,?,0,-)", |m| m.attempt(hand_out))
        .at_most_once()
        .does(Effects::STATE.and(Effects::WRITES))
        .with(Goals::Run { kept: 0 }),
    Builtin::semidet("$claimed(-,-)", claimed).does(Effects::READS_STATE),
    Builtin::semidet("$claimed_rest(@,?)", claimed_rest).does(Effects::READS_STATE),
];

/// A stretch is this part of one worker's share of what is left.
const STRETCHES_PER_SHARE: u64 = 16;
/// With more tasks than this for each worker, little is lost by trying the first in turn.
const FEW_TASKS: usize = 8;

/// `'$claimed'(First, Count)`: the tasks that this worker is to run.
fn claimed(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some(tasks) = Parallel::of(m).worker.as_ref().map(|worker| worker.claimed.clone()) else { return Ok(false) };
    let [first, count] = [tasks.start, tasks.end - tasks.start].map(|number| Term::count(number as usize));
    Ok(m.unify(arguments[0], first) && m.unify(arguments[1], count))
}

/// `'$claimed_rest'(List, Rest)`: one of the lists, from the first of those tasks on.
fn claimed_rest(m: &mut Machine, arguments: &[Term]) -> Solved {
    let mut rests = Parallel::of(m).worker.iter().flat_map(|worker| &worker.rests);
    let rest = rests.find(|(list, _)| *list == arguments[0]).map(|&(_, rest)| rest);
    Ok(rest.is_some_and(|rest| m.unify(arguments[1], rest)))
}

/// `'$hand_out'(Pace, Closure, Lists, Goal, Done)` has workers run `Goal` for the stretches of `Lists`. The first `Done`
/// tasks have then succeeded. It fails if the next has failed.
fn hand_out(m: &mut Machine) -> Fallible<Next> {
    let [pace, closure, lists, goal, done] = m.arguments().map(Term::deref);
    let (pace, lists): (_, Vec<Term>) = (Pace::expect(m, pace)?, m.expect_list(lists)?.collect());
    let length = lists.iter().map(|list| list.as_list().map_or(0, |items| items.len())).min().unwrap_or(0);
    let mut adopted = Some(0);
    if let Some(size) = team_size(m, pace, goal, length) {
        let naming = Naming::Address(m.heap_top());
        let Some(mut team) = Team::start(m, Job::Batch, size) else {
            work(m, Stretches { closure, lists, goal, length: length as u64, workers: size as u64, naming })
        };
        adopted = adopt_all(m, &mut team, length as u64, naming)?;
        let next = team.account.tasks;
        team.end(m, pace, next);
    }
    let succeeded = adopted.is_some_and(|adopted| m.unify(done, Term::count(adopted as usize)));
    Ok(m.proceed_if(succeeded))
}

/// The size of the team for so many tasks, if they are to have one now.
fn team_size(m: &mut Machine, pace: Pace, goal: Term, tasks: usize) -> Option<usize> {
    if tasks < 2 {
        if pace.is_proved() {
            pace.set_eager(m, true);
        }
        return None;
    }
    let workers = pace.workers(m, goal)?;
    if !pace.is_proved() && tasks > FEW_TASKS * workers {
        pace.set_eager(m, false);
        return None;
    }
    Some(workers.min(tasks))
}

/// Adopts reports for as long as they come, and returns the number of their tasks. None if one has failed.
fn adopt_all(m: &mut Machine, team: &mut Team, length: u64, naming: Naming) -> Fallible<Option<u64>> {
    while team.account.tasks < length {
        match team.wait_for(m, team.account.tasks) {
            // A task that has started with too little bound might never end, so this cannot wait for its report.
            Some(Message::Claim { variables, .. }) if are_unbound(m, &variables) => {}
            Some(Message::Report(report)) if team.adopt(m, &report, naming)? => {
                if report.solution.is_none() {
                    return Ok(None);
                }
            }
            Some(Message::Claim { .. } | Message::Report(_) | Message::Stop { .. }) | None => break,
        }
    }
    Ok(Some(team.account.tasks))
}

/// What a worker is to do.
struct Stretches {
    closure: Term,
    lists: Vec<Term>,
    goal: Term,
    length: u64,
    workers: u64,
    naming: Naming,
}

fn work(m: &mut Machine, Stretches { closure, lists, goal, length, workers, naming }: Stretches) -> ! {
    let (module, goal) = (m.context, m.structure(names::ONCE, [goal]));
    let globals = global_values(m);
    let common = plain_variables(m, globals.into_iter().chain([closure]));
    Worker::of(m).rests = lists.into_iter().map(|list| (list, list)).collect();
    let mut passed = 0;
    // A change that outlasts backtracking keeps garbage below the next stretch, where no collection looks.
    let most_cells = m.heap_cells() + m.memory_limit() / size_of::<Term>() / 8;
    while m.heap_cells() <= most_cells {
        Worker::of(m).claim(|first| length.saturating_sub(first).div_ceil(STRETCHES_PER_SHARE * workers));
        let stretch = Worker::of(m).claimed.clone();
        let skipped = stretch.start - std::mem::replace(&mut passed, stretch.start);
        let (count, mut elements) = (stretch.end - stretch.start, Vec::new());
        for (_, rest) in &mut Worker::of(m).rests {
            *rest = tails(*rest).nth(skipped as usize).unwrap_or(Term::NIL);
            elements.extend(tails(*rest).take(count as usize).filter_map(|tail| tail.arguments().next()));
        }
        let variables = [plain_variables(m, elements), common.clone()].concat();
        Worker::of(m).send(&Message::Claim { first: stretch.start, variables });
        let report = run(m, goal, module, count, naming);
        let has_failed = report.solution.is_none();
        Worker::of(m).report(report);
        if has_failed {
            break;
        }
    }
    give_up(m)
}

/// A list, and each that it ends with.
fn tails(list: Term) -> impl Iterator<Item = Term> {
    std::iter::successors(Some(list), |list| list.as_cons().map(|[_, tail]| tail.deref()))
}
