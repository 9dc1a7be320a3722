//! The toplevel and the tracer, on a pseudo-terminal and through pipes.

mod interactive;
mod piped;
mod terminal;

use std::path::{Path, PathBuf};

const FERROLOG: &str = env!("CARGO_BIN_EXE_ferrolog");

/// A file of the repository.
fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A new folder that holds `program.pl` and `loops.pl`.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["program.pl", "loops.pl"] {
        std::fs::copy(own("tests/toplevel").join(name), folder.path().join(name)).unwrap();
    }
    folder
}
