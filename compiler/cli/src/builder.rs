//! From a program to an executable, in a temporary folder: rustc compiles its [`parts`], and then links its root.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use ferrolog_compiler::precompiled::Library;
use ferrolog_compiler::{Divided, Layout, LayoutRecord, Level, executable};
use ferrolog_libraries::INTERFACE;
use tempfile::TempDir;

use crate::cache::{self, LAYOUTS};
use crate::files::{self, cannot};
use crate::parts::Crate;
use crate::progress::Progress;
use crate::runtime::{Extent, Runtime};
use crate::rustc::Rustc;
use crate::{Cache, Job, Rehearsed, Result, Timings, Toolchain, parts};

const COMPILING: &str = "Compiling to native code";

/// A compiled program, as the files that rustc reads: `NAME.rs` and `NAME.image`.
pub struct Rust {
    pub(crate) name: String,
    pub(crate) source: String,
    pub(crate) image: Vec<u8>,
}

impl Rust {
    pub(crate) fn image_file(name: &str) -> String {
        format!("{name}.image")
    }

    fn source_file(&self) -> String {
        format!("{}.rs", self.name)
    }

    /// Writes both files to `folder`, and returns the path of the source.
    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        let source = folder.join(self.source_file());
        files::write(&folder.join(Rust::image_file(&self.name)), &self.image)?;
        files::write(&source, &self.source).map(|()| source)
    }
}

/// Builds executables.
pub struct Builder {
    cache: Cache,
    toolchain: Toolchain,
    /// Whether executables keep the names of their functions and their unwind tables, for profilers and debuggers.
    pub keep_symbols: bool,
    /// Whether rustc optimises, which takes most of its time.
    pub optimise: bool,
    /// Whether a build uses the parts and the layout of earlier ones, and leaves its own for later ones.
    pub is_incremental: bool,
}

/// Many programs in one executable, which costs much less than building each. It lasts as long as this value.
pub struct Batch {
    _folder: TempDir,
    executable: PathBuf,
}

impl Batch {
    /// A command that runs the program at `position` among those that the batch was built from.
    pub fn command(&self, position: usize) -> Command {
        let mut command = Command::new(&self.executable);
        command.env(executable::PROGRAM_VARIABLE, position.to_string());
        command
    }
}

pub(crate) fn temporary_folder() -> Result<TempDir> {
    tempfile::Builder::new().prefix("ferrolog-").tempdir().map_err(cannot("write to", &std::env::temp_dir()))
}

