//! Files, directories and their names. `library(filesex)` builds on these.

use std::ffi::OsString;
use std::fs::Metadata;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::{fs, io};

use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::system_message;
use ferrolog_platform::files::{EMFILE, ENFILE, Permission, may_access};
use ferrolog_platform::sorting::sort;
use ferrolog_term::{Fallible, Heap, Solved, Stop, Term};

use super::temporary::forget_temporary_file;
use super::unify_atom;

pub(super) const FILE: &[(usize, Operand)] = &[(0, Operand::File)];
const FILES: &[(usize, Operand)] = &[(0, Operand::File), (1, Operand::File)];

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("exists_file(+)", |m, arguments| Ok(Path::new(&file_name(m, arguments[0])?).is_file()))
        .does(Effects::READS_FILES)
        .depends_on(FILE),
    Builtin::semidet("exists_directory(+)", |m, arguments| Ok(Path::new(&file_name(m, arguments[0])?).is_dir()))
        .does(Effects::READS_FILES)
        .depends_on(FILE),
    Builtin::semidet("access_file(+,+)", access_file).does(Effects::READS_FILES).depends_on(FILE),
    Builtin::semidet("same_file(+,+)", same_file).does(Effects::READS_FILES).depends_on(FILES),
    Builtin::det("size_file(+,-)", |m, arguments| measure(m, arguments, |m, file| m.integer(file.len() as i64)))
        .does(Effects::READS_FILES)
        .depends_on(FILE),
    Builtin::det("time_file(+,-)", |m, arguments| {
        measure(m, arguments, |m, file| m.float(file.mtime() as f64 + file.mtime_nsec() as f64 / 1e9))
    })
    .does(Effects::READS_FILES)
    .depends_on(FILE),
    Builtin::semidet("read_link(+,-,-)", read_link).does(Effects::READS_FILES).depends_on(FILE),
    Builtin::det("delete_file(+)", delete_file).does(Effects::CHANGES_FILES).depends_on(FILE),
    Builtin::det("rename_file(+,+)", |m, arguments| {
        let new = file_name(m, arguments[1])?;
        change(m, arguments[0], "rename", "file", |old| fs::rename(old, new))
    })
    .does(Effects::CHANGES_FILES)
    .depends_on(FILES),
    Builtin::det("make_directory(+)", |m, arguments| change(m, arguments[0], "create", "directory", fs::create_dir))
        .does(Effects::CHANGES_FILES)
        .depends_on(FILE),
    Builtin::det("delete_directory(+)", |m, arguments| change(m, arguments[0], "delete", "directory", fs::remove_dir))
        .does(Effects::CHANGES_FILES)
        .depends_on(FILE),
    Builtin::det("directory_files(+,-)", directory_files).does(Effects::READS_FILES).depends_on(FILE),
    Builtin::det("working_directory(-,+)", working_directory)
        .does(Effects::READS_DIRECTORY)
        .depends_on(&[(1, Operand::Directory)]),
    Builtin::det("absolute_file_name(+,-)", absolute_file_name).does(Effects::READS_FILES).depends_on(FILE),
    Builtin::semidet("is_absolute_file_name(@)", |m, arguments| {
        Ok(m.any_text(arguments[0]).is_some_and(|name| name.starts_with('/') || has_scheme(&name)))
    })
    .pure(),
    Builtin::det("file_base_name(+,-)", |m, arguments| name_part(m, arguments, |name| split_name(name).1)).pure(),
    Builtin::det("file_directory_name(+,-)", |m, arguments| name_part(m, arguments, |name| split_name(name).0)).pure(),
    Builtin::det("prolog_to_os_filename(-,-)", |m, arguments| Ok(m.unify(arguments[0], arguments[1]))).pure(),
    Builtin::semidet("file_name_extension(-,-,-)", file_name_extension).pure(),
];

/// The name of a file that `term` must be.
pub(super) fn file_name(heap: &mut Heap, term: Term) -> Fallible<String> {
    if term.is_number() { Err(heap.type_error("text", term)) } else { heap.expect_text(term) }
}

