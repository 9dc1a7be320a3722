//! What the operating system offers and Rust's standard library does not.
//!
//! # Invariant
//!
//! Each call is given only buffers that outlive it, and keeps no pointer to them.

use std::ffi::{CStr, CString, c_int};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Whether this process may use a file in the ways that `mode`, such as [`libc::R_OK`], gives.
pub(crate) fn may_access(path: &str, mode: c_int) -> bool {
    // SAFETY: the module's invariant.
    CString::new(path).is_ok_and(|path| unsafe { libc::access(path.as_ptr(), mode) } == 0)
}

/// Waits at most `time` until a read would not block, and says whether that is so. A signal ends the wait.
pub(crate) fn wait_for_input(descriptor: RawFd, time: Duration) -> bool {
    let mut request = libc::pollfd { fd: descriptor, events: libc::POLLIN, revents: 0 };
    // SAFETY: the module's invariant.
    unsafe { libc::poll(&mut request, 1, time.as_millis().try_into().unwrap_or(c_int::MAX)) > 0 }
}

/// Takes a lock of the kind that SWI-Prolog takes on a whole file, unless another process is in the way.
pub(crate) fn try_lock(file: &File, is_exclusive: bool) -> io::Result<bool> {
    // SAFETY: the module's invariant. All zeros is a request for the whole file.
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
pub(crate) fn home_of(user: &str) -> Option<String> {
    let (user, mut buffer, mut found) = (CString::new(user).ok()?, vec![0; 16 << 10], std::ptr::null_mut());
    // SAFETY: the module's invariant. The entry's strings are in `buffer`, and `found` is null unless it is filled.
    unsafe {
        let mut entry: libc::passwd = std::mem::zeroed();
        libc::getpwnam_r(user.as_ptr(), &mut entry, buffer.as_mut_ptr(), buffer.len(), &mut found);
        CStr::from_ptr(found.as_ref()?.pw_dir).to_str().ok().map(str::to_owned)
    }
}

/// Has new threads allocate from the first one's heap, which starts and grows with fewer system calls than their own.
pub(crate) fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: sets a number.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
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
pub(crate) struct StandardOutput;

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

/// The bytes of memory that this process can have: the machine's, or less in a container.
pub(crate) fn available_memory() -> usize {
    static AVAILABLE: OnceLock<usize> = OnceLock::new();
    *AVAILABLE.get_or_init(|| {
        // SAFETY: asks for two numbers.
        let [pages, size] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
        let physical = usize::try_from(pages).map_or(usize::MAX, |pages| pages.saturating_mul(size as usize));
        let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        group_limit(&groups, Path::new("/sys/fs/cgroup")).map_or(physical, |limit| limit.min(physical))
    })
}

/// The least memory limit of the control groups that `groups` lists and of those above them, in version 1 or 2.
fn group_limit(groups: &str, root: &Path) -> Option<usize> {
    let files = groups.lines().filter_map(|line| match line.split_once(':')?.1.split_once(":/")? {
        ("", group) => Some((group, "", "memory.max")),
        ("memory", group) => Some((group, "memory", "memory.limit_in_bytes")),
        _ => None,
    });
    let files = files.flat_map(|(group, hierarchy, name)| {
        Path::new(group).ancestors().map(move |group| root.join(hierarchy).join(group).join(name))
    });
    files.filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_container_has_the_least_limit_of_its_groups() {
        let root = tempfile::tempdir().unwrap();
        for (file, text) in [
            ("memory.max", "max\n"),
            ("pod/memory.max", "3000\n"),
            ("pod/job/memory.max", "5000\n"),
            ("memory/memory.limit_in_bytes", "7000\n"),
        ] {
            let file = root.path().join(file);
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, text).unwrap();
        }
        let limits = ["0::/pod/job\n", "0::/\n", "4:cpu:/pod\n3:memory:/docker/unseen\n", ""];
        assert_eq!(limits.map(|groups| super::group_limit(groups, root.path())), [Some(3000), None, Some(7000), None]);
    }
}
