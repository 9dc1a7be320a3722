//! Prolog's engines: goals that each have a [context](super::contexts), and give their answers one at a time.
//!
//! An engine runs as a nested query of whoever asks it for an answer. When it has one, its query is set aside, still
//! open. Terms pass between contexts only as copies.

use ferrolog_platform::sorting::sort_by_key;
use ferrolog_term::{Atom, AtomMarks, Blob, BlobKind, Fallible, Stop, Stored, Term, names};
use rustc_hash::{FxHashMap, FxHashSet};

use super::contexts::{Contexts, MAIN};
use super::driver::Level;
use super::{Machine, Next, Outcome, Query};
use crate::database::ModuleId;

/// The garbage that all stopped engines together may keep, beside some in proportion to what is live.
const GARBAGE: usize = 16 << 20;
/// The garbage that each may keep however many there are.
const LEAST_GARBAGE: usize = 1 << 10;

/// An engine that exists. No number is used twice.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct EngineId(u64);

/// How an engine answers.
pub enum Answer {
    /// With a solution, or a term that it has yielded.
    Given(Stored),
    /// With no more solutions.
    Failed,
    /// With an exception.
    Raised(Stored),
}

/// The query of an engine that has started.
struct Work {
    query: Query,
    /// It is older than the query, so no collection moves it.
    template: Term,
    /// Whether it has stopped in `engine_yield/1`, and not at a solution.
    has_yielded: bool,
    /// The bytes of its stacks after they were last collected on stopping.
    live: usize,
}

enum State {
    /// It has yet to start. This is the list cell `[Template|Goal]`.
    New(Stored),
    Stopped(Work, Level),
    /// It is running, or waiting for another engine. This is the depth of its query.
    Running(usize),
    /// It has given its last answer, and has yet to say so.
    Exhausted,
    Finished,
}

struct Engine {
    state: State,
    alias: Option<Atom>,
    memory_limit: usize,
    posted: Option<Stored>,
    /// The epochs in which it was made and in which it was last used.
    born: u64,
    used: u64,
    /// What has been charged for it, apart from its context.
    bytes: usize,
}

impl Engine {
    fn terms(&self) -> impl Iterator<Item = &Stored> {
        self.posted.iter().chain(if let State::New(goal) = &self.state { Some(goal) } else { None })
    }
}

/// The engines of a machine.
#[derive(Default)]
pub(super) struct Engines {
    all: FxHashMap<u64, Engine>,
    aliases: FxHashMap<Atom, u64>,
    made: u64,
    /// The term that the running engine is yielding.
    yielded: Option<Stored>,
    /// The number of savepoints that have been set, and what that was when an engine was last used.
    epoch: u64,
    last_used: u64,
    pub(super) bytes: usize,
}

fn handle(number: u64) -> Blob {
    Blob { kind: BlobKind::Engine, number }
}

impl Engines {
    fn get(&mut self, EngineId(number): EngineId) -> &mut Engine {
        self.all.get_mut(&number).expect("an engine is not freed while it is in use")
    }

    fn remove(&mut self, number: u64, contexts: &mut Contexts) {
        let Some(engine) = self.all.remove(&number) else { return };
        self.bytes -= engine.bytes;
        engine.alias.inspect(|alias| _ = self.aliases.remove(alias));
        contexts.free(number);
    }

    /// Begins the epoch of a new savepoint.
    pub(super) fn next_epoch(&mut self) -> u64 {
        self.epoch += 1;
        self.epoch
    }

    /// Frees the engines that have been made or used since an epoch began, as none can be taken back to it.
    #[inline]
    pub(super) fn free_since(&mut self, epoch: u64, contexts: &mut Contexts) {
        if self.last_used >= epoch {
            let used = self.all.iter().filter(|(_, engine)| engine.used >= epoch).map(|(&number, _)| number);
            used.collect::<Vec<_>>().into_iter().for_each(|number| self.remove(number, contexts));
            self.last_used = epoch - 1;
        }
    }

