//! Says where this crate's sources are, for the command line to embed.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=folders={}", env!("CARGO_MANIFEST_DIR"));
}
