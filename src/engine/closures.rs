//! Rust closures as predicates.

use super::Engine;
use super::host::{Closures, Function, Rows};
use crate::{Error, FromTerm, Term, ToTerm};

/// A closure of up to eight [`FromTerm`] arguments that returns `Result<R, Error>`, or a [`Fallible`] one.
pub trait Callback<Inputs, R>: Send {
    /// The number of its arguments.
    #[doc(hidden)]
    const INPUTS: usize;

    /// Calls it with so many terms.
    #[doc(hidden)]
    fn apply(&mut self, inputs: &[Term]) -> Result<R, Error>;
}

/// A [`Callback`] that borrows nothing, so that an [`Engine`] can keep it.
pub trait Closure<Inputs, R>: Callback<Inputs, R> + 'static {}

impl<Inputs, R, F: Callback<Inputs, R> + 'static> Closure<Inputs, R> for F {}

/// Wraps a closure that uses `?` on errors of any type.
///
/// Such an error is thrown as `error(rust_error(Message), _)`. If nothing catches that, it is the
/// [`source`](std::error::Error::source) of the query's [`Error`].
///
/// ```
/// use std::error::Error;
/// use ferrolog::{Engine, Fallible};
///
/// let mut engine = Engine::new()?;
/// engine.define("port", Fallible(|text: String| Ok(text.parse::<u16>()?)))?;
/// let error = engine.query("port(http, _)").holds().unwrap_err();
/// assert!(error.to_string().contains("port/2"));
/// assert!(error.source().is_some_and(|source| source.is::<std::num::ParseIntError>()));
/// # Ok::<(), ferrolog::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Fallible<F>(pub F);

macro_rules! closures {
    ($($count:literal: ($($input:ident $position:literal),*);)*) => {$(
        impl<Function, R, $($input: FromTerm),*> Callback<($($input,)*), R> for Function
        where
            Function: FnMut($($input),*) -> Result<R, Error> + Send,
        {
            const INPUTS: usize = $count;

            fn apply(&mut self, _inputs: &[Term]) -> Result<R, Error> {
                self($($input::from_term(&_inputs[$position])?),*)
            }
        }

        impl<Function, R, $($input: FromTerm),*> Callback<($($input,)*), R> for Fallible<Function>
        where
            Function: FnMut($($input),*) -> Result<R, Box<dyn std::error::Error + Send + Sync>> + Send,
        {
            const INPUTS: usize = $count;

            fn apply(&mut self, _inputs: &[Term]) -> Result<R, Error> {
                self.0($($input::from_term(&_inputs[$position])?),*).map_err(Error::other)
            }
        }
    )*};
}

closures! {
    0: ();
    1: (A 0);
    2: (A 0, B 1);
    3: (A 0, B 1, C 2);
    4: (A 0, B 1, C 2, D 3);
    5: (A 0, B 1, C 2, D 3, E 4);
    6: (A 0, B 1, C 2, D 3, E 4, F 5);
    7: (A 0, B 1, C 2, D 3, E 4, F 5, G 6);
    8: (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7);
}

impl<'a> Function<'a> {
    pub(super) fn once<I, O: ToTerm, F: Callback<I, O> + 'a>(mut closure: F) -> Function<'a> {
        let call = move |inputs: &[Term]| Ok(Rows::AtMostOne(Some(closure.apply(inputs)?.to_outputs())));
        Function { inputs: F::INPUTS, outputs: O::output_count(), call: Box::new(call) }
    }

    pub(super) fn test<I, F: Callback<I, bool> + 'a>(mut closure: F) -> Function<'a> {
        let call = move |inputs: &[Term]| Ok(Rows::AtMostOne(closure.apply(inputs)?.then(Vec::new)));
        Function { inputs: F::INPUTS, outputs: 0, call: Box::new(call) }
    }

    pub(super) fn each<I, R, F>(mut closure: F) -> Function<'a>
    where
        R: IntoIterator<Item: ToTerm, IntoIter: Send + 'a>,
        F: Callback<I, R> + 'a,
    {
        let call = move |inputs: &[Term]| {
            let mut rows = closure.apply(inputs)?.into_iter().map(|item| item.to_outputs());
            // An `Option` needs no choice point.
            let is_short = rows.size_hint().1.is_some_and(|most| most <= 1);
            Ok(if is_short { Rows::AtMostOne(rows.next()) } else { Rows::Many(Box::new(rows)) })
        };
        Function { inputs: F::INPUTS, outputs: R::Item::output_count(), call: Box::new(call) }
    }
}

impl Engine {
    /// Defines a predicate with exactly one solution. Its arguments are the closure's, and then its result: none for
    /// `()`, and several for a tuple. An `Err` is thrown.
    ///
    /// This replaces the clauses of a dynamic predicate, and no Prolog text can change it afterwards. A compiled program
    /// that calls it must declare it `dynamic`. If the closure panics, the query ends and the panic goes on in the code
    /// that ran it.
    ///
    /// ```
    /// let mut engine = ferrolog::Engine::new()?;
    /// engine.define("hypotenuse", |a: f64, b: f64| Ok(a.hypot(b)))?;
    /// assert!(engine.query("hypotenuse(3, 4, 5.0)").holds()?);
    /// # Ok::<(), ferrolog::Error>(())
    /// ```
    pub fn define<I, O: ToTerm, F: Closure<I, O>>(&mut self, name: &str, closure: F) -> Result<(), Error> {
        Closures::register(self, |it| &mut it.closures, name, Function::once(closure))
    }

    /// Like [`Engine::define`], for a predicate without outputs that succeeds if the closure says `true`.
    pub fn define_test<I, F: Closure<I, bool>>(&mut self, name: &str, closure: F) -> Result<(), Error> {
        Closures::register(self, |it| &mut it.closures, name, Function::test(closure))
    }

    /// Like [`Engine::define`], for a predicate with a solution for each item of an iterator or an `Option`. Items are
    /// taken on backtracking, and the iterator is dropped as soon as no more can be asked for.
    ///
    /// ```
    /// let mut engine = ferrolog::Engine::new()?;
    /// engine.define_each("multiple", |n: i64| Ok((1..).map(move |k| k * n)))?;
    /// let answer = engine.query("multiple(7, M), M mod 5 =:= 0").first()?.unwrap();
    /// assert_eq!(answer.get::<i64>("M")?, 35);
    /// # Ok::<(), ferrolog::Error>(())
    /// ```
    pub fn define_each<I, R, F>(&mut self, name: &str, closure: F) -> Result<(), Error>
    where
        R: IntoIterator<Item: ToTerm, IntoIter: Send + 'static>,
        F: Closure<I, R>,
    {
        Closures::register(self, |it| &mut it.closures, name, Function::each(closure))
    }
}
