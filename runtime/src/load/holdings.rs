//! What the directives of a rule set make beside clauses, and what its clauses may not change.
//!
//! A global variable, a counter or a flag that a set makes lasts until every set that has given it a value is unloaded.
//! Settings and streams end with the load.

use super::FileId;
use super::files::Standing;
use crate::database::ModuleId;
use crate::{Fallible, Machine, Term};

/// Something that goes with the rule sets that hold it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Holding {
    Global(Box<str>),
    /// That of `flag/3`, by the [`Term::key`] of its name.
    Counter(u64),
    Flag(Box<str>),
}

impl Machine {
    /// Has the rule set that is being loaded hold something that it gives a value, unless that is the host's or a
    /// library's.
    pub(crate) fn hold(&mut self, holding: Holding, is_new: bool) {
        let is_own = !self.loading_library() && !self.database.module(self.context).is_library;
        if let Some(set) = self.loader.set.filter(|_| is_own && (is_new || self.is_held(&holding))) {
            self.loader.file_mut(set).holdings.insert(holding);
        }
    }

    fn is_held(&self, holding: &Holding) -> bool {
        self.loader.files().any(|(_, file)| file.holdings.contains(holding))
    }

    /// Removes what only this set holds.
    pub(super) fn release_holdings(&mut self, set: FileId) {
        for holding in std::mem::take(&mut self.loader.file_mut(set).holdings) {
            match holding {
                _ if self.is_held(&holding) => {}
                Holding::Global(name) => {
                    let name = self.atoms.intern(&name);
                    self.remove_global(name);
                }
                Holding::Counter(key) => self.remove_counter(key),
                Holding::Flag(name) => self.remove_flag(&name),
            }
        }
    }

    /// Does `load`, and then goes back to the settings and the streams of before.
    pub(super) fn keeping_settings(&mut self, load: impl FnOnce(&mut Machine) -> Fallible<()>) -> Fallible<()> {
        let (operators, flags, user) =
            (self.operators.clone(), self.flags.clone(), self.database.module(ModuleId::USER));
        let (syntax, unknown) = (user.syntax, user.unknown);
        let (values, conversions, routing) = (self.flag_values(), self.conversions(), self.streams.routing());
        let loaded = load(self);
        let user = self.database.module_mut(ModuleId::USER);
        (user.syntax, user.unknown) = (syntax, unknown);
        (self.operators, self.flags) = (operators, flags);
        self.restore_standard_flags(&values);
        self.restore_conversions(conversions);
        let closed = self.streams.restore_routing(&routing);
        self.streams.note_rerouting();
        loaded?;
        closed.map_err(|error| {
            let message = self.atom(&error.to_string());
            self.error("system_error", &[], &[message])
        })
    }

    /// Raises a permission error if a query would change how everyone reads terms, in a machine that has rule sets.
    pub(crate) fn check_syntax_is_open(&mut self, kind: &str, culprit: Term) -> Fallible<()> {
        let is_query = self.has_seal() && self.loader.withheld.is_none();
        if !is_query || self.loader.files().all(|(_, file)| file.standing != Standing::Set) {
            return Ok(());
        }
        let error = self.permission_error("modify", kind, culprit);
        Err(self.with_reason(error, "an engine with rule sets changes its syntax only while the host loads text"))
    }
}
