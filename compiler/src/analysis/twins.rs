//! *Twins* are procedures of one predicate that would become the same code, as they differ only in speculations that
//! nothing in them relies on. One of them has the code for all.
//!
//! ```text
//! check(E, T) :- infer(E, F), unify_with_occurs_check(T, F).        check(any, ground), check(any, any)
//! ```
//!
//! That is safe because twins have the same outputs, and run the same goals by the same plan. Their calls go to twins
//! in turn. So they are found as the equal states of an automaton are: all that look alike start in one class, and
//! classes are split by those of the callees until none is.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Analysis, Procedure};
use crate::ir::{Callee, Choice, Effects, Formula, Goal, Inst, ProcedureId, Reason};

/// All that the code of a procedure is made from, but for which procedures it calls.
#[derive(PartialEq)]
struct Outline {
    outputs: Vec<usize>,
    first: bool,
    effects: Effects,
    clauses: Choice,
}

impl Outline {
    fn of(procedure: &Procedure) -> Outline {
        let mut clauses = procedure.body.clauses.clone();
        clauses.effects = without_reasons(clauses.effects);
        clauses.for_each_goal_mut(&mut |goal| match goal {
            Goal::Call(call) => {
                call.effects = without_reasons(call.effects);
                if let Callee::Procedure(id) = &mut call.callee {
                    *id = ProcedureId(0);
                }
            }
            Goal::Choice(choice) => choice.effects = without_reasons(choice.effects),
            Goal::Is(_, formula, _) => keep_only_kinds(formula),
            Goal::Compare(_, left, right, _) => [left, right].into_iter().for_each(keep_only_kinds),
            _ => {}
        });
        let (outputs, effects) = (procedure.positions().1, without_reasons(procedure.summary.effects));
        Outline { outputs, first: procedure.signature.first, effects, clauses }
    }
}

/// The same effects, all for one reason.
fn without_reasons(effects: Effects) -> Effects {
    Effects { many: effects.many.and(Some(Reason::Level)), blocks: effects.blocks.and(Some(Reason::Level)), ..effects }
}

/// Forgets all about the operands of a formula but which are integers or floats.
fn keep_only_kinds(formula: &mut Formula) {
    match formula {
        Formula::Var(_, Inst::Int | Inst::Float) | Formula::Int(_) | Formula::Float(..) => {}
        Formula::Var(_, inst) => *inst = Inst::Any,
        Formula::Unary(_, operand) => keep_only_kinds(operand),
        Formula::Binary(_, operands) => operands.iter_mut().for_each(keep_only_kinds),
    }
}

/// For each procedure, the one that stands for its class.
type Classes = FxHashMap<ProcedureId, ProcedureId>;

/// The classes of the procedures that have equal keys. The last of each, which tends to be the most general, stands for it.
fn classes_by<K: Eq + Hash>(ids: &[ProcedureId], key: impl Fn(ProcedureId) -> K) -> Classes {
    let mut leaders = FxHashMap::default();
    ids.iter().rev().map(|&id| (id, *leaders.entry(key(id)).or_insert(id))).collect()
}

impl Analysis {
    /// Has each call go to the procedure that has the code for its callee. One that `is_unique` has no twins.
    pub(crate) fn merge_twins(&mut self, is_unique: impl Fn(ProcedureId) -> bool) {
        let callees: FxHashMap<_, _> = self.order.iter().map(|&id| (id, self[id].callees())).collect();
        let mut classes = self.classes_by_outline(is_unique);
        loop {
            let key = |id| Vec::from_iter([id].iter().chain(&callees[&id]).map(|it| classes[it]));
            let split = classes_by(&self.order, key);
            if split == classes {
                break;
            }
            classes = split;
        }
        for (id, procedure) in &mut self.procedures {
            procedure.twin = Some(classes[id]).filter(|twin| twin != id);
            procedure.body.clauses.for_each_goal_mut(&mut |goal| {
                if let Goal::Call(call) = goal
                    && let Callee::Procedure(callee) = &mut call.callee
                    && classes[callee] != *callee
                {
                    call.inferred = Some(std::mem::replace(callee, classes[callee]));
                }
            });
        }
    }

    fn classes_by_outline(&self, is_unique: impl Fn(ProcedureId) -> bool) -> Classes {
        let mut classes: Classes = self.order.iter().map(|&id| (id, id)).collect();
        for siblings in self.by_predicate().filter(|siblings| siblings.len() > 1) {
            let mut leaders: Vec<(Outline, ProcedureId)> = Vec::new();
            for &id in siblings.iter().rev().filter(|&&id| !is_unique(id)) {
                let outline = Outline::of(&self[id]);
                match leaders.iter().find(|(known, _)| *known == outline) {
                    Some(&(_, leader)) => _ = classes.insert(id, leader),
                    None => leaders.push((outline, id)),
                }
            }
        }
        classes
    }

    /// The procedures that have code of their own, in order.
    pub(crate) fn with_code(&self) -> impl Iterator<Item = ProcedureId> {
        self.order.iter().copied().filter(|&id| self[id].twin.is_none() && self[id].import.is_none())
    }
}
