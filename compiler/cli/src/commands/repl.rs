//! `ferrolog repl`, which is also what `ferrolog` does with no arguments.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use ferrolog_cli::{Job, Result};
use ferrolog_libraries::interpreter;
use ferrolog_runtime::session;
use ferrolog_runtime::session::status_of;
use ferrolog_runtime::toplevel::toplevel;

use super::Reading;

/// Loads files and answers queries at a prompt.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog repl queens.pl
  echo 'queens(6, Qs).' | ferrolog repl queens.pl")]
pub struct Repl {
    /// The source files, loaded in order.
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Repl {
    pub fn execute(self) -> Result<ExitCode> {
        Ok(open(self.reading.job(self.files, None)))
    }
}

/// Loads the job's files, skipping any clause with a syntax error, and opens the toplevel.
pub fn open(mut job: Job) -> ExitCode {
    job.settings.keep_going = true;
    session::with_machine(interpreter(&job.settings), &job.settings, |m| {
        let ended = job.load(m).and_then(|()| toplevel(m));
        status_of(m, ended.map(|()| true), "")
    })
}
