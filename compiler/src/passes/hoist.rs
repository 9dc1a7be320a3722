//! Hoisting the terms out of closures, in a program that can tell a term from an equal copy.
//!
//! ```text
//! p(Xs, Ys) :- maplist(label(count(0)), Xs, Ys).        p(Xs, Ys) :- C = count(0), maplist(label(C), Xs, Ys).
//! ```
//!
//! A closure is built once, however often it is called. One that a later pass puts into the clauses that call it would
//! be built for each call, and `setarg/3` would never find what it left there. The pass assumes that no closure has
//! been moved yet. It guarantees that, in such a program, the only compound terms in a closure are other closures and
//! arithmetic.
//!
//! It is safe because the new variable is unified just before the call, which cannot fail or wake a goal. It ends
//! because it visits each term once.

use ferrolog_runtime::Functor;
use ferrolog_runtime::arithmetic::Comparison;
use ferrolog_runtime::database::{MetaArgument, ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal};
use ferrolog_runtime::term::names;

use super::closures::Closures;
use super::site::{Site, rewrite_calls};
use crate::program::{Predicate, Resolver};

pub(super) fn run(predicate: &mut Predicate, resolver: &mut Resolver<'_>, closures: &mut Closures) {
    if !resolver.effects.sees_identity() {
        return;
    }
    let mut hoister = Hoister { resolver, closures };
    rewrite_calls(predicate, |call, site| {
        let Some(callee) = hoister.resolver.resolve(call.name) else { return };
        for (position, argument) in call.arguments.iter_mut().enumerate() {
            if let Some(extra) = hoister.extra_arguments(callee, position) {
                hoister.hoist(argument, call.name.0, extra, site);
            }
        }
    });
}

struct Hoister<'a, 'm> {
    resolver: &'a mut Resolver<'m>,
    closures: &'a mut Closures,
}

impl Hoister<'_, '_> {
    /// How many more arguments a predicate is declared to give its closure at `position`; none if that is no closure.
    fn extra_arguments(&mut self, id: PredicateId, position: usize) -> Option<usize> {
        match self.resolver.meta_arguments(id).get(position) {
            Some(&MetaArgument::Closure(extra)) => Some(extra.into()),
            Some(MetaArgument::Grammar) => None,
            _ => self.closures.calls_argument(self.resolver, id, position).then_some(0),
        }
    }

    /// Replaces the compound terms of a closure, which will be called in `module` with `extra` more arguments.
    fn hoist(&mut self, closure: &mut Expr, module: ModuleId, extra: usize, site: &mut Site<'_>) {
        let Expr::Compound(functor, parts) = closure else { return };
        let name = functor.name();
        let callee = self.resolver.resolve((module, Functor::new(name, parts.len() + extra)));
        match &mut parts[..] {
            [Expr::Atomic(qualifier), inner] if name == names::COLON => {
                let module = qualifier.as_atom().map_or(module, |name| self.resolver.module(name));
                self.hoist(inner, module, extra, site);
            }
            [_, body] if callee.is_some_and(|id| self.resolver.is_lambda(id)) => self.hoist(body, module, 0, site),
            // An expression is only evaluated.
            [_, _] if name == names::IS || Comparison::ALL.iter().any(|known| known.0 == name) => {}
            parts => {
                for (position, part) in parts.iter_mut().enumerate() {
                    if !matches!(part, Expr::Compound(..)) {
                        continue;
                    }
                    if let Some(extra) = callee.and_then(|id| self.extra_arguments(id, position)) {
                        self.hoist(part, module, extra, site);
                    } else {
                        let var = site.new_var();
                        site.insert_before_call(Goal::Unify(var.clone(), std::mem::replace(part, var)));
                    }
                }
            }
        }
    }
}
