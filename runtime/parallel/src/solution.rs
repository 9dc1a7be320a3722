//! The bindings of a task, and how the parent finds its own terms for the worker's.
//!
//! # Invariant
//!
//! Solutions and addresses come only from a worker, which is a copy of this process. They are given by address only if
//! both processes have stayed inside the built-in that forked, where no collection moves the older terms.

use ferrolog_engine::Machine;
use ferrolog_term::{Parcel, Term};
use rustc_hash::FxHashMap;

/// The most parts of a goal that are searched for an older term. There is no end to those of a cyclic one.
const MAX_PARTS: usize = 1 << 22;

/// How a solution names the terms that are older than its task.
#[derive(Clone, Copy)]
pub(crate) enum Naming {
    /// By address. They are the terms below this cell.
    Address(*mut Term),
    /// By position in this goal, which each process has built for itself.
    Position(Term),
}

/// The bindings that a task has made.
pub(crate) struct Solution {
    pub(crate) parcel: Parcel,
    /// The names of the older terms that go with the parcel.
    pub(crate) places: Vec<u64>,
}

/// The compounds and variables of a term, depth first, each as often as it occurs.
fn parts(term: Term) -> impl Iterator<Item = Term> {
    let mut waiting = vec![term];
    std::iter::from_fn(move || {
        let part = waiting.pop().filter(|_| waiting.len() < MAX_PARTS)?.deref();
        waiting.extend(part.arguments().rev().filter(|argument| !argument.is_atomic()));
        Some(part)
    })
    .take(MAX_PARTS)
}

impl Solution {
    /// The solution of a parcel whose bindings have been undone. None if an older term has no name.
    pub(crate) fn new(parcel: Parcel, older: &[Term], naming: Naming) -> Option<Solution> {
        let Naming::Position(goal) = naming else {
            return Some(Solution { parcel, places: older.iter().map(|term| term.bits()).collect() });
        };
        let mut positions: FxHashMap<Term, Option<u64>> = older.iter().map(|&term| (term, None)).collect();
        let (mut missing, mut parts) = (positions.len(), parts(goal).zip(0..));
        while missing > 0 {
            let (part, position) = parts.next()?;
            if let Some(unknown @ None) = positions.get_mut(&part) {
                (*unknown, missing) = (Some(position), missing - 1);
            }
        }
        Some(Solution { parcel, places: older.iter().map(|term| positions[term]).collect::<Option<_>>()? })
    }

    /// Makes the bindings, and says whether it could.
    pub(crate) fn bind(&self, m: &mut Machine, naming: Naming) -> bool {
        let older: Option<Vec<Term>> = match naming {
            // SAFETY: the module's invariant.
            Naming::Address(_) => self.places.iter().map(|&bits| Some(unsafe { m.term_of_bits(bits) })).collect(),
            Naming::Position(goal) => {
                let needed = self.places.iter().max().map_or(0, |&last| last as usize + 1);
                let parts: Vec<Term> = parts(goal).take(needed).collect();
                self.places.iter().map(|&position| parts.get(position as usize).copied()).collect()
            }
        };
        let Some(older) = older else { return false };
        let variables = &older[..older.len() - self.parcel.holes.len()];
        let can_bind = variables.iter().copied().all(is_unbound) && m.ensure_room(self.parcel.words.len()).is_ok();
        if can_bind {
            // SAFETY: the module's invariant, and the test of the variables.
            unsafe { m.unpack_bindings(&self.parcel, &older) };
        }
        can_bind
    }
}

fn is_unbound(variable: Term) -> bool {
    variable.is_plain_var() && variable.deref() == variable
}

/// Whether the variables that a worker has found at these addresses are still unbound.
pub(crate) fn are_unbound(m: &Machine, addresses: &[u64]) -> bool {
    // SAFETY: the module's invariant.
    addresses.iter().all(|&bits| is_unbound(unsafe { m.term_of_bits(bits) }))
}
