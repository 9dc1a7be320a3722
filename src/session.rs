//! A machine, and the one piece of work that it may be doing for Rust code.
//!
//! This is where the runtime's rules are kept. Work begins on a clean heap, may open one query, and ends by undoing
//! both. Work that was never ended, because its iterator was leaked, ends when the next begins. A machine that a panic
//! has passed through is never run again.

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::host::{Host, with_host};
use ferrolog_runtime::load::Loader;
use ferrolog_runtime::load::image::load_image;
use ferrolog_runtime::machine::{Outcome, Query, delays, set_delays};
use ferrolog_runtime::messages::{Messages, report};
use ferrolog_runtime::new_machine;
use ferrolog_runtime::reader::Severity;
use ferrolog_runtime::stream::{StreamId, Streams};
use ferrolog_runtime::term::Checkpoint;

use crate::blob::HeldBlobs;
use crate::transfer::Reader;
use crate::{Error, ErrorKind};

use ferrolog_runtime::{Fallible, Machine, Options, Term as Raw, native};

/// The Rust stack that compiled code may use before it moves its work to the heap.
pub(crate) const STACK_BUDGET: usize = 32 << 10;

/// The closures that Prolog may call, if there are any.
pub(crate) type Lent<'a> = Option<&'a mut dyn Host>;

pub(crate) struct Session {
    m: Box<Machine>,
    pub(crate) program: &'static native::Program,
    /// The state before the work at hand.
    start: Option<Checkpoint>,
    query: Option<Query>,
    /// The terms in which the query's answers are found.
    pub(crate) results: Vec<Raw>,
    has_halted: bool,
    /// The goal of the open query.
    goal: Raw,
    /// Still set after a panic in the machine.
    is_running: bool,
}

impl Session {
    /// A session whose program is not loaded yet.
    pub(crate) fn new(program: &'static native::Program, memory_limit: Option<usize>) -> Result<Session, Error> {
        let options = Options { stack_budget: STACK_BUDGET, ..Options::default() }.with_environment();
        let mut options = options.map_err(|complaint| Error::new(ErrorKind::Unavailable, complaint))?;
        options.memory_limit = memory_limit.unwrap_or(options.memory_limit);
        let mut m = new_machine(&options, program).map_err(|error| Error::new(ErrorKind::Unavailable, error))?;
        m.extension::<HeldBlobs>();
        Ok(Session {
            m,
            program,
            start: None,
            query: None,
            results: Vec::new(),
            has_halted: false,
            goal: Raw::NIL,
            is_running: false,
        })
    }

    pub(crate) fn is_poisoned(&self) -> bool {
        self.is_running
    }

    pub(crate) fn is_at_work(&self) -> bool {
        self.start.is_some()
    }

    /// The machine. Terms may be made in it only during a piece of work.
    pub(crate) fn machine(&mut self) -> &mut Machine {
        &mut self.m
    }

    /// The machine, unless a panic has passed through it.
    #[inline]
    pub(crate) fn check_usable(&mut self) -> Result<&mut Machine, Error> {
        if self.is_poisoned() { Err(poisoned()) } else { Ok(&mut self.m) }
    }

    /// Runs Prolog, and passes on its output.
    #[inline]
    fn run<T>(&mut self, host: Lent<'_>, work: impl FnOnce(&mut Machine) -> Result<T, Error>) -> Result<T, Error> {
        if std::mem::replace(&mut self.is_running, true) {
            return Err(poisoned());
        }
        let result = match host {
            Some(host) => with_host(&mut self.m, host, work),
            None => work(&mut self.m),
        };
        let flushed = Streams::of_mut(&mut self.m).output(StreamId::OUTPUT).map_or(Ok(()), |output| output.flush());
        self.is_running = false;
        let value = result?;
        flushed.map_err(unwritten)?;
        Ok(value)
    }

    /// Begins a piece of work. The terms made from now on are valid until it ends.
    #[inline]
    pub(crate) fn begin(&mut self) -> Result<&mut Machine, Error> {
        self.check_usable()?;
        self.end(None)?;
        self.start = Some(self.m.checkpoint());
        Ok(&mut self.m)
    }

    #[inline]
    pub(crate) fn open(&mut self, goal: Raw, module: ModuleId) -> Result<(), Error> {
        debug_assert!(self.start.is_some() && self.query.is_none());
        // A directive may have had an undefined solution.
        set_delays(&mut self.m, Raw::NIL);
        self.goal = goal;
        self.query = Some(self.m.open_query(goal, module).map_err(|stop| Error::of_stop(&mut self.m, stop))?);
        self.m.allow_reclaiming();
        Ok(())
    }

