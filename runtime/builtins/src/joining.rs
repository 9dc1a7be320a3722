//! Joining texts, and splitting them again.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::text::{Form, Text, append};
use ferrolog_term::{Fallible, Heap, Solved, Stop, Term, names};
use smallvec::SmallVec;

use crate::character_set::CharacterSet;
use crate::subtext::find;

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("atom_concat(-,-,-)", |m, a| concat(m, a, Form::Atom, atom_piece)).pure(),
    Builtin::det("atomic_concat(+,+,-)", |m, a| join(m, a[..2].iter().copied(), "", a[2], Form::Atom)).pure(),
    Builtin::semidet("string_concat(-,-,-)", |m, a| concat(m, a, Form::String, atomic_piece)).pure(),
    Builtin::semidet("text_concat(-,-,-)", text_concat).pure(),
    Builtin::det("atomic_list_concat(+,-)", |m, a| join_list(m, a[0], "", a[1], Form::Atom)).pure(),
    Builtin::det("atomic_list_concat(-,+,-)", atomic_list_concat).pure(),
    Builtin::det("atomics_to_string(+,-)", |m, a| join_list(m, a[0], "", a[1], Form::String)).pure(),
    Builtin::det("atomics_to_string(+,+,-)", atomics_to_string).pure(),
    Builtin::det("split_string(+,+,+,-)", split_string).pure(),
    Builtin::det("string_lines(-,-)", string_lines).pure(),
    Builtin::det("normalize_space(?,+)", normalize_space).does(Effects::WRITES),
];

#[inline(always)]
fn atomic_piece(m: &mut Machine, term: Term) -> Fallible<Text> {
    m.atomic_text(term).ok_or_else(|| m.type_error(if term.deref().is_symbol() { "atom" } else { "atomic" }, term))
}

#[inline(always)]
fn atom_piece(m: &mut Machine, term: Term) -> Fallible<Text> {
    if m.syntax.iso { m.expect_name(term) } else { atomic_piece(m, term) }
}

#[inline(always)]
fn concat(
    m: &mut Machine,
    arguments: &[Term],
    form: Form,
    piece: impl Fn(&mut Machine, Term) -> Fallible<Text>,
) -> Solved {
    let (front, back, whole) = (arguments[0], arguments[1], arguments[2]);
    if !front.is_var() && !back.is_var() {
        let (front, back) = (piece(m, front)?, piece(m, back)?);
        if !whole.is_var() {
            piece(m, whole)?;
        }
        return m.with_buffer(|m, text| {
            append(text, &front);
            append(text, &back);
            m.unify_text(whole, text, form)
        });
    } else if whole.is_var() {
        return Err(m.instantiation_error());
    }
    let (known, unknown) = if front.is_var() { (back, front) } else { (front, back) };
    if known.is_var() {
        let whole = piece(m, whole)?;
        return splits(m, &whole, front, back, form);
    }
    let (known, whole) = (piece(m, known)?, piece(m, whole)?);
    let rest = if front.is_var() { whole.strip_suffix(&*known) } else { whole.strip_prefix(&*known) };
    rest.map_or(Ok(false), |rest| m.unify_text(unknown, rest, form))
}

/// Every way to cut `text` in two, each made only when it is asked for.
fn splits(heap: &mut Heap, text: &str, front: Term, back: Term, form: Form) -> Solved {
    let (whole, zero, cut) = (heap.text_as(text, form)?, Term::int(0), heap.new_var());
    let [rest, again] = [heap.new_var(), heap.new_var()];
    let goal = match form {
        Form::Atom | Form::String => {
            let name = if form == Form::Atom { "sub_atom" } else { "sub_string" };
            let halves =
                [heap.term(name, &[whole, zero, cut, rest, front]), heap.term(name, &[whole, cut, again, zero, back])];
            heap.structure(names::COMMA, halves)
        }
        Form::Codes | Form::Chars => heap.term("append", &[front, back, whole]),
    };
    Err(Stop::Call(heap.structure(names::COLON, [names::SYSTEM.into(), goal])))
}

/// What is made is a string if any argument is one, else a list if any is one, else an atom.
fn text_concat(m: &mut Machine, arguments: &[Term]) -> Solved {
    let form = match arguments.iter().find_map(|argument| argument.as_cons()) {
        _ if arguments.iter().any(|argument| argument.is_string()) => Form::String,
        Some([first, _]) if first.deref().is_atom() => Form::Chars,
        Some(_) => Form::Codes,
        None => Form::Atom,
    };
    concat(m, arguments, form, |m, term| m.expect_any_text(term))
}

