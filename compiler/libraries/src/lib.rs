//! ferrolog's libraries as native code: for the `ferrolog` command to run, and as Rust for executables to be linked with.
//!
//! The build script compiles them. The compiler's module `precompiled` says how they are used.
#![allow(unsafe_code)]

use ferrolog_compiler::precompiled::{Interface, Library, Offer};
use ferrolog_runtime::native::{Description, Numbers, Precompiled, Program};
use ferrolog_runtime::session::Settings;
use ferrolog_runtime::{Dialect, INTERPRETER, packages};

include!(concat!(env!("OUT_DIR"), "/libraries.rs"));

/// A program that has every package and every precompiled library, and nothing of its own.
const NATIVE: Description = Description {
    atoms: INTERFACE.atoms,
    libraries: LIBRARIES,
    first: INTERFACE.end,
    packages: packages::ALL,
    ..Description::EMPTY
};

/// What the interpreter starts from. The libraries are native, unless they would have to be compiled otherwise: for
/// another dialect, or with the profiler's probes.
pub fn interpreter(settings: &Settings) -> &'static Program {
    // SAFETY: this version of the compiler has written the libraries, and their atoms and numbers.
    static PROGRAM: Program = unsafe { Program::new(NATIVE) };
    if settings.dialect == Dialect::Swi && !settings.profile { &PROGRAM } else { &INTERPRETER }
}
