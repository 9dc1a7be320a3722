//! Input streams.

use std::fs::File;
use std::io;
use std::io::{Read, Seek, SeekFrom};
use std::os::fd::RawFd;
use std::time::{Duration, Instant};

use ferrolog_platform::files::wait_for_input;
use ferrolog_platform::interrupt::{POLL_INTERVAL, Signals};
use ferrolog_reader::{ClauseEnd, Syntax};

use super::state::{is_printable, leading};
use super::{Encoding, Mode, Output, Position, State, StreamError};

/// The bytes asked of a source at a time.
const BUFFER: usize = 32 << 10;

/// A seek back or forth by up to so many bytes may use what has been read already, as in SWI-Prolog.
const NEARBY: usize = 4 << 10;

/// Where input comes from.
pub enum Source {
    /// From a file.
    File(File),
    /// From anything that the host provides.
    Reader(Box<dyn Read + Send>),
    /// It is all in the buffer.
    Memory,
}

/// What reading past the end does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum EofAction {
    /// Raises an error.
    Error,
    /// Gives the end again.
    EofCode,
    /// Tries for more, as suits a terminal.
    Reset,
}

/// What is known of the end of a stream.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum EofState {
    Unseen,
    /// The source has nothing beyond the buffer.
    Seen,
    /// The end has been delivered.
    Passed,
}

/// A stream that can be read, by way of [`Reading`].
pub struct Input {
    /// Its settings and position.
    pub state: State,
    /// What reading past the end does.
    pub eof_action: EofAction,
    /// The descriptor behind a source that can keep a read waiting.
    pub descriptor: Option<RawFd>,
    /// How long a read may wait for that.
    pub timeout: Option<Duration>,
    /// Whether it is closed once nothing refers to it.
    pub(super) is_collected: bool,
    source: Source,
    buffer: Vec<u8>,
    /// The first unread byte of the buffer.
    cursor: usize,
    end: EofState,
}

impl Input {
    /// A stream of UTF-8.
    pub fn new(source: Source) -> Input {
        let (state, eof_action) = (State::new(Mode::Read), EofAction::EofCode);
        Input {
            state,
            eof_action,
            descriptor: None,
            timeout: None,
            is_collected: false,
            source,
            buffer: Vec::new(),
            cursor: 0,
            end: EofState::Unseen,
        }
    }

    /// A stream that gives `text`.
    pub fn of_text(text: String) -> Input {
        Input::of_bytes(text.into_bytes())
    }

    /// A stream that gives `bytes`.
    pub fn of_bytes(bytes: Vec<u8>) -> Input {
        let mut input = Input { buffer: bytes, ..Input::new(Source::Memory) };
        input.state.reposition = true;
        input
    }

    /// The file or pipe that it reads, if it reads one.
    pub fn file(&self) -> Option<&File> {
        if let Source::File(file) = &self.source { Some(file) } else { None }
    }

    /// Roughly the most bytes that its buffer takes.
    pub(super) fn bytes(&self) -> usize {
        if matches!(self.source, Source::Memory) { self.buffer.len() } else { BUFFER }
    }

    /// Its offset in the buffer and its position, to go back to.
    #[inline]
    pub(super) fn mark(&self) -> (usize, Position) {
        (self.cursor, self.state.position)
    }

    /// Whether the end has been read.
    pub fn is_past_end(&self) -> bool {
        self.end == EofState::Passed
    }

    /// Whether looking ahead could mean waiting for someone.
    pub fn may_block(&self) -> bool {
        !self.state.reposition && self.end == EofState::Unseen && self.unread().is_empty()
    }

    #[inline]
    fn unread(&self) -> &[u8] {
        &self.buffer[self.cursor..]
    }

    /// Whether all that has arrived and is unread is the end of a line.
    pub(super) fn has_only_line_end(&self) -> bool {
        self.unread() == b"\n"
    }

    /// Forgets what has arrived and is unread, and any end that was typed.
    pub fn discard(&mut self) {
        (self.cursor, self.end) = (self.buffer.len(), EofState::Unseen);
    }

