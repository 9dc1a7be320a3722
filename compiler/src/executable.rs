//! The crate around compiled programs: its `main`, and the way in which each program gets its image.
//!
//! Whatever comes from the user, such as a goal or a file name, enters as a literal token and never as source text.

use ferrolog_runtime::Dialect;
use ferrolog_runtime::session::Settings;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

/// The environment variable that picks a program of a [`batch`], by its position.
pub const PROGRAM_VARIABLE: &str = "FERROLOG_PROGRAM";

/// The line that a [`formatted`] [`module`] starts with.
pub const FIRST_LINE: &str = "//! A Prolog program, compiled by ferrolog.";

/// Where generated code finds its image.
#[derive(Clone, Copy)]
pub enum Image<'a> {
    /// In the source itself.
    Inline(&'a [u8]),
    /// In the file of this name beside the source, which is quicker to compile.
    File(&'a str),
}

/// What a module of generated code starts with.
fn preamble() -> TokenStream {
    quote! {
        #![allow(unused, nonstandard_style, unconditional_recursion, irrefutable_let_patterns, clippy::all)]

        use ferrolog_runtime::native::prelude::*;
    }
}

/// The contents of a module that holds a compiled program's `items` and a `main` that runs it.
pub fn module(items: &TokenStream, image: Image<'_>, settings: &Settings) -> TokenStream {
    let image = match image {
        Image::Inline(bytes) => {
            let bytes = Literal::byte_string(bytes);
            quote!(#bytes)
        }
        Image::File(name) => quote!(include_bytes!(#name)),
    };
    let dialect = match settings.dialect {
        Dialect::Swi => quote!(Swi),
        Dialect::Traditional => quote!(Traditional),
        Dialect::Iso => quote!(Iso),
        Dialect::Gnu => quote!(Gnu),
    };
    let goal = settings.goal.as_ref().map_or(quote!(None), |goal| quote!(Some(#goal)));
    let keep_going = settings.keep_going;
    let main = match settings.profile {
        true => quote!(profiled_main(&PROGRAM, dialect, goal, keep_going, EXPLANATIONS)),
        false => quote!(main(&PROGRAM, dialect, goal, keep_going)),
    };
    let preamble = preamble();
    quote! {
        //! A Prolog program, compiled by ferrolog.
        #preamble
        use ferrolog_runtime::packages;

        pub fn main() -> std::process::ExitCode {
            let (dialect, goal, keep_going) = (ferrolog_runtime::Dialect::#dialect, #goal, #keep_going);
            ferrolog_runtime::session::#main
        }

        #items

        /// The clauses and directives, which are loaded at start-up, and the terms that the code refers to.
        const IMAGE: &[u8] = #image;
    }
}

/// The contents of a crate or a module that holds a precompiled library's `items`.
pub(crate) fn library(items: &TokenStream, image: &[u8]) -> TokenStream {
    let (preamble, image) = (preamble(), Literal::byte_string(image));
    quote! {
        #preamble

        #items

        const IMAGE: &[u8] = #image;
    }
}

/// The items that link the crates with these names.
fn links(crates: &[String]) -> TokenStream {
    let crates = crates.iter().map(|name| format_ident!("{name}"));
    quote!(#(extern crate #crates;)*)
}

/// The crate root of a divided program: a [`module`] with the text `items`. It links the `crates` that are its parts
/// and its libraries.
pub fn root(items: &str, crates: &[String], image_file: &str, settings: &Settings) -> String {
    module(&links(crates), Image::File(image_file), settings).to_string() + items
}

/// A crate root for several programs, each a [`module`] in one of `files`, of which [`PROGRAM_VARIABLE`] picks one. It
/// links the `crates` that are their libraries.
pub fn batch(files: &[String], crates: &[String]) -> TokenStream {
    let links = links(crates);
    let modules: Vec<_> = (0..files.len()).map(|position| format_ident!("program_{position}")).collect();
    let positions = (0..files.len()).map(|position| position.to_string());
    let complaint = format!("error: {PROGRAM_VARIABLE} must be a number below {}", files.len());
    quote! {
        #links
        #(#[path = #files] mod #modules;)*

        fn main() -> std::process::ExitCode {
            match std::env::var(#PROGRAM_VARIABLE).as_deref() {
                #(Ok(#positions) => #modules::main(),)*
                _ => {
                    eprintln!(#complaint);
                    std::process::ExitCode::FAILURE
                }
            }
        }
    }
}

/// Generated code, laid out for a person to read.
pub fn formatted(source: TokenStream) -> String {
    syn::parse2(source.clone()).map_or_else(|_| source.to_string(), |file| prettyplease::unparse(&file))
}
