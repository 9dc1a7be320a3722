//! The clauses of a predicate, their indexes, and the logical update view.
//!
//! Clauses sit in *buckets*: one for the whole predicate and, for each argument that calls have had bound, one per key.
//! A call walks one bucket with a [`Cursor`], skipping the entries whose digests rule them out and the clauses that
//! were not alive when it began.
//!
//! # Invariant
//!
//! A cursor holds the address of its bucket, and outlives a change to the database only inside a choice point. Each
//! bucket knows the oldest choice point that refers to it. While that exists the bucket only grows, and is retired
//! rather than freed.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Clause, PredicateId};
use crate::machine::{Block, Checkpoint};
use crate::term::tag;
use crate::{Machine, Term};

/// The arguments that have a lane in a digest.
const LANES: usize = 4;
const LANE_BITS: usize = 15;
/// A bucket of this many clauses is searched as it is.
const SMALL: usize = 8;

/// A hash of the keys of the first few arguments, and a mask of the lanes that have one.
#[derive(Clone, Copy, Default)]
struct Digest {
    keys: u64,
    mask: u64,
}

impl Digest {
    #[inline(always)]
    fn add(&mut self, lane: usize, key: u64) {
        self.keys |= key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - LANE_BITS) << (lane * LANE_BITS);
        self.mask |= ((1 << LANE_BITS) - 1) << (lane * LANE_BITS);
    }

    #[inline(always)]
    fn may_match(self, other: Digest) -> bool {
        (self.keys ^ other.keys) & self.mask & other.mask == 0
    }
}

#[derive(Clone)]
struct Entry {
    digest: Digest,
    clause: Rc<Clause>,
}

#[derive(Default)]
struct Bucket {
    entries: VecDeque<Entry>,
    /// The position of the first entry. Positions stay put when a clause is added in front.
    origin: isize,
    /// The number of leading entries known to be erased.
    skipped: usize,
    live: usize,
    /// Where the oldest choice point that refers to this bucket keeps its address.
    holder: Cell<*const Term>,
}

impl Bucket {
    fn of<'a>(entries: impl Iterator<Item = &'a Entry>) -> Box<Bucket> {
        let entries: VecDeque<Entry> = entries.filter(|entry| !entry.clause.is_erased()).cloned().collect();
        Box::new(Bucket { live: entries.len(), entries, ..Bucket::default() })
    }

    #[inline(always)]
    fn address(&self) -> Term {
        Term(std::ptr::from_ref(self) as u64 | tag::INT)
    }

    /// `top` is the newest choice point.
    #[inline(always)]
    fn is_held(&self, top: *const Term) -> bool {
        // SAFETY: an address at or above the top that was once on the choice stack is still within it.
        self.holder.get() >= top && unsafe { *self.holder.get() } == self.address()
    }

    fn add(&mut self, entry: Entry, in_front: bool, top: *const Term) {
        self.live += 1;
        if !in_front {
            return self.entries.push_back(entry);
        }
        if !self.is_held(top) {
            self.entries.drain(..self.skipped);
        }
        self.entries.push_front(entry);
        (self.origin, self.skipped) = (self.origin - 1, 0);
    }
}

/// Buckets that have been replaced while a cursor was in them.
#[derive(Default)]
#[allow(clippy::vec_box, reason = "cursors hold their addresses")]
struct Retired(Vec<Box<Bucket>>);

impl Retired {
    fn add(&mut self, bucket: Box<Bucket>, top: *const Term) {
        if bucket.is_held(top) {
            if self.0.len().is_power_of_two() {
                self.0.retain(|old| old.is_held(top));
            }
            self.0.push(bucket);
        }
    }

    /// Accounts for the erasure of one clause in `bucket`, in amortised constant time.
    fn note_erasure(&mut self, bucket: &mut Box<Bucket>, top: *const Term) {
        bucket.live -= 1;
        let erased = |entry: &Entry| entry.clause.is_erased();
        while bucket.entries.get(bucket.skipped).is_some_and(erased) {
            bucket.skipped += 1;
        }
        if !bucket.is_held(top) {
            let skipped = std::mem::take(&mut bucket.skipped);
            bucket.entries.drain(..skipped);
            while bucket.entries.pop_back_if(|entry| erased(entry)).is_some() {}
        }
        if bucket.entries.len() > 2 * bucket.live + SMALL {
            let compact = Bucket::of(bucket.entries.iter());
            self.add(std::mem::replace(bucket, compact), top);
        }
    }
}

/// The clauses by the key of one argument. Those with a variable there are in every bucket.
struct Table {
    keyed: FxHashMap<u64, Box<Bucket>>,
    unkeyed: Box<Bucket>,
}

