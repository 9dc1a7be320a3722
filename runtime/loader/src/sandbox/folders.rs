//! Whether a path leads into a folder.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Some folders, by their paths without links.
#[derive(Default, Clone)]
pub(crate) struct Folders(Arc<[PathBuf]>);

/// Where a path leads once its links are followed. Its last names need not exist, unless they are links or `..`.
fn destination(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok().filter(|rest| rest.iter().all(|name| name != ".."))?;
    Some(existing.canonicalize().ok()?.join(rest))
}

impl Folders {
    pub(super) fn of<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> io::Result<Folders> {
        let real = |path: &PathBuf| {
            let named = |error: io::Error| io::Error::new(error.kind(), format!("`{}`: {error}", path.display()));
            path.canonicalize().map_err(named)
        };
        Ok(Folders(paths.into_iter().map(real).collect::<io::Result<_>>()?))
    }

    /// Whether both what a path names and what that is a link to are one of the folders, or in one.
    pub(crate) fn contain(&self, path: &Path) -> bool {
        let Some(path) = std::path::absolute(path).ok().filter(|_| !self.0.is_empty()) else { return false };
        let is_inside = |place: &Path| self.0.iter().any(|folder| place.starts_with(folder));
        let Some(target) = destination(&path).filter(|target| is_inside(target)) else { return false };
        // A folder may have been granted by way of a link.
        let may_be_link = path.file_name().is_some() && !self.0.contains(&target);
        !may_be_link || path.parent().and_then(destination).is_some_and(|parent| is_inside(&parent))
    }
}
