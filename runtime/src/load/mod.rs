//! The loader: it reads source files, expands their terms, adds their clauses and runs their directives.
//!
//! An executable loads its program just as `ferrolog run` does, from the files that it carries. A build makes a
//! [`rehearsal`] of that load.

pub mod absent;
mod catalogue;
mod conditions;
mod confinement;
mod context;
mod declarations;
mod directives;
mod expand;
mod files;
mod holdings;
mod imports;
mod journal;
mod keeping;
mod libraries;
mod modules;
pub mod observer;
mod operators;
mod ownership;
pub mod promises;
mod read;
pub mod rehearsal;
mod reload;
mod reports;
mod request;
mod sets;
mod text;
mod units;

use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::path::PathBuf;

pub(crate) use directives::{Deferred, When};
use ferrolog_reader::{Diagnostic, Operators};
pub(crate) use files::Relocation;
pub use files::SourceFile;
pub(crate) use holdings::Holding;
pub use imports::Imports;
pub use keeping::Keeping;
pub use request::{LoadOptions, Reload};
use rustc_hash::FxHashMap;

use crate::database::{ModuleId, Place, PredicateId};
use crate::flags::FileSettings;
use crate::sandbox::Folders;
use crate::stream::StreamId;
use crate::term::{AtomMarks, Stored};
use crate::{Fallible, Machine, Stop, Term};

/// A source file of one engine.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FileId(NonZeroU32);

impl FileId {
    fn at(index: usize) -> FileId {
        FileId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A file that is being loaded.
struct Load {
    file: FileId,
    options: LoadOptions,
    /// The module that its clauses go to.
    module: ModuleId,
    outer_settings: FileSettings,
    /// The operators to go back to, if it is a module.
    outer_operators: Option<Operators>,
    /// The term being handled, which is in another file during an `include/1`.
    place: Place,
    /// The byte at which that term starts.
    term_start: usize,
    /// The stream over the rest of its file that a hook or a directive has asked for, and the byte at which it starts.
    stream: Option<(FileId, StreamId, usize)>,
    /// Where its clauses stood among others, if it has been loaded before.
    positions: Option<reload::Positions>,
    /// The predicate of its latest clause.
    latest: Option<PredicateId>,
    /// Whether `message_hook/3` has taken a warning about the style of the term being handled.
    has_hooked_warning: bool,
    /// The error that has ended the load.
    refusal: Option<Stored>,
    conditions: conditions::Conditions,
    units: Vec<units::OpenUnit>,
    /// The term being expanded and the list of its `Name = Variable`, while hooks run.
    expanding: Option<[Term; 2]>,
}

/// The state of loading.
#[derive(Default)]
pub struct Loader {
    files: Vec<SourceFile>,
    /// The places in that list that may be used again.
    vacant: Vec<FileId>,
    by_path: FxHashMap<PathBuf, FileId>,
    /// What has changed since each savepoint, the newest last.
    journals: Vec<journal::Journal>,
    /// The folders that it may read from, if those are limited.
    pub(crate) readable: Option<Folders>,
    /// The rule set that is being loaded.
    set: Option<FileId>,
    /// How many texts without a name have been loaded.
    texts: u64,
    loads: Vec<Load>,
    libraries: libraries::Libraries,
    rehearsal: Option<rehearsal::Rehearsal>,
    /// In an executable, how paths lead to the files that it carries.
    pub(crate) relocation: Option<Relocation>,
    observer: Option<Box<dyn observer::Observer>>,
    /// The goals of `initialization/1`. Those of each load follow those of the loads around it.
    initializations: Vec<Deferred>,
    /// The goals of `initialization(Goal, program)`, which wait for the outermost load.
    program_goals: Vec<Deferred>,
    /// The goal of `initialization(Goal, main)`.
    pub(crate) main: Option<Deferred>,
    /// The goals of `at_halt/1`, in the order in which they are to run.
    at_halt: VecDeque<Deferred>,
    /// Whether a file on the command line is being loaded.
    is_starting: bool,
    /// How many directives that are no declarations are running.
    goals_running: usize,
    is_stopped: bool,
    /// Whether a clause or directive of the program's own text has raised an error.
    pub(crate) has_failed: bool,
    /// Whether an `initialization/1` or a `:- main.` has had its turn.
    pub(crate) started: bool,
    /// Whether any directive other than a declaration has run.
    pub(crate) ran_goals: bool,
    /// The folders that an alias such as `library` stands for, from the command line.
    pub search_path: Vec<(String, PathBuf)>,
    /// Whether to go on running directives after a syntax error in the program's own text.
    pub keep_going: bool,
    /// Whether to keep back the messages that the executable will give.
    pub quiet: bool,
    /// If this is set, diagnostics are gathered here and not shown.
    pub withheld: Option<Vec<Diagnostic>>,
    /// The number of syntax errors reported.
    pub syntax_errors: usize,
    /// The number of other errors reported.
    pub errors: usize,
}

impl Loader {
    /// A source file.
    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.index()]
    }

