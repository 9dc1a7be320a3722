//! The [probes](crate::probes) of native code, which only a program that is built for profiling calls.
//!
//! Direct functions have no frames. So each takes a *depth* when it is entered, and notes its site at that depth whenever
//! it starts a clause or gets control back. It need do nothing when it returns, fails or deoptimises.

use ferrolog_term::Term;

use super::interface::block_of;
use super::kernel::{MachineSafepoint, Safepoint};
use super::{Native, NativeBlock};
use crate::Next;
use crate::probes::{Code, Counter, Task, count, note_dispatch, probe, probe_at};

/// A machine whose operations also tell the profiler. Those that [`Native`] has too mean the same.
pub struct Probed<'a>(&'a mut Native);

impl Native {
    /// This machine, with probes.
    #[inline(always)]
    pub fn probed(&mut self) -> Probed<'_> {
        Probed(self)
    }

    /// The depth of any block.
    #[inline(always)]
    pub fn block_depth(&self) -> usize {
        self.m.probes.as_ref().map_or(0, |probes| probes.depths()[0])
    }

    /// The depth of the direct function that has just been entered.
    #[inline(always)]
    pub fn next_depth(&self) -> usize {
        self.m.probes.as_ref().map_or(0, |probes| probes.depths()[1])
    }
}

impl<'a> Probed<'a> {
    /// Notes that the driver has entered a procedure, so that no native function is running.
    #[inline(always)]
    pub fn arrive(self) {
        probe(&mut self.0.m, |probes| probes.move_to(Code::None, Task::None));
    }

    /// Notes that the code at `site` is running.
    #[inline(always)]
    pub fn at(self, depth: usize, site: u32) {
        probe(&mut self.0.m, |probes| probes.move_to_site(depth, site));
    }

    /// The same, where its predicate has been called.
    #[inline(always)]
    pub fn call(self, depth: usize, site: u32) {
        probe(&mut self.0.m, |probes| {
            count(&probes.by_site[site as usize].calls);
            probes.move_to_site(depth, site);
        });
    }

    /// The same, where its clause is tried.
    #[inline(always)]
    pub fn clause(self, depth: usize, site: u32) {
        probe(&mut self.0.m, |probes| {
            count(&probes.by_site[site as usize].tries);
            probes.move_to_site(depth, site);
        });
    }

    /// The same, at the start of the block of a frame or a choice point.
    #[inline(always)]
    pub fn resume(self, block: NativeBlock, site: u32) {
        probe_at(&mut self.0.m, Some(block_of(block)), |probes| probes.move_to_site(probes.depths()[0], site));
    }

    #[inline(always)]
    fn note_call(&mut self, link: usize) {
        let callee = self.0.m.database.origin(self.0.m.native.links[link].predicate);
        probe(&mut self.0.m, |probes| {
            probes.count_call(callee);
            probes.spot.task = Task::Call(callee);
        });
    }

    #[inline(always)]
    fn note_exit(&mut self, Next(next): Next) {
        probe(&mut self.0.m, |probes| probes.spot.task = Task::Exit(next));
    }

    /// [`Native::builtin`].
    #[inline(always)]
    pub fn builtin<const N: usize>(mut self, link: usize, arguments: [Term; N]) -> Term {
        self.note_call(link);
        self.0.builtin(link, arguments)
    }

    /// [`Native::look_up`].
    #[inline(always)]
    pub fn look_up<const N: usize>(mut self, link: usize, arguments: [Term; N]) -> Term {
        self.note_call(link);
        self.0.look_up(link, arguments)
    }

    /// [`Native::call_link`].
    #[inline(always)]
    pub fn call_link<const N: usize>(self, link: usize, arguments: [Term; N]) -> Next {
        note_dispatch(&mut self.0.m);
        self.0.call_link(link, arguments)
    }

    /// [`Native::call_placed`].
    #[inline(always)]
    pub fn call_placed<const N: usize>(self, link: usize, arguments: [Term; N]) -> Next {
        note_dispatch(&mut self.0.m);
        self.0.call_placed(link, arguments)
    }

    /// [`Native::succeed`].
    #[inline(always)]
    pub fn succeed(mut self) -> Next {
        self.note_exit(self.0.m.proceed());
        self.0.succeed()
    }

    /// [`Native::backtrack`].
    #[inline(always)]
    pub fn backtrack(mut self) -> Next {
        self.note_exit(self.0.m.fail());
        self.0.backtrack()
    }

    /// [`Native::deliver`].
    #[inline]
    pub fn deliver<const N: usize>(mut self, status: Term, outputs: [Term; N], slots: [Term; N]) -> Next {
        self.note_exit(self.0.m.proceed_if(status != Term::FAILED));
        self.0.deliver(status, outputs, slots)
    }

    /// [`Native::safepoint`].
    #[inline(always)]
    pub fn safepoint(self) -> CountingSafepoint<'a> {
        let native: &'a Native = self.0;
        CountingSafepoint(native.safepoint(), native.m.probes.as_ref().map_or(&[], |probes| &probes.by_site))
    }
}

/// A safepoint with the counters of the sites.
#[derive(Clone, Copy)]
pub struct CountingSafepoint<'a>(MachineSafepoint<'a>, &'a [Counter]);

impl Safepoint for CountingSafepoint<'_> {
    #[inline(always)]
    fn is_interrupted(self) -> bool {
        self.0.is_interrupted()
    }

    #[inline(always)]
    fn stack_limit(self) -> usize {
        self.0.stack_limit()
    }

    #[inline(always)]
    fn count_call(self, site: u32) {
        if let Some(counter) = self.1.get(site as usize) {
            count(&counter.calls);
        }
    }
}
