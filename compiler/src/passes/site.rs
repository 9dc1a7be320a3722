//! The traversal that the passes which rewrite one call at a time have in common.

use std::collections::BTreeSet;

use ferrolog_runtime::database::{Place, PredicateId};
use ferrolog_runtime::form::{Expr, Goal};

use crate::program::clause::{VariableNames, branches_mut, new_var};
use crate::program::{Claim, Name, Predicate};

/// A call, which a pass may change into any other.
pub(super) struct CallGoal {
    pub(super) name: Name,
    pub(super) arguments: Vec<Expr>,
}

/// The clause that a call stands in.
pub(super) struct Site<'a> {
    /// The predicate that the clause belongs to.
    pub(super) owner: PredicateId,
    pub(super) claims: &'a mut BTreeSet<Claim>,
    pub(super) place: Option<Place>,
    pub(super) names: &'a mut VariableNames,
    /// How often each variable occurred in the clause when the pass came to it.
    pub(super) occurrences: Vec<usize>,
    /// The goals to go before the call.
    before: Vec<Goal>,
}

impl Site<'_> {
    pub(super) fn new_var(&mut self) -> Expr {
        new_var(self.names)
    }

    pub(super) fn insert_before_call(&mut self, goal: Goal) {
        self.before.push(goal);
    }
}

/// Lets `rewrite` change each call of a predicate's clauses, in source order.
pub(super) fn rewrite_calls(predicate: &mut Predicate, mut rewrite: impl FnMut(&mut CallGoal, &mut Site<'_>)) {
    for clause in predicate.clauses.iter_mut().filter(|clause| !clause.body.is_empty()) {
        let mut site = Site {
            owner: predicate.id,
            claims: &mut predicate.claims,
            place: clause.place,
            occurrences: clause.occurrences(),
            names: &mut clause.names,
            before: Vec::new(),
        };
        in_conjunction(&mut clause.body, &mut site, &mut rewrite);
    }
}

fn in_conjunction(goals: &mut Vec<Goal>, site: &mut Site<'_>, rewrite: &mut impl FnMut(&mut CallGoal, &mut Site<'_>)) {
    for mut goal in std::mem::take(goals) {
        if let Goal::Call(module, functor, arguments) = goal {
            let mut call = CallGoal { name: (module, functor), arguments };
            rewrite(&mut call, site);
            goals.append(&mut site.before);
            goals.push(Goal::Call(call.name.0, call.name.1, call.arguments));
        } else {
            branches_mut(&mut goal).into_iter().for_each(|branch| in_conjunction(branch, site, rewrite));
            goals.push(goal);
        }
    }
}
