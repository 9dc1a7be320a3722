//! Environment variables and shell commands.

use std::io;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::process::{Child, Command, Stdio};

use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{Input, Mode, Output, Sink, Source, StreamId, Streams, flush_before_waiting};
use ferrolog_platform::files::home_of;
use ferrolog_term::{AtomMarks, Fallible, Solved, Term};
use rustc_hash::FxHashMap;

use super::files::{file_error, system_text};
use super::unify_atom;
use crate::prolog_flags::flag;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("getenv(+,-)", getenv).does(Effects::READS_ENVIRONMENT),
    Builtin::semidet("$home_directory(+,-)", home_directory).does(Effects::READS_ENVIRONMENT),
    Builtin::det("setenv(+,+)", setenv).does(Effects::CHANGES_ENVIRONMENT),
    Builtin::det("unsetenv(+)", setenv).does(Effects::CHANGES_ENVIRONMENT),
    Builtin::semidet("shell", interactive_shell).does(Effects::RUNS_COMMANDS.and(Effects::CHANGES_FILES)),
    Builtin::semidet("shell(+)", |m, arguments| shell(m, &[arguments[0], Term::int(0)]))
        .does(Effects::RUNS_COMMANDS.and(Effects::CHANGES_FILES)),
    Builtin::det("shell(+,-)", shell).does(Effects::RUNS_COMMANDS.and(Effects::CHANGES_FILES)),
];

/// The variables that the program has set or unset. The process's own environment is shared with other threads, so it
/// is left alone; commands get the changes when they start.
#[derive(Clone, Default)]
struct Changes(FxHashMap<String, Option<String>>);

impl Extension for Changes {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

/// The value of an environment variable.
pub(super) fn variable(m: &mut Machine, name: &str) -> Fallible<Option<String>> {
    match m.extension::<Changes>().0.get(name) {
        Some(changed) => Ok(changed.clone()),
        None => std::env::var_os(name).map(|value| system_text(m, value)).transpose(),
    }
}

fn getenv(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = m.expect_text(arguments[0])?;
    Ok(variable(m, &name)?.is_some_and(|value| unify_atom(m, arguments[1], &value)))
}

fn home_directory(m: &mut Machine, arguments: &[Term]) -> Solved {
    let user = m.expect_text(arguments[0])?;
    Ok(home_of(&user).is_some_and(|home| unify_atom(m, arguments[1], &home)))
}

fn setenv(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = m.expect_text(arguments[0])?;
    if name.is_empty() || name.contains(['=', '\0']) {
        return Err(m.domain_error("variable_name", arguments[0]));
    }
    let value = arguments.get(1).map(|&value| m.expect_text(value)).transpose()?;
    let bytes = |value: &Option<String>| 4 * size_of::<String>() + name.len() + value.as_ref().map_or(0, String::len);
    m.reserve_program_space(bytes(&value))?;
    let old = m.extension::<Changes>().0.insert(name.clone(), value);
    m.program_space.reserved -= old.as_ref().map_or(0, bytes);
    Ok(true)
}

/// Gives a command the changes that the program has made to the environment.
pub fn pass_environment(m: &mut Machine, command: &mut Command) {
    for (name, value) in &m.extension::<Changes>().0 {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
}

/// Starts a shell command, after writing out what the program has buffered.
fn start(m: &mut Machine, line: Term, input: Stdio, output: Stdio) -> Fallible<Child> {
    let shell = flag(m, "posix_shell").and_then(|shell| m.text_of(shell));
    let mut command = Command::new(shell.unwrap_or_default());
    command.arg("-c").arg(m.expect_text(line)?).stdin(input).stdout(output);
    pass_environment(m, &mut command);
    flush_before_waiting(m)?;
    command.spawn().map_err(|error| file_error(m, &error, "execute", "shell_command", line))
}

fn shell(m: &mut Machine, arguments: &[Term]) -> Solved {
    use std::os::unix::process::ExitStatusExt;
    let status = start(m, arguments[0], Stdio::inherit(), Stdio::inherit())?.wait();
    let status = status.map_err(|error| file_error(m, &error, "execute", "shell_command", arguments[0]))?;
    let code = status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1);
    Ok(m.unify(arguments[1], Term::int(code.into())))
}

fn interactive_shell(m: &mut Machine, _: &[Term]) -> Solved {
    let line = m.atom("exec \"${SHELL:-/bin/sh}\"");
    shell(m, &[line, Term::int(0)])
}

/// The command of `open(pipe(Command), ...)`. Closing the stream waits for it to end.
pub(super) struct Pipe(Child);

impl Pipe {
    pub(super) fn open(m: &mut Machine, line: Term, mode: Mode) -> Fallible<StreamId> {
        Ok(if mode == Mode::Read {
            let pipe = Pipe(start(m, line, Stdio::inherit(), Stdio::piped())?);
            let descriptor = pipe.0.stdout.as_ref().map(AsRawFd::as_raw_fd);
            let mut input = Input::new(Source::Reader(Box::new(pipe)));
            input.descriptor = descriptor;
            Streams::of_mut(m).add_input(input)
        } else {
            let pipe = Pipe(start(m, line, Stdio::piped(), Stdio::inherit())?);
            Streams::of_mut(m).add_output(Output::new(Sink::Writer(Box::new(pipe)), mode))
        })
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.stdout.as_mut().map_or(Ok(0), |output| output.read(buffer))
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.stdin.as_mut().map_or(Ok(0), |input| input.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        self.0.stdout = None;
        let _ = self.0.wait();
    }
}
