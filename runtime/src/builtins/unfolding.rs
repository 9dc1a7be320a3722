//! Running a predicate with each clause body rewritten first, for meta-interpreters that must respect cuts.

use super::Builtin;
use crate::database::{Cursor, Definition, MetaArgument, ModuleId, PredicateId, Role};
use crate::effects::Effects;
use crate::term::names;
use crate::{Fallible, Machine, Next, Solved, Term};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("$unfoldable(:,?)", unfoldable).does(Effects::READS_CLAUSES),
    Builtin::control("$unfold(:,2)", |m| m.attempt(unfold)).does(Effects::READS_CLAUSES),
];

/// The predicate that a goal calls, if it is made of clauses that say all that it does, and the goal's two parts.
fn defined_by_clauses(m: &mut Machine, goal: Term) -> Fallible<Option<(PredicateId, ModuleId, Term)>> {
    let (module, goal) = m.strip_module(goal, m.context);
    let functor = m.expect_head(goal)?;
    let found = m.resolve(module, functor)?.filter(|&id| {
        let predicate = m.database.predicate(id);
        matches!(predicate.definition, Definition::Clauses) && predicate.role == Role::Plain && !m.is_built_in(id)
    });
    Ok(found.map(|id| (id, module, goal)))
}

/// `'$unfoldable'(Goal, Call)`: `Call` is the goal as its clauses see it, with its meta arguments qualified.
fn unfoldable(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some((id, module, goal)) = defined_by_clauses(m, arguments[0])? else { return Ok(false) };
    let mut parts: Vec<Term> = goal.arguments().collect();
    for (part, _) in parts.iter_mut().zip(m.meta_arguments(id)).filter(|(_, usage)| *usage != MetaArgument::Plain) {
        *part = m.qualified(module, *part);
    }
    let call = m.compound(m.database.predicate(id).functor.name(), &parts);
    let call = m.qualified(module, call);
    Ok(m.unify(call, arguments[1]))
}

/// `'$unfold'(Goal, Rewrite)`: for each clause that matches, `call(Rewrite, Module:Body, New)` and then `New`, whose
/// cuts cut the clauses.
fn unfold(m: &mut Machine) -> Fallible<Next> {
    let [goal, rewrite] = m.arguments();
    let Some((id, _, head)) = defined_by_clauses(m, goal)? else { return Ok(m.fail()) };
    let saved = [head, m.new_var(), m.qualified(m.context, rewrite)];
    let cursor = m.candidates_for(id, head);
    Ok(search(m, cursor, saved))
}

fn search(m: &mut Machine, cursor: Cursor, saved: [Term; 3]) -> Next {
    fn retry(m: &mut Machine) -> Next {
        let (cursor, saved) = Cursor::restore(m);
        search(m, cursor, [saved[0], saved[1], saved[2]])
    }
    let barrier = m.barrier();
    let Some(clause) = m.next_match(cursor, &saved, retry, false) else { return m.fail() };
    let (body, rewritten) = (m.qualified(clause.module, saved[1]), m.new_var());
    m.push_frame(run_rewritten, [rewritten, barrier]);
    let goal = m.structure(names::CALL, [saved[2], body, rewritten]);
    m.call_later(goal, ModuleId::SYSTEM)
}

fn run_rewritten(m: &mut Machine) -> Next {
    let [body, barrier] = m.pop_frame();
    match m.prepare_body(body) {
        Ok(body) => m.solve(body, barrier, ModuleId::SYSTEM),
        Err(stop) => m.divert(stop),
    }
}
