//! Opening, selecting, flushing and closing streams, in ISO's way and in Edinburgh's.

use std::fs::{File, OpenOptions};
use std::io;
use std::io::{IsTerminal, Seek};
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;

use ferrolog_engine::effects::{Effects, Operand};
use ferrolog_engine::flags::changed_flag;
use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Dialect, Machine};
use ferrolog_io::stream::{
    Buffering, Content, Direction, EofAction, Input, Mode, Output, Sink, Source, StreamId, Streams, as_stream,
    expect_stream, find_stream, put_text, stream_error, stream_for, stream_term, with_input, with_output,
};
use ferrolog_platform::files::{EISDIR, try_lock};
use ferrolog_platform::interrupt::POLL_INTERVAL;
use ferrolog_term::{AtomMarks, Fallible, Heap, Solved, Term, names};

use super::environment::Pipe;
use super::files::{file_error, file_name};
use super::properties::{MODES, StreamSetting};
use crate::options::{Setting, meaning_of, settings};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("open(+,+,-)", open).does(Effects::STATE).depends_on(&[(0, Operand::Source), (1, Operand::Mode)]),
    Builtin::semidet("open(+,+,-,+)", open)
        .does(Effects::STATE)
        .depends_on(&[(0, Operand::Source), (1, Operand::Mode)]),
    Builtin::det("open_string(+,-)", open_string).does(Effects::STATE),
    Builtin::det("open_null_stream(-)", open_null_stream).does(Effects::STATE),
    Builtin::det("close(+)", close).does(Effects::STATE),
    Builtin::det("close(+,+)", close).does(Effects::STATE),
    Builtin::det("flush_output", flush_output).does(Effects::WRITES),
    Builtin::det("flush_output(+)", flush_output).does(Effects::WRITES),
    Builtin::det("ttyflush", |m, _| flush(m, Streams::of(m).user(StreamId::OUTPUT))).does(Effects::WRITES),
    Builtin::det("current_input(-)", |m, arguments| current(m, arguments[0], Streams::of(m).current_input))
        .does(Effects::READS_STATE),
    Builtin::det("current_output(-)", |m, arguments| current(m, arguments[0], Streams::of(m).current_output))
        .does(Effects::READS_STATE),
    Builtin::det("set_input(+)", |m, arguments| select(m, arguments[0], Direction::Input)).does(Effects::STATE),
    Builtin::det("set_output(+)", |m, arguments| select(m, arguments[0], Direction::Output)).does(Effects::STATE),
    Builtin::semidet("see(+)", |m, arguments| redirect(m, arguments[0], Mode::Read))
        .does(Effects::STATE.and(Effects::READS_FILES))
        .depends_on(&[(0, Operand::SourceOrStream)]),
    Builtin::semidet("tell(+)", |m, arguments| redirect(m, arguments[0], Mode::Write))
        .does(Effects::STATE.and(Effects::CHANGES_FILES))
        .depends_on(&[(0, Operand::SourceOrStream)]),
    Builtin::semidet("append(+)", |m, arguments| redirect(m, arguments[0], Mode::Append))
        .does(Effects::STATE.and(Effects::CHANGES_FILES))
        .depends_on(&[(0, Operand::SourceOrStream)]),
    Builtin::det("seeing(-)", |m, arguments| redirection(m, arguments[0], Direction::Input)).does(Effects::READS_STATE),
    Builtin::det("telling(-)", |m, arguments| redirection(m, arguments[0], Direction::Output))
        .does(Effects::READS_STATE),
    Builtin::det("seen", |m, _| end_redirection(m, Direction::Input)).does(Effects::STATE),
    Builtin::det("told", |m, _| end_redirection(m, Direction::Output)).does(Effects::STATE),
    Builtin::det("prompt(-,+)", prompt).does(Effects::STATE),
    Builtin::det("prompt1(+)", prompt1).does(Effects::STATE),
];

/// For each kind of lock, whether it is exclusive.
const LOCKS: &[(&str, Option<bool>)] =
    &[("none", None), ("read", Some(false)), ("shared", Some(false)), ("write", Some(true)), ("exclusive", Some(true))];
const PERMISSIONS: &[(&str, u32)] =
    &[("read", 0o444), ("write", 0o222), ("execute", 0o111), ("default", 0o666), ("all", 0o777)];

