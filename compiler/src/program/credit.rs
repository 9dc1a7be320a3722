//! Crediting the calls by name in a profile to the rules that have their goals written out.
//!
//! ```text
//! best(X) :- least(X, (candidate(X), \+ ruled_out(X))).
//! ```
//!
//! The interpreter calls `candidate/1` by name, so the profile finds few steps in `best/1`. But it is only by compiling
//! `best/1` that those calls become direct. Which rule a goal came from is not recorded, so the calls of a name are shared
//! equally among the predicates that mention it in an argument.

use std::ops::ControlFlow;

use ferrolog_runtime::database::PredicateId;
use ferrolog_runtime::form::Control;
use ferrolog_runtime::term::names::NECK;
use ferrolog_runtime::{Atom, Machine, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::roots::with_copy;

/// The steps that a call by name stands for, with those of the control constructs around it.
const STEPS_PER_CALL: u128 = 3;

/// Adds to the `steps` of each predicate its share of the `calls` that were made by each name.
pub(super) fn credit_calls(m: &mut Machine, calls: &FxHashMap<Atom, u128>, steps: &mut [(PredicateId, u128)]) {
    let mentioned: Vec<FxHashSet<Atom>> = steps.iter().map(|&(id, _)| names_in_arguments(m, id)).collect();
    let mut sharers = FxHashMap::<Atom, u128>::default();
    mentioned.iter().flatten().for_each(|&name| *sharers.entry(name).or_default() += 1);
    for ((_, steps), names) in steps.iter_mut().zip(mentioned) {
        let shares = names.iter().filter_map(|name| Some(calls.get(name)? / sharers[name]));
        *steps += STEPS_PER_CALL * shares.sum::<u128>();
    }
}

/// The names in the arguments of the goals of a predicate's rules.
fn names_in_arguments(m: &mut Machine, id: PredicateId) -> FxHashSet<Atom> {
    let rules: Vec<_> = m.database.predicate(id).clauses().filter(|it| it.is_rule() && !it.provided).cloned().collect();
    let mut names = FxHashSet::default();
    for rule in rules {
        with_copy(m, rule.term(), |m, rule| add_names_in_arguments(m, rule, &mut names));
    }
    names
}

fn add_names_in_arguments(m: &Machine, rule: Term, names: &mut FxHashSet<Atom>) {
    let mut goals = Vec::from_iter(rule.as_struct(NECK).map(|[_, body]| body));
    while let Some(goal) = goals.pop().map(Term::deref) {
        if let Some((_, parts)) = Control::of(goal) {
            goals.extend(parts);
            continue;
        }
        for argument in goal.arguments() {
            let _ = m.walk(argument, |part| {
                names.extend(part.functor().map(|functor| functor.name()));
                ControlFlow::<()>::Continue(())
            });
        }
    }
}
