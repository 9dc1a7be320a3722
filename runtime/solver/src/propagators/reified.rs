//! Constraints whose truth is a literal, the first operand.

use super::Status;
use super::linear::{self, Residue};
use crate::{Domains, Literal, Operand, Outcome, Set};

/// Settles the literal if the truth is known.
#[inline(always)]
pub(crate) fn decide(d: &mut Domains, literal: Literal, truth: Option<bool>) -> Outcome<Status> {
    let Some(truth) = truth else { return Ok(Status::Waiting) };
    d.affirm(if truth { literal } else { !literal })?;
    Ok(Status::Entailed)
}

/// `literal ⇔ ±x = constant`.
#[inline(always)]
pub(super) fn is_value(d: &mut Domains, [literal, x]: &[Operand; 2], constant: i64) -> Outcome<Status> {
    let (literal, value) = (literal.literal(), x.coefficient * constant);
    match d.truth(literal) {
        Some(true) => d.fix(x.var, value)?,
        Some(false) => d.remove(x.var, value)?,
        None if !d.contains(x.var, value) => d.affirm(!literal)?,
        None if d.min(x.var) == d.max(x.var) => d.affirm(literal)?,
        None => return Ok(Status::Waiting),
    }
    Ok(Status::Entailed)
}

/// `literal ⇔ terms = constant`.
pub(super) fn equal(d: &mut Domains, operands: &[Operand], constant: i64) -> Outcome<Status> {
    let (literal, terms) = (operands[0].literal(), &operands[1..]);
    if d.truth(literal).is_some() {
        return Ok(Status::Simpler);
    }
    let truth = match linear::residue(d, terms, constant) {
        Residue::Decided(truth) => Some(truth),
        Residue::Requires(var, value) => (!d.contains(var, value)).then_some(false),
        Residue::Open => match terms {
            [x, y] if constant == 0 && x.coefficient == -y.coefficient => (!d.intersect(x.var, y.var)).then_some(false),
            _ => {
                let (least, greatest, _) = linear::extent(d, terms);
                (constant < least || greatest < constant).then_some(false)
            }
        },
    };
    decide(d, literal, truth)
}

/// `literal ⇔ terms ≤ constant`.
pub(super) fn at_most(d: &mut Domains, operands: &[Operand], constant: i64) -> Outcome<Status> {
    let (literal, terms) = (operands[0].literal(), &operands[1..]);
    match d.truth(literal) {
        Some(true) => linear::at_most(d, terms, 1, constant),
        Some(false) => linear::at_most(d, terms, -1, -constant - 1),
        None => {
            let (least, greatest, _) = linear::extent(d, terms);
            decide(d, literal, (greatest <= constant || constant < least).then_some(greatest <= constant))
        }
    }
}

/// `literal ⇔ x ∈ set`.
pub(super) fn member(d: &mut Domains, [literal, x]: &[Operand; 2], set: &Set) -> Outcome<Status> {
    let literal = literal.literal();
    match d.truth(literal) {
        Some(true) => d.restrict(x.var, set)?,
        Some(false) => set.ranges().iter().try_for_each(|&(low, high)| d.remove_range(x.var, low, high))?,
        None if d.ranges(x.var).all(|(low, high)| set.covers(low, high)) => d.affirm(literal)?,
        None if !d.ranges(x.var).any(|(low, high)| set.meets(low, high)) => d.affirm(!literal)?,
        None => return Ok(Status::Waiting),
    }
    Ok(Status::Entailed)
}
