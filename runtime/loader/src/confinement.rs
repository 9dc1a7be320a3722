//! Running a goal of the program during a build, so that nothing outside the machine can tell.
//!
//! The standard streams lead nowhere. A built-in that would change a file or the process is refused, by its row in the
//! table of effects, and so is a step beyond the goal's budget. Either ends the goal as `halt/1` would, which no
//! program can catch.

use std::time::{Duration, Instant};

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_io::stream::Streams;
use ferrolog_term::{Solved, Stop, Term};

use crate::Loader;

/// What no goal may do during a build.
const FORBIDDEN: Effects = Effects::CHANGES_FILES.and(Effects::CHANGING_WORLD);
/// What makes a goal's outcome depend on more than the program.
const OUTSIDE: Effects = Effects::READS.and(Effects::READS_FILES).and(Effects::READING_WORLD);

/// The steps that a directive may take. Counting steps gives the same build on every machine.
pub(crate) const DIRECTIVE_STEPS: u64 = 500_000;
/// The steps that a hook or a condition may take, without which there would be less to compile.
pub(crate) const HOOK_STEPS: u64 = 5_000_000;
/// The steps that all the goals of one build may take together.
const ALL_STEPS: u64 = 30_000_000;

/// A step can take long, as a call of `msort/2` does. So a goal is also abandoned after this time.
const GOAL_TIME: Duration = Duration::from_secs(10);

/// The state of confinement.
#[derive(Default)]
pub(crate) struct Confinement {
    /// The steps left to the innermost goal, and when its time is up, while one is running.
    allowance: Option<(u64, Instant)>,
    steps_taken: u64,
    /// Whether that goal has learnt something from outside the program.
    has_looked_outside: bool,
}

/// How a confined goal ended.
pub(crate) enum Ending {
    /// As it will whenever the program is loaded, given the same state before it.
    Repeatable(Solved),
    /// In a way that depends on the world outside the program.
    Varying(Solved),
    /// It was stopped.
    Abandoned,
}

fn is_watched(builtin: &Builtin) -> bool {
    builtin.effects_at_worst().intersects(FORBIDDEN | OUTSIDE)
}

/// Stands in for each built-in that is watched.
fn guard(m: &mut Machine) -> Next {
    let builtin = m.guarded_builtin();
    let effects = builtin.effects_of(m, &m.arguments[..builtin.arity()]);
    if effects.intersects(FORBIDDEN) {
        return m.divert(Stop::Halt(1));
    }
    if effects.intersects(OUTSIDE) {
        Loader::of_mut(m).note_look_outside();
    }
    m.enter_guarded(builtin)
}

/// Confines this machine for good.
pub(crate) fn confine(m: &mut Machine) {
    let streams = Streams::of_mut(m);
    streams.set_standard_input(Box::new(std::io::empty()));
    streams.set_standard_output(Box::new(std::io::sink()));
    streams.set_standard_error(Box::new(std::io::sink()));
    m.database.guard(is_watched, guard);
}

impl Loader {
    fn confinement(&mut self) -> Option<&mut Confinement> {
        self.rehearsal.as_mut().map(|rehearsal| &mut rehearsal.confinement)
    }

    /// Notes that the running goal has learnt something from outside the program.
    pub(crate) fn note_look_outside(&mut self) {
        if let Some(confinement) = self.confinement() {
            confinement.has_looked_outside = true;
        }
    }
}

/// Counts a step of a confined goal, if one is running, and returns how many it has left.
pub fn spend_step(m: &mut Machine) -> Option<u64> {
    let Confinement { allowance, steps_taken, .. } = Loader::of_mut(m).confinement()?;
    let (left, deadline) = allowance.as_mut()?;
    // A goal that runs out of time is charged all its steps, so that a row of such goals comes to an end.
    let spent = if Instant::now() < *deadline { (*left).min(1) } else { *left };
    (*left, *steps_taken) = (*left - spent, *steps_taken + spent);
    Some(*left)
}

/// Does `work`, whose time is not charged to the running goal.
pub(crate) fn untimed<T>(m: &mut Machine, work: impl FnOnce(&mut Machine) -> T) -> T {
    let started = Loader::of(m).is_rehearsing().then(Instant::now);
    let result = work(m);
    if let Some(started) = started
        && let Some(confinement) = Loader::of_mut(m).confinement()
        && let Some((_, deadline)) = &mut confinement.allowance
    {
        *deadline += started.elapsed();
    }
    result
}

/// Runs a goal once, for at most so many steps. Those of the directives in files that it loads count apart.
pub(crate) fn run_confined(m: &mut Machine, goal: Term, module: ModuleId, steps: u64) -> Ending {
    let had_varied = std::mem::take(&mut m.arithmetic.has_varied);
    let confinement = Loader::of_mut(m).confinement().expect("goals are confined only in a rehearsal");
    // Declarations take a few steps each, and must go on after other goals have used up the rest.
    let steps = steps.min(ALL_STEPS.saturating_sub(confinement.steps_taken).max(1000));
    let outer = (
        confinement.allowance.replace((steps, Instant::now() + GOAL_TIME)),
        std::mem::take(&mut confinement.has_looked_outside),
    );
    m.signals.request_service();
    let solved = m.once(goal, module);
    let has_varied = std::mem::replace(&mut m.arithmetic.has_varied, had_varied);
    let confinement = Loader::of_mut(m).confinement().expect("the rehearsal outlasts its goals");
    let has_looked_outside = confinement.has_looked_outside;
    (confinement.allowance, confinement.has_looked_outside) = outer;
    m.signals.request_service();
    match solved {
        Err(Stop::Halt(_)) => Ending::Abandoned,
        solved if has_looked_outside || has_varied => Ending::Varying(solved),
        solved => Ending::Repeatable(solved),
    }
}
