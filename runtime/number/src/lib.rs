//! Prolog's numbers and evaluable functions. This crate knows nothing about terms.
//!
//! A function is a value of [`Constant`], [`Unary`], [`Binary`] or [`Ternary`]. Its `apply` method defines what it
//! means. `on_ints` and `on_floats` are shortcuts on machine numbers that either agree with `apply` or decline, so the
//! interpreter and compiled code can try them first without knowing the dialect or the [`Flags`], as long as floats are
//! [plain](Flags::has_plain_floats).
//!
//! ```
//! use ferrolog_number::{Binary, Context, Number};
//!
//! assert_eq!(Binary::Mul.on_ints(i64::MAX, 2), None);
//! let product = Binary::Mul.apply(&mut Context::default(), &Number::Int(i64::MAX), &Number::Int(2))?;
//! assert_eq!(product.to_string(), "18446744073709551614");
//! # Ok::<(), ferrolog_number::Error>(())
//! ```
//!
//! Results are SWI-Prolog's unless [`Context::iso`] is set. Infinities and NaN can be compared, negated and passed to
//! `min` and `max`, but a computation whose result is not finite raises an evaluation error, unless the flags allow it.

mod binary;
mod constant;
mod context;
mod error;
mod flags;
mod float;
pub mod format;
mod function;
mod integer;
mod number;
mod power;
#[cfg(test)]
mod properties;
mod random;
mod rational;
mod rounding;
mod ternary;
mod unary;

pub use binary::Binary;
pub use constant::Constant;
pub use context::Context;
pub use dashu_int::IBig;
pub use error::Error;
pub use flags::Flags;
pub use number::Number;
pub use random::Random;
pub use rational::Rational;
pub use rounding::Rounding;
pub use ternary::Ternary;
pub use unary::Unary;
