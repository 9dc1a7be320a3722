//! The loader's part in a savepoint, and forgetting the files that nothing refers to.

use std::collections::VecDeque;
use std::path::PathBuf;

use ferrolog_engine::database::{Clause, Database, FileId, ModuleId, PredicateId};
use ferrolog_engine::machine::{Extension, Footprint, HeldNames, SavepointEvent};
use ferrolog_term::AtomMarks;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Loader;
use crate::directives::Deferred;
use crate::files::{SourceFile, Standing};
use crate::holdings::Holding;

/// What was there before the first change since a savepoint. A file that has been registered since was blank.
#[derive(Default)]
pub(crate) struct Journal {
    files: FxHashMap<FileId, SourceFile>,
    at_halt: Option<VecDeque<Deferred>>,
}

impl Journal {
    pub(crate) fn at_halt(&self) -> impl Iterator<Item = &Deferred> {
        self.at_halt.iter().flatten()
    }
}

impl SourceFile {
    fn is_blank(&self) -> bool {
        self.path.as_os_str().is_empty()
    }
}

impl Extension for Loader {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.keep_goal_atoms(marks);
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }

    fn on_savepoint(&mut self, event: SavepointEvent) -> std::io::Result<()> {
        match event {
            SavepointEvent::Set => self.journals.push(Journal::default()),
            SavepointEvent::Restore => self.undo_journal(),
            SavepointEvent::Release => self.close_journal(),
        }
        Ok(())
    }

    fn footprint(&self) -> Footprint {
        // The texts of the files do not count.
        let files = self.files.len() - self.vacant.len();
        Footprint { program_space: 2 * files * size_of::<SourceFile>(), names: files, ..Footprint::default() }
    }

    fn sweep_names(&mut self, database: &Database, held: &mut HeldNames) {
        self.sweep_files(database.lasting_clauses());
        held.predicates.extend(self.predicates());
        held.modules.extend(self.modules());
    }
}

impl Loader {
    /// Keeps the changes of the newest journal, which the one before it takes over.
    pub(crate) fn close_journal(&mut self) {
        let inner = self.journals.pop().expect("a journal is open");
        if let Some(outer) = self.journals.last_mut() {
            inner.files.into_iter().for_each(|(id, old)| _ = outer.files.entry(id).or_insert(old));
            outer.at_halt = outer.at_halt.take().or(inner.at_halt);
        }
    }

    /// Undoes the changes in the newest journal, which stays open.
    #[inline]
    pub(crate) fn undo_journal(&mut self) {
        if let Some(journal) = self.journals.last_mut().filter(|it| !it.files.is_empty() || it.at_halt.is_some()) {
            let Journal { files, at_halt } = std::mem::take(journal);
            if let Some(goals) = at_halt {
                self.at_halt = goals;
            }
            self.replace_files(files);
        }
    }

    fn replace_files(&mut self, files: FxHashMap<FileId, SourceFile>) {
        files.keys().for_each(|id| _ = self.by_path.remove(&self.files[id.index()].path));
        self.vacant.retain(|id| !files.contains_key(id));
        for (id, file) in files {
            if file.is_blank() {
                self.vacant.push(id);
            } else {
                self.by_path.insert(file.path.clone(), id);
            }
            self.files[id.index()] = file;
        }
    }

    pub(crate) fn journal_file(&mut self, id: FileId) {
        let file = &self.files[id.index()];
        if let Some(journal) = self.journals.last_mut().filter(|_| !file.is_library) {
            journal.files.entry(id).or_insert_with(|| file.clone());
        }
    }

    pub(crate) fn at_halt_mut(&mut self) -> &mut VecDeque<Deferred> {
        if let Some(journal) = self.journals.last_mut() {
            journal.at_halt.get_or_insert_with(|| self.at_halt.clone());
        }
        &mut self.at_halt
    }

    /// A file for one of ferrolog's libraries. No path leads to it, and no savepoint takes it back.
    pub(crate) fn register_library(&mut self, name: String) -> FileId {
        let mut file = SourceFile::default();
        (file.path, file.name, file.is_library) = (PathBuf::from(&name), name, true);
        self.files.push(file);
        FileId::at(self.files.len() - 1)
    }

    /// Frees the place of a file that has no clauses.
    pub(crate) fn forget_file(&mut self, id: FileId) {
        self.journal_file(id);
        self.replace_files(FxHashMap::from_iter([(id, SourceFile::default())]));
    }

    /// Forgets the texts without names of which no clause is left.
    pub(crate) fn sweep_files<'a>(&mut self, clauses: impl Iterator<Item = &'a Clause>) {
        let owners: FxHashSet<FileId> = clauses.filter_map(|clause| clause.owner).collect();
        let is_dead = |id: FileId, file: &SourceFile| {
            file.standing == Standing::Nameless && file.module.is_none() && !owners.contains(&id)
        };
        let dead: Vec<FileId> = self.files().filter(|&(id, file)| is_dead(id, file)).map(|(id, _)| id).collect();
        dead.iter().for_each(|&id| self.journal_file(id));
        self.replace_files(dead.into_iter().map(|id| (id, SourceFile::default())).collect());
    }

    /// The modules that files and the goals of `at_halt/1` name, now or at a savepoint.
    pub(crate) fn modules(&self) -> impl Iterator<Item = ModuleId> {
        let goals = self.at_halt.iter().chain(self.journals.iter().flat_map(Journal::at_halt));
        let of_file = |file: &SourceFile| [file.module, file.loaded_into.map(|(module, _)| module)];
        self.lasting_files().flat_map(of_file).flatten().chain(goals.map(|goal| goal.module))
    }

    fn lasting_files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().chain(self.journals.iter().flat_map(|journal| journal.files.values()))
    }

    /// The entries that files have defined, declared or imported, now or at a savepoint.
    pub(crate) fn predicates(&self) -> impl Iterator<Item = PredicateId> {
        let imports = self.lasting_files().flat_map(|file| &file.holdings).filter_map(Holding::as_import);
        self.lasting_files()
            .flat_map(|file| file.contribution.defined.iter().chain(&file.contribution.declared))
            .copied()
            .chain(imports)
    }
}
