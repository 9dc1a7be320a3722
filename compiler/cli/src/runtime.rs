//! Compiling the runtime into the cache, once for each toolchain and version of its sources.
//!
//! Cargo works in a folder that lasts, so that a new version of ferrolog reuses the crates that have not changed.
//! The libraries are then copied to an entry of their own, which is all that later builds look at.
//!
//! The crates behind the runtime's features take two fifths of the time, so they wait until a program can reach one.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use ferrolog_runtime::reader::Diagnostic;
use serde_json::Value;

use crate::cache::{RUNTIMES, WORKSPACES};
use crate::files::{Draft, cannot};
use crate::progress::Progress;
use crate::{Cache, Result, Toolchain, levels, sources};

/// What the names of the runtime crate's own files start with.
const LIBRARY: &str = "libferrolog_runtime";

/// Has `cargo tree` list the packages that go into an executable. Those that only run during the build are left out,
/// as optimising them would take longer than they run.
const LINKED_PACKAGES: [&str; 3] = ["--edges=normal,no-proc-macro", "--prefix=none", "--color=never"];

/// How much of the runtime a program needs.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Extent {
    /// What it has with none of its features.
    Core,
    Whole,
}

/// The compiled runtime.
pub(crate) struct Runtime {
    /// The folder that holds it and every crate that it depends on.
    pub(crate) folder: PathBuf,
}

impl Runtime {
    /// A runtime for `toolchain` that has at least `extent`, which is compiled now unless the cache has one.
    pub(crate) fn get(cache: &Cache, toolchain: &Toolchain, extent: Extent) -> Result<Runtime> {
        let entry = |extent| cache.entry(RUNTIMES, (toolchain.identity(), sources::identity(), extent));
        let whole = entry(Extent::Whole)?;
        let folder = if whole.exists() { whole } else { entry(extent)? };
        if !folder.exists() {
            let progress = Progress::begin("Compiling the runtime, for this build and all later ones");
            let _lock = cache.lock(|| progress.detail("waiting for another build"))?;
            if !folder.exists() {
                let workspace = cache.entry(WORKSPACES, toolchain.identity())?;
                let libraries = compile(&workspace, toolchain, extent, &progress)?;
                // The cache may have been cleared before the lock was taken, so the shelf is made again.
                publish(&libraries, &entry(extent)?)?;
                cache.tidy();
            }
        }
        Ok(Runtime { folder })
    }

    /// What tells it from any other, even from one that was compiled from the same sources at another time.
    pub(crate) fn identity(&self) -> impl Hash + use<> {
        (self.folder.clone(), self.library().metadata().and_then(|metadata| metadata.modified()).ok())
    }

    /// The runtime crate itself.
    pub(crate) fn library(&self) -> PathBuf {
        library_in(&self.folder)
    }
}

fn library_in(folder: &Path) -> PathBuf {
    folder.join(LIBRARY).with_extension("rlib")
}

/// Has Cargo compile the runtime in `workspace`, and returns the files of all the libraries.
fn compile(workspace: &Path, toolchain: &Toolchain, extent: Extent, progress: &Progress) -> Result<Vec<PathBuf>> {
    sources::write_workspace(workspace)?;
    let package = match extent {
        Extent::Core => sources::CORE,
        Extent::Whole => sources::WHOLE,
    };
    let cargo = |command: &str| {
        let mut cargo = toolchain.cargo();
        cargo.args([command, "--target", toolchain.host(), "--manifest-path"]).arg(workspace.join("Cargo.toml"));
        cargo
    };
    let cannot_run = || cannot("run", Path::new("cargo"));
    // Installing ferrolog has usually downloaded every crate that the runtime needs.
    let is_downloaded = cargo("fetch").arg("--offline").output().map_err(cannot_run())?.status.success();
    let selection = || ["--package", package].into_iter().chain(is_downloaded.then_some("--offline"));
    let tree = cargo("tree").args(selection()).args(LINKED_PACKAGES).output().map_err(cannot_run())?;
    if !tree.status.success() {
        return Err(failure(&String::from_utf8_lossy(&tree.stderr)));
    }
    let log = workspace.join("log");
    let mut child = cargo("build")
        .args(selection())
        .args(fixed_levels(&String::from_utf8_lossy(&tree.stdout)))
        .args(["--release", "--message-format", "json-render-diagnostics"])
        .arg("--target-dir")
        .arg(workspace.join("target"))
        .stdout(Stdio::piped())
        .stderr(std::fs::File::create(&log).map_err(cannot("write", &log))?)
        .spawn()
        .map_err(cannot_run())?;

    let lines = child.stdout.take().into_iter().flat_map(|stdout| BufReader::new(stdout).lines().map_while(|l| l.ok()));
    let mut libraries = Vec::new();
    for message in lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok()) {
        if message["reason"] == "compiler-artifact" && message["target"]["kind"][0] != "custom-build" {
            progress.detail(&format!("finished {}", message["target"]["name"].as_str().unwrap_or_default()));
            let names = message["filenames"].as_array().into_iter().flatten().filter_map(Value::as_str);
            libraries.extend(names.map(PathBuf::from).filter(|file| file.extension().is_none_or(|it| it != "rmeta")));
        }
    }
    if child.wait().map_err(cannot_run())?.success() {
        return Ok(libraries);
    }
    Err(failure(&std::fs::read_to_string(&log).unwrap_or_default()))
}

/// The options that set the level of each package that starts a line of `tree`. The command line outranks the user's
/// configuration, which may have a level for any package.
fn fixed_levels(tree: &str) -> impl Iterator<Item = String> {
    let packages: BTreeSet<&str> = tree.lines().filter_map(|line| line.split_whitespace().next()).collect();
    packages.into_iter().map(|package| format!("--config=profile.release.package.{}", levels::setting(package)))
}

fn failure(said: &str) -> Diagnostic {
    Diagnostic::error(format!("Cargo could not compile the runtime:\n{}", said.trim_end()))
        .with_hint("`-O 0` builds without Cargo, and `ferrolog cache clear` starts afresh")
}

fn publish(libraries: &[PathBuf], folder: &Path) -> Result<()> {
    let draft = Draft::new(folder)?;
    std::fs::create_dir(draft.path()).map_err(cannot("write", folder))?;
    for (library, name) in libraries.iter().filter_map(|library| Some((library, library.file_name()?))) {
        let is_runtime = name.to_string_lossy().starts_with(LIBRARY);
        let copy = if is_runtime { library_in(&draft.path()) } else { draft.path().join(name) };
        std::fs::copy(library, copy).map_err(cannot("write", folder))?;
    }
    draft.publish()
}
