//! Finding the table of a call.
//!
//! The index of many tables is larger than the processor's cache, and a join makes the same calls in the same order again
//! and again. So two guesses come first: the tables that have been found recently, and the one that came next the last
//! time, which usually lies next in memory too. A guess is checked like any entry of the index.

use ferrolog_term::{DigestIndex, Term, digest};

use crate::arena::Arena;
use crate::forms::same_form;
use crate::store::{Standing, Table, TableId};

/// How many recent tables are remembered.
const RECENT: usize = 2048;

/// A guess at a table: the digest of its call, and its slot.
#[derive(Clone, Copy, Default)]
pub(crate) struct Guess {
    digest: u32,
    slot: u32,
}

/// The listed tables, by their calls.
pub(crate) struct CallIndex {
    slots: DigestIndex,
    /// By the low bits of their digests.
    recent: [Guess; RECENT],
    /// The slot of the table that was put among those last.
    latest: usize,
}

impl Default for CallIndex {
    fn default() -> CallIndex {
        CallIndex { slots: DigestIndex::default(), recent: [Guess::default(); RECENT], latest: 0 }
    }
}

impl CallIndex {
    pub(crate) fn slots(&self) -> impl Iterator<Item = usize> {
        self.slots.positions()
    }

    #[inline(always)]
    pub(crate) fn find(&mut self, all: &mut Arena<Table>, call: &[Term]) -> Option<TableId> {
        let digest = digest(call);
        let recent = self.recent[digest as usize % RECENT];
        confirm(all, recent, digest, call).or_else(|| self.search(all, digest, call))
    }

    fn search(&mut self, all: &mut Arena<Table>, digest: u32, call: &[Term]) -> Option<TableId> {
        let id =
            all.at(self.latest).and_then(|(_, latest)| confirm(all, latest.successor, digest, call)).or_else(|| {
                let is_there = |slot| all.at(slot).is_some_and(|(_, table)| same_form(&table.call, call));
                all.at(self.slots.find(digest, is_there)?).map(|(id, _)| id)
            })?;
        self.remember(all, digest, id);
        Some(id)
    }

    fn remember(&mut self, all: &mut Arena<Table>, digest: u32, id: TableId) {
        let guess = Guess { digest, slot: id.slot() as u32 };
        self.recent[digest as usize % RECENT] = guess;
        if let Some((latest, _)) = all.at(std::mem::replace(&mut self.latest, id.slot())) {
            all[latest].successor = guess;
        }
    }

    pub(crate) fn insert(&mut self, all: &mut Arena<Table>, id: TableId) {
        let digest = digest(&*all[id].call);
        self.slots.insert(digest, id.slot());
        self.remember(all, digest, id);
    }

    pub(crate) fn remove(&mut self, call: &[Term], id: TableId) {
        self.slots.remove(digest(call), id.slot());
    }

    /// Frees its memory if it is empty, and says whether it is.
    pub(crate) fn free_if_empty(&mut self) -> bool {
        let is_empty = self.slots.count() == 0;
        if is_empty {
            self.slots = DigestIndex::default();
        }
        is_empty
    }
}

#[inline(always)]
fn confirm(all: &Arena<Table>, guess: Guess, digest: u32, call: &[Term]) -> Option<TableId> {
    let (id, table) =
        Some(guess).filter(|guess| guess.digest == digest).and_then(|guess| all.at(guess.slot as usize))?;
    (table.standing == Standing::Listed && same_form(&table.call, call)).then_some(id)
}
