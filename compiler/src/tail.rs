//! Last calls: a call followed only by the building of outputs.
//!
//! The building can go first, with a new variable in place of each of the call's outputs, so the call really is last.
//! That is safe because building has no effect and cannot fail, and nothing but the finished output refers to those
//! variables. It is how `append/3` becomes a loop.

use ferrolog_runtime::form::{Expr, Var};

use crate::analysis::Procedure;
use crate::ir::{Call, Callee, Choice, Goal, ProcedureId};
use crate::program::parameter;

/// Whether the goals after a call leave it the last.
pub(crate) fn are_builds(goals: &[Goal]) -> bool {
    goals.iter().all(|goal| matches!(goal, Goal::Build(..)))
}

/// Whether the builds after a call can go before it. Where the predicate `mutates`, a term that the clause has after
/// the call must be new for each of its solutions.
pub(crate) fn can_build_ahead(call: &Call, builds: &[Goal], mutates: bool) -> bool {
    builds.iter().all(|goal| match goal {
        Goal::Build(var, Expr::Compound(..) | Expr::Literal(_)) => !mutates || call.pending.contains(var),
        _ => matches!(goal, Goal::Build(..)),
    })
}

/// Whether `output` of the procedure is just `result` of its last call, and `builds` have no other use for either.
pub(crate) fn passes_through(output: Var, result: Var, builds: &[Goal], outputs: &[Var]) -> bool {
    let mut uses = 0;
    builds.iter().for_each(|goal| goal.for_each_var(&mut |var| uses += usize::from(var == result || var == output)));
    match output == result {
        true => uses == 0,
        false => uses == 2 && !outputs.contains(&result) && builds.contains(&Goal::Build(output, Expr::Var(result))),
    }
}

/// Visits the goals that end each way through a choice that is itself last, from where that way has committed.
pub(crate) fn for_each_last_goals<'a>(choice: &'a Choice, visit: &mut impl FnMut(&'a [Goal])) {
    for alternative in &choice.alternatives {
        match &alternative.goals[alternative.guard..] {
            [.., Goal::Choice(choice)] => for_each_last_goals(choice, visit),
            goals => visit(goals),
        }
    }
}

/// A direct procedure that calls itself last.
pub(crate) struct Loop {
    /// For each output, whether some iteration does more with it than pass it on.
    pub(crate) has_hole: Vec<bool>,
}

impl Loop {
    pub(crate) fn of(id: ProcedureId, procedure: &Procedure) -> Option<Loop> {
        let outputs: Vec<Var> = procedure.positions().1.into_iter().map(parameter).collect();
        let mut found = None;
        for_each_last_goals(&procedure.body.clauses, &mut |goals| {
            let last = goals.iter().rposition(|goal| !matches!(goal, Goal::Build(..))).map(|at| &goals[at..]);
            let Some([Goal::Call(call), builds @ ..]) = last else { return };
            if procedure.is_direct() && call.callee == Callee::Procedure(id) && call.handler.is_none() {
                let has_hole = &mut found.get_or_insert_with(|| Loop { has_hole: vec![false; outputs.len()] }).has_hole;
                for ((has_hole, &output), &result) in has_hole.iter_mut().zip(&outputs).zip(&call.outputs) {
                    *has_hole |= !passes_through(output, result, builds, &outputs);
                }
            }
        });
        found
    }
}
