//! Importing predicates and operators.
//!
//! The first import of a name stays. A module's own definition outranks an import that did not name the predicate, with
//! a warning, and clashes with one that did. What ferrolog's libraries export yields to a definition without a word.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{
    Database, Definition, FileId, ModuleId, Origin, PredicateId, check_unsealed, check_unshadowed, is_sealed,
};
use ferrolog_engine::flags::changed_flag;
use ferrolog_io::write::quoted;
use ferrolog_reader::Diagnostic;
use ferrolog_term::{Fallible, Functor, Stop, Stored, Term, names};

use crate::Loader;
use crate::directives::ends_load;
use crate::expand::meta_arguments;
use crate::files::file_atom;
use crate::holdings::hold_import;
use crate::modules::{export, is_operator_declaration};
use crate::operators::define_operators;
use crate::reports::{report_exception, report_loading};
use crate::request::LoadOptions;

/// Which of a module's exports to import.
#[derive(Clone, Copy, Debug)]
pub enum Imports {
    /// All of them.
    All,
    /// As the second argument of `use_module/2` says.
    Listed(Term),
}

/// What an import list asks for.
struct Selection {
    predicates: Vec<Functor>,
    /// Whether it names those one by one.
    is_named: bool,
    /// The predicates to import under other names.
    renamed: Vec<(Functor, Term)>,
    operators: Vec<Stored>,
}

/// Imports from the module of a file, if it has one.
pub(crate) fn import_file(m: &mut Machine, file: FileId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
    match Loader::of(m).file(file).module {
        Some(module) => import_module(m, module, into, options),
        None if options.must_be_module => {
            let path = file_atom(m, file);
            Err(m.domain_error("module_file", path))
        }
        None => Ok(()),
    }
}

pub(crate) fn import_module(m: &mut Machine, from: ModuleId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
    let Selection { mut predicates, is_named, renamed, operators } = select_exports(m, from, options.imports)?;
    for &functor in &predicates {
        match import_predicate(m, (from, functor), into, is_named) {
            Err(Stop::Throw(ball)) if !ends_load(m, ball) => report_exception(m, ball, Loader::of(m).place())?,
            imported => imported?,
        }
    }
    for (functor, name) in renamed {
        predicates.push(import_as(m, from, functor, into, name)?);
    }
    define_operators(m, &operators, into)?;
    if options.reexports {
        predicates.into_iter().for_each(|functor| export(m, into, functor));
        m.database.module_mut(into).operators.extend(operators);
    }
    Ok(())
}

fn select_exports(m: &mut Machine, from: ModuleId, imports: Imports) -> Fallible<Selection> {
    let module = m.database.module(from);
    let is_autoload_only = |it: &Functor| {
        AUTOLOAD_ONLY.iter().any(|&(name, arities)| name == m.atoms.name(it.name()) && arities.contains(&it.arity()))
    };
    let predicates = module.exports.iter().copied().filter(|it| !(module.is_library && is_autoload_only(it))).collect();
    let operators = module.operators.clone();
    let mut selection = Selection { predicates, is_named: false, renamed: Vec::new(), operators };
    let Imports::Listed(list) = imports else { return Ok(selection) };
    let excepted = m.atoms.lookup("except").and_then(|except| list.deref().as_struct(except));
    let listed = m.expect_list(excepted.map_or(list, |[list]| list))?;
    let (patterns, items): (Vec<Term>, Vec<Term>) = listed.partition(|&item| is_operator_declaration(m, item));
    selection.is_named = excepted.is_none();
    selection.operators.retain(|operator| {
        let operator = m.load(operator);
        patterns.iter().any(|&pattern| m.can_unify(pattern, operator)) == selection.is_named
    });
    if selection.is_named {
        selection.predicates.clear();
    }
    for item in items {
        let renamed = m.atoms.lookup("as").and_then(|word| item.as_struct::<2>(word));
        let (_, functor) = m.expect_indicator(renamed.map_or(item, |[original, _]| original), from)?;
        match renamed {
            None if selection.is_named => selection.predicates.push(functor),
            _ if !selection.is_named => selection.predicates.retain(|&other| other != functor),
            _ => {}
        }
        selection.renamed.extend(renamed.map(|[_, name]| (functor, name)));
    }
    Ok(selection)
}

/// The predicates that an import list names one by one, each with the name that it is to have.
pub(crate) fn named_imports(m: &mut Machine, imports: Imports) -> Fallible<Option<Vec<(Functor, Functor)>>> {
    let Imports::Listed(list) = imports else { return Ok(None) };
    let Some(items) = list.deref().as_list() else { return Ok(None) };
    let mut named = Vec::new();
    for item in items.filter(|&item| !is_operator_declaration(m, item)).collect::<Vec<_>>() {
        let renamed = m.atoms.lookup("as").and_then(|word| item.as_struct::<2>(word));
        let (_, functor) = m.expect_indicator(renamed.map_or(item, |[original, _]| original), ModuleId::USER)?;
        let name = renamed.map_or(Ok(functor.name()), |[_, name]| m.expect_atom(name))?;
        named.push((functor, Functor::new(name, functor.arity())));
    }
    Ok(Some(named))
}

