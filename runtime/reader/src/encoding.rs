//! Turns the bytes of a source file into text, however an editor saved them.

use std::fmt;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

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
    match encoding.decode_without_bom_handling_and_without_replacement(body) {
        Some(text) if text.contains('\n') => Ok(text.into_owned()),
        Some(text) => Ok(text.replace('\r', "\n")),
        None if encoding == UTF_8 => {
            let valid = &body[..Encoding::utf8_valid_up_to(body)];
            Err(DecodeError::InvalidUtf8 { line: valid.split(|&byte| byte == b'\n').count() })
        }
        // Every byte is a character of Windows-1252.
        None => Err(DecodeError::InvalidUtf16),
    }
}

/// The encoding of a file, and the length of its byte order mark.
fn detect(bytes: &[u8]) -> Result<(&'static Encoding, usize), DecodeError> {
    // This comes first because the mark of UTF-32LE starts with that of UTF-16LE.
    if let [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] = bytes {
        return Err(DecodeError::Utf32);
    }
    if let Some(marked) = Encoding::for_bom(bytes) {
        return Ok(marked);
    }
    let encoding = match bytes {
        // Source text starts with ASCII, where every other byte of UTF-16 is zero.
        [1..=0x7f, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, 0, _, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ if bytes.contains(&0) => return Err(DecodeError::Binary),
        _ => WINDOWS_1252,
    };
    Ok((encoding, 0))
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
