//! Streams: the table of open ones, their aliases, and which are current.
//!
//! A program holds a stream as a blob. Numbers are never used again, so a closed stream stays closed. A stream
//! that reads a string is closed when nothing refers to it. Any other stays open until the program closes it.
//!
//! Standard output is buffered, by lines on a terminal. It is flushed before the program waits for input, before
//! anything goes to standard error, and when the machine is dropped.

mod access;
mod encoding;
mod input;
mod output;
mod routing;
mod state;
mod terminal;

use std::borrow::Cow;
use std::io;
use std::io::{IsTerminal, Read, SeekFrom, Write};

use ferrolog_engine::Machine;
use ferrolog_platform::files::{STDIN_FILENO, StandardOutput};
use ferrolog_platform::sorting::sort;

pub use access::{
    Content, Direction, as_stream, capture_output, column, compose, expect_stream, find_stream, flush_before_waiting,
    inspect_input, put_text, redirect_output, seek_stream, stream_error, stream_for, stream_term, system_message,
    with_input, with_input_and_heap, with_output,
};
pub use encoding::Encoding;
pub use input::{EofAction, Input, Reading, Source};
pub use output::{Buffering, Escape, Output, Sink, Storage};
pub(crate) use routing::Routing;
pub use state::{Mode, Position, State, StreamError};
pub use terminal::{Style, read_key, styled};

/// The number of a stream.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct StreamId(u64);

impl StreamId {
    /// Standard input.
    pub const INPUT: StreamId = StreamId(0);
    /// Standard output.
    pub const OUTPUT: StreamId = StreamId(1);
    /// Standard error.
    pub const ERROR: StreamId = StreamId(2);

    /// The file descriptor, if this is one of the three streams that are always open.
    pub fn standard_number(self) -> Option<usize> {
        (self <= StreamId::ERROR).then_some(self.0 as usize)
    }
}

/// Roughly what a stream takes beside its buffer.
const OVERHEAD: usize = 512;

/// The streams of one machine.
pub struct Streams {
    /// In order of their numbers, so standard input is first.
    inputs: Vec<(StreamId, Input)>,
    /// In order of their numbers, so standard output is first.
    outputs: Vec<(StreamId, Output)>,
    /// The first three are those of the standard streams, and are never removed.
    aliases: Vec<(Cow<'static, str>, StreamId)>,
    next: StreamId,
    /// Roughly the bytes that the streams which have been added take.
    bytes: usize,
    /// How many of those bytes belong to streams that are closed once nothing refers to them.
    collected_bytes: usize,
    /// Whether an alias, the prompt or a setting may have changed since the newest savepoint.
    is_rerouted: bool,
    /// The routing at each savepoint, the newest last.
    savepoints: Vec<Routing>,
    /// The `encoding` flag: that of a text file which is opened without one.
    pub encoding: Encoding,
    /// The current input.
    pub current_input: StreamId,
    /// The current output.
    pub current_output: StreamId,
    /// What a terminal shows when the program waits for a line.
    pub prompt: Cow<'static, str>,
}

impl Default for Streams {
    /// The standard streams of the process.
    fn default() -> Self {
        let mut input = Input::new(Source::Reader(Box::new(io::stdin())));
        (input.eof_action, input.state.terminal) = (EofAction::Reset, io::stdin().is_terminal());
        let mut output = Output::new(Sink::Writer(Box::new(StandardOutput)), Mode::Append);
        if io::stdout().is_terminal() {
            (output.buffering, output.state.terminal) = (Buffering::Line, true);
        }
        let mut error = Output::new(Sink::Writer(Box::new(io::stderr())), Mode::Append);
        (error.buffering, error.state.terminal) = (Buffering::None, io::stderr().is_terminal());
        let aliases = ["user_input", "user_output", "user_error"].map(Cow::Borrowed);
        Streams {
            inputs: vec![(StreamId::INPUT, input)],
            outputs: vec![(StreamId::OUTPUT, output), (StreamId::ERROR, error)],
            aliases: aliases.into_iter().zip((0..).map(StreamId)).collect(),
            next: StreamId(3),
            bytes: 0,
            collected_bytes: 0,
            is_rerouted: false,
            savepoints: Vec::new(),
            encoding: Encoding::Utf8,
            current_input: StreamId::INPUT,
            current_output: StreamId::OUTPUT,
            prompt: Cow::Borrowed("|: "),
        }
    }
}

#[inline]
fn index_of<T>(streams: &[(StreamId, T)], id: StreamId) -> Option<usize> {
    streams.binary_search_by_key(&id, |(id, _)| *id).ok()
}

impl Streams {
    /// The streams of a machine.
    #[inline]
    pub fn of(m: &Machine) -> &Streams {
        m.extensions.get()
    }

