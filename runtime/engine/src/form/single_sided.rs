//! Translating `Head, Guard => Body` rules to clauses.
//!
//! Such a rule applies when its head subsumes the call. The match is spelt out as tests and unifications that cannot
//! bind the caller's variables, so the compiler sees an ordinary clause:
//!
//! ```text
//! same(f(X), X) => true.        same(A, B) :- nonvar(A), A = f(X), X == B, !.
//! ```

use ferrolog_term::{Fallible, Heap, Term, names};
use rustc_hash::FxHashSet;

use super::split_module;
use crate::Machine;
use crate::database::PredicateId;

/// The goals that match a call against a head.
#[derive(Default)]
struct Matcher {
    goals: Vec<Term>,
    seen: FxHashSet<Term>,
    /// Variables of the new clause, each with the pattern that its value must match.
    waiting: Vec<(Term, Term)>,
}

impl Matcher {
    /// A copy of the top of `pattern` whose arguments are distinct new variables, or the first use of its own.
    fn open(&mut self, heap: &mut Heap, pattern: Term) -> Term {
        let Some(compound) = pattern.as_compound().filter(|compound| compound.arity() > 0) else { return pattern };
        let first = self.waiting.len();
        let opened = heap.build(compound.functor(), |index, fresh| {
            let part = compound.arg(index);
            if part.is_var() && self.seen.insert(part) {
                return part;
            }
            self.waiting.push((fresh, part));
            fresh
        });
        self.waiting[first..].reverse();
        opened
    }

    fn finish(&mut self, heap: &mut Heap) {
        while let Some((value, pattern)) = self.waiting.pop() {
            if pattern.is_var() {
                self.goals.push(heap.structure(names::IDENTICAL, [pattern, value]));
            } else {
                let opened = self.open(heap, pattern);
                self.goals
                    .extend([heap.structure(names::NONVAR, [value]), heap.structure(names::EQUALS, [value, opened])]);
            }
        }
    }
}

/// The clause for `Left => Body`.
pub(crate) fn translate_single_sided(m: &mut Machine, left: Term, body: Term) -> Fallible<Term> {
    m.ensure_tree(left)?;
    let [head, mut guard] = left.deref().as_struct(names::COMMA).unwrap_or([left, names::TRUE.into()]).map(Term::deref);
    let (module, head) = split_module(head);
    m.expect_head(head)?;
    let mut matcher = Matcher::default();
    let opened = matcher.open(m, head);
    matcher.finish(m);
    // A guard that begins by unifying an argument with a pattern goes on with the match.
    loop {
        let [first, rest] = guard.as_struct(names::COMMA).unwrap_or([guard, names::TRUE.into()]).map(Term::deref);
        let is_match = |&[value, pattern]: &[Term; 2]| {
            value.is_var() && !pattern.is_var() && head.arguments().any(|argument| argument == value)
        };
        let sides = first.as_struct(names::EQUALS).map(|sides| sides.map(Term::deref));
        let Some([value, pattern]) = sides.filter(is_match) else { break };
        matcher.waiting.push((value, pattern));
        matcher.finish(m);
        guard = rest;
    }
    matcher.goals.extend([guard, names::CUT.into(), body.deref()]);
    let goals = matcher.goals.into_iter().filter(|&goal| goal != names::TRUE.into()).rev();
    let body = goals.reduce(|rest, goal| m.structure(names::COMMA, [goal, rest])).unwrap_or(body);
    let head = module.map_or(opened, |module| m.structure(names::COLON, [module, opened]));
    Ok(m.structure(names::NECK, [head, body]))
}

/// The head and body of the clause that follows a predicate's `=>` rules, and raises an error.
pub(crate) fn no_matching_rule(m: &mut Machine, id: PredicateId) -> [Term; 2] {
    let functor = m.database.predicate(id).functor;
    let head = m.skeleton(functor);
    let ball = m.existence_error("matching_rule", head).into_ball();
    m.blame(ball, functor);
    [head, m.structure(names::THROW, [ball])]
}
