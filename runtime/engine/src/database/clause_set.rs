//! The clauses of a predicate, and the choice of an index for a call.
//!
//! A call looks in the index of each argument that it has bound, until one leaves few clauses. If none does, as for
//! `seen(X-Y)` or `cell(X, Y, _)`, it looks in an index on the [`Shape`] of all that it has bound.

use std::rc::Rc;

use ferrolog_term::{Shape, Term};
use rustc_hash::FxHashSet;

use super::bucket::{Bucket, Candidate, Digest, LANE_BITS, PINNED, Retired, SMALL};
use super::cursor::Extent;
use super::index::{Index, Selector};
use super::shortcut::Shortcut;
use super::{Clause, Cursor, PredicateId};
use crate::Machine;

/// The most shapes that one predicate is indexed on.
const MAX_SHAPES: usize = 12;
/// What looking at the shape of a call costs, in clauses tried.
const SHAPE_COST: isize = 4;
/// The bound on [`ClauseSet::balance`] in either direction. When the balance falls below its negation, shape indexes
/// are given up for a while.
const MAX_BALANCE: isize = 1024;

/// The clauses of one predicate.
#[derive(Default)]
pub(crate) struct ClauseSet {
    shortcut: Shortcut,
    all: Option<Box<Bucket>>,
    /// The number of lanes up to the last in which any clause has had a key.
    lanes: u8,
    /// Whether a bound first argument can match two clauses.
    first_is_ambiguous: bool,
    /// The index on each argument.
    indexes: Vec<Index>,
    shapes: Vec<(Shape, Index)>,
    /// The net gain from shape indexes: the clauses that calls did not have to try, less [`SHAPE_COST`] for each call.
    balance: isize,
    /// Once shape indexes have been given up, they are not tried again until there are this many clauses.
    shapes_from: usize,
    retired: Retired,
    /// How many of the clauses that its buckets count as live are hidden by transactions.
    hidden: usize,
}

impl ClauseSet {
    pub(crate) fn len(&self) -> usize {
        self.all.as_ref().map_or(0, |all| all.live) - self.hidden
    }

    pub(super) fn iter(&self) -> impl DoubleEndedIterator<Item = &Rc<Clause>> {
        self.all.iter().flat_map(|all| all.entries()).map(|entry| &entry.clause).filter(|clause| !clause.is_erased())
    }

    /// Visits every clause that a cursor may still reach.
    pub(super) fn for_each_held(&self, mut visit: impl FnMut(&Clause)) {
        let own = self.all.iter().chain(&self.retired.0).map(|bucket| &**bucket);
        let indexes = self.indexes.iter().chain(self.shapes.iter().map(|(_, index)| index));
        own.chain(indexes.flat_map(Index::buckets)).flat_map(Bucket::entries).for_each(|entry| visit(&entry.clause));
    }

