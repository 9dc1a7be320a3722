//! Checks that generated programs reach the code that they are meant to test. If they did not, they would still agree.

use std::ops::Range;

use ferrolog_cli::Rehearsed;
use ferrolog_compiler::Level;
use ferrolog_compiler::dump::Stage;
use ferrolog_compiler::explain::Summary;
use libtest_mimic::Failed;

use crate::features::{Family, Features, PER_FILE};
use crate::generate;
use crate::run::Unit;
use crate::text::Program;

/// Text that shows a feature, and reads the same in a program and in the compiler's dump of it.
#[rustfmt::skip]
const VERBATIM: &[&str] = &[
    "'[]'", "'[|]'", "f()", "atom(", "callable(", "atomic(", "is_list(", "blob(", "trie_new(", "msort(",
    "t{a:", "get_dict(", "put_dict(",
    "1r2", "rdiv", "rational(",
    "prefer_rationals", "float_overflow", "float_zero_div", "float_undefined", "occurs_check",
    "reset(", "shift(", "shift_for_copy(", "engine_next(", "engine_post(", "engine_yield(", "prolog_cut_to(",
    "transaction(", "snapshot(", "with_mutex(", "@(", "transparent", "catch_with_backtrace(",
];
/// Text that shows a feature in a program, and what it has become in the dump.
const REWRITTEN: &[(&str, &str)] = &[
    (".a", "'.'("),
    (".put(", ", put("),
    ("$(( once(", "$once("),
    ("$, ", "'$$det'("),
    ("write(again), reset(", "write(again)"),
];
/// How many of the programs that have a feature are looked at.
const WITNESSES: usize = 8;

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

/// The clauses of the predicates that are compiled, before any pass has changed them.
fn compiled_clauses(program: &mut Rehearsed<'_>) -> String {
    let first = Stage::all().next().expect("the compiler has stages");
    first.dump(&mut program.machine, &program.rehearsal, &program.roots, None)
}

/// Each of SWI-Prolog's additions to the standard's terms and control occurs in a predicate that the compiler takes.
pub fn features_are_compiled(seeds: Range<u64>) -> Result<(), Failed> {
    let sources: Vec<(u64, String)> = seeds.map(|seed| (seed, generate::program(seed).source(0).main)).collect();
    let dump = |seed| description(seed..seed + 1, compiled_clauses);
    let is_compiled = |&(written, dumped): &(&str, &str)| {
        let mut witnesses = sources.iter().filter(|(_, source)| source.contains(written)).take(WITNESSES);
        witnesses.any(|&(seed, _)| dump(seed).contains(dumped))
    };
    let features = VERBATIM.iter().map(|&text| (text, text)).chain(REWRITTEN.iter().copied());
    let missing: Vec<&str> = features.filter(|feature| !is_compiled(feature)).map(|(written, _)| written).collect();
    if missing.is_empty() { Ok(()) } else { Err(format!("no compiled predicate has {missing:?}").into()) }
}

/// The compiler finds no unknown goal in a plain file or in the driver, and it does find one in an open file.
pub fn plain_files_are_closed(seeds: Range<u64>) -> Result<(), Failed> {
    for first in seeds.step_by(PER_FILE as usize) {
        let family = Features::of(first).family;
        if !matches!(family, Family::Plain | Family::Open) {
            continue;
        }
        let summary = description(first..first + PER_FILE, |it| {
            Summary::new(&mut it.machine, &it.rehearsal, &it.roots, None).rendered(false)
        });
        let is_open = summary.contains("a goal that is not known") || summary.contains("the clauses are a guess");
        if is_open != (family == Family::Open) {
            return Err(format!("the file of seed {first} should be {family:?}:\n{summary}").into());
        }
    }
    Ok(())
}
