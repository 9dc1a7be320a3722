//! What the directives of a rule set make beside clauses, and what its clauses may not change.
//!
//! A global variable, a counter, a flag or an import that a set makes lasts until every set that has given it a value
//! is unloaded. Settings and streams end with the load, except for the settings of the set's own module.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{Definition, FileId, ModuleId, PredicateId, has_seal};
use ferrolog_engine::flags::{flag_values, remove_flag, restore_standard_flags};
use ferrolog_engine::machine::remove_counter;
use ferrolog_io::messages::Messages;
use ferrolog_io::stream::Streams;
use ferrolog_io::{conversions, restore_conversions};
use ferrolog_term::{Fallible, Term};
use rustc_hash::FxHashMap;

use crate::Loader;
use crate::files::Standing;

/// Something that goes with the rule sets that hold it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Holding {
    /// A global variable.
    Global(Box<str>),
    /// That of `flag/3`, by the [`Term::key`] of its name.
    Counter(u64),
    /// A Prolog flag.
    Flag(Box<str>),
    /// The entry of an import.
    Import(PredicateId),
}

impl Holding {
    pub(crate) fn as_import(&self) -> Option<PredicateId> {
        if let Holding::Import(id) = *self { Some(id) } else { None }
    }
}

/// Has a rule set hold an import that it asks for. One that any other text asks for is there for good.
pub(crate) fn hold_import(m: &mut Machine, id: PredicateId, is_new: bool) {
    let (loader, holding) = (Loader::of(m), Holding::Import(id));
    if !has_seal(m) {
        return;
    }
    match loader.set.filter(|&set| loader.current_file() == Some(set)) {
        Some(set) if is_new || is_held(m, &holding) => _ = Loader::of_mut(m).file_mut(set).holdings.insert(holding),
        Some(_) => {}
        None => {
            for holder in holders(m, &holding) {
                Loader::of_mut(m).file_mut(holder).holdings.remove(&holding);
            }
        }
    }
}

fn holders(m: &Machine, holding: &Holding) -> Vec<FileId> {
    Loader::of(m).files().filter(|(_, file)| file.holdings.contains(holding)).map(|(id, _)| id).collect()
}

/// Raises a permission error if a rule set is being loaded, and an entry is an import that others have asked for.
pub fn check_import_is_own(m: &mut Machine, id: PredicateId) -> Fallible<()> {
    let Some(set) = Loader::of(m).set.filter(|_| !m.loading_library()) else { return Ok(()) };
    if !matches!(m.database.predicate(id).definition, Definition::Imported(_))
        || holders(m, &Holding::Import(id)) == [set]
    {
        return Ok(());
    }
    let error = m.static_procedure_error(id);
    Err(m.with_reason(error, "a rule set may remove only its own imports"))
}

/// Has the rule set that is being loaded hold something that it gives a value, unless that is the host's or a
/// library's.
pub fn hold(m: &mut Machine, holding: Holding, is_new: bool) {
    let is_own = !m.loading_library() && !m.database.module(m.context).is_library;
    if let Some(set) = Loader::of(m).set.filter(|_| is_own && (is_new || is_held(m, &holding))) {
        Loader::of_mut(m).file_mut(set).holdings.insert(holding);
    }
}

fn is_held(m: &Machine, holding: &Holding) -> bool {
    Loader::of(m).files().any(|(_, file)| file.holdings.contains(holding))
}

/// Removes what only this set holds.
pub(crate) fn release_holdings(m: &mut Machine, set: FileId) {
    for holding in std::mem::take(&mut Loader::of_mut(m).file_mut(set).holdings) {
        match holding {
            _ if is_held(m, &holding) => {}
            Holding::Global(name) => {
                let name = m.atoms.intern(&name);
                m.remove_global(name);
                m.expect_garbage();
            }
            Holding::Counter(key) => remove_counter(m, key),
            Holding::Flag(name) => remove_flag(m, &name),
            Holding::Import(id) => {
                if matches!(m.database.predicate(id).definition, Definition::Imported(_)) {
                    m.database.undefine(id);
                }
            }
        }
    }
}

/// Does `load`, and then goes back to the settings and the streams of before.
pub(crate) fn keeping_settings(m: &mut Machine, load: impl FnOnce(&mut Machine) -> Fallible<()>) -> Fallible<()> {
    let (operators, flags, user) = (m.operators.clone(), m.flags.clone(), m.database.module(ModuleId::USER));
    let reading = m.syntax;
    let (syntax, unknown) = (user.syntax, user.unknown);
    let (values, conversions, routing) = (flag_values(m), conversions(m), Streams::of_mut(m).routing());
    let arithmetic = m.arithmetic.flags;
    let declared = Loader::of(m).declared_modules();
    let settings = |id| {
        let module = m.database.module(id);
        (id, (module.syntax, module.unknown, module.own_operators.clone()))
    };
    let mut modules: FxHashMap<_, _> = m.database.modules().map(settings).collect();
    let loaded = load(m);
    let own = Loader::of(m).set.and_then(|set| Loader::of(m).file(set).module);
    let mut kept = Loader::of(m).declared_modules();
    kept.retain(|&id| Some(id) == own || !declared.contains(&id));
    for id in m.database.modules().filter(|id| *id != ModuleId::USER && !kept.contains(id)) {
        if m.database.module(id).exists && !m.database.module(id).is_library {
            let module = m.database.module_mut(id);
            (module.syntax, module.unknown, module.own_operators) = modules.remove(&id).unwrap_or_default();
        }
    }
    m.undo_seeding();
    m.extensions.on_set_loaded();
    let user = m.database.module_mut(ModuleId::USER);
    (user.syntax, user.unknown) = (syntax, unknown);
    (m.operators, m.flags, m.syntax) = (operators, flags, reading);
    m.set_arithmetic_flags(arithmetic);
    restore_standard_flags(m, &values);
    restore_conversions(m, conversions);
    let closed = Streams::of_mut(m).restore_routing(&routing);
    Streams::of_mut(m).note_rerouting();
    loaded?;
    closed.map_err(|error| {
        let message = m.atom(&error.to_string());
        m.error("system_error", &[], &[message])
    })
}

/// Raises a permission error if a query would change how everyone reads terms, in a machine that has rule sets.
pub fn check_syntax_is_open(m: &mut Machine, kind: &str, culprit: Term) -> Fallible<()> {
    let is_query = has_seal(m) && Messages::of(m).withheld.is_none();
    if !is_query || Loader::of(m).files().all(|(_, file)| file.standing != Standing::Set) {
        return Ok(());
    }
    let error = m.permission_error("modify", kind, culprit);
    Err(m.with_reason(error, "an engine with rule sets changes its syntax only while the host loads text"))
}
