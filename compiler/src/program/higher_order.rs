//! Calls whose goal arguments are written out.
//!
//! A predicate that calls an argument is copied with the closure put in, and the copy takes the closure's variables
//! instead. Its own calls are then rewritten in turn, so a recursive one finds the same copy:
//!
//! ```text
//! maplist(add(N), Xs, Ys)       'maplist(add)'(N, Xs, Ys)
//!
//! each([], [], _).              'each(add)'(_, [], []).
//! each([X|Xs], [Y|Ys], G) :-    'each(add)'(N, [X|Xs], [Y|Ys]) :-
//!     call(G, X, Y),                add(N, X, Y),
//!     each(Xs, Ys, G).              'each(add)'(N, Xs, Ys).
//! ```
//!
//! This is safe because it is only unification done early: the argument is a variable in every head, so the same
//! clauses apply in the same order, and `call/N` is expanded only where no cut can tell. It ends because copies of
//! copies are limited in depth.

use ferrolog_runtime::database::{Definition, MetaArgument, ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal, Var};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Term};

use super::collect::{Collector, Site};
use super::generate::{Draft, variables_of};
use super::{Name, Provenance};

const MAX_DEPTH: usize = 8;
/// The most copies of one of the program's own predicates, which may be large.
const MAX_COPIES: usize = 12;

/// Built-ins that only run their goals, so that no program can tell a goal from a name for it.
#[rustfmt::skip]
const RUN_GOALS: &[&str] = &[
    "catch", "catch_with_backtrace", "call_cleanup", "setup_call_cleanup", "bagof", "setof", "with_output_to",
];

/// Takes off `Module:` and, if `existential`, `Variables^`.
fn innermost(goal: &mut Expr, existential: bool) -> &mut Expr {
    let is_prefix = |functor: Functor| {
        functor == Functor::new(names::COLON, 2) || existential && functor == Functor::new(names::CARET, 2)
    };
    match goal {
        Expr::Compound(functor, _) if is_prefix(*functor) => {
            let Expr::Compound(_, parts) = goal else { unreachable!("just matched") };
            innermost(&mut parts[1], existential)
        }
        _ => goal,
    }
}

