//! Fusing a generator with the goals that consume its solutions.
//!
//! ```text
//! member(X, Xs), X > Min, use(X)       loop(Min, Xs)
//!
//! member(X, [X|_]).                    loop(Min, [X|_]) :- X > Min, use(X).
//! member(X, [_|T]) :- member(X, T).    loop(Min, [_|T]) :- loop(Min, T).
//! ```
//!
//! The tests become part of a guard, so a candidate that fails them costs a jump instead of a choice point. In a
//! condition, a negation or `findall/3`, the whole search may become a direct loop.
//!
//! This is safe because a generator has no cut and calls itself only last: each of its solutions ends in its one other
//! clause, where the goals that would have followed now stand. They have no cut either, so everything runs in the same
//! order. It ends because each loop takes in fewer goals than the clause that it came from had.

use std::rc::Rc;

use ferrolog_runtime::database::{Definition, ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal, Var};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Term};

use super::collect::{Collector, Lowered, Site};
use super::generate::{Draft, Fallback, variables_of};
use super::{Clause, Name, Provenance, spell};

/// The most arguments of a loop, each of which a choice point must save.
const MAX_ARITY: usize = 20;
const MIN_ROWS: usize = 3;
/// The most goals before a generator's last.
const MAX_LEADING_GOALS: usize = 3;

/// A predicate that can be fused: a fact and a rule that calls itself last, or one rule that ends in such a predicate.
pub(super) struct Generator {
    clauses: Rc<[Lowered]>,
    /// For each argument, whether the call's own term can be put in for it.
    is_static: Vec<bool>,
}

/// Whether the variable in a rule's head at `position` goes to its last call at that position, and nowhere else.
fn is_handed_on(rule: &Clause, position: usize) -> bool {
    let (Expr::Var(var), Some(Goal::Call(_, _, arguments))) = (&rule.head[position], rule.body.last()) else {
        return false;
    };
    arguments[position] == rule.head[position] && rule.occurrences()[var.0 as usize] == 2
}

