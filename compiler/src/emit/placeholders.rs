//! Code that many places need, such as that for failing, is written once and jumped to. Until it is known how many
//! places there are, each has a *placeholder*.

use proc_macro2::{Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt};

/// An expression that does not return. No other identifier starts with an underscore.
#[derive(Clone, Copy)]
pub(super) struct Placeholder(&'static str);

/// Hands the current run of goals to the interpreter.
pub(super) const SLOW: Placeholder = Placeholder("__slow");
/// Backtracks from a block.
pub(super) const BACKTRACK: Placeholder = Placeholder("__backtrack");

impl Placeholder {
    /// How often it occurs in `code`.
    pub(super) fn count(self, code: TokenStream) -> usize {
        let count = |token: TokenTree| match token {
            TokenTree::Group(group) => self.count(group.stream()),
            TokenTree::Ident(ident) => usize::from(ident == self.0),
            TokenTree::Punct(_) | TokenTree::Literal(_) => 0,
        };
        code.into_iter().map(count).sum()
    }

    /// `code` with each occurrence replaced.
    pub(super) fn fill(self, code: TokenStream, with: &TokenStream) -> TokenStream {
        let mut filled = TokenStream::new();
        for token in code {
            match token {
                TokenTree::Group(it) => filled.append(Group::new(it.delimiter(), self.fill(it.stream(), with))),
                TokenTree::Ident(ident) if ident == self.0 => with.to_tokens(&mut filled),
                other => filled.append(other),
            }
        }
        filled
    }
}

impl ToTokens for Placeholder {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.append(Ident::new(self.0, Span::call_site()));
    }
}
