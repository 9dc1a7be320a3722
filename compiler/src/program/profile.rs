//! What a profile says of a loaded program: which predicates are worth compiling, in which modes, and which of their
//! calls were never made.
//!
//! A profile names predicates and gives a digest of their clauses. Of one that has changed since, only the heat is
//! believed. None of it is trusted: a mode is a speculation, and a call that was never made can still be made.

use ferrolog_runtime::Machine;
use ferrolog_runtime::database::{Definition, PredicateId};
use ferrolog_runtime::profiler::indicator;
use ferrolog_runtime::profiler::usage::{Calls, Shape, Usage, digest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::credit::credit_calls;
use super::heat::{Heat, is_like_table, is_own_static, size};
use crate::ir::Inst;

/// The predicates that ran and are left to the interpreter do at most one in this many of the run's steps.
const COLD_SHARE: u128 = 200;
/// Those that are hot do all but one in this many.
const WARM_SHARE: u128 = 2;
/// This many words of clauses cost rustc so little that they are compiled however few steps they have done.
const CHEAP_SIZE: usize = 3000;
/// And this many, of those that have done the most for their size, are hot in any case.
const HOT_SIZE: usize = 1000;
/// Calls by name get a procedure of their own if they are at least one in this many of a predicate's calls.
const OWN_MODE_SHARE: u64 = 8;

/// How far a profile is about a program.
#[derive(Clone, Copy, Default, Debug)]
pub struct Fit {
    /// How many of the program's static predicates it has seen run.
    pub known: usize,
    /// How many of those have other clauses now.
    pub changed: usize,
}

impl Fit {
    /// How far the `usage` of a profiled run is about the program that `m` has loaded.
    pub fn of(m: &Machine, usage: &Usage) -> Fit {
        Profile::unranked(m, usage).0.fit
    }
}

/// Calls by name that the executable can expect.
pub(super) struct Entrance {
    pub(super) predicate: PredicateId,
    pub(super) shapes: Vec<Shape>,
    /// Whether they are so few that any procedure which takes them will do.
    pub(super) is_rare: bool,
}

pub(crate) struct Profile<'a> {
    /// The predicates that it names, a library's included, in the order of the database.
    named: Vec<(PredicateId, &'a str)>,
    ids: FxHashMap<&'a str, PredicateId>,
    heat: FxHashMap<PredicateId, Heat>,
    /// The predicates that have the clauses which it saw, and all of whose calls it has.
    unchanged: FxHashSet<PredicateId>,
    /// The calls of each predicate.
    calls: FxHashMap<&'a str, Vec<&'a Calls>>,
    fit: Fit,
}

impl<'a> Profile<'a> {
    pub(crate) fn new(m: &mut Machine, usage: &'a Usage) -> Profile<'a> {
        let (profile, mut steps) = Profile::unranked(m, usage);
        let mut by_name = FxHashMap::<_, u128>::default();
        for Calls { callee, count, .. } in usage.calls.iter().filter(|calls| calls.caller.is_none()) {
            if let Some(&id) = profile.ids.get(&**callee) {
                *by_name.entry(m.database.predicate(id).functor.name()).or_default() += u128::from(*count);
            }
        }
        credit_calls(m, &by_name, &mut steps);
        Profile { heat: rank(m, steps), ..profile }
    }

    /// A profile in which nothing has any heat yet, and the steps of each static predicate that it names.
    fn unranked(m: &Machine, usage: &'a Usage) -> (Profile<'a>, Vec<(PredicateId, u128)>) {
        let (mut named, mut ids, mut unchanged) = (Vec::new(), FxHashMap::default(), FxHashSet::default());
        let (mut steps, mut fit) = (Vec::new(), Fit::default());
        for id in m.database.predicates() {
            let predicate = m.database.predicate(id);
            let is_named = m.database.find(predicate.module, predicate.functor) == Some(id);
            if !is_named || !matches!(predicate.definition, Definition::Clauses) {
                continue;
            }
            // Samples know the clauses of a tabled predicate only by its own name.
            let names = [id, crate::naming::as_written(m, id)].map(|id| indicator(m, id));
            let Some((name, ran)) = names.iter().find_map(|name| usage.predicates.get_key_value(name)) else {
                continue;
            };
            named.push((id, name.as_str()));
            ids.entry(name.as_str()).or_insert(id);
            if is_own_static(m, id) {
                let is_same = ran.digest.filter(|_| *name == names[0]).map(|seen| seen == digest(m, id));
                if is_same == Some(true) && !usage.calls.is_empty() {
                    unchanged.insert(id);
                }
                fit = Fit { known: fit.known + 1, changed: fit.changed + usize::from(is_same == Some(false)) };
            }
            if !predicate.dynamic {
                steps.push((id, u128::from(ran.steps)));
            }
        }
        let mut calls = FxHashMap::<_, Vec<_>>::default();
        usage.calls.iter().for_each(|kind| calls.entry(kind.callee.as_str()).or_default().push(kind));
        (Profile { named, ids, heat: FxHashMap::default(), unchanged, calls, fit }, steps)
    }

    pub(super) fn heat(&self, id: PredicateId) -> Heat {
        self.heat.get(&id).copied().unwrap_or(Heat::Cold)
    }

    fn calls_of(&self, name: &str) -> &[&'a Calls] {
        self.calls.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether the rule at position `rule` of `caller` is known never to have called `callee`. A call by name may have
    /// been that rule's.
    pub(super) fn never_calls(&self, m: &Machine, (caller, rule): (PredicateId, usize), callee: PredicateId) -> bool {
        let is_elsewhere = |calls: &&Calls| {
            calls.caller.as_ref().is_some_and(|(name, at)| *at != rule || self.ids.get(&**name) != Some(&caller))
        };
        self.unchanged.contains(&caller) && self.calls_of(&indicator(m, callee)).iter().all(is_elsewhere)
    }

    /// Whether a predicate is known never to have been called, by a program that is as it was.
    pub(super) fn never_ran(&self, m: &Machine, id: PredicateId) -> bool {
        self.fit.changed == 0 && !self.calls.is_empty() && self.calls_of(&indicator(m, id)).is_empty()
    }

    /// What each argument of a predicate was in all its calls; nothing if that is not known.
    pub(super) fn instantiations(&self, m: &Machine, id: PredicateId) -> Vec<Inst> {
        let calls = if self.unchanged.contains(&id) { self.calls_of(&indicator(m, id)) } else { &[] };
        let inst = |shape: Shape| match shape {
            Shape::Int => Inst::Int,
            Shape::Float => Inst::Float,
            Shape::Ground => Inst::Ground,
            Shape::Large | Shape::Bound => Inst::Bound,
            Shape::Fresh | Shape::Any => Inst::Any,
        };
        joined(calls, m.database.predicate(id).functor.arity()).into_iter().flatten().map(inst).collect()
    }

    /// The calls that reach a predicate which is not cold from code that is not compiled.
    pub(super) fn entrances(&self, m: &Machine, is_compiled: impl Fn(PredicateId) -> bool) -> Vec<Entrance> {
        let mut entrances = Vec::new();
        for &(predicate, name) in self.named.iter().filter(|&&(id, _)| self.heat(id) > Heat::Cold) {
            let (arity, all) = (m.database.predicate(predicate).functor.arity(), self.calls_of(name));
            if all.is_empty() {
                entrances.push(Entrance { predicate, shapes: vec![Shape::Any; arity], is_rare: false });
            }
            let is_native = |calls: &&Calls| {
                let caller = calls.caller.as_ref().and_then(|(name, _)| self.ids.get(&**name));
                caller.is_some_and(|&caller| self.heat(caller) > Heat::Cold && is_compiled(caller))
            };
            let unbound = |calls: &&Calls| calls.shapes.iter().map(|&shape| shape >= Shape::Fresh).collect::<Vec<_>>();
            let count = |calls: &[&Calls]| calls.iter().fold(0, |sum, calls| calls.count.saturating_add(sum));
            let mut by_name: Vec<&Calls> = all.iter().copied().filter(|calls| !is_native(calls)).collect();
            by_name.sort_by_cached_key(unbound);
            for alike in by_name.chunk_by(|a, b| unbound(a) == unbound(b)) {
                let shapes = joined(alike, arity).unwrap_or_else(|| vec![Shape::Any; arity]);
                entrances.push(Entrance { predicate, shapes, is_rare: count(alike) < count(all) / OWN_MODE_SHARE });
            }
        }
        entrances
    }

    /// The predicates that it gives code to.
    pub(super) fn chosen(&self) -> impl Iterator<Item = PredicateId> {
        self.named.iter().map(|&(id, _)| id).filter(|&id| self.heat(id) > Heat::Cold)
    }
}

/// The shapes that cover all these calls, if there are any calls and the arguments of each were seen.
fn joined(calls: &[&Calls], arity: usize) -> Option<Vec<Shape>> {
    let is_seen = !calls.is_empty() && calls.iter().all(|calls| calls.shapes.len() == arity);
    let column = |position: usize| calls.iter().map(|calls| calls.shapes[position]).reduce(Shape::join);
    is_seen.then(|| (0..arity).filter_map(column).collect())
}

/// The heat of each predicate, given its steps. Those with the fewest steps for their size are the first to go cold.
fn rank(m: &Machine, steps: Vec<(PredicateId, u128)>) -> FxHashMap<PredicateId, Heat> {
    let mut ranked: Vec<_> = steps.into_iter().map(|(id, steps)| (id, steps, size(m, id).max(1))).collect();
    ranked.sort_by(|(_, steps, size), (_, other, of)| (steps * *of as u128).cmp(&(other * *size as u128)));
    let whole: u128 = ranked.iter().map(|&(_, steps, _)| steps).sum();
    let mut left: usize = ranked.iter().map(|&(.., size)| size).sum();
    let (is_large, mut passed, mut heats) = (left > CHEAP_SIZE, 0, FxHashMap::default());
    for (id, steps, size) in ranked {
        passed += steps;
        let heat = match passed {
            _ if is_large && is_like_table(m, id) => Heat::Cold,
            _ if passed <= whole / COLD_SHARE && left > CHEAP_SIZE => Heat::Cold,
            _ if passed <= whole / WARM_SHARE && left > HOT_SIZE => Heat::Warm,
            _ => Heat::Hot,
        };
        left -= size;
        heats.insert(id, heat);
    }
    heats
}
