//! Says where the sources of this crate and of ferrolog's crates below it are, for the command line to embed.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_folder = |name: &str| name.starts_with("DEP_FERROLOG_") && name.ends_with("_FOLDERS");
    let below = std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_folder)).map(|(_, folder)| folder);
    let folders = std::env::join_paths(below.chain([env!("CARGO_MANIFEST_DIR").into()]));
    println!("cargo::metadata=folders={}", folders.unwrap_or_default().display());
}
