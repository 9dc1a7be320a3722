//! Exceptions and cleanup handlers.
//!
//! `catch/3` is a frame in the continuation, so it is active exactly while its goal runs, and a choice point, which
//! holds the state to go back to. A cleanup handler is a choice point that cuts and exceptions look out for.

use ferrolog_term::{Stored, Term, names};

use super::choice::{ChoicePoint, NO_CLEANUP, choice_of};
use super::pruning::prune_to;
use super::{Barrier, Machine, Next, Outcome, driver};
use crate::backtrace::{keep_backtrace, note_caught, note_uncaught};
use crate::database::ModuleId;

#[inline(never)]
pub(super) fn catch_exited(m: &mut Machine) -> Next {
    let [barrier, _catcher, _recovery, _module, _bags] = m.pop_frame();
    if barrier == m.barrier() {
        m.pop_choice();
    }
    m.proceed()
}

#[inline(never)]
pub(super) fn catch_failed(m: &mut Machine) -> Next {
    m.pop_choice();
    m.fail()
}

#[inline(never)]
pub(super) fn guarded_goal_exited(m: &mut Machine) -> Next {
    let [barrier] = m.pop_frame();
    if !prune_to(m, barrier) {
        return m.proceed();
    }
    let exit = m.atom("exit");
    let cleanup = m.take_cleanup(exit);
    m.pop_choice();
    m.call_cleanup_goal(cleanup)
}

fn guarded_goal_failed(m: &mut Machine) -> Next {
    m.rewind();
    let cleanup = m.take_cleanup(names::FAIL.into());
    m.pop_choice();
    let goal = m.structure(names::COMMA, [cleanup, names::FAIL.into()]);
    m.call_cleanup_goal(goal)
}

impl Machine {
    /// `catch/3`, in `module`.
    pub fn catch(&mut self, goal: Term, catcher: Term, recovery: Term, module: ModuleId) -> Next {
        let bags = self.open_bags();
        self.catch_since(bags, [goal, catcher, recovery], module)
    }

    /// How many calls of `findall/3` are running. An exception abandons those that began inside its `catch/3`.
    #[inline]
    pub fn open_bags(&mut self) -> Term {
        Term::count(self.bags.depth())
    }

    /// `catch/3`, which began when so many `bags` were open.
    pub(crate) fn catch_since(&mut self, bags: Term, [goal, catcher, recovery]: [Term; 3], module: ModuleId) -> Next {
        // The frame is made first, so that going back to the choice point does not free it.
        let values = self.open_frame(catch_exited, 5);
        self.push_choice(catch_failed, []);
        // SAFETY: the frame has five values to fill.
        unsafe { values.cast::<[Term; 5]>().write([self.barrier(), catcher, recovery, module.to_term(), bags]) };
        self.call(goal, module)
    }

    /// Calls `goal`, and when it has finished calls `cleanup` once, if `catcher` unifies with the way it finished.
    pub(crate) fn call_with_cleanup(&mut self, goal: Term, catcher: Term, cleanup: Term, module: ModuleId) -> Next {
        let cleanup = self.qualified(module, cleanup);
        // The last word says whether an exception has come out of the goal.
        self.push_choice(guarded_goal_failed, [catcher, cleanup, names::FALSE.into()]);
        self.cleanups.push(self.choice);
        self.newest_cleanup = self.choice;
        self.push_frame(guarded_goal_exited, [self.barrier()]);
        self.call(goal, module)
    }

    /// Whether any cleanup handler is waiting.
    pub fn has_cleanups(&self) -> bool {
        !self.cleanups.is_empty()
    }

    pub(super) fn call_cleanup_goal(&mut self, goal: Term) -> Next {
        self.shield();
        self.call(goal, ModuleId::SYSTEM)
    }

    /// Unregisters the newest cleanup handler, and returns the goal that runs it for `reason`.
    fn take_cleanup(&mut self, reason: Term) -> Term {
        self.take_cleanup_at(self.cleanups.len() - 1, reason)
    }

    /// The same for the handler at any position.
    fn take_cleanup_at(&mut self, position: usize, reason: Term) -> Term {
        let choice = self.cleanups.remove(position);
        self.newest_cleanup = self.cleanups.last().copied().unwrap_or(NO_CLEANUP);
        // SAFETY: the handler's choice point still exists.
        let saved = unsafe { ChoicePoint::saved(choice) };
        let applies = self.structure(names::EQUALS, [saved[0], reason]);
        let goal = self.structure(names::COMMA, [applies, saved[1]]);
        self.structure(names::IGNORE, [goal])
    }

