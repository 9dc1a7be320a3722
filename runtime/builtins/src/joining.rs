//! Joining texts, and splitting them again.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::text::{Form, Text};
use ferrolog_term::{Fallible, Heap, Solved, Stop, Term, names};
use smallvec::SmallVec;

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

type Piece = fn(&mut Machine, Term) -> Fallible<Text>;

fn atomic_piece(m: &mut Machine, term: Term) -> Fallible<Text> {
    m.atomic_text(term).ok_or_else(|| m.type_error(if term.deref().is_symbol() { "atom" } else { "atomic" }, term))
}

fn atom_piece(m: &mut Machine, term: Term) -> Fallible<Text> {
    if m.syntax.iso { m.expect_name(term) } else { atomic_piece(m, term) }
}

fn concat(m: &mut Machine, arguments: &[Term], form: Form, piece: Piece) -> Solved {
    let [front, back, whole] = [0, 1, 2].map(|index| arguments[index]);
    if whole.is_var() && (front.is_var() || back.is_var()) {
        return Err(m.instantiation_error());
    }
    let mut known = |term: Term| (!term.is_var()).then(|| piece(m, term)).transpose();
    let texts = (known(front)?, known(back)?, known(whole)?);
    let (unknown, text) = match &texts {
        (Some(front), Some(back), _) => {
            return m.with_buffer(|m, text| {
                text.extend([&**front, &**back]);
                m.unify_text(whole, text, form)
            });
        }
        (Some(front), None, Some(whole)) => (back, whole.strip_prefix(&**front)),
        (None, Some(back), Some(whole)) => (front, whole.strip_suffix(&**back)),
        (_, _, whole) => return splits(m, whole.as_deref().unwrap_or_default(), front, back, form),
    };
    text.map_or(Ok(false), |text| m.unify_text(unknown, text, form))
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
                text.push_str(separator);
            }
            if !m.append_atomic(text, item) {
                return Err(m.type_error("text", item));
            }
            m.ensure_room(text.len() / 8)?;
        }
        m.text_as(text, form)
    })?;
    Ok(m.unify(result, joined))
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
fn unify_parts<'a>(heap: &mut Heap, list: Term, parts: impl Iterator<Item = &'a str>, form: Form) -> Solved {
    let mut terms = SmallVec::<[Term; 8]>::new();
    for part in parts {
        terms.push(heap.text_as(part, form)?);
    }
    heap.ensure_room(2 * terms.len())?;
    let parts = heap.list(terms.iter().copied());
    Ok(heap.unify(list, parts))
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
    match separator.parse::<char>() {
        // A search for a character takes no preparation.
        Ok(separator) => unify_parts(m, list, text.split([separator]), Form::Atom),
        Err(_) => unify_parts(m, list, text.split(&*separator), Form::Atom),
    }
}

/// The characters of a text, as a set.
pub(crate) struct CharacterSet {
    /// A bit for each of those in ASCII.
    ascii: [u64; 2],
    /// The others, in order.
    others: Vec<char>,
}

impl CharacterSet {
    pub(crate) fn of(text: &str) -> CharacterSet {
        let mut ascii = [0; 2];
        text.bytes().filter(u8::is_ascii).for_each(|byte| ascii[usize::from(byte / 64)] |= 1 << (byte % 64));
        let mut others: Vec<char> = text.chars().filter(|character| !character.is_ascii()).collect();
        others.sort_unstable();
        CharacterSet { ascii, others }
    }

    #[inline(always)]
    pub(crate) fn contains(&self, character: char) -> bool {
        match self.ascii.get(character as usize / 64) {
            Some(bits) => bits >> (character as u32 % 64) & 1 == 1,
            None => self.others.binary_search(&character).is_ok(),
        }
    }
}

/// A separator that is also padding takes the padding after it along, so a run of them makes no empty fields.
fn split_string(m: &mut Machine, arguments: &[Term]) -> Solved {
    let [text, separators, padding] =
        [m.expect_any_text(arguments[0])?, m.expect_any_text(arguments[1])?, m.expect_any_text(arguments[2])?];
    let has_padding = !padding.is_empty();
    let (separators, padding) = (CharacterSet::of(&separators), CharacterSet::of(&padding));
    let is_padding = |character| padding.contains(character);
    let mut rest = Some(text.trim_matches(is_padding));
    let fields = std::iter::from_fn(|| {
        let from = rest?;
        let (field, after) = from.split_at(from.find(|it| separators.contains(it)).unwrap_or(from.len()));
        rest = after.chars().next().map(|separator| match is_padding(separator) {
            true => after.trim_start_matches(is_padding),
            false => &after[separator.len_utf8()..],
        });
        Some(if has_padding { field.trim_matches(is_padding) } else { field })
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
