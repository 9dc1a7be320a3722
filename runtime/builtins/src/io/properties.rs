//! The properties of streams, and their positions.

use std::io::SeekFrom;
use std::sync::Arc;
use std::time::Duration;

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{
    Buffering, Content, Direction, Encoding, EofAction, Escape, Mode, Position, StreamId, Streams, expect_stream,
    find_stream, inspect_input, seek_stream, stream_for, stream_term, with_input, with_output,
};
use ferrolog_term::{Fallible, Heap, Solved, Term, names};

use super::opening::expect_stream_term;
use crate::options::{Setting, name_of};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("is_stream(@)", |m, arguments| Ok(find_stream(m, arguments[0]).is_some()))
        .does(Effects::READS_STATE),
    Builtin::nondet("stream_property(-,-)", stream_property).does(Effects::READS),
    Builtin::det("set_stream(+,+)", set_stream).does(Effects::STATE),
    Builtin::det("set_stream_position(+,+)", set_stream_position).does(Effects::READS),
    Builtin::nondet("stream_position_data(-,+,-)", stream_position_data).pure(),
    Builtin::det("seek(+,+,+,-)", seek).does(Effects::READS),
    Builtin::det("set_end_of_stream(+)", set_end_of_stream).does(Effects::WRITES),
    Builtin::det("byte_count(+,-)", |m, arguments| count(m, arguments, |position| position.bytes)).does(Effects::READS),
    Builtin::det("character_count(+,-)", |m, arguments| count(m, arguments, |position| position.chars))
        .does(Effects::READS),
    Builtin::det("line_count(+,-)", |m, arguments| count(m, arguments, |position| position.line)).does(Effects::READS),
    Builtin::det("$count_line(+)", count_line).does(Effects::READS),
    Builtin::det("line_position(+,-)", |m, arguments| count(m, arguments, |position| position.column))
        .does(Effects::READS),
];

pub(super) const MODES: &[(&str, Mode)] =
    &[("read", Mode::Read), ("write", Mode::Write), ("append", Mode::Append), ("update", Mode::Update)];
const TYPES: &[(&str, bool)] = &[("text", false), ("binary", true)];
const NEWLINES: &[(&str, Option<bool>)] = &[("posix", Some(false)), ("dos", Some(true)), ("detect", None)];
const EOF_ACTIONS: &[(&str, EofAction)] =
    &[("error", EofAction::Error), ("eof_code", EofAction::EofCode), ("reset", EofAction::Reset)];
const BUFFERINGS: &[(&str, Buffering)] =
    &[("full", Buffering::Full), ("line", Buffering::Line), ("false", Buffering::None)];

const ESCAPES: &[(&str, Escape)] =
    &[("error", Escape::None), ("prolog", Escape::Prolog), ("unicode", Escape::Unicode), ("xml", Escape::Xml)];

/// The properties that have an argument, in the order in which they are enumerated.
#[rustfmt::skip]
const PROPERTIES: &[&str] = &[
    "file_name", "mode", "alias", "position", "end_of_stream", "eof_action", "reposition", "type", "file_no", "buffer",
    "encoding", "bom", "newline", "representation_errors", "timeout", "tty",
];

/// The functor of a position, and the names of its arguments.
const POSITION: (&str, [&str; 4]) = ("$stream_position", ["char_count", "line_count", "line_position", "byte_count"]);

/// A setting that both `open/4` and `set_stream/2` take.
pub(super) enum StreamSetting {
    Alias(Arc<str>),
    Binary(bool),
    Encoding(Encoding),
    Crlf(Option<bool>),
    EofAction(EofAction),
    Buffering(Buffering),
}

impl StreamSetting {
    pub(super) fn parse(m: &mut Machine, setting: &Setting) -> Fallible<Option<StreamSetting>> {
        Ok(Some(match &*setting.name {
            "alias" => StreamSetting::Alias(setting.atom(m)?),
            "type" => StreamSetting::Binary(setting.choice(m, TYPES)?),
            "encoding" => StreamSetting::Encoding(setting.parsed(m, Encoding::from_name)?),
            "newline" => StreamSetting::Crlf(setting.choice(m, NEWLINES)?),
            "eof_action" => StreamSetting::EofAction(setting.choice(m, EOF_ACTIONS)?),
            "buffer" => StreamSetting::Buffering(setting.choice(m, BUFFERINGS)?),
            _ => return Ok(None),
        }))
    }