/// What the option list of `open/4` asks for.
#[derive(Default)]
struct Opening {
    stream_settings: Vec<StreamSetting>,
    reposition: bool,
    bom: Option<bool>,
    /// The permissions of a new file.
    permissions: Option<u32>,
    /// Whether the lock is exclusive, if there is to be one.
    lock: Option<bool>,
    /// Whether a lock that another process holds is an error.
    fails_if_locked: bool,
}

impl Opening {
    fn add(&mut self, m: &mut Machine, setting: &Setting) -> Fallible<()> {
        match (&*setting.name, StreamSetting::parse(m, setting)?) {
            (_, Some(StreamSetting::Alias(alias))) if Streams::of(m).find(&alias).is_some() => {
                let culprit = m.term("alias", &[setting.value]);
                return Err(m.permission_error("open", "source_sink", culprit));
            }
            // The type brings an encoding, which must not replace one that is named.
            (_, Some(stream_setting @ StreamSetting::Binary(_))) => self.stream_settings.insert(0, stream_setting),
            (_, Some(stream_setting)) => self.stream_settings.push(stream_setting),
            ("reposition", None) => self.reposition = setting.flag(m)?,
            ("bom", None) => self.bom = Some(setting.flag(m)?),
            ("create", None) => {
                let words = m.expect_list(setting.value)?.filter_map(Term::as_atom);
                let permissions = words.filter_map(|word| meaning_of(PERMISSIONS, m.atoms.name(word)));
                self.permissions = Some(permissions.fold(0, |all, some| all | some));
            }
            ("lock", None) => self.lock = setting.choice(m, LOCKS)?,
            ("wait", None) => self.fails_if_locked = !setting.flag(m)?,
            ("locale", None) => setting.only(m, "default")?,
            // An abort closes no stream.
            ("close_on_abort", None) => _ = setting.flag(m)?,
            (_, None) => setting.unknown(m)?,
        }
        Ok(())
    }

    /// Gives nothing if the system refuses the file and the flag `fileerrors` is false.
    fn open(self, m: &mut Machine, source: Term, mode: Mode) -> Fallible<Option<StreamId>> {
        m.ensure_program_space(0)?;
        let id = match m.atoms.lookup("pipe").and_then(|pipe| source.as_struct(pipe)) {
            Some([command]) => Some(Pipe::open(m, command, mode)?),
            None => self.open_file(m, source, mode)?,
        };
        let Some(id) = id else { return Ok(None) };
        let is_file = Streams::of_mut(m).state(id).is_some_and(|state| state.reposition);
        if self.reposition && (!is_file || mode == Mode::Append) {
            let _ = Streams::of_mut(m).close(id);
            let culprit = m.term("reposition", &[names::TRUE.into()]);
            return Err(m.permission_error("open", "source_sink", culprit));
        }
        let may_be_marked = self.stream_settings.iter().all(|stream_setting| match *stream_setting {
            StreamSetting::Encoding(encoding) => encoding.is_unicode(),
            StreamSetting::Binary(binary) => !binary,
            _ => true,
        });
        StreamSetting::apply_all(m, id, self.stream_settings);
        match Streams::of_mut(m).output(id) {
            Some(output) if self.bom == Some(true) => output.put_byte_order_mark(),
            None if self.bom.unwrap_or(is_file && may_be_marked) => {
                with_input(m, id, |reading| reading.detect_encoding())?
            }
            _ => {}
        }
        Ok(Some(id))
    }

    fn open_file(&self, m: &mut Machine, source: Term, mode: Mode) -> Fallible<Option<StreamId>> {
        let name = file_name(m, source).map_err(|_| m.domain_error("source_sink", source))?;
        let refused =
            |m: &mut Machine, action: &str, error: io::Error| file_error(m, &error, action, "source_sink", source);
        let mut options = OpenOptions::new();
        options.read(mode == Mode::Read).write(mode != Mode::Read).create(mode != Mode::Read);
        options.append(mode == Mode::Append).mode(self.permissions.unwrap_or(0o666));
        // The file is truncated only once the lock is held, so that it is not emptied while another process has it
        // locked.
        options.truncate(mode == Mode::Write && self.lock.is_none());
        let unopened = |m: &mut Machine, error: io::Error| match changed_flag(m, "fileerrors") {
            Some(value) if value == names::FALSE.into() => Ok(None),
            _ => Err(refused(m, "open", error)),
        };
        let file = match options.open(&name) {
            Ok(file) => file,
            Err(error) => return unopened(m, error),
        };
        if let Some(is_exclusive) = self.lock {
            while !try_lock(&file, is_exclusive).map_err(|error| refused(m, "lock", error))? {
                if self.fails_if_locked {
                    return Err(m.permission_error("lock", "source_sink", source));
                }
                std::thread::sleep(POLL_INTERVAL);
                m.deliver_interrupts()?;
            }
            if mode == Mode::Write && file.metadata().is_ok_and(|metadata| metadata.is_file()) {
                file.set_len(0).map_err(|error| refused(m, "open", error))?;
            }
        }
        add_file(m, file, name, mode).map(Some).or_else(|error| unopened(m, error))
    }
}

