//! Putting what the reader has parsed on the heap.

use ferrolog_number::Rational;
use ferrolog_reader::{BigLiteral, Node, Parsed};

use crate::atom::{Atom, Functor};
use crate::error::Fallible;
use crate::heap::Heap;
use crate::names;
use crate::term::Term;

impl Heap {
    /// The parsed term, and the variable for each of `parsed.variables`. A quasi quotation is an error.
    pub fn term_of(&mut self, parsed: &Parsed<'_>) -> Fallible<(Term, Vec<Term>)> {
        if !parsed.quotations.is_empty() {
            return Err(self.error("syntax_error", &["quasi_quotation_not_allowed"], &[]));
        }
        self.term_and_quotations_of(parsed, names::DOT, &mut Vec::new())
    }

    /// The same with a new variable for each quasi quotation. `quotations` gets its syntax, its text and that variable.
    /// `dot` is the name of the compounds that are written with the name `'.'`.
    pub fn term_and_quotations_of(
        &mut self,
        parsed: &Parsed<'_>,
        dot: Atom,
        quotations: &mut Vec<[Term; 3]>,
    ) -> Fallible<(Term, Vec<Term>)> {
        self.ensure_room(3 * parsed.nodes.len())?;
        let variables: Vec<Term> = parsed.variables.iter().map(|_| self.new_var()).collect();
        let mut stack: Vec<Term> = Vec::with_capacity(parsed.nodes.len().min(64));
        let mut quoted = parsed.quotations.iter().peekable();
        for (position, node) in parsed.nodes.iter().enumerate() {
            let term = match node {
                _ if quoted.next_if_eq(&&position).is_some() => {
                    let (result, first) = (self.new_var(), stack.len() - 2);
                    quotations.push([stack[first], stack[first + 1], result]);
                    stack.truncate(first);
                    result
                }
                Node::Var(index) => variables[*index as usize],
                Node::Nil => Term::NIL,
                Node::Atom(name) => self.atom(name),
                Node::Int(value) => self.integer(*value),
                Node::Big(literal) => self.big_literal(literal)?,
                Node::Rational(parts) => self.rational_literal(parts)?,
                Node::Float(value) => self.float(*value),
                Node::String(text) => self.string(text),
                Node::Compound { arity, .. } | Node::NilCompound { arity } if *arity as usize > Functor::MAX_ARITY => {
                    return Err(self.representation_error("max_arity"));
                }
                Node::Compound { name, arity } => {
                    let name = self.atoms.intern(name);
                    self.join(if name == names::DOT { dot } else { name }, *arity, &mut stack)
                }
                Node::NilCompound { arity } => self.join(names::NIL, *arity, &mut stack),
                Node::Dict { len } => {
                    let parts = stack.split_off(stack.len() - 2 * *len as usize - 1);
                    self.dict(parts[0], parts[1..].chunks(2).map(|entry| (entry[0], entry[1])).collect())?
                }
                Node::List { len } => {
                    let tail = stack.pop().expect("a list follows its tail");
                    self.list_with_tail(stack.drain(stack.len() - *len as usize..), tail)
                }
            };
            stack.push(term);
        }
        Ok((stack[0], variables))
    }

    /// The compound whose arguments are the top of `stack`, which loses them.
    #[inline]
    fn join(&mut self, name: Atom, arity: u32, stack: &mut Vec<Term>) -> Term {
        let first = stack.len() - arity as usize;
        let compound = self.proper_compound(name, &stack[first..]);
        stack.truncate(first);
        compound
    }

    /// An integer that has been read, unless it is larger than arithmetic may make one.
    pub fn big_literal(&mut self, literal: &BigLiteral) -> Fallible<Term> {
        self.arithmetic.admit(literal.bits()).map_err(|error| self.arithmetic_error(error))?;
        Ok(self.number(&literal.value().into()))
    }

    /// A rational number that has been read, unless it is larger than arithmetic may make one.
    pub fn rational_literal(&mut self, [above, below]: &[BigLiteral; 2]) -> Fallible<Term> {
        self.arithmetic.admit(above.bits() + below.bits()).map_err(|error| self.arithmetic_error(error))?;
        let value = Rational::new(above.value(), below.value()).expect("the reader refuses a denominator of zero");
        Ok(self.number(&value.into()))
    }

    /// `Name = Variable` for each named variable whose number of occurrences is `wanted`.
    pub fn bindings_of(&mut self, parsed: &Parsed<'_>, variables: &[Term], wanted: impl Fn(u32) -> bool) -> Term {
        let named =
            parsed.variables.iter().zip(variables).filter(|(read, _)| read.name != "_" && wanted(read.occurrences));
        self.map_list(named, Term::NIL, |heap, (read, &variable)| {
            let name = heap.atom(read.name);
            heap.structure(names::EQUALS, [name, variable])
        })
    }
}
