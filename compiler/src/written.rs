//! A term as the programmer wrote it, with the names of its variables and the place of each of its parts.
//!
//! Messages are worked out from this rather than from the loaded clause, which has forgotten all that and in which a
//! grammar rule has been translated. The parts lie in postfix order, so each subterm is a slice and nothing recurses.

use std::sync::Arc;

use ferrolog_runtime::number::{Number, Rational};
use ferrolog_runtime::reader::{BigLiteral, Label, Node, Parsed, Source, Span};
use ferrolog_runtime::term::{Atom, AtomTable, Lists, names};

/// The name of the empty list.
pub(crate) const NIL: &str = "[]";
/// The name of a list cell, in every dialect.
pub(crate) const CONS: &str = "[|]";
/// The name of `Dict.Function`.
const FUNCTION: &str = ".";
/// The name of a dict, whose arguments are its tag and then each key and value.
const DICT: &str = "$dict";

/// What a part of a term is, without its arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Kind<Text> {
    /// A variable, by its position in order of first occurrence.
    Var(usize),
    /// An atom, a compound term or a list cell, with its arity.
    Callable(Text, usize),
    /// Another term than the callable with this name and arity: `f()`, or one that only looks like part of a list.
    Homonym(Text, usize),
    Int(i64),
    /// Another number or a string, spelt so that only equal ones look the same.
    Constant(Text),
}

impl Kind<Span> {
    /// A rational number by its value, which may be an integer.
    fn of_rational([above, below]: &[BigLiteral; 2], keep: &mut impl FnMut(&[&str]) -> Span) -> Kind<Span> {
        match Rational::new(above.value(), below.value()).expect("the reader refuses a denominator of zero").into() {
            Number::Int(value) => Kind::Int(value),
            Number::Big(value) => Kind::Constant(keep(&[&format!("Big({value})")])),
            fraction => Kind::Constant(keep(&[&format!("Rational({fraction})")])),
        }
    }
}

impl<Text> Kind<Text> {
    fn map<Other>(self, convert: impl FnOnce(Text) -> Other) -> Kind<Other> {
        match self {
            Kind::Var(var) => Kind::Var(var),
            Kind::Callable(name, arity) => Kind::Callable(convert(name), arity),
            Kind::Homonym(name, arity) => Kind::Homonym(convert(name), arity),
            Kind::Int(value) => Kind::Int(value),
            Kind::Constant(spelling) => Kind::Constant(convert(spelling)),
        }
    }
}

/// What a term is whose name is written as an atom.
fn named(name: &str, arity: usize, lists: Lists) -> Kind<&str> {
    match (lists, name, arity) {
        (Lists::Traditional, ".", 2) => Kind::Callable(CONS, 2),
        (Lists::Traditional, CONS, 2) | (Lists::Reserved, NIL, _) => Kind::Homonym(name, arity),
        _ => Kind::Callable(name, arity),
    }
}

struct Part {
    /// Its text is a span of [`Written::texts`].
    kind: Kind<Span>,
    span: Span,
    /// The first of the parts that make up its subterm.
    first: usize,
}

/// A term that has been read.
pub(crate) struct Written {
    source: Arc<Source>,
    parts: Vec<Part>,
    /// The names and constants of its parts, one after another.
    texts: String,
    /// The name of each variable.
    pub(crate) variables: Vec<Box<str>>,
}

/// A subterm of a [`Written`].
#[derive(Clone, Copy)]
pub(crate) struct Piece<'a> {
    written: &'a Written,
    index: usize,
}

/// The neck of a clause.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Neck {
    /// `:-`, or none.
    Plain,
    /// `-->`.
    Grammar,
    /// `=>`.
    SingleSided,
}

/// The parts of a clause.
#[derive(Clone, Copy)]
pub(crate) struct Rule<'a> {
    pub(crate) neck: Neck,
    /// The head, without its module.
    pub(crate) head: Piece<'a>,
    /// The guard of a `=>` rule, or the pushback of a grammar rule.
    pub(crate) guard: Option<Piece<'a>>,
    pub(crate) body: Option<Piece<'a>>,
}

