//! The code that tells terms apart by their keys.

use ferrolog_runtime::{Functor, Term};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::unit::{Unit, number};
use crate::ir::Key;

/// Up to this many keys are tested one by one.
pub(super) const MAX_TESTED: usize = 3;

/// The value that a `match` has for a key. Names are numbered densely, so they make a jump table where functors would
/// not.
fn label(key: Key) -> Term {
    match key {
        Key::Constant(constant) => constant,
        Key::Compound(functor) => functor.name().into(),
    }
}

fn scrutinee(value: &Ident, mut keys: impl Iterator<Item = Key>) -> TokenStream {
    if keys.any(|key| matches!(key, Key::Compound(_))) { quote!(#value.principal()) } else { quote!(#value) }
}

impl Unit<'_> {
    /// Whether the dereferenced `value` has a key.
    fn key_test(&mut self, value: &Ident, key: Key) -> TokenStream {
        let label = self.constant(label(key));
        match key {
            Key::Constant(_) => quote!(#value == #label),
            Key::Compound(Functor::CONS) => quote!(#value.is_cons()),
            Key::Compound(functor) => {
                let arity = number(functor.arity());
                quote!(#value.is(#label, #arity))
            }
        }
    }

    /// A test that holds if the dereferenced `value` has one of `keys`, and seldom otherwise.
    pub(super) fn may_have_key(&mut self, value: &Ident, keys: &[Key]) -> TokenStream {
        if keys.len() <= MAX_TESTED {
            let tests = keys.iter().map(|&key| self.key_test(value, key));
            return quote!(#(#tests)||*);
        }
        let (scrutinee, labels) =
            (scrutinee(value, keys.iter().copied()), keys.iter().map(|&key| self.label(label(key))));
        quote!(matches!(#scrutinee, #(#labels)|*))
    }

    /// An expression that goes to the arm for the key of the dereferenced `value`. A term with none of the keys goes to
    /// `otherwise`, or perhaps to the arm for a key of the same name, whose own unification then fails.
    pub(super) fn switch(
        &mut self,
        value: &Ident,
        arms: Vec<(Key, TokenStream)>,
        otherwise: &TokenStream,
    ) -> TokenStream {
        if arms.len() <= MAX_TESTED {
            let (tests, arms): (Vec<_>, Vec<_>) =
                arms.into_iter().map(|(key, arm)| (self.key_test(value, key), arm)).unzip();
            return quote!(#(if #tests { #arms } else)* { #otherwise });
        }
        let keys: Vec<Key> = arms.iter().map(|&(key, _)| key).collect();
        let (scrutinee, mut code) = (scrutinee(value, keys.iter().copied()), TokenStream::new());
        for (key, arm) in arms {
            let has_namesake = keys.iter().any(|&other| other != key && label(other) == label(key));
            let guard = has_namesake.then(|| self.key_test(value, key)).into_iter();
            let label = self.label(label(key));
            code.extend(quote!(#label #(if #guard)* => { #arm }));
        }
        quote!(match #scrutinee { #code _ => { #otherwise } })
    }
}
