//! From generated Rust to an executable: one call of rustc, in a temporary folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use ferrolog_compiler::{Level, executable};
use ferrolog_runtime::reader::Diagnostic;
use tempfile::TempDir;

use crate::files::{self, cannot};
use crate::progress::Progress;
use crate::runtime::Runtime;
use crate::{Cache, Job, Result, Toolchain};

/// A linker script that leaves out the tables for unwinding the Rust stack. A panic aborts, so only profilers and
/// debuggers read them.
const NO_UNWIND_TABLES: &str = "SECTIONS { /DISCARD/ : { *(.eh_frame .gcc_except_table*) } } INSERT AFTER .text;";
/// The target whose usual linkers, LLD and GNU ld, are known to take that script.
const SCRIPTED_TARGET: &str = "x86_64-unknown-linux-gnu";

/// A compiled program, as the files that rustc reads: `NAME.rs` and `NAME.image`.
pub struct Rust {
    pub(crate) name: String,
    pub(crate) source: String,
    pub(crate) image: Vec<u8>,
}

impl Rust {
    pub(crate) fn image_file(name: &str) -> String {
        format!("{name}.image")
    }

    fn source_file(&self) -> String {
        format!("{}.rs", self.name)
    }

    /// Writes both files to `folder`, and returns the path of the source.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        let source = folder.join(self.source_file());
        files::write(&folder.join(Rust::image_file(&self.name)), &self.image)?;
        files::write(&source, &self.source).map(|()| source)
    }
}

/// Builds executables.
pub struct Builder {
    toolchain: Toolchain,
    runtime: Runtime,
    /// Whether executables keep the names of their functions and their unwind tables, for profilers and debuggers.
    pub keep_symbols: bool,
    /// Whether rustc optimises, which takes most of its time.
    pub optimise: bool,
}

/// Many programs in one executable, which costs much less than building each. It lasts as long as this value.
pub struct Batch {
    _folder: TempDir,
    executable: PathBuf,
}

impl Batch {
    /// A command that runs the program at `position` among those that the batch was built from.
    pub fn command(&self, position: usize) -> Command {
        let mut command = Command::new(&self.executable);
        command.env(executable::PROGRAM_VARIABLE, position.to_string());
        command
    }
}

pub(crate) fn temporary_folder() -> Result<TempDir> {
    tempfile::Builder::new().prefix("ferrolog-").tempdir().map_err(cannot("write to", &std::env::temp_dir()))
}

fn option(name: &str, path: &Path, suffix: &str) -> OsString {
    [name.as_ref(), path.as_os_str(), suffix.as_ref()].join("".as_ref())
}

impl Builder {
    /// Gets ready to build. The first time, that means compiling the runtime.
    pub fn new(cache: &Cache, toolchain: Toolchain) -> Result<Builder> {
        Ok(Builder { runtime: Runtime::get(cache, &toolchain)?, toolchain, keep_symbols: false, optimise: true })
    }

    /// Builds an executable, and returns its bytes.
    pub fn build(&self, program: &Rust) -> Result<Vec<u8>> {
        let folder = temporary_folder()?;
        let executable = self.rustc(folder.path(), &program.write(folder.path())?)?;
        std::fs::read(&executable).map_err(cannot("read", &executable))
    }

    /// Builds one executable that can run each of the jobs.
    pub fn batch<'a>(&self, jobs: impl IntoIterator<Item = (&'a Job, Level)>) -> Result<Batch> {
        let folder = temporary_folder()?;
        let mut sources = Vec::new();
        for (position, (job, level)) in jobs.into_iter().enumerate() {
            let program =
                job.rehearse_quietly(|rehearsed| Ok(rehearsed.compile(level, &format!("program_{position}"))))?;
            program.write(folder.path())?;
            sources.push(program.source_file());
        }
        let root = folder.path().join("main.rs");
        files::write(&root, executable::batch(&sources).to_string())?;
        Ok(Batch { executable: self.rustc(folder.path(), &root)?, _folder: folder })
    }

    /// Compiles the crate at `root`, and returns the executable, which is in `folder`.
    fn rustc(&self, folder: &Path, root: &Path) -> Result<PathBuf> {
        let _progress = Progress::begin("Compiling to native code");
        let executable = folder.join("program").with_extension(std::env::consts::EXE_EXTENSION);
        let mut rustc = self.toolchain.rustc();
        rustc.arg(root).arg("-o").arg(&executable);
        rustc.args(["--crate-name=program", "--edition=2024", "--cap-lints=allow", "--error-format=short"]);
        rustc.args(["-Cpanic=abort", "-Clto=off", "-Cembed-bitcode=no", "-Cdebug-assertions=no"]);
        rustc.arg(if self.optimise { "-Copt-level=3" } else { "-Copt-level=0" });
        rustc.args(["-Ccodegen-units=256"]).args(self.toolchain.tuning);
        rustc.arg(if self.keep_symbols { "-Cstrip=debuginfo" } else { "-Cstrip=symbols" });
        if !self.keep_symbols && self.toolchain.host() == SCRIPTED_TARGET {
            let script = folder.join("sections.ld");
            files::write(&script, NO_UNWIND_TABLES)?;
            rustc.arg(option("-Clink-arg=-T", &script, ""));
        }
        rustc.arg(option("--remap-path-prefix=", folder, "="));
        rustc.arg("--extern").arg(option("ferrolog_runtime=", &self.runtime.library(), ""));
        rustc.arg("-L").arg(option("dependency=", &self.runtime.folder, ""));
        let output = rustc.output().map_err(cannot("run", Path::new("rustc")))?;
        if output.status.success() {
            return Ok(executable);
        }
        let said = String::from_utf8_lossy(&output.stderr);
        let said: Vec<&str> = said.lines().take(20).collect();
        Err(Diagnostic::error(format!("rustc could not build the program ({}):\n{}", output.status, said.join("\n")))
            .with_hint(
                "`-O 0` needs no rustc, `--emit cargo` gives the code, and `ferrolog cache clear` starts afresh",
            ))
    }
}
