//! Text that a host loads: texts without names, and rule sets.
//!
//! A rule set is a file that leaves no trace when it is replaced or unloaded. What its directives assert is its own, and
//! so are its other [holdings](super::holdings). It adds to the dynamic predicates of others, and never replaces a clause.
//! Its expansion hooks apply to its own text alone.
//! The host makes each of these changes atomic with a savepoint.

use std::path::PathBuf;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{
    Adoption, Clause, Definition, FileId, ModuleId, Predicate, PredicateId, has_seal, is_sealed, seal_predicates,
};
use ferrolog_io::messages::report;
use ferrolog_platform::sorting::sort;
use ferrolog_reader::Diagnostic;
use ferrolog_term::{Fallible, names};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::{SourceFile, Standing};
use crate::holdings::{keeping_settings, release_holdings};
use crate::inference::{Call, Cause, Inference};
use crate::keeping::Keeping;
use crate::ownership::{Contribution, unload_file};
use crate::request::{LoadOptions, Reload};
use crate::{Loader, is_autoloaded, load_source};

/// The path of a rule set, which no file has.
fn path_of(name: &str) -> PathBuf {
    format!("rules:{}", name.replace('%', "%25").replace('/', "%2F")).into()
}

impl Loader {
    /// Whether a rule set is being loaded.
    #[inline]
    pub fn is_loading_set(&self) -> bool {
        self.set.is_some()
    }

    /// Whether the file that is being loaded has declared this module, and that is not `user`.
    pub fn is_declaring(&self, module: ModuleId) -> bool {
        module != ModuleId::USER && self.current_file().is_some_and(|file| self.file(file).module == Some(module))
    }

    pub(crate) fn declared_modules(&self) -> Vec<ModuleId> {
        self.files().filter_map(|(_, file)| file.module).collect()
    }

    fn is_set(&self, file: FileId) -> bool {
        self.file(file).standing == Standing::Set
    }

    pub(crate) fn seal_files(&mut self) {
        self.files.iter_mut().filter(|file| file.loaded).for_each(|file| file.standing = Standing::Sealed);
    }

    /// Whether a clause is one that no other file may replace.
    fn guards(&self, clause: &Clause) -> bool {
        clause.owner.is_some_and(|owner| matches!(self.file(owner).standing, Standing::Set | Standing::Sealed))
    }
}

/// Loads a text as a file of its own. It may replace the module of an earlier one.
pub fn load_nameless(m: &mut Machine, text: &str) -> Fallible<()> {
    Loader::of_mut(m).texts += 1;
    let name = format!("text {}", Loader::of(m).texts);
    let file = Loader::of_mut(m).register(name.clone(), name.into());
    Loader::of_mut(m).file_mut(file).standing = Standing::Nameless;
    load_text(m, file, text, LoadOptions { redefines_module: true, ..LoadOptions::new(Reload::Always) })
}

fn load_text(m: &mut Machine, file: FileId, text: &str, options: LoadOptions) -> Fallible<()> {
    Loader::of_mut(m).embed(file, text.to_owned(), Keeping::BuiltIn);
    let loaded = load_source(m, file, ModuleId::USER, options);
    // Nothing may read it again.
    Loader::of_mut(m).embed(file, String::new(), Keeping::BuiltIn);
    loaded
}

/// Loads a rule set, in place of any of that name.
pub fn load_set(m: &mut Machine, name: &str, text: &str) -> Fallible<()> {
    let file = Loader::of_mut(m).register(name.to_owned(), path_of(name));
    Loader::of_mut(m).file_mut(file).standing = Standing::Set;
    let load = |m: &mut Machine| load_text(m, file, text, LoadOptions::new(Reload::Always));
    change_set(m, file, |m| keeping_settings(m, load))?;
    erase_passing_clauses(m, file);
    Ok(())
}

/// Erases the clauses of a set that last only while it loads: its expansion hooks, and the records of its alarms.
fn erase_passing_clauses(m: &mut Machine, set: FileId) {
    let is_passing = |predicate: &&Predicate| match (predicate.functor.name(), predicate.functor.arity()) {
        (names::TERM_EXPANSION | names::GOAL_EXPANSION, 2 | 4) => true,
        (name, arity) => predicate.provided && (m.atoms.name(name), arity) == ("alarm", 5),
    };
    let predicates = Loader::of(m).file(set).contribution.defined.iter().map(|&id| m.database.predicate(id));
    let clauses = predicates.filter(is_passing).flat_map(Predicate::clauses);
    let passing: Vec<_> = clauses.filter(|clause| clause.owner == Some(set)).cloned().collect();
    passing.iter().for_each(|clause| m.erase(clause));
}

