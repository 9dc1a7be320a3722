//! Finding source files and fetching their text.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ferrolog_reader::{Source, Span, decode_source};

use super::{FileId, Keeping, Loader};
use crate::database::ModuleId;
use crate::native::image::Terms;
use crate::term::{View, names};
use crate::{Fallible, Machine, Term};

/// A file that has been named. An executable knows its files without their being on disk.
pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    /// Its absolute path.
    pub path: PathBuf,
    /// Its text, if that is at hand.
    pub source: Option<Arc<Source>>,
    /// The module that it declares.
    pub module: Option<ModuleId>,
    /// Whether loading it has begun.
    pub loaded: bool,
    /// The module from which it was last loaded.
    pub(super) loaded_into: Option<ModuleId>,
    /// Where its contents come from.
    pub keeping: Keeping,
    /// The terms that an executable carries in place of its text.
    pub(crate) terms: Option<Terms>,
    /// Whether it is one of ferrolog's libraries.
    pub is_library: bool,
    /// How many times it is being read at this moment.
    pub(super) readers: usize,
    /// The end of the term that was read from it last.
    pub(super) read_to: usize,
}

impl SourceFile {
    /// Whether the disk holds another text than the one that was read.
    fn has_changed(&self) -> bool {
        let text = || decode_source(&std::fs::read(&self.path).ok()?).ok();
        self.keeping != Keeping::BuiltIn
            && self.source.as_ref().is_some_and(|old| text().is_some_and(|text| text != old.text))
    }

    /// The text of a line, without the layout around it.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let source = self.source.as_ref()?;
        let start = source.line_start(line as usize)?;
        let content = source.text[start..].lines().next()?;
        Some(Span { start: start + content.len() - content.trim_start().len(), end: start + content.trim_end().len() })
    }
}

/// What an executable needs to find the files that it carries by the relative paths that led to them in its build.
pub(crate) struct Relocation {
    /// The working directory of the build.
    pub(crate) built_in: PathBuf,
    /// The working directory in which the executable started, which stands for that.
    pub(crate) started_in: PathBuf,
    /// The names by which the program's clauses load such files.
    pub(crate) names: Vec<PathBuf>,
}

/// Whether to load a file that has been loaded before.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reload {
    /// As `consult/1` does.
    Always,
    /// If its text has changed, as `make/0` does.
    IfChanged,
    /// As `ensure_loaded/1` does.
    Never,
}

/// The absolute form of a path, found without looking at the disk.
pub(super) fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            component => normal.push(component),
        }
    }
    normal
}

/// A path with and without the extension `.pl`, the likelier first.
pub(super) fn spellings(path: &Path) -> [PathBuf; 2] {
    let (plain, extended) = (path.to_owned(), path.with_added_extension("pl"));
    if path.extension().is_some() { [plain, extended] } else { [extended, plain] }
}

impl Loader {
    /// The file at `path`, which is added to the known ones if need be.
    pub(crate) fn register(&mut self, name: String, path: PathBuf) -> FileId {
        *self.by_path.entry(path.clone()).or_insert_with(|| {
            self.files.push(SourceFile {
                name,
                path,
                source: None,
                module: None,
                loaded: false,
                loaded_into: None,
                keeping: Keeping::Disk,
                terms: None,
                is_library: false,
                readers: 0,
                read_to: 0,
            });
            FileId(self.files.len() as u32 - 1)
        })
    }

    /// Gives a file the text that the executable carries for it.
    pub(crate) fn embed(&mut self, id: FileId, text: String, keeping: Keeping) {
        let file = self.file_mut(id);
        (file.source, file.keeping) = (Some(Arc::new(Source::new(file.name.clone(), text))), keeping);
    }

    pub(crate) fn file_mut(&mut self, id: FileId) -> &mut SourceFile {
        &mut self.files[id.0 as usize]
    }

    /// Makes `text` the contents of the file at `path`, whatever the disk holds.
    pub fn add_text(&mut self, name: String, path: &Path, text: &str) -> FileId {
        let file = self.register(name, normalise(path));
        self.embed(file, text.to_owned(), Keeping::BuiltIn);
        file
    }

