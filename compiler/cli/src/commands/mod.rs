//! The subcommands, and the options that they share. Each is a struct of its options with an `execute` method.

pub mod bench;
pub mod build;
pub mod cache;
pub mod check;
pub mod completions;
pub mod explain;
pub mod repl;
pub mod run;
mod training;

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use ferrolog_cli::files::cannot;
use ferrolog_cli::{Job, Result, Toolchain, report};
use ferrolog_compiler::Level;
use ferrolog_runtime::Dialect;
use ferrolog_runtime::reader::Diagnostic;
use ferrolog_runtime::session::{self, Settings};

/// How source files are read.
#[derive(Args)]
pub struct Reading {
    /// The Prolog that the program is written for.
    #[arg(long, value_enum, default_value = "swi")]
    dialect: DialectName,
    /// Has the standard's lists, and reads "text" as codes, as SWI-Prolog does with this option.
    #[arg(long)]
    traditional: bool,
    /// Skips clauses with syntax errors instead of stopping.
    #[arg(long)]
    keep_going: bool,
    /// Looks for `ALIAS(File)` in a folder, as in `-p library=lib`.
    #[arg(short = 'p', long = "path", value_name = "ALIAS=DIR", value_parser = session::parse_alias)]
    search_path: Vec<(String, PathBuf)>,
    /// Looks for libraries that ferrolog lacks in a folder, such as SWI-Prolog's.
    #[arg(long = "library", value_name = "DIR")]
    libraries: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum DialectName {
    Swi,
    Iso,
    Gnu,
}

impl Reading {
    /// The job of reading `files` in this way and then running `goal`.
    pub fn job(self, files: Vec<PathBuf>, goal: Option<String>) -> Job {
        let dialect = match self.dialect {
            DialectName::Swi if self.traditional => Dialect::Traditional,
            DialectName::Swi => Dialect::Swi,
            DialectName::Iso => Dialect::Iso,
            DialectName::Gnu => Dialect::Gnu,
        };
        let Reading { keep_going, search_path, libraries, .. } = self;
        Job {
            files,
            included: Vec::new(),
            usage: None,
            settings: Settings { dialect, goal, keep_going, search_path, libraries, ..Settings::default() },
        }
    }
}

/// A program and the goal to run.
#[derive(Args)]
pub struct ProgramOptions {
    /// The source files, loaded in order.
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The goal to run after loading [default: main]
    #[arg(short, long, allow_hyphen_values = true)]
    goal: Option<String>,
    /// Also compiles a file that the program loads while it runs.
    #[arg(long = "include", value_name = "FILE")]
    included: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl ProgramOptions {
    /// The job that these options describe.
    pub fn job(self) -> Job {
        Job { included: self.included, ..self.reading.job(self.files, self.goal) }
    }
}

/// How far a program is compiled.
#[derive(Clone, Copy, ValueEnum)]
pub enum Optimisation {
    /// Packs the program with the interpreter; needs no Rust toolchain.
    #[value(name = "0")]
    Interpreted,
    /// Compiles every predicate to blocks that pass continuations.
    #[value(name = "1")]
    Blocks,
    /// Also compiles deterministic predicates to plain functions and loops.
    #[value(name = "2")]
    Direct,
}

impl Optimisation {
    /// The compiler's level, unless it is not to run.
    pub fn level(self) -> Option<Level> {
        match self {
            Optimisation::Interpreted => None,
            Optimisation::Blocks => Some(Level::Blocks),
            Optimisation::Direct => Some(Level::Direct),
        }
    }
}

/// The Rust toolchain, or else nothing and a note that the program will be interpreted.
pub fn toolchain_or_note() -> Option<Toolchain> {
    let note = |lack: Diagnostic| Diagnostic {
        hint: lack.hint,
        ..Diagnostic::note(format!("{}, so the program will run in the interpreter, as with `-O 0`", lack.message))
    };
    Toolchain::find().map_err(|lack| report(&note(lack))).ok()
}

/// Prints the result of a command. A reader that has stopped listening is no error.
pub fn print(text: impl AsRef<[u8]>) -> Result<ExitCode> {
    let mut stdout = std::io::stdout();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(cannot("write to", Path::new("stdout"))(error)),
        _ => Ok(ExitCode::SUCCESS),
    }
}
