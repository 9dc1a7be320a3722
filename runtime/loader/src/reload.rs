//! Where the clauses of a file that is loaded again go among the other clauses of their predicates.
//!
//! As in SWI-Prolog, each new clause is looked for among the old ones, from the place of the last that was found. It
//! takes the place of the one that it equals, or else goes before those still to be found. The one that it equals may
//! have been asserted, so a program that saves its facts to a file and loads that again has each once.

use std::collections::VecDeque;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{Clause, ClauseRef, FileId, PredicateId};
use ferrolog_term::{Canonical, Heap};
use rustc_hash::FxHashMap;

/// The clauses that a predicate had when a file was unloaded.
pub(crate) struct ClauseOrder {
    /// The position of each that has stayed, by its id.
    stayed: FxHashMap<u64, usize>,
    /// The positions of those that a new clause can take the place of, by their canonical form.
    replaceable: FxHashMap<Vec<u64>, VecDeque<usize>>,
    /// Where the file's first clause goes, unless it is found further on.
    start: usize,
}

/// The old order of each of a file's predicates that has had clauses from elsewhere too.
pub(crate) type Positions = FxHashMap<PredicateId, ClauseOrder>;

fn canonical_clause(heap: &mut Heap, clause: &Clause) -> Vec<u64> {
    let (checkpoint, mut form) = (heap.checkpoint(), Canonical::default());
    let term = heap.load(clause.term());
    let cells = heap
        .canonicalise(std::iter::once(term), &mut form)
        .map(|()| form.cells.iter().map(|cell| cell.bits()).collect());
    heap.roll_back(checkpoint);
    cells.unwrap_or_else(|_| clause.term().to_words(|atom| atom))
}

/// Erases a file's clauses of a predicate, and returns their old order if there are others.
pub(crate) fn erase_clauses_of(m: &mut Machine, file: FileId, id: PredicateId) -> Option<ClauseOrder> {
    let (predicate, is_own) = (m.database.predicate(id), |clause: &ClauseRef| clause.owner == Some(file));
    let clauses: Vec<_> = predicate.clauses().cloned().collect();
    // What is left may be just the clause that follows `=>` rules.
    if clauses.iter().filter(|it| is_own(it)).count() + usize::from(predicate.single_sided) >= clauses.len() {
        m.erase_all(id);
        return None;
    }
    let is_shared = predicate.multifile || predicate.single_sided || crate::sets::is_shared(m, id);
    let end = clauses.len() - usize::from(predicate.single_sided);
    let start = if is_shared { clauses.iter().position(is_own).unwrap_or(end) } else { 0 };
    let mut order = ClauseOrder { stayed: FxHashMap::default(), replaceable: FxHashMap::default(), start };
    for (position, clause) in clauses.iter().enumerate() {
        if !is_shared {
            order.replaceable.entry(canonical_clause(m, clause)).or_default().push_back(position);
        }
        match is_own(clause) {
            true => m.erase(clause),
            false => _ = order.stayed.insert(clause.id(), position),
        }
    }
    Some(order)
}

/// Moves the new clauses of a file to their places.
pub(crate) fn restore_positions(m: &mut Machine, file: FileId, positions: Positions) {
    for (id, ClauseOrder { stayed, mut replaceable, start }) in positions {
        let clauses: Vec<_> = m.database.predicate(id).clauses().cloned().collect();
        let mut by_position: FxHashMap<usize, &ClauseRef> =
            clauses.iter().filter_map(|clause| Some((*stayed.get(&clause.id())?, clause))).collect();
        let (mut places, mut next) = (FxHashMap::default(), start);
        for clause in clauses.iter().filter(|clause| clause.owner == Some(file)) {
            let equals = if replaceable.is_empty() { None } else { replaceable.get_mut(&canonical_clause(m, clause)) };
            let found = equals.and_then(|at| std::iter::from_fn(|| at.pop_front()).find(|&it| it >= next));
            places.insert(clause.id(), found.unwrap_or(next));
            if let Some(position) = found {
                if let Some(old) = by_position.remove(&position) {
                    m.erase(old);
                }
                next = position + 1;
            }
        }
        m.sort_clauses(id, |clause| match places.get(&clause.id()) {
            Some(&place) => (place, false),
            None => (stayed.get(&clause.id()).copied().unwrap_or(usize::MAX), true),
        });
    }
}
