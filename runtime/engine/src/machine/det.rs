//! `det/1`. A call of such a predicate has a choice point under it, which notices its failure, and a frame after it,
//! which notices the choice points that it leaves.

use ferrolog_term::{Stop, Term, names};

use super::pruning::prune_to;
use super::{Machine, Next};
use crate::database::PredicateId;
use crate::flags::changed_flag;
use crate::hooks::Warning;

#[inline(never)]
fn exited(m: &mut Machine) -> Next {
    let [barrier, predicate] = m.pop_frame();
    if prune_to(m, barrier) {
        m.pop_choice();
        return m.proceed();
    }
    m.soft_cut(barrier);
    determinism_error(m, predicate, "nondet").map_or(m.proceed(), |stop| m.divert(stop))
}

fn failed(m: &mut Machine) -> Next {
    let [predicate] = m.restore();
    determinism_error(m, predicate, "fail").map_or(m.fail(), |stop| m.divert(stop))
}

/// Checks that the call which is about to be made succeeds exactly once.
pub(crate) fn expect_one_solution(m: &mut Machine, predicate: PredicateId) {
    // A last call shares the check of its caller, so that a loop runs in constant space.
    if m.continues_at(exited) {
        let frame = m.continuation;
        let [barrier, _] = m.pop_frame();
        m.continuation = frame;
        if barrier == m.barrier() {
            return;
        }
    }
    m.push_choice(failed, [predicate.to_term()]);
    m.push_frame(exited, [m.barrier(), predicate.to_term()]);
}

/// The error for a call that has ended as `observed`, unless the flag `determinism_error` asks for none.
#[cold]
fn determinism_error(m: &mut Machine, predicate: Term, observed: &str) -> Option<Stop> {
    let indicator = m.indicator_of(PredicateId::from_term(predicate));
    let [declared, observed, source] = ["det", observed, "property"].map(|word| m.atom(word));
    let formal = m.term("determinism_error", &[indicator, declared, observed, source]);
    let reason = m.new_var();
    let context = m.structure(names::CONTEXT, [indicator, reason]);
    let ball = m.structure(names::ERROR, [formal, context]);
    match changed_flag(m, "determinism_error").and_then(Term::as_atom).map(|action| m.atoms.name(action)) {
        Some("silent") => None,
        Some("warning") => (m.hooks.warn)(m, Warning::Error(ball)).err(),
        _ => Some(Stop::Throw(ball)),
    }
}
