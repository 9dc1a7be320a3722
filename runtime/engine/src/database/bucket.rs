//! A *bucket*: some of the clauses of a predicate, in order, each with a digest of its arguments.
//!
//! # Invariant
//!
//! A cursor points into its bucket, and outlives a change to the database only inside a choice point, which holds the
//! bucket's address and a position. Each bucket knows the oldest choice point that refers to it. While that exists the
//! bucket only grows, and is retired rather than freed.
//!
//! That goes for the main program's choice points. One of an engine *pins* the bucket instead, which then counts as held
//! until it has been retired and a collection finds its address on no choice stack.
#![allow(unsafe_code)]

use std::cell::Cell;

use ferrolog_term::{Term, tag};

use super::ClauseRef;
use super::gap::Gaps;
use super::row::Row;
use crate::few::for_few;

/// The lanes in a digest.
pub(super) const LANES: usize = 4;
const LANE_BITS: usize = 15;
/// A bucket of up to this many clauses is searched linearly, without an index.
pub(super) const SMALL: usize = 8;

/// The holder of a pinned bucket.
pub(super) const PINNED: *const Term = std::ptr::without_provenance(usize::MAX);

/// A hash of the first few [leading keys](ferrolog_term::for_each_leading_key), each in a *lane* whose highest bit says
/// that there is one. The lanes follow the tag of an integer, so that a choice point can hold the word as it is.
#[derive(Clone, Copy)]
pub(super) struct Digest(pub(super) u64);

impl Digest {
    pub(super) const NO_KEYS: Digest = Digest(tag::INT);
    const TAG_BITS: usize = 3;
    /// The highest bit of each lane.
    const HAVE_KEYS: u64 = ((1 << (LANES * LANE_BITS)) / ((1 << LANE_BITS) - 1)) << (Digest::TAG_BITS + LANE_BITS - 1);

    #[inline(always)]
    pub(super) fn add(&mut self, lane: usize, key: u64) {
        let hash = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - (LANE_BITS - 1))) + (1 << (LANE_BITS - 1));
        self.0 |= hash << (Digest::TAG_BITS + lane * LANE_BITS);
    }

    /// Whether the hashes agree in each lane where both have one.
    #[inline(always)]
    pub(super) fn may_match(self, other: Digest) -> bool {
        let both = self.0 & (other.0 & Digest::HAVE_KEYS);
        (self.0 ^ other.0) & (both - (both >> (LANE_BITS - 1))) == 0
    }

    /// The number of lanes up to the last that has a key.
    pub(super) fn lanes(self) -> u8 {
        (self.0.ilog2() as usize / LANE_BITS) as u8
    }

    pub(super) fn first_lanes(self, count: usize) -> Digest {
        Digest(self.0 & ((1 << (Digest::TAG_BITS + count.min(LANES) * LANE_BITS)) - 1))
    }
}

#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) digest: Digest,
    pub(super) clause: ClauseRef,
}

impl Candidate {
    #[inline]
    pub(super) fn new(clause: ClauseRef) -> Candidate {
        let mut digest = Digest::NO_KEYS;
        clause.head().for_each_leading_key::<LANES>(|lane, key| digest.add(lane, key));
        Candidate { digest, clause }
    }
}

#[derive(Default)]
pub(super) struct Bucket {
    pub(super) row: Row<Candidate>,
    /// The number of leading entries known to be erased.
    pub(super) skipped: usize,
    pub(super) live: usize,
    /// Where the oldest choice point that refers to this bucket keeps its address.
    pub(super) holder: Cell<*const Term>,
    pub(super) gaps: Cell<Option<Box<Gaps>>>,
}

impl Bucket {
    /// A bucket of those `entries` that have not been discarded, with room for `expected`.
    pub(super) fn of<'a>(entries: impl Iterator<Item = &'a Candidate>, expected: usize) -> Box<Bucket> {
        let mut row = Row::with_capacity(expected);
        entries.filter(|entry| !entry.clause.is_discarded()).for_each(|entry| row.push_back(entry.clone()));
        Box::new(Bucket { live: row.len(), row, ..Bucket::default() })
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> &[Candidate] {
        &self.row
    }

    /// Starts to fetch the first few clauses into the processor's cache, so that the waits for them overlap.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        let entries = &self.row[self.skipped..];
        for_few(entries.len().min(SMALL), |index| entries[index].clause.prefetch());
    }

    #[inline(always)]
    pub(super) fn address(&self) -> Term {
        Term::address(std::ptr::from_ref(self).cast_mut())
    }

    /// Whether a choice point still refers to this bucket. `top` is the newest choice point.
    #[inline(always)]
    pub(super) fn is_held(&self, top: *const Term) -> bool {
        let holder = self.holder.get();
        // SAFETY: an address at or above the top that was once on the choice stack is still within it.
        holder >= top && (holder == PINNED || unsafe { *holder } == self.address())
    }

    #[inline]
    pub(super) fn add(&mut self, entry: Candidate, in_front: bool, top: *const Term) {
        self.live += 1;
        if in_front && !self.is_held(top) {
            self.drop_skipped();
        }
        if let Some(gaps) = self.gaps.get_mut() {
            gaps.confine(self.row.positions());
        }
        if in_front {
            self.row.push_front(entry);
            self.skipped = 0;
        } else {
            self.row.push_back(entry);
        }
    }

    #[inline]
    fn drop_skipped(&mut self) {
        (0..std::mem::take(&mut self.skipped)).for_each(|_| self.row.drop_first());
    }
}

/// Buckets that have been replaced while a cursor was in them.
#[derive(Default)]
#[allow(clippy::vec_box, reason = "cursors hold their addresses")]
pub(super) struct Retired(pub(super) Vec<Box<Bucket>>);

/// What a change to buckets needs, so that it frees none that a cursor is in.
pub(super) struct Upkeep<'set> {
    pub(super) retired: &'set mut Retired,
    /// The newest choice point.
    pub(super) top: *const Term,
}

impl Upkeep<'_> {
    /// Frees a bucket, or keeps it for the cursors that are in it.
    pub(super) fn retire(&mut self, bucket: Box<Bucket>) {
        let (Retired(retired), top) = (&mut *self.retired, self.top);
        if bucket.is_held(top) {
            if retired.len().is_power_of_two() {
                retired.retain(|old| old.is_held(top));
            }
            retired.push(bucket);
        }
    }

    /// Accounts for the erasure of a clause in `bucket`, in amortised constant time.
    pub(super) fn note_erasure(&mut self, bucket: &mut Box<Bucket>, clause: &ClauseRef) {
        bucket.live -= 1;
        // If no other clause is erased then none need be looked at, which would take a line of the processor's cache.
        let is_only = bucket.row.len() == bucket.skipped + bucket.live + 1;
        let erased = |entry: &Candidate| entry.clause == *clause || !is_only && entry.clause.is_discarded();
        while bucket.row.get(bucket.skipped).is_some_and(erased) {
            bucket.skipped += 1;
        }
        if !bucket.is_held(self.top) {
            bucket.drop_skipped();
            while bucket.row.last().is_some_and(erased) {
                bucket.row.drop_last();
            }
        }
        if bucket.row.len() > 2 * bucket.live + SMALL {
            let compact = Bucket::of(bucket.row.iter(), bucket.live);
            self.retire(std::mem::replace(bucket, compact));
        }
    }
}
