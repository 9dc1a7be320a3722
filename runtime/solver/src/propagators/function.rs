//! `z = f(x, y)` for the functions that are not linear. Each narrows bounds as well as it can, and all are decided by
//! evaluation once `x` and `y` are known.

use ferrolog_number::{Binary, Unary};

use super::interval::{Interval, UNBOUNDED, floor_div, times};
use super::{Status, power};
use crate::{Domains, Function, INFINITY, Outcome, Var, require};

/// A product of bounds up to this fits a word.
const SMALL_FACTOR: i64 = 1 << 29;

#[inline(never)]
pub(super) fn apply(d: &mut Domains, function: Function, [x, y, z]: [Var; 3]) -> Outcome<Status> {
    if d.is_known(x)
        && d.is_known(y)
        && let (Some(a), Some(b)) = (d.number(x), d.number(y))
    {
        d.assign(z, &function.apply(&a, &b)?)?;
        return Ok(Status::Entailed);
    }
    match function {
        Function::Binary(Binary::Mul) => return product(d, x, y, z),
        Function::Binary(Binary::Caret) => return power::power(d, x, y, z),
        Function::Binary(Binary::IntDivide) => quotient(d, x, y, z, Rounding::ToZero)?,
        Function::Binary(Binary::Div) => quotient(d, x, y, z, Rounding::Down)?,
        Function::Binary(Binary::Rem) => remainder(d, x, y, z, Rounding::ToZero)?,
        Function::Binary(Binary::Mod) => remainder(d, x, y, z, Rounding::Down)?,
        Function::Binary(Binary::Max) => extremum(d, x, y, z, 1)?,
        Function::Binary(Binary::Min) => extremum(d, x, y, z, -1)?,
        Function::Unary(Unary::Abs) => {
            let was_known = d.value(z).is_some();
            absolute(d, x, z)?;
            return Ok(Status::entailed_if(was_known));
        }
        _ => {}
    }
    Ok(Status::Waiting)
}