    /// Finds the next solution of the open query.
    #[inline]
    pub(crate) fn solve(&mut self, host: Lent<'_>) -> Result<bool, Error> {
        let Some(mut query) = self.query.take() else { return Ok(false) };
        let (goal, mut has_halted) = (self.goal, false);
        let solved = self.run(host, |m| {
            let outcome = m.next_solution(&mut query);
            has_halted = matches!(outcome, Outcome::Halted(_));
            if matches!(outcome, Outcome::Succeeded) && delays(m) != Raw::NIL {
                return refuse_undefined(m, goal);
            }
            Error::unless_solved(m, outcome)
        });
        self.query = Some(query);
        self.has_halted |= has_halted;
        solved
    }

    /// Reads the solution at which the query stands.
    #[inline]
    pub(crate) fn read<T>(&self, get: impl FnOnce(&mut Reader<'_>, &[Raw]) -> Result<T, Error>) -> Result<T, Error> {
        get(&mut Reader::new(&self.m), &self.results)
    }

    /// Ends the work at hand, if there is any. The error is that of a cleanup handler.
    #[inline]
    pub(crate) fn end(&mut self, host: Lent<'_>) -> Result<(), Error> {
        let Some(start) = self.start.take() else { return Ok(()) };
        let (query, has_halted) = (self.query.take(), std::mem::take(&mut self.has_halted));
        self.results.clear();
        let closed = self.run(host, |m| {
            let close = |query| if has_halted { m.close_halted_query(query) } else { m.close_query(query, false) };
            let result = query.and_then(close).map_or(Ok(true), |trouble| Error::unless_solved(m, trouble));
            m.roll_back(start);
            m.tidy();
            result
        });
        closed.map(drop)
    }

    /// Whether ending the work at hand would run Prolog.
    pub(crate) fn has_cleanups(&self) -> bool {
        self.m.has_cleanups()
    }

    /// Goes back to the machine's newest savepoint, while there is no work at hand.
    #[inline]
    pub(crate) fn restore(&mut self) -> Result<(), Error> {
        self.run(None, |m| m.restore_savepoint().map_err(unwritten))
    }

    /// Loads text as the work at hand. Its errors are returned together, and its warnings are shown.
    pub(crate) fn load<T>(
        &mut self,
        host: Lent<'_>,
        load: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Result<T, Error> {
        self.run(host, |m| {
            (Messages::of_mut(m).withheld, Loader::of_mut(m).errors, Loader::of_mut(m).syntax_errors) =
                (Some(Vec::new()), 0, 0);
            let loaded = load(m);
            // Each load leaves a file, which counts towards the next sweep.
            m.measure_extensions();
            let has_errors = Loader::of(m).errors + Loader::of(m).syntax_errors > 0;
            let mut errors = Vec::new();
            for diagnostic in Messages::of_mut(m).withheld.take().unwrap_or_default() {
                match diagnostic.severity {
                    Severity::Error if has_errors => errors.push(diagnostic.to_string()),
                    _ => report(m, &diagnostic),
                }
            }
            let value = loaded.map_err(|stop| Error::of_ending(m, stop))?;
            if has_errors { Err(Error::new(ErrorKind::Source, errors.join("\n"))) } else { Ok(value) }
        })
    }

    /// Loads the compiled program as the work at hand.
    pub(crate) fn load_program(&mut self) -> Result<(), Error> {
        if self.program.image.is_empty() { Ok(()) } else { self.load(None, load_image) }
    }
}

#[cold]
fn poisoned() -> Error {
    Error::new(ErrorKind::Unavailable, "a panic has left the engine unusable")
}

#[cold]
fn unwritten(error: std::io::Error) -> Error {
    Error::standard("system_error", "output", &format!("cannot write output: {error}"))
}

/// A solution that is neither true nor false must not pass for a true one, unless the goal reports its conditions.
#[cold]
fn refuse_undefined(m: &mut Machine, goal: Raw) -> Result<bool, Error> {
    let (_, goal) = m.strip_module(goal, ModuleId::USER);
    if goal.functor().is_some_and(|it| matches!(m.atoms.name(it.name()), "call_delays" | "call_residual_program")) {
        return Ok(true);
    }
    let error = m.error("undefined_answer", &[], &[goal]);
    let error = m.with_reason(error, "it is neither true nor false; call_delays/2 gives its conditions");
    Err(Error::of_stop(m, error))
}
