//! Terms as the reader delivers them: flat, so that building, walking and dropping one needs no recursion.

use std::borrow::Cow;

use crate::{BigLiteral, Span};

/// One node of a term, in postfix order: a compound follows its arguments.
///
/// Double-quoted and back-quoted text has already become what [`Syntax`](crate::Syntax) asks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Node<'s> {
    /// An index into [`Parsed::variables`]. Every `_` has its own.
    Var(u32),
    /// `[]`, without quotes.
    Nil,
    /// An atom.
    Atom(Cow<'s, str>),
    /// An integer that fits 64 bits.
    Int(i64),
    /// An integer that does not fit 64 bits.
    Big(BigLiteral),
    /// A numerator, and a denominator that is not zero. They may have a common factor.
    Rational(Box<[BigLiteral; 2]>),
    /// A floating-point number.
    Float(f64),
    /// A string.
    String(Cow<'s, str>),
    /// A compound term.
    Compound {
        /// The name of the functor.
        name: Cow<'s, str>,
        /// How many terms before this node are its arguments.
        arity: u32,
    },
    /// A compound term whose name is `[]`, without quotes.
    NilCompound {
        /// How many terms before this node are its arguments.
        arity: u32,
    },
    /// A dict, which follows its tag and then each key and its value, as they are written.
    Dict {
        /// The number of keys.
        len: u32,
    },
    /// A list, which follows its elements and then its tail.
    List {
        /// The number of elements; at least one.
        len: u32,
    },
}

impl Node<'_> {
    /// How many of the terms before this node belong to it.
    pub fn subterms(&self) -> usize {
        match *self {
            Self::Compound { arity, .. } | Self::NilCompound { arity } => arity as usize,
            Self::Dict { len } => 1 + 2 * len as usize,
            Self::List { len } => len as usize + 1,
            _ => 0,
        }
    }
}

/// A variable of the term.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable<'s> {
    /// The name as written.
    pub name: &'s str,
    /// How often it is written.
    pub occurrences: u32,
    /// Where it is first written.
    pub first: Span,
}

/// A term that has been read.
#[derive(Clone, Debug, PartialEq)]
pub struct Parsed<'s> {
    /// The term in postfix order, so the last node is the root.
    pub nodes: Vec<Node<'s>>,
    /// For each node, the text of its whole subterm, without parentheses around it.
    pub spans: Vec<Span>,
    /// The variables, in order of first occurrence.
    pub variables: Vec<Variable<'s>>,
    /// The positions of the nodes that are quasi quotations. Each is a compound of its syntax and its text.
    pub quotations: Vec<usize>,
    /// The text of the term, without the end dot.
    pub span: Span,
}
