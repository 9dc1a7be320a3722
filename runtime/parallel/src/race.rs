//! Rival tasks, of which the first to succeed is adopted. Each has a worker, however few cores there are, so that one
//! which never ends keeps no other from ending.

use std::time::Duration;

use ferrolog_engine::builtin::Goals;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::{Fallible, Term, names};

use crate::Parallel;
use crate::message::{Message, Report};
use crate::pace::{MAX_WORKERS, Pace};
use crate::solution::Naming;
use crate::team::{Job, Team};
use crate::worker::{Worker, give_up, run};

pub(crate) const BUILTINS: &[Builtin] = &[Builtin::control("$race(+,+,0,?,-)", |m| m.attempt(race))
    .at_most_once()
    .does(Effects::STATE)
    .with(Goals::Run { kept: 0 })];

/// For this long a task waits for those before it, so that quick tasks have the winner that they have in turn.
const HEAD_START: Duration = Duration::from_millis(20);
/// How often a race is run if it keeps losing workers. Running it in turn instead might never end.
const ATTEMPTS: usize = 3;

/// What is known of a task.
enum Standing {
    Running,
    Failed,
    Succeeded(Report),
    GivenUp,
}

/// `'$race'(Pace, Count, Goal, Result, Failed)` has workers run `Goal` for each of `Count` tasks. Either the winner has
/// then bound `Result`, or the first `Failed` tasks have failed and the next is to be run in turn.
fn race(m: &mut Machine) -> Fallible<Next> {
    let ([pace, count, goal, _, failed], module) = (m.arguments().map(Term::deref), m.context);
    let (pace, count) = (Pace::expect(m, pace)?, m.expect_count(count)?);
    if Parallel::of(m).worker.is_some() {
        give_up(m);
    }
    m.ensure_room(count)?;
    let attempts = if count > 1 && pace.may_fork(m, goal) { ATTEMPTS } else { 0 };
    let goal = m.structure(names::ONCE, [goal]);
    let mut next = 0;
    for _ in 0..attempts {
        let naming = Naming::Address(m.heap_top());
        let Some(mut team) = Team::start(m, Job::Race, count.min(MAX_WORKERS)) else {
            loop {
                Worker::of(m).claim(|first| u64::from(first < count as u64));
                let report = run(m, goal, module, 1, naming);
                Worker::of(m).report(report);
            }
        };
        let standings = watch(m, &mut team, count)?;
        next = standings.iter().take_while(|standing| matches!(standing, Standing::Failed)).count();
        let is_decided = match winner(&standings) {
            Some(report) => team.adopt(m, report, naming)?,
            None => !team.has_lost_worker,
        };
        team.leave_task(m, next as u64);
        if is_decided {
            break;
        }
    }
    let unified = m.unify(failed, Term::count(next));
    Ok(m.proceed_if(unified))
}

fn winner(standings: &[Standing]) -> Option<&Report> {
    standings.iter().find_map(|standing| if let Standing::Succeeded(report) = standing { Some(report) } else { None })
}

/// Waits until a task has won, or the first that has not failed must be run in turn.
fn watch(m: &mut Machine, team: &mut Team, count: usize) -> Fallible<Vec<Standing>> {
    let mut standings: Vec<Standing> = (0..count).map(|_| Standing::Running).collect();
    while team.listen(m) {
        while let Some(message) = team.take(|_| true) {
            match message {
                Message::Report(report) => {
                    let task = report.first as usize;
                    standings[task] =
                        if report.solution.is_some() { Standing::Succeeded(report) } else { Standing::Failed };
                }
                Message::Stop { at: Some(task) } => standings[task as usize] = Standing::GivenUp,
                Message::Stop { at: None } | Message::Claim { .. } => {}
            }
        }
        match standings.iter().position(|standing| !matches!(standing, Standing::Failed)) {
            Some(first) if matches!(standings[first], Standing::Running) => {}
            first => {
                standings.truncate(first.map_or(count, |first| first + 1));
                break;
            }
        }
        if team.has_lost_worker || winner(&standings).is_some() && team.account.started.elapsed() > HEAD_START {
            break;
        }
        m.deliver_interrupts()?;
    }
    Ok(standings)
}
