//! Cuts inside `Module:Goal`, where the module is bound only at run time, and inside `@(Goal, Module)`.
//!
//! Both are calls of built-ins, which a cut cannot reach through. So one that holds a cut is moved inside the control
//! constructs, to each of their goals:
//!
//! ```text
//! M:(member(X, Xs), !)        M:member(X, Xs), (M:true, !)
//! ```

use ferrolog_term::{Functor, Term, names};

use super::{Control, prepare_body};
use crate::Machine;
use crate::database::ModuleId;

/// The goal and the module of either construct, and the position of the goal.
#[inline]
fn parts(goal: Term) -> Option<([Term; 2], usize)> {
    let in_context = || goal.as_struct(names::IN_CONTEXT).map(|[inner, module]| ([inner, module], 0));
    goal.as_struct(names::COLON).map(|[module, inner]| ([inner, module], 1)).or_else(in_context)
}

/// Whether a cut stands among the goals of a tree.
fn holds_cut(body: Term) -> bool {
    let mut waiting = vec![body];
    while let Some(goal) = waiting.pop().map(Term::deref) {
        match (parts(goal), Control::of(goal)) {
            _ if goal == names::CUT.into() => return true,
            (Some(([inner, _], _)), _) => waiting.push(inner),
            (None, Some((_, goals))) => waiting.extend(goals),
            (None, None) => {}
        }
    }
    false
}

/// The same goal with its cuts in the open, if it is one of these constructs and holds any.
#[inline]
pub(crate) fn expose_cuts(m: &mut Machine, goal: Term, module: ModuleId) -> Option<Term> {
    parts(goal).and_then(|_| distribute(m, goal, module))
}

#[cold]
fn distribute(m: &mut Machine, goal: Term, module: ModuleId) -> Option<Term> {
    if !m.fits_as_tree(goal) || !holds_cut(goal) {
        return None;
    }
    let has_builtin = m.claim_builtin(module, Functor::new(names::IN_CONTEXT, 2)).is_some();
    let result = m.new_var();
    // Each part has the innermost qualifier and the innermost context that are around it.
    let mut waiting = vec![(goal, [None, None], result)];
    while let Some((part, mut around @ [context, qualifier], hole)) = waiting.pop() {
        let part = part.deref();
        let rewritten = if let Some(([inner, name], position)) = parts(part) {
            if position == 0 && !has_builtin {
                return None;
            }
            around[position] = Some(name);
            waiting.push((prepare_body(m, inner).ok()?, around, hole));
            continue;
        } else if let Some((functor, (_, goals))) = part.functor().zip(Control::of(part)) {
            let holes = [m.new_var(), m.new_var()];
            waiting.extend([0, 1].map(|index| (goals[index], around, holes[index])));
            m.structure(functor.name(), holes)
        } else {
            let is_cut = part == names::CUT.into();
            let mut leaf = if is_cut { names::TRUE.into() } else { part };
            leaf = qualifier.map_or(leaf, |name| m.structure(names::COLON, [name, leaf]));
            leaf = context.map_or(leaf, |name| m.structure(names::IN_CONTEXT, [leaf, name]));
            if is_cut { m.structure(names::COMMA, [leaf, part]) } else { leaf }
        };
        m.unify(hole, rewritten);
    }
    Some(result.deref())
}
