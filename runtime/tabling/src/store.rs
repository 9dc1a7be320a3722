//! The tables of one engine: finding, making, abolishing and freeing them.

use std::ops::{Index, IndexMut};

use ferrolog_engine::database::PredicateId;
use ferrolog_term::{AtomMarks, Canonical, DigestIndex, Term, digest};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::answers::Answers;
use crate::arena::{Arena, Id};
use crate::catalogue::Catalogue;
use crate::components::{Evaluation, Progress};
use crate::forms::same_form;
use crate::graph::{Graph, NodeId};
use crate::memo::{Entry, Memo};
use crate::patterns::PatternIndex;
use crate::residual::Conditions;

/// About the cells that a table or a consumer takes beyond its terms.
pub(crate) const OVERHEAD: usize = 24;

pub(crate) type TableId = Id<Table>;

/// Who can find a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    /// Any call.
    Listed,
    /// Only what holds its id.
    Hidden,
    /// It has been abolished, and stays while its answers are being returned.
    Retired,
}

/// The answers of a call. They never change once it is complete: evaluating the call again makes another table.
pub(crate) struct Table {
    /// The canonical form of the module and the goal.
    pub(crate) call: SmallVec<[Term; 6]>,
    pub(crate) predicate: PredicateId,
    pub(crate) answers: Answers,
    /// What it needs until it is complete.
    pub(crate) progress: Option<Box<Progress>>,
    /// Its call in the dependency graph, if it is incremental.
    pub(crate) node: Option<NodeId>,
    pub(crate) extras: Option<Box<Extras>>,
    pub(crate) standing: Standing,
    /// About the cells that it takes.
    pub(crate) size: usize,
    /// How many had been made before it.
    pub(crate) serial: u64,
}

/// What few tables have.
#[derive(Default)]
pub(crate) struct Extras {
    pub(crate) conditions: Conditions,
    /// The tables that are abolished with it, as their conditions name its answers.
    dependants: Vec<TableId>,
    /// Its first answers, for calls that it subsumes.
    pub(crate) answer_index: PatternIndex,
    /// The number of the blob by which a program knows it.
    pub(crate) handle: Option<u64>,
}

