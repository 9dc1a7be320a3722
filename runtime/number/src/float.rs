//! Floats: exact dealings with integers.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};

use crate::{Error, Flags, Number};

/// 2^63, the first float beyond `i64`.
const WORD_LIMIT: f64 = -(i64::MIN as f64);

/// The least float above zero is 2 to this power.
const LEAST_EXPONENT: i64 = -1074;

/// A result, unless it is infinite or NaN.
#[inline(always)]
#[allow(clippy::eq_op, reason = "the difference is NaN for just those")]
pub(crate) fn finite(x: f64) -> Option<f64> {
    // `is_finite` moves the float to an integer register, and takes twice as many instructions.
    (!(x - x).is_nan()).then_some(x)
}

/// The integer part of a float. One that has none stays as it is, if the flags allow its class.
#[inline]
pub(crate) fn to_integer(flags: &Flags, x: f64) -> Result<Number, Error> {
    if x.abs() < WORD_LIMIT {
        Ok(Number::Int(x as i64))
    } else if x.is_finite() {
        Ok(to_big(x).into())
    } else {
        flags.float(x).or(Err(Error::UNDEFINED))
    }
}

/// The integer part of a finite float.
#[cold]
fn to_big(x: f64) -> IBig {
    // Move the bits below the significand, which are all zero, into a shift.
    let exponent = (x.abs().to_bits() >> 52) as i32 - 1023;
    let shift = (exponent - 52).max(0);
    IBig::from(libm::ldexp(x, -shift) as i64) << shift as usize
}

/// The float nearest to `n * 2^scale`, with ties going to the even one.
#[cold]
pub(crate) fn nearest(n: &IBig, scale: i64) -> f64 {
    // The top 64 bits round as the whole does, provided the last of them records whether anything was dropped.
    let magnitude = n.unsigned_abs();
    let dropped = magnitude.bit_len().saturating_sub(64);
    let inexact = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let top = u64::try_from(magnitude >> dropped).unwrap_or(u64::MAX) | u64::from(inexact);
    let exponent = (scale + dropped as i64).clamp(i32::MIN.into(), i32::MAX.into());
    // A subnormal float has fewer bits, so rounding to the usual number first would round twice.
    let excess = LEAST_EXPONENT - exponent;
    if excess > i64::from(top.checked_ilog2().unwrap_or(0).saturating_sub(52)) {
        let (top, excess) = (u128::from(top), excess.min(66));
        let units = (top + (1 << (excess - 1)) - 1 + (top >> excess & 1)) >> excess;
        return n.sign() * f64::from_bits(units as u64);
    }
    n.sign() * libm::ldexp(top as f64, exponent as i32)
}

/// The quotient of two integers that need not fit floats themselves. The divisor is not zero.
#[cold]
pub(crate) fn ratio(a: &IBig, b: &IBig) -> f64 {
    // Scale so that the quotient has over 64 bits, and append one that says whether there is a remainder.
    let shift = (b.bit_len() + 66).saturating_sub(a.bit_len());
    let (quotient, remainder) = (a.unsigned_abs() << shift).div_rem(b.unsigned_abs());
    let marked = (quotient << 1) + u8::from(!remainder.is_zero());
    nearest(&IBig::from_parts(a.sign() * b.sign(), marked), -(shift as i64) - 1)
}

/// Compares an integer with a float exactly.
#[inline]
pub(crate) fn compare_int(n: i64, x: f64) -> Option<Ordering> {
    // Rounding keeps order, so only a tie needs a second look; and then `x` is whole.
    match (n as f64).partial_cmp(&x)? {
        Ordering::Equal if x == WORD_LIMIT => Some(Ordering::Less),
        Ordering::Equal => Some(n.cmp(&(x as i64))),
        order => Some(order),
    }
}

/// Compares an integer beyond `i64` with a float exactly. Any float that comes near it is whole.
#[cold]
pub(crate) fn compare_big(n: &IBig, x: f64) -> Option<Ordering> {
    if x.is_finite() { Some(n.cmp(&to_big(x))) } else { 0.0.partial_cmp(&x) }
}
