//! Where the parts of a term that was read stand: the `subterm_positions` and `comments` options.

use std::ops::RangeInclusive;

use ferrolog_engine::Machine;
use ferrolog_io::stream::Position;
use ferrolog_reader::{Node, Outline, Parsed, Span, Syntax, outline};
use ferrolog_term::{Heap, Term, names};

use super::properties::position_term;

/// `Position-Text` for each comment in a text that starts at `position`.
pub(super) fn comments(m: &mut Machine, text: &str, mut position: Position, syntax: Syntax) -> Term {
    // Line comments that follow each other directly count as one.
    let mut spans: Vec<Span> = Vec::new();
    for span in outline(text, syntax).comments {
        match spans.last_mut() {
            Some(last)
                if text[last.start..].starts_with('%') && text[last.end..=span.start].trim_matches('\r') == "\n%" =>
            {
                last.end = span.end;
            }
            _ => spans.push(span),
        }
    }
    let mut passed = 0;
    m.map_list(spans, Term::NIL, |m, span| {
        position.pass_text(&text[std::mem::replace(&mut passed, span.start)..span.start]);
        let pair = [position_term(m, position), m.string(&text[span.start..span.end])];
        m.structure(names::MINUS, pair)
    })
}

/// SWI-Prolog's description of the layout of `parsed`, whose text starts at the character `origin`.
pub(super) fn subterm_positions(heap: &mut Heap, text: &str, parsed: &Parsed<'_>, origin: u64, syntax: Syntax) -> Term {
    let tokens = Tokens::new(text, origin, syntax);
    let mut stack: Vec<Part<'_>> = Vec::new();
    for (node, &span) in parsed.nodes.iter().zip(&parsed.spans) {
        let parts = stack.split_off(stack.len() - node.subterms());
        let (first, last) = tokens.covering(span).into_inner();
        let layout = match node {
            Node::Dict { .. } => tokens.dict_layout(heap, last, &parts),
            _ => tokens.layout(heap, node, first, last, parts),
        };
        stack.push(Part { layout, node, first, last });
    }
    tokens.parenthesised(heap, stack[0], 0, tokens.spans.len() - 1).layout
}

/// A subterm: its description, its root, and its first and last token.
#[derive(Clone, Copy)]
struct Part<'p> {
    layout: Term,
    node: &'p Node<'p>,
    first: usize,
    last: usize,
}

struct Tokens<'t> {
    text: &'t str,
    spans: Vec<Span>,
    /// The same in characters, counted from the start of the stream.
    offsets: Vec<[Term; 2]>,
}

impl<'t> Tokens<'t> {
    fn new(text: &'t str, mut chars: u64, syntax: Syntax) -> Self {
        let (Outline { tokens: spans, .. }, mut passed) = (outline(text, syntax), 0);
        let mut offset = |byte| {
            chars += text[std::mem::replace(&mut passed, byte)..byte].chars().count() as u64;
            Term::count(chars as usize)
        };
        let offsets = spans.iter().map(|span| [span.start, span.end].map(&mut offset)).collect();
        Tokens { text, spans, offsets }
    }

    fn text(&self, index: usize) -> &str {
        self.spans.get(index).map_or("", |span| &self.text[span.start..span.end])
    }

    fn covering(&self, span: Span) -> RangeInclusive<usize> {
        let count_before = |offset| self.spans.partition_point(|token| token.start < offset);
        count_before(span.start)..=count_before(span.end) - 1
    }

    /// `part` with the parentheses around it that lie between the tokens `low` and `high`.
    fn parenthesised<'p>(&self, heap: &mut Heap, mut part: Part<'p>, low: usize, high: usize) -> Part<'p> {
        while low < part.first
            && part.last < high
            && (self.text(part.first - 1), self.text(part.last + 1)) == ("(", ")")
        {
            let (first, last) = (part.first - 1, part.last + 1);
            let arguments = [self.offsets[first][0], self.offsets[last][1], part.layout];
            part = Part { layout: heap.term("parentheses_term_position", &arguments), first, last, ..part };
        }
        part
    }

    /// The layout of a dict that ends at the token `last`, whose parts are its tag and then each key and value.
    fn dict_layout(&self, heap: &mut Heap, last: usize, parts: &[Part<'_>]) -> Term {
        let entries = heap.map_list(parts[1..].as_chunks().0, Term::NIL, |heap, &[key, value]| {
            let (value, [colon, after]) = (self.parenthesised(heap, value, key.last, last), self.offsets[key.last + 1]);
            let name = match key.node {
                Node::Atom(name) => heap.atom(name),
                Node::Int(number) => heap.integer(*number),
                _ => Term::NIL,
            };
            let (from, to) = (self.offsets[key.first][0], self.offsets[value.last][1]);
            heap.term("key_value_position", &[from, to, colon, after, name, key.layout, value.layout])
        });
        let [from, tag_end] = self.offsets[parts[0].first];
        heap.term("dict_position", &[from, self.offsets[last][1], from, tag_end, entries])
    }

    fn layout(&self, heap: &mut Heap, node: &Node<'_>, first: usize, last: usize, parts: Vec<Part<'_>>) -> Term {
        let (from, to) = (self.offsets[first][0], self.offsets[last][1]);
        if first == last && self.text(first).starts_with(['"', '`']) {
            return heap.term("string_position", &[from, to]);
        }
        if let Node::Compound { arity: 0, .. } | Node::NilCompound { arity: 0 } = node {
            return heap.term("term_position", &[from, to, from, self.offsets[last - 2][1], Term::NIL]);
        } else if parts.is_empty() {
            return heap.structure(names::MINUS, [from, to]);
        }
        // The names `[]` and `{}` are two tokens.
        let name_end = first + usize::from(matches!((self.text(first), self.text(first + 1)), ("[", "]") | ("{", "}")));
        let is_functional = matches!(node, Node::Compound { .. } | Node::NilCompound { .. })
            && parts[0].first > name_end + 1
            && self.text(name_end + 1) == "("
            && !matches!(self.text(name_end), "(" | "{")
            && self.spans[name_end].end == self.spans[name_end + 1].start;
        let (low, high) = if is_functional { (name_end + 2, last - 1) } else { (first, last) };
        let mut parts: Vec<_> = parts.into_iter().map(|part| self.parenthesised(heap, part, low, high)).collect();
        if let Node::List { .. } = node {
            let tail =
                parts.pop().filter(|tail| tail.first < last).map_or_else(|| heap.atom("none"), |tail| tail.layout);
            let elements = heap.list(parts.iter().map(|part| part.layout));
            return heap.term("list_position", &[from, to, elements, tail]);
        }
        if self.text(first) == "{" && (parts[0].first, parts[0].last) == (first + 1, last - 1) {
            return heap.term("brace_term_position", &[from, to, parts[0].layout]);
        }
        let [name_from, name_to] = match parts[0].first == first {
            true => self.offsets[parts[0].last + 1],
            false => [from, self.offsets[name_end][1]],
        };
        let arguments = heap.list(parts.iter().map(|part| part.layout));
        heap.term("term_position", &[from, to, name_from, name_to, arguments])
    }
}
