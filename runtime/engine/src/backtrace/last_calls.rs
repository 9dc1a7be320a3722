//! Deducing the callers that last calls have removed.
//!
//! ```text
//! main :- check(a), nl.
//! check(X) :- must_be(integer, X).
//! ```
//!
//! When `must_be/2` raises its error, only `main/0` has a frame. That frame is for the call of `check/1`, which has not
//! exited and has no frame, so it is in a last call. If only one of its last calls can lead to where the error is, that
//! names the clause and the goal, and the same reasoning goes on from there. Otherwise only the predicate is named.

use rustc_hash::{FxHashMap, FxHashSet};

use super::walk::Inner;
use super::{Activity, Caller, is_own, sole_rule};
use crate::Machine;
use crate::builtin::{Implementation, Solutions};
use crate::database::{Definition, Place, PredicateId};
use crate::form::{Goal, lower};

/// The most clauses that are read for one gap between two frames.
pub(super) const BUDGET: usize = 256;

#[derive(Clone, Copy)]
struct LastCall {
    place: Option<Place>,
    call: Activity,
}

struct Deduction<'m> {
    m: &'m mut Machine,
    inner: Inner,
    budget: usize,
    last_calls: FxHashMap<PredicateId, Option<Vec<LastCall>>>,
}

/// The callers between a frame that is for `call` and the next newer one, the outermost first.
pub(super) fn departed_callers(m: &mut Machine, mut call: Activity, inner: Inner) -> Vec<Caller> {
    let mut deduction = Deduction { m, inner, budget: BUDGET, last_calls: FxHashMap::default() };
    let mut found = Vec::<Caller>::new();
    while let Some(predicate) = deduction.callee(call).filter(|&id| is_own(&deduction.m.database, id)) {
        if inner == Inner::Predicate(predicate) || found.iter().any(|caller| caller.predicate == predicate) {
            break;
        }
        let mut ways = if inner == Inner::Unknown { None } else { deduction.last_calls(predicate) }.unwrap_or_default();
        ways.retain(|way| deduction.may_lead_in(way.call, &mut FxHashSet::from_iter([predicate])));
        let place = unanimous(ways.iter().map(|way| way.place)).flatten();
        call = unanimous(ways.iter().map(|way| way.call)).unwrap_or(Activity::Unknown);
        let place = place.or_else(|| sole_rule(&deduction.m.database, predicate));
        found.push(Caller { predicate, place, activity: call, times: 1 });
    }
    found
}

/// The value of all the items, if there are some and they are equal.
fn unanimous<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|first| items.all(|item| item == *first))
}

/// Visits the calls that no other call follows. The compiler can move or drop any goal that is not a call.
fn for_each_last_call(goals: &[Goal], visit: &mut impl FnMut(Activity)) {
    for goal in goals.iter().rev() {
        match goal {
            Goal::Call(module, functor, _) => return visit(Activity::Call(*module, *functor)),
            Goal::Fail => return,
            Goal::Or(branches) => return branches.iter().for_each(|branch| for_each_last_call(branch, visit)),
            Goal::If(conditional) => {
                for_each_last_call(&conditional.then, visit);
                return for_each_last_call(&conditional.otherwise, visit);
            }
            Goal::Unify(..) | Goal::Is(..) | Goal::Compare(..) | Goal::Test(..) | Goal::Identical(..) => {}
            Goal::Cut | Goal::Barrier(_) => {}
        }
    }
}

impl Deduction<'_> {
    fn callee(&self, call: Activity) -> Option<PredicateId> {
        let Activity::Call(module, functor) = call else { return None };
        self.m.database.visible(module, functor)
    }

    /// The last calls of a predicate's clauses, unless it has too many to read.
    fn last_calls(&mut self, id: PredicateId) -> Option<Vec<LastCall>> {
        let m = &mut *self.m;
        let read = || {
            let predicate = m.database.predicate(m.database.home(id));
            self.budget = self.budget.checked_sub(predicate.clause_count())?;
            let mut calls = Vec::new();
            for rule in predicate.clauses().filter(|clause| clause.is_rule()).cloned().collect::<Vec<_>>() {
                let checkpoint = m.checkpoint();
                let parts = rule.load(m);
                let (form, _) = lower(m, parts, rule.module);
                m.roll_back(checkpoint);
                for_each_last_call(&form.body, &mut |call| calls.push(LastCall { place: rule.place, call }));
            }
            Some(calls)
        };
        self.last_calls.entry(id).or_insert_with(read).clone()
    }

    /// Whether a call may have come to the inner frame by last calls alone, without going through one of `visited`.
    fn may_lead_in(&mut self, call: Activity, visited: &mut FxHashSet<PredicateId>) -> bool {
        let Some(id) = self.callee(call) else { return true };
        if let Definition::Builtin(builtin) = self.m.database.predicate(id).definition {
            // One that returns leaves a mark if it raises an error.
            return matches!(builtin.implementation, Implementation::Control(_))
                || builtin.solutions == Solutions::Many;
        }
        if self.inner == Inner::Predicate(id) || !is_own(&self.m.database, id) {
            return true;
        }
        visited.insert(id)
            && self.last_calls(id).is_none_or(|calls| calls.iter().any(|last| self.may_lead_in(last.call, visited)))
    }
}