    /// Gives a new stream the encoding of the flag, and then these settings.
    pub(super) fn apply_all(m: &mut Machine, id: StreamId, stream_settings: Vec<StreamSetting>) {
        for stream_setting in [StreamSetting::Encoding(Streams::of(m).encoding)].into_iter().chain(stream_settings) {
            stream_setting.apply(m, id);
        }
    }

    /// A setting for the other direction has no effect.
    fn apply(self, m: &mut Machine, id: StreamId) -> Option<()> {
        let streams = Streams::of_mut(m);
        match self {
            StreamSetting::Alias(alias) => streams.set_alias(&alias, id),
            StreamSetting::Binary(binary) => {
                let usual = streams.encoding;
                streams.state(id)?.set_binary(binary, usual);
            }
            StreamSetting::Encoding(encoding) => streams.state(id)?.encoding = encoding,
            StreamSetting::Crlf(crlf) => {
                let state = streams.state(id)?;
                // There is nothing to detect in what is written, and bytes are never translated.
                state.crlf = crlf.unwrap_or(state.mode == Mode::Read) && !state.binary;
            }
            StreamSetting::EofAction(action) => streams.input(id)?.eof_action = action,
            StreamSetting::Buffering(buffering) => streams.output(id)?.buffering = buffering,
        }
        Some(())
    }
}

fn set_stream(m: &mut Machine, arguments: &[Term]) -> Solved {
    let id = expect_stream(m, arguments[0])?;
    let setting = Setting::new(m, arguments[1], "stream_property")?;
    Streams::of_mut(m).note_rerouting();
    m.ensure_program_space(0)?;
    if &*setting.name == "encoding" && m.atoms.lookup("bom").map(Term::atom) == Some(setting.value) {
        stream_for(m, Some(arguments[0]), Direction::Input, Content::Any)?;
        return with_input(m, id, |reading| reading.detect_encoding().map(|()| reading.input.state.bom));
    }
    if let Some(stream_setting) = StreamSetting::parse(m, &setting)? {
        stream_setting.apply(m, id);
        return Ok(true);
    }
    let Some(mut state) = Streams::of_mut(m).state(id).cloned() else { return Ok(false) };
    match &*setting.name {
        "file_name" => state.file_name = Some(m.expect_text(setting.value)?),
        "line_position" => state.position.column = setting.count(m)?.min(u32::MAX as usize) as u64,
        "tty" => state.terminal = setting.flag(m)?,
        "record_position" if setting.flag(m)? => {
            state.position = Position { bytes: state.position.bytes, ..Position::default() }
        }
        "representation_errors" => {
            let escape = setting.choice(m, ESCAPES)?;
            if let Some(output) = Streams::of_mut(m).output(id) {
                output.escape = escape;
            }
        }
        "timeout" => {
            let timeout = expect_timeout(m, &setting)?;
            match Streams::of_mut(m).input(id) {
                Some(input) => input.timeout = timeout,
                None if timeout.is_some() => return Err(setting.unsupported(m)),
                None => {}
            }
        }
        "close_on_exec" => setting.only(m, if id.standard_number().is_some() { "false" } else { "true" })?,
        "locale" => setting.only(m, "default")?,
        "write_errors" => setting.only(m, "error")?,
        // Positions are always kept, an abort closes no stream, and the size of a buffer decides only when it is passed
        // on.
        "record_position" | "close_on_abort" => _ = setting.flag(m)?,
        "buffer_size" => _ = setting.count(m)?,
        _ => return Err(setting.invalid(m)),
    }
    Ok(Streams::of_mut(m).state(id).map(|old| *old = state).is_some())
}

fn expect_timeout(m: &mut Machine, setting: &Setting) -> Fallible<Option<Duration>> {
    if setting.is(m, "infinite") || setting.is(m, "inf") {
        return Ok(None);
    }
    let seconds = setting.value.as_number().and_then(|seconds| seconds.to_f64().ok());
    let seconds = seconds.ok_or_else(|| m.type_error("float", setting.value))?;
    Ok(Duration::try_from_secs_f64(seconds.max(0.0)).ok())
}

