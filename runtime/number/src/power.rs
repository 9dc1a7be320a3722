//! The two power operators, which differ only on a pair of integers.
//!
//! | | `2 ** 3` | `2 ** -1` | `2 ^ 3` | `2 ^ -1` |
//! | --- | --- | --- | --- | --- |
//! | By default | `8` | `0.5` | `8` | type error |
//! | With `prefer_rationals` | `8` | `1r2` | `8` | `1r2` |
//! | In ISO mode | `8.0` | `0.5` | `8` | type error |
//!
//! If an operand is a fraction and neither is a float, the result is exact whenever it is rational.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::number::Domain;
use crate::{Context, Error, Number, Rational, float, integer};

/// `base ** exponent`.
pub(crate) fn power(context: &Context, base: &Number, exponent: &Number) -> Result<Number, Error> {
    let is_inexact = !context.flags.prefers_rationals && (context.iso || is_fraction(base, exponent));
    match base.domain().max(exponent.domain()) {
        Domain::Integers if is_inexact => of_floats(context, base, exponent),
        Domain::Integers | Domain::Rationals | Domain::Floats => caret(context, base, exponent),
    }
}

/// `base ^ exponent`.
pub(crate) fn caret(context: &Context, base: &Number, exponent: &Number) -> Result<Number, Error> {
    match base.domain().max(exponent.domain()) {
        _ if is_pole(base, exponent) => of_floats(context, base, exponent),
        Domain::Integers if !is_fraction(base, exponent) => of_integers(context, base, exponent),
        Domain::Integers if !context.flags.prefers_rationals => Err(Error::expected("float", base)),
        Domain::Integers | Domain::Rationals => of_rationals(context, base, exponent),
        Domain::Floats if context.iso => of_floats(context, base, exponent),
        // SWI-Prolog gives an integer where one operand settles the result.
        Domain::Floats if exponent.is_zero() || matches!(base, Number::Int(1)) => Ok(Number::Int(1)),
        Domain::Floats if matches!(base, Number::Int(0)) && !exponent.is_nan() => Ok(Number::Int(0)),
        Domain::Floats => of_floats(context, base, exponent),
    }
}

/// Whether a power of integers lies strictly between two integers.
fn is_fraction(base: &Number, exponent: &Number) -> bool {
    exponent.is_negative() && !matches!(base, Number::Int(-1..=1))
}

fn is_pole(base: &Number, exponent: &Number) -> bool {
    base.is_zero() && exponent.is_negative()
}

/// Whether a power of a negative number is negative, or none if it is not real.
fn keeps_sign(exponent: &Number) -> Option<bool> {
    match exponent {
        Number::Int(n) => Some(n & 1 == 1),
        Number::Big(n) => Some(n.bit(0)),
        Number::Rational(ratio) => ratio.denominator().bit(0).then(|| ratio.numerator().bit(0)),
        Number::Float(y) => (y.trunc() == *y).then(|| (y % 2.0).abs() == 1.0),
    }
}

fn of_floats(context: &Context, base: &Number, exponent: &Number) -> Result<Number, Error> {
    let (flags, keeps_sign) = (&context.flags, keeps_sign(exponent));
    let (x, y) = (base.to_float(flags)?, exponent.to_float(flags)?);
    // The sign is settled from the exact exponent, as a large odd one becomes even as a float.
    let is_negative = x.is_sign_negative() && keeps_sign == Some(true);
    if is_pole(base, exponent) {
        return if context.iso { flags.float(f64::NAN) } else { flags.pole(is_negative) };
    } else if x < 0.0 && x.is_finite() && keeps_sign.is_none() {
        return flags.float(f64::NAN);
    }
    // Each operand is rounded in the way that moves the result in the direction that is asked for.
    let rounding = flags.rounding().of_magnitude(is_negative);
    let toward = |is_increasing: bool| if is_increasing { rounding } else { rounding.reversed() };
    let x = base.rounded(toward(y > 0.0).of_magnitude(x < 0.0)).abs();
    let magnitude = rounding.bound(x.powf(exponent.rounded(toward(x > 1.0)))).clamp(0.0, f64::INFINITY);
    flags.float(if is_negative { -magnitude } else { magnitude })
}

/// A power of integers that is an integer.
fn of_integers(context: &Context, base: &Number, exponent: &Number) -> Result<Number, Error> {
    Ok(whole_power(context, &*base.to_big()?, &*exponent.to_big()?)?.into())
}

/// `base` to the power of the magnitude of `exponent`.
fn whole_power(context: &Context, base: &IBig, exponent: &IBig) -> Result<IBig, Error> {
    match i8::try_from(base) {
        _ if exponent.is_zero() => Ok(IBig::ONE),
        Ok(-1) if !exponent.bit(0) => Ok(IBig::ONE),
        Ok(-1..=1) => Ok(base.clone()),
        _ => {
            let exponent = integer::count(exponent);
            context.admit((log2(base) * exponent as f64) as usize)?;
            Ok(base.pow(exponent))
        }
    }
}

/// A power of exact numbers that is not a pole.
fn of_rationals(context: &Context, base: &Number, exponent: &Number) -> Result<Number, Error> {
    let (radicand, ratio) = (base.to_rational()?, exponent.to_rational()?);
    context.afford(1, radicand.bits())?;
    let is_real = !base.is_negative() || keeps_sign(exponent).is_some();
    let Some(root) = is_real.then(|| radicand.root(integer::count(ratio.denominator()))).flatten() else {
        return of_floats(context, base, exponent);
    };
    let root = if exponent.is_negative() { root.reciprocal().ok_or(Error::ZERO_DIVISOR)? } else { root };
    let raise = |part: &IBig| whole_power(context, part, ratio.numerator());
    let (numerator, denominator) = (raise(root.numerator())?, raise(root.denominator())?);
    context.flags.rational(Rational::from_lowest_terms(numerator, denominator.into_parts().1))
}

/// The binary logarithm of the magnitude of an integer, however large.
fn log2(n: &IBig) -> f64 {
    let bits = n.bit_len() as i64;
    float::nearest(n, -bits).abs().log2() + bits as f64
}
