//! The user's Rust toolchain.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ferrolog_runtime::reader::Diagnostic;

use crate::Result;

/// The oldest Rust that compiles the runtime.
const OLDEST: &str = env!("CARGO_PKG_RUST_VERSION");

/// A rustc that is new enough, and the Cargo that goes with it.
pub struct Toolchain {
    rustc: OsString,
    identity: String,
    /// Where the tools run. It is always the same, as rustup picks a toolchain by the working directory.
    folder: PathBuf,
}

/// The program that an environment variable names, or else `name`.
fn tool(variable: &str, name: &str) -> OsString {
    let chosen = std::env::var_os(variable).filter(|chosen| !chosen.is_empty()).map_or(name.into(), PathBuf::from);
    let has_folder = chosen.components().count() > 1;
    std::path::absolute(&chosen).ok().filter(|_| has_folder).unwrap_or(chosen).into()
}

/// The major and minor numbers of a version.
fn numbers(version: &str) -> Vec<u32> {
    version.split('.').take(2).map_while(|number| number.parse().ok()).collect()
}

impl Toolchain {
    /// The rustc that `RUSTC` names, or else the one on the `PATH`.
    pub fn find() -> Result<Toolchain> {
        let unusable = |reason: String| {
            Diagnostic::error(reason)
                .with_hint(format!("compiling to native code needs Rust {OLDEST} or later: https://rustup.rs"))
        };
        let folder = std::env::temp_dir().ancestors().last().map(Path::to_owned).filter(|root| root.is_dir());
        let mut toolchain = Toolchain {
            rustc: tool("RUSTC", "rustc"),
            identity: String::new(),
            folder: folder.unwrap_or_else(|| ".".into()),
        };
        let answer = toolchain.rustc().arg("-vV").output().ok().filter(|answer| answer.status.success());
        let answer = answer.ok_or_else(|| unusable("there is no Rust toolchain".to_owned()))?;
        toolchain.identity = String::from_utf8_lossy(&answer.stdout).into_owned();
        match toolchain.field("release") {
            release if numbers(release) < numbers(OLDEST) => Err(unusable(format!("Rust {release} is too old"))),
            _ => Ok(toolchain),
        }
    }

    fn field(&self, name: &str) -> &str {
        self.identity.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }

    /// What `rustc -vV` prints, which names the release and the host.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// The target that executables are built for.
    pub(crate) fn host(&self) -> &str {
        self.field("host")
    }

    fn command(&self, program: &OsString) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).stdin(Stdio::null());
        command
    }

    pub(crate) fn rustc(&self) -> Command {
        self.command(&self.rustc)
    }

    /// Cargo, set to use this rustc and none of the user's flags or profiles, which the cache's keys do not cover.
    pub(crate) fn cargo(&self) -> Command {
        let mut command = self.command(&tool("CARGO", "cargo"));
        for (name, _) in std::env::vars_os() {
            if ["CARGO_PROFILE_", "CARGO_BUILD_BUILD_DIR", "CARGO_INCREMENTAL", "RUSTC_WORKSPACE_WRAPPER"]
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
            {
                command.env_remove(name);
            }
        }
        command.env("RUSTC", &self.rustc).env("CARGO_ENCODED_RUSTFLAGS", "");
        command
    }
}
