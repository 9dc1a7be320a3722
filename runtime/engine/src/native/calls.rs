//! Calls from compiled code to built-ins and to predicates that were not compiled with it.

use ferrolog_platform::stack::stack_pointer;
use ferrolog_term::{Functor, Solved, Stop, Term, names};

use super::{Native, ResolvedLink};
use crate::Next;
use crate::backtrace::{Mark, mark};
use crate::database::Dispatch;
use crate::host::call_host;
use crate::interpreter::throws;
use crate::machine::MAX_ARGUMENTS;

impl Native {
    /// Hands values to an out-of-line function in the argument registers, which compiled code has no other use for
    /// once it has been entered. The address of a local would stop the optimiser from turning later calls into jumps.
    #[inline(always)]
    pub(super) fn pass<const N: usize>(&mut self, values: [Term; N]) {
        const { assert!(N <= MAX_ARGUMENTS) };
        // SAFETY: there are so many registers.
        unsafe { (&raw mut self.m.arguments).cast::<[Term; N]>().write(values) };
    }

    /// The same, for a few values.
    #[inline(always)]
    pub(super) fn pass_slice(&mut self, values: &[Term]) {
        self.pass_slice_at(0, values);
    }

    /// The same, in the registers from `first` on.
    #[inline(always)]
    pub(super) fn pass_slice_at(&mut self, first: usize, values: &[Term]) {
        assert!(first + values.len() <= MAX_ARGUMENTS);
        let registers = (&raw mut self.m.arguments).cast::<Term>();
        // SAFETY: there are so many registers.
        unsafe { registers.add(first).copy_from_nonoverlapping(values.as_ptr(), values.len()) };
    }

    /// Calls the built-in at `link`. Returns [`Term::DONE`], [`Term::FAILED`], or [`Term::DEOPTIMISED`] if the rest of
    /// the call needs the driver.
    #[inline(always)]
    pub fn builtin<const N: usize>(&mut self, link: usize, arguments: [Term; N]) -> Term {
        self.pass(arguments);
        self.call_builtin(link)
    }

    #[inline(never)]
    fn call_builtin(&mut self, link: usize) -> Term {
        let ResolvedLink { builtin, context, functor, .. } = self.m.native.links[link];
        let Some(run) = builtin else { return self.deoptimise_to_name(link) };
        self.m.context = context;
        let detachments = self.m.database.attachment.detachments;
        match self.m.with_arguments(functor.arity(), run) {
            // The code that has called the built-in may be among what it has detached.
            result if self.m.database.attachment.detachments != detachments => {
                self.deoptimise_from_builtin(link, result)
            }
            Ok(true) if !self.m.should_yield() => Term::DONE,
            Ok(false) => Term::FAILED,
            result => self.deoptimise_from_builtin(link, result),
        }
    }

    /// Has the driver make a call by name, with the arguments that have been passed.
    #[cold]
    fn deoptimise_to_name(&mut self, link: usize) -> Term {
        let functor = self.m.native.links[link].functor;
        let arguments = self.m.arguments[..functor.arity()].to_vec();
        let goal = self.m.compound(functor.name(), &arguments);
        self.deoptimise_for(Stop::Call(goal), link)
    }

    #[cold]
    fn deoptimise_from_builtin(&mut self, link: usize, result: Solved) -> Term {
        if let Err(Stop::Throw(ball)) = result {
            self.m.heap.blame(ball, self.m.native.links[link].functor);
        }
        let outcome = |succeeded: bool| Stop::Call(if succeeded { names::TRUE } else { names::FAIL }.into());
        self.deoptimise_for(result.map_or_else(|stop| stop, outcome), link)
    }

    /// Finds the first solution of the predicate of facts, or the `retract/1`, at `link`. Returns what
    /// [`Native::builtin`] does.
    #[inline(always)]
    pub fn look_up<const N: usize>(&mut self, link: usize, arguments: [Term; N]) -> Term {
        self.pass(arguments);
        self.look_up_passed(link)
    }

