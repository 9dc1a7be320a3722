//! Directed graphs, and their strongly connected components by Tarjan's algorithm with an explicit stack.

const UNSEEN: u32 = u32::MAX;

/// A graph that is built node by node, and reused.
#[derive(Default)]
pub(super) struct Graph {
    /// Where the edges of each node end in `targets`.
    ends: Vec<u32>,
    targets: Vec<u32>,
    /// For each node, the order in which it was reached, and the earliest open node that it is known to reach.
    order: Vec<u32>,
    earliest: Vec<u32>,
    components: Vec<u32>,
    /// The nodes that have no component yet.
    open: Vec<u32>,
    /// The path from the root, with each node's next edge.
    path: Vec<(usize, usize)>,
}

impl Graph {
    pub(super) fn clear(&mut self) {
        self.ends.clear();
        self.targets.clear();
    }

    /// Adds the next node, with edges to these.
    #[inline]
    pub(super) fn add_node(&mut self, targets: impl Iterator<Item = u32>) {
        self.targets.extend(targets);
        self.ends.push(self.targets.len() as u32);
    }

    fn enter(&mut self, node: usize, reached: &mut u32) {
        (self.order[node], self.earliest[node]) = (*reached, *reached);
        *reached += 1;
        self.open.push(node as u32);
        self.path.push((node, node.checked_sub(1).map_or(0, |previous| self.ends[previous] as usize)));
    }

    /// For each node, a number that it shares with exactly the nodes that it both reaches and is reached by.
    pub(super) fn components(&mut self) -> &[u32] {
        for marks in [&mut self.order, &mut self.earliest, &mut self.components] {
            marks.clear();
            marks.resize(self.ends.len(), UNSEEN);
        }
        let mut reached = 0;
        for root in 0..self.ends.len() {
            if self.order[root] == UNSEEN {
                self.enter(root, &mut reached);
            }
            'path: while let Some((node, first)) = self.path.pop() {
                for edge in first..self.ends[node] as usize {
                    let target = self.targets[edge] as usize;
                    if self.order[target] == UNSEEN {
                        // The edge is looked at again when the target is done.
                        self.path.push((node, edge));
                        self.enter(target, &mut reached);
                        continue 'path;
                    } else if self.components[target] == UNSEEN {
                        self.earliest[node] = self.earliest[node].min(self.earliest[target]);
                    }
                }
                while self.earliest[node] == self.order[node]
                    && let Some(member) = self.open.pop_if(|member| self.order[*member as usize] >= self.order[node])
                {
                    self.components[member as usize] = node as u32;
                }
            }
        }
        &self.components
    }
}
