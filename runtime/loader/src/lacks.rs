//! Imports of what ferrolog lacks. Such a declaration is only a warning, and a call into it is an error that says why.

use ferrolog_engine::database::{FileId, ModuleId, PredicateId};
use ferrolog_engine::{Machine, absent};
use ferrolog_io::write::quoted;
use ferrolog_reader::Diagnostic;
use ferrolog_term::{Fallible, Functor, Stop, Term, names};

use crate::Loader;
use crate::files::SourceFile;
use crate::folders::{Folder, Key, installation};
use crate::imports::{Imports, named_imports};
use crate::modules::is_own_library;
use crate::rehearsal::note_import;
use crate::reports::report_loading;

/// Something that a file has imported in vain.
#[derive(Clone)]
pub(crate) struct Lack {
    /// None stands for all that a library exports.
    predicate: Option<Key>,
    reason: String,
}

fn unsupported(feature: &str) -> String {
    format!("ferrolog does not support {feature}")
}

fn option_for(folder: &Folder) -> String {
    format!("SWI-Prolog has it: add `--library {}`", folder.path.display())
}

/// Whether the running goal is a declaration. Any other may be finding out what there is, and so gets the error.
fn is_declaring(m: &Machine) -> bool {
    Loader::of(m).loads.last().is_some_and(|load| load.is_declaring)
}

fn note(m: &mut Machine, predicate: Option<Functor>, reason: String) {
    let predicate = predicate.map(|functor| (m.atoms.name(functor.name()).into(), functor.arity()));
    let loader = Loader::of_mut(m);
    if let Some(file) = loader.current_file() {
        loader.file_mut(file).lacks.push(Lack { predicate, reason });
    }
}

fn warn(m: &mut Machine, words: String) -> Fallible<()> {
    let warning = Diagnostic::warning(&words).with_hint("a call of what is missing raises an error");
    report_loading(m, warning, Loader::of(m).place(), |m| {
        let parts = [m.atom("~w"), m.atom(&words)];
        let arguments = m.list([parts[1]]);
        m.term("format", &[parts[0], arguments])
    })
}

/// The error for `library(name)`, which is nowhere.
pub(crate) fn missing_library(m: &mut Machine, spec: Term, name: &str) -> Stop {
    let error = m.existence_error("source_sink", spec);
    let option = installation(Loader::of(m)).filter(|folder| folder.has(name)).map(option_for);
    option.map_or(error, |option| m.with_reason(error, &option))
}

/// Imports `library(name)`, which belongs to a feature that is absent.
pub(crate) fn import_absent(m: &mut Machine, spec: Term, feature: &str, imports: Imports) -> Fallible<()> {
    if !is_declaring(m) {
        let error = m.existence_error("source_sink", spec);
        return Err(m.with_reason(error, &unsupported(feature)));
    }
    let library = quoted(m, spec);
    match named_imports(m, imports)? {
        Some(named) => named.into_iter().for_each(|(_, functor)| note(m, Some(functor), unsupported(feature))),
        None => note(m, None, format!("it may be in {library}, and {}", unsupported(feature))),
    }
    warn(m, format!("{library} is not loaded, as {}", unsupported(feature)))
}

/// Warns of the predicates that an import list names and that ferrolog's own library lacks.
pub(crate) fn check_named(m: &mut Machine, spec: Term, library: Option<ModuleId>, imports: Imports) -> Fallible<()> {
    if m.loading_library() {
        return Ok(());
    }
    let module = library.unwrap_or(ModuleId::SYSTEM);
    for (functor, _) in named_imports(m, imports)?.unwrap_or_default() {
        if m.database.module(module).exports.contains(&functor) {
            continue;
        }
        if let Some(id) = m.resolve(module, functor)? {
            note_import(m, id);
        } else {
            let indicator = m.indicator(functor);
            let lack = format!("ferrolog's {} lacks {}", quoted(m, spec), quoted(m, indicator));
            note(
                m,
                Some(functor),
                absent::of_predicate(m.atoms.name(functor.name())).map_or(lack.clone(), unsupported),
            );
            warn(m, lack)?;
        }
    }
    Ok(())
}

