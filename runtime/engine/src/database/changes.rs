//! The changes to *watched* predicates, on which incremental tables depend.
//!
//! The database only logs them. Tabling takes the log at its next call, so a change costs little, and one that has been
//! taken back by then costs nothing more.

use ferrolog_term::AtomMarks;

use super::{ClauseRef, Database, PredicateId};

/// A log that nobody takes is dropped at this length.
const MAX_CHANGES: usize = 1 << 16;

/// A change to a watched predicate.
pub enum Change {
    /// This clause has been added, erased or brought back.
    Clause(ClauseRef),
    /// Any of the clauses of this predicate may have changed.
    Predicate(PredicateId),
}

#[derive(Default)]
pub(super) struct ChangeLog {
    /// The generation after which it has every change. None while it is not kept.
    since: Option<u64>,
    changes: Vec<Change>,
    /// The generation of the newest change.
    latest: u64,
}

impl ChangeLog {
    pub(super) fn add(&mut self, change: Change, generation: u64) {
        self.latest = generation;
        if self.changes.len() == MAX_CHANGES {
            (self.since, self.changes) = (None, Vec::new());
        } else if self.since.is_some() {
            self.changes.push(change);
        }
    }

    pub(super) fn keep_atoms(&self, marks: &mut AtomMarks) {
        for change in &self.changes {
            if let Change::Clause(clause) = change {
                marks.stored(clause.term());
            }
        }
    }
}

impl Database {
    /// The generation at which a watched predicate last changed.
    #[inline]
    pub fn last_watched_change(&self) -> u64 {
        self.change_log.latest
    }

    /// Takes the changes that came after the generation `seen`, if the log has just those, and starts it afresh. Each of
    /// Prolog's engines has its own tables, so another may have taken some.
    pub fn take_changes(&mut self, seen: u64) -> Option<Vec<Change>> {
        let log = &mut self.change_log;
        let changes = std::mem::take(&mut log.changes);
        (log.since.replace(log.latest) == Some(seen)).then_some(changes)
    }
}
