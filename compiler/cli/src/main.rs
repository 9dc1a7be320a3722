//! The `ferrolog` command.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand, ValueEnum};
use ferrolog_runtime::native::Program;
use ferrolog_runtime::session::{self, Settings};
use ferrolog_runtime::{Dialect, Fallible, Machine};

/// Compiles Prolog programs to native executables.
#[derive(Parser)]
#[command(name = "ferrolog", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Runs a program at once, in the interpreter.
    Run {
        #[command(flatten)]
        program: ProgramOptions,
        /// Arguments for the program.
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    /// Runs a program's plunit tests.
    Test {
        #[command(flatten)]
        program: ProgramOptions,
        /// Arguments for the program.
        #[arg(last = true)]
        arguments: Vec<String>,
    },
}

#[derive(Args)]
struct ProgramOptions {
    /// The source files, loaded in order.
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The goal to run after loading.
    #[arg(short, long)]
    goal: Option<String>,
    /// The Prolog that the program is written for.
    #[arg(long, value_enum, default_value = "swi")]
    dialect: DialectName,
    /// Skips clauses with syntax errors instead of stopping.
    #[arg(long)]
    keep_going: bool,
    /// Looks for `ALIAS(File)` in a folder, as in `-p library=lib`.
    #[arg(short = 'p', long = "path", value_name = "ALIAS=DIR", value_parser = session::parse_alias)]
    search_path: Vec<(String, PathBuf)>,
}

#[derive(Clone, Copy, ValueEnum)]
enum DialectName {
    Swi,
    Iso,
    Gnu,
}

fn load(m: &mut Machine, files: &[PathBuf]) -> Fallible<()> {
    for path in files {
        let name = m.atom(&path.display().to_string());
        let file = m.loader.locate_file(path).ok_or_else(|| m.existence_error("source_sink", name))?;
        m.load_program_file(file)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let (program, arguments) = match Cli::parse().command {
        Command::Run { program, arguments } => (program, arguments),
        Command::Test { program, arguments } => {
            (ProgramOptions { goal: Some(session::TEST_GOAL.to_owned()), ..program }, arguments)
        }
    };
    let dialect = match program.dialect {
        DialectName::Swi => Dialect::Swi,
        DialectName::Iso => Dialect::Iso,
        DialectName::Gnu => Dialect::Gnu,
    };
    let settings = Settings {
        dialect,
        goal: program.goal,
        keep_going: program.keep_going,
        search_path: program.search_path,
        argv: arguments,
    };
    session::run(&Program::EMPTY, &settings, |m| load(m, &program.files))
}
