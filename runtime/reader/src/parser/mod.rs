//! Turns the tokens of one clause into a term, by precedence climbing on an explicit stack.
//!
//! The parser alternates between two states. [`Parser::operand`] reads up to the end of a simple term, pushing a
//! [`Frame`] for each prefix operator and opening bracket on the way. [`Parser::after_operand`] then finishes frames
//! until an infix operator or a separator calls for the next operand. A node is written when its last token has been
//! read, which is postfix order:
//!
//! ```text
//! a + f(b) * c     at c, the stack is  a +  |  f(b) *     and the output is  a  b  f/1  c  */2  +/2
//! ```
//!
//! Nothing is read twice: whether an operator stands for itself as an atom is settled in [`lookahead`]. Every step
//! consumes a token or pops a frame that a token pushed, so the time is linear, but for the nodes that [`blocks`] move.

mod blocks;
mod dicts;
mod lookahead;
mod mistakes;
mod output;

use std::borrow::Cow;

use crate::lexer::{Kind, Notation, Token};
use crate::operators::Definitions;
use crate::{Node, Operator, Operators, Parsed, Span, Specifier, Syntax, SyntaxError, SyntaxErrorKind};
use crate::{number, quoted};
use output::Output;

const TERM_PRIORITY: u16 = 1200;
const ISO_ARGUMENT_PRIORITY: u16 = 999;
const TYPICAL_DEPTH: usize = 12;
const COMMA: Operator = Operator { priority: 1000, specifier: Specifier::Xfy };

/// What each open bracket takes.
pub(crate) const FRAME_BYTES: usize = size_of::<Frame<'_>>();

type Result<T> = std::result::Result<T, SyntaxError>;

/// Parses `tokens`, of which the last, and only the last, is an end dot or the end of the text.
pub(crate) fn parse<'s>(text: &'s str, tokens: &[Token], operators: &Operators, syntax: Syntax) -> Result<Parsed<'s>> {
    let mut parser = Parser {
        text,
        tokens,
        position: 0,
        operators,
        syntax,
        place: Place::WHOLE_TERM,
        frames: Vec::with_capacity(TYPICAL_DEPTH),
        output: Output::with_capacity(tokens.len()),
    };
    loop {
        let start = parser.operand()?;
        if let Some(span) = parser.after_operand(start)? {
            return Ok(parser.output.finish(span));
        }
    }
}

struct Parser<'s, 'a> {
    text: &'s str,
    tokens: &'a [Token],
    /// The index of the next token.
    position: usize,
    operators: &'a Operators,
    syntax: Syntax,
    /// The place of the term being read.
    place: Place,
    frames: Vec<Frame<'s>>,
    output: Output<'s>,
}

/// What a term's surroundings allow it to be.
#[derive(Clone, Copy)]
struct Place {
    max_priority: u16,
    comma_separates: bool,
    bar_separates: bool,
}

impl Place {
    const WHOLE_TERM: Self = Self { max_priority: TERM_PRIORITY, comma_separates: false, bar_separates: false };
}

/// A term that waits for the one being read.
struct Frame<'s> {
    pending: Pending<'s>,
    /// The offset at which it starts.
    start: usize,
    /// Its own place, to return to.
    place: Place,
}

/// Counts include the term being read.
enum Pending<'s> {
    Operator {
        name: Cow<'s, str>,
        priority: u16,
        arity: u32,
    },
    /// There is no name for `[](...)`.
    Arguments {
        name: Option<Cow<'s, str>>,
        arity: u32,
    },
    Elements {
        len: u32,
    },
    Tail {
        len: u32,
    },
    Parentheses,
    Braces,
    Dict {
        keys: Vec<(dicts::Key<'s>, Span)>,
    },
    /// The syntax of a quasi quotation.
    Quotation,
    /// The operand before a block. There is no name for `[]`.
    Block {
        name: Option<Cow<'s, str>>,
        priority: u16,
    },
}