impl Table {
    fn add(&mut self, position: usize, entry: &Entry, in_front: bool, top: *const Term) {
        match entry.clause.key(position) {
            Some(key) => {
                let bucket = self.keyed.entry(key).or_insert_with(|| Bucket::of(self.unkeyed.entries.iter()));
                bucket.add(entry.clone(), in_front, top);
            }
            None => self.buckets().for_each(|bucket| bucket.add(entry.clone(), in_front, top)),
        }
    }

    fn buckets(&mut self) -> impl Iterator<Item = &mut Box<Bucket>> {
        self.keyed.values_mut().chain([&mut self.unkeyed])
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

/// The clauses of one predicate.
#[derive(Default)]
pub(crate) struct ClauseSet {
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
        self.all.iter().flat_map(|all| &all.entries).map(|entry| &entry.clause).filter(|clause| !clause.is_erased())
    }

    /// Visits every clause that a cursor may still reach.
    pub(super) fn for_each_held(&self, mut visit: impl FnMut(&Clause)) {
        let mut visit_bucket = |bucket: &Bucket| bucket.entries.iter().for_each(|entry| visit(&entry.clause));
        self.all.iter().chain(&self.retired.0).for_each(|bucket| visit_bucket(bucket));
        for index in &self.indexes {
            if let Index::Built(table) = index {
                table.keyed.values().chain([&table.unkeyed]).for_each(|bucket| visit_bucket(bucket));
            }
        }
    }

    pub(super) fn add(&mut self, clause: Rc<Clause>, arity: usize, in_front: bool, top: *const Term) {
        let mut digest = Digest::default();
        for lane in 0..arity.min(LANES) {
            if let Some(key) = clause.key(lane) {
                digest.add(lane, key);
                self.lanes = self.lanes.max(lane as u8 + 1);
            }
        }
        let all = self.all.get_or_insert_default();
        let first = Digest { mask: digest.mask & ((1 << LANE_BITS) - 1), ..digest };
        self.first_is_ambiguous = all.live >= SMALL
            || (all.live > 0
                && (self.first_is_ambiguous || all.entries.iter().any(|entry| entry.digest.may_match(first))));
        let entry = Entry { digest, clause };
        for (position, index) in self.indexes.iter_mut().enumerate() {
            let Index::Built(table) = index else { continue };
            table.add(position, &entry, in_front, top);
            if table.is_bloated(all.live) {
                table.buckets().for_each(|bucket| self.retired.add(std::mem::take(bucket), top));
                *index = Index::NotBefore(2 * all.live);
            }
        }
        all.add(entry, in_front, top);
    }

    /// Accounts for a clause that has just been marked as erased.
    pub(super) fn note_erasure(&mut self, clause: &Clause, top: *const Term) {
        for (position, index) in self.indexes.iter_mut().enumerate() {
            let Index::Built(table) = index else { continue };
            let Some(key) = clause.key(position) else {
                table.buckets().for_each(|bucket| self.retired.note_erasure(bucket, top));
                continue;
            };
            if let std::collections::hash_map::Entry::Occupied(mut bucket) = table.keyed.entry(key) {
                self.retired.note_erasure(bucket.get_mut(), top);
                if bucket.get().live == table.unkeyed.live {
                    self.retired.add(bucket.remove(), top);
                }
            }
        }
        if let Some(all) = &mut self.all {
            self.retired.note_erasure(all, top);
        }
    }

    /// The smallest bucket that an index on a bound argument gives, building indexes until one is small enough.
    #[inline(never)]
    fn narrowest(&mut self, arguments: &[Term]) -> *const Bucket {
        let all = self.all.as_deref().expect("a large predicate has clauses");
        let (mut best, mut least) = (std::ptr::from_ref(all), all.live);
        for (position, argument) in arguments.iter().map(|argument| argument.deref()).enumerate() {
            if argument.is_var() {
                continue;
            }
            while self.indexes.len() <= position {
                self.indexes.push(Index::NotBefore(0));
            }
            let index = &mut self.indexes[position];
            if matches!(*index, Index::NotBefore(size) if size <= all.live) {
                *index = build_index(all, position);
            }
            let Index::Built(table) = index else { continue };
            let bucket = table.keyed.get(&argument.key()).unwrap_or(&table.unkeyed);
            if bucket.live < least {
                (best, least) = (&raw const **bucket, bucket.live);
            }
            if least <= SMALL {
                break;
            }
        }
        best
    }
}

fn build_index(all: &Bucket, position: usize) -> Index {
    let mut table = Table { keyed: FxHashMap::default(), unkeyed: Box::default() };
    for entry in all.entries.iter().filter(|entry| !entry.clause.is_erased()) {
        table.add(position, entry, false, std::ptr::null());
        if table.is_bloated(all.live) {
            break;
        }
    }
    if table.keyed.is_empty() || table.is_bloated(all.live) {
        Index::NotBefore(2 * all.live)
    } else {
        Index::Built(table)
    }
}

/// A call's place among the clauses that it may match.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    bucket: *const Bucket,
    position: isize,
    generation: u64,
    digest: Digest,
}

