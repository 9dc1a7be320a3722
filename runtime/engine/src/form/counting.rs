//! Counting inferences, in the programs that ask for them.
//!
//! Counting starts when a clause or a goal that spells `statistics(inferences, _)` is read, or else when the count is
//! first asked for. From then on a rule is run, or compiled, with a counting goal before each of its calls:
//!
//! ```text
//! size([_|T], N) :- size(T, M), N is M + 1.        size([_|T], N) :- '$$count', size(T, M), N is M + 1.
//! ```
//!
//! The compiler keeps that goal as it does any effect, so the count is the same however the program runs.

use std::ops::ControlFlow;

use ferrolog_term::{Functor, Lists, StoredTerm, Term, names};

use super::{Control, TypeTest};
use crate::Machine;
use crate::arithmetic::Comparison;
use crate::builtin::Goals;
use crate::database::{Clause, Database, Definition, ModuleId};

const STATISTICS: Functor = Functor::new(names::STATISTICS, 2);

/// Whether a stored term holds `statistics(inferences, _)`, or `call_time/2,3`, which asks the same.
pub(crate) fn asks_for_inferences(term: &StoredTerm) -> bool {
    term.has_part(STATISTICS, names::INFERENCES)
        || [2, 3].iter().any(|&arity| term.has_functor(Functor::new(names::CALL_TIME, arity)))
}

/// Whether a goal is one that becomes an instruction, and so is no inference.
fn is_instruction(functor: Functor) -> bool {
    match (functor.name(), functor.arity()) {
        (names::TRUE | names::FAIL | names::FALSE | names::CUT, 0) => true,
        (names::EQUALS | names::NOT_UNIFIABLE | names::IDENTICAL | names::NOT_IDENTICAL | names::IS, 2) => true,
        (name, 2) => Comparison::ALL.iter().any(|known| known.0 == name),
        (name, 1) => TypeTest::named(name, Lists::Reserved).is_some(),
        _ => false,
    }
}

/// Starts to count inferences if a goal asks for them.
pub fn count_if_asked_by(m: &mut Machine, goal: Term) {
    let asks = |part: Term| part.has_functor(STATISTICS) && part.arguments().next() == Some(names::INFERENCES.into());
    if m.walk(goal, |part| if asks(part) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }).is_break() {
        m.database.start_counting();
    }
}

/// A new copy of the head and the body of a clause, as they are to run.
pub fn running_form(m: &mut Machine, clause: &Clause) -> [Term; 2] {
    let [head, body] = clause.load(m);
    [head, running_body(m, clause, body)]
}

/// A copy of the body of a clause, as it is to run.
pub(crate) fn running_body(m: &mut Machine, clause: &Clause, body: Term) -> Term {
    let body = super::guards::with_guards(m, clause, body);
    let is_counted = m.database.is_counting() && is_written_out(m, clause);
    if is_counted { with_counting(m, body, clause.module) } else { body }
}

/// Whether a clause is a program's or a library's own. What the system makes of one has been counted in that one,
/// and a built-in or a lambda expression counts as one call, whatever it is made of.
fn is_written_out(m: &Machine, clause: &Clause) -> bool {
    let predicate = m.database.predicate(clause.predicate);
    let is_lambda = m.atoms.name(m.database.module(predicate.module).name) == "yall";
    (clause.place.is_some() || predicate.dynamic) && !m.is_built_in(clause.predicate) && !is_lambda
}

fn with_counting(m: &mut Machine, body: Term, module: ModuleId) -> Term {
    let result = m.new_var();
    let mut waiting = vec![(body, module, result)];
    while let Some((goal, module, hole)) = waiting.pop() {
        let (home, plain) = m.strip_module(goal, module);
        let Some(functor) = plain.functor().filter(|&functor| !is_instruction(functor)) else {
            m.unify(hole, goal);
            continue;
        };
        let mut arguments: Vec<Term> = plain.arguments().collect();
        for position in goal_positions(&m.database, home, functor) {
            let hole = m.new_var();
            waiting.push((std::mem::replace(&mut arguments[position], hole), home, hole));
        }
        let mut goal = m.compound(functor.name(), &arguments);
        if Control::named(functor).is_none() && functor != Functor::new(names::NOT_PROVABLE, 1) {
            goal = m.structure(names::COMMA, [names::COUNT.into(), goal]);
        }
        let goal = if home == module { goal } else { m.qualified(home, goal) };
        m.unify(hole, goal);
    }
    result.deref()
}

/// The positions of the arguments that a built-in runs as goals, and does nothing else with.
fn goal_positions(database: &Database, module: ModuleId, functor: Functor) -> Vec<usize> {
    match database.visible(module, functor).map(|id| database.predicate(id).definition) {
        Some(Definition::Builtin(builtin)) if builtin.is_pure() || builtin.goals != Goals::Inspected => {
            builtin.modes().enumerate().filter(|&(_, mode)| mode == '0').map(|(position, _)| position).collect()
        }
        _ => Vec::new(),
    }
}
