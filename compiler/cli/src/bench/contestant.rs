//! How each system builds, loads and runs a program.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use ferrolog_runtime::Dialect;
use ferrolog_runtime::reader::Diagnostic;
use tempfile::TempDir;

use super::process::Launch;
use crate::builder::temporary_folder;
use crate::files::{self, cannot};
use crate::progress::Progress;
use crate::{Builder, Cache, Job, Result, Toolchain};

/// Calls `main/0` unless the program has started itself, which shows in its having printed something.
const GNU_DEFAULT_GOAL: &str = "current_predicate(main/0), character_count(user_output, 0) -> call(main) ; true";

/// Another Prolog system.
#[derive(Clone, Copy, PartialEq, Debug, ValueEnum)]
pub enum Peer {
    /// SWI-Prolog, with optimised arithmetic.
    Swipl,
    /// GNU Prolog's native code.
    Gprolog,
}

/// A program that one system is ready to run.
pub struct Contestant {
    pub(super) name: &'static str,
    /// The commands that may run the program, each lacking only its arguments. The first that works is measured.
    pub(super) launches: Vec<Launch>,
    /// The command that only loads it, if it is loaded from source.
    pub(super) load: Option<Launch>,
    /// How long it took to build, if it was built.
    pub(super) build: Option<Duration>,
    /// Whether a race goes on without it when it fails.
    pub(super) is_peer: bool,
    /// Where its executable is kept.
    _folder: Option<TempDir>,
}

/// The files and options that make ferrolog read a program as `job` says.
fn reading(job: &Job) -> Vec<OsString> {
    let dialect = match job.settings.dialect {
        Dialect::Swi => "--dialect=swi",
        Dialect::Traditional => "--traditional",
        Dialect::Iso => "--dialect=iso",
        Dialect::Gnu => "--dialect=gnu",
    };
    let switches = std::iter::once(dialect).chain(job.settings.keep_going.then_some("--keep-going"));
    let libraries = job.settings.libraries.iter().flat_map(|folder| ["--library".into(), folder.into()]);
    switches
        .map(OsString::from)
        .chain(search_path(job))
        .chain(libraries)
        .chain(job.files.iter().map(OsString::from))
        .collect()
}

fn search_path(job: &Job) -> impl Iterator<Item = OsString> {
    let option = |(alias, folder): &(String, PathBuf)| [alias.as_ref(), folder.as_os_str()].join("=".as_ref());
    job.settings.search_path.iter().flat_map(move |entry| ["-p".into(), option(entry)])
}

fn goal_option(job: &Job) -> impl Iterator<Item = &str> {
    job.settings.goal.iter().flat_map(|goal| ["-g", goal])
}

/// The paths of a job's files, which may have been named without `.pl`.
fn sources(job: &Job) -> Result<Vec<PathBuf>> {
    let source = |file: &PathBuf| {
        let path = if file.is_file() { file.clone() } else { file.with_added_extension("pl") };
        std::path::absolute(&path).map_err(cannot("find", &path))
    };
    job.files.iter().map(source).collect()
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "''").replace('\n', "\\n"))
}

impl Contestant {
    /// The interpreter of the ferrolog executable at `ferrolog`.
    pub fn interpreted(ferrolog: &Path, job: &Job) -> Contestant {
        let run = Launch::new(ferrolog).with(["run"]).with(reading(job));
        let launches = vec![run.with(goal_option(job)).with(["--"])];
        let load = Some(run.with(["-g", "true", "--"]));
        Contestant { name: "interpreted", launches, load, build: None, is_peer: false, _folder: None }
    }

    /// The executable that `ferrolog` builds.
    pub fn compiled(ferrolog: &Path, job: &Job) -> Result<Contestant> {
        // Compiling the runtime, which happens once for all programs, is no part of this one's build time.
        Builder::new(&Cache::of_user()?, Toolchain::find()?).prepare()?;
        let build = Launch::new(ferrolog).with(["build", "--fresh"]).with(reading(job)).with(goal_option(job));
        Contestant::built("compiled", temporary_folder()?, &build)
    }

