//! The representation of numbers, their conversions and their two orders.

use std::borrow::Cow;
use std::cmp::Ordering;

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use crate::{Error, Flags, Rational, Rounding, float};

/// A Prolog number. Equality is identity, as for `==/2`: `1` differs from `1.0`, and NaN equals itself.
#[derive(Clone, Debug)]
pub enum Number {
    /// An integer that fits a machine word.
    Int(i64),
    /// Any other integer. `Number::from` chooses between this and `Int`.
    Big(Box<IBig>),
    /// A rational number that is not an integer. `Number::from` sees to that.
    Rational(Box<Rational>),
    /// A float.
    Float(f64),
}

/// The arithmetic in which numbers are combined. Of two operands, the later domain wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Domain {
    Integers,
    Rationals,
    Floats,
}

impl Number {
    #[inline]
    pub(crate) fn domain(&self) -> Domain {
        match self {
            Number::Int(_) | Number::Big(_) => Domain::Integers,
            Number::Rational(_) => Domain::Rationals,
            Number::Float(_) => Domain::Floats,
        }
    }

    /// Whether it has no bound on its size, so that one operation on it may take long.
    #[inline]
    pub fn is_large(&self) -> bool {
        match self {
            Number::Big(_) | Number::Rational(_) => true,
            Number::Int(_) | Number::Float(_) => false,
        }
    }

    /// Whether this is an integer, of whatever size.
    #[inline]
    pub fn is_integer(&self) -> bool {
        self.domain() == Domain::Integers
    }

