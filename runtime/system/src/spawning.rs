//! Starting a process. Its arguments go to the system as they are, and no shell sees them.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::process::{Command, Stdio};

use ferrolog_builtins::{file_error, pass_environment};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{
    Content, Direction, Input, Mode, Output, Sink, Source, StreamId, Streams, flush_before_waiting, stream_for,
    stream_term,
};
use ferrolog_platform::children::{detach, set_priority};
use ferrolog_term::{Fallible, Solved, Term};

use crate::children::{OVERHEAD, adopt, require_success};

pub(crate) const BUILTINS: &[Builtin] = &[Builtin::det("$process_create(+,?)", create)
    .does(Effects::RUNS_COMMANDS.and(Effects::CHANGES_FILES).and(Effects::STATE))];

/// A process that is about to start.
struct Launch {
    program: Term,
    command: Command,
    pipes: Vec<Pipe>,
    /// The variable for its id, if the program is going to wait for it.
    id: Option<Term>,
}

/// A pipe to or from the child.
struct Pipe {
    /// The variable for its stream.
    stream: Term,
    /// Which way the program uses it.
    direction: Direction,
    ours: File,
    theirs: OwnedFd,
}

/// The name and the arguments of a setting.
fn parts(m: &mut Machine, setting: Term) -> Fallible<(String, Vec<Term>)> {
    let name = m.expect_callable(setting)?.name();
    let arguments = if setting.is_compound() { setting.arguments().map(Term::deref).collect() } else { Vec::new() };
    Ok((m.atoms.name(name).to_owned(), arguments))
}

/// Another descriptor for what a stream reads or writes, if it has one.
fn descriptor_of(m: &mut Machine, id: StreamId) -> Option<io::Result<OwnedFd>> {
    let streams = Streams::of_mut(m);
    Some(match id {
        StreamId::INPUT => io::stdin().as_fd().try_clone_to_owned(),
        StreamId::OUTPUT => io::stdout().as_fd().try_clone_to_owned(),
        StreamId::ERROR => io::stderr().as_fd().try_clone_to_owned(),
        _ if streams.input(id).is_some() => streams.input(id)?.file()?.as_fd().try_clone_to_owned(),
        _ => streams.output(id)?.file()?.as_fd().try_clone_to_owned(),
    })
}

impl Launch {
    fn apply(&mut self, m: &mut Machine, setting: Term) -> Fallible<()> {
        let (name, arguments) = parts(m, setting)?;
        match (&*name, &arguments[..]) {
            ("argument", &[text]) => _ = self.command.arg(m.expect_text(text)?),
            ("cwd", &[folder]) => _ = self.command.current_dir(m.expect_text(folder)?),
            ("no_variables", []) => _ = self.command.env_clear(),
            ("variable", &[name, value]) => _ = self.command.env(m.expect_text(name)?, m.expect_text(value)?),
            ("detached", []) => detach(&mut self.command),
            ("priority", &[priority]) => {
                set_priority(&mut self.command, m.expect_integer(priority)?.clamp(-20, 19) as i32)
            }
            ("process", &[id]) if id.is_var() => self.id = Some(id),
            ("process", &[id]) => return Err(m.uninstantiation_error(id)),
            ("stdin", &[target]) => {
                let end = self.connect(m, StreamId::INPUT, target)?;
                self.command.stdin(end);
            }
            ("stdout", &[target]) => {
                let end = self.connect(m, StreamId::OUTPUT, target)?;
                self.command.stdout(end);
            }
            ("stderr", &[target]) => {
                let end = self.connect(m, StreamId::ERROR, target)?;
                self.command.stderr(end);
            }
            _ => return Err(m.domain_error("process_option", setting)),
        }
        Ok(())
    }

