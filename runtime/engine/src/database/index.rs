//! One hash index over the clauses of a predicate.

use std::collections::hash_map::Entry as Slot;

use ferrolog_term::{Shape, Term};
use rustc_hash::FxHashMap;

use super::Clause;
use super::bucket::{Bucket, Candidate, Retired};
use super::cursor::Extent;

/// The clauses that may have one key.
enum Matches {
    /// A clause that is alone needs no bucket, as no cursor outlasts it.
    One(Candidate),
    Many(Box<Bucket>),
}

impl Matches {
    fn bucket(&mut self) -> &mut Box<Bucket> {
        if let Matches::One(entry) = self {
            *self = Matches::Many(Bucket::of([&*entry].into_iter()));
        }
        let Matches::Many(bucket) = self else { unreachable!("it has just been made one") };
        bucket
    }
}

/// Which part of a clause's head an index is keyed on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Selector {
    /// The key of the argument at this position.
    Argument(usize),
    /// A hash of several arguments, or of their parts.
    Shape(Shape),
}

impl Selector {
    #[inline]
    fn key(self, clause: &Clause) -> Option<u64> {
        match self {
            Selector::Argument(position) => clause.key(position),
            Selector::Shape(shape) => shape.hash_head(clause.term(), clause.is_rule()),
        }
    }
}

/// The clauses by their keys. A clause that has a variable in place of a key is listed under every key.
struct Table {
    selector: Selector,
    keyed: FxHashMap<u64, Matches>,
    unkeyed: Box<Bucket>,
}

impl Table {
    fn add(&mut self, entry: &Candidate, in_front: bool, top: *const Term) {
        let Some(key) = self.selector.key(&entry.clause) else {
            return self.buckets().for_each(|bucket| bucket.add(entry.clone(), in_front, top));
        };
        let matches = match self.keyed.entry(key) {
            Slot::Occupied(slot) => slot.into_mut(),
            Slot::Vacant(slot) if self.unkeyed.live == 0 => {
                slot.insert(Matches::One(entry.clone()));
                return;
            }
            Slot::Vacant(slot) => slot.insert(Matches::Many(Bucket::of(self.unkeyed.entries().iter()))),
        };
        matches.bucket().add(entry.clone(), in_front, top);
    }

    fn note_erasure(&mut self, clause: &Clause, retired: &mut Retired, top: *const Term) {
        let Some(key) = self.selector.key(clause) else {
            return self.buckets().for_each(|bucket| retired.note_erasure(bucket, top));
        };
        let Slot::Occupied(mut slot) = self.keyed.entry(key) else { return };
        if let Matches::Many(bucket) = slot.get_mut() {
            retired.note_erasure(bucket, top);
            if bucket.live > self.unkeyed.live {
                return;
            }
        }
        if let Matches::Many(bucket) = slot.remove() {
            retired.add(bucket, top);
        }
    }

    /// The bucket of every key, made if need be, and that of the clauses without a key.
    fn buckets(&mut self) -> impl Iterator<Item = &mut Box<Bucket>> {
        self.keyed.values_mut().map(Matches::bucket).chain([&mut self.unkeyed])
    }

    /// Whether copying the unkeyed clauses into every bucket costs more than the table is worth.
    fn is_bloated(&self, clauses: usize) -> bool {
        self.unkeyed.live * self.keyed.len() > 16 * clauses + 4096
    }
}

/// An index, which is built when a call first needs it.
pub(super) struct Index(State);

enum State {
    Built(Table),
    /// Not worth building, at least until there are this many clauses.
    NotBefore(usize),
}

impl Default for Index {
    fn default() -> Index {
        Index(State::NotBefore(0))
    }
}

impl Index {
    /// The clauses among `all` that may have `key`, and how many they are, unless the index is not worth having.
    #[inline(always)]
    pub(super) fn find(&mut self, selector: Selector, key: u64, all: &Bucket) -> Option<(Extent, usize)> {
        if matches!(self.0, State::NotBefore(size) if size <= all.live) {
            self.build(selector, all);
        }
        let State::Built(table) = &self.0 else { return None };
        let bucket = match table.keyed.get(&key) {
            Some(Matches::One(entry)) => return Some((Extent::alone(entry), 1)),
            Some(Matches::Many(bucket)) => bucket,
            None => &table.unkeyed,
        };
        bucket.prefetch();
        Some((bucket.extent(), bucket.live))
    }

    #[cold]
    fn build(&mut self, selector: Selector, all: &Bucket) {
        let mut table = Table { selector, keyed: FxHashMap::default(), unkeyed: Box::default() };
        for entry in all.entries().iter().filter(|entry| !entry.clause.is_discarded()) {
            table.add(entry, false, std::ptr::null());
            if table.is_bloated(all.live) {
                break;
            }
        }
        let is_useless = table.keyed.is_empty() || table.is_bloated(all.live);
        self.0 = if is_useless { State::NotBefore(2 * all.live) } else { State::Built(table) };
    }

    /// The number of clauses that have no key, if it has been built.
    pub(super) fn unkeyed(&self) -> Option<usize> {
        if let State::Built(table) = &self.0 { Some(table.unkeyed.live) } else { None }
    }

    /// Adds a clause to a predicate that has so many.
    pub(super) fn add(
        &mut self,
        entry: &Candidate,
        in_front: bool,
        clauses: usize,
        retired: &mut Retired,
        top: *const Term,
    ) {
        let State::Built(table) = &mut self.0 else { return };
        table.add(entry, in_front, top);
        if table.is_bloated(clauses) {
            std::mem::replace(self, Index(State::NotBefore(2 * clauses))).retire(retired, top);
        }
    }

    pub(super) fn note_erasure(&mut self, clause: &Clause, retired: &mut Retired, top: *const Term) {
        if let State::Built(table) = &mut self.0 {
            table.note_erasure(clause, retired, top);
        }
    }

    /// Its buckets. A clause that is alone is in none, but has not been erased.
    pub(super) fn buckets(&self) -> impl Iterator<Item = &Bucket> {
        let table = if let State::Built(table) = &self.0 { Some(table) } else { None };
        table.into_iter().flat_map(|table| {
            let keyed = table
                .keyed
                .values()
                .filter_map(|matches| if let Matches::Many(it) = matches { Some(&**it) } else { None });
            keyed.chain([&*table.unkeyed])
        })
    }

    pub(super) fn retire(self, retired: &mut Retired, top: *const Term) {
        let State::Built(table) = self.0 else { return };
        for matches in table.keyed.into_values().chain([Matches::Many(table.unkeyed)]) {
            if let Matches::Many(bucket) = matches {
                retired.add(bucket, top);
            }
        }
    }
}
