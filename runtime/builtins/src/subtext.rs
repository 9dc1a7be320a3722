//! Parts of a text, by position or by content: `sub_atom/5` and its relatives.
//!
//! Programs count characters while text is kept as UTF-8. A [`Ruler`] finds the first solution, and an enumeration
//! keeps both counts from then on.

use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::text::{Form, Text, code, fold_case};
use ferrolog_term::{Fallible, Heap, Ruler, Solved, Stop, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("sub_atom(+,-,-,-,-)", |m, a| sub_text(m, a, Form::Atom)).pure(),
    Builtin::nondet("sub_string(+,-,-,-,-)", |m, a| sub_text(m, a, Form::String)).pure(),
    Builtin::control("$$places(+,-,-,-,-,+,+,+,+,+,+)", |m| places(m, m.arguments().map(Term::deref))).pure(),
    Builtin::semidet("sub_atom_icasechk(+,-,+)", sub_atom_icasechk).pure(),
    Builtin::semidet("string_code(+,+,-)", string_code).pure(),
    Builtin::det("get_string_code(+,+,-)", get_string_code).pure(),
];

/// A part of a text, in characters and in bytes.
#[derive(Clone, Copy)]
struct Slice {
    before: usize,
    length: usize,
    start: usize,
    end: usize,
}

/// The offset of the first occurrence of `part`.
#[inline]
pub(crate) fn find(text: &str, part: &str) -> Option<usize> {
    /// In fewer bytes than this, preparing a clever search takes longer than a plain one.
    const SHORT: usize = 64;
    match part.as_bytes() {
        &[byte] if text.len() < SHORT => text.bytes().position(|it| it == byte),
        &[byte] => memchr::memchr(byte, text.as_bytes()),
        part => memchr::memmem::find(text.as_bytes(), part),
    }
}

/// A call of `sub_atom/5`, with what is known of its arguments.
struct SubtextCall {
    text: Text,
    /// The characters in `text`.
    total: usize,
    before: Option<usize>,
    length: Option<usize>,
    after: Option<usize>,
    part: Option<Text>,
}

impl SubtextCall {
    /// The search for arguments that have been checked.
    #[inline(always)]
    fn new(heap: &Heap, text: Text, total: usize, arguments: &[Term]) -> SubtextCall {
        let known =
            |term: Term| (!term.is_var()).then(|| term.as_small_int().map_or(usize::MAX, |count| count as usize));
        let (before, length, after) = (known(arguments[1]), known(arguments[2]), known(arguments[3]));
        SubtextCall { text, total, before, length, after, part: heap.atomic_text(arguments[4]) }
    }

    #[inline(always)]
    fn first(&self, ruler: Ruler<'_>) -> Option<Slice> {
        let slice = |before: usize, length: usize| {
            (before.checked_add(length)? <= self.total).then(|| {
                let start = ruler.offset(before);
                Slice { before, length, start, end: ruler.advance(start, before, length) }
            })
        };
        let rest = |one: usize, other: usize| self.total.checked_sub(one)?.checked_sub(other);
        let length = self.part.as_ref().map(|part| part.chars().count()).or(self.length);
        match (self.before, length, self.after) {
            (Some(before), Some(length), _) => slice(before, length),
            (Some(before), None, Some(after)) => slice(before, rest(before, after)?),
            (None, Some(length), Some(after)) => slice(rest(length, after)?, length),
            (None, Some(length), None) if self.part.is_some() => self.occurrence(0, 0, length),
            (None, None, Some(after)) => slice(0, rest(0, after)?),
            (before, length, None) => slice(before.unwrap_or(0), length.unwrap_or(0)),
        }
    }

    /// The first occurrence of the known part from the offset `from` on, which `before` characters precede.
    fn occurrence(&self, from: usize, before: usize, length: usize) -> Option<Slice> {
        let (part, rest) = (&**self.part.as_ref()?, &self.text[from..]);
        let skipped = find(rest, part)?;
        let before = before + if self.total == self.text.len() { skipped } else { rest[..skipped].chars().count() };
        Some(Slice { before, length, start: from + skipped, end: from + skipped + part.len() })
    }

