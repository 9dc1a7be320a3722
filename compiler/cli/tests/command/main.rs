//! The command line, used as a person would: `build`, `run --compiled`, the cache and what they say of bad input.

mod attaching;
mod backtraces;
mod benchmarking;
mod building;
mod caching;
#[cfg(unix)]
mod endings;
mod files;
mod folders;
mod libraries;
#[cfg(unix)]
mod limits;
mod loading;
mod profiling;
mod refusals;
mod reloading;
mod sandbox;
mod saving;
mod training;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// How a process ended.
#[derive(PartialEq, Debug)]
struct Ended {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ended {
    /// Having printed `stdout`, and with nothing wrong.
    fn well(stdout: &str) -> Ended {
        Ended { status: Some(0), stdout: stdout.to_owned(), stderr: String::new() }
    }

    fn of(command: &mut Command) -> Ended {
        let output = command.stdin(Stdio::null()).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ended { status: output.status.code(), stdout, stderr }
    }
}

/// A temporary working directory.
struct Project(tempfile::TempDir);

impl Project {
    fn of(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        ferrolog_cli::files::write(&self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in one of its folders, in order.
    fn listing(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// ferrolog, with the cache that all tests share, so that the runtime is compiled once.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ferrolog"));
        command.current_dir(self.0.path()).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).args(arguments);
        command
    }

    fn ferrolog(&self, arguments: &[&str]) -> Ended {
        Ended::of(&mut self.command(arguments))
    }

    /// Runs an executable in another folder and an empty environment.
    fn execute(&self, name: impl AsRef<OsStr>, arguments: &[&str]) -> Ended {
        let elsewhere = tempfile::tempdir().unwrap();
        Ended::of(Command::new(self.path(name.as_ref())).current_dir(elsewhere.path()).env_clear().args(arguments))
    }
}
