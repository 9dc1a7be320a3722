//! The operating system's signals. They belong to the process, and go to the first machine that asks for one.

use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use super::{Interrupt, Machine, Signals};

/// The machine that receives signals, and the thread that runs it.
static RECEIVER: OnceLock<(Arc<Signals>, usize)> = OnceLock::new();
/// The signals that abort the query, as against those that the program handles. Each set has a bit per signal.
static ABORTING: AtomicU64 = AtomicU64::new(0);
/// The signals that have arrived and have not been asked about.
static ARRIVED: AtomicU64 = AtomicU64::new(0);

/// What a signal does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Reaction {
    /// What the system does by default.
    Default,
    Ignore,
    /// Raises [`Interrupt::Abort`].
    Abort,
    /// Raises [`Interrupt::Signal`].
    Handle,
}

extern "C" fn receive(signal: c_int) {
    let Some((signals, thread)) = RECEIVER.get() else { return };
    let thread = *thread as libc::pthread_t;
    // SAFETY: both functions may be called in a handler, and the machine's thread lasts as long as the program runs.
    unsafe {
        // Only a signal to the thread itself ends a system call that it is waiting in.
        if libc::pthread_self() != thread {
            libc::pthread_kill(thread, signal);
            return;
        }
    }
    ARRIVED.fetch_or(1 << signal, SeqCst);
    signals.interrupt(if ABORTING.load(SeqCst) >> signal & 1 == 1 { Interrupt::Abort } else { Interrupt::Signal });
}

impl Machine {
    /// Sets the reaction to a signal from 1 to 63 that the system lets a process catch.
    pub(crate) fn react_to_signal(&mut self, signal: c_int, reaction: Reaction) {
        // SAFETY: asks for the identity of this thread.
        RECEIVER.get_or_init(|| (self.signals(), unsafe { libc::pthread_self() } as usize));
        match reaction {
            Reaction::Abort => ABORTING.fetch_or(1 << signal, SeqCst),
            Reaction::Default | Reaction::Ignore | Reaction::Handle => ABORTING.fetch_and(!(1 << signal), SeqCst),
        };
        // SAFETY: all zeros is an action with no flags, so that waiting system calls end, and the handler does only
        // what a handler may.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = match reaction {
                Reaction::Default => libc::SIG_DFL,
                Reaction::Ignore => libc::SIG_IGN,
                Reaction::Abort | Reaction::Handle => receive as extern "C" fn(c_int) as usize,
            };
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }

    /// Whether a signal has arrived since this was last asked.
    pub(crate) fn take_signal(&mut self, signal: c_int) -> bool {
        ARRIVED.fetch_and(!(1 << signal), SeqCst) >> signal & 1 == 1
    }
}
