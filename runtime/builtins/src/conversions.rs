//! Turning one form of text into another.

use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::stream::Encoding;
use ferrolog_reader::{Node, SyntaxErrorKind, read_number};
use ferrolog_term::text::{Form, Text, code, code_of, lower, upper};
use ferrolog_term::{Fallible, Heap, Solved, Term};

use crate::compare::is_atom;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("atom_codes(-,-)", |m, a| spell(m, a, Form::Atom, Form::Codes)).pure(),
    Builtin::det("atom_chars(-,-)", |m, a| spell(m, a, Form::Atom, Form::Chars)).pure(),
    Builtin::det("atom_string(-,-)", |m, a| convert(m, a, Form::Atom, Form::String)).pure(),
    Builtin::det("string_codes(-,-)", |m, a| convert(m, a, Form::String, Form::Codes)).pure(),
    Builtin::det("string_chars(-,-)", |m, a| convert(m, a, Form::String, Form::Chars)).pure(),
    Builtin::det("string_bytes(-,-,+)", string_bytes).pure(),
    Builtin::det("text_to_string(+,-)", text_to_string).pure(),
    Builtin::det("char_code(-,-)", char_code).pure(),
    Builtin::det("number_codes(-,-)", |m, a| spell_number(m, a, Form::Codes)).pure(),
    Builtin::det("number_chars(-,-)", |m, a| spell_number(m, a, Form::Chars)).pure(),
    Builtin::semidet("atom_number(-,-)", atom_number).pure(),
    Builtin::semidet("number_string(-,-)", number_string).pure(),
    Builtin::det("name(-,-)", name).pure(),
    Builtin::det("atom_length(+,-)", atom_length).pure(),
    Builtin::det("string_length(+,-)", string_length).pure(),
    Builtin::det("upcase_atom(+,-)", |m, a| change_case(m, a, Form::Atom, upper)).pure(),
    Builtin::det("downcase_atom(+,-)", |m, a| change_case(m, a, Form::Atom, lower)).pure(),
    Builtin::det("string_upper(+,-)", |m, a| change_case(m, a, Form::String, upper)).pure(),
    Builtin::det("string_lower(+,-)", |m, a| change_case(m, a, Form::String, lower)).pure(),
];

/// `atom_codes/2` and `atom_chars/2`.
#[inline(always)]
fn spell(heap: &mut Heap, arguments: &[Term], whole: Form, list: Form) -> Solved {
    if arguments[0].is_var() {
        let text = spelling(heap, arguments[1], list)?;
        return heap.unify_text(arguments[0], &text, whole);
    }
    let text = heap.expect_name(arguments[0])?;
    if heap.syntax.iso {
        heap.check_spelling(arguments[1], list)?;
    }
    heap.unify_text(arguments[1], &text, list)
}

/// The text of a list of codes or characters. A string will do too, unless the standard is being followed.
#[inline(always)]
fn spelling(heap: &mut Heap, list: Term, form: Form) -> Fallible<Text> {
    if heap.syntax.iso {
        heap.check_spelling(list, form)?;
    }
    heap.any_text(list)
        .filter(|_| list == Term::NIL || !list.is_atomic() || list.is_string())
        .ok_or_else(|| heap.not_text(list, "list"))
}

/// Makes either argument from the other.
#[inline(always)]
fn convert(heap: &mut Heap, arguments: &[Term], first: Form, second: Form) -> Solved {
    let (known, other, form) = match arguments[0].is_var() {
        true => (arguments[1], arguments[0], first),
        false => (arguments[0], arguments[1], second),
    };
    let is_name = known == Term::NIL && is_atom(heap, known) && first == Form::Atom && form == second;
    let text = if is_name { heap.expect_name(known)? } else { heap.expect_any_text(known)? };
    heap.unify_text(other, &text, form)
}

fn text_to_string(m: &mut Machine, arguments: &[Term]) -> Solved {
    if arguments[0].is_number() {
        return Err(m.type_error("text", arguments[0]));
    }
    let text = m.expect_any_text(arguments[0])?;
    m.unify_text(arguments[1], &text, Form::String)
}

fn string_bytes(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = m.expect_atom(arguments[2])?;
    let encoding = Encoding::from_name(m.atoms.name(name)).ok_or_else(|| m.domain_error("encoding", arguments[2]))?;
    let mut bytes = Vec::new();
    if !arguments[0].is_var() {
        if !m.expect_any_text(arguments[0])?.chars().all(|character| encoding.encode(character, &mut bytes)) {
            return Err(m.representation_error("encoding"));
        }
        m.ensure_room(2 * bytes.len())?;
        let list = m.list(bytes.into_iter().map(|byte| Term::int(byte.into())));
        return Ok(m.unify(arguments[1], list));
    }
    for item in m.expect_list(arguments[1])? {
        bytes.push(u8::try_from(m.expect_integer(item)?).map_err(|_| m.type_error("byte", item))?);
    }
    let (mut text, mut rest) = (String::new(), &bytes[..]);
    while let Some((character, length)) = encoding.decode(rest) {
        text.push(character);
        rest = &rest[length..];
    }
    if !rest.is_empty() {
        return Err(m.error("syntax_error", &["incomplete_multibyte_sequence"], &[]));
    }
    m.unify_text(arguments[0], &text, Form::String)
}

