//! What the Tab key offers: files after `[` or `consult(`, and predicates elsewhere.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use ferrolog_engine::Machine;
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::package::Library;
use ferrolog_loader::{catalogue, library_exports};
use rustyline::completion::Completer;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

/// What a query starts with when a file comes next.
const BEFORE_FILE: &[&str] = &["[", "consult(", "ensure_loaded(", "use_module("];

/// The names of the predicates that a query can call.
#[derive(Default)]
pub(crate) struct Vocabulary {
    defined: Vec<Box<str>>,
    catalogue: Vec<&'static Library>,
    /// The names that libraries define without being asked to, once any have been needed.
    autoloaded: OnceCell<Vec<Box<str>>>,
}

impl Vocabulary {
    pub(crate) fn learn(&mut self, m: &Machine) {
        let defined = m.database.predicates().filter(|&id| m.database.follow(id).is_some());
        let callable = defined.map(|id| m.database.predicate(id)).filter(|predicate| {
            predicate.module == ModuleId::SYSTEM || !m.database.module(predicate.module).is_library
        });
        self.catalogue = catalogue(m).collect();
        self.defined = callable.map(|predicate| m.atoms.name(predicate.functor.name()).into()).collect();
    }

    fn predicates(&self, start: &str) -> BTreeSet<String> {
        let autoloaded = self.autoloaded.get_or_init(|| {
            let open = self.catalogue.iter().copied().filter(|library| library.autoload);
            open.flat_map(library_exports).map(|(name, _)| name).collect()
        });
        let names = self.defined.iter().chain(autoloaded).filter(|name| name.starts_with(start));
        names.filter(|name| name.chars().all(is_word_part)).map(|name| name.to_string()).collect()
    }
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The folders, and the Prolog files without their extension, whose names in `folder` begin with `start`.
fn files(folder: &str, start: &str) -> BTreeSet<String> {
    let entries = std::fs::read_dir(if folder.is_empty() { "." } else { folder }).into_iter().flatten().flatten();
    let offer = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.'))?;
        if entry.path().is_dir() { Some(name + "/") } else { name.strip_suffix(".pl").map(str::to_owned) }
    };
    entries.filter_map(offer).filter(|name| name.starts_with(start)).collect()
}

impl Completer for Vocabulary {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let before = &line[..cursor];
        let path = BEFORE_FILE.iter().find_map(|opening| before.trim_start().strip_prefix(opening));
        let (start, offers) = match path.filter(|path| !path.contains(['(', ')', ']', ','])) {
            Some(path) => {
                let path = path.trim_start_matches(['\'', '"']);
                let (folder, start) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
                (start, files(folder, start))
            }
            None => match &before[before.trim_end_matches(is_word_part).len()..] {
                "" => ("", BTreeSet::new()),
                start => (start, self.predicates(start)),
            },
        };
        Ok((cursor - start.len(), offers.into_iter().collect()))
    }
}

impl Hinter for Vocabulary {
    type Hint = String;
}

impl Highlighter for Vocabulary {}
impl Validator for Vocabulary {}
impl Helper for Vocabulary {}
