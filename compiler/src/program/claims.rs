//! What the code of a predicate takes for granted. The executable checks each claim, and runs the code only while all
//! of them hold.

use ferrolog_runtime::database::{self, Definition, Meaning, ModuleId, PredicateId};

use super::Name;
use super::collect::Collector;

/// Something that is so in the rehearsed program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Claim {
    /// Nothing is being traced, the libraries are as they came, and inferences are counted or not, as they are now.
    Undisturbed,
    /// The flag `iso` has its value.
    Iso,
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

impl Collector<'_> {
    /// The predicate that a name means, which the code being made then relies on, unless it will call it by name.
    pub(super) fn rely_on(&mut self, name @ (module, functor): Name) -> Option<PredicateId> {
        let id = self.resolve(name)?;
        let predicate = self.m.database.predicate(id);
        let (home, provided) = (predicate.module, predicate.provided);
        if !matches!(predicate.definition, Definition::Builtin(_)) && !self.is_fixed(id) {
            return Some(id);
        }
        self.rely_on_clauses(id);
        let is_settled = self.m.database.module(module).is_library
            || database::is_iso_core(self.m.atoms.name(functor.name()), functor.arity());
        if provided && !is_settled {
            let through = match self.m.database.meaning(module, functor) {
                Meaning::Provided(through) => through,
                Meaning::Own(_) | Meaning::Autoloaded => home,
            };
            let autoloaded =
                home != ModuleId::SYSTEM && self.m.resolve(ModuleId::SYSTEM, functor).ok() == Some(Some(id));
            self.claims.insert(Claim::Provided { name, by: [home, through], autoloaded });
        } else if !provided && module != home {
            self.claims.insert(Claim::Means(name, home));
        }
        Some(id)
    }

    /// Has the code being made rely on the clauses of a predicate, if a program can give it any.
    pub(super) fn rely_on_clauses(&mut self, id: PredicateId) {
        let predicate = self.m.database.predicate(id);
        self.claims.extend((!predicate.provided || predicate.multifile).then_some(Claim::Defined(id)));
    }

    /// Whether the code of a predicate's callers may take its clauses for granted.
    pub(super) fn is_fixed(&mut self, id: PredicateId) -> bool {
        !self.is_called_by_name(id) && self.lowered(id).is_ok()
    }

    /// Whether even compiled code calls a predicate by name. That checks a `det/1` declaration. And if the predicate is
    /// declared for other files to add to, in a program that loads such files, it keeps its callers attached when they do.
    pub(super) fn is_called_by_name(&self, id: PredicateId) -> bool {
        let predicate = self.m.database.predicate(id);
        predicate.is_det || self.program.outlook.loads && (predicate.multifile || predicate.clause_count() == 0)
    }
}
