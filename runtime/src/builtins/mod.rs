//! The built-in predicates, a table per topic.

mod arithmetic;
mod attributes;
mod bagof;
mod bags;
mod clauses;
mod compare;
mod control;
mod conversions;
mod declarations;
mod io;
mod lists;
mod loading;
mod modules;
mod predicates;
mod references;
mod statistics;
mod table;
mod terms;

pub(crate) use bags::Bags;
pub(crate) use statistics::Clocks;
pub use table::{Builtin, Implementation, Simple, Solutions};

use crate::database::{Definition, ModuleId};
use crate::term::{Atom, Functor, names};
use crate::{Machine, native};

const TABLES: &[&[Builtin]] = &[
    arithmetic::BUILTINS,
    attributes::BUILTINS,
    bagof::BUILTINS,
    bags::BUILTINS,
    clauses::BUILTINS,
    compare::BUILTINS,
    control::BUILTINS,
    conversions::BUILTINS,
    declarations::BUILTINS,
    lists::BUILTINS,
    io::format::BUILTINS,
    io::operators::BUILTINS,
    io::writing::BUILTINS,
    loading::BUILTINS,
    modules::BUILTINS,
    predicates::BUILTINS,
    references::BUILTINS,
    native::BUILTINS,
    statistics::BUILTINS,
    terms::BUILTINS,
];

/// Every built-in that is written in Rust.
pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TABLES.iter().copied().flatten()
}

pub(crate) fn install(m: &mut Machine) {
    for builtin in all() {
        let name = builtin.name();
        let hidden =
            name.starts_with(names::HIDDEN_PREFIX).then(|| names::FIXED.iter().position(|fixed| *fixed == name));
        let name = hidden.flatten().map_or_else(|| m.atoms.intern(name), |index| Atom::fixed(index as u32));
        let id = m.database.entry(ModuleId::SYSTEM, Functor::new(name, builtin.arity()));
        debug_assert!(m.database.follow(id).is_none(), "{} is listed twice", builtin.signature);
        m.database.update(id, |predicate| predicate.definition = Definition::Builtin(builtin));
    }
}
