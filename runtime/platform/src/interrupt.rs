//! The one word that running code polls, and the reasons that can lie behind it.

use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering};

/// How long a built-in that is waiting may go without looking for interrupts.
pub const POLL_INTERVAL: std::time::Duration = std::time::Duration::from_millis(10);

/// A request from outside the machine.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Interrupt {
    /// Throw `'$aborted'`, as for Ctrl-C.
    Abort = 1,
    /// Throw `time_limit_exceeded`.
    TimeLimit = 2,
    /// Run the goal of an alarm whose time has come.
    Alarm = 4,
    /// Run the handlers of `on_signal/3`.
    Signal = 8,
}

/// The part of a machine that other threads and signal handlers may touch.
#[derive(Default, Debug)]
pub struct Signals {
    /// Code returns to the driver when the heap top passes this. Zero makes it do so at the next poll.
    heap_limit: AtomicUsize,
    interrupts: AtomicU8,
    /// One more than the steps that are left, or zero if they are not counted. Only the machine's thread uses it.
    steps: AtomicU64,
}

/// The bit among the interrupts that [`Signals::terminate`] sets.
const TERMINATE: u8 = 128;

impl Signals {
    /// Makes every query end as if by `halt/1`, which no program can catch, until [`Signals::revive`].
    pub fn terminate(&self) {
        self.interrupts.fetch_or(TERMINATE, Ordering::SeqCst);
        self.heap_limit.store(0, Ordering::SeqCst);
    }

    /// Lets queries run again.
    pub fn revive(&self) {
        if self.is_terminated() {
            self.interrupts.fetch_and(!TERMINATE, Ordering::SeqCst);
        }
    }

    /// Whether queries are being terminated.
    #[inline]
    pub fn is_terminated(&self) -> bool {
        self.interrupts.load(Ordering::SeqCst) & TERMINATE != 0
    }

    /// Interrupts the machine at its next poll. Safe to call from a signal handler.
    pub fn interrupt(&self, interrupt: Interrupt) {
        self.interrupts.fetch_or(interrupt as u8, Ordering::SeqCst);
        self.heap_limit.store(0, Ordering::SeqCst);
    }

    /// Takes back an interrupt that has not been delivered.
    pub fn withdraw(&self, interrupt: Interrupt) {
        self.interrupts.fetch_and(!(interrupt as u8), Ordering::SeqCst);
    }

    /// Whether an interrupt is waiting, for a long-running built-in that wants to stop early.
    #[inline]
    pub fn is_interrupted(&self) -> bool {
        self.interrupts.load(Ordering::Relaxed) != 0
    }

    /// Takes back an [`Interrupt::Abort`] that is waiting, for a caller that will throw it itself.
    pub fn take_abort(&self) -> bool {
        self.interrupts.fetch_and(!(Interrupt::Abort as u8), Ordering::SeqCst) & Interrupt::Abort as u8 != 0
    }

    /// Makes running code return to the driver at its next poll.
    #[inline]
    pub fn request_service(&self) {
        self.heap_limit.store(0, Ordering::Relaxed);
    }

    /// Sets the limit, and then looks for an interrupt whose request that may have overwritten.
    #[inline]
    pub fn rearm(&self, heap_limit: usize) -> Option<Interrupt> {
        self.heap_limit.store(heap_limit, Ordering::SeqCst);
        let waiting = self.interrupts.load(Ordering::SeqCst);
        if waiting & TERMINATE != 0 {
            self.request_service();
        }
        let interrupt = [Interrupt::Abort, Interrupt::TimeLimit, Interrupt::Alarm, Interrupt::Signal]
            .into_iter()
            .find(|&kind| waiting & kind as u8 != 0)?;
        self.withdraw(interrupt);
        self.request_service();
        Some(interrupt)
    }

    /// The address that the heap top must pass for code to return to the driver.
    #[inline(always)]
    pub fn heap_limit(&self) -> usize {
        self.heap_limit.load(Ordering::Relaxed)
    }

    /// Sets a budget of steps, or takes it away.
    #[inline]
    pub fn set_steps(&self, steps: Option<u64>) {
        self.steps.store(steps.map_or(0, |steps| steps.saturating_add(1)), Ordering::Relaxed);
    }

    /// The steps that are left, if they are being counted.
    #[inline]
    pub fn steps_left(&self) -> Option<u64> {
        self.steps.load(Ordering::Relaxed).checked_sub(1)
    }

    /// Takes steps from the budget, if there is one. Running out terminates the query.
    #[inline]
    pub fn spend_steps(&self, count: u64) {
        if let Some(left) = self.steps_left() {
            self.steps.store(left.saturating_sub(count) + 1, Ordering::Relaxed);
            if left <= count {
                self.terminate();
            }
        }
    }
}