impl Cursor {
    /// The words that a cursor takes in a choice point.
    pub(crate) const WORDS: usize = 5;

    /// A cursor at no clause.
    pub(crate) const SPENT: Cursor =
        Cursor { bucket: std::ptr::null(), position: 0, generation: 0, digest: Digest { keys: 0, mask: 0 } };

    /// Whether there is another clause to try.
    #[inline(always)]
    pub(crate) fn has_next(&self) -> bool {
        !self.bucket.is_null()
    }

    /// Makes the cursor spent.
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.bucket = std::ptr::null();
    }

    /// Moves to the first candidate from `index` on.
    #[inline(always)]
    fn seek(&mut self, bucket: &Bucket, mut index: usize) {
        while let Some(entry) = bucket.entries.get(index) {
            if entry.digest.may_match(self.digest) && entry.clause.is_visible_at(self.generation) {
                self.position = bucket.origin + index as isize;
                return;
            }
            index += 1;
        }
        self.clear();
    }

    /// The next clause. It stays valid until the database changes.
    #[inline(always)]
    pub(crate) fn next<'clause>(&mut self) -> Option<&'clause Rc<Clause>> {
        // SAFETY: the bucket is alive (module invariant).
        let bucket = unsafe { self.bucket.as_ref()? };
        let index = (self.position - bucket.origin) as usize;
        self.seek(bucket, index + 1);
        bucket.entries.get(index).map(|entry| &entry.clause)
    }

    /// Pushes a choice point that holds `arguments` and then this cursor, which has a next clause.
    #[inline(always)]
    pub(crate) fn save(&self, m: &mut Machine, at: Checkpoint, alternative: Block, arguments: &[Term]) {
        // SAFETY: the bucket is alive, and the choice point has that many words to fill.
        unsafe {
            let bucket = &*self.bucket;
            let held = bucket.is_held(m.choice_top());
            let saved = m.open_choice(alternative, arguments.len() + Cursor::WORDS, at);
            arguments.iter().enumerate().for_each(|(index, argument)| saved.add(index).write_volatile(*argument));
            let own = saved.add(arguments.len());
            let number = |value: u64| Term(value << 3 | tag::INT);
            let words = [self.position as u64, self.generation, self.digest.keys, self.digest.mask].map(number);
            *own = bucket.address();
            own.add(1).cast::<[Term; 4]>().write(words);
            if !held {
                bucket.holder.set(own);
            }
        }
    }

    /// Backtracks to a choice point made by [`Cursor::save`] and removes it. The arguments stay valid until the next
    /// one is pushed.
    #[inline(always)]
    pub(crate) fn restore<'stack>(m: &mut Machine) -> (Cursor, &'stack [Term]) {
        m.rewind();
        let (arguments, own) = m.saved_words().split_last_chunk::<{ Cursor::WORDS }>().expect("a cursor was saved");
        m.pop_choice();
        let digest = Digest { keys: own[3].0 >> 3, mask: own[4].0 >> 3 };
        let (position, generation) = (own[1].int_value() as isize, own[2].0 >> 3);
        (Cursor { bucket: own[0].cell().cast(), position, generation, digest }, arguments)
    }
}

impl Machine {
    /// A cursor over the clauses of `predicate` that a call with these arguments may match.
    #[inline(always)]
    pub(crate) fn candidates(&mut self, predicate: PredicateId, arguments: &[Term]) -> Cursor {
        let generation = self.database.generation;
        let set = &mut self.database.predicates[predicate.0 as usize].clauses;
        let Some(all) = set.all.as_deref() else { return Cursor::SPENT };
        let mut cursor = Cursor { bucket: all, position: 0, generation, digest: Digest::default() };
        for (lane, argument) in arguments.iter().take(set.lanes.into()).enumerate() {
            let argument = argument.deref();
            if !argument.is_var() {
                cursor.digest.add(lane, argument.key());
                if lane == 0 && !set.first_is_ambiguous {
                    break;
                }
            }
        }
        if all.live > SMALL {
            cursor.bucket = set.narrowest(arguments);
        }
        // SAFETY: the bucket belongs to the set.
        let bucket = unsafe { &*cursor.bucket };
        cursor.seek(bucket, bucket.skipped);
        cursor
    }
}
