//! Solving a body that is a term: its control constructs.

use ferrolog_term::{Atom, Term, names};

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
    let next = solve_with::<C>(m, goal, barrier, ModuleId::from_term(module), state);
    m.go_on(next)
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
        let Some(functor) = goal.functor() else { return C::call(m, goal, module, module, state) };
        let rest = |goal: Term, barrier: Barrier| [goal, barrier, module.to_term(), state];
        match (functor.name(), goal.argument_cells()) {
            (names::CUT | names::DOLLAR, []) if goal.is_atom() => {
                m.cut(barrier);
                return m.proceed();
            }
            (names::COMMA, &[first, second]) => {
                if first.deref() == names::DOLLAR.into() {
                    barrier = guard(m, barrier);
                }
                m.push_frame(solve_next::<C>, rest(second, barrier));
                goal = first;
            }
            (names::SEMICOLON, &[first, second]) => {
                let before = m.mark_condition(Commitment::Hard);
                m.push_choice(solve_alternative::<C>, rest(second, barrier));
                goal = first.deref();
                if let Some([condition, then]) = goal.as_struct(names::ARROW) {
                    m.push_frame(solve_next::<C>, rest(then, barrier));
                    m.push_frame(cut_and_proceed, [before]);
                    (goal, barrier) = (condition, m.barrier());
                } else if let Some([condition, then]) = goal.as_struct(names::SOFT_ARROW) {
                    m.push_frame(solve_next::<C>, rest(then, barrier));
                    m.push_frame(soft_cut_and_proceed, [m.mark_condition(Commitment::Soft)]);
                    (goal, barrier) = (condition, m.barrier());
                }
            }
            (name @ (names::ARROW | names::SOFT_ARROW), &[condition, then]) => {
                m.push_frame(solve_next::<C>, rest(then, barrier));
                if name == names::ARROW {
                    m.push_frame(cut_and_proceed, [m.mark_condition(Commitment::Hard)]);
                }
                (goal, barrier) = (condition, m.barrier());
            }
            (names::DETERMINISTIC, &[answer]) if m.claim_builtin(module, functor).is_some() => {
                let goal = m.structure(names::DETERMINISTIC_SINCE, [barrier, answer]);
                return C::call(m, goal, module, module, state);
            }
            _ => match expose_cuts(m, goal, module) {
                Some(exposed) => goal = exposed,
                None => return C::call(m, goal, module, module, state),
            },
        }
    }
}

/// `( call(Condition) -> Then ; Otherwise )`, where the branches are `true` or `fail`.
pub fn solve_condition(m: &mut Machine, condition: Term, [then, otherwise]: [bool; 2], module: ModuleId) -> Next {
    let (before, barrier) = (m.mark_condition(Commitment::Hard), m.barrier());
    let rest = |goal: Atom| [goal.into(), barrier, module.to_term(), Term::NIL];
    if otherwise {
        m.push_choice(solve_alternative::<PlainCaller>, rest(names::TRUE));
    }
    if !then {
        m.push_frame(NEXT_GOAL, rest(names::FAIL));
    }
    m.push_frame(CUTS[0], [before]);
    // By way of the driver, as the condition may be another of these.
    m.call_later(condition, module)
}
