//! Finding the library folder of an installed SWI-Prolog without running it, so that an error can suggest the folder.

use std::env;
use std::path::{Path, PathBuf};

use super::{Folder, FolderKind};
use crate::Loader;

/// Where its home may be, from a folder above its executable.
const HOMES: &[&str] = &["", "lib/swipl", "lib/swi-prolog"];

pub(crate) fn installation(loader: &Loader) -> Option<&Folder> {
    let find = || find_library().map(|path| Folder::new(path, FolderKind::System));
    if loader.may_look_around() { loader.folders.installation.get_or_init(find).as_ref() } else { None }
}

fn find_library() -> Option<PathBuf> {
    let library_of = |home: &Path| Some(home.join("library")).filter(|library| library.join("INDEX.pl").is_file());
    env::var_os("SWI_HOME_DIR").and_then(|home| library_of(home.as_ref())).or_else(|| {
        let path = env::var_os("PATH")?;
        let executable = env::split_paths(&path).find_map(|folder| folder.join("swipl").canonicalize().ok())?;
        let above = executable.ancestors().skip(1).take(3);
        above.flat_map(|folder| HOMES.iter().map(|home| folder.join(home))).find_map(|home| library_of(&home))
    })
}
