//! `ferrolog build`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use ferrolog_cli::files::{self, Draft};
use ferrolog_cli::{Builder, Cache, Rehearsed, Result, Timings, cache, sources};
use ferrolog_compiler::{Level, executable};
use ferrolog_runtime::reader::Diagnostic;

use super::training::{Training, report_fit};
use super::{Optimisation, ProgramOptions, report, toolchain_or_note};
use ferrolog_runtime::load::Loader;

/// The file by which a package that `--emit cargo` wrote is known, and may be written over.
const PACKAGE_MARK: &str = "runtime/ferrolog-runtime/Cargo.toml";

/// Compiles a program to a standalone executable.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog build queens.pl && ./queens
  ferrolog build main.pl rules.pl -g 'solve(12)' -o solver
  ferrolog build main.pl --include plugin.pl
  ferrolog build count.pl --train -- words.txt
  ferrolog build queens.pl -O 0
  ferrolog build queens.pl --emit rust -o - | less")]
pub struct Build {
    #[command(flatten)]
    program: ProgramOptions,
    /// Where to put the result [default: named after the first file, in the working directory]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// How far to compile.
    #[arg(short = 'O', value_name = "LEVEL", value_enum, default_value = "2")]
    optimisation: Optimisation,
    /// What to make.
    #[arg(long, value_enum, default_value = "exe")]
    emit: Emit,
    /// Makes a program that profiles itself, as `ferrolog run --profile` does.
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    native: Native,
}

/// How to make an executable of native code.
#[derive(Args)]
struct Native {
    /// Keeps the names of functions in the executable, for profilers and debuggers.
    #[arg(long)]
    debug_symbols: bool,
    /// Compiles all of the program even if it has not changed, and keeps none of it in the cache.
    #[arg(long)]
    fresh: bool,
    /// Says on standard error how long each step took, and which predicates cost rustc the most.
    #[arg(long, conflicts_with = "emit")]
    timings: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Emit {
    /// An executable.
    Exe,
    /// One file of Rust, which `-o -` prints.
    Rust,
    /// A folder that Cargo can build, with the runtime's sources.
    Cargo,
}

impl Build {
    pub fn execute(self) -> Result<ExitCode> {
        let Build { program, output, optimisation, emit, profile, training, native } = self;
        let mut job = program.job();
        if let Some(ended) = training.run_if_child(&mut job) {
            return ended;
        }
        job.settings.profile = profile;
        let name = Path::new(job.files[0].file_stem().unwrap_or("program".as_ref()));
        let output = output.unwrap_or_else(|| match emit {
            Emit::Exe => name.with_added_extension(std::env::consts::EXE_EXTENSION),
            Emit::Rust => name.with_added_extension("rs"),
            Emit::Cargo => name.to_owned(),
        });
        let level = optimisation.level();
        if level.is_none() && emit != Emit::Exe {
            return Err(Diagnostic::error("`-O 0` makes no Rust").with_hint("use `-O 1` or `-O 2` with `--emit`"));
        }
        if level.is_none() && training.is_wanted() {
            return Err(Diagnostic::error("`-O 0` compiles nothing, so it has no use for a profile"));
        }
        let mut timings = Timings::start();
        if training.will_run() {
            // What would stop the build should not wait for the end of a long run.
            job.rehearse_quietly(|rehearsed| check_output(&output, emit, rehearsed))?;
        }
        job.usage = training.usage(output == Path::new("-"))?;
        if training.will_run() {
            timings.end_step("the training run");
        }
        let build = |rehearsed: &mut Rehearsed<'_>| {
            check_output(&output, emit, rehearsed)?;
            report_fit(rehearsed);
            let broken = job.broken_declarations(rehearsed);
            if !broken.is_empty() {
                broken.iter().for_each(report);
                return Err(Diagnostic::error("the program does not keep its declarations"));
            }
            rehearsed.contents().iter().for_each(report);
            if Loader::of(&rehearsed.machine).errors > 0 {
                report(&Diagnostic::note("the executable will report these errors again when it starts"));
            }
            timings.end_step("the trial load");
            match (emit, level) {
                (Emit::Rust, Some(level)) if output == Path::new("-") => {
                    return super::print(rehearsed.readable(level));
                }
                (Emit::Rust, Some(level)) => {
                    let source = rehearsed.readable(level);
                    files::replace(&output, |draft| std::fs::write(draft, source))?;
                }
                (Emit::Cargo, Some(level)) => write_package(&output, name, &rehearsed.readable(level))?,
                _ => native.write_executable(&output, rehearsed, level, &mut timings)?,
            }
            if native.timings {
                let _ = write!(std::io::stderr(), "{timings}");
            }
            Ok(ExitCode::SUCCESS)
        };
        // The training run has given the program's warnings.
        if training.will_run() { job.rehearse_quietly(build) } else { job.rehearse(build) }
    }
}

