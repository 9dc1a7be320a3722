//! The runtime's sources and lock file, which this binary carries, and the Cargo packages that are made with them.

use std::path::Path;

use crate::{Result, files};

/// What the build script gathered.
struct Sources {
    hash: u64,
    /// The manifest of `ferrolog-runtime-core`, which is the runtime's own crate with no features.
    core: &'static str,
    /// The text of each file, by its relative path. Each crate has a folder of its name.
    files: &'static [(&'static str, &'static str)],
}

static SOURCES: Sources = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

const LOCK_FILE: &str = "Cargo.lock";

/// How Cargo is to compile the runtime and generated code.
const PROFILE: &str = r#"[profile.release]
codegen-units = 1
debug = false
incremental = false
lto = "off"
panic = "abort"
strip = true

# Generated code counts on small stack frames.
[profile.dev]
opt-level = 1
panic = "abort"
"#;

/// What tells this runtime from any other.
pub(crate) fn identity() -> impl std::hash::Hash {
    (SOURCES.hash, PROFILE)
}

/// A name that Cargo accepts for a package and its executable, as like `name` as may be.
fn package_name(name: &str) -> String {
    let name: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let is_reserved = ["build", "deps", "examples", "incremental"].contains(&name.as_str());
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_reserved { name } else { format!("program_{name}") }
}

/// Writes to `folder` a package named after `name` that depends on the runtime, with the runtime under `runtime/`.
/// The package's own `src` is left to the caller.
pub fn write_package(folder: &Path, name: &str) -> Result<()> {
    let manifest = format!(
        r#"[package]
name = "{}"
edition = "2024"

[dependencies]
ferrolog-runtime = {{ path = "runtime/ferrolog-runtime", features = ["global-allocator"] }}

[workspace]

{PROFILE}"#,
        package_name(name)
    );
    write(folder, &manifest)
}

/// Writes to `folder` the workspace in which the runtime is compiled for the cache.
///
/// Its one member depends on both the core and the whole runtime, and is never built itself. So Cargo gives the crates
/// that those share the same features for both, and compiles them only once.
pub(crate) fn write_workspace(folder: &Path) -> Result<()> {
    let manifest = format!(
        r#"[package]
name = "workspace"
edition = "2024"

[dependencies]
ferrolog-runtime = {{ path = "runtime/ferrolog-runtime", features = ["global-allocator"] }}
ferrolog-runtime-core = {{ path = "runtime/ferrolog-runtime-core", features = ["global-allocator"] }}

[workspace]
exclude = ["runtime"]

{PROFILE}"#
    );
    files::write(&folder.join("src/lib.rs"), "")?;
    files::write(&folder.join("runtime/ferrolog-runtime-core/Cargo.toml"), SOURCES.core)?;
    write(folder, &manifest)
}

fn write(folder: &Path, manifest: &str) -> Result<()> {
    files::write(&folder.join("Cargo.toml"), manifest)?;
    SOURCES.files.iter().try_for_each(|&(path, text)| {
        files::write(&if path == LOCK_FILE { folder.join(path) } else { folder.join("runtime").join(path) }, text)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_name_makes_a_package_name() {
        let names = ["queens", "8 queens", "a\"]\n[b", "é", "", "build"].map(super::package_name);
        assert_eq!(names, ["queens", "program_8_queens", "a____b", "program__", "program_", "program_build"]);
    }
}
