//! Levels, watches and the propagation loop.
//!
//! Cheap propagators run as soon as a change to one of their variables comes off the queue. Those that look at many
//! variables wait until no change is left, so that they see several at once, and the dearest wait for those.
//!
//! A long propagation goes through the queue of changes forwards and backwards in turn. Along a chain of inequalities
//! lower bounds travel one way and upper bounds the other, and against the queue they would move one link in each pass.

use std::collections::VecDeque;

use ferrolog_number::Number;

use crate::domains::{Change, Event, NONE, clamp};
use crate::propagators::{Method, Priority, Scratch, Status};
use crate::tally::{LongSum, Tallies};
use crate::{Constraint, ConstraintId, Data, Domains, Failure, Kind, Operand, Outcome, Var};

/// The integers below this are variables of the same number, which every solver starts with.
pub(crate) const SHARED_CONSTANTS: usize = 32;

/// The rounds of propagation between two polls.
const POLL_INTERVAL: usize = 1 << 14;
/// The fewest rounds of propagation before the queue of changes is turned round.
const LEAST_PASS: usize = 256;

/// Names a level. A later level has a greater stamp, and the default is the state before any.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct Stamp(pub u64);

/// The sizes of things when a level was opened.
#[derive(Clone, Copy)]
pub(crate) struct Level {
    pub(crate) stamp: Stamp,
    pub(crate) log: usize,
    pub(crate) variables: u32,
    pub(crate) propagators: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Idle,
    Queued,
    /// Its constraint holds whatever happens, or another propagator has taken it over.
    Retired,
}

pub(crate) struct Propagator {
    pub(crate) kind: Kind,
    pub(crate) method: Method,
    pub(crate) priority: Priority,
    /// Whether running it twice in a row does no more than running it once.
    pub(crate) idempotent: bool,
    pub(crate) state: State,
    /// Where its operands lie in [`Solver::operands`].
    pub(crate) start: u32,
    pub(crate) end: u32,
    pub(crate) constant: i64,
    pub(crate) data: Option<Box<Data>>,
}

