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
use std::collections::VecDeque;
use std::ops::Range;

use ferrolog_term::Term;

use super::ClauseRef;
use super::gap::Gaps;

/// The arguments that have a lane in a digest.
const LANES: usize = 4;
const LANE_BITS: usize = 15;
/// A bucket of up to this many clauses is searched linearly, without an index.
pub(super) const SMALL: usize = 8;

/// The holder of a pinned bucket.
pub(super) const PINNED: *const Term = std::ptr::without_provenance(usize::MAX);

/// A hash of the keys of the first few arguments. The highest bit of each lane says whether its argument has a key.
#[derive(Clone, Copy, Default)]
pub(super) struct Digest(pub(super) u64);

impl Digest {
    const HAS_KEY: u64 = 1 << (LANE_BITS - 1);
    /// That bit of each lane.
    const HAVE_KEYS: u64 = Digest::HAS_KEY * ((1 << (LANES * LANE_BITS)) / ((1 << LANE_BITS) - 1));

    #[inline(always)]
    pub(super) fn add(&mut self, lane: usize, key: u64) {
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - (LANE_BITS - 1));
        self.0 |= (hash | Digest::HAS_KEY) << (lane * LANE_BITS);
    }

    /// Whether the hashes agree in each lane where both have one.
    #[inline(always)]
    pub(super) fn may_match(self, other: Digest) -> bool {
        let both = self.0 & other.0 & Digest::HAVE_KEYS;
        (self.0 ^ other.0) & (both - (both >> (LANE_BITS - 1))) == 0
    }

    /// The number of lanes up to the last that has a key.
    pub(super) fn lanes(self) -> u8 {
        (u64::BITS - self.0.leading_zeros()) as u8 / LANE_BITS as u8
    }

    pub(super) fn first_lane(self) -> Digest {
        Digest(self.0 & ((1 << LANE_BITS) - 1))
    }
}

#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) digest: Digest,
    pub(super) clause: ClauseRef,
}

impl Candidate {
    pub(super) fn new(clause: ClauseRef, arity: usize) -> Candidate {
        let mut digest = Digest::default();
        for lane in 0..arity.min(LANES) {
            if let Some(key) = clause.key(lane) {
                digest.add(lane, key);
            }
        }
        Candidate { digest, clause }
    }
}

#[derive(Default)]
pub(super) struct Bucket {
    /// The entries, which are kept contiguous in their ring buffer so that a cursor can treat them as a slice.
    entries: VecDeque<Candidate>,
    /// The position of the first entry. Positions stay put when an entry is added or dropped in front.
    pub(super) origin: isize,
    /// The number of leading entries known to be erased.
    pub(super) skipped: usize,
    pub(super) live: usize,
    /// Where the oldest choice point that refers to this bucket keeps its address.
    pub(super) holder: Cell<*const Term>,
    pub(super) gaps: Cell<Option<Box<Gaps>>>,
}

impl Bucket {
    pub(super) fn of<'a>(entries: impl Iterator<Item = &'a Candidate>) -> Box<Bucket> {
        let entries: Vec<Candidate> = entries.filter(|entry| !entry.clause.is_discarded()).cloned().collect();
        Box::new(Bucket { live: entries.len(), entries: entries.into(), ..Bucket::default() })
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> &[Candidate] {
        self.entries.as_slices().0
    }

    pub(super) fn positions(&self) -> Range<isize> {
        self.origin..self.origin + self.entries.len() as isize
    }

    /// Starts to fetch the first few clauses into the processor's cache, so that the waits for them overlap.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        self.entries()[self.skipped..].iter().take(SMALL).for_each(|entry| entry.clause.prefetch());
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

    pub(super) fn add(&mut self, entry: Candidate, in_front: bool, top: *const Term) {
        self.live += 1;
        if in_front && !self.is_held(top) {
            self.drop_skipped();
        }
        let positions = self.positions();
        if let Some(gaps) = self.gaps.get_mut() {
            gaps.confine(positions);
        }
        if in_front {
            self.entries.push_front(entry);
            (self.origin, self.skipped) = (self.origin - 1, 0);
        } else {
            self.entries.push_back(entry);
        }
        if !self.entries.as_slices().1.is_empty() {
            self.centre();
        }
    }

    #[inline]
    fn drop_skipped(&mut self) {
        self.origin += self.skipped as isize;
        (0..std::mem::take(&mut self.skipped)).for_each(|_| _ = self.entries.pop_front());
    }

    /// Moves the entries to the middle of a new buffer, with room at each end for half as many again.
    fn centre(&mut self) {
        let room = self.entries.len() / 2 + 2;
        let mut centred = VecDeque::with_capacity(self.entries.len() + 2 * room);
        centred.resize(room, self.entries[0].clone());
        centred.append(&mut self.entries);
        centred.drain(..room);
        self.entries = centred;
    }
}

/// Buckets that have been replaced while a cursor was in them.
#[derive(Default)]
#[allow(clippy::vec_box, reason = "cursors hold their addresses")]
pub(super) struct Retired(pub(super) Vec<Box<Bucket>>);

impl Retired {
    pub(super) fn add(&mut self, bucket: Box<Bucket>, top: *const Term) {
        if bucket.is_held(top) {
            if self.0.len().is_power_of_two() {
                self.0.retain(|old| old.is_held(top));
            }
            self.0.push(bucket);
        }
    }

    /// Accounts for the erasure of a clause in `bucket`, in amortised constant time.
    pub(super) fn note_erasure(&mut self, bucket: &mut Box<Bucket>, clause: &ClauseRef, top: *const Term) {
        bucket.live -= 1;
        // If no other clause is erased then none need be looked at, which would take a line of the processor's cache.
        let is_only = bucket.entries.len() == bucket.skipped + bucket.live + 1;
        let erased = |entry: &Candidate| entry.clause == *clause || !is_only && entry.clause.is_discarded();
        while bucket.entries.get(bucket.skipped).is_some_and(erased) {
            bucket.skipped += 1;
        }
        if !bucket.is_held(top) {
            bucket.drop_skipped();
            while bucket.entries.pop_back_if(|entry| erased(entry)).is_some() {}
        }
        if bucket.entries.len() > 2 * bucket.live + SMALL {
            if bucket.is_held(top) {
                let compact = Bucket::of(bucket.entries.iter());
                self.add(std::mem::replace(bucket, compact), top);
            } else {
                bucket.entries.retain(|entry| !erased(entry));
                bucket.gaps.set(None);
            }
        }
    }
}
