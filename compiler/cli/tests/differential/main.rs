//! Differential testing: generated programs must print the same in every way of running. See `docs/testing.md`.

mod compare;
mod generate;
mod goals;
mod terms;
mod text;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, ExitCode};

use ferrolog_compiler::Level;
use libtest_mimic::{Arguments, Failed, Trial};

use crate::compare::{Judge, Verdict};
use crate::generate::PER_FILE;
use crate::text::Program;

const QUICK: Range<u64> = 0..256;
/// The number of files for one call of rustc.
const FILES_PER_BATCH: u64 = 4;
/// Later faults are only listed.
const MOST_SHRUNK: usize = 2;

/// The seeds that `FERROLOG_SEEDS=FROM..TO` asks for.
fn chosen_seeds() -> Option<Range<u64>> {
    let text = std::env::var("FERROLOG_SEEDS").ok()?;
    let seeds = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    Some(seeds.expect("FERROLOG_SEEDS is a range such as 0..20000"))
}

/// Leaves out parts of a program for as long as it goes wrong in the same way.
fn shrink(judge: &Judge, mut program: Program, way: &str) -> Program {
    loop {
        let still_wrong = |cuts: &[BTreeSet<usize>]| -> Vec<bool> {
            let files: Vec<_> = cuts.iter().map(|cut| vec![program.without(cut)]).collect();
            let is_same = |verdict| matches!(verdict, Verdict::Fault { way: other, .. } if other == way);
            judge.verdicts(&files).into_iter().map(is_same).collect()
        };
        // Each part is tried alone, and then ever more of the spare ones together.
        let singles: Vec<_> = (0..program.parts()).map(|part| BTreeSet::from([part])).collect();
        let spare: Vec<usize> = (0..).zip(still_wrong(&singles)).filter_map(|(part, is)| is.then_some(part)).collect();
        let counts =
            std::iter::successors(Some(spare.len()), |count| Some(count * 2 / 3)).take_while(|&count| count > 0);
        let cuts: Vec<BTreeSet<usize>> = counts.map(|count| spare[..count].iter().copied().collect()).collect();
        match cuts.iter().zip(still_wrong(&cuts)).find(|(_, is_wrong)| *is_wrong) {
            Some((cut, _)) => program = program.without(cut),
            None => return program,
        }
    }
}

fn compare(seeds: Range<u64>, against_swipl: bool) -> Result<(), Failed> {
    let (judge, seeds) = (Judge::new(against_swipl), Vec::from_iter(seeds));
    let (mut agreed, mut faults) = (0, Vec::new());
    for seeds in seeds.chunks((FILES_PER_BATCH * PER_FILE) as usize) {
        let files = seeds.chunk_by(|a, b| a / PER_FILE == b / PER_FILE);
        let files: Vec<Vec<Program>> =
            files.map(|file| file.iter().copied().map(generate::program).collect()).collect();
        for (&seed, verdict) in seeds.iter().zip(judge.verdicts(&files)) {
            agreed += usize::from(verdict == Verdict::Agreed);
            if let Verdict::Fault { way, detail } = verdict {
                eprintln!("seed {seed} goes wrong when {way}:\n{detail}");
                faults.push((seed, way));
            }
        }
        eprintln!("{agreed} programs agree, up to seed {}", seeds[seeds.len() - 1]);
    }
    for (seed, way) in faults.iter().take(MOST_SHRUNK) {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed_{seed}.pl"));
        let program = shrink(&judge, generate::program(*seed), way);
        std::fs::write(&path, compare::source(std::slice::from_ref(&program)))?;
        eprintln!("seed {seed} shrinks to {}:\n{}", path.display(), program.source(0));
    }
    if agreed == seeds.len() { Ok(()) } else { Err(format!("{agreed} of {} programs agree", seeds.len()).into()) }
}

/// Programs would agree all too well if they were left to the interpreter.
fn queries_are_native() -> Result<(), Failed> {
    let file = tempfile::NamedTempFile::with_suffix(".pl")?;
    std::fs::write(&file, compare::source(&[generate::program(0)]))?;
    let job = compare::job(file.path());
    let rust = job.rehearse(|rehearsed| Ok(rehearsed.readable(Level::Direct)))?;
    if rust.contains("fn query1") { Ok(()) } else { Err(rust.into()) }
}

fn main() -> ExitCode {
    let has_swipl = || Command::new("swipl").arg("--version").output().is_ok();
    let with_swipl = chosen_seeds().is_some() && has_swipl();
    let trial =
        |name, against_swipl| Trial::test(name, move || compare(chosen_seeds().unwrap_or(QUICK), against_swipl));
    let trials = vec![
        Trial::test("queries_are_native", queries_are_native),
        trial("compiled", false),
        trial("swipl", true).with_ignored_flag(!with_swipl),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