fn is_callable(closure: &Expr) -> bool {
    match innermost(&mut closure.clone(), false) {
        Expr::Atomic(term) => term.is_atom(),
        Expr::Compound(..) => true,
        Expr::Var(_) | Expr::Literal(_) => false,
    }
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
    /// Adds the goals that stand for a call, and brings what they call into the program.
    pub(super) fn rewrite_call(
        &mut self,
        name: Name,
        mut arguments: Vec<Expr>,
        site: &mut Site<'_>,
        out: &mut Vec<Goal>,
    ) {
        self.note_mutation(name);
        let rewritten = self.resolve(name).and_then(|id| {
            if matches!(self.m.database.predicate(id).definition, Definition::Builtin(_)) {
                return self.rewrite_builtin(id, name, &mut arguments, site);
            }
            self.lowered(id).ok()?;
            if let Some(call) = self.apply_lambda(id, name.0, &arguments, site) {
                return Some(call);
            }
            self.qualify_arguments(id, name.0, &mut arguments, site, out);
            self.specialise(id, &mut arguments, site)
        });
        let (name, arguments) = rewritten.unwrap_or((name, arguments));
        self.target(name);
        out.push(Goal::Call(name.0, name.1, arguments));
    }

    /// Does what entering a predicate by name would do for its meta arguments.
    fn qualify_arguments(
        &mut self,
        id: PredicateId,
        module: ModuleId,
        arguments: &mut [Expr],
        site: &mut Site<'_>,
        out: &mut Vec<Goal>,
    ) {
        let usages = self.m.meta_arguments(id);
        for (argument, _) in arguments.iter_mut().zip(usages).filter(|(_, usage)| *usage != MetaArgument::Plain) {
            let qualifier = match &*argument {
                Expr::Compound(functor, parts) if *functor == Functor::new(names::COLON, 2) => Some(&parts[0]),
                Expr::Atomic(_) | Expr::Compound(..) => None,
                unknown @ (Expr::Var(_) | Expr::Literal(_)) => Some(unknown),
            };
            match qualifier {
                None => *argument = self.qualify(module, argument.clone()),
                Some(Expr::Atomic(name)) if name.is_atom() => {}
                Some(_) => {
                    let (qualified, functor) = (site.lowered.new_var(self.m), Functor::new(names::QUALIFY, 2));
                    self.target((module, functor));
                    out.push(Goal::Call(
                        module,
                        functor,
                        vec![std::mem::replace(argument, qualified.clone()), qualified],
                    ));
                }
            }
        }
    }

    fn rewrite_builtin(
        &mut self,
        id: PredicateId,
        (module, functor): Name,
        arguments: &mut [Expr],
        site: &Site<'_>,
    ) -> Option<(Name, Vec<Expr>)> {
        if functor.name() == names::PHRASE {
            return self.expand_phrase(module, arguments, site);
        }
        if RUN_GOALS.contains(&self.name_of(id)) {
            for (argument, usage) in arguments.iter_mut().zip(self.m.meta_arguments(id)) {
                if matches!(usage, MetaArgument::Closure(0) | MetaArgument::Existential) {
                    self.name_goal(argument, module, usage == MetaArgument::Existential, site);
                }
            }
        }
        None
    }

    /// Replaces a goal that is more than one call by the call of a new predicate, so that it gets compiled.
    fn name_goal(
        &mut self,
        argument: &mut Expr,
        mut module: ModuleId,
        existential: bool,
        site: &Site<'_>,
    ) -> Option<()> {
        let mut goal = site.lowered.term(self.m, argument);
        loop {
            (module, goal) = self.m.strip_module(goal, module);
            match goal.as_struct(names::CARET).filter(|_| existential) {
                Some([_, inner]) => goal = inner,
                None => break,
            }
        }
        let slot = innermost(argument, existential);
        let id = self.resolve((module, goal.functor()?))?;
        let is_plain = self.m.meta_arguments(id).iter().all(|&usage| usage == MetaArgument::Plain);
        // A variable goal may be bound to a cut by the time of the call, and a literal may hide a `^`.
        if is_plain || self.m.prepare_body(goal).ok()? != goal || existential && matches!(slot, Expr::Literal(_)) {
            return None;
        }
        let variables = variables_of([&*slot]);
        let (_, functor) = self.outline("goal", site, site.draft(site.terms_of(&variables), module, goal))?;
        *slot = self.closure(functor.name(), &variables);
        Some(())
    }

    /// Translates the grammar body of `phrase/2,3` now.
    fn expand_phrase(&mut self, module: ModuleId, arguments: &[Expr], site: &Site<'_>) -> Option<(Name, Vec<Expr>)> {
        let (body, lists) = arguments.split_first().filter(|(body, _)| is_callable(body))?;
        let (term, ends) = (site.lowered.term(self.m, body), [self.m.new_var(), self.m.new_var()]);
        let (module, term) = self.m.strip_module(term, module);
        let mut goal = self.m.translate_body(term, ends[0], ends[1]).ok()?;
        // A list that is not written out is checked as `phrase/3` would.
        for (list, &end) in lists.iter().zip(&ends).rev() {
            if list.key().is_none_or(|key| key != Functor::CONS.key() && key != Term::NIL.key()) {
                let check = self.m.structure(names::GRAMMAR_LIST, [end]);
                goal = self.m.structure(names::COMMA, [check, goal]);
            }
        }
        let variables = variables_of([body]);
        let name =
            self.outline("phrase", site, site.draft([site.terms_of(&variables), ends.into()].concat(), module, goal))?;
        let lists = lists.iter().cloned().chain([Expr::Atomic(Term::NIL)]).take(2);
        Some((name, variables.into_iter().map(Expr::Var).chain(lists).collect()))
    }

    /// Whether a predicate may call its argument at `position`, and takes it as it comes in every head.
    fn calls_argument(&mut self, id: PredicateId, position: usize) -> bool {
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

    fn specialise(&mut self, id: PredicateId, arguments: &mut [Expr], site: &Site<'_>) -> Option<(Name, Vec<Expr>)> {
        let known: Vec<bool> = (0..arguments.len())
            .map(|position| is_callable(&arguments[position]) && self.calls_argument(id, position))
            .collect();
        let first = known.iter().position(|&known| known)?;
        let is_library = self.provenance(id) == Provenance::Library;
        for ((argument, usage), _) in
            arguments.iter_mut().zip(self.m.meta_arguments(id)).zip(&known).filter(|(_, known)| **known)
        {
            // The libraries never show a closure, so none can tell that a lambda expression has been given a name.
            if let (true, MetaArgument::Closure(extra)) = (is_library, usage) {
                self.name_lambda(argument, extra.into(), site);
            }
        }
        let closures = || arguments.iter().zip(&known).map(|(argument, &known)| known.then_some(argument));
        let variables = variables_of(closures().flatten());
        let key = (id, closures().map(|closure| closure.map(|closure| renumbered(closure, &variables))).collect());
        let name = match self.generated.specialisations.get(&key) {
            Some(&name) => name,
            None => {
                let copies = self.generated.copies.entry(id).or_default();
                *copies += 1;
                if !is_library && *copies > MAX_COPIES || self.generated.depth(site.owner) >= MAX_DEPTH {
                    return None;
                }
                let closure = site.lowered.term(self.m, &arguments[first]);
                let closure = self.m.strip_module(closure, ModuleId::USER).1.functor()?;
                let title = format!("{}({})", self.name_of(id), self.m.atoms.name(closure.name()));
                let arity = variables.len() + known.iter().filter(|&&known| !known).count();
                let drafts = self.copy_with_closures(id, &key.1, &variables, site);
                let name = self.generate((title, arity), Provenance::Specialised(id), site.owner, drafts)?;
                self.generated.specialisations.insert(key, name);
                name
            }
        };
        let others = arguments.iter().zip(&known).filter(|(_, known)| !**known).map(|(argument, _)| argument.clone());
        Some((name, variables.into_iter().map(Expr::Var).chain(others).collect()))
    }

    /// The clauses of `id` with closures in place of some arguments. `variables` are theirs in the clause at `site`.
    fn copy_with_closures(
        &mut self,
        id: PredicateId,
        closures: &[Option<Expr>],
        variables: &[Var],
        site: &Site<'_>,
    ) -> Vec<Draft> {
        let clauses: Vec<_> = self.m.database.predicate(id).clauses().cloned().collect();
        let draft = |clause: &std::rc::Rc<ferrolog_runtime::database::Clause>| {
            let [head, body] = clause.load(self.m);
            let mut names = self.named_variables(clause, [head, body]);
            let mut arguments: Vec<Term> = variables.iter().map(|_| self.m.new_var()).collect();
            names.extend(
                arguments
                    .iter()
                    .zip(variables)
                    .map(|(&term, var)| (term, site.lowered.clause.names[var.0 as usize].clone())),
            );
            let mut clashes = Vec::new();
            for (parameter, closure) in head.arguments().collect::<Vec<_>>().into_iter().zip(closures) {
                let Some(closure) = closure else {
                    arguments.push(parameter);
                    continue;
                };
                let closure = closure.build(self.m, &mut |_, var| arguments[var.0 as usize]);
                // A variable that two closures meet in is left for the run to unify.
                match parameter.deref().is_var() {
                    true => self.m.bind(parameter, closure),
                    false => clashes.push(self.m.structure(names::EQUALS, [parameter, closure])),
                }
            }
            let body = clashes.into_iter().fold(body, |body, clash| self.m.structure(names::COMMA, [clash, body]));
            let place = clause.place.or_else(|| self.generated.place_of(clause));
            Draft { arguments, module: clause.module, body, names, place }
        };
        clauses.iter().map(draft).collect()
    }
}
