//! Rehearsing a load, which is how a build learns what there is to compile.
//!
//! Hooks, conditions and the directives that can matter to loading run [confined](super::confinement). The clauses
//! that result are a guess: the executable loads the program again, truly, and native code attaches where the guess
//! was right. As long as nothing has depended on the outside world or been abandoned, the guess is certain. Then the
//! executable is spared reading the text, and the compiler may rely on knowing every goal.

use std::path::PathBuf;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{Definition, FileId, ModuleId, Place, PredicateId};
use ferrolog_engine::effects::Effects;
use ferrolog_io::messages::Messages;
use ferrolog_reader::Parsed;
use ferrolog_term::{AtomMarks, Fallible, Solved, Stored, Term, names};
use rustc_hash::FxHashMap;

use crate::Loader;
use crate::confinement::{Confinement, DIRECTIVE_STEPS, Ending, HOOK_STEPS, confine, run_confined};
use crate::declarations::{conjuncts, is_declaration};
use crate::expand::has_expansion_hooks;
use crate::folders::{Key, autoload_for_build};
use crate::guessing::LaterLoad;
pub use crate::guessing::rehearse_later_loads;
use crate::inference::Inference;
use crate::keeping::{Keeping, keep_files_named_in, sort_out_files};
use crate::promises::Promise;
use crate::reports::{has_message_hook, hears_warnings};
use crate::request::{LoadOptions, Reload, load_file};

/// The effects by which a goal can change which clauses a load gives.
const DECISIVE: Effects = Effects::LOADS.and(Effects::CHANGES_CODE).and(Effects::CHANGES_SYNTAX);
/// The effects that a later goal can find out about.
const LASTING: Effects = DECISIVE.and(Effects::CHANGES_STATE).and(Effects::CHANGES_CLAUSES);

/// A directive that the rehearsal has met, whether or not it ran.
pub struct Directive {
    /// Its goal, expanded.
    pub goal: Stored,
    /// The module in which it runs.
    pub module: ModuleId,
    /// Where it was read.
    pub place: Place,
}

/// A term as it was read, and its line.
pub(crate) type ReadTerm = (u32, Stored);

/// What a build has learnt by loading a program.
#[derive(Default)]
pub struct Rehearsal {
    /// The files that the executable loads when it starts, in order.
    pub files: Vec<FileId>,
    /// The files that it may load later, and whose clauses are compiled too.
    pub included: Vec<FileId>,
    /// The goals that load further files while it runs.
    pub(crate) later_loads: Vec<LaterLoad>,
    /// The files that those are expected to load. Their rules are compiled, and they stay on disk.
    pub guessed: Vec<FileId>,
    /// Each of the program's files, and how the executable comes by it.
    pub kept: Vec<(FileId, Keeping)>,
    /// The names by which its goals load any of those.
    pub(crate) reloaded: Vec<String>,
    /// The names of the other files that its goals load.
    pub unseen: Vec<String>,
    /// The predicates that the indexes of library folders have led to, and their files.
    pub(crate) autoloaded: Vec<(Key, FileId)>,
    /// The directives, in order.
    pub directives: Vec<Directive>,
    /// The places of those whose goals have succeeded without looking outside, which shows that they take few steps.
    pub finished: Vec<Place>,
    /// The conditions of `:- if` and `:- elif` that were tested, which the executable tests again.
    pub conditions: Vec<Directive>,
    /// The signatures of the built-ins that import lists name, which the executable looks for again.
    pub imported_builtins: Vec<&'static str>,
    /// The first term from which the true load may give other clauses than the rehearsal.
    pub doubt: Option<Place>,
    /// The first goal that was not run to its end and that may load or define more.
    pub gap: Option<Place>,
    /// For each clause by its id, the names of its variables in order of first occurrence, empty where there is none.
    pub variable_names: FxHashMap<u64, Vec<Box<str>>>,
    /// The `:- pred` declarations.
    pub promises: Vec<Promise>,
    /// The file, the first byte and the predicate of each clause that stands in the text as it was added.
    pub clause_starts: Vec<(FileId, usize, PredicateId)>,
    /// The working directory.
    pub(crate) directory: PathBuf,
    /// The terms of each file that has been read; none if the true load may read others, or needs their text.
    pub(crate) terms: FxHashMap<FileId, Option<Vec<ReadTerm>>>,
    pub(crate) confinement: Confinement,
    /// A goal whose outcome may differ in the true load, and whether it was abandoned. It becomes `doubt`, and if
    /// abandoned `gap`, once another term is read.
    suspect: Option<(Place, bool)>,
    /// Whether state or dynamic clauses may differ from those of the true load.
    is_stale: bool,
}

