//! The incomplete tables, and which of them depend on each other.
//!
//! They lie on a stack in order of creation. It is cut into *components*, as in the path-based algorithm for strongly
//! connected components: waiting for a table merges its component with all newer ones. So the running code always works
//! for the newest component, which can be completed as soon as it has no work left.

use std::collections::VecDeque;

use ferrolog_engine::machine::{Barrier, Suspension};
use ferrolog_term::AtomMarks;

use crate::audit::Audit;
use crate::graph::{NodeId, Source};
use crate::residual::simplify;
use crate::store::{OVERHEAD, TableId, Tables};
use crate::subsumption::Instances;

/// A call that waits for an incomplete table.
pub(crate) struct Consumer {
    pub(crate) suspension: Suspension,
    /// The table to which it adds answers in its turn.
    pub(crate) owner: TableId,
    /// The position of the next answer that it is to be given.
    pub(crate) consumed: usize,
}

impl Consumer {
    fn size(&self) -> usize {
        self.suspension.size() + OVERHEAD
    }
}

/// What a table needs until it is complete.
#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) consumers: Vec<Consumer>,
    /// The more specific calls that take their answers from it.
    pub(crate) instances: Option<Box<Instances>>,
    /// The table that its call had before it was invalidated.
    pub(crate) previous: Option<TableId>,
    /// The number of `findall/3` calls that were running when it was made.
    pub(crate) bags: usize,
    /// Its place on the stack of incomplete tables.
    position: usize,
    is_queued: bool,
    pub(crate) is_abolished: bool,
    /// Whether it takes its answers from a more general table, and has no generator.
    pub(crate) is_subsumed: bool,
    /// Whether its call is ground and true, so that nothing more can be found.
    pub(crate) is_settled: bool,
    /// Whether its answers are to be [audited](crate::audit).
    pub(crate) is_doubtful: bool,
}

impl Progress {
    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.consumers.iter().for_each(|consumer| consumer.suspension.keep_atoms(marks));
        self.instances.iter().for_each(|instances| instances.keep_atoms(marks));
    }
}

struct Component {
    /// The position of its oldest table, the *leader*.
    first: usize,
    /// How many of the graph's pending inputs are older than it.
    first_input: usize,
    /// How many of the waiting negations are.
    first_negation: usize,
    /// The tables whose consumers may have answers to take.
    work: VecDeque<TableId>,
}

/// The first call of a table, which has not ended.
struct Generator {
    table: TableId,
    /// The choice point that will end it.
    choice: Barrier,
    /// Once its clauses have been tried: the owner of the consumer that it has resumed last.
    resumed: Option<TableId>,
    /// The node of the table that it is running code for, if that is incremental.
    node: Option<NodeId>,
}

/// The state of the evaluations that are under way.
#[derive(Default)]
pub(crate) struct Evaluation {
    incomplete: Vec<TableId>,
    components: Vec<Component>,
    generators: Vec<Generator>,
    /// The calls of `tnot/1` that wait, each with the table that it negates.
    negations: Vec<(TableId, Consumer)>,
    pub(crate) audits: Vec<Audit>,
}

impl Evaluation {
    pub(crate) fn is_idle(&self) -> bool {
        self.incomplete.is_empty() && self.audits.is_empty()
    }

    /// The node of the table for which the running code finds answers, if that is incremental.
    #[inline]
    pub(crate) fn running_node(&self) -> Option<NodeId> {
        self.generators.last()?.node
    }

    /// The position of the leader of the newest component.
    pub(crate) fn leader(&self) -> usize {
        self.components.last().map_or(0, |component| component.first)
    }

    /// The choice point of a table's generator, if the running code is that generator's own run through the clauses.
    pub(crate) fn own_choice(&self, id: TableId) -> Option<Barrier> {
        self.generators.last().filter(|it| it.table == id && it.resumed.is_none()).map(|generator| generator.choice)
    }

    pub(crate) fn start_generator(&mut self, table: TableId, node: Option<NodeId>, choice: Barrier) {
        self.generators.push(Generator { table, choice, resumed: None, node });
    }

