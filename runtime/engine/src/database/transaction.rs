//! Transactions: changes to dynamic predicates that a running program can take back.
//!
//! A clause that is older than the transaction which erases it is only *hidden*. No new call sees it, but it keeps its
//! place in its buckets and its reference. So a rollback takes time for the changes alone, and the calls that began before
//! the transaction go on as if nothing had happened. The clause is discarded when no transaction can bring it back.
//!
//! The dynamic predicates of ferrolog's libraries take no part. They hold what other systems keep outside the database,
//! such as records and alarms.

use super::{Clause, ClauseRef, Database, Definition, PredicateId};
use crate::Machine;

/// A change that a transaction has made.
#[derive(Clone)]
pub enum Update {
    /// It has added this clause.
    Added(ClauseRef),
    /// It has erased this clause, which is older.
    Erased(ClauseRef),
}

/// One open transaction.
pub(super) struct Transaction {
    /// The generation at which it began.
    generation: u64,
    /// Its changes in order, with some additions that it has erased again.
    updates: Vec<Update>,
    /// How many of those there are.
    cancelled: usize,
}

impl Update {
    fn is_cancelled(&self) -> bool {
        matches!(self, Update::Added(clause) if clause.is_erased())
    }
}

impl Transaction {
    /// Notes that one of its additions is gone for good. A loop that adds and erases so runs in constant space.
    fn cancel_addition(&mut self) {
        self.cancelled += 1;
        if 2 * self.cancelled > self.updates.len() {
            self.updates.retain(|update| !matches!(update, Update::Added(clause) if clause.is_discarded()));
            self.cancelled = 0;
        }
    }
}

impl Database {
    /// Begins a transaction, inside any that is open. It must end before the query that is running does.
    pub fn begin_transaction(&mut self) {
        self.transactions.push(Transaction { generation: self.generation, updates: Vec::new(), cancelled: 0 });
    }

    /// What the innermost transaction would commit, in order, if one is open.
    pub fn transaction_updates(&self) -> Option<Vec<Update>> {
        Some(self.transactions.last()?.updates.iter().filter(|update| !update.is_cancelled()).cloned().collect())
    }

    /// The clauses that a rollback may bring back.
    pub(super) fn hidden_clauses(&self) -> impl Iterator<Item = &ClauseRef> {
        let updates = self.transactions.iter().flat_map(|transaction| &transaction.updates);
        updates.filter_map(|update| if let Update::Erased(clause) = update { Some(clause) } else { None })
    }

    /// Whether transactions cover the clauses of a predicate.
    fn is_transactional(&self, id: PredicateId) -> bool {
        let predicate = self.predicate(id);
        let is_dynamic = predicate.dynamic && matches!(predicate.definition, Definition::Clauses);
        is_dynamic && self.providing == 0 && !self.module(predicate.module).is_library
    }

    #[cold]
    pub(super) fn note_addition_in_transaction(&mut self, clause: &ClauseRef) {
        let is_covered = self.is_transactional(clause.predicate);
        if let Some(transaction) = self.transactions.last_mut().filter(|_| is_covered) {
            transaction.updates.push(Update::Added(clause.clone()));
        }
    }

    /// Hides a clause that has just been erased, if the innermost transaction may have to bring it back.
    #[cold]
    pub(super) fn hide(&mut self, clause: &ClauseRef) -> bool {
        let is_covered = self.is_transactional(clause.predicate);
        let Some(transaction) = self.transactions.last_mut().filter(|_| is_covered) else { return false };
        if clause.born > transaction.generation {
            transaction.cancel_addition();
            return false;
        }
        transaction.updates.push(Update::Erased(clause.clone()));
        self.predicates[clause.predicate.0 as usize].clauses.set_hidden(clause, true);
        true
    }

    fn stop_hiding(&mut self, clause: &Clause) {
        self.predicates[clause.predicate.0 as usize].clauses.set_hidden(clause, false);
    }
}

/// Ends the innermost transaction and keeps its changes, which the one around it takes over.
pub fn commit_transaction(m: &mut Machine) {
    let inner = m.database.transactions.pop().expect("a transaction is open");
    for update in inner.updates.into_iter().filter(|update| !update.is_cancelled()) {
        match update {
            Update::Added(clause) => m.database.note_addition_in_transaction(&clause),
            Update::Erased(clause) => {
                m.database.stop_hiding(&clause);
                if !m.database.hide(&clause) {
                    m.discard(&clause);
                }
            }
        }
    }
}

/// Ends the innermost transaction and takes back its changes.
pub fn roll_back_transaction(m: &mut Machine) {
    let inner = m.database.transactions.pop().expect("a transaction is open");
    // Taking a change back is not itself a change to be noted.
    let outer = std::mem::take(&mut m.database.transactions);
    for update in inner.updates.into_iter().rev() {
        match update {
            Update::Added(clause) => m.erase(&clause),
            Update::Erased(clause) => bring_back(m, clause),
        }
    }
    m.database.transactions = outer;
}

fn bring_back(m: &mut Machine, clause: ClauseRef) {
    m.database.stop_hiding(&clause);
    if matches!(m.database.predicate(clause.predicate).definition, Definition::Clauses) {
        clause.died.set(u64::MAX);
        m.database.generation += 1;
        m.note_clause_change(clause.predicate, Some(&clause));
    } else {
        // The predicate has been abolished, which no transaction covers.
        m.discard(&clause);
    }
}
