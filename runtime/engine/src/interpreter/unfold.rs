//! Running the clauses of a predicate as terms: those of a transparent predicate, and those that the tracer shows.
//!
//! Each goal of such a body is called by name, even one that is otherwise an instruction.

use ferrolog_term::{Term, names};

use super::solve::{NEXT_GOAL, PlainCaller};
use super::{push_transparent_body, run};
use crate::database::{Cursor, ModuleId, PredicateId};
use crate::form::running_body;
use crate::probes::{Event, note};
use crate::{Machine, Next};

/// Calls a predicate with clauses that the tracer stands in for, from [`Machine::context`].
pub fn enter_traced(m: &mut Machine, id: PredicateId) -> Next {
    m.callee = id;
    if let Err(stop) = m.prepare_call(id) {
        return m.conclude(Err(stop), id);
    }
    // A term has all its variables from the start, so a continuation that held it could not be called twice.
    if m.is_delimited() && !m.database.predicate(id).runs_in_callers_context() { run::enter(m) } else { unfold(m) }
}

/// Calls [`Machine::callee`] from [`Machine::context`].
pub(super) fn unfold(m: &mut Machine) -> Next {
    let (id, predicate) = (m.callee, m.database.predicate(m.callee));
    let context = if predicate.runs_in_callers_context() { m.context.to_term() } else { Term::NIL };
    let functor = predicate.functor;
    note(m, Event::Call(id, &[]));
    let head = m.heap.compound(functor.name(), &m.arguments[..functor.arity()]);
    let (cursor, body) = (m.candidates_for(id, head), m.new_var());
    try_clauses(m, cursor, [head, body, context])
}

/// The block of a choice point for the other clauses. It has saved the goal first.
#[inline(never)]
pub(crate) fn retry_unfolding(m: &mut Machine) -> Next {
    let (cursor, saved) = Cursor::restore_array(m);
    try_clauses(m, cursor, saved)
}

/// `context` is `[]` unless the predicate is transparent.
fn try_clauses(m: &mut Machine, cursor: Cursor, saved @ [_, body, context]: [Term; 3]) -> Next {
    let barrier = m.barrier();
    let Some(clause) = m.next_match(cursor, &saved, retry_unfolding) else { return m.fail() };
    // The body is reached by way of the driver, which first runs the goals that the head has woken.
    if clause.is_rule() {
        let is_foreign = clause.module != m.database.predicate(clause.predicate).module;
        let body = body.deref().as_struct(names::COLON).filter(|_| is_foreign).map_or(body, |[_, plain]| plain);
        let body = running_body(m, &clause, body.deref());
        if context == Term::NIL {
            m.push_frame(NEXT_GOAL, [body, barrier, clause.module.to_term(), Term::NIL]);
        } else {
            let modules = [clause.module, ModuleId::from_term(context)];
            push_transparent_body::<PlainCaller>(m, body, barrier, modules, Term::NIL);
        }
    }
    m.proceed()
}
