//! What a call of each predicate does.

use super::{BuiltinFilter, Database, Definition, ModuleId, PredicateId, TableOptions};
use crate::Builtin;
use crate::builtin::Implementation;
use crate::machine::Block;

/// What a call does, worked out from the other properties of a predicate.
#[derive(Clone, Copy)]
pub(crate) enum Dispatch {
    Interpret,
    /// Runs a compiled procedure, if one suits the call.
    Native,
    /// Runs this compiled procedure, which suits any call.
    Procedure(Block),
    Forward(PredicateId),
    Simple(&'static Builtin),
    Control(Block),
    /// Calls this function of the host.
    Host(u32),
    /// Has meta arguments, keeps its goal, or is declared `det` or transparent.
    Prepare,
    Resolve,
}

impl Database {
    /// The entry that a call of `id` is forwarded to, or else `id`.
    #[inline(always)]
    pub(crate) fn target_of(&self, mut id: PredicateId) -> PredicateId {
        while let Dispatch::Forward(target) = self.predicate(id).dispatch {
            id = target;
        }
        id
    }

    pub(super) fn choose_dispatch(&mut self, id: PredicateId) {
        let interceptor = self.interceptor_in(self.predicate(id).module);
        let predicate = &mut self.predicates[id.0 as usize];
        let can_change = predicate.dynamic || predicate.host.is_some();
        predicate.is_watched = can_change && predicate.table_options.contains(TableOptions::INCREMENTAL);
        if predicate.is_watched {
            predicate.clauses.drop_shortcut();
        }
        if let Some(block) = interceptor.filter(|_| !matches!(predicate.definition, Definition::Builtin(_))) {
            predicate.dispatch = Dispatch::Control(block);
            return;
        }
        predicate.dispatch = match predicate.definition {
            Definition::Undefined => Dispatch::Resolve,
            Definition::Clauses if let Some(function) = predicate.host.filter(|_| !predicate.is_watched) => {
                Dispatch::Host(function)
            }
            Definition::Clauses if predicate.is_transparent || predicate.keeps_goal => Dispatch::Prepare,
            Definition::Clauses if predicate.meta.is_some() || predicate.is_det => Dispatch::Prepare,
            Definition::Clauses if predicate.native.is_empty() => Dispatch::Interpret,
            Definition::Clauses => predicate.native.for_any_call().map_or(Dispatch::Native, Dispatch::Procedure),
            Definition::Imported(target) | Definition::Inherited(target) => Dispatch::Forward(target),
            Definition::Builtin(builtin) => match (builtin.implementation, self.guard) {
                (_, Some((is_watched, guard))) if is_watched(builtin) => Dispatch::Control(guard),
                (Implementation::Simple(_), _) => Dispatch::Simple(builtin),
                (Implementation::Control(block), _) => Dispatch::Control(block),
            },
        };
    }

    /// Sends every call by name in the program's own modules to `block`, or with none to its predicate again.
    pub fn intercept(&mut self, block: Option<Block>) {
        self.interceptor = block;
        self.predicates().for_each(|id| self.choose_dispatch(id));
        self.review_claims();
    }

    /// Sends every call of the built-ins that `is_watched` picks to `block`.
    pub fn guard(&mut self, is_watched: BuiltinFilter, block: Block) {
        self.guard = Some((is_watched, block));
        self.predicates().for_each(|id| self.choose_dispatch(id));
    }

    /// Whether calls are being sent to the tracer.
    pub fn is_intercepted(&self) -> bool {
        self.interceptor.is_some()
    }

    pub(super) fn interceptor_in(&self, module: ModuleId) -> Option<Block> {
        self.interceptor.filter(|_| !self.module(module).is_library)
    }
}
