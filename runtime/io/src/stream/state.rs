//! What input and output streams have in common.

use std::io;

use ferrolog_engine::Machine;
use ferrolog_term::Fallible;

use super::{Encoding, StreamId};

/// What a stream was opened for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Mode {
    /// Reading.
    Read,
    /// Writing a file anew.
    Write,
    /// Writing at the end.
    Append,
    /// Writing over a file from its start.
    Update,
}

/// How far a stream has come.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Position {
    /// The bytes passed.
    pub bytes: u64,
    /// The characters passed.
    pub chars: u64,
    /// The line, counting from 1.
    pub line: u64,
    /// The column, counting from 0.
    pub column: u64,
}

impl Default for Position {
    fn default() -> Self {
        Position { bytes: 0, chars: 0, line: 1, column: 0 }
    }
}

impl Position {
    /// Moves past a character that takes `bytes`.
    #[inline]
    pub(crate) fn pass(&mut self, c: char, bytes: usize) {
        self.bytes += bytes as u64;
        self.chars += 1;
        self.line += u64::from(c == '\n');
        self.column = match c {
            ' '.. => self.column + 1,
            '\n' | '\r' => 0,
            '\t' => (self.column | 7) + 1,
            '\x08' => self.column.saturating_sub(1),
            _ => self.column + 1,
        };
    }

    /// The position after more text.
    pub fn after(mut self, text: &str) -> Position {
        self.pass_text(text);
        self
    }

    /// Moves past text in UTF-8.
    pub fn pass_text(&mut self, mut text: &str) {
        loop {
            let printable = leading(text.as_bytes(), is_printable);
            self.pass_printable(printable);
            let mut rest = text[printable..].chars();
            loop {
                let Some(c) = rest.next() else { return };
                self.pass(c, c.len_utf8());
                if c.is_ascii() {
                    break;
                }
            }
            text = rest.as_str();
        }
    }

    /// Moves past so many printable ASCII characters.
    #[inline]
    pub(super) fn pass_printable(&mut self, count: usize) {
        self.bytes += count as u64;
        self.chars += count as u64;
        self.column += count as u64;
    }
}

#[inline(always)]
pub(super) fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

/// How many of the first `bytes` are `wanted`. Whole blocks are tested without a branch, which vector instructions can do.
#[inline(always)]
pub(super) fn leading(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    const BLOCK: usize = 16;
    let is_wanted = |block: &&[u8; BLOCK]| block.iter().fold(true, |all, &byte| all & wanted(byte));
    let whole = BLOCK * bytes.as_chunks().0.iter().take_while(is_wanted).count();
    whole + bytes[whole..].iter().take_while(|&&byte| wanted(byte)).count()
}

/// The settings and position of a stream.
#[derive(Clone, Debug)]
pub struct State {
    /// What it was opened for.
    pub mode: Mode,
    /// The file that it is connected to.
    pub file_name: Option<String>,
    /// Whether it carries bytes rather than text.
    pub binary: bool,
    /// How it spells characters.
    pub encoding: Encoding,
    /// Whether it starts with a byte order mark.
    pub bom: bool,
    /// Whether its lines end in CR and LF.
    pub crlf: bool,
    /// Whether its position can be set.
    pub reposition: bool,
    /// Whether it is a terminal.
    pub terminal: bool,
    /// How far it has come.
    pub position: Position,
    /// What `close/1` goes on to do once the stream has gone.
    pub after_close: Option<fn(&mut Machine, StreamId) -> Fallible<()>>,
}

impl State {
    pub(super) fn new(mode: Mode) -> State {
        State {
            mode,
            file_name: None,
            binary: false,
            encoding: Encoding::Utf8,
            bom: false,
            crlf: false,
            reposition: false,
            terminal: false,
            position: Position::default(),
            after_close: None,
        }
    }

    /// Makes it a stream of bytes, or of text in the encoding `usual`.
    pub fn set_binary(&mut self, binary: bool, usual: Encoding) {
        if binary != self.binary {
            (self.binary, self.encoding) = (binary, if binary { Encoding::Octet } else { usual });
        }
    }
}

/// Why a stream cannot do what is asked.
#[derive(Debug)]
pub enum StreamError {
    /// The operating system or the host says so.
    System(io::Error),
    /// The end has been read already.
    PastEnd,
    /// The encoding lacks a character.
    Unrepresentable,
    /// More text than memory allows is gathered in one piece.
    TooLong,
    /// Ctrl-C came while it was waiting.
    Aborted,
    /// Another interrupt came while it was waiting.
    Interrupted,
    /// It has waited for as long as it may.
    TimedOut,
}

impl From<io::Error> for StreamError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::OutOfMemory { StreamError::TooLong } else { StreamError::System(error) }
    }
}
