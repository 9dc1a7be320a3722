//! `char_type/2` and `code_type/2`.

use ferrolog_reader::chars;

use super::Builtin;
use crate::term::{Atom, names};
use crate::text::{Form, code, code_of, lower, upper};
use crate::{Fallible, Functor, Machine, Next, Solved, Stop, Term};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("char_type(-,-)", |m, a| character_type(m, a[0], a[1], Form::Chars)).pure(),
    Builtin::semidet("code_type(-,-)", |m, a| character_type(m, a[0], a[1], Form::Codes)).pure(),
    Builtin::control("$$characters(-,-,+,+)", |m| characters_from(m, m.arguments().map(Term::deref))).pure(),
];

/// What a type asks of a character.
#[derive(Clone, Copy)]
enum Class {
    /// That it is in a set.
    Set(fn(char) -> bool),
    /// That it has the weight in the type's argument.
    Weight(fn(char) -> Option<u32>),
    /// That it has the character in the type's argument as its partner.
    Partner(fn(char) -> Option<char>),
    /// That it is what converting the type's argument gives. The second function goes the other way.
    Converted(fn(char) -> char, fn(char) -> char),
    /// That it is no character, but the end of a file.
    End,
}

use Class::{Converted, End, Partner, Set, Weight};

/// In the order in which the types of a character are enumerated.
const CLASSES: &[(Atom, Class)] = &[
    (names::ALNUM, Set(char::is_alphanumeric)),
    (names::ALPHA, Set(is_letter)),
    (names::CSYM, Set(|c| c.is_alphanumeric() || c == '_')),
    (names::CSYMF, Set(|c| is_letter(c) || c == '_')),
    (names::PROLOG_VAR_START, Set(chars::is_variable_start)),
    (names::PROLOG_ATOM_START, Set(chars::is_atom_start)),
    (names::PROLOG_IDENTIFIER_CONTINUE, Set(chars::is_alphanumeric)),
    (names::PROLOG_SYMBOL, Set(chars::is_symbol)),
    (names::DECIMAL, Set(|c| decimal_weight(c).is_some())),
    (names::DECIMAL, Weight(decimal_weight)),
    (names::ASCII, Set(|c| c.is_ascii())),
    (names::WHITE, Set(|c| c == ' ' || c == '\t')),
    (names::CNTRL, Set(char::is_control)),
    (names::DIGIT, Set(|c| c.is_ascii_digit())),
    (names::PRINT, Set(|c| !c.is_control())),
    (names::SPACE, Set(is_space)),
    (names::GRAPH, Set(is_graphic)),
    (names::UPPER, Set(char::is_uppercase)),
    (names::LOWER, Set(char::is_lowercase)),
    (names::UPPER, Partner(|c| c.is_uppercase().then(|| lower(c)))),
    (names::LOWER, Partner(|c| c.is_lowercase().then(|| upper(c)))),
    (names::PUNCT, Set(|c| is_graphic(c) && !c.is_alphanumeric())),
    (names::END_OF_FILE, End),
    (names::END_OF_LINE, Set(|c| matches!(c, '\n'..='\r'))),
    (names::NEWLINE, Set(|c| c == '\n')),
    (names::PERIOD, Set(|c| matches!(c, '.' | '!' | '?'))),
    (names::QUOTE, Set(|c| matches!(c, '\'' | '"' | '`'))),
    (names::TO_LOWER, Converted(lower, upper)),
    (names::TO_UPPER, Converted(upper, lower)),
    (names::PAREN, Partner(|c| "([{".find(c).and_then(|index| ")]}".chars().nth(index)))),
    (names::DIGIT, Weight(|c| c.to_digit(10))),
    (names::XDIGIT, Weight(|c| c.to_digit(16))),
];

/// The position of each class, by the index of its name and by its arity.
const POSITIONS: &[[Option<u8>; 2]] = &{
    let (mut positions, mut position) = ([[None; 2]; names::FIXED.len()], 0);
    while position < CLASSES.len() {
        let (name, class) = CLASSES[position];
        positions[name.0 as usize][class.arity()] = Some(position as u8);
        position += 1;
    }
    positions
};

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

/// Digits of other scripts count as letters, as in the C library.
#[inline]
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !c.is_ascii_digit()
}

#[inline]
fn is_space(c: char) -> bool {
    chars::is_layout(c) && c != '\u{85}'
}

#[inline]
fn is_graphic(c: char) -> bool {
    !c.is_control() && !is_space(c)
}

/// Unicode keeps each script's decimal digits in a row that starts with zero, and they alone among its numerals may
/// continue an identifier without being letters.
fn decimal_weight(c: char) -> Option<u32> {
    let is_decimal = |c: char| c.is_numeric() && !c.is_alphabetic() && chars::is_alphanumeric(c);
    let row = ('\0'..=c).rev().take_while(|&c| is_decimal(c)).count() as u32;
    row.checked_sub(1).map(|weight| weight % 10)
}

