//! What a copy of the process needs of the engine, to run goals for the original.

use crate::machine::Block;
use crate::native::unlink_builtins;
use crate::{Builtin, Machine};

/// Whether the tracer, the profiler or a limit must see all that the machine runs.
pub fn is_observed(m: &Machine) -> bool {
    m.database.is_intercepted() || m.probes.is_some() || m.steps_left().is_some() || m.shared_bytes().is_some()
}

/// Sends to `guard` each call of the built-ins that `is_watched` picks, except from the clauses that the interpreter is
/// in the middle of. Their code is leaked, so this is for a process that will not last.
pub fn guard_new_calls(m: &mut Machine, is_watched: fn(&Builtin) -> bool, guard: Block) {
    m.database.guard(is_watched, guard);
    unlink_builtins(m, is_watched);
    let clauses = m.database.predicates().flat_map(|id| m.database.predicate(id).clauses());
    clauses.filter(|clause| clause.is_rule()).for_each(|rule| std::mem::forget(rule.set_code(None)));
}
