//! Lambda lifting: making predicates of the lambda expressions of `library(yall)`.
//!
//! ```text
//! p(N, Xs) :- maplist([X]>>(X > N), Xs).        p(N, Xs) :- maplist('lambda in p'(N), Xs).
//!                                               'lambda in p'(N, A) :-
//!                                                   ( atomic(N) -> M = N ; copy_term_nat(N, M) ), X = A, X > M.
//! ```
//!
//! The pass assumes that terms have been [hoisted](super::hoist). It lifts an expression that is called on the spot, or
//! that is given to a library as a closure, and guarantees that this is then an ordinary closure for
//! [specialisation](super::specialise).
//!
//! It is safe because it copies as yall does, once for each call. A variable that occurs nowhere else in the clause is
//! still unbound then, so a variable of the new clause is such a copy. The others are copied when the predicate is
//! entered. The libraries may look into a goal, but not into a closure that lacks arguments, so none can tell that it
//! has been replaced. It ends because each new clause holds only a part of the one that it came from.

use ferrolog_runtime::Functor;
use ferrolog_runtime::database::{MetaArgument, ModuleId};
use ferrolog_runtime::form::{Expr, Var};
use ferrolog_runtime::term::names;

use super::closures::Closures;
use super::expand::unfold;
use super::outline::{Outline, closure};
use super::site::{CallGoal, Site, rewrite_calls};
use crate::program::clause::new_var;
use crate::program::terms::{
    and, arguments_of, as_terms, atom, callable, compound, elements, equals, has_open_part, rename, variables_of,
};
use crate::program::{Name, Predicate, Provenance, Resolver};

pub(super) fn run(predicate: &mut Predicate, resolver: &mut Resolver<'_>, closures: &mut Closures) {
    rewrite_calls(predicate, |call, site| {
        let Some(callee) = resolver.resolve_fixed(call.name) else { return };
        if resolver.is_lambda(callee)
            && let Some((lambda, extra)) = call.arguments.split_first_chunk()
            && let Some((name, captured)) = lift(lambda, call.name.0, extra.len(), resolver, site)
        {
            *call = CallGoal { name, arguments: [&as_terms(&captured), extra].concat() };
        } else if resolver.provenance(callee) == Provenance::Library {
            for (position, usage) in resolver.meta_arguments(callee).into_iter().enumerate() {
                if let MetaArgument::Closure(extra @ 1..) = usage
                    && closures.calls_argument(resolver, callee, position)
                    && let Some(lifted) =
                        lift_closure(&call.arguments[position], call.name.0, extra.into(), resolver, site)
                {
                    call.arguments[position] = lifted;
                }
            }
        }
    });
}

/// The closure of a new predicate that stands for `argument`, if that is a lambda expression.
fn lift_closure(
    argument: &Expr,
    module: ModuleId,
    extra: usize,
    resolver: &mut Resolver<'_>,
    site: &mut Site<'_>,
) -> Option<Expr> {
    let (module, argument) = resolver.strip_module(argument, module);
    let (name, parts) = callable(argument)?;
    let (lambda, called) = (parts.as_array()?, (module, Functor::new(name, 2 + extra)));
    resolver.resolve(called).filter(|&id| resolver.is_lambda(id))?;
    resolver.rely_on(called, site.claims);
    let (name, captured) = lift(lambda, module, extra, resolver, site)?;
    Some(closure(name, &captured, resolver))
}

/// Makes a predicate of `Parameters>>Body`, which will be given `extra` arguments. Returns it, and the variables that
/// it takes before those.
fn lift(
    lambda: &[Expr; 2],
    module: ModuleId,
    extra: usize,
    resolver: &mut Resolver<'_>,
    site: &Site<'_>,
) -> Option<(Name, Vec<Var>)> {
    let (free, mut parameters) = match arguments_of(&lambda[0], names::SLASH) {
        Some([free, parameters]) => (variables_of(arguments_of::<1>(free, names::CURLY)?), parameters.clone()),
        None => (Vec::new(), lambda[0].clone()),
    };
    let mut body = unfold(&lambda[1], resolver)?;
    if !matches!(body, Expr::Var(_)) && has_open_part(&body) {
        return None;
    }

    let mut outside = site.occurrences.clone();
    lambda.iter().for_each(|part| part.for_each_var(&mut |var| outside[var.0 as usize] -= 1));
    // yall copies the term that a free variable is bound to as well, which only a change in place can show.
    let copies_free = resolver.effects.sees_identity();
    let mut copied = variables_of(lambda);
    copied.retain(|var| outside[var.0 as usize] > 0 && (copies_free || !free.contains(var)));
    let mut variable_names = site.names.clone();
    let copies: Vec<Var> = (variable_names.len() as u32..).take(copied.len()).map(Var).collect();
    variable_names.resize(variable_names.len() + copies.len(), Box::default());
    for part in [&mut parameters, &mut body] {
        rename(part, &mut |var| copied.iter().position(|&it| it == var).map_or(var, |index| copies[index]));
    }

    let parameters = elements(&parameters).filter(|parameters| parameters.len() <= extra)?;
    let actual: Vec<Expr> = (0..extra).map(|_| new_var(&mut variable_names)).collect();
    let mut body = compound(names::CALL, [&[body], &actual[parameters.len()..]].concat());
    for (formal, actual) in parameters.into_iter().zip(&actual).rev() {
        body = and(equals(formal.clone(), actual.clone()), body);
    }
    if !copied.is_empty() {
        body = and(copy_unless_atomic(&free, &copied, &copies, resolver), body);
    }
    copied.retain(|var| !free.contains(var));
    let captured = [free, copied].concat();
    let head = [as_terms(&captured), actual].concat();
    let name = Outline { kind: "lambda", head, module, body, names: variable_names }.define(resolver, site)?;
    Some((name, captured))
}

/// The goal that makes `copies` copies of `originals` which share only the variables of `free`.
fn copy_unless_atomic(free: &[Var], originals: &[Var], copies: &[Var], resolver: &mut Resolver<'_>) -> Expr {
    let (mut are_atomic, mut share) = (atom(names::TRUE), atom(names::TRUE));
    for (&original, &copy) in originals.iter().zip(copies) {
        are_atomic = and(compound(names::ATOMIC, [Expr::Var(original)]), are_atomic);
        share = and(equals(Expr::Var(copy), Expr::Var(original)), share);
    }
    let tuples = [originals, copies].map(|variables| compound(names::MINUS, as_terms(&[free, variables].concat())));
    let copy = compound(resolver.atom("copy_term_nat"), tuples);
    compound(names::SEMICOLON, [compound(names::ARROW, [are_atomic, share]), resolver.qualify(ModuleId::SYSTEM, copy)])
}
