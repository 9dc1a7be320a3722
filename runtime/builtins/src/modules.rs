//! What a program can find out about modules, and the modules that they inherit from.

use ferrolog_engine::database::{ModuleId, is_sealed_module};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_loader::{Loader, file_atom};
use ferrolog_term::{Solved, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::nondet("current_module(-)", |m, a| describe(m, a[0], Term::NIL, |_, _| vec![Term::NIL]))
        .does(Effects::READS_CLAUSES),
    Builtin::nondet("module_property(-,?)", |m, a| describe(m, a[0], a[1], properties)).does(Effects::READS_CLAUSES),
    Builtin::nondet("import_module(-,-)", |m, a| describe(m, a[0], a[1], |m, module| lineage(m, module, 1..2)))
        .does(Effects::READS_CLAUSES),
    Builtin::nondet("default_module(-,-)", |m, a| {
        describe(m, a[0], a[1], |m, module| lineage(m, module, 0..usize::MAX))
    })
    .does(Effects::READS_CLAUSES),
    Builtin::det("set_module(:)", set_module).does(Effects::DECLARING),
    Builtin::control("@(0,+)", call_in_context).does(Effects::UNKNOWN),
];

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

fn lineage(m: &mut Machine, module: ModuleId, range: std::ops::Range<usize>) -> Vec<Term> {
    let ancestors = m.database.lineage(module).take(range.end).skip(range.start);
    ancestors.map(|ancestor| m.database.module(ancestor).name.into()).collect()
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
    found.push(("exports", m.map_list(exports, Term::NIL, |m, functor| m.indicator(functor))));
    found.push(("exported_operators", m.map_list(&operators, Term::NIL, |m, operator| m.load(operator))));
    found.into_iter().map(|(name, value)| m.term(name, &[value])).collect()
}

fn set_module(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, property) = m.strip_module(arguments[0], m.context);
    let Some(setting) = property.as_compound().filter(|setting| setting.arity() == 1) else {
        return Err(m.domain_error("module_property", property));
    };
    if m.atoms.name(setting.name()) == "program_space" {
        return Err(m.not_implemented("module_property", property));
    }
    let value = m.expect_atom(setting.arg(0))?;
    if Loader::of(m).is_loading_set() && !m.loading_library() && !Loader::of(m).is_declaring(module) {
        let name = m.database.module(module).name.into();
        let error = m.permission_error("modify", "module", name);
        return Err(m.with_reason(error, "a rule set may change only its own module"));
    }
    match m.atoms.name(setting.name()) {
        "base" => {
            let base = m.database.ensure_module(value);
            if is_sealed_module(m, module) || !m.database.set_base(module, base) {
                return Err(m.permission_error("add_import", "module", value.into()));
            }
        }
        "class" => m.database.module_mut(module).class = Some(m.atoms.pin(value)),
        _ => return Err(m.domain_error("module_property", property)),
    }
    Ok(true)
}

/// `@(Goal, Module)`: the predicate is that of the goal's module, and its meta arguments belong to `Module`.
fn call_in_context(m: &mut Machine) -> Next {
    let [goal, context] = m.arguments();
    m.attempt(|m| {
        let (module, goal) = m.strip_module(goal, m.context);
        let (functor, context) = (m.expect_head(goal)?, m.expect_atom(context)?);
        if matches!(functor.name(), names::COMMA | names::SEMICOLON | names::ARROW | names::SOFT_ARROW) {
            return Ok(m.call(goal, module));
        }
        m.arguments.iter_mut().zip(goal.arguments()).for_each(|(register, argument)| *register = argument);
        let (predicate, context) = (m.database.entry(module, functor), m.database.ensure_module(context));
        Ok(m.enter(predicate, context))
    })
}
