//! Calls of predicates that have only facts. These are matched as they are stored, so they need no code and no
//! registers of the interpreter.

use super::run::retry_clause;
use crate::database::Cursor;
use crate::{Machine, Next};

/// Whether facts may be matched here, and not by the loop that has the profiler's probes and the occurs check.
#[inline(always)]
pub(super) fn are_plain(m: &Machine) -> bool {
    m.probes.is_none() && !m.database.checks_occurrence()
}

/// Calls [`Machine::callee`], which has no rules.
#[inline(never)]
pub(super) fn call(m: &mut Machine) -> Next {
    let predicate = m.database.predicate(m.callee);
    let arity = predicate.functor.arity();
    if predicate.is_watched() {
        note_call(m, arity);
    }
    let mut cursor = m.database.unwatched_candidates(m.callee, &m.arguments[..arity]);
    while let Some(fact) = cursor.next() {
        let checkpoint = m.here();
        if cursor.has_next() {
            m.checkpoint();
        }
        if m.heap.unify_with_fact(fact.term(), &m.arguments[..arity]) {
            if cursor.has_next() {
                cursor.save_with(m, checkpoint, retry, arity, |m, position| m.arguments[position]);
            }
            return m.go_on(m.proceed());
        } else if cursor.has_next() {
            m.roll_back(checkpoint);
        }
    }
    m.go_on(m.fail())
}

#[inline(never)]
fn note_call(m: &mut Machine, arity: usize) {
    let id = m.callee;
    m.with_arguments(arity, |m, arguments| (m.hooks.tabling.note_call)(m, id, arguments));
}

/// The block of a choice point for the other facts. No rule that has been added since is visible to its cursor.
#[inline(never)]
pub(crate) fn retry(m: &mut Machine) -> Next {
    if !are_plain(m) {
        return retry_clause(m);
    }
    let older = m.barrier_before_newest();
    while m.barrier() != older {
        let (fact, arguments) = Cursor::retry(m);
        if fact.is_some_and(|fact| m.unify_with_fact(fact.term(), arguments)) {
            return m.go_on(m.proceed());
        }
    }
    m.go_on(m.fail())
}
