//! The user's Rust toolchain.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use ferrolog_runtime::reader::Diagnostic;

use crate::Result;

/// The oldest Rust that compiles the runtime.
const OLDEST: &str = env!("CARGO_PKG_RUST_VERSION");

/// Processors that decode a jump anew each time if it crosses a boundary of 32 bytes (Intel's "jump conditional code
/// erratum"). Compiled Prolog is full of jumps.
const SLOW_AT_BOUNDARIES: [&str; 3] = ["skylake", "skylake-avx512", "cascadelake"];
/// Pads code so that no jump does. It still runs on any x86-64 processor.
const ALIGN_JUMPS: &str = "-Cllvm-args=-x86-branches-within-32B-boundaries";

/// Settings that a profile in the user's configuration must not change. Cargo gives rustc these after the profile's.
/// The [level of optimisation](crate::levels) is not among them, as it differs between packages.
const FIXED_FLAGS: [&str; 5] =
    ["-Ccodegen-units=1", "-Cdebug-assertions=no", "-Coverflow-checks=no", "-Cdebuginfo=0", "-Cpanic=abort"];
/// Those that no later flag can take back. The environment outranks every configuration file.
const FIXED_PROFILE: [(&str, &str); 2] = [("CARGO_PROFILE_RELEASE_LTO", "off"), ("CARGO_INCREMENTAL", "0")];

/// A rustc that is new enough, and the Cargo that goes with it.
pub struct Toolchain {
    rustc: OsString,
    identity: String,
    /// The option that suits generated code to this machine's processor, if it needs one.
    pub(crate) tuning: Option<&'static str>,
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
            tuning: None,
            folder: folder.unwrap_or_else(|| ".".into()),
        };
        let answer = toolchain.rustc().arg("-vV").output().ok().filter(|answer| answer.status.success());
        let answer = answer.ok_or_else(|| unusable("there is no Rust toolchain".to_owned()))?;
        toolchain.identity = String::from_utf8_lossy(&answer.stdout).into_owned();
        toolchain.tuning = toolchain.should_align_jumps().then_some(ALIGN_JUMPS);
        toolchain.identity.extend(toolchain.tuning);
        match toolchain.field("release") {
            release if numbers(release) < numbers(OLDEST) => Err(unusable(format!("Rust {release} is too old"))),
            _ => Ok(toolchain),
        }
    }

    /// Whether this machine gains from [`ALIGN_JUMPS`]. A rustc that does not know the option names no processor.
    fn should_align_jumps(&self) -> bool {
        self.host().starts_with("x86_64")
            && self.rustc().args([ALIGN_JUMPS, "--print=target-cpus"]).output().is_ok_and(|answer| {
                let said = String::from_utf8_lossy(&answer.stdout);
                SLOW_AT_BOUNDARIES.iter().any(|name| said.contains(&format!("(currently {name})")))
            })
    }

    fn field(&self, name: &str) -> &str {
        self.identity.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }

    /// What `rustc -vV` prints, which names the release and the host, and then the option for tuning.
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
        let flags: Vec<&str> = FIXED_FLAGS.into_iter().chain(self.tuning).collect();
        command.env("RUSTC", &self.rustc).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")).envs(FIXED_PROFILE);
        command
    }
}
