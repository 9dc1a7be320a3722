//! The database's part in a savepoint: what was there before the first change to each predicate and module.
//!
//! Reading one of ferrolog's libraries is no change. Programs cannot tell when that happens, so it is never undone.

use ferrolog_term::AtomMarks;
use rustc_hash::{FxHashMap, FxHashSet};

use super::attachment::ExecutionModes;
use super::{Clause, ClauseRef, Database, Definition, Module, ModuleId, PredicateId, Properties};
use crate::Machine;

pub(super) struct Journal {
    /// The generation of the savepoint.
    generation: u64,
    execution_modes: ExecutionModes,
    /// The predicates that have been given clauses, which stand at their ends.
    extended: FxHashSet<PredicateId>,
    /// The old clauses of the predicates that have lost one or been sorted.
    orders: FxHashMap<PredicateId, Vec<ClauseRef>>,
    properties: FxHashMap<PredicateId, Properties>,
    modules: FxHashMap<ModuleId, Module>,
}

impl Journal {
    fn is_old(&self, clause: &Clause) -> bool {
        clause.born <= self.generation || clause.provided
    }

    pub(super) fn clauses(&self) -> impl Iterator<Item = &ClauseRef> {
        self.orders.values().flatten()
    }

    /// The entries that it would give a meaning again, or lead a name to.
    pub(super) fn predicates(&self) -> impl Iterator<Item = PredicateId> {
        let targets = self.properties.values().flat_map(Properties::references);
        self.extended.iter().chain(self.orders.keys()).chain(self.properties.keys()).copied().chain(targets)
    }

    /// The modules that it would change.
    pub(super) fn modules(&self) -> impl Iterator<Item = ModuleId> {
        self.modules.iter().flat_map(|(&id, module)| module.bases.iter().flatten().copied().chain([id]))
    }

    pub(super) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.clauses().for_each(|clause| marks.stored(clause.term()));
        self.modules.values().for_each(|module| module.keep_atoms(marks));
    }
}

impl Database {
    pub(crate) fn open_journal(&mut self) {
        self.journals.push(Journal {
            generation: self.generation,
            execution_modes: self.execution_modes(),
            extended: FxHashSet::default(),
            orders: FxHashMap::default(),
            properties: FxHashMap::default(),
            modules: FxHashMap::default(),
        });
    }

    /// Keeps the changes of the newest journal, which the one before it takes over.
    pub(crate) fn close_journal(&mut self) {
        let inner = self.journals.pop().expect("a journal is open");
        let Some(outer) = self.journals.last_mut() else {
            if !inner.orders.is_empty() {
                self.referenced.retain(|_, clause| !clause.is_erased());
            }
            return;
        };
        outer.extended.extend(inner.extended);
        for (id, mut clauses) in inner.orders {
            clauses.retain(|clause| outer.is_old(clause));
            outer.orders.entry(id).or_insert(clauses);
        }
        inner.properties.into_iter().for_each(|(id, old)| _ = outer.properties.entry(id).or_insert(old));
        inner.modules.into_iter().for_each(|(id, old)| _ = outer.modules.entry(id).or_insert(old));
    }

    #[inline]
    pub(super) fn journal_addition(&mut self, id: PredicateId) {
        if let Some(journal) = self.journals.last_mut() {
            journal.extended.insert(id);
        }
    }

    /// Whether going back to the newest savepoint would undo the erasure of a clause.
    #[inline]
    pub(super) fn may_restore(&self, clause: &Clause) -> bool {
        self.journals.last().is_some_and(|journal| journal.is_old(clause))
    }

    /// Notes that a clause is about to be erased.
    #[inline]
    pub(super) fn journal_erasure(&mut self, clause: &Clause) {
        if self.may_restore(clause) {
            self.journal_order(clause.predicate);
        }
    }

    pub(super) fn journal_order(&mut self, id: PredicateId) {
        if let Some(journal) = self.journals.last_mut().filter(|journal| !journal.orders.contains_key(&id)) {
            let old = self.predicates[id.0 as usize].clauses().filter(|clause| journal.is_old(clause));
            journal.orders.insert(id, old.cloned().collect());
        }
    }

