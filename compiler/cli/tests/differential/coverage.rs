//! Checks that generated programs reach the code that they are meant to test. If they did not, they would still agree.

use std::ops::Range;

use ferrolog_cli::Rehearsed;
use ferrolog_compiler::Level;
use ferrolog_compiler::explain::Summary;
use libtest_mimic::Failed;

use crate::features::{Family, Features, PER_FILE};
use crate::generate;
use crate::run::Unit;
use crate::text::Program;

/// What `describe` says of the file that holds the programs of these seeds.
fn description(seeds: Range<u64>, describe: fn(&mut Rehearsed<'_>) -> String) -> String {
    let (folder, programs): (_, Vec<Program>) = (tempfile::tempdir().unwrap(), seeds.map(generate::program).collect());
    let job = Unit::write(folder.path().to_owned(), &programs).job();
    job.rehearse_quietly(|rehearsed| Ok(describe(rehearsed))).expect("generated programs can be loaded")
}

/// The queries are compiled. This looks at the first program of each file, and at all that may have hooks and directives.
pub fn queries_are_native(seeds: Range<u64>) -> Result<(), Failed> {
    let is_native = |seed| description(seed..seed + 1, |it| it.readable(Level::Blocks)).contains("fn query1");
    let seeds = seeds.filter(|&seed| seed % PER_FILE == 0 || Features::of(seed).loading);
    let interpreted: Vec<u64> = seeds.filter(|&seed| !is_native(seed)).collect();
    if interpreted.is_empty() { Ok(()) } else { Err(format!("the seeds {interpreted:?} are not compiled").into()) }
}

/// The compiler finds no unknown goal in a plain file or in the driver, and it does find one in an open file.
pub fn plain_files_are_closed(seeds: Range<u64>) -> Result<(), Failed> {
    for first in seeds.step_by(PER_FILE as usize) {
        let family = Features::of(first).family;
        if !matches!(family, Family::Plain | Family::Open) {
            continue;
        }
        let summary = description(first..first + PER_FILE, |it| {
            Summary::new(&mut it.machine, &it.rehearsal, &it.roots).rendered(false)
        });
        let is_open = summary.contains("a goal that is not known") || summary.contains("the clauses are a guess");
        if is_open != (family == Family::Open) {
            return Err(format!("the file of seed {first} should be {family:?}:\n{summary}").into());
        }
    }
    Ok(())
}