fn stream_property(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, property) = (arguments[0], arguments[1]);
    let streams = if stream.is_var() { Streams::of(m).all() } else { vec![expect_stream_term(m, stream)?] };
    let wanted = property.functor().map(|functor| (m.atoms.shared_name(functor.name()), functor.arity()));
    let names = match wanted.as_ref().map(|(name, arity)| (&**name, *arity)) {
        None if property.is_var() => PROPERTIES,
        Some(("input" | "output", 0)) => &[],
        Some((name, 1)) if PROPERTIES.contains(&name) => &[name],
        Some(_) if !m.syntax.iso => return Ok(false),
        _ => return Err(m.domain_error("stream_property", property)),
    };
    let (pattern, mut solutions) = (m.cons(stream, property), Vec::new());
    for id in streams {
        let direction = if Streams::of_mut(m).input(id).is_some() { "input" } else { "output" };
        let mut properties = vec![m.atom(direction)];
        for name in names {
            properties.extend(values(m, id, name)?.into_iter().map(|value| m.term(name, &[value])));
        }
        let subject = if stream.is_var() { stream_term(id) } else { stream };
        solutions.extend(properties.into_iter().map(|property| m.cons(subject, property)));
    }
    solutions.retain(|&solution| m.can_unify(solution, pattern));
    m.solutions(pattern, &solutions)
}

/// The values that a stream has for one of [`PROPERTIES`].
fn values(m: &mut Machine, id: StreamId, property: &str) -> Fallible<Vec<Term>> {
    let Some(state) = Streams::of_mut(m).state(id).cloned() else { return Ok(Vec::new()) };
    let boolean = |value| if value { "true" } else { "false" };
    let word = match property {
        "alias" => {
            let aliases: Vec<String> = Streams::of(m).aliases(id).map(str::to_owned).collect();
            return Ok(aliases.iter().map(|alias| m.atom(alias)).collect());
        }
        "position" => return Ok(vec![position_term(m, state.position)]),
        "timeout" => {
            let timeout = Streams::of_mut(m).input(id).and_then(|input| input.timeout);
            return Ok(Vec::from_iter(timeout.map(|timeout| m.float(timeout.as_secs_f64()))));
        }
        "file_no" => return Ok(Vec::from_iter(id.standard_number().map(Term::count))),
        "file_name" => state.file_name.as_deref(),
        "mode" => name_of(MODES, state.mode),
        "end_of_stream" if state.mode == Mode::Read => Some(inspect_input(m, id, |reading| {
            Ok(match reading.input.is_past_end() {
                true => "past",
                false if !reading.input.may_block() && reading.peek_byte()?.is_none() => "at",
                false => "not",
            })
        })?),
        "eof_action" => {
            let of_output = if id.standard_number().is_some() { EofAction::Reset } else { EofAction::EofCode };
            name_of(EOF_ACTIONS, Streams::of_mut(m).input(id).map_or(of_output, |input| input.eof_action))
        }
        "reposition" => Some(boolean(state.reposition && state.mode != Mode::Append)),
        "type" => name_of(TYPES, state.binary),
        "buffer" => Streams::of_mut(m).output(id).and_then(|output| name_of(BUFFERINGS, output.buffering)),
        "encoding" => Some(state.encoding.name()),
        "bom" => state.file_name.is_some().then(|| boolean(state.bom)),
        "newline" => name_of(NEWLINES, Some(state.crlf)),
        "representation_errors" => Streams::of_mut(m).output(id).and_then(|output| name_of(ESCAPES, output.escape)),
        "tty" => state.terminal.then_some("true"),
        _ => None,
    };
    Ok(Vec::from_iter(word.map(|word| m.atom(word))))
}

/// The term that stands for a position.
pub(crate) fn position_term(m: &mut Machine, Position { bytes, chars, line, column }: Position) -> Term {
    m.term(POSITION.0, &[chars, line, column, bytes].map(|count| Term::count(count as usize)))
}

