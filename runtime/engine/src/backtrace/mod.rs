//! Backtraces: the program's clauses that a continuation has yet to finish.
//!
//! Running code records nothing for this. A frame holds the address of the code that goes on from it, and side tables
//! say what that code was made from: the interpreter's `Origin` for bytecode and the compiler's `Places` for native
//! code. What has no frame of its own is added in two ways:
//!
//! - The code that raises an error pushes a *mark*, a frame that does nothing but say where that was.
//! - A clause that has ended in a last call is [deduced](last_calls) from the text of the program.
//!
//! The frames of libraries and built-ins are left out.

mod exception;
mod last_calls;
mod marks;
mod sample;
mod walk;

use ferrolog_number::{Binary, Unary};
use ferrolog_term::Functor;

pub(crate) use self::exception::{Kept, has_ended_nested_query, keep_backtrace, note_caught, note_uncaught};
pub use self::exception::{backtrace_of, forget_backtrace};
pub(crate) use self::marks::{Mark, mark, mark_interruption};
pub use self::sample::{Count, Sample, Sampler, Way, Work, counts};
pub use self::walk::current_callers;
use crate::database::{Database, Definition, ModuleId, Place, PredicateId, Role};

/// A predicate of the program that has been called and has not exited.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Caller {
    /// The predicate.
    pub predicate: PredicateId,
    /// Where the clause that is running starts, if it is known which that is and it was read from a file.
    pub place: Option<Place>,
    /// What that clause is doing.
    pub activity: Activity,
    /// How many such calls are running.
    pub times: usize,
}

/// The goal that a clause is running, as closely as is needed to find it in the source.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Activity {
    /// It is not known.
    Unknown,
    /// A call of this name in this module.
    Call(ModuleId, Functor),
    /// `is/2` of an expression with this outermost function.
    Unary(Unary),
    /// The same for a function of two operands.
    Binary(Binary),
    /// A call of the compiled procedure at this position. A [`Caller`] has its name instead.
    Procedure(u32),
}

/// What a frame says of the clause that has pushed it.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Finding {
    /// The clause is the program's.
    Own {
        caller: Caller,
        /// Whether the frame is for a part of the clause, which may have another frame for its rest.
        is_part: bool,
    },
    /// It is a library's, or the frame is the runtime's.
    Provided,
    /// It cannot be told.
    Opaque,
}

impl Finding {
    /// What is found of a frame of `predicate`.
    pub(crate) fn of(database: &Database, predicate: PredicateId, place: Option<Place>, activity: Activity) -> Finding {
        let predicate = if let Role::Worker(tabled) = database.predicate(predicate).role { tabled } else { predicate };
        Finding::Own { caller: Caller { predicate, place, activity, times: 1 }, is_part: false }
    }

    /// The same, for a frame that may be followed by another of the same clause.
    pub(crate) fn into_part(self) -> Finding {
        if let Finding::Own { caller, .. } = self { Finding::Own { caller, is_part: true } } else { self }
    }
}

/// Whether a predicate is one that the program has written clauses for.
pub fn is_own(database: &Database, id: PredicateId) -> bool {
    let predicate = database.predicate(id);
    matches!(predicate.definition, Definition::Clauses)
        && !predicate.provided
        && predicate.host.is_none()
        && !database.module(predicate.module).is_library
}

/// Where a predicate's rule is, if it has just one and few facts.
pub(crate) fn sole_rule(database: &Database, id: PredicateId) -> Option<Place> {
    let predicate = Some(database.predicate(database.home(id))).filter(|it| it.clause_count() <= last_calls::BUDGET)?;
    let mut rules = predicate.clauses().filter(|clause| clause.is_rule());
    rules.next().filter(|_| rules.next().is_none())?.place
}
