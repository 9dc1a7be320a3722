//! One hash index over the clauses of a predicate.

use std::collections::hash_map::Entry as Slot;

use ferrolog_term::Shape;
use rustc_hash::FxHashMap;

use super::bucket::{Bucket, Candidate, Retired, SMALL, Upkeep};
use super::cursor::Extent;
use super::shapes::ShapeIndexes;
use super::{Clause, ClauseRef};

/// An index follows at least this many changes before it is dropped as unused.
const LEAST_PATIENCE: usize = 256;
/// So many clauses are likely to be in the processor's cache.
const CACHED: usize = 2048;

/// The clauses that an index leaves for a call.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub(super) extent: Extent,
    pub(super) count: usize,
}

impl Offer {
    #[inline(always)]
    pub(super) fn of(bucket: &Bucket) -> Offer {
        Offer { extent: bucket.extent(), count: bucket.live }
    }
}

/// A bucket, and any indexes that calls have needed to tell its clauses apart.
#[derive(Default)]
struct Group {
    bucket: Box<Bucket>,
    inner: Option<Box<ShapeIndexes>>,
}

impl Group {
    fn of<'a>(entries: impl Iterator<Item = &'a Candidate>) -> Group {
        Group { bucket: Bucket::of(entries, 4), inner: None }
    }

    fn add(&mut self, entry: &Candidate, in_front: bool, upkeep: &mut Upkeep<'_>) {
        if let Some(inner) = &mut self.inner {
            inner.add(entry, in_front, self.bucket.live, upkeep);
        }
        self.bucket.add(entry.clone(), in_front, upkeep.top);
    }

    fn note_erasure(&mut self, clause: &ClauseRef, upkeep: &mut Upkeep<'_>) {
        if let Some(inner) = &mut self.inner {
            inner.note_erasure(clause, self.bucket.live, upkeep);
        }
        upkeep.note_erasure(&mut self.bucket, clause);
    }

    fn for_each_bucket(&self, visit: &mut dyn FnMut(&Bucket)) {
        self.inner.iter().for_each(|inner| inner.for_each_bucket(visit));
        visit(&self.bucket);
    }

    fn retire(self, upkeep: &mut Upkeep<'_>) {
        if let Some(mut inner) = self.inner {
            inner.clear(upkeep);
        }
        upkeep.retire(self.bucket);
    }
}

/// The clauses that may have one key.
enum Matches {
    /// A clause that is alone needs no bucket, as no cursor outlasts it.
    One(Candidate),
    Many(Group),
}

impl Matches {
    fn group(&mut self) -> &mut Group {
        if let Matches::One(entry) = self {
            *self = Matches::Many(Group::of([&*entry].into_iter()));
        }
        let Matches::Many(group) = self else { unreachable!("it has just been made one") };
        group
    }
}

/// Which part of a clause's head an index is keyed on.
pub(super) enum Selector {
    /// The key of the argument at this position.
    Argument(usize),
    /// A hash of several arguments, or of their parts.
    Shape(Box<Shape>),
}

impl Selector {
    #[inline]
    fn key(&self, clause: &Clause) -> Option<u64> {
        match self {
            Selector::Argument(position) => clause.key(*position),
            Selector::Shape(shape) => shape.hash_head(clause.head()),
        }
    }
}

/// The most copies of unkeyed clauses that an index over so many clauses is worth.
fn affordable_copies(clauses: usize) -> usize {
    16 * clauses + 4096
}

/// How many of so many clauses may lack a key, even if each of the others has its own.
pub(super) fn affordable_unkeyed(clauses: usize) -> usize {
    affordable_copies(clauses) / clauses.max(1)
}

/// The clauses by their keys. A clause that has a variable in place of a key is listed under every key.
#[derive(Default)]
struct Table {
    keyed: FxHashMap<u64, Matches>,
    unkeyed: Group,
}

impl Table {
    fn add(&mut self, key: Option<u64>, entry: &Candidate, in_front: bool, upkeep: &mut Upkeep<'_>) {
        let Some(key) = key else {
            return self.groups().for_each(|group| group.add(entry, in_front, upkeep));
        };
        let matches = match self.keyed.entry(key) {
            Slot::Occupied(slot) => slot.into_mut(),
            Slot::Vacant(slot) if self.unkeyed.bucket.live == 0 => {
                slot.insert(Matches::One(entry.clone()));
                return;
            }
            Slot::Vacant(slot) => slot.insert(Matches::Many(Group::of(self.unkeyed.bucket.entries().iter()))),
        };
        matches.group().add(entry, in_front, upkeep);
    }

    fn note_erasure(&mut self, key: Option<u64>, clause: &ClauseRef, upkeep: &mut Upkeep<'_>) {
        let Some(key) = key else {
            return self.groups().for_each(|group| group.note_erasure(clause, upkeep));
        };
        let Slot::Occupied(mut slot) = self.keyed.entry(key) else { return };
        if let Matches::Many(group) = slot.get_mut() {
            group.note_erasure(clause, upkeep);
            if group.bucket.live > self.unkeyed.bucket.live {
                return;
            }
        }
        if let Matches::Many(group) = slot.remove() {
            group.retire(upkeep);
        }
    }

    /// The group of every key, made if need be, and that of the clauses without a key.
    fn groups(&mut self) -> impl Iterator<Item = &mut Group> {
        self.keyed.values_mut().map(Matches::group).chain([&mut self.unkeyed])
    }

