//! Hashing the parts that a call and the heads of clauses have bound, at any depth, so as to index on just those.
//!
//! The [`Profile`] of `rule(class(1, X))`, `rule(class(2, X))` and so on says that the functor and its first argument
//! are bound. The call `rule(class(7, a))` has those too, so they are its [`Shape`]. That of `rule(class(_, a))` is the
//! functor alone.
//!
//! Two lists of arguments that unify have the same hash under any shape, if both have one: the walk is steered by the
//! shape and by the keys that it has met so far, and it gives up at a variable.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::stored::StoredTerm;
use crate::term::Term;

/// The subterms that are looked at inside a term that is hashed whole, which bounds the recursion there.
const BUDGET: usize = 1024;
/// No compound is opened once a shape has this many steps, which bounds the recursion in this module.
const MAX_STEPS: usize = 256;

/// What is done with one argument.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Part {
    /// There are no more arguments of interest.
    Close,
    Skip,
    Whole,
    /// Its key is hashed, and steps for its arguments follow.
    Open,
}

/// Which parts of some arguments to hash.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Shape(SmallVec<[Part; 32]>);

/// What is bound in nearly all of some heads.
#[derive(Default)]
pub struct Profile {
    shape: Shape,
    is_partial: bool,
}

/// The head of a stored clause. It can be read in place, if each offset is made an address and no variable is followed.
#[derive(Clone, Copy)]
pub struct Head<'clause> {
    clause: &'clause StoredTerm,
    is_rule: bool,
}

