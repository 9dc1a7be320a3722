//! Keeping Prolog text from changing the host's program.
//!
//! Once a machine is sealed, the predicates that it had, those of the libraries and those that the host defines later
//! keep their declarations. Text may add clauses to one that is multifile, and change those of one that is dynamic. It
//! may not give another meaning to a name that the program uses, such as that of a library's predicate.
//!
//! A rule set that is being loaded is held to more, as unloading it could not undo such changes: it may erase only its
//! own clauses, and change the declarations only of the predicates that it has made.

use ferrolog_term::{Atom, Fallible, Stop};
use rustc_hash::FxHashSet;

use super::{Clause, Definition, ModuleId, PredicateId};
use crate::Machine;

pub(super) struct Seal {
    /// The modules in which the program's goals are looked up.
    modules: FxHashSet<ModuleId>,
    /// Every name in its rules, since any may become a goal.
    names: FxHashSet<Atom>,
}

/// Seals the predicates that have been loaded.
pub fn seal_predicates(m: &mut Machine) {
    let (mut modules, mut names) = (FxHashSet::default(), FxHashSet::default());
    for id in m.database.predicates() {
        let predicate = m.database.predicate(id);
        if predicate.provided || !matches!(predicate.definition, Definition::Clauses | Definition::Imported(_)) {
            continue;
        }
        modules.extend(m.database.lineage(predicate.module));
        let rules = predicate.clauses().filter(|clause| clause.is_rule());
        names.extend(rules.flat_map(|rule| rule.term().names()).chain([predicate.functor.name()]));
        m.database.update(id, |predicate| predicate.is_sealed = true);
    }
    m.database.seal = Some(Seal { modules, names });
}

/// Does `work` for the host, which may change what it likes.
pub(crate) fn despite_seal<T>(m: &mut Machine, work: impl FnOnce(&mut Machine) -> T) -> T {
    let seal = m.database.seal.take();
    let result = work(m);
    m.database.seal = seal;
    result
}

/// Whether a seal holds against what is running now.
pub fn has_seal(m: &Machine) -> bool {
    m.database.seal.is_some() && !m.loading_library()
}

/// Whether a seal protects a predicate from what is running now.
pub fn is_sealed(m: &Machine, id: PredicateId) -> bool {
    let predicate = m.database.predicate(id);
    has_seal(m) && (predicate.is_sealed || predicate.provided)
}

/// Whether a sealed program looks its goals up in a module.
pub fn is_sealed_module(m: &Machine, module: ModuleId) -> bool {
    let is_used = m.database.seal.as_ref().is_some_and(|seal| seal.modules.contains(&module));
    has_seal(m) && (is_used || m.database.module(module).is_library)
}

/// Raises a permission error if a predicate's declarations may not change.
pub fn check_unsealed(m: &mut Machine, id: PredicateId) -> Fallible<()> {
    let module = m.database.predicate(id).module;
    if has_seal(m) {
        (m.hooks.complete_library)(m, module)?;
    }
    if is_sealed(m, id) {
        return refuse_change(m, id, "it is the host's, and is not open to this");
    }
    if is_foreign(m, id) {
        return refuse_change(m, id, "a rule set may change only the predicates that it has made");
    }
    Ok(())
}

/// Whether a rule set is being loaded or unloaded, and another has made this predicate.
pub fn is_foreign(m: &Machine, id: PredicateId) -> bool {
    let Some(adoption) = m.database.adoption.as_ref().filter(|_| !m.loading_library()) else { return false };
    let predicate = m.database.predicate(id);
    matches!(predicate.definition, Definition::Clauses) && predicate.maker != Some(adoption.file)
}

/// Raises a permission error if a rule set is being loaded, and a clause is not its own to erase.
#[inline]
pub fn check_erasable(m: &mut Machine, clause: &Clause) -> Fallible<()> {
    match &m.database.adoption {
        Some(adoption) if clause.owner != Some(adoption.file) && m.is_adoptable(clause.predicate) => {
            Err(refuse_erasure(m, clause.predicate))
        }
        _ => Ok(()),
    }
}

#[cold]
fn refuse_erasure(m: &mut Machine, id: PredicateId) -> Stop {
    let indicator = m.indicator_of(id);
    let error = m.permission_error("erase", "clause", indicator);
    m.with_reason(error, "the directives of a rule set may erase only its own clauses")
}

/// Raises a permission error if a predicate may not be given clauses.
pub(super) fn check_open(m: &mut Machine, id: PredicateId) -> Fallible<()> {
    let is_open = m.database.predicate(id).multifile || m.database.predicate(m.database.home(id)).dynamic;
    if is_open || !is_sealed(m, id) {
        return Ok(());
    }
    refuse_change(m, id, "it is the host's, and is neither dynamic nor multifile")
}

/// Raises a permission error if defining an entry, or importing `new` there, would change what the program calls.
pub fn check_unshadowed(m: &mut Machine, id: PredicateId, new: Option<PredicateId>) -> Fallible<()> {
    if let Definition::Imported(_) = m.database.predicate(id).definition
        && m.database.predicate(id).module == ModuleId::USER
        && let Some(old) =
            m.database.follow(id).filter(|&old| is_foreign(m, old) && !m.database.predicate(old).provided)
    {
        return refuse_change(m, old, "a rule set may not override what another exports; choose another name");
    }
    let (module, functor) = (m.database.predicate(id).module, m.database.predicate(id).functor);
    let is_named = m.database.seal.as_ref().is_some_and(|seal| seal.names.contains(&functor.name()));
    if !is_sealed_module(m, module) || !is_named && !m.database.module(module).is_library {
        return Ok(());
    }
    let Some(old) = m.resolve(module, functor)?.filter(|&old| is_sealed(m, old)) else { return Ok(()) };
    let home = new.map(|new| m.database.predicate(new).module);
    if home.map(|home| m.resolve(home, functor)).transpose()?.flatten() == Some(old) {
        return Ok(());
    }
    refuse_change(m, old, "the host's program relies on it; choose another name")
}

fn refuse_change(m: &mut Machine, id: PredicateId, reason: &str) -> Fallible<()> {
    let error = m.static_procedure_error(id);
    Err(m.with_reason(error, reason))
}
