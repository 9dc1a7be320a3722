//! Looking values up in a list or a table. Both leave only values that have a solution.

use super::Status;
use super::support::Support;
use crate::{Domains, Operand, Outcome};

/// `[index, value, items...]`.
#[inline(never)]
pub(super) fn element(d: &mut Domains, operands: &[Operand], pool: &mut Vec<Support>) -> Outcome<Status> {
    let (index, value) = (operands[0].var, operands[1].var);
    let item = |position: i64| operands[1 + position as usize].var;
    let support = &mut Support::start(pool, d, std::iter::once(value))[0];
    let (mut next, mut are_known) = (Some(d.min(index)), true);
    while let Some(position) = next {
        match d.value(item(position)) {
            Some(known) if d.contains(value, known) => support.add(known),
            None if d.intersect(item(position), value) => {
                support.add_domain(d, item(position));
                are_known = false;
            }
            _ => d.remove(index, position)?,
        }
        next = d.next(index, position + 1);
    }
    support.apply(d, value)?;
    Ok(match d.value(index) {
        _ if are_known && index != value && d.value(value).is_some() => Status::Entailed,
        Some(_) => Status::Simpler,
        None => Status::Waiting,
    })
}

/// Moves the rows that are still possible to the front, and returns their number. Undoing needs only the old number
/// (Ullmann's simple tabular reduction).
pub(super) fn table(
    d: &mut Domains,
    operands: &[Operand],
    cells: &[i64],
    rows: &mut [u32],
    pool: &mut Vec<Support>,
) -> Outcome<usize> {
    let supports = Support::start(pool, d, operands.iter().map(|operand| operand.var));
    let (mut checked, mut possible) = (0, rows.len());
    while checked < possible {
        let row = &cells[rows[checked] as usize * operands.len()..][..operands.len()];
        if operands.iter().zip(row).all(|(operand, &value)| d.contains(operand.var, value)) {
            supports.iter_mut().zip(row).for_each(|(support, &value)| support.add(value));
            checked += 1;
        } else {
            possible -= 1;
            rows.swap(checked, possible);
        }
    }
    supports.iter_mut().zip(operands).try_for_each(|(support, operand)| support.apply(d, operand.var))?;
    Ok(possible)
}
