//! Text that a host loads: texts without names, and rule sets.
//!
//! A rule set is a file that leaves no trace when it is replaced or unloaded. What its directives assert is its own, and
//! so are its other [holdings](super::holdings). It adds to the dynamic predicates of others, and never replaces a clause.
//! The host makes each of these changes atomic with a savepoint.

use std::path::PathBuf;

use ferrolog_engine::Machine;
use ferrolog_engine::database::{
    Adoption, Clause, Definition, FileId, ModuleId, PredicateId, has_seal, is_sealed, seal_predicates,
};
use ferrolog_io::messages::report;
use ferrolog_reader::Diagnostic;
use ferrolog_term::Fallible;
use rustc_hash::FxHashSet;

use crate::files::Standing;
use crate::holdings::{keeping_settings, release_holdings};
use crate::inference::{Cause, Inference};
use crate::keeping::Keeping;
use crate::ownership::unload_file;
use crate::request::{LoadOptions, Reload};
use crate::{Loader, load_source};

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
    change_set(m, file, |m| keeping_settings(m, load))
}

/// Unloads a rule set, and says whether there was one.
pub fn unload_set(m: &mut Machine, name: &str) -> Fallible<bool> {
    let Some(&file) = Loader::of(m).by_path.get(&path_of(name)) else { return Ok(false) };
    change_set(m, file, |m| unload_file(m, file))?;
    Loader::of_mut(m).forget_file(file);
    Ok(true)
}

/// Does `work` to a rule set, and then removes the empty predicates and the imports that only its old text needed.
fn change_set(m: &mut Machine, file: FileId, work: impl FnOnce(&mut Machine) -> Fallible<()>) -> Fallible<()> {
    release_holdings(m, file);
    let old = Loader::of(m).file(file);
    let mut left: FxHashSet<_> = old.contribution.declared.union(&old.contribution.defined).copied().collect();
    let exports = old.module.map(|module| m.database.module(module).exports.clone()).unwrap_or_default();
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
        if matches!(predicate.definition, Definition::Clauses) && predicate.clause_count() == 0 && !is_sealed(m, id) {
            m.database.undefine(id);
        }
    }
    for functor in exports {
        let import = m.database.find(ModuleId::USER, functor).filter(|&id| m.database.follow(id).is_none());
        import.inspect(|&id| m.database.undefine(id));
    }
    result
}

/// Reports, as errors of loading, each call in a rule set of a predicate that nothing defines or asserts.
pub fn check_sets(m: &mut Machine) {
    let sets = Loader::of(m).files().filter(|(_, file)| file.standing == Standing::Set);
    let mut defined: Vec<PredicateId> = sets.flat_map(|(_, file)| &file.contribution.defined).copied().collect();
    defined.sort_unstable();
    let mut inference = Inference::default();
    for id in defined {
        let (checkpoint, predicate) = (m.checkpoint(), m.database.predicate(id));
        inference.add_predicate(m, predicate.module, predicate.functor);
        m.roll_back(checkpoint);
    }
    let mut reported = Vec::new();
    for &Cause { place, goal } in &inference.undefined {
        let is_in_set = place.is_some_and(|place| Loader::of(m).file(place.file).standing == Standing::Set);
        let is_elsewhere = || m.database.modules().any(|module| m.database.visible(module, goal).is_some());
        let may_exist = inference.updated.contains(&goal) || inference.has_unknown_module && is_elsewhere();
        if is_in_set && !may_exist && !reported.contains(&(place, goal)) {
            reported.push((place, goal));
            let name = format!("{}/{}", m.atoms.name(goal.name()), goal.arity());
            let error = Diagnostic::error(format!("the predicate `{name}` is not defined"));
            Loader::of_mut(m).errors += 1;
            report(m, &Loader::of(m).locate(error.with_hint("if it is supplied later, declare it `dynamic`"), place));
        }
    }
}

/// Raises a permission error if a file may not be loaded again or unloaded.
pub(crate) fn check_unsealed_file(m: &mut Machine, id: FileId) -> Fallible<()> {
    let file = Loader::of(m).file(id);
    let is_hosts = file.is_library || matches!(file.standing, Standing::Set | Standing::Sealed);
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
