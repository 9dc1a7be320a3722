//! The call graph of the procedures.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::Analysis;
use crate::ir::ProcedureId;

/// The most calls that may be made between two polls by procedures that are not recursive.
const MAX_UNPOLLED_CALLS: u64 = 10_000;

pub(crate) struct Graph {
    /// The sets of procedures that call each other, callees first.
    pub(crate) components: Vec<Vec<ProcedureId>>,
    component_of: FxHashMap<ProcedureId, usize>,
    /// How many calls each procedure can make without polling.
    weights: FxHashMap<ProcedureId, u64>,
    /// Groups are the sets of predicates that call each other, in any modes. Callees come first.
    group_of: FxHashMap<ProcedureId, usize>,
}

/// The group of each procedure.
fn groups(analysis: &Analysis) -> FxHashMap<ProcedureId, usize> {
    let (mut graph, mut nodes) = (DiGraph::<(), ()>::new(), FxHashMap::default());
    let mut node =
        |id: ProcedureId| *nodes.entry(analysis[id].signature.predicate).or_insert_with(|| graph.add_node(()));
    let node_of: FxHashMap<ProcedureId, NodeIndex> = analysis.order.iter().map(|&id| (id, node(id))).collect();
    for &id in &analysis.order {
        for callee in analysis[id].callees() {
            graph.add_edge(node_of[&id], node_of[&callee], ());
        }
    }
    let groups = kosaraju_scc(&graph);
    let group_of: FxHashMap<NodeIndex, usize> =
        groups.iter().enumerate().flat_map(|(group, nodes)| nodes.iter().map(move |&node| (node, group))).collect();
    node_of.into_iter().map(|(id, node)| (id, group_of[&node])).collect()
}

impl Graph {
    pub(crate) fn of(analysis: &Analysis) -> Graph {
        let mut graph = DiGraph::<ProcedureId, ()>::new();
        let nodes: FxHashMap<ProcedureId, NodeIndex> =
            analysis.order.iter().map(|&id| (id, graph.add_node(id))).collect();
        for &id in &analysis.order {
            for callee in analysis[id].callees() {
                graph.add_edge(nodes[&id], nodes[&callee], ());
            }
        }
        let mut components: Vec<Vec<ProcedureId>> =
            kosaraju_scc(&graph).into_iter().map(|nodes| nodes.into_iter().map(|node| graph[node]).collect()).collect();
        components.iter_mut().for_each(|component| component.sort_by_key(|&id| std::cmp::Reverse(id)));
        let component_of =
            components.iter().enumerate().flat_map(|(index, ids)| ids.iter().map(move |&id| (id, index)));
        let (component_of, group_of) = (component_of.collect(), groups(analysis));
        let mut graph = Graph { component_of, components, weights: FxHashMap::default(), group_of };
        for id in graph.components.concat() {
            let unpolled = analysis[id].callees().into_iter().filter(|&callee| !graph.polls(id, callee));
            let weight = 1 + unpolled.map(|callee| graph.weights[&callee]).sum::<u64>();
            graph.weights.insert(id, weight);
        }
        graph
    }

    /// The position of a procedure's group.
    pub(crate) fn group(&self, id: ProcedureId) -> usize {
        self.group_of[&id]
    }

    /// Whether a call may lead back to its caller.
    pub(crate) fn is_recursive(&self, caller: ProcedureId, callee: ProcedureId) -> bool {
        self.component_of[&caller] == self.component_of[&callee]
    }

    /// Whether a call must first see if the driver or a fresh stack is needed. Every cycle has such a call.
    pub(crate) fn polls(&self, caller: ProcedureId, callee: ProcedureId) -> bool {
        self.is_recursive(caller, callee) && callee <= caller || self.weights[&callee] > MAX_UNPOLLED_CALLS
    }
}
