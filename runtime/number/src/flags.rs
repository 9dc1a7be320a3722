//! The Prolog flags that change the results of functions.
//!
//! Most of them decide only what the shortcuts decline: a result that is not finite, or a quotient that is not whole.
//! `float_rounding` and `float_underflow` change ordinary results too. While floats are not [plain](Flags::has_plain_floats)
//! because of those, `on_floats` must not be used.

use crate::{Error, Number, Rational, Rounding};

/// The values of the flags. The default is SWI-Prolog's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flags {
    /// `prefer_rationals`: quotients and negative powers of integers are exact.
    pub prefers_rationals: bool,
    /// `max_rational_size`, in bytes.
    pub max_rational_size: Option<usize>,
    /// Whether `max_rational_size_action` is `float`.
    pub rounds_large_rationals: bool,
    /// Whether `float_overflow` is `infinity`.
    pub allows_overflow: bool,
    /// Whether `float_zero_div` is `infinity`.
    pub allows_zero_divisor: bool,
    /// Whether `float_undefined` is `nan`.
    pub allows_undefined: bool,
    refuses_underflow: bool,
    rounding: Rounding,
    /// Zero while floats are plain, and otherwise NaN.
    gate: f64,
}

impl Flags {
    /// `float_rounding`.
    #[inline]
    pub fn rounding(&self) -> Rounding {
        self.rounding
    }

    /// Sets `float_rounding`.
    pub fn set_rounding(&mut self, rounding: Rounding) {
        self.rounding = rounding;
        self.set_gate();
    }

    /// Sets whether `float_underflow` is `error`.
    pub fn refuse_underflow(&mut self, refuses: bool) {
        self.refuses_underflow = refuses;
        self.set_gate();
    }

    fn set_gate(&mut self) {
        self.gate = if self.has_plain_floats() { 0.0 } else { f64::NAN };
    }

    /// Whether every finite result of the processor's arithmetic is the right one.
    pub fn has_plain_floats(&self) -> bool {
        self.rounding == Rounding::Nearest && !self.refuses_underflow
    }

    /// A result of the processor's arithmetic, if it is finite and floats are plain. One test decides both.
    #[inline(always)]
    pub(crate) fn plain(&self, x: f64) -> Option<f64> {
        (!(x * self.gate).is_nan()).then_some(x)
    }

    /// A result, unless it is of a class that is an error.
    pub(crate) fn check(&self, x: f64) -> Result<f64, Error> {
        match x {
            // The sign of a NaN depends on the processor, and `copysign` could see it.
            _ if x.is_nan() && self.allows_undefined => Ok(f64::NAN),
            _ if x.is_nan() => Err(Error::UNDEFINED),
            _ if x.is_infinite() && !self.allows_overflow => Err(Error::FLOAT_OVERFLOW),
            _ if self.refuses_underflow && x.is_subnormal() => Err(Error::FLOAT_UNDERFLOW),
            _ => Ok(x),
        }
    }

    /// [`check`](Self::check), as a number.
    pub(crate) fn float(&self, x: f64) -> Result<Number, Error> {
        self.check(x).map(Number::Float)
    }

    /// The result of a division by zero.
    pub(crate) fn pole(&self, is_negative: bool) -> Result<Number, Error> {
        let infinity = if is_negative { f64::NEG_INFINITY } else { f64::INFINITY };
        if self.allows_zero_divisor { Ok(Number::Float(infinity)) } else { Err(Error::ZERO_DIVISOR) }
    }

    /// An exact result, or what takes its place if it is a fraction that is too large.
    pub(crate) fn rational(&self, exact: Rational) -> Result<Number, Error> {
        if exact.is_integer() || self.max_rational_size.is_none_or(|bytes| 8 * exact.words() <= bytes) {
            Ok(exact.into())
        } else if self.rounds_large_rationals {
            self.float(self.rounding.rational(&exact))
        } else {
            Err(Error::RationalSize(exact.into()))
        }
    }
}
