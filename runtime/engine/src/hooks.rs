//! The functions through which a layer calls the layers above it. There is no other way up.

use ferrolog_term::{Fallible, Functor, Marks, Solved, Stored, Term};
use rustc_hash::FxHashSet;

use crate::database::{ModuleId, PredicateId};
use crate::machine::Block;
use crate::package::Package;
use crate::{Machine, Next};

/// The functions that plug the upper layers into a machine.
#[derive(Clone, Copy)]
pub struct Hooks {
    /// The built-ins and libraries that every machine has.
    pub standard: &'static Package,
    /// Loads the library that exports a name, if there is one, and returns its module.
    pub autoload: fn(&mut Machine, Functor) -> Fallible<Option<ModuleId>>,
    /// Reads the clauses of a module, if it is a library whose clauses have not been read.
    pub complete_library: fn(&mut Machine, ModuleId) -> Fallible<()>,
    /// Loads the library of a folder that has an undefined predicate, and says whether that is defined now.
    pub autoload_from_folder: fn(&mut Machine, ModuleId, Functor) -> Fallible<bool>,
    /// Why a predicate is not defined, if that is known.
    pub explain_undefined: fn(&mut Machine, PredicateId) -> Option<String>,
    /// Counts a turn of the driver against the budget of a goal that a build is running, and returns what is left.
    pub spend_step: fn(&mut Machine) -> Option<u64>,
    /// Shows a warning.
    pub warn: fn(&mut Machine, Warning) -> Fallible<()>,
    /// Schedules the goal of an alarm whose time has come.
    pub ring_alarm: fn(&mut Machine),
    /// Schedules the handlers of the signals that have arrived.
    pub handle_signals: fn(&mut Machine),
    /// The hooks of the tracer.
    pub tracer: TracerHooks,
    /// The hooks of tabling.
    pub tabling: TablingHooks,
}

impl Hooks {
    /// These hooks, with those that `packages` bring in their places.
    pub(crate) fn with(self, packages: &[&Package]) -> Hooks {
        Hooks {
            tracer: packages.iter().find_map(|package| package.tracer).unwrap_or(self.tracer),
            tabling: packages.iter().find_map(|package| package.tabling).unwrap_or(self.tabling),
            ..self
        }
    }
}

/// What the engine warns of.
#[derive(Clone, Copy, Debug)]
pub enum Warning {
    /// A call of the undefined predicate with this indicator.
    UnknownProcedure(Term),
    /// An error that a flag has made a warning.
    Error(Term),
}

/// What the lower layers ask of the tracer.
#[derive(Clone, Copy)]
pub struct TracerHooks {
    /// Follows a change of the flag `debug`.
    pub set_debugging: fn(&mut Machine, bool),
    /// The block of the frame that marks a traced call in the continuation. It runs when that call exits.
    pub exited: Block,
    /// The block of the choice point under a traced call, which shows that it has failed and has no solution to give.
    pub failed: Block,
    /// The same for the choice point on top of those that a traced call has left, which shows that it is being redone.
    pub redone: Block,
    /// Pops the frame of a traced call, which is the newest, as an exception unwinds past it. Returns the code to go on with if the
    /// user stops the exception.
    pub raised: fn(&mut Machine, &Stored) -> Option<Next>,
}

impl TracerHooks {
    /// For a machine without the tracer. It has no spy points, so the flag `debug` only keeps its value.
    pub const ABSENT: TracerHooks = TracerHooks {
        set_debugging: |m, debugging| m.flags.debug = debugging,
        exited: |_| unreachable!("only the tracer makes such a frame"),
        failed: |_| unreachable!("only the tracer makes such a choice point"),
        redone: |_| unreachable!("only the tracer makes such a choice point"),
        raised: |_, _| unreachable!("only the tracer makes such a frame"),
    };
}

/// What the lower layers ask of tabling.
#[derive(Clone, Copy)]
pub struct TablingHooks {
    /// Abolishes the incomplete tables whose choice points an exception or the end of a query has removed.
    pub abandon: fn(&mut Machine),
    /// Abolishes every table, after a change to clauses that any of them may have come from.
    pub abolish_all: fn(&mut Machine),
    /// Abolishes the tables that do not follow changes, after a host has changed a watched predicate.
    pub abolish_untracked: fn(&mut Machine),
    /// Notes that the clauses of a watched predicate are being searched with these arguments.
    pub note_call: fn(&mut Machine, PredicateId, &[Term]),
    /// Makes a predicate an ordinary one again, if it is tabled.
    pub untable: fn(&mut Machine, PredicateId),
    /// The block of the frame that records the answers of an incomplete table.
    pub answered: Block,
}

impl TablingHooks {
    /// For a machine without tabling, which has no tables and no tabled predicates.
    pub const ABSENT: TablingHooks = TablingHooks {
        abandon: |_| {},
        abolish_all: |_| {},
        abolish_untracked: |_| {},
        note_call: |_, _, _| {},
        untable: |_, _| {},
        answered: |_| unreachable!("only tabling makes such a frame"),
    };
}

/// Adds the variables that constraints link to a variable, and finds each only once.
pub type LinkSearch = Box<dyn FnMut(&mut Machine, Term, &mut Vec<Term>)>;

/// What the lower layers ask of a solver that keeps its constraints off the heap.
pub struct SolverHooks {
    /// Handles the binding of a variable whose only attribute is the solver's. It is given that and the value.
    pub unified: fn(&mut Machine, Term, Term) -> Solved,
    /// Starts a search for linked variables.
    pub linked: fn() -> LinkSearch,
    /// Puts the constraints that a term reaches on the heap until backtracking, and says whether there were any.
    pub detach: fn(&mut Machine, Term) -> bool,
    /// Does [`Machine::rename`] for a term that reaches a constrained variable.
    pub rename: fn(&mut Machine, Term, Option<&FxHashSet<Term>>) -> Option<Term>,
    /// Marks the terms that it holds, after every other root. With the flag set, it frees all that it can.
    pub mark: fn(&mut Machine, &mut Marks, bool),
    /// Gives those terms their new addresses.
    pub relocate: fn(&mut Machine, &Marks),
}