/// Unloads a rule set, and says whether there was one.
pub fn unload_set(m: &mut Machine, name: &str) -> Fallible<bool> {
    let Some(&file) = Loader::of(m).by_path.get(&path_of(name)) else { return Ok(false) };
    change_set(m, file, |m| unload_file(m, file))?;
    // The predicates that outlast it pass to a set that uses them, or else to the host.
    for id in m.database.predicates() {
        if m.database.predicate(id).maker == Some(file) {
            let is_heir = |other: &SourceFile| {
                let Contribution { declared, defined } = &other.contribution;
                other.standing == Standing::Set && (declared.contains(&id) || defined.contains(&id))
            };
            let heir = Loader::of(m).files().find(|(_, other)| is_heir(other)).map(|(heir, _)| heir);
            m.database.update(id, |predicate| predicate.maker = heir);
        }
    }
    Loader::of_mut(m).forget_file(file);
    Ok(true)
}

/// Does `work` to a rule set, and then removes the empty predicates, the imports and the modules that only its old text
/// needed.
fn change_set(m: &mut Machine, file: FileId, work: impl FnOnce(&mut Machine) -> Fallible<()>) -> Fallible<()> {
    release_holdings(m, file);
    let old = Loader::of(m).file(file);
    let mut left: FxHashSet<_> = old.contribution.declared.union(&old.contribution.defined).copied().collect();
    let exports = old.module.map(|module| m.database.module(module).exports.clone()).unwrap_or_default();
    if let Some(module) = old.module.filter(|&module| module != ModuleId::USER) {
        m.database.reset_module(module);
    }
    Loader::of_mut(m).set = Some(file);
    m.database.adoption = Some(Adoption { file, predicates: FxHashSet::default() });
    let result = work(m);
    Loader::of_mut(m).set = None;
    if let Some(adoption) = m.database.adoption.take() {
        Loader::of_mut(m).file_mut(file).contribution.defined.extend(adoption.predicates);
    }
    for (_, file) in Loader::of(m).files() {
        left.retain(|id| !file.contribution.declared.contains(id) && !file.contribution.defined.contains(id));
    }
    for id in left {
        let predicate = m.database.predicate(id);
        let is_empty = matches!(predicate.definition, Definition::Clauses) && predicate.clause_count() == 0;
        if is_empty && predicate.maker.is_some() && !is_sealed(m, id) {
            m.database.undefine(id);
        }
    }
    for functor in exports {
        let import = m.database.find(ModuleId::USER, functor).filter(|&id| m.database.follow(id).is_none());
        if let Some(id) = import {
            m.database.undefine(id);
        }
    }
    let declared = Loader::of(m).declared_modules();
    m.database.retire_modules(&declared);
    result
}

/// Reports, as errors of loading, the calls that the rule sets have left without their meaning.
pub fn check_sets(m: &mut Machine) {
    check_defined(m);
    check_libraries_visible(m);
}

/// Reports each call in a rule set of a predicate that nothing defines or asserts.
fn check_defined(m: &mut Machine) {
    let sets = Loader::of(m).files().filter(|(_, file)| file.standing == Standing::Set);
    let mut defined: Vec<PredicateId> = sets.flat_map(|(_, file)| &file.contribution.defined).copied().collect();
    sort(&mut defined);
    let inference = Inference::with_calls(m, defined);
    let mut reported = FxHashSet::default();
    for call in inference.calls.iter().flatten().filter(|call| call.callee.is_none()) {
        let goal = call.cause.goal;
        let is_in_set = call.owner.is_some_and(|owner| Loader::of(m).is_set(owner));
        if is_in_set && !inference.may_define(m, goal) {
            let hint = "if it is supplied later, declare it `dynamic`";
            report_call(m, call, "is not defined", hint, &mut reported);
        }
    }
}

