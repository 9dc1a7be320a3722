//! Reading one value from a stream, straight into terms.
//!
//! The lexing is done here because the crates for it want bytes in UTF-8 that they own or may read ahead in. A Prolog
//! stream has any encoding and counts its position, and the text after the value must stay in it. They also refuse
//! what SWI-Prolog takes (trailing commas, leading zeros, control characters in strings), and name errors differently.
//!
//! Nothing is looked at beyond the value, except for the character that ends a number at the top level.

use ferrolog_engine::Machine;
use ferrolog_io::stream::{Content, Direction, Reading, StreamError, stream_for, with_input_and_heap};
use ferrolog_number::{IBig, Number};
use ferrolog_term::{Heap, Solved, Stop, Term, names};

use super::options::{CONSTANTS, Options};
use crate::error_at;

/// `'$json_read'(+Stream, -Value, +Style, +Options)`.
pub(super) fn read(m: &mut Machine, arguments: &[Term]) -> Solved {
    let options = Options::parse(m, arguments[2], arguments[3])?;
    let stream = stream_for(m, Some(arguments[0]), Direction::Input, Content::Text)?;
    let value = with_input_and_heap(m, stream, |reading, heap| {
        let (text, old_atoms) = (heap.take_buffer(), heap.atoms.bytes());
        let mut reader = Reader { reading, heap, options: &options, text, old_atoms, parts: vec![], entries: vec![] };
        let value = reader.document();
        let place = reader.reading.input.state.position;
        reader.heap.return_buffer(reader.text);
        Ok(match value {
            Ok(value) => Ok(value),
            Err(Fault::Stream(error)) => return Err(error),
            Err(Fault::Raised(stop)) => Err(stop),
            Err(Fault::Syntax(what)) => {
                let formal = heap.term("syntax_error", &[what]);
                Err(error_at(heap, formal, stream, place))
            }
        })
    })??;
    Ok(m.unify(arguments[1], value))
}

enum Fault {
    /// The argument of `syntax_error/1`.
    Syntax(Term),
    Stream(StreamError),
    Raised(Stop),
}

impl From<StreamError> for Fault {
    fn from(error: StreamError) -> Fault {
        Fault::Stream(error)
    }
}

impl From<Stop> for Fault {
    fn from(stop: Stop) -> Fault {
        Fault::Raised(stop)
    }
}

/// An array or an object that has not been closed yet.
#[derive(Clone, Copy)]
struct Open {
    is_object: bool,
    /// Where its elements, or its keys and values, start in [`Reader::parts`].
    start: usize,
}

impl Open {
    fn closer(self) -> char {
        if self.is_object { '}' } else { ']' }
    }
}

struct Reader<'r, 's> {
    reading: &'r mut Reading<'s>,
    heap: &'r mut Heap,
    options: &'r Options,
    /// The text of the last string or number.
    text: String,
    /// The bytes that atoms took at the start.
    old_atoms: usize,
    /// What has been read of all that is open.
    parts: Vec<Term>,
    /// Room for sorting the entries of a dict.
    entries: Vec<(Term, Term)>,
}

impl Reader<'_, '_> {
    fn document(&mut self) -> Result<Term, Fault> {
        let mut first = self.token()?;
        if first == Some('\u{feff}') {
            first = self.token()?;
        }
        match first {
            None => self.options.end_of_file.ok_or_else(|| self.fault("unexpected_end_of_file")),
            Some(_) => self.value(first),
        }
    }

