//! The one word that running code polls, and the reasons that can lie behind it.

use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering};

use super::Machine;

/// How long a built-in that is waiting may go without looking for interrupts.
pub(crate) const NAP: std::time::Duration = std::time::Duration::from_millis(10);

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
    pub(super) steps: AtomicU64,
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

    pub(super) fn is_terminated(&self) -> bool {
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
    pub(crate) fn take_abort(&self) -> bool {
        self.interrupts.fetch_and(!(Interrupt::Abort as u8), Ordering::SeqCst) & Interrupt::Abort as u8 != 0
    }

    #[inline]
    pub(crate) fn request_service(&self) {
        self.heap_limit.store(0, Ordering::Relaxed);
    }

    /// Sets the limit, and then looks for an interrupt whose request that may have overwritten.
    pub(super) fn rearm(&self, heap_limit: usize) -> Option<Interrupt> {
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
}

/// Roughly the top of the Rust stack, which grows downwards.
#[inline(always)]
pub fn stack_pointer() -> usize {
    let pointer: usize;
    // Taking the address of a local would do, but stops the optimiser from turning calls into jumps.
    #[cfg(target_arch = "x86_64")]
    // SAFETY: reads a register.
    unsafe {
        std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags, pure));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: reads a register.
    unsafe {
        std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags, pure));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    {
        let local = 0_u8;
        pointer = &raw const local as usize;
    }
    pointer
}

impl Machine {
    /// Whether the driver has work to do: a collection, woken goals or an interrupt. Every loop asks.
    #[inline(always)]
    pub fn should_yield(&self) -> bool {
        self.heap_top as usize > self.signals.heap_limit.load(Ordering::Relaxed)
    }

    /// Whether direct code must escape rather than make a recursive call.
    #[inline(always)]
    pub fn should_escape(&self) -> bool {
        self.should_yield() || stack_pointer() < self.deep_stack_limit
    }

    /// Whether a block must go through the driver rather than make a recursive call.
    #[inline(always)]
    pub fn should_bounce(&self) -> bool {
        self.should_yield() || stack_pointer() < self.shallow_stack_limit
    }
}
