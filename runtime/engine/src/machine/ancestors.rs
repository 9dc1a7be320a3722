//! The goals of running calls, for `prolog_frame_attribute(Frame, parent_goal, Goal)`.
//!
//! A frame does not keep the arguments of its call. So a rule that spells out such a question marks the predicate that it
//! asks about, and each call of that predicate then has a frame under it that holds its goal. No other call pays for it.

use std::ops::ControlFlow;

use ferrolog_term::{Functor, StoredTerm, Term, names};

use super::{Machine, Next, waiting_at};
use crate::database::{ModuleId, PredicateId};

const QUESTION: Functor = Functor::new(names::FRAME_ATTRIBUTE, 3);

/// The frame that holds a goal, with the module of its predicate.
#[inline(never)]
pub(super) fn exited(m: &mut Machine) -> Next {
    let [goal] = m.pop_frame();
    // This also keeps the linker from merging it with another block that only pops its frame.
    assert!(goal.has_functor(Functor::new(names::COLON, 2)), "a goal is kept with its module");
    m.proceed()
}

/// Marks the predicates of `module` whose goals the `body` of a new rule asks for.
pub(crate) fn note_questions(m: &mut Machine, rule: &StoredTerm, body: Term, module: ModuleId) {
    if !rule.has_functor(QUESTION) {
        return;
    }
    let mut asked = Vec::new();
    let _ = m.walk(body, |part| {
        if let Some([_, key, pattern]) = part.as_struct(names::FRAME_ATTRIBUTE)
            && key.deref() == names::PARENT_GOAL.into()
        {
            asked.extend(pattern.deref().functor().filter(|functor| functor.name() != names::COLON));
        }
        ControlFlow::<()>::Continue(())
    });
    for functor in asked {
        let id = m.database.entry(module, functor);
        m.database.update(id, |predicate| predicate.keeps_goal = true);
    }
}

/// Keeps the goal of the call of `id` that is about to be made, until it exits.
pub(crate) fn keep_goal(m: &mut Machine, id: PredicateId) {
    let predicate = m.database.predicate(id);
    let (functor, module) = (predicate.functor, m.database.module(predicate.module).name);
    let goal = m.heap.compound(functor.name(), &m.arguments[..functor.arity()]);
    let goal = m.structure(names::COLON, [module.into(), goal]);
    m.push_frame(exited, [goal]);
}

/// The goals that are being kept, innermost first.
pub fn kept_goals(m: &Machine) -> impl Iterator<Item = Term> + use<> {
    waiting_at(m, exited)
}
