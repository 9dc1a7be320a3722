//! The table of `char_conversion/2`, which is applied to text before it is read.

use std::borrow::Cow;

use ferrolog_engine::Machine;
use ferrolog_engine::flags::changed_flag;
use ferrolog_engine::machine::Extension;
use ferrolog_term::AtomMarks;
use rustc_hash::FxHashMap;

/// The characters that `char_conversion/2` has mapped to others.
#[derive(Clone, Default)]
pub struct Conversions(pub FxHashMap<char, char>);

impl Extension for Conversions {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

/// A copy of the table.
pub fn conversions(m: &mut Machine) -> Conversions {
    m.extension::<Conversions>().clone()
}

/// Puts such a copy back.
pub fn restore_conversions(m: &mut Machine, conversions: Conversions) {
    *m.extension() = conversions;
}

/// Whether any character is converted on reading.
pub fn converts_characters(m: &mut Machine) -> bool {
    !m.extension::<Conversions>().0.is_empty()
        && changed_flag(m, "char_conversion").is_some_and(|switch| m.expect_switch(switch).unwrap_or(false))
}

/// Converts the characters that are not in quotes or comments, each to one character, if the flag says so.
pub fn convert_characters<'t>(m: &mut Machine, text: &'t str) -> Cow<'t, str> {
    if !converts_characters(m) {
        return Cow::Borrowed(text);
    }
    let table = &m.extension::<Conversions>().0;
    let (mut converted, mut rest, mut closer) = (String::new(), text.chars(), None);
    while let Some(c) = rest.next() {
        let c = if closer.is_some() { c } else { table.get(&c).copied().unwrap_or(c) };
        let previous = converted.chars().next_back();
        converted.push(c);
        match (closer, c) {
            (None, '\'') if previous.is_some_and(|it| it.is_ascii_digit()) => converted.extend(rest.next()),
            (None, '\'' | '"' | '`') => closer = Some(c),
            (None, '%') => closer = Some('\n'),
            (None, '*') if previous == Some('/') => {
                // The star that opens a comment cannot close it too.
                converted.extend(rest.next());
                closer = Some('/');
            }
            (Some('/'), '/') if previous != Some('*') => {}
            (Some(awaited), _) if c == awaited => closer = None,
            (Some('\'' | '"' | '`'), '\\') => converted.extend(rest.next()),
            _ => {}
        }
    }
    Cow::Owned(converted)
}
