//! Fusing a generator with the goals that consume its solutions.
//!
//! ```text
//! p(Min, Xs) :- member(X, Xs), X > Min, use(X).        p(Min, Xs) :- loop(Xs, Min).
//!
//! member(X, [X|_]).                                    loop([X|_], Min) :- X > Min, use(X).
//! member(X, [_|T]) :- member(X, T).                    loop([_|T], Min) :- loop(T, Min).
//! ```
//!
//! The tests become part of a guard, so a candidate that fails them costs a jump instead of a choice point. In a
//! condition, a negation or `findall/3`, the whole search may become a direct loop. `between/3` and facts are made
//! generators first, by [counting](super::count).
//!
//! The pass assumes clauses as they were collected, since the goals that it moves go through every pass in the loop's
//! clause. In a program that may change its code, it guarantees that each loop can fall back on the goals that it
//! stands for.
//!
//! It is safe because a generator has no cut and calls itself only last: each of its solutions ends in its one other
//! clause, where the goals that would have followed now stand. They have no cut either, so everything runs in the same
//! order. It ends because each loop takes in fewer goals than the clause that it came from had.

use std::collections::BTreeSet;
use std::rc::Rc;

use ferrolog_runtime::database::{Place, PredicateId};
use ferrolog_runtime::form::{Expr, Goal, Var};
use ferrolog_runtime::term::names;
use rustc_hash::{FxHashMap, FxHashSet};

use super::count::{self, Counting, Enumeration, NumberedFacts};
use super::expand;
use crate::program::clause::{Draft, VariableNames, branches_mut, new_var};
use crate::program::terms::{as_terms, variables_of};
use crate::program::{Claim, Clause, Fallback, Lineage, Name, Predicate, Provenance, Resolver};

/// The most arguments of a loop, each of which a choice point must save.
const MAX_ARITY: usize = 20;
/// The most goals before a generator's last.
const MAX_LEADING_GOALS: usize = 3;

/// A predicate that can be fused: a fact and a rule that calls itself last, or one rule that ends in such a predicate.
struct Generator {
    id: PredicateId,
    clauses: Rc<[Clause]>,
    /// For each argument, whether it is the same on every iteration, so that the call's own term can be put in for it.
    is_static: Vec<bool>,
}

impl Generator {
    /// Those of a call's arguments that are static, or those that are not.
    fn select<'e>(&self, arguments: &'e [Expr], is_static: bool) -> impl Iterator<Item = &'e Expr> {
        arguments.iter().zip(&self.is_static).filter(move |(_, own)| **own == is_static).map(|(argument, _)| argument)
    }

    /// The name by which it calls itself, if it does.
    fn recursive_call(&self) -> Option<Name> {
        let [_, rule] = &self.clauses[..] else { return None };
        if let Some(&Goal::Call(module, functor, _)) = rule.body.last() { Some((module, functor)) } else { None }
    }
}

#[derive(Default)]
pub(super) struct Fusion {
    generators: FxHashMap<PredicateId, Option<Rc<Generator>>>,
    numbered_facts: NumberedFacts,
}

/// The clause whose goals are being fused.
struct Host<'a> {
    owner: PredicateId,
    claims: &'a mut BTreeSet<Claim>,
    place: Option<Place>,
    names: &'a mut VariableNames,
    /// How often each variable occurred in the clause as it was collected.
    occurrences: Vec<usize>,
    /// The variables of the head and of the goals so far.
    seen: FxHashSet<Var>,
}

/// Whether the variable in a rule's head at `position` goes to its last call at that position, and nowhere else.
fn is_handed_on(rule: &Clause, position: usize) -> bool {
    let (Expr::Var(var), Some(Goal::Call(_, _, arguments))) = (&rule.head[position], rule.body.last()) else {
        return false;
    };
    arguments[position] == rule.head[position] && rule.occurrences()[var.0 as usize] == 2
}

impl Fusion {
    pub(super) fn run(&mut self, predicate: &mut Predicate, resolver: &mut Resolver<'_>) {
        for clause in predicate.clauses.iter_mut().filter(|clause| !clause.body.is_empty()) {
            let mut host = Host {
                owner: predicate.id,
                claims: &mut predicate.claims,
                place: clause.place,
                occurrences: clause.occurrences(),
                seen: variables_of(&clause.head).into_iter().collect(),
                names: &mut clause.names,
            };
            self.rewrite(&mut clause.body, &mut host, resolver);
        }
    }

