//! The options by which `ferrolog build` gets a profile to go by.
//!
//! A program that runs takes over its process. So `--train` starts ferrolog again with the same arguments and a hidden
//! one, which makes it interpret the program and write the profile.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Args;
use ferrolog_cli::files::cannot;
use ferrolog_cli::{Job, Rehearsed, Result, report};
use ferrolog_compiler::Fit;
use ferrolog_runtime::profiler::folded::{self, Stacks};
use ferrolog_runtime::profiler::usage::Usage;
use ferrolog_runtime::reader::Diagnostic;
use ferrolog_runtime::{INTERPRETER, session};

/// Where a build's profile comes from, if it has one.
#[derive(Args)]
pub struct Training {
    /// Runs the program once, with this command's input, and compiles only what was hot.
    #[arg(long)]
    train: bool,
    /// Keeps the profile of that run, for `--use-profile`.
    #[arg(long, value_name = "FILE", requires = "train")]
    save_profile: Option<PathBuf>,
    /// Compiles only what is hot in a profile, which `--save-profile` or a run with `--profile` has written.
    #[arg(long, value_name = "FILE", conflicts_with = "train")]
    use_profile: Option<PathBuf>,
    /// Arguments for the program, in the run of `--train`.
    #[arg(last = true, value_name = "ARGS", requires = "train")]
    arguments: Vec<OsString>,
    /// Makes this process the run, which writes its profile to this file.
    #[arg(long, hide = true)]
    training_run: Option<PathBuf>,
}

impl Training {
    /// Whether the build is to have a profile.
    pub fn is_wanted(&self) -> bool {
        self.train || self.use_profile.is_some()
    }

    /// Whether the build is to run the program.
    pub fn will_run(&self) -> bool {
        self.train
    }

    /// Runs the job, if a build has started this process to do that.
    pub fn run_if_child(&self, job: &mut Job) -> Option<Result<ExitCode>> {
        let output = self.training_run.as_ref()?;
        Some(session::arguments(self.arguments.clone()).map(|argv| {
            job.settings.argv = argv;
            session::run_recorded(&INTERPRETER, &job.settings, output, |m| job.load(m))
        }))
    }

    /// What the build is to go by. If the build's own result goes to standard output, the program's must not.
    pub fn usage(&self, is_stdout_taken: bool) -> Result<Option<Usage>> {
        if !self.train {
            return self.use_profile.as_deref().map(|path| Ok(read_profile(path)?.1)).transpose();
        }
        let folder = tempfile::tempdir().map_err(cannot("write to", &std::env::temp_dir()))?;
        let path = self.save_profile.clone().unwrap_or_else(|| folder.path().join("profile"));
        if path.extension().is_some_and(|extension| extension == "svg") || path.exists() && !path.is_file() {
            return Err(Diagnostic::error(format!("`{}` cannot hold a profile for a build", path.display())));
        }
        let own = std::env::current_exe().map_err(cannot("find", Path::new("ferrolog")))?;
        let mut run = Command::new(&own);
        run.args(["build", "--training-run"]).arg(Path::new(".").join(&path)).args(std::env::args_os().skip(2));
        if is_stdout_taken {
            run.stdout(std::io::stderr());
        }
        let status = run.status().map_err(cannot("run", &own))?;
        let lost = |_| Diagnostic::error(format!("the training run has left no profile ({status})"));
        let (_, usage) = read_profile(&path).map_err(lost)?;
        if !status.success() {
            let warning = format!("the training run ended with {status}, and only what it reached will be native");
            report(&Diagnostic::warning(warning));
        }
        Ok(Some(usage))
    }
}

/// The contents of a profile's file.
pub fn read_profile(path: &Path) -> Result<(Stacks, Usage)> {
    let profile = std::fs::read_to_string(path).and_then(|text| folded::read(&text).map_err(std::io::Error::other));
    profile.map_err(cannot("read", path))
}

/// Says so if a program's profile is stale.
pub fn report_fit(rehearsed: &Rehearsed<'_>) {
    let Some(Fit { known, changed }) = rehearsed.usage.map(|usage| Fit::of(&rehearsed.machine, usage)) else {
        return;
    };
    let remark = match (known, changed) {
        (0, _) => Diagnostic::warning("the profile has none of the program's predicates, so they will be interpreted"),
        (_, 0) => return,
        _ => Diagnostic::note(format!("the profile is stale for {changed} of the {known} predicates that it has")),
    };
    report(&remark.with_hint("`--train` makes a new one"));
}