    /// Whether this is less than zero, which `-0.0` and NaN are not.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match self {
            Number::Int(n) => *n < 0,
            Number::Big(n) => n.sign() == Sign::Negative,
            Number::Rational(ratio) => ratio.is_negative(),
            Number::Float(x) => *x < 0.0,
        }
    }

    /// Whether this is `0`, `0.0` or `-0.0`.
    #[inline]
    pub fn is_zero(&self) -> bool {
        match self {
            Number::Int(n) => *n == 0,
            Number::Big(_) | Number::Rational(_) => false,
            Number::Float(x) => *x == 0.0,
        }
    }

    pub(crate) fn is_nan(&self) -> bool {
        matches!(self, Number::Float(x) if x.is_nan())
    }

    /// The nearest float, or `float_overflow` for an exact number beyond the floats.
    pub fn to_f64(&self) -> Result<f64, Error> {
        self.to_float(&Flags::default())
    }

    /// An operand of a function of floats.
    #[inline]
    pub(crate) fn to_float(&self, flags: &Flags) -> Result<f64, Error> {
        match *self {
            Number::Float(x) => Ok(x),
            Number::Int(n) if flags.rounding() == Rounding::Nearest => Ok(n as f64),
            Number::Int(_) | Number::Big(_) | Number::Rational(_) => flags.check(self.rounded(flags.rounding())),
        }
    }

    /// The float that stands for it, which may be infinite.
    pub(crate) fn rounded(&self, rounding: Rounding) -> f64 {
        let nearest = match self {
            Number::Int(n) => *n as f64,
            // As in SWI-Prolog, no direction brings an integer back from beyond the last exponent.
            Number::Big(n) if (&**n).unsigned_abs().bit_len() > f64::MAX_EXP as usize => {
                return n.sign() * f64::INFINITY;
            }
            Number::Big(n) => float::nearest(n, 0),
            Number::Rational(ratio) => ratio.to_f64(),
            Number::Float(x) => return *x,
        };
        rounding.correct(nearest, || self.compare_exactly(&Number::Float(nearest)))
    }

    /// An exact number as a fraction, or a type error for a float.
    pub fn to_rational(&self) -> Result<Cow<'_, Rational>, Error> {
        match self {
            Number::Int(_) | Number::Big(_) => Ok(Cow::Owned(self.to_big()?.into_owned().into())),
            Number::Rational(ratio) => Ok(Cow::Borrowed(ratio)),
            Number::Float(_) => Err(Error::expected("rational", self)),
        }
    }

    /// An integer of either size as a big one, or a type error for any other number.
    pub fn to_big(&self) -> Result<Cow<'_, IBig>, Error> {
        match self {
            Number::Int(n) => Ok(Cow::Owned(IBig::from(*n))),
            Number::Big(n) => Ok(Cow::Borrowed(n)),
            Number::Rational(_) | Number::Float(_) => Err(Error::expected("integer", self)),
        }
    }

    /// An operand that must be an integer of at least zero.
    pub(crate) fn to_natural(&self) -> Result<UBig, Error> {
        let n = self.to_big()?;
        if self.is_negative() { Err(Error::outside("not_less_than_zero", self)) } else { Ok((&*n).unsigned_abs()) }
    }

    /// An operand that must be an integer of at least one.
    pub(crate) fn to_positive(&self) -> Result<UBig, Error> {
        let n = self.to_big()?;
        if *n < IBig::ONE { Err(Error::outside("not_less_than_one", self)) } else { Ok((&*n).unsigned_abs()) }
    }

    /// Compares as `</2` and `=:=/2` do. NaN is unordered. An integer is compared with a float exactly, but a fraction
    /// equals the finite float that is nearest to it, so that `X =:= rationalize(X)` holds.
    #[inline]
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        self.compare_by(
            other,
            |ratio, x| if x.is_finite() { ratio.to_f64().partial_cmp(&x) } else { ratio.compare_float(x) },
        )
    }

    /// Compares exact values. NaN is unordered.
    #[inline]
    pub(crate) fn compare_exactly(&self, other: &Number) -> Option<Ordering> {
        self.compare_by(other, Rational::compare_float)
    }

    #[inline]
    fn compare_by(&self, other: &Number, mixed: fn(&Rational, f64) -> Option<Ordering>) -> Option<Ordering> {
        use Number::{Big, Float, Int};
        let beyond_words = |n: &Number| if n.is_negative() { Ordering::Less } else { Ordering::Greater };
        match (self, other) {
            (Int(a), Int(b)) => Some(a.cmp(b)),
            (Float(a), Float(b)) => a.partial_cmp(b),
            (Int(a), Float(b)) => float::compare_int(*a, *b),
            (Float(a), Int(b)) => float::compare_int(*b, *a).map(Ordering::reverse),
            (Big(a), Big(b)) => Some(a.cmp(b)),
            (Big(_), Int(_)) => Some(beyond_words(self)),
            (Int(_), Big(_)) => Some(beyond_words(other).reverse()),
            (Big(a), Float(b)) => float::compare_big(a, *b),
            (Float(a), Big(b)) => float::compare_big(b, *a).map(Ordering::reverse),
            (Number::Rational(a), Float(b)) => mixed(a, *b),
            (Float(a), Number::Rational(b)) => mixed(b, *a).map(Ordering::reverse),
            (Number::Rational(_), _) | (_, Number::Rational(_)) => self.compare_fractions(other),
        }
    }

    #[cold]
    fn compare_fractions(&self, other: &Number) -> Option<Ordering> {
        Some(self.to_rational().ok()?.cmp(&other.to_rational().ok()?))
    }

    /// The total order of `compare/3`: NaN first, then by value, with `-0.0` before `0.0` before `0`.
    #[inline]
    pub fn standard_order(&self, other: &Number) -> Ordering {
        match (self.compare_exactly(other), self, other) {
            (None, ..) => other.is_nan().cmp(&self.is_nan()),
            (Some(Ordering::Equal), Number::Float(a), Number::Float(b)) => a.total_cmp(b),
            (Some(order), ..) => order.then(other.domain().cmp(&self.domain())),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        self.standard_order(other).is_eq()
    }
}

impl Eq for Number {}

impl From<i64> for Number {
    #[inline]
    fn from(n: i64) -> Number {
        Number::Int(n)
    }
}

impl From<f64> for Number {
    #[inline]
    fn from(x: f64) -> Number {
        Number::Float(x)
    }
}

impl From<Rational> for Number {
    fn from(ratio: Rational) -> Number {
        if ratio.is_integer() { ratio.numerator().clone().into() } else { Number::Rational(Box::new(ratio)) }
    }
}

impl From<IBig> for Number {
    fn from(n: IBig) -> Number {
        i64::try_from(&n).map_or_else(|_| Number::Big(Box::new(n)), Number::Int)
    }
}
