//! The worker's side: claiming tasks, running them and reporting them.

use std::io::{PipeWriter, Write};
use std::ops::Range;
use std::sync::atomic::Ordering;
use std::time::Instant;

use ferrolog_engine::Machine;
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::machine::Outcome;
use ferrolog_io::stream::capture_output;
use ferrolog_platform::fork::{SharedCounter, exit_at_once};
use ferrolog_term::Term;

use crate::Parallel;
use crate::guard::Confinement;
use crate::message::{Message, Report};
use crate::solution::{Naming, Solution};
use crate::team::{Briefing, Job};

/// The value of the counter once no further task can be of use.
pub(crate) const CLOSED: u64 = 1 << 62;

/// What a machine has as a worker.
pub(crate) struct Worker {
    pub(crate) briefing: Briefing,
    pub(crate) confinement: Confinement,
    /// The first task that no worker has claimed.
    counter: SharedCounter,
    pipe: PipeWriter,
    /// The tasks that it has claimed and not yet run.
    pub(crate) claimed: Range<u64>,
    /// The lists that the tasks come from, each with its part from the claimed ones on. They are older than the fork,
    /// so they do not move.
    pub(crate) rests: Vec<(Term, Term)>,
    /// The failures before those that it has not yet reported.
    failures: Option<Report>,
    /// Whether a task is running, as against a generator.
    pub(crate) is_in_task: bool,
}

impl Worker {
    /// Makes a worker of the machine in a new copy of the process.
    pub(crate) fn begin(m: &mut Machine, briefing: Briefing, counter: SharedCounter, pipe: PipeWriter) {
        let confinement = Confinement::begin(m, briefing.job);
        let worker = Worker {
            briefing,
            confinement,
            counter,
            pipe,
            claimed: 0..0,
            rests: Vec::new(),
            failures: None,
            is_in_task: false,
        };
        Parallel::of(m).worker = Some(worker);
    }

    pub(crate) fn of(m: &mut Machine) -> &mut Worker {
        Parallel::of(m).worker.as_mut().expect("only a worker runs this")
    }

    /// Claims the next tasks, as many as `size` says given the first. It stops if there are none.
    pub(crate) fn claim(&mut self, size: impl Fn(u64) -> u64) {
        let advance = |first| Some(first + size(first)).filter(|&end| first < end && end < CLOSED);
        match self.counter.fetch_update(Ordering::Relaxed, Ordering::Relaxed, advance) {
            Ok(first) => self.claimed = first..first + size(first),
            Err(_) => self.stop(),
        }
    }

    pub(crate) fn send(&mut self, message: &Message) {
        if self.pipe.write_all(&message.encode()).is_err() {
            exit_at_once();
        }
    }

    /// Reports the first of the claimed tasks. Silent failures are gathered until the claim is used up.
    pub(crate) fn report(&mut self, report: Report) {
        self.claimed.start += report.count;
        if report.solution.is_some() || !report.output.is_empty() {
            self.send_failures();
            return self.send(&Message::Report(report));
        }
        let failures = self.failures.get_or_insert_with(|| Report { first: report.first, ..Report::default() });
        failures.count += report.count;
        failures.inferences += report.inferences;
        failures.time += report.time;
        if self.claimed.is_empty() {
            self.send_failures();
        }
    }

    fn send_failures(&mut self) {
        if let Some(failures) = self.failures.take() {
            self.send(&Message::Report(failures));
        }
    }

    /// Ends the process, and leaves its next task to the parent.
    pub(crate) fn stop(&mut self) -> ! {
        // Each earlier task has been claimed, and only in a race could a later one be adopted.
        if self.briefing.job != Job::Race {
            self.counter.store(CLOSED, Ordering::Relaxed);
        }
        self.send_failures();
        self.send(&Message::Stop { at: self.claimed.clone().next() });
        exit_at_once()
    }
}

/// Leaves the running task to the parent.
pub(crate) fn give_up(m: &mut Machine) -> ! {
    Worker::of(m).stop()
}

/// Runs `goal` for the first `count` of the claimed tasks, and undoes its bindings. It gives up unless the goal fails or
/// has only one solution.
pub(crate) fn run(m: &mut Machine, goal: Term, module: ModuleId, count: u64, naming: Naming) -> Report {
    let (started, inferences) = (Instant::now(), m.inferences);
    let (briefing, first) = (Worker::of(m).briefing, Worker::of(m).claimed.start);
    Confinement::enter_task(m);
    briefing.seed_task(m, first);
    let Ok((solution, output)) = capture_output(m, briefing.column, |m| Ok(solve(m, goal, module, naming))) else {
        give_up(m)
    };
    Confinement::leave_task(m);
    let inferences = m.inferences - inferences;
    Report { first, count, solution, output, inferences, time: started.elapsed() }
}

fn solve(m: &mut Machine, goal: Term, module: ModuleId, naming: Naming) -> Option<Solution> {
    let base = match naming {
        Naming::Address(base) => base,
        Naming::Position(_) => m.heap_top(),
    };
    let Ok(mut query) = m.open_query(goal, module) else { give_up(m) };
    m.allow_reclaiming();
    let mark = m.trail_mark();
    let bindings = match m.next_solution(&mut query) {
        Outcome::Failed => None,
        Outcome::Succeeded if !m.has_alternatives() => Some(m.pack_bindings(mark, base).unwrap_or_else(|| give_up(m))),
        Outcome::Succeeded | Outcome::Raised(_) | Outcome::Halted(_) => give_up(m),
    };
    if m.close_query(query, false).is_some() {
        give_up(m);
    }
    bindings.map(|(parcel, older)| Solution::new(parcel, &older, naming).unwrap_or_else(|| give_up(m)))
}

/// The addresses of the variables of some terms. It gives up if one has attributes, as a solver keeps constraints where
/// no report could show a change to them.
pub(crate) fn plain_variables(m: &mut Machine, terms: impl IntoIterator<Item = Term>) -> Vec<u64> {
    let variables: Vec<Term> = terms.into_iter().flat_map(|term| m.variables(term)).collect();
    if variables.iter().any(|variable| variable.is_attributed()) {
        give_up(m);
    }
    variables.into_iter().map(Term::bits).collect()
}

/// The values of the global variables, which any task can reach.
pub(crate) fn global_values(m: &Machine) -> Vec<Term> {
    m.global_names().filter_map(|name| Some(m.global(name)?.arg(0))).collect()
}
