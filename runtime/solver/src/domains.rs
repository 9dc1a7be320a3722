//! Variables and their domains, the log that undoes changes to them, and the queue of changes not yet propagated.
//!
//! A domain always has its two bounds, both members. One that spans at most 64 values is also a bitset in one word,
//! with bit 0 for the lower bound. A wider one is an interval, less its [`Holes`] if it has any.

use std::collections::{BTreeMap, VecDeque};

use ferrolog_number::Number;

use crate::holes::Holes;
use crate::{Failure, INFINITY, Outcome, Set, require};

/// A variable of a [`Solver`](crate::Solver).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Var(pub(crate) u32);

impl Var {
    /// Variables are numbered from zero, in the order they were made.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The variable with this number.
    #[inline(always)]
    pub fn at(index: usize) -> Var {
        Var(index as u32)
    }
}

/// A kind of change that a propagator can watch for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Event {
    Fixed,
    Min,
    Max,
    Bounds,
    Any,
}

impl Event {
    pub(crate) const COUNT: usize = 5;

    #[inline(always)]
    pub(crate) const fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// No propagator, or the end of a list of watches.
pub(crate) const NONE: u32 = u32::MAX;

/// How often arithmetic may narrow, in one level, a domain that stays unbounded. `X > Y, Y > X` would go on for ever.
const MAX_CREEPS: u8 = 16;

#[derive(Clone, Copy)]
pub(crate) struct Domain {
    min: i64,
    max: i64,
    bits: u64,
}

impl Domain {
    #[inline(always)]
    fn is_word(&self) -> bool {
        self.max - self.min < 64
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Variable {
    domain: Domain,
    /// The level that last logged the domain, or made it.
    logged: u64,
    /// The newest watch for each event.
    pub(crate) watches: [u32; Event::COUNT],
    /// The events that have a watch.
    pub(crate) watched: u8,
    /// The events that are in the queue.
    pending: u8,
    /// The propagator that made all the pending changes, if it need not hear of them.
    cause: u32,
    has_holes: bool,
    reported: bool,
    creeps: u8,
}

/// An entry of the undo log.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Domain(Var, Domain),
    Hole(Var, i64, i64),
    Exact(Var),
    /// A propagator was switched off.
    Retired(u32),
    /// A propagator's constant had this value.
    Constant(u32, i64),
}

/// The domains of a solver's variables. A change to one takes effect on the others at the next
/// [`Solver::propagate`](crate::Solver::propagate).
#[derive(Default)]
pub struct Domains {
    pub(crate) variables: Vec<Variable>,
    /// The holes of each variable, as far as the last that has had any.
    pub(crate) holes: Vec<Holes>,
    /// The values of the huge variables that are known.
    pub(crate) exact: BTreeMap<Var, Number>,
    pub(crate) log: Vec<Change>,
    /// The serial number of the open level.
    pub(crate) level: u64,
    /// The running propagator, if it reaches its own fixpoint.
    pub(crate) cause: u32,
    changed: VecDeque<Var>,
    pub(crate) newly_known: Vec<Var>,
}

/// The word with its `last + 1` low bits set.
#[inline(always)]
fn up_to(last: i64) -> u64 {
    u64::MAX >> (63 - last)
}

/// The bound that stands for an integer.
pub(crate) fn clamp(value: &Number) -> i64 {
    match value {
        Number::Int(value) => (*value).clamp(-INFINITY, INFINITY),
        Number::Big(_) | Number::Rational(_) | Number::Float(_) if value.is_negative() => -INFINITY,
        Number::Big(_) | Number::Rational(_) | Number::Float(_) => INFINITY,
    }
}

impl Domains {
    #[inline]
    pub(crate) fn add(&mut self, min: i64, max: i64) -> Var {
        debug_assert!(-INFINITY <= min && min <= max && max <= INFINITY);
        self.variables.push(Variable {
            domain: Domain { min, max, bits: up_to((max - min).min(63)) },
            logged: self.level,
            watches: [NONE; Event::COUNT],
            watched: 0,
            pending: 0,
            cause: NONE,
            has_holes: false,
            reported: false,
            creeps: 0,
        });
        Var::at(self.variables.len() - 1)
    }