/// A name from the system as text. One that is not UTF-8 is an error, as any text for it would name something else.
pub(crate) fn system_text(heap: &mut Heap, name: impl Into<OsString>) -> Fallible<String> {
    name.into().into_string().map_err(|name| {
        let error = heap.error("syntax_error", &["illegal_multibyte_sequence"], &[]);
        heap.with_reason(error, &format!("{name:?} is not UTF-8"))
    })
}

fn has_scheme(name: &str) -> bool {
    name.split_once("://")
        .is_some_and(|(scheme, _)| scheme.len() > 1 && scheme.bytes().all(|it| it.is_ascii_lowercase()))
}

/// The exception for an action on `culprit` that the system has refused.
pub fn file_error(heap: &mut Heap, error: &io::Error, action: &str, kind: &str, culprit: Term) -> Stop {
    let stop = match (error.kind(), error.raw_os_error()) {
        (ErrorKind::NotFound | ErrorKind::NotADirectory, _) => heap.existence_error(kind, culprit),
        (ErrorKind::InvalidFilename, _) => heap.representation_error("max_path_length"),
        (ErrorKind::InvalidInput, None) => heap.domain_error("file_name", culprit),
        (ErrorKind::StorageFull | ErrorKind::QuotaExceeded, _) => heap.resource_error("disk_space"),
        (_, Some(EMFILE | ENFILE)) => heap.resource_error("max_files"),
        _ => heap.permission_error(action, kind, culprit),
    };
    heap.with_reason(stop, &system_message(error))
}

/// Does something with the file that `term` names.
pub(super) fn attempt<T>(
    heap: &mut Heap,
    term: Term,
    action: &str,
    kind: &str,
    act: impl FnOnce(String) -> io::Result<T>,
) -> Fallible<T> {
    act(file_name(heap, term)?).map_err(|error| file_error(heap, &error, action, kind, term))
}

fn change(heap: &mut Heap, term: Term, action: &str, kind: &str, act: impl FnOnce(String) -> io::Result<()>) -> Solved {
    attempt(heap, term, action, kind, act).map(|()| true)
}

fn measure(m: &mut Machine, arguments: &[Term], value: fn(&mut Machine, Metadata) -> Term) -> Solved {
    let value = attempt(m, arguments[0], "access", "file", fs::metadata).map(|file| value(m, file))?;
    Ok(m.unify(arguments[1], value))
}

fn delete_file(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = attempt(m, arguments[0], "delete", "file", |name| fs::remove_file(&name).map(|()| name))?;
    forget_temporary_file(m, &name);
    Ok(true)
}

fn access_file(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (name, mode) = (file_name(m, arguments[0])?, m.expect_atom(arguments[1])?);
    let is_new = || !name.is_empty() && fs::metadata(&name).is_err_and(|error| error.kind() == ErrorKind::NotFound);
    Ok(match m.atoms.name(mode) {
        "none" => true,
        "exist" => may_access(&name, Permission::Exist),
        "read" => may_access(&name, Permission::Read),
        "write" | "append" | "update" if is_new() => may_access(split_name(&name).0, Permission::Add),
        "write" | "append" | "update" => may_access(&name, Permission::Write),
        "execute" | "search" => may_access(&name, Permission::Execute),
        _ => return Err(m.domain_error("io_mode", arguments[1])),
    })
}

fn same_file(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (first, second) = (file_name(m, arguments[0])?, file_name(m, arguments[1])?);
    let identity = |name: &str| fs::metadata(name).ok().map(|file| (file.dev(), file.ino()));
    Ok(first == second || identity(&first).is_some_and(|first| Some(first) == identity(&second)))
}