    /// Whether copying the unkeyed clauses into every bucket costs more than the table is worth.
    fn is_bloated(&self, clauses: usize) -> bool {
        self.unkeyed.bucket.live * self.keyed.len() > affordable_copies(clauses)
    }

    fn retire(self, upkeep: &mut Upkeep<'_>) {
        for matches in self.keyed.into_values().chain([Matches::Many(self.unkeyed)]) {
            if let Matches::Many(group) = matches {
                group.retire(upkeep);
            }
        }
    }
}

/// An index, which is built when a call needs it. It is dropped once keeping it up unused has cost as much as building
/// it again would.
pub(super) struct Index {
    selector: Selector,
    state: State,
    /// The changes that it has followed since a call last looked in it.
    idle: usize,
}

enum State {
    Built(Table),
    /// Not worth building, at least until there are this many clauses.
    NotBefore(usize),
}

impl Index {
    pub(super) fn new(selector: Selector) -> Index {
        Index { selector, state: State::NotBefore(0), idle: 0 }
    }

    pub(super) fn shape(&self) -> Option<&Shape> {
        if let Selector::Shape(shape) = &self.selector { Some(shape) } else { None }
    }

    pub(super) fn is_built(&self) -> bool {
        matches!(self.state, State::Built(_))
    }

    /// The clauses among `all` that may have `key`, unless the index is not worth having.
    #[inline(always)]
    pub(super) fn find(&mut self, key: u64, all: &Bucket) -> Option<Offer> {
        if matches!(self.state, State::NotBefore(size) if size <= all.live) {
            self.build(all);
        }
        let State::Built(table) = &self.state else { return None };
        self.idle = 0;
        let Group { bucket, .. } = match table.keyed.get(&key) {
            Some(Matches::One(entry)) => return Some(Offer { extent: Extent::alone(entry), count: 1 }),
            Some(Matches::Many(group)) => group,
            None => &table.unkeyed,
        };
        if all.live > CACHED {
            bucket.prefetch();
        }
        Some(Offer::of(bucket))
    }

    /// The bucket of `key` and its own indexes, if many clauses have that key.
    pub(super) fn crowd(&mut self, key: u64) -> Option<(&Bucket, &mut ShapeIndexes)> {
        let State::Built(table) = &mut self.state else { return None };
        let Matches::Many(Group { bucket, inner }) = table.keyed.get_mut(&key)? else { return None };
        (bucket.live > table.unkeyed.bucket.live + SMALL).then(|| (&**bucket, &mut **inner.get_or_insert_default()))
    }

    #[cold]
    pub(super) fn build(&mut self, all: &Bucket) {
        // No cursor can be in a bucket of the new table yet.
        let (mut table, upkeep) =
            (Table::default(), &mut Upkeep { retired: &mut Retired::default(), top: std::ptr::null() });
        for entry in all.entries().iter().filter(|entry| !entry.clause.is_discarded()) {
            table.add(self.selector.key(&entry.clause), entry, false, upkeep);
            if table.is_bloated(all.live) {
                break;
            }
        }
        let is_useless = table.keyed.is_empty() || table.is_bloated(all.live);
        self.state = if is_useless { State::NotBefore(2 * all.live) } else { State::Built(table) };
    }

    /// Adds a clause to so many.
    pub(super) fn add(&mut self, entry: &Candidate, in_front: bool, clauses: usize, upkeep: &mut Upkeep<'_>) {
        let State::Built(table) = &mut self.state else { return };
        table.add(self.selector.key(&entry.clause), entry, in_front, upkeep);
        if table.is_bloated(clauses) {
            self.drop_table(2 * clauses, upkeep);
        }
        self.note_change(clauses, upkeep);
    }

    #[inline(always)]
    fn note_change(&mut self, clauses: usize, upkeep: &mut Upkeep<'_>) {
        self.idle += 1;
        if self.idle > clauses + LEAST_PATIENCE && matches!(self.state, State::Built(_)) {
            self.drop_table(0, upkeep);
            self.idle = 0;
        }
    }

    /// Retires the table. A call may have it built again once there are so many `clauses`.
    #[cold]
    fn drop_table(&mut self, clauses: usize, upkeep: &mut Upkeep<'_>) {
        if let State::Built(table) = std::mem::replace(&mut self.state, State::NotBefore(clauses)) {
            table.retire(upkeep);
        }
    }

    #[inline]
    pub(super) fn note_erasure(&mut self, clause: &ClauseRef, clauses: usize, upkeep: &mut Upkeep<'_>) {
        if let State::Built(table) = &mut self.state {
            table.note_erasure(self.selector.key(clause), clause, upkeep);
            self.note_change(clauses, upkeep);
        }
    }

    /// Visits its buckets. A clause that is alone is in none, but has not been erased.
    pub(super) fn for_each_bucket(&self, visit: &mut dyn FnMut(&Bucket)) {
        let State::Built(table) = &self.state else { return };
        for matches in table.keyed.values() {
            if let Matches::Many(group) = matches {
                group.for_each_bucket(visit);
            }
        }
        table.unkeyed.for_each_bucket(visit);
    }

    pub(super) fn retire(self, upkeep: &mut Upkeep<'_>) {
        if let State::Built(table) = self.state {
            table.retire(upkeep);
        }
    }
}
