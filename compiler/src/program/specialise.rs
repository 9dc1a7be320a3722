//! Copies of a predicate for an argument that is written out: a closure that it calls, or a pattern that it searches for.
//!
//! The copy has the argument put in, and takes its variables instead. Its own calls are then rewritten in turn, so a
//! recursive one finds the same copy:
//!
//! ```text
//! each(Xs, Ys, add(N))          'each(add)'(N, Xs, Ys)
//!
//! each([], [], _).              'each(add)'(_, [], []).
//! each([X|Xs], [Y|Ys], G) :-    'each(add)'(N, [X|Xs], [Y|Ys]) :-
//!     call(G, X, Y),                add(N, X, Y),
//!     each(Xs, Ys, G).              'each(add)'(N, Xs, Ys).
//! ```
//!
//! This is safe because it is only unification done early: the argument is a variable in every head, so the same
//! clauses apply in the same order, and `call/N` is expanded only where no cut can tell. A pattern may come to be built
//! more than once, so it is not put in where a program can tell a term from its copy, and a closure then has its terms
//! [built first](super::identity). It ends because copies of copies are limited in depth.

use std::ops::ControlFlow;

use ferrolog_runtime::database::{Definition, MetaArgument, ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal, Var, open_parts};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Term};

use super::collect::{Collector, Site};
use super::generate::{Draft, Fallback, variables_of};
use super::higher_order::is_callable;
use super::{Name, Provenance};

const MAX_DEPTH: usize = 8;
/// The most copies of one of the program's own predicates for closures, as it may be large.
const MAX_COPIES: usize = 12;
/// The most clauses, and goals in each, of a predicate that is copied for a pattern.
const MAX_SEARCH_SIZE: usize = 3;

/// The arguments that a copy has put in, with their variables numbered: first those that it takes, then the rest.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Known {
    predicate: PredicateId,
    /// The module from which it is called, if the name may come to mean something else there.
    caller: Option<ModuleId>,
    arguments: Vec<Option<Expr>>,
    taken: usize,
}

/// The term with each variable replaced by its position in `variables`.
fn renumbered(expr: &Expr, variables: &[Var]) -> Expr {
    let position = |var: &Var| Var(variables.iter().position(|known| known == var).unwrap_or_default() as u32);
    match expr {
        Expr::Var(var) => Expr::Var(position(var)),
        Expr::Atomic(_) => expr.clone(),
        Expr::Compound(functor, parts) => {
            Expr::Compound(*functor, parts.iter().map(|part| renumbered(part, variables)).collect())
        }
        Expr::Literal(literal) => {
            let mut literal = literal.clone();
            literal.variables = literal.variables.iter().map(position).collect();
            Expr::Literal(literal)
        }
    }
}

