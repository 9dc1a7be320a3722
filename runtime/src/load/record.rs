//! Recording a load for a build, and replaying it in the executable.
//!
//! Building never runs the program: only declarations and expansion hooks run. From the first thing that could change
//! how the rest is read, the rest is recorded as text, for the executable to read when it starts.
//!
//! The steps of a file follow the directive that loads it. The executable runs that directive, which takes those steps
//! where it would have read the file, so everything happens in the order in which the interpreter does it.

use std::ops::ControlFlow;

use ferrolog_reader::{Diagnostic, Node, Parsed, read_clause};
use rustc_hash::FxHashMap;

use super::FileId;
use super::reach::{READING_FLAGS, Reach};
use super::read::directive_of;
use crate::database::{ModuleId, Place, PredicateId};
use crate::term::{Atom, AtomMarks, Functor, Stored, names};
use crate::{Fallible, Machine, Term};

/// One step of a load.
pub enum Step {
    /// A file of the command line is to be loaded.
    Load(FileId),
    /// A file begins, to be loaded into the module with this name.
    Begin {
        /// The file.
        file: FileId,
        /// The module's name.
        module: Atom,
    },
    /// The newest file ends.
    End,
    /// A clause, expanded.
    Clause {
        /// The clause.
        term: Stored,
        /// Where it was read.
        place: Place,
    },
    /// A directive, expanded.
    Directive {
        /// Its goal.
        goal: Stored,
        /// Where it was read.
        place: Place,
        /// The module in which it runs.
        module: ModuleId,
    },
    /// Text that is still to be read.
    Rest {
        /// The file.
        file: FileId,
        /// The first unread byte.
        offset: usize,
        /// The number of `:- if` branches open there.
        conditions: usize,
        /// Whether the innermost of those conditionals has yet to find its branch.
        seeking: bool,
    },
    /// An error that arose in reading, which none of the other steps would raise again.
    Error {
        /// What is wrong.
        message: String,
        /// Where.
        place: Place,
    },
}

/// What a build has learnt by loading a program.
#[derive(Default)]
pub struct Recording {
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// The files whose text the executable needs.
    pub embedded: Vec<FileId>,
    /// The term from which on the program is read at start-up.
    pub deferred_from: Option<Place>,
    /// Whether any clause or directive is left to be read then.
    pub left_unread: bool,
    /// For each predicate, how many steps it takes to complete it.
    pub complete_after: FxHashMap<PredicateId, usize>,
    /// For each clause by its id, the names of its variables in order of first occurrence, empty where there is none.
    pub variable_names: FxHashMap<u64, Vec<Box<str>>>,
    /// Whether a goal that has not been run would have changed clauses or flags.
    is_stale: bool,
    /// The `:- pred` declarations.
    pub promises: Vec<super::promises::Promise>,
    /// The predicates that the hooks reached when they were last found harmless, with their numbers of clauses.
    hooks_checked: Option<Vec<(PredicateId, usize)>>,
}

impl Recording {
    /// Whether a goal does now just what it would do when the program is loaded to run.
    fn can_run(&self, reach: &Reach) -> bool {
        !(reach.reading || reach.state || reach.inspects && self.is_stale)
    }

    pub(super) fn keep_atoms(&self, marks: &mut AtomMarks) {
        for step in &self.steps {
            if let Step::Clause { term, .. } | Step::Directive { goal: term, .. } = step {
                marks.stored(term);
            }
        }
    }
}

/// The directives that load the files in their first argument.
const LOADING: &[&str] = &["consult", "ensure_loaded", "use_module", "reexport", "load_files", "include", "."];
/// The other directives that a build runs.
#[rustfmt::skip]
const DECLARATIONS: &[&str] = &[
    "op", "module", "dynamic", "discontiguous", "multifile", "meta_predicate", "table", "export", "import", "public",
    "mode", "det", "thread_local", "volatile", "require", "style_check", "no_style_check", "encoding",
    "redefine_system_predicate", "initialization", "true", "begin_tests", "end_tests", "set_module",
];