    /// The streams of a machine, to change.
    #[inline]
    pub fn of_mut(m: &mut Machine) -> &mut Streams {
        m.extensions.get_mut()
    }

    /// Takes standard input from `reader` from now on.
    pub fn set_standard_input(&mut self, reader: Box<dyn Read + Send>) {
        self.inputs[0].1 = Input::new(Source::Reader(reader));
        self.inputs[0].1.eof_action = EofAction::Reset;
    }

    /// Sends standard output to `writer` from now on.
    pub fn set_standard_output(&mut self, writer: Box<dyn Write + Send>) {
        self.outputs[0].1 = Output::new(Sink::Writer(writer), Mode::Append);
    }

    /// Sends standard error, and so all messages, to `writer` from now on.
    pub fn set_standard_error(&mut self, writer: Box<dyn Write + Send>) {
        self.outputs[1].1 = Output::new(Sink::Writer(writer), Mode::Append);
        self.outputs[1].1.buffering = Buffering::None;
    }

    /// Lets interrupts and timeouts end a wait for standard input. Nothing else in the process may have read from it.
    pub fn watch_standard_input(&mut self) {
        self.inputs[0].1.descriptor = Some(STDIN_FILENO);
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.bytes + self.aliases.len() * OVERHEAD
    }

    fn fresh_id(&mut self) -> StreamId {
        let id = self.next;
        self.next.0 += 1;
        id
    }

    /// Adds an input stream to the table.
    pub fn add_input(&mut self, input: Input) -> StreamId {
        let id = self.fresh_id();
        self.bytes += OVERHEAD + input.bytes();
        self.inputs.push((id, input));
        id
    }

    /// Opens a stream that gives `text`, and that is closed once nothing refers to it.
    pub fn open_text(m: &mut Machine, text: String) -> StreamId {
        let mut input = Input::of_text(text);
        input.is_collected = true;
        let bytes = OVERHEAD + input.bytes();
        m.note_blob_growth(bytes);
        let streams = Streams::of_mut(m);
        streams.collected_bytes += bytes;
        streams.add_input(input)
    }

    /// Takes the bytes of an input that has left the table off the counts.
    fn discount(&mut self, input: &Input) {
        let bytes = OVERHEAD + input.bytes();
        self.bytes -= bytes;
        if input.is_collected {
            self.collected_bytes -= bytes;
        }
    }

    /// Adds an output stream to the table.
    pub fn add_output(&mut self, output: Output) -> StreamId {
        let id = self.fresh_id();
        self.bytes += OVERHEAD + output::BUFFER;
        self.outputs.push((id, output));
        id
    }

    /// The stream, if it is open for input.
    #[inline]
    pub fn input(&mut self, id: StreamId) -> Option<&mut Input> {
        index_of(&self.inputs, id).map(|index| &mut self.inputs[index].1)
    }

    /// The stream, if it is open for output.
    #[inline]
    pub fn output(&mut self, id: StreamId) -> Option<&mut Output> {
        index_of(&self.outputs, id).map(|index| &mut self.outputs[index].1)
    }

    /// The settings and position of a stream, if it is open.
    #[inline]
    pub fn state(&mut self, id: StreamId) -> Option<&mut State> {
        match index_of(&self.outputs, id) {
            Some(index) => Some(&mut self.outputs[index].1.state),
            None => self.input(id).map(|input| &mut input.state),
        }
    }

