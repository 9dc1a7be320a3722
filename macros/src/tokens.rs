//! Rust's tokens as Prolog text, for the one reader to read.
//!
//! Tokens keep their spelling, and touch where they touched in the source, so `f(a)`, `- 1`, `0'a` and `X = 1.` mean
//! what they do in Prolog. Wherever the two languages would disagree about the same text, it is refused.

use ferrolog_runtime::reader::{self, chars};
use proc_macro2::{Delimiter, Literal, Spacing, Span, TokenStream, TokenTree};
use syn::{Error, Lit, Result};

use crate::layout::{Layout, Place};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Word,
    Literal,
    Punctuation(Spacing),
    Open,
    Close,
    /// A doc comment, whose text is its contents.
    Doc,
}

struct Token {
    kind: Kind,
    /// Its Prolog spelling.
    text: String,
    span: Span,
    place: Option<Place>,
    /// Why it has no Prolog spelling, which matters only outside a `%` comment.
    objection: Option<&'static str>,
}

/// The text of a program, and where its parts came from.
#[derive(Default)]
pub(crate) struct Transcript {
    pub(crate) text: String,
    /// The offset of each token, in order.
    spans: Vec<(usize, Span)>,
    /// Each doc comment, with the offset of the clause that follows it.
    docs: Vec<(usize, String)>,
}

impl Transcript {
    /// The first and the last token of a piece of the text.
    pub(crate) fn spans(&self, piece: reader::Span) -> Option<[Span; 2]> {
        let token_at = |offset| self.spans[..self.spans.partition_point(|&(start, _)| start <= offset)].last();
        Some([token_at(piece.start)?.1, token_at(piece.end.saturating_sub(1).max(piece.start))?.1])
    }

    /// The doc comments of the clause that starts at `offset`.
    pub(crate) fn docs(&self, offset: usize) -> Vec<String> {
        self.docs.iter().filter(|(start, _)| *start == offset).map(|(_, line)| line.clone()).collect()
    }
}

/// Prolog's spelling of a literal. Quoted text means what it does in Rust.
fn spell(literal: &Literal) -> std::result::Result<String, &'static str> {
    let written = literal.to_string();
    if written.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit()) {
        return Ok(written);
    }
    let (value, quote) = match Lit::new(literal.clone()) {
        Lit::Str(text) if text.suffix() == "atom" => (text.value(), '\''),
        Lit::Str(text) if text.suffix().is_empty() => (text.value(), '"'),
        Lit::Char(character) if character.suffix().is_empty() => (character.value().to_string(), '\''),
        _ => return Err("Prolog has no such literal; write \"text\" for a string, or \"text\"atom for an atom"),
    };
    if !written.starts_with('r') && has_ambiguous_escape(&written) {
        return Err("an escape sequence here means one thing in Rust and another in Prolog; write `\\u{...}`");
    }
    let escaped = value.chars().map(|character| match character {
        _ if character == '\\' || character == quote => format!("\\{character}"),
        _ if character.is_control() => format!("\\x{:x}\\", u32::from(character)),
        _ => character.to_string(),
    });
    Ok(format!("{quote}{}{quote}", escaped.collect::<String>()))
}

/// Prolog's numeric escapes take any number of digits and a closing backslash, and its line continuation keeps spaces.
fn has_ambiguous_escape(written: &str) -> bool {
    let mut bytes = written.as_bytes();
    while let [first, rest @ ..] = bytes {
        bytes = match (first, rest) {
            (b'\\', [b'x', _, _, next, ..]) if next.is_ascii_hexdigit() || *next == b'\\' => return true,
            (b'\\', [b'0', b'0'..=b'7' | b'\\', ..] | [b'\n', b' ' | b'\t' | b'\n', ..]) => return true,
            (b'\\', [_, rest @ ..]) => rest,
            _ => rest,
        };
    }
    false
}

