//! The memory and the time of this process.

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

/// Has new threads allocate from the first one's heap, which starts and grows with fewer system calls than their own.
pub fn share_one_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: sets a number.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// The bytes of memory that this process can have: the machine's, or less in a container.
pub fn available_memory() -> usize {
    static AVAILABLE: OnceLock<usize> = OnceLock::new();
    *AVAILABLE.get_or_init(|| {
        // SAFETY: asks for two numbers.
        let [pages, size] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
        let physical = usize::try_from(pages).map_or(usize::MAX, |pages| pages.saturating_mul(size as usize));
        let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        group_limit(&groups, Path::new("/sys/fs/cgroup")).map_or(physical, |limit| limit.min(physical))
    })
}

/// The processors that this process can use at once: the machine's, or fewer in a container.
pub fn processors() -> usize {
    static PROCESSORS: OnceLock<usize> = OnceLock::new();
    *PROCESSORS.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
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

/// The processor time that this process has used.
pub fn cpu_time() -> Duration {
    time_of(libc::CLOCK_PROCESS_CPUTIME_ID)
}

/// The part of [`cpu_time`] that this thread has used.
pub fn thread_time() -> Duration {
    time_of(libc::CLOCK_THREAD_CPUTIME_ID)
}

fn time_of(clock: libc::clockid_t) -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for writing. On failure it stays zero.
    unsafe { libc::clock_gettime(clock, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The part of [`cpu_time`] that the operating system has spent for this process.
pub fn system_time() -> Duration {
    // SAFETY: the structure holds only numbers, and is valid for writing. On failure it stays zero.
    let time = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage.ru_stime
    };
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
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