    /// The value that starts with the character `next`.
    fn value(&mut self, mut next: Option<char>) -> Result<Term, Fault> {
        let mut opened = Vec::<Open>::new();
        loop {
            // What is held off the heap counts too, as do the list cells that the parts will need.
            let new_atoms = self.heap.atoms.bytes() - self.old_atoms;
            self.heap.ensure_room(3 * self.parts.len() + 2 * opened.len() + new_atoms / 8)?;
            let mut value = match opened.last().copied() {
                Some(open) if next == Some(open.closer()) => {
                    opened.pop();
                    self.close(open)?
                }
                innermost => {
                    if innermost.is_some_and(|open| open.is_object) {
                        self.key(next)?;
                        next = self.token()?;
                    }
                    if let Some('[' | '{') = next {
                        opened.push(Open { is_object: next == Some('{'), start: self.parts.len() });
                        next = self.token()?;
                        continue;
                    }
                    self.scalar(next)?
                }
            };
            loop {
                let Some(&open) = opened.last() else { return Ok(value) };
                self.parts.push(value);
                match self.token()? {
                    Some(',') => break,
                    Some(c) if c == open.closer() => value = self.close(open)?,
                    _ => return Err(self.fault(if open.is_object { "illegal_object" } else { "illegal_array" })),
                }
                opened.pop();
            }
            next = self.token()?;
        }
    }

    /// Takes the next character that is not white space.
    #[inline]
    fn token(&mut self) -> Result<Option<char>, StreamError> {
        self.reading.skip_until(|c| !matches!(c, ' ' | '\t' | '\n' | '\r'))
    }

    /// Adds a key to the parts, and takes its colon.
    fn key(&mut self, first: Option<char>) -> Result<(), Fault> {
        if first != Some('"') {
            return Err(self.fault("illegal_json"));
        }
        self.string()?;
        self.parts.push(self.heap.atom(&self.text));
        if self.token()? == Some(':') { Ok(()) } else { Err(self.fault("illegal_json")) }
    }

    fn scalar(&mut self, first: Option<char>) -> Result<Term, Fault> {
        match first {
            Some('"') => {
                self.string()?;
                Ok(self.heap.text_as(&self.text, self.options.strings)?)
            }
            Some(first @ ('-' | '0'..='9')) => self.number(first),
            Some('n') => self.constant(0),
            Some('t') => self.constant(1),
            Some('f') => self.constant(2),
            _ => Err(self.fault("illegal_json")),
        }
    }

    /// The rest of one of the [`CONSTANTS`].
    fn constant(&mut self, index: usize) -> Result<Term, Fault> {
        for expected in CONSTANTS[index].chars().skip(1) {
            if self.reading.get_char()? != Some(expected) {
                let name = self.heap.atom(CONSTANTS[index]);
                let what = self.heap.term("json_expected", &[name]);
                return Err(Fault::Syntax(self.heap.structure(self.options.json, [what])));
            }
        }
        Ok(self.options.constants[index])
    }

    fn number(&mut self, first: char) -> Result<Term, Fault> {
        let belongs = |byte: u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        self.text.clear();
        self.text.push(first);
        loop {
            self.reading.gather_printable(&mut self.text, belongs)?;
            if !self.reading.peek_char()?.is_some_and(|c| u8::try_from(c).is_ok_and(belongs)) {
                break;
            }
            self.text.extend(self.reading.get_char()?);
        }
        self.heap.ensure_room(self.text.len() / 8)?;
        match parse_number(self.text.strip_suffix('.').unwrap_or(&self.text)) {
            Some(number) => Ok(self.heap.number(&number)),
            None => Err(Fault::Syntax(self.heap.atom("illegal_number"))),
        }
    }

    /// Reads the rest of a string into [`Reader::text`].
    fn string(&mut self) -> Result<(), Fault> {
        self.text.clear();
        loop {
            self.reading.gather_printable(&mut self.text, |byte| byte != b'"' && byte != b'\\')?;
            match self.reading.get_char()? {
                Some('"') => return Ok(()),
                Some('\\') => self.escapes()?,
                Some(c) => self.text.push(c),
                None => return Err(self.fault("eof_in_string")),
            }
        }
    }

