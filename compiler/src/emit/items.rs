//! Generated functions and constants as text, with the names that each one mentions. Text takes far less memory than
//! tokens do, and can be put into any [part](super::parts).

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use rustc_hash::FxHashMap;

/// A function or a constant.
pub(super) struct Item {
    pub(super) name: String,
    /// Its definition, which is private and has no documentation.
    pub(super) text: String,
    /// For a function, the types that it takes and returns, as they follow its name in a declaration.
    pub(super) signature: Option<String>,
}

/// The identifiers, keywords and numbers of some Rust.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_').filter(|it| !it.is_empty())
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn is_documentation(token: &TokenTree) -> bool {
    let TokenTree::Group(group) = token else { return false };
    group.delimiter() == Delimiter::Bracket && group.stream().into_iter().next().is_some_and(|it| is_word(&it, "doc"))
}

fn text(tokens: &[TokenTree]) -> String {
    tokens.iter().cloned().collect::<TokenStream>().to_string()
}

impl Item {
    /// The items of a row of functions.
    pub(super) fn functions(code: TokenStream) -> Vec<Item> {
        let tokens: Vec<TokenTree> = code.into_iter().collect();
        let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
        tokens.split_inclusive(is_body).map(Item::function).collect()
    }

    fn function(tokens: &[TokenTree]) -> Item {
        let (before, function) = tokens.split_at(tokens.iter().take_while(|token| !is_word(token, "fn")).count());
        let [_, name, TokenTree::Group(parameters), result @ .., _] = function else {
            unreachable!("the emitter writes functions without generic parameters")
        };
        // An attribute is two tokens, and `pub` is one that is left over.
        let attributes = before.chunks_exact(2).filter(|attribute| !is_documentation(&attribute[1]));
        let parameters = parameters.stream().to_string();
        let types: String =
            parameters.split(',').filter_map(|it| it.split_once(':')).flat_map(|it| ["_:", it.1, ","]).collect();
        Item {
            name: name.to_string(),
            text: attributes.chain([function]).map(text).collect(),
            signature: Some(format!("({types}) {}", text(result))),
        }
    }
}

/// All the items of a program, which are known by their positions.
pub(super) struct Items<'a> {
    all: &'a [Item],
    by_name: FxHashMap<&'a str, usize>,
}

impl<'a> Items<'a> {
    pub(super) fn new(all: &'a [Item]) -> Items<'a> {
        Items { all, by_name: all.iter().enumerate().map(|(position, item)| (&*item.name, position)).collect() }
    }

    /// The items that `text` mentions, as often as it does. A word that only looks like the name of one does no harm.
    pub(super) fn mentioned_in(&self, text: &str) -> Vec<usize> {
        words(text).filter_map(|word| self.by_name.get(word).copied()).collect()
    }

    /// The items that each item mentions after its own name.
    pub(super) fn mentions(&self) -> Vec<Vec<usize>> {
        self.all.iter().map(|item| self.mentioned_in(&item.text).split_off(1)).collect()
    }
}
