//! The dependency graph of incremental tables.
//!
//! A *node* is the call of an incremental table, and outlives each evaluation of it. Its *inputs* are the nodes that its
//! last evaluation called, in order. A *source* is something else that it has looked at, such as a call of a watched
//! predicate.
//!
//! A change makes the readers of its sources *stale*, and all that depend on those *suspect*. Nothing is evaluated
//! until it is called. A suspect node then has its inputs brought up to date one by one, and is stale as soon as one
//! has new answers (Hammer and others, "Adapton"). So no input is evaluated that its caller would no longer reach.
//!
//! The nodes of one component are *peers*: they share their inputs and their validity. So the inputs lead into no cycle,
//! and one edge to any peer serves them all.

use std::sync::Arc;

use ferrolog_engine::database::PredicateId;
use ferrolog_term::{AtomMarks, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::arena::{Arena, Id};
use crate::forms::FormSet;
use crate::patterns::{ENTRY_SIZE, PatternIndex};
use crate::store::TableId;

/// About the cells that a node takes with a few edges.
const NODE_SIZE: usize = 24;
/// The calls of one predicate that are kept before the first look for those without readers.
const FIRST_COMPACTION: usize = 1024;

pub(crate) type NodeId = Id<Node>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Validity {
    /// Its table is right.
    Valid,
    /// An input may have other answers by now.
    Suspect,
    /// Something that it has looked at has changed.
    Stale,
}

pub(crate) struct Node {
    /// Its newest table.
    pub(crate) table: TableId,
    pub(crate) validity: Validity,
    /// While that table is incomplete, its position among those that are.
    position: Option<u32>,
    inputs: Option<Arc<[NodeId]>>,
    /// The nodes of its component, if it is not alone.
    peers: Option<Arc<[NodeId]>>,
    readers: Readers,
}

impl Node {
    pub(crate) fn is_being_evaluated(&self) -> bool {
        self.position.is_some()
    }

    pub(crate) fn inputs(&self) -> &[NodeId] {
        self.inputs.as_deref().unwrap_or_default()
    }
}

/// An evaluation of a node. It is *live* until the node is evaluated again or removed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Reader {
    node: NodeId,
    table: TableId,
}

impl Reader {
    fn live(self, nodes: &Arena<Node>) -> Option<&Node> {
        nodes.get(self.node).filter(|node| node.table == self.table)
    }
}

/// The evaluations that have looked at something, with some that are no longer live.
#[derive(Default)]
struct Readers(SmallVec<[Reader; 1]>);

impl Readers {
    /// Whether the last belongs to the running component, whose leader is at this position.
    fn has_running(&self, nodes: &Arena<Node>, leader: usize) -> bool {
        self.0.last().and_then(|last| last.live(nodes)?.position).is_some_and(|position| position as usize >= leader)
    }

    /// Adds one. Before the list would grow, it loses the dead and the repeated.
    fn add(&mut self, reader: Reader, nodes: &Arena<Node>) {
        if self.0.len() == self.0.capacity() {
            let mut seen = FxHashSet::default();
            let is_long = self.0.len() > 4;
            self.0.retain(|old| old.live(nodes).is_some() && (!is_long || seen.insert(*old)));
            self.0.reserve(self.0.len());
        }
        self.0.push(reader);
    }
}

/// The calls that incremental tables have made to one watched predicate.
#[derive(Default)]
pub(crate) struct Calls {
    /// The forms of their arguments.
    pub(crate) forms: FormSet,
    /// The first of those.
    pub(crate) index: PatternIndex,
    readers: Vec<Readers>,
    /// Those that depend on every clause.
    whole: Readers,
    /// How many were left by the last compaction.
    kept: usize,
}

impl Calls {
    fn size(&self) -> usize {
        self.forms.size() + self.forms.len() * (ENTRY_SIZE + size_of::<Readers>() / size_of::<Term>())
    }

    /// Drops the calls that no live evaluation has made.
    fn compact(&mut self, nodes: &Arena<Node>) {
        let (forms, readers) = (std::mem::take(&mut self.forms), std::mem::take(&mut self.readers));
        for (position, readers) in readers.into_iter().enumerate() {
            if readers.0.iter().any(|reader| reader.live(nodes).is_some()) {
                self.forms.push(forms.get(position));
                self.readers.push(readers);
            }
        }
        (self.index, self.kept) = (PatternIndex::default(), self.forms.len());
    }
}

