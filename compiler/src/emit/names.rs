//! Rust identifiers for Prolog's names. Only ASCII letters, digits and underscores get through, so no name can be
//! read as other Rust syntax.

use std::hash::Hash;

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::Item;
use super::layout;
use super::unit::Form;

/// Names that generated code uses for itself, beside Rust's keywords.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "exact_float", "exact_quotient", "gen", "holds", "int", "m", "main", "next", "result", "round_to_int", "small", "total",
    "try", "turns", "value", "safepoint",
];
const MAX_LENGTH: usize = 48;

fn symbol(character: char) -> Option<&'static str> {
    #[rustfmt::skip]
    const SYMBOLS: [(char, &str); 20] = [
        ('+', "plus"), ('-', "minus"), ('*', "star"), ('/', "slash"), ('\\', "backslash"), ('<', "less"),
        ('>', "greater"), ('=', "equals"), (':', "colon"), (',', "comma"), (';', "semicolon"), ('.', "dot"),
        ('^', "caret"), ('!', "cut"), ('|', "bar"), ('@', "at"), ('#', "hash"), ('&', "and"), ('?', "query"),
        ('{', "curly"),
    ];
    SYMBOLS.iter().find(|(known, _)| *known == character).map(|(_, word)| *word)
}

/// A name in snake case, or `fallback` if nothing of it can be kept.
pub(crate) fn snake_case(name: &str, fallback: &str) -> String {
    let is_symbolic = !name.contains(|character: char| character.is_alphanumeric());
    let (mut words, mut previous) = (String::new(), ' ');
    for character in name.chars().take(MAX_LENGTH) {
        match symbol(character).filter(|_| is_symbolic) {
            Some(word) => words.extend([" ", word]),
            None if character.is_ascii_uppercase() && previous.is_ascii_lowercase() => words.extend([' ', character]),
            None => words.push(if character.is_ascii_alphanumeric() { character } else { ' ' }),
        }
        previous = character;
    }
    let joined = words.split_whitespace().collect::<Vec<_>>().join("_").to_ascii_lowercase();
    match joined.chars().next() {
        None => fallback.to_owned(),
        Some('0'..='9') => format!("{fallback}_{joined}"),
        Some(_) => joined,
    }
}

/// The identifiers that are in use in one name space.
#[derive(Clone, Default)]
pub(crate) struct Scope {
    taken: FxHashSet<String>,
    /// The last number that each base has been given.
    numbers: FxHashMap<String, usize>,
}

impl Scope {
    pub(crate) fn contains(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// `base`, or else `base` with a number, such that `is_taken` does not hold of it either.
    pub(crate) fn claim(&mut self, base: &str, is_taken: impl Fn(&str) -> bool) -> Ident {
        let is_free = |name: &str| !self.taken.contains(name) && !is_taken(name) && !RESERVED.contains(&name);
        let mut name = base.to_owned();
        if !is_free(base) || syn::parse_str::<Ident>(base).is_err() {
            let number = self.numbers.entry(name.clone()).or_insert(1);
            while name == base || !is_free(&name) {
                *number += 1;
                name = format!("{base}_{number}");
            }
        }
        let ident = Ident::new(&name, Span::call_site());
        self.taken.insert(name);
        ident
    }
}

/// A module of constants, each made when it is first needed.
pub(super) struct Constants<K> {
    module: Ident,
    form: Form,
    scope: Scope,
    paths: FxHashMap<K, TokenStream>,
    definitions: Vec<(Ident, TokenStream)>,
}

impl<K: Eq + Hash> Constants<K> {
    pub(super) fn new(module: &str, form: Form) -> Constants<K> {
        let module = Ident::new(module, Span::call_site());
        Constants { module, form, scope: Scope::default(), paths: FxHashMap::default(), definitions: Vec::new() }
    }

    /// The path of the constant for `key`, if it has been made.
    pub(super) fn get(&self, key: &K) -> Option<TokenStream> {
        self.paths.get(key).cloned()
    }

    /// Makes the constant for `key`, and returns its path. `definition` is what follows the name: `: Type = value`.
    pub(super) fn add(&mut self, key: K, name: &str, definition: TokenStream) -> TokenStream {
        let module = &self.module;
        let name = match self.form {
            Form::Whole => name.to_owned(),
            // The numbers that tell namesakes apart depend on the rest of the program.
            Form::Divided => format!("{module}_{:x}", layout::key(definition.to_string())),
        };
        let ident = self.scope.claim(&name.to_ascii_uppercase(), |_| false);
        let path = if self.form == Form::Whole { quote!(#module::#ident) } else { quote!(#ident) };
        self.definitions.push((ident, definition));
        self.paths.insert(key, path.clone());
        path
    }

    pub(super) fn len(&self) -> usize {
        self.definitions.len()
    }

    /// The constants of a whole program.
    pub(super) fn module(&self, doc: &str) -> Option<TokenStream> {
        let (module, items) =
            (&self.module, self.definitions.iter().map(|(name, rest)| quote!(pub const #name #rest;)));
        (!self.definitions.is_empty()).then(|| quote!(#[doc = #doc] mod #module { use super::*; #(#items)* }))
    }

    /// The constants of a divided program.
    pub(super) fn items(&self) -> impl Iterator<Item = Item> {
        let item = |(name, rest): &(Ident, TokenStream)| Item {
            name: name.to_string(),
            text: format!("const {name} {rest};"),
            signature: None,
        };
        self.definitions.iter().map(item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_an_identifier() {
        let mut scope = Scope::default();
        let names = ["SafeQs", "safe_qs", "type", "m", "=..", "*/ fn x", "9 lives", "日本", "", "Self", "_"];
        let idents = names.map(|name| scope.claim(&snake_case(name, "x"), |_| false).to_string());
        let expected = [
            "safe_qs",
            "safe_qs_2",
            "type_2",
            "m_2",
            "equals_dot_dot",
            "fn_x",
            "x_9_lives",
            "x",
            "x_2",
            "self_2",
            "x_3",
        ];
        assert_eq!(idents, expected);
    }
}
