//! Integer algorithms, on machine words and on unbounded integers.
//!
//! The word versions give `None` on overflow or error. The unbounded ones weigh a result before making it.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::{Context, Error};

/// The remainder that has the sign of the divisor.
#[inline(always)]
pub(crate) fn word_mod(a: i64, b: i64) -> Option<i64> {
    let remainder = a.checked_rem(b)?;
    Some(if remainder != 0 && (remainder ^ b) < 0 { remainder + b } else { remainder })
}

/// The quotient rounded down.
#[inline(always)]
pub(crate) fn word_div(a: i64, b: i64) -> Option<i64> {
    let (quotient, remainder) = (a.checked_div(b)?, a.checked_rem(b)?);
    Some(quotient - i64::from(remainder != 0 && (remainder ^ b) < 0))
}

#[inline(always)]
pub(crate) fn word_shift_left(a: i64, count: i64) -> Option<i64> {
    (0..64).contains(&count).then(|| a << count).filter(|shifted| shifted >> count == a)
}

#[inline]
pub(crate) fn word_gcd(a: i64, b: i64) -> Option<i64> {
    if a == 0 || b == 0 { (a | b).checked_abs() } else { a.unsigned_abs().gcd(b.unsigned_abs()).try_into().ok() }
}

#[inline]
pub(crate) fn word_lcm(a: i64, b: i64) -> Option<i64> {
    a.checked_div(word_gcd(a, b)?)?.checked_mul(b)?.checked_abs()
}

/// The magnitude of a count or an index, saturated.
pub(crate) fn count(n: &IBig) -> usize {
    usize::try_from(n.unsigned_abs()).unwrap_or(usize::MAX)
}

/// An integer that is about to be divided by.
pub(crate) fn divisor(n: &IBig) -> Result<&IBig, Error> {
    if n.is_zero() { Err(Error::ZERO_DIVISOR) } else { Ok(n) }
}

/// The quotient rounded down, and the remainder that goes with it.
pub(crate) fn div_mod(a: &IBig, b: &IBig) -> Result<(IBig, IBig), Error> {
    let (quotient, remainder) = a.div_rem(divisor(b)?);
    let rounded_up = !remainder.is_zero() && remainder.sign() != b.sign();
    Ok(if rounded_up { (quotient - IBig::ONE, remainder + b) } else { (quotient, remainder) })
}

pub(crate) fn multiply(context: &Context, a: &IBig, b: &IBig) -> Result<IBig, Error> {
    context.admit(a.bit_len() + b.bit_len())?;
    Ok(a * b)
}

/// `a * 2^places`, rounded down.
pub(crate) fn shift(context: &Context, a: &IBig, places: &IBig) -> Result<IBig, Error> {
    if a.is_zero() {
        Ok(IBig::ZERO)
    } else if *places >= IBig::ZERO {
        context.admit(a.bit_len().saturating_add(count(places)))?;
        Ok(a << count(places))
    } else {
        Ok(a >> count(places))
    }
}

pub(crate) fn gcd(a: &IBig, b: &IBig) -> IBig {
    if a.is_zero() || b.is_zero() { (a + b).unsigned_abs().into() } else { a.gcd(b).into() }
}

pub(crate) fn lcm(context: &Context, a: &IBig, b: &IBig) -> Result<IBig, Error> {
    if a.is_zero() {
        return Ok(IBig::ZERO);
    }
    Ok(multiply(context, &(a / gcd(a, b)), b)?.unsigned_abs().into())
}

/// `base^exponent mod modulus`, for a modulus that is not zero.
pub(crate) fn pow_mod(base: UBig, exponent: &UBig, modulus: UBig) -> UBig {
    ConstDivisor::new(modulus).reduce(base).pow(exponent).residue()
}
