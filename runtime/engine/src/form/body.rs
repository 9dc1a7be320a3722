//! Converting a term to a body, as the standard does before it is called or stored.

use ferrolog_term::{Atom, Fallible, Heap, Term, names};
use smallvec::SmallVec;

use super::Control;

/// The name and arguments of a conjunction, disjunction, conditional or qualified goal.
#[inline]
fn parts(goal: Term) -> Option<(Atom, [Term; 2])> {
    Some((goal.functor()?.name(), Control::of(goal)?.1))
}

/// Whether a goal is a variable, with or without a module.
#[inline]
pub(super) fn is_variable_goal(goal: Term) -> bool {
    goal.as_struct(names::COLON).map_or(goal, |[_, inner]| inner.deref()).is_var()
}

/// What stands in the goal positions of a term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BodyKind {
    Callable,
    /// A variable, a `|` or a compound without arguments.
    SomeToRewrite,
    SomeUncallable,
    /// They lead back to themselves, or share so many parts that they would not fit in memory one by one.
    Endless,
}

pub(super) fn survey_goals(heap: &Heap, body: Term) -> BodyKind {
    let (mut found, mut budget) = (BodyKind::Callable, heap.heap_cells());
    let mut waiting = SmallVec::<[Term; 8]>::new();
    let mut next = Some(body.deref());
    while let Some(goal) = next {
        next = match parts(goal) {
            Some(_) if budget == 0 && !heap.fits_as_tree(body) => return BodyKind::Endless,
            Some((name, [first, second])) => {
                budget = budget.wrapping_sub(1);
                if name == names::BAR {
                    found = BodyKind::SomeToRewrite;
                }
                waiting.push(second);
                if name == names::COLON { waiting.pop() } else { Some(first) }
            }
            None if goal.is_var() || goal.is_empty_compound() => {
                found = BodyKind::SomeToRewrite;
                waiting.pop()
            }
            None if goal.is_callable() => waiting.pop(),
            None => return BodyKind::SomeUncallable,
        };
    }
    found
}

/// Checks that every goal of `body` is callable, wraps those that are variables in `call/1`, and spells `|` as `;` and
/// `f()` as `f`.
pub fn prepare_body(heap: &mut Heap, body: Term) -> Fallible<Term> {
    match survey_goals(heap, body) {
        BodyKind::Callable => Ok(body.deref()),
        BodyKind::SomeToRewrite => Ok(rewrite_goals(heap, body)),
        BodyKind::SomeUncallable => Err(heap.type_error("callable", body)),
        BodyKind::Endless => Err(heap.endless_error(body)),
    }
}

fn rewrite_goals(heap: &mut Heap, body: Term) -> Term {
    let result = heap.new_plain_var();
    let mut waiting = vec![(body.deref(), result)];
    while let Some((goal, hole)) = waiting.pop() {
        let rewritten = match parts(goal) {
            _ if is_variable_goal(goal) => heap.structure(names::CALL, [goal]),
            Some((names::COLON, [module, inner])) => {
                let hole = heap.new_plain_var();
                waiting.push((inner, hole));
                heap.structure(names::COLON, [module, hole.into()])
            }
            Some((name, goals)) => {
                let holes = [heap.new_plain_var(), heap.new_plain_var()];
                waiting.extend(goals.into_iter().zip(holes));
                heap.structure(if name == names::BAR { names::SEMICOLON } else { name }, holes.map(Term::from))
            }
            None => goal.as_goal(),
        };
        heap.bind(hole, rewritten);
    }
    Term::from(result).deref()
}
