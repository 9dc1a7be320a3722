//! Showing tables and delays to programs. `library(wfs)`, `library(tables)` and `library(increval)` are built on this.
//!
//! A program knows a table by a *handle*, which is the blob of a trie.

use ferrolog_engine::database::Role;
use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::{delays, set_delays};
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{BlobKind, Fallible, Solved, Term, names};

use crate::abolish::unifiable_tables;
use crate::call::{Call, Goal, goal_and_template, goal_of};
use crate::extension::with_tables;
use crate::forms::{load_form, unify_form};
use crate::graph::Validity;
use crate::incremental::catch_up;
use crate::negation::{answer_delay, literal_of, negation_delay};
use crate::residual::Literal;
use crate::store::{Standing, TableId, Tables};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("current_table(:,-)", current_table).does(Effects::READS_STATE),
    Builtin::det("$tables(:,-)", matching_tables).does(Effects::READS_STATE),
    Builtin::semidet("$tbl_table_status(+,-,?,?)", status).does(Effects::READS_STATE),
    Builtin::det("$table_answers(+,?)", answers).does(Effects::READS_STATE),
    Builtin::det("$delays(?)", |m, a| Ok(unify_delays(m, a[0]))).does(Effects::READS_STATE),
    Builtin::det("$set_delays(+)", replace_delays).does(Effects::STATE),
    Builtin::semidet("$delay_literal(+,?)", literal).does(Effects::READS_STATE),
    Builtin::semidet("$delay_conditions(+,?)", conditions).does(Effects::READS_STATE),
];

fn handle(m: &mut Machine, tables: &mut Tables, id: TableId) -> Term {
    let number = *tables[id].extras().handle.get_or_insert_with(|| m.new_blob_number());
    tables.handles.insert(number, id);
    BlobKind::Trie.term(number)
}

/// The table of a handle, unless it has been abolished.
fn table_of(tables: &Tables, handle: Term) -> Option<TableId> {
    let id = *tables.handles.get(&handle.blob_number(BlobKind::Trie)?)?;
    (tables[id].standing != Standing::Retired).then_some(id)
}

/// Whether a program is shown a listed table.
fn is_shown(tables: &Tables, id: TableId) -> bool {
    tables[id].progress.as_ref().is_none_or(|progress| !progress.is_subsumed)
}

/// `current_table/2`: the table of a variant of the goal, or of every goal if that is unbound.
fn current_table(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (goal, predicate) = Goal::resolve(m, arguments[0]);
    let is_tabled = predicate.is_some_and(|id| matches!(m.database.predicate(id).role, Role::Tabled(_)));
    let solutions = with_tables(m, |m, tables| -> Fallible<Vec<Term>> {
        let mut ids = Vec::new();
        if is_tabled {
            let copy = Goal { term: m.duplicate(goal.term, true), ..goal };
            Call::of(m, copy)?.canonicalise(m, &mut tables.form)?;
            tables.unpack();
            ids.extend(tables.find());
        } else if goal.term.is_var() || is_in_any_module(goal.term) {
            ids = tables.listed();
        }
        ids.retain(|&id| is_shown(tables, id));
        let mut solutions = Vec::new();
        for id in ids {
            let (own, handle) = (goal_of(m, &tables[id].call), handle(m, tables, id));
            if is_in_any_module(goal.term) {
                let own = own.qualified(m);
                solutions.push(m.cons(own, handle));
            } else if own.module == goal.module {
                solutions.push(m.cons(own.term, handle));
            }
        }
        Ok(solutions)
    })?;
    let pattern = m.cons(goal.term, arguments[1]);
    m.solutions(pattern, &solutions)
}

/// Whether a goal has a variable for its module.
fn is_in_any_module(goal: Term) -> bool {
    goal.as_struct::<2>(names::COLON).is_some_and(|[module, _]| module.deref().is_var())
}

/// `'$tables'(Goal, Handles)`: the tables that may unify with a goal. They are all the tables, if it names no predicate.
fn matching_tables(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (goal, predicate) = Goal::resolve(m, arguments[0]);
    let handles = with_tables(m, |m, tables| {
        let mut ids = match predicate.filter(|_| !is_in_any_module(goal.term)) {
            Some(predicate) => unifiable_tables(m, tables, predicate, goal.term),
            None => tables.listed(),
        };
        ids.retain(|&id| is_shown(tables, id));
        m.map_list(ids, Term::NIL, |m, id| handle(m, tables, id))
    });
    Ok(m.unify(arguments[1], handles))
}

/// A template under the name that programs see.
fn shown_template(m: &mut Machine, values: impl Iterator<Item = Term>) -> Term {
    m.term("ret", &Vec::from_iter(values))
}

