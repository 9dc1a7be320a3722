//! Giving meta arguments their module at the call.
//!
//! ```text
//! p(G, Xs) :-                 p(G, Xs) :-
//!     maplist(q, Xs),             maplist(user:q, Xs),
//!     maplist(G, Xs).             qualify(G, H), maplist(H, Xs).
//! ```
//!
//! Entering a predicate by name qualifies the arguments that its `meta_predicate` declaration marks, but compiled code
//! calls its procedures directly. The pass assumes that no later one adds a call of such a predicate, and guarantees
//! that every meta argument of one has exactly one module when it is called.
//!
//! It is safe because it does what entering by name would do, at the same moment. It ends because it visits each call
//! once.

use ferrolog_runtime::Functor;
use ferrolog_runtime::database::{MetaArgument, ModuleId};
use ferrolog_runtime::form::{Expr, Goal};
use ferrolog_runtime::term::names;

use super::site::{Site, rewrite_calls};
use crate::program::terms::qualified;
use crate::program::{Predicate, Resolver};

pub(super) fn run(predicate: &mut Predicate, resolver: &mut Resolver<'_>) {
    rewrite_calls(predicate, |call, site| {
        let Some(callee) = resolver.resolve_fixed(call.name) else { return };
        for (argument, usage) in call.arguments.iter_mut().zip(resolver.meta_arguments(callee)) {
            if usage != MetaArgument::Plain {
                qualify(argument, call.name.0, resolver, site);
            }
        }
    });
}

/// Whether a term is sure not to turn out to be `Module:Term`.
fn is_unqualified(term: &Expr) -> bool {
    term.key().is_some_and(|key| key != Functor::new(names::COLON, 2).key())
}

fn qualify(argument: &mut Expr, module: ModuleId, resolver: &Resolver<'_>, site: &mut Site<'_>) {
    // Only the innermost module counts.
    while let Some((_, inner)) = qualified(argument)
        && qualified(inner).is_some()
    {
        *argument = inner.clone();
    }
    match qualified(argument) {
        Some((_, inner)) if is_unqualified(inner) => {}
        None if is_unqualified(argument) && !matches!(argument, Expr::Literal(_)) => {
            *argument = resolver.qualify(module, argument.clone());
        }
        _ => {
            let result = site.new_var();
            let arguments = vec![std::mem::replace(argument, result.clone()), result];
            site.insert_before_call(Goal::Call(module, Functor::new(names::QUALIFY, 2), arguments));
        }
    }
}
