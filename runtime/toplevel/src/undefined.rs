//! `list_undefined/0`: the calls in the loaded program of predicates that nothing defines or asserts.

use ferrolog_engine::database::PredicateId;
use ferrolog_engine::{Machine, absent};
use ferrolog_io::messages::report;
use ferrolog_io::write::quoted;
use ferrolog_loader::Loader;
use ferrolog_loader::inference::Inference;
use ferrolog_reader::Diagnostic;
use ferrolog_term::{Solved, Term};
use rustc_hash::FxHashSet;

pub(crate) fn list_undefined(m: &mut Machine, _: &[Term]) -> Solved {
    let is_own = |&id: &PredicateId| !m.database.predicate(id).provided && m.database.predicate(id).clause_count() > 0;
    let own: Vec<PredicateId> = m.database.predicates().filter(is_own).collect();
    let mut calls = Inference::undefined_calls(m, own);
    calls.sort_by_key(|call| call.place.map(|place| (place.file.index(), place.line)));
    let mut reported = FxHashSet::default();
    for call in calls {
        let indicator = m.indicator(call.goal);
        let mut warning = Diagnostic::warning(format!("the predicate `{}` is not defined", quoted(m, indicator)));
        if let Some(feature) = absent::of_predicate(m.atoms.name(call.goal.name())) {
            warning = warning.with_hint(format!("ferrolog does not support {feature}"));
        }
        let warning = Loader::of(m).locate(warning, call.place);
        if reported.insert(warning.to_string()) {
            report(m, &warning);
        }
    }
    Ok(true)
}
