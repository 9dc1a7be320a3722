//! Sums whose variables are unbounded, or that might overflow a word. They give way to those of `linear` when they can.

use ferrolog_number::{IBig, Number};

use super::Status;
use super::interval::{Interval, UNBOUNDED};
use super::reified::decide;
use crate::domains::clamp;
use crate::{Domains, INFINITY, Operand, Outcome, Relation, require};

/// Whether the variables are bounded, and no partial sum or difference of two can overflow.
#[inline]
pub(crate) fn fits_words(d: &Domains, terms: &[Operand], constant: i64) -> bool {
    let mut total = u128::from(constant.unsigned_abs());
    for term in terms {
        let (min, max) = d.bounds(term.var);
        let magnitude = max.max(-min);
        if magnitude == INFINITY {
            return false;
        }
        total += u128::from(term.coefficient.unsigned_abs()) * u128::from(magnitude as u64);
    }
    total < 1 << 61
}

/// The least value of `sign * term`, if it has one.
fn least(d: &Domains, term: &Operand, sign: i64) -> Option<i128> {
    let (coefficient, Interval { low, high }) = (i128::from(sign * term.coefficient), Interval::of(d, term.var));
    let bound = if coefficient > 0 { low } else { high };
    (bound.abs() < UNBOUNDED).then(|| coefficient * bound)
}

fn least_sum(d: &Domains, terms: &[Operand], sign: i64) -> Option<i128> {
    terms.iter().map(|term| least(d, term, sign)).sum()
}

/// `sign * terms ≤ sign * constant`.
fn at_most(d: &mut Domains, terms: &[Operand], sign: i64, constant: i64) -> Outcome {
    let unbounded = terms.iter().filter(|term| least(d, term, sign).is_none()).count();
    let slack = i128::from(sign * constant) - terms.iter().filter_map(|term| least(d, term, sign)).sum::<i128>();
    require(unbounded > 0 || slack >= 0)?;
    for term in terms {
        let own = least(d, term, sign);
        if unbounded == usize::from(own.is_none()) {
            let (most, factor) = (slack + own.unwrap_or(0), term.coefficient.abs());
            let bound = if factor == 1 { most } else { most.div_euclid(factor.into()) };
            match sign * term.coefficient > 0 {
                true => d.narrow_wide(term.var, -UNBOUNDED, bound)?,
                false => d.narrow_wide(term.var, -bound, UNBOUNDED)?,
            }
        }
    }
    Ok(())
}

/// If at most one variable is unknown: its term, and what is left of the constant when the others are taken off.
fn remainder(d: &Domains, terms: &[Operand], constant: i64) -> Option<(Option<Operand>, IBig)> {
    let mut unknown = terms.iter().filter(|term| !d.is_known(term.var)).copied();
    let (only, None) = (unknown.next(), unknown.next()) else { return None };
    let known = terms.iter().filter_map(|term| Some(d.number(term.var)?.to_big().ok()?.as_ref() * term.coefficient));
    Some((only, known.fold(constant.into(), |left: IBig, product| left - product)))
}

/// The value that makes a term equal to `total`.
fn solve(term: Operand, total: &IBig) -> Option<Number> {
    (total % term.coefficient == 0).then(|| (total / term.coefficient).into())
}

/// Whether the relation holds, if the domains settle that.
fn truth(d: &Domains, terms: &[Operand], relation: Relation, constant: i64) -> Option<bool> {
    let equality = |is_equal: bool| Some(is_equal == (relation == Relation::Equal));
    match remainder(d, terms, constant) {
        Some((None, left)) => return Some(relation.holds(&IBig::ZERO, &left)),
        Some((Some(term), left))
            if relation != Relation::AtMost
                && solve(term, &left).is_none_or(|value| !d.contains(term.var, clamp(&value))) =>
        {
            return equality(false);
        }
        _ => {}
    }
    let constant = i128::from(constant);
    let is_above = least_sum(d, terms, 1).is_some_and(|least| least > constant);
    let greatest = least_sum(d, terms, -1).map_or(i128::MAX, |least| -least);
    match relation {
        Relation::AtMost => (is_above || greatest <= constant).then_some(!is_above),
        _ if is_above || greatest < constant => equality(false),
        _ => None,
    }
}

/// Narrows `x` by `±x ± y = constant`. Recursion over an unknown count makes long chains of these.
#[inline(always)]
fn offset(d: &mut Domains, x: &Operand, y: &Operand, constant: i64) -> Outcome {
    let (Interval { low, high }, shift) = (Interval::of(d, y.var), i128::from(x.coefficient * constant));
    match x.coefficient == y.coefficient {
        true => d.narrow_wide(x.var, shift - high, shift - low),
        false => d.narrow_wide(x.var, low + shift, high + shift),
    }
}

/// `terms relation constant`.
#[inline(never)]
pub(super) fn linear(d: &mut Domains, terms: &[Operand], relation: Relation, constant: i64) -> Outcome<Status> {
    let is_open_unit = |term: &Operand| term.coefficient.abs() == 1 && d.min(term.var) < d.max(term.var);
    if let ([x, y], Relation::Equal) = (terms, relation)
        && terms.iter().all(is_open_unit)
    {
        offset(d, x, y, constant)?;
        offset(d, y, x, constant)?;
        return Ok(if fits_words(d, terms, constant) { Status::Simpler } else { Status::Waiting });
    }
    if let Some((Some(term), left)) = remainder(d, terms, constant) {
        match (relation, solve(term, &left)) {
            (Relation::Equal, Some(value)) => d.assign(term.var, &value)?,
            (Relation::Unequal, Some(Number::Int(value))) if value.unsigned_abs() < INFINITY as u64 => {
                d.remove(term.var, value)?;
            }
            (Relation::AtMost, _) => {
                let factor = term.coefficient.abs();
                let floor = &left / factor - i64::from(&left % factor < 0);
                let bound = clamp(&floor.into());
                if term.coefficient > 0 {
                    d.set_max(term.var, bound)?
                } else {
                    d.set_min(term.var, -bound)?
                }
                if bound.abs() < INFINITY {
                    return Ok(Status::Entailed);
                }
            }
            _ => {}
        }
    } else if relation != Relation::Unequal {
        at_most(d, terms, 1, constant)?;
        if relation == Relation::Equal {
            at_most(d, terms, -1, constant)?;
        }
    }
    if fits_words(d, terms, constant) {
        return Ok(Status::Simpler);
    }
    truth(d, terms, relation, constant).map_or(Ok(Status::Waiting), |truth| require(truth).map(|()| Status::Entailed))
}

/// `literal ⇔ terms relation constant`, where the literal is the first operand.
#[inline(never)]
pub(super) fn reified(d: &mut Domains, operands: &[Operand], relation: Relation, constant: i64) -> Outcome<Status> {
    let (literal, terms) = (operands[0].literal(), &operands[1..]);
    if d.truth(literal).is_some() || fits_words(d, terms, constant) {
        return Ok(Status::Simpler);
    }
    decide(d, literal, truth(d, terms, relation, constant))
}
