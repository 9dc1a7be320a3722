//! How often a value occurs among the operands after the first.

use super::Status;
use crate::{Domains, Operand, Outcome, Var, require};

fn certain(d: &Domains, items: &[Operand], value: i64) -> i64 {
    items.iter().filter(|item| d.bounds(item.var) == (value, value)).count() as i64
}

/// Takes the value from the items that are not known yet.
fn exclude(d: &mut Domains, items: &[Operand], value: i64) -> Outcome {
    for item in items {
        if d.min(item.var) != d.max(item.var) {
            d.remove(item.var, value)?;
        }
    }
    Ok(())
}

/// The first operand is the number of occurrences.
#[inline(never)]
pub(super) fn count(d: &mut Domains, operands: &[Operand], value: i64) -> Outcome<Status> {
    let (count, items) = (operands[0].var, &operands[1..]);
    let least = certain(d, items, value);
    let most = items.iter().filter(|item| d.contains(item.var, value)).count() as i64;
    let before = d.bounds(count);
    d.narrow(count, least, most)?;
    if least == most {
        return Ok(Status::Entailed);
    } else if d.bounds(count) != before {
        // The count may be one of the items, so they are counted again when this change wakes the propagator.
    } else if d.max(count) == least {
        exclude(d, items, value)?;
    } else if d.min(count) == most {
        for item in items {
            if d.contains(item.var, value) {
                d.fix(item.var, value)?;
            }
        }
    }
    Ok(Status::Waiting)
}

/// The first operand is known, and is the most occurrences there may be.
#[inline(always)]
pub(super) fn at_most(d: &mut Domains, operands: &[Operand], value: i64, changed: Option<Var>) -> Outcome<Status> {
    if changed.is_some_and(|var| d.min(var) != value) {
        return Ok(Status::Waiting);
    }
    let (limit, items) = (d.min(operands[0].var), &operands[1..]);
    let found = certain(d, items, value);
    require(found <= limit)?;
    if found == limit {
        exclude(d, items, value)?;
    }
    Ok(Status::entailed_if(found == limit))
}
