//! Arithmetic on bounds, wide enough that nothing overflows.

use crate::{Domains, INFINITY, Outcome, Var};

/// The end of an interval that has none. It exceeds any product of two bounds, and is still beyond [`INFINITY`] when
/// divided by one, so division needs no special cases.
pub(super) const UNBOUNDED: i128 = 1 << 122;

/// The integers from `low` to `high`; none if `low` is the greater.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Interval {
    pub(super) low: i128,
    pub(super) high: i128,
}

pub(super) fn times(a: i128, b: i128) -> i128 {
    a.saturating_mul(b).clamp(-UNBOUNDED, UNBOUNDED)
}

pub(super) fn floor_div(a: i128, b: i128) -> i128 {
    if b > 0 { a.div_euclid(b) } else { (-a).div_euclid(-b) }
}

impl Interval {
    pub(super) const EMPTY: Interval = Interval { low: UNBOUNDED, high: -UNBOUNDED };

    pub(super) fn new(low: i128, high: i128) -> Interval {
        Interval { low, high }
    }

    pub(super) fn of(d: &Domains, var: Var) -> Interval {
        let (min, max) = d.bounds(var);
        let low = if min == -INFINITY { -UNBOUNDED } else { min.into() };
        Interval { low, high: if max == INFINITY { UNBOUNDED } else { max.into() } }
    }

    /// Removes the values of `var` that lie outside.
    pub(super) fn confine(self, d: &mut Domains, var: Var) -> Outcome {
        d.narrow_wide(var, self.low, self.high)
    }

    /// The least interval that holds both.
    pub(super) fn hull(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The greatest absolute value.
    pub(super) fn magnitude(self) -> i128 {
        self.high.max(-self.low)
    }

    /// The negative part and the positive part, those that are not empty.
    pub(super) fn signed_parts(self) -> impl Iterator<Item = Interval> {
        let parts = [Interval::new(self.low, self.high.min(-1)), Interval::new(self.low.max(1), self.high)];
        parts.into_iter().filter(|part| part.low <= part.high)
    }

    /// The values of a function that is monotonic in each argument when the other is held.
    pub(super) fn combine(self, other: Interval, function: impl Fn(i128, i128) -> i128) -> Interval {
        let corners = [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)];
        corners
            .map(|(a, b)| function(a, b))
            .into_iter()
            .fold(Interval::EMPTY, |all, end| all.hull(Interval::new(end, end)))
    }
}
