//! What the directives of a rule set make beside clauses, and what its clauses may not change.
//!
//! A global variable, a counter or a flag that a set makes lasts until every set that has given it a value is unloaded.
//! Settings and streams end with the load.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{FileId, ModuleId, has_seal};
use ferrolog_engine::flags::{flag_values, remove_flag, restore_standard_flags};
use ferrolog_engine::machine::remove_counter;
use ferrolog_io::messages::Messages;
use ferrolog_io::stream::Streams;
use ferrolog_io::{conversions, restore_conversions};
use ferrolog_term::{Fallible, Term};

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
            }
            Holding::Counter(key) => remove_counter(m, key),
            Holding::Flag(name) => remove_flag(m, &name),
        }
    }
}

/// Does `load`, and then goes back to the settings and the streams of before.
pub(crate) fn keeping_settings(m: &mut Machine, load: impl FnOnce(&mut Machine) -> Fallible<()>) -> Fallible<()> {
    let (operators, flags, user) = (m.operators.clone(), m.flags.clone(), m.database.module(ModuleId::USER));
    let reading = m.syntax;
    let (syntax, unknown) = (user.syntax, user.unknown);
    let (values, conversions, routing) = (flag_values(m), conversions(m), Streams::of_mut(m).routing());
    let loaded = load(m);
    let user = m.database.module_mut(ModuleId::USER);
    (user.syntax, user.unknown) = (syntax, unknown);
    (m.operators, m.flags, m.syntax) = (operators, flags, reading);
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
