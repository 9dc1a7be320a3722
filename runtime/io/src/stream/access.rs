//! Streams as built-ins reach them: by term, with ISO's checks, and with a [`StreamError`] turned into an exception.

use std::io;
use std::io::SeekFrom;

use ferrolog_engine::Machine;
use ferrolog_term::{BlobKind, Fallible, Heap, Stop, Term, names};

use super::{Mode, Output, Reading, Sink, StreamError, StreamId, Streams, index_of};

/// The exit status of a program whose output nobody reads any more: what a shell reports for `SIGPIPE`.
const BROKEN_PIPE: i32 = 141;

/// Which way data is to go.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    /// From the stream.
    Input,
    /// To the stream.
    Output,
}

/// What a predicate takes a stream to carry.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Content {
    /// Characters.
    Text,
    /// Bytes.
    Bytes,
    /// Either.
    Any,
}

/// The operating system's words for an error, without its number.
pub fn system_message(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

/// The term for a stream.
pub fn stream_term(id: StreamId) -> Term {
    BlobKind::Stream.term(id.0)
}

/// The stream, open or not, that a term other than an alias stands for.
#[inline]
pub fn as_stream(term: Term) -> Option<StreamId> {
    term.deref().blob_number(BlobKind::Stream).map(StreamId)
}

/// The open stream that a term or an alias stands for.
#[inline]
pub fn find_stream(m: &mut Machine, term: Term) -> Option<StreamId> {
    match term.deref().as_atom() {
        Some(alias) => Streams::of(m).find(m.atoms.name(alias)),
        None => as_stream(term).filter(|&id| Streams::of_mut(m).state(id).is_some()),
    }
}

/// The open stream that `term` must be.
#[inline]
pub fn expect_stream(m: &mut Machine, term: Term) -> Fallible<StreamId> {
    find_stream(m, term).ok_or_else(|| match term.deref().is_atom() || as_stream(term).is_some() {
        true => m.existence_error("stream", term),
        false => m.domain_error("stream_or_alias", term),
    })
}

/// The stream that `term` must be, or else the current one, checked to be fit for its use. Only ISO mode keeps
/// text and binary streams apart.
#[inline]
pub fn stream_for(m: &mut Machine, term: Option<Term>, direction: Direction, content: Content) -> Fallible<StreamId> {
    let streams = Streams::of(m);
    let is_fit = |&id: &StreamId| match direction {
        Direction::Input => index_of(&streams.inputs, id).is_some(),
        Direction::Output => index_of(&streams.outputs, id).is_some(),
    };
    let plain = term.and_then(as_stream).filter(is_fit).filter(|_| !m.syntax.iso);
    plain.map_or_else(|| any_stream_for(m, term, direction, content), Ok)
}

/// The same, also for an alias, and with the errors.
fn any_stream_for(m: &mut Machine, term: Option<Term>, direction: Direction, content: Content) -> Fallible<StreamId> {
    let (current, user, action) = match direction {
        Direction::Input => (Streams::of(m).current_input, StreamId::INPUT, "input"),
        Direction::Output => (Streams::of(m).current_output, StreamId::OUTPUT, "output"),
    };
    let id = match term {
        None if !m.syntax.iso => return Ok(current),
        None => current,
        Some(term) if term.deref() == names::USER.into() && Streams::of(m).find("user").is_none() => {
            Streams::of(m).user(user)
        }
        Some(term) => expect_stream(m, term)?,
    };
    let iso = m.syntax.iso;
    let kind = match (Streams::of_mut(m).state(id), content) {
        (Some(state), _) if (state.mode == Mode::Read) != (direction == Direction::Input) => "stream",
        (Some(state), Content::Text) if iso && state.binary => "binary_stream",
        (Some(state), Content::Bytes) if iso && !state.binary => "text_stream",
        _ => return Ok(id),
    };
    let culprit = term.unwrap_or_else(|| stream_term(id));
    Err(m.permission_error(action, kind, culprit))
}

/// Looks at an input stream, whether or not its end has been read.
#[inline]
pub fn inspect_input<T>(
    m: &mut Machine,
    id: StreamId,
    mut look: impl FnMut(&mut Reading<'_>) -> Result<T, StreamError>,
) -> Fallible<T> {
    loop {
        let Some(index) = index_of(&Streams::of(m).inputs, id) else { return Err(closed_stream(m, id)) };
        let (limit, streams, signals) = (text_limit(m), m.extensions.get_mut::<Streams>(), &*m.heap.signals);
        let (input, screen) = (&mut streams.inputs[index].1, &mut streams.outputs[0].1);
        match look(&mut Reading { start: input.mark(), input, screen, prompt: &streams.prompt, limit, signals }) {
            Ok(seen) => return Ok(seen),
            // The stream is back where it was, so nothing is lost by starting again.
            Err(StreamError::Interrupted) => m.deliver_interrupts()?,
            Err(failure) => return Err(stream_error(m, id, "read", failure)),
        }
    }
}

/// Reads from a stream.
#[inline]
pub fn with_input<T>(
    m: &mut Machine,
    id: StreamId,
    mut read: impl FnMut(&mut Reading<'_>) -> Result<T, StreamError>,
) -> Fallible<T> {
    inspect_input(m, id, |reading| reading.begin().and_then(|()| read(reading)))
}

/// Reads from a stream, and makes terms meanwhile. After an interrupt `read` starts again.
pub fn with_input_and_heap<T>(
    m: &mut Machine,
    id: StreamId,
    mut read: impl FnMut(&mut Reading<'_>, &mut Heap) -> Result<T, StreamError>,
) -> Fallible<T> {
    let signals = &*m.heap.signals.clone();
    loop {
        let Some(index) = index_of(&Streams::of(m).inputs, id) else { return Err(closed_stream(m, id)) };
        let (limit, streams) = (text_limit(m), m.extensions.get_mut::<Streams>());
        let (input, screen) = (&mut streams.inputs[index].1, &mut streams.outputs[0].1);
        let mut reading = Reading { start: input.mark(), input, screen, prompt: &streams.prompt, limit, signals };
        match reading.begin().and_then(|()| read(&mut reading, &mut m.heap)) {
            Ok(value) => return Ok(value),
            Err(StreamError::Interrupted) => m.deliver_interrupts()?,
            Err(failure) => return Err(stream_error(m, id, "read", failure)),
        }
    }
}

/// Writes to a stream.
#[inline]
pub fn with_output(
    m: &mut Machine,
    id: StreamId,
    write: impl FnOnce(&mut Output) -> Result<(), StreamError>,
) -> Fallible<()> {
    if id == StreamId::ERROR {
        Streams::of_mut(m).outputs[0].1.flush().map_err(|error| stream_error(m, StreamId::OUTPUT, "write", error))?;
    }
    let Some(output) = Streams::of_mut(m).output(id) else { return Err(closed_stream(m, id)) };
    write(output).map_err(|failure| stream_error(m, id, "write", failure))
}

/// Writes text to a stream.
pub fn put_text(m: &mut Machine, id: StreamId, text: &str) -> Fallible<()> {
    with_output(m, id, |output| output.put_text(text))
}

/// Writes the text that `make` makes, even if that then raises an exception.
pub fn compose<T>(
    m: &mut Machine,
    id: StreamId,
    make: impl FnOnce(&mut Machine, &mut String) -> Fallible<T>,
) -> Fallible<T> {
    m.with_buffer(|m, text| {
        let made = make(m, text);
        let written = put_text(m, id, text);
        made.and_then(|value| written.map(|()| value))
    })
}

/// The column that a stream is at.
pub fn column(m: &mut Machine, id: StreamId) -> u64 {
    Streams::of_mut(m).state(id).map_or(0, |state| state.position.column)
}

/// Runs `work` with the current output going to memory, starting at `column`, and returns that text too.
pub fn capture_output<T>(
    m: &mut Machine,
    column: u64,
    work: impl FnOnce(&mut Machine) -> Fallible<T>,
) -> Fallible<(T, String)> {
    let mut output = Output::new(Sink::Memory { limit: text_limit(m) }, Mode::Write);
    output.state.position.column = column;
    let id = Streams::of_mut(m).add_output(output);
    let result = redirect_output(m, id, work);
    let text = Streams::of_mut(m).remove(id).map(Output::into_text).unwrap_or_default();
    Ok((result?, text))
}

/// Runs `work` with `id` as the current output.
pub fn redirect_output<T>(m: &mut Machine, id: StreamId, work: impl FnOnce(&mut Machine) -> T) -> T {
    let outer = std::mem::replace(&mut Streams::of_mut(m).current_output, id);
    let result = work(m);
    let streams = Streams::of_mut(m);
    streams.current_output = if streams.output(outer).is_some() { outer } else { streams.user(StreamId::OUTPUT) };
    result
}

/// Moves a stream to another byte, and returns its offset.
pub fn seek_stream(m: &mut Machine, id: StreamId, to: SeekFrom) -> Fallible<u64> {
    Streams::of_mut(m).seek(id, to).map_err(|error| stream_error(m, id, "seek", error))
}

/// Writes out what is buffered before the program waits. A file that fails says so when it is next flushed or closed.
pub fn flush_before_waiting(m: &mut Machine) -> Fallible<()> {
    Streams::of_mut(m).outputs[1..].iter_mut().for_each(|(_, output)| output.flush_quietly());
    with_output(m, StreamId::OUTPUT, |output| Ok(output.flush()?))
}

/// The most bytes of text that may be gathered off the heap.
#[inline]
fn text_limit(heap: &Heap) -> usize {
    heap.memory_limit() / 2
}

#[cold]
fn closed_stream(heap: &mut Heap, id: StreamId) -> Stop {
    let stream = stream_term(id);
    heap.existence_error("stream", stream)
}

/// The Prolog exception for a stream's error. A broken pipe on a standard stream halts the program instead.
#[cold]
pub fn stream_error(heap: &mut Heap, id: StreamId, action: &str, failure: impl Into<StreamError>) -> Stop {
    let stream = stream_term(id);
    match failure.into() {
        StreamError::PastEnd => heap.permission_error("input", "past_end_of_stream", stream),
        StreamError::Unrepresentable => heap.representation_error("encoding"),
        StreamError::Aborted | StreamError::Interrupted => Stop::Throw(names::ABORTED.into()),
        StreamError::TimedOut => heap.error("timeout_error", &[action], &[stream]),
        StreamError::TooLong => heap.resource_error("memory"),
        StreamError::System(error) if error.kind() == io::ErrorKind::BrokenPipe && id.standard_number().is_some() => {
            Stop::Halt(BROKEN_PIPE)
        }
        StreamError::System(error) => {
            let stop = heap.error("io_error", &[action], &[stream]);
            heap.with_reason(stop, &system_message(&error))
        }
    }
}