/// Says whether a directive of a folder's library loads foreign code, and if so notes that the library lacks it.
pub(crate) fn skips_foreign_code(m: &mut Machine, directive: Term) -> bool {
    let name_of = |goal: Term| goal.functor().map(|functor| m.atoms.name(functor.name()));
    let deferred = directive.arguments().next().filter(|_| name_of(directive) == Some("initialization"));
    let goal = deferred.map_or(directive, Term::deref);
    let is_foreign = matches!(name_of(goal), Some("use_foreign_library" | "load_foreign_library"));
    let loader = Loader::of_mut(m);
    let file = loader.current_file().filter(|_| is_foreign && loader.is_loading_from_folder());
    file.inspect(|&file| loader.file_mut(file).needs_foreign_code = true).is_some()
}

/// Warns if a folder's library that has just been imported needs foreign code.
pub(crate) fn check_foreign(m: &mut Machine, spec: Term, file: FileId) -> Fallible<()> {
    if !Loader::of(m).file(file).needs_foreign_code {
        return Ok(());
    }
    let words = format!("only the Prolog part of {} is loaded, as {}", quoted(m, spec), unsupported(absent::FOREIGN));
    warn(m, words)
}

/// Whether an error in `file` is only a folder's library calling its foreign code while it is loaded.
pub(crate) fn is_for_want_of_foreign_code(m: &Machine, ball: Term, file: FileId) -> bool {
    let formal = ball.as_struct(names::ERROR).and_then(|[formal, _]| formal.deref().functor());
    Loader::of(m).file(file).needs_foreign_code && formal.is_some_and(|it| m.atoms.name(it.name()) == "existence_error")
}

/// Why a predicate is not defined, if that is known.
pub fn explain_undefined(m: &mut Machine, id: PredicateId) -> Option<String> {
    let (module, functor) = (m.database.predicate(id).module, m.database.predicate(id).functor);
    known_lack(m, module, functor).or_else(|| likely_lack(m, module))
}

/// What the imports, the table of absent features or an autoload index say of an undefined predicate.
pub fn known_lack(m: &Machine, module: ModuleId, functor: Functor) -> Option<String> {
    let (loader, predicate) = (Loader::of(m), (m.atoms.name(functor.name()).into(), functor.arity()));
    let mut lacks = loader.files().flat_map(|(_, file)| &file.lacks);
    if let Some(lack) = lacks.find(|lack| lack.predicate.as_ref() == Some(&predicate)) {
        return Some(lack.reason.clone());
    }
    let entries = m.database.lineage(module).filter_map(|module| m.database.find(module, functor));
    let homes: Vec<ModuleId> = entries.map(|id| m.database.predicate(m.database.origin(id)).module).collect();
    let is_foreign = |file: &SourceFile| file.needs_foreign_code && file.module.is_some_and(|it| homes.contains(&it));
    let foreign = loader.files().any(|(_, file)| is_foreign(file)).then_some(absent::FOREIGN);
    absent::of_predicate(&predicate.0).or(foreign).map(unsupported).or_else(|| indexed_lack(m, &predicate))
}

/// What an autoload index says of an undefined predicate.
fn indexed_lack(m: &Machine, predicate: &Key) -> Option<String> {
    let loader = Loader::of(m);
    let given = loader.folders.list.iter().find_map(|folder| Some((folder.exporter(predicate)?, None)));
    let installed = || installation(loader).and_then(|folder| Some((folder.exporter(predicate)?, Some(folder))));
    let (name, to_add) = given.or_else(installed)?;
    if is_own_library(m, name) {
        return Some(format!("ferrolog's library({name}) lacks it"));
    }
    absent::of_library(name).map(unsupported).or(to_add.map(option_for))
}

/// An absent library that a module has imported as a whole.
fn likely_lack(m: &Machine, module: ModuleId) -> Option<String> {
    let is_of_module = |file: &&SourceFile| file.module.or(file.loaded_into.map(|(into, _)| into)) == Some(module);
    let files = Loader::of(m).files().map(|(_, file)| file).filter(is_of_module);
    files.flat_map(|file| &file.lacks).find(|lack| lack.predicate.is_none()).map(|lack| lack.reason.clone())
}
