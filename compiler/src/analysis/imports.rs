//! Calling a [precompiled](crate::precompiled) procedure in place of a copy of it.
//!
//! ```text
//! reverse(ground, out) is semidet: function        becomes a call of        lists: reverse(bound, out)
//! ```
//!
//! That is safe because both are made from the same clauses, and the library's code is right for any program. Its
//! callers are left as they were planned, so it must take the same outputs, be called in the same way, and have no
//! effect that they do not expect. What is speculated of its inputs bears only on speed.
//!
//! A copy stays if no offer is as good: if it alone is direct, say, or has a closure put in.

use std::collections::BTreeSet;

use super::{Analysis, Mode, Procedure};
use crate::ir::ProcedureId;
use crate::precompiled::Offer;
use crate::program::PredicateIndex;

impl Procedure {
    fn can_give_way_to(&self, offer: &Offer) -> bool {
        let takes = |(offered, &own): (char, &Mode)| {
            offered == own.letter()
                || offered == Mode::Any.letter() && own != Mode::Out
                || offered == Mode::Bound.letter() && own == Mode::Ground
        };
        let effects = self.summary.effects;
        offer.is_once <= self.signature.first
            && offer.modes.chars().zip(&self.signature.modes).all(takes)
            && offer.is_direct == self.is_direct()
            && offer.can_fail <= effects.can_fail
            && offer.binds <= effects.binds
            && offer.has_many <= effects.many.is_some()
    }
}

impl Analysis {
    /// Imports what it can of the `offers` for each predicate, but for the procedures that must `stay`, and drops the
    /// procedures that nothing calls any more. Returns the predicates whose precompiled code may be called.
    pub(crate) fn import(
        &mut self,
        offers: &[&'static [Offer]],
        stay: impl Fn(ProcedureId) -> bool,
    ) -> BTreeSet<PredicateIndex> {
        let (mut used, mut reached) = (BTreeSet::new(), BTreeSet::new());
        let mut waiting: Vec<(ProcedureId, bool)> = self.roots.iter().map(|&id| (id, true)).collect();
        while let Some((id, is_by_name)) = waiting.pop() {
            let procedure = self.procedures.get_mut(&id).expect("a callee is a procedure");
            let (predicate, offers) = (procedure.signature.predicate, offers[procedure.signature.predicate.0]);
            if is_by_name && !offers.is_empty() {
                used.insert(predicate);
            } else if reached.insert(id) {
                procedure.import = offers.iter().find(|offer| procedure.can_give_way_to(offer) && !stay(id));
                if procedure.import.is_some() {
                    used.insert(predicate);
                    continue;
                }
                waiting.extend(procedure.callees().into_iter().chain(procedure.twin).map(|id| (id, false)));
                waiting.extend(procedure.body.by_name.iter().map(|&id| (id, true)));
            }
        }
        // A twin of the program's own is still there for calls by name.
        let is_kept = |id: ProcedureId| {
            let has_code = |twin| reached.contains(&twin) && offers[self[twin].signature.predicate.0].is_empty();
            reached.contains(&id) || self[id].twin.is_some_and(has_code)
        };
        self.order = self.order.iter().copied().filter(|&id| is_kept(id)).collect();
        used
    }

    /// The procedures that are imported, in order.
    pub(crate) fn imports(&self) -> impl Iterator<Item = (ProcedureId, &'static Offer)> {
        self.order.iter().filter_map(|&id| Some((id, self[id].import?)))
    }
}
