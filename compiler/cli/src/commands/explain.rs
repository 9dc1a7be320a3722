//! `ferrolog explain`.

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::Args;
use ferrolog_cli::{Recorded, Result};
use ferrolog_compiler::explain::{Explanation, Subject};

use super::{ProgramOptions, print, report};

/// Shows each procedure's modes and determinism, how it is compiled, and why.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog explain queens.pl
  ferrolog explain factorial.pl --pred fact/2
  ferrolog explain lists.pl --pred 'append(-, -, +)'
  ferrolog explain queens.pl --dot | dot -Tsvg > queens.svg")]
pub struct Explain {
    #[command(flatten)]
    program: ProgramOptions,
    /// Explains only this predicate. `NAME(+, -, ?)` asks for a mode: ground, an output, anything.
    #[arg(long = "pred", value_name = "NAME/ARITY")]
    predicates: Vec<String>,
    /// Prints the call graph for Graphviz, coloured by determinism.
    #[arg(long)]
    dot: bool,
}

impl Explain {
    pub fn execute(self) -> Result<ExitCode> {
        let explanation = self.program.job().record(|recorded| {
            recorded.deferral().inspect(report);
            let Recorded { machine, recording, roots, .. } = recorded;
            let subjects = self.predicates.iter().map(|text| Subject::parse(machine, text));
            let subjects = subjects.collect::<Result<Vec<_>>>()?.concat();
            Ok(Explanation::new(machine, recording, roots, &subjects))
        })?;
        print(if self.dot { explanation.dot() } else { explanation.rendered(std::io::stdout().is_terminal()) })
    }
}
