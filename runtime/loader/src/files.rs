//! Finding source files.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ferrolog_engine::database::{FileId, ModuleId};
use ferrolog_engine::{Machine, has_hook};
use ferrolog_io::stream::Encoding;
use ferrolog_io::write::quoted;
use ferrolog_reader::{Source, Span};
use ferrolog_term::{Fallible, Stop, Term, View, names};

use crate::Loader;
use crate::folders::Postponed;
use crate::history::History;
use crate::holdings::Holding;
use crate::image::Terms;
use crate::keeping::Keeping;
use crate::lacks::Lack;
use crate::ownership::Contribution;
use crate::rehearsal::ask;
use crate::sandbox::refusal;

/// The kind of owner that a file has, which decides what other files may do to its predicates.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Standing {
    Ordinary,
    /// A text without a name, which is forgotten once it has no clauses left.
    Nameless,
    /// A rule set, which only the host replaces.
    Set,
    /// Part of a program that has been sealed.
    Sealed,
}

/// A file that has been named. An executable knows its files without their being on disk.
#[derive(Clone)]
pub struct SourceFile {
    /// What messages call it.
    pub name: String,
    /// Its absolute path.
    pub path: PathBuf,
    /// The other paths that have led to it, through links.
    pub(crate) aliases: Vec<PathBuf>,
    /// Its path without links, as that was when the file was found on disk.
    real_path: Option<PathBuf>,
    /// Its text, if that is at hand.
    pub source: Option<Arc<Source>>,
    /// The text that a message has found on disk for a file that an executable carries as terms.
    pub(crate) recovered: OnceLock<Option<Arc<Source>>>,
    /// A hash of the bytes that were read from disk.
    pub(crate) digest: Option<u64>,
    /// Those bytes, if `encoding/1` could make another text of them.
    pub(crate) bytes: Option<Vec<u8>>,
    /// The encoding that was asked for when it was loaded.
    pub(crate) encoding: Option<Encoding>,
    pub(crate) contribution: Contribution,
    /// What it holds, if it is a rule set.
    pub(crate) holdings: rustc_hash::FxHashSet<Holding>,
    /// How it came to be loaded.
    pub history: History,
    /// The module that it declares.
    pub module: Option<ModuleId>,
    /// Whether loading it has begun.
    pub loaded: bool,
    /// The module from which it was last loaded, and whether that imported all its exports.
    pub loaded_into: Option<(ModuleId, bool)>,
    /// Where its contents come from.
    pub keeping: Keeping,
    /// The terms that an executable carries in place of its text.
    pub(crate) terms: Option<Terms>,
    /// Whether it is one of ferrolog's libraries.
    pub is_library: bool,
    /// Whether the host has named it, so that it may be read from any folder.
    pub(crate) is_trusted: bool,
    /// Whether it is one that the program starts from.
    pub is_program: bool,
    /// Whether it is a folder's library that would load foreign code.
    pub(crate) needs_foreign_code: bool,
    pub(crate) lacks: Vec<Lack>,
    pub(crate) postponed: Vec<Postponed>,
    pub(crate) standing: Standing,
    /// How many times it is being read at this moment.
    pub(crate) readers: usize,
    /// The end of the term that was read from it last.
    pub(crate) read_to: usize,
}

impl Default for SourceFile {
    fn default() -> SourceFile {
        SourceFile {
            name: String::new(),
            path: PathBuf::new(),
            aliases: Vec::new(),
            real_path: None,
            source: None,
            recovered: OnceLock::new(),
            digest: None,
            bytes: None,
            encoding: None,
            holdings: Default::default(),
            contribution: Contribution::default(),
            history: History::default(),
            module: None,
            loaded: false,
            loaded_into: None,
            keeping: Keeping::Disk,
            terms: None,
            is_library: false,
            is_trusted: false,
            is_program: false,
            needs_foreign_code: false,
            lacks: Vec::new(),
            postponed: Vec::new(),
            standing: Standing::Ordinary,
            readers: 0,
            read_to: 0,
        }
    }
}