fn product(d: &mut Domains, x: Var, y: Var, z: Var) -> Outcome<Status> {
    if d.value(x) == Some(0) || d.value(y) == Some(0) {
        return d.fix(z, 0).map(|()| Status::Entailed);
    }
    let is_small = |var| d.min(var) >= 0 && d.max(var) <= SMALL_FACTOR;
    if is_small(x) && is_small(y) {
        d.narrow(z, d.min(x) * d.min(y), d.max(x) * d.max(y))?;
        for (factor, other) in [(x, y), (y, x)] {
            let ((min, max), (least, most), (low, high)) = (d.bounds(factor), d.bounds(other), d.bounds(z));
            if min * most < low {
                d.set_min(factor, (low as u64).div_ceil(most.max(1) as u64) as i64)?;
            }
            if max * least > high {
                d.set_max(factor, high / least)?;
            }
        }
        return Ok(Status::Waiting);
    }
    Interval::of(d, x).combine(Interval::of(d, y), times).confine(d, z)?;
    for (factor, other) in [(x, y), (y, x)] {
        if !d.contains(z, 0) {
            d.remove(other, 0)?;
        } else if d.contains(other, 0) {
            continue;
        }
        if let (Some(total), Some(divisor)) = (d.number(z), d.number(other)) {
            d.assign(factor, &Function::Binary(Binary::IntDivide).apply(&total, &divisor)?)?;
        }
        let total = Interval::of(d, z);
        let quotients = Interval::of(d, other).signed_parts().map(|divisor| {
            Interval::new(total.combine(divisor, |a, b| -floor_div(-a, b)).low, total.combine(divisor, floor_div).high)
        });
        quotients.fold(Interval::EMPTY, Interval::hull).confine(d, factor)?;
    }
    Ok(Status::Waiting)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rounding {
    ToZero,
    Down,
}

impl Rounding {
    fn divide(self, a: i128, b: i128) -> i128 {
        if self == Rounding::Down { floor_div(a, b) } else { a / b }
    }

    /// What a division can leave: less than the divisor, with the sign of the dividend or of the divisor.
    fn remainders(self, x: Interval, y: Interval) -> Interval {
        let most = y.magnitude() - 1;
        match self {
            Rounding::ToZero => Interval::new(x.low.clamp(-most, 0), x.high.clamp(0, most)),
            Rounding::Down => Interval::new(
                (y.low + 1).max(if x.high <= 0 { x.low } else { -UNBOUNDED }).min(0),
                (y.high - 1).min(if x.low >= 0 { x.high } else { UNBOUNDED }).max(0),
            ),
        }
    }
}

fn quotient(d: &mut Domains, x: Var, y: Var, z: Var, rounding: Rounding) -> Outcome {
    d.remove(y, 0)?;
    let (dividend, divisor) = (Interval::of(d, x), Interval::of(d, y));
    let quotients = divisor.signed_parts().map(|part| dividend.combine(part, |a, b| rounding.divide(a, b)));
    quotients.fold(Interval::EMPTY, Interval::hull).confine(d, z)?;
    let dividends = divisor.signed_parts().map(|part| {
        // The remainder is bounded by the divisor, so the two are taken together: x = z * y + r.
        let sign = part.low.signum();
        let (below, above) = match rounding {
            Rounding::Down => (sign < 0, sign > 0),
            Rounding::ToZero => (dividend.low < 0, dividend.high > 0),
        };
        let end = |reach: i128| Interval::of(d, z).combine(part, |z, y| times(z + reach * sign, y) - reach);
        Interval::new(end(-i128::from(below)).low, end(above.into()).high)
    });
    dividends.fold(Interval::EMPTY, Interval::hull).confine(d, x)?;
    // A divisor beyond the dividend gives 0, or -1 if the quotient is rounded down. Any other quotient bounds it.
    let Interval { low, high } = Interval::of(d, z);
    let least = low.max(-high - i128::from(rounding == Rounding::Down));
    if least > 0 && d.is_bounded(x) {
        let most = Interval::of(d, x).magnitude() / least;
        Interval::new(-most, most).confine(d, y)?;
    }
    Ok(())
}

fn remainder(d: &mut Domains, x: Var, y: Var, z: Var, rounding: Rounding) -> Outcome {
    // A remainder is nearer to zero than its divisor. Bounds would find that out one value at a time.
    require(y != z)?;
    d.remove(y, 0)?;
    rounding.remainders(Interval::of(d, x), Interval::of(d, y)).confine(d, z)?;
    let left = Interval::of(d, z);
    let least = left.low.max(-left.high).clamp(0, (INFINITY - 1).into());
    if least > 0 {
        d.remove_wide(y, -least as i64, least as i64)?;
        let signed = if rounding == Rounding::Down { y } else { x };
        if left.low > 0 { d.set_min(signed, least as i64)? } else { d.set_max(signed, -least as i64)? }
    }
    let Some(divisor) = d.value(y).map(i128::from) else {
        // A divisor beyond the dividend leaves the dividend, or if it is rounded down perhaps their sum.
        if d.is_bounded(x) && d.is_bounded(z) && !d.intersect(x, z) {
            let most = Interval::of(d, x).magnitude() + if rounding == Rounding::Down { left.magnitude() } else { 0 };
            Interval::new(-most, most).confine(d, y)?;
        }
        return Ok(());
    };
    let Interval { low, high } = Interval::of(d, x);
    let period = rounding.divide(low, divisor);
    if d.is_bounded(x) && period == rounding.divide(high, divisor) {
        let start = period * divisor;
        Interval::new(low - start, high - start).confine(d, z)?;
        return Interval::new(left.low + start, left.high + start).confine(d, x);
    }
    let Some(left) = d.value(z).map(i128::from) else { return Ok(()) };
    let (up, down) = ((left - low).rem_euclid(divisor), (high - left).rem_euclid(divisor));
    Interval::new(low + up, high - down).confine(d, x)
}

/// `sign * z = max(sign * x, sign * y)`.
fn extremum(d: &mut Domains, x: Var, y: Var, z: Var, sign: i128) -> Outcome {
    let turn = |it: Interval| if sign > 0 { it } else { Interval::new(-it.high, -it.low) };
    let (a, b) = (turn(Interval::of(d, x)), turn(Interval::of(d, y)));
    turn(Interval::new(a.low.max(b.low), a.high.max(b.high))).confine(d, z)?;
    let result = turn(Interval::of(d, z));
    for (var, other) in [(x, b), (y, a)] {
        let low = if other.high < result.low { result.low } else { -UNBOUNDED };
        turn(Interval::new(low, result.high)).confine(d, var)?;
    }
    Ok(())
}

/// Holes are passed on in both directions.
fn absolute(d: &mut Domains, x: Var, z: Var) -> Outcome {
    d.set_min(z, 0)?;
    let mut from = 0;
    while let Some((low, high)) = d.next_range(z, from) {
        d.remove_range(x, from, low - 1)?;
        d.remove_range(x, 1 - low, -from)?;
        from = high + 1;
    }
    d.narrow(x, 1 - from, from - 1)?;
    // A value stays if it or its negation is in the domain of `x`. Each gap below zero is laid over the other side.
    let mut gap = -INFINITY;
    while gap <= 0 {
        let (low, high) = d.next_range(x, gap).unwrap_or((1, 1));
        keep_shared(d, z, x, (1 - low).max(0), -gap)?;
        gap = high + 1;
    }
    Ok(())
}

/// Removes from `z` those of the values from `low` to `high` that `x` lacks.
fn keep_shared(d: &mut Domains, z: Var, x: Var, mut low: i64, high: i64) -> Outcome {
    while low <= high {
        let (start, end) = d.next_range(x, low).unwrap_or((high + 1, high));
        d.remove_range(z, low, high.min(start - 1))?;
        low = end + 1;
    }
    Ok(())
}
