//! `det/1`, `$/0` and `$/1`. A call that they check has a choice point under it, which notices its failure, and a frame after it,
//! which notices the choice points that it leaves.

use ferrolog_term::{Stop, Term, names};

use super::pruning::prune_to;
use super::{Machine, Next};
use crate::backtrace::{Mark, mark};
use crate::database::{ModuleId, PredicateId};
use crate::flags::changed_flag;
use crate::hooks::Warning;

#[inline(never)]
pub(super) fn exited(m: &mut Machine) -> Next {
    let [barrier, subject] = m.pop_frame();
    if prune_to(m, barrier) {
        m.pop_choice();
        return m.proceed();
    }
    m.soft_cut(barrier);
    determinism_error(m, subject, "nondet").map_or(m.proceed(), |stop| m.divert(stop))
}

#[inline(never)]
pub(super) fn failed(m: &mut Machine) -> Next {
    let [subject] = m.restore();
    determinism_error(m, subject, "fail").map_or(m.fail(), |stop| m.divert(stop))
}

/// Calls `goal`, and checks that it succeeds exactly once. An error shows `culprit`, and the `source` of the check.
pub fn call_deterministically(m: &mut Machine, [goal, culprit, source]: [Term; 3], module: ModuleId) -> Next {
    let subject = m.cons(culprit, source);
    expect_one_solution(m, subject);
    m.call(goal, module)
}

/// Checks that the call which is about to be made succeeds exactly once. The `subject` is the number of a predicate
/// that is declared `det`, or else the list cell `[Culprit|Source]`.
pub(crate) fn expect_one_solution(m: &mut Machine, subject: Term) {
    // A last call shares the check of its caller, so that a loop runs in constant space.
    if m.continues_at(exited) {
        let frame = m.continuation;
        let [barrier, _] = m.pop_frame();
        m.continuation = frame;
        if barrier == m.barrier() {
            return;
        }
    }
    m.push_choice(failed, [subject]);
    m.push_frame(exited, [m.barrier(), subject]);
}

/// The error for a call that has ended as `observed`, unless the flag `determinism_error` asks for none.
#[cold]
fn determinism_error(m: &mut Machine, subject: Term, observed: &str) -> Option<Stop> {
    let [culprit, source] =
        subject.as_cons().unwrap_or_else(|| [m.indicator_of(PredicateId::from_term(subject)), m.atom("property")]);
    let [declared, observed, goal] = ["det", observed, "goal"].map(|word| m.atom(word));
    let formal = m.term("determinism_error", &[culprit, declared, observed, source]);
    let (indicator, reason) = (if source == goal { m.new_var() } else { culprit }, m.new_var());
    let context = m.structure(names::CONTEXT, [indicator, reason]);
    let ball = m.structure(names::ERROR, [formal, context]);
    match changed_flag(m, "determinism_error").and_then(Term::as_atom).map(|action| m.atoms.name(action)) {
        Some("silent") => None,
        Some("warning") => (m.hooks.warn)(m, Warning::Error(ball)).err(),
        _ => {
            mark(m, Mark::Unknown, Term::NIL);
            Some(Stop::Throw(ball))
        }
    }
}
