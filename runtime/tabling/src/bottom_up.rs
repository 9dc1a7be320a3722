//! Filling a new table by [bottom-up evaluation](ferrolog_datalog), in place of running its clauses.

use ferrolog_datalog::{Evaluation, Layout};
use ferrolog_engine::database::PredicateId;
use ferrolog_engine::{Machine, Next};
use ferrolog_term::Term;

use crate::call::Call;
use crate::extension::{TableStore, with_tables};
use crate::forms::FormSet;
use crate::graph::Source;
use crate::space::limit;
use crate::store::{Standing, TableId, Tables};

/// Whether to offer the call of a new table to the evaluator.
#[inline]
pub(crate) fn is_worth_offering(m: &mut Machine, tables: &Tables, id: TableId, call: Call) -> bool {
    let table = &tables[id];
    // A table that is filled so depends on all the facts, where resolution may read few for a call with bound arguments.
    let is_open = || call.key.arguments().all(Term::is_var);
    ferrolog_datalog::may_evaluate(m, table.predicate)
        && call.aggregation.is_none()
        && table.standing == Standing::Listed
        && (table.node.is_none() || is_open())
}

/// Fills the table of the newest generator and fails, or else runs its clauses. The arguments are the table, the goal
/// and the worker.
pub(crate) fn evaluate(m: &mut Machine) -> Next {
    let ([id, goal, worker], module) = (m.arguments(), m.context);
    let id = TableId::from_term(id);
    let (predicate, room) = with_tables(m, |m, tables| (tables[id].predicate, limit(m).saturating_sub(tables.bytes())));
    let has_tables = |m: &Machine, other: PredicateId| {
        let tables = m.extensions.get::<TableStore>().tables.as_ref();
        tables.is_some_and(|tables| tables.count_of(other) > usize::from(other == predicate))
    };
    let last_change = m.database.last_watched_change();
    match ferrolog_datalog::evaluate(m, predicate, goal.deref(), room, &has_tables) {
        // The handler of an interrupt may have changed the facts.
        Ok(Some(evaluation)) if m.database.last_watched_change() == last_change => {
            with_tables(m, |m, tables| fill(m, tables, id, evaluation));
            m.fail()
        }
        Ok(_) => m.call(worker, module),
        Err(stop) => m.divert(stop),
    }
}

fn fill(m: &Machine, tables: &mut Tables, id: TableId, evaluation: Evaluation) {
    tables.charge(id, evaluation.bytes() / size_of::<Term>());
    let Evaluation { cells, layout, count, reads } = evaluation;
    let ends = match layout {
        Layout::Fixed(_) => Vec::new(),
        Layout::Ends(ends) => ends,
    };
    tables[id].answers = FormSet::of(cells, count, ends).into();
    for read in reads.into_iter().filter(|&read| m.database.predicate(read).is_watched()) {
        tables.note_source(Source::Predicate(read));
    }
}
