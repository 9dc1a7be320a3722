//! Cold calls: those that a profile has never seen made, and in a library or a large program, those on the way to an
//! error.
//!
//! Such a call, and each after it in its conjunction, is given a name of its own that means nothing. So no pass rewrites
//! it and its callee is not collected. The code for it [deoptimises](crate::ir::Callee::Cold), and the resume clause
//! calls the true name:
//!
//! ```text
//! p(X, Y) :- ( X > 0 -> q(X, Y) ; repair(X, Z), q(Z, Y) ).
//! p(X, Y) :- ( X > 0 -> q(X, Y) ; 'cold repair'(X, Z), 'cold q'(Z, Y) ).
//! ```
//!
//! That is safe because the same goals run in the same order, as they do after any built-in that has deoptimised. And
//! as the code never makes the call, `p/2` is direct whatever `repair/2` is like.

use std::ops::Range;

use ferrolog_runtime::database::PredicateId;
use ferrolog_runtime::form::Goal;
use ferrolog_runtime::profiler::usage::rule_number;
use ferrolog_runtime::term::names;

use super::clause::branches_mut;
use super::heat::Guide;
use super::terms::arguments_of;
use super::{Clause, Name, Provenance, Resolver};

/// The most predicates through which a goal is followed to see what it does.
const MAX_DEPTH: usize = 2;

/// What a cold call stands for.
#[derive(Clone, Copy)]
pub(crate) struct ColdCall {
    /// Its true name.
    pub(crate) name: Name,
    /// Whether it does nothing but raise an error.
    pub(crate) only_raises: bool,
}

