//! The operating system's signals. They belong to the process, and go to the last machine that has asked for one.

use std::ffi::c_int;
use std::sync::atomic::{AtomicPtr, AtomicU64, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};

use crate::interrupt::{Interrupt, Signals};

/// The machine that receives signals, or null. A handler may be using an old one, so none is ever freed.
static RECEIVER: AtomicPtr<Signals> = AtomicPtr::new(std::ptr::null_mut());
/// The thread of the machine that has the process to itself, if one has. The process ends with that thread.
static OWNER: OnceLock<usize> = OnceLock::new();
/// The signals that abort the query, as against those that the program handles. Each set has a bit per signal.
static ABORTING: AtomicU64 = AtomicU64::new(0);
/// The signals whose default is to end the process, and for which the machine is first given time to flush its streams
/// and remove its temporary files.
static ENDING: AtomicU64 = AtomicU64::new(0);
/// The signals of [`ENDING`] whose reaction is still the default.
static WINDING_UP: AtomicU64 = AtomicU64::new(0);
/// The signals that have arrived and have not been asked about.
static ARRIVED: AtomicU64 = AtomicU64::new(0);

/// Ctrl-C.
pub const INTERRUPT: c_int = libc::SIGINT;

/// The signals that a program may handle: those that come from outside, and that the system lets a process catch.
pub const SIGNALS: &[(&str, c_int)] = &[
    ("hup", libc::SIGHUP),
    ("int", libc::SIGINT),
    ("quit", libc::SIGQUIT),
    ("usr1", libc::SIGUSR1),
    ("usr2", libc::SIGUSR2),
    ("pipe", libc::SIGPIPE),
    ("alrm", libc::SIGALRM),
    ("term", libc::SIGTERM),
    ("chld", libc::SIGCHLD),
    ("cont", libc::SIGCONT),
    ("tstp", libc::SIGTSTP),
    ("xcpu", libc::SIGXCPU),
    ("vtalrm", libc::SIGVTALRM),
    ("winch", libc::SIGWINCH),
];

/// What a signal does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reaction {
    /// What the system does by default.
    Default,
    /// Nothing.
    Ignore,
    /// Raises [`Interrupt::Abort`].
    Abort,
    /// Raises [`Interrupt::Signal`].
    Handle,
}

/// How long the machine may take to wind up.
const GRACE_SECONDS: u32 = 1;

/// Ends the process as the signal would have. A handler may call this.
pub fn die_of(signal: c_int) {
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

/// The signals that a machine has asked for. When it is dropped they get their old actions back, unless
/// another machine has taken over.
#[derive(Default)]
pub struct Subscription {
    receiver: Option<Arc<Signals>>,
    old_actions: Vec<(c_int, libc::sigaction)>,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        if self.receiver.as_ref().is_some_and(|own| std::ptr::eq(&**own, RECEIVER.load(SeqCst))) {
            for (signal, action) in &self.old_actions {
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

impl Subscription {
    /// Sets the reaction to one of [`SIGNALS`], and has signals go to `receiver` from now on.
    pub fn react(&mut self, receiver: &Arc<Signals>, signal: c_int, reaction: Reaction) {
        if !self.receiver.replace(receiver.clone()).is_some_and(|old| Arc::ptr_eq(&old, receiver)) {
            std::mem::forget(receiver.clone());
        }
        if self.old_actions.iter().all(|&(known, _)| known != signal) {
            self.old_actions.push((signal, action_of(signal)));
        }
        RECEIVER.store(Arc::as_ptr(receiver).cast_mut(), SeqCst);
        react(signal, reaction);
    }

    /// Gives this thread time to wind up when a signal asks the process to end, unless the process was started ignoring
    /// that signal. The process must end with this thread.
    pub fn delay_endings(&mut self, receiver: &Arc<Signals>) {
        // SAFETY: asks for the identity of this thread.
        OWNER.get_or_init(|| unsafe { libc::pthread_self() } as usize);
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            if action_of(signal).sa_sigaction != libc::SIG_IGN {
                ENDING.fetch_or(1 << signal, SeqCst);
                self.react(receiver, signal, Reaction::Default);
            }
        }
    }

    /// Gives those signals back to the system, as there is nothing left to wind up.
    pub fn allow_endings(&mut self, receiver: &Arc<Signals>) {
        let ending = ENDING.swap(0, SeqCst);
        for signal in (1..64).filter(|signal| ending >> signal & 1 == 1) {
            self.react(receiver, signal, Reaction::Default);
        }
    }
}

/// Whether this is the thread of a machine that has the process to itself.
pub fn owns_process() -> bool {
    // SAFETY: asks for the identity of this thread.
    OWNER.get() == Some(&(unsafe { libc::pthread_self() } as usize))
}

/// Whether a signal has arrived that is to end the process.
pub fn is_asked_to_end() -> bool {
    ARRIVED.load(SeqCst) & WINDING_UP.load(SeqCst) != 0
}

/// Whether the reaction to a signal is to wind up and end the process.
pub fn ends_process(signal: c_int) -> bool {
    WINDING_UP.load(SeqCst) >> signal & 1 == 1
}

/// Whether a signal has arrived since this was last asked.
pub fn take_signal(signal: c_int) -> bool {
    ARRIVED.fetch_and(!(1 << signal), SeqCst) >> signal & 1 == 1
}
