//! Finds where to cut a cyclic term open.

use ferrolog_term::{Heap, Term};
use rustc_hash::FxHashMap;

/// The compounds that are met again below themselves. Every cycle passes through one of them.
pub fn entries(heap: &Heap, root: Term) -> Vec<Term> {
    #[derive(Clone, Copy, PartialEq)]
    enum Visit {
        Open,
        Settled,
    }

    if is_tree_sized(heap, root) {
        return Vec::new();
    }
    let (mut found, mut visits) = (Vec::new(), FxHashMap::default());
    let mut steps = vec![(root, Visit::Open)];
    while let Some((term, step)) = steps.pop() {
        match (step, visits.get(&term)) {
            (Visit::Open, None) => {
                visits.insert(term, Visit::Open);
                steps.push((term, Visit::Settled));
                steps.extend(term.arguments().rev().filter(|part| part.is_compound()).map(|part| (part, Visit::Open)));
            }
            (_, Some(Visit::Open)) => {
                visits.insert(term, Visit::Settled);
                if step == Visit::Open {
                    found.push(term);
                }
            }
            _ => {}
        }
    }
    found
}

/// The common case, decided without a table: a walk ends within as many steps as the heap has cells.
///
/// On a cyclic term the walk goes down a path that repeats, which Brent's method notices early: each compound is
/// compared with its ancestor at the last depth that was a power of two.
fn is_tree_sized(heap: &Heap, root: Term) -> bool {
    if root.is_small_tree() {
        return true;
    }
    let mut ancestors = [Term::NIL; usize::BITS as usize];
    let mut waiting = vec![(root, 1_usize)];
    for _ in 0..=heap.heap_cells() {
        let Some((term, depth)) = waiting.pop() else { return true };
        let ancestor = &mut ancestors[depth.ilog2() as usize];
        if depth.is_power_of_two() {
            *ancestor = term;
        } else if *ancestor == term {
            return false;
        }
        waiting.extend(term.arguments().rev().filter(|part| part.is_compound()).map(|part| (part, depth + 1)));
    }
    false
}
