//! The clauses of a predicate, and their indexes.
//!
//! There is a [`Bucket`] for the whole predicate and, for each argument that calls have had bound, a group for each key.

use std::collections::hash_map::Entry as Slot;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::bucket::{Bucket, Digest, Entry, LANE_BITS, Retired, SMALL};
use super::cursor::{Cursor, Extent};
use super::shortcut::Shortcut;
use super::{Clause, PredicateId};
use crate::{Machine, Term};

/// The clauses that may have one key.
enum Group {
    /// A clause that is alone needs no bucket, as no cursor outlasts it.
    One(Entry),
    Many(Box<Bucket>),
}

impl Group {
    fn bucket(&mut self) -> &mut Box<Bucket> {
        if let Group::One(entry) = self {
            *self = Group::Many(Bucket::of([&*entry].into_iter()));
        }
        let Group::Many(bucket) = self else { unreachable!("it has just been made one") };
        bucket
    }
}

/// The clauses by the key of the argument at one position. Those with a variable there are in every group.
struct Table {
    position: usize,
    keyed: FxHashMap<u64, Group>,
    unkeyed: Box<Bucket>,
}

impl Table {
    fn add(&mut self, entry: &Entry, in_front: bool, top: *const Term) {
        let Some(key) = entry.clause.key(self.position) else {
            return self.buckets().for_each(|bucket| bucket.add(entry.clone(), in_front, top));
        };
        let group = match self.keyed.entry(key) {
            Slot::Occupied(slot) => slot.into_mut(),
            Slot::Vacant(slot) if self.unkeyed.live == 0 => {
                slot.insert(Group::One(entry.clone()));
                return;
            }
            Slot::Vacant(slot) => slot.insert(Group::Many(Bucket::of(self.unkeyed.entries().iter()))),
        };
        group.bucket().add(entry.clone(), in_front, top);
    }

    fn note_erasure(&mut self, clause: &Clause, retired: &mut Retired, top: *const Term) {
        let Some(key) = clause.key(self.position) else {
            return self.buckets().for_each(|bucket| retired.note_erasure(bucket, top));
        };
        let Slot::Occupied(mut slot) = self.keyed.entry(key) else { return };
        if let Group::Many(bucket) = slot.get_mut() {
            retired.note_erasure(bucket, top);
            if bucket.live > self.unkeyed.live {
                return;
            }
        }
        if let Group::Many(bucket) = slot.remove() {
            retired.add(bucket, top);
        }
    }

    /// A bucket for every group.
    fn buckets(&mut self) -> impl Iterator<Item = &mut Box<Bucket>> {
        self.keyed.values_mut().map(Group::bucket).chain([&mut self.unkeyed])
    }

    /// Whether copying the unkeyed clauses into every bucket costs more than the table is worth.
    fn is_bloated(&self, clauses: usize) -> bool {
        self.unkeyed.live * self.keyed.len() > 16 * clauses + 4096
    }
}

enum Index {
    Built(Table),
    /// Not worth building, at least until there are this many clauses.
    NotBefore(usize),
}

impl Index {
    fn build(all: &Bucket, position: usize) -> Index {
        let mut table = Table { position, keyed: FxHashMap::default(), unkeyed: Box::default() };
        for entry in all.entries().iter().filter(|entry| !entry.clause.is_erased()) {
            table.add(entry, false, std::ptr::null());
            if table.is_bloated(all.live) {
                break;
            }
        }
        let is_useless = table.keyed.is_empty() || table.is_bloated(all.live);
        if is_useless { Index::NotBefore(2 * all.live) } else { Index::Built(table) }
    }

    fn retire(self, retired: &mut Retired, top: *const Term) {
        let Index::Built(table) = self else { return };
        for group in table.keyed.into_values().chain([Group::Many(table.unkeyed)]) {
            if let Group::Many(bucket) = group {
                retired.add(bucket, top);
            }
        }
    }
}

/// The clauses of one predicate.
#[derive(Default)]
pub(crate) struct ClauseSet {
    shortcut: Shortcut,
    all: Option<Box<Bucket>>,
    /// The number of lanes up to the last in which any clause has had a key.
    lanes: u8,
    /// Whether a bound first argument can match two clauses.
    first_is_ambiguous: bool,
    indexes: Vec<Index>,
    retired: Retired,
}

