//! `ferrolog completions`.

use std::process::ExitCode;

use clap::{Args, Command};
use clap_complete::Shell;
use ferrolog_cli::Result;

/// Prints a script that lets a shell complete ferrolog's commands and options.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog completions bash > ~/.local/share/bash-completion/completions/ferrolog
  ferrolog completions fish > ~/.config/fish/completions/ferrolog.fish")]
pub struct Completions {
    /// The shell.
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut ferrolog: Command) -> Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut ferrolog, "ferrolog", &mut script);
        super::print(script)
    }
}
