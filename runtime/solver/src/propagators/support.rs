//! Gathering the values of a variable that some solution of a constraint uses, in order to remove the rest.

use crate::set::normalise;
use crate::{Domains, Outcome, Var};

/// The values found so far: bits if the domain fits one word, else ranges.
#[derive(Default)]
pub(super) struct Support {
    bounds: (i64, i64),
    bits: Option<u64>,
    ranges: Vec<(i64, i64)>,
}

impl Support {
    /// An empty support for each variable, made from those in `pool`.
    #[inline]
    pub(super) fn start<'pool>(
        pool: &'pool mut Vec<Support>,
        d: &Domains,
        vars: impl ExactSizeIterator<Item = Var>,
    ) -> &'pool mut [Support] {
        let count = vars.len();
        if pool.len() < count {
            pool.resize_with(count, Support::default);
        }
        for (support, var) in pool.iter_mut().zip(vars) {
            (support.bounds, support.bits) = (d.bounds(var), d.word(var).map(|_| 0));
            support.ranges.clear();
        }
        &mut pool[..count]
    }

    /// Adds a value that lies within the variable's bounds.
    #[inline(always)]
    pub(super) fn add(&mut self, value: i64) {
        match &mut self.bits {
            Some(bits) => *bits |= 1 << (value - self.bounds.0),
            None => self.ranges.push((value, value)),
        }
    }

    /// Adds the values of another variable.
    pub(super) fn add_domain(&mut self, d: &Domains, other: Var) {
        let (min, max) = self.bounds;
        for (low, high) in d.ranges(other).map(|(low, high)| (low.max(min), high.min(max))) {
            match &mut self.bits {
                _ if low > high => {}
                Some(bits) => *bits |= u64::MAX >> (63 - (high - low)) << (low - min),
                None => self.ranges.push((low, high)),
            }
        }
    }

    /// Removes the other values from the variable that this was started for.
    #[inline]
    pub(super) fn apply(&mut self, d: &mut Domains, var: Var) -> Outcome {
        match self.bits {
            Some(bits) => d.keep_bits(var, bits >> (d.min(var) - self.bounds.0)),
            None => {
                normalise(&mut self.ranges);
                d.keep_ranges(var, &self.ranges)
            }
        }
    }
}
