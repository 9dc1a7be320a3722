//! The operating system's signals. They belong to the process, and go to the last machine that has asked for one.

use std::ffi::c_int;
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use super::{Extension, Interrupt, Machine, Signals};
use crate::term::AtomMarks;

/// The machine that receives signals, or null. A handler may be using an old one, so none is ever freed.
static RECEIVER: AtomicPtr<Signals> = AtomicPtr::new(std::ptr::null_mut());
/// The thread of the machine that has the process to itself, if one has. The process ends with that thread.
static OWNER: OnceLock<usize> = OnceLock::new();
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
    // SAFETY: a receiver is never freed.
    let Some(signals) = (unsafe { RECEIVER.load(SeqCst).as_ref() }) else { return };
    // SAFETY: these functions may be called in a handler, and the owner's thread lasts as long as the process.
    unsafe {
        // Only a signal to the thread itself ends a system call that it is waiting in.
        if let Some(thread) = OWNER.get().map(|&id| id as libc::pthread_t).filter(|&id| id != libc::pthread_self()) {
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

/// Sets the reaction to a signal from 1 to 63 that the system lets a process catch.
fn react(signal: c_int, reaction: Reaction) {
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

/// A machine's hold on the signals that it has asked for. When it is dropped they get their old actions back, unless
/// another machine has taken over.
#[derive(Default)]
struct Hold(Option<Arc<Signals>>, Vec<(c_int, libc::sigaction)>);

impl Extension for Hold {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        if self.0.as_ref().is_some_and(|own| std::ptr::eq(&**own, RECEIVER.load(SeqCst))) {
            for (signal, action) in &self.1 {
                // SAFETY: the system has given this action.
                unsafe { libc::sigaction(*signal, action, std::ptr::null_mut()) };
            }
        }
    }
}

fn action_of(signal: c_int) -> libc::sigaction {
    // SAFETY: all zeros is an action, which the call only overwrites.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action
    }
}

impl Machine {
    /// Sets the reaction to a signal from 1 to 63 that the system lets a process catch.
    pub(crate) fn react_to_signal(&mut self, signal: c_int, reaction: Reaction) {
        let signals = self.signals();
        let Hold(own, actions) = self.extension();
        if own.replace(signals.clone()).is_none() {
            std::mem::forget(signals.clone());
        }
        if actions.iter().all(|&(known, _)| known != signal) {
            actions.push((signal, action_of(signal)));
        }
        RECEIVER.store(Arc::as_ptr(&signals).cast_mut(), SeqCst);
        react(signal, reaction);
    }

    /// Has the signals that ask a process to end wait for [`Machine::wind_up`], unless it was started ignoring them.
    pub(crate) fn wind_up_on_signals(&mut self) {
        // SAFETY: asks for the identity of this thread.
        OWNER.get_or_init(|| unsafe { libc::pthread_self() } as usize);
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            if action_of(signal).sa_sigaction != libc::SIG_IGN {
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

    /// Whether a signal has arrived that is to end the process.
    pub(super) fn is_asked_to_end(&self) -> bool {
        ARRIVED.load(SeqCst) & WINDING_UP.load(SeqCst) != 0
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
