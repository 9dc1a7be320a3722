//! Which kind of collection comes next, and how far the stacks may grow before it.
//!
//! The nursery is a multiple of the work that the last collection did for the young cells. So where little survives it
//! stays in the processor's cache, however much is old, and where much does, cells get more time to die. A major
//! collection is due once the old generation has trebled, or when it is so small beside the nursery that it adds little.

/// The least growth between collections, in bytes. It fits in the processor's cache.
pub(super) const NURSERY: usize = 4 << 20;
/// The stacks may grow by this multiple of a collection's work before the next.
const GROWTH_FOR_WORK: usize = 32;
/// They may grow by no more than this multiple of what is live.
const EAGER_GROWTH: usize = 16;
/// Past this many bytes memory counts for more than time. They may then double, or grow by [`GROWTH`] times the work.
const EAGER_LIMIT: usize = 32 << 20;
const GROWTH: usize = 2;
/// A major collection is due when the old generation is this multiple of what the last one left.
const OLD_GROWTH: usize = 3;
/// An old generation of fewer bytes costs too little to be worth leaving out.
const LEAST_OLD: usize = NURSERY / EAGER_GROWTH;
/// So does one that would fit this many times in what the nursery has beyond its least size.
const YOUNG_PER_OLD: usize = 4;
/// The major collections in a row after minor ones have proved dearer.
const PAUSE: usize = 8;
/// Under stress, the minor collections between two major ones.
const STRESSED_MINORS: usize = 5;

/// How much of the running query's heap a collection looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// The young cells.
    Minor,
    /// All.
    Major,
}

/// What a collection has found, in bytes.
pub(super) struct Census {
    pub(super) scope: Scope,
    /// The old cells that it has kept, and those that it has freed.
    pub(super) old: usize,
    pub(super) old_freed: usize,
    /// The young cells that it has kept.
    pub(super) young: usize,
    /// The trail, the choice points and the remembered cells, which every collection reads.
    pub(super) roots: usize,
}

/// What the collections of a query have shown so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Pace {
    /// The bytes of the query's heap that the last major collection left, and the minor collections since.
    live: usize,
    minors: usize,
    /// The collections to come that must be major.
    pause: usize,
    /// The bytes that the next collection is expected to read.
    work: usize,
    /// The bytes of the old generation that may be garbage.
    pub(super) promoted: usize,
}

impl Pace {
    /// The kind of collection that pays for generations of so many bytes.
    pub(super) fn scope(&self, old: usize, young: usize, stress: bool) -> Scope {
        let least = LEAST_OLD.max(young.saturating_sub(NURSERY) / YOUNG_PER_OLD);
        let is_minor = match stress {
            true => old > 0 && self.minors < STRESSED_MINORS,
            false => self.pause == 0 && (least..OLD_GROWTH * self.live).contains(&old),
        };
        if is_minor { Scope::Minor } else { Scope::Major }
    }

    pub(super) fn record(&mut self, census: &Census) {
        let kept = census.old + census.young;
        if census.scope == Scope::Minor {
            self.live = self.live.min(census.old.max(LEAST_OLD));
            self.minors += 1;
        } else {
            // The dead end of a lazy list keeps all that is added to it, until a major collection.
            let were_minors_dearer = self.minors > 0 && census.old_freed / self.minors > 2 * kept;
            self.pause = if were_minors_dearer { PAUSE } else { self.pause.saturating_sub(1) };
            (self.live, self.minors) = (kept, 0);
        }
        self.promoted = kept.saturating_sub(self.live);
        self.work = census.roots + if self.pause > 0 || kept < LEAST_OLD { kept } else { census.young };
    }

    /// The bytes by which stacks that hold `in_use` may grow before they are collected.
    pub(super) fn growth(&self, in_use: usize, stress: bool) -> usize {
        if stress {
            return in_use.saturating_sub(NURSERY / 256) / 8;
        }
        let live = in_use.saturating_sub(self.promoted);
        let most = (EAGER_GROWTH * live).min(EAGER_LIMIT).max(live).max(GROWTH * self.work.min(live));
        // Some roots are not counted as work, such as the solver's, but there are fewer of them than live cells.
        (GROWTH_FOR_WORK * self.work).max(live / 8).min(most).max(NURSERY)
    }
}