impl<'clause> Head<'clause> {
    /// The head of a fact, or of `Head :- Body`.
    #[inline]
    pub fn of(clause: &'clause StoredTerm, is_rule: bool) -> Head<'clause> {
        Head { clause, is_rule }
    }

    #[inline(always)]
    fn resolver(self) -> impl Fn(Term) -> Term + Copy {
        let base = self.clause.cells().as_ptr() as u64;
        move |word: Term| Term(word.0 + if word.is_pointer() { base } else { 0 })
    }

    /// Visits its first `N` [leading keys](for_each_leading_key).
    #[inline(always)]
    pub fn for_each_leading_key<const N: usize>(self, visit: impl FnMut(usize, u64)) {
        leading_keys::<N>(parts(self.term()), self.resolver(), visit);
    }

    #[inline(always)]
    fn term(self) -> Term {
        let resolve = self.resolver();
        let root = resolve(self.clause.cells()[0]);
        if self.is_rule { resolve(parts(root)[0]) } else { root }
    }
}

/// Visits the keys of the first `N` *leading terms* of some arguments, with their numbers. Those terms are the arguments,
/// and then the first argument of each leading term in turn. Two lists that unify agree wherever both have a key.
#[inline(always)]
pub fn for_each_leading_key<const N: usize>(arguments: &[Term], visit: impl FnMut(usize, u64)) {
    leading_keys::<N>(arguments, Term::deref, visit);
}

#[inline(always)]
fn leading_keys<const N: usize>(cells: &[Term], resolve: impl Fn(Term) -> Term, mut visit: impl FnMut(usize, u64)) {
    let mut terms = [Term::NIL; N];
    for number in 0..N {
        let cell = cells.get(number).or_else(|| parts(terms[number - cells.len()]).first());
        if let Some(term) = cell.map(|&cell| resolve(cell)).filter(|term| !term.is_var()) {
            terms[number] = term;
            visit(number, term.key());
        }
    }
}

#[inline(always)]
fn parts<'term>(term: Term) -> &'term [Term] {
    // SAFETY: the walks of this module bind nothing, and keep no slice when they end.
    term.as_compound().map_or(&[], |compound| unsafe { compound.cells_for() })
}

/// Adds the key of each subterm within the budget to a hash, unless it meets a variable. `resolve` makes a term of a
/// cell.
#[inline(always)]
fn feed_whole(cell: Term, resolve: impl Fn(Term) -> Term + Copy, hasher: &mut FxHasher) -> Option<()> {
    let term = feed_root(cell, resolve, hasher)?;
    if term.is_compound() { feed_inside(parts(term), resolve, hasher, BUDGET).map(drop) } else { Some(()) }
}

/// Adds the key of one term, and returns the term.
#[inline(always)]
fn feed_root(cell: Term, resolve: impl Fn(Term) -> Term, hasher: &mut FxHasher) -> Option<Term> {
    let term = resolve(cell);
    if term.is_var() {
        return None;
    }
    hasher.write_u64(term.key());
    Some(term)
}

/// Adds the keys of up to `budget` subterms, and returns what is left of that.
fn feed_inside(
    mut cells: &[Term],
    resolve: impl Fn(Term) -> Term + Copy,
    hasher: &mut FxHasher,
    mut budget: usize,
) -> Option<usize> {
    while budget > 0
        && let Some(&cell) = cells.split_off_first()
    {
        budget -= 1;
        let term = feed_root(cell, resolve, hasher)?;
        if term.is_compound() && cells.is_empty() {
            cells = parts(term);
        } else if term.is_compound() {
            budget = feed_inside(parts(term), resolve, hasher, budget)?;
        }
    }
    Some(budget)
}

fn is_ground(cell: Term, resolve: impl Fn(Term) -> Term + Copy) -> bool {
    feed_whole(cell, resolve, &mut FxHasher::default()).is_some()
}

#[inline(always)]
fn pop(steps: &mut &[Part]) -> Part {
    steps.split_off_first().map_or(Part::Close, |&step| step)
}

/// Takes the steps up to the matching [`Part::Close`]. Those for which there is no cell do nothing.
fn feed(
    steps: &mut &[Part],
    cells: &[Term],
    resolve: impl Fn(Term) -> Term + Copy,
    hasher: &mut FxHasher,
) -> Option<()> {
    let mut cells = cells.iter().copied();
    loop {
        match (pop(steps), cells.next()) {
            (Part::Close, _) => return Some(()),
            (Part::Skip, _) | (Part::Whole, None) => {}
            (Part::Whole, Some(cell)) => feed_whole(cell, resolve, hasher)?,
            (Part::Open, None) => pass_over(steps),
            (Part::Open, Some(cell)) => feed(steps, parts(feed_root(cell, resolve, hasher)?), resolve, hasher)?,
        }
    }
}

/// Drops the steps up to the matching [`Part::Close`].
fn pass_over(steps: &mut &[Part]) {
    loop {
        match pop(steps) {
            Part::Close => return,
            Part::Open => pass_over(steps),
            Part::Skip | Part::Whole => {}
        }
    }
}

impl Shape {
    /// The hash of the arguments of a call, unless one of the parts is unbound.
    pub fn hash(&self, arguments: &[Term]) -> Option<u64> {
        let mut hasher = FxHasher::default();
        feed(&mut &self.0[..], arguments, Term::deref, &mut hasher).map(|()| hasher.finish())
    }

    /// Likewise for the head of a clause.
    pub fn hash_head(&self, head: Head<'_>) -> Option<u64> {
        let mut hasher = FxHasher::default();
        feed(&mut &self.0[..], parts(head.term()), head.resolver(), &mut hasher).map(|()| hasher.finish())
    }

    fn is_full(&self) -> bool {
        self.0.len() >= MAX_STEPS
    }

    /// Ends a list of arguments. Those that are skipped at its end need no steps.
    fn close(&mut self) {
        while self.0.last() == Some(&Part::Skip) {
            self.0.pop();
        }
        self.0.push(Part::Close);
    }

