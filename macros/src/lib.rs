//! The macros of ferrolog, a thin shell over its compiler. The `ferrolog` crate exports and documents them.
//!
//! | Module | Job |
//! | --- | --- |
//! | `input` | the three forms of a program, and messages that point into each |
//! | `tokens`, `layout` | Rust's tokens as Prolog text |
//! | `program` | loading and compiling |
//! | `functions`, `types` | the function for each declaration |
//! | `patterns` | the checks of clauses against Rust types |
//! | `derive` | conversions for structs and enums |
#![allow(missing_docs, reason = "rustdoc would add these to the documentation of the exports")]

mod derive;
mod functions;
mod input;
mod layout;
mod patterns;
mod program;
mod tokens;
mod types;

use proc_macro::TokenStream;

use crate::input::Input;

#[proc_macro]
pub fn prolog(tokens: TokenStream) -> TokenStream {
    Input::inline(tokens.into()).map_or_else(syn::Error::into_compile_error, |input| program::expand(&input)).into()
}

#[proc_macro]
pub fn include_prolog(tokens: TokenStream) -> TokenStream {
    Input::file(tokens.into()).map_or_else(syn::Error::into_compile_error, |input| program::expand(&input)).into()
}

#[proc_macro_derive(ToTerm, attributes(prolog))]
pub fn to_term(item: TokenStream) -> TokenStream {
    syn::parse(item).and_then(derive::to_term).unwrap_or_else(syn::Error::into_compile_error).into()
}

#[proc_macro_derive(FromTerm, attributes(prolog))]
pub fn from_term(item: TokenStream) -> TokenStream {
    syn::parse(item).and_then(derive::from_term).unwrap_or_else(syn::Error::into_compile_error).into()
}
