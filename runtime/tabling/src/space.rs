//! The limit on the memory of tables, and the freeing of abolished ones.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{PredicateId, TableOptions};
use ferrolog_term::{Fallible, Stop, Term};
use rustc_hash::FxHashMap;

use crate::audit::next_check;
use crate::call::goal_and_template;
use crate::catalogue;
use crate::evaluation::next_answer;
use crate::store::{TableId, Tables};
use crate::subsumption::{match_call, next_match};

/// So many of the oldest and of the newest tables of a predicate are compared, to see whether subsumption would help.
const SAMPLE: usize = 32;

/// Frees the abolished tables whose answers are not being returned.
fn sweep(m: &Machine, tables: &mut Tables) {
    let holders = [next_answer, next_match, next_check].into_iter().flat_map(|alternative| m.saved_for(alternative));
    tables.sweep(holders.map(|saved| TableId::from_term(saved[0])));
    catalogue::tidy(tables);
}

/// Sweeps once that frees more than it costs, which is a walk through the choice points.
#[inline]
pub(crate) fn sweep_if_due(m: &Machine, tables: &mut Tables) {
    if tables.garbage > 0 && tables.garbage > m.choice_cells() + tables.catalogues.len() {
        sweep(m, tables);
    }
}

/// The bytes that the tables may take.
pub(crate) fn limit(m: &mut Machine) -> usize {
    let limit = m.flags.table_space.unwrap_or(m.memory_limit());
    // The second bound keeps the place of an answer within 32 bits.
    limit.saturating_sub(m.shared_bytes_without_tables().unwrap_or(0)).min(u32::MAX as usize * 8)
}

#[inline]
pub(crate) fn check_space(m: &mut Machine, tables: &mut Tables) -> Fallible<()> {
    if tables.bytes() <= limit(m) {
        return Ok(());
    }
    sweep(m, tables);
    if tables.bytes() <= limit(m) { Ok(()) } else { Err(exhausted(m, tables)) }
}

/// What the report on a full table space needs of a table.
struct Summary<'tables> {
    serial: u64,
    call: &'tables [Term],
    answers: usize,
}

/// The error for a full table space. It names the predicate that takes the most.
#[cold]
fn exhausted(m: &mut Machine, tables: &Tables) -> Stop {
    let mut sizes = FxHashMap::<PredicateId, usize>::default();
    tables.memo.entries().for_each(|entry| *sizes.entry(entry.predicate).or_default() += entry.size());
    for (_, table) in tables.all.iter() {
        let consumers = table.progress.iter().flat_map(|progress| &progress.consumers);
        *sizes.entry(table.predicate).or_default() +=
            table.size + consumers.map(|it| it.suspension.size()).sum::<usize>();
    }
    let error = m.resource_error("table_space");
    let Some((predicate, _)) = sizes.into_iter().max_by_key(|&(predicate, size)| (size, predicate)) else {
        return error;
    };

    let whole = tables.all.iter().map(|(_, table)| table).filter(|table| table.predicate == predicate);
    let whole = whole.map(|table| Summary { serial: table.serial, call: &table.call, answers: table.answers.found() });
    let packed = tables.memo.entries().filter(|entry| entry.predicate == predicate);
    let packed =
        packed.map(|entry| Summary { serial: entry.serial, call: entry.call, answers: entry.answer.iter().len() });
    let mut own: Vec<Summary<'_>> = whole.chain(packed).collect();
    own.sort_unstable_by_key(|summary| summary.serial);

    let (functor, options) = (m.database.predicate(predicate).functor, m.database.predicate(predicate).table_options);
    let name = format!("{}/{}", m.atoms.name(functor.name()), functor.arity());
    let (answers, plural) = (own.iter().map(|it| it.answers).sum::<usize>(), if own.len() == 1 { "" } else { "s" });
    let mut reason = format!("{name} takes the most, with {answers} answers in {} table{plural}", own.len());
    if !options.contains(TableOptions::SUBSUMPTIVE) && has_subsumed_calls(m, &own) {
        reason += &format!("; with `:- table {name} as subsumptive` they would share their answers");
    }
    m.with_reason(error, &reason)
}

/// Whether most of the newest of some tables are subsumed by one of the oldest.
fn has_subsumed_calls(m: &mut Machine, own: &[Summary<'_>]) -> bool {
    let (oldest, newest) = (&own[..own.len().min(SAMPLE)], &own[own.len().saturating_sub(SAMPLE)..]);
    let is_subsumed = |specific: &&Summary<'_>| {
        let checkpoint = m.checkpoint();
        let is_subsumed = goal_and_template(m, specific.call).is_some_and(|(goal, template)| {
            let mut older = oldest.iter().take_while(|general| general.serial < specific.serial);
            older.any(|general| match_call(m, general.call, goal.term, template).is_some())
        });
        m.roll_back(checkpoint);
        is_subsumed
    };
    2 * newest.iter().filter(is_subsumed).count() > newest.len()
}
