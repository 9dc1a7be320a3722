//! The programmer's names for predicates and procedures.

use ferrolog_runtime::database::{Definition, ModuleId, PredicateId, Role};
use ferrolog_runtime::write::quoted;
use ferrolog_runtime::{Functor, Machine};

use crate::Plan;
use crate::ir::ProcedureId;
use crate::program::Provenance;
use crate::vocabulary::bracketed;

/// Whether a predicate serves a table or a test unit, under a name that the programmer never wrote.
pub(crate) fn is_made_by_loader(m: &Machine, id: PredicateId) -> bool {
    let predicate = m.database.predicate(id);
    let (name, module) = (m.atoms.name(predicate.functor.name()), m.database.module(predicate.module).name);
    let is_test = m.atoms.name(module).starts_with("plunit_") && (name.starts_with('$') || name.starts_with("test "));
    is_test || matches!(predicate.role, Role::Worker(_) | Role::Auxiliary)
}

/// The predicates that are the program's own, and that it has a name for.
pub(crate) fn own_predicates(m: &Machine) -> Vec<PredicateId> {
    let is_own = |&id: &PredicateId| {
        let predicate = m.database.predicate(id);
        matches!(predicate.definition, Definition::Clauses)
            && m.database.find(predicate.module, predicate.functor) == Some(id)
            && !predicate.provided
            && !is_made_by_loader(m, id)
    };
    m.database.predicates().filter(is_own).collect()
}

/// The tabled predicate that a worker belongs to, or else the predicate itself.
pub(crate) fn as_written(m: &Machine, id: PredicateId) -> PredicateId {
    if let Role::Worker(tabled) = m.database.predicate(id).role { tabled } else { id }
}

/// The predicate that a procedure has the clauses of; none if the compiler made it out of a goal.
pub(crate) fn origin(m: &Machine, plan: &Plan, id: ProcedureId) -> Option<PredicateId> {
    let predicate = &plan.program[plan.analysis[id].signature.predicate];
    match predicate.provenance {
        Provenance::Source | Provenance::Library => Some(as_written(m, predicate.id)),
        Provenance::Specialised(origin) => {
            let copied = plan.program.predicates.iter().find(|other| other.id == origin);
            Some(origin).filter(|_| copied.is_none_or(|copied| copied.provenance != Provenance::Outlined))
        }
        Provenance::Outlined | Provenance::Fragment { .. } => None,
    }
}

/// A predicate's name, with its module unless that goes without saying.
fn name(m: &Machine, id: PredicateId) -> String {
    let predicate = m.database.predicate(id);
    let (name, module) = (quoted(m, predicate.functor.name().into()), m.database.module(predicate.module));
    match predicate.module == ModuleId::USER || module.is_library {
        true => name,
        false => format!("{}:{name}", quoted(m, module.name.into())),
    }
}

/// Such as `fact/2`.
pub(crate) fn indicator(m: &Machine, id: PredicateId) -> String {
    format!("{}/{}", name(m, id), m.database.predicate(id).functor.arity())
}

/// The indicator of a name that need not be defined.
pub(crate) fn plain_indicator(m: &Machine, functor: Functor) -> String {
    format!("{}/{}", quoted(m, functor.name().into()), functor.arity())
}

/// Such as `digits//1`, for a predicate that has the two arguments of a grammar rule.
pub(crate) fn nonterminal(m: &Machine, functor: Functor) -> String {
    format!("{}//{}", quoted(m, functor.name().into()), functor.arity().saturating_sub(2))
}

/// Such as `fact(ground, out)`, with whatever else tells the procedure from others of its predicate.
pub(crate) fn title(m: &Machine, plan: &Plan, id: ProcedureId) -> String {
    let signature = &plan.analysis[id].signature;
    let predicate = &plan.program[signature.predicate];
    let written = origin(m, plan, id).unwrap_or(predicate.id);
    let modes = bracketed(&signature.modes);
    let first = if signature.first { ", for its first solution," } else { "" };
    match predicate.provenance {
        // The copy has the closure's variables in place of the closure, so its modes are not those of the predicate.
        Provenance::Specialised(_) => {
            let own = m.atoms.name(m.database.predicate(written).functor.name());
            let closure = predicate.name.strip_prefix(own).and_then(|rest| rest.strip_prefix('('));
            let closure = closure.and_then(|rest| rest.rsplit_once(')')).map_or("", |(closure, _)| closure);
            let closure = if closure == ">>" || closure.contains(' ') { "a lambda expression" } else { closure };
            let others = if modes.is_empty() { modes } else { format!(" on {modes}") };
            format!("{} with {closure}{others}{first}", indicator(m, written))
        }
        _ if written != predicate.id => format!("{}{modes}, filling its table,", name(m, written)),
        _ => format!("{}{modes}{first}", name(m, written)),
    }
}
