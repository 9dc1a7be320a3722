//! Stopping an engine from outside: when its time is up, or when another thread cancels.
//!
//! Both end the query as `halt/1` would, so no `catch/3` can keep it going. One thread watches the time for all
//! engines, and starts with the first limit.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use ferrolog_runtime::platform::interrupt::Signals;

use crate::{Error, ErrorKind};

/// How long the cleanup handlers of cancelled work may run, all together.
const CLEANUP_ALLOWANCE: Duration = Duration::from_secs(1);

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops work from any thread. The work ends with [`ErrorKind::Cancelled`], and the engine stays usable. The
/// cleanup handlers that it leaves are run for at most a second.
///
/// | Made by | Stops |
/// | --- | --- |
/// | [`Query::canceller`](crate::Query::canceller) | That query, even if it has yet to start |
/// | [`Request::canceller`](crate::Request::canceller) | All that is left of that request |
/// | [`Engine::canceller`](crate::Engine::canceller) | Whatever is in progress at that moment, if anything is |
///
/// ```
/// use ferrolog::{Engine, ErrorKind};
///
/// let mut engine = Engine::new()?;
/// let mut query = engine.query("repeat, fail");
/// let canceller = query.canceller();
/// std::thread::spawn(move || canceller.cancel());
/// assert_eq!(query.holds(), Err(ErrorKind::Cancelled.into()));
/// # Ok::<(), ferrolog::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Canceller(Arc<Brake>);

#[derive(Debug)]
struct Brake {
    signals: Arc<Signals>,
    state: Mutex<State>,
}

#[derive(Default, Debug)]
struct State {
    /// Whether Prolog is running the work that it is for.
    is_running: bool,
    is_cancelled: bool,
}

impl Canceller {
    /// Stops the work that it is for, unless that has ended.
    pub fn cancel(&self) {
        let mut state = lock(&self.0.state);
        state.is_cancelled = true;
        if state.is_running {
            self.0.signals.terminate();
        }
    }

    /// Notes whether its work is running, and says whether that has been cancelled.
    fn note_running(&self, is_running: bool) -> bool {
        let mut state = lock(&self.0.state);
        state.is_running = is_running;
        state.is_cancelled
    }
}

/// What can stop an engine's work.
pub(super) struct Brakes {
    signals: Arc<Signals>,
    /// The engine's own canceller, once it has been asked for.
    pub(super) engine: OnceLock<Canceller>,
    pub(super) request: Option<Canceller>,
    pub(super) query: Option<Canceller>,
}

impl Brakes {
    pub(super) fn new(signals: Arc<Signals>) -> Brakes {
        Brakes { signals, engine: OnceLock::new(), request: None, query: None }
    }

    pub(super) fn new_canceller(&self) -> Canceller {
        Canceller(Arc::new(Brake { signals: self.signals.clone(), state: Mutex::default() }))
    }

    /// Notes that a piece of work begins, which nothing that came before it may cancel.
    pub(super) fn begin(&mut self) {
        self.engine.get().inspect(|canceller| lock(&canceller.0.state).is_cancelled = false);
    }

    pub(super) fn end(&mut self) {
        self.query = None;
    }

    fn note_running(&self, is_running: bool) -> bool {
        let all = [self.engine.get(), self.request.as_ref(), self.query.as_ref()].into_iter().flatten();
        all.fold(false, |is_cancelled, canceller| canceller.note_running(is_running) | is_cancelled)
    }

    /// Does `work`, which cancelling, the deadline or the lack of steps may stop. Work that `tidies_up` starts in spite of
    /// an earlier cancellation, but then has only a short time.
    pub(super) fn oversee<T>(
        &self,
        deadline: Option<Instant>,
        tidies_up: bool,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let was_cancelled = self.note_running(true);
        let deadline = match was_cancelled && tidies_up {
            true => deadline.into_iter().chain([Instant::now() + CLEANUP_ALLOWANCE]).min(),
            false => deadline,
        };
        let alarm = deadline.map(|due| Alarm::set(due, &self.signals)).transpose();
        let result = match &alarm {
            Err(error) => Err(error.clone()),
            Ok(_) if was_cancelled && !tidies_up => Err(ErrorKind::Cancelled.into()),
            Ok(_) => work(),
        };
        let has_rung = alarm.ok().flatten().is_some_and(|alarm| !alarm.withdraw());
        let is_cancelled = self.note_running(false);
        self.signals.revive();
        result.map_err(|error| match error.kind() {
            ErrorKind::Halted(_) if self.signals.steps_left() == Some(0) => ErrorKind::OutOfSteps.into(),
            ErrorKind::Halted(_) if is_cancelled => ErrorKind::Cancelled.into(),
            ErrorKind::Halted(_) if has_rung => ErrorKind::TimedOut.into(),
            _ => error,
        })
    }
}

/// The deadlines of all engines that are running.
struct Clock {
    waiting: Vec<(Instant, Arc<Signals>)>,
    /// When the thread will next look without being woken.
    next_look: Option<Instant>,
    has_thread: bool,
}

static CLOCK: Mutex<Clock> = Mutex::new(Clock { waiting: Vec::new(), next_look: None, has_thread: false });
static EARLIER: Condvar = Condvar::new();

/// A deadline that is being watched.
struct Alarm<'a>(&'a Arc<Signals>);

impl Alarm<'_> {
    fn set(due: Instant, signals: &Arc<Signals>) -> Result<Alarm<'_>, Error> {
        let mut clock = lock(&CLOCK);
        if !clock.has_thread {
            let thread = std::thread::Builder::new().name("ferrolog time limits".to_owned()).spawn(watch);
            thread.map_err(|error| Error::new(ErrorKind::Unavailable, format!("cannot watch the time: {error}")))?;
            clock.has_thread = true;
        }
        clock.waiting.push((due, signals.clone()));
        if clock.next_look.is_none_or(|look| due < look) {
            clock.next_look = Some(due);
            EARLIER.notify_one();
        }
        Ok(Alarm(signals))
    }

    /// Says whether it was still waiting.
    fn withdraw(self) -> bool {
        lock(&CLOCK).waiting.extract_if(.., |(_, signals)| Arc::ptr_eq(signals, self.0)).count() > 0
    }
}

fn watch() {
    let mut clock = lock(&CLOCK);
    loop {
        let now = Instant::now();
        clock.waiting.extract_if(.., |(due, _)| *due <= now).for_each(|(_, signals)| signals.terminate());
        // Keeping a look that nothing needs any more spares each later query the cost of waking this thread.
        let planned = clock.next_look.filter(|&look| look > now);
        clock.next_look = clock.waiting.iter().map(|(due, _)| *due).chain(planned).min();
        clock = match clock.next_look {
            Some(look) => EARLIER.wait_timeout(clock, look - now).unwrap_or_else(PoisonError::into_inner).0,
            None => EARLIER.wait(clock).unwrap_or_else(PoisonError::into_inner),
        };
    }
}
