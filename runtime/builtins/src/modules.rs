//! Modules: their properties, those that they inherit from, and temporary ones.

use ferrolog_engine::database::{Definition, ModuleId, PredicateId, check_unsealed, is_sealed_module};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::interpreter;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_loader::{Loader, file_atom, unload_file};
use ferrolog_term::{Fallible, Solved, Term};

/// A name that meant nothing may come to mean a predicate whose effects nothing has looked at.
const INHERITING: Effects = Effects::DECLARING.and(Effects::UNKNOWN);

const CLASSES: &[&str] = &["user", "system", "library", "debug", "test", "development", "temporary"];

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("current_module(-)", |m, a| describe(m, a[0], Term::NIL, |_, _| vec![Term::NIL]))
        .does(Effects::READS_CLAUSES),
    Builtin::nondet("module_property(-,?)", |m, a| describe(m, a[0], a[1], properties)).does(Effects::READS_CLAUSES),
    Builtin::nondet("import_module(+,-)", |m, a| ancestors(m, a, |m, module| m.database.bases(module).to_vec()))
        .does(Effects::READS_CLAUSES),
    Builtin::nondet("default_module(+,-)", |m, a| ancestors(m, a, |m, module| m.database.lineage(module).collect()))
        .does(Effects::READS_CLAUSES),
    Builtin::det("add_import_module(+,+,+)", add_import_module).does(INHERITING),
    Builtin::semidet("delete_import_module(+,+)", delete_import_module).does(INHERITING),
    Builtin::det("set_module(:)", set_module).does(INHERITING),
    Builtin::det("$destroy_module(+)", destroy_module).does(Effects::CHANGES_CODE),
    Builtin::control("@(0,+)", call_in_context).does(Effects::UNKNOWN),
];

/// The module that a term must name, made if need be.
fn expect_module(m: &mut Machine, name: Term) -> Fallible<ModuleId> {
    let name = name.deref().as_atom().ok_or_else(|| m.type_error("module", name))?;
    Ok(m.database.ensure_module(name))
}

/// Unifies `name` with each module's, and `fact` with each term that `facts` gives for that module.
fn describe(m: &mut Machine, name: Term, fact: Term, facts: fn(&mut Machine, ModuleId) -> Vec<Term>) -> Solved {
    let mut modules: Vec<ModuleId> = match name.as_atom() {
        Some(name) => m.database.find_module(name).into_iter().collect(),
        None => m.database.modules().collect(),
    };
    modules.retain(|&module| m.database.module(module).exists);
    let mut solutions = Vec::new();
    for module in modules {
        for candidate in facts(m, module) {
            if m.can_unify(candidate, fact) {
                solutions.push(m.heap.cons(m.database.module(module).name.into(), candidate));
            }
        }
    }
    let pattern = m.cons(name, fact);
    m.solutions(pattern, &solutions)
}

/// Unifies the second argument with the name of each module that `find` gives for the first.
fn ancestors(m: &mut Machine, arguments: &[Term], find: fn(&Machine, ModuleId) -> Vec<ModuleId>) -> Solved {
    let module = expect_module(m, arguments[0])?;
    let mut names: Vec<Term> = find(m, module).into_iter().map(|found| m.database.module(found).name.into()).collect();
    names.retain(|&name| m.can_unify(name, arguments[1]));
    m.solutions(arguments[1], &names)
}

/// The predicates that a module defines or imports.
fn members(m: &Machine, module: ModuleId) -> Vec<PredicateId> {
    let is_member = |&id: &PredicateId| {
        !matches!(m.database.predicate(id).definition, Definition::Undefined | Definition::Inherited(_))
    };
    m.database.entries_of(module).filter(is_member).collect()
}

fn properties(m: &mut Machine, id: ModuleId) -> Vec<Term> {
    let module = m.database.module(id);
    let (exports, operators) = (module.exports.clone(), module.operators.clone());
    let declared_class = module.class;
    let class = match module.is_library {
        true if id == ModuleId::SYSTEM => "system",
        true => "library",
        false => "user",
    };
    let file = Loader::of(m).files().find(|(_, file)| file.module == Some(id)).map(|(file, _)| file);
    let mut found = vec![("class", declared_class.map_or_else(|| m.atom(class), Term::atom))];
    found.extend(file.map(|file| ("file", file_atom(m, file))));
    found.extend(file.map(|file| ("line_count", Term::int(Loader::of(m).file(file).history.module_line.into()))));
    found.push(("exports", m.map_list(exports, Term::NIL, |m, functor| m.indicator(functor))));
    found.push(("exported_operators", m.map_list(&operators, Term::NIL, |m, operator| m.load(operator))));
    let predicates = || m.database.entries_of(id).map(|entry| m.database.predicate(entry));
    let own = predicates().filter(|predicate| matches!(predicate.definition, Definition::Clauses));
    found.push(("size", Term::count(predicates().map(|predicate| predicate.bytes()).sum())));
    found.push(("program_size", Term::count(own.map(|predicate| predicate.bytes()).sum())));
    let last_change = predicates().map(|predicate| predicate.last_change).max().unwrap_or(0);
    found.push(("last_modified_generation", Term::count(last_change as usize)));
    found.into_iter().map(|(name, value)| m.term(name, &[value])).collect()
}