    /// Notes that the newest generator resumes a consumer of this owner.
    pub(crate) fn resume(&mut self, owner: TableId, node: Option<NodeId>) {
        let generator = self.generators.last_mut().expect("only a generator resumes consumers");
        (generator.resumed, generator.node) = (Some(owner), node);
    }

    pub(crate) fn end_generator(&mut self) {
        self.generators.pop();
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.negations.iter().for_each(|(_, consumer)| consumer.suspension.keep_atoms(marks));
    }
}

/// What is to be done for a table whose clauses have all been tried.
pub(crate) enum Action {
    /// Give the consumers of this table its answers.
    Feed(TableId),
    /// Go on with this negation of this table, which nothing else can decide, and delay it.
    Delay(TableId, Consumer),
    /// Nothing: it has been completed. The answers of these tables are still to be audited.
    Return(Vec<TableId>),
    /// Nothing yet: it depends on an older table.
    Wait,
}

impl Tables {
    /// Makes a new table incomplete, as a component of its own, and returns its position.
    pub(crate) fn open(&mut self, id: TableId, bags: usize) -> usize {
        let Evaluation { incomplete, components, negations, .. } = &mut self.evaluation;
        let position = incomplete.len();
        self.all[id].progress = Some(Box::new(Progress { bags, position, ..Progress::default() }));
        incomplete.push(id);
        let (first_input, first_negation) = (self.graph.pending_inputs(), negations.len());
        components.push(Component { first: position, first_input, first_negation, work: VecDeque::new() });
        position
    }

    pub(crate) fn progress(&mut self, id: TableId) -> &mut Progress {
        self[id].progress.as_mut().expect("the table is incomplete")
    }

    /// Notes that an incomplete table may have answers to give.
    #[inline]
    pub(crate) fn enqueue(&mut self, id: TableId) {
        let progress = self.progress(id);
        let is_awaited = !progress.consumers.is_empty() || progress.instances.is_some();
        if is_awaited && !std::mem::replace(&mut progress.is_queued, true) {
            self.evaluation.components.last_mut().expect("the table is incomplete").work.push_back(id);
        }
    }

    /// Makes one component of that of an incomplete table and all newer ones.
    pub(crate) fn merge_down_to(&mut self, id: TableId) {
        let position = self.progress(id).position;
        let components = &mut self.evaluation.components;
        while let Some(mut newer) = components.pop_if(|component| component.first > position) {
            let older = &mut components.last_mut().expect("the oldest component starts the stack").work;
            if older.len() < newer.work.len() {
                std::mem::swap(older, &mut newer.work);
            }
            older.append(&mut newer.work);
        }
    }

    /// Makes a consumer wait for the answers of a table.
    pub(crate) fn add_consumer(&mut self, id: TableId, consumer: Consumer) {
        self.size += consumer.size();
        self.progress(id).consumers.push(consumer);
        self.merge_down_to(id);
        if self[id].answers.found() > 0 {
            self.enqueue(id);
        }
    }

    /// Makes a negation wait until a table has a true answer, or its component has nothing else to do.
    pub(crate) fn add_negation(&mut self, id: TableId, consumer: Consumer) {
        self.size += consumer.size();
        self.evaluation.negations.push((id, consumer));
        self.merge_down_to(id);
    }

    /// Whether resuming a consumer could tell anything. One that may cut could put its owner's answer in doubt.
    pub(crate) fn is_worth_resuming(&self, consumer: &Consumer) -> bool {
        consumer.suspension.may_cut() || self[consumer.owner].progress.as_ref().is_some_and(|owner| !owner.is_settled)
    }

    /// The next thing to do for the newest generator, whose clauses have all been tried.
    pub(crate) fn next_action(&mut self, id: TableId) -> Action {
        let position = self.progress(id).position;
        let Some(component) = self.evaluation.components.last_mut().filter(|it| it.first == position) else {
            return Action::Wait;
        };
        if let Some(table) = component.work.pop_front() {
            self.progress(table).is_queued = false;
            return Action::Feed(table);
        }
        let first_negation = component.first_negation;
        while self.evaluation.negations.len() > first_negation {
            let (table, consumer) = self.evaluation.negations.pop().expect("there is one");
            self.size -= consumer.size();
            if !self[table].has_true_answer() && self.is_worth_resuming(&consumer) {
                return Action::Delay(table, consumer);
            }
        }
        self.evaluation.end_generator();
        Action::Return(self.complete())
    }

