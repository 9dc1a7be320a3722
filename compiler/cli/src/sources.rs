//! The runtime's sources and lock file, which this binary carries, and the Cargo packages that are made with them.

use std::path::Path;

use crate::{Result, files, levels};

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

/// The package of the runtime with all its features, and that with none.
pub(crate) const WHOLE: &str = "ferrolog-runtime";
pub(crate) const CORE: &str = "ferrolog-runtime-core";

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
    (SOURCES.hash, manifest("", &[]))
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
    write(folder, &package_name(name), &[WHOLE])
}

/// Writes to `folder` the workspace in which the runtime is compiled for the cache.
///
/// Its one member depends on both the core and the whole runtime, and is never built itself. So Cargo gives the crates
/// that those share the same features for both, and compiles them only once.
pub(crate) fn write_workspace(folder: &Path) -> Result<()> {
    files::write(&folder.join("src/lib.rs"), "")?;
    files::write(&folder.join("runtime").join(CORE).join("Cargo.toml"), SOURCES.core)?;
    write(folder, "workspace", &[WHOLE, CORE])
}

/// The manifest of a package that depends on these packages of the runtime.
fn manifest(name: &str, runtimes: &[&str]) -> String {
    let dependency = |name| format!("{name} = {{ path = \"runtime/{name}\", features = [\"global-allocator\"] }}\n");
    let dependencies: String = runtimes.iter().map(dependency).collect();
    let levels = levels::table();
    format!(
        r#"[package]
name = "{name}"
edition = "2024"

[dependencies]
{dependencies}
[workspace]
exclude = ["runtime"]

{PROFILE}
[profile.release.package]
{levels}"#
    )
}

fn write(folder: &Path, name: &str, runtimes: &[&str]) -> Result<()> {
    files::write(&folder.join("Cargo.toml"), manifest(name, runtimes))?;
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
