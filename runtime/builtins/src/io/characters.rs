//! Reading and writing characters, bytes and lines.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::{
    Content, Direction, Reading, StreamError, StreamId, Streams, inspect_input, put_text, read_key, stream_for,
    with_input, with_output,
};
use ferrolog_term::text::{Form, code, code_of};
use ferrolog_term::{Fallible, Heap, Solved, Stop, Term, names};

use super::{optional_stream, text_input, text_output};
use crate::character_set::CharacterSet;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("get_char(-)", get_char).does(Effects::READS),
    Builtin::det("get_char(+,-)", get_char).does(Effects::READS),
    Builtin::det("peek_char(-)", peek_char).does(Effects::READS),
    Builtin::det("peek_char(+,-)", peek_char).does(Effects::READS),
    Builtin::det("get_code(-)", get_code).does(Effects::READS),
    Builtin::det("get_code(+,-)", get_code).does(Effects::READS),
    Builtin::det("get0(-)", get_code).does(Effects::READS),
    Builtin::det("get0(+,-)", get_code).does(Effects::READS),
    Builtin::det("peek_code(-)", peek_code).does(Effects::READS),
    Builtin::det("peek_code(+,-)", peek_code).does(Effects::READS),
    Builtin::det("get(-)", get).does(Effects::READS),
    Builtin::det("get(+,-)", get).does(Effects::READS),
    Builtin::det("get_single_char(-)", get_single_char).does(Effects::WAITS.and(Effects::READS)),
    Builtin::det("get_byte(-)", get_byte).does(Effects::READS),
    Builtin::det("get_byte(+,-)", get_byte).does(Effects::READS),
    Builtin::det("peek_byte(-)", peek_byte).does(Effects::READS),
    Builtin::det("peek_byte(+,-)", peek_byte).does(Effects::READS),
    Builtin::det("skip(+)", skip).does(Effects::READS),
    Builtin::det("skip(+,+)", skip).does(Effects::READS),
    Builtin::semidet("at_end_of_stream", at_end_of_stream).does(Effects::READS),
    Builtin::semidet("at_end_of_stream(+)", at_end_of_stream).does(Effects::READS),
    Builtin::det("put_char(+)", put_char).does(Effects::WRITES),
    Builtin::det("put_char(+,+)", put_char).does(Effects::WRITES),
    Builtin::det("put_code(+)", put_code).does(Effects::WRITES),
    Builtin::det("put_code(+,+)", put_code).does(Effects::WRITES),
    Builtin::det("put(+)", put).does(Effects::WRITES),
    Builtin::det("put(+,+)", put).does(Effects::WRITES),
    Builtin::det("put_byte(+)", put_byte).does(Effects::WRITES),
    Builtin::det("put_byte(+,+)", put_byte).does(Effects::WRITES),
    Builtin::det("tab(+)", tab).does(Effects::WRITES),
    Builtin::det("tab(+,+)", tab).does(Effects::WRITES),
    Builtin::det("read_line_to_string(+,-)", read_line_to_string).does(Effects::READS),
    Builtin::det("read_line_to_codes(+,-)", read_line_to_codes).does(Effects::READS),
    Builtin::det("read_string(+,-,-)", read_string).does(Effects::READS),
    Builtin::det("read_string(+,+,+,-,-)", read_field).does(Effects::READS),
    Builtin::det("peek_string(+,+,-)", peek_string).does(Effects::READS),
    Builtin::det("read_pending_codes(+,?,?)", |m, arguments| read_pending(m, arguments, |_, c| code(c)))
        .does(Effects::READS),
    Builtin::det("read_pending_chars(+,?,?)", |m, arguments| {
        read_pending(m, arguments, |m, character| m.char_atom(character))
    })
    .does(Effects::READS),
    Builtin::det("fill_buffer(+)", |m, arguments| at_end_of_stream(m, arguments).map(|_| true)).does(Effects::READS),
    Builtin::det("copy_stream_data(+,+)", copy_stream_data).does(Effects::READS.and(Effects::WRITES)),
    Builtin::det("copy_stream_data(+,+,+)", copy_stream_data).does(Effects::READS.and(Effects::WRITES)),
];

/// The code or byte that stands for the end of a stream.
const END: Term = Term::int(-1);

