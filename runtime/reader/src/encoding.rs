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

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and anything else as Windows-1252. That is Latin-1 with
/// printable characters in place of control codes that no source file uses.
///
/// CRLF is kept, since the reader treats it as LF. A file whose lines all end in a bare CR gets LF instead.
pub fn decode_source(bytes: &[u8]) -> Result<String, DecodeError> {
    let (encoding, mark_length) = detect(bytes)?;
    let body = &bytes[mark_length..];
    let text = match encoding {
        Encoding::Utf8 => decode_utf8(body)?,
        Encoding::Utf16(unit) => decode_utf16(body, unit).ok_or(DecodeError::InvalidUtf16)?,
        Encoding::Windows1252 => body.iter().map(|&byte| windows_character(byte)).collect(),
    };
    Ok(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}

enum Encoding {
    Utf8,
    /// With the function that makes a code unit of two bytes.
    Utf16(fn([u8; 2]) -> u16),
    Windows1252,
}

/// The encoding of a file, and the length of its byte order mark.
fn detect(bytes: &[u8]) -> Result<(Encoding, usize), DecodeError> {
    Ok(match bytes {
        // This comes first because the mark of UTF-32LE starts with that of UTF-16LE.
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err(DecodeError::Utf32),
        [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
        [0xff, 0xfe, ..] => (Encoding::Utf16(u16::from_le_bytes), 2),
        [0xfe, 0xff, ..] => (Encoding::Utf16(u16::from_be_bytes), 2),
        // Source text starts with ASCII, where every other byte of UTF-16 is zero.
        [1..=0x7f, 0, _, 0, ..] => (Encoding::Utf16(u16::from_le_bytes), 0),
        [0, 1..=0x7f, 0, _, ..] => (Encoding::Utf16(u16::from_be_bytes), 0),
        _ if str::from_utf8(bytes).is_ok() => (Encoding::Utf8, 0),
        _ if bytes.contains(&0) => return Err(DecodeError::Binary),
        _ => (Encoding::Windows1252, 0),
    })
}

fn decode_utf8(bytes: &[u8]) -> Result<String, DecodeError> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let valid = &bytes[..error.valid_up_to()];
        DecodeError::InvalidUtf8 { line: valid.split(|&byte| byte == b'\n').count() }
    })
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks() else { return None };
    String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>()).ok()
}

/// The character of a byte in Windows-1252. The five bytes that have none stay control codes, as in Latin-1.
fn windows_character(byte: u8) -> char {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let replacement = byte.checked_sub(0x80).and_then(|offset| FROM_0X80.chars().nth(offset.into()));
    replacement.unwrap_or(byte.into())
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
