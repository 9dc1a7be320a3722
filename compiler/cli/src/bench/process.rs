//! Running a command to its end, and what that cost.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ferrolog_runtime::reader::Diagnostic;
use wait4::Wait4;

use crate::Result;
use crate::files::cannot;

/// How much of a failed command's messages is passed on.
const LINES_QUOTED: usize = 12;

/// A command line, which can be run many times.
#[derive(Clone)]
pub(super) struct Launch {
    program: OsString,
    arguments: Vec<OsString>,
}

/// What one run cost.
#[derive(Clone, Copy)]
pub(super) struct Cost {
    /// The time on the clock from its start to its end.
    pub(super) time: Duration,
    /// Its peak resident memory, in bytes.
    pub(super) memory: u64,
}

/// A run that ended well.
pub(super) struct Finished {
    pub(super) cost: Cost,
    output: File,
}

fn contents(mut file: &File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}

impl Finished {
    /// What it wrote to standard output.
    pub(super) fn output(&self) -> Result<Vec<u8>> {
        contents(&self.output).map_err(cannot("read from", &std::env::temp_dir()))
    }
}

impl Launch {
    pub(super) fn new(program: impl AsRef<OsStr>) -> Launch {
        Launch { program: program.as_ref().to_owned(), arguments: Vec::new() }
    }

    /// The same command with further arguments.
    pub(super) fn with(&self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Launch {
        let mut launch = self.clone();
        launch.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().to_owned()));
        launch
    }

    /// Runs it without input. Its output goes to files, so that it never waits for a reader.
    pub(super) fn run(&self) -> Result<Finished> {
        let scratch = || tempfile::tempfile().map_err(cannot("write to", &std::env::temp_dir()));
        let (output, messages) = (scratch()?, scratch()?);
        let run = || {
            let mut command = Command::new(&self.program);
            command.args(&self.arguments).stdin(Stdio::null());
            command.stdout(output.try_clone()?).stderr(messages.try_clone()?);
            let start = Instant::now();
            command.spawn()?.wait4().map(|ended| (ended, start.elapsed()))
        };
        let (ended, time) = run().map_err(cannot("run", Path::new(&self.program)))?;
        if ended.status.success() {
            return Ok(Finished { cost: Cost { time, memory: ended.rusage.maxrss }, output });
        }
        // GNU Prolog complains on standard output.
        let said = [&messages, &output].into_iter().flat_map(contents).find(|said| !said.is_empty());
        let said = String::from_utf8_lossy(said.as_deref().unwrap_or_default());
        let quoted = said.lines().filter(|line| !line.is_empty()).take(LINES_QUOTED).map(|line| format!("\n  {line}"));
        Err(Diagnostic::error(format!("{}{}", ended.status, quoted.collect::<String>())))
    }
}
