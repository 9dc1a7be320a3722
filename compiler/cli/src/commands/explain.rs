//! `ferrolog explain`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use ferrolog_cli::{Job, Rehearsed, Result};
use ferrolog_compiler::dump::Stage;
use ferrolog_compiler::explain::{Explanation, Subject, Summary, hottest};
use ferrolog_runtime::profiler::folded::Stacks;
use ferrolog_runtime::reader::Diagnostic;

use super::training::read_profile;
use super::{ProgramOptions, print};

/// Shows each procedure's modes and determinism, how it is compiled, and why.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog explain queens.pl
  ferrolog explain main.pl --summary
  ferrolog explain main.pl --profile main.folded
  ferrolog explain factorial.pl --pred fact/2
  ferrolog explain lists.pl --pred 'append(-, -, +)'
  ferrolog explain queens.pl --dump analyse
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
    /// Prints the program as it is after a stage of the compiler.
    #[arg(long, value_name = "STAGE", value_parser = stages(), conflicts_with_all = ["predicates", "dot", "summary"])]
    dump: Option<Stage>,
    /// Explains only the predicates that have most of the time in the folded stacks of a profiled run. With
    /// `--summary` or `--dump`, shows the program as `build --use-profile` compiles it.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["predicates", "dot"])]
    profile: Option<PathBuf>,
}

fn stages() -> impl TypedValueParser<Value = Stage> {
    let names = Stage::all().map(|stage| PossibleValue::new(stage.name).help(stage.description));
    PossibleValuesParser::new(names).map(|name| Stage::named(&name).expect("only the names of stages get here"))
}

impl Explain {
    pub fn execute(self) -> Result<ExitCode> {
        let (stacks, usage) = self.profile.as_deref().map(read_profile).transpose()?.unzip();
        let job = Job { usage, ..self.program.job() };
        if let Some(stage) = self.dump {
            return print(job.rehearse(|it| Ok(stage.dump(&mut it.machine, &it.rehearsal, &it.roots, it.usage)))?);
        }
        if self.summary {
            let summary = job.rehearse(|it| Ok(Summary::new(&mut it.machine, &it.rehearsal, &it.roots, it.usage)))?;
            return print(summary.rendered(std::io::stdout().is_terminal()));
        }
        if let Some((path, stacks)) = self.profile.zip(stacks) {
            return print(explain_profile(&job, &path, &stacks)?);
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

fn explain_profile(job: &Job, path: &Path, stacks: &Stacks) -> Result<String> {
    let terminal = std::io::stdout().is_terminal();
    let text = job.rehearse(|it| Ok(hottest(&mut it.machine, &it.rehearsal, &it.roots, stacks, terminal)))?;
    match text.is_empty() {
        true => Err(Diagnostic::error(format!("`{}` gives no time to this program's predicates", path.display()))),
        false => Ok(text),
    }
}
