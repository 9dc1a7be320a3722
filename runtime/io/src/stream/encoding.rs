//! Characters as bytes.

/// How a text stream spells characters.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Encoding {
    /// A character is a byte.
    Octet,
    /// Seven bits.
    Ascii,
    /// The first 256 characters of Unicode.
    Latin1,
    /// UTF-8. A byte that is no part of a valid sequence is read as Latin-1.
    Utf8,
    /// UTF-16, high byte first.
    Utf16Be,
    /// UTF-16, low byte first.
    Utf16Le,
}

/// The names in `encoding(Name)`. The first of each encoding is its own.
const NAMES: [(&str, Encoding); 12] = [
    ("octet", Encoding::Octet),
    ("ascii", Encoding::Ascii),
    ("iso_latin_1", Encoding::Latin1),
    ("utf8", Encoding::Utf8),
    ("utf16be", Encoding::Utf16Be),
    ("utf16le", Encoding::Utf16Le),
    ("text", Encoding::Utf8),
    ("default", Encoding::Utf8),
    ("UTF-8", Encoding::Utf8),
    ("ISO-8859-1", Encoding::Latin1),
    ("unicode_be", Encoding::Utf16Be),
    ("unicode_le", Encoding::Utf16Le),
];

/// The character that marks a file as Unicode.
pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';

impl Encoding {
    /// The encoding of that name.
    pub fn from_name(name: &str) -> Option<Encoding> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, encoding)| encoding)
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, known)| *known == self).expect("every encoding has a name").0
    }

    /// The encoding that a byte order mark at the start of `bytes` announces, and the length of the mark.
    pub fn announced(bytes: &[u8]) -> Option<(Encoding, usize)> {
        match bytes {
            [0xef, 0xbb, 0xbf, ..] => Some((Encoding::Utf8, 3)),
            [0xfe, 0xff, ..] => Some((Encoding::Utf16Be, 2)),
            [0xff, 0xfe, ..] => Some((Encoding::Utf16Le, 2)),
            _ => None,
        }
    }

    /// The highest character that it has.
    #[inline]
    pub fn last_character(self) -> char {
        match self {
            Encoding::Ascii => '\x7f',
            Encoding::Octet | Encoding::Latin1 => '\u{ff}',
            Encoding::Utf8 | Encoding::Utf16Be | Encoding::Utf16Le => char::MAX,
        }
    }

    /// Whether ASCII characters are single bytes.
    #[inline]
    pub(super) fn extends_ascii(self) -> bool {
        !matches!(self, Encoding::Utf16Be | Encoding::Utf16Le)
    }

    /// The first character of `bytes` and its length, or `None` if it takes more bytes to tell.
    pub fn decode(self, bytes: &[u8]) -> Option<(char, usize)> {
        let first = *bytes.first()?;
        let unit = match self {
            Encoding::Octet | Encoding::Ascii | Encoding::Latin1 => return Some((first.into(), 1)),
            Encoding::Utf8 => {
                let length = (first.leading_ones() as usize).clamp(1, bytes.len());
                return match str::from_utf8(&bytes[..length]) {
                    Ok(text) => text.chars().next().map(|c| (c, length)),
                    Err(error) => error.error_len().map(|_| (first.into(), 1)),
                };
            }
            Encoding::Utf16Be => u16::from_be_bytes,
            Encoding::Utf16Le => u16::from_le_bytes,
        };
        match char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)).next()? {
            Ok(c) => Some((c, 2 * c.len_utf16())),
            Err(_) => (bytes.len() >= 4).then_some((char::REPLACEMENT_CHARACTER, 2)),
        }
    }

    /// The text that some bytes spell. A character that they cut off is taken byte by byte, as a stream would take it.
    pub fn decode_all(self, mut bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        while let Some(&first) = bytes.first() {
            let (c, length) = self.decode(bytes).unwrap_or((first.into(), 1));
            text.push(c);
            bytes = &bytes[length..];
        }
        text
    }

    /// Whether it has every character, and so has a byte order mark.
    pub fn is_unicode(self) -> bool {
        self.last_character() == char::MAX
    }

    /// Adds the bytes of `c`, and says whether it has any.
    pub fn encode(self, c: char, bytes: &mut Vec<u8>) -> bool {
        match self {
            Encoding::Utf8 => bytes.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
            Encoding::Utf16Be => bytes.extend(c.encode_utf16(&mut [0; 2]).iter().flat_map(|unit| unit.to_be_bytes())),
            Encoding::Utf16Le => bytes.extend(c.encode_utf16(&mut [0; 2]).iter().flat_map(|unit| unit.to_le_bytes())),
            _ if c > self.last_character() => return false,
            Encoding::Octet | Encoding::Ascii | Encoding::Latin1 => bytes.push(c as u8),
        }
        true
    }
}