fn expect_position(heap: &mut Heap, term: Term) -> Fallible<Position> {
    // Far more than any file holds, and far enough from the end of the small integers to go on counting.
    const LIMIT: i64 = Term::MAX_SMALL / 2;
    let fields = heap.atoms.lookup(POSITION.0).and_then(|name| term.as_struct(name));
    let count =
        |field: Term| field.deref().as_small_int().filter(|count| (0..LIMIT).contains(count)).map(i64::unsigned_abs);
    match fields.map(|fields| fields.map(count)) {
        Some([Some(chars), Some(line), Some(column), Some(bytes)]) => Ok(Position { bytes, chars, line, column }),
        _ => Err(heap.domain_error("stream_position", term)),
    }
}

fn stream_position_data(m: &mut Machine, arguments: &[Term]) -> Solved {
    expect_position(m, arguments[1])?;
    let (pattern, mut solutions) = (m.cons(arguments[0], arguments[2]), Vec::new());
    for (name, value) in POSITION.1.into_iter().zip(arguments[1].arguments()) {
        let name = m.atom(name);
        solutions.push(m.cons(name, value));
    }
    solutions.retain(|&solution| m.can_unify(solution, pattern));
    m.solutions(pattern, &solutions)
}

/// Moves a stream, and takes it to be at the position that `position` makes of the new offset.
fn reposition(m: &mut Machine, stream: Term, to: SeekFrom, position: impl FnOnce(u64) -> Position) -> Fallible<u64> {
    let id = expect_stream(m, stream)?;
    if !Streams::of_mut(m).state(id).is_some_and(|state| state.reposition && state.mode != Mode::Append) {
        return Err(m.permission_error("reposition", "stream", stream));
    }
    let offset = seek_stream(m, id, to)?;
    if let Some(state) = Streams::of_mut(m).state(id) {
        state.position = position(offset);
    }
    Ok(offset)
}

fn set_stream_position(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[1].is_var() {
        expect_stream(m, arguments[0])?;
    }
    let position = expect_position(m, arguments[1])?;
    reposition(m, arguments[0], SeekFrom::Start(position.bytes), |_| position).map(|_| true)
}

fn seek(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (id, offset, method) =
        (expect_stream(m, arguments[0])?, m.expect_integer(arguments[1])?, m.expect_atom(arguments[2])?);
    let here = Streams::of_mut(m).state(id).map_or_else(Position::default, |state| state.position);
    let from = |base: u64| base.checked_add_signed(offset).map(SeekFrom::Start);
    let to = match m.atoms.name(method) {
        "bof" => from(0),
        "current" => from(here.bytes),
        "eof" => Some(SeekFrom::End(offset)),
        _ => return Err(m.domain_error("seek_method", arguments[2])),
    };
    let to = to.filter(|_| offset.unsigned_abs() < 1 << 56).ok_or_else(|| m.domain_error("position", arguments[1]))?;
    let guess =
        |bytes| if bytes == here.bytes { here } else { Position { bytes, chars: bytes, ..Position::default() } };
    let offset = reposition(m, arguments[0], to, guess)?;
    Ok(m.unify(arguments[3], Term::count(offset as usize)))
}

fn set_end_of_stream(m: &mut Machine, arguments: &[Term]) -> Solved {
    let id = stream_for(m, Some(arguments[0]), Direction::Output, Content::Any)?;
    with_output(m, id, |output| Ok(output.truncate()?)).map(|()| true)
}

/// Counts a line that has ended without a line feed.
fn count_line(m: &mut Machine, arguments: &[Term]) -> Solved {
    let id = expect_stream(m, arguments[0])?;
    if let Some(state) = Streams::of_mut(m).state(id) {
        (state.position.line, state.position.column) = (state.position.line + 1, 0);
    }
    Ok(true)
}

fn count(m: &mut Machine, arguments: &[Term], field: fn(Position) -> u64) -> Solved {
    let id = if arguments[0] == names::USER.into() { StreamId::OUTPUT } else { expect_stream(m, arguments[0])? };
    let count = Streams::of_mut(m).state(id).map_or(0, |state| field(state.position));
    Ok(m.unify(arguments[1], Term::count(count as usize)))
}
