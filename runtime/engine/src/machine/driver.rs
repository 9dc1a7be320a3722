//! Queries, and the loop that runs blocks.
//!
//! Between two blocks all roots are known: the continuation, the choice points and the argument registers. So that is
//! where the driver collects, runs woken goals and delivers interrupts.
//!
//! Queries nest: a built-in may run one of its own. The inner query has its own interpreter registers, and its
//! collections leave everything older than it where it is.

use ferrolog_platform::interrupt::Interrupt;
use ferrolog_platform::memory::Region;
use ferrolog_platform::stack::stack_pointer;
use ferrolog_term::{Fallible, OldGeneration, Solved, Stop, Stored, Term, names};

use super::choice::{ChoicePoint, NO_CLEANUP, barrier_of, choice_of};
use super::collector::Schedule;
use super::sites::Sites;
use super::{Barrier, HeldNames, Machine, Next};
use crate::Options;
use crate::backtrace::mark_interruption;
use crate::database::ModuleId;
use crate::interpreter::REGISTERS;
use crate::probes::{Task, come_back, digress};

/// The Rust stack that a chain of blocks may use before it returns to the driver.
const SHALLOW_STACK: usize = 32 << 10;
/// The Rust stack that one nested query may need, in a debug build.
const QUERY_STACK: usize = 64 << 10;

/// The cells that finished queries may leave on the heap before they are first collected.
const LEFTOVER_CELLS: usize = 1 << 14;
/// The entries and files that they may add between two sweeps.
const LEFTOVER_NAMES: usize = 1 << 6;

/// How a query came back.
#[derive(Clone, Debug)]
pub enum Outcome {
    /// With a solution.
    Succeeded,
    /// With no more solutions.
    Failed,
    /// With an exception that nothing caught.
    Raised(Stored),
    /// With `halt/1`.
    Halted(i32),
}

/// A goal whose solutions are being taken one by one. Queries are closed in the reverse of the order they were opened.
#[derive(Debug)]
#[must_use]
pub struct Query {
    goal: Option<(Term, ModuleId)>,
    finished: bool,
}

/// One open query.
pub(super) struct Level {
    /// The choice point that ends the query when it is reached.
    choice: *mut ChoicePoint,
    /// The heap top when it was opened.
    base: *mut Term,
    /// What it was opened for.
    goal: (Term, ModuleId),
    outer_continuation: Term,
    outer_context: ModuleId,
    outer_arguments: Vec<Term>,
    outer_schedule: Schedule,
    outer_generation: OldGeneration,
    bags: usize,
}

pub(crate) struct Driver {
    levels: Vec<Level>,
    /// The interpreter's registers for each depth of nesting reached so far.
    registers: Vec<Region>,
    outcome: Option<Outcome>,
    /// How many calls of the loop are on the Rust stack.
    pub(super) running: usize,
    stack_budget: usize,
    /// The depths of the open queries whose callers hold atoms only where the collector looks.
    transparent: Vec<usize>,
    /// The cells on the heap, and the entries and files, at which to tidy up between queries.
    collect_at: usize,
    sweep_at: usize,
    /// The interrupts that wait for a setup or a cleanup to end.
    pub(super) deferred: Vec<Interrupt>,
    /// Whether a cleanup may be among the pending goals.
    pub(super) has_pending_cleanup: bool,
}

impl Driver {
    pub(super) fn new(options: &Options) -> Driver {
        let stack_budget = options.stack_budget;
        Driver {
            levels: Vec::new(),
            registers: Vec::new(),
            outcome: None,
            running: 0,
            stack_budget,
            transparent: Vec::new(),
            collect_at: LEFTOVER_CELLS,
            sweep_at: 0,
            deferred: Vec::new(),
            has_pending_cleanup: false,
        }
    }

    /// Whether no query is open.
    pub(crate) fn is_idle(&self) -> bool {
        self.levels.is_empty()
    }

    fn level(&self) -> &Level {
        self.levels.last().expect("code runs only inside a query")
    }

    /// Where the running query's part of the heap begins.
    pub(super) fn base(&self) -> *mut Term {
        self.levels.last().map_or(std::ptr::null_mut(), |level| level.base)
    }

    /// How many queries are open.
    pub(crate) fn depth(&self) -> usize {
        self.levels.len()
    }

    /// The goal of the running query.
    pub(crate) fn goal(&self) -> (Term, ModuleId) {
        self.level().goal
    }

    pub(super) fn choice(&self) -> *mut ChoicePoint {
        self.level().choice
    }

    pub(super) fn barrier(&self) -> Barrier {
        barrier_of(self.choice())
    }

    /// Whether no Rust code up the stack can hold an atom or a clause that the collector does not see.
    pub(super) fn sees_all_roots(&self) -> bool {
        self.transparent.len() == self.levels.len()
    }

