//! `ferrolog bench`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use ferrolog_cli::bench::{Contestant, Peer, Race};
use ferrolog_cli::files::{self, Draft, cannot};
use ferrolog_cli::{Job, Result};
use ferrolog_runtime::reader::Diagnostic;

use super::{ProgramOptions, report};

/// Times a program compiled against interpreted, and against other Prologs.
#[derive(Args)]
#[command(after_help = "Examples:
  ferrolog bench queens.pl
  ferrolog bench queens.pl -g 'queens(20, Qs), print(Qs), nl' --against swipl,gprolog
  ferrolog bench count.pl --json times.json --svg times.svg -- words.txt")]
pub struct Bench {
    #[command(flatten)]
    program: ProgramOptions,
    /// Other Prologs to time, if they are installed.
    #[arg(long, value_enum, value_delimiter = ',', value_name = "PEERS")]
    against: Vec<Peer>,
    /// How many runs of each to time, after one to warm up.
    #[arg(long, default_value = "5", value_name = "N")]
    runs: NonZeroUsize,
    /// Does not check that all print the same.
    #[arg(long)]
    ignore_output: bool,
    /// Writes the figures as JSON; `-` prints them instead of the table.
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Draws the times as a chart; `-` prints it instead of the table.
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Arguments for the program.
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

impl Bench {
    pub fn execute(self) -> Result<ExitCode> {
        let Bench { program, against, runs, ignore_output, json, svg, arguments } = self;
        let job = program.job();
        if json.is_some() && json == svg {
            return Err(Diagnostic::error("`--json` and `--svg` name the same place"));
        }
        json.iter().chain(&svg).try_for_each(|output| check_output(output, &job))?;
        let ferrolog = std::env::current_exe().map_err(cannot("find", Path::new("ferrolog")))?;
        let mut contestants = vec![Contestant::interpreted(&ferrolog, &job), Contestant::compiled(&ferrolog, &job)?];
        let mut unbuilt = Vec::new();
        for peer in against {
            contestants.extend(Contestant::peer(peer, &job).map_err(|error| unbuilt.push(error.message)));
        }
        let title = title(&job, &arguments);
        let race = Race { arguments, runs, compare_output: !ignore_output, has_goal: job.settings.goal.is_some() };
        let mut results = race.run(&title, &contestants)?;
        results.left_out.extend(unbuilt);
        results.left_out.iter().for_each(|reason| report(&Diagnostic::note(format!("left out {reason}"))));
        if results.is_brief() {
            report(&Diagnostic::note("the program ends too soon for a fair comparison").with_hint("give it more work"));
        }
        let mut printed = results.table();
        for (output, text) in [(json, format!("{:#}\n", results.json())), (svg, results.chart().to_string())] {
            match output {
                Some(output) if output == Path::new("-") => printed = text,
                Some(output) => files::replace(&output, |draft| std::fs::write(draft, text))?,
                None => (),
            }
        }
        super::print(printed)
    }
}

/// Refuses, before any time is spent, an output that would destroy something or cannot be written.
fn check_output(output: &Path, job: &Job) -> Result<()> {
    let is_named = job.files.iter().any(|file| file.canonicalize().ok() == output.canonicalize().ok());
    let complaint = match output.metadata() {
        _ if output == Path::new("-") => return Ok(()),
        Ok(metadata) if !metadata.is_file() => "is not an ordinary file",
        Ok(_) if is_named || output.extension().is_some_and(|it| it == "pl") => "looks like a source file",
        _ => return Draft::new(output).map(drop),
    };
    Err(Diagnostic::error(format!("the output `{}` {complaint}", output.display())))
}

/// The files, goal and arguments, much as they were typed.
fn title(job: &Job, arguments: &[OsString]) -> String {
    let files = job.files.iter().map(|file| file.display().to_string());
    let goal = job.settings.goal.iter().map(|goal| format!("-g {goal}"));
    let arguments = arguments.iter().map(|argument| argument.display().to_string());
    files.chain(goal).chain(arguments).collect::<Vec<_>>().join(" ")
}