fn join(m: &mut Machine, items: impl Iterator<Item = Term>, separator: &str, result: Term, form: Form) -> Solved {
    let joined = m.with_buffer(|m, text| {
        for (index, item) in items.enumerate() {
            if index > 0 && !separator.is_empty() {
                append(text, separator);
            }
            if !m.append_atomic(text, item) {
                return Err(m.type_error("text", item));
            }
            m.ensure_room(text.len() / 8)?;
        }
        m.text_as(text, form)
    })?;
    Ok(m.unify_in_line(result, joined))
}

fn join_list(m: &mut Machine, list: Term, separator: &str, result: Term, form: Form) -> Solved {
    let items = m.expect_list(list)?;
    join(m, items, separator, result, form)
}

fn atomics_to_string(m: &mut Machine, arguments: &[Term]) -> Solved {
    let separator = m.expect_atomic_text(arguments[1], "text")?;
    join_list(m, arguments[0], &separator, arguments[2], Form::String)
}

/// Unifies `list` with `parts` in the given form.
#[inline(always)]
fn unify_parts<'a>(heap: &mut Heap, list: Term, parts: impl Iterator<Item = &'a str>, form: Form) -> Solved {
    let mut terms = SmallVec::<[Term; 16]>::new();
    for part in parts {
        terms.push(heap.text_as(part, form)?);
    }
    heap.ensure_room(2 * terms.len())?;
    let parts = heap.list_of(&terms, Term::NIL, |_, part| part);
    Ok(heap.unify_in_line(list, parts))
}

/// Joins a complete list, and otherwise splits the atom.
fn atomic_list_concat(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (list, whole, separator) = (arguments[0], arguments[2], m.expect_atomic_text(arguments[1], "text")?);
    let (mut items, tail) = list.list_prefix();
    if whole.is_var() || !(tail.is_var() || items.any(Term::is_var)) {
        return join_list(m, list, &separator, whole, Form::Atom);
    }
    let text = m.expect_atomic_text(whole, "text")?;
    if separator.is_empty() {
        return Err(m.domain_error("non_empty_atom", arguments[1]));
    }
    unify_parts(m, list, split(&text, &separator), Form::Atom)
}

/// The parts of a text between the occurrences of a separator, which is not empty.
#[inline(always)]
fn split<'a>(text: &'a str, separator: &str) -> impl Iterator<Item = &'a str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let from = rest?;
        let end = find(from, separator);
        rest = end.map(|end| &from[end + separator.len()..]);
        Some(&from[..end.unwrap_or(from.len())])
    })
}

/// A separator that is also padding takes the padding after it along, so a run of them makes no empty fields.
fn split_string(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (text, separators, padding) =
        (m.expect_any_text(arguments[0])?, m.expect_any_text(arguments[1])?, m.expect_any_text(arguments[2])?);
    if separators.len() == 1 && padding.is_empty() {
        return unify_parts(m, arguments[3], split(&text, &separators), Form::String);
    }
    let (separators, padding) = (CharacterSet::of(&separators), CharacterSet::of(&padding));
    let mut rest = Some(padding.trim_end(padding.trim_start(&text)));
    let fields = std::iter::from_fn(|| {
        let from = rest?;
        let (field, after) = from.split_at(separators.find(from).unwrap_or(from.len()));
        rest = after.chars().next().map(|separator| match padding.contains(separator) {
            true => padding.trim_start(after),
            false => &after[separator.len_utf8()..],
        });
        Some(padding.trim_end(padding.trim_start(field)))
    });
    unify_parts(m, arguments[3], fields, Form::String)
}

fn string_lines(m: &mut Machine, arguments: &[Term]) -> Solved {
    if !arguments[0].is_var() {
        let text = m.expect_any_text(arguments[0])?;
        return unify_parts(m, arguments[1], text.split_terminator('\n'), Form::String);
    }
    let (lines, last) = (m.expect_list(arguments[1])?, m.atom(""));
    join(m, lines.chain([last]), "\n", arguments[0], Form::String)
}

/// The first argument is a sink, as for `format/3`.
fn normalize_space(m: &mut Machine, arguments: &[Term]) -> Solved {
    let text = m.expect_any_text(arguments[1])?.split_whitespace().collect::<Vec<_>>().join(" ");
    let (directive, string) = (m.atom("~w"), m.string(&text));
    let values = m.list([string]);
    let goal = m.term("format", &[arguments[0], directive, values]);
    Err(Stop::Call(m.structure(names::COLON, [names::SYSTEM.into(), goal])))
}
