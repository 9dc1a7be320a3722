//! What `library(sandbox)` asks about predicates.

use ferrolog_engine::database::{Definition, ModuleId, PredicateId};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_loader::inference::Inference;
use ferrolog_term::{Fallible, Solved, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("$builtin_effects(:,-)", builtin_effects).does(Effects::READS_CLAUSES),
    Builtin::semidet("$definition(:,-,-,?)", definition).does(Effects::READS_CLAUSES),
];

/// A goal without its qualifiers, the module that they name, and the predicate that it calls, if there is one.
fn callee(m: &mut Machine, goal: Term) -> Fallible<(Term, ModuleId, Option<PredicateId>)> {
    let (module, goal) = m.strip_module(goal, m.context);
    let functor = m.expect_callable(goal)?;
    Ok((goal, module, m.resolve(module, functor)?))
}

/// Lists by name the effects of a call of a built-in, leaving out those of its goal arguments.
fn builtin_effects(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (goal, module, Some(id)) = callee(m, arguments[0])? else { return Ok(false) };
    let predicate = m.database.predicate(id);
    let (Definition::Builtin(builtin), functor) = (&predicate.definition, predicate.functor) else { return Ok(false) };
    let is_goal = |mode: char| mode.is_ascii_digit() || mode == '^';
    let parts = builtin.modes().zip(goal.arguments());
    let parts: Vec<Term> = parts.map(|(mode, part)| if is_goal(mode) { names::TRUE.into() } else { part }).collect();
    let bare = m.compound(functor.name(), &parts);
    let effects = Inference::of(m, bare, module).effects;
    let names: Vec<Term> = effects.iter_names().map(|(name, _)| m.term(&name.to_lowercase(), &[])).collect();
    let names = m.list(names);
    Ok(m.unify(arguments[1], names))
}

/// `'$definition'(:Goal, -Home, -Provided, -Rules)`, where each rule is `rule(Head, Body, Module, Provided)`. These are
/// the rules that run, as the loader has rewritten them. `Provided` says whether ferrolog is the author.
fn definition(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (_, _, Some(id)) = callee(m, arguments[0])? else { return Ok(false) };
    let boolean = |value: bool| Term::from(if value { names::TRUE } else { names::FALSE });
    let predicate = m.database.predicate(id);
    let (home, provided) = (m.database.module(predicate.module).name, predicate.provided);
    let clauses: Vec<_> = predicate.clauses().filter(|clause| clause.is_rule()).cloned().collect();
    let mut rules = Vec::new();
    for clause in clauses {
        let [head, body] = clause.load(m);
        let module = m.database.module(clause.module).name;
        rules.push(m.term("rule", &[head, body, module.into(), boolean(clause.provided)]));
    }
    let rules = m.list(rules);
    Ok(m.unify(arguments[1], home.into()) && m.unify(arguments[2], boolean(provided)) && m.unify(arguments[3], rules))
}
