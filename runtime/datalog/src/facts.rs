//! Copies of facts as rows, with their indexes, which are kept from one evaluation to the next.
//!
//! Copying a predicate takes time for all its facts, where resolution might look at a few. So a copy must be paid for
//! by work that the program has done anyway. The first is paid for by adding the facts. A later one waits until the
//! changes to them, and the work on tabled calls since the last, come to a fixed share of their number.

use std::sync::Arc;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{Database, PredicateId};
use rustc_hash::FxHashMap;

use crate::constants::Constants;
use crate::program::FactSource;
use crate::relation::{Index, Rows};

/// How many facts may be copied for one change, or for one unit of work.
const FACTS_PER_CREDIT: u64 = 16;
/// The work that one tabled call is taken to be, apart from its rows.
const CALL_CREDIT: u64 = 4;

struct Snapshot {
    /// None if some fact is not ground.
    rows: Option<Rows>,
    indexes: Vec<Arc<Index>>,
    has_open_facts: bool,
    /// What the predicate's `last_change` and `changes` and the store's `credit` were when it was made.
    last_change: u64,
    changes: u64,
    credit: u64,
}

#[derive(Default)]
pub(crate) struct Facts {
    snapshots: FxHashMap<PredicateId, Snapshot>,
    pub(crate) constants: Constants,
    /// All the work so far.
    pub(crate) credit: u64,
}

impl Facts {
    /// Brings the copies of these facts up to date, and says whether they can be used.
    pub(crate) fn load(&mut self, m: &mut Machine, sources: &[FactSource]) -> bool {
        self.credit += CALL_CREDIT;
        if !sources.iter().all(|&source| self.is_current(m, source)) {
            if !sources.iter().all(|&source| self.is_current(m, source) || self.is_paid_for(m, source.id)) {
                return false;
            }
            self.drop_unused_constants();
            for &source in sources {
                if !self.is_current(m, source) {
                    self.copy(m, source);
                }
            }
        }
        sources.iter().all(|source| self.snapshots[&source.id].rows.is_some())
    }

    fn is_current(&self, m: &Machine, source: FactSource) -> bool {
        let now = (m.database.predicate(source.id).last_change, source.has_open_facts);
        self.snapshots.get(&source.id).is_some_and(|snapshot| (snapshot.last_change, snapshot.has_open_facts) == now)
    }

    fn is_paid_for(&self, m: &Machine, id: PredicateId) -> bool {
        let predicate = m.database.predicate(id);
        self.snapshots.get(&id).is_none_or(|snapshot| {
            let credit = predicate.changes.saturating_sub(snapshot.changes) + self.credit - snapshot.credit;
            credit * FACTS_PER_CREDIT >= predicate.clause_count() as u64
        })
    }

    /// Starts afresh if most of the constants must be those of facts that have gone.
    fn drop_unused_constants(&mut self) {
        let values: usize = self.snapshots.values().flat_map(|it| &it.rows).map(|rows| rows.values.len()).sum();
        if self.constants.count() > 2 * values + 1024 {
            self.snapshots.values_mut().for_each(|snapshot| {
                (snapshot.rows, snapshot.indexes, snapshot.last_change) = (None, Vec::new(), u64::MAX);
            });
            self.constants = Constants::default();
        }
    }

    fn copy(&mut self, m: &mut Machine, source: FactSource) {
        self.snapshots.remove(&source.id);
        let (rows, predicate) = (self.rows(m, source), m.database.predicate(source.id));
        let snapshot = Snapshot {
            rows,
            indexes: Vec::new(),
            has_open_facts: source.has_open_facts,
            last_change: predicate.last_change,
            changes: predicate.changes,
            credit: self.credit,
        };
        self.snapshots.insert(source.id, snapshot);
    }

    fn rows(&mut self, m: &mut Machine, source: FactSource) -> Option<Rows> {
        let (predicate, heap) = (m.database.predicate(source.id), &mut m.heap);
        let width = predicate.functor.arity();
        let mut rows = Rows { width, count: 0, values: Vec::with_capacity(width * predicate.clause_count()) };
        for clause in predicate.clauses().filter(|clause| !clause.is_rule()) {
            if source.has_open_facts && width > 0 && !clause.term().is_ground_structure() {
                continue;
            }
            let checkpoint = heap.checkpoint();
            let mut arguments = heap.load(clause.term()).arguments();
            let copied =
                arguments.try_for_each(|it| self.constants.value(heap, it).map(|value| rows.values.push(value)));
            heap.roll_back(checkpoint);
            copied?;
            rows.count += 1;
        }
        Some(rows)
    }

    /// An index on facts that have been loaded.
    pub(crate) fn index(&mut self, id: PredicateId, key: &[usize]) -> Arc<Index> {
        let Some(Snapshot { rows: Some(rows), indexes, .. }) = self.snapshots.get_mut(&id) else {
            unreachable!("the facts have been loaded")
        };
        indexes.iter().find(|index| *index.key == *key).cloned().unwrap_or_else(|| {
            let mut index = Index::new(key, rows.width);
            index.extend(rows, 0..rows.count);
            indexes.push(Arc::new(index));
            indexes[indexes.len() - 1].clone()
        })
    }

    /// Frees the copies of the predicates that are no longer defined.
    pub(crate) fn sweep(&mut self, database: &Database) {
        self.snapshots.retain(|&id, _| database.follow(id).is_some());
    }

    pub(crate) fn bytes(&self) -> usize {
        let rows = self.snapshots.values().flat_map(|snapshot| &snapshot.rows).map(Rows::bytes);
        let indexes = self.snapshots.values().flat_map(|snapshot| &snapshot.indexes).map(|index| index.bytes());
        self.constants.bytes() + rows.chain(indexes).sum::<usize>()
    }
}