    /// Completes the newest component, and returns its doubtful tables.
    fn complete(&mut self) -> Vec<TableId> {
        let component = self.evaluation.components.pop().expect("a table is incomplete");
        let mut incomplete = std::mem::take(&mut self.evaluation.incomplete);
        let members = &incomplete[component.first..];
        if self.has_delays {
            simplify(self, members);
        }
        let is_plain =
            |&id: &TableId| self[id].node.is_none() && self[id].progress.as_ref().is_some_and(|it| !it.is_subsumed);
        if let Some(node) = members.iter().find_map(|&id| self[id].node).filter(|_| members.iter().any(is_plain)) {
            self.graph.add_source(node, component.first, Source::PlainTable);
        }
        self.graph.complete(members.iter().filter_map(|&id| self.all[id].node), component.first_input);
        members.iter().for_each(|&id| self.all[id].answers.seal());
        let doubtful = incomplete.drain(component.first..).filter(|&id| self.close(id)).collect();
        self.evaluation.incomplete = incomplete;
        doubtful
    }

    /// Drops what a table has needed while it was incomplete, and says whether it is doubtful.
    fn close(&mut self, id: TableId) -> bool {
        let progress = self[id].progress.take().expect("the table is incomplete");
        self.size -= progress.consumers.iter().map(Consumer::size).sum::<usize>();
        if let Some(previous) = progress.previous {
            let (old, new) = (self.all.get(previous), &self.all[id]);
            let is_plain = new.conditions().is_none();
            let is_same =
                old.is_some_and(|old| is_plain && old.conditions().is_none() && old.answers.is_same_set(&new.answers));
            if let Some(node) = new.node.filter(|_| !is_same) {
                self.graph.note_new_answers(node);
            }
            self.abolish(previous);
        }
        if progress.is_subsumed {
            // Later calls go to the general table. It abolishes this one, if conditions may name it.
            self.hide(id);
        }
        if progress.is_abolished || progress.is_subsumed && self[id].conditions().is_none() {
            self.abolish(id);
        }
        progress.is_doubtful
    }

    /// Abolishes the tables that were made under the choice points that an exception has removed, and forgets their
    /// calls to older ones. Says whether there were any.
    pub(crate) fn abandon(&mut self, is_removed: impl Fn(Barrier) -> bool) -> bool {
        let lost = std::iter::from_fn(|| self.evaluation.generators.pop_if(|generator| is_removed(generator.choice)));
        let Some(oldest) = lost.last() else { return false };
        let position = self.progress(oldest.table).position;
        let components = &mut self.evaluation.components;
        let led = components.iter().rev().map(|component| component.first).find(|&first| first <= position);
        while let Some(component) = components.pop_if(|component| component.first >= position) {
            self.graph.drop_pending_inputs(component.first_input);
        }
        for id in self.evaluation.incomplete.split_off(position) {
            let progress = self.progress(id);
            progress.is_abolished = true;
            progress.previous.take().into_iter().for_each(|previous| self.abolish(previous));
            self.close(id);
        }
        let is_lost = |tables: &Tables, id: TableId| tables[id].is_complete();
        for index in led.unwrap_or(position)..position {
            let id = self.evaluation.incomplete[index];
            let mut consumers = std::mem::take(&mut self.progress(id).consumers);
            let orphans = consumers.extract_if(.., |consumer| is_lost(self, consumer.owner));
            let freed: usize = orphans.map(|consumer| consumer.size()).sum();
            (self.size, self.progress(id).consumers) = (self.size - freed, consumers);
        }
        // Negations are in order of arrival, so those of the lost tables come last.
        let mut negations = std::mem::take(&mut self.evaluation.negations);
        while let Some((_, consumer)) =
            negations.pop_if(|(id, consumer)| is_lost(self, *id) || is_lost(self, consumer.owner))
        {
            self.size -= consumer.size();
        }
        self.evaluation.negations = negations;
        if let Some(component) = self.evaluation.components.last_mut() {
            component.work.retain(|&id| !self.all[id].is_complete());
        }
        true
    }
}
