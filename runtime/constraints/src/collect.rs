//! The solver's part in garbage collection.
//!
//! Usually the handles are simply roots. Once the solver has grown enough they are weak instead: it keeps the variables
//! whose handles the program can reach, and those linked to them, and forgets the levels that no choice point can
//! return to.

use ferrolog_engine::Machine;
use ferrolog_solver::{Failure, Stamp, Var};
use ferrolog_term::{Marks, Term};

use crate::{Posted, SolverContext, Solving, Store};

/// The bytes that the solver may use before it is first compacted.
pub(crate) const LEAST_ALLOWANCE: usize = 8 << 20;

/// Keeping a handle can reach more handles, through other attributes. After this many rounds of that, all are kept.
const MAX_ROUNDS: usize = 16;

impl SolverContext<'_> {
    /// Asks for a compaction, unless the last one left too much.
    #[cold]
    pub(crate) fn ask_for_room(&mut self) -> Posted {
        self.m.request_collection();
        if self.store.solver.footprint() > self.m.memory_limit() {
            return Err(Failure::TooLarge.into());
        }
        Ok(())
    }
}

impl Store {
    fn trace(&mut self, m: &mut Machine, marks: &mut Marks, always_compact: bool) {
        self.catch_up(m);
        if always_compact || self.solver.footprint() > self.allowance {
            self.compact(m, marks);
            self.allowance = (2 * self.solver.footprint()).max(LEAST_ALLOWANCE).min(m.memory_limit());
        } else {
            self.handles.iter().for_each(|&handle| keep(marks, handle));
        }
    }

    fn compact(&mut self, m: &mut Machine, marks: &mut Marks) {
        let stamps: Vec<_> = m.stamps().into_iter().map(Stamp).collect();
        let (mut compaction, handles) = (self.solver.compact(&stamps), &mut self.handles);
        for round in 1..=MAX_ROUNDS {
            let mut has_grown = false;
            for (index, &handle) in handles.iter().enumerate().filter(|(_, handle)| **handle != Term::NIL) {
                if !compaction.is_kept(Var::at(index)) && (round == MAX_ROUNDS || marks.survives(handle.cell())) {
                    compaction
                        .keep(Var::at(index), |var| handles.get(var.index()).iter().for_each(|&&it| keep(marks, it)));
                    has_grown = true;
                }
            }
            if !has_grown {
                break;
            }
        }
        let mut is_kept = compaction.finish().into_iter();
        handles.retain(|_| is_kept.next() == Some(true));
        for (index, handle) in handles.iter().enumerate() {
            if let Some(handle) = handle.as_compound() {
                m.link_argument(handle, 0, Term::count(index));
            }
        }
    }
}

/// Marks all that a term reaches.
fn keep(marks: &mut Marks, root: Term) {
    marks.mark(root);
    marks.sweep();
}

/// Marks the handles that must survive, after every other root has been marked.
pub(crate) fn mark_handles(m: &mut Machine, marks: &mut Marks, always_compact: bool) {
    if let Some(mut store) = Solving::of(m).take() {
        store.trace(m, marks, always_compact);
        *Solving::of(m) = Some(store);
    }
}

/// Gives the handles their new addresses.
pub(crate) fn relocate_handles(m: &mut Machine, marks: &Marks) {
    if let Some(store) = Solving::of(m) {
        store.handles.iter_mut().for_each(|handle| *handle = marks.moved(*handle));
    }
}
