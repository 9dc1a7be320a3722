//! Delimited continuations, references to choice points, and checks of determinism.

use ferrolog_engine::builtin::Goals;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::{
    call_continuation, call_deterministically, current_choice, cut_to_choice, is_deterministic, parent_choice, reset,
    shift,
};
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::{Solved, Term, names};

/// Looking at the continuation or the choice points.
const LOOKING: Effects = Effects::READS_STATE.and(Effects::SEES_CHOICES);

// Those that look at choice points are blocks, so that compiled code has pushed every one that it owes by then.
pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::control("reset(0,?,?)", |m| reset(m, m.arguments(), m.context)).pure(),
    Builtin::control("shift(?)", shift_ball::<false>).does(Effects::STATE),
    Builtin::control("shift_for_copy(?)", shift_ball::<true>).does(Effects::STATE),
    Builtin::control("call_continuation(+)", |m| m.attempt(|m| call_continuation(m, m.arguments[0].deref())))
        .does(Effects::UNKNOWN),
    Builtin::control("prolog_current_choice(-)", current).at_most_once().does(LOOKING),
    Builtin::control("prolog_cut_to(+)", cut_to).at_most_once().does(LOOKING.and(Effects::STATE)),
    Builtin::semidet("prolog_choice_attribute(+,+,-)", attribute).does(LOOKING),
    Builtin::det("deterministic(-)", |m, a| deterministic(m, &[m.barrier(), a[0]])).does(LOOKING),
    Builtin::det("$$deterministic(+,-)", deterministic).does(LOOKING),
    Builtin::det("$", |_, _| Ok(true)).does(Effects::SEES_CHOICES),
    Builtin::control("$(0)", checked_goal).does(Effects::SEES_CHOICES),
    Builtin::control("$$det(0,@,@)", |m| call_deterministically(m, m.arguments(), m.context))
        .does(Effects::SEES_CHOICES)
        .with(Goals::Run { kept: 1 }),
];

fn shift_ball<const IS_FOR_COPY: bool>(m: &mut Machine) -> Next {
    m.attempt(|m| shift(m, m.arguments[0].deref(), IS_FOR_COPY))
}

fn current(m: &mut Machine) -> Next {
    let unified = m.heap.unify(m.arguments[0], current_choice(m));
    m.proceed_if(unified)
}

fn cut_to(m: &mut Machine) -> Next {
    m.attempt(|m| cut_to_choice(m, m.arguments[0].deref()).map(|()| m.proceed()))
}

fn attribute(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (parent, key) = (parent_choice(m, arguments[0])?, m.expect_atom(arguments[1])?);
    match m.atoms.name(key) {
        "parent" => Ok(parent.is_some_and(|parent| m.unify(arguments[2], parent))),
        "frame" | "type" | "pc" | "clause" | "size" => Err(m.not_implemented("choice_attribute", arguments[1])),
        _ => Err(m.domain_error("key", arguments[1])),
    }
}

fn deterministic(m: &mut Machine, arguments: &[Term]) -> Solved {
    let answer = if is_deterministic(m, arguments[0]) { names::TRUE } else { names::FALSE };
    Ok(m.unify(arguments[1], answer.into()))
}

fn checked_goal(m: &mut Machine) -> Next {
    let ([goal], source) = (m.arguments(), m.atom("goal"));
    call_deterministically(m, [goal, goal, source], m.context)
}
