//! Walking a call: choosing the procedure for it, and learning from its summary.

use ferrolog_runtime::Functor;
use ferrolog_runtime::database::MetaArgument;
use ferrolog_runtime::form::Expr;
use ferrolog_runtime::term::names;

use super::state::State;
use super::walk::Walker;
use super::{Argument, Mode};
use crate::ir::{Belief, Call, Callee, Effects, Goal, Reason};
use crate::program::{Holds, Name, PredicateIndex, Target};

impl Walker<'_, '_> {
    /// Returns none if the call cannot succeed. `first` says that all its solutions but the first will be cut.
    pub(super) fn call(
        &mut self,
        name: Name,
        arguments: &[Expr],
        first: bool,
        state: &mut State,
        out: &mut Vec<Goal>,
    ) -> Option<()> {
        let returned = match &self.solver.program.targets[&name] {
            &Target::Compiled(predicate) => self.call_compiled(predicate, arguments, first, state, out),
            Target::Builtin(..) if first && name.1 == Functor::new(names::RETRACT, 1) => {
                look_up(name, arguments, state, out).iter().for_each(|clause| state.learn(clause, Belief::Ground));
                Some(())
            }
            Target::Builtin(builtin, usages) => self.call_builtin(name, builtin, usages, arguments, state, out),
            &Target::Interpreted { id, holds, .. } => {
                let inputs = match first && id.is_some() && holds != Holds::Rules {
                    true => look_up(name, arguments, state, out),
                    false => self.call_named(name, arguments, state, out),
                };
                if holds == Holds::GroundFacts {
                    inputs.iter().for_each(|input| state.learn(input, Belief::Ground));
                }
                Some(())
            }
        };
        out.extend(returned.is_none().then_some(Goal::Unreachable));
        returned
    }

    /// Adds a call by name, and returns its arguments.
    pub(super) fn call_named(
        &mut self,
        name: Name,
        arguments: &[Expr],
        state: &mut State,
        out: &mut Vec<Goal>,
    ) -> Vec<Expr> {
        self.keep_identities(state, out);
        let (callee, inputs) = (Callee::Named(name), state.values(arguments, out));
        let reason = Some(Reason::Calls(self.place, callee));
        let effects = Effects { can_fail: name.1.name() != names::BARRIER, binds: true, many: reason, blocks: reason };
        out.push(Goal::Call(Call { callee, inputs: inputs.clone(), outputs: Vec::new(), effects }));
        inputs
    }

    /// A term that `nb_setarg/3` may change must be built once, before a goal that backtracking may return to.
    fn keep_identities(&self, state: &mut State, out: &mut Vec<Goal>) {
        if self.predicate.mutates {
            state.define_compounds(out);
        }
    }

    fn call_compiled(
        &mut self,
        predicate: PredicateIndex,
        arguments: &[Expr],
        first: bool,
        state: &mut State,
        out: &mut Vec<Goal>,
    ) -> Option<()> {
        let arguments: Vec<Expr> = arguments.iter().map(|argument| state.substitute(argument, out)).collect();
        let mut id = self.solver.request(predicate, &describe(&arguments, state), false, Some(self.id));
        if self.predicate.mutates && self.solver.procedures[id.0].summary.effects.blocks.is_some() {
            self.keep_identities(state, out);
            id = self.solver.request(predicate, &describe(&arguments, state), false, Some(self.id));
        }
        if first && self.solver.procedures[id.0].summary.effects.blocks.is_some() {
            let once = self.solver.request(predicate, &describe(&arguments, state), true, Some(self.id));
            if self.solver.procedures[once.0].summary.effects.blocks.is_none() {
                id = once;
            }
        }
        let pending = &self.solver.procedures[id.0];
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (argument, &mode) in arguments.iter().zip(&pending.signature.modes) {
            match state.fresh(argument).filter(|_| mode == Mode::Out) {
                Some(output) => outputs.push(output),
                None => inputs.push(argument.clone()),
            }
        }
        let inputs = state.values(&inputs, out);
        outputs.iter().for_each(|&output| state.know(output, Belief::Any));
        let (callee, effects) = (Callee::Procedure(id), pending.summary.effects);
        let reason = Reason::Calls(self.place, callee);
        let effects =
            Effects { many: effects.many.and(Some(reason)), blocks: effects.blocks.and(Some(reason)), ..effects };
        out.push(Goal::Call(Call { callee, inputs, outputs, effects }));
        arguments
            .iter()
            .zip(pending.summary.exit.as_ref()?)
            .for_each(|(argument, &belief)| state.learn(argument, belief));
        Some(())
    }

    /// Asks for a procedure that suits a goal which a built-in will call by name, and learns what its success would
    /// show. Returns none while that procedure is not known to succeed.
    pub(super) fn call_by_name(
        &mut self,
        name: Name,
        goal: &Expr,
        usage: MetaArgument,
        state: &mut State,
    ) -> Option<()> {
        let program = self.solver.program;
        let Some(goal) = program.known_goal(goal, name.0, usage) else { return Some(()) };
        let Some(&Target::Compiled(predicate)) = program.targets.get(&goal.name) else { return Some(()) };
        let mut arguments: Vec<Argument> = goal.arguments.iter().map(|argument| Some(state.belief(argument))).collect();
        arguments.resize(goal.name.1.arity(), Some(Belief::Any));
        let id = self.solver.request(predicate, &arguments, false, Some(self.id));
        self.by_name.push(id);
        let exit = self.solver.procedures[id.0].summary.exit.as_ref()?;
        goal.arguments.iter().zip(exit).for_each(|(argument, &belief)| state.learn(argument, belief));
        Some(())
    }
}

/// Adds a search of the database that needs no choice point, since only its first solution is wanted. Should it meet a
/// rule, or wake a goal that might refuse that solution, it escapes before it has done anything. Returns its
/// arguments.
fn look_up(name: Name, arguments: &[Expr], state: &mut State, out: &mut Vec<Goal>) -> Vec<Expr> {
    let (inputs, effects) =
        (state.values(arguments, out), Effects { can_fail: true, binds: true, ..Effects::default() });
    out.push(Goal::Call(Call { callee: Callee::Lookup(name), inputs: inputs.clone(), outputs: Vec::new(), effects }));
    inputs
}

/// How arguments with no pending variables look to the callee.
fn describe(arguments: &[Expr], state: &State) -> Vec<Argument> {
    let is_output = |argument: &Expr| {
        state.fresh(argument).is_some_and(|output| {
            let mut occurrences = 0;
            arguments.iter().for_each(|other| other.for_each_var(&mut |var| occurrences += usize::from(var == output)));
            occurrences == 1
        })
    };
    arguments.iter().map(|argument| (!is_output(argument)).then(|| state.belief(argument))).collect()
}