impl Rehearsal {
    /// Whether the true load may read other files, or the same in another order.
    pub fn may_differ(&self) -> bool {
        self.doubt.is_some() || !self.autoloaded.is_empty()
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.directives.iter().chain(&self.conditions).for_each(|directive| marks.stored(&directive.goal));
        self.terms.values().flatten().flatten().for_each(|(_, term)| marks.stored(term));
    }

    /// Goes on with files that the executable loads before the program's main goal, which so cannot change them.
    pub(crate) fn before_the_program(self) -> Rehearsal {
        Rehearsal { suspect: None, ..self }
    }

    /// Notes that more of the program is being read.
    pub(crate) fn read_on(&mut self) {
        if let Some((place, is_gap)) = self.suspect.take() {
            self.doubt.get_or_insert(place);
            if is_gap {
                self.gap.get_or_insert(place);
            }
        }
    }
}

/// Makes every load from now on a rehearsal. Messages are withheld, and the machine is of no other use afterwards.
pub fn start_rehearsal(m: &mut Machine) {
    confine(m);
    let messages = Messages::of_mut(m);
    (messages.withheld, messages.is_rehearsal) = (Some(Vec::new()), true);
    let directory = std::env::current_dir().unwrap_or_default();
    Loader::of_mut(m).rehearsal = Some(Rehearsal { directory, ..Rehearsal::default() });
}

/// Rehearses `consult/1` of a file that the program is expected to load while it runs.
pub fn rehearse_inclusion(m: &mut Machine, file: FileId) -> Fallible<()> {
    if !Loader::of(m).file(file).loaded {
        rehearsal(m).included.push(file);
        Loader::of_mut(m).doubt_at(Place { file, line: 1 });
        // The executable gives any messages when it comes to the file.
        let loader = Loader::of_mut(m);
        let (quiet, errors) = (std::mem::replace(&mut loader.quiet, true), loader.errors);
        load_file(m, file, ModuleId::USER, LoadOptions::new(Reload::Never))?;
        let loader = Loader::of_mut(m);
        (loader.quiet, loader.errors) = (quiet, errors);
    }
    Ok(())
}

/// Ends the rehearsal.
pub fn finish_rehearsal(m: &mut Machine) -> Rehearsal {
    autoload_for_build(m);
    let mut rehearsal = Loader::of_mut(m).rehearsal.take().unwrap_or_default();
    sort_out_files(m, &mut rehearsal);
    let changeable = rehearsal.kept.iter().find(|(_, keeping)| *keeping != Keeping::BuiltIn);
    rehearsal.doubt = rehearsal.doubt.or(changeable.map(|&(file, _)| Place { file, line: 1 }));
    rehearsal
}

/// Whether the rehearsal has passed over a goal that may have defined predicates or operators.
pub fn has_gap(m: &Machine) -> bool {
    Loader::of(m).rehearsal.as_ref().is_some_and(|rehearsal| rehearsal.gap.is_some())
}

impl Loader {
    pub(crate) fn is_in_doubt(&self) -> bool {
        self.rehearsal.as_ref().is_some_and(|rehearsal| rehearsal.doubt.is_some())
    }

    /// Whether the program is only being loaded for a build.
    pub fn is_rehearsing(&self) -> bool {
        self.rehearsal.is_some()
    }

