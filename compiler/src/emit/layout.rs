//! What one build of a program hands on to the next, so that code which has not changed becomes the same Rust again.
//!
//! Generated code holds atoms, links, procedures, groups and terms as plain numbers, which is what makes it fast. If
//! each build counted them from zero, one new atom would change all the code after it. So a build gives each thing the
//! number that it had the last time, and keeps each function in the part that it was in.
//!
//! A layout is only advice. No number is given to two things, whatever the layout says, and the numbers are in the text
//! by which compiled parts are looked up. A stale layout costs rustc's time, and never an answer.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use ferrolog_runtime::load::image::Writer;
use ferrolog_runtime::{Atom, Machine};
use rustc_hash::FxHashMap;

/// What a thing is recognised by in the next build: a hash of names, and never of a line or of a machine's numbers.
pub(super) type Key = u64;

/// The key of each row of a table, or none for a vacant row.
type Keys = Vec<Option<Key>>;

/// A [`Layout`] as plain data, for storing.
pub type LayoutRecord = (Vec<String>, [Keys; 4], BTreeMap<Key, u32>);

/// What the atoms that only keep the place of one that has gone start with.
const VACANT: &str = "$vacant ";

pub(super) fn key(description: impl Hash) -> Key {
    let mut hasher = DefaultHasher::new();
    description.hash(&mut hasher);
    hasher.finish()
}

/// The numbers and the parts of a build. The default is that of no build.
#[derive(Default)]
pub struct Layout {
    /// The names of the atoms that the code refers to, in the order of their numbers.
    pub(super) atoms: Vec<String>,
    pub(super) procedures: Keys,
    pub(super) groups: Keys,
    pub(super) links: Keys,
    pub(super) terms: Keys,
    /// The part that each function is in.
    pub(super) homes: BTreeMap<Key, u32>,
}

impl From<LayoutRecord> for Layout {
    fn from((atoms, [procedures, groups, links, terms], homes): LayoutRecord) -> Layout {
        Layout { atoms, procedures, groups, links, terms, homes }
    }
}

impl From<Layout> for LayoutRecord {
    fn from(Layout { atoms, procedures, groups, links, terms, homes }: Layout) -> LayoutRecord {
        (atoms, [procedures, groups, links, terms], homes)
    }
}

impl Layout {
    /// Whether so much of a table is vacant that the build should rather count from zero.
    pub(super) fn is_wasteful(&self) -> bool {
        let is_sparse = |vacant: usize, all: usize| vacant > 256 + all / 3;
        let tables = [&self.procedures, &self.groups, &self.links, &self.terms];
        is_sparse(self.atoms.iter().filter(|name| name.starts_with(VACANT)).count(), self.atoms.len())
            || tables.iter().any(|keys| is_sparse(keys.iter().filter(|key| key.is_none()).count(), keys.len()))
    }

    /// An image in which the atoms have their numbers already, after the `first` ones. It does not name any that the
    /// program has lost.
    pub(super) fn image(&self, m: &mut Machine, first: &[Atom]) -> Writer {
        let mut image = Writer::default();
        first.iter().for_each(|&atom| _ = image.atom_index(atom));
        for (position, name) in self.atoms.iter().enumerate() {
            let atom = m.atoms.lookup(name).unwrap_or_else(|| m.atoms.intern(&format!("{VACANT}{position}")));
            image.atom_index(atom);
        }
        image
    }
}

/// A table whose rows keep the positions that they had in an earlier build.
pub(super) struct Table<T> {
    /// The number of its first row.
    pub(super) first: u32,
    rows: Vec<Option<(Key, T)>>,
    /// The positions that are kept for the rows of the earlier build which have not been added yet.
    reserved: FxHashMap<Key, usize>,
    /// The positions that the earlier build left vacant, and then all those past its end.
    free: Box<dyn Iterator<Item = usize>>,
    /// How many rows have been added with each description.
    namesakes: FxHashMap<Key, u32>,
}

impl<T> Table<T> {
    pub(super) fn after(earlier: &Keys, first: u32) -> Table<T> {
        let vacant: Vec<usize> = (0..earlier.len()).filter(|&position| earlier[position].is_none()).collect();
        Table {
            first,
            rows: Vec::new(),
            reserved: earlier.iter().enumerate().filter_map(|(position, &key)| Some((key?, position))).collect(),
            free: Box::new(vacant.into_iter().chain(earlier.len()..)),
            namesakes: FxHashMap::default(),
        }
    }

    /// Adds a row, and returns its number. Rows with the same description are told apart by their order.
    pub(super) fn add(&mut self, description: impl Hash, row: T) -> u32 {
        let description = key(description);
        let namesakes = self.namesakes.entry(description).or_default();
        *namesakes += 1;
        let key = key((description, *namesakes));
        let position = self.reserved.remove(&key).or_else(|| self.free.next()).expect("positions do not run out");
        if position >= self.rows.len() {
            self.rows.resize_with(position + 1, || None);
        }
        self.rows[position] = Some((key, row));
        self.first + position as u32
    }

    /// The number after that of its last row.
    pub(super) fn end(&self) -> u32 {
        self.first + self.rows.len() as u32
    }

    /// The row at each position, or none if that is vacant.
    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = Option<&T>> {
        self.rows.iter().map(|row| row.as_ref().map(|(_, row)| row))
    }

    pub(super) fn keys(&self) -> Keys {
        self.rows.iter().map(|row| row.as_ref().map(|&(key, _)| key)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_keep_their_positions_and_vacant_ones_are_filled() {
        let mut keys = Keys::new();
        let mut build = |names: &str| {
            let mut table = Table::after(&keys, 0);
            let positions: Vec<u32> = names.chars().map(|name| table.add(name, ())).collect();
            keys = table.keys();
            positions
        };
        assert_eq!(build("abac"), [0, 1, 2, 3]);
        assert_eq!(build("dcaa"), [4, 3, 0, 2]);
        assert_eq!(build("efdc"), [1, 5, 4, 3]);
    }
}