    /// Adds the steps up to the matching [`Part::Close`], less those for the parts of `cells` that are unbound.
    fn restrict(&mut self, steps: &mut &[Part], cells: &[Term]) {
        let mut terms = cells.iter().map(|cell| cell.deref());
        loop {
            match (pop(steps), terms.next()) {
                (Part::Close, _) => return self.close(),
                (Part::Open, Some(term)) if term.is_var() => {
                    pass_over(steps);
                    self.0.push(Part::Skip);
                }
                (Part::Open, term) => {
                    self.0.push(Part::Open);
                    self.restrict(steps, term.map_or(&[], parts));
                }
                (Part::Whole, Some(term)) if !is_ground(term, Term::deref) => self.describe(term),
                (step @ (Part::Skip | Part::Whole), _) => self.0.push(step),
            }
        }
    }

    /// Adds steps for all that is bound in a dereferenced term that is not ground.
    fn describe(&mut self, term: Term) {
        if term.is_var() || self.is_full() {
            return self.0.push(Part::Skip);
        }
        self.0.push(Part::Open);
        let (cells, mut has_met_variable) = (parts(term), false);
        for (position, cell) in cells.iter().enumerate().take(MAX_STEPS.saturating_sub(self.0.len())) {
            // Knowing this saves a walk down a partial list from each of its cells.
            let must_have_variable = !has_met_variable && position + 1 == cells.len();
            if !must_have_variable && is_ground(*cell, Term::deref) {
                self.0.push(Part::Whole);
            } else {
                has_met_variable = true;
                self.describe(cell.deref());
            }
        }
        self.close();
    }
}

impl Profile {
    /// The profile of `heads`. Up to `exceptions` of them may have a variable where it says that they are bound.
    pub fn of(heads: &[Head<'_>], exceptions: usize) -> Profile {
        let mut survey =
            Survey { heads, is_exception: vec![false; heads.len()], exceptions, found: Profile::default() };
        survey.arguments(&heads.iter().map(|head| head.term()).enumerate().collect::<Vec<_>>());
        survey.found
    }

    /// Whether it leaves out a part that some of the heads have bound. The profile of fewer of them may then say more.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// The parts of it that a call has bound, if there are any.
    pub fn shape_of(&self, arguments: &[Term]) -> Option<Shape> {
        let mut shape = Shape::default();
        shape.restrict(&mut &self.shape.0[..], arguments);
        (shape.0[..] != [Part::Close]).then_some(shape)
    }
}

/// A walk down many heads at once, which makes their [`Profile`].
struct Survey<'a> {
    heads: &'a [Head<'a>],
    is_exception: Vec<bool>,
    /// How many more heads may be exceptions.
    exceptions: usize,
    found: Profile,
}

impl Survey<'_> {
    /// Adds steps for the arguments of `terms`, which are at the same place in the heads of those numbers.
    fn arguments(&mut self, terms: &[(usize, Term)]) {
        for position in 0.. {
            let regular = terms.iter().filter(|(head, _)| !self.is_exception[*head]);
            let cells: Vec<_> = regular.filter_map(|&(head, term)| Some((head, *parts(term).get(position)?))).collect();
            if cells.is_empty() || self.found.shape.is_full() {
                break;
            }
            self.argument(cells);
        }
        self.found.shape.close();
    }

    fn argument(&mut self, mut cells: Vec<(usize, Term)>) {
        let unbound = cells.iter().filter(|(_, cell)| cell.is_var()).count();
        if unbound > self.exceptions.min(cells.len() / 4) {
            self.found.is_partial |= unbound < cells.len();
            return self.found.shape.0.push(Part::Skip);
        }
        self.exceptions -= unbound;
        cells.extract_if(.., |(_, cell)| cell.is_var()).for_each(|(head, _)| self.is_exception[head] = true);
        if cells.iter().all(|&(head, cell)| is_ground(cell, self.heads[head].resolver())) {
            return self.found.shape.0.push(Part::Whole);
        }
        self.found.shape.0.push(Part::Open);
        cells.iter_mut().for_each(|(head, cell)| *cell = self.heads[*head].resolver()(*cell));
        self.arguments(&cells);
    }
}