    /// Every source file.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId::at).zip(&self.files)
    }

    /// The place of the term being loaded.
    pub fn place(&self) -> Option<Place> {
        self.loads.last().map(|load| load.place)
    }

    /// The file being loaded, which may be including another.
    pub fn current_file(&self) -> Option<FileId> {
        self.loads.last().map(|load| load.file)
    }

    /// The module that clauses are going to.
    pub fn module(&self) -> ModuleId {
        self.loads.last().map_or(ModuleId::USER, |load| load.module)
    }

    /// The term that expansion hooks are being run on, and the list of its `Name = Variable`.
    pub(crate) fn expanding(&self) -> Option<[Term; 2]> {
        self.loads.last()?.expanding
    }

    /// Whether the file being loaded has been loaded before.
    pub(crate) fn is_reloading(&self) -> bool {
        self.loads.last().is_some_and(|load| load.positions.is_some())
    }

    fn load(&mut self) -> &mut Load {
        self.loads.last_mut().expect("terms are handled only during a load")
    }

    /// Whether what is being read is the program's own text: a file on the command line, or one that a declaration in
    /// such a file names. An error there is the program's failure. One in a file that a running goal loads is not.
    fn is_reading_program(&self) -> bool {
        self.is_starting && self.goals_running == 0
    }

    /// Whether a syntax error in the program's own text has stopped it from running.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// Whether loading gave the program anything to run.
    pub fn has_run(&self) -> bool {
        self.started || self.ran_goals
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        let waiting = self.initializations.iter().chain(&self.program_goals).chain(&self.main).chain(&self.at_halt);
        let saved = self.journals.iter().flat_map(|journal| journal.at_halt());
        waiting.chain(saved).for_each(|deferred| marks.stored(&deferred.goal));
        self.rehearsal.iter().for_each(|rehearsal| rehearsal.keep_atoms(marks));
    }
}

impl Machine {
    /// Reads a file whose text is at hand, imports what it exports, and runs its `initialization/1` goals.
    fn load_source(&mut self, file: FileId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
        self.check_unsealed_file(file)?;
        let first_goal = self.loader.initializations.len();
        self.begin_load(file, into, options);
        let read = self.begin_file().and_then(|()| self.read_source(file, 0));
        let ended = self.end_load(read.is_ok());
        let loaded = read.and(ended).and_then(|()| self.import_file(file, into, options));
        let initialised = loaded.and_then(|()| self.run_initializations(first_goal));
        self.loader.initializations.truncate(first_goal);
        initialised
    }

    fn begin_load(&mut self, file: FileId, into: ModuleId, options: LoadOptions) {
        let positions = self.loader.file(file).loaded.then(|| self.unload(file));
        let source = self.loader.file_mut(file);
        (source.loaded, source.loaded_into) = (true, Some((into, matches!(options.imports, Imports::All))));
        source.includes.clear();
        let module = options.module.unwrap_or(into);
        self.loader.loads.push(Load {
            file,
            options,
            module,
            outer_settings: self.flags.file,
            outer_operators: None,
            place: Place { file, line: 1 },
            term_start: 0,
            stream: None,
            positions,
            latest: None,
            has_hooked_warning: false,
            refusal: None,
            conditions: conditions::Conditions::default(),
            units: Vec::new(),
            expanding: None,
        });
        self.flags.file.optimise = options.optimise.unwrap_or(self.flags.file.optimise);
        self.load_into(module);
    }

    /// Sends the clauses that follow to `module`, and reads them by its flags.
    fn load_into(&mut self, module: ModuleId) {
        self.loader.load().module = module;
        self.flags.syntax = self.syntax_of(module);
    }

    /// Finishes the current file, which has been read to its end if it is `complete`.
    fn end_load(&mut self, complete: bool) -> Fallible<()> {
        let load = self.loader.loads.pop().expect("a load has begun");
        self.flags.syntax = self.syntax_of(self.loader.module());
        if load.options.scopes_settings {
            self.flags.file = load.outer_settings;
        }
        if let Some((module, outer)) = self.loader.file(load.file).module.zip(load.outer_operators) {
            self.database.module_mut(module).own_operators = Some(std::mem::replace(&mut self.operators, outer));
        }
        if let Some(positions) = load.positions {
            self.restore_positions(load.file, positions);
        }
        if let Some(refusal) = load.refusal {
            self.loader.file_mut(load.file).loaded = false;
            return Err(Stop::Throw(self.load(&refusal)));
        }
        if complete && load.conditions.depth() > 0 {
            self.report_mistake("`:- if` without `:- endif`".to_owned(), Some(load.place))?;
        }
        Ok(())
    }
}