    /// Moves past what [`Reading::likely_clause`] gave.
    pub fn accept(&mut self, text: &str) {
        self.cursor += text.len();
        self.state.position.pass_text(text);
    }

    /// Moves to another byte, and returns its offset.
    pub(super) fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match &mut self.source {
            Source::File(file) => {
                if let (SeekFrom::Start(offset), EofState::Unseen) = (to, self.end)
                    && let Some(behind) = file.stream_position()?.checked_sub(offset)
                    && let Some(cursor) = self.buffer.len().checked_sub(behind as usize)
                    && cursor.abs_diff(self.cursor) <= NEARBY
                {
                    self.cursor = cursor;
                    return Ok(offset);
                }
                let offset = file.seek(to)?;
                self.buffer.clear();
                self.cursor = 0;
                offset
            }
            Source::Memory => {
                let offset = io::Cursor::new(&self.buffer).seek(to)?;
                self.cursor = self.buffer.len().min(offset as usize);
                offset
            }
            Source::Reader(_) => return Err(io::ErrorKind::NotSeekable.into()),
        };
        self.end = EofState::Unseen;
        Ok(offset)
    }
}

/// An input stream in use, with the output that must be seen before the program waits for it.
pub struct Reading<'s> {
    /// The stream.
    pub input: &'s mut Input,
    pub(super) screen: &'s mut Output,
    /// What a terminal shows at the start of a line.
    pub(super) prompt: &'s str,
    /// The most bytes of text that may be gathered in one piece.
    pub(super) limit: usize,
    pub(super) signals: &'s Signals,
    /// Where the stream stood when this use began, which it goes back to if it has to stop waiting.
    pub(super) start: (usize, Position),
}

