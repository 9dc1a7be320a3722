//! Packs: folders with a file `pack.pl`, whose libraries are in their subfolder `prolog`.

use std::env;
use std::path::{Path, PathBuf};

use ferrolog_engine::Machine;
use ferrolog_platform::sorting::sort;
use ferrolog_reader::Diagnostic;
use ferrolog_term::{Fallible, Term};

use super::{Folder, FolderKind};
use crate::Loader;
use crate::files::{candidate_paths, normalise};
use crate::reports::report_loading;
use crate::sandbox::refusal;

/// What to do with a pack that has the name of an attached one.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Duplicate {
    /// Leave it out, with a warning.
    #[default]
    Warn,
    /// Leave it out.
    Keep,
    /// Detach the other.
    Replace,
}

/// The options of `pack_attach/2`.
#[derive(Clone, Copy, Default, Debug)]
pub struct PackOptions {
    /// The option `duplicate`.
    pub duplicate: Duplicate,
    /// Whether it is searched before the other packs.
    pub is_first: bool,
}

fn is_pack(folder: &Path) -> bool {
    folder.join("pack.pl").is_file() && folder.join("prolog").is_dir()
}

fn packs_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut packs: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(|path| is_pack(path)).collect();
    sort(&mut packs);
    packs
}

/// The packs in the XDG data folders, the user's first.
fn installed_packs() -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let own = variable("XDG_DATA_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".local/share")));
    let shared = variable("XDG_DATA_DIRS").unwrap_or_else(|| "/usr/local/share:/usr/share".into());
    let folders = own.into_iter().chain(env::split_paths(&shared)).filter(|folder| folder.is_absolute());
    folders.flat_map(|folder| packs_in(&folder.join("swi-prolog/pack"))).collect()
}

impl Loader {
    pub(super) fn add_installed_packs(&mut self) {
        for pack in installed_packs() {
            self.add_pack(&pack, PackOptions::default());
        }
    }

    /// Attaches a pack, or else returns the other of its name that stays.
    fn add_pack(&mut self, pack: &Path, options: PackOptions) -> Option<PathBuf> {
        let (pack, list) = (normalise(pack), &mut self.folders.list);
        let pack_of = |it: &Folder| it.path.parent().filter(|_| it.kind == FolderKind::Pack).map(Path::to_owned);
        let is_namesake = |it: &Folder| pack_of(it).is_some_and(|other| other.file_name() == pack.file_name());
        if let Some(position) = list.iter().position(is_namesake) {
            if options.duplicate != Duplicate::Replace {
                return pack_of(&list[position]).filter(|other| *other != pack);
            }
            list.remove(position);
        }
        let first = list.iter().position(|folder| options.is_first && folder.kind == FolderKind::Pack);
        list.insert(first.unwrap_or(list.len()), Folder::new(pack.join("prolog"), FolderKind::Pack));
        None
    }
}

/// The folders that a specification may stand for.
fn candidate_folders(m: &mut Machine, spec: Term) -> Fallible<Vec<PathBuf>> {
    if Loader::of(m).readable.is_some() || m.serves_requests() {
        return Err(refusal(m, "attach", "pack", spec));
    }
    Loader::of_mut(m).library_folders();
    candidate_paths(m, spec, 0)
}

fn attach(m: &mut Machine, pack: &Path, options: PackOptions) -> Fallible<()> {
    let Some(other) = Loader::of_mut(m).add_pack(pack, options).filter(|_| options.duplicate == Duplicate::Warn) else {
        return Ok(());
    };
    let [pack, other] = [pack, &other].map(|path| path.display().to_string());
    let warning = Diagnostic::warning(format!("the pack {pack} is left out, as {other} is attached"));
    report_loading(m, warning, Loader::of(m).place(), |m| {
        let paths = [m.atom(&other), m.atom(&pack)];
        let duplicate = m.term("duplicate", &paths);
        m.term("pack", &[duplicate])
    })
}

/// `pack_attach/2`.
pub fn attach_pack(m: &mut Machine, spec: Term, options: PackOptions) -> Fallible<()> {
    let folders = candidate_folders(m, spec)?;
    // An executable starts with the packs of its build, which need not be on disk.
    let is_attached = |pack: &PathBuf| Loader::of(m).folder_around(&normalise(pack).join("prolog")).is_some();
    match folders.iter().find(|folder| is_pack(folder)) {
        Some(pack) => attach(m, pack, options),
        None if folders.iter().any(is_attached) => Ok(()),
        None => Err(m.existence_error("pack", spec)),
    }
}

/// `attach_packs/2`.
pub fn attach_packs(m: &mut Machine, spec: Term, options: PackOptions) -> Fallible<()> {
    let folder = candidate_folders(m, spec)?.into_iter().find(|folder| folder.is_dir());
    folder.iter().flat_map(|folder| packs_in(folder)).try_for_each(|pack| attach(m, &pack, options))
}

/// `attach_packs/0`: the installed packs, and those in the folders of the alias `pack`.
pub fn attach_installed_packs(m: &mut Machine) -> Fallible<()> {
    let here = m.atom(".");
    let spec = m.term("pack", &[here]);
    let folders = candidate_folders(m, spec)?;
    let mut packs = installed_packs().into_iter().chain(folders.iter().flat_map(|folder| packs_in(folder)));
    packs.try_for_each(|pack| attach(m, &pack, PackOptions { duplicate: Duplicate::Keep, is_first: false }))
}