/// `'$tbl_table_status'(Handle, Status, Goal, Template)`. The status is `incomplete`, `complete` or `invalid`.
fn status(m: &mut Machine, arguments: &[Term]) -> Solved {
    let found = with_tables(m, |m, tables| {
        catch_up(m, tables);
        let id = table_of(tables, arguments[0])?;
        let (goal, template) = goal_and_template(m, &tables[id].call)?;
        let node = tables[id].node;
        let status = match node {
            _ if !tables[id].is_complete() => "incomplete",
            Some(node) if tables.validity(id) != Validity::Valid && !tables.graph.revalidate(node) => "invalid",
            Some(_) | None => "complete",
        };
        Some([m.atom(status), goal.qualified(m), shown_template(m, template.arguments())])
    });
    Ok(found.is_some_and(|found| found.into_iter().zip(&arguments[1..]).all(|(found, &wanted)| m.unify(found, wanted))))
}

/// An answer as `ret(Values...)`, and its delay if it is conditional.
type ShownAnswer = (Term, Option<Term>);

/// The answers of the table of a handle.
pub(crate) fn answers_of(m: &mut Machine, handle: Term) -> Fallible<Option<Vec<ShownAnswer>>> {
    with_tables(m, |m, tables| {
        let Some(id) = table_of(tables, handle) else { return Ok(None) };
        let table = &tables[id];
        let Some((_, template)) = goal_and_template(m, &table.call) else { return Ok(None) };
        m.ensure_room(4 * table.size)?;
        let mut found = Vec::new();
        for (form, position) in std::iter::successors(table.answers.next(0), |&(_, at)| table.answers.next(at + 1)) {
            let values = load_form(m, form, template.arguments().len());
            let delay = table.is_conditional(position).then(|| answer_delay(m, id, position, Term::NIL));
            found.push((shown_template(m, values.into_iter()), delay));
        }
        Ok(Some(found))
    })
}

/// `'$table_answers'(Handle, Pairs)`: a pair `Answer-Delays` for each answer, where the list has one delay or none.
fn answers(m: &mut Machine, arguments: &[Term]) -> Solved {
    let found = answers_of(m, arguments[0])?.ok_or_else(|| m.existence_error("table", arguments[0]))?;
    let pairs = m.map_list(found, Term::NIL, |m, (answer, delay)| {
        let delays = m.list(delay);
        m.structure(names::MINUS, [answer, delays])
    });
    Ok(m.unify(arguments[1], pairs))
}

fn unify_delays(m: &mut Machine, wanted: Term) -> bool {
    let list = delays(m);
    m.unify(wanted, list)
}

fn replace_delays(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.expect_list(arguments[0])?;
    set_delays(m, arguments[0]);
    Ok(true)
}

/// `'$delay_literal'(Delay, Literal)`: `Module:Answer` or `tnot(Module:Goal)`. It fails if the table is gone.
fn literal(m: &mut Machine, arguments: &[Term]) -> Solved {
    let found = with_tables(m, |m, tables| {
        let literal = literal_of(arguments[0])?;
        let table = tables.all.get(literal.table()).filter(|table| table.standing != Standing::Retired)?;
        let (goal, template) = goal_and_template(m, &table.call)?;
        let goal = goal.qualified(m);
        let Literal::Answer(_, position) = literal else { return Some(m.term("tnot", &[goal])) };
        unify_form(m, table.answers.at(position)?, template.arguments());
        if let Some(used) = arguments[0].arguments().nth(2).filter(|&used| m.can_unify(used, template)) {
            m.unify(used, template);
        }
        Some(goal)
    });
    Ok(found.is_some_and(|found| m.unify(arguments[1], found)))
}

/// `'$delay_conditions'(Delay, Conditions)`: lists of delays, any of which makes an answer true. For a negation, each
/// has one answer of the negated table.
fn conditions(m: &mut Machine, arguments: &[Term]) -> Solved {
    let found = with_tables(m, |m, tables| {
        let literal = literal_of(arguments[0])?;
        let conditions = tables.all.get(literal.table())?.conditions()?;
        let alternatives = match literal {
            Literal::Answer(_, position) => conditions.get(&position)?.clone(),
            Literal::Negation(id) => {
                let mut positions: Vec<usize> = conditions.keys().copied().collect();
                positions.sort_unstable();
                positions.into_iter().map(|position| [Literal::Answer(id, position)].into()).collect()
            }
        };
        Some(m.map_list(alternatives, Term::NIL, |m, condition| {
            m.map_list(condition, Term::NIL, |m, literal| match literal {
                Literal::Answer(id, position) => answer_delay(m, id, position.min(u32::MAX as usize), Term::NIL),
                Literal::Negation(id) => negation_delay(m, id),
            })
        }))
    });
    Ok(found.is_some_and(|found| m.unify(arguments[1], found)))
}
