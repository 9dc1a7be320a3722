//! Other processes: how they start, and signals to them.

use std::ffi::c_int;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::signal::SIGNALS;

/// The signals that can be sent, beside those that a program may handle.
const OTHER_SIGNALS: &[(&str, c_int)] = &[
    ("ill", libc::SIGILL),
    ("trap", libc::SIGTRAP),
    ("abrt", libc::SIGABRT),
    ("bus", libc::SIGBUS),
    ("fpe", libc::SIGFPE),
    ("kill", libc::SIGKILL),
    ("segv", libc::SIGSEGV),
    ("stop", libc::SIGSTOP),
    ("ttin", libc::SIGTTIN),
    ("ttou", libc::SIGTTOU),
    ("urg", libc::SIGURG),
    ("xfsz", libc::SIGXFSZ),
    ("prof", libc::SIGPROF),
    ("sys", libc::SIGSYS),
];

/// The signal with a name such as `term`.
pub fn signal_number(name: &str) -> Option<c_int> {
    SIGNALS.iter().chain(OTHER_SIGNALS).find(|(known, _)| *known == name).map(|&(_, number)| number)
}

fn checked(result: c_int) -> io::Result<()> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Sends a signal to a process, or with a negative number to a group.
pub fn send_signal(target: i32, signal: c_int) -> io::Result<()> {
    // SAFETY: the call touches no memory.
    checked(unsafe { libc::kill(target, signal) })
}

/// Makes a command start a session of its own, without a terminal.
pub fn detach(command: &mut Command) {
    // SAFETY: the closure makes one system call and does not allocate.
    unsafe { command.pre_exec(|| checked(libc::setsid())) };
}

/// Makes a command run with this niceness.
pub fn set_priority(command: &mut Command, priority: c_int) {
    // SAFETY: the closure makes one system call and does not allocate.
    unsafe { command.pre_exec(move || checked(libc::setpriority(libc::PRIO_PROCESS, 0, priority))) };
}
