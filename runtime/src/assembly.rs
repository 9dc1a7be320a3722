//! Putting the layers together. A new crate of built-ins is listed here, and nowhere else.

use ferrolog_builtins::{Clocks, handle_signals, ring_alarm};
use ferrolog_engine::hooks::Hooks;
use ferrolog_engine::native::Program;
use ferrolog_engine::{Machine, Options, host, native};
use ferrolog_io::messages::{Messages, warn};
use ferrolog_io::stream::Streams;
use ferrolog_loader::{Loader, autoload, complete_library, spend_step};
use ferrolog_platform::memory::MemoryError;

use crate::catalogue::LIBRARIES;

/// How the layers of this build reach the ones above them.
pub static HOOKS: Hooks = Hooks {
    builtins: &[
        &[host::BUILTINS, native::BUILTINS],
        ferrolog_builtins::TOPICS,
        ferrolog_tabling::TOPICS,
        ferrolog_debugger::TOPICS,
        #[cfg(feature = "constraints")]
        ferrolog_constraints::TOPICS,
    ],
    autoload,
    complete_library,
    spend_step,
    warn,
    ring_alarm,
    handle_signals,
    tracer: ferrolog_debugger::HOOKS,
    tabling: ferrolog_tabling::HOOKS,
    #[cfg(feature = "constraints")]
    solver: Some(ferrolog_constraints::HOOKS),
    #[cfg(not(feature = "constraints"))]
    solver: None,
};

/// A machine with the built-ins, the standard streams and the libraries, which can run the native code of `program`.
pub fn new_machine(options: &Options, program: &'static Program) -> Result<Box<Machine>, MemoryError> {
    let mut m = Machine::new(options, program, &HOOKS)?;
    // Extensions are searched in the order in which they were made, so the most used come first.
    m.extension::<Streams>();
    m.extension::<Clocks>();
    m.extension::<Loader>().set_catalogue(LIBRARIES);
    m.extension::<Messages>();
    Ok(m)
}
