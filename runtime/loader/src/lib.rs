//! The loader: it reads source files, expands their terms, adds their clauses and runs their directives.
//!
//! An executable loads its program just as `ferrolog run` does, from the files that it carries. A build makes a
//! [`rehearsal`] of that load.
//!
//! This crate must not know the code of any built-in, only its row in the table, nor which libraries there are: it is
//! given a catalogue of them.

pub mod backtrace;
mod conditions;
mod confinement;
mod context;
mod declarations;
mod dialects;
mod directives;
mod expand;
mod files;
pub mod folders;
mod functions;
mod goals;
mod guessing;
mod history;
mod holdings;
pub mod image;
mod imports;
pub mod inference;
mod journal;
mod keeping;
mod lacks;
mod libraries;
mod modules;
pub mod observer;
mod operators;
mod ownership;
pub mod promises;
mod quotations;
mod read;
pub mod rehearsal;
mod reload;
mod reports;
mod request;
pub mod sandbox;
mod sets;
mod text;
mod units;
mod variables;

use std::collections::VecDeque;
use std::path::PathBuf;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{FileId, ModuleId, Place, PredicateId};
use ferrolog_engine::flags::FileSettings;
use ferrolog_io::stream::StreamId;
use ferrolog_reader::Operators;
use ferrolog_term::{AtomMarks, Fallible, Stop, Stored, Term};
use rustc_hash::FxHashMap;

use self::directives::run_initializations;
use self::imports::import_file;
use self::ownership::unload;
use self::read::{begin_file, read_source};
use self::reload::restore_positions;
use self::reports::report_mistake;
use self::sets::check_unsealed_file;
use crate::sandbox::Folders;

pub use confinement::spend_step;
pub use context::{source_stream, term_position};
pub use declarations::{declared_items, goals_of};
pub use dialects::{emulated_dialect, expect_dialect};
pub(crate) use directives::Deferred;
pub use directives::{When, at_halt, halt_runs_hooks, initialization, run_halt_hooks};
pub use expand::{expand_goal, expand_term, meta_arguments};
pub(crate) use files::Relocation;
pub use files::{SourceFile, file_atom, locate_source};
pub use folders::paths_in_folders;
pub use functions::expand_functions;
pub use goals::{parse_goal, read_goal};
pub use holdings::{Holding, check_import_is_own, check_syntax_is_open, hold};
pub use imports::{Imports, import_predicate};
pub use keeping::Keeping;
pub use lacks::{explain_undefined, known_lack};
pub use libraries::{autoload, catalogue, complete_library, is_autoloaded, is_declared, library, library_exports};
pub use modules::{declare_module, export, set_source_module, set_syntax_of, source_exists, syntax_of};
pub use observer::{finish_observing, start_observing};
pub use operators::{define_operator, inherited_operator, operators_of, with_operators_for, with_operators_of};
pub use ownership::{decides_loading, note_declaration, note_move, unload_file};
pub use quotations::{parse_quotations, quotation_terms, term_read_in};
pub use read::compile_auxiliary;
pub use reports::place_term;
pub use request::{
    LoadOptions, Reload, consult_text, load_by_hook, load_file, load_program_file, reload_changed, use_source,
};
pub use sets::{check_sets, load_nameless, load_set, seal, unload_set};

pub use units::{begin_unit, end_unit};
pub use variables::variable_properties;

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
    /// Whether a directive of its own that is a declaration is running.
    is_declaring: bool,
    /// The error that has ended the load.
    refusal: Option<Stored>,
    conditions: conditions::Conditions,
    units: Vec<units::OpenUnit>,
    /// What `expects_dialect/1` has asked for.
    dialect: Option<Box<str>>,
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
    folders: folders::LibraryFolders,
    rehearsal: Option<rehearsal::Rehearsal>,
    /// In an executable, how paths lead to the files that it carries.
    pub(crate) relocation: Option<Relocation>,
    observer: Option<Box<dyn observer::Observer>>,
    /// The goals of `initialization/1`. Those of each load follow those of the loads around it.
    initializations: Vec<Deferred>,
    /// The goals of `initialization(Goal, program)`, which wait for the outermost load.
    program_goals: Vec<Deferred>,
    /// The goal of `initialization(Goal, main)`.
    pub main: Option<Deferred>,
    /// The goals of `at_halt/1`, in the order in which they are to run.
    at_halt: VecDeque<Deferred>,
    /// Whether `halt/1` ends the process and the program could still go on, so that one of those may cancel it.
    pub may_cancel_halt: bool,
    /// Whether a file on the command line is being loaded.
    is_starting: bool,
    /// How many directives that are no declarations are running.
    goals_running: usize,
    is_stopped: bool,
    /// Whether a clause or directive of the program's own text has raised an error.
    pub has_failed: bool,
    /// Whether an `initialization/1` goal or a `:- main.` has been run.
    pub started: bool,
    /// Whether any directive other than a declaration has run.
    pub(crate) ran_goals: bool,
    /// The folders that an alias such as `library` stands for, from the command line.
    pub search_path: Vec<(String, PathBuf)>,
    /// Whether to go on running directives after a syntax error in the program's own text.
    pub keep_going: bool,
    /// Whether to keep back the messages that the executable will give.
    pub quiet: bool,
    /// The number of syntax errors reported.
    pub syntax_errors: usize,
    /// The number of other errors reported.
    pub errors: usize,
}

