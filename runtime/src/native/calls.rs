//! Calls from compiled code to built-ins and to predicates that were not compiled with it.

use crate::database::ModuleId;
use crate::term::names;
use crate::{Machine, Next, Solved, Stop, Term};

impl Machine {
    /// Calls the built-in at `link`. Returns [`Term::DONE`], [`Term::FAILED`], or [`Term::ESCAPED`] if the rest of the
    /// call needs the driver.
    #[inline(never)]
    pub fn builtin(&mut self, link: usize, arguments: &mut [Term]) -> Term {
        let link = self.native.links[link];
        let (run, functor) = link.builtin.expect("the compiler links only built-ins that return");
        arguments.iter_mut().for_each(|argument| *argument = argument.deref());
        self.context = link.context;
        match run(self, arguments) {
            Ok(true) if !self.should_yield() => Term::DONE,
            Ok(false) => Term::FAILED,
            result => {
                if let Err(Stop::Throw(ball)) = result {
                    self.blame(ball, functor);
                }
                self.escape_after(result, link.context)
            }
        }
    }

    #[cold]
    fn escape_after(&mut self, result: Solved, context: ModuleId) -> Term {
        self.escape_for(result.err().unwrap_or(Stop::Call(names::TRUE.into())), context)
    }

    /// Calls the predicate at `link`, by name.
    #[inline(never)]
    pub fn call_link(&mut self, link: usize, arguments: &[Term]) -> Next {
        let link = self.native.links[link];
        self.arguments[..arguments.len()].copy_from_slice(arguments);
        self.enter(link.predicate, link.context)
    }
}
