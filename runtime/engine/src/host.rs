//! Predicates that the Rust program around the machine defines.
//!
//! Such a predicate has one clause, `p(A, B) :- '$host_call'(Function, p(A, B))`, which is what the tracer and the
//! limits on a goal see. An ordinary call goes to the function without it.
//!
//! # Invariant
//!
//! [`Machine::host`] is set only while [`with_host`] holds the borrow that it was made from, and is taken out
//! while it is used.

use std::ptr::NonNull;

use ferrolog_term::{Fallible, Functor, Solved, Stop, Term};

use crate::database::{ModuleId, Origin, despite_seal};
use crate::effects::Effects;
use crate::{Builtin, Machine, Next};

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

/// The built-ins through which clauses call the host.
pub const BUILTINS: &[Builtin] = &[
    Builtin::nondet("$host_call(+,?)", call).does(Effects::UNKNOWN),
    Builtin::control("$host_next(+,?)", |m| next(m, m.arguments())).does(Effects::UNKNOWN),
    Builtin::det("$host_close(+)", close).does(Effects::UNKNOWN),
];

fn call(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (function, functor) = (m.expect_count(arguments[0])? as u32, m.expect_callable(arguments[1])?);
    let result = call_host(m, function, &Vec::from_iter(arguments[1].arguments()));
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
    match m.expect_integer(search).and_then(|search| ask_host(m, |host, m| host.next(m, search))) {
        Ok(Some(row)) => {
            let unified = m.unify(row, outputs);
            if !unified {
                // Backtracking is no step, and there may be no end to the items.
                m.signals.spend_steps(1);
            }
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
    ask_host(m, |host, m| host.close(m, search)).map(|()| true)
}

/// Does `work`, during which the predicates that [`define_by_host`] has made call `host`.
#[inline]
pub fn with_host<T>(m: &mut Machine, host: &mut dyn Host, work: impl FnOnce(&mut Machine) -> T) -> T {
    struct Loan<'m>(&'m mut Machine);
    impl Drop for Loan<'_> {
        fn drop(&mut self) {
            self.0.host = None;
        }
    }
    // SAFETY: only the lifetime changes, and the loan ends before the borrow, even on a panic.
    m.host = Some(unsafe { std::mem::transmute::<NonNull<dyn Host + '_>, NonNull<dyn Host>>(host.into()) });
    work(Loan(m).0)
}

fn ask_host<T>(m: &mut Machine, ask: impl FnOnce(&mut dyn Host, &mut Machine) -> Fallible<T>) -> Fallible<T> {
    let Some(mut host) = m.host.take() else { return Err(m.existence_error("host", Term::NIL)) };
    // SAFETY: the module's invariant.
    let result = ask(unsafe { host.as_mut() }, m);
    m.host = Some(host);
    result
}

/// Calls a function of the host, as a built-in that returns is called.
pub(crate) fn call_host(m: &mut Machine, function: u32, arguments: &[Term]) -> Solved {
    match ask_host(m, |host, m| host.call(m, function, arguments))? {
        Reply::Done(succeeded) => Ok(succeeded),
        Reply::Searching { search, outputs } => {
            let search = Term::int(search);
            let goals = [m.term("$host_next", &[search, outputs]), m.term("$host_close", &[search])];
            let goal = m.term("call_cleanup", &goals);
            Err(Stop::Call(m.qualified(ModuleId::SYSTEM, goal)))
        }
    }
}

/// Makes a predicate of `user` a call of the host's `function`, which no Prolog text can change. It must be new,
/// dynamic, or the host's already.
pub fn define_by_host(m: &mut Machine, functor: Functor, function: u32) -> Fallible<()> {
    let head = m.skeleton(functor);
    m.expect_head(head)?;
    let known = m.database.visible(ModuleId::USER, functor).map(|id| m.database.home(id));
    let id = match known.filter(|&id| m.database.predicate(id).host.is_some()) {
        Some(id) => id,
        None => despite_seal(m, |m| m.dynamic_predicate(ModuleId::USER, functor))?,
    };
    m.erase_all(id);
    (m.hooks.tabling.abolish_all)(m);
    let body = m.term("$host_call", &[Term::int(function.into()), head]);
    let clause = [m.head_for(id, head), body];
    m.attach_clause(id, clause, ModuleId::SYSTEM, Origin::Generated);
    m.database.update(id, |predicate| {
        (predicate.dynamic, predicate.multifile, predicate.single_sided) = (false, false, false);
        (predicate.host, predicate.is_sealed) = (Some(function), true);
    });
    Ok(())
}
