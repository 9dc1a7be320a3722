//! Prolog inside Rust. Write clauses inline, declare their types, and call them as functions.
//!
//! ```
//! ferrolog::prolog! {
//!     :- pred fact(int::in, int::out) is semidet.
//!     fact(1, 1).
//!     fact(N, F) :- N > 1, M is N - 1, fact(M, G), F is N * G.
//! }
//!
//! assert_eq!(fact(20)?, Some(2432902008176640000));
//! assert_eq!(fact(0)?, None);
//! assert!(fact(21).is_err(), "the result does not fit an i64");
//! # Ok::<(), ferrolog::Error>(())
//! ```
//!
//! The clauses are compiled to Rust when the crate is: this `fact` is a loop over `i64`.
//!
//! | For | See |
//! | --- | --- |
//! | Clauses in a Rust file, and what a declaration may say | [`prolog!`] |
//! | Clauses in a `.pl` file | [`include_prolog!`] |
//! | Your own structs and enums as arguments | the derives [`ToTerm`](macro@ToTerm) and [`FromTerm`](macro@FromTerm) |
//! | Programs with state, text loaded at run time, closures as predicates, limits | [`Engine`] |
//! | A service: rule sets from elsewhere, and requests on many threads | [`Pool`] and [`Request`] |
//!
//! The default feature `constraints` brings the solver behind `library(clpfd)`, and `formats` the built-ins behind
//! `library(json)` and `library(yaml)`. The feature `serde` converts any type that serde knows.

mod blob;
mod collections;
mod convert;
mod dict;
mod engine;
mod error;
mod functions;
mod lease;
#[cfg(feature = "serde")]
pub mod serde;
mod session;
mod shape;
mod term;
mod transfer;