    #[inline(never)]
    fn look_up_passed(&mut self, link: usize) -> Term {
        let ResolvedLink { predicate, functor, context, .. } = self.m.native.links[link];
        self.m.context = context;
        let id = self.m.database.target_of(predicate);
        let found = self.m.with_arguments(functor.arity(), |m, arguments| match m.database.predicate(id).dispatch {
            _ if functor == Functor::new(names::RETRACT, 1) => m.retract_first(arguments[0]).map(Ok),
            Dispatch::Interpret => m.first_fact(id, arguments).map(Ok),
            Dispatch::Host(function) => Some(call_host(m, function, arguments)),
            _ => None,
        });
        match found {
            Some(Ok(true)) if !self.m.should_yield() => Term::DONE,
            Some(Ok(false)) => Term::FAILED,
            Some(result) => self.deoptimise_from_builtin(link, result),
            None => self.deoptimise_to_name(link),
        }
    }

    /// Calls the predicate at `link`, by name.
    #[inline(always)]
    pub fn call_link<const N: usize>(&mut self, link: usize, arguments: [Term; N]) -> Next {
        self.pass(arguments);
        self.enter_link(link)
    }

    /// As [`Native::call_link`], for a last call that has its link to itself, so that its error can be placed.
    #[inline(always)]
    pub fn call_placed<const N: usize>(&mut self, link: usize, arguments: [Term; N]) -> Next {
        self.pass(arguments);
        self.enter_placed(link)
    }

    #[inline(never)]
    fn enter_placed(&mut self, link: usize) -> Next {
        let ResolvedLink { predicate, context, .. } = self.m.native.links[link];
        let next = self.m.enter(predicate, context);
        if throws(next) {
            mark(&mut self.m, Mark::Link, Term::count(link));
        }
        self.m.go_on(next)
    }

    #[inline(never)]
    fn enter_link(&mut self, link: usize) -> Next {
        let link = self.m.native.links[link];
        let next = self.m.enter(link.predicate, link.context);
        self.m.go_on(next)
    }

    /// A new copy of the image's template at `index`, with `values` for its variables.
    #[inline(always)]
    pub fn literal<const N: usize>(&mut self, index: usize, values: [Term; N]) -> Term {
        self.pass(values);
        if N == 0 { self.load_constant(index) } else { self.load_literal(index, N) }
    }

    #[inline(never)]
    fn load_constant(&mut self, index: usize) -> Term {
        let template = self.m.native.image_term(index);
        self.m.load_template(&template, &[])
    }

    #[inline(never)]
    fn load_literal(&mut self, index: usize, values: usize) -> Term {
        let template = self.m.native.image_term(index);
        self.m.heap.load_template(&template, &self.m.arguments[..values])
    }

    /// Succeeds. While the driver has nothing to do and the stack is shallow, it goes on at once: a jump from here is
    /// easier for the processor to predict than the driver's one call.
    #[inline(always)]
    pub fn succeed(&mut self) -> Next {
        let next = self.m.proceed();
        if self.should_trampoline() { next } else { next.0(&mut self.m) }
    }

    /// Fails, and goes on as [`Native::succeed`] does. No loop consists of failures alone, so this need not poll.
    #[inline(always)]
    pub fn backtrack(&mut self) -> Next {
        let next = self.m.fail();
        if stack_pointer() < self.m.shallow_stack_limit { next } else { next.0(&mut self.m) }
    }

    /// Goes on after a direct function that a block has called last. `slots` are the variables for its outputs.
    #[inline]
    pub fn deliver<const N: usize>(&mut self, status: Term, outputs: [Term; N], slots: [Term; N]) -> Next {
        if status.is_signal() {
            return if status == Term::FAILED { self.backtrack() } else { self.call_resumption(&slots) };
        }
        let mut position = 0;
        while position < N {
            self.bind(slots[position], outputs[position]);
            position += 1;
        }
        self.succeed()
    }

    /// [`Native::deliver`] out of line, for the entry of a procedure that has no output.
    #[inline(never)]
    pub fn deliver_status(&mut self, status: Term) -> Next {
        self.deliver(status, [], [])
    }

    /// The same, for one output. Its `slot` need not be dereferenced.
    #[inline(never)]
    pub fn deliver_output(&mut self, output: Term, slot: Term) -> Next {
        self.deliver(output, [output], [slot.deref()])
    }
}