impl Loader {
    /// The loader of a machine.
    #[inline]
    pub fn of(m: &Machine) -> &Loader {
        m.extensions.get()
    }

    /// The loader of a machine, to change.
    #[inline]
    pub fn of_mut(m: &mut Machine) -> &mut Loader {
        m.extensions.get_mut()
    }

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
    pub fn expanding(m: &Machine) -> Option<[Term; 2]> {
        let &(depth, parts) = m.extensions.find::<variables::Expansion>()?.terms.last()?;
        (depth == Loader::of(m).loads.len()).then_some(parts)
    }

    /// Whether the file being loaded has been loaded before.
    pub fn is_reloading(&self) -> bool {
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

    pub(crate) fn keep_goal_atoms(&self, marks: &mut AtomMarks) {
        let waiting = self.initializations.iter().chain(&self.program_goals).chain(&self.main).chain(&self.at_halt);
        let saved = self.journals.iter().flat_map(|journal| journal.at_halt());
        waiting.chain(saved).for_each(|deferred| marks.stored(&deferred.goal));
        self.rehearsal.iter().for_each(|rehearsal| rehearsal.keep_atoms(marks));
    }
}

/// Reads a file whose text is at hand, imports what it exports, and runs its `initialization/1` goals.
fn load_source(m: &mut Machine, file: FileId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
    check_unsealed_file(m, file)?;
    let first_goal = Loader::of(m).initializations.len();
    begin_load(m, file, into, options);
    let emulated = options.dialect.map_or(Ok(()), |dialect| expect_dialect(m, dialect.into()));
    let read = emulated.and_then(|()| begin_file(m)).and_then(|offset| read_source(m, file, offset));
    let ended = end_load(m, read.is_ok());
    let loaded = read.and(ended).and_then(|()| import_file(m, file, into, options));
    let initialised = loaded.and_then(|()| run_initializations(m, first_goal));
    Loader::of_mut(m).initializations.truncate(first_goal);
    initialised
}

fn begin_load(m: &mut Machine, file: FileId, into: ModuleId, options: LoadOptions) {
    let positions = Loader::of(m).file(file).loaded.then(|| unload(m, file));
    let source = Loader::of_mut(m).file_mut(file);
    (source.loaded, source.loaded_into) = (true, Some((into, matches!(options.imports, Imports::All))));
    source.history.inclusions.clear();
    source.history.loads += 1;
    (source.lacks, source.postponed) = (Vec::new(), Vec::new());
    let outer_settings = m.flags.file;
    Loader::of_mut(m).loads.push(Load {
        file,
        options,
        module: into,
        outer_settings,
        outer_operators: None,
        place: Place { file, line: 1 },
        term_start: 0,
        stream: None,
        positions,
        latest: None,
        has_hooked_warning: false,
        is_declaring: false,
        refusal: None,
        conditions: conditions::Conditions::default(),
        units: Vec::new(),
        dialect: None,
    });
    m.flags.file.optimise = options.optimise.unwrap_or(m.flags.file.optimise);
    load_into(m, into);
}

/// Sends the clauses that follow to `module`, and reads them by its flags.
fn load_into(m: &mut Machine, module: ModuleId) {
    Loader::of_mut(m).load().module = module;
    m.syntax = syntax_of(m, module);
}

/// Finishes the current file, which has been read to its end if it is `complete`.
fn end_load(m: &mut Machine, complete: bool) -> Fallible<()> {
    let load = Loader::of_mut(m).loads.pop().expect("a load has begun");
    m.syntax = syntax_of(m, Loader::of(m).module());
    if load.options.scopes_settings {
        m.flags.file = load.outer_settings;
    }
    if let Some((module, outer)) = Loader::of(m).file(load.file).module.zip(load.outer_operators) {
        m.database.module_mut(module).own_operators = Some(std::mem::replace(&mut m.operators, outer));
    }
    if let Some(positions) = load.positions {
        restore_positions(m, load.file, positions);
    }
    if let Some(refusal) = load.refusal {
        Loader::of_mut(m).file_mut(load.file).loaded = false;
        return Err(Stop::Throw(m.load(&refusal)));
    }
    if complete && load.conditions.depth() > 0 {
        report_mistake(m, "`:- if` without `:- endif`".to_owned(), Some(load.place))?;
    }
    Ok(())
}