    /// Marks what the engines hold, after all other roots, and frees those that nothing refers to. Returns the ones
    /// that it has spared only because they have cleanup handlers to run.
    pub(super) fn sweep(&mut self, contexts: &mut Contexts, marks: &mut AtomMarks) -> Vec<Term> {
        contexts.stopped.get(&MAIN).inspect(|main| main.keep_atoms(marks));
        let mut unreached: Vec<u64> = self.all.keys().copied().collect();
        unreached.sort_unstable();
        self.mark(&mut unreached, &FxHashSet::default(), contexts, marks);
        let has_cleanups = |number: &u64| contexts.stopped.get(number).is_some_and(|context| context.has_cleanups());
        let mut spared: Vec<u64> = unreached.iter().copied().filter(has_cleanups).collect();
        spared.sort_unstable();
        self.mark(&mut unreached, &spared.iter().copied().collect(), contexts, marks);
        unreached.into_iter().for_each(|number| self.remove(number, contexts));
        spared.into_iter().map(|number| handle(number).into()).collect()
    }

    /// Takes from `unreached` the engines that are in use or `spared`, and all that they lead to.
    fn mark(&self, unreached: &mut Vec<u64>, spared: &FxHashSet<u64>, contexts: &Contexts, marks: &mut AtomMarks) {
        let mut before = None;
        while before.replace(unreached.len()) != Some(unreached.len()) {
            unreached.retain(|number| {
                let engine = &self.all[number];
                let is_root = engine.alias.is_some() || matches!(engine.state, State::Running(_));
                let is_kept = is_root || marks.holds(handle(*number)) || spared.contains(number);
                if is_kept {
                    engine.alias.inspect(|&alias| marks.atom(alias));
                    engine.terms().for_each(|term| marks.stored(term));
                    contexts.stopped.get(number).inspect(|context| context.keep_atoms(marks));
                }
                !is_kept
            });
            // A chain of engines is followed in one pass, whichever way it runs.
            unreached.reverse();
        }
    }
}

impl Machine {
    /// Makes an engine whose answers are the instances of `template` for which `goal` holds.
    pub fn create_engine(
        &mut self,
        [template, goal]: [Term; 2],
        alias: Option<Atom>,
        memory_limit: usize,
    ) -> Fallible<EngineId> {
        if let Some(alias) = alias.filter(|alias| self.engines.aliases.contains_key(alias)) {
            return Err(self.permission_error("create", "engine", alias.into()));
        }
        let both = self.cons(template, goal);
        let state = State::New(self.store(both));
        let engines = &mut self.engines;
        (engines.made, engines.last_used) = (engines.made + 1, engines.epoch);
        let (number, now) = (engines.made, engines.epoch);
        engines.aliases.extend(alias.map(|alias| (alias, number)));
        engines.all.insert(number, Engine { state, alias, memory_limit, posted: None, born: now, used: now, bytes: 0 });
        self.charge_engine(EngineId(number));
        Ok(EngineId(number))
    }

    /// Counts the terms that an engine keeps as program space. The collector raises the error if they do not fit.
    fn charge_engine(&mut self, id: EngineId) {
        let engine = self.engines.get(id);
        let size = 2 * size_of::<Engine>() + engine.terms().map(|term| term.bytes()).sum::<usize>();
        let before = std::mem::replace(&mut engine.bytes, size);
        self.engines.bytes = self.engines.bytes - before + size;
        self.note_blob_growth(size.saturating_sub(before));
    }

    /// The engine that a dereferenced handle or alias stands for.
    pub fn find_engine(&self, name: Term) -> Option<EngineId> {
        let by_alias = || self.engines.aliases.get(&name.as_atom()?).copied();
        let number = name.blob_number(BlobKind::Engine).or_else(by_alias)?;
        self.engines.all.contains_key(&number).then_some(EngineId(number))
    }

    /// The engine that a term must stand for, and which is about to be changed.
    pub fn expect_engine(&mut self, name: Term) -> Fallible<EngineId> {
        let name = name.deref();
        let Some(id) = self.find_engine(name) else {
            let is_name = name.is_atom() || name.blob_number(BlobKind::Engine).is_some();
            return Err(if is_name { self.existence_error("engine", name) } else { self.type_error("engine", name) });
        };
        if self.savepoints.request_epoch().is_some_and(|epoch| self.engines.get(id).born < epoch) {
            let error = self.permission_error("access", "engine", name);
            return Err(self.with_reason(error, "a request may use only the engines that it has created"));
        }
        self.engines.last_used = self.engines.epoch;
        self.engines.get(id).used = self.engines.epoch;
        Ok(id)
    }

