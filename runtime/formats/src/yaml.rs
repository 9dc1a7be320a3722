//! Reading YAML. An alias is the very term of its anchor, so no document takes more room than its text suggests.
//!
//! The parser is `yaml-rust2`. Its sibling `saphyr-parser` needs a procedural macro, which every user would compile with
//! the runtime.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{Content, Direction, Position, StreamId, stream_for, with_input};
use ferrolog_number::{IBig, Number};
use ferrolog_term::text::Form;
use ferrolog_term::{Fallible, Heap, Solved, Stop, Term};
use rustc_hash::FxHashMap;
use yaml_rust2::parser::{Event, Parser, Tag};
use yaml_rust2::scanner::Marker;

use crate::error_at;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$yaml_read(+,?,-)", read).does(Effects::READS),
    Builtin::semidet("$yaml_typed(+,-)", typed_value).pure(),
];

/// The first argument of `yaml_error/2`, as libyaml numbers its stages.
const SCANNER: i64 = 3;
const PARSER: i64 = 4;

/// `'$yaml_read'(+Stream, -Document, -Tagged)`. Each scalar with a tag is a variable in the document, and
/// `tagged(Tag, String, Variable)` in the list. A stream without a document leaves it unbound.
fn read(m: &mut Machine, arguments: &[Term]) -> Solved {
    let stream = stream_for(m, Some(arguments[0]), Direction::Input, Content::Text)?;
    let (start, text) =
        with_input(m, stream, |reading| Ok((reading.input.state.position, reading.get_text(usize::MAX)?)))?;
    let fault =
        |heap: &mut Heap, stage, message: &str, mark: &Marker| syntax_error(heap, stream, start, stage, message, mark);
    let mut builder = Builder::default();
    let mut parser = Parser::new_from_str(text.strip_prefix('\u{feff}').unwrap_or(&text));
    loop {
        match parser.next_token() {
            Ok((Event::StreamEnd, _)) => break,
            Ok((Event::DocumentStart, mark)) if !builder.parts.is_empty() => {
                return Err(fault(m, PARSER, "expected one document, but found another", &mark));
            }
            Ok((event, _)) => builder.take(m, event)?,
            Err(error) => {
                let stage = if error.info().starts_with("while parsing") { PARSER } else { SCANNER };
                return Err(fault(m, stage, error.info(), error.marker()));
            }
        }
    }
    let tagged = m.list(builder.tagged);
    Ok(builder.parts.pop().is_none_or(|document| m.unify(arguments[1], document)) && m.unify(arguments[2], tagged))
}

/// The error at a mark in the text that begins at `start`.
fn syntax_error(heap: &mut Heap, stream: StreamId, start: Position, stage: i64, message: &str, mark: &Marker) -> Stop {
    let message = heap.string(message);
    let formal = heap.term("yaml_error", &[Term::int(stage), message]);
    let (line, chars) = (start.line + mark.line() as u64 - 1, start.chars + mark.index() as u64);
    error_at(heap, formal, stream, Position { line, column: mark.col() as u64, chars, ..start })
}

/// A sequence or a mapping that has not ended yet.
struct Open {
    is_mapping: bool,
    /// Where its elements, or its keys and values, start in [`Builder::parts`].
    start: usize,
    /// The variable that aliases inside it stand for.
    anchor: Option<Term>,
    tag: Option<Term>,
}

#[derive(Default)]
struct Builder {
    opened: Vec<Open>,
    /// What has been read of all that is open, and at last the document.
    parts: Vec<Term>,
    anchors: FxHashMap<usize, Term>,
    tagged: Vec<Term>,
}

