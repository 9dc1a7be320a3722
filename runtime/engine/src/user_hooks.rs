//! The predicates through which a program takes part in what the system does, such as `exception/3`.

use ferrolog_term::{Fallible, Functor, Term};

use crate::Machine;
use crate::database::ModuleId;

/// What the program's `exception/3` says to do about an error.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Remedy {
    /// Raise it.
    None,
    /// Fail instead.
    Fail,
    /// Try again.
    Retry,
}

/// The predicates of `user` that are dynamic and multifile without being declared so.
const HOOKS: &[(&str, usize)] = &[
    ("term_expansion", 2),
    ("term_expansion", 4),
    ("goal_expansion", 2),
    ("goal_expansion", 4),
    ("file_search_path", 2),
    ("library_directory", 1),
    ("prolog_file_type", 2),
    ("prolog_load_file", 2),
    ("portray", 1),
    ("message_hook", 3),
    ("thread_message_hook", 3),
    ("exception", 3),
];

/// Whether a predicate of `user` with this name is one of those hooks.
pub fn is_user_hook(m: &Machine, functor: Functor) -> bool {
    HOOKS.contains(&(m.atoms.name(functor.name()), functor.arity()))
}

/// Whether the program has clauses for `user:name/arity`.
pub fn has_hook(m: &Machine, name: &str, arity: usize) -> bool {
    let hook = m.atoms.lookup(name).and_then(|name| m.database.visible(ModuleId::USER, Functor::new(name, arity)));
    hook.is_some_and(|id| m.database.predicate(id).clause_count() > 0)
}

/// Lets the program's `exception/3` repair an error before it is raised.
pub fn ask_exception_hook(m: &mut Machine, kind: &str, culprit: Term) -> Fallible<Remedy> {
    if !has_hook(m, "exception", 3) {
        return Ok(Remedy::None);
    }
    let (kind, action) = (m.atom(kind), m.new_var());
    let goal = m.term("exception", &[kind, culprit, action]);
    m.once(goal, ModuleId::USER)?;
    Ok(match action.deref().as_atom().map(|action| m.atoms.name(action)) {
        Some("fail") => Remedy::Fail,
        Some("retry") => Remedy::Retry,
        _ => Remedy::None,
    })
}
