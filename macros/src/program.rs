//! Loading and compiling a program, as `ferrolog build` does.

use std::hash::{DefaultHasher, Hash, Hasher};

use ferrolog_compiler::check::Checker;
use ferrolog_compiler::declarations::{Clauses, Declaration};
use ferrolog_compiler::{Compiled, Export, Level, Plan, Roots, declarations};
use ferrolog_runtime::database::FileId;
use ferrolog_runtime::load::rehearsal::{Rehearsal, finish_rehearsal, start_rehearsal};
use ferrolog_runtime::load::{Keeping, Loader};
use ferrolog_runtime::messages::{Messages, describe_exception};
use ferrolog_runtime::reader::{Diagnostic, Severity};
use ferrolog_runtime::{Machine, Options, Stop, new_machine};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote};

use crate::functions::Function;
use crate::input::{Header, Input};
use crate::patterns;

const STACK_BUDGET: usize = 1 << 20;

/// The items that an invocation stands for.
pub(crate) fn expand(input: &Input) -> TokenStream {
    let machine =
        new_machine(&Options { stack_budget: STACK_BUDGET, ..Options::default() }, &ferrolog_runtime::INTERPRETER);
    let machine = machine.map_err(|error| syn::Error::new(Span::call_site(), error));
    let items = machine.and_then(|mut m| input.register(&mut m).map(|file| items(input, &mut m, file)));
    items.unwrap_or_else(syn::Error::into_compile_error)
}

