//! The representation of numbers, their conversions and their two orders.

use std::borrow::Cow;
use std::cmp::Ordering;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, Sign, UBig};

use crate::{Error, float};

/// A Prolog number. Equality is identity, as for `==/2`: `1` differs from `1.0`, and NaN equals itself.
#[derive(Clone, Debug)]
pub enum Number {
    /// An integer that fits a machine word.
    Int(i64),
    /// Any other integer. `Number::from` chooses between this and `Int`.
    Big(Box<IBig>),
    /// A float.
    Float(f64),
}

/// The arithmetic in which numbers are combined. Of two operands, the later domain wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Domain {
    Integers,
    Floats,
}

impl Number {
    #[inline]
    pub(crate) fn domain(&self) -> Domain {
        match self {
            Number::Int(_) | Number::Big(_) => Domain::Integers,
            Number::Float(_) => Domain::Floats,
        }
    }

    /// Whether it has no bound on its size, so that one operation on it may take long.
    #[inline]
    pub fn is_large(&self) -> bool {
        match self {
            Number::Big(_) => true,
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
            Number::Float(x) => *x < 0.0,
        }
    }

    /// Whether this is `0`, `0.0` or `-0.0`.
    #[inline]
    pub fn is_zero(&self) -> bool {
        match self {
            Number::Int(n) => *n == 0,
            Number::Big(_) => false,
            Number::Float(x) => *x == 0.0,
        }
    }

    pub(crate) fn is_nan(&self) -> bool {
        matches!(self, Number::Float(x) if x.is_nan())
    }

    /// The nearest float, or `float_overflow` for an integer beyond the floats.
    #[inline]
    pub fn to_f64(&self) -> Result<f64, Error> {
        match self {
            Number::Int(n) => Ok(*n as f64),
            Number::Big(n) => float::check(float::nearest(n, 0)),
            Number::Float(x) => Ok(*x),
        }
    }

    /// An integer of either size as a big one, or a type error for a float.
    pub fn to_big(&self) -> Result<Cow<'_, IBig>, Error> {
        match self {
            Number::Int(n) => Ok(Cow::Owned(IBig::from(*n))),
            Number::Big(n) => Ok(Cow::Borrowed(n)),
            Number::Float(_) => Err(Error::expected("integer", self)),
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

    /// Compares exact values, as `</2` and `=:=/2` do: an integer is not first rounded to a float. NaN is unordered.
    #[inline]
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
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
        }
    }

    /// The total order of `compare/3`: NaN first, then by value, with `-0.0` before `0.0` before `0`.
    #[inline]
    pub fn standard_order(&self, other: &Number) -> Ordering {
        match (self.compare(other), self, other) {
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

impl From<IBig> for Number {
    fn from(n: IBig) -> Number {
        i64::try_from(&n).map_or_else(|_| Number::Big(Box::new(n)), Number::Int)
    }
}
