//! The built-in predicates. Each file has one topic, and a table with a row for each of its predicates. [`TOPICS`]
//! lists the tables. Such a list is a `static`, since the closures in a `const` are compiled by each crate that uses it.
//!
//! This crate must not know of tabling, constraints or the tracer. It reaches them only through the machine's
//! [hooks](ferrolog_engine::hooks).

mod alarms;
mod arithmetic;
mod attributes;
mod backtraces;
mod bagof;
mod bags;
mod character_set;
mod characters;
mod clauses;
mod compare;
mod continuations;
mod control;
mod conversions;
mod declarations;
mod dicts;
mod engines;
mod expansion;
mod globals;
mod handles;
mod hashing;
mod io;
mod joining;
mod listeners;
mod lists;
mod loading;
mod metering;
mod modules;
mod options;
mod packs;
mod predicates;
mod process;
mod prolog_flags;
mod records;
mod references;
mod safety;
mod signals;
mod sorting;
mod source_files;
mod statistics;
mod subtext;
mod terms;
mod threads;
mod transactions;
mod utf8;
mod variables;

use ferrolog_engine::Builtin;

pub use alarms::ring_alarm;
pub use attributes::attributed_variables;
pub use declarations::{apply_predicate_options, declared_with_options, set_table_options};
pub use handles::{Handled, Handles};
pub use hashing::spelling;
pub use io::environment::pass_environment;
pub use io::files::file_error;
pub use io::write_options_of;
pub use process::{take_over_process, wind_up};
pub use prolog_flags::flag;
pub use signals::{abort_on_ctrl_c, handle_signals};
pub use statistics::Clocks;

/// The built-ins that go with the libraries about threads.
pub static THREADS: &[&[Builtin]] = &[threads::BUILTINS, threads::queues::BUILTINS];

/// The built-ins that go with `library(sandbox)`.
pub static SAFETY: &[&[Builtin]] = &[safety::BUILTINS];

/// The built-ins that go with `library(date)`.
pub static TIME_ZONES: &[&[Builtin]] = &[io::time_zones::BUILTINS];

/// The other built-ins of this crate, by topic.
pub static TOPICS: &[&[Builtin]] = &[
    alarms::BUILTINS,
    arithmetic::BUILTINS,
    attributes::BUILTINS,
    backtraces::BUILTINS,
    bagof::BUILTINS,
    bags::BUILTINS,
    characters::BUILTINS,
    clauses::BUILTINS,
    compare::BUILTINS,
    continuations::BUILTINS,
    control::BUILTINS,
    conversions::BUILTINS,
    declarations::BUILTINS,
    dicts::BUILTINS,
    engines::BUILTINS,
    expansion::BUILTINS,
    globals::BUILTINS,
    hashing::BUILTINS,
    joining::BUILTINS,
    listeners::BUILTINS,
    lists::BUILTINS,
    sorting::BUILTINS,
    io::char_conversion::BUILTINS,
    io::characters::BUILTINS,
    io::environment::BUILTINS,
    io::file_attributes::BUILTINS,
    io::files::BUILTINS,
    io::format::BUILTINS,
    io::locales::BUILTINS,
    io::messages::BUILTINS,
    io::opening::BUILTINS,
    io::operators::BUILTINS,
    io::properties::BUILTINS,
    io::reading::BUILTINS,
    io::temporary::BUILTINS,
    io::terminal::BUILTINS,
    io::writing::BUILTINS,
    loading::BUILTINS,
    modules::BUILTINS,
    packs::BUILTINS,
    predicates::BUILTINS,
    records::BUILTINS,
    references::BUILTINS,
    metering::BUILTINS,
    prolog_flags::BUILTINS,
    signals::BUILTINS,
    source_files::BUILTINS,
    statistics::BUILTINS,
    subtext::BUILTINS,
    terms::BUILTINS,
    threads::mutexes::BUILTINS,
    transactions::BUILTINS,
    utf8::BUILTINS,
    variables::BUILTINS,
];