impl Machine {
    /// Makes the loader record what it loads from now on.
    pub fn start_recording(&mut self) {
        self.loader.recording = Some(Recording::default());
    }

    /// Whether the recording that is being made leaves part of the program unread.
    pub fn has_left_unread(&self) -> bool {
        self.loader.recording.as_ref().is_some_and(|recording| recording.left_unread)
    }

    /// Ends the recording.
    pub fn finish_recording(&mut self) -> Recording {
        self.loader.recording.take().unwrap_or_default()
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.loader.recording.is_some()
    }

    fn recording(&mut self) -> &mut Recording {
        self.loader.recording.as_mut().expect("a recording is being made")
    }

    pub(super) fn is_deferring(&self) -> bool {
        self.loader.recording.as_ref().is_some_and(|recording| recording.deferred_from.is_some())
    }

    pub(super) fn record(&mut self, step: impl FnOnce(&Machine) -> Step) {
        if self.is_recording() {
            let step = step(self);
            self.recording().steps.push(step);
        }
    }

    /// Notes that the step being taken changes a predicate.
    #[inline]
    pub(crate) fn record_change(&mut self, id: PredicateId) {
        if let Some(recording) = &mut self.loader.recording {
            recording.complete_after.insert(id, recording.steps.len());
        }
    }

    /// Records a clause, which is about to be added.
    pub(super) fn record_clause(&mut self, clause: Term, place: Place) {
        if self.is_recording() {
            let term = self.store_plain(clause);
            self.record(|_| Step::Clause { term, place });
        }
    }

    /// Records the names in a clause, which was added as the next change after generation `before` unless it was
    /// refused.
    pub(super) fn record_names(&mut self, clause: Term, parsed: &Parsed<'_>, variables: &[Term], before: u64) {
        if !self.is_recording() {
            return;
        }
        let name_of = |var: Term| {
            variables.iter().position(|named| named.deref() == var).map_or("", |index| parsed.variables[index].name)
        };
        let own = self.variables(clause);
        let names: Vec<Box<str>> =
            own.iter().take(if own.len() <= 256 { own.len() } else { 0 }).map(|&var| name_of(var).into()).collect();
        let id = self.database.generation();
        self.recording().variable_names.extend((id > before && !names.is_empty()).then_some((id, names)));
    }

    /// Reports an error in what is being read.
    pub(super) fn reading_error(&mut self, message: String, place: Place) {
        self.record(|_| Step::Error { message: message.clone(), place });
        self.complain(Diagnostic::error(message), Some(place));
    }

    /// The goals of a directive that is a conjunction, without their modules.
    fn conjuncts(&mut self, goal: Term) -> Vec<(Term, std::sync::Arc<str>)> {
        let (mut goals, mut waiting) = (Vec::new(), vec![goal]);
        // The bound ends the loop on a cyclic term.
        for _ in 0..1 << 17 {
            let Some(goal) = waiting.pop() else { break };
            let goal = self.strip_module(goal, ModuleId::USER).1;
            match goal.as_struct(names::COMMA) {
                Some([first, second]) => waiting.extend([second, first]),
                None => goals.push((goal, self.atoms.shared_name(goal.functor().map_or(names::CALL, Functor::name)))),
            }
        }
        goals
    }

    /// Whether a directive only declares things or loads files that it names.
    pub fn is_declaration(&mut self, goal: Term) -> bool {
        self.conjuncts(goal).into_iter().all(|(goal, name)| {
            let is_own = goal.functor().and_then(|functor| self.database.visible(self.loader.module(), functor));
            let is_own = is_own.is_some_and(|id| !self.database.module(self.database.predicate(id).module).is_library);
            let arguments: Vec<_> =
                goal.arguments().map(|argument| argument.as_atom().map(|atom| self.atoms.name(atom))).collect();
            match (&*name, &arguments[..]) {
                _ if is_own => false,
                ("set_prolog_flag", [Some(flag), _]) => READING_FLAGS.contains(flag),
                ("initialization", [_, Some("now")]) => false,
                (name, _) => LOADING.contains(&name) || DECLARATIONS.contains(&name),
            }
        })
    }

