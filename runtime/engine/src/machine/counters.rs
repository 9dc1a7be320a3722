//! The counters of `flag/3`.

use ferrolog_term::{AtomMarks, Stored};
use rustc_hash::FxHashMap;

use super::{Extension, Machine};

/// The counters, by the [`Term::key`](ferrolog_term::Term::key) of their names. Each is the most general term with that
/// key, and the value.
#[derive(Clone, Default)]
pub struct Counters(pub FxHashMap<u64, (Stored, Stored)>);

impl Extension for Counters {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.0.values().flat_map(|(key, value)| [key, value]).for_each(|term| marks.stored(term));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

/// Roughly what a counter takes.
pub const COUNTER_BYTES: usize = 3 * size_of::<(u64, (Stored, Stored))>();

/// Forgets a counter.
pub fn remove_counter(m: &mut Machine, key: u64) {
    if m.extension::<Counters>().0.remove(&key).is_some() {
        m.program_space.reserved -= COUNTER_BYTES;
    }
}
