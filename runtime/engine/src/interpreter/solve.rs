//! Solving a body that is a term: its control constructs.

use ferrolog_term::{Functor, Term, names};

use super::call_from;
use crate::database::ModuleId;
use crate::form::expose_cuts;
use crate::machine::{Barrier, Block, Commitment, expect_one_solution};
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

/// The blocks of the frames that [`solve`] pushes: for the rest of a body, and for the end of a condition.
pub(crate) static NEXT_GOAL: Block = solve_next::<PlainCaller>;
pub(crate) static CUTS: [Block; 2] = [cut_and_proceed, soft_cut_and_proceed];

/// The block for a frame of a body, its barrier, its module and the state.
#[inline(never)]
pub fn solve_next<C: Caller>(m: &mut Machine) -> Next {
    let [goal, barrier, module, state] = m.pop_frame();
    solve_with::<C>(m, goal, barrier, ModuleId::from_term(module), state)
}

fn solve_alternative<C: Caller>(m: &mut Machine) -> Next {
    let [goal, barrier, module, state] = m.restore();
    solve_with::<C>(m, goal, barrier, ModuleId::from_term(module), state)
}

#[inline(never)]
fn cut_and_proceed(m: &mut Machine) -> Next {
    let [mark] = m.pop_frame();
    m.end_condition(mark);
    m.proceed()
}

#[inline(never)]
fn soft_cut_and_proceed(m: &mut Machine) -> Next {
    let [mark] = m.pop_frame();
    m.end_soft_condition(mark);
    m.proceed()
}

/// `$/0`: cuts, and expects one solution of the rest of the body. Returns the barrier for that.
#[cold]
fn guard(m: &mut Machine, barrier: Barrier) -> Barrier {
    m.cut(barrier);
    let (name, source) = (m.atom("<meta-call>"), m.atom("guard"));
    let culprit = m.structure(names::SLASH, [name, Term::int(1)]);
    let subject = m.cons(culprit, source);
    expect_one_solution(m, subject);
    m.barrier()
}

/// Solves a prepared body whose cuts go back to `barrier`.
#[inline(never)]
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
        if goal == names::CUT.into() || goal == names::DOLLAR.into() {
            m.cut(barrier);
            return m.proceed();
        }
        if let Some([first, second]) = goal.as_struct(names::COMMA) {
            if first.deref() == names::DOLLAR.into() {
                barrier = guard(m, barrier);
            }
            m.push_frame(solve_next::<C>, [second, barrier, module.to_term(), state]);
            goal = first;
            continue;
        }
        let before = m.mark_condition(Commitment::Hard);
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
                Some(_) if disjunction.is_some() => {
                    m.push_frame(soft_cut_and_proceed, [m.mark_condition(Commitment::Soft)])
                }
                Some(_) => {}
            }
            (goal, barrier) = (condition, m.barrier());
        } else if disjunction.is_none() {
            if let Some([answer]) = goal.as_struct(names::DETERMINISTIC)
                && m.claim_builtin(module, Functor::new(names::DETERMINISTIC, 1)).is_some()
            {
                goal = m.structure(names::DETERMINISTIC_SINCE, [barrier, answer]);
            }
            let Some(exposed) = expose_cuts(m, goal, module) else { return C::call(m, goal, module, module, state) };
            goal = exposed;
        }
    }
}