fn char_code(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (character, number) = (arguments[0], arguments[1]);
    let named = if character.is_var() { None } else { Some(m.expect_char(character)?) };
    if let (Some(named), true) = (named, number.is_var()) {
        return Ok(m.unify(number, code(named)));
    }
    m.expect_integer(number)?;
    let numbered = code_of(number).ok_or_else(|| match m.syntax.iso {
        true => m.representation_error("character_code"),
        false => m.type_error("character_code", number),
    })?;
    let atom = m.char_atom(numbered);
    Ok(m.unify(character, atom))
}

/// The number that `text` spells, or the name of the syntax error.
fn parse_number(heap: &mut Heap, text: &str) -> Fallible<Result<Term, &'static str>> {
    if let Some(value) = text.parse().ok().filter(|_| !text.starts_with('+')) {
        return Ok(Ok(heap.integer(value)));
    }
    Ok(match read_number(text, heap.syntax) {
        Ok(Node::Int(value)) => Ok(heap.integer(value)),
        Ok(Node::Big(literal)) => Ok(heap.big_literal(&literal)?),
        Ok(Node::Rational(parts)) => Ok(heap.rational_literal(&parts)?),
        Ok(Node::Float(value)) => Ok(heap.float(value)),
        Ok(_) => unreachable!("read_number gives a number"),
        Err(error) => Err(error.kind.name()),
    })
}

/// The number that `text` spells with nothing around it.
fn exact_number(heap: &mut Heap, text: &str) -> Fallible<Option<Term>> {
    let may_be_number = text.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
    Ok(if may_be_number { parse_number(heap, text)?.ok() } else { None })
}

/// `number_codes/2` and `number_chars/2`. A complete list is parsed even if the number is known.
fn spell_number(heap: &mut Heap, arguments: &[Term], form: Form) -> Solved {
    let (number, list) = (arguments[0], arguments[1]);
    if !number.is_var() && !number.is_number() {
        return Err(heap.type_error("number", number));
    }
    if number.is_var() || heap.is_ground(list) {
        let text = spelling(heap, list, form)?;
        // Only the standard lets a comment come first.
        let parsed = match text.trim_start().starts_with(['/', '%']) && !heap.syntax.iso {
            true => Err(SyntaxErrorKind::IllegalNumber.name()),
            false => parse_number(heap, &text)?,
        };
        let parsed = parsed.map_err(|mistake| heap.error("syntax_error", &[mistake], &[]))?;
        return Ok(heap.unify(number, parsed));
    }
    heap.check_spelling(list, form)?;
    write_number(heap, number, list, form)
}

fn atom_number(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (atom, number) = (arguments[0], arguments[1]);
    if atom.is_atom() || atom.is_string() {
        let text = m.expect_atomic_text(atom, "atom")?;
        Ok(exact_number(m, &text)?.is_some_and(|parsed| m.unify_in_line(number, parsed)))
    } else if !atom.is_var() {
        Err(m.type_error("atom", atom))
    } else {
        write_number(m, number, atom, Form::Atom)
    }
}

fn write_number(heap: &mut Heap, number: Term, result: Term, form: Form) -> Solved {
    if let Some(value) = number.as_small_int() {
        return heap.unify_text(result, itoa::Buffer::new().format(value), form);
    }
    let number = number.as_number().ok_or_else(|| heap.type_error("number", number))?;
    heap.unify_text(result, &number.to_string(), form)
}

fn number_string(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (number, string) = (arguments[0], arguments[1]);
    if string.is_var() {
        return write_number(m, number, string, Form::String);
    }
    let text = m.expect_any_text(string)?;
    Ok(exact_number(m, &text)?.is_some_and(|parsed| m.unify_in_line(number, parsed)))
}

fn name(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        let text = m.expect_atomic_text(arguments[0], "atomic")?;
        return m.unify_text(arguments[1], &text, Form::Codes);
    }
    let text = spelling(m, arguments[1], Form::Codes)?;
    let named = exact_number(m, &text)?.unwrap_or_else(|| m.atom(&text));
    Ok(m.unify(arguments[0], named))
}

fn atom_length(m: &mut Machine, arguments: &[Term]) -> Solved {
    let is_list = arguments[0] == Term::NIL && !is_atom(m, arguments[0]);
    let is_name = arguments[0].is_atomic() && !is_list || m.syntax.iso;
    let text = if is_name { m.expect_name(arguments[0])? } else { m.expect_any_text(arguments[0])? };
    unify_length(m, arguments, &text)
}

fn string_length(m: &mut Machine, arguments: &[Term]) -> Solved {
    let text = m.expect_any_text(arguments[0])?;
    unify_length(m, arguments, &text)
}

#[inline(always)]
fn unify_length(heap: &mut Heap, arguments: &[Term], text: &str) -> Solved {
    let length = arguments[1];
    if !length.is_var() && heap.expect_integer(length)? < 0 && heap.syntax.iso {
        return Err(heap.domain_error("not_less_than_zero", length));
    }
    Ok(heap.unify_in_line(length, Term::count(heap.ruler(&arguments[0], text).count())))
}

#[inline(always)]
fn change_case(m: &mut Machine, arguments: &[Term], form: Form, change: impl Fn(char) -> char) -> Solved {
    let text = match form {
        Form::Atom => m.expect_atomic_text(arguments[0], "atom")?,
        _ => m.expect_any_text(arguments[0])?,
    };
    m.with_buffer(|m, changed| {
        text.chars().for_each(|character| changed.push(change(character)));
        m.unify_text(arguments[1], changed, form)
    })
}
