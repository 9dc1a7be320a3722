//! The check of one subterm, which runs in rustc and so is all `const`.

use super::{Shape, Variant};
use crate::term::{CONS, NIL};

/// The most bytes of a message.
const MAX_MESSAGE: usize = 512;

/// A step from a compound term with this name and arity to its argument at this position.
pub struct Step(pub &'static str, pub usize, pub usize);

/// A term without its arguments.
#[derive(Clone, Copy)]
pub enum Symbol {
    /// An integer.
    Integer,
    /// A rational number that is not an integer.
    Rational,
    /// A float.
    Float,
    /// A string.
    String,
    /// The empty list.
    Nil,
    /// An atom or a compound term.
    Callable(&'static str, usize),
}

const fn is_same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b)
        && *x == *y
    {
        (a, b) = (after_x, after_y);
    }
    a.is_empty() && b.is_empty()
}

const fn find(mut variants: &'static [Variant], name: &str, arity: usize) -> Option<&'static Variant> {
    while let [variant, rest @ ..] = variants {
        if is_same(variant.name, name) && variant.fields.len() == arity {
            return Some(variant);
        }
        variants = rest;
    }
    None
}

impl Shape {
    const fn resolved(&'static self) -> &'static Shape {
        if let Shape::Derived(link) = self { link.follow() } else { self }
    }

    /// The shape of an argument. It is any if the step does not fit, which the check of the term above reports.
    const fn after(&'static self, &Step(name, arity, position): &Step) -> &'static Shape {
        match *self {
            Shape::List(item) if is_same(name, CONS) && arity == 2 => [item, self][position],
            Shape::Terms(_, variants) if let Some(variant) = find(variants, name, arity) => variant.fields[position],
            _ => &Shape::Any,
        }
    }

    const fn has(&self, symbol: Symbol) -> bool {
        match (self, symbol) {
            (Shape::Any, _)
            | (Shape::Integer | Shape::Number, Symbol::Integer)
            | (Shape::Float | Shape::Number, Symbol::Float)
            | (Shape::String | Shape::Text, Symbol::String)
            | (Shape::Atom | Shape::Text, Symbol::Callable(_, 0))
            | (Shape::List(_), Symbol::Nil) => true,
            (Shape::Terms(_, variants), Symbol::Nil) => find(variants, NIL, 0).is_some(),
            (Shape::List(_), Symbol::Callable(name, 2)) => is_same(name, CONS),
            (Shape::Terms(_, variants), Symbol::Callable(name, arity)) => find(variants, name, arity).is_some(),
            _ => false,
        }
    }
}

struct Message {
    bytes: [u8; MAX_MESSAGE],
    length: usize,
}

impl Message {
    /// Adds the parts, as far as they fit.
    const fn add(&mut self, mut parts: &[&str]) {
        while let [part, rest @ ..] = parts
            && let Some((room, _)) = self.bytes.split_at_mut(self.length).1.split_at_mut_checked(part.len())
        {
            room.copy_from_slice(part.as_bytes());
            (self.length, parts) = (self.length + part.len(), rest);
        }
    }

    const fn add_number(&mut self, number: usize) {
        if number >= 10 {
            self.add_number(number / 10);
        }
        self.add(&[["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"][number % 10]]);
    }

    const fn add_name(&mut self, name: &str, arity: usize) {
        self.add(&["`", name]);
        if arity > 0 {
            self.add(&["/"]);
            self.add_number(arity);
        }
        self.add(&["`"]);
    }

    const fn add_shape(&mut self, shape: &Shape) {
        let &Shape::Terms(name, mut variants) = shape else {
            return self.add(&[match shape {
                Shape::Integer => "an integer",
                Shape::Float => "a float",
                Shape::Number => "a number",
                Shape::Atom => "an atom",
                Shape::String => "a string, in double quotes",
                Shape::Text => "a string or an atom",
                Shape::List(_) | Shape::Any | Shape::Terms(..) | Shape::Derived(_) => "a list",
            }]);
        };
        self.add(&["a `", name, "`, which is "]);
        while let [variant, rest @ ..] = variants {
            self.add_name(variant.name, variant.fields.len());
            self.add(&[match rest.len() {
                0 => "",
                1 => " or ",
                _ => ", ",
            }]);
            variants = rest;
        }
    }
}

/// Stops the build unless `symbol` can stand at the end of `path` in a term of this shape. `written` describes it.
#[track_caller]
pub const fn check(mut shape: &'static Shape, mut path: &[Step], symbol: Symbol, written: &str) {
    while let [step, rest @ ..] = path {
        (shape, path) = (shape.resolved().after(step), rest);
    }
    let shape = shape.resolved();
    if !shape.has(symbol) {
        let mut message = Message { bytes: [0; MAX_MESSAGE], length: 0 };
        message.add(&[written, " can never match "]);
        message.add_shape(shape);
        if let Ok(text) = str::from_utf8(message.bytes.split_at(message.length).0) {
            panic!("{}", text);
        }
    }
}
