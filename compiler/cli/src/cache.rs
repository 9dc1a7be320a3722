//! The folder in which compiled runtimes and programs are kept between runs.
//!
//! An entry is named by a hash of all that it was made from, appears by one rename, and never changes. So readers
//! take no lock, and a build that is interrupted leaves nothing that a later one could mistake for a result. Only a
//! layout is ever replaced, and any layout gives a right program. Each file ends in a checksum, since a program that a
//! crash has emptied would run as a shell script and succeed.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use ferrolog_runtime::reader::Diagnostic;
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;
use crate::files::{self, cannot};
use crate::packed::Packed;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// How long an entry may go unused before it is removed.
const LIFETIME: Duration = DAY.saturating_mul(30);
/// The most bytes on the shelf of programs, and on that of parts. Every edit adds to both.
const CAPACITY: u64 = 1 << 30;
/// How long an entry is safe from removal after it was used, as the process that used it may be about to run it.
const GRACE: Duration = Duration::from_secs(60);

/// The compiled runtimes.
pub(crate) const RUNTIMES: &str = "runtimes";
/// The compiled programs.
const PROGRAMS: &str = "programs";
/// The compiled parts of programs.
pub(crate) const PARTS: &str = "parts";
/// The layout of the last build of each program.
pub(crate) const LAYOUTS: &str = "layouts";
/// Cargo's working folders, one for each toolchain.
pub(crate) const WORKSPACES: &str = "cargo";
const SHELVES: [&str; 5] = [RUNTIMES, PROGRAMS, PARTS, LAYOUTS, WORKSPACES];

const HINT: &str = "set XDG_CACHE_HOME to a folder that can be written";

/// The cache.
#[derive(Clone)]
pub struct Cache {
    root: PathBuf,
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute())
}

fn is_older(path: &Path, age: Duration) -> bool {
    path.metadata().and_then(|metadata| metadata.modified()).is_ok_and(|time| time.elapsed().is_ok_and(|is| is > age))
}

fn remove(path: &Path) -> std::io::Result<()> {
    if path.is_dir() { std::fs::remove_dir_all(path) } else { std::fs::remove_file(path) }
}

