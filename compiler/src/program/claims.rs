//! What the code of a predicate takes for granted. The executable checks each claim, and runs the code only while all
//! of them hold.

use std::collections::BTreeSet;

use ferrolog_runtime::database::{self, Meaning, ModuleId, PredicateId};

use super::{Name, Resolver};

/// A fact about the program as the build loaded it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Claim {
    /// Nothing is being traced, the libraries are as they came, and inferences are counted or not, as they are now.
    Undisturbed,
    /// The flag `iso` has its value, and floats are plain.
    Arithmetic,
    /// A predicate is static and has its clauses.
    Defined(PredicateId),
    /// A name means a predicate of this other module.
    Means(Name, ModuleId),
    /// A name means a built-in or a library's predicate.
    Provided {
        name: Name,
        /// The module that defines it, and the one through which it is found.
        by: [ModuleId; 2],
        /// Whether it would be found if nothing imported it.
        autoloaded: bool,
    },
}

impl Claim {
    /// The predicate whose clauses it is about.
    pub(crate) fn predicate(self) -> Option<PredicateId> {
        if let Claim::Defined(id) = self { Some(id) } else { None }
    }
}

impl Resolver<'_> {
    /// Adds the claims under which a name means what it does now. There are none if it will be called by name.
    pub(crate) fn rely_on(&mut self, name @ (module, functor): Name, claims: &mut BTreeSet<Claim>) {
        let Some(id) = self.resolve(name) else { return };
        if self.builtin(id).is_none() && !self.is_fixed(id) {
            return;
        }
        self.rely_on_clauses(id, claims);
        let predicate = self.m.database.predicate(id);
        let (home, provided) = (predicate.module, predicate.provided);
        let is_settled = self.m.database.module(module).is_library
            || database::is_iso_core(self.text(functor.name()), functor.arity());
        if provided && !is_settled {
            let through = match self.m.database.meaning(module, functor) {
                Meaning::Provided(through) => through,
                Meaning::Own(_) | Meaning::Autoloaded => home,
            };
            let autoloaded =
                home != ModuleId::SYSTEM && self.m.resolve(ModuleId::SYSTEM, functor).ok() == Some(Some(id));
            claims.insert(Claim::Provided { name, by: [home, through], autoloaded });
        } else if !provided && module != home {
            claims.insert(Claim::Means(name, home));
        }
    }

    /// Adds the claim that a predicate has its clauses, if a program can give it others.
    pub(super) fn rely_on_clauses(&self, id: PredicateId, claims: &mut BTreeSet<Claim>) {
        let predicate = self.m.database.predicate(id);
        if !predicate.provided || predicate.multifile {
            claims.insert(Claim::Defined(id));
        }
    }
}
