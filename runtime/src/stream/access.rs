//! Streams as built-ins reach them: by term, with ISO's checks, and with trouble turned into exceptions.

use std::io::{self, SeekFrom};

use super::{Mode, Output, Reading, Sink, StreamId, Trouble, index_of};
use crate::term::names;
use crate::{Fallible, Machine, Stop, Term};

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
pub(crate) fn system_message(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or_default().to_owned()
}

impl Machine {
    /// The term for a stream.
    pub fn stream_term(&mut self, id: StreamId) -> Term {
        self.structure(names::STREAM, [Term::int(id.0 as i64)])
    }

    /// The stream, open or not, that a term other than an alias stands for.
    #[inline]
    pub fn as_stream(term: Term) -> Option<StreamId> {
        let [number] = term.deref().as_struct(names::STREAM)?;
        Some(StreamId(number.deref().as_small_int()?.try_into().ok()?))
    }

    /// The open stream that a term or an alias stands for.
    #[inline]
    pub fn find_stream(&mut self, term: Term) -> Option<StreamId> {
        match term.deref().as_atom() {
            Some(alias) => self.streams.find(self.atoms.name(alias)),
            None => Machine::as_stream(term).filter(|&id| self.streams.state(id).is_some()),
        }
    }

    /// The open stream that `term` must be.
    #[inline]
    pub fn expect_stream(&mut self, term: Term) -> Fallible<StreamId> {
        self.find_stream(term).ok_or_else(|| match term.deref().is_atom() || Machine::as_stream(term).is_some() {
            true => self.existence_error("stream", term),
            false => self.domain_error("stream_or_alias", term),
        })
    }

    /// The stream that `term` must be, or else the current one, checked to be fit for its use. Only ISO mode keeps
    /// text and binary streams apart.
    #[inline]
    pub fn stream_for(&mut self, term: Option<Term>, direction: Direction, content: Content) -> Fallible<StreamId> {
        let (current, user, action) = match direction {
            Direction::Input => (self.streams.current_input, StreamId::INPUT, "input"),
            Direction::Output => (self.streams.current_output, StreamId::OUTPUT, "output"),
        };
        let id = match term {
            None if !self.flags.syntax.iso => return Ok(current),
            None => current,
            Some(term) if term.deref() == names::USER.into() && self.streams.find("user").is_none() => {
                self.streams.user(user)
            }
            Some(term) => self.expect_stream(term)?,
        };
        let iso = self.flags.syntax.iso;
        let kind = match (self.streams.state(id), content) {
            (Some(state), _) if (state.mode == Mode::Read) != (direction == Direction::Input) => "stream",
            (Some(state), Content::Text) if iso && state.binary => "binary_stream",
            (Some(state), Content::Bytes) if iso && !state.binary => "text_stream",
            _ => return Ok(id),
        };
        let culprit = term.unwrap_or_else(|| self.stream_term(id));
        Err(self.permission_error(action, kind, culprit))
    }

