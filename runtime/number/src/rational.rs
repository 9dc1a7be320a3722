//! Rational numbers, and their exact arithmetic.
//!
//! The type is not `dashu_ratio::RBig`, which would reduce a fraction again each time that it is taken from a term.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg};

use dashu_int::ops::{BitTest, DivRem, DivRemEuclid, Gcd, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

use crate::float;

/// A fraction in its lowest terms. It displays as Prolog writes it, as in `1r3`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rational {
    numerator: IBig,
    denominator: UBig,
}

impl Rational {
    /// The quotient of two integers, unless the second is zero.
    pub fn new(numerator: impl Into<IBig>, denominator: impl Into<IBig>) -> Option<Rational> {
        Some(&Rational::from(numerator.into()) * &Rational::from(denominator.into()).reciprocal()?)
    }

    /// A fraction that has been taken apart. The parts have no common factor, and the denominator is not zero.
    #[doc(hidden)]
    pub fn from_lowest_terms(numerator: IBig, denominator: UBig) -> Rational {
        Rational { numerator, denominator }
    }

    /// The numerator, which has the sign.
    pub fn numerator(&self) -> &IBig {
        &self.numerator
    }

    /// The denominator, which is positive.
    pub fn denominator(&self) -> &IBig {
        self.denominator.as_ibig()
    }

    /// Whether the denominator is one.
    pub fn is_integer(&self) -> bool {
        self.denominator.is_one()
    }

    /// The nearest float, which is infinite for a number beyond the floats.
    pub fn to_f64(&self) -> f64 {
        float::ratio(self.numerator(), self.denominator())
    }

    /// The number of machine words in its two parts.
    pub fn words(&self) -> usize {
        self.numerator.as_sign_words().1.len() + self.denominator.as_words().len()
    }

    /// The number of bits in its larger part.
    pub(crate) fn bits(&self) -> usize {
        self.numerator.bit_len().max(self.denominator.bit_len())
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.numerator.sign() == Sign::Negative
    }

    /// The exact value of a float, if it is finite.
    pub(crate) fn of_float(x: f64) -> Option<Rational> {
        let (fraction, exponent) = libm::frexp(float::finite(x)?);
        let significand = libm::ldexp(fraction, f64::MANTISSA_DIGITS as i32) as i64;
        if significand == 0 {
            return Some(IBig::ZERO.into());
        }
        let zeros = significand.trailing_zeros();
        let (odd, scale) = (IBig::from(significand >> zeros), exponent + zeros as i32 - f64::MANTISSA_DIGITS as i32);
        Some(Rational { numerator: odd << scale.max(0) as usize, denominator: UBig::ONE << (-scale).max(0) as usize })
    }

    /// A fraction with small parts that rounds to a finite float: the first convergent of its continued fraction to do
    /// so. A float that is written with few digits is taken to be that decimal.
    pub(crate) fn near_float(x: f64) -> Option<Rational> {
        let exact = Rational::of_float(x)?;
        let text = x.abs().to_string();
        let Some((whole, places)) = text.split_once('.') else { return Some(exact) };
        let digits = [whole, places].concat();
        let mut rest = if digits.trim_start_matches('0').len() <= f64::DIGITS as usize {
            [digits.parse().ok()?, UBig::from(10_u8).pow(places.len())]
        } else {
            [exact.numerator.unsigned_abs(), exact.denominator]
        };
        let (mut before, mut last) = ([UBig::ZERO, UBig::ONE], [UBig::ONE, UBig::ZERO]);
        loop {
            let (term, remainder) = (&rest[0]).div_rem(&rest[1]);
            let next = [0, 1].map(|part| &term * &last[part] + &before[part]);
            if remainder.is_zero() || float::ratio(next[0].as_ibig(), next[1].as_ibig()) == x.abs() {
                let [magnitude, denominator] = next;
                return Some(Rational { numerator: IBig::from_parts((x < 0.0).into(), magnitude), denominator });
            }
            (before, last, rest) = (last, next, [std::mem::take(&mut rest[1]), remainder]);
        }
    }

