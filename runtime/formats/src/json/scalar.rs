//! The text of the values that are neither arrays nor objects.

use std::fmt::Write;

use ferrolog_engine::Machine;
use ferrolog_io::write::{WriteOptions, quoted, term_text};
use ferrolog_number::Number;
use ferrolog_term::{Fallible, Term};

use super::options::{CONSTANTS, Options};

/// The constant that a term stands for.
fn constant(m: &Machine, options: &Options, term: Term) -> Option<&'static str> {
    let is_same = |&own: &Term| own == term || (!own.is_atom() && !term.is_atom() && m.compare(own, term).is_eq());
    options.constants.iter().position(is_same).map(|index| CONSTANTS[index])
}

/// What a value counts for when deciding whether something fits on a line. Escapes count for nothing.
pub(super) fn nominal_width(m: &Machine, options: &Options, term: Term) -> usize {
    if let Some(integer) = term.as_small_int() {
        usize::from(integer < 0) + integer.unsigned_abs().checked_ilog10().unwrap_or(0) as usize + 1
    } else if let Some(number) = term.as_number() {
        number.to_string().len()
    } else if let Some(name) = constant(m, options, term) {
        name.len()
    } else if let Some(text) = m.atomic_text(term) {
        m.ruler(&term, &text).count() + 2
    } else {
        term_text(m, term, &WriteOptions::write()).chars().count() + 2
    }
}

/// Adds the text of a value. `last` is the last character that the encoding has.
pub(super) fn append(m: &mut Machine, options: &Options, out: &mut String, term: Term, last: char) -> Fallible<()> {
    if term.is_small_int() {
        m.append_atomic(out, term);
    } else if let Some(number) = term.as_number() {
        let is_fraction = term.is_rational() && !term.is_integer();
        let float = is_fraction.then(|| number.to_f64()).transpose().map_err(|error| m.arithmetic_error(error))?;
        let _ = write!(out, "{}", float.map_or(number, Number::Float));
    } else if let Some(name) = constant(m, options, term) {
        out.push_str(name);
    } else if let Some(text) = m.atomic_text(term) {
        append_string(out, &text, last);
    } else if let Some([inner]) = m.atoms.lookup("#").and_then(|hash| term.as_struct(hash)) {
        append_string(out, &m.atomic_text(inner).unwrap_or_else(|| quoted(m, inner).into()), last);
    } else if options.serialize_unknown {
        append_string(out, &quoted(m, term), last);
    } else {
        return Err(m.type_error("json_term", term));
    }
    Ok(())
}

/// Adds a string in quotes. `</` is escaped, so that the text can stand in a script element of HTML.
pub(super) fn append_string(out: &mut String, text: &str, last: char) {
    out.push('"');
    let mut done = 0;
    for (index, c) in text.char_indices() {
        let letter = match c {
            '"' | '\\' => c,
            '/' if text[..index].ends_with('<') => c,
            ' '.. if c <= last => continue,
            '\x08' => 'b',
            '\t' => 't',
            '\n' => 'n',
            '\x0c' => 'f',
            '\r' => 'r',
            _ => 'u',
        };
        out.push_str(&text[done..index]);
        done = index + c.len_utf8();
        if letter == 'u' {
            for unit in c.encode_utf16(&mut [0; 2]) {
                let _ = write!(out, "\\u{unit:04x}");
            }
        } else {
            out.extend(['\\', letter]);
        }
    }
    out.push_str(&text[done..]);
    out.push('"');
}
