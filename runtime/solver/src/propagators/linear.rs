//! Sums of distinct, bounded variables that cannot overflow a word.

use super::Status;
use crate::{Domains, Operand, Outcome, Var, require};

/// An equation gives other propagators, and interrupts, a turn after this many passes over its terms.
const MAX_PASSES: usize = 8;

/// The least and the greatest value of a term.
#[inline(always)]
pub(crate) fn range(d: &Domains, term: &Operand) -> (i64, i64) {
    let (min, max) = d.bounds(term.var);
    let (a, b) = (term.coefficient * min, term.coefficient * max);
    (a.min(b), a.max(b))
}

/// The least and the greatest value of a sum, and the width of its widest term.
#[inline(always)]
pub(super) fn extent(d: &Domains, terms: &[Operand]) -> (i64, i64, i64) {
    terms.iter().map(|term| range(d, term)).fold((0, 0, 0), |(least, greatest, widest), (low, high)| {
        (least + low, greatest + high, widest.max(high - low))
    })
}

/// The quotient of two numbers that are not negative.
#[inline(always)]
fn steps(slack: i64, factor: i64) -> i64 {
    if factor == 1 { slack } else { (slack as u64 / factor as u64) as i64 }
}

/// `±x ± y = constant`. Each domain is made the image of the other, holes included.
pub(super) fn offset(d: &mut Domains, [x, y]: &[Operand; 2], constant: i64) -> Outcome<Status> {
    let is_mirrored = x.coefficient == y.coefficient;
    let image = |(low, high): (i64, i64), of: &Operand| {
        let shift = of.coefficient * constant;
        if is_mirrored { (shift - high, shift - low) } else { (low + shift, high + shift) }
    };
    loop {
        let (low, high) = image(d.bounds(y.var), x);
        d.narrow(x.var, low, high)?;
        let bounds = image(d.bounds(x.var), y);
        d.narrow(y.var, bounds.0, bounds.1)?;
        if d.bounds(y.var) == bounds {
            break;
        }
    }
    if let (Some(a), Some(b)) = (d.word(x.var), d.word(y.var)) {
        let turned = |bits: u64| if is_mirrored { bits.reverse_bits() >> bits.leading_zeros() } else { bits };
        if a != turned(b) {
            d.keep_bits(x.var, turned(b))?;
            d.keep_bits(y.var, turned(a))?;
        }
        return Ok(Status::entailed_if(a == 1));
    }
    for (from, to) in [(x, y), (y, x)] {
        if !d.has_holes(from.var) {
            continue;
        }
        let mut range = d.next_range(from.var, i64::MIN);
        while let Some((_, end)) = range {
            range = d.next_range(from.var, end + 1);
            if let Some((start, _)) = range {
                let (low, high) = image((end + 1, start - 1), to);
                d.remove_range(to.var, low, high)?;
            }
        }
    }
    Ok(Status::Waiting)
}

/// `±x ± y ≠ constant`.
#[inline(always)]
pub(super) fn differ(d: &mut Domains, [x, y]: &[Operand; 2], constant: i64) -> Outcome<Status> {
    let (known, other) = if d.min(x.var) == d.max(x.var) { (x, y) } else { (y, x) };
    let (min, max) = d.bounds(known.var);
    if min == max {
        d.remove(other.var, (constant - known.coefficient * min) * other.coefficient)?;
    }
    Ok(Status::entailed_if(min == max))
}

/// `x - y ≤ constant`, with the terms in either order.
#[inline(always)]
pub(super) fn precede(d: &mut Domains, [a, b]: &[Operand; 2], constant: i64) -> Outcome<Status> {
    let (x, y) = if a.coefficient > 0 { (a.var, b.var) } else { (b.var, a.var) };
    d.set_max(x, d.max(y) + constant)?;
    d.set_min(y, d.min(x) - constant)?;
    Ok(Status::entailed_if(d.max(x) - d.min(y) <= constant))
}

