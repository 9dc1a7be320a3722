//! Questions about the tokens ahead, chiefly whether an operator acts as one or stands for itself as an atom.
//!
//! ISO leaves no doubt, since an operator used as an operand needs parentheses. SWI-Prolog does without them, so
//! `- = x` is an equation while `- (x)` and `dynamic mod/2` apply a prefix operator.

use super::Parser;
use crate::Operator;
use crate::lexer::{Kind, Token};
use crate::operators::Definitions;

impl Parser<'_, '_> {
    /// Whether the token at `index` touches the one before it.
    pub(super) fn is_adjacent(&self, index: usize) -> bool {
        self.tokens[index - 1].span.end == self.tokens[index].span.start
    }

    /// Whether the token at `index` is the parenthesis of functional notation.
    pub(super) fn opens_arguments(&self, index: usize) -> bool {
        self.tokens[index].kind == Kind::Open(b'(') && self.is_adjacent(index)
    }

    /// The prefix operator that `token`, just read, applies to what follows.
    pub(super) fn acting_prefix_operator(&self, name: &str, token: Token) -> Option<Operator> {
        if !self.starts_term(self.position) {
            return None;
        }
        let operator = self.operators.prefix(name)?;
        if self.syntax.iso {
            return Some(operator);
        }
        // Quotes, or a priority too high for this place, mark an atom wherever that reading is possible.
        let prefers_atom = token.kind == Kind::QuotedName || operator.priority > self.place.max_priority;
        let is_atom = prefers_atom && self.definitions_at(self.position).infix.is_some();
        (!is_atom && self.operand_follows(self.position)).then_some(operator)
    }

    /// Whether an operand starts at `index`, rather than an infix operator or the end of the term.
    ///
    /// In a row of infix operators, such as `mod / 2`, atoms and operators must alternate, so the row's far end decides.
    pub(super) fn operand_follows(&self, index: usize) -> bool {
        let is_only_infix =
            |&index: &usize| matches!(self.definitions_at(index), Definitions { prefix: None, infix: Some(_), .. });
        let row = (index..).take_while(is_only_infix).count();
        self.starts_term(index + row) == row.is_multiple_of(2)
    }

    /// Whether the atom just read is a whole argument, element or bracketed term, which even an ISO operator may be.
    pub(super) fn stands_alone(&self) -> bool {
        let is_first = self.frames.last().is_none_or(|frame| frame.pending.brackets().is_some());
        is_first
            && match self.peek().kind {
                Kind::Comma => self.place.comma_separates,
                Kind::Bar => self.place.bar_separates,
                _ => !self.starts_term(self.position),
            }
    }

    fn starts_term(&self, index: usize) -> bool {
        !matches!(
            self.tokens[index].kind,
            Kind::Close(_) | Kind::Comma | Kind::Bar | Kind::Quotation | Kind::EndDot | Kind::EndOfText
        )
    }

    /// What the token at `index` could be as an operator.
    fn definitions_at(&self, index: usize) -> Definitions {
        match self.tokens[index] {
            Token { kind: Kind::Name, span } if !self.opens_arguments(index + 1) => {
                self.operators.definitions(span.of(self.text))
            }
            _ => Definitions::default(),
        }
    }
}