/// Makes a stream of an open file.
pub(super) fn add_file(m: &mut Machine, mut file: File, name: String, mode: Mode) -> io::Result<StreamId> {
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::Error::from_raw_os_error(EISDIR));
    }
    let terminal = !metadata.is_file() && file.is_terminal();
    let start = if mode == Mode::Append && metadata.is_file() { file.seek(io::SeekFrom::End(0))? } else { 0 };
    let id = if mode == Mode::Read {
        let descriptor = (!metadata.is_file()).then(|| file.as_raw_fd());
        let mut input = Input::new(Source::File(file));
        input.descriptor = descriptor;
        if m.flags.dialect == Dialect::Iso {
            input.eof_action = EofAction::Error;
        }
        Streams::of_mut(m).add_input(input)
    } else {
        let mut output = Output::new(Sink::File(file), mode);
        if terminal {
            output.buffering = Buffering::Line;
        }
        Streams::of_mut(m).add_output(output)
    };
    if let Some(state) = Streams::of_mut(m).state(id) {
        (state.file_name, state.reposition, state.terminal) = (Some(name), metadata.is_file(), terminal);
        state.position.bytes = start;
    }
    Ok(id)
}

fn open(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (source, mode, target) = (arguments[0], arguments[1], arguments[2]);
    if source.is_var() {
        return Err(m.instantiation_error());
    }
    let name = m.expect_atom(mode)?;
    let settings = settings(m, arguments.get(3).copied().unwrap_or(Term::NIL), "stream_option")?;
    if !target.is_var() {
        return Err(m.uninstantiation_error(target));
    }
    let mode = meaning_of(MODES, m.atoms.name(name)).ok_or_else(|| m.domain_error("io_mode", mode))?;
    let mut opening = Opening::default();
    settings.iter().try_for_each(|setting| opening.add(m, setting))?;
    opening.open(m, source, mode)?.map_or(Ok(false), |id| unify_stream(m, target, id))
}

/// Unifies `target` with the term for a stream.
pub(super) fn unify_stream(heap: &mut Heap, target: Term, id: StreamId) -> Solved {
    let stream = stream_term(id);
    Ok(heap.unify(target, stream))
}

fn open_string(m: &mut Machine, arguments: &[Term]) -> Solved {
    let text = m.expect_text(arguments[0])?;
    m.ensure_program_space(text.len())?;
    let id = Streams::open_text(m, text);
    unify_stream(m, arguments[1], id)
}

fn open_null_stream(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.ensure_program_space(0)?;
    let id = Streams::of_mut(m).add_output(Output::new(Sink::Writer(Box::new(io::sink())), Mode::Write));
    unify_stream(m, arguments[0], id)
}

fn close(m: &mut Machine, arguments: &[Term]) -> Solved {
    if arguments[0].is_var() {
        return Err(m.instantiation_error());
    }
    let mut force = false;
    for setting in settings(m, arguments.get(1).copied().unwrap_or(Term::NIL), "close_option")? {
        match &*setting.name {
            "force" => force = setting.flag(m)?,
            _ => setting.unknown(m)?,
        }
    }
    match expect_stream(m, arguments[0]).and_then(|id| close_stream(m, id)) {
        Err(_) if force && (as_stream(arguments[0]).is_some() || !m.syntax.iso) => Ok(true),
        result => result,
    }
}

fn close_stream(m: &mut Machine, id: StreamId) -> Solved {
    let is_guest = m.serves_requests() || ferrolog_loader::Loader::of(m).is_loading_set();
    if is_guest && Streams::of(m).predates_savepoints(id) {
        let stream = stream_term(id);
        let error = m.permission_error("close", "stream", stream);
        return Err(m.with_reason(error, "it is the host's, and closing it could not be undone"));
    }
    let after_close = Streams::of_mut(m).state(id).and_then(|state| state.after_close);
    let closed = Streams::of_mut(m).close(id);
    after_close.map_or(Ok(()), |finish| finish(m, id))?;
    closed.map(|()| true).map_err(|error| stream_error(m, id, "write", error))
}