/// Makes a name mean in `into` what it means in `from`.
pub fn import_predicate(
    m: &mut Machine,
    (from, functor): (ModuleId, Functor),
    into: ModuleId,
    is_named: bool,
) -> Fallible<()> {
    let (target, id) = (m.database.entry(from, functor), m.database.entry(into, functor));
    let clash = match m.database.predicate(id).definition {
        Definition::Clauses if m.database.follow(target) == Some(id) || is_in_library(&m.database, target) => None,
        Definition::Clauses if is_named || is_sealed(m, id) => Some("it has its own".to_owned()),
        Definition::Clauses => return warn_of_override(m, into, target),
        Definition::Imported(old) if old != target => {
            let [old, new] = [old, target].map(|id| imported_meaning(m, id));
            let (old, new) = (old?, new?);
            let home = old.filter(|_| old != new).map(|old| m.database.predicate(old).module);
            home.map(|home| format!("it is imported from {}", m.atoms.name(m.database.module(home).name)))
        }
        _ => None,
    };
    let Some(reason) = clash else {
        let is_new = matches!(m.database.predicate(id).definition, Definition::Undefined | Definition::Inherited(_));
        if is_new {
            check_unshadowed(m, id, Some(target))?;
        }
        hold_import(m, id, is_new);
        m.database.import(into, functor, target, is_named);
        return Ok(());
    };
    let indicator = m.indicator(functor);
    let action = m.heap.term("import_into", &[m.database.module(into).name.into()]);
    let arguments = [action, m.atom("procedure"), m.qualified(from, indicator)];
    let error = m.error("permission_error", &[], &arguments);
    Err(m.with_reason(error, &reason))
}

/// Whether an entry is, or is imported from, one of a library's.
fn is_in_library(database: &Database, id: PredicateId) -> bool {
    database.module(database.predicate(database.origin(id)).module).is_library
}

/// The predicate that a module gives to those that import this entry, if it has one yet.
fn imported_meaning(m: &mut Machine, id: PredicateId) -> Fallible<Option<PredicateId>> {
    let origin = m.database.predicate(m.database.origin(id));
    if is_in_library(&m.database, id) { m.resolve(origin.module, origin.functor) } else { Ok(m.database.follow(id)) }
}

/// Checks that `module` may define a predicate of its own in place of any that it has imported.
pub(crate) fn check_override(m: &mut Machine, module: ModuleId, functor: Functor) -> Fallible<()> {
    let Some(entry) = m.database.find(module, functor).map(|id| m.database.predicate(id)) else {
        return Ok(());
    };
    match entry.definition {
        Definition::Imported(target) if is_in_library(&m.database, target) || m.database.follow(target).is_none() => {
            Ok(())
        }
        Definition::Imported(target) if entry.is_imported_by_name => {
            let indicator = m.indicator_of(target);
            Err(m.permission_error("redefine", "imported_procedure", indicator))
        }
        Definition::Imported(target) => warn_of_override(m, module, target),
        _ => Ok(()),
    }
}

fn warn_of_override(m: &mut Machine, module: ModuleId, imported: PredicateId) -> Fallible<()> {
    if changed_flag(m, "warn_override_implicit_import") == Some(names::FALSE.into()) {
        return Ok(());
    }
    let (name, indicator) = (m.database.module(module).name.into(), m.indicator_of(imported));
    let words = format!("the definition in {} overrides the import of {}", quoted(m, name), quoted(m, indicator));
    report_loading(m, Diagnostic::warning(words), Loader::of(m).place(), |m| {
        m.term("ignored_weak_import", &[name, indicator])
    })
}

/// Defines `name` in `into` by a clause that calls `functor` in `from`.
fn import_as(m: &mut Machine, from: ModuleId, functor: Functor, into: ModuleId, name: Term) -> Fallible<Functor> {
    let (name, goal) = (m.expect_atom(name)?, m.skeleton(functor));
    let renamed = Functor::new(name, functor.arity());
    let head = m.compound(name, &goal.arguments().collect::<Vec<_>>());
    let body = m.qualified(from, goal);
    let (id, meta) =
        (m.own_predicate(into, renamed)?, m.resolve(from, functor)?.map(|target| meta_arguments(m, target)));
    check_unsealed(m, id)?;
    m.database.update(id, |predicate| predicate.meta = meta.filter(|meta| !meta.is_empty()).map(Into::into));
    m.erase_all(id);
    let clause = m.structure(names::NECK, [head, body]);
    m.add_clause(clause, into, Origin::Generated)?;
    Ok(renamed)
}

/// The predicates that a library has here, and that SWI-Prolog has elsewhere or not at all. They are loaded on demand,
/// and importing the whole library does not bring them, so that they clash with no import of the program's.
#[rustfmt::skip]
pub(crate) const AUTOLOAD_ONLY: &[(&str, &[usize])] = &[
    ("absolute_file_name", &[3]), ("ensure_directory", &[1]), ("maplist", &[6, 7]),
    ("date_time_stamp", &[2]), ("format_time", &[3, 4]), ("stamp_date_time", &[3]),
    ("format_to_codes", &[3, 4]), ("open_codes_stream", &[2]), ("read_from_codes", &[2]),
    ("read_term_from_codes", &[3]), ("with_output_to_codes", &[2, 3]), ("write_to_codes", &[2, 3]),
];
