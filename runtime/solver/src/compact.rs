//! Collecting the solver's garbage, so that a long run without backtracking needs bounded memory.
//!
//! The caller says which stamps it may yet undo to. The levels between two of them become one, in which only the oldest
//! change to each thing matters, and none to a thing that the level itself made. After that, a propagator that is
//! retired with no entry in the log can never run again, and a variable that is known with no entry can never wake one.
//! The caller then names the variables it can reach. Those are kept, with every variable and propagator that could
//! still affect them, and slide down in order.

use std::collections::HashSet;

use crate::domains::{Change, Event, NONE};
use crate::engine::{SHARED_CONSTANTS, State};
use crate::{Solver, Stamp, Var};

/// A compaction in progress.
pub struct Compaction<'solver> {
    solver: &'solver mut Solver,
    /// For each variable, whether it can never change.
    is_constant: Vec<bool>,
    /// For each propagator, whether it can never run.
    is_spent: Vec<bool>,
    kept_variables: Vec<bool>,
    kept_propagators: Vec<bool>,
}

/// For each position, and one more, the number of things kept before it.
fn running_count(kept: impl Iterator<Item = bool>) -> Vec<u32> {
    let mut counts = vec![0];
    kept.for_each(|kept| counts.push(counts[counts.len() - 1] + u32::from(kept)));
    counts
}

fn retain_marked<T>(items: &mut Vec<T>, marks: &[bool]) {
    let mut marks = marks.iter();
    items.retain(|_| marks.next() == Some(&true));
}

impl Solver {
    /// Starts a compaction, after which the solver can be undone only to one of `stamps`, which ascend.
    pub fn compact(&mut self, stamps: &[Stamp]) -> Compaction<'_> {
        self.join_levels(stamps);
        self.tallies.truncate(0);
        let mut is_constant: Vec<_> = (0..self.domains.count()).map(|at| self.domains.is_known(Var::at(at))).collect();
        let mut is_spent: Vec<_> = self.propagators.iter().map(|each| each.state == State::Retired).collect();
        for change in &self.domains.log {
            match *change {
                Change::Domain(var, _) | Change::Exact(var) => is_constant[var.index()] = false,
                Change::Retired(id) => is_spent[id as usize] = false,
                Change::Hole(..) | Change::Constant(..) => {}
            }
        }
        let mut kept_variables = vec![false; is_constant.len()];
        kept_variables[..SHARED_CONSTANTS].fill(true);
        Compaction {
            kept_propagators: vec![false; is_spent.len()],
            solver: self,
            is_constant,
            is_spent,
            kept_variables,
        }
    }

    fn join_levels(&mut self, stamps: &[Stamp]) {
        let stamps_before = |stamp: Stamp| stamps.partition_point(|&live| live < stamp);
        self.levels.dedup_by_key(|level| stamps_before(level.stamp));
        let old = std::mem::take(&mut self.domains.log);
        let ends: Vec<_> = self.levels.iter().skip(1).map(|level| level.log).chain([old.len()]).collect();
        let mut last_logged = vec![usize::MAX; self.domains.count()];
        let mut logged_constants = HashSet::new();
        for (index, (level, end)) in self.levels.iter_mut().zip(ends).enumerate() {
            let changes = &old[std::mem::replace(&mut level.log, self.domains.log.len())..end];
            self.domains.log.extend(changes.iter().filter(|change| match **change {
                Change::Domain(var, _) => {
                    var.0 < level.variables && std::mem::replace(&mut last_logged[var.index()], index) != index
                }
                Change::Hole(var, ..) | Change::Exact(var) => var.0 < level.variables,
                Change::Retired(id) => id < level.propagators,
                Change::Constant(id, _) => id < level.propagators && logged_constants.insert((index, id)),
            }));
        }
    }
}

impl Compaction<'_> {
    /// Whether a variable is to be kept.
    pub fn is_kept(&self, var: Var) -> bool {
        self.kept_variables[var.index()]
    }

    /// Keeps a variable and all that could affect it, and tells `visit` of each variable newly kept.
    pub fn keep(&mut self, var: Var, mut visit: impl FnMut(Var)) {
        let mut waiting = vec![var];
        while let Some(var) = waiting.pop() {
            if std::mem::replace(&mut self.kept_variables[var.index()], true) {
                continue;
            }
            visit(var);
            for id in self.solver.watchers(var).filter(|_| !self.is_constant[var.index()]).map(|id| id as usize) {
                if !self.is_spent[id] && !std::mem::replace(&mut self.kept_propagators[id], true) {
                    let operands = &self.solver.operands[self.solver.propagators[id].span()];
                    waiting.extend(operands.iter().map(|operand| operand.var));
                }
            }
        }
    }

    /// Drops the rest, and says for each old variable whether it is left. Those that are keep their order.
    pub fn finish(self) -> Vec<bool> {
        let Compaction { solver, mut is_constant, kept_variables, kept_propagators, .. } = self;
        let variables = running_count(kept_variables.iter().copied());
        let propagators = running_count(kept_propagators.iter().copied());
        let new_var = |var: Var| kept_variables[var.index()].then(|| Var(variables[var.index()]));
        let new_id = |id: u32| kept_propagators[id as usize].then(|| propagators[id as usize]);

        let domains = &mut solver.domains;
        let renamed = |change: &Change| {
            Some(match *change {
                Change::Domain(var, domain) => Change::Domain(new_var(var)?, domain),
                Change::Hole(var, low, high) => Change::Hole(new_var(var)?, low, high),
                Change::Exact(var) => Change::Exact(new_var(var)?),
                Change::Retired(id) => Change::Retired(new_id(id)?),
                Change::Constant(id, constant) => Change::Constant(new_id(id)?, constant),
            })
        };
        let log = running_count(domains.log.iter().map(|change| renamed(change).is_some()));
        domains.log = domains.log.iter().filter_map(renamed).collect();
        for level in &mut solver.levels {
            level.log = log[level.log] as usize;
            level.variables = variables[level.variables as usize];
            level.propagators = propagators[level.propagators as usize];
        }
        let exact = std::mem::take(&mut domains.exact);
        domains.exact = exact.into_iter().filter_map(|(var, value)| Some((new_var(var)?, value))).collect();
        retain_marked(&mut domains.variables, &kept_variables);
        retain_marked(&mut domains.holes, &kept_variables);
        retain_marked(&mut is_constant, &kept_variables);
        for variable in &mut domains.variables {
            (variable.watches, variable.watched) = ([NONE; Event::COUNT], 0);
        }

        retain_marked(&mut solver.propagators, &kept_propagators);
        let old_operands = std::mem::take(&mut solver.operands);
        solver.watches.clear();
        for id in 0..solver.propagators.len() {
            let (propagator, start) = (&mut solver.propagators[id], solver.operands.len());
            solver.operands.extend(&old_operands[propagator.span()]);
            solver.operands[start..].iter_mut().for_each(|operand| operand.var.0 = variables[operand.var.index()]);
            (propagator.start, propagator.end) = (start as u32, solver.operands.len() as u32);
            solver.subscribe(id as u32, |_, var| is_constant[var.index()]);
        }
        kept_variables
    }
}