    /// The file that `path` names, with or without the extension `.pl`.
    pub fn locate_file(&mut self, path: &Path) -> Option<FileId> {
        self.known_file(path).or_else(|| self.file_on_disk(path))
    }

    fn known_file(&self, path: &Path) -> Option<FileId> {
        spellings(path).iter().find_map(|candidate| self.by_path.get(&normalise(candidate)).copied())
    }

    fn file_on_disk(&mut self, path: &Path) -> Option<FileId> {
        let found = spellings(path).into_iter().find(|candidate| candidate.exists() && !candidate.is_dir())?;
        let here = std::env::current_dir().unwrap_or_default();
        Some(self.register(found.strip_prefix(here).unwrap_or(&found).display().to_string(), normalise(&found)))
    }

    /// The file that the first of `paths` to name any names.
    ///
    /// While an executable loads, or where its program spells the name, a file that it carries comes before all others,
    /// and is found also by the path that led to it in the build. A name that is computed later may be the user's
    /// choice, so there the disk comes first.
    pub(crate) fn locate_among(&mut self, paths: &[PathBuf]) -> Option<FileId> {
        let Some(relocation) = &self.relocation else { return paths.iter().find_map(|path| self.locate_file(path)) };
        let is_spelt = !self.loads.is_empty() || paths.iter().any(|path| relocation.names.contains(path));
        let in_build = |path: &Path| {
            let here = std::env::current_dir().ok()?;
            let folder = relocation.built_in.join(here.strip_prefix(&relocation.started_in).ok()?);
            self.known_file(&folder.join(path))
        };
        let known = paths.iter().flat_map(|path| [self.known_file(path), in_build(path)]);
        let kept = known.flatten().find(|&file| self.file(file).keeping != Keeping::Disk);
        let Some(kept) = kept.filter(|_| is_spelt) else {
            return paths.iter().find_map(|path| self.locate_file(path)).or(kept);
        };
        let SourceFile { keeping, ref path, .. } = *self.file(kept);
        if matches!(keeping, Keeping::BuiltIn | Keeping::Copy) {
            return Some(kept);
        }
        let kept = Some(kept).filter(|_| keeping == Keeping::DataWithCopy || path.exists());
        paths.iter().filter(|path| path.is_relative()).find_map(|path| self.file_on_disk(path)).or(kept)
    }
}

impl Machine {
    /// The absolute path of a file, as an atom.
    pub fn file_atom(&mut self, file: FileId) -> Term {
        self.atom(&self.loader.file(file).path.display().to_string())
    }

    /// The path that an atom, a string or `folder/file` spells.
    pub(super) fn path_of(&mut self, spec: Term) -> Fallible<PathBuf> {
        let (mut segments, mut rest) = (Vec::new(), spec.deref());
        while let Some([folder, last]) = rest.as_struct(names::SLASH).filter(|_| segments.len() < 256) {
            segments.push(last);
            rest = folder.deref();
        }
        let mut path = PathBuf::new();
        for segment in segments.into_iter().chain([rest]).rev() {
            match segment.view() {
                View::Atom(name) => path.push(self.atoms.name(name)),
                View::String(text) => path.push(text),
                View::Var(_) => return Err(self.instantiation_error()),
                View::Number(_) | View::Compound(_) => return Err(self.domain_error("source_sink", spec)),
            }
        }
        Ok(path)
    }

    /// The paths that a specification may stand for: `file`, beside the current file or in the working directory, or
    /// `alias(file)`, by way of `file_search_path/2`.
    pub(crate) fn candidate_paths(&mut self, spec: Term, depth: usize) -> Fallible<Vec<PathBuf>> {
        self.candidate_paths_from(spec, self.loader.place().map(|place| place.file), depth)
    }