    /// The alias of an engine, or else its handle.
    pub fn engine_name(&self, EngineId(number): EngineId) -> Term {
        self.engines.all.get(&number).and_then(|engine| engine.alias).map_or(handle(number).into(), Term::from)
    }

    /// The engines that have not finished, oldest first.
    pub fn current_engines(&self) -> Vec<EngineId> {
        let unfinished = self.engines.all.iter().filter(|(_, engine)| !matches!(engine.state, State::Finished));
        let mut ids: Vec<EngineId> = unfinished.map(|(&number, _)| EngineId(number)).collect();
        sort_by_key(&mut ids, |id| id.0);
        ids
    }

    /// How many engines have been made.
    pub fn engines_made(&self) -> u64 {
        self.engines.made
    }

    /// The engine that is running, unless the main program is.
    pub fn running_engine(&self) -> Option<EngineId> {
        (self.contexts.running != MAIN).then_some(EngineId(self.contexts.running))
    }

    /// Leaves a term for an engine to fetch.
    pub fn post_to_engine(&mut self, id: EngineId, term: Term) -> Fallible<()> {
        if self.engines.get(id).posted.is_some() {
            let error = self.heap.permission_error("post_to", "engine", self.engine_name(id));
            return Err(self.with_reason(error, "it has not fetched the last term"));
        }
        self.engines.get(id).posted = Some(self.store(term));
        self.charge_engine(id);
        Ok(())
    }

    /// Takes the term that has been left for an engine.
    pub fn fetch_posted(&mut self, id: EngineId) -> Option<Term> {
        let posted = self.engines.get(id).posted.take()?;
        self.charge_engine(id);
        Some(self.load(&posted))
    }

    /// Stops the running engine with `term` as its answer. It will go on with the continuation.
    pub fn yield_answer(&mut self, term: Term) -> Fallible<Next> {
        let depth = self.driver.depth();
        match self.running_engine().map(|id| &self.engines.get(id).state) {
            Some(&State::Running(own)) if own == depth => {
                self.engines.yielded = Some(self.store(term));
                Ok(self.finish(Outcome::Succeeded))
            }
            state => {
                let reason = if state.is_some() { "a built-in is calling the goal" } else { "no engine is running" };
                let error = self.permission_error("yield", "engine", term);
                Err(self.with_reason(error, reason))
            }
        }
    }

    /// Runs an engine to its next answer. The caller holds no atom or clause that its stacks do not.
    pub fn next_answer(&mut self, id: EngineId) -> Fallible<Answer> {
        match self.engines.get(id).state {
            State::Finished => return Err(self.heap.existence_error("engine", self.engine_name(id))),
            State::Exhausted => {
                self.engines.get(id).state = State::Finished;
                return Ok(Answer::Failed);
            }
            State::New(_) | State::Stopped(..) | State::Running(_) => {}
        }
        let caller = self.contexts.running;
        let mut work = self.enter_engine(id, "resume")?;
        let outcome =
            if work.has_yielded { self.continue_query(&mut work.query) } else { self.next_solution(&mut work.query) };
        let yielded = self.engines.yielded.take();
        work.has_yielded = yielded.is_some();
        let goes_on = matches!(outcome, Outcome::Succeeded) && (work.has_yielded || self.has_alternatives());
        let (answer, mut state) = match outcome {
            Outcome::Succeeded => {
                (Ok(Answer::Given(yielded.unwrap_or_else(|| self.store(work.template)))), State::Exhausted)
            }
            Outcome::Failed => (Ok(Answer::Failed), State::Finished),
            Outcome::Raised(ball) => (Ok(Answer::Raised(ball)), State::Finished),
            Outcome::Halted(status) => (Err(Stop::Halt(status)), State::Finished),
        };
        if goes_on {
            self.shed_garbage(&mut work);
            state = State::Stopped(work, self.set_query_aside());
        } else {
            self.close_query(work.query, false);
        }
        let limit = self.memory_limit();
        self.leave_engine(id, state, caller);
        match answer {
            Ok(Answer::Raised(ball)) if limit != self.memory_limit() => {
                Ok(Answer::Raised(self.name_limit(ball, limit)))
            }
            answer => answer,
        }
    }

