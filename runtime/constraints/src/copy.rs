//! Copying constrained variables, as `findall/3` and `copy_term/2` do.
//!
//! A handle means nothing in a copy, which may outlive the solver's variable or go to another machine. So for as long
//! as the copy takes, each group of linked variables is given a shared attribute that holds its residual goals. The
//! solver posts those when it first meets one of the copied variables.

use ferrolog_builtins::attributed_variables;
use ferrolog_engine::{Dialect, Machine};
use ferrolog_solver::{ConstraintId, INFINITY, Var};
use ferrolog_term::{Term, names};
use rustc_hash::FxHashSet;

use crate::residual::Residue;
use crate::{SolverContext, Solving, enter};

/// A search for the variables that constraints link to others, which finds each once.
#[derive(Default)]
pub(crate) struct Linked {
    variables: FxHashSet<Var>,
    constraints: FxHashSet<ConstraintId>,
}

impl Linked {
    /// Adds to `found` the variables linked to `term`, if it is a constrained variable.
    pub(crate) fn follow(&mut self, m: &mut Machine, term: Term, found: &mut Vec<Term>) {
        let Some(mut store) = Solving::of(m).take() else { return };
        store.catch_up(m);
        let mut waiting = Vec::from_iter(store.var_of(term));
        while let Some(var) = waiting.pop() {
            if !store.solver.domains.is_known(var) && self.variables.insert(var) {
                found.extend(store.term_of(var));
                for id in store.solver.constraints_on(var).into_iter().filter(|&id| self.constraints.insert(id)) {
                    waiting.extend(store.solver.constraint(id).operands.iter().map(|operand| operand.var));
                }
            }
        }
        *Solving::of(m) = Some(store);
    }
}

/// Like [`Machine::rename`], if `term` reaches a constrained variable.
pub(crate) fn rename_constrained(m: &mut Machine, term: Term, only: Option<&FxHashSet<Term>>) -> Option<Term> {
    Solving::of(m).as_ref()?;
    let attributed = attributed_variables(m, &[term]);
    attributed.iter().find_map(|var| var.attribute(names::FD))?;
    let mut kept = Vec::new();
    if let Some(only) = only {
        kept.extend(m.variables(term).into_iter().chain(attributed).filter(|var| !only.contains(var)));
    }
    let both = m.list(std::iter::once(term).chain(kept.iter().copied()));
    let mut copies = m.duplicate(both, true).list_prefix().0;
    let copy = copies.next();
    for (twin, var) in copies.zip(kept).filter(|(twin, var)| twin != var) {
        m.bind_quietly(twin, var);
    }
    copy
}

/// Replaces the handles of the constrained variables that `root` reaches by their goals, until backtracking, and
/// says whether there were any.
pub(crate) fn detach_constraints(m: &mut Machine, root: Term) -> bool {
    if Solving::of(m).is_none() {
        return false;
    }
    let (attributed, mut found) = (attributed_variables(m, &[root]), false);
    // If the goals do not fit in memory, the handles that are left make variables without constraints.
    let _ = enter(m, |cx| {
        for term in attributed {
            let Some(var) = cx.store.var_of(term) else { continue };
            let Residue { variables, goals } = cx.residue(var, Dialect::Swi)?;
            let parts = [cx.m.list(variables.iter().copied()), cx.m.list(goals)];
            let shared = cx.m.structure(names::FD_COPY, parts);
            for linked in variables.into_iter().filter(|linked| linked.is_attributed()) {
                cx.m.put_attribute(linked, names::FD, Some(shared));
            }
            found = true;
        }
        Ok(())
    });
    found
}

impl SolverContext<'_> {
    /// Gives the solver the variables of a copy, if that is what the attribute is, and puts off their goals until the
    /// next propagation.
    pub(crate) fn revive(&mut self, attribute: Term) {
        let (Some([variables, goals]), Some(shared)) = (attribute.as_struct(names::FD_COPY), attribute.as_compound())
        else {
            return;
        };
        (0..2).for_each(|position| self.m.set_argument(shared, position, Term::NIL));
        self.store.copied_goals.push(goals);
        for term in variables.list_prefix().0 {
            // One that has since been unified with a variable of another group belongs to that.
            if term.is_var() && term.attribute(names::FD).is_none_or(|own| own == attribute) {
                self.attach(term, -INFINITY, INFINITY);
            }
        }
    }
}