impl SourceFile {
    /// The text of a line, without the layout around it.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        line_span(self.source.as_ref()?, line)
    }
}

pub(crate) fn line_span(source: &Source, line: u32) -> Option<Span> {
    let start = source.line_start(line as usize)?;
    let content = source.text[start..].lines().next()?;
    Some(Span { start: start + content.len() - content.trim_start().len(), end: start + content.trim_end().len() })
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

/// The absolute form of a path, found without looking at the disk.
pub(crate) fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            component => normal.push(component),
        }
    }
    normal
}

/// A path with each extension of source files and with none added, the likeliest first.
pub(crate) fn spellings(path: &Path) -> [PathBuf; 3] {
    let (plain, [usual, long]) = (path.to_owned(), ["pl", "prolog"].map(|it| path.with_added_extension(it)));
    if path.extension().is_some() { [plain, usual, long] } else { [usual, long, plain] }
}

impl Loader {
    /// The file at `path`, which is added to the known ones if need be.
    pub(crate) fn register(&mut self, name: String, path: PathBuf) -> FileId {
        if let Some(&known) = self.by_path.get(&path) {
            return known;
        }
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.files.push(SourceFile::default());
            FileId::at(self.files.len() - 1)
        });
        self.by_path.insert(path.clone(), id);
        *self.file_mut(id) = SourceFile { name, path, ..SourceFile::default() };
        id
    }

    /// Makes another path lead to a file that the executable carries.
    pub(crate) fn add_alias(&mut self, path: PathBuf, file: FileId) {
        self.by_path.insert(path, file);
    }

    /// Gives a file the text that the executable carries for it.
    pub(crate) fn embed(&mut self, id: FileId, text: String, keeping: Keeping) {
        let file = self.file_mut(id);
        (file.source, file.keeping) = (Some(Arc::new(Source::new(file.name.clone(), text))), keeping);
    }

    pub(crate) fn file_mut(&mut self, id: FileId) -> &mut SourceFile {
        self.journal_file(id);
        &mut self.files[id.index()]
    }

    /// Makes `text` the contents of the file at `path`, whatever the disk holds.
    pub fn add_text(&mut self, name: String, path: &Path, text: &str) -> FileId {
        let file = self.register(name, normalise(path));
        self.embed(file, text.to_owned(), Keeping::BuiltIn);
        file
    }

    /// The file that the host names by `path`, with or without its extension, in whatever folder.
    pub fn locate_file(&mut self, path: &Path) -> Option<FileId> {
        let readable = self.readable.take();
        let file = self.find_file(path);
        if let Some(file) = file {
            self.file_mut(file).is_trusted = true;
        }
        self.readable = readable;
        file
    }

    pub(crate) fn find_file(&mut self, path: &Path) -> Option<FileId> {
        self.known_file(path).or_else(|| self.file_on_disk(path))
    }

    pub(crate) fn may_read(&self, path: &Path) -> bool {
        self.readable
            .as_ref()
            .is_none_or(|folders| folders.contain(path) || self.folder_around(&normalise(path)).is_some())
    }

    pub(crate) fn known_file(&self, path: &Path) -> Option<FileId> {
        spellings(path).iter().find_map(|candidate| self.by_path.get(&normalise(candidate)).copied())
    }

    fn file_on_disk(&mut self, path: &Path) -> Option<FileId> {
        let found = spellings(path).into_iter().find(|it| self.may_read(it) && it.exists() && !it.is_dir())?;
        let (path, real_path) = (normalise(&found), found.canonicalize().ok());
        // A link may have been changed since the known file was found.
        let is_same = |file: &SourceFile| {
            real_path.is_some() && file.real_path == real_path && file.path.canonicalize().ok() == real_path
        };
        if let Some(index) = self.files.iter().position(is_same) {
            let known = &mut self.files[index];
            if known.path != path && !known.aliases.contains(&path) {
                known.aliases.push(path);
            }
            return Some(FileId::at(index));
        }
        let here = std::env::current_dir().unwrap_or_default();
        let file = self.register(found.strip_prefix(here).unwrap_or(&found).display().to_string(), path);
        self.file_mut(file).real_path = real_path;
        Some(file)
    }

    /// The file named by the first of `paths` that names one.
    ///
    /// While an executable loads, or where its program spells the name, a file that it carries comes before all others,
    /// and is found also by the path that led to it in the build. A name that is computed later may be the user's
    /// choice, so there the disk comes first.
    pub(crate) fn locate_among(&mut self, paths: &[PathBuf]) -> Option<FileId> {
        let Some(relocation) = &self.relocation else { return paths.iter().find_map(|path| self.find_file(path)) };
        let is_spelt = !self.loads.is_empty() || paths.iter().any(|path| relocation.names.contains(path));
        let in_build = |path: &Path| {
            let here = std::env::current_dir().ok()?;
            let folder = relocation.built_in.join(here.strip_prefix(&relocation.started_in).ok()?);
            self.known_file(&folder.join(path))
        };
        let known = paths.iter().flat_map(|path| [self.known_file(path), in_build(path)]);
        let kept = known.flatten().find(|&file| self.file(file).keeping != Keeping::Disk);
        let Some(kept) = kept.filter(|_| is_spelt) else {
            return paths.iter().find_map(|path| self.find_file(path)).or(kept);
        };
        let SourceFile { keeping, ref path, .. } = *self.file(kept);
        if matches!(keeping, Keeping::BuiltIn | Keeping::Copy) {
            return Some(kept);
        }
        let kept = Some(kept).filter(|_| keeping == Keeping::DataWithCopy || path.exists());
        paths.iter().filter(|path| path.is_relative()).find_map(|path| self.file_on_disk(path)).or(kept)
    }
}