impl Table {
    /// A hidden table without answers.
    #[inline]
    fn new(predicate: PredicateId, call: &[Term], serial: u64) -> Table {
        let (answers, standing, size) = (Answers::default(), Standing::Hidden, call.len() + OVERHEAD);
        Table {
            call: SmallVec::from_slice(call),
            predicate,
            answers,
            progress: None,
            node: None,
            extras: None,
            standing,
            size,
            serial,
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.progress.is_none()
    }

    pub(crate) fn extras(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    /// The conditions of its answers, if any has some.
    #[inline]
    pub(crate) fn conditions(&self) -> Option<&Conditions> {
        self.extras.as_ref().map(|extras| &extras.conditions).filter(|conditions| !conditions.is_empty())
    }

    #[inline]
    pub(crate) fn is_conditional(&self, position: usize) -> bool {
        self.conditions().is_some_and(|conditions| conditions.contains_key(&position))
    }

    /// Whether it has an answer without conditions.
    pub(crate) fn has_true_answer(&self) -> bool {
        self.answers.found() > self.conditions().map_or(0, Conditions::len)
    }
}

/// All the tables.
#[derive(Default)]
pub(crate) struct Tables {
    pub(crate) all: Arena<Table>,
    /// The slots of the listed ones.
    by_call: DigestIndex,
    /// Further listed ones, which are all plain.
    pub(crate) memo: Memo,
    /// How many of both kinds each predicate has.
    counts: FxHashMap<PredicateId, usize>,
    /// For the predicates whose tables have been searched by pattern.
    pub(crate) catalogues: FxHashMap<PredicateId, Catalogue>,
    pub(crate) handles: FxHashMap<u64, TableId>,
    pub(crate) evaluation: Evaluation,
    pub(crate) graph: Graph,
    retired: Vec<TableId>,
    /// The cells in those that have been retired since the last sweep.
    pub(crate) garbage: usize,
    /// About the cells that the tables and their consumers take.
    pub(crate) size: usize,
    /// How many have ever been made.
    pub(crate) made: u64,
    /// Whether a literal has ever been delayed. Until then nothing need look at the delay list.
    pub(crate) has_delays: bool,
    /// Whether there may be tables that are not incremental.
    pub(crate) has_plain_tables: bool,
    /// The call or the answer at hand.
    pub(crate) form: Canonical,
}

impl Index<TableId> for Tables {
    type Output = Table;

    #[inline]
    fn index(&self, id: TableId) -> &Table {
        &self.all[id]
    }
}

impl IndexMut<TableId> for Tables {
    #[inline]
    fn index_mut(&mut self, id: TableId) -> &mut Table {
        &mut self.all[id]
    }
}

impl Tables {
    /// About the bytes that they all take.
    pub(crate) fn bytes(&self) -> usize {
        (self.size + self.memo.size() + self.graph.size) * size_of::<Term>()
    }

    /// Every table that calls can find, oldest first.
    pub(crate) fn listed(&mut self) -> Vec<TableId> {
        self.unpack();
        let listed = self.by_call.positions().filter_map(|slot| self.all.at(slot));
        let mut ids: Vec<(u64, TableId)> = listed.map(|(id, table)| (table.serial, id)).collect();
        ids.sort_unstable_by_key(|&(serial, _)| serial);
        ids.into_iter().map(|(_, id)| id).collect()
    }

    /// How many listed tables a predicate has.
    pub(crate) fn count_of(&self, predicate: PredicateId) -> usize {
        self.counts.get(&predicate).copied().unwrap_or(0)
    }

    pub(crate) fn is_listed(&self, id: TableId) -> bool {
        self.all.get(id).is_some_and(|table| table.standing == Standing::Listed)
    }

    /// The table for the call that is in [`Tables::form`], unless it is in the memo.
    #[inline]
    pub(crate) fn find(&self) -> Option<TableId> {
        let call = &self.form.cells[..];
        let is_there = |slot| self.all.at(slot).is_some_and(|(_, table)| same_form(&table.call, call));
        self.all.at(self.by_call.find(digest(call), is_there)?).map(|(id, _)| id)
    }

    /// Moves a complete table to the memo, if it is of that kind. The caller must be the last to hold its id.
    pub(crate) fn pack(&mut self, id: TableId) {
        let table @ Table { predicate, serial, call, answers, .. } = &self.all[id];
        let is_plain = table.standing == Standing::Listed && table.node.is_none() && table.extras.is_none();
        let answer = answers.next(0).map(|(answer, _)| answer);
        if is_plain
            && answers.found() <= 1
            && !self.catalogues.contains_key(predicate)
            && self.memo.add(Entry { predicate: *predicate, serial: *serial, call, answer })
        {
            self.by_call.remove(digest(&**call), id.slot());
            self.size -= table.size;
            self.all.recycle(id);
        }
    }

    /// Gives the tables of the memo ids again.
    pub(crate) fn unpack(&mut self) {
        if self.memo.is_empty() {
            return;
        }
        for entry in std::mem::take(&mut self.memo).entries() {
            let mut table = Table::new(entry.predicate, entry.call, entry.serial);
            entry.answer.into_iter().for_each(|answer| _ = table.answers.forms.push(answer));
            table.size += table.answers.forms.size();
            (table.standing, self.size) = (Standing::Listed, self.size + table.size);
            self.by_call.insert(digest(entry.call), self.all.insert(table).slot());
        }
    }

    /// Abolishes the tables of the memo.
    pub(crate) fn clear_memo(&mut self) {
        for entry in std::mem::take(&mut self.memo).entries() {
            *self.counts.entry(entry.predicate).or_default() -= 1;
        }
    }

    /// Makes a hidden table without answers for the call that is in [`Tables::form`].
    pub(crate) fn make(&mut self, predicate: PredicateId) -> TableId {
        let table = Table::new(predicate, &self.form.cells, self.made);
        (self.size, self.made) = (self.size + table.size, self.made + 1);
        self.all.insert(table)
    }

    /// Lets calls find a hidden table. No other may have its call.
    pub(crate) fn list(&mut self, id: TableId) {
        self.all[id].standing = Standing::Listed;
        self.by_call.insert(digest(&*self.all[id].call), id.slot());
        *self.counts.entry(self.all[id].predicate).or_default() += 1;
        if let Some(catalogue) = self.catalogues.get_mut(&self.all[id].predicate) {
            catalogue.add(id);
        }
    }

    /// Hides a table from later calls.
    pub(crate) fn hide(&mut self, id: TableId) {
        let table = &mut self.all[id];
        if table.standing == Standing::Listed {
            table.standing = Standing::Hidden;
            self.by_call.remove(digest(&*table.call), id.slot());
            *self.counts.entry(table.predicate).or_default() -= 1;
            if let Some(catalogue) = self.catalogues.get_mut(&table.predicate) {
                catalogue.note_removal();
            }
        }
    }

    pub(crate) fn charge(&mut self, id: TableId, cells: usize) {
        self[id].size += cells;
        self.size += cells;
    }

    /// Makes a table go when another does, if that is still there.
    pub(crate) fn add_dependant(&mut self, id: TableId, dependant: TableId) {
        let Some(table) = self.all.get_mut(id) else { return };
        let mut dependants = std::mem::take(&mut table.extras().dependants);
        // A table such as that of `undefined/0` outlives any number of them.
        if dependants.len() == dependants.capacity() {
            dependants.retain(|&old| self.all.get(old).is_some_and(|old| old.standing != Standing::Retired));
            dependants.reserve(dependants.len());
        }
        if dependants.last() != Some(&dependant) {
            dependants.push(dependant);
        }
        self[id].extras().dependants = dependants;
    }

    /// Abolishes a table and its dependants, each at once or when it is complete.
    pub(crate) fn abolish(&mut self, id: TableId) {
        let mut doomed = SmallVec::<[TableId; 4]>::from_slice(&[id]);
        while let Some(id) = doomed.pop() {
            let Some(table) = self.all.get_mut(id).filter(|table| table.standing != Standing::Retired) else {
                continue;
            };
            if let Some(progress) = &mut table.progress {
                progress.is_abolished = true;
                continue;
            }
            doomed.extend(table.extras.iter_mut().flat_map(|extras| std::mem::take(&mut extras.dependants)));
            if let Some(node) = table.node.take() {
                self.graph.remove(node);
            }
            self.hide(id);
            self[id].standing = Standing::Retired;
            self.garbage += self[id].size;
            self.retired.push(id);
        }
    }

    /// Abolishes the tables that `is_doomed` picks.
    pub(crate) fn abolish_if(&mut self, is_doomed: impl Fn(&Table) -> bool) {
        self.unpack();
        let doomed: Vec<TableId> = self.all.iter().filter(|(_, table)| is_doomed(table)).map(|(id, _)| id).collect();
        doomed.into_iter().for_each(|id| self.abolish(id));
    }

    /// Frees the abolished tables, but for those that are in use.
    pub(crate) fn sweep(&mut self, in_use: impl Iterator<Item = TableId>) {
        let in_use: FxHashSet<TableId> = in_use.collect();
        for table in self.retired.extract_if(.., |id| !in_use.contains(id)).filter_map(|id| self.all.remove(id)) {
            self.size -= table.size;
            if let Some(handle) = table.extras.and_then(|extras| extras.handle) {
                self.handles.remove(&handle);
            }
        }
        self.garbage = 0;
        if self.by_call.count() == 0 && self.memo.is_empty() {
            (self.by_call, self.catalogues, self.counts) = Default::default();
            self.graph.forget_sources();
        }
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        for (_, table) in self.all.iter() {
            marks.words(&table.call);
            table.answers.keep_atoms(marks);
            table.progress.iter().for_each(|progress| progress.keep_atoms(marks));
        }
        self.memo.keep_atoms(marks);
        self.evaluation.keep_atoms(marks);
        self.graph.keep_atoms(marks);
    }
}