/// `±x ± y ± z = constant`. Once one is known, [`offset`] can do more.
pub(super) fn sum(d: &mut Domains, terms: &[Operand; 3], constant: i64) -> Outcome<Status> {
    let status = balance::<true>(d, terms, constant)?;
    let is_known = |term: &Operand| d.min(term.var) == d.max(term.var);
    Ok(if status != Status::Entailed && terms.iter().any(is_known) { Status::Simpler } else { status })
}

/// `terms = constant`, on bounds.
#[inline(never)]
pub(super) fn equal(d: &mut Domains, terms: &[Operand], constant: i64) -> Outcome<Status> {
    balance::<false>(d, terms, constant)
}

/// No term can lie further above its least value than the sum can, nor further below its greatest.
#[inline(always)]
fn balance<const UNITS: bool>(d: &mut Domains, terms: &[Operand], constant: i64) -> Outcome<Status> {
    let (least, greatest, mut widest) = extent(d, terms);
    let (mut rise, mut fall) = (constant - least, greatest - constant);
    require(rise >= 0 && fall >= 0)?;
    for _ in 0..MAX_PASSES {
        if widest <= rise.min(fall) {
            return Ok(Status::entailed_if(widest == 0));
        }
        widest = 0;
        for &Operand { coefficient, var } in terms {
            let (factor, (min, max)) = (if UNITS { 1 } else { coefficient.abs() }, d.bounds(var));
            let mut width = factor * (max - min);
            if width > rise.min(fall) {
                let (up, down) = if coefficient > 0 { (rise, fall) } else { (fall, rise) };
                let low = if width > down { max - steps(down, factor) } else { min };
                let high = if width > up { min + steps(up, factor) } else { max };
                d.narrow(var, low, high)?;
                let (low, high) = d.bounds(var);
                let (up, down) = (up - factor * (low - min), down - factor * (max - high));
                (rise, fall) = if coefficient > 0 { (up, down) } else { (down, up) };
                width = factor * (high - low);
            }
            widest = widest.max(width);
        }
    }
    Ok(Status::Unfinished)
}

/// `sign * terms ≤ constant`.
pub(super) fn at_most(d: &mut Domains, terms: &[Operand], sign: i64, constant: i64) -> Outcome<Status> {
    let (low, high, widest) = extent(d, terms);
    let (least, mut greatest) = if sign > 0 { (low, high) } else { (-high, -low) };
    let slack = constant - least;
    require(slack >= 0)?;
    if widest > slack {
        for &Operand { coefficient, var } in terms {
            let (factor, (min, max)) = (coefficient.abs(), d.bounds(var));
            if factor * (max - min) > slack {
                let room = steps(slack, factor);
                if sign * coefficient > 0 {
                    d.set_max(var, min + room)?
                } else {
                    d.set_min(var, max - room)?
                }
                greatest -= factor * (max - min - room);
            }
        }
    }
    Ok(Status::entailed_if(greatest <= constant))
}

/// What an equation says when at most one of its variables is not known.
pub(super) enum Residue {
    /// More are unknown.
    Open,
    /// It is true, or false, whatever the values.
    Decided(bool),
    /// It is true exactly when the variable has the value.
    Requires(Var, i64),
}

pub(super) fn residue(d: &Domains, terms: &[Operand], mut constant: i64) -> Residue {
    let mut unknown = None;
    for term in terms {
        let (min, max) = d.bounds(term.var);
        if min == max {
            constant -= term.coefficient * min;
        } else if unknown.replace(term).is_some() {
            return Residue::Open;
        }
    }
    match unknown {
        None => Residue::Decided(constant == 0),
        Some(term) if term.coefficient.abs() == 1 => Residue::Requires(term.var, constant * term.coefficient),
        Some(term) if constant % term.coefficient == 0 => Residue::Requires(term.var, constant / term.coefficient),
        Some(_) => Residue::Decided(false),
    }
}

/// `terms ≠ constant`.
pub(super) fn unequal(d: &mut Domains, terms: &[Operand], constant: i64) -> Outcome<Status> {
    match residue(d, terms, constant) {
        Residue::Open => return Ok(Status::Waiting),
        Residue::Decided(equal) => require(!equal)?,
        Residue::Requires(var, value) => d.remove(var, value)?,
    }
    Ok(Status::Entailed)
}