    #[inline(always)]
    fn next(&self, Slice { before, length, start, end }: Slice) -> Option<Slice> {
        let step = |offset: usize| Some(offset + self.text[offset..].chars().next()?.len_utf8());
        let longer = || Some(Slice { before, length: length + 1, start, end: step(end)? });
        match (self.before, self.length.is_some() || self.part.is_some(), self.after) {
            (None, true, None) if self.part.is_some() => self.occurrence(step(start)?, before + 1, length),
            (None, true, None) => Some(Slice { before: before + 1, length, start: step(start)?, end: step(end)? }),
            (Some(_), false, None) => longer(),
            (None, false, Some(_)) => {
                Some(Slice { before: before + 1, length: length.checked_sub(1)?, start: step(start)?, end })
            }
            (None, false, None) => {
                longer().or_else(|| step(start).map(|start| Slice { before: before + 1, length: 0, start, end: start }))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn answer(&self, heap: &mut Heap, slice: Slice, arguments: &[Term], form: Form) -> Solved {
        let mut has_count = |position: usize, count: usize| heap.unify_in_line(arguments[position], Term::count(count));
        let found = &self.text[slice.start..slice.end];
        Ok(has_count(1, slice.before)
            && has_count(2, slice.length)
            && has_count(3, self.total - slice.before - slice.length)
            && match &self.part {
                Some(part) => **part == *found,
                None => heap.unify_text(arguments[4], found, form)?,
            })
    }
}

#[inline(always)]
fn expect_piece(heap: &mut Heap, term: Term, form: Form) -> Fallible<Text> {
    if form == Form::Atom { heap.expect_name(term) } else { heap.expect_atomic_text(term, "string") }
}

fn sub_text(heap: &mut Heap, arguments: &[Term], form: Form) -> Solved {
    let text = expect_piece(heap, arguments[0], form)?;
    if !arguments[4].is_var() {
        expect_piece(heap, arguments[4], form)?;
    }
    for &count in arguments[1..4].iter().filter(|count| !count.is_var()) {
        heap.expect_count(count)?;
    }
    let total = heap.ruler(&arguments[0], &text).count();
    let search = SubtextCall::new(heap, text, total, arguments);
    let Some(slice) = search.first(heap.ruler(&arguments[0], &search.text)) else { return Ok(false) };
    if search.next(slice).is_none() {
        return search.answer(heap, slice, arguments, form);
    }
    let state = [usize::from(form == Form::Atom), total, slice.before, slice.length, slice.start, slice.end];
    Err(Stop::Call(heap.compound(names::PLACES, &[arguments, &state.map(Term::count)].concat())))
}

/// Answers with a slice, and on backtracking with those after it. The five arguments are followed by the state.
fn places(m: &mut Machine, saved: [Term; 11]) -> Next {
    fn retry(m: &mut Machine) -> Next {
        let saved = m.restore();
        places(m, saved)
    }
    let [arguments @ .., is_atom, total, before, length, start, end] = saved;
    let count = |term: Term| term.int_value() as usize;
    let slice = Slice { before: count(before), length: count(length), start: count(start), end: count(end) };
    let (total, form) = (count(total), [Form::String, Form::Atom][count(is_atom)]);
    let Some(text) = m.atomic_text(arguments[0]) else { return m.fail() };
    let search = SubtextCall::new(m, text, total, &arguments);
    if let Some(next) = search.next(slice) {
        let mut saved = saved;
        saved[7..].copy_from_slice(&[next.before, next.length, next.start, next.end].map(Term::count));
        m.push_choice(retry, saved);
    }
    m.attempt(|m| search.answer(m, slice, &arguments, form).map(|found| m.proceed_if(found)))
}

fn sub_atom_icasechk(m: &mut Machine, arguments: &[Term]) -> Solved {
    let [text, part] =
        [m.expect_any_text(arguments[0])?, m.expect_any_text(arguments[2])?].map(|text| fold_case(&text));
    if arguments[1].is_var() {
        return Ok(text.find(&part).is_some_and(|at| m.unify(arguments[1], Term::count(text[..at].chars().count()))));
    }
    let mut offsets = text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
    Ok(offsets.nth(m.expect_count(arguments[1])?).is_some_and(|offset| text[offset..].starts_with(&part)))
}

/// The code of the character of `term` at `position`, counted from one, or else the number of characters.
fn code_at(heap: &mut Heap, position: Term, term: Term) -> Fallible<Result<Term, usize>> {
    let (text, index) = (heap.expect_any_text(term)?, heap.expect_count(position)?.wrapping_sub(1));
    let ruler = heap.ruler(&term, &text);
    let total = ruler.count();
    let found = (index < total).then(|| text[ruler.offset(index)..].chars().next()).flatten();
    Ok(found.map(code).ok_or(total))
}

fn string_code(m: &mut Machine, arguments: &[Term]) -> Solved {
    Ok(code_at(m, arguments[0], arguments[1])?.is_ok_and(|found| m.unify_in_line(arguments[2], found)))
}

fn get_string_code(m: &mut Machine, arguments: &[Term]) -> Solved {
    match code_at(m, arguments[0], arguments[1])? {
        Ok(found) => Ok(m.unify(arguments[2], found)),
        Err(total) => {
            let range = m.term("range", &[Term::int(1), Term::count(total)]);
            Err(m.error("domain_error", &[], &[range, arguments[0]]))
        }
    }
}