    /// A program in Rust, optimised as compiled Prolog is.
    pub fn rust(source: &Path) -> Result<Contestant> {
        let rustc = Launch::new(Toolchain::find()?.rustc().get_program());
        let build = rustc.with(["--edition=2024", "-Copt-level=3", "-Cpanic=abort"]).with([source]);
        Contestant::built("plain Rust", temporary_folder()?, &build)
    }

    /// A program of the Cargo package in `folder`, which is built in `target`.
    pub fn cargo(folder: &Path, program: &str, target: &Path) -> Result<Contestant> {
        let _progress = Progress::begin(&format!("Building: {program} with Cargo"));
        let cargo =
            Launch::new(Toolchain::find()?.cargo().get_program()).with(["build", "--release", "--bin", program]);
        cargo
            .with(["--manifest-path"])
            .with([folder.join("Cargo.toml")])
            .with(["--target-dir"])
            .with([target])
            .run()?;
        let executable = target.join("release").join(program).with_extension(std::env::consts::EXE_EXTENSION);
        let launches = vec![Launch::new(executable)];
        Ok(Contestant { name: "Rust", launches, load: None, build: None, is_peer: false, _folder: None })
    }

    /// Another Prolog, which is found on the `PATH`.
    pub fn peer(peer: Peer, job: &Job) -> Result<Contestant> {
        match peer {
            Peer::Swipl => Contestant::swipl(job),
            Peer::Gprolog => Contestant::gprolog(job),
        }
    }

    fn swipl(job: &Job) -> Result<Contestant> {
        let swipl = Launch::new("swipl").with(["-O", "-f", "none"]).with(search_path(job));
        let sources = sources(job)?;
        let running = |goals: &[&str]| swipl.with(goals).with(&sources).with(["--"]);
        // Halting among the goals comes before `initialization(Goal, main)` has its turn; as the toplevel, after.
        let launches = match &job.settings.goal {
            Some(goal) => vec![running(&["-g", goal, "-g", "halt"])],
            None => vec![running(&["-g", "main", "-g", "halt"]), running(&["-t", "halt"])],
        };
        let load = Some(running(&["-g", "halt"]));
        Ok(Contestant { name: "swipl -O", launches, load, build: None, is_peer: true, _folder: None })
    }

    /// Builds one file that includes the sources and starts the goal.
    fn gprolog(job: &Job) -> Result<Contestant> {
        let folder = temporary_folder()?;
        let include = |source: &PathBuf| format!(":- include({}).\n", quoted(&source.to_string_lossy()));
        let mut text: String = sources(job)?.iter().map(include).collect();
        let goal = job.settings.goal.as_deref().unwrap_or(GNU_DEFAULT_GOAL).trim_end().trim_end_matches('.');
        text += &format!(
            ":- initialization((catch(({goal}\n), Ball, (writeq(user_error, Ball), halt(2))) -> halt ; halt(1))).\n"
        );
        let root = folder.path().join("start.pl");
        files::write(&root, text)?;
        let build = Launch::new("gplc").with(["--no-top-level"]).with([root]);
        Ok(Contestant { is_peer: true, ..Contestant::built("gprolog native", folder, &build)? })
    }

    /// Has `build` make an executable in `folder`.
    fn built(name: &'static str, folder: TempDir, build: &Launch) -> Result<Contestant> {
        let _progress = Progress::begin(&format!("Building: {name}"));
        let executable = folder.path().join("program").with_extension(std::env::consts::EXE_EXTENSION);
        let built = build.with(["-o"]).with([&executable]).run();
        let built = built.map_err(|error| Diagnostic::error(format!("{name}: the build failed: {}", error.message)))?;
        let (launches, build) = (vec![Launch::new(executable)], Some(built.cost.time));
        Ok(Contestant { name, launches, load: None, build, is_peer: false, _folder: Some(folder) })
    }
}