    /// The interpreter's two banks of registers, one after the other.
    #[inline(always)]
    pub(crate) fn registers(&self) -> *mut Term {
        self.registers[self.levels.len() - 1].start()
    }
}

#[inline(never)]
pub(super) fn succeeded(m: &mut Machine) -> Next {
    m.finish(Outcome::Succeeded)
}

fn failed(m: &mut Machine) -> Next {
    m.finish(Outcome::Failed)
}

impl Machine {
    /// Starts a query. Terms made before now stay valid until it is closed.
    pub fn open_query(&mut self, goal: Term, module: ModuleId) -> Fallible<Query> {
        self.make_room_for_query()?;
        Ok(self.push_query(goal, module))
    }

    #[inline]
    pub(super) fn make_room_for_query(&mut self) -> Fallible<()> {
        if self.driver.running > 0
            && stack_pointer() + self.driver.stack_budget.min(QUERY_STACK) < self.deep_stack_limit
        {
            return Err(self.resource_error("nested_queries"));
        }
        if self.driver.registers.len() == self.driver.levels.len() {
            let registers =
                Region::reserve(2 * REGISTERS * size_of::<Term>()).map_err(|_| self.resource_error("memory"))?;
            self.driver.registers.push(registers);
        }
        Ok(())
    }

    /// [`Machine::open_query`], once there is room.
    #[inline]
    pub(super) fn push_query(&mut self, goal: Term, module: ModuleId) -> Query {
        let (outer_continuation, outer_context) = (self.continuation, self.context);
        let outer_arguments = self.arguments[..self.argument_count].to_vec();
        let (bags, outer_generation) = (self.bags.depth(), self.old_generation());
        self.push_frame(succeeded, []);
        self.push_choice(failed, [Term::address(self.boundary())]);
        let (choice, base, outer_schedule) = (self.choice, self.heap_top(), self.schedule_now());
        self.driver.levels.push(Level {
            choice,
            base,
            goal: (goal, module),
            outer_continuation,
            outer_context,
            outer_arguments,
            outer_schedule,
            outer_generation,
            bags,
        });
        Query { goal: Some((goal, module)), finished: false }
    }

    /// Takes away the newest query, which is an engine's, without closing it.
    pub(super) fn set_query_aside(&mut self) -> Level {
        let depth = self.driver.levels.len();
        self.driver.transparent.pop_if(|level| *level == depth);
        self.driver.levels.pop().expect("a query is open")
    }

    /// Makes such a query the newest again, once there is room.
    pub(super) fn take_up_query(&mut self, level: Level) {
        self.driver.levels.push(level);
    }

    /// Runs the newest query on from where a built-in has made the driver return.
    pub(super) fn continue_query(&mut self, query: &mut Query) -> Outcome {
        let outcome = self.run(|m| m.proceed());
        query.finished = !matches!(outcome, Outcome::Succeeded);
        outcome
    }

    /// Promises that whoever opened the newest query holds no atom or clause that the heap and the database do not,
    /// so that unused ones can be reclaimed while it runs.
    pub fn allow_reclaiming(&mut self) {
        self.driver.transparent.push(self.driver.levels.len());
    }

    /// Runs the newest query to its next solution.
    pub fn next_solution(&mut self, query: &mut Query) -> Outcome {
        if query.finished {
            return Outcome::Failed;
        }
        let outcome = match query.goal.take() {
            Some((goal, module)) => self.run(|m| {
                // Goals woken before the query began are its caller's to run.
                m.take_pending();
                m.call(goal, module)
            }),
            None => self.run(|m| m.fail()),
        };
        query.finished = !matches!(outcome, Outcome::Succeeded);
        outcome
    }

    /// Whether the newest query has left a choice point.
    pub fn has_alternatives(&self) -> bool {
        self.choice != self.driver.choice()
    }

    /// Ends the newest query, undoing its bindings unless `keep` is set and it stands at a solution. Cleanup handlers
    /// run now; if one does not succeed quietly, that is the result.
    pub fn close_query(&mut self, query: Query, keep: bool) -> Option<Outcome> {
        let barrier = self.driver.barrier();
        let mut trouble = None;
        if !query.finished {
            self.cut(barrier);
            if let Some(cleanups) = self.take_pending() {
                let goal = self.structure(names::ONCE, [cleanups]);
                self.driver.has_pending_cleanup = false;
                trouble =
                    Some(self.run(|m| m.call_cleanup_goal(goal))).filter(|end| !matches!(end, Outcome::Succeeded));
            }
        }
        // After `halt/1` there can be choice points and handlers left.
        self.choice = choice_of(barrier);
        self.cleanups.retain(|&cleanup| cleanup > choice_of(barrier));
        self.newest_cleanup = self.cleanups.last().copied().unwrap_or(NO_CLEANUP);
        (self.hooks.tabling.abandon)(self);
        if query.finished || !keep {
            self.rewind();
        }
        let outer_boundary = self.saved_words()[0].cell();
        self.pop_choice();
        let boundary = self.boundary().max(outer_boundary);
        // SAFETY: it covers the newest choice point, and any checkpoint of the query's caller.
        unsafe { self.set_boundary(boundary) };
        let depth = self.driver.levels.len();
        self.driver.transparent.retain(|&level| level != depth);
        let level = self.driver.levels.pop().expect("a query is open");
        self.bags.truncate(level.bags);
        self.continuation = level.outer_continuation;
        self.context = level.outer_context;
        // SAFETY: it is the one from before this query.
        unsafe { self.set_old_generation(level.outer_generation) };
        if !self.driver.levels.is_empty() {
            self.resume_schedule(level.outer_schedule);
        }
        let _ = self.jump(succeeded, &level.outer_arguments);
        trouble
    }