    /// Records a directive that is about to be handled.
    pub(super) fn record_directive(&mut self, goal: Term, place: Place) {
        if self.is_recording() {
            let goal = self.store(goal);
            self.record(|m| Step::Directive { goal, place, module: m.loader.module() });
        }
    }

    /// Notes what follows from leaving a goal to the executable.
    pub(super) fn postpone(&mut self, goal: Term, module: ModuleId, place: Option<Place>) {
        let reach = self.reach(goal, module).unwrap_or_else(|_| Reach::unknown());
        if reach.changes && !self.recording().is_stale {
            let recording = self.recording();
            (recording.is_stale, recording.hooks_checked) = (true, None);
        }
        if let Some(place) = place.filter(|_| reach.reading) {
            self.defer_from(place);
            self.embed_loaded_by(goal, place.file);
        }
    }

    fn defer_from(&mut self, place: Place) {
        self.recording().deferred_from.get_or_insert(place);
    }

    /// Starts deferring, and says so, at an `:- if` or `:- elif` whose condition a build cannot decide.
    pub(super) fn must_defer_condition(&mut self, parsed: &Parsed<'_>, place: Place) -> bool {
        let [.., Node::Compound { name, arity: 1 }, Node::Compound { arity: 1, .. }] = &parsed.nodes[..] else {
            return false;
        };
        if !(self.is_recording() && self.loader.load().conditions.would_test(name)) {
            return false;
        }
        let checkpoint = self.checkpoint();
        let directive = self.term_of(parsed).ok().and_then(|(term, _)| directive_of(term));
        let reach = directive.and_then(|goal| goal.arguments().next()).map(|it| self.reach(it, self.loader.module()));
        self.roll_back(checkpoint);
        let must = reach.is_some_and(|reach| !reach.is_ok_and(|reach| self.recording().can_run(&reach)));
        if must {
            self.defer_from(place);
        }
        must
    }

    /// Starts deferring, and says so, if an expansion hook has effects or depends on state: a build can neither
    /// perform the former nor know the latter.
    pub(super) fn must_defer_hooks(&mut self, place: Place) -> bool {
        if !self.is_recording() || self.loader.load().conditions.is_skipping() {
            return false;
        }
        let module = self.loader.module();
        let hooks = [names::TERM_EXPANSION, names::GOAL_EXPANSION].map(|name| self.hooks(name, module)).concat();
        let sizes = |m: &Machine, ids: &mut dyn Iterator<Item = PredicateId>| {
            ids.map(|id| (id, m.database.predicate(id).clause_count())).collect::<Vec<_>>()
        };
        let checked =
            self.loader.recording.as_ref().and_then(|recording| recording.hooks_checked.as_deref()).unwrap_or_default();
        let unchanged = sizes(self, &mut checked.iter().map(|(id, _)| *id)) == checked;
        if unchanged && hooks.iter().all(|hook| checked.iter().any(|(id, _)| id == hook)) {
            return false;
        }
        let mut reached = Vec::new();
        for hook in hooks {
            let checkpoint = self.checkpoint();
            let (functor, module) = (self.database.predicate(hook).functor, self.database.predicate(hook).module);
            let goal = self.skeleton(functor);
            let reach = self.reach(goal, module).ok().filter(|reach| self.recording().can_run(reach));
            self.roll_back(checkpoint);
            let Some(reach) = reach else {
                self.defer_from(place);
                return true;
            };
            reached.extend(reach.seen);
        }
        let checked = sizes(self, &mut reached.into_iter());
        self.recording().hooks_checked = Some(checked);
        false
    }

