//! The loader: it reads source files, expands their terms, adds their clauses and runs their directives.
//!
//! An executable loads its program just as `ferrolog run` does, from the files that it carries. A build makes a
//! [`rehearsal`] of that load.

pub mod absent;
mod catalogue;
mod conditions;
mod confinement;
mod declarations;
mod expand;
mod files;
mod keeping;
mod libraries;
mod modules;
pub mod observer;
mod operators;
pub mod promises;
mod read;
pub mod rehearsal;
mod units;

use std::collections::VecDeque;
use std::path::PathBuf;

use ferrolog_reader::{Diagnostic, Node, Operators, Parsed, Syntax, read_clause};
pub(crate) use files::Relocation;
pub use files::{Reload, SourceFile};
pub use keeping::Keeping;
pub use modules::Imports;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::database::{ModuleId, Origin, Place, PredicateId};
use crate::stream::StreamId;
use crate::term::{AtomMarks, Functor, Stored, names};
use crate::{Fallible, Machine, Stop, Term};

/// The predicates of `user` that are dynamic and multifile without being declared so.
const HOOKS: &[(&str, usize)] = &[
    ("term_expansion", 2),
    ("term_expansion", 4),
    ("goal_expansion", 2),
    ("goal_expansion", 4),
    ("file_search_path", 2),
    ("portray", 1),
    ("message_hook", 3),
];

/// A source file of one engine.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FileId(pub(crate) u32);

/// A goal that is to run later.
pub(crate) struct Deferred {
    pub(crate) goal: Stored,
    pub(crate) module: ModuleId,
    pub(crate) place: Option<Place>,
}

/// A file that is being loaded.
struct Load {
    file: FileId,
    /// The module that its clauses go to.
    module: ModuleId,
    outer_syntax: Syntax,
    /// The operators to go back to, if it is a module.
    outer_operators: Option<Operators>,
    /// The term being handled, which is in another file during an `include/1`.
    place: Place,
    initializations: Vec<Deferred>,
    /// The predicates that it has given clauses.
    defined: FxHashSet<PredicateId>,
    conditions: conditions::Conditions,
    units: Vec<units::OpenUnit>,
    /// The term being expanded and the list of its `Name = Variable`, while hooks run.
    expanding: Option<[Term; 2]>,
}

/// The state of loading.
#[derive(Default)]
pub struct Loader {
    files: Vec<SourceFile>,
    by_path: FxHashMap<PathBuf, FileId>,
    loads: Vec<Load>,
    libraries: libraries::Libraries,
    rehearsal: Option<rehearsal::Rehearsal>,
    /// In an executable, how paths lead to the files that it carries.
    pub(crate) relocation: Option<Relocation>,
    observer: Option<Box<dyn observer::Observer>>,
    /// The goal of `initialization(Goal, main)`.
    pub(crate) main: Option<Deferred>,
    /// The goals of `at_halt/1`, in the order in which they are to run.
    at_halt: VecDeque<Deferred>,
    /// Whether an `initialization/1` or a `:- main.` has had its turn.
    pub(crate) started: bool,
    /// Whether any directive other than a declaration has run.
    pub(crate) ran_goals: bool,
    /// The folders that an alias such as `library` stands for, from the command line.
    pub search_path: Vec<(String, PathBuf)>,
    /// Whether to go on running directives after a syntax error.
    pub keep_going: bool,
    /// Whether to keep back the messages that the executable will give.
    pub quiet: bool,
    /// If this is set, diagnostics are gathered here and not shown.
    pub withheld: Option<Vec<Diagnostic>>,
    /// The number of syntax errors reported.
    pub syntax_errors: usize,
    /// The number of clauses and directives that have raised an exception.
    pub errors: usize,
}

impl Loader {
    /// A source file.
    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    /// Every source file.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.files)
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

    fn load(&mut self) -> &mut Load {
        self.loads.last_mut().expect("terms are handled only during a load")
    }

