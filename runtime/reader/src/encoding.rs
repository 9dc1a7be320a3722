//! Turns the bytes of a source file into text, however an editor saved them.

use std::fmt;

/// Why a file's bytes are not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    /// A byte order mark promises UTF-8, but this line is something else.
    InvalidUtf8 {
        /// Counting from 1.
        line: usize,
    },
    /// The file starts as UTF-16, but has half a character somewhere.
    InvalidUtf16,
    /// The file is UTF-32.
    Utf32,
    /// The file is not UTF-8, and has zero bytes.
    Binary,
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and anything else as Latin-1.
///
/// CRLF is kept, since the reader treats it as LF. A file whose lines all end in a bare CR gets LF instead.
pub fn decode_source(bytes: &[u8]) -> Result<String, DecodeError> {
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err(DecodeError::Utf32),
        [0xef, 0xbb, 0xbf, rest @ ..] => marked_utf8(rest)?,
        [0xff, 0xfe, rest @ ..] | rest @ [1..=0x7f, 0, _, 0, ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=0x7f, 0, _, ..] => utf16(rest, u16::from_be_bytes)?,
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) if bytes.contains(&0) => return Err(DecodeError::Binary),
            Err(_) => bytes.iter().copied().map(latin1).collect(),
        },
    };
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

fn marked_utf8(bytes: &[u8]) -> Result<String, DecodeError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| DecodeError::InvalidUtf8 {
        line: bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count(),
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (pairs, []) = bytes.as_chunks() else { return Err(DecodeError::InvalidUtf16) };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().map_err(|_| DecodeError::InvalidUtf16)
}

/// Windows puts printable characters where Latin-1 has control codes that no source file uses.
fn latin1(byte: u8) -> char {
    const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    byte.checked_sub(0x80).and_then(|index| WINDOWS_1252.chars().nth(index.into())).unwrap_or(byte.into())
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidUtf8 { line } => write!(f, "the file is marked as UTF-8, but line {line} is not valid UTF-8"),
            Self::InvalidUtf16 => write!(f, "the file starts as UTF-16, but is not valid UTF-16"),
            Self::Utf32 => write!(f, "the file is in UTF-32; save it as UTF-8"),
            Self::Binary => write!(f, "the file holds binary data, not Prolog text"),
        }
    }
}

impl std::error::Error for DecodeError {}