    #[cold]
    pub(super) fn schedule_cleanups(&mut self, target: *mut ChoicePoint) {
        while target > self.newest_cleanup {
            self.schedule_cleanup_at(self.newest_cleanup);
        }
    }

    /// Makes the handler of a choice point due, if it has one, as a cut does.
    pub(super) fn schedule_cleanup_at(&mut self, choice: *mut ChoicePoint) {
        if let Ok(position) = self.cleanups.binary_search_by(|cleanup| choice.cmp(cleanup)) {
            let cleanup = self.take_cleanup_at(position, names::CUT.into());
            self.schedule(cleanup);
            self.driver.has_pending_cleanup = true;
        }
    }

    /// Raises an exception. `'$aborted'` is raised again after any recovery, so that no `catch/3` can stop Ctrl-C.
    #[cold]
    pub(crate) fn throw(&mut self, ball: Term) -> Next {
        let is_abort = ball.deref() == names::ABORTED.into();
        keep_backtrace(self, ball);
        let ball = self.store(ball);
        self.driver.has_pending_cleanup = false;
        self.raise_deferred();
        loop {
            if self.continues_at(driver::succeeded) {
                return self.unwind_to(self.driver.barrier(), &ball).unwrap_or_else(|| {
                    note_uncaught(self);
                    self.finish(Outcome::Raised(ball))
                });
            }
            if self.continues_at(self.hooks.tracer.exited) && !is_abort {
                match (self.hooks.tracer.raised)(self, &ball) {
                    Some(next) => return next,
                    None => continue,
                }
            }
            if self.continues_at(guarded_goal_exited) {
                let [barrier] = self.pop_frame();
                if self.cleanups.binary_search_by(|cleanup| choice_of(barrier).cmp(cleanup)).is_ok() {
                    // SAFETY: a handler is registered while its choice point exists.
                    unsafe { ChoicePoint::saved(choice_of(barrier))[2] = names::TRUE.into() };
                }
                continue;
            }
            if !self.continues_at(catch_exited) {
                self.pop_frame_slice();
                continue;
            }
            let frame = self.continuation;
            let [barrier, catcher, recovery, module, bags] = self.pop_frame();
            self.continuation = frame;
            if let Some(next) = self.unwind_to(barrier, &ball) {
                return next;
            }
            self.pop_frame_slice();
            self.bags.truncate(bags.int_value() as usize);
            let checkpoint = self.checkpoint();
            let copy = self.load(&ball);
            // As in SWI-Prolog, a catcher that the occurs check refuses raises no error of its own.
            if matches!(self.unify_checked(catcher, copy), Ok(true)) {
                self.pop_choice();
                note_caught(self, &ball, recovery);
                if is_abort {
                    let recovery = self.qualified(ModuleId::from_term(module), recovery);
                    let steps = [self.structure(names::IGNORE, [recovery]), self.structure(names::THROW, [copy])];
                    let goal = self.structure(names::COMMA, steps);
                    return self.call(goal, ModuleId::SYSTEM);
                }
                return self.call(recovery, ModuleId::from_term(module));
            }
            self.roll_back(checkpoint);
            self.pop_choice();
        }
    }

    /// Goes back to the choice point at `barrier`, keeping the continuation, which is older. If a cleanup handler is
    /// in the way, stops there and returns the code that runs it and throws `ball` again.
    fn unwind_to(&mut self, barrier: Barrier, ball: &Stored) -> Option<Next> {
        let continuation = self.continuation;
        self.choice = choice_of(barrier).min(self.newest_cleanup);
        self.rewind();
        (self.hooks.tabling.abandon)(self);
        self.continuation = continuation;
        if self.choice != self.newest_cleanup {
            return None;
        }
        let ball = self.load(ball);
        let is_own = self.saved_words()[2] == names::TRUE.into();
        let reason = self.term(if is_own { "exception" } else { "external_exception" }, &[ball]);
        let (cleanup, anything) = (self.take_cleanup(reason), self.new_var());
        self.pop_choice();
        let cleanup = self.structure(names::CATCH, [cleanup, anything, names::TRUE.into()]);
        let again = self.structure(names::THROW, [ball]);
        let goal = self.structure(names::COMMA, [cleanup, again]);
        Some(self.call_cleanup_goal(goal))
    }
}