/// Reports each call that means a built-in or a library's predicate, and would get another rule set's instead.
fn check_libraries_visible(m: &mut Machine) {
    let mut hiding = FxHashMap::default();
    for id in m.database.predicates() {
        let (module, functor) = (m.database.predicate(id).module, m.database.predicate(id).functor);
        let Some(target) = m.database.follow(id).filter(|_| module == ModuleId::USER) else { continue };
        let Some(maker) = m.database.predicate(target).maker else { continue };
        let name = m.atoms.shared_name(functor.name());
        if m.database.visible(ModuleId::SYSTEM, functor).is_some() || is_autoloaded(m, &name, functor.arity()) {
            hiding.insert(target, maker);
        }
    }
    if hiding.is_empty() {
        return;
    }
    let is_own = |&id: &PredicateId| !m.database.predicate(id).provided && m.database.predicate(id).clause_count() > 0;
    let callers: Vec<PredicateId> = m.database.predicates().filter(is_own).collect();
    let mut reported = FxHashSet::default();
    for call in Inference::with_calls(m, callers).calls.iter().flatten() {
        let Some((callee, &maker)) = call.callee.and_then(|id| Some((id, hiding.get(&id)?))) else { continue };
        // The set may have loaded the predicate from a file, whose rules mean that one too.
        let file = m.database.predicate(m.database.home(callee)).file;
        if call.owner.is_none_or(|owner| owner != maker && Some(owner) != file) {
            let complaint = format!("of the rule set {} hides the library's", Loader::of(m).file(maker).name);
            report_call(m, call, &complaint, "choose another name, or keep it inside a module", &mut reported);
        }
    }
}

/// Reports what is wrong with the predicate that a goal calls, unless that is among those `reported` already.
fn report_call(m: &mut Machine, call: &Call, complaint: &str, hint: &str, reported: &mut FxHashSet<String>) {
    let Cause { place, goal } = call.cause;
    let mut words = format!("the predicate `{}/{}` {complaint}", m.atoms.name(goal.name()), goal.arity());
    if let (None, Some(owner)) = (place, call.owner) {
        words += &format!(" (a rule that {} asserts calls it)", Loader::of(m).file(owner).name);
    }
    let error = Loader::of(m).locate(Diagnostic::error(words).with_hint(hint), place);
    if reported.insert(error.to_string()) {
        Loader::of_mut(m).errors += 1;
        report(m, &error);
    }
}

/// Raises a permission error if a file may not be loaded again or unloaded.
pub(crate) fn check_unsealed_file(m: &mut Machine, id: FileId) -> Fallible<()> {
    let file = Loader::of(m).file(id);
    let is_hosts = file.is_library
        || matches!(file.standing, Standing::Set | Standing::Sealed)
        || file.standing == Standing::Nameless && Loader::of(m).is_loading_set();
    if !is_hosts || !has_seal(m) || Loader::of(m).set == Some(id) && Loader::of(m).loads.is_empty() {
        return Ok(());
    }
    let name = m.heap.atom(&file.name.clone());
    let error = m.permission_error("reload", "source", name);
    Err(m.with_reason(error, "only the host may replace it"))
}

/// Whether a predicate has clauses that the first of the current file must not replace.
pub(crate) fn is_shared(m: &Machine, id: PredicateId) -> bool {
    let has_guarded = || m.database.predicate(id).clauses().any(|clause| Loader::of(m).guards(clause));
    has_seal(m) && (Loader::of(m).is_loading_set() || is_sealed(m, id) || has_guarded())
}

/// Raises a permission error if the current file would have to share a static predicate that is not multifile.
pub(crate) fn check_rivalry(m: &mut Machine, named: PredicateId) -> Fallible<()> {
    let (id, is_multifile) = (m.database.home(named), m.database.predicate(named).multifile);
    let predicate = m.database.predicate(id);
    let Some(owner) = predicate.clauses().find_map(|clause| clause.owner) else { return Ok(()) };
    if is_multifile || predicate.dynamic || !is_shared(m, id) {
        return Ok(());
    }
    let reason = format!("it is defined in {}; to share it, declare it multifile", Loader::of(m).file(owner).name);
    let error = m.static_procedure_error(named);
    Err(m.with_reason(error, &reason))
}

/// Makes way in a shared dynamic predicate: an ordinary file's clauses replace those of other ordinary files.
pub(crate) fn erase_unguarded(m: &mut Machine, id: PredicateId) {
    let is_replaced = |it: &Clause| !Loader::of(m).is_loading_set() && it.owner.is_some() && !Loader::of(m).guards(it);
    let replaced: Vec<_> = m.database.predicate(id).clauses().filter(|it| is_replaced(it)).cloned().collect();
    replaced.iter().for_each(|clause| m.erase(clause));
    if !replaced.is_empty() {
        (m.hooks.tabling.abolish_all)(m);
    }
}

/// Seals what has been loaded, so that Prolog text cannot change it.
pub fn seal(m: &mut Machine) {
    seal_predicates(m);
    Loader::of_mut(m).seal_files();
}