/// The contents of `[doc = "..."]`.
fn doc_text(tree: &TokenTree) -> Option<String> {
    let TokenTree::Group(group) = tree else { return None };
    let syn::MetaNameValue { path, value: syn::Expr::Lit(value), .. } = syn::parse2(group.stream()).ok()? else {
        return None;
    };
    let Lit::Str(text) = value.lit else { return None };
    (group.delimiter() == Delimiter::Bracket && path.is_ident("doc")).then(|| text.value())
}

fn flatten(stream: TokenStream, layout: &mut Layout, tokens: &mut Vec<Token>) {
    let token = |layout: &mut Layout, kind, text: String, span| Token {
        kind,
        place: layout.place(span, &text),
        text,
        span,
        objection: None,
    };
    let mut trees = stream.into_iter().peekable();
    while let Some(tree) = trees.next() {
        match tree {
            TokenTree::Ident(word) => tokens.push(token(layout, Kind::Word, word.to_string(), word.span())),
            TokenTree::Literal(literal) => {
                let written = token(layout, Kind::Literal, literal.to_string(), literal.span());
                let spelt = spell(&literal);
                tokens.push(Token { objection: spelt.clone().err(), text: spelt.unwrap_or_default(), ..written });
            }
            TokenTree::Punct(mark) => {
                let mut written = token(layout, Kind::Punctuation(mark.spacing()), mark.to_string(), mark.span());
                let may_be_doc = written.text == "#" && written.place.is_none();
                if let Some(text) = trees.peek().filter(|_| may_be_doc).and_then(doc_text) {
                    trees.next();
                    written = Token { kind: Kind::Doc, text, place: layout.place(mark.span(), "/"), ..written };
                } else if may_be_doc && mark.span().source_text().is_some_and(|text| text.starts_with('/')) {
                    written.objection = Some("an inner doc comment documents nothing here");
                } else if written.text == "~" {
                    written.text = "\\".to_owned();
                }
                tokens.push(written);
            }
            TokenTree::Group(group) => {
                let [open, close] = match group.delimiter() {
                    Delimiter::Brace => ["{", "}"],
                    Delimiter::Bracket => ["[", "]"],
                    Delimiter::None if group.stream().into_iter().count() < 2 => {
                        flatten(group.stream(), layout, tokens);
                        continue;
                    }
                    // What `macro_rules!` has matched as one expression stays one operand.
                    Delimiter::Parenthesis | Delimiter::None => ["(", ")"],
                };
                tokens.push(token(layout, Kind::Open, open.to_owned(), group.span_open()));
                flatten(group.stream(), layout, tokens);
                tokens.push(token(layout, Kind::Close, close.to_owned(), group.span_close()));
            }
        }
    }
}

impl Token {
    fn is_mark(&self, mark: &str) -> bool {
        matches!(self.kind, Kind::Punctuation(_)) && self.text == mark
    }

    /// Whether an infix operator may follow it.
    fn ends_operand(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Literal | Kind::Close)
    }

    /// Whether it ends a clause, if white space follows. Rust takes the dot after an integer for part of a float.
    fn may_end_clause(&self) -> bool {
        self.is_mark(".") || self.kind == Kind::Literal && self.text.ends_with('.')
    }

    /// What to put between it and the next token. Without their places, this is what is most likely meant.
    fn separator(&self, next: &Token) -> &'static str {
        let gap = self.place.as_ref().zip(next.place.as_ref()).and_then(|(own, next)| own.gap_before(next));
        let touches = gap.map_or_else(
            || match (self.kind, next.kind) {
                (Kind::Punctuation(Spacing::Joint), Kind::Punctuation(_)) => true,
                (Kind::Word, Kind::Open) if next.text == "{" => true,
                (Kind::Word | Kind::Literal, Kind::Open) => next.text == "(" && !self.may_end_clause(),
                (Kind::Punctuation(_), Kind::Literal) => self.text == "-",
                (Kind::Literal, Kind::Punctuation(_)) => next.text == "'",
                _ => self.is_mark("'"),
            },
            str::is_empty,
        );
        match touches {
            true => "",
            // Messages find a clause by its line.
            false if self.may_end_clause() => "\n",
            false => " ",
        }
    }

    /// Refuses a `//` after it that Prolog could have read as an operator or an atom.
    fn check_comments(&self) -> Result<()> {
        let Some((gap, comments)) = self.place.as_ref().map(Place::gap) else { return Ok(()) };
        let extends_atom = gap.starts_with("//") && self.text.ends_with(chars::is_symbol);
        let is_atom = |comment: &&str| {
            let text = comment.trim();
            comment.starts_with('(') || text.starts_with([',', ')', ']', '}', '|']) || text == "."
        };
        let may_be_code = self.ends_operand() || extends_atom || comments.iter().any(is_atom);
        match comments.first().filter(|_| may_be_code && !self.may_end_clause()) {
            Some(comment) => {
                let message = format!(
                    "Rust takes the `//{}` that follows for a comment\n\
                     help: write `/ /` for Prolog's `//`; a comment can go after a comma or an end dot, or in `/* */`",
                    comment.trim_end()
                );
                Err(Error::new(self.span, message))
            }
            None => Ok(()),
        }
    }
}

