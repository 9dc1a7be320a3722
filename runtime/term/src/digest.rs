//! A hash index over things that are kept elsewhere, by position.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// The 32-bit hash under which a [`DigestIndex`] files a value.
#[inline(always)]
pub fn digest(thing: &(impl Hash + ?Sized)) -> u32 {
    let hash = FxBuildHasher.hash_one(thing);
    (hash ^ hash >> 32) as u32
}

/// A position, with enough of a hash that the index can grow, and most searches end, without reading the thing itself.
#[derive(Clone, Copy)]
struct Slot {
    digest: u32,
    position: u32,
}

/// Widens a digest to 64 bits. It is repeated because `hashbrown` uses both the lowest and the highest bits of a hash.
#[inline(always)]
fn spread(digest: u32) -> u64 {
    u64::from(digest) << 32 | u64::from(digest)
}

/// Positions below 2³², by digest.
#[derive(Default)]
pub struct DigestIndex(HashTable<Slot>);

impl DigestIndex {
    pub(crate) fn with_capacity(capacity: usize) -> DigestIndex {
        DigestIndex(HashTable::with_capacity(capacity))
    }

    /// How many positions it holds.
    #[inline]
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The position with this digest that `is_there` accepts.
    #[inline(always)]
    pub fn find(&self, digest: u32, is_there: impl Fn(usize) -> bool) -> Option<usize> {
        let found = self.0.find(spread(digest), |slot| slot.digest == digest && is_there(slot.position as usize));
        found.map(|slot| slot.position as usize)
    }

    /// Adds a position that is not there yet.
    #[inline]
    pub fn insert(&mut self, digest: u32, position: usize) {
        self.0.insert_unique(spread(digest), Slot { digest, position: position as u32 }, |slot| spread(slot.digest));
    }

    /// Says whether the position was there.
    pub fn remove(&mut self, digest: u32, position: usize) -> bool {
        self.0.find_entry(spread(digest), |slot| slot.position as usize == position).map(|entry| entry.remove()).is_ok()
    }

    /// Keeps the positions that `keep` accepts.
    pub(crate) fn retain(&mut self, keep: impl Fn(usize) -> bool) {
        self.0.retain(|slot| keep(slot.position as usize));
    }

    /// Every position, in no particular order.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|slot| slot.position as usize)
    }
}
