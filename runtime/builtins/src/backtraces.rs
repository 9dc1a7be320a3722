//! `catch_with_backtrace/3`, and what `library(prolog_stack)` needs of the runtime.
//!
//! A backtrace is a list of `frame(Level, Where, Goal)`, the innermost first. `Where` is `pred_line(Indicator, File:Line)`
//! or `call(Indicator)`. No arguments are kept, so those of `Goal` are unbound.

use ferrolog_engine::backtrace::{Caller, backtrace_of, current_callers, forget_backtrace};
use ferrolog_engine::builtin::Goals;
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::kept_goals;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_io::messages::stack_of;
use ferrolog_loader::place_term;
use ferrolog_term::{Fallible, Functor, Solved, Stop, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::control("catch_with_backtrace(0,?,0)", catch_with_backtrace)
        .does(Effects::READS_CLAUSES)
        .with(Goals::Run { kept: 1 }),
    Builtin::control("$$recover(@,?,0)", recover).does(Effects::READS_CLAUSES),
    // As a block, it is given a whole continuation even by direct code.
    Builtin::control("$backtrace(+,?)", backtrace).does(Effects::READS_CLAUSES).at_most_once(),
    Builtin::control("$kept_goals(?)", list_kept_goals).does(Effects::READS_CLAUSES).at_most_once(),
    Builtin::semidet("$keeps_goals(+,+)", keeps_goals).does(Effects::READS_CLAUSES),
];

/// The most frames that a ball is given.
const DEPTH: usize = 20;
/// The cells of a frame, beside the arguments of its goal.
const FRAME_CELLS: usize = 32;

/// Catches any ball, for [`recover`] to compare with the catcher once it has its backtrace.
fn catch_with_backtrace(m: &mut Machine) -> Next {
    let ([goal, catcher, recovery], ball) = (m.arguments(), m.new_var());
    let recovery = m.structure(names::RECOVER, [ball, catcher, recovery]);
    m.catch(goal, ball, recovery, m.context)
}

fn recover(m: &mut Machine) -> Next {
    let [ball, catcher, recovery] = m.arguments().map(Term::deref);
    // A catcher that is written for `catch/3` matches as it would there.
    for candidate in with_backtrace(m, ball).into_iter().chain([ball]) {
        let checkpoint = m.checkpoint();
        if m.unify(catcher, candidate) {
            m.commit(checkpoint);
            forget_backtrace(m);
            return m.call(recovery, m.context);
        }
        m.roll_back(checkpoint);
    }
    m.divert(Stop::Throw(ball))
}

/// An error with its backtrace in place of its culprit, which becomes the first frame.
fn with_backtrace(m: &mut Machine, ball: Term) -> Option<Term> {
    let [formal, context] = ball.as_struct(names::ERROR).filter(|_| stack_of(m, ball).is_none())?.map(Term::deref);
    let [culprit, message] = match context.is_var() {
        true => [m.new_var(), m.new_var()],
        false => context.as_struct(names::CONTEXT)?,
    };
    let culprit = m.expect_indicator(culprit, ModuleId::SYSTEM).ok();
    let callers = backtrace_of(m, ball);
    let calls = callers.iter().flat_map(|caller| std::iter::repeat_n(*caller, caller.times));
    let calls: Vec<Caller> = calls.take(DEPTH).collect();
    let mut stack = frames(m, &calls).ok()?;
    let innermost = calls.first().map(|caller| m.database.predicate(caller.predicate).functor);
    if let Some((module, functor)) = culprit.filter(|&(_, functor)| Some(functor) != innermost) {
        m.ensure_room(FRAME_CELLS + functor.arity()).ok()?;
        let indicator = m.indicator(functor);
        let indicator = m.qualified(module, indicator);
        let place = m.structure(names::CALL, [indicator]);
        let first = frame(m, calls.len() + 1, place, (module, functor));
        stack = m.cons(first, stack);
    }
    let stack = m.term("prolog_stack", &[stack]);
    let context = m.structure(names::CONTEXT, [stack, message]);
    Some(m.structure(names::ERROR, [formal, context]))
}

fn backtrace(m: &mut Machine) -> Next {
    let [limit, stack] = m.arguments().map(Term::deref);
    m.attempt(|m| {
        let limit = usize::try_from(m.expect_integer(limit)?).unwrap_or(0);
        let callers = current_callers(m, limit);
        let frames = frames(m, &callers)?;
        let unified = m.unify(stack, frames);
        Ok(m.proceed_if(unified))
    })
}

fn frames(m: &mut Machine, callers: &[Caller]) -> Fallible<Term> {
    let cells = |caller: &Caller| FRAME_CELLS + m.database.predicate(caller.predicate).functor.arity();
    let cells = callers.iter().map(cells).sum();
    m.ensure_room(cells)?;
    Ok(m.map_list(callers.iter().enumerate(), Term::NIL, |m, (depth, caller)| {
        let indicator = m.indicator_of(caller.predicate);
        let place = match caller.place.map(|place| place_term(m, place)) {
            Some(place) => m.term("pred_line", &[indicator, place]),
            None => m.structure(names::CALL, [indicator]),
        };
        let predicate = m.database.predicate(caller.predicate);
        let name = (predicate.module, predicate.functor);
        frame(m, callers.len() - depth, place, name)
    }))
}

fn frame(m: &mut Machine, level: usize, place: Term, (module, functor): (ModuleId, Functor)) -> Term {
    let goal = m.skeleton(functor);
    let goal = if matches!(module, ModuleId::USER | ModuleId::SYSTEM) { goal } else { m.qualified(module, goal) };
    m.term("frame", &[Term::count(level), place, goal])
}

fn list_kept_goals(m: &mut Machine) -> Next {
    let goals: Vec<Term> = kept_goals(m).collect();
    let goals = m.list(goals);
    let unified = m.heap.unify(m.arguments[0], goals);
    m.proceed_if(unified)
}

/// Whether a module has a predicate of its own for a goal, whose calls keep their goals.
fn keeps_goals(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (name, functor) = (m.expect_atom(arguments[0])?, m.expect_callable(arguments[1])?);
    let module = m.database.ensure_module(name);
    let predicate = m.database.visible(module, functor).map(|id| m.database.predicate(id));
    Ok(predicate.is_some_and(|predicate| predicate.module == module && predicate.keeps_goal))
}
