//! Walking a call: choosing the procedure for it, and learning from its summary.

use ferrolog_runtime::Functor;
use ferrolog_runtime::database::MetaArgument;
use ferrolog_runtime::form::{Expr, Var};
use ferrolog_runtime::term::names;

use super::state::State;
use super::walk::Walker;
use super::{ArgumentInst, Mode};
use crate::ir::{Call, Callee, Effects, Goal, Handler, Inst, ProcedureId, Reason};
use crate::program::{ColdCall, Heat, Holds, Name, PredicateIndex, Provenance, Target};

/// What follows a call in its clause.
#[derive(Clone, Copy)]
pub(super) struct CallPosition {
    /// Whether all its solutions but the first will be cut.
    pub(super) first: bool,
    /// Whether nothing follows it.
    pub(super) last: bool,
}

impl Walker<'_, '_> {
    /// Returns none if the call cannot succeed.
    pub(super) fn call(
        &mut self,
        name: Name,
        arguments: &[Expr],
        site: CallPosition,
        state: &mut State,
        out: &mut Vec<Goal>,
    ) -> Option<()> {
        let program = self.solver.program;
        if let Some(&cold) = program.cold_calls.get(&name) {
            self.call_cold(cold, arguments, site, state, out);
            return Some(());
        }
        let returned = match &program.targets[&name] {
            &Target::Compiled(predicate) if program[predicate].is_called_by_name => {
                let inputs = self.call_named(name, arguments, site, state, out);
                self.request_by_name(predicate, &inputs, state);
                Some(())
            }
            &Target::Compiled(predicate) => self.call_compiled((name, predicate), arguments, site, state, out),
            Target::Builtin(..) if site.first && name.1 == Functor::new(names::RETRACT, 1) => {
                look_up(name, arguments, state, out).iter().for_each(|clause| state.learn(clause, Inst::Ground));
                Some(())
            }
            Target::Builtin(builtin, usages) => self.call_builtin(name, (builtin, usages), arguments, site, state, out),
            &Target::Interpreted { id, holds, .. } => {
                let inputs = match site.first && id.is_some() && holds != Holds::Rules {
                    true => look_up(name, arguments, state, out),
                    false => self.call_named(name, arguments, site, state, out),
                };
                if holds == Holds::GroundFacts {
                    inputs.iter().for_each(|input| state.learn(input, Inst::Ground));
                }
                Some(())
            }
        };
        if returned.is_none() {
            out.push(Goal::Unreachable);
        }
        returned
    }

    /// Adds a call that the code leaves to a resume clause. Nothing compiled sees what it binds, so that is taken to be
    /// ground, which keeps it from spoiling what the other branches show.
    fn call_cold(
        &mut self,
        ColdCall { name, only_raises }: ColdCall,
        arguments: &[Expr],
        site: CallPosition,
        state: &mut State,
        out: &mut Vec<Goal>,
    ) {
        let (inputs, effects) = (
            state.values(arguments, out),
            Effects { can_fail: !only_raises, binds: !only_raises, ..Effects::default() },
        );
        inputs.iter().for_each(|input| state.learn(input, Inst::Ground));
        out.push(Goal::Call(Call {
            pending: self.pending(site, state),
            ..Call::new(Callee::Cold(name), inputs, effects)
        }));
    }

    /// Adds a call by name, and returns its arguments.
    pub(super) fn call_named(
        &mut self,
        name: Name,
        arguments: &[Expr],
        site: CallPosition,
        state: &mut State,
        out: &mut Vec<Goal>,
    ) -> Vec<Expr> {
        if self.must_build_before(site) {
            state.define_compounds(out);
        }
        let (callee, inputs) = (Callee::Named(name), state.values(arguments, out));
        let reason = Some(Reason::Calls(self.place, callee));
        let effects = Effects { can_fail: name.1.name() != names::BARRIER, binds: true, many: reason, blocks: reason };
        out.push(Goal::Call(Call { pending: self.pending(site, state), ..Call::new(callee, inputs.clone(), effects) }));
        inputs
    }

