//! The choices that a search makes. The caller keeps the alternatives.

use ferrolog_number::Random;

use crate::{Outcome, Solver, Var};

/// Which variable to decide next. Of equals, the first is taken.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Selection {
    /// The first.
    Leftmost,
    /// The one with the fewest values.
    FirstFail,
    /// Of those with the fewest values, the one in the most constraints.
    MostConstrained,
    /// The one with the least lower bound.
    LeastMin,
    /// The one with the greatest upper bound.
    GreatestMax,
    /// The one with the widest gap between its two least values.
    MaxRegret,
    /// Any.
    Random,
}

/// Which of a variable's values to try first.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ValueOrder {
    /// The least.
    Up,
    /// The greatest.
    Down,
    /// Those up to the midpoint of the bounds.
    LowerHalf,
    /// Those above the midpoint of the bounds.
    UpperHalf,
    /// The median.
    Middle,
    /// Any.
    Random,
}

/// One side of a split of a domain. `!` gives the other.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Decision {
    /// This value.
    Is(i64),
    /// The values but this one.
    IsNot(i64),
    /// The values up to this one.
    AtMost(i64),
    /// The values above this one.
    Above(i64),
}

impl std::ops::Not for Decision {
    type Output = Decision;

    #[inline]
    fn not(self) -> Decision {
        match self {
            Decision::Is(value) => Decision::IsNot(value),
            Decision::IsNot(value) => Decision::Is(value),
            Decision::AtMost(value) => Decision::Above(value),
            Decision::Above(value) => Decision::AtMost(value),
        }
    }
}

impl Solver {
    /// Chooses among some bounded variables that are not known, each with a tag of the caller's.
    #[inline]
    pub fn select<T>(
        &self,
        selection: Selection,
        mut candidates: impl Iterator<Item = (Var, T)>,
        random: &mut Random,
    ) -> Option<(Var, T)> {
        let domains = &self.domains;
        let regret = |var| domains.next(var, domains.min(var) + 1).map_or(0, |second| second - domains.min(var));
        match selection {
            Selection::Leftmost => candidates.next(),
            Selection::FirstFail => {
                let (mut best, mut fewest) = (None, u64::MAX);
                while fewest > 2
                    && let Some(candidate) = candidates.next()
                {
                    let size = domains.size(candidate.0);
                    if size < fewest {
                        (best, fewest) = (Some(candidate), size);
                    }
                }
                best
            }
            Selection::MostConstrained => {
                let mut best = None;
                for (var, tag) in candidates {
                    let size = domains.size(var);
                    if best.as_ref().is_none_or(|&((fewest, _), _)| size <= fewest) {
                        let rank = (size, usize::MAX - self.active_watchers(var).count());
                        best = best.filter(|(best, _)| *best <= rank).or(Some((rank, (var, tag))));
                    }
                }
                best.map(|(_, candidate)| candidate)
            }
            Selection::LeastMin => candidates.min_by_key(|&(var, _)| domains.min(var)),
            Selection::GreatestMax => candidates.min_by_key(|&(var, _)| -domains.max(var)),
            Selection::MaxRegret => candidates.min_by_key(|&(var, _)| -regret(var)),
            Selection::Random => candidates.min_by_key(|_| random.next_u64()),
        }
    }

    /// The first side of a split of a bounded domain with several values.
    #[inline]
    pub fn split(&self, var: Var, order: ValueOrder, random: &mut Random) -> Decision {
        let (min, max) = self.domains.bounds(var);
        let midpoint = ((min + max) / 2).min(max - 1);
        match order {
            ValueOrder::Up => Decision::Is(min),
            ValueOrder::Down => Decision::Is(max),
            ValueOrder::LowerHalf => Decision::AtMost(midpoint),
            ValueOrder::UpperHalf => Decision::Above(midpoint),
            ValueOrder::Middle => Decision::Is(self.nth_value(var, (self.domains.size(var) - 1) / 2)),
            ValueOrder::Random => Decision::Is(self.nth_value(var, random.below(self.domains.size(var)))),
        }
    }

    fn nth_value(&self, var: Var, position: u64) -> i64 {
        let mut left = position as i64;
        let found = self.domains.ranges(var).find_map(|(low, high)| {
            left -= high - low + 1;
            (left < 0).then_some(high + 1 + left)
        });
        found.expect("the position is below the size")
    }

    /// Narrows a domain to one side of a split. It does not propagate.
    #[inline]
    pub fn decide(&mut self, var: Var, decision: Decision) -> Outcome {
        match decision {
            Decision::Is(value) => self.domains.fix(var, value),
            Decision::IsNot(value) => self.domains.remove(var, value),
            Decision::AtMost(value) => self.domains.set_max(var, value),
            Decision::Above(value) => self.domains.set_min(var, value + 1),
        }
    }
}