pub use blob::Blob;
pub use convert::{FromTerm, ToTerm};
pub use dict::Dict;
pub use engine::{
    Answer, Answers, Builder, Callback, Canceller, Closure, Engine, Fallible, Found, Pool, Query, Request,
};
pub use error::{Error, ErrorKind, Frame};
/// Reads a struct or an enum from the term that [`ToTerm`](macro@ToTerm) gives it.
pub use ferrolog_macros::FromTerm;
/// Makes a struct, or each variant of an enum, a compound term whose arguments are its fields in order.
///
/// The name is the Rust name in snake case, and without fields the term is an atom. `#[prolog(name = "...")]` chooses
/// another name, and `#[prolog(atom)]` makes a `String` field an atom.
///
/// ```
/// use ferrolog::{FromTerm, ToTerm};
///
/// #[derive(ToTerm, FromTerm, PartialEq, Debug)]
/// enum Shape {
///     UnitSquare,
///     Circle { radius: f64, #[prolog(atom)] colour: String },
///     #[prolog(name = "+")]
///     Union(Box<Shape>, Box<Shape>),
/// }
///
/// let circle = Shape::Circle { radius: 2.0, colour: "red".into() };
/// let shape = Shape::Union(Shape::UnitSquare.into(), circle.into());
/// assert_eq!(shape.to_term().to_string(), "unit_square+circle(2.0,red)");
/// assert_eq!(Shape::from_term(&shape.to_term())?, shape);
/// # Ok::<(), ferrolog::Error>(())
/// ```
pub use ferrolog_macros::ToTerm;
/// Like [`prolog!`], for a file. The path is relative to the crate's `Cargo.toml`.
///
/// The crate is built again when the file changes, or one that it loads.
///
/// ```
/// ferrolog::include_prolog!("tests/programs/roman.pl");
///
/// assert_eq!(roman(1994)?, "MCMXCIV");
/// # Ok::<(), ferrolog::Error>(())
/// ```
pub use ferrolog_macros::include_prolog;
/// Compiles Prolog, and defines a function for each `:- pred` declaration.
///
/// The `in` arguments are the function's parameters, and the `out` arguments its result `T`, a tuple if there are
/// several.
///
/// | Declared | Returns |
/// | --- | --- |
/// | `det` | `Result<T, Error>` |
/// | `semidet` | `Result<Option<T>, Error>`, or `Result<bool, Error>` without outputs |
/// | `multi`, `nondet` | [`Solutions<T>`], a lazy iterator |
///
/// It is a compile error if a `det` or `semidet` predicate may have a second solution. `as` gives the function another
/// name, and `pub`, `pub(super)` or `private` in place of `pub(crate)`.
///
/// | Type | As `in` | As `out` |
/// | --- | --- | --- |
/// | `int`, `float`, `bool`, `char` | `i64`, `f64`, `bool`, `char` | the same |
/// | `bigint`, `term` | `&`[`BigInt`], `&`[`Term`] | [`BigInt`], [`Term`] |
/// | `atom`, `string`, `codes`, `chars` | `&str` | `String` |
/// | `list(T)` | `&[T]` | `Vec<T>` |
/// | `pair(K, V)` | `&(K, V)` | `(K, V)` |
/// | `Point`, `"geometry::Point"` | a reference to that [`ToTerm`](trait@ToTerm) type | that [`FromTerm`](trait@FromTerm) type |
///
/// ```
/// ferrolog::prolog! {
///     :- pred join(list(int)::in, list(int)::in, list(int)::out) is det.
///     /// Every way to cut a list in two.
///     :- pred join(list(int)::out, list(int)::out, list(int)::in) is multi as splits, pub.
///     join([], Ys, Ys).
///     join([X|Xs], Ys, [X|Zs]) :- join(Xs, Ys, Zs).
/// }
///
/// assert_eq!(join(&[1], &[2, 3])?, [1, 2, 3]);
/// assert_eq!(splits(&[1, 2]).nth(1).transpose()?, Some((vec![1], vec![2])));
/// # Ok::<(), ferrolog::Error>(())
/// ```
///
/// Rust's lexer refuses some of Prolog, so among tokens `~` stands for the backslash (`~+`, `~=`, `=~=`), `/ /` for
/// `//`, and `"New York"atom` for a quoted atom. A raw string takes Prolog as it is:
///
/// ```
/// ferrolog::prolog!(r#"
///     :- pred half(int::in, int::out) is semidet.
///     half(N, H) :- \+ N mod 2 =\= 0, H is N // 2.  % it's even
/// "#);
///
/// assert_eq!((half(10)?, half(7)?), (Some(5), None));
/// # Ok::<(), ferrolog::Error>(())
/// ```
///
/// `static NAME;` before the clauses also defines a [`Program`], from which an [`Engine`] can start. A trait of the
/// same name gives such an engine, and its [`Request`]s, a method for each declaration.
pub use ferrolog_macros::prolog;
pub use ferrolog_runtime::load::sandbox::Access;
/// An integer of any size.
pub use ferrolog_runtime::number::IBig as BigInt;
/// A fraction of integers of any size.
pub use ferrolog_runtime::number::Rational;
pub use functions::{Program, Solutions};
pub use term::{Atom, Compound, Term, Variable};

#[cfg(doctest)]
#[doc = include_str!("../docs/macro.md")]
#[doc = include_str!("../docs/engines.md")]
struct Manual;

/// What generated code calls. It is no part of the API: it changes freely, and misusing it is undefined behaviour.
#[doc(hidden)]
pub mod __private {
    pub use ferrolog_runtime::native::prelude;
    pub use ferrolog_runtime::text::Form;
    pub use ferrolog_runtime::{INTERPRETER, packages};

    pub use crate::convert::{parts_within_stack, with_stack};
    pub use crate::engine::Caller;
    pub use crate::functions::{Declared, Unattended, program};
    pub use crate::shape::{
        AtomField, Given, Link, Probe, Shape, Shaped, Step, Symbol, Taken, Unshaped, Variant, check,
    };
}