    /// Looks at an input stream, whether or not its end has been read.
    #[inline]
    pub fn inspect_input<T>(
        &mut self,
        id: StreamId,
        mut look: impl FnMut(&mut Reading<'_>) -> Result<T, Trouble>,
    ) -> Fallible<T> {
        loop {
            let Some(index) = index_of(&self.streams.inputs, id) else { return Err(self.closed_stream(id)) };
            let (limit, streams, signals) = (self.text_limit(), &mut self.streams, &*self.signals);
            let (input, screen) = (&mut streams.inputs[index].1, &mut streams.outputs[0].1);
            match look(&mut Reading { start: input.mark(), input, screen, prompt: &streams.prompt, limit, signals }) {
                Ok(seen) => return Ok(seen),
                // The stream is back where it was, so nothing is lost by starting again.
                Err(Trouble::Interrupted) => self.deliver_interrupts()?,
                Err(trouble) => return Err(self.stream_error(id, "read", trouble)),
            }
        }
    }

    /// Reads from a stream.
    #[inline]
    pub fn with_input<T>(
        &mut self,
        id: StreamId,
        mut read: impl FnMut(&mut Reading<'_>) -> Result<T, Trouble>,
    ) -> Fallible<T> {
        self.inspect_input(id, |reading| reading.begin().and_then(|()| read(reading)))
    }

    /// Writes to a stream.
    #[inline]
    pub fn with_output(
        &mut self,
        id: StreamId,
        write: impl FnOnce(&mut Output) -> Result<(), Trouble>,
    ) -> Fallible<()> {
        if id == StreamId::ERROR {
            self.streams.outputs[0].1.flush().map_err(|error| self.stream_error(StreamId::OUTPUT, "write", error))?;
        }
        let Some(output) = self.streams.output(id) else { return Err(self.closed_stream(id)) };
        write(output).map_err(|trouble| self.stream_error(id, "write", trouble))
    }

    /// Writes text to a stream.
    pub fn put_text(&mut self, id: StreamId, text: &str) -> Fallible<()> {
        self.with_output(id, |output| output.put_text(text))
    }

    /// Writes the text that `make` makes, even if that then raises an exception.
    pub(crate) fn compose<T>(
        &mut self,
        id: StreamId,
        make: impl FnOnce(&mut Machine, &mut String) -> Fallible<T>,
    ) -> Fallible<T> {
        self.with_buffer(|m, text| {
            let made = make(m, text);
            let written = m.put_text(id, text);
            made.and_then(|value| written.map(|()| value))
        })
    }

    /// The column that a stream is at.
    pub fn column(&mut self, id: StreamId) -> u64 {
        self.streams.state(id).map_or(0, |state| state.position.column)
    }

    /// Runs `work` with the current output going to memory, starting at `column`, and returns that text too.
    pub fn capture_output<T>(
        &mut self,
        column: u64,
        work: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Fallible<(T, String)> {
        let mut output = Output::new(Sink::Memory { limit: self.text_limit() }, Mode::Write);
        output.state.position.column = column;
        let id = self.streams.add_output(output);
        let result = self.redirect_output(id, work);
        let text = self.streams.remove(id).map(Output::into_text).unwrap_or_default();
        Ok((result?, text))
    }

    /// Runs `work` with `id` as the current output.
    pub fn redirect_output<T>(&mut self, id: StreamId, work: impl FnOnce(&mut Machine) -> T) -> T {
        let outer = std::mem::replace(&mut self.streams.current_output, id);
        let result = work(self);
        let is_open = self.streams.output(outer).is_some();
        self.streams.current_output = if is_open { outer } else { self.streams.user(StreamId::OUTPUT) };
        result
    }

    /// Moves a stream to another byte, and returns its offset.
    pub(crate) fn seek_stream(&mut self, id: StreamId, to: SeekFrom) -> Fallible<u64> {
        self.streams.seek(id, to).map_err(|error| self.stream_error(id, "seek", error))
    }

    /// Writes out everything that is buffered.
    pub fn flush_streams(&mut self) -> io::Result<()> {
        self.streams.flush_all()
    }

    /// Writes out what is buffered before the program waits. A file that fails says so when it is next flushed or closed.
    pub(crate) fn flush_before_waiting(&mut self) -> Fallible<()> {
        self.streams.outputs[1..].iter_mut().for_each(|(_, output)| output.flush_quietly());
        self.with_output(StreamId::OUTPUT, |output| Ok(output.flush()?))
    }

    /// The most bytes of text that may be gathered off the heap.
    #[inline]
    fn text_limit(&self) -> usize {
        self.memory_limit() / 2
    }

    #[cold]
    fn closed_stream(&mut self, id: StreamId) -> Stop {
        let stream = self.stream_term(id);
        self.existence_error("stream", stream)
    }

    /// What `trouble` means for the program.
    #[cold]
    pub(crate) fn stream_error(&mut self, id: StreamId, action: &str, trouble: impl Into<Trouble>) -> Stop {
        let stream = self.stream_term(id);
        match trouble.into() {
            Trouble::PastEnd => self.permission_error("input", "past_end_of_stream", stream),
            Trouble::Unrepresentable => self.representation_error("encoding"),
            Trouble::Aborted | Trouble::Interrupted => Stop::Throw(names::ABORTED.into()),
            Trouble::TimedOut => self.error("timeout_error", &[action], &[stream]),
            Trouble::TooLong => self.resource_error("memory"),
            Trouble::System(error) if error.kind() == io::ErrorKind::BrokenPipe && id.standard_number().is_some() => {
                Stop::Halt(BROKEN_PIPE)
            }
            Trouble::System(error) => {
                let stop = self.error("io_error", &[action], &[stream]);
                self.with_reason(stop, &system_message(&error))
            }
        }
    }
}
