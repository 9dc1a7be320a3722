//! Doing one piece of work on an engine, within its limits and with the closures that it may call.

use std::time::{Duration, Instant};

use ferrolog_runtime::{Fallible, Machine, Term as Raw};

use super::Engine;
use super::host::{Both, Functions};
use crate::functions::Declared;
use crate::session::{Lent, Session};
use crate::transfer::Writer;
use crate::{Error, ErrorKind};

/// An engine, with the closures of the request that it is serving.
pub struct Worker<'a> {
    pub(super) engine: &'a mut Engine,
    pub(super) lent: Option<&'a mut (dyn Functions + 'a)>,
}

/// What typed calls can be made on.
pub trait Caller {
    /// A worker for the next piece of work.
    #[doc(hidden)]
    fn worker(&mut self) -> Worker<'_>;
}

impl std::fmt::Debug for Worker<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.engine.fmt(f)
    }
}

impl Worker<'_> {
    pub(crate) fn session(&mut self) -> &mut Session {
        &mut self.engine.session
    }

    /// Begins a piece of work, after ending any whose iterator has been leaked.
    pub(super) fn begin(&mut self) -> Result<&mut Machine, Error> {
        self.finish(Ok(()))?;
        let engine = &mut *self.engine;
        engine.brakes.begin();
        engine.time_left = engine.time_limit;
        let m = engine.session.begin()?;
        m.set_steps(engine.step_limit);
        Ok(m)
    }

    /// Begins the call of a declared predicate.
    pub(crate) fn call<const N: usize>(
        &mut self,
        declared: &Declared,
        put: impl FnOnce(&mut Writer<'_>) -> Result<[Raw; N], Error>,
    ) -> Result<(), Error> {
        if !std::ptr::eq(self.engine.session.program, declared.program) {
            let complaint = format!("the engine has not been built from the program that declares `{}`", declared.name);
            return Err(Error::new(ErrorKind::Source, complaint));
        }
        let arguments = put(&mut Writer::new(self.begin()?))?;
        declared.open(self.session(), &arguments)
    }

    /// Runs Prolog within the limits.
    fn run<T>(
        &mut self,
        tidies_up: bool,
        work: impl FnOnce(&mut Session, Lent<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Engine { session, closures, brakes, time_left, .. } = &mut *self.engine;
        let started = time_left.map(|left| (Instant::now(), left));
        let deadline = started.and_then(|(now, left)| now.checked_add(left));
        let mut host = Both(closures, self.lent.as_deref_mut());
        let result = brakes.oversee(deadline, tidies_up, || work(session, Some(&mut host)));
        *time_left = started.map(|(then, left)| left.saturating_sub(then.elapsed()));
        result
    }

    /// Finds the next solution of the query at hand.
    pub(crate) fn solve(&mut self) -> Result<bool, Error> {
        // Answers that each come too quickly for the clock to catch use up the time all the same.
        if self.engine.time_left == Some(Duration::ZERO) {
            return Err(ErrorKind::TimedOut.into());
        }
        self.run(false, Session::solve)
    }

    /// Ends the work at hand, which has had this result. Its cleanup handlers get limits of their own.
    pub(crate) fn finish<T>(&mut self, result: Result<T, Error>) -> Result<T, Error> {
        let engine = &mut *self.engine;
        if !engine.session.is_at_work() || engine.session.is_poisoned() {
            return result;
        }
        let m = engine.session.machine();
        engine.steps_taken = engine.step_limit.zip(m.steps_left()).map(|(limit, left)| limit.saturating_sub(left));
        let ended = if engine.session.has_cleanups() {
            engine.time_left = engine.time_limit;
            engine.session.machine().set_steps(engine.step_limit);
            self.run(true, Session::end)
        } else {
            engine.session.end(None)
        };
        self.engine.brakes.end();
        let left = [Some(self.engine.closures.settle()), self.lent.as_deref_mut().map(Functions::settle)];
        let mut result = result.and_then(|value| ended.map(|()| value));
        for left in left.into_iter().flatten() {
            result = left.pass_on(result);
        }
        result
    }

    /// Does a whole piece of work that loads text.
    pub(super) fn load<T>(&mut self, load: impl FnOnce(&mut Machine) -> Fallible<T>) -> Result<T, Error> {
        self.begin()?;
        let result = self.run(false, |session, host| session.load(host, load));
        self.finish(result)
    }

    /// As [`Worker::load`], but after an error the engine is as it was before.
    pub(super) fn load_atomically<T>(&mut self, load: impl FnOnce(&mut Machine) -> Fallible<T>) -> Result<T, Error> {
        self.finish(Ok(()))?;
        self.session().check_usable()?.set_savepoint();
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.load(load)));
        if !self.session().is_poisoned() {
            if !matches!(result, Ok(Ok(_))) {
                // The load's own error says more than that of closing its streams.
                let _ = self.session().restore();
            }
            self.session().machine().release_savepoint();
        }
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