impl Reading<'_> {
    /// Adds to the buffer, and says whether there was more.
    #[cold]
    fn fill(&mut self) -> Result<bool, StreamError> {
        if self.input.end != EofState::Unseen {
            return Ok(false);
        }
        if !self.input.state.reposition {
            if self.input.state.terminal && self.screen.state.position.column == 0 {
                self.screen.put_text(self.prompt)?;
            }
            self.screen.flush()?;
        }
        self.wait().inspect_err(|_| (self.input.cursor, self.input.state.position) = self.start)?;
        let input = &mut *self.input;
        let reader: &mut dyn Read = match &mut input.source {
            Source::Memory => &mut io::empty(),
            Source::File(file) => file,
            Source::Reader(reader) => reader,
        };
        let mut fresh = [0; BUFFER];
        let count = loop {
            if self.signals.take_abort() {
                return Err(StreamError::Aborted);
            }
            match reader.read(&mut fresh) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        if count == 0 {
            input.end = EofState::Seen;
            return Ok(false);
        }
        if input.state.terminal && self.screen.state.terminal && fresh[count - 1] == b'\n' {
            self.screen.state.position.column = 0;
        }
        let done = if input.descriptor.is_some() { std::mem::take(&mut self.start.0) } else { input.cursor };
        input.buffer.drain(..done);
        input.cursor -= done;
        input.buffer.extend_from_slice(&fresh[..count]);
        if input.buffer.len() > self.limit { Err(StreamError::TooLong) } else { Ok(true) }
    }

    /// Waits until the source has something to give.
    fn wait(&self) -> Result<(), StreamError> {
        let Some(descriptor) = self.input.descriptor else { return Ok(()) };
        let (start, timeout) = (Instant::now(), self.input.timeout.unwrap_or(Duration::MAX));
        loop {
            if self.signals.take_abort() {
                return Err(StreamError::Aborted);
            } else if self.signals.is_interrupted() {
                return Err(StreamError::Interrupted);
            } else if wait_for_input(descriptor, POLL_INTERVAL.min(timeout.saturating_sub(start.elapsed()))) {
                return Ok(());
            } else if start.elapsed() >= timeout {
                return Err(StreamError::TimedOut);
            }
        }
    }

    /// Applies the stream's [`EofAction`]. Every predicate that reads starts with this.
    #[inline]
    pub(super) fn begin(&mut self) -> Result<(), StreamError> {
        match (self.input.end, self.input.eof_action) {
            (EofState::Passed, EofAction::Error) => return Err(StreamError::PastEnd),
            (EofState::Passed, EofAction::Reset) => self.input.end = EofState::Unseen,
            _ => {}
        }
        Ok(())
    }

    /// Skips a byte order mark, and takes the encoding from it.
    pub fn detect_encoding(&mut self) -> Result<(), StreamError> {
        self.peek_byte()?;
        if let Some((encoding, length)) = Encoding::announced(self.input.unread()) {
            let state = &mut self.input.state;
            (state.encoding, state.bom, state.position.bytes) = (encoding, true, length as u64);
            self.input.cursor += length;
        }
        Ok(())
    }

    /// The next byte, which stays unread.
    #[inline]
    pub fn peek_byte(&mut self) -> Result<Option<u8>, StreamError> {
        if self.input.unread().is_empty() {
            self.fill()?;
        }
        Ok(self.input.unread().first().copied())
    }

    /// The next byte.
    #[inline]
    pub fn get_byte(&mut self) -> Result<Option<u8>, StreamError> {
        let byte = self.peek_byte()?;
        self.take(byte.map(|byte| (byte.into(), 1)));
        Ok(byte)
    }

    /// The character that starts `ahead` bytes on, and its length.
    #[inline]
    fn look(&mut self, ahead: usize) -> Result<Option<(char, usize)>, StreamError> {
        match self.input.unread().get(ahead) {
            Some(&byte) if byte.is_ascii() && byte != b'\r' && self.input.state.encoding.extends_ascii() => {
                Ok(Some((byte.into(), 1)))
            }
            _ => match self.decode(ahead)? {
                Some(('\r', length)) if self.input.state.crlf => Ok(match self.decode(ahead + length)? {
                    Some(('\n', more)) => Some(('\n', length + more)),
                    _ => Some(('\r', length)),
                }),
                next => Ok(next),
            },
        }
    }

    fn decode(&mut self, ahead: usize) -> Result<Option<(char, usize)>, StreamError> {
        loop {
            if let Some(decoded) = self.input.state.encoding.decode(&self.input.unread()[ahead..]) {
                return Ok(Some(decoded));
            }
            if !self.fill()? {
                // The stream may end in the middle of a character.
                return Ok(self.input.unread().get(ahead).map(|&byte| (byte.into(), 1)));
            }
        }
    }

    /// Moves past a character, or past the end.
    #[inline]
    fn take(&mut self, next: Option<(char, usize)>) -> Option<char> {
        let Some((c, length)) = next else {
            self.input.end = EofState::Passed;
            return None;
        };
        self.input.cursor += length;
        self.input.state.position.pass(c, length);
        Some(c)
    }

    /// The next character, which stays unread.
    #[inline]
    pub fn peek_char(&mut self) -> Result<Option<char>, StreamError> {
        Ok(self.look(0)?.map(|(c, _)| c))
    }

    /// The next character.
    #[inline]
    pub fn get_char(&mut self) -> Result<Option<char>, StreamError> {
        let next = self.look(0)?;
        Ok(self.take(next))
    }

    /// Up to `count` characters, which stay unread.
    pub fn peek_text(&mut self, count: usize) -> Result<String, StreamError> {
        let (mut text, mut ahead) = (String::new(), 0);
        for _ in 0..count {
            let Some((c, length)) = self.look(ahead)? else { break };
            text.push(c);
            ahead += length;
        }
        Ok(text)
    }

    /// Up to `count` characters. The end is passed only if there are none.
    pub fn get_text(&mut self, mut count: usize) -> Result<String, StreamError> {
        let mut text = String::new();
        while let Some(left) = (count - self.gather_run(&mut text, count, |_| true)?).checked_sub(1) {
            count = left;
            let next = self.look(0)?;
            if next.is_none() && !text.is_empty() {
                break;
            }
            let Some(c) = self.take(next) else { break };
            self.gather(&mut text, c)?;
        }
        Ok(text)
    }

    /// What has arrived, waiting only if nothing has. Empty at the end.
    pub fn get_pending(&mut self) -> Result<String, StreamError> {
        let mut text = String::from_iter(self.get_char()?);
        while !self.input.unread().is_empty() && text.len() < BUFFER {
            let room = BUFFER - text.len();
            if self.gather_run(&mut text, room, |_| true)? == 0 {
                text.extend(self.get_char()?);
            }
        }
        Ok(text)
    }

    /// The text before the first separator, and that separator unless the end came first.
    pub fn get_until(&mut self, is_separator: impl Fn(char) -> bool) -> Result<(String, Option<char>), StreamError> {
        let mut text = String::new();
        loop {
            self.gather_printable(&mut text, |byte| !is_separator(byte.into()))?;
            match self.look(0)? {
                None if !text.is_empty() => return Ok((text, None)),
                next => match self.take(next) {
                    Some(c) if !is_separator(c) => self.gather(&mut text, c)?,
                    separator => return Ok((text, separator)),
                },
            }
        }
    }

    /// Adds to `text` a run of the printable ASCII that is `wanted`, in bulk. It never waits, so it may stop early.
    #[inline]
    pub fn gather_printable(&mut self, text: &mut String, wanted: impl Fn(u8) -> bool) -> Result<(), StreamError> {
        self.gather_run(text, usize::MAX, wanted)?;
        if text.len() > self.limit { Err(StreamError::TooLong) } else { Ok(()) }
    }

    /// The same for a run of at `most` so many characters. Returns how many it has added.
    #[inline]
    fn gather_run(
        &mut self,
        text: &mut String,
        most: usize,
        wanted: impl Fn(u8) -> bool,
    ) -> Result<usize, StreamError> {
        let unread = self.input.unread();
        if !self.input.state.encoding.extends_ascii() || !unread.first().is_some_and(|&byte| is_printable(byte)) {
            return Ok(0);
        }
        let count = leading(&unread[..most.min(unread.len())], |byte| is_printable(byte) & wanted(byte));
        text.push_str(str::from_utf8(&unread[..count]).unwrap_or_default());
        self.input.cursor += count;
        self.input.state.position.pass_printable(count);
        if text.len() > self.limit { Err(StreamError::TooLong) } else { Ok(count) }
    }

    /// Reads up to and including the first character that is `wanted`, and returns it.
    pub fn skip_until(&mut self, wanted: impl Fn(char) -> bool) -> Result<Option<char>, StreamError> {
        loop {
            let next = self.get_char()?;
            if next.is_none_or(&wanted) {
                return Ok(next);
            }
        }
    }

    /// The next line without its line break, or `None` at the end.
    pub fn get_line(&mut self) -> Result<Option<String>, StreamError> {
        let (mut line, separator) = self.get_until(|c| c == '\n')?;
        if separator.is_some() && line.ends_with('\r') {
            line.pop();
        }
        Ok((separator.is_some() || !line.is_empty()).then_some(line))
    }

    #[inline]
    fn gather(&self, text: &mut String, c: char) -> Result<(), StreamError> {
        text.push(c);
        if text.len() > self.limit { Err(StreamError::TooLong) } else { Ok(()) }
    }

    /// The text up to and including the next end dot, or up to the end of the stream.
    pub fn get_clause(&mut self, syntax: Syntax) -> Result<String, StreamError> {
        let mut clause = ClauseEnd::new(syntax);
        while let Some((c, length)) = self.look(0)?
            && !clause.feed(c)
        {
            self.take(Some((c, length)));
            if clause.text().len() > self.limit {
                return Err(StreamError::TooLong);
            }
        }
        Ok(clause.text().to_owned())
    }

    /// The buffered text up to the first dot before layout, which stays unread. It usually is the next clause, and
    /// parsing it shows whether it is.
    pub fn likely_clause(&self) -> Option<&str> {
        let unread = self.input.unread();
        let dot =
            memchr::memchr_iter(b'.', unread).find(|&dot| unread.get(dot + 1).is_some_and(u8::is_ascii_whitespace))?;
        str::from_utf8(&unread[..=dot])
            .ok()
            .filter(|_| self.input.state.encoding == Encoding::Utf8 && !self.input.state.crlf)
    }
}
