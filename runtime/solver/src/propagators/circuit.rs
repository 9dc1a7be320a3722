//! Successors that form one cycle. Other propagators keep them different.

use super::Status;
use super::graph::Graph;
use crate::{Domains, Operand, Outcome, require};

#[inline(never)]
pub(super) fn circuit(
    d: &mut Domains,
    operands: &[Operand],
    has_predecessor: &mut Vec<bool>,
    graph: &mut Graph,
) -> Outcome<Status> {
    let successor = |d: &Domains, node: usize| d.value(operands[node].var).map(|next| next as usize - 1);
    has_predecessor.clear();
    has_predecessor.resize(operands.len(), false);
    (0..operands.len()).filter_map(|node| successor(d, node)).for_each(|next| has_predecessor[next] = true);

    // A path of known steps may not be closed until it holds every node.
    for first in (0..operands.len()).filter(|&node| !has_predecessor[node]) {
        let path = std::iter::successors(Some(first), |&node| successor(d, node));
        let (steps, last) = path.take(operands.len()).enumerate().last().unwrap_or((0, first));
        if steps + 1 < operands.len() {
            d.remove(operands[last].var, first as i64 + 1)?;
        }
    }

    graph.clear();
    operands.iter().for_each(|operand| graph.add_node(d.values(operand.var).map(|next| next as u32 - 1)));
    require(graph.components().windows(2).all(|pair| pair[0] == pair[1]))?;
    Ok(Status::Waiting)
}
