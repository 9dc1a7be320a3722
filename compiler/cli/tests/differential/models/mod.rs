//! Tabled programs with negation and updates must give the answers of their well-founded models.

mod evaluate;
mod generate;
mod program;
mod write;

use std::ops::Range;
use std::path::Path;

use libtest_mimic::Failed;

use self::program::Datalog;
use crate::compare::{Judge, Verdict, Way};
use crate::features::PER_FILE;
use crate::run::{Ending, Output, Unit};

/// The seeds that are interpreted by default.
pub const QUICK: Range<u64> = 0..400;
/// Those that are also built.
pub const QUICK_BUILT: Range<u64> = 0..16;
/// The programs that the interpreter runs in one process.
const PER_PROCESS: usize = 50;

/// How the output of a program differs from what its model says.
fn fault(program: &Datalog, output: &Output) -> Option<String> {
    match &output.ending {
        Ending::Normal => {}
        Ending::Early(how) => return Some(how.clone()),
        Ending::Unreached => return None,
    }
    let mut lines = output.printed.lines().skip_while(|line| line.starts_with("?-"));
    for (number, mut expected) in (1..).zip(evaluate::answers(program)) {
        let line = lines.next().unwrap_or_default();
        let mut answers = Vec::from_iter(line.split(' ').skip(1));
        answers.sort_unstable();
        expected.sort_unstable();
        if !line.starts_with(write::ANSWERS) || answers != expected {
            return Some(format!("query {number} prints `{line}`, and the model has `{}`", expected.join(" ")));
        }
    }
    lines.next().filter(|&line| line != "done").map(|line| format!("the script ends with `{line}`"))
}

/// The positions of the programs that go wrong in the interpreter, and how they do.
fn faults(programs: &[Datalog]) -> Vec<(usize, String)> {
    let (folder, texts) = (tempfile::tempdir().unwrap(), Vec::from_iter(programs.iter().map(write::text)));
    let outputs = Unit::write(folder.path().to_owned(), &texts).interpreted();
    let found = programs.iter().zip(&outputs).map(|(program, output)| fault(program, output));
    found.enumerate().filter_map(|(position, fault)| Some((position, fault?))).collect()
}

/// Leaves out parts of a program for as long as it goes wrong, and says how the rest does.
fn shrink(mut program: Datalog, mut fault: String) -> (Datalog, String) {
    let (mut first, mut has_shrunk) = (0, false);
    loop {
        let candidates = Vec::from_iter(program.smaller().into_iter().skip(first).take(4));
        if candidates.is_empty() && !has_shrunk {
            return (program, fault);
        } else if candidates.is_empty() {
            (first, has_shrunk) = (0, false);
        } else if let Some((position, how)) = faults(&candidates).into_iter().next() {
            (program, fault, first, has_shrunk) = (candidates[position].clone(), how, first + position, true);
        } else {
            first += candidates.len();
        }
    }
}

/// Writes a program where it can be run again, and says where that is.
fn keep(seed: u64, program: &Datalog) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("model_{seed}"));
    Unit::write(folder, &[write::text(program)]).main_file().display().to_string()
}

/// Compares the interpreter with the models.
pub fn interpreted(seeds: Range<u64>) -> Result<(), Failed> {
    let mut wrong = Vec::new();
    for seeds in Vec::from_iter(seeds).chunks(PER_PROCESS) {
        let programs = Vec::from_iter(seeds.iter().copied().map(generate::datalog));
        for (position, fault) in faults(&programs) {
            eprintln!("seed {}: {fault}", seeds[position]);
            wrong.push((seeds[position], fault));
        }
    }
    for (seed, fault) in wrong.iter().take(crate::MOST_SHRUNK) {
        let (program, fault) = shrink(generate::datalog(*seed), fault.clone());
        eprintln!("seed {seed} shrinks to {}: {fault}", keep(*seed, &program));
    }
    if wrong.is_empty() { Ok(()) } else { Err(format!("{} programs go wrong", wrong.len()).into()) }
}

/// Compares compiled code with the interpreter, which includes the order of answers.
pub fn built(seeds: Range<u64>) -> Result<(), Failed> {
    let (judge, mut wrong) = (Judge::new(&Way::COMPILED), 0);
    for seeds in Vec::from_iter(seeds).chunks(PER_FILE as usize) {
        let file = Vec::from_iter(seeds.iter().map(|&seed| write::text(&generate::datalog(seed))));
        for (&seed, verdict) in seeds.iter().zip(judge.verdicts(&[file])) {
            wrong += usize::from(verdict != Verdict::Agreed);
            if let Verdict::Fault { stage, detail } = verdict {
                eprintln!("seed {seed}, in {}, goes wrong {stage}:\n{detail}", keep(seed, &generate::datalog(seed)));
            }
        }
    }
    if wrong == 0 { Ok(()) } else { Err(format!("{wrong} programs do not agree").into()) }
}
