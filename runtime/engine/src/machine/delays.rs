//! The *delay list*: the undefined literals on which the running derivation depends, newest first.
//!
//! Tabling makes its elements. Whoever shows a solution must look here, as one with delays is not known to be true.

use ferrolog_term::{Term, names};

use super::Machine;

/// The delay list.
#[inline]
pub fn delays(m: &Machine) -> Term {
    m.global(names::DELAYS).map_or(Term::NIL, |holder| holder.arg(0))
}

/// Replaces the delay list, until backtracking.
pub fn set_delays(m: &mut Machine, list: Term) {
    if delays(m) != list {
        let holder = m.ensure_global(names::DELAYS);
        m.set_argument(holder, 0, list);
    }
}
