//! Compiling the parts of a program and its libraries, on every core, and keeping them in the cache under their text.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use ferrolog_compiler::precompiled::Library;
use ferrolog_compiler::{Part, Share};

use crate::cache::{self, PARTS};
use crate::files::{self, cannot};
use crate::progress::Progress;
use crate::rustc::{Aim, Rustc};
use crate::{Cache, Result};

/// What makes a part, beside the options that all generated code has. The last two are for speed: with them, calls
/// within the part and out of it are direct, and do not go through the table of global offsets.
const OPTIONS: [&str; 4] =
    ["--crate-type=rlib", "-Ccodegen-units=1", "-Crelocation-model=pie", "-Crelro-level=partial"];

/// A crate that depends only on the runtime.
pub(crate) struct Crate<'a> {
    pub(crate) name: String,
    text: &'a str,
    aim: Aim,
    /// What a person knows it by.
    title: String,
    /// The cache that gives it, or else gets it.
    cache: Option<&'a Cache>,
}

impl<'a> Crate<'a> {
    /// Some of a program's own code, which has these `shares` in it.
    pub(crate) fn of_program(part: &'a Part, shares: &[Share], cache: Option<&'a Cache>) -> Crate<'a> {
        let title = shares.iter().max_by_key(|share| share.words).map(|share| share.predicate.clone());
        let (text, aim) = (&*part.text, if part.is_compact { Aim::Size } else { Aim::Speed });
        Crate { name: format!("part_{}", cache::name(text)), text, aim, title: title.unwrap_or_default(), cache }
    }

    /// A precompiled library.
    pub(crate) fn of_library(library: &Library, cache: &'a Cache) -> Crate<'a> {
        let title = format!("library({}), for this build and all later ones", library.module);
        Crate {
            name: library.crate_name().to_string(),
            text: library.source,
            aim: Aim::Speed,
            title,
            cache: Some(cache),
        }
    }

    fn file(&self, rustc: &Rustc<'_>) -> PathBuf {
        rustc.folder.join(format!("lib{}.rlib", self.name))
    }

    /// Compiles it into the folder of `rustc`, and keeps a copy at `entry`.
    fn compile(&self, rustc: &Rustc<'_>, entry: Option<&Path>) -> Result<()> {
        let (source, file) = (rustc.folder.join(&self.name).with_extension("rs"), self.file(rustc));
        files::write(&source, self.text)?;
        rustc.compile(&source, &file, self.aim, OPTIONS.map(Into::into))?;
        let Some(entry) = entry else { return Ok(()) };
        cache::store(entry, &std::fs::read(&file).map_err(cannot("read", &file))?)
    }
}

/// Puts the compiled file of each of `parts` into the folder of `rustc`. Returns the position of each part that had to be
/// compiled, and how long that took.
pub(crate) fn provide(rustc: &Rustc<'_>, parts: &[Crate<'_>], progress: &Progress) -> Result<Vec<(usize, Duration)>> {
    let (mut missing, identity) = (Vec::new(), rustc.identity());
    for (position, part) in parts.iter().enumerate() {
        let entry =
            part.cache.map(|cache| cache.entry(PARTS, (&identity, OPTIONS, part.aim, part.text))).transpose()?;
        // The build has a copy of its own, so another process may remove the entry at any time.
        match entry.as_deref().and_then(cache::fetch) {
            Some(bytes) => files::write(&part.file(rustc), bytes)?,
            None => missing.push((part, position, entry)),
        }
    }
    // The largest go first, so that the cores finish together.
    missing.sort_by_key(|(part, ..)| part.text.len());
    progress.expect(missing.iter().map(|(part, ..)| part.text.len()).sum());
    let (count, missing) = (missing.len(), Mutex::new(missing));
    let waiting = || missing.lock().expect("no thread panics");
    let next = || {
        let mut waiting = waiting();
        waiting.pop().inspect(|(part, ..)| {
            progress.detail(&format!("part {} of {count}: {}", count - waiting.len(), part.title));
        })
    };
    let work = || {
        let mut times = Vec::new();
        while let Some((part, position, entry)) = next() {
            let began = Instant::now();
            part.compile(rustc, entry.as_deref()).inspect_err(|_| waiting().clear())?;
            times.push((position, began.elapsed()));
            progress.advance(part.text.len());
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