    /// What the child gets as one of its standard streams.
    fn connect(&mut self, m: &mut Machine, standard: StreamId, target: Term) -> Fallible<Stdio> {
        let (theirs, ours) = match standard {
            StreamId::INPUT => (Direction::Input, Direction::Output),
            _ => (Direction::Output, Direction::Input),
        };
        let (name, arguments) = parts(m, target)?;
        let descriptor = match (&*name, &arguments[..]) {
            ("null", []) => return Ok(Stdio::null()),
            ("std", []) => {
                let id = Streams::of(m).user(standard);
                let Some(descriptor) = descriptor_of(m, id).filter(|_| id != standard) else {
                    return Ok(Stdio::inherit());
                };
                descriptor
            }
            ("stream", &[stream]) => {
                let id = stream_for(m, Some(stream), theirs, Content::Any)?;
                descriptor_of(m, id).ok_or_else(|| m.domain_error("file_stream", stream))?
            }
            ("pipe", &[stream]) if stream.is_var() => self.pipe(stream, ours),
            ("pipe", &[stream]) => return Err(m.uninstantiation_error(stream)),
            _ => return Err(m.domain_error("process_stream", target)),
        };
        descriptor.map(Stdio::from).map_err(|error| file_error(m, &error, "execute", "source_sink", self.program))
    }

    /// The child's end of the pipe for a variable. Its output and its errors may share one.
    fn pipe(&mut self, stream: Term, direction: Direction) -> io::Result<OwnedFd> {
        if let Some(pipe) = self.pipes.iter().find(|pipe| pipe.stream == stream && pipe.direction == direction) {
            return pipe.theirs.try_clone();
        }
        let (reader, writer) = io::pipe()?;
        let (ours, theirs): (OwnedFd, OwnedFd) = match direction {
            Direction::Input => (reader.into(), writer.into()),
            Direction::Output => (writer.into(), reader.into()),
        };
        self.pipes.push(Pipe { stream, direction, ours: ours.into(), theirs: theirs.try_clone()? });
        Ok(theirs)
    }
}

impl Pipe {
    /// Makes a stream of the program's end, and closes the other.
    fn open(self, m: &mut Machine) -> StreamId {
        if self.direction == Direction::Output {
            return Streams::of_mut(m).add_output(Output::new(Sink::File(self.ours), Mode::Write));
        }
        let descriptor = self.ours.as_raw_fd();
        let mut input = Input::new(Source::File(self.ours));
        input.descriptor = Some(descriptor);
        Streams::of_mut(m).add_input(input)
    }
}

/// `'$process_create'(+Program, +Settings)`.
fn create(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (program, name) = (arguments[0], m.expect_text(arguments[0])?);
    let mut launch = Launch { program, command: Command::new(&name), pipes: Vec::new(), id: None };
    pass_environment(m, &mut launch.command);
    m.expect_list(arguments[1])?.try_for_each(|setting| launch.apply(m, setting.deref()))?;
    let Launch { mut command, pipes, id: wanted_id, .. } = launch;
    let variables: Vec<Term> = pipes.iter().map(|pipe| pipe.stream).chain(wanted_id).collect();
    if (1..variables.len()).any(|index| variables[..index].contains(&variables[index])) {
        return Err(m.domain_error("distinct_variables", arguments[1]));
    }
    m.ensure_program_space(OVERHEAD)?;
    flush_before_waiting(m)?;
    let child = command.spawn().map_err(|error| file_error(m, &error, "execute", "source_sink", program))?;
    // The command holds the child's ends of the pipes, which would keep a reader waiting for ever.
    drop(command);
    let id = adopt(m, child, name);
    let streams: Vec<StreamId> = pipes.into_iter().map(|pipe| pipe.open(m)).collect();
    let values: Vec<Term> = streams.iter().copied().map(stream_term).chain([Term::int(id.into())]).collect();
    if wanted_id.is_none() {
        require_success(m, id, streams)?;
    }
    Ok(variables.into_iter().zip(values).all(|(variable, value)| m.unify(variable, value)))
}
