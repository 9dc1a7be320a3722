//! Jumping over the clauses that a transaction has erased.
//!
//! They keep their places until it ends, so a loop that drains a predicate would step over more of them in each round.
//! Instead a bucket remembers the longest run of erased entries that a cursor has crossed.
//!
//! A rollback does not have to tell the bucket. If it brings back any clause of the run, then it also ends the hiding
//! of the one that was hidden last, which is the run's *witness*. The run is then cut back to what it was before.

use std::ops::Range;

use super::bucket::{Bucket, Candidate};

/// A run of erased entries in a bucket.
struct Gap {
    /// Their positions, in the bucket's row.
    positions: Range<isize>,
    /// No call that begins at this generation or later sees any of them.
    generation: u64,
    /// The generation in which the witness was erased, which is that of no other erasure, and its position.
    witness: (u64, isize),
}

/// The longest gap that is known in a bucket, after what it has been under earlier witnesses.
#[derive(Default)]
pub(super) struct Gaps(Vec<Gap>);

impl Gaps {
    /// Forgets the positions that are not among these, as new entries may take them.
    pub(super) fn confine(&mut self, to: Range<isize>) {
        if let Some(Gap { positions, .. }) = self.0.last_mut() {
            *positions = positions.start.max(to.start)..positions.end.min(to.end);
        }
    }

    /// Goes back to the gap before, which inherits what has been forgotten meanwhile. Says whether it has.
    fn pop_if(&mut self, is_outdated: impl FnOnce(&mut Gap) -> bool) -> bool {
        self.0.pop_if(is_outdated).map(|gap| self.confine(gap.positions)).is_some()
    }

    fn record(&mut self, gap: Gap) {
        if self.0.last().is_none_or(|known| known.positions.len() <= gap.positions.len()) {
            self.pop_if(|known| known.witness >= gap.witness);
            self.0.push(gap);
        }
    }
}

impl Bucket {
    fn entry_at(&self, position: isize) -> Option<&Candidate> {
        self.entries().get(usize::try_from(position - self.row.positions().start).ok()?)
    }

    fn is_intact(&self, gap: &Gap) -> bool {
        let (died, position) = gap.witness;
        self.entry_at(position).is_some_and(|entry| entry.clause.is_hidden.get() && entry.clause.died.get() == died)
    }

    /// The index of the first entry after the hidden one at `index` that had not been erased by `generation`.
    pub(super) fn past_hidden(&self, index: usize, generation: u64) -> usize {
        let mut gaps = self.gaps.take().unwrap_or_default();
        while gaps.pop_if(|gap| !self.is_intact(gap)) {}
        let start = self.row.positions().start + index as isize;
        let mut run = Gap { positions: start..start, generation, witness: (0, start) };
        while let Some(Candidate { clause, .. }) = self.entry_at(run.positions.end)
            && clause.died.get() <= generation
        {
            let position = run.positions.end;
            if let Some(gap) = gaps.0.last()
                && gap.generation <= generation
                && gap.positions.contains(&position)
            {
                run.positions = start.min(gap.positions.start)..gap.positions.end.min(self.row.positions().end);
                run.witness = run.witness.max(gap.witness);
            } else {
                run.positions.end += 1;
                if clause.is_hidden.get() {
                    run.witness = run.witness.max((clause.died.get(), position));
                }
            }
        }
        let end = (run.positions.end - self.row.positions().start) as usize;
        gaps.record(run);
        self.gaps.set(Some(gaps));
        end.max(index + 1)
    }
}