impl Written {
    pub(crate) fn new(source: Arc<Source>, parsed: &Parsed<'_>, lists: Lists) -> Written {
        let mut parts: Vec<Part> = Vec::with_capacity(parsed.nodes.len());
        let mut texts = String::with_capacity(parsed.span.end - parsed.span.start);
        let mut keep = |pieces: &[&str]| {
            let start = texts.len();
            pieces.iter().for_each(|piece| texts.push_str(piece));
            Span { start, end: texts.len() }
        };
        for (node, &span) in parsed.nodes.iter().zip(&parsed.spans) {
            let (kind, arity, copies) = match node {
                Node::Var(index) => (Kind::Var(*index as usize), 0, 1),
                Node::Nil => (Kind::Callable(keep(&[NIL]), 0), 0, 1),
                Node::NilCompound { arity: 0 } => (Kind::Homonym(keep(&[NIL]), 0), 0, 1),
                Node::NilCompound { arity } => (Kind::Callable(keep(&[NIL]), *arity as usize), *arity, 1),
                Node::Atom(name) => (named(name, 0, lists).map(|name| keep(&[name])), 0, 1),
                Node::Dict { len } => (Kind::Callable(keep(&[DICT]), 2 * *len as usize + 1), 2 * len + 1, 1),
                Node::Compound { name, arity: 0 } => (Kind::Homonym(keep(&[name]), 0), 0, 1),
                Node::Compound { name, arity } => {
                    (named(name, *arity as usize, lists).map(|name| keep(&[name])), *arity, 1)
                }
                Node::List { len } => (Kind::Callable(keep(&[CONS]), 2), 2, *len as usize),
                Node::Int(value) => (Kind::Int(*value), 0, 1),
                Node::String(text) => (Kind::Constant(keep(&["\"", text])), 0, 1),
                Node::Big(big) => (Kind::Constant(keep(&[&format!("Big({})", big.value())])), 0, 1),
                Node::Rational(parts) => (Kind::of_rational(parts, &mut keep), 0, 1),
                Node::Float(_) => (Kind::Constant(keep(&[&format!("{node:?}")])), 0, 1),
            };
            for kind in std::iter::repeat_n(kind, copies) {
                let first = (0..arity).fold(parts.len(), |next, _| parts[next - 1].first);
                parts.push(Part { kind, span, first });
            }
        }
        Written {
            source,
            parts,
            texts,
            variables: parsed.variables.iter().map(|variable| variable.name.into()).collect(),
        }
    }

    pub(crate) fn root(&self) -> Piece<'_> {
        Piece { written: self, index: self.parts.len() - 1 }
    }

    /// The goal of `:- Goal` or `?- Goal`.
    pub(crate) fn directive(&self) -> Option<Piece<'_>> {
        self.root().parts(":-").or_else(|| self.root().parts("?-")).map(|[goal]| goal)
    }

    /// The term as a clause.
    pub(crate) fn rule(&self) -> Rule<'_> {
        self.root().to_rule()
    }
}

impl<'a> Rule<'a> {
    /// The name and arity of the predicate that it belongs to.
    pub(crate) fn predicate(self) -> Option<(&'a str, usize)> {
        self.head.functor().map(|(name, arity)| (name, arity + self.hidden_arguments()))
    }

    /// How many arguments its head and its calls have beyond those that are written.
    pub(crate) fn hidden_arguments(self) -> usize {
        if self.neck == Neck::Grammar { 2 } else { 0 }
    }
}