    /// The number of variables.
    #[inline]
    pub fn count(&self) -> usize {
        self.variables.len()
    }

    /// Makes [`Domains::next_known`] give this variable whenever it becomes known.
    #[inline]
    pub fn report(&mut self, var: Var) {
        self.variables[var.index()].reported = true;
    }

    /// Takes one of the reported variables that have become known in the open level.
    #[inline]
    pub fn next_known(&mut self) -> Option<Var> {
        self.newly_known.pop()
    }

    #[inline(always)]
    fn domain(&self, var: Var) -> &Domain {
        &self.variables[var.index()].domain
    }

    /// Whether a domain that is wider than a word may have values missing between its bounds.
    #[inline(always)]
    pub(crate) fn has_holes(&self, var: Var) -> bool {
        self.variables[var.index()].has_holes
    }

    #[inline(always)]
    fn holes(&self, var: Var) -> Option<&Holes> {
        self.has_holes(var).then(|| &self.holes[var.index()])
    }

    /// The least and the greatest value.
    #[inline(always)]
    pub fn bounds(&self, var: Var) -> (i64, i64) {
        let domain = self.domain(var);
        (domain.min, domain.max)
    }

    /// The least value.
    #[inline(always)]
    pub fn min(&self, var: Var) -> i64 {
        self.domain(var).min
    }

    /// The greatest value.
    #[inline(always)]
    pub fn max(&self, var: Var) -> i64 {
        self.domain(var).max
    }

    /// Whether the domain reaches neither infinity.
    #[inline(always)]
    pub fn is_bounded(&self, var: Var) -> bool {
        -INFINITY < self.min(var) && self.max(var) < INFINITY
    }

    /// The only value, unless there are more or it is huge.
    #[inline(always)]
    pub fn value(&self, var: Var) -> Option<i64> {
        let (min, max) = self.bounds(var);
        (min == max && min.abs() < INFINITY).then_some(min)
    }

    /// Whether there is only one value, of whatever size.
    #[inline(always)]
    pub fn is_known(&self, var: Var) -> bool {
        let (min, max) = self.bounds(var);
        min == max && (min.abs() < INFINITY || self.exact.contains_key(&var))
    }

    /// The only value, of whatever size.
    pub fn number(&self, var: Var) -> Option<Number> {
        self.value(var).map(Number::Int).or_else(|| self.exact.get(&var).cloned())
    }

    /// The domain as a bitset that starts at its lower bound, if it fits one word.
    #[inline(always)]
    pub(crate) fn word(&self, var: Var) -> Option<u64> {
        let domain = self.domain(var);
        domain.is_word().then_some(domain.bits)
    }

    /// Whether `value` is in the domain.
    #[inline(always)]
    pub fn contains(&self, var: Var, value: i64) -> bool {
        let domain = self.domain(var);
        if value < domain.min || value > domain.max {
            false
        } else if domain.is_word() {
            domain.bits >> (value - domain.min) & 1 == 1
        } else {
            self.holes(var).is_none_or(|holes| holes.next_kept(value) == value)
        }
    }

    /// The number of values, or `u64::MAX` if the domain is unbounded.
    #[inline]
    pub fn size(&self, var: Var) -> u64 {
        let &Domain { min, max, bits } = self.domain(var);
        if !self.is_bounded(var) {
            u64::MAX
        } else if max - min < 64 {
            bits.count_ones().into()
        } else {
            (max - min + 1) as u64 - self.holes(var).map_or(0, |holes| holes.missing_between(min, max))
        }
    }

