//! Abolishing and invalidating tables.

use ferrolog_engine::database::{ModuleId, PredicateId, Role, TableOptions};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Fallible, Solved, Term};

use crate::audit::abandon_audits;
use crate::call::{Call, Goal, goal_of};
use crate::catalogue;
use crate::extension::{TableStore, with_tables};
use crate::graph::{Source, Validity};
use crate::incremental::{catch_up, note_change};
use crate::negation::whole_call;
use crate::patterns::PatternIndex;
use crate::space::sweep_if_due;
use crate::store::{Table, TableId, Tables};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("abolish_all_tables", all_tables).does(Effects::STATE),
    Builtin::det("abolish_private_tables", all_tables).does(Effects::STATE),
    Builtin::det("abolish_shared_tables", all_tables).does(Effects::STATE),
    Builtin::det("abolish_module_tables(+)", module_tables).does(Effects::STATE),
    Builtin::det("abolish_table_subgoals(:)", table_subgoals).does(Effects::STATE),
    Builtin::det("abolish_nonincremental_tables", nonincremental_tables).does(Effects::STATE),
    Builtin::det("abolish_nonincremental_tables(+)", nonincremental_tables).does(Effects::STATE),
    Builtin::det("abolish_monotonic_tables", monotonic_tables).does(Effects::STATE),
    Builtin::det("incr_invalidate_calls(:)", invalidate_calls).does(Effects::STATE),
];

/// Does `work`, which abolishes tables, if there have ever been any.
fn abolishing(m: &mut Machine, work: impl FnOnce(&mut Machine, &mut Tables)) {
    if m.extensions.find::<TableStore>().is_some() {
        with_tables(m, |m, tables| {
            work(m, tables);
            sweep_if_due(m, tables);
        });
    }
}

fn abolish_if(m: &mut Machine, is_doomed: impl Fn(&Machine, &Table) -> bool) -> Solved {
    abolishing(m, |m, tables| tables.abolish_if(|table| is_doomed(m, table)));
    Ok(true)
}

/// Abolishes every table, after a change to clauses that any of them may have come from.
pub(crate) fn abolish_all(m: &mut Machine) {
    abolishing(m, |_, tables| {
        tables.clear_memo();
        tables.abolish_if(|_| true);
    });
}

/// Abolishes the tables that do not follow changes, and invalidates the incremental ones that have used such a table.
pub(crate) fn abolish_untracked(m: &mut Machine) {
    abolishing(m, |_, tables| {
        if std::mem::take(&mut tables.has_plain_tables) {
            tables.clear_memo();
            tables.abolish_if(|table| table.node.is_none());
            tables.graph.note_plain_tables_abolished();
        }
    });
}

/// Abolishes the tables whose generators or audits have just lost their choice points.
pub(crate) fn abandon(m: &mut Machine) {
    let is_evaluating = |store: &TableStore| store.tables.as_ref().is_some_and(|tables| !tables.evaluation.is_idle());
    if m.extensions.find::<TableStore>().is_some_and(is_evaluating) {
        abolishing(m, |m, tables| {
            if tables.abandon(|choice| m.is_removed(choice)) | abandon_audits(tables, |choice| m.is_removed(choice)) {
                // Whoever catches the exception depends on what those tables have read.
                tables.note_source(Source::Anything);
            }
        });
    }
}

/// The listed tables of a predicate whose goals unify with `pattern`, oldest first.
pub(crate) fn unifiable_tables(
    m: &mut Machine,
    tables: &mut Tables,
    predicate: PredicateId,
    pattern: Term,
) -> Vec<TableId> {
    let candidates = catalogue::search(m, tables, predicate, pattern, PatternIndex::unifiable);
    let unifies = |&id: &TableId| {
        let checkpoint = m.checkpoint();
        let goal = goal_of(m, &tables[id].call);
        let unifies = m.can_unify(goal.term, pattern);
        m.roll_back(checkpoint);
        unifies
    };
    candidates.into_iter().filter(unifies).collect()
}

/// Abolishes the tables of a predicate whose goals unify with `pattern`.
pub(crate) fn abolish_matching(m: &mut Machine, predicate: PredicateId, pattern: Term) {
    abolishing(m, |m, tables| {
        unifiable_tables(m, tables, predicate, pattern).into_iter().for_each(|id| tables.abolish(id))
    });
}