fn items(input: &Input, m: &mut Machine, file: FileId) -> TokenStream {
    let (rehearsal, mut diagnostics) = load(m, file);
    let (declarations, errors) = declarations::read(m, &rehearsal);
    diagnostics.extend(errors);
    let clauses = Clauses::read(m, &rehearsal, &declarations);
    diagnostics.extend(clauses.unbound_outputs(m));
    let mut functions = Vec::new();
    for (position, declaration) in declarations.iter().enumerate() {
        match Function::new(input, m, declaration, &clauses.parameter_names(position), &functions) {
            Ok(function) => functions.push(function),
            Err(error) => diagnostics.push(error),
        }
    }
    let is_sound = diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
    let patterns = if is_sound { clauses.patterns(m) } else { Vec::new() };
    let checks = patterns.iter().map(|pattern| patterns::check(input, pattern));
    let compiled = if is_sound { compile(input, m, &rehearsal, &declarations, &functions) } else { Err(Vec::new()) };
    // After an error the names are defined all the same, so that their uses add no errors of their own.
    let items = compiled.unwrap_or_else(|errors| {
        diagnostics.extend(errors);
        let (placeholders, methods): (Vec<_>, Vec<_>) = functions.iter().map(Function::placeholder).unzip();
        let program = named(input, &quote!(::ferrolog::__private::INTERPRETER), &methods);
        placeholders.into_iter().chain(program).collect()
    });
    let (reports, files) = (diagnostics.iter().map(|diagnostic| input.report(diagnostic)), dependencies(m));
    quote!(#(#reports)* #(const _: &[u8] = ::core::include_bytes!(#files);)* #(#checks)* #items)
}

/// Rehearses the load of the program.
fn load(m: &mut Machine, file: FileId) -> (Rehearsal, Vec<Diagnostic>) {
    start_rehearsal(m);
    let stopped = Checker::load(m, &[file]).err().map(|stop| match stop {
        Stop::Throw(ball) | Stop::Call(ball) => Diagnostic::error(describe_exception(m, ball)),
        Stop::Halt(_) => Diagnostic::error("the program halted while it was being read"),
    });
    let rehearsal = finish_rehearsal(m);
    let reported = Messages::of_mut(m).withheld.take().into_iter().flatten().filter_map(sharpened);
    (rehearsal, reported.chain(stopped).collect())
}

/// A call of nothing is an error in Rust, unless it is of the solver, which only the running program has.
fn sharpened(diagnostic: Diagnostic) -> Option<Diagnostic> {
    match &diagnostic.location {
        _ if diagnostic.code != Some("undefined") => Some(diagnostic),
        Some((source, goal)) if declarations::is_in_solver(&source.text[goal.start..]) => None,
        _ => {
            let hint = diagnostic.hint.as_deref().unwrap_or("if an engine is to supply it, declare it `dynamic`");
            Some(Diagnostic { severity: Severity::Error, hint: Some(hint.to_owned()), ..diagnostic })
        }
    }
}

/// The program's module and its functions, or else an error for each declaration that it does not keep.
fn compile(
    input: &Input,
    m: &mut Machine,
    rehearsal: &Rehearsal,
    declarations: &[Declaration],
    functions: &[Function<'_>],
) -> Result<TokenStream, Vec<Diagnostic>> {
    let errors = declarations::broken(m, rehearsal, declarations);
    if !errors.is_empty() {
        return Err(errors);
    }
    let exports: Vec<Export> = declarations.iter().map(Declaration::export).collect();
    let roots = if input.header.is_some() { Roots::Engine } else { Roots::Predicates };
    let plan = Plan::new(m, rehearsal, &roots(exports.clone()), Level::Direct);
    let Compiled { items, image, .. } = plan.emit(m, rehearsal);
    let (name, image) = (module_name(input, &image, functions), Literal::byte_string(&image));
    let definitions = functions.iter().zip(plan.entrances(m, &exports));
    let (definitions, methods): (Vec<_>, Vec<_>) =
        definitions.map(|(function, entrance)| function.definition(&name, entrance.as_ref())).unzip();
    let program = named(input, &quote!(#name::PROGRAM), &methods);
    Ok(quote! {
        #[doc(hidden)]
        #[allow(unused, nonstandard_style, unconditional_recursion, irrefutable_let_patterns, unreachable_pub)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        mod #name {
            use ::ferrolog::__private::packages;
            use ::ferrolog::__private::prelude::*;

            #items

            const IMAGE: &[u8] = #image;
        }

        #program
        #(#definitions)*
    })
}

/// The files that have been read from disk. Cargo watches those that a crate includes.
fn dependencies(m: &Machine) -> Vec<String> {
    let read = Loader::of(m)
        .files()
        .map(|(_, file)| file)
        .filter(|file| file.source.is_some() && file.keeping != Keeping::BuiltIn);
    read.filter_map(|file| file.path.to_str().map(str::to_owned)).collect()
}

/// A name that no other invocation in the same module gives its own.
fn module_name(input: &Input, image: &[u8], functions: &[Function<'_>]) -> Ident {
    let names = functions.iter().map(|function| &function.name).chain(input.header.iter().map(|header| &header.name));
    let mut hasher = DefaultHasher::new();
    (names.collect::<Vec<_>>(), image).hash(&mut hasher);
    format_ident!("__prolog_{:016x}", hasher.finish())
}

/// The static that the header asks for, if there is one, and the trait of the same name that has these methods.
fn named(input: &Input, program: &TokenStream, methods: &[TokenStream]) -> Option<TokenStream> {
    let Header { attributes, visibility, name } = input.header.as_ref()?;
    let conditions: Vec<_> = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg")).collect();
    let about =
        format!(" The typed calls of an engine that is built from [`{name}`](static@{name}), and of its requests.");
    Some(quote! {
        #(#attributes)* #visibility static #name: ::ferrolog::Program = ::ferrolog::__private::program(&#program);

        #(#conditions)*
        #[doc = #about]
        #[allow(unused, nonstandard_style, unreachable_pub, clippy::all, clippy::pedantic, clippy::nursery)]
        #visibility trait #name: ::ferrolog::__private::Caller { #(#methods)* }

        #(#conditions)*
        impl<C: ::ferrolog::__private::Caller> #name for C {}
    })
}