impl Builder {
    fn take(&mut self, heap: &mut Heap, event: Event) -> Fallible<()> {
        heap.ensure_room(3 * (self.parts.len() + self.tagged.len() + self.anchors.len()))?;
        let is_mapping = matches!(event, Event::MappingStart(..));
        match event {
            Event::Scalar(text, _, anchor, tag) => {
                let value = self.scalar(heap, &text, tag.as_ref())?;
                if anchor != 0 {
                    self.anchors.insert(anchor, value);
                }
                let part = if self.expects_key() { key(heap, &text, tag.is_some())? } else { value };
                self.parts.push(part);
            }
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).copied();
                let value = value.ok_or_else(|| heap.existence_error("anchor", Term::count(anchor)))?;
                let text = heap.atomic_text(value).filter(|_| self.expects_key());
                self.parts.push(text.map_or(Ok(value), |text| key(heap, &text, false))?);
            }
            Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                let anchor = (anchor != 0).then(|| *self.anchors.entry(anchor).or_insert(heap.new_var()));
                let tag = tag.map(|tag| tag_name(heap, &tag));
                self.opened.push(Open { is_mapping, start: self.parts.len(), anchor, tag });
            }
            Event::SequenceEnd | Event::MappingEnd => self.close(heap)?,
            Event::Nothing | Event::StreamStart | Event::StreamEnd | Event::DocumentStart | Event::DocumentEnd => {}
        }
        Ok(())
    }

    fn expects_key(&self) -> bool {
        self.opened.last().is_some_and(|open| open.is_mapping && (self.parts.len() - open.start).is_multiple_of(2))
    }

    fn scalar(&mut self, heap: &mut Heap, text: &str, tag: Option<&Tag>) -> Fallible<Term> {
        heap.ensure_room(text.len() / 8)?;
        let Some(tag) = tag else { return Ok(typed(heap, text).unwrap_or_else(|| heap.string(text))) };
        let parts = [tag_name(heap, tag), heap.string(text), heap.new_var()];
        self.tagged.push(heap.term("tagged", &parts));
        Ok(parts[2])
    }

    fn close(&mut self, heap: &mut Heap) -> Fallible<()> {
        let Some(open) = self.opened.pop() else { return Ok(()) };
        let parts = &self.parts[open.start..];
        let mut value = if open.is_mapping {
            let tag = heap.atom("yaml");
            heap.dict(tag, parts.as_chunks().0.iter().map(|&[key, value]| (key, value)).collect())?
        } else {
            heap.list(parts.iter().copied())
        };
        if let Some(tag) = open.tag {
            value = heap.term("tag", &[tag, value]);
        }
        if open.anchor.is_some_and(|anchor| !heap.unify(anchor, value)) {
            return Err(heap.representation_error("acyclic_term"));
        }
        self.parts.truncate(open.start);
        self.parts.push(value);
        Ok(())
    }
}

fn tag_name(heap: &mut Heap, tag: &Tag) -> Term {
    heap.atom(&format!("{}{}", tag.handle, tag.suffix))
}

/// A key is typed like a value if a dict can have the result as a key, and is an atom otherwise.
fn key(heap: &mut Heap, text: &str, is_tagged: bool) -> Fallible<Term> {
    typed(heap, text).filter(|key| key.is_dict_key() && !is_tagged).map_or_else(|| heap.text_as(text, Form::Atom), Ok)
}

/// `'$yaml_typed'(+Text, -Value)` fails for a scalar that is only a string.
fn typed_value(m: &mut Machine, arguments: &[Term]) -> Solved {
    let text = m.expect_any_text(arguments[0])?;
    m.ensure_room(text.len() / 8)?;
    Ok(typed(m, &text).is_some_and(|value| m.unify(arguments[1], value)))
}

/// The constant or the number that a scalar spells. As in SWI-Prolog, quotes around it make no difference.
fn typed(heap: &mut Heap, text: &str) -> Option<Term> {
    Some(match text {
        "null" | "Null" | "NULL" | "~" => heap.atom("null"),
        "true" | "True" | "TRUE" => heap.atom("true"),
        "false" | "False" | "FALSE" => heap.atom("false"),
        ".nan" | ".NaN" | ".NAN" => heap.float(f64::NAN),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => heap.float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => heap.float(f64::NEG_INFINITY),
        _ => heap.number(&number(text)?),
    })
}

/// A number has no plus sign, and no leading zero but for that of `0`, `0.5`, `0x1F` or `0o17`.
fn number(text: &str) -> Option<Number> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'x', ..] => (&unsigned[2..], 16),
        [b'0', b'o', ..] => (&unsigned[2..], 8),
        [b'0'] | [b'0', b'.', b'0'..=b'9', ..] | [b'1'..=b'9' | b'.', ..] => {
            (unsigned.strip_suffix('.').unwrap_or(unsigned), 10)
        }
        _ => return None,
    };
    if digits.chars().all(|c| c.is_digit(radix)) {
        let magnitude = IBig::from_str_radix(digits, radix).ok()?;
        return Some(Number::from(if text.starts_with('-') { -magnitude } else { magnitude }));
    }
    text.parse().ok().filter(|float: &f64| float.is_finite()).map(Number::Float)
}