    fn rewrite(&mut self, goals: &mut Vec<Goal>, host: &mut Host<'_>, resolver: &mut Resolver<'_>) {
        // The position of the latest counter, and the name in the source of the enumeration that it stands for.
        let mut counted: Option<(usize, Name)> = None;
        let mut at = 0;
        while at < goals.len() {
            if let [Goal::Call(module, functor, arguments), following @ ..] = &goals[at..]
                && following.first().is_some_and(|next| !next.cuts())
                && let Some(callee) = resolver.resolve((*module, *functor))
            {
                let called = (*module, *functor);
                if let Some(generator) = self.generator(callee, resolver) {
                    let written = counted.filter(|&(counter, _)| counter == at).map_or(called, |(_, name)| name);
                    if let Some(fused) = FusedLoop::plan(&generator, written, arguments, following, host, resolver)
                        && let Some(call) = fused.define(host, resolver)
                    {
                        let last = at + fused.consumers.len();
                        goals.splice(at..=last, [call]);
                    }
                } else if let Some(Counting { check, counter, select }) =
                    self.as_counting(callee, arguments, host, resolver)
                {
                    counted = Some((at + usize::from(check.is_some()), called));
                    goals.splice(at..=at, [check, Some(counter), select].into_iter().flatten());
                    continue;
                }
            }
            let branches = branches_mut(&mut goals[at]);
            if branches.is_empty() {
                goals[at].for_each_var(&mut |var| _ = host.seen.insert(var));
            } else {
                branches.into_iter().for_each(|branch| self.rewrite(branch, host, resolver));
            }
            at += 1;
        }
    }

    fn as_counting(
        &mut self,
        callee: PredicateId,
        arguments: &[Expr],
        host: &mut Host<'_>,
        resolver: &mut Resolver<'_>,
    ) -> Option<Counting> {
        let call = Enumeration { callee, arguments, seen: &host.seen };
        count::between(&call, resolver)
            .or_else(|| self.numbered_facts.enumerate(&call, host.names, resolver.depth(host.owner), resolver))
    }

    fn generator(&mut self, id: PredicateId, resolver: &mut Resolver<'_>) -> Option<Rc<Generator>> {
        if let Some(known) = self.generators.get(&id) {
            return known.clone();
        }
        self.generators.insert(id, None);
        let generator = self.recognise(id, resolver).map(Rc::new);
        self.generators.insert(id, generator.clone());
        generator
    }

    fn recognise(&mut self, id: PredicateId, resolver: &mut Resolver<'_>) -> Option<Generator> {
        if !resolver.is_fixed(id) || !resolver.meta_arguments(id).is_empty() {
            return None;
        }
        let clauses = resolver.clauses(id).ok()?;
        let rule = clauses.last()?;
        let (Goal::Call(module, functor, _), leading) = rule.body.split_last()? else { return None };
        let callee = resolver.resolve((*module, *functor))?;
        let is_simple = |goal: &Goal| match goal {
            Goal::Call(_, functor, _) => functor.name() == names::IS_RANGE,
            Goal::Unify(..) | Goal::Is(..) | Goal::Compare(..) | Goal::Test(..) | Goal::Identical(..) | Goal::Fail => {
                true
            }
            Goal::Cut | Goal::Barrier(_) | Goal::Or(_) | Goal::If(_) => false,
        };
        if leading.len() > MAX_LEADING_GOALS || !leading.iter().all(is_simple) {
            return None;
        }
        let is_variable = |clause: &Clause, position: usize| matches!(clause.head[position], Expr::Var(_));
        // Where a key could tell the fact from the rule, the predicate is more likely a function.
        let overlaps = |fact: &Clause| {
            fact.head.iter().zip(&rule.head).all(|(own, other)| own.key().is_none_or(|key| other.key() == Some(key)))
        };
        let positions = 0..rule.head.len();
        let is_static = match &clauses[..] {
            [_] if self.generator(callee, resolver).is_some() => positions.map(|at| is_variable(rule, at)).collect(),
            [fact, _] if callee == id && fact.body.is_empty() && overlaps(fact) => {
                positions.map(|at| is_variable(fact, at) && is_handed_on(rule, at)).collect()
            }
            _ => return None,
        };
        Some(Generator { id, clauses, is_static })
    }
}

/// A call of a generator, and the goals after it that are to move into its loop.
struct FusedLoop<'a> {
    generator: &'a Generator,
    /// The generator's name in the source.
    written: Name,
    arguments: &'a [Expr],
    consumers: &'a [Goal],
    /// The variables that the loop has in common with the rest of the clause, and takes as its last arguments.
    shared: Vec<Expr>,
}