/// Something other than a node on which an evaluation can depend.
#[derive(Clone, Copy)]
pub(crate) enum Source<'form> {
    /// The clauses of a watched predicate that match arguments of this form.
    Call(PredicateId, &'form [Term]),
    /// All its clauses.
    Predicate(PredicateId),
    /// Every watched predicate.
    Anything,
    /// A table that is not incremental.
    PlainTable,
}

#[derive(Default)]
pub(crate) struct Graph {
    nodes: Arena<Node>,
    pub(crate) calls: FxHashMap<PredicateId, Calls>,
    readers_of_anything: Readers,
    readers_of_plain_tables: Readers,
    /// The inputs of the incomplete tables, in order of use.
    pending: Vec<NodeId>,
    /// The generation of the last change to a watched predicate that it reflects, once it has looked.
    pub(crate) seen: Option<u64>,
    /// About the cells that it takes.
    pub(crate) size: usize,
}

impl Graph {
    pub(crate) fn get(&self, id: NodeId) -> Option<&Node> {
        self.nodes.get(id)
    }

    /// Begins the evaluation of a node, or of a new one, into the incomplete table at `position`.
    pub(crate) fn begin(&mut self, known: Option<NodeId>, table: TableId, position: usize) -> NodeId {
        let (validity, position) = (Validity::Valid, Some(position as u32));
        let fresh = Node { table, validity, position, inputs: None, peers: None, readers: Readers::default() };
        let Some(id) = known else {
            self.size += NODE_SIZE;
            return self.nodes.insert(fresh);
        };
        let node = &mut self.nodes[id];
        *node = Node { readers: std::mem::take(&mut node.readers), ..fresh };
        id
    }

    /// Notes that the running node, whose component has its leader at `leader`, has used the complete table of `input`.
    pub(crate) fn add_input(&mut self, running: NodeId, leader: usize, input: NodeId) {
        if !self.nodes[input].readers.has_running(&self.nodes, leader) {
            let mut readers = std::mem::take(&mut self.nodes[input].readers);
            readers.add(Reader { node: running, table: self.nodes[running].table }, &self.nodes);
            self.nodes[input].readers = readers;
            self.pending.push(input);
        }
        // Its own evaluation has changed what it had looked at.
        if self.nodes[input].validity != Validity::Valid {
            self.invalidate(running, Validity::Suspect);
        }
    }

    /// Notes that the running node has looked at a source.
    pub(crate) fn add_source(&mut self, running: NodeId, leader: usize, source: Source<'_>) {
        let readers = match source {
            Source::Anything => &mut self.readers_of_anything,
            Source::PlainTable => &mut self.readers_of_plain_tables,
            Source::Predicate(predicate) => &mut self.calls.entry(predicate).or_default().whole,
            Source::Call(predicate, form) => {
                let calls = self.calls.entry(predicate).or_default();
                let position = calls.forms.find(form).unwrap_or_else(|| {
                    self.size -= calls.size();
                    if calls.forms.len() >= FIRST_COMPACTION.max(2 * calls.kept) {
                        calls.compact(&self.nodes);
                    }
                    calls.readers.push(Readers::default());
                    let position = calls.forms.push(form);
                    self.size += calls.size();
                    position
                });
                &mut calls.readers[position]
            }
        };
        if !readers.has_running(&self.nodes, leader) {
            readers.add(Reader { node: running, table: self.nodes[running].table }, &self.nodes);
        }
    }

    /// Whether the running component already depends on every clause of a predicate.
    pub(crate) fn reads_all_of(&self, predicate: PredicateId, leader: usize) -> bool {
        self.calls.get(&predicate).is_some_and(|calls| calls.whole.has_running(&self.nodes, leader))
    }

    pub(crate) fn pending_inputs(&self) -> usize {
        self.pending.len()
    }

    pub(crate) fn drop_pending_inputs(&mut self, first: usize) {
        self.pending.truncate(first);
    }

