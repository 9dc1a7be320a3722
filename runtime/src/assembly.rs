//! Putting the layers together. A new crate of built-ins is listed here, or else in a [package](crate::packages).

use ferrolog_builtins::{Clocks, handle_signals, ring_alarm};
use ferrolog_engine::hooks::{Hooks, TablingHooks, TracerHooks};
use ferrolog_engine::native::Program;
use ferrolog_engine::package::Package;
use ferrolog_engine::{Machine, Options, host, native};
use ferrolog_io::messages::{Messages, warn};
use ferrolog_io::stream::Streams;
use ferrolog_loader::folders::autoload_from_folder;
use ferrolog_loader::{Loader, autoload, complete_library, explain_undefined, spend_step};
use ferrolog_platform::memory::MemoryError;

use crate::packages::{self, STANDARD_LIBRARIES};

/// How the layers of this build reach the ones above them.
static HOOKS: Hooks = Hooks {
    standard: &Package {
        libraries: STANDARD_LIBRARIES,
        builtins: &[&[host::BUILTINS, native::BUILTINS], ferrolog_builtins::TOPICS],
        ..Package::named("standard")
    },
    autoload,
    complete_library,
    autoload_from_folder,
    explain_undefined,
    spend_step,
    warn,
    ring_alarm,
    handle_signals,
    tracer: TracerHooks::ABSENT,
    tabling: TablingHooks::ABSENT,
};

/// No program, for a machine that has every package.
pub static INTERPRETER: Program = Program::empty(packages::ALL);

/// The standard package and all the others.
pub fn every_package() -> impl Iterator<Item = &'static Package> {
    std::iter::once(HOOKS.standard).chain(packages::ALL.iter().copied())
}

/// A machine with the built-ins, the standard streams and the libraries, which can run the native code of `program`.
pub fn new_machine(options: &Options, program: &'static Program) -> Result<Box<Machine>, MemoryError> {
    let mut m = Machine::new(options, program, &HOOKS)?;
    m.extension::<Streams>();
    m.extension::<Clocks>();
    m.extension::<Loader>();
    m.extension::<Messages>();
    Ok(m)
}
