//! Calls from compiled code to built-ins and to predicates that were not compiled with it.

use smallvec::SmallVec;

use super::Linked;
use crate::database::Dispatch;
use crate::machine::stack_pointer;
use crate::term::{Functor, names};
use crate::{Machine, Next, Solved, Stop, Term};

impl Machine {
    /// Hands values to an out-of-line function in the argument registers, which compiled code has no other use for
    /// once it has been entered. The address of a local would stop the optimiser from turning later calls into jumps.
    #[inline(always)]
    pub(super) fn pass<const N: usize>(&mut self, values: [Term; N]) {
        self.arguments[..N].copy_from_slice(&values);
    }

    /// Calls the built-in at `link`. Returns [`Term::DONE`], [`Term::FAILED`], or [`Term::ESCAPED`] if the rest of the
    /// call needs the driver.
    #[inline(always)]
    pub fn builtin<const N: usize>(&mut self, link: usize, arguments: [Term; N]) -> Term {
        self.pass(arguments);
        self.call_builtin::<N>(link)
    }

    #[inline(never)]
    fn call_builtin<const N: usize>(&mut self, link: usize) -> Term {
        let Linked { builtin, context, .. } = self.native.links[link];
        let Some(run) = builtin else { return self.escape_to_name(link, N) };
        self.context = context;
        let arguments = self.arguments::<N>().map(Term::deref);
        let detachments = self.database.attachment.detachments;
        match run(self, &arguments) {
            // The code that has called the built-in may be among what it has detached.
            result if self.database.attachment.detachments != detachments => self.escape_from_builtin(link, result),
            Ok(true) if !self.should_yield() => Term::DONE,
            Ok(false) => Term::FAILED,
            result => self.escape_from_builtin(link, result),
        }
    }

    /// Has the driver make a call by name, with the arguments that have been passed.
    #[cold]
    fn escape_to_name(&mut self, link: usize, arity: usize) -> Term {
        let Linked { functor, context, .. } = self.native.links[link];
        let arguments = self.arguments[..arity].to_vec();
        let goal = self.compound(functor.name(), &arguments);
        self.escape_for(Stop::Call(goal), context)
    }

    #[cold]
    fn escape_from_builtin(&mut self, link: usize, result: Solved) -> Term {
        let link = self.native.links[link];
        if let Err(Stop::Throw(ball)) = result {
            self.blame(ball, link.functor);
        }
        let outcome = |succeeded: bool| Stop::Call(if succeeded { names::TRUE } else { names::FAIL }.into());
        self.escape_for(result.map_or_else(|stop| stop, outcome), link.context)
    }

    /// Finds the first solution of the predicate of facts, or the `retract/1`, at `link`. Returns what
    /// [`Machine::builtin`] does.
    #[inline(always)]
    pub fn look_up<const N: usize>(&mut self, link: usize, arguments: [Term; N]) -> Term {
        self.pass(arguments);
        self.look_up_passed(link, N)
    }

    #[inline(never)]
    fn look_up_passed(&mut self, link: usize, arity: usize) -> Term {
        let Linked { predicate, functor, context, .. } = self.native.links[link];
        let arguments = SmallVec::<[Term; 8]>::from_slice(&self.arguments[..arity]);
        self.context = context;
        if let Dispatch::Host(function) = self.database.predicate(self.database.origin(predicate)).dispatch {
            return match self.call_host(function, &arguments) {
                Ok(true) if !self.should_yield() => Term::DONE,
                Ok(false) => Term::FAILED,
                result => self.escape_from_builtin(link, result),
            };
        }
        let found = match functor == Functor::new(names::RETRACT, 1) {
            true => self.retract_first(arguments[0]),
            false => self.first_fact(predicate, &arguments),
        };
        match found {
            Some(true) if !self.should_yield() => Term::DONE,
            Some(false) => Term::FAILED,
            Some(true) => self.escape_from_builtin(link, Ok(true)),
            None => self.escape_to_name(link, arity),
        }
    }

    /// Calls the predicate at `link`, by name.
    #[inline(always)]
    pub fn call_link<const N: usize>(&mut self, link: usize, arguments: [Term; N]) -> Next {
        self.pass(arguments);
        self.enter_link(link)
    }

    #[inline(never)]
    fn enter_link(&mut self, link: usize) -> Next {
        let link = self.native.links[link];
        self.enter(link.predicate, link.context)
    }

    /// A new copy of the image's template at `index`, with `values` for its variables.
    #[inline(always)]
    pub fn literal<const N: usize>(&mut self, index: usize, values: [Term; N]) -> Term {
        self.pass(values);
        if N == 0 { self.load_constant(index) } else { self.load_literal(index, N) }
    }

    #[inline(never)]
    fn load_constant(&mut self, index: usize) -> Term {
        let template = self.image_term(index);
        self.load_template(&template, &[])
    }

    #[inline(never)]
    fn load_literal(&mut self, index: usize, values: usize) -> Term {
        let (template, values) = (self.image_term(index), SmallVec::<[Term; 8]>::from_slice(&self.arguments[..values]));
        self.load_template(&template, &values)
    }

    /// Succeeds. While the driver has nothing to do and the stack is shallow, it goes on at once: a jump from here is
    /// easier for the processor to predict than the driver's one call.
    #[inline(always)]
    pub fn succeed(&mut self) -> Next {
        let next = self.proceed();
        if self.should_bounce() { next } else { next.0(self) }
    }

    /// Fails, and goes on as [`Machine::succeed`] does. No loop consists of failures alone, so this need not poll.
    #[inline(always)]
    pub fn backtrack(&mut self) -> Next {
        let next = self.fail();
        if stack_pointer() < self.shallow_stack_limit { next } else { next.0(self) }
    }

    /// Goes on after a direct function that a block has called last. `slots` are the variables for its outputs.
    #[inline]
    pub fn deliver<const N: usize>(&mut self, status: Term, outputs: [Term; N], slots: [Term; N]) -> Next {
        if status.is_signal() {
            return if status == Term::FAILED { self.backtrack() } else { self.land(&slots) };
        }
        slots.into_iter().zip(outputs).for_each(|(slot, output)| self.bind(slot, output));
        self.succeed()
    }
}