/// A character, or the end of a file.
type Subject = Option<char>;

/// A character may be given as an atom, a string or a code, whichever predicate is asked.
fn subject_of(m: &mut Machine, term: Term) -> Fallible<Subject> {
    if term == Term::int(-1) || term == names::END_OF_FILE.into() {
        return Ok(None);
    }
    let found = code_of(term).or_else(|| m.char_of(term)).or_else(|| term.as_str()?.parse().ok());
    found.map(Some).ok_or_else(|| m.type_error("character", term))
}

fn subject_term(m: &mut Machine, subject: Subject, form: Form) -> Term {
    match (subject, form) {
        (Some(character), Form::Chars) => m.char_atom(character),
        (Some(character), _) => code(character),
        (None, Form::Chars) => names::END_OF_FILE.into(),
        (None, _) => Term::int(-1),
    }
}

/// What a character that is of some type gives for the type's argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Nothing,
    Weight(i64),
    Character(Subject),
}

/// The test for the set of characters that `name` is, if it is one.
#[inline(always)]
pub fn character_set(name: Term) -> Option<fn(char) -> bool> {
    match Class::named(Functor::new(name.as_atom()?, 0))? {
        Set(holds) => Some(holds),
        _ => None,
    }
}

impl Class {
    #[inline(always)]
    fn named(functor: Functor) -> Option<Class> {
        let position = POSITIONS.get(functor.name().fixed_index()? as usize)?.get(functor.arity())?;
        position.map(|position| CLASSES[usize::from(position)].1)
    }

    const fn arity(self) -> usize {
        !matches!(self, Set(_) | End) as usize
    }

    fn value(self, subject: Subject) -> Option<Value> {
        match self {
            End => subject.is_none().then_some(Value::Nothing),
            Set(holds) => holds(subject?).then_some(Value::Nothing),
            Weight(weight) => weight(subject?).map(|weight| Value::Weight(weight.into())),
            Partner(partner) => Some(Value::Character(Some(partner(subject?)?))),
            Converted(_, back) => Some(Value::Character(Some(back(subject?)))),
        }
    }

    /// Whether `subject` is of the type, whose argument is `given` unless that is unbound.
    fn admits(self, subject: Subject, given: Option<Value>) -> Option<Value> {
        let value = self.value(subject)?;
        match (self, given) {
            (Converted(convert, _), Some(Value::Character(from))) if from.map(convert) == subject => given,
            _ => given.is_none_or(|given| given == value).then_some(value),
        }
    }
}

impl Value {
    fn term(self, m: &mut Machine, form: Form) -> Option<Term> {
        match self {
            Value::Nothing => None,
            Value::Weight(weight) => Some(Term::int(weight)),
            Value::Character(subject) => Some(subject_term(m, subject, form)),
        }
    }
}

/// A type that has been checked.
#[derive(Clone, Copy)]
struct Type {
    class: Class,
    /// Its argument, if that is bound.
    given: Option<Value>,
    /// Its argument, if that is unbound.
    unknown: Option<Term>,
    form: Form,
}

impl Type {
    fn of(m: &mut Machine, kind: Term, form: Form) -> Fallible<Type> {
        let class = kind.functor().and_then(Class::named);
        let class = class.ok_or_else(|| m.type_error("char_type", kind))?;
        let argument = kind.arguments().next();
        let given = match (argument.filter(|argument| !argument.is_var()), class) {
            (None, _) => None,
            (Some(weight), Weight(_)) => Some(Value::Weight(weight.as_small_int().unwrap_or(-1))),
            (Some(partner), _) => Some(Value::Character(subject_of(m, partner)?)),
        };
        Ok(Type { class, given, unknown: argument.filter(|argument| argument.is_var()), form })
    }

    /// Whether `subject` is of this type. Binds the type's argument.
    fn check(self, m: &mut Machine, subject: Subject) -> bool {
        self.class.admits(subject, self.given).is_some_and(|value| {
            self.unknown.is_none_or(|unknown| value.term(m, self.form).is_some_and(|value| m.unify(unknown, value)))
        })
    }

    /// Like [`Type::check`], and binds `character` too.
    fn offer(self, m: &mut Machine, subject: Subject, character: Term) -> bool {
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
        (End, _) => None,
        (Converted(convert, _), Some(Value::Character(from))) => from.map(convert),
        (Partner(_), Some(Value::Character(Some(partner)))) if partner.is_uppercase() => Some(lower(partner)),
        (Partner(_), Some(Value::Character(Some(partner)))) if partner.is_lowercase() => Some(upper(partner)),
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
        let argument = value.term(m, form);
        types.push(m.compound(*name, argument.as_slice()));
    }
    m.solutions(kind, &types)
}