    /// Compares exactly with a float.
    pub(crate) fn compare_float(&self, x: f64) -> Option<Ordering> {
        Rational::of_float(x).map_or_else(|| 0.0.partial_cmp(&x), |x| Some(self.cmp(&x)))
    }

    /// One divided by it, unless it is zero.
    pub(crate) fn reciprocal(&self) -> Option<Rational> {
        let numerator = IBig::from_parts(self.numerator.sign(), self.denominator.clone());
        (!self.numerator.is_zero()).then(|| Rational { numerator, denominator: (&self.numerator).unsigned_abs() })
    }

    pub(crate) fn pow(&self, exponent: usize) -> Rational {
        Rational { numerator: self.numerator.pow(exponent), denominator: self.denominator.pow(exponent) }
    }

    /// The root of this degree, if it is rational. The degree is odd if the number is negative.
    pub(crate) fn root(&self, degree: usize) -> Option<Rational> {
        let exact = |n: &UBig| Some(n.nth_root_with_exact(degree)).filter(|root| root.1).map(|root| root.0);
        let numerator = IBig::from_parts(self.numerator.sign(), exact(&(&self.numerator).unsigned_abs())?);
        Some(Rational { numerator, denominator: exact(&self.denominator)? })
    }

    pub(crate) fn floor(&self) -> IBig {
        self.numerator().div_rem_euclid(self.denominator()).0
    }

    pub(crate) fn truncate(&self) -> IBig {
        self.numerator() / self.denominator()
    }

    /// The nearest integer, with halves going away from zero.
    pub(crate) fn round(&self) -> IBig {
        ((self.numerator() << 1) + self.numerator.sign() * self.denominator().clone()) / (self.denominator() << 1)
    }

    /// What [`truncate`](Self::truncate) leaves out, of a number that is not an integer.
    pub(crate) fn fraction(&self) -> Rational {
        Rational { numerator: self.numerator() % self.denominator(), denominator: self.denominator.clone() }
    }
}

/// The greatest factor of both parts of a fraction.
fn common_factor(numerator: &IBig, denominator: &UBig) -> UBig {
    numerator.gcd(denominator.as_ibig())
}

// Sums and products cancel first, so that each greatest common divisor is of the smallest operands (Knuth, The Art of
// Computer Programming, 4.5.1).
impl Add for &Rational {
    type Output = Rational;

    fn add(self, other: &Rational) -> Rational {
        let shared = common_factor(self.denominator(), &other.denominator);
        let (left, right) = (&self.denominator / &shared, &other.denominator / &shared);
        let sum = &self.numerator * right.as_ibig() + &other.numerator * left.as_ibig();
        let factor = common_factor(&sum, &shared);
        Rational { numerator: sum / factor.as_ibig(), denominator: left * (&other.denominator / factor) }
    }
}

impl Mul for &Rational {
    type Output = Rational;

    fn mul(self, other: &Rational) -> Rational {
        let cancel = |above: &IBig, below: &UBig| {
            let factor = common_factor(above, below);
            (above / factor.as_ibig(), below / factor)
        };
        let (first, second) =
            (cancel(&self.numerator, &other.denominator), cancel(&other.numerator, &self.denominator));
        Rational { numerator: first.0 * second.0, denominator: first.1 * second.1 }
    }
}

impl Neg for &Rational {
    type Output = Rational;

    fn neg(self) -> Rational {
        Rational { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }
}

impl Ord for Rational {
    fn cmp(&self, other: &Rational) -> Ordering {
        (self.numerator() * other.denominator()).cmp(&(other.numerator() * self.denominator()))
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Rational) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<IBig> for Rational {
    fn from(numerator: IBig) -> Rational {
        Rational { numerator, denominator: UBig::ONE }
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_integer() { self.numerator.fmt(f) } else { write!(f, "{}r{}", self.numerator, self.denominator) }
    }
}
