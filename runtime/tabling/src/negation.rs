//! `tnot/1`, and the delay list.
//!
//! The negation of an incomplete table waits. It fails if the table gets a true answer. If its component runs out of
//! other work first, it is *delayed*: it succeeds, and is noted in the delay list. So is each use of an answer that has
//! conditions. An answer gets the delay list of its derivation as a condition, and [`crate::residual`] decides those
//! when the component is complete.
//!
//! An element of the list is `-(Table, Position, Template)` for an answer, or `-(Table)` for a negation.

use ferrolog_engine::database::{MetaArgument, ModuleId, Role};
use ferrolog_engine::machine::{delays, set_delays};
use ferrolog_engine::{Machine, Next};
use ferrolog_term::{Fallible, Stop, Term, names};

use crate::call::{Call, Goal, MODED, Request};
use crate::evaluation::{enter, suspend};
use crate::residual::{Condition, Literal};
use crate::space::check_space;
use crate::store::{TableId, Tables};

/// `tnot/1`.
pub(crate) fn tabled_negation(m: &mut Machine) -> Next {
    m.attempt(|m| {
        let (module, term) = m.strip_module(m.arguments[0], m.context);
        let Some(goal) = tabled_goal(m, module, term)? else {
            let indicator = m.expect_callable(term).map(|functor| m.indicator(functor))?;
            let error = m.permission_error("tnot", "non_tabled_procedure", indicator);
            return Err(m.with_reason(error, "not_exists/1 negates any goal"));
        };
        negate_goal(m, goal)
    })
}

/// `not_exists/1`: as `tnot/1`, for a goal that need be neither ground nor tabled.
pub(crate) fn not_exists(m: &mut Machine) -> Next {
    m.attempt(|m| {
        let (module, term) = m.strip_module(m.arguments[0], m.context);
        match tabled_goal(m, module, term)?.filter(|_| m.is_ground(term)) {
            Some(goal) => negate_goal(m, goal),
            None => Err(negate_whole(m, Goal { module, term })),
        }
    })
}

/// A goal as its predicate would get it, if that is tabled.
fn tabled_goal(m: &mut Machine, module: ModuleId, term: Term) -> Fallible<Option<Goal>> {
    let functor = m.expect_callable(term)?;
    let Some(id) = m.resolve(module, functor)?.filter(|&id| matches!(m.database.predicate(id).role, Role::Tabled(_)))
    else {
        return Ok(None);
    };
    let predicate = m.database.predicate(id);
    let (home, name, meta) = (predicate.module, predicate.functor.name(), predicate.meta.clone());
    let mut arguments: Vec<Term> = term.arguments().collect();
    for (argument, usage) in arguments.iter_mut().zip(meta.iter().flatten()) {
        if *usage != MetaArgument::Plain {
            *argument = m.qualify_argument(module, *argument)?;
        }
    }
    Ok(Some(Goal { module: home, term: m.compound(name, &arguments) }))
}

fn negate_goal(m: &mut Machine, goal: Goal) -> Fallible<Next> {
    let checkpoint = m.checkpoint();
    let call = Call::of(m, goal)?;
    if call.key.arguments().any(|part| part == MODED) {
        // The goal may bind a moded argument, so its table can have an answer although the goal has none.
        m.roll_back(checkpoint);
        return Err(negate_whole(m, goal));
    }
    m.commit(checkpoint);
    Ok(enter(m, call, |_| Request::Negation))
}

/// Goes on with the negation of the [`whole_call`] of a goal.
fn negate_whole(m: &mut Machine, goal: Goal) -> Stop {
    let whole = whole_call(m, goal);
    let negation = m.term("tnot", &[whole]);
    Stop::Call(m.qualified(ModuleId::SYSTEM, negation))
}

/// The call of `tabled_call/1` that has a table for a goal as it is, moded arguments included.
pub(crate) fn whole_call(m: &mut Machine, goal: Goal) -> Term {
    let goal = goal.qualified(m);
    m.term("tabled_call", &[goal])
}

/// Negates a table.
pub(crate) fn negate(m: &mut Machine, tables: &mut Tables, id: TableId) -> Fallible<Next> {
    let table = &tables[id];
    if table.has_true_answer() {
        // If it is incomplete, the failure depends on all that its component does.
        if !table.is_complete() {
            tables.merge_down_to(id);
        }
        return Ok(m.fail());
    }
    if !table.is_complete() {
        let consumer = suspend(m, tables, id, Term::NIL)?;
        tables.add_negation(id, consumer);
        return check_space(m, tables).map(|()| m.fail());
    }
    if table.answers.found() > 0 {
        delay_negation(m, tables, id);
    }
    Ok(m.proceed())
}

pub(crate) fn delay_negation(m: &mut Machine, tables: &mut Tables, id: TableId) {
    tables.has_delays = true;
    let delay = negation_delay(m, id);
    push_delay(m, delay);
}

#[cold]
pub(crate) fn delay_answer(m: &mut Machine, id: TableId, position: usize, template: Term) {
    let delay = answer_delay(m, id, position, template);
    push_delay(m, delay);
}

pub(crate) fn negation_delay(m: &mut Machine, id: TableId) -> Term {
    m.structure(names::MINUS, [id.to_term()])
}

pub(crate) fn answer_delay(m: &mut Machine, id: TableId, position: usize, template: Term) -> Term {
    m.structure(names::MINUS, [id.to_term(), Term::count(position), template])
}

fn push_delay(m: &mut Machine, delay: Term) {
    let older = delays(m);
    let longer = m.cons(delay, older);
    set_delays(m, longer);
}

/// The literal that an element of the delay list stands for.
pub(crate) fn literal_of(delay: Term) -> Option<Literal> {
    let mut numbers = delay.arguments().take(2).map(|part| Some(part).filter(|part| part.is_small_int()));
    let table = TableId::from_term(numbers.next()??);
    match numbers.next() {
        Some(position) => Some(Literal::Answer(table, position?.int_value() as usize)),
        None => Some(Literal::Negation(table)),
    }
}

/// The condition of the running derivation, in the order of its goals.
#[inline]
pub(crate) fn present_condition(m: &Machine, tables: &Tables) -> Condition {
    if !tables.has_delays {
        return Condition::default();
    }
    let mut literals: Vec<Literal> = delays(m).list_prefix().0.filter_map(literal_of).collect();
    literals.reverse();
    literals.into()
}
