//! The operating system's signals. They belong to the process, and go to the first machine that asks for one.

use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use super::{Interrupt, Machine, Signals};

/// The machine that receives signals, and the thread that runs it.
static RECEIVER: OnceLock<(Arc<Signals>, usize)> = OnceLock::new();
/// The signals that abort the query, as against those that the program handles. Each set has a bit per signal.
static ABORTING: AtomicU64 = AtomicU64::new(0);
/// The signals whose default is to end the process, and before which the machine is to wind up.
static ENDING: AtomicU64 = AtomicU64::new(0);
/// Those among them that have that reaction at present.
static WINDING_UP: AtomicU64 = AtomicU64::new(0);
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

/// How long the machine may take to wind up.
const GRACE_SECONDS: u32 = 1;

/// Ends the process as the signal would have. A handler may call this.
fn die_of(signal: c_int) {
    // SAFETY: neither call touches memory.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}

extern "C" fn receive(signal: c_int) {
    let Some((signals, thread)) = RECEIVER.get() else { return };
    let thread = *thread as libc::pthread_t;
    // SAFETY: these functions may be called in a handler, and the machine's thread lasts as long as the program runs.
    unsafe {
        // Only a signal to the thread itself ends a system call that it is waiting in.
        if libc::pthread_self() != thread {
            libc::pthread_kill(thread, signal);
            if WINDING_UP.load(SeqCst) >> signal & 1 == 1 {
                // A machine that is busy with one huge number, or whose output is blocked, must not keep the process.
                libc::sleep(GRACE_SECONDS);
                die_of(signal);
            }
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
        let winds_up = reaction == Reaction::Default && ENDING.load(SeqCst) >> signal & 1 == 1;
        if winds_up {
            WINDING_UP.fetch_or(1 << signal, SeqCst)
        } else {
            WINDING_UP.fetch_and(!(1 << signal), SeqCst)
        };
        // SAFETY: all zeros is an action with no flags, so that waiting system calls end, and the handler does only
        // what a handler may.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = match reaction {
                Reaction::Default if !winds_up => libc::SIG_DFL,
                Reaction::Ignore => libc::SIG_IGN,
                Reaction::Default | Reaction::Abort | Reaction::Handle => receive as extern "C" fn(c_int) as usize,
            };
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }

    /// Has the signals that ask a process to end wait for [`Machine::wind_up`], unless it was started ignoring them.
    pub(crate) fn wind_up_on_signals(&mut self) {
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            // SAFETY: all zeros is an action, which the call only overwrites.
            let is_ignored = unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                libc::sigaction(signal, std::ptr::null(), &mut action);
                action.sa_sigaction == libc::SIG_IGN
            };
            if !is_ignored {
                ENDING.fetch_or(1 << signal, SeqCst);
                self.react_to_signal(signal, Reaction::Default);
            }
        }
    }

    /// Gives those signals back to the system, as there is nothing left to wind up.
    pub(crate) fn leave_signals(&mut self) {
        let ending = ENDING.swap(0, SeqCst);
        (1..64)
            .filter(|signal| ending >> signal & 1 == 1)
            .for_each(|signal| self.react_to_signal(signal, Reaction::Default));
    }

    /// Ends the process, if that is the reaction to a signal that has arrived.
    pub(crate) fn end_if_asked_by(&mut self, signal: c_int) {
        if WINDING_UP.load(SeqCst) >> signal & 1 == 1 {
            // The status will say that the output may be incomplete.
            let _ = self.wind_up();
            die_of(signal);
        }
    }

    /// Whether a signal has arrived since this was last asked.
    pub(crate) fn take_signal(&mut self, signal: c_int) -> bool {
        ARRIVED.fetch_and(!(1 << signal), SeqCst) >> signal & 1 == 1
    }
}
