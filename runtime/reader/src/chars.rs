//! Character classes, shared with the writer so that what it prints reads back.

use unicode_ident::{is_xid_continue, is_xid_start};

/// White space between tokens. A non-breaking space is left out, so that it can be reported by name.
#[inline]
pub fn is_layout(c: char) -> bool {
    c.is_whitespace() && !is_non_breaking_space(c)
}

/// A letter that starts an unquoted atom: lower case, or from a script without case.
#[inline]
pub fn is_atom_start(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_lowercase() } else { is_xid_start(c) && !c.is_uppercase() }
}

/// An underscore or a capital letter.
#[inline]
pub fn is_variable_start(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_uppercase() || c == '_' } else { is_xid_start(c) && c.is_uppercase() }
}

/// A letter, digit, underscore or combining mark: what continues a name or a variable.
#[inline]
pub fn is_alphanumeric(c: char) -> bool {
    if c.is_ascii() { c.is_ascii_alphanumeric() || c == '_' } else { is_xid_continue(c) && !is_middle_dot(c) }
}

/// A character of atoms such as `=..` and `→`.
#[inline]
pub fn is_symbol(c: char) -> bool {
    match c {
        '#' | '$' | '&' | '*' | '+' | '-' | '.' | '/' | ':' | '<' | '=' | '>' | '?' | '@' | '\\' | '^' | '~' => true,
        '\0'..='\x7f' => false,
        _ => !(is_alphanumeric(c) || c.is_numeric() || c.is_whitespace() || is_invisible(c) || is_curly_quote(c)),
    }
}

/// Unicode allows these in identifiers, but in Prolog they are symbols.
fn is_middle_dot(c: char) -> bool {
    matches!(c, '·' | '・')
}

/// A character that is an atom by itself. Beyond ASCII, those are the soft hyphen and numerals such as `²` and `½`.
#[inline]
pub fn is_solo(c: char) -> bool {
    matches!(c, '!' | ';' | '\u{ad}') || !c.is_ascii() && c.is_numeric() && !is_xid_continue(c)
}

/// A control or formatting character, which leaves no mark on the screen.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
}

pub(crate) fn is_non_breaking_space(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{2007}' | '\u{202f}')
}

pub(crate) fn is_curly_quote(c: char) -> bool {
    matches!(c, '\u{2018}'..='\u{201f}')
}

/// A symbol that word processors put in place of `-`.
pub(crate) fn is_dash(c: char) -> bool {
    matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// Whether the text would be read as a variable.
pub fn is_variable_name(text: &str) -> bool {
    text.starts_with(is_variable_start) && text.chars().all(is_alphanumeric)
}

/// Whether the atom has to be quoted to read back as itself.
pub fn atom_needs_quotes(name: &str) -> bool {
    let mut rest = name.chars();
    match rest.next() {
        Some(first) if is_atom_start(first) => !rest.all(is_alphanumeric),
        Some(first) if is_symbol(first) => name == "." || name.starts_with("/*") || !rest.all(is_symbol),
        Some(first @ ..='\u{ff}') if is_solo(first) => rest.next().is_some(),
        _ => name != "{}",
    }
}

/// The atom for a Rust name: `HTTPServer` is `http_server`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.trim_start_matches("r#").chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let before_lower = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        let follows_word = |last: &char| *last != '_' && (!last.is_uppercase() || before_lower);
        if letter.is_uppercase() && letters[..at].last().is_some_and(follows_word) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}