    pub(crate) fn doubt_at(&mut self, place: Place) {
        if let Some(rehearsal) = &mut self.rehearsal {
            rehearsal.doubt.get_or_insert(place);
        }
    }

    /// Notes that a file is about to be read. One that is read twice may give other terms the second time.
    pub(crate) fn note_reading(&mut self, file: FileId) {
        if let Some(rehearsal) = &mut self.rehearsal {
            rehearsal.terms.entry(file).and_modify(|terms| *terms = None).or_insert_with(|| Some(Vec::new()));
        }
    }
}

fn rehearsal(m: &mut Machine) -> &mut Rehearsal {
    Loader::of_mut(m).rehearsal.as_mut().expect("a load is being rehearsed")
}

/// Notes a term that has been read. Hooks may ask how it was written, so with any of those its text is needed.
pub(crate) fn note_term(m: &mut Machine, term: Term, place: Place) {
    if !Loader::of(m).is_rehearsing() {
        return;
    }
    let (term, has_hooks) = (m.store_plain(term), has_expansion_hooks(m) || hears_warnings(m));
    let is_certain = !Loader::of(m).is_in_doubt() && Loader::of(m).goals_running == 0;
    let rehearsal = rehearsal(m);
    match rehearsal.terms.entry(place.file).or_default() {
        Some(terms) if is_certain && !has_hooks => terms.push((place.line, term)),
        terms => *terms = None,
    }
}

/// Notes that the true load needs the text of a file, and not only its terms.
pub(crate) fn note_text_needed(m: &mut Machine, file: FileId) {
    if let Some(rehearsal) = &mut Loader::of_mut(m).rehearsal {
        rehearsal.terms.insert(file, None);
    }
}

/// Notes text that could not be read, and says whether the true load is sure to find the same.
pub(crate) fn note_unreadable(m: &mut Machine, file: FileId) -> bool {
    let is_heard = has_message_hook(m) || !Loader::of(m).is_reading_program();
    let Some(rehearsal) = &mut Loader::of_mut(m).rehearsal else { return true };
    if rehearsal.doubt.is_some() || is_heard {
        rehearsal.terms.insert(file, None);
    }
    rehearsal.gap.is_none()
}

/// Notes the names in a clause, which was added as the next change after generation `before` unless it was refused.
pub(crate) fn note_names(m: &mut Machine, clause: Term, parsed: &Parsed<'_>, variables: &[Term], before: u64) {
    if !Loader::of(m).is_rehearsing() {
        return;
    }
    let name_of = |var: Term| {
        variables.iter().position(|named| named.deref() == var).map_or("", |index| parsed.variables[index].name)
    };
    let own = m.variables(clause);
    let names: Vec<Box<str>> =
        own.iter().take(if own.len() <= 256 { own.len() } else { 0 }).map(|&var| name_of(var).into()).collect();
    let id = m.database.generation();
    if id > before && !names.is_empty() {
        rehearsal(m).variable_names.insert(id, names);
    }
}

/// Notes a directive that is about to be handled.
pub(crate) fn note_directive(m: &mut Machine, goal: Term, place: Place) {
    if Loader::of(m).is_rehearsing() {
        let directive = Directive { goal: m.store(goal), module: Loader::of(m).module(), place };
        rehearsal(m).directives.push(directive);
    }
}

/// Notes the condition of an `:- if` or an `:- elif` that is about to be tested.
pub(crate) fn note_condition(m: &mut Machine, goal: Term, module: ModuleId) {
    if let Some(place) = Loader::of(m).place().filter(|_| Loader::of(m).is_rehearsing()) {
        let condition = Directive { goal: m.store(goal), module, place };
        rehearsal(m).conditions.push(condition);
    }
}