impl Collector<'_> {
    fn generator(&mut self, id: PredicateId) -> Option<Rc<Generator>> {
        if let Some(known) = self.generated.generators.get(&id) {
            return known.clone();
        }
        self.generated.generators.insert(id, None);
        let generator = self.recognise(id).map(Rc::new);
        self.generated.generators.insert(id, generator.clone());
        generator
    }

    fn recognise(&mut self, id: PredicateId) -> Option<Generator> {
        let is_plain = matches!(self.m.database.predicate(id).definition, Definition::Clauses)
            && self.m.meta_arguments(id).is_empty()
            && !self.is_called_by_name(id);
        let clauses = is_plain.then(|| self.lowered(id).ok())??;
        let rule = &clauses.last()?.clause;
        let (Goal::Call(module, functor, _), leading) = rule.body.split_last()? else { return None };
        let callee = self.resolve((*module, *functor))?;
        let is_simple = |goal: &Goal| match goal {
            Goal::Call(_, functor, _) => functor.name() == names::IS_RANGE,
            _ => goal.branches().is_empty() && !matches!(goal, Goal::Cut),
        };
        (leading.len() <= MAX_LEADING_GOALS && leading.iter().all(is_simple)).then_some(())?;
        let is_variable = |clause: &Clause, position: usize| matches!(clause.head[position], Expr::Var(_));
        let is_static = match &clauses[..] {
            [_] => self.generator(callee).map(|_| (0..rule.head.len()).map(|at| is_variable(rule, at)).collect())?,
            [Lowered { clause: fact, .. }, _] if callee == id && fact.body.is_empty() => {
                // Where a key could tell the two apart, the predicate is more likely a function.
                let overlap = fact
                    .head
                    .iter()
                    .zip(&rule.head)
                    .all(|(own, other)| own.key().is_none_or(|key| other.key() == Some(key)));
                overlap
                    .then(|| (0..rule.head.len()).map(|at| is_variable(fact, at) && is_handed_on(rule, at)).collect())?
            }
            _ => return None,
        };
        Some(Generator { clauses, is_static })
    }

    /// Replaces the first of `goals`, and as many after it as can be, by a loop, if it is a generator.
    pub(super) fn fuse(&mut self, goals: &mut Vec<Goal>, site: &mut Site<'_>) -> Option<()> {
        let [Goal::Call(module, functor, arguments), next, ..] = &goals[..] else { return None };
        let called = (*module, *functor);
        let id = self.rely_on(called).filter(|_| !next.cuts())?;
        let arguments = arguments.clone();
        let Some(generator) = self.generator(id) else {
            let counting = self.as_counting(id, &arguments, site)?;
            goals.splice(..1, counting);
            site.counted = Some(called);
            return self.fuse(goals, site);
        };
        let written = site.counted.take().filter(|_| self.m.database.predicate(id).provided).unwrap_or(called);
        let of_kind = |wanted: bool| {
            arguments
                .iter()
                .zip(&generator.is_static)
                .filter(move |(_, is)| **is == wanted)
                .map(|(argument, _)| argument)
        };
        (!self.program.outlook.sees_identity()
            || of_kind(true).all(|argument| matches!(argument, Expr::Var(_) | Expr::Atomic(_))))
        .then_some(())?;
        // What the generator builds as it goes is best waited for as an output.
        let built: Vec<Var> = variables_of(of_kind(false)).into_iter().filter(|var| !site.seen.contains(var)).collect();
        let can_join = |goal: &&Goal| {
            let mut waits = false;
            goal.for_each_var(&mut |var| waits |= built.contains(&var));
            !waits && !goal.cuts()
        };
        let consumers = &goals[1..=goals[1..].iter().take_while(can_join).count()];

        let mut inside = vec![0; site.lowered.variables.len()];
        of_kind(true).for_each(|argument| argument.for_each_var(&mut |var| inside[var.0 as usize] += 1));
        consumers.iter().for_each(|goal| goal.for_each_var(&mut |var| inside[var.0 as usize] += 1));
        let counts = inside.into_iter().zip(site.original.occurrences());
        let shared: Vec<Var> = (0..)
            .zip(counts)
            .filter(|&(_, (inside, all))| 0 < inside && inside < all)
            .map(|(var, _)| Var(var))
            .collect();
        let passed: Vec<Expr> = of_kind(false).cloned().chain(shared.iter().copied().map(Expr::Var)).collect();
        (!consumers.is_empty() && passed.len() <= MAX_ARITY).then_some(())?;

        let name =
            self.reserve(format!("{} in {}", self.name_of(id), self.name_of(self.origin(site.owner))), passed.len());
        let draft =
            |clause: &Lowered| self.loop_clause(clause, &generator, (name, &arguments, &shared), consumers, site);
        let drafts = generator.clauses.iter().map(draft).collect();
        let provenance = Provenance::Fragment { origin: self.origin(site.owner), generator: written.1 };
        self.define(name, provenance, self.generated.depth(site.owner), drafts)?;
        let mut calls = vec![written];
        if let [_, Lowered { clause: rule, .. }] = &generator.clauses[..]
            && let Some(&Goal::Call(module, functor, _)) = rule.body.last()
        {
            calls.push((module, functor));
        }
        calls.iter().for_each(|&name| _ = self.rely_on(name));
        if self.program.outlook.changes_code() {
            let fallback = self.loop_fallback(&generator, (calls, &arguments, &shared), consumers, site);
            self.set_fallback(name, fallback);
        }
        goals.splice(..=consumers.len(), [Goal::Call(name.0, name.1, passed)]);
        Some(())
    }

    /// What a loop stands for: the first of `calls`, and then the consumers.
    fn loop_fallback(
        &mut self,
        generator: &Generator,
        (calls, call, shared): (Vec<Name>, &[Expr], &[Var]),
        consumers: &[Goal],
        site: &Site<'_>,
    ) -> Fallback {
        let mut parameters = Vec::new();
        let argument = |(argument, &is_static): (&Expr, &bool)| match is_static {
            true => site.lowered.term(self.m, argument),
            false => *parameters.push_mut(self.m.new_var()),
        };
        let arguments: Vec<Term> = call.iter().zip(&generator.is_static).map(argument).collect();
        parameters.extend(site.terms_of(shared));
        let goals =
            [self.spell_call(calls[0], &arguments), spell::conjunction(self.m, consumers, &site.lowered.variables)];
        let body = self.m.structure(names::COMMA, goals);
        Fallback::new(self.m, &parameters, body, calls)
    }

    /// The clause of the loop `name` that comes of a clause of the generator.
    fn loop_clause(
        &mut self,
        lowered: &Lowered,
        generator: &Generator,
        (name, call, shared): (Name, &[Expr], &[Var]),
        consumers: &[Goal],
        site: &Site<'_>,
    ) -> Draft {
        let (m, clause) = (&mut *self.m, &lowered.clause);
        let [ours, theirs] = [&*site.lowered, lowered]
            .map(|lowered| lowered.variables.iter().map(|_| m.new_var()).collect::<Vec<Term>>());
        let mut names: rustc_hash::FxHashMap<_, _> = theirs.iter().copied().zip(clause.names.iter().cloned()).collect();
        names.extend(ours.iter().copied().zip(site.lowered.clause.names.iter().cloned()));
        let loop_arguments = |m: &mut ferrolog_runtime::Machine, all: &[Expr]| -> Vec<Term> {
            let passed = all.iter().zip(&generator.is_static).filter(|(_, is_static)| !**is_static);
            let passed: Vec<Term> =
                passed.map(|(argument, _)| argument.build(m, &mut |_, var| theirs[var.0 as usize])).collect();
            passed.into_iter().chain(shared.iter().map(|var| ours[var.0 as usize])).collect()
        };
        let arguments = loop_arguments(m, &clause.head);
        let mut goals = Vec::new();
        for (position, _) in generator.is_static.iter().enumerate().filter(|(_, is_static)| **is_static) {
            let parameter = clause.head[position].build(m, &mut |_, var| theirs[var.0 as usize]).deref();
            let argument = call[position].build(m, &mut |_, var| ours[var.0 as usize]);
            // Two arguments that meet in one variable are left for the run to unify.
            if theirs.contains(&parameter) {
                m.bind(parameter, argument)
            } else {
                goals.push(m.structure(names::EQUALS, [parameter, argument]))
            }
        }
        match clause.body.split_last().filter(|_| generator.clauses.len() > 1) {
            Some((Goal::Call(_, _, next), leading)) => {
                let next = loop_arguments(m, next);
                goals.extend([spell::conjunction(m, leading, &theirs), m.compound(name.1.name(), &next)]);
            }
            _ => goals.extend([spell::conjunction(m, &clause.body, &theirs), spell::conjunction(m, consumers, &ours)]),
        }
        let body = spell::join(m, names::COMMA, goals, names::TRUE);
        Draft { arguments, module: name.0, body, names, place: site.original.place }
    }

    /// Spells a call of `between/3` or of a table of facts, all of whose results are new variables, as counting.
    fn as_counting(&mut self, id: PredicateId, arguments: &[Expr], site: &mut Site<'_>) -> Option<Vec<Goal>> {
        let is_builtin = matches!(self.m.database.predicate(id).definition, Definition::Builtin(_));
        let is_between = is_builtin && self.name_of(id) == "between";
        let results = if is_between { &arguments[2..] } else { arguments };
        let is_new = |result: &Expr| matches!(result, Expr::Var(var) if !site.seen.contains(var));
        let distinct = variables_of(arguments).len()
            == variables_of(&arguments[..arguments.len() - results.len()]).len() + results.len();
        (results.iter().all(is_new) && distinct && is_builtin == is_between).then_some(())?;
        let library = self.m.library("system/counting").ok()??;
        let call = |collector: &mut Self, module: ModuleId, name: &str, arguments: &[Expr]| {
            Goal::Call(module, Functor::new(collector.m.atoms.intern(name), arguments.len()), arguments.to_vec())
        };
        if is_between {
            let check = Goal::Call(ModuleId::SYSTEM, Functor::new(names::IS_RANGE, 2), arguments[..2].to_vec());
            let is_endless = matches!(&arguments[1], Expr::Atomic(high) if high.is_atom());
            return Some(match (self.program.outlook.changes_code(), is_endless) {
                (true, true) => vec![call(self, library, "start_from", arguments)],
                (true, false) => vec![call(self, library, "start_between", arguments)],
                (false, true) => {
                    vec![check, call(self, library, "count_from", &[arguments[0].clone(), arguments[2].clone()])]
                }
                (false, false) => vec![check, call(self, library, "count_between", arguments)],
            });
        }
        let ((module, rows), count) = self.rows(id, site)?;
        let row = site.lowered.new_var(self.m);
        let bounds = [Expr::Atomic(Term::int(1)), Expr::Atomic(Term::count(count)), row.clone()];
        Some(vec![
            call(self, library, "count_between", &bounds),
            Goal::Call(module, rows, [&[row], arguments].concat()),
        ])
    }

    /// The facts of a predicate that has nothing else, each with its number as a new first argument, and their count.
    fn rows(&mut self, id: PredicateId, site: &Site<'_>) -> Option<(Name, usize)> {
        // The count would outlast a change to the facts.
        (!self.program.outlook.changes_code()).then_some(())?;
        let clauses =
            self.lowered(id).ok().filter(|_| self.m.meta_arguments(id).is_empty() && !self.is_called_by_name(id))?;
        (clauses.len() >= MIN_ROWS && clauses.iter().all(|lowered| lowered.clause.body.is_empty())).then_some(())?;
        if let Some(&name) = self.generated.rows.get(&id) {
            return Some((name, clauses.len()));
        }
        let draft = |(index, lowered): (usize, &Lowered)| {
            let head = lowered.clause.head.iter().map(|argument| lowered.term(self.m, argument));
            let arguments = [Term::count(index + 1)].into_iter().chain(head).collect();
            Draft {
                arguments,
                module: ModuleId::SYSTEM,
                body: names::TRUE.into(),
                names: Default::default(),
                place: lowered.clause.place,
            }
        };
        let drafts: Vec<Draft> = clauses.iter().enumerate().map(draft).collect();
        let title = (format!("{} by number", self.name_of(id)), drafts[0].arguments.len());
        let provenance = Provenance::Fragment { origin: id, generator: self.m.database.predicate(id).functor };
        let name = self.generate(title, provenance, site.owner, drafts)?;
        self.generated.rows.insert(id, name);
        Some((name, clauses.len()))
    }
}
