//! `Tag{Key: Value, ...}`. A key is one token, or the two of `-1`, `[]` or `{}`; a value is read like an argument.

use std::borrow::Cow;

use ferrolog_platform::sorting::sort_by;

use super::{Parser, Pending, Result};
use crate::lexer::{Kind, Token};
use crate::{Node, Span, SyntaxErrorKind as Mistake, chars, number};

/// A key, in a form that can be sorted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key<'s> {
    Int(i64),
    Nil,
    Atom(Cow<'s, str>),
}

impl<'s> Parser<'s, '_> {
    /// Whether the next token is the brace of a dict, whose tag is the variable or the name that has just been read.
    pub(super) fn opens_dict(&self) -> bool {
        if !(self.syntax.dicts && self.peek().kind == Kind::Open(b'{') && self.is_adjacent(self.position)) {
            return false;
        }
        let (tag, inside) = (self.previous(), &self.tokens[self.position + 1..]);
        let name = tag.span.of(self.text);
        match tag.kind {
            Kind::Name if name.starts_with(chars::is_solo) => false,
            // `\+{Goal}` can be no dict, so it applies the operator.
            Kind::Name if self.operators.prefix(name).is_some() => {
                inside[0].kind == Kind::Close(b'}') || inside.iter().take(3).any(|&token| self.is_colon(token))
            }
            kind => matches!(kind, Kind::Name | Kind::QuotedName | Kind::Variable),
        }
    }

    /// Goes on from a tag that has been written. Returns whether that made a whole term rather than a frame.
    pub(super) fn dict(&mut self, start: usize) -> Result<bool> {
        self.position += 1;
        if self.peek().kind == Kind::Close(b'}') {
            self.position += 1;
            self.emit(Node::Dict { len: 0 }, start);
            return Ok(true);
        }
        self.push(Pending::Dict { keys: Vec::new() }, start);
        self.key().map(|()| false)
    }

    /// Reads a key and its colon, for the dict of the top frame.
    pub(super) fn key(&mut self) -> Result<()> {
        let (first, second) = (self.peek(), self.tokens.get(self.position + 1).copied());
        let is_signed = first.span.of(self.text) == "-" && self.is_adjacent(self.position + 1);
        let (node, length) = match (first.kind, second.map(|token| (token.kind, token.span))) {
            (Kind::Name, Some((Kind::Number(notation), span))) if is_signed => {
                (number::value(self.text, span, notation, true, self.syntax)?, 2)
            }
            (Kind::Number(notation), _) => (number::value(self.text, first.span, notation, false, self.syntax)?, 1),
            (Kind::Name | Kind::QuotedName, _) => (Node::Atom(self.name_of(first)?), 1),
            (Kind::Open(b'['), Some((Kind::Close(b']'), _))) => (Node::Nil, 2),
            (Kind::Open(b'{'), Some((Kind::Close(b'}'), _))) => (Node::Atom("{}".into()), 2),
            _ => return Err(Mistake::KeyExpected.at(first.span)),
        };
        self.position += length;
        let span = self.span_from(first.span.start);
        let key = match &node {
            Node::Int(value) => Key::Int(*value),
            Node::Nil => Key::Nil,
            Node::Atom(name) => Key::Atom(name.clone()),
            _ => return Err(Mistake::IllegalKey.at(span)),
        };
        if !self.is_colon(self.peek()) {
            return Err(Mistake::ColonExpected.at(self.peek().span));
        }
        self.position += 1;
        self.output.node(node, span);
        if let Some(Pending::Dict { keys }) = self.frames.last_mut().map(|frame| &mut frame.pending) {
            keys.push((key, span));
        }
        Ok(())
    }

    fn is_colon(&self, token: Token) -> bool {
        token.span.of(self.text) == ":"
    }
}

/// Checks that no key is written twice.
pub(super) fn check_keys(keys: &mut [(Key<'_>, Span)]) -> Result<()> {
    sort_by(keys, |a, b| a.0.cmp(&b.0));
    keys.windows(2).find(|pair| pair[0].0 == pair[1].0).map_or(Ok(()), |pair| Err(Mistake::DuplicateKey.at(pair[1].1)))
}
