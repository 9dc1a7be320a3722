//! The *memo*: complete tables with at most one answer, packed end to end.
//!
//! Most tables are those of memoised functions and tests. Once such a table is complete nothing refers to it, so only
//! its call and its answer need be kept. Whatever wants tables by their ids unpacks them first.
//!
//! The index of many is larger than the processor's cache, and a join makes the same calls in the same order again and
//! again. So two guesses come first: the entries that have been found recently, and the one after the latest. A guess is
//! checked like any entry of the index.

use ferrolog_engine::database::PredicateId;
use ferrolog_term::{AtomMarks, DigestIndex, Term, digest};

use crate::forms::same_form;

/// How many recent entries are remembered.
const RECENT: usize = 2048;
/// The bits for the length of a call or of an answer.
const LENGTH_BITS: u32 = 12;
const MAX_LENGTH: usize = (1 << LENGTH_BITS) - 2;
/// The cells before an entry's call: the predicate with the two lengths, and the serial number.
const HEADER: usize = 2;
/// About the cells that an entry takes of the index.
const INDEX_SIZE: usize = 2;

/// A packed table.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'memo> {
    pub(crate) predicate: PredicateId,
    pub(crate) serial: u64,
    pub(crate) call: &'memo [Term],
    pub(crate) answer: Option<&'memo [Term]>,
}

impl Entry<'_> {
    /// The cells that it takes.
    pub(crate) fn size(&self) -> usize {
        HEADER + self.call.len() + self.answer.map_or(0, <[Term]>::len)
    }
}

/// The digest of an entry's call, and where the entry starts.
#[derive(Clone, Copy, Default)]
struct Guess {
    digest: u32,
    start: u32,
}

#[derive(Default)]
pub(crate) struct Memo {
    cells: Vec<Term>,
    /// Where each entry starts.
    index: DigestIndex,
    /// By the low bits of their digests. Empty until there are more entries than it would hold.
    recent: Vec<Guess>,
    /// Where the entry after the one that was last put among those starts.
    next: usize,
}

impl Memo {
    pub(crate) fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// About the cells that it takes.
    pub(crate) fn size(&self) -> usize {
        self.cells.len() + INDEX_SIZE * self.index.count()
    }

    #[inline(always)]
    fn at(&self, start: usize) -> Option<Entry<'_>> {
        let (&[header, serial], rest) = self.cells.get(start..)?.split_first_chunk::<HEADER>()?;
        let length = |field: u32| (header.int_value() >> (field * LENGTH_BITS)) as usize % (1 << LENGTH_BITS);
        let (call, rest) = rest.split_at(length(0));
        Some(Entry {
            predicate: PredicateId::from_term(Term::int(header.int_value() >> (2 * LENGTH_BITS))),
            serial: serial.int_value() as u64,
            call,
            answer: length(1).checked_sub(1).map(|length| &rest[..length]),
        })
    }

    /// Its entries, in order of completion.
    pub(crate) fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let mut start = 0;
        std::iter::from_fn(move || self.at(start).inspect(|entry| start += entry.size()))
    }

    /// Adds an entry, unless it is too long, and says whether it has.
    pub(crate) fn add(&mut self, entry: Entry<'_>) -> bool {
        let (call, answer) = (entry.call.len(), entry.answer.map_or(0, |answer| answer.len() + 1));
        if call.max(answer) > MAX_LENGTH {
            return false;
        }
        let header =
            (entry.predicate.to_term().int_value() << LENGTH_BITS | answer as i64) << LENGTH_BITS | call as i64;
        self.index.insert(digest(entry.call), self.cells.len());
        self.cells.extend([Term::int(header), Term::int(entry.serial as i64)]);
        self.cells.extend(entry.call.iter().chain(entry.answer.unwrap_or_default()));
        if self.index.count() == RECENT {
            self.recent = vec![Guess::default(); RECENT];
        }
        true
    }

    /// The entry for a call.
    #[inline(always)]
    pub(crate) fn find(&mut self, call: &[Term]) -> Option<Entry<'_>> {
        let digest = digest(call);
        let is_there = |start: usize| self.at(start).is_some_and(|entry| same_form(entry.call, call));
        let recent = self.recent.get(digest as usize % RECENT).filter(|guess| guess.digest == digest);
        if let Some(start) = recent.map(|guess| guess.start as usize).filter(|&start| is_there(start)) {
            return self.at(start);
        }
        let start = if is_there(self.next) { self.next } else { self.search(digest, call)? };
        if let Some(guess) = self.recent.get_mut(digest as usize % RECENT) {
            *guess = Guess { digest, start: start as u32 };
        }
        self.next = start + self.at(start)?.size();
        self.at(start)
    }

    #[inline(never)]
    fn search(&self, digest: u32, call: &[Term]) -> Option<usize> {
        self.index.find(digest, |start| self.at(start).is_some_and(|entry| same_form(entry.call, call)))
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        marks.words(&self.cells);
    }
}