    /// Whether a syntax error has stopped the program from running.
    pub fn is_stopped(&self) -> bool {
        self.syntax_errors > 0 && !self.keep_going
    }

    /// Whether loading gave the program anything to run.
    pub fn has_run(&self) -> bool {
        self.started || self.ran_goals
    }

    /// Adds the place to a diagnostic: the source line if the text is at hand, else the file and line number.
    pub fn locate(&self, mut diagnostic: Diagnostic, place: Option<Place>) -> Diagnostic {
        let Some(place) = place else { return diagnostic };
        let file = self.file(place.file);
        if let Some((source, span)) = file.source.clone().zip(file.line_span(place.line)) {
            return diagnostic.at(source, span);
        }
        diagnostic.message = format!("{}\n --> {}:{}", diagnostic.message, file.name, place.line);
        diagnostic
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        let waiting = self.loads.iter().flat_map(|load| &load.initializations).chain(&self.main).chain(&self.at_halt);
        waiting.for_each(|deferred| marks.stored(&deferred.goal));
        self.rehearsal.iter().for_each(|rehearsal| rehearsal.keep_atoms(marks));
    }
}

impl Machine {
    /// Loads text that is in no file.
    pub fn consult_text(&mut self, name: &str, text: String, module: ModuleId) -> Fallible<()> {
        let file = self.loader.register(name.to_owned(), PathBuf::from(name));
        self.loader.embed(file, text, Keeping::BuiltIn);
        self.load_source(file, module)
    }

    /// Loads a file named on the command line.
    pub fn load_program_file(&mut self, file: FileId) -> Fallible<()> {
        if let Some(search_path) = self.search_path_file() {
            self.load_program_file(search_path)?;
        }
        self.loader.rehearsal.iter_mut().for_each(|rehearsal| rehearsal.files.push(file));
        self.load_and_import(file)
    }

    /// Loads a file, and imports what it exports into `user`.
    fn load_and_import(&mut self, file: FileId) -> Fallible<()> {
        self.load_file(file, ModuleId::USER, Reload::Never)?;
        let module = self.loader.file(file).module;
        module.map_or(Ok(()), |module| self.import_from(module, ModuleId::USER, Imports::All).map(drop))
    }

    /// `[user]`: loads the clauses on `user_input`, up to its end or the term `end_of_file`.
    pub(crate) fn consult_user(&mut self, module: ModuleId) -> Fallible<()> {
        let (stream, syntax, mut text) = (self.streams.user(StreamId::INPUT), self.flags.syntax, String::new());
        loop {
            let clause = self.with_input(stream, |reading| reading.get_clause(syntax))?;
            text += &clause;
            let read = read_clause(&clause, &mut 0, &self.operators, syntax);
            let is_last = |parsed: Parsed<'_>| parsed.nodes == [Node::Atom("end_of_file".into())];
            if read.is_none_or(|parsed| parsed.is_ok_and(is_last)) {
                break;
            }
        }
        // A new name each time, or this would erase the clauses that were typed before.
        let earlier = self.loader.files().filter(|(_, file)| file.name.starts_with("user://")).count();
        self.consult_text(&format!("user://{}", earlier + 1), text.trim_start().to_owned(), module)
    }

    /// Loads a file whose text is at hand.
    fn load_source(&mut self, file: FileId, module: ModuleId) -> Fallible<()> {
        self.begin_load(file, module);
        let read = self.read_source(file, 0);
        let ended = self.end_load(read.is_ok());
        read.and(ended)
    }

    pub(crate) fn begin_load(&mut self, file: FileId, module: ModuleId) {
        if std::mem::replace(&mut self.loader.files[file.0 as usize].loaded, true) {
            self.unload(file);
        }
        self.loader.files[file.0 as usize].loaded_into = Some(module);
        self.loader.loads.push(Load {
            file,
            module,
            outer_syntax: self.flags.syntax,
            outer_operators: None,
            place: Place { file, line: 1 },
            initializations: Vec::new(),
            defined: FxHashSet::default(),
            conditions: conditions::Conditions::default(),
            units: Vec::new(),
            expanding: None,
        });
    }