impl<'s> Parser<'s, '_> {
    /// Reads up to the end of a term that has no subterms, and returns the offset at which that starts.
    fn operand(&mut self) -> Result<usize> {
        loop {
            let token = self.peek();
            let start = token.span.start;
            self.position += 1;
            match token.kind {
                Kind::Variable => {
                    self.output.variable(token.span.of(self.text), token.span);
                    if self.opens_dict() && !self.dict(start)? {
                        continue;
                    }
                }
                Kind::Number(notation) => self.number(notation, start, false)?,
                Kind::DoubleQuoted | Kind::BackQuoted => self.quoted_text(token)?,
                Kind::Name | Kind::QuotedName => {
                    if !self.name(self.name_of(token)?, token)? {
                        continue;
                    }
                }
                Kind::Open(bracket) => {
                    if !self.opening_bracket(bracket, start)? {
                        continue;
                    }
                }
                _ => return Err(self.term_expected(self.position - 1)),
            }
            return Ok(start);
        }
    }

    /// Reads the number at the previous token, whose sign, if it has one, is at `start`.
    fn number(&mut self, notation: Notation, start: usize, negative: bool) -> Result<()> {
        let node = number::value(self.text, self.previous().span, notation, negative, self.syntax)?;
        self.emit(node, start);
        Ok(())
    }

    fn quoted_text(&mut self, token: Token) -> Result<()> {
        let Syntax { double_quotes, back_quotes, .. } = self.syntax;
        let meaning = back_quotes.filter(|_| token.kind == Kind::BackQuoted).unwrap_or(double_quotes);
        self.output.text(quoted::contents(self.text, token.span, self.syntax)?, meaning, token.span);
        Ok(())
    }

    /// Goes on from a name. Returns whether that made a whole term rather than a frame.
    fn name(&mut self, name: Cow<'s, str>, token: Token) -> Result<bool> {
        let start = token.span.start;
        if self.opens_arguments(self.position) {
            return Ok(self.arguments(Some(name), start));
        }
        if self.opens_dict() {
            self.emit(Node::Atom(name), start);
            return self.dict(start);
        }
        if let Kind::Number(notation) = self.peek().kind
            && name == "-"
            && (self.syntax.iso || token.kind == Kind::Name && self.is_adjacent(self.position))
        {
            self.position += 1;
            self.number(notation, start, true)?;
            return Ok(true);
        }
        if let Some(operator) = self.acting_prefix_operator(&name, token) {
            if operator.priority > self.place.max_priority {
                return Err(SyntaxErrorKind::OperatorClash.at(token.span));
            }
            self.push_operator(name, operator, 1, start);
            return Ok(false);
        }
        if self.syntax.iso && !self.stands_alone() && self.operators.is_operator(&name) {
            return Err(SyntaxErrorKind::OperatorAsOperand.at(token.span));
        }
        self.emit(Node::Atom(name), start);
        Ok(true)
    }

    /// Goes on from the parenthesis after a name. Returns whether that made a whole term rather than a frame.
    fn arguments(&mut self, name: Option<Cow<'s, str>>, start: usize) -> bool {
        self.position += 1;
        let is_empty = self.peek().kind == Kind::Close(b')') && !self.syntax.iso;
        if is_empty {
            self.position += 1;
            self.emit(compound(name, 0), start);
        } else {
            self.push(Pending::Arguments { name, arity: 1 }, start);
        }
        is_empty
    }

    /// Goes on from an opening bracket. Returns whether that made a whole term rather than a frame.
    fn opening_bracket(&mut self, bracket: u8, start: usize) -> Result<bool> {
        let pending = match (bracket, self.peek().kind) {
            (b'[', Kind::Close(b']')) => {
                self.position += 1;
                if self.opens_arguments(self.position) {
                    return Ok(self.arguments(None, start));
                }
                self.emit(Node::Nil, start);
                return Ok(true);
            }
            (b'{', Kind::Close(b'}')) => {
                self.position += 1;
                return self.name("{}".into(), Token { kind: Kind::Name, span: self.span_from(start) });
            }
            (b'{', Kind::Bar) if !self.syntax.iso => {
                self.position += 1;
                Pending::Quotation
            }
            (b'[', _) => Pending::Elements { len: 1 },
            (b'{', _) => Pending::Braces,
            _ => Pending::Parentheses,
        };
        self.push(pending, start);
        Ok(false)
    }

    /// Extends the operand that begins at `start` until another is due, or the term is whole and its span is returned.
    fn after_operand(&mut self, mut start: usize) -> Result<Option<Span>> {
        let mut priority = 0;
        loop {
            let token = self.peek();
            if let Some((name, operator, arity)) = self.following_operator(token)? {
                start = self.left_operand(operator, start, priority)?;
                self.position += 1;
                if arity == 2 {
                    self.push_operator(name, operator, arity, start);
                    return Ok(None);
                }
                self.emit(Node::Compound { name, arity }, start);
                priority = operator.priority;
                continue;
            }
            if let Some(operator) = self.block_operator(token) {
                (start, priority) = (self.left_operand(operator, start, priority)?, operator.priority);
                if self.block(operator, start) {
                    continue;
                }
                return Ok(None);
            }

            while let Some(finished) = self.finish_operator() {
                (start, _) = finished;
            }
            match (self.frames.last_mut().map(|frame| &mut frame.pending), token.kind) {
                (None, Kind::EndDot | Kind::EndOfText) => return Ok(Some(self.span_from(start))),
                (Some(Pending::Arguments { arity: count, .. } | Pending::Elements { len: count }), Kind::Comma) => {
                    *count += 1;
                }
                (Some(pending @ &mut Pending::Elements { len }), Kind::Bar) => *pending = Pending::Tail { len },
                (Some(Pending::Dict { .. }), Kind::Comma) => {
                    self.position += 1;
                    return self.key().map(|()| None);
                }
                _ => {
                    start = self.finish_brackets(token)?;
                    (start, priority) = self.finish_block().unwrap_or((start, 0));
                    continue;
                }
            }
            self.position += 1;
            return Ok(None);
        }
    }

    /// Extends the term just read to the whole left operand of the next token, `operator`, and returns its start.
    #[inline]
    fn left_operand(&mut self, operator: Operator, mut start: usize, mut priority: u16) -> Result<usize> {
        while self.yields_to(operator)
            && let Some(finished) = self.finish_operator()
        {
            (start, priority) = finished;
        }
        if operator.priority > self.place.max_priority || priority > operator.left_max() {
            return Err(SyntaxErrorKind::OperatorClash.at(self.peek().span));
        }
        Ok(start)
    }

    /// The infix or postfix operator that `token` is in this place, with its arity.
    fn following_operator(&self, token: Token) -> Result<Option<(Cow<'s, str>, Operator, u32)>> {
        let name = match token.kind {
            Kind::Comma if !self.place.comma_separates => return Ok(Some((",".into(), COMMA, 2))),
            Kind::Bar if !self.place.bar_separates => "|".into(),
            Kind::Name | Kind::QuotedName => self.name_of(token)?,
            _ => return Ok(None),
        };
        Ok(match self.operators.definitions(&name) {
            Definitions { infix: Some(infix), postfix, .. }
                if postfix.is_none() || self.operand_follows(self.position + 1) =>
            {
                Some((name, infix, 2))
            }
            Definitions { postfix, .. } => postfix.map(|postfix| (name, postfix, 1)),
        })
    }

    /// Whether the pending operator is finished before `next`, to become part of its left operand.
    ///
    /// With equal priorities `a xfy b yfx c` could be read both ways. ISO groups to the right, SWI-Prolog to the left.
    fn yields_to(&self, next: Operator) -> bool {
        let fits_on_left =
            |frame: &Frame| matches!(frame.pending, Pending::Operator { priority, .. } if priority <= next.left_max());
        next.priority > self.place.max_priority || !self.syntax.iso && self.frames.last().is_some_and(fits_on_left)
    }

    fn push_operator(&mut self, name: Cow<'s, str>, operator: Operator, arity: u32, start: usize) {
        self.push(Pending::Operator { name, priority: operator.priority, arity }, start);
        self.place.max_priority = operator.right_max();
    }

    fn push(&mut self, pending: Pending<'s>, start: usize) {
        let max_priority = if self.syntax.iso { ISO_ARGUMENT_PRIORITY } else { TERM_PRIORITY };
        let inside = match pending {
            Pending::Operator { .. } | Pending::Block { .. } => self.place,
            Pending::Arguments { .. } | Pending::Dict { .. } => {
                Place { max_priority, comma_separates: true, bar_separates: false }
            }
            Pending::Elements { .. } | Pending::Tail { .. } => {
                Place { max_priority, comma_separates: true, bar_separates: true }
            }
            Pending::Parentheses | Pending::Braces | Pending::Quotation => Place::WHOLE_TERM,
        };
        self.frames.push(Frame { pending, start, place: self.place });
        self.place = inside;
    }

    /// Finishes the top frame if it is an operator, and returns that term's start and priority.
    fn finish_operator(&mut self) -> Option<(usize, u16)> {
        let frame = self.frames.pop_if(|frame| matches!(frame.pending, Pending::Operator { .. }))?;
        Some(self.finish(frame))
    }

    /// Finishes the top frame, which `token` must close, and returns that term's start.
    fn finish_brackets(&mut self, token: Token) -> Result<usize> {
        let closes = |frame: &mut Frame| match frame.pending {
            Pending::Quotation => token.kind == Kind::Quotation,
            _ => frame.pending.brackets().is_some_and(|[_, c]| token.kind == Kind::Close(c)),
        };
        let Some(mut frame) = self.frames.pop_if(closes) else { return Err(self.operator_expected()) };
        if let Pending::Dict { keys } = &mut frame.pending {
            dicts::check_keys(keys)?;
        }
        self.position += 1;
        Ok(self.finish(frame).0)
    }

    #[inline(always)]
    fn finish(&mut self, Frame { pending, start, place }: Frame<'s>) -> (usize, u16) {
        self.place = place;
        match pending {
            Pending::Operator { name, priority, arity } => {
                self.emit(Node::Compound { name, arity }, start);
                return (start, priority);
            }
            Pending::Block { name, priority } => {
                self.output.swap_last_terms();
                self.emit(compound(name, 2), start);
                return (start, priority);
            }
            Pending::Arguments { name, arity } => self.emit(compound(name, arity), start),
            Pending::Elements { len } => {
                self.emit(Node::Nil, self.previous().span.start);
                self.emit(Node::List { len }, start);
            }
            Pending::Tail { len } => self.emit(Node::List { len }, start),
            Pending::Braces => self.emit(Node::Compound { name: "{}".into(), arity: 1 }, start),
            Pending::Dict { keys } => self.emit(Node::Dict { len: keys.len() as u32 }, start),
            Pending::Quotation => self.output.quotation(self.text, self.previous().span, self.span_from(start)),
            Pending::Parentheses => {}
        }
        (start, 0)
    }

    /// Writes a node whose text runs from `start` to the end of the previous token.
    #[inline(always)]
    fn emit(&mut self, node: Node<'s>, start: usize) {
        self.output.node(node, self.span_from(start));
    }

    fn span_from(&self, start: usize) -> Span {
        Span { start, end: self.previous().span.end }
    }

    fn name_of(&self, token: Token) -> Result<Cow<'s, str>> {
        match token.kind {
            Kind::QuotedName => quoted::contents(self.text, token.span, self.syntax),
            _ => Ok(Cow::Borrowed(token.span.of(self.text))),
        }
    }

    fn peek(&self) -> Token {
        self.tokens[self.position]
    }

    fn previous(&self) -> Token {
        self.tokens[self.position - 1]
    }
}

fn compound(name: Option<Cow<'_, str>>, arity: u32) -> Node<'_> {
    name.map_or(Node::NilCompound { arity }, |name| Node::Compound { name, arity })
}

impl Pending<'_> {
    /// The brackets that open and close it.
    fn brackets(&self) -> Option<[u8; 2]> {
        match self {
            Self::Operator { .. } | Self::Block { .. } => None,
            Self::Arguments { .. } | Self::Parentheses => Some(*b"()"),
            Self::Elements { .. } | Self::Tail { .. } => Some(*b"[]"),
            Self::Braces | Self::Dict { .. } | Self::Quotation => Some(*b"{}"),
        }
    }
}
