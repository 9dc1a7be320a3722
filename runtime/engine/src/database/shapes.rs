//! The indexes of some clauses on several arguments at once, or on parts of them.
//!
//! A call uses the index on the parts that both it and nearly all the heads have bound. Heads may differ in which parts
//! those are, as `rule(class(1, _))` and `rule(edge(_, 2))` do. The index then tells only the functors apart, and the
//! bucket of each gets indexes of its own in the same way.
//!
//! A call may build an index but never frees one, as another call may have a cursor in it.

use ferrolog_term::{Profile, Shape, Term};

use super::ClauseRef;
use super::bucket::{Bucket, Candidate, SMALL, Upkeep};
use super::index::{Index, Offer, Selector, affordable_unkeyed};

/// The most shapes that one bucket is indexed on.
const MAX_SHAPES: usize = 12;
/// The most indexes that a call goes through, each in a bucket of the one before.
const MAX_LEVELS: usize = 16;
/// A profile lasts for as many additions as it has had clauses, and this many more.
const LEAST_LIFE: usize = 256;

/// The shape indexes over the clauses of one bucket.
#[derive(Default)]
pub(super) struct ShapeIndexes {
    profile: Profile,
    /// The additions after which the profile is made again. One that is outdated costs only time.
    life: usize,
    indexes: Vec<Index>,
}

impl ShapeIndexes {
    /// The position of the index that suits a call, and what that leaves of `all`.
    pub(super) fn search(&mut self, arguments: &[Term], all: &Bucket) -> Option<(usize, Offer)> {
        let slot = self.choose(arguments, all, None)?;
        Some((slot, self.find(slot, arguments, all)?))
    }

    /// What the index at `slot` leaves of `all`, if there is one and the call has its parts bound.
    pub(super) fn find(&mut self, slot: usize, arguments: &[Term], all: &Bucket) -> Option<Offer> {
        self.descend(slot, arguments, all, MAX_LEVELS)
    }

    fn descend(&mut self, slot: usize, arguments: &[Term], all: &Bucket, levels: usize) -> Option<Offer> {
        let index = self.indexes.get_mut(slot)?;
        let key = index.shape()?.hash(arguments)?;
        let offer = index.find(key, all)?;
        if offer.count <= SMALL || offer.count == all.live || !self.profile.is_partial() || levels == 1 {
            return Some(offer);
        }
        let shape = index.shape()?.clone();
        let finer = index.crowd(key).and_then(|(bucket, inner)| {
            let slot = inner.choose(arguments, bucket, Some(&shape))?;
            inner.descend(slot, arguments, bucket, levels - 1)
        });
        Some(finer.unwrap_or(offer))
    }

    /// The position of the index for a call, which is made if there is room. The clauses agree in the `outer` shape.
    fn choose(&mut self, arguments: &[Term], all: &Bucket, outer: Option<&Shape>) -> Option<usize> {
        if self.life == 0 {
            self.survey(all);
        }
        let shape = self.profile.shape_of(arguments).filter(|shape| Some(shape) != outer)?;
        if let Some(slot) = self.indexes.iter().position(|index| index.shape() == Some(&shape)) {
            return Some(slot);
        } else if self.indexes.len() == MAX_SHAPES {
            return self.best_known(arguments, all);
        }
        let mut index = Index::new(Selector::Shape(Box::new(shape)));
        index.build(all);
        if !index.is_built() {
            // Clauses that are newer than the profile have variables there.
            self.life = 0;
        }
        self.indexes.push(index);
        Some(self.indexes.len() - 1)
    }

    #[cold]
    fn survey(&mut self, all: &Bucket) {
        let clauses = all.entries().iter().map(|entry| &entry.clause).filter(|clause| !clause.is_discarded());
        let heads: Vec<_> = clauses.map(|clause| clause.head()).collect();
        self.profile = Profile::of(&heads, affordable_unkeyed(heads.len()));
        self.life = heads.len() + LEAST_LIFE;
    }

    /// The position of the index that leaves the fewest clauses, among those whose parts the call has bound.
    fn best_known(&mut self, arguments: &[Term], all: &Bucket) -> Option<usize> {
        let count = |index: &mut Index| Some(index.find(index.shape()?.hash(arguments)?, all)?.count);
        let counts = self.indexes.iter_mut().enumerate().filter_map(|(slot, index)| Some((count(index)?, slot)));
        counts.min().map(|(_, slot)| slot)
    }

    /// Adds a clause to so many.
    #[inline]
    pub(super) fn add(&mut self, entry: &Candidate, in_front: bool, clauses: usize, upkeep: &mut Upkeep<'_>) {
        if self.life == 1 && self.indexes.len() == MAX_SHAPES {
            // The next profile may call for other shapes.
            self.clear(upkeep);
        }
        self.life = self.life.saturating_sub(1);
        for index in self.indexes.iter_mut().filter(|index| index.is_built()) {
            index.add(entry, in_front, clauses, upkeep);
            if !index.is_built() {
                self.life = 0;
            }
        }
    }

    #[inline]
    pub(super) fn note_erasure(&mut self, clause: &ClauseRef, clauses: usize, upkeep: &mut Upkeep<'_>) {
        self.indexes.iter_mut().for_each(|index| index.note_erasure(clause, clauses, upkeep));
    }

    pub(super) fn for_each_bucket(&self, visit: &mut dyn FnMut(&Bucket)) {
        self.indexes.iter().for_each(|index| index.for_each_bucket(visit));
    }

    pub(super) fn clear(&mut self, upkeep: &mut Upkeep<'_>) {
        self.indexes.drain(..).for_each(|index| index.retire(upkeep));
        self.life = 0;
    }
}
