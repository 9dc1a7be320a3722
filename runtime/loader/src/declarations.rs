//! Telling the directives that only declare something from those that run the program.

use ferrolog_engine::database::{Definition, MetaArgument, ModuleId};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::form::Control;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Fallible, Term, names};

use crate::expand::meta_arguments;
use crate::rehearsal::Directive;

/// The goals of a conjunction, each with its module.
pub(crate) fn conjuncts(m: &mut Machine, goal: Term, module: ModuleId) -> Vec<(ModuleId, Term)> {
    let (mut goals, mut waiting) = (Vec::new(), vec![(goal, module)]);
    // The bound ends the loop on a cyclic term.
    for _ in 0..1 << 17 {
        let Some((goal, module)) = waiting.pop() else { break };
        let (module, goal) = m.strip_module(goal, module);
        match Control::of(goal) {
            Some((Control::Conjunction, [first, second])) => waiting.extend([(second, module), (first, module)]),
            _ => goals.push((module, goal)),
        }
    }
    goals
}

/// The built-in that a goal calls, if it calls one.
pub(crate) fn builtin_of(m: &Machine, goal: Term, module: ModuleId) -> Option<&'static Builtin> {
    let id = m.database.visible(module, goal.functor()?)?;
    let Definition::Builtin(builtin) = m.database.predicate(id).definition else { return None };
    Some(builtin)
}

/// The effects of a goal that calls a built-in, apart from those of its goals.
pub(crate) fn builtin_effects(m: &Machine, goal: Term, module: ModuleId) -> Option<Effects> {
    Some(builtin_of(m, goal, module)?.effects_of(m, &goal.arguments().collect::<Vec<_>>()))
}

/// The goals that a directive runs: itself, or if it is a declaration, any that it has run later.
pub fn goals_of(m: &mut Machine, directive: &Directive) -> Vec<(ModuleId, Term)> {
    let goal = m.load(&directive.goal);
    if !is_declaration(m, goal, directive.module) {
        return vec![(directive.module, goal)];
    }
    let mut goals = Vec::new();
    for (module, declaration) in conjuncts(m, goal, directive.module) {
        let id = declaration.functor().and_then(|functor| m.database.visible(module, functor));
        let arguments = declaration.arguments().zip(id.map(|id| meta_arguments(m, id)).unwrap_or_default());
        goals.extend(arguments.filter(|(_, usage)| *usage == MetaArgument::Closure(0)).map(|(goal, _)| (module, goal)));
    }
    goals
}

/// Whether a directive only declares things or loads files that it names.
pub(crate) fn is_declaration(m: &mut Machine, goal: Term, module: ModuleId) -> bool {
    conjuncts(m, goal, module).into_iter().all(|(module, goal)| {
        goal == names::TRUE.into() || builtin_effects(m, goal, module).is_some_and(|it| it.contains(Effects::DECLARES))
    })
}

/// The items of a declaration, which may be a list or a comma sequence, each with its module.
pub fn declared_items(m: &mut Machine, declaration: Term, module: ModuleId) -> Fallible<Vec<(ModuleId, Term)>> {
    m.ensure_tree(declaration)?;
    let (mut items, mut waiting) = (Vec::new(), vec![(declaration, module)]);
    while let Some((term, module)) = waiting.pop() {
        let (module, term) = m.strip_module(term, module);
        match term.as_cons().or_else(|| term.as_struct(names::COMMA)) {
            Some([first, rest]) => waiting.extend([(rest, module), (first, module)]),
            None if term == Term::NIL => {}
            None => items.push((module, term)),
        }
    }
    Ok(items)
}
