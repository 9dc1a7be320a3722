//! What the whole program may do while it runs, which decides the optimisations that are safe for it.

use ferrolog_runtime::database::{Definition, ModuleId};
use ferrolog_runtime::effects::Effects;
use ferrolog_runtime::load::decides_loading;
use ferrolog_runtime::load::inference::{Cause, Inference};
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Machine, packages};

use crate::Roots;

/// The effects that a program may have.
#[derive(Default)]
pub(crate) struct ProgramEffects {
    effects: Effects,
    /// Whether nothing can have changed a compiled predicate by the time that the main goal or an export is called.
    pub(crate) is_fixed: bool,
    /// Whether it is seen to load files that the build has not.
    pub(crate) loads: bool,
    /// Whether its files may give multifile predicates other clauses than the build saw, or those in another order.
    pub(crate) may_load_otherwise: bool,
    /// The first goal that it reaches which is not known, or which loads files.
    pub(crate) unknown_goal: Option<Cause>,
    pub(crate) inference: Inference,
    /// What the conditions of `:- if` reach. That bears only on the packages, as the rehearsal has seen their outcomes.
    pub(crate) conditions: Inference,
}

impl ProgramEffects {
    pub(crate) fn of(m: &mut Machine, rehearsal: &Rehearsal, roots: &Roots) -> ProgramEffects {
        let mut inference = Inference::default();
        rehearsal.directives.iter().for_each(|directive| inference.add_directive(m, directive));
        inference.named.extend(&rehearsal.imported_builtins);
        match roots {
            Roots::Goal(goal) => {
                let goal = m.load(goal);
                inference.add_goal(m, goal, ModuleId::USER, None);
            }
            Roots::Predicates(exports) | Roots::Engine(exports) | Roots::Declared(exports) => {
                exports.iter().for_each(|export| inference.add_predicate(m, export.module, export.functor));
            }
            Roots::Library(..) | Roots::Everything => {}
        }
        add_predicates(m, &mut inference, true);
        let loads = inference.effects.contains(Effects::LOADS) || !rehearsal.included.is_empty();
        let (mut effects, unknown_goal) =
            (inference.effects, inference.cause(Effects::LOADS).or(inference.cause(Effects::UNKNOWN)));
        // What is loaded may hold any goal.
        effects.set(Effects::UNKNOWN, effects.may(Effects::LOADS) || rehearsal.doubt.is_some());
        if m.database.predicates().any(|id| m.database.predicate(id).is_det) {
            effects.insert(Effects::SEES_CHOICES);
        }
        let is_fixed = !effects.may(Effects::CHANGES_CODE);
        match roots {
            Roots::Everything | Roots::Engine(_) | Roots::Library(..) => effects.insert(Effects::UNKNOWN),
            Roots::Declared(_) => effects.remove(Effects::UNKNOWN),
            Roots::Goal(_) | Roots::Predicates(_) => {}
        }
        if effects.contains(Effects::UNKNOWN) {
            add_predicates(m, &mut inference, false);
        }
        let mut conditions = Inference::default();
        rehearsal.conditions.iter().for_each(|condition| conditions.add_directive(m, condition));
        let may_load_otherwise = loads || rehearsal.may_differ();
        ProgramEffects { effects, is_fixed, loads, may_load_otherwise, unknown_goal, inference, conditions }
    }

    /// Whether it may call any goal at all.
    pub(crate) fn is_open(&self) -> bool {
        self.effects.contains(Effects::UNKNOWN)
    }

    /// Whether static clauses, or what a name means, may change while compiled code is running.
    pub(crate) fn changes_code(&self) -> bool {
        self.effects.may(Effects::CHANGES_CODE)
    }

    /// Whether it can tell a term from an equal copy, by changing one in place or by `same_term/2`.
    pub(crate) fn sees_identity(&self) -> bool {
        self.effects.may(Effects::CHANGES_TERMS | Effects::SEES_IDENTITY)
    }

    /// Whether it may change a term in a way that backtracking does not undo.
    pub(crate) fn keeps_changes(&self) -> bool {
        self.effects.may(Effects::KEEPS_CHANGES)
    }

    /// Whether it can tell that a goal has left a choice point.
    pub(crate) fn sees_choices(&self) -> bool {
        self.effects.may(Effects::SEES_CHOICES)
    }

    /// Whether it may have a hook that cancels a halt, so that `halt/1` fails.
    pub(crate) fn cancels_halt(&self) -> bool {
        self.is_open() || self.inference.builtins.contains("at_halt(0)")
    }

    /// Whether it is known to call the profiler.
    pub(crate) fn profiles(&self) -> bool {
        packages::named("profiler").builtins().any(|builtin| self.inference.builtins.contains(builtin.signature))
    }

    /// Whether binding a variable may wake a goal.
    pub(crate) fn suspends(&self) -> bool {
        self.effects.may(Effects::SUSPENDS)
    }
}

/// Adds the program's own predicates: all of them, or only those that the runtime may call as hooks.
fn add_predicates(m: &mut Machine, inference: &mut Inference, only_hooks: bool) {
    for id in m.database.predicates() {
        let predicate = m.database.predicate(id);
        let is_hook = predicate.dynamic
            || predicate.multifile
            || predicate.parses_quotations
            || predicate.functor.name() == names::ATTR_UNIFY_HOOK
            || decides_loading(m, predicate.functor)
            || m.atoms.name(m.database.module(predicate.module).name) == "prolog";
        let has_rules = || m.database.own_clauses(id).any(|clause| clause.is_rule());
        if matches!(predicate.definition, Definition::Clauses)
            && (is_hook || !only_hooks && !inference.reaches(id))
            && has_rules()
        {
            inference.add_predicate(m, predicate.module, predicate.functor);
        }
    }
}