/// Refuses, before any time is spent, an output that would destroy something or cannot be written.
fn check_output(output: &Path, emit: Emit, rehearsed: &Rehearsed<'_>) -> Result<()> {
    let real = output.canonicalize().ok();
    let is_source = real.is_some() && rehearsed.sources().any(|source| source.canonicalize().ok() == real);
    let is_folder = output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
    let complaint = match emit {
        Emit::Rust if output == Path::new("-") => return Ok(()),
        _ if output == Path::new("-") => "means standard output, which takes only `--emit rust`",
        _ if is_source => "is one of the program's source files",
        _ if output.extension().is_some_and(|it| it == "pl" || it == "plt" || it == "prolog") && output.exists() => {
            "looks like a source file"
        }
        Emit::Exe | Emit::Rust if is_folder => "is a folder",
        Emit::Exe | Emit::Rust if output.exists() && !output.is_file() => "is not an ordinary file",
        Emit::Rust if is_someone_elses(output) => "was not written by ferrolog",
        Emit::Cargo if is_someone_elses(&output.join("src/main.rs")) => {
            "has a `src/main.rs` that ferrolog did not write"
        }
        Emit::Cargo if output.exists() && !output.is_dir() => "is not a folder",
        Emit::Cargo if output.join(PACKAGE_MARK).exists() => return Ok(()),
        Emit::Cargo if output.read_dir().is_ok_and(|mut entries| entries.next().is_some()) => "is not empty",
        _ => return Draft::new(output).map(drop),
    };
    Err(Diagnostic::error(format!("the output `{}` {complaint}", output.display())).with_hint("name another with `-o`"))
}

/// Whether there is a file at `path` that has something in it other than generated Rust.
fn is_someone_elses(path: &Path) -> bool {
    let is_generated = |bytes: Vec<u8>| bytes.is_empty() || bytes.starts_with(executable::FIRST_LINE.as_bytes());
    path.exists() && !std::fs::read(path).is_ok_and(is_generated)
}

impl Native {
    fn write_executable(
        &self,
        output: &Path,
        rehearsed: &mut Rehearsed<'_>,
        level: Option<Level>,
        timings: &mut Timings,
    ) -> Result<()> {
        let Some((level, toolchain)) = level.and_then(|level| Some((level, toolchain_or_note()?))) else {
            return rehearsed.pack().write(output);
        };
        let cache = Cache::of_user()?;
        let cached = cache.program(
            &rehearsed.pack(),
            (level, self.debug_symbols, toolchain.identity(), rehearsed.guessed_texts(), rehearsed.usage),
        )?;
        if let Some(executable) = cache::fetch(&cached).filter(|_| !self.fresh) {
            timings.end_step("finding the executable in the cache");
            return files::write_executable(output, &executable);
        }
        let mut builder = Builder::new(&cache, toolchain);
        (builder.keep_symbols, builder.is_incremental) = (self.debug_symbols, !self.fresh);
        let executable = builder.build_timed(rehearsed, level, timings)?;
        if !self.fresh {
            cache::store(&cached, &executable)?;
            cache.tidy();
        }
        files::write_executable(output, &executable)
    }
}

fn write_package(folder: &Path, name: &Path, source: &str) -> Result<()> {
    sources::write_package(folder, &name.to_string_lossy())?;
    files::write(&folder.join("src/main.rs"), source)
}