    pub(super) fn journal_properties(&mut self, id: PredicateId) {
        if self.providing > 0 {
            self.journals.iter_mut().for_each(|journal| _ = journal.properties.remove(&id));
        } else if let Some(journal) = self.journals.last_mut() {
            journal.properties.entry(id).or_insert_with(|| self.predicates[id.0 as usize].properties.clone());
        }
    }

    pub(super) fn journal_module(&mut self, id: ModuleId) {
        let module = &self.modules[id.0 as usize];
        if let Some(journal) = self.journals.last_mut().filter(|_| self.providing == 0 || !module.is_library) {
            journal.modules.entry(id).or_insert_with(|| module.clone());
        }
    }

    /// Makes a module one of ferrolog's libraries, for good.
    pub fn make_library(&mut self, id: ModuleId) {
        self.journals.iter_mut().for_each(|journal| _ = journal.modules.remove(&id));
        self.modules[id.0 as usize].is_library = true;
    }

    fn restore_modules(&mut self, modules: impl Iterator<Item = (ModuleId, Module)>) {
        for (id, module) in modules {
            let has_other_bases = self.module(id).bases != module.bases;
            self.modules[id.0 as usize] = module;
            if has_other_bases {
                self.review_inheritance(id);
            }
        }
    }

    fn restore_properties(&mut self, id: PredicateId, mut old: Properties) {
        if matches!(old.definition, Definition::Inherited(_)) {
            old.definition = Definition::Undefined;
        }
        if !matches!((old.definition, self.predicate(id).definition), (Definition::Clauses, Definition::Clauses)) {
            self.redirect(id, old.definition);
        }
        self.update(id, |properties| *properties = old);
    }
}

/// Undoes the changes in the newest journal, which stays open. No query may be open.
#[inline]
pub(crate) fn undo_journal(m: &mut Machine) {
    let journal = m.database.journals.last().expect("a journal is open");
    let (execution_modes, has_clauses) = (journal.execution_modes, journal.extended.len() + journal.orders.len() > 0);
    if has_clauses || journal.properties.len() + journal.modules.len() > 0 {
        undo_changes(m);
    }
    m.database.restore_execution_modes(execution_modes);
}

fn undo_changes(m: &mut Machine) {
    // Undoing is not itself a change to be noted.
    let mut journals = std::mem::take(&mut m.database.journals);
    let journal = journals.last_mut().expect("a journal is open");
    for &id in journal.extended.iter().filter(|id| !journal.orders.contains_key(id)) {
        let (predicate, is_new) = (m.database.predicate(id), |it: &&ClauseRef| it.born > journal.generation);
        let ends = predicate.clauses().take_while(is_new).chain(predicate.clauses().rev().take_while(is_new));
        let added: Vec<_> = ends.filter(|clause| !clause.provided).cloned().collect();
        added.iter().for_each(|clause| m.erase(clause));
    }
    journal.extended.clear();
    journal.orders.drain().for_each(|(id, clauses)| restore_clauses(m, id, clauses));
    m.database.restore_modules(journal.modules.drain());
    journal.properties.drain().for_each(|(id, old)| m.database.restore_properties(id, old));
    m.database.journals = journals;
}

/// Gives a predicate these clauses again, and after them any that a library has added since.
fn restore_clauses(m: &mut Machine, id: PredicateId, mut clauses: Vec<ClauseRef>) {
    let old: FxHashSet<u64> = clauses.iter().map(|clause| clause.id()).collect();
    let added = m.database.predicate(id).clauses().filter(|clause| !old.contains(&clause.id()));
    let (provided, others): (Vec<_>, Vec<_>) = added.cloned().partition(|clause| clause.provided);
    others.iter().for_each(|clause| m.erase(clause));
    clauses.extend(provided);
    let (top, database) = (m.choice_top(), &mut m.database);
    let predicate = &mut database.predicates[id.0 as usize];
    predicate.clauses.clear(top);
    for clause in clauses {
        if clause.died.replace(u64::MAX) != u64::MAX {
            database.clause_bytes += clause.bytes();
        }
        predicate.clauses.add(clause, predicate.functor.arity(), false, top);
    }
    database.erased.retain(|clause| clause.is_erased());
    database.generation += 1;
    m.note_clause_change(id, None);
}
