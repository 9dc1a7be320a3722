//! The Rust function for a `:- pred` declaration.
//!
//! It tries the predicate's kernel, if there is one, and otherwise or in doubt goes to a machine:
//!
//! ```text
//! fn fact(n: i64) -> Result<Option<i64>, Error> {
//!     match program::fact_go_kernel(Unattended::here(), n) {
//!         Ok(value) => return Ok(Some(value)),
//!         Err(Declined::Failed) => return Ok(None),
//!         Err(Declined::Unsure) => {}
//!     }
//!     DECLARED.first(|writer| Ok([writer.int(n)?, writer.output()]), |reader, terms| reader.int(terms[1]))
//! }
//! ```

use ferrolog_compiler::declarations::{Argument, Declaration, Type, Visibility};
use ferrolog_compiler::explain::Determinism;
use ferrolog_compiler::{Entrance, Given, KernelEntrance};
use ferrolog_runtime::Machine;
use ferrolog_runtime::reader::{Diagnostic, chars};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use crate::input::Input;
use crate::types::{Types, is_scalar, misspelling, tuple};

pub(crate) struct Function<'a> {
    declaration: &'a Declaration,
    types: Types<'a>,
    pub(crate) name: Ident,
    /// The parameter for each argument.
    parameters: Vec<Ident>,
    /// The names of the predicate's module and of the predicate.
    predicate: [String; 2],
}

/// A variable that no name of the user's can clash with.
fn local(name: &str, position: usize) -> Ident {
    format_ident!("{name}_{}", position + 1, span = Span::mixed_site())
}

/// The parameter for an argument, which has the name that the clauses give it if that can be a Rust name.
fn parameter(name: Option<&str>, position: usize) -> Ident {
    let is_free = |name: &&str| !name.starts_with("result_") && !name.starts_with("argument_");
    let named = name.filter(is_free).and_then(|name| syn::parse_str::<Ident>(name).ok());
    named.map_or_else(|| local("argument", position), |name| Ident::new(&name.to_string(), Span::mixed_site()))
}

/// Where a call runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// On a machine of the thread's.
    Free,
    /// On `self`, an engine or a request.
    Method,
}

fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or(quote!(None), |value| quote!(Some(#value)))
}

impl<'a> Function<'a> {
    pub(crate) fn new(
        input: &'a Input,
        m: &Machine,
        declaration: &'a Declaration,
        names: &[Option<String>],
        earlier: &[Function<'_>],
    ) -> Result<Function<'a>, Diagnostic> {
        let (module, source) = (m.database.module(declaration.module).name, &declaration.source);
        let predicate = [module, declaration.functor.name()].map(|atom| m.atoms.name(atom).to_owned());
        let (spelling, at) = declaration.function.clone().unwrap_or_else(|| (predicate[1].clone(), declaration.head));
        let error = |message: String, at| Diagnostic::error(message).at(source.clone(), at);
        let misnamed = |why: &str| error(format!("`{spelling}` {why}"), at).with_hint("choose a name with `as NAME`");
        // A keyword can be a raw identifier.
        let candidates = [spelling.clone(), format!("r#{spelling}")];
        let is_word = spelling.chars().all(chars::is_alphanumeric) && !spelling.starts_with(char::is_numeric);
        let is_word = is_word && !["", "_", "crate", "self", "Self", "super"].contains(&&*spelling);
        let name = candidates.iter().filter(|_| is_word).find_map(|candidate| syn::parse_str::<Ident>(candidate).ok());
        let mut name = name.ok_or_else(|| misnamed("cannot be the name of a Rust function"))?;
        name.set_span(Span::call_site().located_at(input.span(source, at)));
        if earlier.iter().any(|function| function.name == name) {
            return Err(misnamed("is already the name of another declaration's function"));
        }
        match declaration.arguments.iter().find_map(|argument| misspelling(&argument.ty)) {
            Some(at) => Err(error("this is no Rust type".to_owned(), at)),
            None => {
                let parameters = names.iter().enumerate().map(|(at, name)| parameter(name.as_deref(), at)).collect();
                Ok(Function { declaration, types: Types { input, source }, name, parameters, predicate })
            }
        }
    }

    fn arguments(&self, is_output: bool) -> impl Iterator<Item = (usize, &'a Type)> {
        let arguments = self.declaration.arguments.iter().enumerate();
        arguments.filter(move |(_, argument)| argument.is_output == is_output).map(|(at, argument)| (at, &argument.ty))
    }

    /// Whether it returns a `bool`.
    fn is_test(&self) -> bool {
        self.declaration.determinism == Determinism::Semidet && self.arguments(true).next().is_none()
    }

    fn with_body(&self, place: Place, body: &TokenStream) -> TokenStream {
        let Function { name, types, declaration: Declaration { source, span, determinism, visibility, .. }, .. } = self;
        let value = tuple(self.arguments(true).map(|(_, ty)| types.result(ty)));
        let result = |value| quote!(::core::result::Result<#value, ::ferrolog::Error>);
        let result = match determinism {
            Determinism::Det => result(value),
            Determinism::Semidet if self.is_test() => result(quote!(bool)),
            Determinism::Semidet => result(quote!(::core::option::Option<#value>)),
            Determinism::Multi | Determinism::Nondet if place == Place::Method => quote!(::ferrolog::Found<'_, #value>),
            Determinism::Multi | Determinism::Nondet => quote!(::ferrolog::Solutions<#value>),
        };
        let visibility = match visibility {
            _ if place == Place::Method => quote!(),
            Visibility::Private => quote!(),
            Visibility::Parent => quote!(pub(super)),
            Visibility::Crate => quote!(pub(crate)),
            Visibility::Public => quote!(pub),
        };
        let (inputs, parameters): (Vec<_>, Vec<_>) =
            self.arguments(false).map(|(at, ty)| (&self.parameters[at], types.parameter(ty))).unzip();
        let receiver = (place == Place::Method).then(|| quote!(&mut self,));
        let (docs, text) = (types.input.docs(source, *span), &source.text[span.start..span.end]);
        let quoted = format!(" `{}.`", text.split_whitespace().collect::<Vec<_>>().join(" "));
        quote! {
            #(#[doc = #docs])*
            #[doc = ""]
            #[doc = #quoted]
            #[allow(unused, nonstandard_style, private_interfaces, unreachable_pub)]
            #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
            #[inline]
            #visibility fn #name(#receiver #(#inputs: #parameters),*) -> #result { #body }
        }
    }

    /// The function and the method of a program that has errors.
    pub(crate) fn placeholder(&self) -> (TokenStream, TokenStream) {
        [Place::Free, Place::Method].map(|place| self.with_body(place, &quote!(::core::unreachable!()))).into()
    }

    /// The function and the method, for the program in `module`.
    pub(crate) fn definition(&self, module: &Ident, entrance: Option<&Entrance>) -> (TokenStream, TokenStream) {
        let (Declaration { determinism, functor, .. }, [home, name]) = (self.declaration, &self.predicate);
        let procedure = entrance.map(|Entrance { procedure, registers, .. }| quote!((#procedure, &[#(#registers),*])));
        let complaint = format!("{name}/{} is declared {determinism}, but has failed", functor.arity());
        let if_failed = matches!(determinism, Determinism::Det | Determinism::Multi).then(|| quote!(#complaint));
        let (procedure, if_failed) = (optional(procedure), optional(if_failed));
        let shortcut = entrance.and_then(|entrance| self.shortcut(module, entrance.kernel.as_ref()?));
        let prelude = quote! {
            use ::core::option::Option::{None, Some};
            use ::core::result::Result::{Err, Ok};

            static DECLARED: ::ferrolog::__private::Declared = ::ferrolog::__private::Declared {
                program: &#module::PROGRAM,
                module: #home,
                name: #name,
                procedure: #procedure,
                if_failed: #if_failed,
            };
        };
        let [free, method] = [Place::Free, Place::Method].map(|place| self.call(place));
        (
            self.with_body(Place::Free, &quote!(#prelude #shortcut #free)),
            self.with_body(Place::Method, &quote!(#prelude #method)),
        )
    }

    /// The expression that runs the predicate on a machine.
    fn call(&self, place: Place) -> TokenStream {
        let terms = self.declaration.arguments.iter().enumerate().map(|(at, Argument { ty, is_output })| {
            let argument = &self.parameters[at];
            let put = self.types.put(ty, &if is_scalar(ty) { quote!(&#argument) } else { quote!(#argument) });
            if *is_output { quote!(writer.output()) } else { quote!(#put?) }
        });
        let values = self.arguments(true).map(|(at, ty)| self.types.get(ty, &quote!(terms[#at])));
        let values = tuple(values.map(|get| quote!(#get?)));
        let conversions = quote!(move |writer| Ok([#(#terms),*]), |reader, terms| Ok(#values));
        let (first, all) = match place {
            Place::Free => (quote!(DECLARED.first(#conversions)), quote!(DECLARED.all(#conversions))),
            Place::Method => {
                (quote!(DECLARED.first_on(self, #conversions)), quote!(DECLARED.all_on(self, #conversions)))
            }
        };
        match self.declaration.determinism {
            Determinism::Det => quote!(#first?.ok_or_else(|| DECLARED.failure())),
            Determinism::Semidet if self.is_test() => quote!(Ok(#first?.is_some())),
            Determinism::Semidet => first,
            Determinism::Multi | Determinism::Nondet => all,
        }
    }

    /// The statement that returns what a kernel finds, if the kernel's numbers are of the declared types.
    fn shortcut(&self, module: &Ident, KernelEntrance { function, outputs }: &KernelEntrance) -> Option<TokenStream> {
        let inputs = self.arguments(false).map(|(at, ty)| is_scalar(ty).then(|| &self.parameters[at]));
        let inputs = inputs.collect::<Option<Vec<_>>>()?;
        let results: Vec<Ident> = (0..outputs.len()).map(|at| local("result", at)).collect();
        let values =
            self.arguments(true).zip(outputs).zip(&results).map(|(((_, ty), kind), result)| match (ty, kind) {
                (Type::Int, Given::Int) | (Type::Float, Given::Float) => Some(quote!(#result)),
                (Type::BigInt, Given::Int) => Some(quote!(::ferrolog::BigInt::from(#result))),
                _ => None,
            });
        let (values, results) = (tuple(values.collect::<Option<Vec<_>>>()?), tuple(&results));
        let [succeeded, failed] = match self.declaration.determinism {
            Determinism::Det => [quote!(Ok(#values)), quote!(Err(DECLARED.failure()))],
            Determinism::Semidet if self.is_test() => [quote!(Ok(true)), quote!(Ok(false))],
            Determinism::Semidet => [quote!(Ok(Some(#values))), quote!(Ok(None))],
            Determinism::Multi | Determinism::Nondet => return None,
        };
        Some(quote! {
            match #module::#function(::ferrolog::__private::Unattended::here(), #(#inputs),*) {
                Ok(#results) => return #succeeded,
                Err(::ferrolog::__private::prelude::Declined::Failed) => return #failed,
                Err(::ferrolog::__private::prelude::Declined::Unsure) => ::core::hint::cold_path(),
            }
        })
    }
}
