//! The packages of the runtime that a program carries.
//!
//! Leaving one out is safe if the program can neither call it nor learn of it. Inferring the effects has looked up every
//! goal that the program, its directives and its conditions reach, and so has declared each library and noted each
//! built-in that it can call. A goal that is not known may call any, and a built-in that looks at the database, as
//! `predicate_property/2` does, may ask about any. But `clause/2` and `retract/1` ask only about the head that they are
//! given, which has been looked up too if it is written out.

use ferrolog_runtime::database::Role;
use ferrolog_runtime::effects::Effects;
use ferrolog_runtime::load::inference::Inference;
use ferrolog_runtime::load::is_declared;
use ferrolog_runtime::package::Package;
use ferrolog_runtime::{Builtin, Machine, packages};
use proc_macro2::TokenStream;
use quote::quote;

use crate::program::ProgramEffects;

/// The expression for the list of the packages that a program can reach.
pub(super) fn list(m: &Machine, effects: &ProgramEffects) -> TokenStream {
    let Some(reached) = reached(m, effects) else { return quote!(packages::ALL) };
    let names = reached.iter().map(|package| package.name);
    quote!(&[#(packages::named(#names)),*])
}

/// Whether a program can reach a package that is whole only with a feature of the runtime.
pub(super) fn need_whole_runtime(m: &Machine, effects: &ProgramEffects) -> bool {
    reached(m, effects).is_none_or(|reached| reached.iter().any(|package| package.needs_feature))
}

/// The packages that a program can reach, unless that may be any.
fn reached(m: &Machine, effects: &ProgramEffects) -> Option<Vec<&'static Package>> {
    let inferences = [&effects.inference, &effects.conditions];
    let is_open = effects.is_open() || effects.conditions.effects.may(Effects::LOADS);
    if is_open || inferences.iter().any(|inference| inference.asks_about_any) {
        return None;
    }
    let is_named = |builtin: &Builtin| inferences.iter().any(|inference| mentions(m, inference, builtin));
    // The directives of a library are not among the program's, and may table a predicate that no goal reaches.
    let has_tables = m.database.predicates().any(|id| matches!(m.database.predicate(id).role, Role::Tabled(_)));
    let is_reached = |package: &Package| {
        package.libraries.iter().any(|library| is_declared(m, library))
            || package.builtins().any(is_named)
            || package.tabling.is_some() && has_tables
    };
    Some(packages::ALL.iter().copied().filter(|package| is_reached(package)).collect())
}

/// Whether some goals call or name a built-in, or assert or retract clauses of its name.
fn mentions(m: &Machine, inference: &Inference, builtin: &Builtin) -> bool {
    inference.builtins.contains(builtin.signature)
        || inference.named.contains(builtin.signature)
        || inference.updated.iter().any(|functor| m.atoms.name(functor.name()) == builtin.name())
}
