//! ferrolog's libraries as native code: for the `ferrolog` command to run, and as Rust for executables to be linked with.
//!
//! The build script compiles them. The compiler's module `precompiled` says how they are used.

use ferrolog_runtime::native::{Description, Program};
use ferrolog_runtime::session::Settings;
use ferrolog_runtime::{Dialect, INTERPRETER, packages};

pub use self::generated::INTERFACE;

/// The compiler has written this, with the reason for its `unsafe` blocks in their documentation.
#[allow(unsafe_code, clippy::undocumented_unsafe_blocks)]
mod generated {
    use ferrolog_compiler::precompiled::{Interface, Library, Offer};
    use ferrolog_runtime::native::{Numbers, Precompiled};

    include!(concat!(env!("OUT_DIR"), "/libraries.rs"));
}

/// A program that has every package and every precompiled library, and nothing of its own.
const NATIVE: Description = Description {
    atoms: INTERFACE.atoms,
    libraries: generated::LIBRARIES,
    first: INTERFACE.end,
    packages: packages::ALL,
    ..Description::EMPTY
};

/// What the interpreter starts from. The libraries are native, unless they would have to be compiled otherwise: for
/// another dialect, or with the profiler's probes.
pub fn interpreter(settings: &Settings) -> &'static Program {
    // SAFETY: this version of the compiler has written the libraries, and their atoms and numbers.
    #[expect(unsafe_code)]
    static PROGRAM: Program = unsafe { Program::new(NATIVE) };
    if settings.dialect == Dialect::Swi && !settings.profile { &PROGRAM } else { &INTERPRETER }
}
