//! Says where the sources of a crate and of ferrolog's crates below it are, for the command line to embed. Each crate
//! of the runtime links to this file.

use std::collections::BTreeSet;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let mut folders = BTreeSet::from([env!("CARGO_MANIFEST_DIR").into()]);
    for (name, value) in std::env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("DEP_FERROLOG_") && name.ends_with("_FOLDERS")) {
            folders.extend(std::env::split_paths(&value));
        }
    }
    println!("cargo::metadata=folders={}", std::env::join_paths(folders).unwrap_or_default().display());
}
