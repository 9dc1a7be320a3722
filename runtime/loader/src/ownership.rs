//! Which file a clause belongs to, and what follows from that.
//!
//! A predicate that is not multifile has the clauses of one file, so another file's first clause replaces them. Loading
//! a file again takes back what it gave and declared.

use ferrolog_engine::database::{
    Definition, FileId, ModuleId, Origin, Place, PredicateId, Role, is_foreign, is_sealed,
};
use ferrolog_engine::{Machine, is_user_hook};
use ferrolog_io::write::quoted;
use ferrolog_reader::Diagnostic;
use ferrolog_term::{Fallible, Functor, Stop, Term, names};
use rustc_hash::FxHashSet;

use crate::Loader;
use crate::directives::ends_load;
use crate::imports::check_override;
use crate::reload::{Positions, erase_clauses_of};
use crate::reports::{report_exception, report_loading, report_style};
use crate::sets::{check_rivalry, check_unsealed_file, erase_unguarded, is_shared};

/// What a file has done to predicates since its load began.
#[derive(Clone, Default)]
pub(crate) struct Contribution {
    /// The predicates that hold its clauses.
    pub(crate) defined: FxHashSet<PredicateId>,
    pub(crate) declared: FxHashSet<PredicateId>,
}

/// Adds a clause that has been read and expanded, and returns its predicate unless it is refused.
pub(crate) fn load_clause(m: &mut Machine, clause: Term, place: Place) -> Fallible<Option<PredicateId>> {
    Loader::of_mut(m).load().place = place;
    let origin = Origin::Loaded { place, owner: Loader::of_mut(m).load().file };
    let predicate_for = |m: &mut Machine, module, functor| loaded_predicate(m, module, functor, place);
    match m.add_clause_to(clause, Loader::of(m).module(), origin, predicate_for) {
        Ok(clause) => Ok(Some(clause.predicate)),
        Err(Stop::Throw(ball)) if !ends_load(m, ball) => report_exception(m, ball, Some(place)).map(|()| None),
        Err(stop) => Err(stop),
    }
}

/// The predicate that a clause read at `place` belongs to.
pub(crate) fn loaded_predicate(
    m: &mut Machine,
    module: ModuleId,
    functor: Functor,
    place: Place,
) -> Fallible<PredicateId> {
    let visible = m.database.find(module, functor).and_then(|id| m.database.follow(id));
    let named = match visible.filter(|&id| m.database.predicate(id).multifile) {
        Some(shared) => shared,
        None => check_override(m, module, functor).and_then(|()| m.own_predicate(module, functor))?,
    };
    let (id, file) = (m.database.home(named), Loader::of_mut(m).load().file);
    let previous = Loader::of_mut(m).load().latest.replace(named);
    if !Loader::of(m).file(file).contribution.defined.contains(&id) {
        check_rivalry(m, named)?;
        Loader::of_mut(m).file_mut(file).contribution.defined.insert(id);
        declare_if_hook(m, module, functor, named)?;
        replace_definition(m, named, place)?;
        m.database.update(id, |predicate| predicate.file = Some(file));
    } else if let Some(previous) = previous.filter(|&previous| previous != named) {
        check_contiguity(m, named, previous)?;
    }
    Ok(id)
}

fn declare_if_hook(m: &mut Machine, module: ModuleId, functor: Functor, id: PredicateId) -> Fallible<()> {
    let is_hook = (module == ModuleId::USER || module == ModuleId::SYSTEM && decides_loading(m, functor))
        && is_user_hook(m, functor);
    if is_hook && !is_sealed(m, id) {
        m.declare_dynamic(module, functor)?;
    }
    if (is_hook || m.atoms.name(m.database.module(module).name) == "prolog") && !is_sealed(m, id) {
        m.database.update(id, |predicate| predicate.multifile = true);
    }
    Ok(())
}

/// Whether the loader asks a predicate of this name what to load.
pub fn decides_loading(m: &Machine, functor: Functor) -> bool {
    matches!(functor.name(), names::TERM_EXPANSION | names::GOAL_EXPANSION)
        || matches!(
            m.atoms.name(functor.name()),
            "file_search_path" | "library_directory" | "prolog_file_type" | "prolog_load_file"
        )
}