    /// Ends the newest query after it has halted, for a host that goes on: the cleanup handlers that it left run now.
    pub fn close_halted_query(&mut self, query: Query) -> Option<Outcome> {
        self.take_pending();
        self.close_query(Query { finished: false, ..query }, false)
    }

    /// Frees what finished queries have left, once there is enough of it. No query may be open, and the caller may hold
    /// no term, atom or predicate.
    #[inline]
    pub fn tidy(&mut self) {
        assert!(self.driver.is_idle(), "the callers of open queries hold terms");
        self.drop_dead_code();
        if self.database.name_count() + self.program_space.extensions.names > self.driver.sweep_at {
            self.sweep_names();
        }
        if self.heap_cells() > self.driver.collect_at || self.heap.has_many_new_atoms() || self.is_collection_demanded()
        {
            self.collect_between_queries();
        }
    }

    /// Whether a stopped engine or a delimited continuation may lead into code, although no query is open.
    #[inline]
    fn has_suspended_code(&self) -> bool {
        !self.contexts.stopped.is_empty() || Sites::exist(self)
    }

    /// Frees the erased rules between queries, unless that takes a collection.
    #[inline]
    pub(super) fn drop_dead_code(&mut self) {
        if !self.has_suspended_code() {
            self.database.drop_dead_code();
        }
    }

    /// Notes that much of the heap may have become garbage, so that the next [`Machine::tidy`] collects it.
    pub fn expect_garbage(&mut self) {
        self.driver.collect_at = LEFTOVER_CELLS;
    }

    /// Collects between queries, if the heap holds much more than the `live` cells that are to stay.
    pub(super) fn collect_down_to(&mut self, live: usize) {
        self.driver.collect_at = self.next_collection(live);
        if self.heap_cells() > self.driver.collect_at {
            self.collect_between_queries();
            self.driver.collect_at = self.next_collection(live.max(self.heap_cells()));
        }
    }

    /// The cells at which to collect between queries, if so many are live. No query can free the garbage below it, so
    /// that must stay a small part of the limit.
    fn next_collection(&self, live: usize) -> usize {
        LEFTOVER_CELLS.max(live + live.min(self.memory_limit() / size_of::<Term>() / 16))
    }

    /// Frees the dead names and their atoms. The first call only counts those that the machine has started with.
    #[cold]
    pub(super) fn sweep_names(&mut self) {
        if self.has_suspended_code() {
            // It may be garbage.
            self.request_atom_sweep();
            self.collect_between_queries();
        }
        if self.driver.sweep_at > 0 && !self.has_suspended_code() {
            let mut held = HeldNames::default();
            held.predicates.extend(self.native.linked_predicates());
            self.extensions.sweep_names(&self.database, &mut held);
            self.database.sweep_entries(held.predicates);
            self.database.sweep_modules(held.modules);
            self.request_atom_sweep();
            self.collect_between_queries();
        }
        let (names, clauses) = (self.database.name_count(), self.database.lasting_clauses().count());
        self.measure_extensions();
        self.driver.sweep_at = names + self.program_space.extensions.names + LEFTOVER_NAMES.max((names + clauses) / 16);
    }

    /// Collects the whole heap. What a query stores in a global variable keeps all that lies below it, and the
    /// collections of later queries do not look there.
    #[cold]
    fn collect_between_queries(&mut self) {
        let bottom = self.choice_heap_top();
        let Ok(query) = self.open_query(names::TRUE.into(), ModuleId::SYSTEM) else { return };
        self.allow_reclaiming();
        self.driver.levels[0].base = bottom;
        self.request_collection();
        self.collect_if_due();
        self.close_query(query, false);
        self.driver.collect_at = self.next_collection(self.heap_cells());
    }