    /// The rest of an escape, and after the first half of a surrogate pair the next one too. A half on its own is not
    /// a character, and becomes U+FFFD.
    fn escapes(&mut self) -> Result<(), Fault> {
        let mut unit = self.escape()?;
        while (0xd800..0xdc00).contains(&unit) && self.reading.peek_char()? == Some('\\') {
            self.reading.get_char()?;
            let next = self.escape()?;
            if let Some(Ok(c)) = char::decode_utf16([unit, next]).next() {
                self.text.push(c);
                return Ok(());
            }
            self.text.push(char::REPLACEMENT_CHARACTER);
            self.heap.ensure_room(self.text.len() / 8)?;
            unit = next;
        }
        self.text.push(char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER));
        Ok(())
    }

    /// The unit of UTF-16 that the text after a backslash stands for.
    fn escape(&mut self) -> Result<u16, Fault> {
        let unit = match self.reading.get_char()? {
            Some(c @ ('"' | '\\' | '/')) => Some(c as u16),
            Some('b') => Some(0x08),
            Some('t') => Some(0x09),
            Some('n') => Some(0x0a),
            Some('f') => Some(0x0c),
            Some('r') => Some(0x0d),
            Some('u') => {
                let mut unit = Some(0);
                for _ in 0..4 {
                    let digit = self.reading.get_char()?.and_then(|c| c.to_digit(16));
                    unit = unit.zip(digit).map(|(unit, digit)| 16 * unit + digit as u16);
                }
                unit
            }
            _ => None,
        };
        unit.ok_or_else(|| self.fault("illegal_string_escape"))
    }

    /// Makes the term for an array or an object out of its parts.
    fn close(&mut self, open: Open) -> Result<Term, Fault> {
        let parts = &self.parts[open.start..];
        self.heap.ensure_room(3 * parts.len())?;
        let pairs = parts.as_chunks::<2>().0.iter().copied();
        let value = if !open.is_object {
            self.heap.list(parts.iter().copied())
        } else if self.options.as_dicts {
            self.entries.clear();
            self.entries.extend(pairs.map(|[key, value]| (key, value)));
            self.dict()?
        } else {
            let pairs = self.heap.map_list(pairs, Term::NIL, |heap, pair| heap.structure(names::EQUALS, pair));
            self.heap.structure(self.options.json, [pairs])
        };
        self.parts.truncate(open.start);
        Ok(value)
    }

    /// The dict of [`Reader::entries`].
    fn dict(&mut self) -> Result<Term, Stop> {
        let (heap, entries) = (&mut *self.heap, &mut self.entries);
        let tagging = self.options.tag.and_then(|tag| entries.iter().position(|entry| entry.0 == tag));
        let tag = match tagging.filter(|&index| entries[index].1.is_text_atom() || entries[index].1.is_string()) {
            Some(index) => {
                let name = heap.expect_any_text(entries.swap_remove(index).1)?;
                heap.atom(&name)
            }
            None => self.options.default_tag.unwrap_or_else(|| heap.new_var()),
        };
        entries.sort_unstable_by(|a, b| heap.compare(a.0, b.0));
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(heap.error("duplicate_key", &[], &[pair[0].0])),
            None => heap.ordered_dict(tag, entries.len(), |index| entries[index]),
        }
    }

    /// The syntax error `json(what)`.
    #[cold]
    fn fault(&mut self, what: &str) -> Fault {
        let what = self.heap.atom(what);
        Fault::Syntax(self.heap.structure(self.options.json, [what]))
    }
}

/// The number that a text of digits, signs, points and exponent letters spells.
fn parse_number(text: &str) -> Option<Number> {
    if let Ok(integer) = text.parse() {
        return Some(Number::Int(integer));
    }
    let bytes = text.as_bytes();
    let is_digit = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_digit);
    match bytes.iter().position(|byte| matches!(byte, b'.' | b'e' | b'E')) {
        None if bytes.iter().skip(1).all(u8::is_ascii_digit) => text.parse::<IBig>().ok().map(Number::from),
        None => None,
        // Rust takes a point that lacks a digit on one side.
        Some(point) if bytes[point] == b'.' && !(is_digit(point - 1) && is_digit(point + 1)) => None,
        Some(_) => text.parse().ok().filter(|float: &f64| float.is_finite()).map(Number::Float),
    }
}
