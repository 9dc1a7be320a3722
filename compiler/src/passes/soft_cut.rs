//! Soft cuts, as disjunctions.
//!
//! ```text
//! p(X) :-                     p(X) :-
//!     (   q(X)                    (   barrier(B), scope(q(X)), soft_cut(B),
//!     *-> r(X)                        r(X)
//!     ;   s(X)                    ;   barrier(_), s(X)
//!     ).                          ).
//! ```
//!
//! The pass assumes that no later one makes a predicate out of goals. Afterwards a soft conditional has only a
//! condition, and stands for a *scope*: the one construct that is opaque to cuts and keeps all its solutions.
//!
//! It is safe because `soft_cut(B)` disables just the choice point for the second branch, which is what `*->` does.
//! Both branches start with a call by name, so that choice point is always a real one by then. It ends because it
//! visits each goal once.

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::form::{Expr, Goal};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Atom, Functor};

use crate::program::Predicate;
use crate::program::clause::{VariableNames, branches_mut, new_var};

pub(super) fn run(predicate: &mut Predicate) {
    for clause in &mut predicate.clauses {
        rewrite(&mut clause.body, &mut clause.names);
    }
}

fn rewrite(goals: &mut [Goal], variables: &mut VariableNames) {
    let call = |name: Atom, barrier: Expr| Goal::Call(ModuleId::SYSTEM, Functor::new(name, 1), vec![barrier]);
    for goal in goals {
        branches_mut(goal).into_iter().for_each(|branch| rewrite(branch, variables));
        if let Goal::If(conditional) = goal
            && conditional.soft
        {
            let (barrier, unused) = (new_var(variables), new_var(variables));
            let (then, otherwise) = (std::mem::take(&mut conditional.then), std::mem::take(&mut conditional.otherwise));
            let test = vec![call(names::BARRIER, barrier.clone()), goal.clone(), call(names::SOFT_CUT, barrier)];
            *goal = Goal::Or(vec![[test, then].concat(), [vec![call(names::BARRIER, unused)], otherwise].concat()]);
        }
    }
}
