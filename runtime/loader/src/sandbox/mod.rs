//! Confining a program to what its host has granted.
//!
//! A built-in is judged by its row in the table of effects, on each call and however the call comes about. A row that
//! states no effects has them all, so a new built-in is refused until its row says what it does. The loader, which
//! finds files through search paths and extensions, makes its own checks.

mod folders;

use std::io;
use std::path::{Path, PathBuf};

use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::machine::Extension;
use ferrolog_engine::native::unlink_builtins;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_io::stream::{as_stream, find_stream};
use ferrolog_term::{AtomMarks, Fallible, Heap, Stop, Term, names};

use crate::Loader;

pub(crate) use folders::Folders;

/// Something beside files that a program may be granted.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Access {
    /// Running commands, which are not confined.
    Processes,
    /// Environment variables, the process's command line and the home folders of users.
    Environment,
    /// Learning and changing the working directory of the whole process.
    WorkingDirectory,
    /// Handling the signals of the whole process.
    Signals,
}

/// Each kind of access, its name in errors, and the effects that need it.
const ACCESSES: [(Access, &str, Effects); 4] = [
    (Access::Processes, "processes", Effects::RUNS_COMMANDS),
    (Access::Environment, "environment", Effects::READS_ENVIRONMENT.and(Effects::CHANGES_ENVIRONMENT)),
    (Access::WorkingDirectory, "working_directory", Effects::READS_DIRECTORY.and(Effects::CHANGES_DIRECTORY)),
    (Access::Signals, "signals", Effects::HANDLES_SIGNALS),
];
const FILES: Effects = Effects::READS_FILES.and(Effects::CHANGES_FILES);

/// What a confined program may do outside its machine.
#[derive(Clone, Default, Debug)]
pub struct Grants {
    /// The folders in which it may read.
    pub readable: Vec<PathBuf>,
    /// The folders in which it may read and write.
    pub writable: Vec<PathBuf>,
    /// All else.
    pub accesses: Vec<Access>,
}

/// The grants of a machine that is confined.
#[derive(Default)]
struct Sandbox {
    readable: Folders,
    writable: Folders,
    accesses: Vec<Access>,
}

impl Extension for Sandbox {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }
}

/// Whether some call of a built-in needs a grant.
pub fn needs_grant(builtin: &Builtin) -> bool {
    builtin.effects_at_worst().intersects(ACCESSES.iter().fold(FILES, |all, (.., effects)| all | *effects))
}

/// Stands in for each built-in that may need a grant.
fn guard(m: &mut Machine) -> Next {
    let builtin = m.guarded_builtin();
    let arguments: Vec<Term> = m.arguments[..builtin.arity()].iter().map(|argument| argument.deref()).collect();
    m.attempt(|m| admit(m, builtin, &arguments).map(|()| m.enter_guarded(builtin)))
}

/// Confines this machine for good. The error is that of a folder which cannot be found.
pub fn enter_sandbox(m: &mut Machine, Grants { readable, writable, accesses }: &Grants) -> io::Result<()> {
    let (readable, writable) = (Folders::of(readable.iter().chain(writable))?, Folders::of(writable)?);
    Loader::of_mut(m).readable = Some(readable.clone());
    *m.extension() = Sandbox { readable, writable, accesses: accesses.clone() };
    m.database.guard(needs_grant, guard);
    unlink_builtins(m, needs_grant);
    Ok(())
}

fn granted(m: &Machine) -> &Sandbox {
    m.extensions.find().expect("the guard runs only in a sandbox")
}

/// Raises a permission error unless all that a call would do has been granted.
fn admit(m: &mut Machine, builtin: &Builtin, arguments: &[Term]) -> Fallible<()> {
    let effects = builtin.effects_of(m, arguments);
    for (access, name, needing) in ACCESSES {
        if effects.intersects(needing) && !granted(m).accesses.contains(&access) {
            let name = m.atom(name);
            return Err(refusal(m, "access", "resource", name));
        }
    }
    // A command can reach any file anyway.
    if effects.intersects(FILES) && !effects.contains(Effects::RUNS_COMMANDS) {
        admit_files(m, builtin, arguments, effects.contains(Effects::CHANGES_FILES))?;
    }
    Ok(())
}

fn admit_files(m: &mut Machine, builtin: &Builtin, arguments: &[Term], changes: bool) -> Fallible<()> {
    let action = if changes { "write" } else { "read" };
    let folders = if changes { granted(m).writable.clone() } else { granted(m).readable.clone() };
    let is_name = |operand: Operand| matches!(operand, Operand::File | Operand::Source | Operand::SourceOrStream);
    let mut names = builtin.operands.iter().filter(|(_, operand)| is_name(*operand)).peekable();
    if names.peek().is_none() && !folders.contain(Path::new("/")) {
        let files = m.atom("files");
        return Err(refusal(m, action, "resource", files));
    }
    for &(position, operand) in names {
        let name = arguments[position];
        let is_stream = name == names::USER.into() || as_stream(name).is_some() || find_stream(m, name).is_some();
        if !(operand == Operand::SourceOrStream && is_stream || folders.contain(m.expect_text(name)?.as_ref())) {
            return Err(refusal(m, action, "source_sink", name));
        }
    }
    Ok(())
}

/// The error for what has not been granted.
pub(crate) fn refusal(heap: &mut Heap, action: &str, kind: &str, culprit: Term) -> Stop {
    let error = heap.permission_error(action, kind, culprit);
    heap.with_reason(error, "the sandbox does not grant it")
}
