//! Works out what the programmer did wrong, once the parser has met a token that it cannot use.

use super::{Frame, Parser, Pending};
use crate::lexer::{Kind, Token};
use crate::{Span, SyntaxError, SyntaxErrorKind as Mistake, chars};

impl Parser<'_, '_> {
    /// The token at `index` stands where a term should start.
    #[cold]
    pub(super) fn term_expected(&self, index: usize) -> SyntaxError {
        let token = self.tokens[index];
        if let Some(error) = self.lexical_error(token) {
            return error;
        }
        match (self.frames.last(), token.kind) {
            (_, Kind::EndOfText) => {
                let end = self.tokens[index.saturating_sub(1)].span.end;
                Mistake::UnexpectedEndOfText.at(Span { start: end, end })
            }
            (Some(Frame { pending: Pending::Operator { .. }, .. }), Kind::EndDot | Kind::Close(_)) => {
                Mistake::OperandExpected.at(self.tokens[index - 1].span)
            }
            (_, Kind::EndDot) => Mistake::UnexpectedEndDot.at(token.span),
            _ => Mistake::TermExpected(self.first_char(token)).at(token.span),
        }
    }

    /// The next token follows a term, but neither continues nor ends it.
    #[cold]
    pub(super) fn operator_expected(&self) -> SyntaxError {
        let (previous, token) = (self.previous(), self.peek());
        if let Some(error) = self.lexical_error(token).or(self.pasted_dash(previous)).or(self.pasted_dash(token)) {
            return error;
        }
        let frame = self.frames.last();
        let brackets = frame.and_then(|frame| frame.pending.brackets());
        let gap = Span { start: previous.span.end, end: token.span.start };
        let both = Span { start: previous.span.start, end: token.span.end };
        let adjacent = self.is_adjacent(self.position);
        match (previous.kind, token.kind) {
            (_, Kind::EndDot | Kind::EndOfText) if let Some((frame, [open, _])) = frame.zip(brackets) => {
                Mistake::UnclosedBracket(open.into()).at(self.opening_span(frame, open))
            }
            _ if matches!(frame, Some(Frame { pending: Pending::Quotation, .. })) => {
                Mistake::QuotationExpected.at(token.span)
            }
            (_, Kind::Close(found)) => {
                let expected = brackets.map(|[_, close]| close.into());
                Mistake::MismatchedBracket { expected, found: found.into() }.at(token.span)
            }
            (_, Kind::Comma | Kind::Bar) if matches!(frame, Some(Frame { pending: Pending::Tail { .. }, .. })) => {
                Mistake::ListTail.at(token.span)
            }
            _ if token.span.of(self.text) == "." => Mistake::TextTouchesDot.at(token.span),
            (Kind::Variable, Kind::Open(b'(')) if adjacent => Mistake::VariableAsFunctor.at(previous.span),
            (Kind::Number(_), _) if adjacent && chars::is_alphanumeric(self.first_char(token)) => {
                Mistake::IllegalNumber.at(both)
            }
            _ if frame.is_none() && gap.of(self.text).contains('\n') => Mistake::MissingEndDot.at(previous.span),
            (Kind::Name | Kind::QuotedName, Kind::Open(b'(')) => Mistake::SpaceBeforeArguments.at(gap),
            _ => Mistake::OperatorExpected.at(token.span),
        }
    }

    /// A dash makes a legal atom, so it is blamed only where an operator is missing.
    fn pasted_dash(&self, token: Token) -> Option<SyntaxError> {
        let dash = token.span.of(self.text).chars().find(|&c| chars::is_dash(c))?;
        (token.kind == Kind::Name).then(|| Mistake::IllegalCharacter(dash).at(token.span))
    }

    fn opening_span(&self, frame: &Frame, open: u8) -> Span {
        let opening =
            self.tokens.iter().find(|token| token.span.start >= frame.start && token.kind == Kind::Open(open));
        opening.unwrap_or(&self.peek()).span
    }

    fn lexical_error(&self, token: Token) -> Option<SyntaxError> {
        let Span { start, .. } = token.span;
        match token.kind {
            Kind::UnclosedQuote => Some(Mistake::UnclosedQuote(self.first_char(token)).at(token.span)),
            Kind::UnclosedComment => Some(Mistake::UnclosedComment.at(Span { start, end: start + "/*".len() })),
            Kind::UnclosedQuotation => Some(Mistake::UnclosedQuotation.at(Span { start, end: start + "||".len() })),
            Kind::IllegalCharacter => Some(Mistake::IllegalCharacter(self.first_char(token)).at(token.span)),
            _ => None,
        }
    }

    fn first_char(&self, token: Token) -> char {
        token.span.of(self.text).chars().next().unwrap_or_default()
    }
}