    /// Adds an engine's own `limit` to a ball which says that memory has run out, and gives no reason yet.
    #[cold]
    fn name_limit(&mut self, ball: Stored, limit: usize) -> Stored {
        let (raised, exhausted) = (self.load(&ball), self.resource_error("memory"));
        let explained = self.with_reason(exhausted, &format!("the engine's stack_limit is {limit} bytes")).into_ball();
        let formal = |error: Term| error.deref().as_struct(names::ERROR).map(|[formal, _]| formal);
        let is_same = formal(raised).zip(formal(explained)).is_some_and(|(a, b)| self.identical(a, b));
        if is_same && self.unify(raised, explained) { self.store(explained) } else { ball }
    }

    /// Frees an engine, once its cleanup handlers have run. The caller makes the promise of [`Machine::next_answer`].
    pub fn destroy_engine(&mut self, id: EngineId) -> Fallible<()> {
        let has_cleanups = self.contexts.stopped.get(&id.0).is_some_and(|context| context.has_cleanups());
        let mut trouble = None;
        if has_cleanups || matches!(self.engines.get(id).state, State::Running(_)) {
            let caller = self.contexts.running;
            let work = self.enter_engine(id, "destroy")?;
            // No handler can yield.
            self.engines.get(id).state = State::Running(0);
            trouble = self.close_query(work.query, false);
            self.leave_engine(id, State::Finished, caller);
        }
        self.engines.remove(id.0, &mut self.contexts);
        match trouble {
            // As in SWI-Prolog, what a handler raises is lost. Ctrl-C must not be.
            Some(Outcome::Raised(ball)) => match self.load(&ball) {
                ball if ball == names::ABORTED.into() => Err(Stop::Throw(ball)),
                _ => Ok(()),
            },
            Some(Outcome::Halted(status)) => Err(Stop::Halt(status)),
            Some(Outcome::Succeeded | Outcome::Failed) | None => Ok(()),
        }
    }

    /// Switches to an engine that has not ended, and makes its query the newest.
    fn enter_engine(&mut self, id: EngineId, action: &str) -> Fallible<Work> {
        if matches!(self.engines.get(id).state, State::Running(_)) {
            let error = self.heap.permission_error(action, "engine", self.engine_name(id));
            return Err(self.with_reason(error, "it is running"));
        }
        self.make_room_for_query()?;
        let (engine, depth) = (self.engines.get(id), self.driver.depth() + 1);
        if let (State::New(_), limit) = (&engine.state, engine.memory_limit) {
            self.start_context(id.0, limit)?;
        } else {
            self.switch_context(id.0);
        }
        let work = match std::mem::replace(&mut self.engines.get(id).state, State::Running(depth)) {
            State::New(both) => {
                self.charge_engine(id);
                let [template, goal] = self.load(&both).as_cons().expect("a pair was stored");
                Work { query: self.push_query(goal, ModuleId::SYSTEM), template, has_yielded: false, live: 0 }
            }
            State::Stopped(work, level) => {
                self.take_up_query(level);
                work
            }
            State::Running(_) | State::Exhausted | State::Finished => unreachable!("it has work left"),
        };
        self.allow_reclaiming();
        Ok(work)
    }

    fn leave_engine(&mut self, id: EngineId, state: State, caller: u64) {
        self.switch_context(caller);
        if !matches!(state, State::Stopped(..)) {
            self.contexts.free(id.0);
        }
        self.engines.get(id).state = state;
        // The engine may have stopped in a goal that puts off interrupts.
        self.raise_deferred();
    }

    /// Collects an engine that is about to stop, if its garbage may be more than its share.
    fn shed_garbage(&mut self, work: &mut Work) {
        let in_use = |m: &Machine| m.memory_in_use().iter().sum::<usize>();
        if in_use(self) > 2 * work.live + LEAST_GARBAGE.max(GARBAGE / self.contexts.stopped.len()) {
            self.collect_stacks();
            work.live = in_use(self);
        }
    }

    /// Has the engines that nothing refers to destroyed before the next goal, so that their cleanup handlers run.
    pub(super) fn schedule_destruction(&mut self, engines: Vec<Term>) {
        for engine in engines {
            let (goal, anything) = (self.term("engine_destroy", &[engine]), self.new_var());
            let goal = self.structure(names::CATCH, [goal, anything, names::TRUE.into()]);
            self.schedule(goal);
            self.driver.has_pending_cleanup = true;
        }
    }
}
