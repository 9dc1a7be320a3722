//! `z = x ^ y`. A negative exponent has an integer value only for a base of 1 or -1.

use super::Status;
use super::interval::{Interval, UNBOUNDED, times};
use crate::{Domains, INFINITY, Outcome, Var};

/// Beyond this exponent, every power of a base other than -1, 0 and 1 is unbounded.
const MAX_EXPONENT: i128 = 128;

/// `base ^ exponent`, for operands that are not negative.
fn raise(base: i128, exponent: i128) -> i128 {
    (0..exponent.min(MAX_EXPONENT)).fold(1, |power, _| times(power, base))
}

/// The greatest integer whose power is at most `limit`, which is not negative, for a positive exponent.
fn root(limit: i128, exponent: i128) -> i128 {
    if limit >= UNBOUNDED || exponent == 1 {
        return limit;
    } else if exponent == 2 {
        return (limit as u64).isqrt().into();
    }
    let estimate = (limit as f64).powf(1.0 / exponent as f64) as i128;
    (0..=estimate + 1).rev().find(|&base| raise(base, exponent) <= limit).unwrap_or(0)
}

/// The least integer that is not negative and whose power is at least `limit`.
fn root_up(limit: i128, exponent: i128) -> i128 {
    if limit <= 0 { 0 } else { root(limit - 1, exponent) + 1 }
}

/// The square of a base up to this is a float, and so is its root, rounded down.
const SMALL_BASE: i64 = 1 << 26;

/// Whether [`square`] applies.
pub(crate) fn is_small_square(d: &Domains, x: Var, y: Var, z: Var) -> bool {
    d.value(y) == Some(2) && d.min(x) >= 0 && d.max(x) <= SMALL_BASE && x != z
}

/// `z = x ^ 2`, for a small base that is not negative.
pub(super) fn square(d: &mut Domains, x: Var, z: Var) -> Outcome<Status> {
    let root = |value: i64| (value as f64).sqrt() as i64;
    loop {
        let (min, max) = d.bounds(x);
        d.narrow(z, min * min, max * max)?;
        let (low, high) = d.bounds(z);
        if (low, high) == (min * min, max * max) {
            return Ok(Status::entailed_if(min == max));
        }
        let least = if low > min * min { root(low - 1) + 1 } else { min };
        d.narrow(x, least, if high < max * max { root(high) } else { max })?;
    }
}

pub(super) fn power(d: &mut Domains, x: Var, y: Var, z: Var) -> Outcome<Status> {
    if d.value(x) == Some(1) || d.value(y) == Some(0) {
        return d.fix(z, 1).map(|()| Status::Entailed);
    }
    if is_small_square(d, x, y, z) {
        return Ok(Status::Simpler);
    }
    if d.max(y) < 0 {
        for var in [x, z] {
            d.keep_ranges(var, &[(-1, -1), (1, 1)])?;
        }
        return Ok(Status::Waiting);
    }
    if !d.contains(x, 1) && !d.contains(x, -1) {
        d.set_min(y, 0)?;
    }
    match d.value(y).map(i128::from) {
        Some(0) => d.fix(z, 1)?,
        Some(exponent) if exponent % 2 == 1 => odd_power(d, x, exponent, z)?,
        Some(exponent) => {
            let was_known = d.value(z).is_some();
            even_power(d, x, exponent, z)?;
            return Ok(Status::entailed_if(was_known));
        }
        None => unknown_exponent(d, x, y, z)?,
    }
    Ok(Status::Waiting)
}

fn odd_power(d: &mut Domains, x: Var, exponent: i128, z: Var) -> Outcome {
    let signed = |base: i128| base.signum() * raise(base.abs(), exponent);
    let base = Interval::of(d, x);
    Interval::new(signed(base.low), signed(base.high)).confine(d, z)?;
    let floor = |limit: i128| if limit >= 0 { root(limit, exponent) } else { -root_up(-limit, exponent) };
    let result = Interval::of(d, z);
    Interval::new(-floor(-result.low), floor(result.high)).confine(d, x)
}

fn even_power(d: &mut Domains, x: Var, exponent: i128, z: Var) -> Outcome {
    let base = Interval::of(d, x);
    let nearest = base.low.max(-base.high).max(0);
    d.set_min(z, 0)?;
    Interval::new(raise(nearest, exponent), raise(base.magnitude(), exponent)).confine(d, z)?;
    let result = Interval::of(d, z);
    let (least, most) = (root_up(result.low, exponent), root(result.high, exponent));
    Interval::new(-most, most).confine(d, x)?;
    d.remove_range(x, 1 - least as i64, least as i64 - 1)
}

fn unknown_exponent(d: &mut Domains, x: Var, y: Var, z: Var) -> Outcome {
    let (base, exponent) = (Interval::of(d, x), Interval::of(d, y));
    let most = raise(base.magnitude().max(1), exponent.high);
    let least = match base.low {
        ..0 => -most,
        0 => 0,
        low => raise(low, exponent.low.max(0)),
    };
    Interval::new(least, most).confine(d, z)?;
    let result = Interval::of(d, z);
    if exponent.low >= 1 {
        let most = root(result.magnitude(), exponent.low);
        Interval::new(-most, most).confine(d, x)?;
    }
    let nearest = base.low.max(-base.high);
    if nearest >= 2 && result.magnitude() < INFINITY.into() {
        d.set_max(y, result.magnitude().checked_ilog(nearest).map_or(-1, i64::from))?;
    }
    if base.magnitude() >= 2 && result.low >= 2 {
        d.set_min(y, i64::from((result.low - 1).ilog(base.magnitude())) + 1)?;
    }
    Ok(())
}
