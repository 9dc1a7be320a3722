//! Collects the nodes, spans and variables of the term being parsed.

use std::borrow::Cow;

use ferrolog_platform::sorting::sort;
use rustc_hash::FxHashMap;

use crate::{Node, Parsed, Quoted, Span, Variable};

/// This many variables are searched one by one, which beats hashing in all but huge clauses.
const UNINDEXED_VARIABLES: usize = 16;

pub(super) struct Output<'s> {
    nodes: Vec<Node<'s>>,
    spans: Vec<Span>,
    variables: Vec<Variable<'s>>,
    quotations: Vec<usize>,
    /// The named variables after the first [`UNINDEXED_VARIABLES`].
    index: FxHashMap<&'s str, usize>,
}

impl<'s> Output<'s> {
    pub fn with_capacity(nodes: usize) -> Self {
        let (nodes, spans) = (Vec::with_capacity(nodes), Vec::with_capacity(nodes));
        Self { nodes, spans, variables: Vec::new(), quotations: Vec::new(), index: FxHashMap::default() }
    }

    #[inline]
    pub fn node(&mut self, node: Node<'s>, span: Span) {
        self.nodes.push(node);
        self.spans.push(span);
    }

    pub fn variable(&mut self, name: &'s str, span: Span) {
        let fresh = self.variables.len();
        let number = if name == "_" {
            fresh
        } else if let Some(known) = self.variables.iter().take(UNINDEXED_VARIABLES).position(|v| v.name == name) {
            known
        } else if fresh < UNINDEXED_VARIABLES {
            fresh
        } else {
            *self.index.entry(name).or_insert(fresh)
        };
        if number == fresh {
            self.variables.push(Variable { name, occurrences: 0, first: span });
        }
        self.variables[number].occurrences += 1;
        self.node(Node::Var(number as u32), span);
    }

    /// Writes double-quoted or back-quoted text as what it stands for.
    pub fn text(&mut self, text: Cow<'s, str>, meaning: Quoted, span: Span) {
        match meaning {
            Quoted::Atom => self.node(Node::Atom(text), span),
            Quoted::String => self.node(Node::String(text), span),
            Quoted::Codes => self.list(text.chars().map(|c| Node::Int(u32::from(c).into())), span),
            Quoted::Chars => self.list(text.chars().map(|c| Node::Atom(c.to_string().into())), span),
        }
    }

    /// Ends a quasi quotation whose syntax has been written. `quoted` runs from `||` to `|}`.
    pub fn quotation(&mut self, source: &'s str, quoted: Span, whole: Span) {
        self.node(Node::String(source[quoted.start + 2..quoted.end - 2].into()), quoted);
        self.quotations.push(self.nodes.len());
        self.node(Node::Compound { name: "{||}".into(), arity: 2 }, whole);
    }

    /// Exchanges the last two terms that have been written.
    pub fn swap_last_terms(&mut self) {
        let end = self.nodes.len();
        let second = self.start_of_term(end);
        let first = self.start_of_term(second);
        self.nodes[first..].rotate_left(second - first);
        self.spans[first..].rotate_left(second - first);
        for index in self.quotations.iter_mut().filter(|index| **index >= first) {
            *index = if *index < second { *index + (end - second) } else { *index - (second - first) };
        }
        sort(&mut self.quotations);
    }

    /// The index of the first node of the term that ends before `end`.
    fn start_of_term(&self, end: usize) -> usize {
        let (mut start, mut missing) = (end, 1);
        while missing > 0 {
            start -= 1;
            missing = missing - 1 + self.nodes[start].subterms();
        }
        start
    }

    fn list(&mut self, elements: impl Iterator<Item = Node<'s>>, span: Span) {
        let mut len = 0;
        for element in elements {
            self.node(element, span);
            len += 1;
        }
        self.node(Node::Nil, span);
        if len > 0 {
            self.node(Node::List { len }, span);
        }
    }

    pub fn finish(self, span: Span) -> Parsed<'s> {
        Parsed { nodes: self.nodes, spans: self.spans, variables: self.variables, quotations: self.quotations, span }
    }
}
