//! Folders of Prolog libraries that are searched after ferrolog's own: those of `--library`, and those of packs.
//!
//! Their files are ordinary source files, which a build compiles and carries. They differ from the program's own only
//! in that they are not warned about, and that their directives do not count as starting the program.

mod autoloading;
mod index;
mod installation;
mod packs;

use std::cell::OnceCell;
use std::path::{Component, Path, PathBuf};

use ferrolog_engine::database::{FileId, ModuleId};
use ferrolog_engine::{Machine, absent};
use ferrolog_term::Fallible;

pub(crate) use self::autoloading::{Postponed, autoload_for_build, import_everywhere, postpone};
pub use self::autoloading::{autoload_from_folder, is_in_folder_index};
use self::index::Index;
pub(crate) use self::index::Key;
pub(crate) use self::installation::installation;
pub use self::packs::{Duplicate, PackOptions, attach_installed_packs, attach_pack, attach_packs};
use crate::Loader;
use crate::files::{normalise, spellings};
use crate::modules::is_own_library;
use crate::request::{LoadOptions, load_file};

/// The subfolders of a library folder in which SWI-Prolog also looks.
const SUBFOLDERS: &[&str] = &["", "clp"];

/// A folder of libraries.
pub(crate) struct Folder {
    /// Its absolute path.
    pub(crate) path: PathBuf,
    pub(crate) kind: FolderKind,
    index: OnceCell<Index>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum FolderKind {
    Plain,
    /// That of a SWI-Prolog installation. Its modules see neither the predicates nor the operators of `user`.
    System,
    /// The folder `prolog` of a pack.
    Pack,
}

impl Folder {
    pub(crate) fn new(path: PathBuf, kind: FolderKind) -> Folder {
        Folder { path, kind, index: OnceCell::new() }
    }

    /// The name of the library that exports a predicate, by the folder's autoload index.
    pub(crate) fn exporter(&self, predicate: &Key) -> Option<&str> {
        self.index.get_or_init(|| Index::of(&self.path)).exporter(predicate)
    }

    /// The paths that `library(name)` may have here, without an extension. None leads out of the folder.
    fn paths(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let stays_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        SUBFOLDERS.iter().filter(move |_| stays_inside).map(move |subfolder| self.path.join(subfolder).join(name))
    }

    /// Whether `library(name)` is here on disk.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.paths(name).flat_map(|path| spellings(&path)).any(|path| path.is_file())
    }
}

/// The loader's library folders.
#[derive(Default)]
pub(crate) struct LibraryFolders {
    /// In the order in which they are searched.
    pub(crate) list: Vec<Folder>,
    has_sought_packs: bool,
    /// The folder of an installed SWI-Prolog, once it has been looked for. It is only named in messages.
    installation: OnceCell<Option<Folder>>,
}

impl Loader {
    /// Adds a folder to those that are searched after ferrolog's own libraries.
    pub fn add_library_folder(&mut self, path: &Path) -> std::io::Result<()> {
        std::fs::read_dir(path)?;
        let kind = if path.join("../boot.prc").is_file() { FolderKind::System } else { FolderKind::Plain };
        self.folders.list.push(Folder::new(normalise(path), kind));
        Ok(())
    }

    /// The folders to search. The installed packs are added when they are first needed.
    pub(crate) fn library_folders(&mut self) -> &[Folder] {
        if !std::mem::replace(&mut self.folders.has_sought_packs, true) && self.may_look_around() {
            self.add_installed_packs();
        }
        &self.folders.list
    }

    /// Whether the loader may look for what is installed, which neither a sandbox nor an executable does unasked.
    fn may_look_around(&self) -> bool {
        self.readable.is_none() && self.relocation.is_none()
    }

    /// The file of `library(name)` in the first folder that has one.
    pub(crate) fn locate_in_folders(&mut self, name: &str) -> Option<FileId> {
        let paths: Vec<PathBuf> = self.library_folders().iter().flat_map(|folder| folder.paths(name)).collect();
        let carried = paths.iter().filter(|_| self.relocation.is_some()).find_map(|path| self.known_file(path));
        carried.or_else(|| paths.iter().find_map(|path| self.find_file(path)))
    }

    /// The folder that an absolute path is in.
    pub(crate) fn folder_around(&self, path: &Path) -> Option<&Folder> {
        self.folders.list.iter().find(|folder| path.starts_with(&folder.path))
    }

    /// The kind of the library folder that a file is in. A file that the host names is the program's, wherever it is.
    pub(crate) fn folder_kind(&self, file: FileId) -> Option<FolderKind> {
        let file = self.file(file);
        self.folder_around(&file.path).filter(|_| !file.is_program).map(|folder| folder.kind)
    }

    /// The library folder that a file is in.
    pub fn library_folder_of(&self, file: FileId) -> Option<&Path> {
        self.folder_kind(file).and_then(|_| Some(&*self.folder_around(&self.file(file).path)?.path))
    }

    /// Whether the file being loaded is in a library folder.
    pub(crate) fn is_loading_from_folder(&self) -> bool {
        self.current_file().is_some_and(|file| self.folder_kind(file).is_some())
    }

    /// The name as a library of a file in SWI-Prolog's folder, whose files also load each other by relative paths.
    pub(crate) fn system_library_name(&self, file: FileId) -> Option<String> {
        let path = &self.file(file).path;
        let folder = self.folder_around(path).filter(|folder| folder.kind == FolderKind::System)?;
        Some(path.strip_prefix(&folder.path).ok()?.with_extension("").display().to_string())
    }
}

/// The paths that a file of `library(name)` may have in the library folders. There are none if ferrolog has its own
/// library of that name, or lacks it on purpose, as no folder is searched for those.
pub fn paths_in_folders(m: &mut Machine, name: &str) -> Vec<PathBuf> {
    let library = Path::new(name).with_extension("").display().to_string();
    if is_own_library(m, &library) || absent::of_library(&library).is_some() {
        return Vec::new();
    }
    Loader::of_mut(m).library_folders().iter().flat_map(|folder| folder.paths(name)).collect()
}

/// Loads a file of a library folder.
pub(crate) fn load_from_folder(m: &mut Machine, file: FileId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
    let loader = Loader::of(m);
    let (progress, is_outermost) = ((loader.started, loader.ran_goals), !loader.is_loading_from_folder());
    let mut loaded = load_file(m, file, into, options);
    if is_outermost {
        loaded = loaded.and_then(|()| autoloading::import_carried(m));
    }
    let loader = Loader::of_mut(m);
    (loader.started, loader.ran_goals) = progress;
    loaded
}