fn read_link(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = file_name(m, arguments[0])?;
    let Ok(link) = fs::read_link(&name) else { return Ok(false) };
    let target = fs::canonicalize(&name).unwrap_or_else(|_| Path::new(split_name(&name).0).join(&link));
    let (link, target) = (system_text(m, link)?, system_text(m, target)?);
    Ok(unify_atom(m, arguments[1], &link) && unify_atom(m, arguments[2], &target))
}

/// Lists a directory in the order of the names, which start with `.` and `..`.
fn directory_files(m: &mut Machine, arguments: &[Term]) -> Solved {
    let names: Vec<OsString> = attempt(m, arguments[0], "read", "file", |name| {
        fs::read_dir(name)?.map(|entry| Ok(entry?.file_name())).collect()
    })?;
    let mut names = names.into_iter().map(|name| system_text(m, name)).collect::<Fallible<Vec<_>>>()?;
    sort(&mut names);
    m.ensure_room(2 * names.len())?;
    let list =
        m.map_list([".", ".."].into_iter().chain(names.iter().map(String::as_str)), Term::NIL, |m, atom| m.atom(atom));
    Ok(m.unify(arguments[1], list))
}

/// The working directory, ending in a slash.
fn current_directory(heap: &mut Heap) -> Fallible<String> {
    let here = heap.atom(".");
    let path = attempt(heap, here, "access", "directory", |_| std::env::current_dir())?;
    Ok(format!("{}/", system_text(heap, path)?.trim_end_matches('/')))
}

fn working_directory(m: &mut Machine, arguments: &[Term]) -> Solved {
    let old = current_directory(m)?;
    let enter = |new: String| if new.is_empty() { Ok(()) } else { std::env::set_current_dir(new) };
    Ok(unify_atom(m, arguments[0], &old) && change(m, arguments[1], "enter", "directory", enter)?)
}

/// Resolves `.` and `..` by the name alone.
fn absolute_file_name(m: &mut Machine, arguments: &[Term]) -> Solved {
    if arguments[0].is_compound() && !arguments[0].is_cons() {
        return Err(Stop::Call(m.term("absolute_file_name", &[arguments[0], arguments[1], Term::NIL])));
    }
    let name = file_name(m, arguments[0])?;
    let whole = if name.starts_with('/') { name.clone() } else { current_directory(m)? + &name };
    let mut segments = Vec::new();
    for segment in whole.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    if name.ends_with('/') {
        segments.push("");
    }
    Ok(unify_atom(m, arguments[1], &format!("/{}", segments.join("/"))))
}

/// The directory and the last segment of a name.
fn split_name(name: &str) -> (&str, &str) {
    match name.trim_end_matches('/').rsplit_once('/') {
        Some((directory, base)) => {
            (Some(directory.trim_end_matches('/')).filter(|rest| !rest.is_empty()).unwrap_or("/"), base)
        }
        None if name.starts_with('/') => ("/", "/"),
        None => (".", name.trim_end_matches('/')),
    }
}

fn name_part(m: &mut Machine, arguments: &[Term], part: fn(&str) -> &str) -> Solved {
    let name = m.expect_text(arguments[0])?;
    Ok(unify_atom(m, arguments[1], part(&name)))
}

fn file_name_extension(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (base, extension, whole) = (arguments[0], arguments[1], arguments[2]);
    let suffix = |m: &mut Machine| -> Fallible<String> {
        let text = m.expect_text(extension)?;
        Ok(if text.is_empty() || text.starts_with('.') { text } else { format!(".{text}") })
    };
    if whole.is_var() {
        let (name, suffix) = (m.expect_text(base)?, suffix(m)?);
        return Ok(unify_atom(m, whole, &format!("{}{suffix}", name.strip_suffix(&suffix).unwrap_or(&name))));
    }
    let name = m.expect_text(whole)?;
    if !extension.is_var() {
        return Ok(name.strip_suffix(&suffix(m)?).is_some_and(|stem| unify_atom(m, base, stem)));
    }
    let (stem, ending) = name.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')).unwrap_or((&name, ""));
    Ok(unify_atom(m, base, stem) && unify_atom(m, extension, ending))
}