    pub(super) fn add(&mut self, clause: Rc<Clause>, arity: usize, in_front: bool, top: *const Term) {
        let entry @ Candidate { digest, .. } = Candidate::new(clause, arity);
        self.lanes = self.lanes.max((u64::BITS - digest.mask.leading_zeros()) as u8 / LANE_BITS as u8);
        let all = self.all.get_or_insert_default();
        let first = Digest { mask: digest.mask & ((1 << LANE_BITS) - 1), ..digest };
        self.first_is_ambiguous = all.live >= SMALL
            || (all.live > 0
                && (self.first_is_ambiguous || all.entries().iter().any(|entry| entry.digest.may_match(first))));
        for index in self.indexes.iter_mut().chain(self.shapes.iter_mut().map(|(_, index)| index)) {
            index.add(&entry, in_front, all.live, &mut self.retired, top);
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

    pub(super) fn drop_shortcut(&mut self) {
        self.shortcut = Shortcut::None;
    }

    /// Accounts for a clause that has just been marked as erased.
    pub(super) fn note_erasure(&mut self, clause: &Clause, top: *const Term) {
        self.shortcut = Shortcut::None;
        for index in self.indexes.iter_mut().chain(self.shapes.iter_mut().map(|(_, index)| index)) {
            index.note_erasure(clause, &mut self.retired, top);
        }
        if let Some(all) = &mut self.all {
            self.retired.note_erasure(all, top);
        }
    }

    /// Hides an erased clause for a transaction, or ends that.
    pub(super) fn set_hidden(&mut self, clause: &Clause, is_hidden: bool) {
        clause.is_hidden.set(is_hidden);
        self.hidden = if is_hidden { self.hidden + 1 } else { self.hidden - 1 };
        self.shortcut = Shortcut::None;
    }

    pub(super) fn drop_indexes(&mut self, top: *const Term) {
        let indexes = self.indexes.drain(..).chain(self.shapes.drain(..).map(|(_, index)| index));
        indexes.for_each(|index| index.retire(&mut self.retired, top));
        (self.balance, self.shapes_from) = (0, 0);
    }

    /// Makes the set empty, apart from what cursors may still reach.
    pub(super) fn clear(&mut self, top: *const Term) {
        self.drop_indexes(top);
        let ClauseSet { all, retired, .. } = std::mem::take(self);
        self.retired = retired;
        all.into_iter().for_each(|all| self.retired.add(all, top));
    }

    /// Frees the retired buckets that an engine has pinned, unless their addresses are among `words`.
    pub(super) fn free_pinned(&mut self, words: &FxHashSet<Term>) {
        self.retired.0.retain(|bucket| bucket.holder.get() != PINNED || words.contains(&bucket.address()));
    }

    pub(super) fn sort_by_key<K: Ord>(&mut self, key: impl Fn(&Clause) -> K, top: *const Term) {
        self.drop_indexes(top);
        let Some(old) = self.all.take() else { return };
        let mut entries: Vec<&Candidate> = old.entries().iter().collect();
        entries.sort_by_key(|entry| key(&entry.clause));
        self.all = Some(Bucket::of(entries.into_iter()));
        self.retired.add(old, top);
    }

    /// The fewest clauses that an index leaves, building indexes until they are few enough.
    #[inline(never)]
    fn narrowest(&mut self, arguments: &[Term]) -> Extent {
        let all = self.all.as_deref().expect("a large predicate has clauses");
        let (mut best, mut least, mut keys) = (all.extent(), all.live, 0);
        for (position, argument) in arguments.iter().map(|argument| argument.deref()).enumerate() {
            if argument.is_var() {
                continue;
            }
            if self.indexes.len() <= position {
                self.indexes.resize_with(position + 1, Index::default);
            }
            let Some((extent, count)) = self.indexes[position].find(Selector::Argument(position), argument.key(), all)
            else {
                continue;
            };
            if count <= SMALL {
                return extent;
            } else if count < least {
                (best, least) = (extent, count);
            }
            keys += 1 + usize::from(argument.is_compound());
        }
        if keys < 2 || all.live < self.shapes_from {
            return best;
        }
        let size = all.live;
        let (extent, count) =
            self.by_shape(arguments, least).filter(|&(_, count)| count < least).unwrap_or((best, least));
        self.balance = (self.balance + (least - count) as isize - SHAPE_COST).min(MAX_BALANCE);
        if self.balance < -MAX_BALANCE {
            (self.balance, self.shapes_from) = (0, 2 * size);
        }
        extent
    }

    /// What the index on the shape of a call leaves, where the best so far has left `least` clauses.
    fn by_shape(&mut self, arguments: &[Term], least: usize) -> Option<(Extent, usize)> {
        let is_keyed =
            |position: usize| self.indexes.get(position).and_then(Index::unkeyed).is_some_and(|it| 2 * it < least);
        let shape = Shape::of(arguments, is_keyed);
        let known = self.shapes.iter().position(|(known, _)| *known == shape);
        let at = known.unwrap_or(self.shapes.len());
        if known.is_none() && at < MAX_SHAPES {
            self.shapes.push((shape, Index::default()));
        }
        self.shapes.get_mut(at)?.1.find(Selector::Shape(shape), shape.hash(arguments)?, self.all.as_deref()?)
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
    /// The only clause of `predicate` that a call may match, if the predicate's [`Shortcut`] finds one. It stays valid
    /// until the database changes.
    #[inline(always)]
    pub(crate) fn sole_candidate(&self, predicate: PredicateId, arguments: &[Term]) -> Option<*const Clause> {
        self.database.predicate(predicate).clauses.shortcut.find(arguments).map(Rc::as_ptr)
    }

    /// A cursor over the clauses of `predicate` that a call with these arguments may match.
    #[inline(always)]
    pub fn candidates(&mut self, predicate: PredicateId, arguments: &[Term]) -> Cursor {
        if self.database.predicate(predicate).is_watched {
            (self.hooks.tabling.note_call)(self, predicate, arguments);
        }
        self.database.predicates[predicate.0 as usize].clauses.candidates(arguments, self.database.generation)
    }
}