/// Makes way for the first clause of the current file. Asserted clauses stay if the predicate is that file's already.
fn replace_definition(m: &mut Machine, named: PredicateId, place: Place) -> Fallible<()> {
    let (id, file) = (m.database.home(named), Loader::of_mut(m).load().file);
    let is_known = Loader::of_mut(m).load().positions.as_ref().is_some_and(|positions| positions.contains_key(&id))
        || Loader::of(m).file(file).contribution.declared.contains(&named);
    let predicate = m.database.predicate(id);
    if m.database.predicate(named).multifile || predicate.clause_count() == 0 {
        return Ok(());
    }
    if is_shared(m, id) {
        erase_unguarded(m, id);
        return Ok(());
    }
    let owner = predicate.clauses().find_map(|clause| clause.owner);
    let indicator = m.indicator_of(named);
    let replaced = match owner {
        Some(other) => format!("the definition in {}", Loader::of(m).file(other).name),
        None if is_known => return Ok(()),
        None => "the clauses that were asserted".to_owned(),
    };
    m.erase_all(id);
    (m.hooks.tabling.abolish_all)(m);
    let warning = Diagnostic::warning(format!("{} replaces {replaced}", quoted(m, indicator)));
    report_loading(m, warning, Some(place), |m| {
        let kind = m.atom("static");
        m.term("redefine_procedure", &[kind, indicator])
    })
}

fn check_contiguity(m: &mut Machine, named: PredicateId, previous: PredicateId) -> Fallible<()> {
    let (predicate, home) = (m.database.predicate(named), m.database.predicate(m.database.home(named)));
    let may_be_apart = predicate.discontiguous || predicate.multifile || home.dynamic;
    if may_be_apart || !m.flags.file.warns_of_discontiguity || !Loader::of_mut(m).load().units.is_empty() {
        return Ok(());
    }
    let [indicator, between] = [named, previous].map(|id| m.indicator_of(id));
    report_style(m, format!("the clauses of {} are not together", quoted(m, indicator)), |m| {
        m.term("discontiguous", &[indicator, between, names::MINUS.into()])
    })
}

/// Notes that the file being loaded, if there is one, has declared something of a predicate.
pub fn note_declaration(m: &mut Machine, id: PredicateId) {
    if let Some(file) = Loader::of(m).current_file().filter(|_| !is_sealed(m, id)) {
        Loader::of_mut(m).file_mut(file).contribution.declared.insert(id);
    }
}

/// Notes that the clauses of one predicate are now held by another.
pub fn note_move(m: &mut Machine, from: PredicateId, to: PredicateId) {
    let owners = Loader::of(m).files().filter(|(_, file)| file.contribution.defined.contains(&from));
    for owner in owners.map(|(id, _)| id).collect::<Vec<_>>() {
        let defined = &mut Loader::of_mut(m).file_mut(owner).contribution.defined;
        defined.remove(&from);
        defined.insert(to);
    }
}

/// `unload_file/1`.
pub fn unload_file(m: &mut Machine, file: FileId) -> Fallible<()> {
    check_unsealed_file(m, file)?;
    unload(m, file);
    let source = Loader::of_mut(m).file_mut(file);
    (source.loaded, source.loaded_into) = (false, None);
    Ok(())
}

/// Takes back what a file has given. Its dynamic and multifile predicates stay, with any clauses from elsewhere.
pub(crate) fn unload(m: &mut Machine, file: FileId) -> Positions {
    let Contribution { defined, declared } = std::mem::take(&mut Loader::of_mut(m).file_mut(file).contribution);
    let homes = declared.iter().map(|&id| m.database.home(id)).filter(|id| !defined.contains(id));
    let held: Vec<PredicateId> = defined.iter().copied().chain(homes).collect();
    let positions = held.into_iter().filter_map(|id| Some((id, erase_clauses_of(m, file, id)?))).collect();
    for &id in &declared {
        if !m.database.predicate(id).multifile && !is_sealed(m, id) && !is_foreign(m, id) {
            (m.hooks.tabling.untable)(m, id);
            m.database.update(id, |predicate| {
                (predicate.meta, predicate.is_det, predicate.discontiguous) = (None, false, false);
                (predicate.is_transparent, predicate.parses_quotations) = (false, false);
            });
        }
    }
    for &id in defined.union(&declared) {
        let predicate = m.database.predicate(id);
        let is_kept = predicate.dynamic || predicate.multifile || predicate.role != Role::Plain;
        if matches!(predicate.definition, Definition::Clauses) && predicate.clause_count() == 0 && !is_kept {
            m.database.undefine(id);
        }
    }
    if let Some(module) = Loader::of_mut(m).file_mut(file).module.take() {
        let module = m.database.module_mut(module);
        (module.exports, module.operators) = (Vec::new(), Vec::new());
    }
    (m.hooks.tabling.abolish_all)(m);
    positions
}
