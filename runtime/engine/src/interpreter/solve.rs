//! Solving a body that is a term: its control constructs.

use ferrolog_term::{Term, names};

use super::call_from;
use crate::database::ModuleId;
use crate::form::expose_cuts;
use crate::machine::Barrier;
use crate::{Machine, Next};

/// A way of calling the goals that are no control constructs.
pub trait Caller {
    /// Calls a goal of `module` from `context`. `state` is what [`solve_with`] was given.
    fn call(m: &mut Machine, goal: Term, module: ModuleId, context: ModuleId, state: Term) -> Next;
}

/// Calls them as `call/1` does.
pub struct PlainCaller;

impl Caller for PlainCaller {
    #[inline]
    fn call(m: &mut Machine, goal: Term, module: ModuleId, context: ModuleId, _: Term) -> Next {
        call_from(m, goal, module, context)
    }
}

/// The block for a frame of a body, its barrier, its module and the state.
pub fn solve_next<C: Caller>(m: &mut Machine) -> Next {
    let [goal, barrier, module, state] = m.pop_frame();
    solve_with::<C>(m, goal, barrier, ModuleId::from_term(module), state)
}

fn solve_alternative<C: Caller>(m: &mut Machine) -> Next {
    let [goal, barrier, module, state] = m.restore();
    solve_with::<C>(m, goal, barrier, ModuleId::from_term(module), state)
}

fn cut_and_proceed(m: &mut Machine) -> Next {
    let [barrier] = m.pop_frame();
    m.cut(barrier);
    m.proceed()
}

fn soft_cut_and_proceed(m: &mut Machine) -> Next {
    let [barrier] = m.pop_frame();
    m.soft_cut(barrier);
    m.proceed()
}

/// Solves a prepared body whose cuts go back to `barrier`.
pub fn solve(m: &mut Machine, goal: Term, barrier: Barrier, module: ModuleId) -> Next {
    solve_with::<PlainCaller>(m, goal, barrier, module, Term::NIL)
}

/// As [`solve`], with the goals called in some other way.
pub fn solve_with<C: Caller>(
    m: &mut Machine,
    mut goal: Term,
    mut barrier: Barrier,
    mut module: ModuleId,
    state: Term,
) -> Next {
    loop {
        (module, goal) = m.strip_module(goal, module);
        if goal == names::CUT.into() {
            m.cut(barrier);
            return m.proceed();
        }
        if let Some([first, second]) = goal.as_struct(names::COMMA) {
            m.push_frame(solve_next::<C>, [second, barrier, module.to_term(), state]);
            goal = first;
            continue;
        }
        let before = m.barrier();
        let disjunction = goal.as_struct(names::SEMICOLON);
        if let Some([first, second]) = disjunction {
            m.push_choice(solve_alternative::<C>, [second, barrier, module.to_term(), state]);
            goal = first.deref();
        }
        let soft = goal.as_struct(names::SOFT_ARROW);
        if let Some([condition, then]) = soft.or_else(|| goal.as_struct(names::ARROW)) {
            m.push_frame(solve_next::<C>, [then, barrier, module.to_term(), state]);
            match soft {
                None => m.push_frame(cut_and_proceed, [before]),
                Some(_) if disjunction.is_some() => m.push_frame(soft_cut_and_proceed, [m.barrier()]),
                Some(_) => {}
            }
            (goal, barrier) = (condition, m.barrier());
        } else if disjunction.is_none() {
            let Some(exposed) = expose_cuts(m, goal, module) else { return C::call(m, goal, module, module, state) };
            goal = exposed;
        }
    }
}