    /// The open streams, oldest first.
    pub fn all(&self) -> Vec<StreamId> {
        let mut all: Vec<_> =
            self.inputs.iter().map(|(id, _)| *id).chain(self.outputs.iter().map(|(id, _)| *id)).collect();
        sort(&mut all);
        all
    }

    /// The stream that has this alias.
    pub fn find(&self, alias: &str) -> Option<StreamId> {
        match alias {
            "current_input" => Some(self.current_input),
            "current_output" => Some(self.current_output),
            _ => self.aliases.iter().find(|(name, _)| name == alias).map(|&(_, id)| id),
        }
    }

    /// The stream that the program has as `user_input`, `user_output` or `user_error` in place of a standard one.
    pub fn user(&self, standard: StreamId) -> StreamId {
        standard.standard_number().map_or(standard, |number| self.aliases[number].1)
    }

    /// The aliases of a stream.
    pub fn aliases(&self, id: StreamId) -> impl Iterator<Item = &str> {
        self.aliases.iter().filter(move |(_, stream)| *stream == id).map(|(name, _)| &**name)
    }

    /// What a person knows a stream by: its file, or else an alias.
    pub fn name(&self, id: StreamId) -> Option<&str> {
        let of_input = index_of(&self.inputs, id).map(|index| &self.inputs[index].1.state);
        let state = of_input.or_else(|| index_of(&self.outputs, id).map(|index| &self.outputs[index].1.state))?;
        state.file_name.as_deref().or_else(|| self.aliases(id).next())
    }

    /// Gives a stream an alias, taking it from any other.
    pub fn set_alias(&mut self, alias: &str, id: StreamId) {
        self.is_rerouted = true;
        match self.aliases.iter_mut().find(|(name, _)| name == alias) {
            Some((_, stream)) => *stream = id,
            None => self.aliases.push((Cow::Owned(alias.to_owned()), id)),
        }
    }

    /// Moves a stream to another byte, and returns its offset.
    fn seek(&mut self, id: StreamId, to: SeekFrom) -> io::Result<u64> {
        match self.output(id) {
            Some(output) => output.seek(to),
            None => self.input(id).ok_or(io::ErrorKind::NotFound)?.seek(to),
        }
    }

    /// Closes a stream, even if flushing it fails. A standard stream is only flushed.
    pub fn close(&mut self, id: StreamId) -> io::Result<()> {
        let flushed = self.output(id).map_or(Ok(()), Output::flush);
        self.remove(id);
        flushed
    }

    /// Takes a stream out of the table, and returns it if it is for output.
    fn remove(&mut self, id: StreamId) -> Option<Output> {
        if id.standard_number().is_some() {
            return None;
        }
        for (standard, (_, stream)) in (0..3).map(StreamId).zip(&mut self.aliases) {
            if *stream == id {
                *stream = standard;
            }
        }
        self.aliases.retain(|(_, stream)| *stream != id);
        if self.current_input == id {
            self.current_input = self.user(StreamId::INPUT);
        }
        if self.current_output == id {
            self.current_output = self.user(StreamId::OUTPUT);
        }
        if let Some(index) = index_of(&self.inputs, id) {
            let (_, input) = self.inputs.remove(index);
            self.discount(&input);
        }
        let (_, output) = self.outputs.remove(index_of(&self.outputs, id)?);
        self.bytes -= OVERHEAD + output::BUFFER;
        Some(output)
    }

    /// Flushes every stream, and returns the first failure.
    pub fn flush_all(&mut self) -> io::Result<()> {
        let results: Vec<_> = self.outputs.iter_mut().map(|(_, output)| output.flush()).collect();
        results.into_iter().collect()
    }

    /// Flushes every stream and closes the outputs, which waits for the commands that they are piped to.
    pub fn close_all(&mut self) -> io::Result<()> {
        let flushed = self.flush_all();
        while let Some(&(id, _)) = self.outputs.last().filter(|(id, _)| id.standard_number().is_none()) {
            self.remove(id);
        }
        flushed
    }

    /// Whether a stream is open and is a terminal.
    pub fn is_terminal(&mut self, id: StreamId) -> bool {
        self.state(id).is_some_and(|state| state.terminal)
    }
}