    /// `once/1` for Rust code: runs `goal` in a query of its own, and keeps the bindings of its first solution.
    pub fn once(&mut self, goal: Term, module: ModuleId) -> Solved {
        let query = self.open_query(goal, module)?;
        self.finish_once(query)
    }

    /// As [`Machine::once`], for a caller that can make the promise of [`Machine::allow_reclaiming`].
    pub fn once_reclaiming(&mut self, goal: Term, module: ModuleId) -> Solved {
        let query = self.open_query(goal, module)?;
        self.allow_reclaiming();
        self.finish_once(query)
    }

    /// Delivers the interrupts that have come, for a built-in that is waiting. An error is what one of them has raised.
    pub fn deliver_interrupts(&mut self) -> Fallible<()> {
        while self.signals.is_interrupted() {
            self.signals.request_service();
            self.once(names::TRUE.into(), ModuleId::SYSTEM)?;
        }
        Ok(())
    }

    /// Takes the first solution of the newest query and closes it.
    pub fn finish_once(&mut self, mut query: Query) -> Solved {
        let outcome = self.next_solution(&mut query);
        match self.close_query(query, true).unwrap_or(outcome) {
            Outcome::Succeeded => Ok(true),
            Outcome::Failed => Ok(false),
            Outcome::Raised(ball) => Err(Stop::Throw(self.load(&ball))),
            Outcome::Halted(status) => Err(Stop::Halt(status)),
        }
    }

    /// Makes the driver return.
    pub(crate) fn finish(&mut self, outcome: Outcome) -> Next {
        self.driver.outcome = Some(outcome);
        self.signals.request_service();
        Next(succeeded)
    }

    fn run(&mut self, start: impl FnOnce(&mut Machine) -> Next) -> Outcome {
        let outer_limits = (self.deep_stack_limit, self.shallow_stack_limit);
        let here = stack_pointer();
        self.shallow_stack_limit = here.saturating_sub(SHALLOW_STACK.min(self.driver.stack_budget));
        if self.driver.running == 0 {
            self.deep_stack_limit = here.saturating_sub(self.driver.stack_budget);
        }
        self.driver.running += 1;
        self.argument_count = 0;
        let spot = self.probes.is_some().then(|| digress(self, Task::None));
        let mut next = start(self);
        let outcome = loop {
            if self.should_yield() {
                std::hint::cold_path();
                match self.driver.outcome.take() {
                    Some(outcome) => break outcome,
                    None => next = self.service(next),
                }
            }
            self.argument_count = 0;
            next = next.0(self);
        };
        if self.probes.is_some() {
            come_back(self, spot.unwrap_or_default());
        }
        self.driver.running -= 1;
        (self.deep_stack_limit, self.shallow_stack_limit) = outer_limits;
        outcome
    }

    /// Does whatever made `should_yield` true, and returns the block to go on with.
    #[inline(never)]
    fn service(&mut self, mut next: Next) -> Next {
        if self.native.is_resuming() {
            return next;
        }
        if std::ptr::fn_addr_eq(next.0, self.fail().0) {
            // The goals woken by a branch that has failed must not run, and its terms are garbage.
            self.rewind();
        } else if !self.loading_library() {
            self.signals.spend_steps(1);
        }
        let spot = self.probes.is_some().then(|| digress(self, Task::Collection));
        let exhausted = self.collect_if_due();
        if let Some(spot) = spot {
            come_back(self, spot);
        }
        let steps_left = (self.hooks.spend_step)(self);
        let counts_steps = steps_left.is_some() || self.signals.steps_left().is_some();
        let interrupt = self.signals.rearm(if counts_steps { 0 } else { self.collector.poll_limit() });
        let interrupt = interrupt.and_then(|interrupt| self.unless_shielded(interrupt));
        match interrupt {
            Some(Interrupt::Alarm) => (self.hooks.ring_alarm)(self),
            Some(Interrupt::Signal) => (self.hooks.handle_signals)(self),
            Some(Interrupt::Abort | Interrupt::TimeLimit) | None => {}
        }
        let ball = match interrupt {
            Some(Interrupt::Abort) => Some(names::ABORTED.into()),
            Some(Interrupt::TimeLimit) => Some(self.atom("time_limit_exceeded")),
            Some(Interrupt::Alarm | Interrupt::Signal) | None => {
                exhausted.map(|resource| self.resource_error(resource).into_ball())
            }
        };
        if let Some(ball) = ball {
            mark_interruption(self, next);
            return self.divert(Stop::Throw(ball));
        }
        // A library that is half read would stay so.
        if self.signals.is_terminated() && !self.loading_library() || steps_left == Some(0) {
            return Next(|m| m.divert(Stop::Halt(1)));
        }
        if self.has_pending() {
            self.suspend(next);
            next = self.take_pending_to_call().map_or(next, |goals| self.call_later(goals, ModuleId::SYSTEM));
        }
        next
    }
}
