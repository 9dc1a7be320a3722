//! Limits on the work of a query, for a host that runs programs which it does not trust.
//!
//! While steps are counted, code is interpreted and goes back to the driver at each call and each success. Each such
//! turn is a step. Backtracking is none, because how much there is depends on which indexes have been built. So a goal
//! takes the same number of steps on every run and on every computer.

use ferrolog_term::Fallible;

use super::Machine;

/// The multiplications of words that one operation on integers may always take.
const LEAST_WORK: usize = 1 << 24;

impl Machine {
    /// Gives the machine a budget of steps, or takes it away.
    #[inline]
    pub fn set_steps(&mut self, steps: Option<u64>) {
        if steps != self.signals.steps_left() {
            self.signals.set_steps(steps);
            self.signals.request_service();
            self.database.note_metering(steps.is_some());
        }
    }

    /// What is left of that budget.
    pub fn steps_left(&self) -> Option<u64> {
        self.signals.steps_left()
    }

    /// Refuses the operations on integers that could take more than about so many nanoseconds, as nothing interrupts
    /// one.
    pub fn limit_arithmetic(&mut self, nanoseconds: Option<usize>) {
        self.arithmetic.max_work = nanoseconds.map_or(usize::MAX, |work| work.max(LEAST_WORK));
    }

    /// Counts a step and delivers any interrupt, for a built-in whose work is not bounded by the size of its arguments.
    /// The terms that it holds stay valid.
    #[inline]
    pub fn poll(&mut self) -> Fallible<()> {
        self.signals.spend_steps(1);
        if self.signals.is_interrupted() && !self.loading_library() { self.deliver_interrupts() } else { Ok(()) }
    }
}