impl Resolver<'_> {
    /// Renames the cold calls in the clauses of the predicate `id`.
    pub(super) fn rename_cold_calls(&mut self, id: PredicateId, clauses: &mut [Clause]) {
        if self.is_judged || matches!(self.guide, Guide::Whole) && !self.is_of_library(id) {
            return;
        }
        let places: Vec<_> = clauses.iter().map(|clause| clause.place).collect();
        for clause in clauses.iter_mut().filter(|clause| !clause.body.is_empty()) {
            let rule = clause.place.and_then(|place| rule_number(places.iter().copied(), place.line));
            self.find_cold_calls(&mut clause.body, false, id, rule);
        }
    }

    /// Gives the cold calls among some goals their true names again.
    pub(super) fn restore_cold_calls(&self, goals: &mut [Goal]) {
        for_each_name(goals, &mut |name| self.cold_calls.get(&name).map_or(name, |cold| cold.name));
    }

    fn find_cold_calls(&mut self, goals: &mut [Goal], is_committed: bool, owner: PredicateId, rule: Option<usize>) {
        let error = self.error_path(goals, is_committed, owner).unwrap_or(0..0);
        for at in 0..goals.len() {
            if let Goal::Call(module, functor, _) = goals[at]
                && self.is_never_made((module, functor), owner, rule)
            {
                return for_each_name(&mut goals[at..], &mut |name| self.cold_name(name, false));
            }
            if error.contains(&at) {
                for_each_name(&mut goals[at..=at], &mut |name| self.cold_name(name, false));
            } else if self.foreign_callee(&goals[at]).is_some() && self.raises_error(&goals[at], MAX_DEPTH) {
                // A call by name would keep the caller from being direct.
                for_each_name(&mut goals[at..=at], &mut |name| self.cold_name(name, true));
            } else {
                let is_conditional = matches!(goals[at], Goal::If(_));
                for (index, branch) in branches_mut(&mut goals[at]).into_iter().enumerate() {
                    self.find_cold_calls(branch, is_conditional && index > 0, owner, rule);
                }
            }
        }
    }

    fn is_never_made(&mut self, name: Name, owner: PredicateId, rule: Option<usize>) -> bool {
        let Some(callee) = self.resolve(name).filter(|_| !self.is_internal(name)) else { return false };
        let Guide::Profile(profile) = &self.guide else { return false };
        let is_never_made = match self.provenance(owner) {
            Provenance::Source => rule.is_some_and(|rule| profile.never_calls(self.m, (owner, rule), callee)),
            // The interpreter has not run these clauses, or has run them for other closures too.
            _ => self.provenance(callee) == Provenance::Source && profile.never_ran(self.m, callee),
        };
        is_never_made && !self.only_calculates(callee, MAX_DEPTH)
    }

    /// Whether a predicate could be part of a [kernel](crate::kernel), which a cold call of it would prevent.
    fn only_calculates(&mut self, id: PredicateId, depth: usize) -> bool {
        let is_fixed = self.is_fixed(id);
        let Some(clauses) = is_fixed.then(|| self.clauses(id).ok()).flatten() else { return false };
        let (mut calculates, mut callees) = (false, Vec::new());
        for clause in clauses.iter() {
            clause.for_each_goal(&mut |goal| match goal {
                Goal::Call(module, functor, _) => callees.push((*module, *functor)),
                _ => calculates |= matches!(goal, Goal::Is(..) | Goal::Compare(..)),
            });
        }
        calculates
            && callees.into_iter().all(|name| {
                self.resolve(name)
                    .is_some_and(|callee| callee == id || depth > 0 && self.only_calculates(callee, depth - 1))
            })
    }

    /// The goals that only prepare an error: those that have been committed to, before a last goal that raises one.
    /// Any others may be the test for it. A library may also leave the raising to `library(error)`, and end in `fail`.
    fn error_path(&mut self, goals: &[Goal], is_committed: bool, owner: PredicateId) -> Option<Range<usize>> {
        let is_library = self.is_of_library(owner);
        // A grammar rule has a unification after its `fail`.
        let reached = goals.split_inclusive(|goal| matches!(goal, Goal::Fail)).next()?;
        let (last, before) = reached.split_last().filter(|_| is_library || self.is_thrifty())?;
        let start = before.iter().rposition(Goal::cuts).map(|cut| cut + 1).or(is_committed.then_some(0))?;
        let is_error = match last {
            Goal::Fail => is_library && before[start..].iter().all(|goal| self.calls_error_library(goal)),
            _ => self.raises_error(last, MAX_DEPTH),
        };
        is_error.then_some(start..before.len())
    }

    /// Whether the clauses of a predicate are a library's, or have been made of those.
    fn is_of_library(&self, id: PredicateId) -> bool {
        !self.author(id).is_own
    }

    fn callee(&mut self, goal: &Goal) -> Option<PredicateId> {
        if let &Goal::Call(module, functor, _) = goal { self.resolve((module, functor)) } else { None }
    }

    /// The predicate with clauses that a goal calls, if that is outside the library which is being precompiled.
    fn foreign_callee(&mut self, goal: &Goal) -> Option<PredicateId> {
        self.callee(goal).filter(|&id| self.is_foreign(id) && self.builtin(id).is_none())
    }

    fn calls_error_library(&mut self, goal: &Goal) -> bool {
        let module = self.callee(goal).map(|id| self.m.database.module(self.m.database.predicate(id).module));
        module.is_some_and(|module| module.is_library && module.name == names::ERROR)
    }

    /// Whether a goal does nothing but throw an `error/2`.
    fn raises_error(&mut self, goal: &Goal, depth: usize) -> bool {
        let Goal::Call(module, functor, arguments) = goal else { return false };
        if let (names::THROW, [ball]) = (functor.name(), &arguments[..]) {
            return arguments_of::<2>(ball, names::ERROR).is_some();
        }
        let clauses = match self.foreign_callee(goal) {
            Some(id) => self.read_predicate(id).ok(),
            None => self.resolve_fixed((*module, *functor)).and_then(|id| self.clauses(id).ok()),
        };
        match clauses.as_deref() {
            Some([Clause { body, .. }]) if depth > 0 => {
                matches!(&body[..], [goal] if self.raises_error(goal, depth - 1))
            }
            _ => false,
        }
    }

    /// Whether a name is one of those that constructs such as `findall/3` are made of, which the analysis must see.
    fn is_internal(&self, (_, functor): Name) -> bool {
        self.text(functor.name()).starts_with('$')
    }

    fn cold_name(&mut self, name: Name, only_raises: bool) -> Name {
        // What the compiler has made cannot be called by name.
        if self.is_internal(name) || self.generated.is_home_of(name) {
            return name;
        }
        let cold = self.reserve(format!("cold {}", self.text(name.1.name())), name.1.arity());
        self.cold_calls.insert(cold, ColdCall { name, only_raises });
        cold
    }
}

/// Replaces the name of each call among some goals, those inside control constructs included.
fn for_each_name(goals: &mut [Goal], replace: &mut impl FnMut(Name) -> Name) {
    for goal in goals {
        if let Goal::Call(module, functor, _) = goal {
            (*module, *functor) = replace((*module, *functor));
        }
        branches_mut(goal).into_iter().for_each(|branch| for_each_name(branch, replace));
    }
}
