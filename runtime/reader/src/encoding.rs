//! Turns the bytes of a source file into text, however an editor saved them.

use std::fmt;

/// The characters of Windows-1252 from 0x80 on, as far as they differ from those of Latin-1. A crate of encodings would
/// put the tables of all the others in every executable.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}', '\u{90}', '‘', '’',
    '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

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

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and anything else as Windows-1252. That is Latin-1 with
/// printable characters in place of control codes that no source file uses.
///
/// CRLF is kept, since the reader treats it as LF. A file whose lines all end in a bare CR gets LF instead.
pub fn decode_source(bytes: &[u8]) -> Result<String, DecodeError> {
    let text = match bytes {
        // This comes first because the mark of UTF-32LE starts with that of UTF-16LE.
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err(DecodeError::Utf32),
        [0xef, 0xbb, 0xbf, body @ ..] => from_utf8(body)?,
        // Source text starts with ASCII, where every other byte of UTF-16 is zero.
        [0xff, 0xfe, body @ ..] | body @ [1..=0x7f, 0, _, 0, ..] => from_utf16(body, u16::from_le_bytes)?,
        [0xfe, 0xff, body @ ..] | body @ [0, 1..=0x7f, 0, _, ..] => from_utf16(body, u16::from_be_bytes)?,
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) if bytes.contains(&0) => return Err(DecodeError::Binary),
            Err(_) => bytes.iter().copied().map(from_windows_1252).collect(),
        },
    };
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

fn from_utf8(bytes: &[u8]) -> Result<String, DecodeError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| DecodeError::InvalidUtf8 {
        line: bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count(),
    })
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, DecodeError> {
    let (pairs, []) = bytes.as_chunks() else { return Err(DecodeError::InvalidUtf16) };
    let characters = char::decode_utf16(pairs.iter().copied().map(unit));
    characters.collect::<Result<_, _>>().map_err(|_| DecodeError::InvalidUtf16)
}

fn from_windows_1252(byte: u8) -> char {
    match byte {
        0x80..0xa0 => WINDOWS_1252[usize::from(byte - 0x80)],
        _ => byte.into(),
    }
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