    /// A term that `nb_setarg/3` may change must be built once, before a goal that backtracking may return to. The code
    /// for a last call builds the outputs first in any case.
    fn must_build_before(&self, site: CallPosition) -> bool {
        self.predicate.mutates && !site.first && !site.last
    }

    /// The terms that a resume clause must build before a call.
    pub(super) fn pending(&self, site: CallPosition, state: &State) -> Vec<Var> {
        if self.predicate.mutates && (site.last || !site.first) { state.pending_compounds() } else { Vec::new() }
    }

    /// The procedure for a call whose arguments have no pending variables.
    fn choose(&mut self, predicate: PredicateIndex, arguments: &[Expr], first: bool, state: &State) -> ProcedureId {
        let arguments = describe(arguments, state);
        let id = self.solver.request(predicate, &arguments, false, Some(self.id));
        if !first || self.effects_of(id).blocks.is_none() || self.solver.program[predicate].is_large() {
            return id;
        }
        let once = self.solver.request(predicate, &arguments, true, Some(self.id));
        if self.effects_of(once).blocks.is_none() { once } else { id }
    }

    fn effects_of(&self, id: ProcedureId) -> Effects {
        self.solver.procedures[id.0].summary.effects
    }

    /// The arguments that a procedure takes as inputs, and the variables that it gives values.
    fn split(&self, id: ProcedureId, arguments: &[Expr], state: &State) -> (Vec<Expr>, Vec<Var>) {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (argument, &mode) in arguments.iter().zip(&self.solver.procedures[id.0].signature.modes) {
            match state.fresh(argument).filter(|_| mode == Mode::Out) {
                Some(output) => outputs.push(output),
                None => inputs.push(argument.clone()),
            }
        }
        (inputs, outputs)
    }

    fn procedure_call(&self, id: ProcedureId, arguments: &[Expr], state: &mut State, out: &mut Vec<Goal>) -> Call {
        let (inputs, outputs) = self.split(id, arguments, state);
        let inputs = state.values(&inputs, out);
        outputs.iter().for_each(|&output| state.know(output, Inst::Any));
        let (callee, effects) = (Callee::Procedure(id), self.effects_of(id));
        let reason = Reason::Calls(self.place, callee);
        let effects =
            Effects { many: effects.many.and(Some(reason)), blocks: effects.blocks.and(Some(reason)), ..effects };
        Call { outputs, ..Call::new(callee, inputs, effects) }
    }

    /// Learns what the success of a procedure shows, and says whether it is known to succeed. If it is not, its
    /// arguments are taken to be ground: the fixpoint starts from the most optimistic assumption.
    fn learn_from_exit(&self, id: ProcedureId, arguments: &[Expr], state: &mut State) -> bool {
        let exit = self.solver.procedures[id.0].summary.exit.as_ref();
        for (position, argument) in arguments.iter().enumerate() {
            state.learn(argument, exit.map_or(Inst::Ground, |exit| exit[position]));
        }
        exit.is_some()
    }

    fn call_compiled(
        &mut self,
        (name, predicate): (Name, PredicateIndex),
        arguments: &[Expr],
        site: CallPosition,
        state: &mut State,
        out: &mut Vec<Goal>,
    ) -> Option<()> {
        let arguments: Vec<Expr> = arguments.iter().map(|argument| state.substitute(argument, out)).collect();
        let mut id = self.choose(predicate, &arguments, site.first, state);
        let callee = &self.solver.program[predicate];
        let is_lookup = site.first && callee.is_table();
        if callee.heat == Heat::Cold && (is_lookup || self.effects_of(id).blocks.is_some()) {
            let inputs = match is_lookup {
                true => look_up(name, &arguments, state, out),
                false => self.call_named(name, &arguments, site, state, out),
            };
            self.learn_from_exit(id, &inputs, state);
            return Some(());
        }
        // The procedure for just these arguments tells the most of their exit, even if another stands in for it.
        let mut called = self.solver.merged(id, &describe(&arguments, state), self.id);
        if self.must_build_before(site) && self.effects_of(called).many.is_some() {
            state.define_compounds(out);
            id = self.choose(predicate, &arguments, site.first, state);
            called = self.solver.merged(id, &describe(&arguments, state), self.id);
        }
        let call = self.procedure_call(called, &arguments, state, out);
        let alias = Some(name).filter(|name| name.0 != self.solver.program[predicate].module);
        out.push(Goal::Call(Call { alias, pending: self.pending(site, state), ..call }));
        let succeeds = self.learn_from_exit(id, &arguments, state);
        state.is_cold |= !succeeds;
        (succeeds || self.solver.keeps_unreachable_goals).then_some(())
    }