/// The absolute path of a file, as an atom.
pub fn file_atom(m: &mut Machine, file: FileId) -> Term {
    m.heap.atom(&Loader::of(m).file(file).path.display().to_string())
}

/// The path that an atom, a string or `folder/file` spells.
pub(crate) fn path_of(m: &mut Machine, spec: Term) -> Fallible<PathBuf> {
    let (mut segments, mut rest) = (Vec::new(), spec.deref());
    while let Some([folder, last]) = rest.as_struct(names::SLASH).filter(|_| segments.len() < 256) {
        segments.push(last);
        rest = folder.deref();
    }
    let mut path = PathBuf::new();
    for segment in segments.into_iter().chain([rest]).rev() {
        match segment.view() {
            View::Atom(name) => path.push(m.atoms.name(name)),
            View::String(text) => path.push(&*text),
            View::Var(_) => return Err(m.instantiation_error()),
            View::Number(_) | View::Blob(_) | View::Compound(_) => return Err(m.domain_error("source_sink", spec)),
        }
    }
    Ok(path)
}

/// The paths that a specification may stand for: `file`, beside the current file or in the working directory, or
/// `alias(file)`, by way of `file_search_path/2`.
pub(crate) fn candidate_paths(m: &mut Machine, spec: Term, depth: usize) -> Fallible<Vec<PathBuf>> {
    candidate_paths_from(m, spec, Loader::of(m).place().map(|place| place.file), depth)
}

pub(crate) fn candidate_paths_from(
    m: &mut Machine,
    spec: Term,
    from: Option<FileId>,
    depth: usize,
) -> Fallible<Vec<PathBuf>> {
    let Some(alias) = spec.deref().as_compound().filter(|alias| alias.arity() == 1 && depth < 8) else {
        let path = path_of(m, spec)?;
        let folder = from.and_then(|file| Loader::of(m).file(file).path.parent());
        return Ok(folder.map(|folder| folder.join(&path)).into_iter().chain([path]).collect());
    };
    let file = path_of(m, alias.arg(0))?;
    let mut folders = Vec::new();
    for folder in folders_of_alias(m, alias.name().into())? {
        folders.extend(candidate_paths_from(m, folder, from, depth + 1)?);
    }
    Ok(folders.into_iter().map(|folder| folder.join(&file)).collect())
}