    /// The least value that is at least `from`.
    #[inline]
    pub fn next(&self, var: Var, from: i64) -> Option<i64> {
        let domain = self.domain(var);
        let from = from.max(domain.min);
        (from <= domain.max).then(|| match domain.is_word() {
            true => from + i64::from((domain.bits >> (from - domain.min)).trailing_zeros()),
            false => self.holes(var).map_or(from, |holes| holes.next_kept(from)),
        })
    }

    /// The first run of consecutive values that are at least `from`.
    pub fn next_range(&self, var: Var, from: i64) -> Option<(i64, i64)> {
        let (domain, low) = (self.domain(var), self.next(var, from)?);
        let high = match domain.is_word() {
            true => low + i64::from((domain.bits >> (low - domain.min)).trailing_ones()) - 1,
            false => self.holes(var).and_then(|holes| holes.next_missing(low)).map_or(domain.max, |gap| gap - 1),
        };
        Some((low, high.min(domain.max)))
    }

    /// The runs of consecutive values, ascending.
    pub fn ranges(&self, var: Var) -> impl Iterator<Item = (i64, i64)> {
        std::iter::successors(self.next_range(var, -INFINITY), move |&(_, high)| self.next_range(var, high + 1))
    }

    /// The values, ascending.
    #[inline]
    pub fn values(&self, var: Var) -> impl Iterator<Item = i64> {
        std::iter::successors(Some(self.min(var)), move |&value| self.next(var, value + 1))
    }

    /// Whether two domains have a value in common.
    #[inline]
    pub(crate) fn intersect(&self, a: Var, b: Var) -> bool {
        if self.min(a) == self.max(a) {
            return self.contains(b, self.min(a));
        }
        self.ranges(a).any(|(low, high)| self.next(b, low).is_some_and(|value| value <= high))
    }

    /// A variable, once undoing the open level would bring back its domain.
    #[inline(always)]
    fn logged(&mut self, var: Var) -> &mut Variable {
        let variable = &mut self.variables[var.index()];
        if variable.logged != self.level {
            (variable.logged, variable.creeps) = (self.level, 0);
            self.log.push(Change::Domain(var, variable.domain));
        }
        variable
    }

    /// Replaces a domain by a smaller one, and queues the events.
    #[inline(always)]
    fn change(&mut self, var: Var, new: Domain) {
        let variable = self.logged(var);
        let old = std::mem::replace(&mut variable.domain, new);
        let when = |happened: bool, events: u8| u8::from(happened) * events;
        let events = Event::Any.bit()
            | when(new.min != old.min, Event::Min.bit() | Event::Bounds.bit())
            | when(new.max != old.max, Event::Max.bit() | Event::Bounds.bit())
            | when(new.min == new.max, Event::Fixed.bit());
        if new.min == new.max && variable.reported && new.min.abs() < INFINITY {
            self.newly_known.push(var);
        }
        self.announce(var, events);
    }

    #[inline(always)]
    fn announce(&mut self, var: Var, events: u8) {
        let variable = &mut self.variables[var.index()];
        let events = events & variable.watched;
        if events == 0 {
            return;
        }
        if variable.pending == 0 {
            (variable.pending, variable.cause) = (events, self.cause);
            self.changed.push_back(var);
        } else {
            variable.pending |= events;
            if variable.cause != self.cause {
                variable.cause = NONE;
            }
        }
    }

    /// Takes the oldest changed variable, its events, and the propagator that need not hear of them.
    #[inline(always)]
    pub(crate) fn next_change(&mut self) -> Option<(Var, u8, u32)> {
        let var = self.changed.pop_front()?;
        let variable = &mut self.variables[var.index()];
        Some((var, std::mem::take(&mut variable.pending), variable.cause))
    }

    /// Reverses the queue of changed variables, and returns its length.
    #[cold]
    pub(crate) fn turn_changes(&mut self) -> usize {
        self.changed.make_contiguous().reverse();
        self.changed.len()
    }

