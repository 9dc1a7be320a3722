//! Long sums, whose propagators take time for the terms that have changed and not for all.
//!
//! A *tally* has the range of each term and their totals. It hears of each change to a term, and has a log of its own,
//! from which it takes back the levels that have been undone when it is next used. A term can be narrowed only if it is
//! wider than the sum's slack, so a run looks at the widest terms alone. The result is that of the plain propagator.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::engine::{Level, Propagator};
use crate::propagators::{Method, Status, decide, range};
use crate::{Domains, Operand, Outcome, Stamp, Var, require};

/// A sum of more terms than this has a tally. Its terms are in the order of their variables.
pub(crate) const LONG_SUM: usize = 128;

/// The least and the greatest value of a term.
type Range = (i64, i64);

/// Tells the levels that stand from those that have been undone.
#[derive(Clone, Copy)]
struct History<'a> {
    levels: &'a [Level],
    open: u64,
}

impl History<'_> {
    fn has(self, level: u64) -> bool {
        level == self.open || self.levels.binary_search_by_key(&Stamp(level), |level| level.stamp).is_ok()
    }
}

struct Tally {
    /// The level in which it was made, with which it goes.
    made: u64,
    /// The range of each term, and the level that last logged it.
    ranges: Vec<(Range, u64)>,
    /// The width of each term when the tally was made, and its position. The widest comes first.
    widths: Vec<(i64, usize)>,
    least: i64,
    greatest: i64,
    unknown: usize,
    /// No term is wider than this.
    widest: i64,
    /// The level in which its propagator joined the queue, unless it has run since.
    queued: Option<u64>,
    /// A level, a position, and the range that was there before that level.
    log: Vec<(u64, usize, Range)>,
}

impl Tally {
    fn new(d: &Domains, terms: &[Operand]) -> Tally {
        let ranges: Vec<_> = terms.iter().map(|term| (range(d, term), d.level)).collect();
        let mut widths: Vec<_> = ranges.iter().map(|((low, high), _)| high - low).zip(0..).collect();
        widths.sort_by_key(|&(width, _)| Reverse(width));
        Tally {
            made: d.level,
            least: ranges.iter().map(|((low, _), _)| low).sum(),
            greatest: ranges.iter().map(|((_, high), _)| high).sum(),
            unknown: widths.partition_point(|&(width, _)| width > 0),
            widest: i64::MAX,
            queued: None,
            log: Vec::new(),
            ranges,
            widths,
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.ranges[..]) + size_of_val(&self.widths[..]) + size_of_val(&self.log[..])
    }

    fn set(&mut self, position: usize, (low, high): Range) {
        let (old_low, old_high) = std::mem::replace(&mut self.ranges[position].0, (low, high));
        self.least += low - old_low;
        self.greatest += high - old_high;
        self.unknown = self.unknown + usize::from(low < high) - usize::from(old_low < old_high);
    }

    fn catch_up(&mut self, d: &Domains, terms: &[Operand], history: History<'_>) {
        if !history.has(self.made) {
            *self = Tally::new(d, terms);
        }
        while let Some((_, position, range)) = self.log.pop_if(|(level, ..)| !history.has(*level)) {
            self.set(position, range);
            self.widest = self.widest.max(range.1 - range.0);
        }
    }

    fn note(&mut self, d: &Domains, terms: &[Operand], var: Var) {
        let Ok(position) = terms.binary_search_by_key(&var, |term| term.var) else { return };
        let (old, logged) = &mut self.ranges[position];
        if std::mem::replace(logged, d.level) != d.level {
            self.log.push((d.level, position, *old));
        }
        self.set(position, range(d, &terms[position]));
    }

    /// `low ≤ terms ≤ high`, where a side may be open.
    fn confine(&mut self, d: &mut Domains, terms: &[Operand], low: Option<i64>, high: Option<i64>) -> Outcome<Status> {
        let rise = high.map_or(i64::MAX, |high| high - self.least);
        let fall = low.map_or(i64::MAX, |low| self.greatest - low);
        let slack = rise.min(fall);
        require(slack >= 0)?;
        if slack >= self.greatest - self.least {
            return Ok(Status::Entailed);
        } else if slack >= self.widest {
            return Ok(Status::Waiting);
        }
        let mut widest = 0;
        for &(width, position) in &self.widths {
            if width <= slack {
                widest = widest.max(width);
                break;
            }
            let Operand { coefficient, var } = terms[position];
            let (factor, (min, max)) = (coefficient.abs(), d.bounds(var));
            let (up, down) = if coefficient > 0 { (rise, fall) } else { (fall, rise) };
            d.narrow(var, max.saturating_sub(down / factor), min.saturating_add(up / factor))?;
            widest = widest.max(factor * (max - min));
        }
        // The terms that have just been narrowed count as they were, since this level may be undone before the tally
        // hears of them.
        self.widest = widest;
        Ok(Status::Waiting)
    }

