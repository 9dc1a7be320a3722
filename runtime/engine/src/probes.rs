//! Probes: how running code tells a profiler what it is doing.
//!
//! Ordinary code has none. The interpreter has a second copy of its loop for them, and the compiler writes them into a
//! program that is to be profiled. A probe counts a call and moves the *spot*, which says what is running.
//!
//! A timer only raises a flag. The next probe sees it, and has a sample taken *before* it moves the spot. So the time goes
//! to what ran when the timer fired, however long that then took to end, and no code leaves its fast path for a sample.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ferrolog_term::{Term, names};
use rustc_hash::FxHashMap;

use crate::census::Census;
use crate::database::{Clause, Definition, ModuleId, PredicateId};
use crate::interpreter::{self, Start};
use crate::machine::Block;
use crate::{Machine, Next, native};

/// The most nested direct functions that are told apart. Deeper ones share the last place.
const DEPTH: usize = 1024;

/// The Prolog code that is running.
#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) enum Code {
    #[default]
    None,
    /// The functions at [`Probes::nested_sites`].
    Native,
    /// An interpreted predicate, and the line of its rule or 0.
    Clause(PredicateId, u32),
    /// The interpreter's code at an address. The spot moves on before the interpreter leaves that code.
    Instruction(Term),
}

/// What the runtime is doing for that code.
#[derive(Clone, Copy, Default)]
pub(crate) enum Task {
    #[default]
    None,
    /// Running a built-in, or looking up a fact for native code.
    Call(PredicateId),
    /// Finding the code for a call by name.
    Dispatch,
    /// Going on at a block, which may be the program's or the runtime's own.
    Exit(Block),
    Collection,
    /// Whatever the Rust code outside all queries does.
    Loading,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Spot {
    pub(crate) code: Code,
    pub(crate) task: Task,
    /// The part of [`Probes::sites`] that is the running query's.
    base: usize,
    top: usize,
}

/// How often a predicate has been called, and how many of its clauses those calls have tried.
#[derive(Clone, Default)]
pub(crate) struct Counter {
    pub(crate) calls: Cell<u64>,
    pub(crate) tries: Cell<u64>,
}

#[inline(always)]
pub(crate) fn count(counter: &Cell<u64>) {
    counter.set(counter.get() + 1);
}

/// The state of the probes while a profiler runs.
pub struct Probes {
    due: Arc<AtomicBool>,
    // These are pointers so that an executable without the profiler has none of its code.
    sample: fn(&mut Machine),
    pub(crate) interpret: fn(&mut Machine, Start) -> Next,
    pub(crate) spot: Spot,
    /// The site that each direct function on the Rust stack is at, after that of the block which has called them.
    sites: [u32; DEPTH],
    /// By the position of a site of native code.
    pub(crate) by_site: Box<[Counter]>,
    /// By the number of a predicate that is not native.
    pub(crate) by_predicate: Vec<Counter>,
    /// The tries of each interpreted rule, by its line.
    pub(crate) by_rule: FxHashMap<(PredicateId, u32), u64>,
    pub(crate) census: Option<Census>,
}

impl Probes {
    /// The sites of the native functions that are running, the outermost first.
    pub(crate) fn nested_sites(&self) -> &[u32] {
        let top = self.spot.top.min(DEPTH);
        &self.sites[self.spot.base.min(top.saturating_sub(1))..top]
    }

    /// The depth of a block, and that of a direct function which is called now.
    #[inline(always)]
    pub(crate) fn depths(&self) -> [usize; 2] {
        [self.spot.base, self.spot.top]
    }

    #[inline(always)]
    pub(crate) fn move_to_site(&mut self, depth: usize, site: u32) {
        self.sites[depth.min(DEPTH - 1)] = site;
        (self.spot.code, self.spot.task, self.spot.top) = (Code::Native, Task::None, depth + 1);
    }

    #[inline(always)]
    pub(crate) fn move_to(&mut self, code: Code, task: Task) {
        (self.spot.code, self.spot.task, self.spot.top) = (code, task, self.spot.base);
    }

    /// Moves to a task that may outlast the interpreter's code. Code that has exited is not its caller.
    #[inline(always)]
    fn hand_over(&mut self, task: Task) {
        if let (Code::Instruction(_), _) | (_, Task::Exit(_)) = (self.spot.code, self.spot.task) {
            self.spot.code = Code::None;
        }
        self.spot.task = task;
    }

    #[inline]
    fn counter(&mut self, PredicateId(number): PredicateId) -> &Counter {
        if number as usize >= self.by_predicate.len() {
            self.by_predicate.resize(number as usize + 1, Counter::default());
        }
        &self.by_predicate[number as usize]
    }