    /// Keeps those values of a one-word domain whose bits are in `mask`.
    #[inline]
    pub(crate) fn keep_bits(&mut self, var: Var, mask: u64) -> Outcome {
        let old = self.domain(var);
        let bits = old.bits & mask;
        if bits != old.bits {
            require(bits != 0)?;
            let (first, last) = (bits.trailing_zeros(), bits.ilog2());
            let new = Domain { min: old.min + i64::from(first), max: old.min + i64::from(last), bits: bits >> first };
            self.change(var, new);
        }
        Ok(())
    }

    /// Removes the values below `low` and above `high`.
    #[inline(always)]
    pub fn narrow(&mut self, var: Var, low: i64, high: i64) -> Outcome {
        let (min, max) = self.bounds(var);
        if low <= min && max <= high { Ok(()) } else { self.shrink(var, low.max(min), high.min(max)) }
    }

    fn shrink(&mut self, var: Var, low: i64, high: i64) -> Outcome {
        require(low <= high)?;
        let old = self.domain(var);
        if old.is_word() {
            return self.keep_bits(var, up_to(high - old.min) & u64::MAX << (low - old.min));
        }
        let new = match self.holes(var) {
            None => Domain { min: low, max: high, bits: up_to((high - low).min(63)) },
            Some(holes) => self.between_holes(var, holes.next_kept(low), holes.previous_kept(high))?,
        };
        self.change(var, new);
        Ok(())
    }

    /// What is left of a wide domain with holes, between two of its members.
    #[inline(never)]
    fn between_holes(&self, var: Var, min: i64, max: i64) -> Outcome<Domain> {
        require(min <= max)?;
        let mut domain = Domain { min, max, bits: 0 };
        let mut from = min;
        while domain.is_word()
            && let Some((low, high)) = self.next_range(var, from).filter(|&(low, _)| low <= max)
        {
            domain.bits |= up_to(high.min(max) - low) << (low - min);
            from = high + 1;
        }
        Ok(domain)
    }

    /// Removes the values below `low`.
    #[inline(always)]
    pub fn set_min(&mut self, var: Var, low: i64) -> Outcome {
        self.narrow(var, low, i64::MAX)
    }

    /// Removes the values above `high`.
    #[inline(always)]
    pub fn set_max(&mut self, var: Var, high: i64) -> Outcome {
        self.narrow(var, i64::MIN, high)
    }

    /// Like [`Domains::narrow`], for bounds of any size. It may decline to narrow a domain that would stay unbounded.
    #[inline]
    pub(crate) fn narrow_wide(&mut self, var: Var, low: i128, high: i128) -> Outcome {
        let bound = |value: i128| value.clamp((-INFINITY).into(), INFINITY.into()) as i64;
        let (min, max) = self.bounds(var);
        let (low, high) = (bound(low).max(min), bound(high).min(max));
        if (low, high) == (min, max) {
            return Ok(());
        }
        let stays_unbounded = low < high && (low == -INFINITY || high == INFINITY);
        if stays_unbounded && !self.may_creep(var) { Ok(()) } else { self.shrink(var, low, high) }
    }

    /// Like [`Domains::remove_range`], for ends that are not huge. It may decline if the domain is unbounded.
    pub(crate) fn remove_wide(&mut self, var: Var, low: i64, high: i64) -> Outcome {
        let is_needed = self.next(var, low).is_some_and(|value| value <= high);
        if is_needed && (self.is_bounded(var) || self.may_creep(var)) {
            self.remove_range(var, low, high)
        } else {
            Ok(())
        }
    }

    /// Takes one of the open level's [`MAX_CREEPS`] for a variable, if any is left.
    #[inline]
    fn may_creep(&mut self, var: Var) -> bool {
        let variable = self.logged(var);
        let is_left = variable.creeps < MAX_CREEPS;
        variable.creeps += u8::from(is_left);
        is_left
    }

