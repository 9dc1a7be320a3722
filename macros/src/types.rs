//! The types of declarations as Rust types, and the code that converts their values.
//!
//! That code expects the `writer` or the `reader` of the `ferrolog` crate in scope.

use ferrolog_compiler::declarations::Type;
use ferrolog_runtime::reader::{self, Source};
use ferrolog_runtime::text::Form;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::LitStr;

use crate::input::Input;

/// Spells the types of one declaration.
pub(crate) struct Types<'a> {
    pub(crate) input: &'a Input,
    pub(crate) source: &'a Source,
}

/// One part by itself, or else a tuple.
pub(crate) fn tuple(parts: impl IntoIterator<Item = impl ToTokens>) -> TokenStream {
    match &parts.into_iter().collect::<Vec<_>>()[..] {
        [only] => quote!(#only),
        parts => quote!((#(#parts),*)),
    }
}

/// Whether it is passed by value.
pub(crate) fn is_scalar(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Float | Type::Bool | Type::Char)
}

/// The first Rust type within `ty` that is not one.
pub(crate) fn misspelling(ty: &Type) -> Option<reader::Span> {
    match ty {
        Type::Rust(spelling, span) => syn::parse_str::<syn::Type>(spelling).err().map(|_| *span),
        Type::List(item) => misspelling(item),
        Type::Pair(parts) => parts.iter().find_map(misspelling),
        _ => None,
    }
}

fn form(form: Form) -> TokenStream {
    let variant = format_ident!("{}", format!("{form:?}"));
    quote!(::ferrolog::__private::Form::#variant)
}

impl Types<'_> {
    /// Where rustc should point if a type is unknown or not convertible.
    fn span(&self, ty: &Type) -> Span {
        let Type::Rust(_, at) = ty else { return Span::call_site() };
        Span::call_site().located_at(self.input.span(self.source, *at))
    }

    /// The type of a value that owns its parts. `text` is that of text.
    fn owned(&self, ty: &Type, text: &TokenStream) -> TokenStream {
        match ty {
            Type::Int => quote!(i64),
            Type::Float => quote!(f64),
            Type::Bool => quote!(bool),
            Type::Char => quote!(char),
            Type::BigInt => quote!(::ferrolog::BigInt),
            Type::Term => quote!(::ferrolog::Term),
            Type::Text(_) => text.clone(),
            Type::List(item) => {
                let item = self.owned(item, text);
                quote!(::std::vec::Vec<#item>)
            }
            Type::Pair(parts) => tuple(parts.iter().map(|part| self.owned(part, text))),
            Type::Rust(spelling, _) => LitStr::new(spelling, self.span(ty)).parse().unwrap_or_default(),
        }
    }

    pub(crate) fn result(&self, ty: &Type) -> TokenStream {
        self.owned(ty, &quote!(::std::string::String))
    }

    /// The type that clauses are checked against. Text beside a Rust type may be any term.
    pub(crate) fn checked(&self, ty: &Type) -> TokenStream {
        self.owned(ty, &quote!(::ferrolog::Term))
    }

    pub(crate) fn parameter(&self, ty: &Type) -> TokenStream {
        let part = if let Type::List(item) = ty { item } else { ty };
        let owned = self.owned(part, &quote!(impl ::core::convert::AsRef<str>));
        match ty {
            Type::Text(_) => quote!(&str),
            Type::List(_) => quote!(&[#owned]),
            _ if is_scalar(ty) => owned,
            _ => quote!(&#owned),
        }
    }

    /// The code that makes a term of what the reference `value` refers to.
    pub(crate) fn put(&self, ty: &Type, value: &TokenStream) -> TokenStream {
        match ty {
            Type::Int => quote!(writer.int(*#value)),
            Type::Float => quote!(writer.float(*#value)),
            Type::Text(kind) => {
                let form = form(*kind);
                quote!(writer.text(::core::convert::AsRef::<str>::as_ref(#value), #form))
            }
            Type::List(item) => {
                let put = self.put(item, &quote!(item));
                quote!(writer.list(#value, |writer, item| #put))
            }
            Type::Pair(parts) => {
                let (key, other) =
                    (self.put(&parts[0], &quote!(&(#value).0)), self.put(&parts[1], &quote!(&(#value).1)));
                quote!({ let parts = [#key?, #other?]; writer.pair(parts) })
            }
            Type::Bool | Type::Char | Type::BigInt | Type::Term | Type::Rust(..) => {
                let owned = self.result(ty);
                quote_spanned!(self.span(ty)=> writer.value::<#owned>(#value))
            }
        }
    }

    /// The code that makes a value of `term`.
    pub(crate) fn get(&self, ty: &Type, term: &TokenStream) -> TokenStream {
        match ty {
            Type::Int => quote!(reader.int(#term)),
            Type::Float => quote!(reader.float(#term)),
            Type::Text(kind) => {
                let form = form(*kind);
                quote!(reader.text(#term, #form))
            }
            Type::List(item) => {
                let get = self.get(item, &quote!(item));
                quote!(reader.list(#term, |reader, item| #get))
            }
            Type::Pair(parts) => {
                let (key, other) = (self.get(&parts[0], &quote!(parts[0])), self.get(&parts[1], &quote!(parts[1])));
                quote!(reader.pair(#term).and_then(|parts| Ok((#key?, #other?))))
            }
            Type::Bool | Type::Char | Type::BigInt | Type::Term | Type::Rust(..) => {
                let owned = self.result(ty);
                quote_spanned!(self.span(ty)=> reader.value::<#owned>(#term))
            }
        }
    }
}
