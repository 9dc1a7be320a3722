//! `char_type/2` and `code_type/2`.

use ferrolog_reader::chars;

use super::Builtin;
use crate::machine::Extension;
use crate::term::{AtomMarks, names};
use crate::text::{Form, code, code_of, lower, upper};
use crate::{Fallible, Functor, Machine, Next, Solved, Stop, Term};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("char_type(-,-)", |m, a| character_type(m, a[0], a[1], Form::Chars)).pure(),
    Builtin::semidet("code_type(-,-)", |m, a| character_type(m, a[0], a[1], Form::Codes)).pure(),
    Builtin::control("$$characters(-,-,+,+)", |m| characters_from(m, m.arguments().map(Term::deref))),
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
const CLASSES: &[(&str, Class)] = &[
    ("alnum", Set(char::is_alphanumeric)),
    ("alpha", Set(is_letter)),
    ("csym", Set(|c| c.is_alphanumeric() || c == '_')),
    ("csymf", Set(|c| is_letter(c) || c == '_')),
    ("prolog_var_start", Set(chars::is_variable_start)),
    ("prolog_atom_start", Set(chars::is_atom_start)),
    ("prolog_identifier_continue", Set(chars::is_alphanumeric)),
    ("prolog_symbol", Set(chars::is_symbol)),
    ("decimal", Set(|c| decimal_weight(c).is_some())),
    ("decimal", Weight(decimal_weight)),
    ("ascii", Set(|c| c.is_ascii())),
    ("white", Set(|c| c == ' ' || c == '\t')),
    ("cntrl", Set(char::is_control)),
    ("digit", Set(|c| c.is_ascii_digit())),
    ("print", Set(|c| !c.is_control())),
    ("space", Set(is_space)),
    ("graph", Set(is_graphic)),
    ("upper", Set(char::is_uppercase)),
    ("lower", Set(char::is_lowercase)),
    ("upper", Partner(|c| c.is_uppercase().then(|| lower(c)))),
    ("lower", Partner(|c| c.is_lowercase().then(|| upper(c)))),
    ("punct", Set(|c| is_graphic(c) && !c.is_alphanumeric())),
    ("end_of_file", End),
    ("end_of_line", Set(|c| matches!(c, '\n'..='\r'))),
    ("newline", Set(|c| c == '\n')),
    ("period", Set(|c| matches!(c, '.' | '!' | '?'))),
    ("quote", Set(|c| matches!(c, '\'' | '"' | '`'))),
    ("to_lower", Converted(lower, upper)),
    ("to_upper", Converted(upper, lower)),
    ("paren", Partner(|c| "([{".find(c).and_then(|index| ")]}".chars().nth(index)))),
    ("digit", Weight(|c| c.to_digit(10))),
    ("xdigit", Weight(|c| c.to_digit(16))),
];

/// The types whose members need not be looked for in the rest of Unicode.
const ASCII_ONLY: &[&str] =
    &["ascii", "white", "digit", "xdigit", "end_of_line", "newline", "period", "quote", "paren"];

/// Digits of other scripts count as letters, as in the C library.
fn is_letter(c: char) -> bool {
    c.is_alphanumeric() && !c.is_ascii_digit()
}

fn is_space(c: char) -> bool {
    chars::is_layout(c) && c != '\u{85}'
}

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

/// The classes that have been asked for, by their pinned names.
#[derive(Default)]
struct Named(Vec<(Functor, Class)>);

impl Extension for Named {
    fn keep_atoms(&self, _: &mut AtomMarks) {}
}

impl Class {
    #[inline(always)]
    fn named(m: &mut Machine, functor: Functor) -> Option<Class> {
        let known = m.extension::<Named>().0.iter().find(|(known, _)| *known == functor);
        known.map(|&(_, class)| class).or_else(|| Class::look_up(m, functor))
    }

    #[cold]
    fn look_up(m: &mut Machine, functor: Functor) -> Option<Class> {
        let name = m.atoms.name(functor.name());
        let &(_, class) = CLASSES.iter().find(|(known, class)| *known == name && class.arity() == functor.arity())?;
        m.atoms.pin(functor.name());
        m.extension::<Named>().0.push((functor, class));
        Some(class)
    }

    fn arity(self) -> usize {
        usize::from(!matches!(self, Set(_) | End))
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
        let class = kind.functor().and_then(|functor| Class::named(m, functor));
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
    if let Some(name) = kind.as_atom()
        && let Some(subject) = code_of(character).or_else(|| m.char_of(character))
        && let Some(Set(holds)) = Class::named(m, Functor::new(name, 0))
    {
        return Ok(holds(subject));
    }
    any_character_type(m, character, kind, form)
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
        let last = if ASCII_ONLY.contains(&m.atoms.name(kind.functor().map_or(names::NIL, Functor::name))) {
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
        types.push(m.term(name, argument.as_slice()));
    }
    m.solutions(kind, &types)
}
