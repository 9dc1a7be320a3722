//! Sets of integers, for domains that are given to the solver or read from it.

use crate::INFINITY;

/// A set of integers from `-INFINITY` to [`INFINITY`], as ascending ranges with gaps between them.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Set(Vec<(i64, i64)>);

impl Set {
    /// The ranges, each with its least and greatest member.
    pub fn ranges(&self) -> &[(i64, i64)] {
        &self.0
    }

    /// The integers that are not in the set.
    #[must_use]
    pub fn complement(&self) -> Set {
        let starts = std::iter::once(-INFINITY).chain(self.0.iter().map(|&(_, high)| high + 1));
        let ends = self.0.iter().map(|&(low, _)| low - 1).chain([INFINITY]);
        Set(starts.zip(ends).filter(|(low, high)| low <= high).collect())
    }

    /// Whether any integer from `low` to `high` is in the set.
    pub(crate) fn meets(&self, low: i64, high: i64) -> bool {
        self.first_reaching(low).is_some_and(|(start, _)| start <= high)
    }

    /// Whether every integer from `low` to `high` is in the set.
    pub(crate) fn covers(&self, low: i64, high: i64) -> bool {
        self.first_reaching(low).is_some_and(|(start, end)| start <= low && high <= end)
    }

    fn first_reaching(&self, value: i64) -> Option<(i64, i64)> {
        self.0.get(self.0.partition_point(|&(_, high)| high < value)).copied()
    }
}

/// The union of any ranges, empty or overlapping ones included.
impl FromIterator<(i64, i64)> for Set {
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(ranges: I) -> Set {
        let mut ranges = ranges.into_iter().collect();
        normalise(&mut ranges);
        Set(ranges)
    }
}

/// Sorts ranges, drops the empty ones and joins those that touch.
pub(crate) fn normalise(ranges: &mut Vec<(i64, i64)>) {
    ranges.retain(|(low, high)| low <= high);
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1 + 1;
        if touches {
            kept.1 = kept.1.max(next.1);
        }
        touches
    });
}
