//! Checking answers that a cut or a negation may have made wrong.
//!
//! A call that waits for an incomplete table fails for the time being. So `\+ Goal` succeeds, an else branch runs, and so
//! do the clauses after one with a cut. If the call is resumed later and reaches that cut, those alternatives should not
//! have run. Often that has done no harm, as when a ground call is true either way.
//!
//! So its table is only *doubtful*. When the component is complete, the clauses of each doubtful table run once more,
//! into a hidden *witness*. Now every call has all its answers at once, and cuts mean what they always do. If the witness
//! has other answers, the component is abolished and the call raises an error.

use ferrolog_engine::machine::Barrier;
use ferrolog_engine::{Machine, Next};
use ferrolog_term::{Fallible, Stop};

use crate::call::{Call, Request, goal_of};
use crate::evaluation::{deliver, generate};
use crate::extension::{tabling_step, with_tables};
use crate::graph::{Source, Validity};
use crate::store::{TableId, Tables};

/// The audit of one component.
pub(crate) struct Audit {
    /// The choice point that takes it on.
    choice: Barrier,
    /// The serial number of the component's leader.
    since: u64,
    doubtful: Vec<TableId>,
    /// The table that is being checked, and its witness.
    current: Option<[TableId; 2]>,
}

/// The alternative into which a consumer fails after it has cut. It has saved the consumer's owner.
pub(crate) fn note_cut(m: &mut Machine) -> Next {
    let [owner] = m.restore();
    with_tables(m, |_, tables| tables.progress(TableId::from_term(owner)).is_doubtful = true);
    m.fail()
}

/// Audits the doubtful tables of a component, and then serves a request for its leader.
#[cold]
pub(crate) fn begin_audit(
    m: &mut Machine,
    tables: &mut Tables,
    leader: TableId,
    doubtful: Vec<TableId>,
    request: Request,
) -> Next {
    let request = request.to_term(m);
    m.push_choice(next_check, [leader.to_term(), request]);
    tables.evaluation.audits.push(Audit { choice: m.barrier(), since: tables[leader].serial, doubtful, current: None });
    m.fail()
}

/// The alternative that compares one witness, and starts the next.
pub(crate) fn next_check(m: &mut Machine) -> Next {
    m.rewind();
    let (leader, request) = (TableId::from_term(m.saved_words()[0]), Request::from_term(m.saved_words()[1]));
    tabling_step(m, |m, tables| {
        if let Some([id, witness]) = newest(tables).current.take() {
            compare(m, tables, id, witness)?;
        }
        while let Some(id) = newest(tables).doubtful.pop() {
            // If the evaluation has abolished or invalidated the table, the witness would start it again.
            if tables.is_listed(id) && tables.validity(id) == Validity::Valid {
                return start_witness(m, tables, id);
            }
        }
        tables.evaluation.audits.pop();
        m.pop_choice();
        deliver(m, tables, leader, request)
    })
}

fn newest(tables: &mut Tables) -> &mut Audit {
    tables.evaluation.audits.last_mut().expect("an audit lasts as long as its choice point")
}

fn start_witness(m: &mut Machine, tables: &mut Tables, id: TableId) -> Fallible<Next> {
    // The witness may take branches that the evaluation did not, and the graph does not hear what those read.
    if let Some(node) = tables[id].node {
        tables.graph.add_source(node, usize::MAX, Source::Anything);
    }
    let goal = goal_of(m, &tables[id].call);
    let call = Call::of(m, goal)?;
    let template = call.canonicalise(m, &mut tables.form)?;
    let witness = tables.make(tables[id].predicate);
    tables.open(witness, m.bags.depth());
    newest(tables).current = Some([id, witness]);
    Ok(generate(m, tables, witness, (call, template), Request::Nothing))
}

fn compare(m: &mut Machine, tables: &mut Tables, id: TableId, witness: TableId) -> Result<(), Stop> {
    let pair = tables.all.get(id).zip(tables.all.get(witness));
    let unsound =
        pair.filter(|(table, witness)| !witness.is_complete() || !table.answers.is_same_set(&witness.answers));
    if let Some((table, _)) = unsound {
        let goal = goal_of(m, &table.call).qualified(m);
        let error = m.permission_error("prune", "incomplete_table", goal);
        let reason =
            "a cut or `\\+` after a recursive call makes its answers unsound; remove the cut, or negate with tnot/1";
        return Err(m.with_reason(error, reason));
    }
    tables.abolish(witness);
    Ok(())
}

/// Abolishes the tables of the audits whose choice points an exception has removed. Says whether there were any.
pub(crate) fn abandon_audits(tables: &mut Tables, is_removed: impl Fn(Barrier) -> bool) -> bool {
    let lost = std::iter::from_fn(|| tables.evaluation.audits.pop_if(|audit| is_removed(audit.choice)));
    let Some(oldest) = lost.last() else { return false };
    tables.abolish_if(|table| table.serial >= oldest.since);
    true
}
