//! Which terms a Rust type has, so that clauses can be checked against it while the user's crate is compiled.
//!
//! A macro cannot see a type's definition. So it emits a constant for each subterm that stands where a declaration
//! names a type, and rustc evaluates [`check()`] there. A type whose conversions are written by hand may have any term.

mod check;
mod link;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

pub use check::{Step, Symbol, check};
pub use link::Link;

use crate::{Atom, BigInt, Term};

/// A set of terms.
pub enum Shape {
    /// All.
    Any,
    /// The integers.
    Integer,
    /// The floats.
    Float,
    /// Both.
    Number,
    /// The atoms.
    Atom,
    /// The strings.
    String,
    /// Both.
    Text,
    /// The lists of these.
    List(&'static Shape),
    /// The atoms and compound terms of the type with this name.
    Terms(&'static str, &'static [Variant]),
    /// Those of a type with a derive.
    Derived(Link),
}

/// A name with arguments.
pub struct Variant {
    /// The name.
    pub name: &'static str,
    /// The arguments.
    pub fields: &'static [&'static Shape],
}

/// The way of a value that Prolog is given.
pub struct Given;
/// The way of a value that is taken from Prolog, for which more terms will do.
pub struct Taken;

/// A type whose terms are known, on one way.
pub trait Shaped<Way> {
    /// Those terms.
    const SHAPE: &'static Shape;
}

/// Has the shape of `T` as its `SHAPE`: its own if `T` is [`Shaped`], and otherwise that of [`Unshaped`].
pub struct Probe<T: ?Sized, Way>(PhantomData<Way>, PhantomData<T>);

impl<T: Shaped<Way> + ?Sized, Way> Probe<T, Way> {
    /// The terms of `T`.
    pub const SHAPE: &'static Shape = T::SHAPE;
}

/// The fallback of a [`Probe`].
pub trait Unshaped {
    /// All terms.
    const SHAPE: &'static Shape = &Shape::Any;
}

impl<T: ?Sized, Way> Unshaped for Probe<T, Way> {}

/// Stands for a field with `#[prolog(atom)]`.
pub struct AtomField;

macro_rules! shapes {
    ($($($ty:ty),* => $given:ident, $taken:ident;)*) => {$($(
        impl Shaped<Given> for $ty {
            const SHAPE: &'static Shape = &Shape::$given;
        }

        impl Shaped<Taken> for $ty {
            const SHAPE: &'static Shape = &Shape::$taken;
        }
    )*)*};
}

shapes! {
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, BigInt => Integer, Integer;
    f32, f64 => Float, Number;
    str, String => String, Text;
    char, Atom => Atom, Atom;
    AtomField => Atom, Text;
    Term => Any, Any;
}

macro_rules! composites {
    ($([$($part:ident),* $(; $($other:tt)*)?] $ty:ty => $shape:expr;)*) => {$(
        impl<Way, $($part: Shaped<Way>,)* $($($other)*)?> Shaped<Way> for $ty {
            const SHAPE: &'static Shape = $shape;
        }
    )*};
}

composites! {
    [] bool => &Shape::Terms("bool", &[Variant { name: "true", fields: &[] }, Variant { name: "false", fields: &[] }]);
    [T] Option<T> =>
        &Shape::Terms("Option", &[Variant { name: "none", fields: &[] }, Variant { name: "some", fields: &[T::SHAPE] }]);
    [A, B] (A, B) => &Shape::Terms("(_, _)", &[Variant { name: "-", fields: &[A::SHAPE, B::SHAPE] }]);
    [A, B, C] (A, B, C) => <((A, B), C)>::SHAPE;
    [A, B, C, D] (A, B, C, D) => <((A, B, C), D)>::SHAPE;
    [A, B, C, D, E] (A, B, C, D, E) => <((A, B, C, D), E)>::SHAPE;
    [A, B, C, D, E, F] (A, B, C, D, E, F) => <((A, B, C, D, E), F)>::SHAPE;
    [T] [T] => &Shape::List(T::SHAPE);
    [T; const N: usize] [T; N] => &Shape::List(T::SHAPE);
    [T] Vec<T> => &Shape::List(T::SHAPE);
    [T] VecDeque<T> => &Shape::List(T::SHAPE);
    [T] BTreeSet<T> => &Shape::List(T::SHAPE);
    [T; S] HashSet<T, S> => &Shape::List(T::SHAPE);
    [K, V] BTreeMap<K, V> => &Shape::List(<(K, V)>::SHAPE);
    [K, V; S] HashMap<K, V, S> => &Shape::List(<(K, V)>::SHAPE);
    [; T: Shaped<Way> + ?Sized] &T => T::SHAPE;
    [; T: Shaped<Way> + ?Sized] Box<T> => T::SHAPE;
    [; T: Shaped<Way> + ?Sized] Rc<T> => T::SHAPE;
    [; T: Shaped<Way> + ?Sized] Arc<T> => T::SHAPE;
    [; T: Shaped<Way> + ToOwned + ?Sized] Cow<'_, T> => T::SHAPE;
}
