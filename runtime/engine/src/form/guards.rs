//! Translating `$/0`, which cuts and then requires the rest of its clause to succeed exactly once.
//!
//! ```text
//! p(X) :- q(X), $, r(X), s(X).        p(X) :- q(X), !, '$$det'((r(X), s(X)), p/1, guard).
//! ```
//!
//! No choice point of the clause is left after the cut, so a later cut means the same inside the new goal.

use ferrolog_term::{Term, names};

use super::Control;
use crate::Machine;
use crate::database::{Clause, Definition, ModuleId};

/// Control constructs that are nested deeper than this are left as they are, and `$` in them is only a cut.
const MAX_DEPTH: usize = 64;

struct Translation<'m> {
    m: &'m mut Machine,
    indicator: Term,
    module: ModuleId,
}

/// The body of a clause, without `$/0`.
pub(super) fn with_guards(m: &mut Machine, clause: &Clause, body: Term) -> Term {
    if !clause.term().names().any(|name| name == names::DOLLAR) || !has_guard(body, 0) {
        return body;
    }
    let indicator = m.indicator_of(clause.predicate);
    Translation { m, indicator, module: clause.module }.goals(conjuncts(body), 0)
}

fn conjuncts(body: Term) -> Vec<Term> {
    let (mut goals, mut waiting) = (Vec::new(), vec![body]);
    while let Some(goal) = waiting.pop() {
        match goal.deref().as_struct(names::COMMA) {
            Some([first, second]) => waiting.extend([second, first]),
            None => goals.push(goal.deref()),
        }
    }
    goals
}

/// Whether a body has a `$` that cuts its clause.
fn has_guard(body: Term, depth: usize) -> bool {
    depth < MAX_DEPTH
        && conjuncts(body).into_iter().any(|goal| match Control::of(goal) {
            Some((Control::Disjunction, branches)) => branches.into_iter().any(|branch| has_guard(branch, depth + 1)),
            Some((Control::Conditional, [_, then])) => has_guard(then, depth + 1),
            Some((Control::Conjunction | Control::Qualified, _)) | None => goal == names::DOLLAR.into(),
        })
}

impl Translation<'_> {
    fn conjunction(&mut self, goals: Vec<Term>) -> Term {
        let joined = goals.into_iter().rev().reduce(|rest, goal| self.m.structure(names::COMMA, [goal, rest]));
        joined.unwrap_or(names::TRUE.into())
    }

    /// Translates the goals that end the clause.
    fn goals(&mut self, mut goals: Vec<Term>, depth: usize) -> Term {
        if let Some(position) = goals.iter().position(|&goal| has_guard(goal, depth)) {
            let rest = goals.split_off(position + 1);
            goals[position] = self.construct(goals[position], rest, depth);
        }
        self.conjunction(goals)
    }

    /// Translates a goal that has a guard, and the `rest` of the clause, which goes into each of its branches.
    fn construct(&mut self, goal: Term, rest: Vec<Term>, depth: usize) -> Term {
        let mut branch = |branch: Term| match Control::of(branch) {
            // It must stay the first argument of its disjunction.
            Some((Control::Conditional, _)) => self.construct(branch, rest.clone(), depth + 1),
            _ => self.goals([conjuncts(branch), rest.clone()].concat(), depth + 1),
        };
        let (name, parts) = match (Control::of(goal), goal.functor()) {
            (Some((Control::Disjunction, branches)), _) => (names::SEMICOLON, branches.map(branch)),
            (Some((_, [condition, then])), Some(arrow)) if depth < MAX_DEPTH => {
                (arrow.name(), [condition, branch(then)])
            }
            (Some((_, [condition, then])), Some(arrow)) => {
                (arrow.name(), [condition, self.conjunction([vec![then], rest].concat())])
            }
            _ => (names::COMMA, [names::CUT.into(), self.guarded(rest, depth)]),
        };
        self.m.structure(name, parts)
    }

    fn guarded(&mut self, rest: Vec<Term>, depth: usize) -> Term {
        if rest.is_empty() {
            return names::TRUE.into();
        }
        // SWI-Prolog tells a fault of the clause from one of the predicate that it has handed over to.
        let callee = rest[0].functor().and_then(|functor| self.m.database.visible(self.module, functor));
        let is_built_in =
            callee.is_some_and(|id| matches!(self.m.database.predicate(id).definition, Definition::Builtin(_)));
        let source = self.m.atom(if rest.len() == 1 && !is_built_in { "guard_in_caller" } else { "guard" });
        let rest = self.goals(rest, depth + 1);
        let rest = self.m.qualified(self.module, rest);
        self.m.structure(names::DET, [rest, self.indicator, source])
    }
}