    /// Removes every value but one, which is not huge.
    #[inline(always)]
    pub fn fix(&mut self, var: Var, value: i64) -> Outcome {
        require(self.contains(var, value))?;
        if self.min(var) != self.max(var) {
            self.settle(var, value);
        }
        Ok(())
    }

    pub(crate) fn settle(&mut self, var: Var, value: i64) {
        self.change(var, Domain { min: value, max: value, bits: 1 });
    }

    /// Removes every value but one integer of any size.
    pub fn assign(&mut self, var: Var, value: &Number) -> Outcome {
        let bound = clamp(value);
        self.fix(var, bound)?;
        if bound.abs() < INFINITY {
            return Ok(());
        }
        if let Some(known) = self.exact.get(&var) {
            return require(known == value);
        }
        self.exact.insert(var, value.clone());
        self.log.push(Change::Exact(var));
        if self.variables[var.index()].reported {
            self.newly_known.push(var);
        }
        self.announce(var, u8::MAX);
        Ok(())
    }

    /// Removes one value, which is not huge.
    #[inline(always)]
    pub fn remove(&mut self, var: Var, value: i64) -> Outcome {
        if self.contains(var, value) { self.remove_member(var, value) } else { Ok(()) }
    }

    fn remove_member(&mut self, var: Var, value: i64) -> Outcome {
        let domain = self.domain(var);
        if domain.is_word() {
            self.keep_bits(var, !(1 << (value - domain.min)))
        } else {
            self.remove_range(var, value, value)
        }
    }

    /// Removes the values from `low` to `high`.
    #[inline(never)]
    pub fn remove_range(&mut self, var: Var, low: i64, high: i64) -> Outcome {
        let domain = *self.domain(var);
        let (mut low, high) = (low.max(domain.min), high.min(domain.max));
        if low > high {
            return Ok(());
        } else if low == domain.min {
            return self.set_min(var, high + 1);
        } else if high == domain.max {
            return self.set_max(var, low - 1);
        } else if domain.is_word() {
            return self.keep_bits(var, !(up_to(high - low) << (low - domain.min)));
        }
        while let Some((start, end)) = self.next_range(var, low).filter(|&(start, _)| start <= high) {
            if self.holes.len() <= var.index() {
                self.holes.resize_with(var.index() + 1, Holes::default);
            }
            let end = end.min(high);
            self.holes[var.index()].add(start, end, (domain.min, domain.max));
            self.variables[var.index()].has_holes = true;
            self.log.push(Change::Hole(var, start, end));
            self.announce(var, Event::Any.bit());
            low = end + 1;
        }
        Ok(())
    }

    /// Removes the values that are not in `set`.
    pub fn restrict(&mut self, var: Var, set: &Set) -> Outcome {
        self.keep_ranges(var, set.ranges())
    }

    /// Removes the values outside some ascending ranges.
    pub(crate) fn keep_ranges(&mut self, var: Var, ranges: &[(i64, i64)]) -> Outcome {
        let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else { return Err(Failure::Inconsistent) };
        self.narrow(var, first.0, last.1)?;
        ranges.windows(2).try_for_each(|pair| self.remove_range(var, pair[0].1 + 1, pair[1].0 - 1))
    }

    #[inline(always)]
    pub(crate) fn restore(&mut self, var: Var, domain: Domain) {
        self.variables[var.index()].domain = domain;
    }

    pub(crate) fn fill_hole(&mut self, var: Var, low: i64, high: i64) {
        self.variables[var.index()].has_holes = self.holes[var.index()].take_back(low, high);
    }

    /// Drops every variable but the first `count`.
    #[inline]
    pub(crate) fn truncate(&mut self, count: usize) {
        self.variables.truncate(count);
        self.holes.truncate(count);
        while self.exact.last_key_value().is_some_and(|(var, _)| var.index() >= count) {
            self.exact.pop_last();
        }
    }
}