    /// Runs the propagator, unless the plain one is needed. It hears of its own changes, and then runs again.
    fn run(&mut self, d: &mut Domains, sum: &Propagator, operands: &[Operand]) -> Option<Outcome<Status>> {
        let (terms, constant) = (terms_of(sum, operands), sum.constant);
        let truth = |d: &Domains| d.truth(operands[0].literal());
        Some(match sum.method {
            Method::Equal => self.confine(d, terms, Some(constant), Some(constant)),
            Method::Bound => self.confine(d, terms, None, Some(constant)),
            Method::ReifiedBound => match truth(d) {
                Some(true) => self.confine(d, terms, None, Some(constant)),
                Some(false) => self.confine(d, terms, Some(constant + 1), None),
                None => {
                    let holds = self.greatest <= constant;
                    decide(d, operands[0].literal(), (holds || constant < self.least).then_some(holds))
                }
            },
            Method::Unequal if self.unknown > 1 => Ok(Status::Waiting),
            Method::ReifiedEqual if self.unknown > 1 && truth(d).is_none() => {
                let is_possible = (self.least..=self.greatest).contains(&constant);
                decide(d, operands[0].literal(), (!is_possible).then_some(false))
            }
            _ => return None,
        })
    }
}

fn terms_of<'a>(sum: &Propagator, operands: &'a [Operand]) -> &'a [Operand] {
    &operands[usize::from(matches!(sum.method, Method::ReifiedBound | Method::ReifiedEqual))..]
}

/// The tallies of a solver, by the numbers of their propagators. One that is missing is made when it is needed.
#[derive(Default)]
pub(crate) struct Tallies {
    tallies: BTreeMap<u32, Tally>,
    /// Roughly the bytes that they take.
    pub(crate) bytes: usize,
}

/// A propagator that has a tally, and the levels of its solver.
#[derive(Clone, Copy)]
pub(crate) struct LongSum<'a> {
    pub(crate) id: u32,
    pub(crate) propagator: &'a Propagator,
    pub(crate) operands: &'a [Operand],
    pub(crate) levels: &'a [Level],
}

impl Tallies {
    /// Does `work` on a tally that is up to date with backtracking.
    fn with<T>(&mut self, sum: LongSum<'_>, d: &mut Domains, work: impl FnOnce(&mut Tally, &mut Domains) -> T) -> T {
        let terms = terms_of(sum.propagator, sum.operands);
        let tally = self.tallies.entry(sum.id).and_modify(|tally| self.bytes -= tally.bytes());
        let tally = tally.or_insert_with(|| Tally::new(d, terms));
        tally.catch_up(d, terms, History { levels: sum.levels, open: d.level });
        let result = work(tally, d);
        self.bytes += tally.bytes();
        result
    }

    /// Tells a sum of a change to `var`, and says whether it has yet to join the queue.
    pub(crate) fn note(&mut self, sum: LongSum<'_>, d: &mut Domains, var: Var) -> bool {
        self.with(sum, d, |tally, d| {
            tally.note(d, terms_of(sum.propagator, sum.operands), var);
            tally.queued.replace(d.level) != Some(d.level)
        })
    }

    /// Runs a sum that has heard of every change, unless it needs the plain propagator.
    pub(crate) fn run(&mut self, sum: LongSum<'_>, d: &mut Domains) -> Option<Outcome<Status>> {
        self.with(sum, d, |tally, d| {
            tally.queued = None;
            tally.run(d, sum.propagator, sum.operands)
        })
    }

    /// Drops those of the propagators from `first` on.
    #[inline]
    pub(crate) fn truncate(&mut self, first: u32) {
        while let Some(last) = self.tallies.last_entry().filter(|last| *last.key() >= first) {
            self.bytes -= last.remove().bytes();
        }
    }
}
