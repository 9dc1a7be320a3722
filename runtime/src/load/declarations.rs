//! Telling the directives that only declare something from those that run the program.

use super::rehearsal::Directive;
use crate::database::{Definition, MetaArgument, ModuleId};
use crate::effects::Effects;
use crate::form::Control;
use crate::term::names;
use crate::{Machine, Term};

impl Machine {
    /// The goals of a conjunction, each with its module.
    pub(super) fn conjuncts(&mut self, goal: Term, module: ModuleId) -> Vec<(ModuleId, Term)> {
        let (mut goals, mut waiting) = (Vec::new(), vec![(goal, module)]);
        // The bound ends the loop on a cyclic term.
        for _ in 0..1 << 17 {
            let Some((goal, module)) = waiting.pop() else { break };
            let (module, goal) = self.strip_module(goal, module);
            match Control::of(goal) {
                Some((Control::Conjunction, [first, second])) => waiting.extend([(second, module), (first, module)]),
                _ => goals.push((module, goal)),
            }
        }
        goals
    }

    /// The effects of a goal that calls a built-in, apart from those of its goals.
    pub fn builtin_effects(&self, goal: Term, module: ModuleId) -> Option<Effects> {
        let id = self.database.visible(module, goal.functor()?)?;
        let Definition::Builtin(builtin) = self.database.predicate(id).definition else { return None };
        Some(builtin.effects_of(self, &goal.arguments().collect::<Vec<_>>()))
    }

    /// The goals that a directive runs: itself, or if it is a declaration, any that it has run later.
    pub fn goals_of(&mut self, directive: &Directive) -> Vec<(ModuleId, Term)> {
        let goal = self.load(&directive.goal);
        if !self.is_declaration(goal, directive.module) {
            return vec![(directive.module, goal)];
        }
        let mut goals = Vec::new();
        for (module, declaration) in self.conjuncts(goal, directive.module) {
            let id = declaration.functor().and_then(|functor| self.database.visible(module, functor));
            let arguments = declaration.arguments().zip(id.map(|id| self.meta_arguments(id)).unwrap_or_default());
            goals.extend(
                arguments.filter(|(_, usage)| *usage == MetaArgument::Closure(0)).map(|(goal, _)| (module, goal)),
            );
        }
        goals
    }

    /// Whether a directive only declares things or loads files that it names.
    pub fn is_declaration(&mut self, goal: Term, module: ModuleId) -> bool {
        self.conjuncts(goal, module).into_iter().all(|(module, goal)| {
            goal == names::TRUE.into()
                || self.builtin_effects(goal, module).is_some_and(|it| it.contains(Effects::DECLARES))
        })
    }
}
