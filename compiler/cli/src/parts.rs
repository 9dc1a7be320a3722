//! Compiling the parts of a program, on every core, and keeping them in the cache under their text.

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use ferrolog_compiler::Share;

use crate::cache::{self, PARTS};
use crate::files::{self, cannot};
use crate::progress::Progress;
use crate::rustc::Rustc;
use crate::{Cache, Result};

/// What makes a part, beside the options that all generated code has. The last two are for speed: with them, calls
/// within the part and out of it are direct, and do not go through the table of global offsets.
const OPTIONS: [&str; 4] =
    ["--crate-type=rlib", "-Ccodegen-units=1", "-Crelocation-model=pie", "-Crelro-level=partial"];

/// The name of a part's crate.
pub(crate) fn name(text: &str) -> String {
    format!("part_{}", cache::name(text))
}

/// Puts the library for each of `parts` into the folder of `rustc`. A `cache` gives those that it has, and gets the rest.
/// Returns the position of each part that had to be compiled, and how long that took.
pub(crate) fn provide(
    rustc: &Rustc<'_>,
    (parts, shares): (&[String], &[Vec<Share>]),
    cache: Option<&Cache>,
    progress: &Progress,
) -> Result<Vec<(usize, Duration)>> {
    let (mut missing, identity) = (Vec::new(), rustc.identity());
    for (position, text) in parts.iter().enumerate() {
        let entry = cache.map(|cache| cache.entry(PARTS, (&identity, OPTIONS, text))).transpose()?;
        let library = rustc.folder.join(format!("lib{}.rlib", name(text)));
        // The build has a copy of its own, so another process may remove the entry at any time.
        match entry.as_deref().and_then(cache::fetch) {
            Some(bytes) => files::write(&library, bytes)?,
            None => missing.push((text, position, library, entry)),
        }
    }
    // The largest go first, so that the cores finish together.
    missing.sort_by_key(|(text, ..)| text.len());
    progress.expect(missing.iter().map(|(text, ..)| text.len()).sum());
    let (count, missing) = (missing.len(), Mutex::new(missing));
    let waiting = || missing.lock().expect("no thread panics");
    let next = || {
        let mut waiting = waiting();
        waiting.pop().inspect(|&(_, position, ..)| {
            let largest = shares[position].iter().max_by_key(|share| share.words).map_or("", |share| &share.predicate);
            progress.detail(&format!("part {} of {count}: {largest}", count - waiting.len()));
        })
    };
    let work = || {
        let mut times = Vec::new();
        while let Some((text, position, library, entry)) = next() {
            let began = Instant::now();
            compile(rustc, text, &library, entry.as_deref()).inspect_err(|_| waiting().clear())?;
            times.push((position, began.elapsed()));
            progress.advance(text.len());
        }
        Ok(times)
    };
    std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores.min(count)).map(|_| scope.spawn(work)).collect();
        let times = workers.into_iter().map(|worker| worker.join().expect("no thread panics"));
        Ok(times.collect::<Result<Vec<_>>>()?.concat())
    })
}

fn compile(rustc: &Rustc<'_>, text: &str, library: &Path, entry: Option<&Path>) -> Result<()> {
    let source = rustc.folder.join(name(text)).with_extension("rs");
    files::write(&source, text)?;
    rustc.compile(&source, library, OPTIONS.map(Into::into))?;
    let Some(entry) = entry else { return Ok(()) };
    cache::store(entry, &std::fs::read(library).map_err(cannot("read", library))?)
}
