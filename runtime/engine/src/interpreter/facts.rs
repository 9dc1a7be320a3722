//! Calls of predicates that have only facts. These are matched as they are stored, so they need no code and no loop
//! of instructions.
//!
//! A choice point for the other facts is the one that the loop would push, so either can take it up.

use ferrolog_term::Term;

use super::run::retry_clause;
use crate::database::Cursor;
use crate::{Machine, Next};

/// Whether facts may be matched here: the loop has the profiler's probes and the occurs check.
#[inline(always)]
pub(super) fn are_plain(m: &Machine) -> bool {
    m.probes.is_none() && !m.database.checks_occurrence()
}

/// Calls [`Machine::callee`], which has no rules.
#[inline(never)]
pub(super) fn call(m: &mut Machine) -> Next {
    m.with_arguments(m.database.predicate(m.callee).functor.arity(), |m, arguments| {
        let mut cursor = m.candidates(m.callee, arguments);
        while let Some(fact) = cursor.next() {
            let checkpoint = m.checkpoint();
            if m.unify_with_fact(fact.term(), arguments) {
                match cursor.has_next() {
                    true => cursor.save(m, checkpoint, retry_clause, arguments),
                    false => m.commit(checkpoint),
                }
                return m.proceed();
            }
            m.roll_back(checkpoint);
        }
        m.fail()
    })
}

/// Tries the next clauses of the newest choice point for as long as they are facts. It stays where it is meanwhile.
#[inline(never)]
pub(super) fn retry(m: &mut Machine) -> Option<Next> {
    let words = std::ptr::from_mut(m.saved_words());
    // SAFETY: the words stay in place until another choice point is pushed, and unifying neither does that nor reads them.
    let (mut cursor, arguments) = Cursor::saved_in(unsafe { &*words });
    while cursor.is_at_fact() {
        let fact = cursor.next()?;
        m.rewind();
        if cursor.has_next() {
            // SAFETY: the cursor's words are apart from the arguments.
            cursor.update(unsafe { &mut *words.cast::<Term>().add(arguments.len()).cast() });
        } else {
            m.pop_choice();
        }
        if m.unify_with_fact(fact.term(), arguments) {
            return Some(m.proceed());
        } else if !cursor.has_next() {
            return Some(m.fail());
        }
    }
    None
}
