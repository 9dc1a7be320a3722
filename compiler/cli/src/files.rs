//! Writing files so that nobody sees half of one, and saying which file an error is about.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use ferrolog_runtime::reader::Diagnostic;
use tempfile::TempDir;

use crate::Result;

/// What the names of temporary folders start with.
pub(crate) const TEMPORARY: &str = ".ferrolog-";

/// Makes the message `cannot VERB PATH: reason` of an error.
pub fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Diagnostic {
    move |error| {
        let reason = error.to_string();
        let reason = reason.split(" (os error").next().unwrap_or_default();
        Diagnostic::error(format!("cannot {verb} `{}`: {reason}", path.display()))
    }
}

/// Writes a file and the folders that lead to it. One that has these contents already keeps its date.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if std::fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    std::fs::create_dir_all(parent(path)).and_then(|()| std::fs::write(path, contents)).map_err(cannot("write", path))
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Waits until no other process holds the lock file at `path`, and holds it until the result is dropped.
pub(crate) fn lock(path: &Path, on_wait: impl FnOnce()) -> Result<File> {
    let file = File::create(path).map_err(cannot("write", path))?;
    if file.try_lock().is_err() {
        on_wait();
        file.lock().map_err(cannot("lock", path))?;
    }
    Ok(file)
}

/// The size of a file, or of all that is in a folder.
pub(crate) fn size(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => entries(path).map(|entry| size(&entry)).sum(),
        metadata => metadata.map_or(0, |metadata| metadata.len()),
    }
}

/// What is in a folder, if anything.
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// A file or folder that is made under a temporary name beside its place, and then moved there in one step.
pub struct Draft {
    folder: TempDir,
    destination: PathBuf,
}

impl Draft {
    /// Begins a draft, which fails if `destination` could not be written.
    pub fn new(destination: &Path) -> Result<Draft> {
        let folder = tempfile::Builder::new().prefix(TEMPORARY).tempdir_in(parent(destination));
        Ok(Draft { folder: folder.map_err(cannot("write", destination))?, destination: destination.to_owned() })
    }

    /// Where to make it.
    pub fn path(&self) -> PathBuf {
        self.folder.path().join("draft")
    }

    /// Moves it to its place.
    pub fn publish(self) -> Result<()> {
        std::fs::rename(self.path(), &self.destination).map_err(cannot("write", &self.destination))
    }
}

/// Replaces the file at `destination` with an executable, unless that fails. Its permissions are those that the umask allows.
pub fn write_executable(destination: &Path, bytes: &[u8]) -> Result<()> {
    replace(destination, |draft| File::options().write(true).create_new(true).mode(0o777).open(draft)?.write_all(bytes))
}

/// Replaces the file at `destination` with one that `make` writes, unless that fails.
pub fn replace(destination: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    let draft = Draft::new(destination)?;
    make(&draft.path()).map_err(cannot("write", destination))?;
    draft.publish()
}
