//! Running files of programs in every way, and comparing what they print with what the interpreter does.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;

use ferrolog_cli::{Batch, Builder, Cache, Job, Toolchain};
use ferrolog_compiler::Level;

use crate::run::{Ending, Output, Unit};
use crate::text::Program;

/// A way of running a program, to compare with the interpreter.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Compiled { level: Level, is_stressed: bool },
    Swipl,
}

impl Way {
    pub const COMPILED: [Way; 4] = [
        Way::Compiled { level: Level::Blocks, is_stressed: false },
        Way::Compiled { level: Level::Blocks, is_stressed: true },
        Way::Compiled { level: Level::Direct, is_stressed: false },
        Way::Compiled { level: Level::Direct, is_stressed: true },
    ];

    fn level(self) -> Option<Level> {
        match self {
            Way::Compiled { level, .. } => Some(level),
            Way::Swipl => None,
        }
    }

    /// Of a goal with several things wrong, SWI-Prolog may name another, so its errors are not told apart.
    fn agrees(self, expected: &str, printed: &str) -> bool {
        let lines = |text| str::lines(text).map(|line| line.split("error(").next());
        expected == printed || self == Way::Swipl && lines(expected).eq(lines(printed))
    }
}

/// Where a program went wrong.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Built,
    Interpreted,
    Run(Way),
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Stage::Built => write!(f, "when built"),
            Stage::Interpreted => write!(f, "when interpreted"),
            Stage::Run(Way::Swipl) => write!(f, "in swipl"),
            Stage::Run(Way::Compiled { level, is_stressed }) => {
                let number = if level == Level::Blocks { 1 } else { 2 };
                write!(f, "at -O {number}{}", if is_stressed { " with FERROLOG_STRESS=1" } else { "" })
            }
        }
    }
}

/// What became of a program.
#[derive(Clone, PartialEq)]
pub enum Verdict {
    Agreed,
    /// The run of its file ended before reaching it.
    Unreached,
    Fault {
        stage: Stage,
        detail: String,
    },
}

fn difference(expected: &str, printed: &str) -> String {
    let same = expected.lines().zip(printed.lines()).take_while(|(expected, printed)| expected == printed).count();
    let [expected_line, printed_line] = [expected, printed].map(|text| text.lines().nth(same).unwrap_or("nothing"));
    let query = expected.lines().take(same).filter(|line| line.starts_with("?-")).last().unwrap_or("while loading");
    format!("{query}\ninterpreted: {expected_line}\n  this way: {printed_line}")
}

fn verdict(expected: &Output, output: &Output, way: Way) -> Verdict {
    let fault = |stage, detail| Verdict::Fault { stage, detail };
    match (&expected.ending, &output.ending) {
        (Ending::Early(how), _) => fault(Stage::Interpreted, how.clone()),
        (Ending::Unreached, _) | (_, Ending::Unreached) => Verdict::Unreached,
        (Ending::Normal, Ending::Early(how)) => fault(Stage::Run(way), how.clone()),
        (Ending::Normal, Ending::Normal) if way.agrees(&expected.printed, &output.printed) => Verdict::Agreed,
        (Ending::Normal, Ending::Normal) => fault(Stage::Run(way), difference(&expected.printed, &output.printed)),
    }
}

/// Compares some ways of running with the interpreter.
pub struct Judge {
    builder: Builder,
    ways: Vec<Way>,
    /// The levels that those ways need.
    levels: Vec<Level>,
}

impl Judge {
    pub fn new(ways: &[Way]) -> Judge {
        let cache = Cache::within(Path::new(env!("CARGO_TARGET_TMPDIR")));
        let mut builder = Builder::new(&cache, Toolchain::find().unwrap());
        builder.prepare().unwrap();
        builder.optimise = false;
        let mut levels: Vec<Level> = ways.iter().filter_map(|way| way.level()).collect();
        levels.dedup();
        Judge { builder, ways: ways.to_vec(), levels }
    }

    /// The verdict on each program of each file. All go to rustc at once.
    pub fn verdicts(&self, files: &[Vec<Program>]) -> Vec<Verdict> {
        let folder = tempfile::tempdir().unwrap();
        let units =
            files.iter().enumerate().map(|(index, file)| Unit::write(folder.path().join(index.to_string()), file));
        let units: Vec<Unit<'_>> = units.collect();
        match (!self.levels.is_empty()).then(|| self.build(&units)).transpose() {
            Ok(batch) => (0..).zip(&units).flat_map(|(index, unit)| self.judge(unit, index, batch.as_ref())).collect(),
            Err(complaint) => self.bisect(files, complaint),
        }
    }

    /// The verdict on each program of the unit at `index` in a batch: that of the first way in which it does not agree.
    fn judge(&self, unit: &Unit<'_>, index: usize, batch: Option<&Batch>) -> Vec<Verdict> {
        let expected = unit.interpreted();
        let mut verdicts = vec![Verdict::Agreed; expected.len()];
        for &way in &self.ways {
            let outputs = unit.outputs(&mut self.command(way, unit, index, batch));
            for (so_far, (expected, output)) in verdicts.iter_mut().zip(expected.iter().zip(&outputs)) {
                if *so_far == Verdict::Agreed {
                    *so_far = verdict(expected, output, way);
                }
            }
        }
        verdicts
    }

    fn command(&self, way: Way, unit: &Unit<'_>, index: usize, batch: Option<&Batch>) -> Command {
        let Way::Compiled { level, is_stressed } = way else {
            let mut swipl = Command::new("swipl");
            swipl.env("LC_ALL", "C.UTF-8").args(["-q", "--on-error=print", "-g", "main", "-t", "halt"]);
            swipl.arg(unit.main_file());
            return swipl;
        };
        let offset = self.levels.iter().position(|&built| built == level).expect("each way's level is built");
        let mut command = batch.expect("a compiled way has a batch").command(index * self.levels.len() + offset);
        if is_stressed {
            command.env("FERROLOG_STRESS", "1");
        }
        command
    }

    fn build(&self, units: &[Unit<'_>]) -> Result<Batch, String> {
        let jobs: Vec<Job> = units.iter().map(Unit::job).collect();
        let jobs = jobs.iter().flat_map(|job| self.levels.iter().map(move |&level| (job, level)));
        let built = catch_unwind(AssertUnwindSafe(|| self.builder.batch(jobs)));
        built.map_err(|_| "the compiler panicked".to_owned())?.map_err(|error| error.to_string())
    }

    /// Finds the programs that cannot be built.
    fn bisect(&self, files: &[Vec<Program>], complaint: String) -> Vec<Verdict> {
        match files {
            [only] if only.len() == 1 => vec![Verdict::Fault { stage: Stage::Built, detail: complaint }],
            [only] => only.chunks(only.len().div_ceil(2)).flat_map(|half| self.verdicts(&[half.to_vec()])).collect(),
            _ => files.chunks(files.len().div_ceil(2)).flat_map(|half| self.verdicts(half)).collect(),
        }
    }
}
