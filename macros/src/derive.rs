//! `ToTerm` and `FromTerm` for structs and enums. A struct or a variant is a term whose arguments are its fields.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Data, DeriveInput, Error, Fields, LitStr, Member, Result};

/// A struct or a variant.
struct Shape {
    path: TokenStream,
    functor: String,
    members: Vec<Member>,
    fields: Vec<Field>,
}

struct Field {
    /// The variable that holds it, or its term.
    binding: Ident,
    is_atom: bool,
    span: Span,
}

/// `HTTPServer` is `http_server`.
fn snake_case(name: &Ident) -> String {
    let letters: Vec<char> = name.to_string().trim_start_matches("r#").chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let before_lower = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        let follows_word = |last: &char| *last != '_' && (!last.is_uppercase() || before_lower);
        snake.extend((letter.is_uppercase() && letters[..at].last().is_some_and(follows_word)).then_some('_'));
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// Gives `apply` each option in `#[prolog(...)]`, all of which must be `key`.
fn options(
    attributes: &[Attribute],
    key: &str,
    mut apply: impl FnMut(syn::meta::ParseNestedMeta<'_>) -> Result<()>,
) -> Result<()> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("prolog")).try_for_each(|attribute| {
        attribute.parse_nested_meta(|option| match option.path.is_ident(key) {
            true => apply(option),
            false => Err(option.error("expected `name = \"...\"` on a struct or a variant, or `atom` on a field")),
        })
    })
}

fn shape(path: TokenStream, name: &Ident, attributes: &[Attribute], fields: &Fields) -> Result<Shape> {
    let mut functor = snake_case(name);
    options(attributes, "name", |option| option.value()?.parse().map(|name: LitStr| functor = name.value()))?;
    let field = |(at, field): (usize, &syn::Field)| {
        let mut is_atom = false;
        options(&field.attrs, "atom", |_| {
            is_atom = true;
            Ok(())
        })?;
        let span = Span::mixed_site().located_at(field.ty.span());
        Ok(Field { binding: format_ident!("field_{at}", span = span), is_atom, span })
    };
    let converted = fields.iter().enumerate().map(field).collect::<Result<_>>()?;
    Ok(Shape { path, functor, members: fields.members().collect(), fields: converted })
}

fn shapes(item: &DeriveInput) -> Result<Vec<Shape>> {
    let variants = match &item.data {
        Data::Struct(data) => return Ok(vec![shape(quote!(Self), &item.ident, &item.attrs, &data.fields)?]),
        Data::Union(data) => return Err(Error::new(data.union_token.span, "a union cannot be a term")),
        Data::Enum(data) => &data.variants,
    };
    options(&item.attrs, "name", |option| Err(option.error("the terms of an enum are named after its variants")))?;
    let mut shapes: Vec<Shape> = Vec::new();
    for syn::Variant { ident, attrs, fields, .. } in variants {
        let new = shape(quote!(Self::#ident), ident, attrs, fields)?;
        if shapes.iter().any(|old| old.functor == new.functor && old.fields.len() == new.fields.len()) {
            return Err(Error::new(ident.span(), format!("another variant is `{}/{}` too", new.functor, fields.len())));
        }
        shapes.push(new);
    }
    Ok(shapes)
}

fn implement(mut item: DeriveInput, name: &TokenStream, method: &TokenStream) -> TokenStream {
    item.generics.type_params_mut().for_each(|parameter| parameter.bounds.push(syn::parse_quote!(#name)));
    let (ty, (parameters, arguments, conditions)) = (&item.ident, item.generics.split_for_impl());
    quote!(#[automatically_derived] impl #parameters #name for #ty #arguments #conditions { #method })
}

pub(crate) fn to_term(item: DeriveInput) -> Result<TokenStream> {
    let arms = shapes(&item)?.into_iter().map(|Shape { path, functor, members, fields }| {
        let bindings = fields.iter().map(|field| &field.binding);
        let terms = fields.iter().map(|Field { binding, is_atom, span }| match is_atom {
            true => quote_spanned!(*span=> ::ferrolog::Term::atom(::core::convert::AsRef::<str>::as_ref(#binding))),
            false => quote_spanned!(*span=> ::ferrolog::ToTerm::to_term(#binding)),
        });
        quote!(#path { #(#members: ref #bindings),* } => ::ferrolog::Term::compound(#functor, [#(#terms),*]),)
    });
    let method = quote!(fn to_term(&self) -> ::ferrolog::Term { match *self { #(#arms)* } });
    Ok(implement(item, &quote!(::ferrolog::ToTerm), &method))
}

pub(crate) fn from_term(item: DeriveInput) -> Result<TokenStream> {
    let arms = shapes(&item)?.into_iter().map(|Shape { path, functor, members, fields }| {
        let bindings = fields.iter().map(|field| &field.binding);
        let values = fields
            .iter()
            .map(|Field { binding, span, .. }| quote_spanned!(*span=> ::ferrolog::FromTerm::from_term(#binding)?));
        quote! {
            ::core::option::Option::Some((#functor, [#(#bindings),*])) => {
                ::core::result::Result::Ok(#path { #(#members: #values),* })
            }
        }
    });
    let expected = snake_case(&item.ident);
    let method = quote! {
        fn from_term(term: &::ferrolog::Term) -> ::core::result::Result<Self, ::ferrolog::Error> {
            match ::ferrolog::__private::parts_within_stack(term)? {
                #(#arms)*
                _ => ::core::result::Result::Err(::ferrolog::Error::mismatch(#expected, term)),
            }
        }
    };
    Ok(implement(item, &quote!(::ferrolog::FromTerm), &method))
}
