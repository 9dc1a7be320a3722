//! The links, modes and times of files, for `library(filesex)`.

use std::fs::{self, FileTimes, OpenOptions, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Fallible, Solved, Term};

use super::files::{FILE, attempt, file_name};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$hard_link(+,+)", hard_link)
        .does(Effects::CHANGES_FILES)
        .depends_on(&[(0, Operand::File), (1, Operand::File)]),
    Builtin::det("$symbolic_link(+,+)", symbolic_link)
        .does(Effects::CHANGES_FILES)
        .depends_on(&[(0, Operand::File), (1, Operand::File)]),
    Builtin::det("$file_attributes(+,-)", attributes).does(Effects::READS_FILES).depends_on(FILE),
    Builtin::det("$set_file_mode(+,@)", set_mode).does(Effects::CHANGES_FILES).depends_on(FILE),
    Builtin::det("$set_file_times(+,@,@)", set_times).does(Effects::CHANGES_FILES).depends_on(FILE),
];

fn hard_link(m: &mut Machine, arguments: &[Term]) -> Solved {
    let old = file_name(m, arguments[0])?;
    attempt(m, arguments[1], "create", "file", |new| fs::hard_link(old, new)).map(|()| true)
}

fn symbolic_link(m: &mut Machine, arguments: &[Term]) -> Solved {
    let old = file_name(m, arguments[0])?;
    attempt(m, arguments[1], "create", "file", |new| symlink(old, new)).map(|()| true)
}

/// Gives `file(Mode, Access, Modified, Changed)`.
fn attributes(m: &mut Machine, arguments: &[Term]) -> Solved {
    let file = attempt(m, arguments[0], "access", "file", fs::metadata)?;
    let [access, modified, changed] = [file.atime(), file.mtime(), file.ctime()].map(|time| m.float(time as f64));
    let found = m.term("file", &[Term::count(file.mode() as usize & 0o7777), access, modified, changed]);
    Ok(m.unify(arguments[1], found))
}

fn set_mode(m: &mut Machine, arguments: &[Term]) -> Solved {
    let mode = Permissions::from_mode(m.expect_integer(arguments[1])? as u32);
    attempt(m, arguments[0], "chmod", "file", |name| fs::set_permissions(name, mode)).map(|()| true)
}

/// The times of the last access and the last change are whole seconds, or unbound to stay as they are.
fn set_times(m: &mut Machine, arguments: &[Term]) -> Solved {
    let mut times = FileTimes::new();
    if !arguments[1].is_var() {
        times = times.set_accessed(system_time(m, arguments[1])?);
    }
    if !arguments[2].is_var() {
        times = times.set_modified(system_time(m, arguments[2])?);
    }
    attempt(m, arguments[0], "set_time", "file", |name| {
        // Opening a named pipe only to read would wait for a writer.
        let is_ordinary = fs::metadata(&name).map(|found| found.is_file() || found.is_dir())?;
        OpenOptions::new().read(true).write(!is_ordinary).open(name)?.set_times(times)
    })
    .map(|()| true)
}

fn system_time(m: &mut Machine, stamp: Term) -> Fallible<SystemTime> {
    let seconds = m.expect_integer(stamp)?;
    let distance = Duration::from_secs(seconds.unsigned_abs());
    let time = if seconds < 0 { UNIX_EPOCH.checked_sub(distance) } else { UNIX_EPOCH.checked_add(distance) };
    time.ok_or_else(|| m.representation_error("time"))
}
