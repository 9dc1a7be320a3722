//! Goals whose *context module* is not the one in which their predicates are looked up: those of `Goal@Module`, and the
//! bodies of transparent predicates.
//!
//! The context gives meta arguments their module. Code has it built into each call, so these goals are solved as terms.

use std::marker::PhantomData;

use ferrolog_term::{Fallible, Functor, Term, names};

use super::solve::{Caller, PlainCaller, solve_next};
use crate::database::ModuleId;
use crate::form::prepare_body;
use crate::machine::{Barrier, Block};
use crate::{Machine, Next};

/// Calls goals as `C` does, in a context. Its state is a tuple of a home module, the context and the state of `C`. A
/// goal that is qualified by another module than the home has that as its context, unless the home is `[]`.
struct InContext<C>(PhantomData<C>);

/// The block of the frames for such a body, whose goals are called as `call/1` does.
pub(crate) static NEXT_IN_CONTEXT: Block = solve_next::<InContext<PlainCaller>>;

impl<C: Caller> Caller for InContext<C> {
    fn call(m: &mut Machine, goal: Term, module: ModuleId, _: ModuleId, state: Term) -> Next {
        let [home, context, inner] = state.as_struct(names::TUPLE).expect("the state is a tuple");
        if home != Term::NIL && home != module.to_term() || goal.has_functor(Functor::new(names::IN_CONTEXT, 2)) {
            return C::call(m, goal, module, module, inner);
        }
        let Some([negated]) = goal.as_struct(names::NOT_PROVABLE) else {
            return C::call(m, goal, module, ModuleId::from_term(context), inner);
        };
        let negated = match prepare_body(m, negated) {
            Ok(negated) => negated,
            Err(stop) => return m.divert(stop),
        };
        let refutation = m.structure(names::ARROW, [negated, names::FAIL.into()]);
        let negation = m.structure(names::SEMICOLON, [refutation, names::TRUE.into()]);
        m.push_frame(solve_next::<Self>, [negation, m.barrier(), module.to_term(), state]);
        m.proceed()
    }
}

/// Calls a goal of `module` that is no control construct, from `context`.
#[inline]
pub fn call_from(m: &mut Machine, goal: Term, module: ModuleId, context: ModuleId) -> Next {
    if module == context {
        return m.call(goal, module);
    }
    match m.expect_head(goal) {
        Ok(functor) => {
            let predicate = m.database.entry(module, functor);
            m.enter_with(goal.deref(), predicate, context)
        }
        Err(stop) => m.divert(stop),
    }
}

/// `@(Goal, Context)` in `module`. It is not generic, so that its frames go on at [`NEXT_IN_CONTEXT`] and at no copy.
#[inline(never)]
pub fn call_in_context(m: &mut Machine, arguments: [Term; 2], module: ModuleId) -> Fallible<Next> {
    solve_in_context::<PlainCaller>(m, arguments, module, Term::NIL)
}

/// The same, with the goals called in some other way. `state` is that of `C`.
pub fn solve_in_context<C: Caller>(
    m: &mut Machine,
    [goal, context]: [Term; 2],
    module: ModuleId,
    state: Term,
) -> Fallible<Next> {
    let context = context.deref().as_atom().ok_or_else(|| m.type_error("module", context))?;
    let (body, context) = (prepare_body(m, goal)?, m.database.ensure_module(context));
    let state = m.structure(names::TUPLE, [Term::NIL, context.to_term(), state]);
    // By way of a frame, as the goal may be another of these.
    m.push_frame(solve_next::<InContext<C>>, [body, m.barrier(), module.to_term(), state]);
    Ok(m.proceed())
}

/// Has the continuation begin with the body of a transparent predicate's rule, which is written in `home`.
pub fn push_transparent_body<C: Caller>(
    m: &mut Machine,
    body: Term,
    barrier: Barrier,
    [home, context]: [ModuleId; 2],
    state: Term,
) {
    let state = m.structure(names::TUPLE, [home.to_term(), context.to_term(), state]);
    m.push_frame(solve_next::<InContext<C>>, [body, barrier, home.to_term(), state]);
}