impl Collector<'_> {
    /// Whether a predicate may call its argument at `position`, and takes it as it comes in every head.
    pub(super) fn calls_argument(&mut self, id: PredicateId, position: usize) -> bool {
        let declared = self.m.meta_arguments(id).get(position).copied().unwrap_or(MetaArgument::Plain);
        let declared = !matches!(declared, MetaArgument::Plain | MetaArgument::Qualified);
        if matches!(self.m.database.predicate(id).definition, Definition::Builtin(_)) {
            return declared;
        }
        if let Some(&known) = self.generated.closures.get(&(id, position)) {
            return known;
        }
        self.generated.closures.insert((id, position), false);
        let Ok(clauses) = self.lowered(id) else { return false };
        let mut passed_to = Vec::new();
        for lowered in clauses.iter() {
            let parameter @ Expr::Var(_) = &lowered.clause.head[position] else { return false };
            for goal in &lowered.clause.body {
                goal.for_each_goal(&mut |goal| {
                    if let Goal::Call(module, functor, arguments) = goal {
                        let positions = (0..arguments.len()).filter(|&index| arguments[index] == *parameter);
                        passed_to.extend(positions.map(|index| ((*module, *functor), index)));
                    }
                });
            }
        }
        let calls = declared
            || passed_to
                .into_iter()
                .any(|(name, index)| self.resolve(name).is_some_and(|id| self.calls_argument(id, index)));
        self.generated.closures.insert((id, position), calls);
        calls
    }

    /// Whether a small predicate only hands its argument at `position` down a recursion, to unify it somewhere.
    fn searches_for(&mut self, id: PredicateId, position: usize) -> bool {
        if let Some(&known) = self.generated.searches.get(&(id, position)) {
            return known;
        }
        self.generated.searches.insert((id, position), false);
        let searches = self.follow_pattern(id, position) == Some(true);
        self.generated.searches.insert((id, position), searches);
        searches
    }

    /// Whether the argument is handed on anywhere; none if anything else is done with it than unifying it once.
    fn follow_pattern(&mut self, id: PredicateId, position: usize) -> Option<bool> {
        matches!(self.m.database.predicate(id).definition, Definition::Clauses).then_some(())?;
        let clauses = self.lowered(id).ok().filter(|clauses| clauses.len() <= MAX_SEARCH_SIZE)?;
        let mut is_handed_on = false;
        for clause in clauses.iter().map(|lowered| &lowered.clause) {
            let parameter @ &Expr::Var(var) = &clause.head[position] else { return None };
            (clause.body.len() <= MAX_SEARCH_SIZE && clause.occurrences()[var.0 as usize] <= 2).then_some(())?;
            for goal in clause.body.iter().filter(|goal| !matches!(goal, Goal::Unify(..))) {
                let mut is_used = false;
                goal.for_each_var(&mut |other| is_used |= other == var);
                if is_used {
                    let Goal::Call(module, functor, arguments) = goal else { return None };
                    let next = (self.resolve((*module, *functor))?, arguments.iter().position(|it| it == parameter)?);
                    (next == (id, position) || self.searches_for(next.0, next.1)).then_some(())?;
                    is_handed_on = true;
                }
            }
        }
        Some(is_handed_on)
    }

    /// The call of a copy of `id` that stands for a call with these arguments, if a copy is worth having.
    pub(super) fn specialise(
        &mut self,
        id: PredicateId,
        called: Name,
        arguments: &mut [Expr],
        site: &Site<'_>,
    ) -> Option<(Name, Vec<Expr>)> {
        let caller = self.program.outlook.changes_code().then_some(called.0);
        // A copy must be able to fall back on a predicate that the executable has.
        (caller.is_none() || self.origin(id) == id).then_some(())?;
        let (is_library, usages) = (self.provenance(id) == Provenance::Library, self.m.meta_arguments(id));
        let (mut known, mut has_closure) = (Vec::new(), false);
        for (position, argument) in arguments.iter_mut().enumerate() {
            let is_closure = is_callable(argument)
                && self.calls_argument(id, position)
                && open_parts(site.lowered.term(self.m, argument), false).is_empty();
            // The libraries may look into a goal, but not into a closure that lacks arguments, so none can tell that
            // such a lambda expression has been given a name.
            if let (true, Some(&MetaArgument::Closure(extra @ 1..))) = (is_closure && is_library, usages.get(position))
            {
                self.name_lambda(argument, extra.into(), site);
            }
            let is_pattern = matches!(argument, Expr::Compound(functor, _) if *functor != Functor::CONS)
                && !variables_of([&*argument]).is_empty()
                && !self.program.outlook.sees_identity()
                && self.searches_for(id, position);
            known.push((is_closure || is_pattern).then(|| argument.clone()));
            has_closure |= is_closure;
        }
        let first = known.iter().flatten().next()?.clone();
        // A variable that occurs nowhere else is as new in the copy as it would be here.
        let occurrences = site.original.occurrences();
        let (taken, void): (Vec<Var>, Vec<Var>) = variables_of(known.iter().flatten())
            .into_iter()
            .partition(|var| occurrences.get(var.0 as usize) != Some(&1));
        let variables = [&taken[..], &void].concat();
        let numbered = known.iter().map(|argument| argument.as_ref().map(|argument| renumbered(argument, &variables)));
        let key = Known { predicate: id, caller, arguments: numbered.collect(), taken: taken.len() };
        let others = arguments.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(other, _)| other.clone());
        let arguments: Vec<Expr> = taken.into_iter().map(Expr::Var).chain(others).collect();
        if let Some(&name) = self.generated.specialisations.get(&key) {
            return Some((name, arguments));
        }
        let copies = self.generated.copies.entry(id).or_default();
        *copies += usize::from(has_closure && !is_library);
        if *copies > MAX_COPIES || self.generated.depth(site.owner) >= MAX_DEPTH {
            return None;
        }
        let first = site.lowered.term(self.m, &first);
        let first = self.m.strip_module(first, ModuleId::USER).1.functor()?;
        let title = format!("{}({})", self.name_of(id), self.m.atoms.name(first.name()));
        let drafts = self.copy(&key, &variables, site)?;
        let name = self.generate((title, arguments.len()), Provenance::Specialised(id), site.owner, drafts)?;
        if caller.is_some() {
            let values: Vec<Term> = variables.iter().map(|_| self.m.new_var()).collect();
            let mut parameters = values[..key.taken].to_vec();
            let mut argument = |known: &Option<Expr>| match known {
                Some(known) => known.build(self.m, &mut |_, var| values[var.0 as usize]),
                None => *parameters.push_mut(self.m.new_var()),
            };
            let all: Vec<Term> = key.arguments.iter().map(&mut argument).collect();
            let goal = self.spell_call(called, &all);
            let fallback = Fallback::new(self.m, &parameters, goal, vec![called]);
            self.set_fallback(name, fallback);
        }
        self.generated.specialisations.insert(key, name);
        Some((name, arguments))
    }

    /// The clauses of a copy, if one would mean the same. `variables` are those of the known arguments, in the clause at
    /// `site`.
    fn copy(&mut self, known: &Known, variables: &[Var], site: &Site<'_>) -> Option<Vec<Draft>> {
        let mut drafts = Vec::new();
        for clause in self.m.database.predicate(known.predicate).clauses().cloned().collect::<Vec<_>>() {
            let [head, mut body] = self.m.running_form(&clause);
            let open = self.open_qualified(body);
            let mut names = self.named_variables(&clause, [head, body]);
            let values: Vec<Term> = variables.iter().map(|_| self.m.new_var()).collect();
            let name_of = |var: &Var| site.lowered.clause.names[var.0 as usize].clone();
            names.extend(values.iter().copied().zip(variables.iter().map(name_of)));
            let mut arguments = values[..known.taken].to_vec();
            for (parameter, argument) in
                head.arguments().map(Term::deref).collect::<Vec<_>>().into_iter().zip(&known.arguments)
            {
                match argument.as_ref().map(|argument| argument.build(self.m, &mut |_, var| values[var.0 as usize])) {
                    None => arguments.push(parameter),
                    Some(_) if open.contains(&parameter) => return None,
                    Some(term) if parameter.deref().is_var() => self.m.bind(parameter, term),
                    // Two known arguments that meet in one variable are left for the run to unify.
                    Some(term) => {
                        let clash = self.m.structure(names::EQUALS, [parameter, term]);
                        body = self.m.structure(names::COMMA, [clash, body]);
                    }
                }
            }
            let place = clause.place.or_else(|| self.generated.place_of(&clause));
            drafts.push(Draft { arguments, module: clause.module, body, names, place });
        }
        Some(drafts)
    }

    /// The variable modules and goals of each `Module:Goal` in a body. A goal whose module is a variable is called as
    /// by `call/1`, so with a value put in, a cut in it could come to cut the clause.
    fn open_qualified(&self, body: Term) -> Vec<Term> {
        let mut open = Vec::new();
        let _ = self.m.walk(body, |part| {
            if part.has_functor(Functor::new(names::COLON, 2)) {
                open.extend(open_parts(part, false));
            }
            ControlFlow::<()>::Continue(())
        });
        open
    }
}
