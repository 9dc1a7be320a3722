//! The tables of one engine, and which of them depend on each other.
//!
//! Incomplete tables lie on a stack in order of creation. It is cut into *components*, as in the path-based algorithm
//! for strongly connected components: waiting for a table merges its component with all newer ones. So the running
//! code always works for the newest component, which can be completed as soon as it has no work left.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use ferrolog_engine::machine::{Barrier, Suspension};
use ferrolog_term::{AtomMarks, Canonical, DigestIndex, Term, digest};

use crate::answers::{Answers, same_form};

/// About the cells that a table or a consumer takes beyond its terms.
const OVERHEAD: usize = 24;

/// A table. The number of one that has been freed is used again.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct TableId(usize);

impl TableId {
    pub(crate) fn to_term(self) -> Term {
        Term::count(self.0)
    }

    pub(crate) fn from_term(term: Term) -> TableId {
        TableId(term.int_value() as usize)
    }
}

/// A call that waits for the answers of an incomplete table.
pub(crate) struct Consumer {
    pub(crate) suspension: Suspension,
    /// The table to which it adds answers in its turn.
    pub(crate) owner: TableId,
    /// How many of the answers found it has been given.
    pub(crate) consumed: usize,
}

/// What a table needs until it is complete.
pub(crate) struct Progress {
    pub(crate) consumers: Vec<Consumer>,
    /// The number of `findall/3` calls that were running when it was made.
    pub(crate) bags: usize,
    /// Its place on the stack of incomplete tables.
    position: usize,
    queued: bool,
    abolished: bool,
}

pub(crate) struct Table {
    /// The canonical form of the module and the goal.
    pub(crate) call: Box<[Term]>,
    pub(crate) answers: Answers,
    pub(crate) progress: Option<Box<Progress>>,
    size: usize,
    /// How many had been made before it.
    serial: u64,
}

struct Component {
    /// The position of its oldest table, the *leader*.
    first: usize,
    /// The tables whose consumers may have answers to take.
    work: VecDeque<TableId>,
}

/// What is to be done for a table whose clauses have all been tried.
pub(crate) enum Action {
    /// Give the consumers of this table its answers.
    Feed(TableId),
    /// Nothing: it has been completed.
    Return,
    /// Nothing yet: it depends on an older table.
    Wait,
}

/// All the tables.
#[derive(Default)]
pub(crate) struct Tables {
    slots: Vec<Option<Table>>,
    free: Vec<TableId>,
    by_call: DigestIndex,
    incomplete: Vec<TableId>,
    components: Vec<Component>,
    /// The tables whose first call has not ended, each with the choice point that will end it.
    generators: Vec<(TableId, Barrier)>,
    /// Abolished tables whose answers may still be being returned.
    retired: Vec<TableId>,
    /// The tables of incremental predicates, and the generation of the database that they reflect.
    pub(crate) incremental: (Vec<TableId>, u64),
    /// About the cells that all the tables take.
    pub(crate) size: usize,
    /// How many have ever been made.
    pub(crate) made: u64,
    pub(crate) form: Canonical,
}

impl Index<TableId> for Tables {
    type Output = Table;

    #[inline]
    fn index(&self, id: TableId) -> &Table {
        self.slots[id.0].as_ref().expect("a table is freed only when nothing names it")
    }
}

impl IndexMut<TableId> for Tables {
    #[inline]
    fn index_mut(&mut self, id: TableId) -> &mut Table {
        self.slots[id.0].as_mut().expect("a table is freed only when nothing names it")
    }
}

impl Tables {
    /// Whether any table is incomplete.
    pub(crate) fn is_evaluating(&self) -> bool {
        !self.incomplete.is_empty()
    }

    /// About the bytes that all the tables take.
    pub(crate) fn bytes(&self) -> usize {
        self.size * size_of::<Term>()
    }

