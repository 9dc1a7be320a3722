//! `ferrolog run` and `ferrolog test`.

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use clap::{Args, ValueEnum};
use ferrolog_cli::files::cannot;
use ferrolog_cli::{Builder, Cache, Job, Result, cache};
use ferrolog_compiler::Level;
use ferrolog_libraries::interpreter;
use ferrolog_runtime::load::sandbox::{Access, Grants};
use ferrolog_runtime::session;

use super::{Optimisation, ProgramOptions, Reading, toolchain_or_note};

/// Runs a program at once in the interpreter, or compiles and runs it.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog run queens.pl
  ferrolog run queens.pl -g 'queens(8, Qs), print(Qs), nl'
  ferrolog run --compiled count.pl -- words.txt
  ferrolog run --compiled --profile queens.pl
  ferrolog run --sandbox --allow-read data homework.pl")]
pub struct Run {
    #[command(flatten)]
    program: ProgramOptions,
    #[command(flatten)]
    confinement: Confinement,
    /// Says where the time went, on standard error. FERROLOG_PROFILE_OUTPUT names a file for a flame graph.
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    way: Way,
}

/// Runs a program's plunit tests.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog test stack.pl stack.plt
  ferrolog test --compiled stack.pl stack.plt")]
pub struct Test {
    /// The source files, loaded in order.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    way: Way,
}

/// What a program may do outside itself.
#[derive(Args)]
struct Confinement {
    /// Keeps the program from files, processes, the environment, the working directory and signals.
    #[arg(long, conflicts_with = "compiled")]
    sandbox: bool,
    /// Lets a sandboxed program read and load the files in a folder.
    #[arg(long, value_name = "DIR", requires = "sandbox")]
    allow_read: Vec<PathBuf>,
    /// Lets it read, make, change and remove the files in a folder.
    #[arg(long, value_name = "DIR", requires = "sandbox")]
    allow_write: Vec<PathBuf>,
    /// Lets it use something else.
    #[arg(long, value_name = "WHAT", value_enum, requires = "sandbox")]
    allow: Vec<Resource>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Resource {
    Processes,
    Environment,
    WorkingDirectory,
    Signals,
}

impl Confinement {
    fn grants(self) -> Option<Grants> {
        let access = |resource| match resource {
            Resource::Processes => Access::Processes,
            Resource::Environment => Access::Environment,
            Resource::WorkingDirectory => Access::WorkingDirectory,
            Resource::Signals => Access::Signals,
        };
        let accesses = self.allow.into_iter().map(access).collect();
        self.sandbox.then_some(Grants { readable: self.allow_read, writable: self.allow_write, accesses })
    }
}

/// How to run a program.
#[derive(Args)]
struct Way {
    /// Compiles the program first, unless it has not changed since the last time.
    #[arg(long)]
    compiled: bool,
    /// How far `--compiled` compiles.
    #[arg(short = 'O', value_name = "LEVEL", value_enum, default_value = "2", requires = "compiled")]
    optimisation: Optimisation,
    /// Arguments for the program.
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<std::ffi::OsString>,
}

impl Run {
    pub fn execute(self) -> Result<ExitCode> {
        let mut job = self.program.job();
        job.settings.sandbox = self.confinement.grants();
        job.settings.profile = self.profile;
        self.way.run(job)
    }
}

impl Test {
    pub fn execute(self) -> Result<ExitCode> {
        self.way.run(self.reading.job(self.files, Some(session::TEST_GOAL.to_owned())))
    }
}

impl Way {
    fn run(self, mut job: Job) -> Result<ExitCode> {
        let level = self.optimisation.level().filter(|_| self.compiled);
        if let Some(executable) = level.map(|level| cached_executable(&job, level)).transpose()?.flatten() {
            return become_process(Command::new(&executable).args(self.arguments)).map_err(cannot("run", &executable));
        }
        job.settings.argv = session::arguments(self.arguments)?;
        Ok(match job.settings.profile {
            true => session::run_profiled(interpreter(&job.settings), &job.settings, &[], |m| job.load(m)),
            false => session::run(interpreter(&job.settings), &job.settings, |m| job.load(m)),
        })
    }
}

/// The job's executable in the cache, built now if need be. There is none if that needs a toolchain that is missing.
fn cached_executable(job: &Job, level: Level) -> Result<Option<PathBuf>> {
    let cache = Cache::of_user()?;
    job.rehearse_quietly(|rehearsed| {
        let executable = cache.program(&rehearsed.pack(), (level, rehearsed.guessed_texts()))?;
        if cache::fetch(&executable).is_some() {
            rehearsed.show_messages();
        } else {
            // The interpreter will read the program again, and give its messages then.
            let Some(toolchain) = toolchain_or_note() else { return Ok(None) };
            rehearsed.show_messages();
            cache::store(&executable, &Builder::new(&cache, toolchain).build(rehearsed, level)?)?;
            cache.tidy();
        }
        Ok(Some(executable))
    })
}

/// Runs a command in place of this process, so that it gets the signals and gives the exit status.
#[cfg(unix)]
fn become_process(command: &mut Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

/// Runs a command and passes on its exit status.
#[cfg(not(unix))]
fn become_process(command: &mut Command) -> std::io::Result<ExitCode> {
    Ok(command.status()?.code().map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8)))
}