    /// Erases the clauses that a file gave when it was last loaded.
    fn unload(&mut self, file: FileId) {
        for id in self.database.predicates() {
            let predicate = self.database.predicate(id);
            let stale = predicate.clauses().filter(|clause| {
                clause
                    .place
                    .is_some_and(|place| place.file == file || predicate.file == Some(file) && !predicate.multifile)
            });
            stale.cloned().collect::<Vec<_>>().iter().for_each(|clause| self.erase(clause));
        }
    }

    /// Finishes the current file, and runs its `initialization/1` goals if it was read to its end.
    pub(crate) fn end_load(&mut self, complete: bool) -> Fallible<()> {
        let load = self.loader.loads.pop().expect("a load has begun");
        if complete && load.conditions.depth() > 0 {
            self.complain(Diagnostic::error("`:- if` without `:- endif`"), Some(load.place));
        }
        // As in SWI-Prolog, a module keeps its reading flags and its operators to itself.
        if self.loader.file(load.file).module.is_some() {
            self.flags.syntax = Syntax { iso: self.flags.syntax.iso, ..load.outer_syntax };
        }
        if let Some((module, outer)) = self.loader.file(load.file).module.zip(load.outer_operators) {
            self.database.module_mut(module).own_operators = Some(std::mem::replace(&mut self.operators, outer));
            // Its `initialization/1` goals run before the import, and yet see the operators that it exports.
            if !load.initializations.is_empty() {
                self.apply_operators(module, self.loader.module())?;
            }
        }
        for Deferred { goal, module, place } in load.initializations.into_iter().filter(|_| complete) {
            let goal = self.load(&goal);
            self.loader.started = true;
            self.run_directive(goal, module, place)?;
        }
        Ok(())
    }

    /// Adds a clause that has been read and expanded, and returns its predicate unless it is refused.
    pub(crate) fn load_clause(&mut self, clause: Term, place: Place) -> Option<PredicateId> {
        self.loader.load().place = place;
        let added = self.add_clause(clause, self.loader.module(), Origin::Loaded(place));
        added.map_err(|stop| self.report_exception(stop.into_ball(), Some(place))).ok().map(|clause| clause.predicate)
    }

    /// The predicate that a clause read at `place` belongs to. The first clause from a file replaces those that
    /// another file gave.
    pub(crate) fn loaded_predicate(
        &mut self,
        module: ModuleId,
        functor: Functor,
        place: Place,
    ) -> Fallible<PredicateId> {
        let imported = self.database.find(module, functor).and_then(|id| self.database.follow(id));
        let shared = imported.filter(|&id| self.database.predicate(id).multifile);
        let id = shared.map_or_else(|| self.own_predicate(module, functor), Ok)?;
        let id = self.database.home(id);
        let is_hook = (module == ModuleId::USER || module == ModuleId::SYSTEM && self.decides_loading(functor))
            && HOOKS.contains(&(self.atoms.name(functor.name()), functor.arity()));
        if is_hook {
            self.declare_dynamic(module, functor)?;
            self.database.update(id, |predicate| predicate.multifile = true);
        }
        let load = self.loader.load();
        let (file, is_first) = (load.file, load.defined.insert(id));
        let predicate = self.database.predicate(id);
        if is_first {
            if let Some(old) = predicate.file.filter(|&old| old != file && !predicate.multifile && !predicate.dynamic) {
                let indicator = self.indicator_of(id);
                let message =
                    format!("{} replaces the definition in {}", self.quoted(indicator), self.loader.file(old).name);
                self.report_at(Diagnostic::warning(message), Some(place));
                self.erase_all(id);
            }
            self.database.update(id, |predicate| predicate.file = Some(file));
        }
        Ok(id)
    }

