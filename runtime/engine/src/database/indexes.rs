//! The indexes of a predicate, and the choice of one for a call.
//!
//! Most calls are settled by the index on their first bound argument. Any other *searches*: it looks in the index of
//! each argument that it has bound, until one leaves few clauses. If none does, as for `seen(X-Y)` or `cell(X, Y, _)`,
//! it looks in a [shape index](super::shapes). A [plan](super::plan) spares most later calls that search.

use ferrolog_term::Term;

use super::ClauseRef;
use super::bucket::{Bucket, Candidate, SMALL, Upkeep};
use super::cursor::Extent;
use super::index::{Index, Offer, Selector};
use super::plan::{Plans, Route};
use super::shapes::ShapeIndexes;

/// What looking at the shape of a call costs, in clauses tried.
const SHAPE_COST: isize = 4;
/// The bound on [`Lookups::balance`] in either direction. When the balance falls below its negation, shape indexes
/// are given a rest.
const MAX_BALANCE: isize = 1024;
/// The most searches that a rest lasts for.
const REST: usize = 4096;

/// The indexes of one predicate, and what is known of their use.
#[derive(Default)]
pub(super) struct Indexes {
    lookups: Lookups,
    plans: Plans,
}

/// The ways to look for clauses.
#[derive(Default)]
struct Lookups {
    /// The index on each argument.
    arguments: Vec<Index>,
    shapes: ShapeIndexes,
    /// The net gain from shape indexes: the clauses that searches have saved by them, less [`SHAPE_COST`] for each.
    balance: isize,
    /// Shape indexes rest for this many more searches, or until there are `rest_below` clauses.
    rest: usize,
    rest_below: usize,
}

/// The bound arguments of a call, dereferenced, with their positions.
#[inline(always)]
fn bound(arguments: &[Term]) -> impl Iterator<Item = (usize, Term)> {
    arguments.iter().map(|argument| argument.deref()).enumerate().filter(|(_, argument)| !argument.is_var())
}

impl Indexes {
    /// Few of `all` the clauses, among which are those that a call may match. Indexes are built as they are needed.
    #[inline(always)]
    pub(super) fn narrowest(&mut self, arguments: &[Term], all: &Bucket) -> Extent {
        for (first, argument) in arguments.iter().enumerate() {
            let argument = argument.deref();
            if argument.is_var() {
                continue;
            }
            if !self.plans.is_contested(first) {
                let offer = self.lookups.by_argument(first, argument, all).unwrap_or_else(|| Offer::of(all));
                let is_only_key =
                    || !argument.is_compound() && arguments[first + 1..].iter().all(|it| it.deref().is_var());
                if offer.count <= SMALL || is_only_key() {
                    return offer.extent;
                }
            }
            return self.as_planned(first, arguments, all);
        }
        all.extent()
    }

    #[inline(never)]
    fn as_planned(&mut self, first: usize, arguments: &[Term], all: &Bucket) -> Extent {
        let plan = self.plans.of(arguments);
        let planned = plan.route.and_then(|route| self.lookups.follow(route, arguments, all));
        if let Some(offer) = planned.filter(|offer| offer.count <= SMALL || plan.spend(offer.count)) {
            return offer.extent;
        }
        let (route, best) = self.lookups.search(arguments, all);
        plan.review(planned.map(|offer| offer.count), route, best.count);
        self.plans.set_contested(first, route != Route::Argument(first) || best.count > SMALL);
        best.extent
    }

    /// Adds a clause to so many.
    #[inline]
    pub(super) fn add(&mut self, entry: &Candidate, in_front: bool, clauses: usize, upkeep: &mut Upkeep<'_>) {
        self.lookups.arguments.iter_mut().for_each(|index| index.add(entry, in_front, clauses, upkeep));
        self.lookups.shapes.add(entry, in_front, clauses, upkeep);
    }

    /// Erases one of so many clauses.
    #[inline]
    pub(super) fn note_erasure(&mut self, clause: &ClauseRef, clauses: usize, upkeep: &mut Upkeep<'_>) {
        self.lookups.arguments.iter_mut().for_each(|index| index.note_erasure(clause, clauses, upkeep));
        self.lookups.shapes.note_erasure(clause, clauses, upkeep);
    }

    pub(super) fn for_each_bucket(&self, visit: &mut dyn FnMut(&Bucket)) {
        self.lookups.arguments.iter().for_each(|index| index.for_each_bucket(visit));
        self.lookups.shapes.for_each_bucket(visit);
    }

    pub(super) fn retire(mut self, upkeep: &mut Upkeep<'_>) {
        self.lookups.arguments.into_iter().for_each(|index| index.retire(upkeep));
        self.lookups.shapes.clear(upkeep);
    }
}

impl Lookups {
    /// What the index at `position` leaves for a bound and dereferenced argument.
    #[inline(always)]
    fn by_argument(&mut self, position: usize, argument: Term, all: &Bucket) -> Option<Offer> {
        if self.arguments.len() <= position {
            self.extend_to(position);
        }
        self.arguments[position].find(argument.key(), all)
    }

    #[cold]
    fn extend_to(&mut self, position: usize) {
        self.arguments.extend((self.arguments.len()..=position).map(Selector::Argument).map(Index::new));
    }

    #[inline(always)]
    fn follow(&mut self, route: Route, arguments: &[Term], all: &Bucket) -> Option<Offer> {
        match route {
            Route::Scan => Some(Offer::of(all)),
            Route::Argument(position) => {
                let argument = Some(arguments.get(position)?.deref()).filter(|argument| !argument.is_var())?;
                self.by_argument(position, argument, all)
            }
            Route::Shape(slot) => self.shapes.find(slot, arguments, all),
        }
    }

    /// The first index that leaves few clauses, or else the one that leaves the fewest.
    #[inline(never)]
    fn search(&mut self, arguments: &[Term], all: &Bucket) -> (Route, Offer) {
        let (mut route, mut best, mut keys) = (Route::Scan, Offer::of(all), 0);
        for (position, argument) in bound(arguments) {
            let Some(offer) = self.by_argument(position, argument, all) else { continue };
            if offer.count <= SMALL {
                return (Route::Argument(position), offer);
            } else if offer.count < best.count {
                (route, best) = (Route::Argument(position), offer);
            }
            keys += 1 + usize::from(argument.is_compound());
        }
        if keys < 2 {
            return (route, best);
        } else if self.rest > 0 && all.live < self.rest_below {
            self.rest -= 1;
            return (route, best);
        }
        let least = best.count;
        if let Some((slot, offer)) = self.shapes.search(arguments, all).filter(|(_, offer)| offer.count < least) {
            (route, best) = (Route::Shape(slot), offer);
        }
        self.balance = (self.balance + (least - best.count) as isize - SHAPE_COST).min(MAX_BALANCE);
        if self.balance < -MAX_BALANCE {
            (self.balance, self.rest, self.rest_below) = (0, REST, 2 * all.live);
        }
        (route, best)
    }
}
