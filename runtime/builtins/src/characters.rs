//! `char_type/2` and `code_type/2`.

use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::text::{Form, code, code_of, lower, upper};
use ferrolog_term::{
    Atom, CLASSES, CharOrEof, Class, ClassArgument, Fallible, Functor, Heap, Solved, Stop, Term, names,
};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("char_type(-,-)", |m, a| character_type(m, a[0], a[1], Form::Chars)).pure(),
    Builtin::semidet("code_type(-,-)", |m, a| character_type(m, a[0], a[1], Form::Codes)).pure(),
    Builtin::control("$$characters(-,-,+,+)", |m| characters_from(m, m.arguments().map(Term::deref))).pure(),
];

/// The types whose members need not be looked for in the rest of Unicode.
const ASCII_ONLY: &[Atom] = &[
    names::ASCII,
    names::WHITE,
    names::DIGIT,
    names::XDIGIT,
    names::END_OF_LINE,
    names::NEWLINE,
    names::PERIOD,
    names::QUOTE,
    names::PAREN,
];

/// A character may be given as an atom, a string or a code, whichever predicate is asked.
fn subject_of(heap: &mut Heap, term: Term) -> Fallible<CharOrEof> {
    if term == Term::int(-1) || term == names::END_OF_FILE.into() {
        return Ok(None);
    }
    let found = code_of(term).or_else(|| heap.char_of(term)).or_else(|| term.as_str()?.parse().ok());
    found.map(Some).ok_or_else(|| heap.type_error("character", term))
}

fn subject_term(heap: &mut Heap, subject: CharOrEof, form: Form) -> Term {
    match (subject, form) {
        (Some(character), Form::Chars) => heap.char_atom(character),
        (Some(character), _) => code(character),
        (None, Form::Chars) => names::END_OF_FILE.into(),
        (None, _) => Term::int(-1),
    }
}

/// A type that has been checked.
#[derive(Clone, Copy)]
struct Type {
    class: Class,
    /// Its argument, if that is bound.
    given: Option<ClassArgument>,
    /// Its argument, if that is unbound.
    unknown: Option<Term>,
    form: Form,
}

impl Type {
    fn of(heap: &mut Heap, kind: Term, form: Form) -> Fallible<Type> {
        let class = kind.functor().and_then(Class::named);
        let class = class.ok_or_else(|| heap.type_error("char_type", kind))?;
        let argument = kind.arguments().next();
        let given = match (argument.filter(|argument| !argument.is_var()), class) {
            (None, _) => None,
            (Some(weight), Class::Weight(_)) => Some(ClassArgument::Weight(weight.as_small_int().unwrap_or(-1))),
            (Some(partner), _) => Some(ClassArgument::Character(subject_of(heap, partner)?)),
        };
        Ok(Type { class, given, unknown: argument.filter(|argument| argument.is_var()), form })
    }

    /// Whether `subject` is of this type. Binds the type's argument.
    fn check(self, m: &mut Machine, subject: CharOrEof) -> bool {
        self.class.admits(subject, self.given).is_some_and(|value| {
            self.unknown
                .is_none_or(|unknown| value_term(value, m, self.form).is_some_and(|value| m.unify(unknown, value)))
        })
    }

    /// Like [`Type::check`], and binds `character` too.
    fn offer(self, m: &mut Machine, subject: CharOrEof, character: Term) -> bool {
        let term = subject_term(m, subject, self.form);
        self.check(m, subject) && m.unify(character, term)
    }
}

fn character_type(m: &mut Machine, character: Term, kind: Term, form: Form) -> Solved {
    m.is_of_type(character, kind).map_or_else(|| any_character_type(m, character, kind, form), Ok)
}

#[inline(never)]
fn any_character_type(m: &mut Machine, character: Term, kind: Term, form: Form) -> Solved {
    if kind.is_var() {
        return types_of(m, character, kind, form);
    }
    let wanted = Type::of(m, kind, form)?;
    if !character.is_var() {
        return subject_of(m, character).map(|subject| wanted.check(m, subject));
    }
    let only = match (wanted.class, wanted.given) {
        (Class::End, _) => None,
        (Class::Converted(convert, _), Some(ClassArgument::Character(from))) => from.map(convert),
        (Class::Partner(_), Some(ClassArgument::Character(Some(partner)))) if partner.is_uppercase() => {
            Some(lower(partner))
        }
        (Class::Partner(_), Some(ClassArgument::Character(Some(partner)))) if partner.is_lowercase() => {
            Some(upper(partner))
        }
        _ => {
            let state = [character, kind, Term::int((form == Form::Chars).into()), code('\0')];
            return Err(Stop::Call(m.structure(names::CHARACTERS, state)));
        }
    };
    Ok(wanted.offer(m, only, character))
}

/// Enumerates the characters of a type, from the code `first` on.
fn characters_from(m: &mut Machine, [character, kind, as_atoms, first]: [Term; 4]) -> Next {
    fn retry(m: &mut Machine) -> Next {
        let saved = m.restore();
        characters_from(m, saved)
    }
    m.attempt(|m| {
        let wanted = Type::of(m, kind, if as_atoms == Term::int(1) { Form::Chars } else { Form::Codes })?;
        let last = if ASCII_ONLY.contains(&kind.functor().map_or(names::NIL, Functor::name)) {
            0x7f
        } else {
            char::MAX.into()
        };
        let mut members = (first.int_value() as u32..=last).filter_map(char::from_u32);
        let Some(found) = members.find(|&c| wanted.class.admits(Some(c), wanted.given).is_some()) else {
            return Ok(m.fail());
        };
        m.push_choice(retry, [character, kind, as_atoms, Term::count(found as usize + 1)]);
        let offered = wanted.offer(m, Some(found), character);
        Ok(m.proceed_if(offered))
    })
}

fn types_of(m: &mut Machine, character: Term, kind: Term, form: Form) -> Solved {
    let (subject, mut types) = (subject_of(m, character)?, Vec::new());
    for (name, value) in CLASSES.iter().filter_map(|(name, class)| Some((name, class.value(subject)?))) {
        let argument = value_term(value, m, form);
        types.push(m.compound(*name, argument.as_slice()));
    }
    m.solutions(kind, &types)
}

fn value_term(value: ClassArgument, heap: &mut Heap, form: Form) -> Option<Term> {
    match value {
        ClassArgument::Nothing => None,
        ClassArgument::Weight(weight) => Some(Term::int(weight)),
        ClassArgument::Character(subject) => Some(subject_term(heap, subject, form)),
    }
}
