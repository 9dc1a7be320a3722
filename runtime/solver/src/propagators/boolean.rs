//! Connectives. Negation is free, as it lives in the literals, so disjunction and parity are enough.

use super::Status;
use crate::{Domains, Failure, Literal, Operand, Outcome, require};

impl Domains {
    /// Whether a literal is true or false, if that is known.
    #[inline(always)]
    pub fn truth(&self, literal: Literal) -> Option<bool> {
        let (min, max) = self.bounds(literal.var);
        (min == max).then_some((min == 1) == literal.positive)
    }

    /// Makes a literal true.
    #[inline(always)]
    pub fn affirm(&mut self, literal: Literal) -> Outcome {
        match self.truth(literal) {
            Some(truth) => require(truth),
            None => {
                self.settle(literal.var, literal.positive.into());
                Ok(())
            }
        }
    }
}

/// One of the literals is true.
#[inline(always)]
pub(super) fn clause(d: &mut Domains, literals: &[Operand]) -> Outcome<Status> {
    let mut open = None;
    for literal in literals.iter().map(|operand| operand.literal()) {
        match d.truth(literal) {
            Some(true) => return Ok(Status::Entailed),
            Some(false) => {}
            None if open.is_some() => return Ok(Status::Waiting),
            None => open = Some(literal),
        }
    }
    d.affirm(open.ok_or(Failure::Inconsistent)?)?;
    Ok(Status::Entailed)
}

/// The first literal is true exactly when one of the others is.
#[inline(always)]
pub(super) fn or(d: &mut Domains, operands: &[Operand]) -> Outcome<Status> {
    let (result, literals) = (operands[0].literal(), &operands[1..]);
    match d.truth(result) {
        Some(true) => return clause(d, literals),
        Some(false) => literals.iter().try_for_each(|operand| d.affirm(!operand.literal()))?,
        None => {
            let mut is_open = false;
            for operand in literals {
                match d.truth(operand.literal()) {
                    Some(true) => return d.affirm(result).map(|()| Status::Entailed),
                    truth => is_open |= truth.is_none(),
                }
            }
            if is_open {
                return Ok(Status::Waiting);
            }
            d.affirm(!result)?;
        }
    }
    Ok(Status::Entailed)
}

/// The sum of the variables is `parity`, modulo 2.
#[inline(always)]
pub(super) fn xor(d: &mut Domains, operands: &[Operand], mut parity: i64) -> Outcome<Status> {
    let mut open = None;
    for operand in operands {
        let (min, max) = d.bounds(operand.var);
        parity ^= min;
        if min != max && open.replace(operand.var).is_some() {
            return Ok(Status::Waiting);
        }
    }
    match open {
        Some(var) => d.settle(var, parity),
        None => require(parity == 0)?,
    }
    Ok(Status::Entailed)
}