/// Notes that an import list names a predicate, which may be a built-in.
pub(crate) fn note_import(m: &mut Machine, id: PredicateId) {
    if let Definition::Builtin(builtin) = m.database.predicate(id).definition
        && let Some(rehearsal) = &mut Loader::of_mut(m).rehearsal
    {
        rehearsal.imported_builtins.push(builtin.signature);
    }
}

/// Runs a hook or a condition once. In a rehearsal, one that has to be abandoned fails.
pub(crate) fn ask(m: &mut Machine, goal: Term, module: ModuleId) -> Solved {
    let Some(place) = Loader::of(m).place().filter(|_| Loader::of(m).is_rehearsing()) else {
        return m.once(goal, module);
    };
    let ending = run_confined(m, goal, module, HOOK_STEPS);
    let rehearsal = rehearsal(m);
    if rehearsal.is_stale || !matches!(ending, Ending::Repeatable(_)) {
        rehearsal.doubt.get_or_insert(place);
    }
    match ending {
        Ending::Repeatable(solved) | Ending::Varying(solved) => solved,
        Ending::Abandoned => {
            rehearsal.gap.get_or_insert(place);
            Ok(false)
        }
    }
}

/// Runs a declaration. What it asks of `file_search_path/2` is confined like any other goal.
pub(crate) fn rehearse_declaration(m: &mut Machine, goal: Term, module: ModuleId, place: Option<Place>) -> Solved {
    let ending = run_confined(m, goal, module, HOOK_STEPS);
    let rehearsal = rehearsal(m);
    if !matches!(ending, Ending::Repeatable(_)) {
        rehearsal.doubt = rehearsal.doubt.or(place);
    }
    match ending {
        Ending::Repeatable(solved) | Ending::Varying(solved) => solved,
        Ending::Abandoned => {
            rehearsal.gap = rehearsal.gap.or(place);
            Ok(true)
        }
    }
}

/// Runs a directive that is no declaration, if it can matter to loading. How it ends is for the true load to report.
pub(crate) fn rehearse_goal(m: &mut Machine, goal: Term, module: ModuleId, place: Place) {
    keep_files_named_in(m, goal, module, place.file);
    let effects = Inference::of(m, goal, module).effects;
    // In the true load, `message_hook/3` may be told that the goal has failed, and may change state.
    rehearsal(m).is_stale |= has_message_hook(m);
    if !effects.may(LASTING) {
        return;
    }
    Loader::of_mut(m).goals_running += 1;
    let ending = match is_main(m, goal, module) {
        true => rehearse_leading_declarations(m, goal, module),
        false => run_confined(m, goal, module, DIRECTIVE_STEPS),
    };
    Loader::of_mut(m).goals_running -= 1;
    let rehearsal = rehearsal(m);
    if matches!(ending, Ending::Repeatable(Ok(true))) {
        rehearsal.finished.push(place);
    }
    rehearsal.is_stale |= !matches!(ending, Ending::Repeatable(_));
    if rehearsal.is_stale && effects.may(DECISIVE) {
        let is_gap = matches!(ending, Ending::Abandoned);
        rehearsal.suspect = rehearsal.suspect.filter(|&(_, was_gap)| was_gap || !is_gap).or(Some((place, is_gap)));
    }
}

/// Whether a goal is what the program is for, and no part of loading it: `main`, or one that runs when all is read.
fn is_main(m: &mut Machine, goal: Term, module: ModuleId) -> bool {
    Loader::of(m).loads.is_empty() || conjuncts(m, goal, module).iter().any(|&(_, goal)| goal == names::MAIN.into())
}

/// Runs the declarations that a main goal starts with, as those may load the rest of the program.
fn rehearse_leading_declarations(m: &mut Machine, goal: Term, module: ModuleId) -> Ending {
    for (module, goal) in conjuncts(m, goal, module) {
        if !is_declaration(m, goal, module) {
            return Ending::Abandoned;
        }
        match run_confined(m, goal, module, HOOK_STEPS) {
            Ending::Repeatable(Ok(true)) => {}
            ending => return ending,
        }
    }
    Ending::Repeatable(Ok(true))
}
