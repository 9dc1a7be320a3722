//! The two power operators, which differ only on a pair of integers.
//!
//! | | `2 ** 3` | `2 ** -1` | `2 ^ 3` | `2 ^ -1` |
//! | --- | --- | --- | --- | --- |
//! | By default | `8` | `0.5` | `8` | type error |
//! | In ISO mode | `8.0` | `0.5` | `8` | type error |

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::number::Domain;
use crate::{Context, Error, Number, float, integer};

/// `base ** exponent`.
pub(crate) fn power(context: &Context, base: &Number, exponent: &Number) -> Result<Number, Error> {
    match base.domain().max(exponent.domain()) {
        Domain::Integers if !context.iso && !is_fraction(base, exponent) => of_integers(context, base, exponent),
        Domain::Integers | Domain::Floats => of_floats(context, base, exponent),
    }
}

/// `base ^ exponent`.
pub(crate) fn caret(context: &Context, base: &Number, exponent: &Number) -> Result<Number, Error> {
    match base.domain().max(exponent.domain()) {
        Domain::Integers if is_fraction(base, exponent) => Err(Error::expected("float", base)),
        Domain::Integers => of_integers(context, base, exponent),
        Domain::Floats => of_floats(context, base, exponent),
    }
}

/// Whether a power of integers lies strictly between two integers.
fn is_fraction(base: &Number, exponent: &Number) -> bool {
    exponent.is_negative() && !matches!(base, Number::Int(-1..=1))
}

fn reject_pole(context: &Context, base: &Number, exponent: &Number) -> Result<(), Error> {
    if base.is_zero() && exponent.is_negative() {
        return Err(if context.iso { Error::UNDEFINED } else { Error::ZERO_DIVISOR });
    }
    Ok(())
}

fn of_floats(context: &Context, base: &Number, exponent: &Number) -> Result<Number, Error> {
    reject_pole(context, base, exponent)?;
    let (x, y) = (base.to_f64()?, exponent.to_f64()?);
    // A large odd exponent becomes even as a float, so the sign is settled from the integer.
    let odd = exponent.is_integer() && exponent.to_big()?.bit(0);
    float::result(if odd { x.powf(y).copysign(x) } else { x.powf(y) })
}

/// A power of integers that is not a fraction.
fn of_integers(context: &Context, base: &Number, exponent: &Number) -> Result<Number, Error> {
    reject_pole(context, base, exponent)?;
    let exponent = exponent.to_big()?;
    match base {
        _ if exponent.is_zero() => Ok(Number::Int(1)),
        Number::Int(-1) if !exponent.bit(0) => Ok(Number::Int(1)),
        Number::Int(-1..=1) => Ok(base.clone()),
        _ => {
            let (base, exponent) = (base.to_big()?, integer::count(&exponent));
            context.admit((log2(&base) * exponent as f64) as usize)?;
            Ok(base.pow(exponent).into())
        }
    }
}

/// The binary logarithm of the magnitude of an integer, however large.
fn log2(n: &IBig) -> f64 {
    let bits = n.bit_len() as i64;
    float::nearest(n, -bits).abs().log2() + bits as f64
}
