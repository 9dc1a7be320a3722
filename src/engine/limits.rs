//! Stopping an engine from outside: when its time is up, or when another thread cancels.
//!
//! Both end the query as `halt/1` would, so no `catch/3` can keep it going. One thread watches the time for all
//! engines, and starts with the first limit.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use ferrolog_runtime::machine::Signals;

use crate::{Error, ErrorKind};

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stops the work of one [`Engine`](crate::Engine) from any thread.
///
/// ```
/// use ferrolog::{Engine, ErrorKind};
///
/// let mut engine = Engine::new()?;
/// let canceller = engine.canceller();
/// std::thread::spawn(move || canceller.cancel());
/// assert_eq!(engine.query("repeat, fail").holds(), Err(ErrorKind::Cancelled.into()));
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
    is_running: bool,
    is_cancelled: bool,
}

impl Canceller {
    /// Makes the work in progress, or else the next, end with [`ErrorKind::Cancelled`]. The engine stays usable.
    pub fn cancel(&self) {
        let mut state = lock(&self.0.state);
        state.is_cancelled = true;
        if state.is_running {
            self.0.signals.terminate();
        }
    }

    pub(super) fn new(signals: Arc<Signals>) -> Canceller {
        Canceller(Arc::new(Brake { signals, state: Mutex::default() }))
    }

    /// Does `work`, which cancelling or the deadline may stop. Work that `tidies_up` starts in spite of a cancellation
    /// that is waiting.
    pub(super) fn oversee<T>(
        &self,
        deadline: Option<Instant>,
        tidies_up: bool,
        work: impl FnOnce() -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Brake { signals, state } = &*self.0;
        {
            let mut state = lock(state);
            if !tidies_up && std::mem::take(&mut state.is_cancelled) {
                return Err(ErrorKind::Cancelled.into());
            }
            state.is_running = true;
        }
        let alarm = deadline.map(|due| Alarm::set(due, signals)).transpose();
        let result = alarm.as_ref().map_err(Error::clone).and_then(|_| work());
        let has_rung = alarm.ok().flatten().is_some_and(|alarm| !alarm.withdraw());
        let mut state = lock(state);
        state.is_running = false;
        signals.revive();
        result.map_err(|error| match error.kind() {
            ErrorKind::Halted(_) if std::mem::take(&mut state.is_cancelled) => ErrorKind::Cancelled.into(),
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
