//! Limits on the work of a query, for a host that runs programs which it does not trust.
//!
//! While steps are counted, code is interpreted and goes back to the driver at each call and each success. Each such
//! turn is a step. Backtracking is none, because how much there is depends on which indexes have been built. So a goal
//! takes the same number of steps on every run and on every computer.

use std::sync::atomic::Ordering;

use super::{Machine, Signals};
use crate::Fallible;

/// The multiplications of words that one operation on integers may always take.
const LEAST_WORK: usize = 1 << 24;

impl Signals {
    /// The steps that are left, if they are being counted.
    #[inline]
    pub fn steps_left(&self) -> Option<u64> {
        self.steps.load(Ordering::Relaxed).checked_sub(1)
    }

    /// Takes steps from the budget, if there is one. Running out terminates the query.
    #[inline]
    pub(crate) fn spend_steps(&self, count: u64) {
        if let Some(left) = self.steps_left() {
            self.steps.store(left.saturating_sub(count) + 1, Ordering::Relaxed);
            if left <= count {
                self.terminate();
            }
        }
    }
}

impl Machine {
    /// Gives the machine a budget of steps, or takes it away.
    #[inline]
    pub fn set_steps(&mut self, steps: Option<u64>) {
        if steps != self.signals.steps_left() {
            self.signals.steps.store(steps.map_or(0, |steps| steps.saturating_add(1)), Ordering::Relaxed);
            self.signals.request_service();
            self.database.note_metering(steps.is_some());
        }
    }

    /// What is left of that budget.
    pub fn steps_left(&self) -> Option<u64> {
        self.signals.steps_left()
    }

    /// Refuses the operations on integers that could take more than about so many nanoseconds, as nothing interrupts one.
    pub fn limit_arithmetic(&mut self, nanoseconds: Option<usize>) {
        self.evaluator.context.max_work = nanoseconds.map_or(usize::MAX, |work| work.max(LEAST_WORK));
    }

    /// Counts a step and delivers any interrupt, for a built-in whose work is not bounded by the size of its arguments.
    /// The terms that it holds stay valid.
    #[inline]
    pub(crate) fn poll(&mut self) -> Fallible<()> {
        self.signals.spend_steps(1);
        if self.signals.is_interrupted() && !self.loading_library() { self.deliver_interrupts() } else { Ok(()) }
    }
}