    pub(super) fn candidate_paths_from(
        &mut self,
        spec: Term,
        from: Option<FileId>,
        depth: usize,
    ) -> Fallible<Vec<PathBuf>> {
        let Some(alias) = spec.deref().as_compound().filter(|alias| alias.arity() == 1 && depth < 8) else {
            let path = self.path_of(spec)?;
            let folder = from.and_then(|file| self.loader.file(file).path.parent());
            return Ok(folder.map(|folder| folder.join(&path)).into_iter().chain([path]).collect());
        };
        let file = self.path_of(alias.arg(0))?;
        let mut folders = Vec::new();
        let (folder, found) = (self.new_var(), self.new_var());
        let lookup = self.term("file_search_path", &[alias.name().into(), folder]);
        if lookup.functor().is_some_and(|functor| self.database.visible(ModuleId::USER, functor).is_some()) {
            let goal = self.structure(names::FINDALL, [folder, lookup, found]);
            self.ask(goal, ModuleId::USER)?;
            for folder in found.list_prefix().0 {
                folders.extend(self.candidate_paths_from(folder, from, depth + 1)?);
            }
        }
        Ok(folders.into_iter().map(|folder| folder.join(&file)).collect())
    }

    /// The search path from the command line as a file of `file_search_path/2`, the first time that it is asked for.
    pub(super) fn search_path_file(&mut self) -> Option<FileId> {
        let search_path = std::mem::take(&mut self.loader.search_path);
        if search_path.is_empty() {
            return None;
        }
        let mut text = String::new();
        for (alias, folder) in search_path {
            let parts = [self.atom(&alias), self.atom(&normalise(&folder).display().to_string())];
            let clause = self.term("file_search_path", &parts);
            text += &format!("{}.\n", self.quoted(clause));
        }
        let name = "the command line";
        let file = self.loader.register(name.to_owned(), name.into());
        self.loader.embed(file, text, Keeping::BuiltIn);
        Some(file)
    }

    /// `make/0`: loads again each file that has changed since it was loaded.
    pub(crate) fn reload_changed(&mut self) -> Fallible<()> {
        let changed = self.loader.files().filter(|(_, file)| file.has_changed());
        let changed = changed.filter_map(|(id, file)| Some((id, file.loaded_into?)));
        changed.collect::<Vec<_>>().into_iter().try_for_each(|(id, into)| self.load_file(id, into, Reload::Always))
    }

    /// The file that a specification names, if there is one.
    pub fn locate_source(&mut self, spec: Term) -> Fallible<Option<FileId>> {
        let paths = self.candidate_paths(spec, 0)?;
        Ok(self.loader.locate_among(&paths))
    }

    pub(super) fn find_source(&mut self, spec: Term) -> Fallible<FileId> {
        self.locate_source(spec)?.ok_or_else(|| self.existence_error("source_sink", spec))
    }

    /// Reads a file's text from disk, unless the executable carries it.
    pub(super) fn fetch(&mut self, id: FileId) -> Fallible<()> {
        let file = &mut self.loader.files[id.0 as usize];
        let has_copy = matches!(file.keeping, Keeping::Copy | Keeping::DataWithCopy);
        if file.keeping == Keeping::BuiltIn || has_copy && !file.path.exists() {
            return Ok(());
        }
        let bytes = std::fs::read(&file.path).map_err(|error| error.to_string());
        match bytes.and_then(|bytes| decode_source(&bytes).map_err(|error| error.to_string())) {
            Ok(text) => file.source = Some(Arc::new(Source::new(file.name.clone(), text))),
            Err(reason) => {
                let name = file.name.clone();
                let name = self.atom(&name);
                let error = self.permission_error("open", "source_sink", name);
                return Err(self.with_reason(error, &reason));
            }
        }
        Ok(())
    }

    /// Loads a file into `module`, or into its own if it declares one.
    pub fn load_file(&mut self, file: FileId, module: ModuleId, reload: Reload) -> Fallible<()> {
        let known = self.loader.file(file);
        let is_current = || match reload {
            Reload::Always => false,
            Reload::IfChanged => !known.has_changed(),
            Reload::Never => true,
        };
        if known.loaded && (known.readers > 0 || is_current()) {
            return Ok(());
        }
        self.fetch(file)?;
        self.load_source(file, module)
    }
}