    /// Records the rest of a file as text.
    pub(super) fn defer_rest(&mut self, file: FileId, offset: usize) {
        // The executable keeps track of the conditionals from here on.
        let open = std::mem::take(&mut self.loader.load().conditions);
        self.record(|_| Step::Rest { file, offset, conditions: open.depth(), seeking: open.is_seeking() });
        self.embed_with_dependencies(file, offset);
    }

    /// Embeds a file, and as far as can be told without running anything, those that its rest loads.
    pub(super) fn embed_with_dependencies(&mut self, file: FileId, mut offset: usize) {
        let (Some(source), Some(recording)) = (self.loader.file(file).source.clone(), &mut self.loader.recording)
        else {
            return;
        };
        if recording.embedded.contains(&file) {
            return;
        }
        recording.embedded.push(file);
        while let Some(parsed) = read_clause(&source.text, &mut offset, &self.operators, self.flags.syntax) {
            self.recording().left_unread = true;
            let checkpoint = self.checkpoint();
            let goal =
                parsed.ok().and_then(|parsed| self.term_of(&parsed).ok()).and_then(|(term, _)| directive_of(term));
            goal.inspect(|&goal| self.embed_loaded_by(goal, file));
            self.roll_back(checkpoint);
        }
    }

    /// Embeds the files that a directive of `file` names, in any of its goals that load files.
    fn embed_loaded_by(&mut self, directive: Term, file: FileId) {
        let mut specs: Vec<Term> =
            self.conjuncts(directive).into_iter().map(|(goal, _)| goal).filter(|goal| goal.is_cons()).collect();
        let _ = self.walk(directive, |part| {
            let name = part.functor().filter(|_| !part.is_cons()).map(|functor| self.atoms.name(functor.name()));
            specs.extend(part.arguments().next().filter(|_| name.is_some_and(|name| LOADING.contains(&name))));
            ControlFlow::<()>::Continue(())
        });
        for specs in specs {
            for (_, spec) in self.declared_items(specs, ModuleId::USER).unwrap_or_default() {
                let paths = self.candidate_paths_from(spec, Some(file), 0).unwrap_or_default();
                let found = paths.iter().find_map(|path| self.loader.locate_file(path));
                if let Some(found) = found.filter(|&found| self.fetch(found).is_ok()) {
                    self.embed_with_dependencies(found, 0);
                }
            }
        }
    }

    /// Takes a recorded step again.
    pub(crate) fn replay(&mut self, step: &Step) -> Fallible<()> {
        let checkpoint = self.checkpoint();
        match *step {
            Step::Load(file) => self.load_program_file(file)?,
            Step::Begin { file, module } => {
                let module = self.database.ensure_module(module);
                self.begin_load(file, module);
            }
            Step::End => self.end_load(true)?,
            Step::Clause { ref term, place } => {
                let clause = self.load(term);
                self.load_clause(clause, place);
            }
            Step::Directive { ref goal, place, .. } => {
                let goal = self.load(goal);
                self.load_directive(goal, place)?;
            }
            Step::Rest { file, offset, conditions, seeking } => {
                self.loader.load().conditions.resume(conditions, seeking);
                self.read_source(file, offset)?;
            }
            Step::Error { ref message, place } => self.reading_error(message.clone(), place),
        }
        self.roll_back(checkpoint);
        Ok(())
    }

    /// Loads a file named on the command line, and imports what it exports into `user`.
    pub fn load_program_file(&mut self, file: FileId) -> Fallible<()> {
        self.load_search_path()?;
        self.record(|_| Step::Load(file));
        self.load_file(file, ModuleId::USER, super::Reload::Never)?;
        self.loader
            .file(file)
            .module
            .map_or(Ok(()), |module| self.import_from(module, ModuleId::USER, super::Imports::All).map(drop))
    }
}
