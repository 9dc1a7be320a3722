//! Converting a term to a body, as the standard does before it is called or stored.

use crate::error::Fallible;
use crate::term::names;
use crate::{Machine, Term};

/// The two goals of a conjunction, disjunction or conditional.
fn parts(goal: Term) -> Option<[Term; 2]> {
    let compound = goal.as_compound().filter(|compound| compound.arity() == 2)?;
    let is_control = matches!(compound.name(), names::COMMA | names::SEMICOLON | names::ARROW | names::SOFT_ARROW);
    is_control.then(|| [compound.arg(0), compound.arg(1)])
}

/// What stands in the goal positions of a term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goals {
    Callable,
    SomeVariable,
    SomeUncallable,
    Cyclic,
}

impl Machine {
    pub(super) fn survey_goals(&self, body: Term) -> Goals {
        let (mut found, mut budget) = (Goals::Callable, self.heap_cells());
        let mut waiting = Vec::new();
        let mut next = Some(body.deref());
        while let Some(goal) = next {
            next = match parts(goal) {
                Some(_) if budget == 0 && !self.is_acyclic(body) => return Goals::Cyclic,
                Some([first, second]) => {
                    budget = budget.wrapping_sub(1);
                    if parts(first).is_some() {
                        waiting.push(first);
                    } else if first.is_var() {
                        found = Goals::SomeVariable;
                    } else if !first.is_callable() {
                        return Goals::SomeUncallable;
                    }
                    Some(second)
                }
                None if goal.is_var() => {
                    found = Goals::SomeVariable;
                    waiting.pop()
                }
                None if goal.is_callable() => waiting.pop(),
                None => return Goals::SomeUncallable,
            };
        }
        found
    }

    /// Checks that every goal of `body` is callable, and wraps those that are variables in `call/1`.
    pub fn prepare_body(&mut self, body: Term) -> Fallible<Term> {
        match self.survey_goals(body) {
            Goals::Callable => Ok(body.deref()),
            Goals::SomeVariable => Ok(self.wrap_variable_goals(body)),
            Goals::SomeUncallable => Err(self.type_error("callable", body)),
            Goals::Cyclic => Err(self.representation_error("acyclic_term")),
        }
    }

    fn wrap_variable_goals(&mut self, body: Term) -> Term {
        let result = self.new_var();
        let mut waiting = vec![(body.deref(), result)];
        while let Some((goal, hole)) = waiting.pop() {
            let wrapped = match goal.functor().filter(|_| parts(goal).is_some()) {
                Some(functor) => {
                    let copy = self.skeleton(functor);
                    waiting.extend(goal.arguments().zip(copy.arguments()));
                    copy
                }
                None if goal.is_var() => self.structure(names::CALL, [goal]),
                None => goal,
            };
            self.bind(hole, wrapped);
        }
        result.deref()
    }
}
