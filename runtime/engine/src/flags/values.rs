//! The values that a program has given to flags, which count as program space.

use ferrolog_term::{Atom, AtomMarks, Stored, Term};
use rustc_hash::FxHashMap;

use super::table::{FLAGS, Kind};
use crate::Machine;
use crate::machine::Extension;

/// Roughly what a flag takes beside its name and its value.
const FLAG_BYTES: usize = 256;

/// The flags that the program has set or made.
#[derive(Clone, Default)]
pub struct Changed(pub FxHashMap<Box<str>, Setting>);

/// What the program has given a flag.
#[derive(Clone)]
pub struct Setting {
    /// The values that the flag takes.
    pub kind: Kind,
    /// Its value.
    pub value: Stored,
    /// Whether the program has made the flag, so that the runtime keeps no value of its own for it.
    pub is_made: bool,
}

impl Extension for Changed {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.0.values().for_each(|setting| marks.stored(&setting.value));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

/// Roughly what a flag takes of the program space.
pub fn bytes_of(name: &str, value: &Stored) -> usize {
    FLAG_BYTES + name.len() + value.bytes()
}

/// Whether a program starts with a flag of this name.
pub fn is_standard(name: &str) -> bool {
    FLAGS.iter().any(|(known, ..)| *known == name)
}

/// The value of a Prolog flag that the program has set.
pub fn changed_flag(m: &mut Machine, name: &str) -> Option<Term> {
    let setting = m.extensions.find::<Changed>()?.0.get(name)?;
    Some(m.heap.load(&setting.value))
}

/// The value of a flag that the program has made.
#[inline]
pub fn made_flag(m: &mut Machine, name: Atom) -> Option<Term> {
    let setting = m.extensions.find::<Changed>()?.0.get(m.heap.atoms.name(name))?;
    setting.is_made.then(|| m.heap.load(&setting.value))
}

/// A copy of the values that the program has given.
pub fn flag_values(m: &mut Machine) -> Changed {
    m.extension::<Changed>().clone()
}

/// Gives these values again to the flags that the program has not made.
pub fn restore_standard_flags(m: &mut Machine, values: &Changed) {
    for &(name, ..) in FLAGS {
        remove_flag(m, name);
        if let Some(old) = values.0.get(name) {
            m.program_space.reserved += bytes_of(name, &old.value);
            m.extension::<Changed>().0.insert(name.into(), old.clone());
        }
    }
}

/// Forgets the value that the program has given a flag.
pub fn remove_flag(m: &mut Machine, name: &str) {
    if let Some(old) = m.extension::<Changed>().0.remove(name) {
        m.program_space.reserved -= bytes_of(name, &old.value);
    }
}