fn flush(m: &mut Machine, id: StreamId) -> Solved {
    with_output(m, id, |output| Ok(output.flush()?)).map(|()| true)
}

fn flush_output(m: &mut Machine, arguments: &[Term]) -> Solved {
    let id = stream_for(m, arguments.first().copied(), Direction::Output, Content::Any)?;
    flush(m, id)
}

/// The open stream that `term` must be, where ISO allows no alias.
pub(super) fn expect_stream_term(m: &mut Machine, term: Term) -> Fallible<StreamId> {
    if m.syntax.iso {
        find_stream(m, term).ok_or_else(|| m.domain_error("stream", term))
    } else {
        expect_stream(m, term)
    }
}

fn current(m: &mut Machine, target: Term, id: StreamId) -> Solved {
    if target.is_var() { unify_stream(m, target, id) } else { Ok(expect_stream_term(m, target)? == id) }
}

fn selected(m: &mut Machine, direction: Direction) -> &mut StreamId {
    let streams = Streams::of_mut(m);
    match direction {
        Direction::Input => &mut streams.current_input,
        Direction::Output => &mut streams.current_output,
    }
}

fn select(m: &mut Machine, stream: Term, direction: Direction) -> Solved {
    *selected(m, direction) = stream_for(m, Some(stream), direction, Content::Any)?;
    Ok(true)
}

/// The streams that `see/1` and `tell/1` have opened, each with the one that was current before.
#[derive(Clone, Default)]
struct Redirections(Vec<(StreamId, StreamId)>);

impl Extension for Redirections {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.0.iter().for_each(|&(_, outer)| marks.words(&[stream_term(outer)]));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

/// Selects a stream, or the file of that name, which is opened unless an earlier call has left it open.
fn redirect(m: &mut Machine, source: Term, mode: Mode) -> Solved {
    let direction = if mode == Mode::Read { Direction::Input } else { Direction::Output };
    if source == names::USER.into() || as_stream(source).is_some() || find_stream(m, source).is_some() {
        return select(m, source, direction);
    }
    let (name, mut opened) = (m.text_of(source), std::mem::take(&mut m.extension::<Redirections>().0));
    let streams = Streams::of_mut(m);
    opened.retain(|&(id, _)| streams.state(id).is_some());
    let earlier = opened.iter().map(|&(id, _)| id).find(|&id| {
        streams.state(id).is_some_and(|state| name.is_some() && state.file_name == name && state.mode == mode)
    });
    m.extension::<Redirections>().0 = opened;
    *selected(m, direction) = match earlier {
        Some(id) => id,
        None => {
            let Some(id) = Opening::default().open(m, source, mode)? else { return Ok(false) };
            let outer = *selected(m, direction);
            m.extension::<Redirections>().0.push((id, outer));
            id
        }
    };
    Ok(true)
}

fn redirection(m: &mut Machine, target: Term, direction: Direction) -> Solved {
    let id = *selected(m, direction);
    if [StreamId::INPUT, StreamId::OUTPUT].map(|standard| Streams::of(m).user(standard)).contains(&id) {
        return Ok(m.unify(target, names::USER.into()));
    }
    unify_stream(m, target, id)
}

fn end_redirection(m: &mut Machine, direction: Direction) -> Solved {
    let id = *selected(m, direction);
    let outer = m.extension::<Redirections>().0.iter().find(|(opened, _)| *opened == id).map(|&(_, outer)| outer);
    let closed = close_stream(m, id);
    if let Some(outer) = outer.filter(|&outer| Streams::of_mut(m).state(outer).is_some()) {
        *selected(m, direction) = outer;
    }
    closed
}

fn prompt(m: &mut Machine, arguments: &[Term]) -> Solved {
    let old = m.heap.atom(&Streams::of(m).prompt.clone());
    if !m.unify(arguments[0], old) {
        return Ok(false);
    }
    let prompt = m.expect_text(arguments[1])?;
    let streams = Streams::of_mut(m);
    streams.prompt = prompt.into();
    streams.note_rerouting();
    Ok(true)
}

/// `prompt1/1`: writes the prompt now. The cursor is then past the start of the line, so the usual prompt is not shown.
fn prompt1(m: &mut Machine, arguments: &[Term]) -> Solved {
    let text = m.expect_text(arguments[0])?;
    if Streams::of_mut(m).is_terminal(StreamId::INPUT) {
        put_text(m, StreamId::OUTPUT, &text)?;
    }
    Ok(true)
}
