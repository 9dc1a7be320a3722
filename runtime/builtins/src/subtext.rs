//! Parts of a text, by position or by content: `sub_atom/5` and its relatives.
//!
//! Programs count characters while text is kept as UTF-8. A [`Ruler`] finds the first solution, and an enumeration
//! keeps both counts from then on.

use std::ops::Range;

use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::text::{Form, Text, code, fold_case};
use ferrolog_term::{Fallible, Heap, PlainVar, Ruler, Solved, Stop, Term, names};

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
#[inline(always)]
pub(crate) fn find(text: &str, part: &str) -> Option<usize> {
    /// Fewer bytes than this are not worth a call.
    const SHORT: usize = 16;
    match part.as_bytes() {
        &[byte] if text.len() < SHORT => text.bytes().position(|it| it == byte),
        &[byte] => memchr::memchr(byte, text.as_bytes()),
        part => memchr::memmem::find(text.as_bytes(), part),
    }
}

/// A call of `sub_atom/5`, with what is known of its arguments.
struct SubtextCall<'a> {
    text: &'a str,
    /// The characters in `text`.
    total: usize,
    before: Option<usize>,
    length: Option<usize>,
    after: Option<usize>,
    part: Option<&'a str>,
}

impl<'a> SubtextCall<'a> {
    /// The search for arguments that have been checked.
    #[inline(always)]
    fn new(text: &'a str, total: usize, part: Option<&'a str>, arguments: &[Term]) -> Self {
        let known =
            |term: Term| (!term.is_var()).then(|| term.as_small_int().map_or(usize::MAX, |count| count as usize));
        let (before, length, after) = (known(arguments[1]), known(arguments[2]), known(arguments[3]));
        SubtextCall { text, total, before, length, after, part }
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
        let length = self.part.map(|part| part.chars().count()).or(self.length);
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
        let (part, rest) = (self.part?, &self.text[from..]);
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
            && match self.part {
                Some(part) => part == found,
                None => heap.unify_text(arguments[4], found, form)?,
            })
    }
}

/// The bytes of the one solution for an ASCII text, if just two of the counts are known and they fit. The third is
/// returned with the variable that it is for.
#[inline(always)]
fn by_position(total: usize, [before, length, after]: [Term; 3]) -> Option<(Range<usize>, PlainVar, usize)> {
    let count = |term: Term| usize::try_from(term.as_small_int()?).ok();
    let rest = |one: Term, other: Term| total.checked_sub(count(one)? + count(other)?);
    if let Some(var) = after.as_plain_var() {
        let after = rest(before, length)?;
        Some((count(before)?..total - after, var, after))
    } else if let Some(var) = length.as_plain_var() {
        let (start, length) = (count(before)?, rest(before, after)?);
        Some((start..start + length, var, length))
    } else {
        let start = rest(length, after)?;
        Some((start..start + count(length)?, before.as_plain_var()?, start))
    }
}

#[inline(always)]
fn expect_piece(heap: &mut Heap, term: Term, form: Form) -> Fallible<Text> {
    if form == Form::Atom { heap.expect_name(term) } else { heap.expect_atomic_text(term, "string") }
}

#[inline(always)]
fn sub_text(heap: &mut Heap, arguments: &[Term], form: Form) -> Solved {
    let text = expect_piece(heap, arguments[0], form)?;
    let total = heap.ruler(&arguments[0], &text).count();
    if total == text.len()
        && arguments[4].is_var()
        && let Some((bytes, var, count)) = by_position(total, [arguments[1], arguments[2], arguments[3]])
    {
        heap.bind(var, Term::count(count));
        return heap.unify_text(arguments[4], &text[bytes], form);
    }
    search(heap, &text, total, arguments, form)
}

#[inline(never)]
fn search(heap: &mut Heap, text: &str, total: usize, arguments: &[Term], form: Form) -> Solved {
    let part = if arguments[4].is_var() { None } else { Some(expect_piece(heap, arguments[4], form)?) };
    for &count in arguments[1..4].iter().filter(|count| !count.is_var()) {
        heap.expect_count(count)?;
    }
    let search = SubtextCall::new(text, total, part.as_deref(), arguments);
    let Some(slice) = search.first(heap.ruler(&arguments[0], text)) else { return Ok(false) };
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
    let part = m.atomic_text(arguments[4]);
    let search = SubtextCall::new(&text, total, part.as_deref(), &arguments);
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
