//! Sets of rows, and indexes on them.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use smallvec::SmallVec;

use crate::constants::Value;

/// A hash whose highest and lowest bits, which `hashbrown` uses, both depend on the whole word.
#[inline(always)]
fn mix(word: u64) -> u64 {
    let product = u128::from(word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn hash(values: &[Value]) -> u64 {
    values.iter().fold(0, |hash, &value| mix(hash ^ u64::from(value)))
}

/// Rows are short, so a loop beats a call of `memcmp`.
#[inline(always)]
fn starts_with(values: &[Value], start: &[Value]) -> bool {
    values.iter().zip(start).all(|(a, b)| a == b)
}

/// Rows of one width, end to end.
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) width: usize,
    pub(crate) count: usize,
    pub(crate) values: Vec<Value>,
}

impl Rows {
    #[inline(always)]
    pub(crate) fn get(&self, position: usize) -> &[Value] {
        &self.values[position * self.width..][..self.width]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Value]> {
        (0..self.count).map(|position| self.get(position))
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.values)
    }
}

/// Distinct rows, in the order in which they were added.
#[derive(Default)]
pub(crate) struct Relation {
    pub(crate) rows: Rows,
    /// The rows themselves if they have two values, and otherwise nothing.
    pairs: HashTable<[Value; 2]>,
    /// The values of rows that have one, or else the positions of rows that are not pairs.
    others: HashTable<u32>,
}

impl Relation {
    pub(crate) fn new(width: usize) -> Relation {
        Relation { rows: Rows { width, ..Rows::default() }, ..Relation::default() }
    }

    /// Adds a row unless it is there.
    #[inline(always)]
    pub(crate) fn insert(&mut self, row: &[Value]) {
        let rows = &mut self.rows;
        let is_new = match *row {
            [only] => add(&mut self.others, only, mix(only.into()), |&it| it == only, |&it| mix(it.into())),
            [first, second] => {
                let hash = |&[first, second]: &[Value; 2]| mix(u64::from(second) << 32 | u64::from(first));
                add(&mut self.pairs, [first, second], hash(&[first, second]), |&it| it == [first, second], hash)
            }
            _ => {
                let at = |position: &u32| rows.get(*position as usize);
                add(&mut self.others, rows.count as u32, hash(row), |it| starts_with(at(it), row), |it| hash(at(it)))
            }
        };
        if is_new {
            rows.values.extend_from_slice(row);
            rows.count += 1;
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.rows.bytes() + self.pairs.allocation_size() + self.others.allocation_size()
    }
}

/// Adds an item to a set, and says whether it is new.
#[inline(always)]
fn add<T>(
    set: &mut HashTable<T>,
    item: T,
    hash: u64,
    is_same: impl Fn(&T) -> bool,
    rehash: impl Fn(&T) -> u64,
) -> bool {
    match set.entry(hash, is_same, rehash) {
        Entry::Occupied(_) => false,
        Entry::Vacant(place) => {
            place.insert(item);
            true
        }
    }
}

/// The rows that have one key.
#[derive(Clone)]
struct Group {
    /// The key if that is one value, and otherwise a hash of it.
    digest: u32,
    /// The key unless it is the digest, and then the other columns of each row.
    values: SmallVec<[Value; 4]>,
}

/// Copies of rows, by the values in some of their columns.
#[derive(Clone)]
pub(crate) struct Index {
    pub(crate) key: SmallVec<[usize; 2]>,
    others: SmallVec<[usize; 2]>,
    groups: HashTable<Group>,
    /// How many values have been put in the groups.
    size: usize,
}

/// The digest of a key, and the part of it that a group must hold as well.
#[inline(always)]
fn split(key: &[Value]) -> (u32, &[Value]) {
    if let [only] = *key { (only, &[]) } else { (hash(key) as u32, key) }
}

impl Index {
    pub(crate) fn new(key: &[usize], width: usize) -> Index {
        let others = (0..width).filter(|column| !key.contains(column)).collect();
        Index { key: key.into(), others, groups: HashTable::new(), size: 0 }
    }

    pub(crate) fn extend(&mut self, rows: &Rows, positions: std::ops::Range<usize>) {
        let mut key = SmallVec::<[Value; 8]>::from_elem(0, self.key.len());
        self.size += positions.len() * self.others.len();
        for row in positions.map(|position| rows.get(position)) {
            key.iter_mut().zip(&self.key).for_each(|(value, &column)| *value = row[column]);
            let (digest, held) = split(&key);
            let is_same = |group: &Group| group.digest == digest && starts_with(&group.values, held);
            let entry = self.groups.entry(mix(digest.into()), is_same, |group| mix(group.digest.into()));
            let group = entry.or_insert_with(|| Group { digest, values: SmallVec::from_slice(held) }).into_mut();
            self.others.iter().for_each(|&column| group.values.push(row[column]));
        }
    }

    /// The other columns of the rows with a key, end to end, if there are such rows.
    #[inline(always)]
    pub(crate) fn find(&self, key: &[Value]) -> Option<&[Value]> {
        let (digest, held) = split(key);
        let is_same = |group: &Group| group.digest == digest && starts_with(&group.values, held);
        self.groups.find(mix(digest.into()), is_same).map(|group| &group.values[held.len()..])
    }

    pub(crate) fn bytes(&self) -> usize {
        self.groups.allocation_size() + (self.size + self.groups.len() * self.key.len()) * size_of::<Value>()
    }
}
