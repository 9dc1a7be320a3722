//! Goals that no time limit, alarm or signal handler interrupts: the setup and the cleanup of `setup_call_cleanup/3`.
//!
//! Such a goal runs under a frame, which is looked for only when an interrupt comes. The interrupt is then put off, and
//! raised again when the goal succeeds, fails or throws. Ctrl-C and a host's limits are not put off.

use ferrolog_platform::interrupt::Interrupt;
use ferrolog_platform::signal::is_asked_to_end;
use ferrolog_term::Term;

use super::{Machine, Next};
use crate::database::ModuleId;

#[inline(never)]
fn exited(m: &mut Machine) -> Next {
    let [barrier] = m.pop_frame();
    if barrier == m.barrier() {
        m.pop_choice();
    }
    m.raise_deferred();
    m.proceed()
}

#[inline(never)]
pub(super) fn failed(m: &mut Machine) -> Next {
    m.pop_choice();
    m.raise_deferred();
    m.fail()
}

/// Registers the cleanup in the same step in which the setup ends.
#[inline(never)]
fn set_up(m: &mut Machine) -> Next {
    let [barrier, goal, catcher, cleanup, module] = m.pop_frame();
    let module = ModuleId::from_term(module);
    m.cut(barrier);
    m.raise_deferred();
    let (_, plain) = m.strip_module(cleanup, module);
    match m.expect_callable(plain) {
        Ok(_) => m.call_with_cleanup(goal, catcher, cleanup, module),
        Err(stop) => m.divert(stop),
    }
}

impl Machine {
    /// `setup_call_catcher_cleanup/4`.
    pub fn call_after_setup(&mut self, [setup, goal, catcher, cleanup]: [Term; 4], module: ModuleId) -> Next {
        self.push_frame(set_up, [self.barrier(), goal, catcher, cleanup, module.to_term()]);
        self.push_choice(failed, []);
        self.call(setup, module)
    }

    /// Keeps interrupts from the goal that is called next.
    pub(super) fn shield(&mut self) {
        self.push_choice(failed, []);
        self.push_frame(exited, [self.barrier()]);
    }

    /// Takes the pending goals to call them next, under a shield if a cleanup is among them.
    pub(crate) fn take_pending_to_call(&mut self) -> Option<Term> {
        let goals = self.take_pending()?;
        if std::mem::take(&mut self.driver.has_pending_cleanup) {
            self.shield();
        }
        Some(goals)
    }

    /// The interrupt, unless it has to wait.
    #[cold]
    pub(super) fn unless_shielded(&mut self, interrupt: Interrupt) -> Option<Interrupt> {
        if interrupt == Interrupt::Abort || is_asked_to_end() || !self.is_shielded() {
            return Some(interrupt);
        }
        self.driver.deferred.push(interrupt);
        None
    }

    fn is_shielded(&mut self) -> bool {
        // An interrupt while a library is being read would leave it half loaded for good.
        if self.loading_library() || self.has_pending() && self.driver.has_pending_cleanup {
            return true;
        }
        let newest = self.continuation;
        while self.continuation.is_compound() && !self.continues_at(exited) && !self.continues_at(set_up) {
            self.pop_frame_slice();
        }
        std::mem::replace(&mut self.continuation, newest).is_compound()
    }

    /// Raises again the interrupts that have been put off.
    #[inline]
    pub fn raise_deferred(&mut self) {
        while let Some(interrupt) = self.driver.deferred.pop() {
            self.signals.interrupt(interrupt);
        }
    }
}
