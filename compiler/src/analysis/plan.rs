//! Planning a choice: which variable to switch on, and how far each alternative runs before it commits or pushes a
//! choice point.
//!
//! An alternative needs no choice point if its tests rule out all later ones, or if it reaches a cut, or the end of a
//! goal whose other solutions will be cut, by goals that leave none themselves. Those goals are its *guard*: their
//! failure is a jump, after undoing any bindings. That is all that backtracking would have done.

use ferrolog_runtime::database::Place;
use ferrolog_runtime::form::Var;
use rustc_hash::FxHashSet;

use super::exclusion::{Findings, Paths};
use crate::ir::{Access, Alternative, Choice, Effects, Goal, Key, Reason, Switch};

/// An alternative before it is planned.
pub(super) struct Branch {
    pub(super) goals: Vec<Goal>,
    pub(super) head: usize,
    pub(super) place: Option<Place>,
}

/// What planning needs to know of the surroundings of a choice.
#[derive(Clone, Copy)]
pub(super) struct ChoiceContext {
    /// Whether all its solutions but the first will be cut.
    pub(super) first: bool,
    /// Whether its alternatives are the clauses of a predicate.
    pub(super) are_clauses: bool,
    /// Whether variables may have goals waiting on them.
    pub(super) suspends: bool,
    /// Whether backtracking may come back to a term that has changed.
    pub(super) mutates: bool,
    /// Whether backtracking may come back under other flags for arithmetic.
    pub(super) changes_flags: bool,
}

pub(super) fn choice(barrier: Var, branches: Vec<Branch>, defines: Vec<Var>, context: ChoiceContext) -> Choice {
    let ChoiceContext { first, are_clauses, .. } = context;
    let mut paths = Paths::default();
    let findings: Vec<Findings> = branches.iter().map(|branch| Findings::of(branch, context, &mut paths)).collect();
    let places: Vec<Option<Place>> = branches.iter().map(|branch| branch.place).collect();
    let mut alternatives: Vec<Alternative> = Vec::new();
    let mut effects = Effects::default();
    // Whether the alternatives so far can all be passed over.
    let mut falls_through = true;
    for (index, branch) in branches.into_iter().enumerate() {
        let alternative = alternative(branch, index, &findings, first);
        let reason = alternative.overlaps.first().map(|&overlap| match are_clauses {
            true => Reason::Overlap([places[index], places[overlap]]),
            false => Reason::Branches(places[index]),
        });
        let cut = alternative.goals.iter().position(|goal| matches!(goal, Goal::Cut(_)));
        let repeats = reason.filter(|_| cut.is_none() && alternative.can_succeed());
        // What fails before it has committed leaves the choice to the later alternatives.
        let committed = cut.unwrap_or(if reason.is_some() { alternative.goals.len() } else { alternative.guard });
        let (before, after) = alternative.goals.split_at(committed);
        let can_fail = falls_through && (Effects::of(after).can_fail || before.iter().any(Goal::cuts));
        falls_through &= Effects::of(before).can_fail;
        let own = Effects { can_fail, ..Effects::of(&alternative.goals) };
        effects = effects.or(Effects { many: repeats, blocks: reason, ..Effects::default() }).or(own);
        alternatives.push(alternative);
    }
    effects.can_fail |= falls_through;
    effects.many = effects.many.filter(|_| !first);

    let pushes = alternatives.iter().any(|alternative| !alternative.overlaps.is_empty());
    let switch = switch(&findings, pushes);
    for (alternative, findings) in alternatives.iter_mut().zip(&findings) {
        alternative.key = switch.and_then(|switch| Some(findings.keys().find(|(var, ..)| *var == switch.var)?.1));
    }
    Choice { barrier, alternatives, defines, switch, effects }
}

fn alternative(
    Branch { mut goals, mut head, .. }: Branch,
    index: usize,
    findings: &[Findings],
    first: bool,
) -> Alternative {
    let (mut tests, mut overlaps) = (0, Vec::new());
    for (later, needs) in findings.iter().enumerate().skip(index + 1) {
        match findings[index].excludes(needs) {
            Some(goals) => tests = tests.max(goals),
            None => overlaps.push(later),
        }
    }
    tests += require_operands(&mut goals, &mut head, tests);
    let mut alternative =
        Alternative { goals, head, key: None, guard: tests, is_exclusive: overlaps.is_empty(), overlaps: Vec::new() };
    if overlaps.is_empty() {
        return alternative;
    }
    let goals = &alternative.goals;
    let shallow = goals.iter().take_while(|goal| goal.effects().blocks.is_none() && !goal.cuts()).count();
    let commits = match goals.get(shallow) {
        Some(goal) => matches!(goal, Goal::Cut(_)),
        None => first || !alternative.can_succeed(),
    };
    if commits {
        alternative.guard = shallow;
    } else {
        let last_test = goals[..shallow].iter().rposition(|goal| goal.effects().can_fail).map_or(0, |at| at + 1);
        (alternative.guard, alternative.overlaps) = (last_test.max(tests), overlaps);
    }
    alternative
}

/// Arithmetic after a binding shows something only of operands that were atomic before it. Adds goals that see to that
/// among the first `tests` goals, and returns how many. The first `head` goals are the head, which grows if they go
/// into it.
fn require_operands(goals: &mut Vec<Goal>, head: &mut usize, tests: usize) -> usize {
    let Some(binding) =
        goals[..tests].iter().position(|goal| matches!(goal, Goal::Match(_, pattern) if pattern.binds()))
    else {
        return 0;
    };
    let (mut late, mut operands) = (FxHashSet::default(), Vec::new());
    for goal in &goals[binding..tests] {
        let formulas = match goal {
            Goal::Is(_, formula, _) => vec![formula],
            Goal::Compare(_, left, right, _) => vec![left, right],
            _ => Vec::new(),
        };
        for formula in formulas {
            formula.for_each_leaf(&mut |var, inst| {
                if inst.is_ground() && !late.contains(&var) && !operands.contains(&var) {
                    operands.push(var);
                }
            });
        }
        goal.for_each_definition(&mut |var| _ = late.insert(var));
    }
    goals.splice(binding..binding, operands.iter().copied().map(Goal::Require));
    if binding < *head {
        *head += operands.len();
    }
    operands.len()
}

/// The variable whose keys tell the most alternatives apart. One that may be unbound is worth a switch only where that
/// can save a choice point.
fn switch(findings: &[Findings], pushes: bool) -> Option<Switch> {
    let mut candidates: Vec<(Switch, FxHashSet<Key>)> = Vec::new();
    for (var, key, access) in findings.iter().flat_map(Findings::keys) {
        let index = candidates.iter().position(|(switch, _)| switch.var == var).unwrap_or_else(|| {
            candidates.push((Switch { var, access }, FxHashSet::default()));
            candidates.len() - 1
        });
        let (switch, keys) = &mut candidates[index];
        keys.insert(key);
        if access == Access::Write {
            switch.access = access;
        }
    }
    candidates.retain(|(switch, _)| findings.len() > 1 && (pushes || switch.access == Access::Read));
    let score = |(switch, keys): &(Switch, FxHashSet<Key>)| match switch.access {
        Access::Read => 2 * keys.len() + 1,
        // Of the arguments that may be unbound, the later ones are the likelier to be so.
        Access::Write => {
            if switch.var == Var(0) {
                2 * keys.len()
            } else {
                keys.len()
            }
        }
    };
    candidates.iter().rev().max_by_key(|candidate| score(candidate)).map(|&(switch, _)| switch)
}