    /// Ends the evaluation of the nodes of a component, whose inputs are the pending ones from `first_input` on.
    #[inline]
    pub(crate) fn complete(&mut self, members: impl Iterator<Item = NodeId>, first_input: usize) {
        let members: SmallVec<[NodeId; 4]> = members.collect();
        let Some(validity) = members.iter().map(|&id| self.nodes[id].validity).max() else { return };
        let inputs =
            (self.pending.len() > first_input).then(|| self.pending.drain(first_input..).collect::<Arc<[_]>>());
        let peers = (members.len() > 1).then(|| Arc::<[_]>::from(&members[..]));
        for &id in &members {
            let node = &mut self.nodes[id];
            (node.position, node.inputs, node.peers) = (None, inputs.clone(), peers.clone());
        }
        if validity != Validity::Valid {
            members.into_iter().for_each(|id| self.invalidate(id, validity));
        }
    }

    /// Makes a node and its peers at least so invalid, and all that depend on them suspect.
    pub(crate) fn invalidate(&mut self, id: NodeId, validity: Validity) {
        let mut work = SmallVec::<[(NodeId, Validity); 8]>::from_slice(&[(id, validity)]);
        while let Some((id, validity)) = work.pop() {
            let Some(node) = self.nodes.get(id).filter(|node| node.validity < validity) else { continue };
            for id in self.with_peers(id, node) {
                let node = &mut self.nodes[id];
                let was_valid = node.validity == Validity::Valid;
                node.validity = node.validity.max(validity);
                if was_valid {
                    let readers = self.nodes[id].readers.0.iter().filter(|reader| reader.live(&self.nodes).is_some());
                    work.extend(readers.map(|reader| (reader.node, Validity::Suspect)));
                }
            }
        }
    }

    /// A node and those of its peers that have not been evaluated again or removed since.
    fn with_peers(&self, id: NodeId, node: &Node) -> SmallVec<[NodeId; 4]> {
        let Some(peers) = &node.peers else { return SmallVec::from_slice(&[id]) };
        let is_peer = |other: &Node| other.peers.as_ref().is_some_and(|others| Arc::ptr_eq(others, peers));
        peers.iter().copied().filter(|&peer| self.nodes.get(peer).is_some_and(is_peer)).collect()
    }

    /// Whether a node's table is complete and right.
    pub(crate) fn is_settled(&self, id: NodeId) -> bool {
        self.get(id).is_some_and(|node| node.validity == Validity::Valid && !node.is_being_evaluated())
    }

    /// Makes a suspect node and its peers valid if all their inputs are settled, and says whether it has.
    pub(crate) fn revalidate(&mut self, id: NodeId) -> bool {
        let node = &self.nodes[id];
        let is_valid = node.validity == Validity::Suspect && node.inputs().iter().all(|&input| self.is_settled(input));
        if is_valid {
            self.with_peers(id, node).into_iter().for_each(|id| self.nodes[id].validity = Validity::Valid);
        }
        is_valid
    }

    fn make_stale(&mut self, readers: Readers) {
        for reader in readers.0 {
            if reader.live(&self.nodes).is_some() {
                self.invalidate(reader.node, Validity::Stale);
            }
        }
    }

    /// Notes that an evaluation has given a node other answers than it had.
    pub(crate) fn note_new_answers(&mut self, id: NodeId) {
        let readers = std::mem::take(&mut self.nodes[id].readers);
        self.make_stale(readers);
    }

    pub(crate) fn remove(&mut self, id: NodeId) {
        self.invalidate(id, Validity::Stale);
        self.note_new_answers(id);
        self.nodes.remove(id);
        self.size -= NODE_SIZE;
    }

    /// Notes a change to a watched predicate, which concerns its calls at these positions.
    pub(crate) fn note_change(&mut self, predicate: PredicateId, positions: impl IntoIterator<Item = usize>) {
        let Some(calls) = self.calls.get_mut(&predicate) else { return };
        let mut readers = std::mem::take(&mut calls.whole);
        positions.into_iter().for_each(|position| readers.0.extend(calls.readers[position].0.drain(..)));
        self.make_stale(readers);
    }

    pub(crate) fn note_some_change(&mut self) {
        let readers = std::mem::take(&mut self.readers_of_anything);
        self.make_stale(readers);
    }

    pub(crate) fn note_plain_tables_abolished(&mut self) {
        let readers = std::mem::take(&mut self.readers_of_plain_tables);
        self.make_stale(readers);
    }

    /// Frees the sources, if no node is left to depend on them.
    pub(crate) fn forget_sources(&mut self) {
        if self.size > 0 && self.nodes.iter().next().is_none() {
            *self = Graph { seen: self.seen, ..Graph::default() };
        }
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.calls.values().for_each(|calls| calls.forms.keep_atoms(marks));
    }
}