/// Raises a permission error if a rule set is being loaded, and the module is another's.
fn check_own(m: &mut Machine, module: ModuleId) -> Fallible<()> {
    if Loader::of(m).is_loading_set() && !m.loading_library() && !Loader::of(m).is_declaring(module) {
        let name = m.database.module(module).name.into();
        let error = m.permission_error("modify", "module", name);
        return Err(m.with_reason(error, "a rule set may change only its own module"));
    }
    Ok(())
}

/// Gives a module other bases. `culprit` is the one that is added or removed.
fn set_bases(m: &mut Machine, module: ModuleId, bases: Vec<ModuleId>, culprit: ModuleId) -> Solved {
    check_own(m, module)?;
    let reason = if is_sealed_module(m, module) {
        "the host's program relies on what the module inherits"
    } else if m.database.set_bases(module, bases) {
        return Ok(true);
    } else {
        "the module would inherit from itself"
    };
    let error = m.heap.permission_error("add_import", "module", m.database.module(culprit).name.into());
    Err(m.with_reason(error, reason))
}

fn add_import_module(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, base) = (expect_module(m, arguments[0])?, expect_module(m, arguments[1])?);
    let (end, mut bases) = (m.expect_atom(arguments[2])?, m.database.bases(module).to_vec());
    if !bases.contains(&base) {
        bases.insert(if m.atoms.name(end) == "start" { 0 } else { bases.len() }, base);
    }
    set_bases(m, module, bases, base)
}

fn delete_import_module(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, base) = (expect_module(m, arguments[0])?, expect_module(m, arguments[1])?);
    let mut bases = m.database.bases(module).to_vec();
    let Some(position) = bases.iter().position(|&known| known == base) else { return Ok(false) };
    bases.remove(position);
    set_bases(m, module, bases, base)
}

fn set_module(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, property) = m.strip_module(arguments[0], m.context);
    let Some(setting) = property.as_compound().filter(|setting| setting.arity() == 1) else {
        return Err(m.domain_error("module_property", property));
    };
    match m.atoms.name(setting.name()) {
        "base" => expect_module(m, setting.arg(0)).and_then(|base| set_bases(m, module, vec![base], base)),
        "class" => set_class(m, module, setting.arg(0)),
        "program_space" => Err(m.not_implemented("module_property", property)),
        _ => Err(m.domain_error("module_property", property)),
    }
}

fn set_class(m: &mut Machine, module: ModuleId, value: Term) -> Solved {
    let class = m.expect_atom(value)?;
    if !CLASSES.contains(&m.atoms.name(class)) {
        return Err(m.domain_error("module_class", value));
    }
    let is_temporary = m.atoms.name(class) == "temporary";
    let is_in_use = |m: &Machine| {
        let is_fixed = module == ModuleId::USER || m.database.module(module).is_library;
        is_fixed || is_sealed_module(m, module) || !members(m, module).is_empty()
    };
    if is_temporary && is_in_use(m) {
        let property = m.atom("class");
        let error = m.error("permission_error", &["module_property"], &[property, value]);
        return Err(m.with_reason(error, "the module is not empty"));
    }
    if !is_temporary {
        check_own(m, module)?;
    }
    m.database.module_mut(module).class = Some(m.atoms.pin(class));
    Ok(true)
}

/// Removes a temporary module, with its predicates and the files that have been loaded into it.
fn destroy_module(m: &mut Machine, arguments: &[Term]) -> Solved {
    let module = expect_module(m, arguments[0])?;
    if m.database.module(module).class.is_none_or(|class| m.atoms.name(class) != "temporary") {
        return Err(m.permission_error("destroy", "module", arguments[0]));
    }
    members(m, module).into_iter().try_for_each(|id| check_unsealed(m, id))?;
    let files: Vec<_> =
        Loader::of(m).files().filter(|(_, file)| file.home() == Some(module)).map(|(id, _)| id).collect();
    files.into_iter().try_for_each(|file| unload_file(m, file))?;
    for id in m.database.entries_of(module).collect::<Vec<_>>() {
        (m.hooks.tabling.untable)(m, id);
        m.erase_all(id);
        m.database.undefine(id);
    }
    m.database.dissolve_module(module);
    Ok(true)
}

/// `@(Goal, Module)`: the predicates are those of the goal's module, and their meta arguments belong to `Module`.
fn call_in_context(m: &mut Machine) -> Next {
    m.attempt(|m| interpreter::call_in_context(m, m.arguments(), m.context))
}
