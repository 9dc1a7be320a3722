//! Output streams.

use std::fs::File;
use std::io;
use std::io::{Seek, SeekFrom, Write};

use super::encoding::BYTE_ORDER_MARK;
use super::{Encoding, Mode, State, StreamError};

/// The bytes that a fully buffered stream holds back.
pub(super) const BUFFER: usize = 32 << 10;

/// What can be written at any position.
pub trait Storage: Write + Seek + Send {}

/// Where output goes.
pub enum Sink {
    /// To a file.
    File(File),
    /// To anything that the host provides.
    Writer(Box<dyn Write + Send>),
    /// To something that is like a file.
    Storage(Box<dyn Storage>),
    /// It stays in the buffer.
    Memory {
        /// The most bytes that may gather.
        limit: usize,
    },
}

/// When buffered output is passed on, short of a full buffer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Buffering {
    /// Never.
    Full,
    /// At the end of each line.
    Line,
    /// At once.
    None,
}

/// What is written for a character that the encoding lacks.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Escape {
    /// Nothing: it is an error.
    None,
    /// `\xE9\`.
    Prolog,
    /// `\u00E9`.
    Unicode,
    /// `&#233;`.
    Xml,
}

impl Escape {
    fn of(self, c: char) -> Option<String> {
        Some(match (self, u32::from(c)) {
            (Escape::None, _) => return None,
            (Escape::Prolog, code) => format!("\\x{code:X}\\"),
            (Escape::Unicode, code @ ..=0xffff) => format!("\\u{code:04X}"),
            (Escape::Unicode, code) => format!("\\U{code:08X}"),
            (Escape::Xml, code) => format!("&#{code};"),
        })
    }
}

/// A stream that can be written.
pub struct Output {
    /// Its settings and position.
    pub state: State,
    /// When it is flushed.
    pub buffering: Buffering,
    /// The last character written.
    pub last: Option<char>,
    /// What it does with a character that its encoding lacks.
    pub escape: Escape,
    sink: Sink,
    buffer: Vec<u8>,
    /// The failure of a flush that the program did not ask for, which its next one reports.
    failure: Option<io::Error>,
}

impl Output {
    /// A fully buffered stream of UTF-8.
    pub fn new(sink: Sink, mode: Mode) -> Output {
        Output {
            state: State::new(mode),
            buffering: Buffering::Full,
            last: None,
            escape: Escape::None,
            sink,
            buffer: Vec::new(),
            failure: None,
        }
    }

    /// Writes text.
    pub fn put_text(&mut self, text: &str) -> Result<(), StreamError> {
        if self.state.encoding == Encoding::Utf8 && !self.state.crlf {
            self.buffer.extend_from_slice(text.as_bytes());
            self.state.position.pass_text(text);
        } else {
            for c in text.chars() {
                let (before, encoding) = (self.buffer.len(), self.state.encoding);
                if c == '\n' && self.state.crlf {
                    encoding.encode('\r', &mut self.buffer);
                }
                if !encoding.encode(c, &mut self.buffer) {
                    self.buffer.extend(self.escape.of(c).ok_or(StreamError::Unrepresentable)?.bytes());
                }
                self.state.position.pass(c, self.buffer.len() - before);
            }
        }
        self.last = text.chars().next_back().or(self.last);
        self.flush_if_due(text.as_bytes())
    }

    /// Writes a byte.
    pub fn put_byte(&mut self, byte: u8) -> Result<(), StreamError> {
        self.buffer.push(byte);
        self.state.position.pass(byte.into(), 1);
        self.flush_if_due(&[byte])
    }

    /// Writes a byte order mark, if the encoding has one and this is the start of the file.
    pub fn put_byte_order_mark(&mut self) {
        if self.state.position.bytes > 0 {
            return;
        }
        self.state.bom = self.state.encoding.encode(BYTE_ORDER_MARK, &mut self.buffer);
        self.state.position.bytes = self.buffer.len() as u64;
    }

    /// Flushes, if that is due after `written`.
    #[inline]
    fn flush_if_due(&mut self, written: &[u8]) -> Result<(), StreamError> {
        match (&self.sink, self.buffering) {
            (Sink::Memory { limit }, _) if self.buffer.len() > *limit => Err(StreamError::TooLong),
            (_, Buffering::Full) if self.buffer.len() < BUFFER => Ok(()),
            (_, Buffering::Line) if self.buffer.len() < BUFFER && !written.contains(&b'\n') => Ok(()),
            _ => Ok(self.flush()?),
        }
    }

    /// Passes on what is buffered. If that fails, it is lost.
    pub fn flush(&mut self) -> io::Result<()> {
        let flushed = self.write_out();
        self.failure.take().map_or(flushed, Err)
    }

    /// Flushes, and leaves any failure for the next [`Output::flush`].
    pub(super) fn flush_quietly(&mut self) {
        self.failure = self.flush().err();
    }

    fn write_out(&mut self) -> io::Result<()> {
        let writer: &mut dyn Write = match &mut self.sink {
            _ if self.buffer.is_empty() => return Ok(()),
            Sink::Memory { .. } => return Ok(()),
            Sink::File(file) => file,
            Sink::Writer(writer) => writer,
            Sink::Storage(storage) => storage,
        };
        let result = writer.write_all(&self.buffer).and_then(|()| writer.flush());
        self.buffer.clear();
        result
    }

    /// Moves to another byte of the file, and returns its offset.
    pub(super) fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.flush()?;
        match &mut self.sink {
            Sink::File(file) => file.seek(to),
            Sink::Storage(storage) => storage.seek(to),
            Sink::Writer(_) | Sink::Memory { .. } => Err(io::ErrorKind::NotSeekable.into()),
        }
    }

    /// The file or pipe that it writes, if it writes one.
    pub fn file(&self) -> Option<&File> {
        if let Sink::File(file) = &self.sink { Some(file) } else { None }
    }

    /// Cuts the file off at the position.
    pub fn truncate(&mut self) -> io::Result<()> {
        let length = self.seek(SeekFrom::Current(0))?;
        self.file().ok_or(io::ErrorKind::Unsupported)?.set_len(length)
    }

    /// What has been written to memory.
    pub(super) fn into_text(mut self) -> String {
        String::from_utf8(std::mem::take(&mut self.buffer))
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
