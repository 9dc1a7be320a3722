//! `ferrolog explain`.

use std::io::IsTerminal;
use std::process::ExitCode;

use clap::Args;
use ferrolog_cli::{Rehearsed, Result};
use ferrolog_compiler::explain::{Explanation, Subject, Summary};

use super::{ProgramOptions, print};

/// Shows each procedure's modes and determinism, how it is compiled, and why.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog explain queens.pl
  ferrolog explain main.pl --summary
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
    /// Says only how many rules are native, and why the others are not.
    #[arg(long, conflicts_with_all = ["predicates", "dot"])]
    summary: bool,
}

impl Explain {
    pub fn execute(self) -> Result<ExitCode> {
        let job = self.program.job();
        if self.summary {
            let summary = job.rehearse(|it| Ok(Summary::new(&mut it.machine, &it.rehearsal, &it.roots)))?;
            return print(summary.rendered(std::io::stdout().is_terminal()));
        }
        let explanation = job.rehearse(|rehearsed| {
            let Rehearsed { machine, rehearsal, roots, .. } = rehearsed;
            let subjects = self.predicates.iter().map(|text| Subject::parse(machine, rehearsal, text));
            let subjects = subjects.collect::<Result<Vec<_>>>()?.concat();
            Ok(Explanation::new(machine, rehearsal, roots, &subjects))
        })?;
        print(if self.dot { explanation.dot() } else { explanation.rendered(std::io::stdout().is_terminal()) })
    }
}