fn names(crates: &[Crate<'_>]) -> Vec<String> {
    crates.iter().map(|it| it.name.clone()).collect()
}

fn read_layout(entry: &Path) -> Option<Layout> {
    serde_json::from_slice::<LayoutRecord>(&cache::fetch(entry)?).ok().map(Layout::from)
}

fn write_layout(entry: &Path, layout: Layout) -> Result<()> {
    let bytes =
        serde_json::to_vec(&LayoutRecord::from(layout)).map_err(|error| cannot("write", entry)(error.into()))?;
    cache::store(entry, &bytes)
}

impl Builder {
    /// A builder that keeps its work in `cache`.
    pub fn new(cache: &Cache, toolchain: Toolchain) -> Builder {
        Builder { cache: cache.clone(), toolchain, keep_symbols: false, optimise: true, is_incremental: true }
    }

    /// Compiles the whole runtime and the libraries unless the cache has them, so that no later build needs to.
    pub fn prepare(&self) -> Result<()> {
        let folder = temporary_folder()?;
        let (rustc, progress) = (self.rustc(folder.path(), Extent::Whole)?, Progress::begin(COMPILING));
        parts::provide(&rustc, &Vec::from_iter(self.library_crates(INTERFACE.libraries.iter())), &progress).map(drop)
    }

    /// Builds an executable, and returns its bytes.
    pub fn build(&self, program: &mut Rehearsed<'_>, level: Level) -> Result<Vec<u8>> {
        self.build_timed(program, level, &mut Timings::start())
    }

    /// The same, with its steps added to `timings`.
    pub fn build_timed(&self, program: &mut Rehearsed<'_>, level: Level, timings: &mut Timings) -> Result<Vec<u8>> {
        let cache = self.is_incremental.then_some(&self.cache);
        let entry = cache.map(|cache| cache.entry(LAYOUTS, (program.lasting_identity(), level))).transpose()?;
        let earlier = entry.as_deref().and_then(read_layout).unwrap_or_default();
        let Divided { root, parts, libraries, shares, image, needs_whole_runtime, layout } =
            program.divide(level, earlier);
        // The layout is kept first, so that the parts of a build that is interrupted serve the next.
        if let Some(entry) = entry {
            write_layout(&entry, layout)?;
        }
        let own = parts.iter().zip(&shares[1..]).map(|(part, shares)| Crate::of_program(part, shares, cache));
        let crates: Vec<Crate<'_>> = own.chain(self.library_crates(libraries.iter().copied())).collect();
        let source = executable::root(&root, &names(&crates), &Rust::image_file("main"), program.settings);
        let root = Rust { name: "main".to_owned(), source, image };
        timings.end_step("translating to Rust");

        let folder = temporary_folder()?;
        let rustc = self.rustc(folder.path(), if needs_whole_runtime { Extent::Whole } else { Extent::Core })?;
        timings.end_step("finding or compiling the runtime");
        let progress = Progress::begin(COMPILING);
        let times = parts::provide(&rustc, &crates, &progress)?;
        let (times, others): (Vec<_>, Vec<_>) = times.into_iter().partition(|&(part, _)| part < parts.len());
        let mut step = format!("compiling {} of {} parts", times.len(), parts.len());
        if !others.is_empty() {
            step += &format!(", and {} of {} libraries", others.len(), libraries.len());
        }
        timings.end_step(step);
        times.into_iter().for_each(|(part, time)| timings.add_crate(&shares[part + 1], time));
        progress.detail("linking");
        let executable = rustc.link(&root.write(folder.path())?)?;
        let time = timings.end_step("compiling the rest, and linking");
        timings.add_crate(&shares[0], time);
        std::fs::read(&executable).map_err(cannot("read", &executable))
    }

    /// Builds one executable that can run each of the jobs.
    pub fn batch<'a>(&self, jobs: impl IntoIterator<Item = (&'a Job, Level)>) -> Result<Batch> {
        let folder = temporary_folder()?;
        let (mut sources, mut libraries) = (Vec::new(), BTreeMap::new());
        for (position, (job, level)) in jobs.into_iter().enumerate() {
            let (program, linked) =
                job.rehearse_quietly(|rehearsed| Ok(rehearsed.compile(level, &format!("program_{position}"))))?;
            program.write(folder.path())?;
            sources.push(program.source_file());
            libraries.extend(linked.into_iter().map(|library| (library.module, library)));
        }
        let crates: Vec<Crate<'_>> = self.library_crates(libraries.into_values()).collect();
        let root = folder.path().join("main.rs");
        files::write(&root, executable::batch(&sources, &names(&crates)).to_string())?;
        let (rustc, progress) = (self.rustc(folder.path(), Extent::Whole)?, Progress::begin(COMPILING));
        parts::provide(&rustc, &crates, &progress)?;
        Ok(Batch { executable: rustc.link(&root)?, _folder: folder })
    }

    /// The crates of some libraries. The cache keeps them even for a build that is not incremental, as it does the runtime.
    fn library_crates(&self, libraries: impl Iterator<Item = &'static Library>) -> impl Iterator<Item = Crate<'_>> {
        libraries.map(|library| Crate::of_library(library, &self.cache))
    }

    /// rustc for the crates in `folder`. The first time, that means compiling the runtime.
    fn rustc<'a>(&'a self, folder: &'a Path, extent: Extent) -> Result<Rustc<'a>> {
        let runtime = Runtime::get(&self.cache, &self.toolchain, extent)?;
        Ok(Rustc {
            toolchain: &self.toolchain,
            runtime,
            optimise: self.optimise,
            keep_symbols: self.keep_symbols,
            folder,
        })
    }
}
