//! Predicates that the Rust program around the machine defines.
//!
//! Such a predicate has one clause, `p(A, B) :- '$host_call'(Function, p(A, B))`, which is what the tracer and the
//! limits on a goal see. An ordinary call goes to the function without it.
//!
//! # Invariant
//!
//! [`Machine::host`] is set only while [`Machine::with_host`] holds the borrow that it was made from, and is taken out
//! while it is used.

use std::ptr::NonNull;

use crate::builtins::Builtin;
use crate::database::{ModuleId, Origin};
use crate::effects::Effects;
use crate::term::Functor;
use crate::{Fallible, Machine, Next, Solved, Stop, Term};

/// The functions of the Rust program. They are known by numbers that it chooses.
pub trait Host {
    /// Calls a function. A program can give any number, with any arguments.
    fn call(&mut self, m: &mut Machine, function: u32, arguments: &[Term]) -> Fallible<Reply>;

    /// The list of the outputs of a search's next solution.
    fn next(&mut self, m: &mut Machine, search: i64) -> Fallible<Option<Term>>;

    /// Ends a search.
    fn close(&mut self, m: &mut Machine, search: i64) -> Fallible<()>;
}

/// What a call of a function has come to.
pub enum Reply {
    /// It has at most one solution, and this is whether it has succeeded.
    Done(bool),
    /// It has begun a search.
    Searching {
        /// The number of that.
        search: i64,
        /// The list of the call's output arguments.
        outputs: Term,
    },
}

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("$host_call(+,?)", call).does(Effects::UNKNOWN),
    Builtin::control("$host_next(+,?)", |m| next(m, m.arguments())).does(Effects::UNKNOWN),
    Builtin::det("$host_close(+)", close).does(Effects::UNKNOWN),
];

fn call(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (function, functor) = (m.expect_count(arguments[0])? as u32, m.expect_callable(arguments[1])?);
    let result = m.call_host(function, &Vec::from_iter(arguments[1].arguments()));
    if let Err(Stop::Throw(ball)) = result {
        m.blame(ball, functor);
    }
    result
}

fn next(m: &mut Machine, saved @ [search, outputs]: [Term; 2]) -> Next {
    fn retry(m: &mut Machine) -> Next {
        let saved = m.restore();
        next(m, saved)
    }
    m.push_choice(retry, saved);
    match m.expect_integer(search).and_then(|search| m.ask_host(|host, m| host.next(m, search))) {
        Ok(Some(row)) => {
            let unified = m.unify(row, outputs);
            m.proceed_if(unified)
        }
        ended => {
            m.pop_choice();
            ended.err().map_or(m.fail(), |stop| m.divert(stop))
        }
    }
}

fn close(m: &mut Machine, arguments: &[Term]) -> Solved {
    let search = m.expect_integer(arguments[0])?;
    m.ask_host(|host, m| host.close(m, search)).map(|()| true)
}

impl Machine {
    /// Does `work`, during which the predicates that [`Machine::define_by_host`] has made call `host`.
    #[inline]
    pub fn with_host<T>(&mut self, host: &mut dyn Host, work: impl FnOnce(&mut Machine) -> T) -> T {
        struct Loan<'m>(&'m mut Machine);
        impl Drop for Loan<'_> {
            fn drop(&mut self) {
                self.0.host = None;
            }
        }
        // SAFETY: only the lifetime changes, and the loan ends before the borrow, even on a panic.
        self.host = Some(unsafe { std::mem::transmute::<NonNull<dyn Host + '_>, NonNull<dyn Host>>(host.into()) });
        work(Loan(self).0)
    }

    fn ask_host<T>(&mut self, ask: impl FnOnce(&mut dyn Host, &mut Machine) -> Fallible<T>) -> Fallible<T> {
        let Some(mut host) = self.host.take() else { return Err(self.existence_error("host", Term::NIL)) };
        // SAFETY: the module's invariant.
        let result = ask(unsafe { host.as_mut() }, self);
        self.host = Some(host);
        result
    }

    /// Calls a function of the host, as a built-in that returns is called.
    pub(crate) fn call_host(&mut self, function: u32, arguments: &[Term]) -> Solved {
        match self.ask_host(|host, m| host.call(m, function, arguments))? {
            Reply::Done(succeeded) => Ok(succeeded),
            Reply::Searching { search, outputs } => {
                let search = Term::int(search);
                let goals = [self.term("$host_next", &[search, outputs]), self.term("$host_close", &[search])];
                let goal = self.term("call_cleanup", &goals);
                Err(Stop::Call(self.qualified(ModuleId::SYSTEM, goal)))
            }
        }
    }

    /// Makes a predicate of `user` a call of the host's `function`, which no Prolog text can change. It must be new,
    /// dynamic, or the host's already.
    pub fn define_by_host(&mut self, functor: Functor, function: u32) -> Fallible<()> {
        let head = self.skeleton(functor);
        self.expect_head(head)?;
        let known = self.database.visible(ModuleId::USER, functor).map(|id| self.database.home(id));
        let id = match known.filter(|&id| self.database.predicate(id).host.is_some()) {
            Some(id) => id,
            None => self.despite_seal(|m| m.dynamic_predicate(ModuleId::USER, functor))?,
        };
        self.erase_all(id);
        self.abolish_all_tables();
        let body = self.term("$host_call", &[Term::int(function.into()), head]);
        let clause = [self.head_for(id, head), body];
        self.attach_clause(id, clause, ModuleId::SYSTEM, Origin::Generated);
        self.database.update(id, |predicate| {
            (predicate.dynamic, predicate.multifile, predicate.single_sided) = (false, false, false);
            (predicate.host, predicate.is_sealed) = (Some(function), true);
        });
        Ok(())
    }
}