/// Takes out the `%` comments.
fn without_comments(tokens: Vec<Token>) -> Result<Vec<Token>> {
    let (mut kept, mut tokens) = (Vec::new(), tokens.into_iter().peekable());
    while let Some(token) = tokens.next() {
        if !token.is_mark("%") {
            kept.push(token);
            continue;
        }
        let refusal = |why: &str| Error::new(token.span, format!("{why}\nhelp: write this comment with `//`"));
        let place = token.place.as_ref().ok_or_else(|| refusal("the end of this line cannot be found"))?;
        let mut runs_on = place.rest_of_line().matches("/*").count() > place.rest_of_line().matches("*/").count();
        while let Some(ends_there) = tokens.peek().and_then(|next| place.shares_line_with(next.place.as_ref()?)) {
            runs_on |= !ends_there;
            tokens.next();
        }
        if runs_on {
            return Err(refusal("Rust reads a quote or a `/*` in this comment as going on past the end of the line"));
        }
    }
    Ok(kept)
}

/// Whether the tokens at `at` are `/ /` between operands, which is no Prolog as it stands.
fn is_integer_division(tokens: &[Token], at: usize) -> bool {
    let Some([left, first, second, right]) = at.checked_sub(1).and_then(|start| tokens.get(start..start + 4)) else {
        return false;
    };
    let starts_operand = matches!(right.kind, Kind::Word | Kind::Literal | Kind::Open) || right.is_mark("-");
    left.ends_operand() && first.is_mark("/") && second.is_mark("/") && starts_operand
}

pub(crate) fn transcribe(stream: TokenStream) -> Result<Transcript> {
    let (mut tokens, mut transcript) = (Vec::new(), Transcript::default());
    flatten(stream, &mut Layout::new(), &mut tokens);
    let tokens = without_comments(tokens)?;
    for (at, token) in tokens.iter().enumerate() {
        let previous = tokens[..at].last();
        if let Some(objection) = token.objection {
            return Err(Error::new(token.span, objection));
        }
        if token.is_mark("'") && previous.is_none_or(|previous| previous.kind != Kind::Literal) {
            return Err(Error::new(token.span, "among tokens, a quoted atom is written \"text\"atom"));
        }
        if token.kind == Kind::Doc {
            if previous.is_some_and(|previous| previous.kind != Kind::Doc && !previous.may_end_clause()) {
                return Err(Error::new(token.span, "a doc comment cannot stand inside a clause"));
            }
            transcript.docs.push((transcript.text.len(), token.text.clone()));
            continue;
        }
        token.check_comments()?;
        transcript.spans.push((transcript.text.len(), token.span));
        transcript.text += &token.text;
        if !is_integer_division(&tokens, at) {
            transcript.text += tokens.get(at + 1).map_or("\n", |next| token.separator(next));
        }
    }
    Ok(transcript)
}
