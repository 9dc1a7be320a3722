//! The `ferrolog` command. Each of its subcommands is a module of [`commands`].

mod commands;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{bench, build, cache, check, completions, explain, repl, run};
use ferrolog_cli::Job;
use ferrolog_cli::packed::Packed;
use ferrolog_runtime::allocator::Allocator;

/// The allocator that executables have, so that `ferrolog run` has it too.
#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// Compiles Prolog programs to native executables. With no command, answers queries at a prompt.
#[derive(Parser)]
#[command(name = "ferrolog", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

const EXAMPLES: &str = "Examples:
  ferrolog build queens.pl && ./queens
  ferrolog run queens.pl -g 'queens(8, Qs), print(Qs), nl'
  ferrolog repl queens.pl
  ferrolog help build";

#[derive(Subcommand)]
enum Command {
    Build(build::Build),
    Run(run::Run),
    Repl(repl::Repl),
    Test(run::Test),
    Check(check::Check),
    Explain(explain::Explain),
    Bench(bench::Bench),
    Cache(cache::Cache),
    Completions(completions::Completions),
}

fn main() -> ExitCode {
    let outcome = Packed::appended().map_or_else(execute, |program| program.map(Packed::main));
    outcome.unwrap_or_else(|error| {
        ferrolog_cli::report(&error);
        ExitCode::FAILURE
    })
}

fn execute() -> ferrolog_cli::Result<ExitCode> {
    let Some(command) = Cli::parse().command else { return Ok(repl::open(Job::default())) };
    match command {
        Command::Build(command) => command.execute(),
        Command::Run(command) => command.execute(),
        Command::Repl(command) => command.execute(),
        Command::Test(command) => command.execute(),
        Command::Check(command) => command.execute(),
        Command::Explain(command) => command.execute(),
        Command::Bench(command) => command.execute(),
        Command::Cache(command) => command.execute(),
        Command::Completions(command) => command.execute(Cli::command()),
    }
}