    #[inline]
    pub(crate) fn count_call(&mut self, id: PredicateId) {
        count(&self.counter(id).calls);
    }
}

/// Turns the probes on. Each time that `due` is raised, the next one lowers it and calls `sample`. Native code that has no
/// probes is detached meanwhile.
pub fn start(m: &mut Machine, due: Arc<AtomicBool>, sample: fn(&mut Machine)) {
    let sites = native::probed_sites(m);
    m.probes = Some(Box::new(Probes {
        due,
        sample,
        interpret: interpreter::run_probed,
        spot: Spot { task: if m.driver.is_idle() { Task::Loading } else { Task::None }, ..Spot::default() },
        sites: [0; DEPTH],
        by_site: vec![Counter::default(); sites].into(),
        by_predicate: Vec::new(),
        by_rule: FxHashMap::default(),
        census: None,
    }));
    m.database.note_missing_probes(sites == 0);
    // The interpreter goes over to its other loop by way of the driver.
    m.signals.request_service();
}

/// Turns them off, and returns them with what they have counted.
pub fn stop(m: &mut Machine) -> Option<Box<Probes>> {
    m.database.note_missing_probes(false);
    m.probes.take()
}

/// Has a sample taken if one is due, and then lets `change` move the spot.
#[inline(always)]
pub(crate) fn probe(m: &mut Machine, change: impl FnOnce(&mut Probes)) {
    probe_at(m, None, change);
}

/// The same, at the start of one of the program's blocks. The time of the jump to it goes to the code that has made that.
#[inline(always)]
pub(crate) fn probe_at(m: &mut Machine, block: Option<Block>, change: impl FnOnce(&mut Probes)) {
    if m.probes.as_ref().is_some_and(|probes| probes.due.load(Ordering::Relaxed)) {
        take_sample(m, block);
    }
    if let Some(probes) = &mut m.probes {
        change(probes);
    }
}

#[cold]
#[inline(never)]
fn take_sample(m: &mut Machine, arrival: Option<Block>) {
    let Some(probes) = &mut m.probes else { return };
    if matches!((probes.spot.task, arrival), (Task::Exit(target), Some(block)) if std::ptr::fn_addr_eq(target, block)) {
        probes.spot.task = Task::None;
    }
    probes.due.store(false, Ordering::Relaxed);
    (probes.sample)(m);
}

/// Gives the spot to a nested query or to the collector, and returns the one to [`come_back`] to.
#[cold]
#[inline(never)]
pub(crate) fn digress(m: &mut Machine, task: Task) -> Spot {
    let mut outer = Spot::default();
    probe(m, |probes| {
        outer = probes.spot;
        probes.spot = Spot { code: Code::None, task, base: outer.top, top: outer.top };
    });
    outer
}

#[cold]
#[inline(never)]
pub(crate) fn come_back(m: &mut Machine, spot: Spot) {
    probe(m, |probes| probes.spot = spot);
}

/// Notes the start of a call by name that does not stay in the interpreter's loop or in native code.
#[inline(always)]
pub(crate) fn note_dispatch(m: &mut Machine) {
    probe(m, |probes| probes.hand_over(Task::Dispatch));
}

/// Notes that a call by name has come to `id`, if that is a built-in.
#[cold]
#[inline(never)]
pub(crate) fn note_builtin(m: &mut Machine, id: PredicateId) {
    tell_census(m, Event::Call(id, &[]));
    // A resume clause calls its resumption so, which is no call of the program's.
    if m.context == ModuleId::SYSTEM && m.database.predicate(id).functor.name() == names::CALL {
        probe(m, |probes| probes.hand_over(Task::None));
    } else if matches!(m.database.predicate(id).definition, Definition::Builtin(_)) {
        probe(m, |probes| {
            probes.count_call(id);
            probes.hand_over(Task::Call(id));
        });
    }
}

/// What the interpreter is about to do.
#[derive(Clone, Copy)]
pub(crate) enum Event<'a> {
    /// Start its loop at this block.
    Arrive(Block),
    /// Search the clauses of a predicate, for these arguments if they are at hand.
    Call(PredicateId, &'a [Term]),
    Try(&'a Clause),
    /// Run a built-in that returns.
    Builtin(PredicateId),
    /// Go on after that.
    Return,
    /// Go on with the code at an address, which a frame or a choice point holds.
    Resume(Term),
    /// Make a call by name, outside its loop.
    Dispatch,
    Backtrack,
    Leave(Next),
}

#[inline(always)]
fn tell_census(m: &mut Machine, event: Event<'_>) {
    if let Some(census) = m.probes.as_mut().and_then(|probes| probes.census.as_mut()) {
        (census.note)(census, event);
    }
}

#[inline(always)]
pub(crate) fn note(m: &mut Machine, event: Event<'_>) {
    tell_census(m, event);
    match event {
        Event::Arrive(block) => probe_at(m, Some(block), |probes| probes.move_to(Code::None, Task::None)),
        Event::Call(id, _) => probe(m, |probes| {
            probes.count_call(id);
            probes.move_to(Code::Clause(id, 0), Task::None);
        }),
        Event::Try(clause) => note_try(m, clause),
        Event::Builtin(id) => probe(m, |probes| {
            probes.count_call(id);
            probes.spot.task = Task::Call(id);
        }),
        Event::Return => probe(m, |probes| probes.spot.task = Task::None),
        Event::Resume(address) => probe(m, |probes| probes.move_to(Code::Instruction(address), Task::None)),
        Event::Dispatch => note_dispatch(m),
        Event::Backtrack => probe(m, |probes| probes.move_to(Code::None, Task::None)),
        Event::Leave(next) => probe(m, |probes| match (probes.spot.code, probes.spot.task) {
            (Code::Instruction(_), _) => probes.move_to(Code::None, Task::Exit(next.0)),
            (_, Task::None) => probes.spot.task = Task::Exit(next.0),
            _ => {}
        }),
    }
}

#[inline]
fn note_try(m: &mut Machine, clause: &Clause) {
    // Backtracking has been looking for this clause.
    if let Some(probes) = m.probes.as_mut().filter(|probes| probes.spot.code == Code::None) {
        probes.spot.code = Code::Clause(clause.predicate, 0);
    }
    let line = clause.place.filter(|_| clause.is_rule()).map_or(0, |place| place.line);
    probe(m, |probes| {
        count(&probes.counter(clause.predicate).tries);
        if line > 0 {
            *probes.by_rule.entry((clause.predicate, line)).or_default() += 1;
        }
        probes.spot.code = Code::Clause(clause.predicate, line);
    });
}