/// What `file_search_path/2` gives for an alias. For `library`, the answers of `library_directory/1` come first.
fn folders_of_alias(m: &mut Machine, alias: Term) -> Fallible<Vec<Term>> {
    let folder = m.new_var();
    let is_library = alias == m.atom("library") && has_hook(m, "library_directory", 1);
    let libraries = is_library.then(|| m.term("library_directory", &[folder]));
    let mut folders = Vec::new();
    for lookup in libraries.into_iter().chain([m.term("file_search_path", &[alias, folder])]) {
        if lookup.functor().is_some_and(|functor| m.database.visible(ModuleId::USER, functor).is_some()) {
            let found = m.new_var();
            let goal = m.structure(names::FINDALL, [folder, lookup, found]);
            ask(m, goal, ModuleId::USER)?;
            folders.extend(found.list_prefix().0);
        }
    }
    Ok(folders)
}

/// The search path from the command line as a file of `file_search_path/2`, the first time that it is asked for.
pub(crate) fn search_path_file(m: &mut Machine) -> Option<FileId> {
    let search_path = std::mem::take(&mut Loader::of_mut(m).search_path);
    if search_path.is_empty() {
        return None;
    }
    let mut text = String::new();
    for (alias, folder) in search_path {
        let parts = [m.atom(&alias), m.atom(&normalise(&folder).display().to_string())];
        let clause = m.term("file_search_path", &parts);
        text += &format!("{}.\n", quoted(m, clause));
    }
    let name = "the command line";
    let loader = Loader::of_mut(m);
    let file = loader.register(name.to_owned(), name.into());
    loader.embed(file, text, Keeping::BuiltIn);
    Some(file)
}

/// The file that a specification names, if there is one.
pub fn locate_source(m: &mut Machine, spec: Term) -> Fallible<Option<FileId>> {
    let mut paths = candidate_paths(m, spec, 0)?;
    let extensions = further_extensions(m)?;
    let extended = paths.iter().flat_map(|path| extensions.iter().map(|it| path.with_added_extension(it)));
    paths.extend(extended.collect::<Vec<_>>());
    Ok(Loader::of_mut(m).locate_among(&paths))
}

/// The extensions that the program's `prolog_file_type/2` gives to source files.
fn further_extensions(m: &mut Machine) -> Fallible<Vec<String>> {
    if m.loading_library() || !has_hook(m, "prolog_file_type", 2) {
        return Ok(Vec::new());
    }
    let (extension, kind, found) = (m.new_var(), m.atom("prolog"), m.new_var());
    let lookup = m.term("prolog_file_type", &[extension, kind]);
    let goal = m.structure(names::FINDALL, [extension, lookup, found]);
    ask(m, goal, ModuleId::USER)?;
    let extensions = found.list_prefix().0.filter_map(|extension| m.text_of(extension));
    Ok(extensions.filter(|extension| !extension.contains('/')).collect())
}

pub(crate) fn find_source(m: &mut Machine, spec: Term) -> Fallible<FileId> {
    locate_source(m, spec)?.ok_or_else(|| missing_source(m, spec))
}

/// The error for a file that has not been found, which may be because a sandbox hides it.
pub(crate) fn missing_source(m: &mut Machine, spec: Term) -> Stop {
    let paths = if Loader::of(m).readable.is_some() { candidate_paths(m, spec, 0) } else { Ok(Vec::new()) };
    match paths.is_ok_and(|paths| paths.iter().any(|path| !Loader::of(m).may_read(path))) {
        true => refusal(m, "read", "source_sink", spec),
        false => m.existence_error("source_sink", spec),
    }
}