impl<'a> Piece<'a> {
    fn part(self) -> &'a Part {
        &self.written.parts[self.index]
    }

    pub(crate) fn kind(self) -> Kind<&'a str> {
        self.part().kind.map(|span| &self.written.texts[span.start..span.end])
    }

    pub(crate) fn span(self) -> Span {
        self.part().span
    }

    pub(crate) fn var(self) -> Option<usize> {
        if let Kind::Var(var) = self.part().kind { Some(var) } else { None }
    }

    pub(crate) fn functor(self) -> Option<(&'a str, usize)> {
        if let Kind::Callable(name, arity) | Kind::Homonym(name, arity) = self.kind() {
            Some((name, arity))
        } else {
            None
        }
    }

    /// Its name as a machine has it.
    pub(crate) fn name_in(self, atoms: &mut AtomTable) -> Option<Atom> {
        match self.kind() {
            Kind::Callable(NIL, _) => Some(names::NIL),
            Kind::Callable(CONS, 2) => Some(names::CONS),
            _ => Some(atoms.intern(self.functor()?.0)),
        }
    }

    /// Whether it is `Dict.Function`, which stands for a value that is not known.
    pub(crate) fn is_function(self) -> bool {
        self.functor() == Some((FUNCTION, 2))
    }

    pub(crate) fn is_dict(self) -> bool {
        matches!(self.functor(), Some((DICT, _)))
    }

    /// Its name, if it is an atom.
    pub(crate) fn atom(self) -> Option<&'a str> {
        if let Kind::Callable(name, 0) = self.kind() { Some(name) } else { None }
    }

    pub(crate) fn arguments(self) -> Vec<Piece<'a>> {
        let mut arguments = vec![self; self.functor().map_or(0, |(_, arity)| arity)];
        self.fill(&mut arguments);
        arguments
    }

    /// Its arguments, if it has this name and so many.
    pub(crate) fn parts<const N: usize>(self, name: &str) -> Option<[Piece<'a>; N]> {
        let mut arguments = [self; N];
        let has_arity = matches!(self.part().kind, Kind::Callable(_, arity) if arity == N);
        if !has_arity || self.functor()?.0 != name {
            return None;
        }
        self.fill(&mut arguments);
        Some(arguments)
    }

    fn fill(self, arguments: &mut [Piece<'a>]) {
        let mut next = self.index;
        for argument in arguments.iter_mut().rev() {
            argument.index = next - 1;
            next = argument.part().first;
        }
    }

    /// Itself and all its subterms, each after its arguments, and so the variables from left to right.
    pub(crate) fn subterms(self) -> impl Iterator<Item = Piece<'a>> {
        (self.part().first..=self.index).map(move |index| Piece { index, ..self })
    }

    /// The operands of a chain of any of these binary operators, from left to right.
    pub(crate) fn operands(self, operators: &[&str]) -> Vec<Piece<'a>> {
        let (mut operands, mut waiting) = (Vec::new(), vec![self]);
        while let Some(piece) = waiting.pop() {
            match operators.iter().find_map(|operator| piece.parts(operator)) {
                Some([left, right]) => waiting.extend([right, left]),
                None => operands.push(piece),
            }
        }
        operands
    }

    /// Without its `Module:` prefixes.
    pub(crate) fn unqualified(mut self) -> Piece<'a> {
        while let Some([_, inner]) = self.parts(":") {
            self = inner;
        }
        self
    }

    /// The subterm as a clause.
    pub(crate) fn to_rule(self) -> Rule<'a> {
        let whole = self.unqualified();
        let necks = [(":-", Neck::Plain), ("-->", Neck::Grammar), ("=>", Neck::SingleSided)];
        let split = necks.into_iter().find_map(|(name, neck)| Some((neck, whole.parts(name)?)));
        let (neck, left, body) =
            split.map_or((Neck::Plain, whole, None), |(neck, [left, body])| (neck, left, Some(body)));
        let guarded = left.parts(",").filter(|_| neck != Neck::Plain);
        let (head, guard) = guarded.map_or((left, None), |[head, guard]| (head, Some(guard)));
        Rule { neck, head: head.unqualified(), guard, body }
    }

    /// Whether it is the same term as another of its clause.
    pub(crate) fn is_identical(self, other: Piece<'_>) -> bool {
        self.subterms().map(Piece::kind).eq(other.subterms().map(Piece::kind))
    }

    pub(crate) fn label(self, text: impl Into<String>) -> Label {
        Label { source: self.written.source.clone(), span: self.span(), text: text.into() }
    }
}
