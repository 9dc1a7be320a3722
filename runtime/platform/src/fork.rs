//! Copies of this process that compute for it, and can do nothing else.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsRawFd, RawFd};
use std::ptr::NonNull;
use std::sync::atomic::AtomicU64;

use crate::signal::{SIGNALS, owns_process};

/// A copy of this process. Dropping it ends the copy.
pub struct Child {
    id: libc::pid_t,
    /// What the copy writes.
    pub pipe: PipeReader,
}

impl Child {
    /// Ends the copy without waiting for that.
    pub fn kill(&self) {
        // SAFETY: the call touches no memory. The process has not been waited for, so the number is still its own.
        unsafe { libc::kill(self.id, libc::SIGKILL) };
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
        // SAFETY: the status may be null.
        while unsafe { libc::waitpid(self.id, std::ptr::null_mut(), 0) } == -1
            && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
        {}
    }
}

/// The side on which [`fork`] has returned.
pub enum Side {
    /// The original.
    Parent(Child),
    /// The copy, whose only open file is this pipe. It ends with the original, or by [`exit_at_once`].
    Child(PipeWriter),
}

/// Copies the process. That is refused unless a machine owns it, and the system can end the copy with the original.
pub fn fork() -> io::Result<Side> {
    if !cfg!(target_os = "linux") || !owns_process() {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let ((pipe, writer), parent) = (io::pipe()?, std::process::id());
    // SAFETY: the other threads of a process that a machine owns only wait for a time, a child or this thread. They
    // share nothing with the copy but the allocator, which either prepares for a fork or gives each thread its own heap.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => {
            drop(pipe);
            // Unwinding would run destructors that belong to the original.
            std::panic::set_hook(Box::new(|_| exit_at_once()));
            if isolate(writer.as_raw_fd()).is_err() || std::os::unix::process::parent_id() != parent {
                exit_at_once();
            }
            Ok(Side::Child(writer))
        }
        id => Ok(Side::Parent(Child { id, pipe })),
    }
}

/// Ties a new copy's life to the original's, leaves signals to the original, and closes every file but `kept`.
fn isolate(kept: RawFd) -> io::Result<()> {
    // SAFETY: the calls touch no memory.
    unsafe {
        #[cfg(target_os = "linux")]
        if libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) == -1 {
            return Err(io::Error::last_os_error());
        }
        for &(_, signal) in SIGNALS {
            libc::signal(signal, if signal == libc::SIGTSTP { libc::SIG_DFL } else { libc::SIG_IGN });
        }
    }
    // If memory runs out, the system should end a copy rather than the original.
    let _ = std::fs::write("/proc/self/oom_score_adj", "1000");
    let entries = std::fs::read_dir("/proc/self/fd")?;
    let open: Vec<RawFd> = entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor != kept) {
        // SAFETY: the copy opens no file from now on, so a number that something still holds names nothing.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}

/// Ends a copy without flushing or removing anything.
pub fn exit_at_once() -> ! {
    // SAFETY: the call touches no memory.
    unsafe { libc::_exit(0) }
}

/// A number that a process shares with the copies that it makes later. It starts at zero.
pub struct SharedCounter(NonNull<AtomicU64>);

// SAFETY: it owns an atomic.
unsafe impl Send for SharedCounter {}

impl SharedCounter {
    /// Makes one.
    pub fn new() -> io::Result<SharedCounter> {
        let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
        // SAFETY: a new anonymous mapping touches no existing memory.
        let mapping = unsafe { libc::mmap(std::ptr::null_mut(), size_of::<AtomicU64>(), access, flags, -1, 0) };
        let counter = NonNull::new(mapping.cast()).filter(|_| mapping != libc::MAP_FAILED);
        counter.map(SharedCounter).ok_or_else(io::Error::last_os_error)
    }
}

impl std::ops::Deref for SharedCounter {
    type Target = AtomicU64;

    fn deref(&self) -> &AtomicU64 {
        // SAFETY: the mapping is aligned, starts zeroed and lasts as long as `self`.
        unsafe { self.0.as_ref() }
    }
}

impl Drop for SharedCounter {
    fn drop(&mut self) {
        // SAFETY: this is the mapping that `new` made.
        unsafe { libc::munmap(self.0.as_ptr().cast(), size_of::<AtomicU64>()) };
    }
}
