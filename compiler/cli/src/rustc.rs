//! Running rustc on generated code.

use std::ffi::OsString;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use ferrolog_runtime::reader::Diagnostic;

use crate::files::{self, cannot};
use crate::runtime::Runtime;
use crate::{Result, Toolchain};

/// The options for all generated code.
const OPTIONS: [&str; 7] = [
    "--edition=2024",
    "--cap-lints=allow",
    "--error-format=short",
    "-Cpanic=abort",
    "-Clto=off",
    "-Cembed-bitcode=no",
    "-Cdebug-assertions=no",
];

/// A linker script that leaves out the tables for unwinding the Rust stack. A panic aborts, so only profilers and
/// debuggers read them.
const NO_UNWIND_TABLES: &str = "SECTIONS { /DISCARD/ : { *(.eh_frame .gcc_except_table*) } } INSERT AFTER .text;";
/// The target whose usual linkers, LLD and GNU ld, are known to take that script.
const SCRIPTED_TARGET: &str = "x86_64-unknown-linux-gnu";

/// What rustc optimises for.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Aim {
    Speed,
    /// This takes it a fifth less time.
    Size,
}

/// rustc, set up for the crates of one executable.
pub(crate) struct Rustc<'a> {
    pub(crate) toolchain: &'a Toolchain,
    pub(crate) runtime: Runtime,
    pub(crate) optimise: bool,
    /// Whether the code keeps the names of its functions and its unwind tables.
    pub(crate) keep_symbols: bool,
    /// The temporary folder that has the sources, and gets the results.
    pub(crate) folder: &'a Path,
}

fn option(name: &str, path: &Path, suffix: &str) -> OsString {
    [name.as_ref(), path.as_os_str(), suffix.as_ref()].join("".as_ref())
}

impl Rustc<'_> {
    /// All that its results depend on, beside the source and the options that it is given.
    pub(crate) fn identity(&self) -> impl Hash {
        (self.toolchain.identity(), self.runtime.identity(), OPTIONS, self.optimise, self.keep_symbols)
    }

    /// Compiles the crate at `source` to `output`.
    pub(crate) fn compile(
        &self,
        source: &Path,
        output: &Path,
        aim: Aim,
        options: impl IntoIterator<Item = OsString>,
    ) -> Result<()> {
        let mut rustc = self.toolchain.rustc();
        rustc.arg(source).arg("-o").arg(output).args(OPTIONS).args(options).args(self.toolchain.tuning);
        rustc.arg(match aim {
            _ if !self.optimise => "-Copt-level=0",
            Aim::Speed => "-Copt-level=3",
            Aim::Size => "-Copt-level=s",
        });
        if !self.keep_symbols && self.toolchain.host() == SCRIPTED_TARGET {
            rustc.arg("-Cforce-unwind-tables=no");
        }
        rustc.arg(option("--remap-path-prefix=", self.folder, "="));
        rustc.arg("--extern").arg(option("ferrolog_runtime=", &self.runtime.library(), ""));
        rustc.arg("-L").arg(option("dependency=", &self.runtime.folder, ""));
        let output = rustc.output().map_err(cannot("run", Path::new("rustc")))?;
        if output.status.success() {
            return Ok(());
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let said: Vec<&str> = said.lines().take(20).collect();
        Err(Diagnostic::error(format!("rustc could not build the program ({}):\n{}", output.status, said.join("\n")))
            .with_hint(
                "`-O 0` needs no rustc, `--emit cargo` gives the code, and `ferrolog cache clear` starts afresh",
            ))
    }

    /// Compiles the crate at `root`, links it with the libraries in the folder that it names, and returns the executable.
    pub(crate) fn link(&self, root: &Path) -> Result<PathBuf> {
        let executable = self.folder.join("program").with_extension(std::env::consts::EXE_EXTENSION);
        let strip = if self.keep_symbols { "-Cstrip=debuginfo" } else { "-Cstrip=symbols" };
        let mut options = Vec::from(["--crate-name=program", "-Ccodegen-units=256", strip].map(OsString::from));
        options.push(option("-Lcrate=", self.folder, ""));
        if !self.keep_symbols && self.toolchain.host() == SCRIPTED_TARGET {
            let script = self.folder.join("sections.ld");
            files::write(&script, NO_UNWIND_TABLES)?;
            options.push(option("-Clink-arg=-T", &script, ""));
        }
        self.compile(root, &executable, Aim::Speed, options).map(|()| executable)
    }
}