/// A way to take the next character or byte.
trait ReadNext<T>: FnMut(&mut Reading<'_>) -> Result<Option<T>, StreamError> {}
impl<T, F: FnMut(&mut Reading<'_>) -> Result<Option<T>, StreamError>> ReadNext<T> for F {}

fn next_char(m: &mut Machine, arguments: &[Term], next: impl ReadNext<char>) -> Solved {
    let (stream, [target]) = text_input(m, arguments)?;
    if m.syntax.iso && !target.is_var() && target != names::END_OF_FILE.into() && m.char_of(target).is_none() {
        return Err(m.type_error("in_character", target));
    }
    let value = with_input(m, stream, next)?.map_or(names::END_OF_FILE.into(), |c| m.char_atom(c));
    Ok(m.unify_in_line(target, value))
}

fn next_code(m: &mut Machine, arguments: &[Term], next: impl ReadNext<char>) -> Solved {
    let (stream, [target]) = text_input(m, arguments)?;
    if m.syntax.iso && !target.is_var() && target != END && code_of(target).is_none() {
        m.expect_integer(target)?;
        return Err(m.representation_error("in_character_code"));
    }
    let value = with_input(m, stream, next)?.map_or(END, code);
    Ok(m.unify_in_line(target, value))
}

fn next_byte(m: &mut Machine, arguments: &[Term], next: impl ReadNext<u8>) -> Solved {
    let (stream, [target]) = optional_stream(arguments);
    if !target.is_var() && !matches!(target.as_small_int(), Some(-1..=255)) {
        return Err(m.type_error("in_byte", target));
    }
    let stream = stream_for(m, stream, Direction::Input, Content::Bytes)?;
    let value = with_input(m, stream, next)?.map_or(END, |byte| Term::int(byte.into()));
    Ok(m.unify_in_line(target, value))
}

fn get_char(m: &mut Machine, arguments: &[Term]) -> Solved {
    next_char(m, arguments, |reading: &mut Reading<'_>| reading.get_char())
}

fn peek_char(m: &mut Machine, arguments: &[Term]) -> Solved {
    next_char(m, arguments, |reading: &mut Reading<'_>| reading.peek_char())
}

fn get_code(m: &mut Machine, arguments: &[Term]) -> Solved {
    next_code(m, arguments, |reading: &mut Reading<'_>| reading.get_char())
}

fn peek_code(m: &mut Machine, arguments: &[Term]) -> Solved {
    next_code(m, arguments, |reading: &mut Reading<'_>| reading.peek_char())
}

fn get_byte(m: &mut Machine, arguments: &[Term]) -> Solved {
    next_byte(m, arguments, |reading: &mut Reading<'_>| reading.get_byte())
}

fn peek_byte(m: &mut Machine, arguments: &[Term]) -> Solved {
    next_byte(m, arguments, |reading: &mut Reading<'_>| reading.peek_byte())
}

/// The next character that is not layout.
fn get(m: &mut Machine, arguments: &[Term]) -> Solved {
    next_code(m, arguments, |reading: &mut Reading<'_>| reading.skip_until(|c| c > ' ' && !c.is_whitespace()))
}

/// The next key, or without a keyboard the first character of the user's next line that is not a blank.
fn get_single_char(m: &mut Machine, arguments: &[Term]) -> Solved {
    if Streams::of(m).user(StreamId::INPUT) == StreamId::INPUT && Streams::of_mut(m).has_keyboard() {
        return match read_key(m, StreamId::OUTPUT, "")? {
            Some('\x03') => Err(Stop::Throw(names::ABORTED.into())),
            key => Ok(m.unify(arguments[0], key.map_or(END, code))),
        };
    }
    let line = with_input(m, Streams::of(m).user(StreamId::INPUT), |reading| reading.get_line())?;
    Ok(m.unify(arguments[0], line.map_or(END, |line| code(line.trim_start().chars().next().unwrap_or('\n')))))
}

fn skip(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [last]) = text_input(m, arguments)?;
    let last = any_character(m, last)?;
    with_input(m, stream, |reading| reading.skip_until(|c| c == last)).map(|_| true)
}

fn at_end_of_stream(m: &mut Machine, arguments: &[Term]) -> Solved {
    let stream = stream_for(m, arguments.first().copied(), Direction::Input, Content::Any)?;
    inspect_input(m, stream, |reading| Ok(reading.peek_byte()?.is_none()))
}

/// A character given as a code, a text of length one, or an expression.
fn any_character(m: &mut Machine, term: Term) -> Fallible<char> {
    if let Some(c) = code_of(term) {
        return Ok(c);
    }
    let single = m.any_text(term).and_then(|text| text.parse().ok());
    let value = |m: &mut Machine| m.evaluate(term).ok().and_then(|number| code_of(m.number(&number)));
    single.or_else(|| value(m)).ok_or_else(|| m.type_error("character", term))
}

fn put_with(
    m: &mut Machine,
    arguments: &[Term],
    character: impl FnOnce(&mut Machine, Term) -> Fallible<char>,
) -> Solved {
    let (stream, [term]) = text_output(m, arguments)?;
    let c = character(m, term)?;
    put_text(m, stream, c.encode_utf8(&mut [0; 4])).map(|()| true)
}

fn put_char(m: &mut Machine, arguments: &[Term]) -> Solved {
    put_with(m, arguments, |m, term| {
        let lenient = || code_of(term).or_else(|| term.as_str()?.parse().ok()).filter(|_| !m.syntax.iso);
        m.char_of(term).or_else(lenient).ok_or_else(|| m.type_error("character", term))
    })
}

fn put_code(m: &mut Machine, arguments: &[Term]) -> Solved {
    put_with(m, arguments, |m, term| match code_of(term).or_else(|| m.char_of(term).filter(|_| !m.syntax.iso)) {
        Some(c) => Ok(c),
        None => m.expect_integer(term).and_then(|_| Err(m.representation_error("character_code"))),
    })
}

fn put(m: &mut Machine, arguments: &[Term]) -> Solved {
    put_with(m, arguments, any_character)
}

fn put_byte(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [byte]) = optional_stream(arguments);
    let byte = byte.as_small_int().and_then(|byte| byte.try_into().ok()).ok_or_else(|| m.type_error("byte", byte))?;
    let stream = stream_for(m, stream, Direction::Output, Content::Bytes)?;
    with_output(m, stream, |output| output.put_byte(byte)).map(|()| true)
}

fn tab(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [count]) = text_output(m, arguments)?;
    let count = m.evaluate(count)?;
    let count = m.number(&count);
    let count = m.expect_integer(count)?.try_into().unwrap_or(0);
    m.ensure_room(count / 8)?;
    put_text(m, stream, &" ".repeat(count)).map(|()| true)
}

fn unify_string(heap: &mut Heap, target: Term, text: &str) -> Solved {
    let string = heap.text_as(text, Form::String)?;
    Ok(heap.unify(target, string))
}

fn read_line_to_string(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [target]) = text_input(m, arguments)?;
    // Carriage returns after the last line feed are not another line.
    let line = with_input(m, stream, |reading| {
        while reading.peek_char()? == Some('\r') {
            reading.get_char()?;
        }
        reading.get_line()
    })?;
    match line {
        Some(line) => unify_string(m, target, line.trim_end_matches('\r')),
        None => Ok(m.unify(target, names::END_OF_FILE.into())),
    }
}

fn read_line_to_codes(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [target]) = text_input(m, arguments)?;
    let value = match with_input(m, stream, |reading| reading.get_line())? {
        Some(line) => m.text_as(&line, Form::Codes)?,
        None => names::END_OF_FILE.into(),
    };
    Ok(m.unify_in_line(target, value))
}

fn read_string(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [length, target]) = text_input(m, arguments)?;
    let limit = if length.is_var() { usize::MAX } else { m.expect_count(length)? };
    let text = with_input(m, stream, |reading| reading.get_text(limit))?;
    Ok(unify_string(m, target, &text)? && (!length.is_var() || m.unify(length, Term::count(text.chars().count()))))
}

/// `read_string/5`: skips padding, reads up to a separator, and drops the padding before that.
fn read_field(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [separators, padding, ending, target]) = text_input(m, arguments)?;
    let (separators, padding) = (m.expect_any_text(separators)?, m.expect_any_text(padding)?);
    let (separators, padding) = (CharacterSet::of(&separators), CharacterSet::of(&padding));
    let (text, separator) = with_input(m, stream, |reading| {
        while reading.peek_char()?.is_some_and(|c| padding.contains(c)) {
            reading.get_char()?;
        }
        reading.get_until(|c| separators.contains(c))
    })?;
    Ok(m.unify(ending, separator.map_or(END, code)) && unify_string(m, target, padding.trim_end(&text))?)
}

fn peek_string(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (stream, [length, target]) = text_input(m, arguments)?;
    let length = m.expect_count(length)?;
    let text = with_input(m, stream, |reading| reading.peek_text(length))?;
    unify_string(m, target, &text)
}

/// Gives what has arrived as a difference list, which is closed at the end of the stream.
fn read_pending(m: &mut Machine, arguments: &[Term], item: fn(&mut Machine, char) -> Term) -> Solved {
    let (stream, [list, tail]) = text_input(m, arguments)?;
    let text = with_input(m, stream, |reading| reading.get_pending())?;
    m.ensure_room(2 * text.len())?;
    let items = m.map_list(text.chars(), tail, item);
    Ok(m.unify(list, items) && (!text.is_empty() || m.unify(tail, Term::NIL)))
}

fn copy_stream_data(m: &mut Machine, arguments: &[Term]) -> Solved {
    const PIECE: usize = 16 << 10;
    let from = stream_for(m, Some(arguments[0]), Direction::Input, Content::Any)?;
    let to = stream_for(m, Some(arguments[1]), Direction::Output, Content::Any)?;
    let mut left = arguments.get(2).map_or(Ok(usize::MAX), |&length| m.expect_count(length))?;
    loop {
        let text = with_input(m, from, |reading| reading.get_text(left.min(PIECE)))?;
        if text.is_empty() {
            return Ok(true);
        }
        put_text(m, to, &text)?;
        left -= text.chars().count();
    }
}
