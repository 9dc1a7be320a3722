//! The packages of the runtime that a program carries.
//!
//! Leaving one out is safe if the program can neither call it nor learn of it. Inferring the effects has looked up every
//! goal that the program reaches, and so has declared each library and noted each built-in that it can call. A goal that
//! is not known may call any, and a built-in that looks at the database, as `predicate_property/2` does, may ask about
//! any.

use ferrolog_runtime::effects::Effects;
use ferrolog_runtime::load::is_declared;
use ferrolog_runtime::package::Package;
use ferrolog_runtime::{Machine, packages};
use proc_macro2::TokenStream;
use quote::quote;

use crate::program::ProgramEffects;

/// The expression for the list of the packages that a program can reach.
pub(super) fn reached(m: &Machine, effects: &ProgramEffects) -> TokenStream {
    let builtins = &effects.inference.builtins;
    if effects.is_open() || builtins.values().any(|own| own.contains(Effects::READS_CLAUSES)) {
        return quote!(packages::ALL);
    }
    let is_updated = |name: &str| effects.inference.updated.iter().any(|functor| m.atoms.name(functor.name()) == name);
    let is_reached = |package: &Package| {
        package.libraries.iter().any(|library| is_declared(m, library))
            || package.builtins().any(|builtin| builtins.contains_key(builtin.signature) || is_updated(builtin.name()))
    };
    let names = packages::ALL.iter().filter(|package| is_reached(package)).map(|package| package.name);
    quote!(&[#(packages::named(#names)),*])
}
