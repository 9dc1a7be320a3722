//! Outlining: making predicates of the goals that built-ins are given, so that those get compiled.
//!
//! ```text
//! p(X) :- catch((q(X), r(X)), E, true).        p(X) :- catch('goal in p'(X), E, true).
//!                                              'goal in p'(X) :- q(X), r(X).
//!
//! p(X, L) :- phrase(([a], q(X)), L).           p(X, L) :- 'phrase in p'(X, L, []).
//!                                              'phrase in p'(X, S0, S) :- ..., S0 = [a|S1], q(X, S1, S).
//! ```
//!
//! The pass assumes that terms have been [hoisted](super::hoist). It guarantees that a goal which `catch/3` runs is one
//! call of a new predicate, unless it has a variable for a goal or is too large.
//!
//! It is safe because these built-ins only run their goals, so none can tell a goal from a call that has it as its
//! body, and a cut is local to both. A goal with a variable part is left alone, as a cut that the variable is bound to
//! would mean something else in a clause. It ends because each new clause holds only a part of the one that it came
//! from.

use ferrolog_runtime::builtin::Goals;
use ferrolog_runtime::database::{MetaArgument, ModuleId};
use ferrolog_runtime::form::{Expr, Var};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Term};

use super::expand;
use super::grammar::Translator;
use super::site::{CallGoal, Site, rewrite_calls};
use crate::program::clause::{Draft, VariableNames, new_var};
use crate::program::terms::{and, arguments_of, as_terms, callable, compound, has_open_part, qualified, variables_of};
use crate::program::{Lineage, Name, Predicate, Provenance, Resolver};

pub(super) fn run(predicate: &mut Predicate, resolver: &mut Resolver<'_>) {
    rewrite_calls(predicate, |call, site| {
        let Some(callee) = resolver.resolve(call.name) else { return };
        let Some(builtin) = resolver.builtin(callee) else { return };
        if call.name.1.name() == names::PHRASE {
            if let Some(outlined) = outline_phrase(call, resolver, site) {
                *call = outlined;
            }
        } else if builtin.goals != Goals::Inspected {
            for (position, usage) in resolver.meta_arguments(callee).into_iter().enumerate() {
                if matches!(usage, MetaArgument::Closure(0) | MetaArgument::Existential) {
                    // Only a compiled predicate can be caught in line, so there even a single call is outlined.
                    let is_caught = builtin.goals == Goals::Caught && position == 0;
                    outline_goal(&mut call.arguments[position], (call.name.0, usage), is_caught, resolver, site);
                }
            }
        }
    });
}

/// The one clause of a predicate that is to be made out of a goal.
pub(super) struct Outline {
    /// What the goal was, for the name of the predicate.
    pub(super) kind: &'static str,
    pub(super) head: Vec<Expr>,
    pub(super) module: ModuleId,
    pub(super) body: Expr,
    pub(super) names: VariableNames,
}

impl Outline {
    /// Makes the predicate, if its body can be compiled. A built-in may call it by name, so the interpreter gets it
    /// too.
    pub(super) fn define(self, resolver: &mut Resolver<'_>, site: &Site<'_>) -> Option<Name> {
        let Outline { kind, head, module, body, names } = self;
        let draft = Draft { head: head.clone(), body: Vec::new(), names, place: site.place, expanded: Vec::new() };
        let clause = expand::finish_with(draft, module, &body, resolver)?;
        let name = resolver.reserve(format!("{kind} in {}", resolver.name_of(site.owner)), head.len());
        let lineage = Lineage { provenance: Provenance::Outlined, depth: resolver.depth(site.owner) + 1 };
        let id = resolver.define(name, lineage, vec![clause])?;
        resolver.set_host(id, site.owner);
        resolver.embed(compound(name.1.name(), head), module, &body)?;
        Some(name)
    }
}

/// The closure that calls a generated predicate with these first arguments.
pub(super) fn closure((module, functor): Name, arguments: &[Var], resolver: &Resolver<'_>) -> Expr {
    resolver.qualify(module, compound(functor.name(), as_terms(arguments)))
}

/// Replaces a goal by the call of a new predicate, if it holds other goals or `is_forced`.
fn outline_goal(
    argument: &mut Expr,
    (module, usage): (ModuleId, MetaArgument),
    is_forced: bool,
    resolver: &mut Resolver<'_>,
    site: &Site<'_>,
) -> Option<()> {
    // `Module:` and `Variables^` stay where they are.
    let is_existential = usage == MetaArgument::Existential;
    let inner_module = match qualified(argument) {
        Some((name, _)) => Some(resolver.module(name)),
        None => (is_existential && arguments_of::<2>(argument, names::CARET).is_some()).then_some(module),
    };
    if let (Some(module), Expr::Compound(_, parts)) = (inner_module, &mut *argument) {
        return outline_goal(&mut parts[1], (module, usage), is_forced, resolver, site);
    }
    // A literal may hide a `^`.
    if is_existential && matches!(argument, Expr::Literal(_)) {
        return None;
    }
    let goal = expand::unfold(argument, resolver)?;
    let (module, goal) = resolver.strip_module(&goal, module);
    let (name, arguments) = callable(goal)?;
    let callee = resolver.resolve((module, Functor::new(name, arguments.len())))?;
    let holds_goals = resolver.meta_arguments(callee).iter().any(|&usage| usage != MetaArgument::Plain);
    if !(holds_goals || is_forced) || has_open_part(goal) {
        return None;
    }
    let variables = variables_of([&*argument]);
    let (head, names) = (as_terms(&variables), site.names.clone());
    let name = Outline { kind: "goal", head, module, body: goal.clone(), names }.define(resolver, site)?;
    *argument = closure(name, &variables, resolver);
    Some(())
}

/// The call that stands for one of `phrase/2,3`, if its grammar body can be translated now.
fn outline_phrase(call: &CallGoal, resolver: &mut Resolver<'_>, site: &Site<'_>) -> Option<CallGoal> {
    let (body, lists) = call.arguments.split_first()?;
    let (module, body) = resolver.strip_module(body, call.name.0);
    callable(body)?;
    let mut variable_names = site.names.clone();
    let ends = [new_var(&mut variable_names), new_var(&mut variable_names)];
    let mut goal = Translator { resolver, names: &mut variable_names }.translate(body, &ends[0], &ends[1])?;
    // A list that is not written out is checked as `phrase/3` would.
    for (list, end) in lists.iter().zip(&ends).rev() {
        if list.key().is_none_or(|key| key != Functor::CONS.key() && key != Term::NIL.key()) {
            goal = and(compound(names::GRAMMAR_LIST, [end.clone()]), goal);
        }
    }
    let variables = as_terms(&variables_of([body]));
    let head = [&variables[..], &ends].concat();
    let name = Outline { kind: "phrase", head, module, body: goal, names: variable_names }.define(resolver, site)?;
    let lists = lists.iter().cloned().chain([Expr::Atomic(Term::NIL)]).take(2);
    Some(CallGoal { name, arguments: variables.into_iter().chain(lists).collect() })
}
