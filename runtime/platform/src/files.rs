//! Files, standard streams and users.

use std::ffi::{CStr, CString, c_int};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use libc::{EISDIR, EMFILE, ENFILE, STDIN_FILENO};

/// A way of using a file.
#[derive(Clone, Copy, Debug)]
pub enum Permission {
    /// Knowing that it is there.
    Exist,
    /// Reading it.
    Read,
    /// Writing to it.
    Write,
    /// Running it, or looking into a folder.
    Execute,
    /// Making a file in a folder.
    Add,
}

/// Whether this process may use a file in that way.
pub fn may_access(path: &str, permission: Permission) -> bool {
    let mode = match permission {
        Permission::Exist => libc::F_OK,
        Permission::Read => libc::R_OK,
        Permission::Write => libc::W_OK,
        Permission::Execute => libc::X_OK,
        Permission::Add => libc::W_OK | libc::X_OK,
    };
    // SAFETY: the crate's invariant.
    CString::new(path).is_ok_and(|path| unsafe { libc::access(path.as_ptr(), mode) } == 0)
}

/// Waits at most `time` until a read would not block, and says whether that is so. A signal ends the wait.
pub fn wait_for_input(descriptor: RawFd, time: Duration) -> bool {
    let mut request = libc::pollfd { fd: descriptor, events: libc::POLLIN, revents: 0 };
    // SAFETY: the crate's invariant.
    unsafe { libc::poll(&mut request, 1, time.as_millis().try_into().unwrap_or(c_int::MAX)) > 0 }
}

/// Waits at most `time` until a read of some of these would not block, and returns those. A signal ends the wait.
pub fn wait_for_any_input(descriptors: &[RawFd], time: Duration) -> Vec<RawFd> {
    let mut requests: Vec<_> =
        descriptors.iter().map(|&fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 }).collect();
    let milliseconds = time.as_micros().div_ceil(1000).try_into().unwrap_or(c_int::MAX);
    // SAFETY: the crate's invariant.
    unsafe { libc::poll(requests.as_mut_ptr(), requests.len() as libc::nfds_t, milliseconds) };
    requests.iter().filter(|request| request.revents != 0).map(|request| request.fd).collect()
}

/// The rows and the columns of the terminal behind a descriptor, if there is one.
pub fn terminal_size(descriptor: RawFd) -> Option<[usize; 2]> {
    let mut size = libc::winsize { ws_row: 0, ws_col: 0, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: the crate's invariant.
    let status = unsafe { libc::ioctl(descriptor, libc::TIOCGWINSZ, &mut size) };
    (status == 0).then_some([size.ws_row.into(), size.ws_col.into()])
}

/// Takes a lock of the kind that SWI-Prolog takes on a whole file, unless another process is in the way.
pub fn try_lock(file: &File, is_exclusive: bool) -> io::Result<bool> {
    // SAFETY: the crate's invariant. All zeros is a request for the whole file.
    let status = unsafe {
        let mut request: libc::flock = std::mem::zeroed();
        request.l_type = if is_exclusive { libc::F_WRLCK } else { libc::F_RDLCK } as libc::c_short;
        libc::fcntl(file.as_raw_fd(), libc::F_SETLK, &request)
    };
    match io::Error::last_os_error() {
        _ if status == 0 => Ok(true),
        error if matches!(error.raw_os_error(), Some(libc::EACCES | libc::EAGAIN)) => Ok(false),
        error => Err(error),
    }
}

/// The home directory of a user.
pub fn home_of(user: &str) -> Option<String> {
    let (user, mut buffer, mut found) = (CString::new(user).ok()?, vec![0; 16 << 10], std::ptr::null_mut());
    // SAFETY: the crate's invariant. The entry's strings are in `buffer`, and `found` is null unless it is filled.
    unsafe {
        let mut entry: libc::passwd = std::mem::zeroed();
        libc::getpwnam_r(user.as_ptr(), &mut entry, buffer.as_mut_ptr(), buffer.len(), &mut found);
        CStr::from_ptr(found.as_ref()?.pw_dir).to_str().ok().map(str::to_owned)
    }
}

static IS_OUTPUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// Runs before `main`, because Rust's start-up code puts `/dev/null` in the place of a closed standard stream.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static CHECK_OUTPUT: extern "C" fn() = {
    extern "C" fn check() {
        // SAFETY: asks about a descriptor, open or not.
        let flags = unsafe { libc::fcntl(libc::STDOUT_FILENO, libc::F_GETFL) };
        IS_OUTPUT_CLOSED.store(flags == -1 || flags & libc::O_ACCMODE == libc::O_RDONLY, Ordering::Relaxed);
    }
    check
};

/// Standard output. Unlike Rust's, it fails if the process was started without one.
pub struct StandardOutput;

impl io::Write for StandardOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match IS_OUTPUT_CLOSED.load(Ordering::Relaxed) {
            true => Err(io::Error::from_raw_os_error(libc::EBADF)),
            false => io::stdout().write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