    /// Adds `catch/3` as a plain call, if its goal has a direct procedure.
    ///
    /// That is safe because direct code raises no exception without deoptimising first, and the resume clause then puts
    /// a real `catch/3` around the rest of the goal, which undoes what was bound since the call began.
    pub(super) fn catch_in_line(
        &mut self,
        (module, _): Name,
        arguments: &[Expr],
        site: CallPosition,
        state: &mut State,
        out: &mut Vec<Goal>,
    ) -> Option<()> {
        let (program, [goal, catcher, recovery]) = (self.solver.program, arguments.as_array()?);
        let goal = program.known_goal(goal, module, MetaArgument::Closure(0))?;
        let &Target::Compiled(predicate) = program.targets.get(&goal.name)? else { return None };
        if program[predicate].provenance != Provenance::Outlined {
            return None;
        }
        let [catcher, recovery] = [catcher, recovery].map(|part| state.substitute(part, out));
        let arguments: Vec<Expr> = goal.arguments.iter().map(|argument| state.substitute(argument, out)).collect();
        let id = self.choose(predicate, &arguments, site.first, state);
        if self.effects_of(id).blocks.is_some() {
            return None;
        }

        let (handler, (_, outputs)) = (Handler { module, catcher, recovery }, self.split(id, &arguments, state));
        handler.for_each_var(&mut |var| {
            if !outputs.contains(&var) {
                state.define(var, out);
            }
        });
        let call = self.procedure_call(id, &arguments, state, out);
        out.push(Goal::Call(Call { handler: Some(handler.into()), pending: self.pending(site, state), ..call }));
        self.learn_from_exit(id, &arguments, state);
        Some(())
    }

    /// Asks for a procedure that suits a call by name whose first arguments are these.
    fn request_by_name(&mut self, predicate: PredicateIndex, given: &[Expr], state: &State) -> ProcedureId {
        // Each call would have to look into a ground argument to choose among the procedures.
        let inst = |argument| match state.inst(argument) {
            Inst::Ground if self.solver.program.is_selective => Some(Inst::Spine),
            inst => Some(inst),
        };
        let mut arguments: Vec<ArgumentInst> = given.iter().map(inst).collect();
        arguments.resize(self.solver.program[predicate].functor.arity(), Some(Inst::Any));
        let id = self.solver.request(predicate, &arguments, false, Some(self.id));
        if self.solver.program[predicate].heat > Heat::Cold {
            self.by_name.push(self.solver.merged(id, &arguments, self.id));
        }
        id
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
        let id = self.request_by_name(predicate, goal.arguments, state);
        self.learn_from_exit(id, goal.arguments, state).then_some(())
    }
}

/// Adds a search of the database that needs no choice point, since only its first solution is wanted. Should it meet a
/// rule, or wake a goal that might refuse that solution, it deoptimises before it has done anything. Returns its
/// arguments.
fn look_up(name: Name, arguments: &[Expr], state: &mut State, out: &mut Vec<Goal>) -> Vec<Expr> {
    let (inputs, effects) =
        (state.values(arguments, out), Effects { can_fail: true, binds: true, ..Effects::default() });
    out.push(Goal::Call(Call::new(Callee::Lookup(name), inputs.clone(), effects)));
    inputs
}

/// The instantiations of the arguments of a call, which have no pending variables.
fn describe(arguments: &[Expr], state: &State) -> Vec<ArgumentInst> {
    let is_output = |argument: &Expr| {
        state.fresh(argument).is_some_and(|output| {
            let mut occurrences = 0;
            arguments.iter().for_each(|other| other.for_each_var(&mut |var| occurrences += usize::from(var == output)));
            occurrences == 1
        })
    };
    arguments.iter().map(|argument| (!is_output(argument)).then(|| state.inst(argument))).collect()
}