    /// Whether the loader asks a predicate of this name what to load.
    pub fn decides_loading(&self, functor: Functor) -> bool {
        matches!(functor.name(), names::TERM_EXPANSION | names::GOAL_EXPANSION)
            || self.atoms.name(functor.name()) == "file_search_path"
    }

    /// Runs a directive of the current file.
    pub(crate) fn load_directive(&mut self, goal: Term, place: Place) -> Fallible<()> {
        self.loader.load().place = place;
        let module = self.loader.module();
        self.note_directive(goal, place);
        if !self.is_declaration(goal, module) {
            self.loader.ran_goals = true;
            self.loader.started |= self.strip_module(goal, module).1 == names::MAIN.into();
        }
        self.run_directive(goal, module, Some(place))
    }

    /// Runs a goal once, reporting failure and exceptions. Only `halt/1` and an abort get through.
    fn run_directive(&mut self, goal: Term, module: ModuleId, place: Option<Place>) -> Fallible<()> {
        let is_watched = self.loader.is_stopped() || self.loader.observer.is_some() || self.is_rehearsing();
        if is_watched && !self.is_declaration(goal, module) {
            if self.loader.is_stopped() {
                return Ok(());
            }
            if self.is_rehearsing() {
                place.inspect(|&place| self.rehearse_goal(goal, module, place));
                return Ok(());
            }
            self.tell_observer(|observer, m| observer.before_goal(m));
        }
        let solved = match self.is_rehearsing() {
            true => self.rehearse_declaration(goal, module, place),
            false => self.open_query(goal, module).and_then(|query| {
                self.allow_reclaiming();
                self.finish_once(query)
            }),
        };
        match solved {
            Ok(true) => {}
            Ok(false) => {
                let message = format!("the directive failed: {}", self.quoted(goal));
                self.report_at(Diagnostic::warning(message), place);
            }
            Err(Stop::Throw(ball)) if ball != names::ABORTED.into() => self.report_exception(ball, place),
            Err(stop) => return Err(stop),
        }
        Ok(())
    }

    /// `initialization/2`.
    pub(crate) fn initialization(&mut self, goal: Term, module: ModuleId, is_main: bool) -> Fallible<()> {
        let deferred = Deferred { goal: self.store(goal), module, place: self.loader.place() };
        match self.loader.loads.last_mut() {
            _ if is_main => self.loader.main = Some(deferred),
            Some(load) => load.initializations.push(deferred),
            None => return self.run_directive(goal, module, None),
        }
        Ok(())
    }

    /// `at_halt/1`. The goals of directives run in their order, and after those that the running program gave.
    pub(crate) fn at_halt(&mut self, goal: Term, module: ModuleId) {
        let deferred = Deferred { goal: self.store(goal), module, place: self.loader.place() };
        match deferred.place {
            Some(_) => self.loader.at_halt.push_back(deferred),
            None => self.loader.at_halt.push_front(deferred),
        }
    }

    /// Runs the goals of `at_halt/1`.
    pub fn run_halt_hooks(&mut self) {
        while let Some(Deferred { goal, module, place }) = self.loader.at_halt.pop_front() {
            let goal = self.load(&goal);
            // The program is halting already.
            let _ = self.run_directive(goal, module, place);
        }
    }

    fn report_exception(&mut self, ball: Term, place: Option<Place>) {
        let message = self.describe_exception(ball);
        self.complain(Diagnostic::error(message), place);
    }

    fn complain(&mut self, diagnostic: Diagnostic, place: Option<Place>) {
        self.loader.errors += 1;
        self.report_at(diagnostic, place);
    }

    fn report_at(&mut self, diagnostic: Diagnostic, place: Option<Place>) {
        if !self.loader.quiet {
            self.report(&self.loader.locate(diagnostic, place));
        }
    }
}