impl Propagator {
    #[inline(always)]
    pub(crate) fn span(&self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A link in the list of propagators that watch one variable for one event.
#[derive(Clone, Copy)]
pub(crate) struct Watch {
    next: u32,
    propagator: u32,
    var: Var,
    event: Event,
}

/// A store of variables and constraints. Everything in it lies in a few stacks, which undoing a level cuts back.
pub struct Solver {
    /// The domains.
    pub domains: Domains,
    pub(crate) propagators: Vec<Propagator>,
    pub(crate) operands: Vec<Operand>,
    pub(crate) watches: Vec<Watch>,
    pub(crate) levels: Vec<Level>,
    /// The waiting propagators of [`Priority::Linear`] and of [`Priority::Global`].
    queues: [VecDeque<u32>; 2],
    scratch: Scratch,
    pub(crate) tallies: Tallies,
    should_stop: Box<dyn Fn() -> bool + Send>,
}

impl Default for Solver {
    fn default() -> Solver {
        let mut domains = Domains::default();
        domains.cause = NONE;
        (0..SHARED_CONSTANTS as i64).for_each(|value| _ = domains.add(value, value));
        Solver {
            domains,
            propagators: Vec::new(),
            operands: Vec::new(),
            watches: Vec::new(),
            levels: Vec::new(),
            queues: Default::default(),
            scratch: Scratch::default(),
            tallies: Tallies::default(),
            should_stop: Box::new(|| false),
        }
    }
}

impl Solver {
    /// Makes a long propagation ask `should_stop` now and then.
    pub fn poll_with(&mut self, should_stop: impl Fn() -> bool + Send + 'static) {
        self.should_stop = Box::new(should_stop);
    }

    /// Opens a level. Every change is made in one, after the previous one has been propagated or undone.
    #[inline]
    pub fn begin(&mut self) -> Stamp {
        self.domains.level += 1;
        let stamp = Stamp(self.domains.level);
        let (variables, propagators) = (self.domains.count() as u32, self.propagators.len() as u32);
        self.levels.push(Level { stamp, log: self.domains.log.len(), variables, propagators });
        stamp
    }

    /// Undoes every level after `stamp`.
    #[inline]
    pub fn undo_to(&mut self, stamp: Stamp) {
        let mut oldest = None;
        while let Some(level) = self.levels.pop_if(|level| level.stamp > stamp) {
            oldest = Some(level);
        }
        if let Some(level) = oldest {
            self.undo(level);
        }
    }

    fn undo(&mut self, level: Level) {
        while self.domains.next_change().is_some() {}
        self.domains.newly_known.clear();
        self.domains.cause = NONE;
        for queue in &mut self.queues {
            while let Some(id) = queue.pop_front() {
                self.propagators[id as usize].state = State::Idle;
            }
        }
        while self.domains.log.len() > level.log
            && let Some(change) = self.domains.log.pop()
        {
            match change {
                Change::Domain(var, domain) => self.domains.restore(var, domain),
                Change::Retired(id) => self.propagators[id as usize].state = State::Idle,
                Change::Hole(var, low, high) => self.domains.fill_hole(var, low, high),
                Change::Exact(var) => _ = self.domains.exact.remove(&var),
                Change::Constant(id, constant) => self.propagators[id as usize].constant = constant,
            }
        }
        if self.propagators.len() > level.propagators as usize {
            self.drop_propagators(level.propagators);
        }
        if self.domains.count() > level.variables as usize {
            self.domains.truncate(level.variables as usize);
        }
    }

    /// Drops the propagators from `first` on.
    pub(crate) fn drop_propagators(&mut self, first: u32) {
        while let Some(watch) = self.watches.pop_if(|watch| watch.propagator >= first) {
            let variable = &mut self.domains.variables[watch.var.index()];
            variable.watches[watch.event as usize] = watch.next;
            if watch.next == NONE {
                variable.watched &= !watch.event.bit();
            }
        }
        self.propagators.truncate(first as usize);
        self.tallies.truncate(first);
        self.operands.truncate(self.propagators.last().map_or(0, |last| last.end as usize));
    }

    /// A new variable with the values from `min` to `max`, of which there is at least one.
    #[inline]
    pub fn new_var(&mut self, min: i64, max: i64) -> Var {
        self.domains.add(min, max)
    }

    /// A variable whose value is this integer.
    #[inline]
    pub fn constant(&mut self, value: &Number) -> Var {
        let bound = clamp(value);
        if (0..SHARED_CONSTANTS as i64).contains(&bound) {
            return Var::at(bound as usize);
        }
        let var = self.domains.add(bound, bound);
        if !self.domains.is_bounded(var) {
            self.domains.exact.insert(var, value.clone());
        }
        var
    }

    /// Roughly the bytes in use.
    #[inline]
    pub fn footprint(&self) -> usize {
        size_of_val(&self.domains.variables[..])
            + size_of_val(&self.domains.log[..])
            + size_of_val(&self.propagators[..])
            + size_of_val(&self.operands[..])
            + size_of_val(&self.watches[..])
            + size_of_val(&self.levels[..])
            + self.tallies.bytes
    }

    /// Makes a propagator watch its variables, except those that `ignored` accepts.
    #[inline]
    pub(crate) fn subscribe(&mut self, id: u32, ignored: impl Fn(&Domains, Var) -> bool) {
        let propagator = &self.propagators[id as usize];
        for (position, &operand) in self.operands[propagator.span()].iter().enumerate() {
            if !ignored(&self.domains, operand.var) {
                let (var, event) = (operand.var, propagator.method.event(position, operand, propagator.span().len()));
                let variable = &mut self.domains.variables[var.index()];
                let next = std::mem::replace(&mut variable.watches[event as usize], self.watches.len() as u32);
                variable.watched |= event.bit();
                self.watches.push(Watch { next, propagator: id, var, event });
            }
        }
    }

    /// The propagators that watch `var`, retired ones included. One may come more than once.
    pub(crate) fn watchers(&self, var: Var) -> impl Iterator<Item = u32> {
        let watch = |link: u32| self.watches.get(link as usize);
        let lists = self.domains.variables[var.index()].watches.into_iter();
        lists
            .flat_map(move |head| std::iter::successors(watch(head), move |newer| watch(newer.next)))
            .map(|watch| watch.propagator)
    }

    pub(crate) fn active_watchers(&self, var: Var) -> impl Iterator<Item = u32> {
        self.watchers(var).filter(|&id| self.propagators[id as usize].state != State::Retired)
    }

    /// The constraints on `var` that are not known to hold, oldest first.
    pub fn constraints_on(&self, var: Var) -> Vec<ConstraintId> {
        let stated = |&id: &u32| !self.propagators[id as usize].is_auxiliary();
        let mut found: Vec<_> = self.active_watchers(var).filter(stated).map(ConstraintId).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// What a constraint says.
    pub fn constraint(&self, id: ConstraintId) -> Constraint {
        let propagator = &self.propagators[id.0 as usize];
        let operands = self.operands[propagator.span()].to_vec();
        Constraint { kind: propagator.kind, operands, constant: propagator.constant, data: propagator.data.clone() }
    }

    /// Runs propagators until none can narrow a domain.
    pub fn propagate(&mut self) -> Outcome {
        let (mut pass, mut unpolled) = (LEAST_PASS, 0);
        loop {
            for _ in 0..pass {
                if let Some((var, events, cause)) = self.domains.next_change() {
                    self.wake(var, events, cause)?;
                } else if let Some(id) = self.queues[0].pop_front().or_else(|| self.queues[1].pop_front()) {
                    self.propagators[id as usize].state = State::Idle;
                    let status = self.run_out_of_line(id)?;
                    self.conclude(id, status)?;
                } else {
                    self.domains.cause = NONE;
                    return Ok(());
                }
                unpolled += 1;
                if unpolled == POLL_INTERVAL {
                    unpolled = 0;
                    self.poll()?;
                }
            }
            pass = self.domains.turn_changes().max(LEAST_PASS);
        }
    }

    #[cold]
    fn poll(&mut self) -> Outcome {
        if (self.should_stop)() { Err(Failure::Interrupted) } else { Ok(()) }
    }

    #[inline(always)]
    fn wake(&mut self, var: Var, mut events: u8, cause: u32) -> Outcome {
        while events != 0 {
            let mut link = self.domains.variables[var.index()].watches[events.trailing_zeros() as usize];
            events &= events - 1;
            while let Some(&Watch { next, propagator: id, .. }) = self.watches.get(link as usize) {
                link = next;
                let propagator = &self.propagators[id as usize];
                if propagator.state != State::Idle || id == cause {
                    continue;
                }
                if propagator.priority == Priority::Immediate {
                    let status = self.run(id, Some(var))?;
                    self.conclude(id, status)?;
                } else if propagator.priority == Priority::Tallied {
                    self.wake_long_sum(id, var);
                } else {
                    self.enqueue(id);
                }
            }
        }
        Ok(())
    }

    /// A long sum stays idle while it is in the queue, so that it goes on hearing of changes.
    #[inline(never)]
    fn wake_long_sum(&mut self, id: u32, var: Var) {
        if self.with_long_sum(id, |tallies, sum, domains| tallies.note(sum, domains, var)) {
            self.queues[0].push_back(id);
        }
    }

    fn with_long_sum<T>(&mut self, id: u32, work: impl FnOnce(&mut Tallies, LongSum<'_>, &mut Domains) -> T) -> T {
        let propagator = &self.propagators[id as usize];
        let sum = LongSum { id, propagator, operands: &self.operands[propagator.span()], levels: &self.levels };
        self.domains.cause = NONE;
        work(&mut self.tallies, sum, &mut self.domains)
    }

    #[inline(always)]
    fn enqueue(&mut self, id: u32) {
        let propagator = &mut self.propagators[id as usize];
        propagator.state = State::Queued;
        self.queues[usize::from(propagator.priority == Priority::Global)].push_back(id);
    }

    /// Runs a propagator because of a change to `changed`, or to any of its variables.
    #[inline(always)]
    fn run(&mut self, id: u32, changed: Option<Var>) -> Outcome<Status> {
        let propagator = &mut self.propagators[id as usize];
        self.domains.cause = if propagator.idempotent { id } else { NONE };
        let operands = &mut self.operands[propagator.span()];
        propagator.run(id, operands, changed, &mut self.domains, &mut self.scratch)
    }

    #[inline(never)]
    pub(crate) fn run_out_of_line(&mut self, id: u32) -> Outcome<Status> {
        if self.propagators[id as usize].priority == Priority::Tallied
            && let Some(status) = self.with_long_sum(id, Tallies::run)
        {
            return status;
        }
        let status = self.run(id, None);
        self.domains.cause = NONE;
        status
    }

    #[inline(always)]
    pub(crate) fn conclude(&mut self, id: u32, status: Status) -> Outcome {
        match status {
            Status::Waiting => {}
            Status::Entailed => self.retire(id),
            Status::Unfinished => self.enqueue(id),
            Status::Simpler => self.repost(id, |var| var)?,
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn retire(&mut self, id: u32) {
        self.propagators[id as usize].state = State::Retired;
        self.domains.log.push(Change::Retired(id));
    }
}
