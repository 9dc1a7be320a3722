//! The classes of characters that `char_type/2` knows.

use ferrolog_reader::chars;

use self::Class::{Converted, End, Partner, Set, Weight};
use crate::atom::{Atom, Functor};
use crate::heap::Heap;
use crate::names;
use crate::term::Term;
use crate::text::{code_of, lower, upper};

/// The test that a type of `char_type/2` makes of a character.
#[derive(Clone, Copy)]
pub enum Class {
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

/// In the order in which the types of a character are enumerated.
pub const CLASSES: &[(Atom, Class)] = &[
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
pub type CharOrEof = Option<char>;

/// What a character that is of some type gives for the type's argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClassArgument {
    /// The type has no argument.
    Nothing,
    /// The weight of a digit.
    Weight(i64),
    /// A related character.
    Character(CharOrEof),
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
    /// The class of the type with this name and arity.
    #[inline(always)]
    pub fn named(functor: Functor) -> Option<Class> {
        let position = POSITIONS.get(functor.name().fixed_index()? as usize)?.get(functor.arity())?;
        position.map(|position| CLASSES[usize::from(position)].1)
    }

    const fn arity(self) -> usize {
        !matches!(self, Set(_) | End) as usize
    }

    /// The argument that the type has for `subject`, if that is of the type.
    pub fn value(self, subject: CharOrEof) -> Option<ClassArgument> {
        match self {
            End => subject.is_none().then_some(ClassArgument::Nothing),
            Set(holds) => holds(subject?).then_some(ClassArgument::Nothing),
            Weight(weight) => weight(subject?).map(|weight| ClassArgument::Weight(weight.into())),
            Partner(partner) => Some(ClassArgument::Character(Some(partner(subject?)?))),
            Converted(_, back) => Some(ClassArgument::Character(Some(back(subject?)))),
        }
    }

    /// Whether `subject` is of the type, whose argument is `given` unless that is unbound.
    pub fn admits(self, subject: CharOrEof, given: Option<ClassArgument>) -> Option<ClassArgument> {
        let value = self.value(subject)?;
        match (self, given) {
            (Converted(convert, _), Some(ClassArgument::Character(from))) if from.map(convert) == subject => given,
            _ => given.is_none_or(|given| given == value).then_some(value),
        }
    }
}

impl Heap {
    /// `char_type(+Character, +Set)` and `code_type/2`. There is no answer for any other mode.
    #[inline(always)]
    pub fn is_of_type(&mut self, character: Term, set: Term) -> Option<bool> {
        Some(character_set(set)?(code_of(character).or_else(|| self.char_of(character))?))
    }
}
