//! The `ferrolog` command. Each of its subcommands is a module of [`commands`].

mod commands;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use commands::{build, cache, check, completions, explain, run};
use ferrolog_cli::packed::Packed;

/// Compiles Prolog programs to native executables.
#[derive(Parser)]
#[command(name = "ferrolog", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "Examples:
  ferrolog build queens.pl && ./queens
  ferrolog run queens.pl -g 'queens(8, Qs), print(Qs), nl'
  ferrolog help build";

#[derive(Subcommand)]
enum Command {
    Build(build::Build),
    Run(run::Run),
    Test(run::Test),
    Check(check::Check),
    Explain(explain::Explain),
    Cache(cache::Cache),
    Completions(completions::Completions),
}

fn main() -> ExitCode {
    if let Some(program) = Packed::appended() {
        return program.main();
    }
    let outcome = match Cli::parse().command {
        Command::Build(command) => command.execute(),
        Command::Run(command) => command.execute(),
        Command::Test(command) => command.execute(),
        Command::Check(command) => command.execute(),
        Command::Explain(command) => command.execute(),
        Command::Cache(command) => command.execute(),
        Command::Completions(command) => command.execute(Cli::command()),
    };
    outcome.unwrap_or_else(|error| {
        commands::report(&error);
        ExitCode::FAILURE
    })
}
