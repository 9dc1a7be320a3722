//! Support for *kernels*: compiled procedures that work on `i64` and `f64` alone. On an overflow or an error a kernel
//! gives up, and the ordinary procedure runs the goal from the start.

use ferrolog_platform::interrupt::Signals;
use ferrolog_platform::stack::stack_pointer;

use super::Native;

/// Why a kernel has no result.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Declined {
    /// The goal fails.
    Failed,
    /// The goal must be run again by ordinary code.
    Unsure,
}

/// Turns the `None` of a checked arithmetic step into an error, so that `?` makes the kernel give up.
pub trait Sure<T> {
    /// The answer, or else [`Declined::Unsure`].
    fn sure(self) -> Result<T, Declined>;
}

impl<T> Sure<T> for Option<T> {
    #[inline(always)]
    fn sure(self) -> Result<T, Declined> {
        self.ok_or_else(unsure)
    }
}

#[inline(always)]
fn unsure() -> Declined {
    std::hint::cold_path();
    Declined::Unsure
}

/// The checks that a kernel makes on each turn of a loop and before each recursive call.
pub trait Safepoint: Copy {
    /// Whether something outside wants the kernel to stop.
    fn is_interrupted(self) -> bool;

    /// The lowest address that the Rust stack may reach.
    fn stack_limit(self) -> usize;

    /// Counts a call, in a program that is built for profiling.
    #[inline(always)]
    fn count_call(self, _site: u32) {}

    /// Asked on each turn of a loop.
    #[inline(always)]
    fn poll(self) -> Result<(), Declined> {
        if self.is_interrupted() { Err(unsure()) } else { Ok(()) }
    }

    /// Asked before a recursive call.
    #[inline(always)]
    fn descend(self) -> Result<(), Declined> {
        if stack_pointer() < self.stack_limit() { Err(unsure()) } else { self.poll() }
    }
}

/// The safepoint of a machine: its signals, and the limit of its stack.
pub type MachineSafepoint<'a> = (&'a Signals, usize);

impl Safepoint for MachineSafepoint<'_> {
    #[inline(always)]
    fn is_interrupted(self) -> bool {
        self.0.is_interrupted()
    }

    #[inline(always)]
    fn stack_limit(self) -> usize {
        self.1
    }
}

impl Native {
    /// The safepoint for a kernel that this machine's code calls.
    #[inline(always)]
    pub fn safepoint(&self) -> MachineSafepoint<'_> {
        (&*self.m.signals, self.m.deep_stack_limit)
    }
}

/// Counts the turns of a loop that stands for recursion. Recursion without end must still run out of memory, so past a
/// depth that few machines could hold, the loop gives up.
pub struct Turns(u32);

impl Default for Turns {
    #[inline(always)]
    fn default() -> Turns {
        Turns(1 << 28)
    }
}

impl Turns {
    /// Counts one.
    #[inline(always)]
    pub fn count(&mut self) -> Result<(), Declined> {
        self.0 -= 1;
        if self.0 == 0 { Err(unsure()) } else { Ok(()) }
    }
}
