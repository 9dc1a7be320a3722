//! Solving a body that is a term: its control constructs.

use crate::database::ModuleId;
use crate::machine::Barrier;
use crate::term::names;
use crate::{Machine, Next, Term};

/// A way of calling the goals that are no control constructs.
pub(crate) trait Caller {
    /// Calls `goal`. `state` is what [`Machine::solve_with`] was given.
    fn call(m: &mut Machine, goal: Term, module: ModuleId, state: Term) -> Next;
}

struct Plainly;

impl Caller for Plainly {
    #[inline]
    fn call(m: &mut Machine, goal: Term, module: ModuleId, _: Term) -> Next {
        m.call(goal, module)
    }
}

/// The block for a frame of a body, its barrier, its module and the state.
pub(crate) fn solve_next<C: Caller>(m: &mut Machine) -> Next {
    let [goal, barrier, module, state] = m.pop_frame();
    m.solve_with::<C>(goal, barrier, ModuleId::from_term(module), state)
}

fn solve_alternative<C: Caller>(m: &mut Machine) -> Next {
    let [goal, barrier, module, state] = m.restore();
    m.solve_with::<C>(goal, barrier, ModuleId::from_term(module), state)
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

impl Machine {
    /// Solves a prepared body whose cuts go back to `barrier`.
    pub(crate) fn solve(&mut self, goal: Term, barrier: Barrier, module: ModuleId) -> Next {
        self.solve_with::<Plainly>(goal, barrier, module, Term::NIL)
    }

    /// As [`Machine::solve`], with the goals called in some other way.
    pub(crate) fn solve_with<C: Caller>(
        &mut self,
        mut goal: Term,
        mut barrier: Barrier,
        mut module: ModuleId,
        state: Term,
    ) -> Next {
        loop {
            (module, goal) = self.strip_module(goal, module);
            if goal == names::CUT.into() {
                self.cut(barrier);
                return self.proceed();
            }
            if let Some([first, second]) = goal.as_struct(names::COMMA) {
                self.push_frame(solve_next::<C>, [second, barrier, module.to_term(), state]);
                goal = first;
                continue;
            }
            let before = self.barrier();
            let disjunction = goal.as_struct(names::SEMICOLON);
            if let Some([first, second]) = disjunction {
                self.push_choice(solve_alternative::<C>, [second, barrier, module.to_term(), state]);
                goal = first.deref();
            }
            let soft = goal.as_struct(names::SOFT_ARROW);
            if let Some([condition, then]) = soft.or_else(|| goal.as_struct(names::ARROW)) {
                self.push_frame(solve_next::<C>, [then, barrier, module.to_term(), state]);
                match soft {
                    None => self.push_frame(cut_and_proceed, [before]),
                    Some(_) if disjunction.is_some() => self.push_frame(soft_cut_and_proceed, [self.barrier()]),
                    Some(_) => {}
                }
                (goal, barrier) = (condition, self.barrier());
            } else if disjunction.is_none() {
                return C::call(self, goal, module, state);
            }
        }
    }
}
