//! ISO's conversion of characters, which applies to terms that are read while the flag `char_conversion` is set.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::builtins::Builtin;
use crate::effects::Effects;
use crate::machine::Extension;
use crate::term::AtomMarks;
use crate::{Machine, Solved, Term};

pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("char_conversion(+,+)", char_conversion).does(Effects::CHANGES_SYNTAX),
    Builtin::nondet("current_char_conversion(-,-)", current_char_conversion).does(Effects::READS_STATE),
];

/// The characters that `char_conversion/2` has mapped to others.
#[derive(Clone, Default)]
pub(crate) struct Conversions(BTreeMap<char, char>);

impl Extension for Conversions {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

impl Machine {
    pub(crate) fn conversions(&mut self) -> Conversions {
        self.extension::<Conversions>().clone()
    }

    pub(crate) fn restore_conversions(&mut self, conversions: Conversions) {
        *self.extension() = conversions;
    }

    pub(crate) fn converts_characters(&mut self) -> bool {
        !self.extension::<Conversions>().0.is_empty()
            && self.flag("char_conversion").is_some_and(|switch| self.expect_switch(switch).unwrap_or(false))
    }

    /// Converts the characters that are not in quotes or comments, each to one character, if the flag says so.
    pub(crate) fn convert_characters<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        if !self.converts_characters() {
            return Cow::Borrowed(text);
        }
        let table = &self.extension::<Conversions>().0;
        let (mut converted, mut rest, mut closer) = (String::new(), text.chars(), None);
        while let Some(c) = rest.next() {
            let c = if closer.is_some() { c } else { table.get(&c).copied().unwrap_or(c) };
            let previous = converted.chars().next_back();
            converted.push(c);
            match (closer, c) {
                (None, '\'') if previous.is_some_and(|it| it.is_ascii_digit()) => converted.extend(rest.next()),
                (None, '\'' | '"' | '`') => closer = Some(c),
                (None, '%') => closer = Some('\n'),
                (None, '*') if previous == Some('/') => closer = Some('/'),
                (Some('/'), '/') if previous != Some('*') => {}
                (Some(awaited), _) if c == awaited => closer = None,
                (Some('\'' | '"' | '`'), '\\') => converted.extend(rest.next()),
                _ => {}
            }
        }
        Cow::Owned(converted)
    }
}

fn char_conversion(m: &mut Machine, arguments: &[Term]) -> Solved {
    if arguments.iter().any(|argument| argument.is_var()) {
        return Err(m.instantiation_error());
    }
    let (Some(from), Some(to)) = (m.char_of(arguments[0]), m.char_of(arguments[1])) else {
        return Err(m.representation_error("character"));
    };
    m.check_syntax_is_open("character", arguments[0])?;
    m.extension::<Conversions>().0.insert(from, to);
    Ok(true)
}

/// Enumerates the first 256 characters, and any others that have been mapped.
fn current_char_conversion(m: &mut Machine, arguments: &[Term]) -> Solved {
    if let Some(&culprit) = arguments.iter().find(|argument| !argument.is_var() && m.char_of(**argument).is_none()) {
        return Err(m.type_error("character", culprit));
    }
    let mut table = m.extension::<Conversions>().0.clone();
    for c in ('\0'..='\u{ff}').chain(arguments.iter().filter_map(|&argument| m.char_of(argument))) {
        table.entry(c).or_insert(c);
    }
    let pattern = m.cons(arguments[0], arguments[1]);
    let mut solutions = Vec::new();
    for (from, to) in table {
        let (from, to) = (m.char_atom(from), m.char_atom(to));
        solutions.push(m.cons(from, to));
    }
    solutions.retain(|&solution| m.can_unify(solution, pattern));
    m.solutions(pattern, &solutions)
}