/// The name for what is made from `inputs`.
pub(crate) fn name(inputs: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// The contents of an entry, if that is there and whole.
pub fn fetch(entry: &Path) -> Option<Vec<u8>> {
    let mut bytes = std::fs::read(entry).ok()?;
    let (contents, checksum) = bytes.split_last_chunk()?;
    let length = (xxh3_64(contents).to_le_bytes() == *checksum).then_some(contents.len())?;
    bytes.truncate(length);
    Some(bytes)
}

/// Puts `contents` in an entry, from where an executable can be run too.
pub fn store(entry: &Path, contents: &[u8]) -> Result<()> {
    files::replace(entry, |draft| {
        std::fs::write(draft, [contents, &xxh3_64(contents).to_le_bytes()].concat())?;
        std::fs::set_permissions(draft, std::fs::Permissions::from_mode(0o700))
    })
}

impl Cache {
    /// The user's cache: `ferrolog` in `XDG_CACHE_HOME`, or in the platform's place for caches.
    pub fn of_user() -> Result<Cache> {
        let platforms = || match std::env::consts::OS {
            "windows" => variable("LOCALAPPDATA"),
            "macos" => Some(std::env::home_dir()?.join("Library/Caches")),
            _ => Some(std::env::home_dir()?.join(".cache")),
        };
        let caches = variable("XDG_CACHE_HOME").or_else(platforms).and_then(|path| std::path::absolute(path).ok());
        let caches = caches.ok_or_else(|| Diagnostic::error("there is no folder for a cache").with_hint(HINT));
        caches.map(|caches| Cache::within(&caches))
    }

    /// The cache that `XDG_CACHE_HOME` would give if it were `caches`.
    pub fn within(caches: &Path) -> Cache {
        Cache { root: caches.join("ferrolog") }
    }

    /// Its folder, which may not exist yet.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The place of the executable that is made from `program` with `options`.
    ///
    /// The key holds the loaded program, so it covers every file that is included or loaded. It also holds the size
    /// and date of ferrolog itself, which stand for the compiler and the runtime.
    pub fn program(&self, program: &Packed, options: impl Hash) -> Result<PathBuf> {
        let own = std::env::current_exe().and_then(std::fs::metadata).and_then(|own| Ok((own.len(), own.modified()?)));
        let own = own.map_err(cannot("find", Path::new("ferrolog")))?;
        Ok(self.entry(PROGRAMS, (own, program, options))?.with_extension(std::env::consts::EXE_EXTENSION))
    }

    /// The place on a shelf for what is made from `inputs`. If it is there, it now counts as used.
    pub(crate) fn entry(&self, shelf: &str, inputs: impl Hash) -> Result<PathBuf> {
        let shelf = self.root.join(shelf);
        std::fs::create_dir_all(&shelf).map_err(|error| cannot("create", &shelf)(error).with_hint(HINT))?;
        let entry = shelf.join(name(inputs));
        // At worst, an entry that cannot be marked is made again in a month.
        let _ = File::open(&entry).and_then(|entry| entry.set_modified(SystemTime::now()));
        Ok(entry)
    }

    /// Keeps other processes from building a runtime or clearing the cache until the result is dropped.
    pub(crate) fn lock(&self, on_wait: impl FnOnce()) -> Result<File> {
        files::lock(&self.root.join("lock"), on_wait)
    }

    /// Removes what has long been unused, what interrupted builds have left, and what a shelf has no room for.
    pub fn tidy(&self) {
        for entry in SHELVES.iter().flat_map(|shelf| files::entries(&self.root.join(shelf))) {
            let is_draft = entry.file_name().is_some_and(|name| name.to_string_lossy().starts_with(files::TEMPORARY));
            if is_older(&entry, if is_draft { DAY } else { LIFETIME }) {
                // What cannot be removed does no harm.
                let _ = self.discard(&entry);
            }
        }
        [PROGRAMS, PARTS].into_iter().for_each(|shelf| self.make_room(shelf));
    }

    /// Keeps as many of the files on a shelf as fit, the most recently used first.
    fn make_room(&self, shelf: &str) {
        let describe = |entry: PathBuf| {
            let metadata = entry.metadata().ok().filter(|metadata| metadata.is_file())?;
            Some((metadata.modified().ok()?, metadata.len(), entry))
        };
        let mut entries: Vec<_> = files::entries(&self.root.join(shelf)).filter_map(describe).collect();
        entries.sort();
        let mut total = 0;
        for (_, size, entry) in entries.into_iter().rev() {
            total += size;
            if total > CAPACITY && is_older(&entry, GRACE) {
                let _ = std::fs::remove_file(entry);
            }
        }
    }

    /// Moves an entry out of sight before removing it, so that it is never seen in part.
    fn discard(&self, entry: &Path) -> Result<()> {
        let bin = files::Draft::new(entry)?;
        std::fs::rename(entry, bin.path()).and_then(|()| remove(&bin.path())).map_err(cannot("remove", entry))
    }

    /// The name of each shelf, with its number of entries and of bytes.
    pub fn usage(&self) -> impl Iterator<Item = (&'static str, usize, u64)> {
        let usage = |name| (name, files::entries(&self.root.join(name)).count(), files::size(&self.root.join(name)));
        SHELVES.into_iter().map(usage)
    }

    /// Removes every entry, once no runtime is being built.
    pub fn clear(&self) -> Result<()> {
        let _lock = self.root.exists().then(|| self.lock(|| ())).transpose()?;
        let shelves = SHELVES.iter().map(|shelf| self.root.join(shelf));
        shelves.filter(|shelf| shelf.exists()).try_for_each(|shelf| self.discard(&shelf))
    }
}