impl<'a> FusedLoop<'a> {
    /// The loop for a call and as many of the `following` goals as can be, if that is any.
    fn plan(
        generator: &'a Generator,
        written: Name,
        arguments: &'a [Expr],
        following: &'a [Goal],
        host: &Host<'_>,
        resolver: &Resolver<'_>,
    ) -> Option<FusedLoop<'a>> {
        // A static argument is built on each iteration.
        let is_built = |argument: &Expr| matches!(argument, Expr::Compound(..) | Expr::Literal(_));
        if resolver.effects.sees_identity() && generator.select(arguments, true).any(is_built) {
            return None;
        }
        // What the generator builds as it goes is best waited for as an output.
        let mut outputs = variables_of(generator.select(arguments, false));
        outputs.retain(|var| !host.seen.contains(var));
        let can_move = |goal: &&Goal| {
            let mut needs_output = false;
            goal.for_each_var(&mut |var| needs_output |= outputs.contains(&var));
            !needs_output && !goal.cuts()
        };
        let consumers = &following[..following.iter().take_while(can_move).count()];

        let mut inside = vec![0; host.names.len()];
        let mut count = |var: Var| inside[var.0 as usize] += 1;
        generator.select(arguments, true).for_each(|argument| argument.for_each_var(&mut count));
        consumers.iter().for_each(|goal| goal.for_each_var(&mut count));
        let is_shared = |var: &Var| (1..host.occurrences[var.0 as usize]).contains(&inside[var.0 as usize]);
        let shared: Vec<Var> = (0..host.occurrences.len() as u32).map(Var).filter(is_shared).collect();

        let fused = FusedLoop { generator, written, arguments, consumers, shared: as_terms(&shared) };
        (!consumers.is_empty() && fused.passed(arguments).len() <= MAX_ARITY).then_some(fused)
    }

    /// The arguments of the loop that correspond to these of the generator.
    fn passed(&self, arguments: &[Expr]) -> Vec<Expr> {
        self.generator.select(arguments, false).chain(&self.shared).cloned().collect()
    }

    /// Makes the loop's predicate, if it can be compiled, and returns the call of it.
    fn define(&self, host: &mut Host<'_>, resolver: &mut Resolver<'_>) -> Option<Goal> {
        let (origin, passed) = (resolver.origin(host.owner), self.passed(self.arguments));
        let title = format!("{} in {}", resolver.name_of(self.generator.id), resolver.name_of(origin));
        let name = resolver.reserve(title, passed.len());
        let clauses =
            self.generator.clauses.iter().map(|clause| expand::finish(self.draft(clause, name, host), resolver));
        let clauses = clauses.collect::<Option<_>>()?;
        let provenance = Provenance::Fragment { origin, generator: self.written.1 };
        let id = resolver.define(name, Lineage { provenance, depth: resolver.depth(host.owner) }, clauses)?;

        let inlined: Vec<Name> = [self.written].into_iter().chain(self.generator.recursive_call()).collect();
        inlined.iter().for_each(|&name| resolver.rely_on(name, host.claims));
        if resolver.effects.changes_code() {
            resolver.set_fallback(id, self.fallback(inlined, host.names.clone()));
        }
        Some(Goal::Call(name.0, name.1, passed))
    }

    /// The clause of the loop `name` that comes of a clause of the generator.
    fn draft(&self, clause: &Clause, name: Name, host: &Host<'_>) -> Draft {
        let known = self.arguments.iter().zip(&self.generator.is_static);
        let known: Vec<Option<Expr>> = known.map(|(argument, is_static)| is_static.then(|| argument.clone())).collect();
        let mut draft = clause.instantiate(&known, host.names);
        draft.head.extend_from_slice(&self.shared);
        match draft.body.last_mut() {
            Some(Goal::Call(module, functor, next)) if self.generator.recursive_call().is_some() => {
                ((*module, *functor), *next) = (name, self.passed(next));
            }
            _ => draft.body.extend_from_slice(self.consumers),
        }
        Draft { place: host.place, ..draft }
    }

    /// The goals that the loop stands for, on any iteration: the generator as it was written, and then the consumers.
    fn fallback(&self, inlined: Vec<Name>, mut names: VariableNames) -> Fallback {
        let argument = |(argument, &is_static): (&Expr, &bool)| {
            if is_static { argument.clone() } else { new_var(&mut names) }
        };
        let arguments: Vec<Expr> = self.arguments.iter().zip(&self.generator.is_static).map(argument).collect();
        let head = self.passed(&arguments);
        let call = Goal::Call(self.written.0, self.written.1, arguments);
        Fallback { head, body: [&[call], self.consumers].concat(), inlined }
    }
}
