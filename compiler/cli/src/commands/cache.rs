//! `ferrolog cache`.

use std::process::ExitCode;

use clap::{Args, ValueEnum};
use ferrolog_cli::Result;
use indicatif::HumanBytes;

/// Shows or clears the cache of compiled runtimes and programs.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog cache
  ferrolog cache clear")]
pub struct Cache {
    #[arg(value_enum, default_value = "show")]
    action: Action,
}

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    /// Prints where the cache is and what it holds.
    Show,
    /// Empties it; the next build compiles the runtime again.
    Clear,
}

impl Cache {
    pub fn execute(self) -> Result<ExitCode> {
        let cache = ferrolog_cli::Cache::of_user()?;
        match self.action {
            Action::Clear => cache.clear().map(|()| ExitCode::SUCCESS),
            Action::Show => {
                let line = |(name, count, bytes)| format!("  {name:<9}{count:>4}  {}\n", HumanBytes(bytes));
                super::print(format!("{}\n{}", cache.root().display(), cache.usage().map(line).collect::<String>()))
            }
        }
    }
}