fn all_tables(m: &mut Machine, _: &[Term]) -> Solved {
    abolish_all(m);
    Ok(true)
}

fn module_tables(m: &mut Machine, arguments: &[Term]) -> Solved {
    let name = m.expect_atom(arguments[0])?;
    let module = m.database.find_module(name);
    abolish_if(m, |m, table| Some(m.database.predicate(table.predicate).module) == module)
}

fn table_subgoals(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, term) = m.strip_module(arguments[0], m.context);
    let functor = m.expect_callable(term)?;
    // It may be a library's, which this module has never called.
    if let Some(predicate) = m.resolve(module, functor)? {
        let pattern = m.head_for(predicate, term);
        abolish_matching(m, predicate, pattern);
        abolish_negations(m, predicate, pattern)?;
    }
    Ok(true)
}

/// Abolishes the tables through which `tnot/1` has negated the goals of a moded predicate that unify with `pattern`.
fn abolish_negations(m: &mut Machine, predicate: PredicateId, pattern: Term) -> Fallible<()> {
    let (module, functor) = (m.database.predicate(predicate).module, m.database.predicate(predicate).functor);
    let general = Goal { module, term: m.skeleton(functor) };
    let is_tabled = matches!(m.database.predicate(predicate).role, Role::Tabled(_));
    if is_tabled && Call::of(m, general)?.aggregation.is_some() {
        let whole = whole_call(m, Goal { module, term: pattern });
        let functor = m.expect_callable(whole)?;
        m.resolve(ModuleId::SYSTEM, functor)?.into_iter().for_each(|id| abolish_matching(m, id, whole));
    }
    Ok(())
}

/// `abolish_nonincremental_tables/0,1`. An incomplete table is an error, unless an option says to skip it.
fn nonincremental_tables(m: &mut Machine, arguments: &[Term]) -> Solved {
    let skip = m.atom("skip");
    let skip = m.term("on_incomplete", &[skip]);
    let options = arguments.first().map_or(Term::NIL, |options| options.deref());
    // XSB takes one option without a list.
    let options = if options.functor() == skip.functor() { m.list([options]) } else { options };
    let skips = m.expect_list(options)?.any(|option| m.identical(option, skip));
    let incomplete = with_tables(m, |m, tables| {
        let (_, table) = tables.all.iter().find(|(_, table)| table.node.is_none() && !table.is_complete() && !skips)?;
        Some(goal_of(m, &table.call).qualified(m))
    });
    match incomplete {
        Some(goal) => Err(m.permission_error("abolish", "incomplete_table", goal)),
        None => abolish_if(m, |m, table| (table.node.is_none() || is_of_any_goal(m, table)) && table.is_complete()),
    }
}

/// Whether a table is one of `tabled_call/1`. That is incremental, although the goal that it calls need not be.
fn is_of_any_goal(m: &Machine, table: &Table) -> bool {
    let predicate = m.database.predicate(table.predicate);
    m.database.module(predicate.module).is_library && m.atoms.name(predicate.functor.name()) == "tabled_call"
}

fn monotonic_tables(m: &mut Machine, _: &[Term]) -> Solved {
    abolish_if(m, |m, table| m.database.predicate(table.predicate).table_options.contains(TableOptions::MONOTONIC))
}

/// `incr_invalidate_calls/1`: the incremental tables whose goals, or whose calls of a watched predicate, unify with a goal.
fn invalidate_calls(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (goal, predicate) = Goal::resolve(m, arguments[0]);
    m.expect_callable(goal.term)?;
    let Some(predicate) = predicate else { return Ok(true) };
    let pattern = m.duplicate(goal.term, false);
    abolishing(m, |m, tables| {
        catch_up(m, tables);
        note_change(m, tables, m.database.home(predicate), pattern);
        tables.graph.note_some_change();
        for id in unifiable_tables(m, tables, predicate, pattern) {
            tables[id].node.into_iter().for_each(|node| tables.graph.invalidate(node, Validity::Stale));
        }
    });
    Ok(true)
}