    /// Abolishes the tables that came after so many had been made.
    pub(crate) fn abolish_since(&mut self, made: u64) {
        let is_old = |table: &Table| table.serial < made;
        self.incremental.0.retain(|id| self.slots.get(id.0).is_some_and(|slot| slot.as_ref().is_some_and(is_old)));
        let newer: Vec<TableId> = self.by_call.positions().map(TableId).filter(|&id| !is_old(&self[id])).collect();
        newer.into_iter().for_each(|id| self.abolish(id));
    }

    /// Every table that calls can find.
    pub(crate) fn listed(&self) -> Vec<TableId> {
        let mut ids: Vec<TableId> = self.by_call.positions().map(TableId).collect();
        ids.sort_unstable_by_key(|id| id.0);
        ids
    }

    /// The table for the call that is in [`Tables::form`].
    #[inline]
    pub(crate) fn find(&self) -> Option<TableId> {
        let cells = &self.form.cells[..];
        self.by_call.find(digest(cells), |position| same_form(&self[TableId(position)].call, cells)).map(TableId)
    }

    /// Makes a table for the call that is in [`Tables::form`], as a component of its own.
    pub(crate) fn open(&mut self, bags: usize) -> TableId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            TableId(self.slots.len() - 1)
        });
        let position = self.incomplete.len();
        let progress =
            Some(Box::new(Progress { consumers: Vec::new(), bags, position, queued: false, abolished: false }));
        self.slots[id.0] = Some(Table {
            call: self.form.cells[..].into(),
            answers: Answers::default(),
            progress,
            size: 0,
            serial: self.made,
        });
        self.made += 1;
        self.charge(id, self.form.cells.len() + OVERHEAD);
        self.by_call.insert(digest(&self.form.cells[..]), id.0);
        self.incomplete.push(id);
        self.components.push(Component { first: position, work: VecDeque::new() });
        id
    }

    /// Notes the choice point that ends the first call of a table.
    pub(crate) fn start_generator(&mut self, id: TableId, choice: Barrier) {
        self.generators.push((id, choice));
    }

    pub(crate) fn end_generator(&mut self) {
        self.generators.pop();
    }

    fn charge(&mut self, id: TableId, cells: usize) {
        self[id].size += cells;
        self.size += cells;
    }

    pub(crate) fn progress(&mut self, id: TableId) -> &mut Progress {
        self[id].progress.as_mut().expect("the table is incomplete")
    }

    /// The answers of a table, and the buffer for canonical forms.
    #[inline]
    pub(crate) fn answers_and_form(&mut self, id: TableId) -> (&mut Answers, &mut Canonical) {
        (&mut self.slots[id.0].as_mut().expect("the table is incomplete").answers, &mut self.form)
    }

    /// Notes that the answer in [`Tables::form`] has been added to a table.
    #[inline]
    pub(crate) fn note_answer(&mut self, id: TableId) {
        self.charge(id, self.form.cells.len() + 3);
        self.enqueue(id);
    }

    #[inline]
    fn enqueue(&mut self, id: TableId) {
        let progress = self.progress(id);
        if !progress.consumers.is_empty() && !std::mem::replace(&mut progress.queued, true) {
            self.components.last_mut().expect("the table is incomplete").work.push_back(id);
        }
    }

    /// Makes a consumer wait for a table.
    pub(crate) fn add_consumer(&mut self, id: TableId, consumer: Consumer) {
        self.size += consumer.suspension.size() + OVERHEAD;
        let progress = self.progress(id);
        progress.consumers.push(consumer);
        let position = progress.position;
        while let Some(mut newer) = self.components.pop_if(|component| component.first > position) {
            let older = &mut self.components.last_mut().expect("the oldest component starts the stack").work;
            if older.len() < newer.work.len() {
                std::mem::swap(older, &mut newer.work);
            }
            older.append(&mut newer.work);
        }
        if self[id].answers.found() > 0 {
            self.enqueue(id);
        }
    }

    /// The next thing to do for the newest generator, whose clauses have all been tried.
    pub(crate) fn next_action(&mut self, id: TableId) -> Action {
        let position = self.progress(id).position;
        let Some(component) = self.components.last_mut().filter(|component| component.first == position) else {
            return Action::Wait;
        };
        if let Some(table) = component.work.pop_front() {
            self.progress(table).queued = false;
            return Action::Feed(table);
        }
        self.end_generator();
        self.components.pop();
        while self.incomplete.len() > position {
            let member = self.pop_incomplete();
            self[member].answers.seal();
        }
        Action::Return
    }

    /// Takes the newest table off the stack, and drops its consumers.
    fn pop_incomplete(&mut self) -> TableId {
        let id = self.incomplete.pop().expect("a table is incomplete");
        let progress = self[id].progress.take().expect("the table is incomplete");
        self.size -= progress.consumers.iter().map(|consumer| consumer.suspension.size() + OVERHEAD).sum::<usize>();
        if progress.abolished {
            self.abolish(id);
        }
        id
    }

    /// Hides a table from later calls, at once or when it is complete.
    pub(crate) fn abolish(&mut self, id: TableId) {
        let Some(Some(table)) = self.slots.get_mut(id.0) else { return };
        if let Some(progress) = &mut table.progress {
            progress.abolished = true;
        } else if self.by_call.remove(digest(&*table.call), id.0) {
            self.retired.push(id);
        }
    }

    /// Whether any abolished table has yet to be freed.
    pub(crate) fn has_retired(&self) -> bool {
        !self.retired.is_empty()
    }

    /// Frees the abolished tables, but for those whose answers are being returned.
    pub(crate) fn sweep(&mut self, in_use: impl Iterator<Item = TableId>) {
        let in_use: rustc_hash::FxHashSet<usize> = in_use.map(|id| id.0).collect();
        for id in self.retired.extract_if(.., |id| !in_use.contains(&id.0)) {
            self.size -= self.slots[id.0].take().map_or(0, |table| table.size);
            self.free.push(id);
        }
        if self.free.len() == self.slots.len() {
            (self.slots, self.free, self.by_call) = Default::default();
        }
    }

    /// Abolishes the tables that were made under the choice points that an exception has removed, and forgets their
    /// calls to older ones. Says whether there were any.
    pub(crate) fn abandon(&mut self, is_removed: impl Fn(Barrier) -> bool) -> bool {
        let lost = std::iter::from_fn(|| self.generators.pop_if(|(_, choice)| is_removed(*choice)));
        let Some((oldest, _)) = lost.last() else { return false };
        let position = self.progress(oldest).position;
        let led = self.components.iter().rev().map(|component| component.first).find(|&first| first <= position);
        while self.components.pop_if(|component| component.first >= position).is_some() {}
        while self.incomplete.len() > position {
            let id = self.pop_incomplete();
            self.abolish(id);
        }
        for index in led.unwrap_or(position)..position {
            let id = self.incomplete[index];
            let mut consumers = std::mem::take(&mut self.progress(id).consumers);
            let orphans = consumers.extract_if(.., |consumer| self[consumer.owner].progress.is_none());
            let freed: usize = orphans.map(|consumer| consumer.suspension.size() + OVERHEAD).sum();
            (self.size, self.progress(id).consumers) = (self.size - freed, consumers);
        }
        if let Some(component) = self.components.last_mut() {
            component.work.retain(|id| self.slots[id.0].as_ref().is_some_and(|table| table.progress.is_some()));
        }
        true
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        for table in self.slots.iter().flatten() {
            marks.words(&table.call);
            table.answers.keep_atoms(marks);
            let consumers = table.progress.iter().flat_map(|progress| &progress.consumers);
            consumers.for_each(|consumer| consumer.suspension.keep_atoms(marks));
        }
    }
}
