//! Block operators. While `[]` or `{}` is a postfix operator, a list or a term in braces applies it to the operand
//! before: `a[1]` is `[]([1], a)`, `f(x){y}` is `{}({y}, f(x))`, and `a[]` is `[](a)`.

use super::{Parser, Pending, compound};
use crate::Operator;
use crate::lexer::{Kind, Token};

impl Parser<'_, '_> {
    /// The postfix operator that a block would apply if `token` opened one.
    pub(super) fn block_operator(&self, token: Token) -> Option<Operator> {
        match token.kind {
            Kind::Open(b'[') if !self.syntax.iso => self.operators.postfix("[]"),
            Kind::Open(b'{') if !self.syntax.iso && self.tokens[self.position + 1].kind != Kind::Bar => {
                self.operators.postfix("{}")
            }
            _ => None,
        }
    }

    /// Goes on from the operand that begins at `start`, to the block that is next. Returns whether that was empty,
    /// and so made a whole term rather than a frame.
    pub(super) fn block(&mut self, operator: Operator, start: usize) -> bool {
        let (name, closing) =
            if self.peek().kind == Kind::Open(b'[') { (None, b']') } else { (Some("{}".into()), b'}') };
        let is_empty = self.tokens[self.position + 1].kind == Kind::Close(closing);
        if is_empty {
            self.position += 2;
            self.emit(compound(name, 1), start);
        } else {
            self.push(Pending::Block { name, priority: operator.priority }, start);
        }
        is_empty
    }

    /// Finishes the top frame if it waited for the block that has just closed, and returns its start and priority.
    pub(super) fn finish_block(&mut self) -> Option<(usize, u16)> {
        let frame = self.frames.pop_if(|frame| matches!(frame.pending, Pending::Block { .. }))?;
        Some(self.finish(frame))
    }
}
