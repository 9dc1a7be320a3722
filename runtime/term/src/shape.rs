//! Hashing the parts of a call that are bound, at any depth, so that clauses can be indexed on just those.
//!
//! Two lists of arguments that unify have the same hash under any shape, if both have one: the walk is steered by the
//! shape and by the keys that it has met so far, and it gives up at a variable.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::stored::Stored;
use crate::term::Term;

/// The subterms that are looked at in a term that is hashed whole.
const BUDGET: usize = 1024;
/// Compounds with variables are opened down to this depth.
const MAX_DEPTH: u32 = 3;

/// What is done with one argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    /// There are no more arguments of interest.
    Close,
    Skip,
    Whole,
    /// Its key is hashed, and steps for its arguments follow.
    Open,
}

/// Which parts of some arguments to hash, as [`Part`]s of two bits each. Those that do not fit are left out.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Shape(u64);

fn parts<'term>(term: Term) -> &'term [Term] {
    // SAFETY: the walks of this module bind nothing, and keep no slice when they end.
    term.as_compound().map_or(&[], |compound| unsafe { compound.cells_for() })
}

/// Visits the key of each subterm within the budget, unless it meets a variable. `resolve` makes a term of a cell.
#[inline(always)]
fn for_each_key(term: Term, resolve: impl Fn(Term) -> Term, mut visit: impl FnMut(u64)) -> Option<()> {
    let (mut rest, mut outer) = (std::slice::from_ref(&term), SmallVec::<[&[Term]; 16]>::new());
    for _ in 0..BUDGET {
        if rest.is_empty() {
            let Some(next) = outer.pop() else { break };
            rest = next;
        }
        let part = Some(resolve(*rest.split_off_first()?)).filter(|part| !part.is_var())?;
        visit(part.key());
        if part.is_compound() {
            if !rest.is_empty() {
                outer.push(rest);
            }
            rest = parts(part);
        }
    }
    Some(())
}

impl Shape {
    /// The shape of what is bound in the arguments at the positions that `is_wanted` accepts.
    pub fn of(arguments: &[Term], is_wanted: impl Fn(usize) -> bool) -> Shape {
        let (mut shape, mut length) = (Shape(0), 0);
        for (position, &argument) in arguments.iter().enumerate() {
            match is_wanted(position) {
                true => shape.describe(argument.deref(), 0, &mut length),
                false => shape.push(Part::Skip, &mut length),
            }
        }
        shape
    }

    fn describe(&mut self, term: Term, depth: u32, length: &mut u32) {
        if term.is_var() || *length >= u64::BITS {
            self.push(Part::Skip, length);
        } else if for_each_key(term, Term::deref, drop).is_some() {
            self.push(Part::Whole, length);
        } else {
            self.push(Part::Open, length);
            for part in parts(term).iter().take(if depth < MAX_DEPTH { u64::BITS as usize / 2 } else { 0 }) {
                self.describe(part.deref(), depth + 1, length);
            }
            self.push(Part::Close, length);
        }
    }

    fn push(&mut self, step: Part, length: &mut u32) {
        self.0 |= (step as u64).unbounded_shl(*length);
        *length += 2;
    }

    fn pop(&mut self) -> Part {
        let step = [Part::Close, Part::Skip, Part::Whole, Part::Open][self.0 as usize % 4];
        self.0 >>= 2;
        step
    }

    /// The hash of the arguments of a call, unless one of the parts is unbound.
    pub fn hash(mut self, arguments: &[Term]) -> Option<u64> {
        let mut hasher = FxHasher::default();
        self.feed(arguments, Term::deref, &mut hasher).map(|()| hasher.finish())
    }

    /// Likewise for the head of a stored clause, which is the first argument of a rule.
    pub fn hash_head(mut self, clause: &Stored, is_rule: bool) -> Option<u64> {
        // A stored term can be read in place, if each offset is made an address and no variable is followed.
        let base = clause.cells().as_ptr() as u64;
        let resolve = |word: Term| Term(word.0 + if word.is_pointer() { base } else { 0 });
        let (root, mut hasher) = (resolve(clause.cells()[0]), FxHasher::default());
        let head = if is_rule { resolve(*parts(root).first()?) } else { root };
        self.feed(parts(head), resolve, &mut hasher).map(|()| hasher.finish())
    }

    /// Takes the steps up to the matching [`Part::Close`]. Those for which there is no cell do nothing.
    fn feed(&mut self, cells: &[Term], resolve: impl Fn(Term) -> Term + Copy, hasher: &mut FxHasher) -> Option<()> {
        let mut cells = cells.iter().copied();
        loop {
            match (self.pop(), cells.next()) {
                (Part::Close, _) => return Some(()),
                (Part::Skip, _) | (Part::Whole, None) => {}
                (Part::Whole, Some(cell)) => for_each_key(cell, resolve, |key| hasher.write_u64(key))?,
                (Part::Open, None) => self.feed(&[], resolve, hasher)?,
                (Part::Open, Some(cell)) => {
                    let term = Some(resolve(cell)).filter(|term| !term.is_var())?;
                    hasher.write_u64(term.key());
                    self.feed(parts(term), resolve, hasher)?;
                }
            }
        }
    }
}
