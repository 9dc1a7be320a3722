//! The constants by which rustc checks the terms in clauses against Rust types.
//!
//! ```text
//! admin(user(_, amdin, _)).
//! const _: () = check(shape of User, &[Step("user", 3, 1)], Symbol::Callable("amdin", 0), "the atom `amdin`");
//! ```

use ferrolog_compiler::declarations::{Pattern, Symbol};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};

use crate::derive::shape_of;
use crate::input::Input;
use crate::types::Types;

/// The tokens, all at one place, so that an error points there and nowhere else.
fn placed(tokens: TokenStream, span: Span) -> TokenStream {
    let place = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = proc_macro2::Group::new(group.delimiter(), placed(group.stream(), span)).into();
        }
        token.set_span(span);
        token
    };
    tokens.into_iter().map(place).collect()
}

pub(crate) fn check(
    input: &Input,
    Pattern { declaration, argument, path, symbol, label }: &Pattern<'_>,
) -> TokenStream {
    let argument = &declaration.arguments[*argument];
    let ty = Types { input, source: &declaration.source }.checked(&argument.ty);
    let shape = shape_of(&ty, &if argument.is_output { quote!(Taken) } else { quote!(Given) });
    let steps =
        path.iter().map(|(name, arity, position)| quote!(::ferrolog::__private::Step(#name, #arity, #position)));
    let text = &label.source.text[label.span.start..label.span.end];
    let (symbol, mut written) = match symbol {
        Symbol::Integer => (quote!(Integer), format!("the integer {text}")),
        Symbol::Rational => (quote!(Rational), format!("the rational number {text}")),
        Symbol::Float => (quote!(Float), format!("the float {text}")),
        Symbol::String => (quote!(String), format!("the string {text}")),
        Symbol::Nil => (quote!(Nil), "a list".to_owned()),
        Symbol::Callable(name, arity) => {
            let written = match (&**name, arity) {
                ("[|]", 2) => "a list".to_owned(),
                (_, 0) => format!("the atom `{name}`"),
                _ => format!("`{name}/{arity}`"),
            };
            (quote!(Callable(#name, #arity)), written)
        }
    };
    // rustc cannot point into a literal or a Prolog file.
    if !input.has_tokens_for(&label.source) {
        written += &format!(" at {}:{}", label.source.name, label.source.line(label.span.start));
    }
    let span = input.span(&label.source, label.span);
    let arguments = quote!(#shape, &[#(#steps),*], ::ferrolog::__private::Symbol::#symbol, #written);
    let function = placed(quote!(::ferrolog::__private::check), span);
    quote_spanned!(span=> #[allow(unused_imports)] const _: () = #function(#arguments);)
}
