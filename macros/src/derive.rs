//! `ToTerm` and `FromTerm` for structs and enums. A struct or a variant is a term whose arguments are its fields.

use ferrolog_runtime::reader::chars::snake_case;
use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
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
    ty: syn::Type,
    is_atom: bool,
    span: Span,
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
    let mut functor = snake_case(&name.to_string());
    options(attributes, "name", |option| option.value()?.parse().map(|name: LitStr| functor = name.value()))?;
    let field = |(at, field): (usize, &syn::Field)| {
        let mut is_atom = false;
        options(&field.attrs, "atom", |_| {
            is_atom = true;
            Ok(())
        })?;
        let span = Span::mixed_site().located_at(field.ty.span());
        Ok(Field { binding: format_ident!("field_{at}", span = span), ty: field.ty.clone(), is_atom, span })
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

/// A field's type as a static can name it; none if it depends on a parameter of `item`.
fn closed_type(item: &DeriveInput, ty: TokenStream) -> Option<TokenStream> {
    let generics = &item.generics;
    let parameters = generics.type_params().map(|it| &it.ident).chain(generics.const_params().map(|it| &it.ident));
    let (parameters, mut is_lifetime): (Vec<&Ident>, _) = (parameters.collect(), false);
    let close = |token: TokenTree| {
        let follows_quote =
            std::mem::replace(&mut is_lifetime, matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '\''));
        Some(match token {
            TokenTree::Ident(name) if follows_quote => Ident::new("static", name.span()).into(),
            TokenTree::Ident(name) if name == "Self" => generics.params.is_empty().then(|| item.ident.clone())?.into(),
            TokenTree::Ident(name) if parameters.contains(&&name) => return None,
            TokenTree::Group(group) => Group::new(group.delimiter(), closed_type(item, group.stream())?).into(),
            other => other,
        })
    };
    // A function's own lifetimes are not the item's.
    let is_plain = !ty.clone().into_iter().any(|token| matches!(&token, TokenTree::Ident(word) if word == "for"));
    ty.into_iter().map(close).collect::<Option<TokenStream>>().filter(|_| is_plain)
}

/// The shape of a type that clauses are checked against, for the direction that `way` names.
pub(crate) fn shape_of(ty: &TokenStream, way: &TokenStream) -> TokenStream {
    quote!({
        use ::ferrolog::__private::Unshaped as _;
        ::ferrolog::__private::Probe::<#ty, ::ferrolog::__private::#way>::SHAPE
    })
}

/// The implementation that tells the macros which terms the type has. A static lets it refer to itself.
fn describe(item: &DeriveInput, way: &TokenStream) -> Result<TokenStream> {
    let field = |field: &Field| match closed_type(item, field.ty.to_token_stream()) {
        _ if field.is_atom => shape_of(&quote!(::ferrolog::__private::AtomField), way),
        Some(ty) => shape_of(&ty, way),
        None => quote!(&::ferrolog::__private::Shape::Any),
    };
    let variants = shapes(item)?.into_iter().map(|Shape { functor, fields, .. }| {
        let fields = fields.iter().map(field);
        quote!(::ferrolog::__private::Variant { name: #functor, fields: &[#(#fields),*] })
    });
    let (ty, name, (parameters, arguments, conditions)) =
        (&item.ident, item.ident.to_string(), item.generics.split_for_impl());
    Ok(quote! {
        #[automatically_derived]
        #[allow(unused_imports)]
        impl #parameters ::ferrolog::__private::Shaped<::ferrolog::__private::#way> for #ty #arguments #conditions {
            const SHAPE: &'static ::ferrolog::__private::Shape = {
                static SHAPE: ::ferrolog::__private::Shape = ::ferrolog::__private::Shape::Terms(#name, &[#(#variants),*]);
                &::ferrolog::__private::Shape::Derived(::ferrolog::__private::Link::to(&SHAPE))
            };
        }
    })
}

pub(crate) fn to_term(item: DeriveInput) -> Result<TokenStream> {
    let arms = shapes(&item)?.into_iter().map(|Shape { path, functor, members, fields }| {
        let bindings = fields.iter().map(|field| &field.binding);
        let terms = fields.iter().map(|Field { binding, is_atom, span, .. }| match is_atom {
            true => quote_spanned!(*span=> ::ferrolog::Term::atom(::core::convert::AsRef::<str>::as_ref(#binding))),
            false => quote_spanned!(*span=> ::ferrolog::ToTerm::to_term(#binding)),
        });
        quote!(#path { #(#members: ref #bindings),* } => ::ferrolog::Term::compound(#functor, [#(#terms),*]),)
    });
    let method = quote! {
        fn to_term(&self) -> ::ferrolog::Term {
            ::ferrolog::__private::with_stack(|| match *self { #(#arms)* })
        }
    };
    let description = describe(&item, &quote!(Given))?;
    Ok(implement(item, &quote!(::ferrolog::ToTerm), &method).into_iter().chain(description).collect())
}

/// The arm that reads a shape from a dict, if its fields have names. A variant is told by the tag.
fn dict_arm(Shape { path, functor, members, fields }: &Shape, is_variant: bool) -> Option<TokenStream> {
    let dict = Ident::new("dict", Span::mixed_site());
    let value = |(member, Field { span, .. }): (&Member, &Field)| {
        let Member::Named(name) = member else { return None };
        let key = name.unraw().to_string();
        Some(quote_spanned!(*span=> #dict.field(#key)?))
    };
    let values: Vec<_> = members.iter().zip(fields).map(value).collect::<Option<_>>().filter(|_| !fields.is_empty())?;
    let condition = is_variant.then(|| quote!(if #dict.has_tag(#functor)));
    Some(
        quote!(::ferrolog::Term::Dict(#dict) #condition => ::core::result::Result::Ok(#path { #(#members: #values),* }),),
    )
}

pub(crate) fn from_term(item: DeriveInput) -> Result<TokenStream> {
    let is_enum = matches!(item.data, Data::Enum(_));
    let dict_arms: Vec<_> = shapes(&item)?.iter().filter_map(|shape| dict_arm(shape, is_enum)).collect();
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
    let expected = snake_case(&item.ident.to_string());
    let method = quote! {
        fn from_term(term: &::ferrolog::Term) -> ::core::result::Result<Self, ::ferrolog::Error> {
            match ::ferrolog::__private::parts_within_stack(term)? {
                #(#arms)*
                _ => match term {
                    #(#dict_arms)*
                    _ => ::core::result::Result::Err(::ferrolog::Error::mismatch(#expected, term)),
                },
            }
        }
    };
    let description = describe(&item, &quote!(Taken))?;
    Ok(implement(item, &quote!(::ferrolog::FromTerm), &method).into_iter().chain(description).collect())
}
