//! PCRE's sets of characters, spelt so that they can stand inside or outside brackets.

use std::fmt::Write;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

const HORIZONTAL: &str = r"\t\x20\xA0\x{1680}\x{180E}\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}";
const UNICODE_SPACE: &str = r"\p{Z}\t-\r\x{85}\x{180E}";
const UNICODE_WORD: &str = r"\p{L}\p{N}_";

/// The POSIX classes, with their members in ASCII and with the option `ucp`.
const POSIX: &[(&str, &str, Option<&str>)] = &[
    ("alnum", "0-9A-Za-z", Some(r"\p{L}\p{N}")),
    ("alpha", "A-Za-z", Some(r"\p{L}")),
    ("ascii", r"\x00-\x7F", Some(r"\x00-\x7F")),
    ("blank", r"\t\x20", Some(HORIZONTAL)),
    ("cntrl", r"\x00-\x1F\x7F", Some(r"\p{Cc}")),
    ("digit", "0-9", Some(r"\p{Nd}")),
    ("graph", r"\x21-\x7E", None),
    ("lower", "a-z", Some(r"\p{Ll}")),
    ("print", r"\x20-\x7E", None),
    ("punct", r"\x21-\x2F\x3A-\x40\x5B-\x60\x7B-\x7E", Some(r"\p{P}\x24\x2B\x3C-\x3E\x5E\x60\x7C\x7E")),
    ("space", r"\t-\r\x20", Some(UNICODE_SPACE)),
    ("upper", "A-Z", Some(r"\p{Lu}")),
    ("word", "0-9A-Za-z_", Some(UNICODE_WORD)),
    ("xdigit", "0-9A-Fa-f", Some("0-9A-Fa-f")),
];

pub(crate) fn bracketed(members: &str, is_negated: bool) -> String {
    format!("[{}{members}]", if is_negated { "^" } else { "" })
}

/// The members of a class such as `[:alpha:]`.
pub(crate) fn posix(name: &str, is_unicode: bool) -> Option<&'static str> {
    let &(_, ascii, unicode) = POSIX.iter().find(|(known, ..)| *known == name)?;
    if is_unicode { unicode } else { Some(ascii) }
}

/// The set of an escape such as `\d` or `\W`.
pub(crate) fn shorthand(letter: char, is_unicode: bool) -> Option<String> {
    let members = match letter.to_ascii_lowercase() {
        'd' => posix("digit", is_unicode)?,
        's' => posix("space", is_unicode)?,
        'w' => posix("word", is_unicode)?,
        'h' => HORIZONTAL,
        'v' => r"\n-\r\x{85}\x{2028}\x{2029}",
        _ => return None,
    };
    Some(bracketed(members, letter.is_ascii_uppercase()))
}

/// The members of `\p{name}`, for a general category, a script or one of PCRE's own.
pub(crate) fn property(name: &str) -> Option<String> {
    Some(match &*name.to_ascii_lowercase() {
        "any" => r"\x00-\x{10FFFF}".into(),
        "l&" => r"\p{Lu}\p{Ll}\p{Lt}".into(),
        "xan" => r"\p{L}\p{N}".into(),
        "xsp" | "xps" => UNICODE_SPACE.into(),
        "xwd" => UNICODE_WORD.into(),
        _ if !name.chars().all(|c| c.is_ascii_alphabetic() || c == '_') => return None,
        _ if name.len() <= 2 => format!(r"\p{{{name}}}"),
        _ => format!(r"\p{{sc={name}}}\p{{scx={name}}}"),
    })
}

/// The members from `first` to `last`, and if asked their other cases.
pub(crate) fn range(first: char, last: char, is_caseless: bool) -> String {
    let mut class = ClassUnicode::new([ClassUnicodeRange::new(first, last)]);
    if is_caseless {
        class.case_fold_simple();
    }
    let mut members = String::new();
    for range in class.iter() {
        let _ = write!(members, r"\x{{{:X}}}", u32::from(range.start()));
        if range.end() != range.start() {
            let _ = write!(members, r"-\x{{{:X}}}", u32::from(range.end()));
        }
    }
    members
}