impl ClauseSet {
    pub(crate) fn len(&self) -> usize {
        self.all.as_ref().map_or(0, |all| all.live)
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &Rc<Clause>> {
        self.all.iter().flat_map(|all| all.entries()).map(|entry| &entry.clause).filter(|clause| !clause.is_erased())
    }

    /// Visits every clause that a cursor may still reach.
    pub(super) fn for_each_held(&self, mut visit: impl FnMut(&Clause)) {
        let mut visit_bucket = |bucket: &Bucket| bucket.entries().iter().for_each(|entry| visit(&entry.clause));
        self.all.iter().chain(&self.retired.0).for_each(|bucket| visit_bucket(bucket));
        for index in &self.indexes {
            if let Index::Built(table) = index {
                visit_bucket(&table.unkeyed);
                for group in table.keyed.values() {
                    // A clause that is alone has not been erased, so it is among all.
                    if let Group::Many(bucket) = group {
                        visit_bucket(bucket);
                    }
                }
            }
        }
    }

    pub(super) fn add(&mut self, clause: Rc<Clause>, arity: usize, in_front: bool, top: *const Term) {
        let entry @ Entry { digest, .. } = Entry::new(clause, arity);
        self.lanes = self.lanes.max((u64::BITS - digest.mask.leading_zeros()) as u8 / LANE_BITS as u8);
        let all = self.all.get_or_insert_default();
        let first = Digest { mask: digest.mask & ((1 << LANE_BITS) - 1), ..digest };
        self.first_is_ambiguous = all.live >= SMALL
            || (all.live > 0
                && (self.first_is_ambiguous || all.entries().iter().any(|entry| entry.digest.may_match(first))));
        for index in &mut self.indexes {
            let Index::Built(table) = index else { continue };
            table.add(&entry, in_front, top);
            if table.is_bloated(all.live) {
                std::mem::replace(index, Index::NotBefore(2 * all.live)).retire(&mut self.retired, top);
            }
        }
        all.add(entry, in_front, top);
        self.shortcut = Shortcut::None;
    }

    /// Makes a shortcut that lasts until the next change, if there are few clauses.
    pub(super) fn make_shortcut(&mut self, arity: usize) {
        if self.len() <= SMALL {
            self.shortcut = Shortcut::of(&self.iter().collect::<Vec<_>>(), arity);
        }
    }

    /// Accounts for a clause that has just been marked as erased.
    pub(super) fn note_erasure(&mut self, clause: &Clause, top: *const Term) {
        self.shortcut = Shortcut::None;
        for index in &mut self.indexes {
            if let Index::Built(table) = index {
                table.note_erasure(clause, &mut self.retired, top);
            }
        }
        if let Some(all) = &mut self.all {
            self.retired.note_erasure(all, top);
        }
    }

    pub(super) fn drop_indexes(&mut self, top: *const Term) {
        self.indexes.drain(..).for_each(|index| index.retire(&mut self.retired, top));
    }

    /// The smallest group that an index on a bound argument gives, building indexes until one is small enough.
    #[inline(never)]
    fn narrowest(&mut self, arguments: &[Term]) -> Extent {
        let all = self.all.as_deref().expect("a large predicate has clauses");
        let (mut best, mut least) = (all.extent(), all.live);
        for (position, argument) in arguments.iter().map(|argument| argument.deref()).enumerate() {
            if argument.is_var() {
                continue;
            }
            while self.indexes.len() <= position {
                self.indexes.push(Index::NotBefore(0));
            }
            let index = &mut self.indexes[position];
            if matches!(*index, Index::NotBefore(size) if size <= all.live) {
                *index = Index::build(all, position);
            }
            let Index::Built(table) = index else { continue };
            let bucket = match table.keyed.get(&argument.key()) {
                Some(Group::One(entry)) => return Extent::alone(entry),
                Some(Group::Many(bucket)) => bucket,
                None => &table.unkeyed,
            };
            if bucket.live < least {
                (best, least) = (bucket.extent(), bucket.live);
            }
            if least <= SMALL {
                break;
            }
        }
        best
    }

    /// A cursor over the clauses that are alive at `generation` and that a call with these arguments may match.
    #[inline(always)]
    fn candidates(&mut self, arguments: &[Term], generation: u64) -> Cursor {
        let Some(all) = self.all.as_deref() else { return Cursor::SPENT };
        let mut digest = Digest::default();
        for (lane, argument) in arguments.iter().take(self.lanes.into()).enumerate() {
            let argument = argument.deref();
            if !argument.is_var() {
                digest.add(lane, argument.key());
                if lane == 0 && !self.first_is_ambiguous {
                    break;
                }
            }
        }
        Cursor::new(if all.live > SMALL { self.narrowest(arguments) } else { all.extent() }, digest, generation)
    }
}

impl Machine {
    /// The only clause of `predicate` that a call may match, if that can be told at a glance. It stays valid until the
    /// database changes.
    #[inline(always)]
    pub(crate) fn sole_candidate(&self, predicate: PredicateId, arguments: &[Term]) -> Option<*const Clause> {
        self.database.predicate(predicate).clauses.shortcut.find(arguments).map(Rc::as_ptr)
    }

    /// A cursor over the clauses of `predicate` that a call with these arguments may match.
    #[inline(always)]
    pub(crate) fn candidates(&mut self, predicate: PredicateId, arguments: &[Term]) -> Cursor {
        self.database.predicates[predicate.0 as usize].clauses.candidates(arguments, self.database.generation)
    }
}
