//! The built-in predicates, a table per topic.

mod alarms;
mod arithmetic;
mod attributes;
mod bagof;
mod bags;
mod characters;
mod clauses;
mod compare;
mod control;
mod conversions;
mod declarations;
mod flag_table;
mod globals;
mod hashing;
mod io;
mod joining;
mod lists;
mod loading;
mod metering;
mod modules;
mod options;
mod predicates;
mod prolog_flags;
mod records;
mod references;
mod signals;
mod statistics;
mod subtext;
mod table;
mod terms;
mod utf8;
mod variables;

pub(crate) use bags::Bags;
pub use characters::character_set;
pub(crate) use statistics::Clocks;
pub use table::{Builtin, Goals, Implementation, Simple, Solutions};

use crate::database::{Definition, ModuleId};
use crate::term::{Atom, Functor, names};
use crate::{Machine, native, tabling, trace};

const TABLES: &[&[Builtin]] = &[
    alarms::BUILTINS,
    arithmetic::BUILTINS,
    attributes::BUILTINS,
    bagof::BUILTINS,
    bags::BUILTINS,
    characters::BUILTINS,
    clauses::BUILTINS,
    compare::BUILTINS,
    #[cfg(feature = "constraints")]
    crate::constraints::BUILTINS,
    control::BUILTINS,
    conversions::BUILTINS,
    declarations::BUILTINS,
    globals::BUILTINS,
    hashing::BUILTINS,
    crate::host::BUILTINS,
    joining::BUILTINS,
    lists::BUILTINS,
    io::char_conversion::BUILTINS,
    io::characters::BUILTINS,
    io::environment::BUILTINS,
    io::files::BUILTINS,
    io::format::BUILTINS,
    io::messages::BUILTINS,
    io::opening::BUILTINS,
    io::operators::BUILTINS,
    io::properties::BUILTINS,
    io::reading::BUILTINS,
    io::temporary::BUILTINS,
    io::writing::BUILTINS,
    loading::BUILTINS,
    modules::BUILTINS,
    predicates::BUILTINS,
    records::BUILTINS,
    references::BUILTINS,
    metering::BUILTINS,
    native::BUILTINS,
    prolog_flags::BUILTINS,
    tabling::BUILTINS,
    tabling::TRIE_BUILTINS,
    trace::BUILTINS,
    signals::BUILTINS,
    statistics::BUILTINS,
    subtext::BUILTINS,
    terms::BUILTINS,
    utf8::BUILTINS,
    variables::BUILTINS,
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
        m.database
            .update(id, |predicate| (predicate.definition, predicate.provided) = (Definition::Builtin(builtin), true));
    }
}
