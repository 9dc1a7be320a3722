//! Differential testing: generated programs must print the same in every way of running. See `docs/testing.md`.

mod compare;
mod coverage;
mod features;
mod generate;
mod models;
mod run;
mod shrink;
mod text;

use std::num::NonZero;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::Mutex;

use libtest_mimic::{Arguments, Failed, Trial};

use crate::compare::{Judge, Stage, Verdict, Way};
use crate::features::{Features, PER_FILE};
use crate::run::Unit;
use crate::text::Program;

/// One round of the families.
const QUICK: Range<u64> = 0..192;
/// Enough seeds for the rarest of the features to occur.
const SURVEY: Range<u64> = 0..2000;
/// The most files for one call of rustc. A short run has fewer, so that each thread gets some.
const FILES_PER_BATCH: usize = 4;
/// Later faults are only listed.
const MOST_SHRUNK: usize = 2;

/// The seeds that `FERROLOG_SEEDS=FROM..TO` asks for.
fn chosen_seeds() -> Option<Range<u64>> {
    let text = std::env::var("FERROLOG_SEEDS").ok()?;
    let seeds = text.split_once("..").and_then(|(from, to)| Some(from.parse().ok()?..to.parse().ok()?));
    Some(seeds.expect("FERROLOG_SEEDS is a range such as 0..20000"))
}

/// What has become of the programs so far.
#[derive(Default)]
struct Tally {
    judged: usize,
    agreed: usize,
    faults: Vec<(u64, Stage)>,
}

impl Tally {
    fn add(&mut self, seed: u64, verdict: Verdict) {
        self.judged += 1;
        match verdict {
            Verdict::Agreed => self.agreed += 1,
            Verdict::Unreached => {}
            Verdict::Fault { stage, detail } => {
                eprintln!("seed {seed} ({:?}) goes wrong {stage}:\n{detail}", Features::of(seed).family);
                self.faults.push((seed, stage));
            }
        }
    }
}

/// Judges the programs of these seeds, with each of the threads taking one batch after another.
fn judge_all(seeds: &[u64], ways: &[Way], threads: usize) -> Tally {
    let files: Vec<&[u64]> = seeds.chunk_by(|a, b| a / PER_FILE == b / PER_FILE).collect();
    let per_batch = files.len().div_ceil(2 * threads).clamp(1, FILES_PER_BATCH);
    let (judge, batches) = (Judge::new(ways), Mutex::new(files.chunks(per_batch)));
    let (tally, next_batch) = (Mutex::new(Tally::default()), || batches.lock().unwrap().next());
    let work = || {
        while let Some(batch) = next_batch() {
            let files: Vec<Vec<Program>> =
                batch.iter().map(|file| file.iter().copied().map(generate::program).collect()).collect();
            let (verdicts, mut tally) = (judge.verdicts(&files), tally.lock().unwrap());
            batch.concat().into_iter().zip(verdicts).for_each(|(seed, verdict)| tally.add(seed, verdict));
            eprintln!("{} of {} programs agree", tally.agreed, tally.judged);
        }
    };
    std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    tally.into_inner().unwrap()
}

/// Shrinks a program that goes wrong, shows it, and leaves it where it can be run again.
fn keep(seed: u64, stage: Stage) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed_{seed}"));
    let Some(program) = shrink::shrink(generate::program(seed), stage) else {
        let first = seed - seed % PER_FILE;
        let programs: Vec<Program> = (first..first + PER_FILE).map(generate::program).collect();
        let path = Unit::write(folder, &programs).main_file();
        return eprintln!("seed {seed} goes wrong only beside the other programs of {}", path.display());
    };
    let (path, source) = (Unit::write(folder, std::slice::from_ref(&program)).main_file(), program.source(0));
    eprintln!("seed {seed} shrinks to {}:\n{}", path.display(), source.main);
    source.files.iter().for_each(|(name, text)| eprintln!("% {name}\n{text}"));
}

fn compare(seeds: &[u64], ways: &[Way], threads: usize) -> Result<(), Failed> {
    let Tally { judged, agreed, mut faults } = judge_all(seeds, ways, threads);
    faults.sort_by_key(|&(seed, _)| seed);
    faults.into_iter().take(MOST_SHRUNK).for_each(|(seed, stage)| keep(seed, stage));
    if agreed == judged { Ok(()) } else { Err(format!("{agreed} of {judged} programs agree").into()) }
}

fn main() -> ExitCode {
    let arguments = Arguments::from_args();
    let threads =
        arguments.test_threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get));
    let seeds = Vec::from_iter(chosen_seeds().unwrap_or(QUICK));
    let portable: Vec<u64> = seeds.iter().copied().filter(|&seed| Features::of(seed).suit_swipl()).collect();
    let with_swipl = chosen_seeds().is_some() && Command::new("swipl").arg("--version").output().is_ok();
    let trials = vec![
        Trial::test("queries_are_native", || coverage::queries_are_native(QUICK)),
        Trial::test("plain_files_are_closed", || coverage::plain_files_are_closed(QUICK)),
        Trial::test("features_are_compiled", || coverage::features_are_compiled(SURVEY)),
        Trial::test("compiled", move || compare(&seeds, &Way::COMPILED, threads)),
        Trial::test("models_interpreted", || models::interpreted(chosen_seeds().unwrap_or(models::QUICK))),
        Trial::test("models_built", || models::built(chosen_seeds().unwrap_or(models::QUICK_BUILT))),
        Trial::test("swipl", move || compare(&portable, &[Way::Swipl], threads)).with_ignored_flag(!with_swipl),
    ];
    libtest_mimic::run(&arguments, trials).exit_code()
}
