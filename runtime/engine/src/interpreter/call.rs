//! Calling goals that are terms, and entering predicates.

use ferrolog_term::{Fallible, Functor, Solved, Stop, Term, names};

use super::run;
use super::unfold::unfold;
use crate::backtrace::{forget_backtrace, has_ended_nested_query};
use crate::builtin::{Implementation, Simple};
use crate::database::{Definition, Dispatch, MetaArgument, ModuleId, PredicateId};
use crate::flags::Unknown;
use crate::hooks::Warning;
use crate::host::call_host;
use crate::machine::{Block, MAX_ARGUMENTS, Outcome, expect_one_solution, keep_goal};
use crate::native::{enter_native, enter_resumption};
use crate::user_hooks::{Remedy, ask_exception_hook, is_user_hook};
use crate::{Builtin, Machine, Next, probes};

#[inline(never)]
fn throw(m: &mut Machine) -> Next {
    m.throw(m.arguments[0])
}

/// Whether `next` raises an exception.
#[inline(always)]
pub(crate) fn throws(next: Next) -> bool {
    std::ptr::fn_addr_eq(next.0, throw as Block)
}

impl Machine {
    /// `call/1`.
    pub fn call(&mut self, goal: Term, module: ModuleId) -> Next {
        let goal = goal.deref();
        match goal.functor() {
            Some(functor)
                if !matches!(functor.name(), names::COLON | names::RESUMPTION) && functor.arity() <= MAX_ARGUMENTS =>
            {
                let predicate = self.database.entry(module, functor);
                self.enter_with(goal, predicate, module)
            }
            _ => self.call_closure(goal, 0..0, module),
        }
    }

    /// Like [`Machine::call`], by way of the driver, which first runs any pending goals.
    pub fn call_later(&mut self, goal: Term, module: ModuleId) -> Next {
        self.context = module;
        self.jump(|m| m.call(m.arguments[0], m.context), &[goal])
    }

    /// Runs the pending goals, then the continuation.
    pub(crate) fn wake(&mut self) -> Next {
        match self.take_pending_to_call() {
            Some(goals) => self.call(goals, ModuleId::SYSTEM),
            None => self.proceed(),
        }
    }

    /// `call/N`, with the further arguments in the argument registers `extra`.
    pub fn call_closure(&mut self, closure: Term, extra: std::ops::Range<usize>, module: ModuleId) -> Next {
        let (module, closure) = self.strip_module(closure, module);
        // `strip_module` leaves a qualifier that is an atom only if the chain of them is cyclic.
        let is_cyclic = closure.as_struct::<2>(names::COLON).is_some_and(|[module, _]| module.deref().is_atom());
        let Some(functor) = closure.functor().filter(|it| !is_cyclic && it.arity() + extra.len() <= MAX_ARGUMENTS)
        else {
            return self.refuse_closure(closure, is_cyclic);
        };
        let arity = functor.arity() + extra.len();
        self.move_registers(extra, functor.arity());
        // The arguments are not dereferenced: a resumption may come from a condition whose bindings have yet to be
        // undone.
        self.set_registers(closure.argument_cells());
        if functor.name() == names::RESUMPTION {
            return enter_resumption(self, arity);
        }
        let predicate = self.database.entry(module, Functor::new(functor.name(), arity));
        self.enter(predicate, module)
    }

    #[cold]
    fn refuse_closure(&mut self, closure: Term, is_cyclic: bool) -> Next {
        let error = match closure.functor() {
            None => self.type_error("callable", closure),
            Some(_) if is_cyclic => self.representation_error("acyclic_term"),
            Some(_) => self.too_many_arguments(),
        };
        self.divert(error)
    }

    /// Calls a predicate from `context` with the arguments of a dereferenced goal, which has as many as it does.
    #[inline(always)]
    pub fn enter_with(&mut self, goal: Term, id: PredicateId, context: ModuleId) -> Next {
        self.set_registers(goal.argument_cells());
        self.enter(id, context)
    }

    /// Calls a predicate from `context`, with its arguments in the argument registers. The commonest kinds of call
    /// are in line.
    #[inline(always)]
    pub fn enter(&mut self, id: PredicateId, context: ModuleId) -> Next {
        if self.should_yield() {
            // Goals may have been woken, and they may give the name another meaning.
            return self.enter_any(id, context);
        }
        let id = self.database.target_of(id);
        let predicate = self.database.predicate(id);
        let dispatch = predicate.dispatch;
        (self.callee, self.context, self.argument_count) = (id, context, predicate.functor.arity());
        match dispatch {
            Dispatch::Interpret => Next(run::enter),
            Dispatch::Native => enter_native(self, id).unwrap_or(Next(run::enter)),
            Dispatch::Procedure(block) if !self.is_delimited() => Next(block),
            Dispatch::Control(block) if self.probes.is_none() => Next(block),
            _ => self.enter_any(id, context),
        }
    }

    #[inline(never)]
    fn enter_any(&mut self, mut id: PredicateId, context: ModuleId) -> Next {
        self.argument_count = self.database.predicate(id).functor.arity();
        self.context = context;
        loop {
            self.callee = id;
            // Woken goals may bind arguments, so nothing may look at those before they have run.
            if self.has_pending() {
                return Next(|m| m.enter(m.callee, m.context));
            }
            match self.database.predicate(id).dispatch {
                Dispatch::Interpret => return Next(run::enter),
                Dispatch::Native | Dispatch::Procedure(_) => return enter_native(self, id).unwrap_or(Next(run::enter)),
                Dispatch::Control(block) => {
                    self.note_builtin(id);
                    return Next(block);
                }
                Dispatch::Forward(target) => id = target,
                Dispatch::Prepare => {
                    if let Err(stop) = self.prepare_call(id) {
                        return self.conclude(Err(stop), id);
                    }
                    if self.database.predicate(id).runs_in_callers_context() {
                        return Next(unfold);
                    }
                    return enter_native(self, id).unwrap_or(Next(run::enter));
                }
                Dispatch::Simple(builtin) => {
                    let Implementation::Simple(run) = builtin.implementation else {
                        unreachable!("dispatch follows the table")
                    };
                    self.note_builtin(id);
                    let arity = std::mem::take(&mut self.argument_count);
                    return self.enter_simple(run, arity, id);
                }
                Dispatch::Host(function) => {
                    let result = self.with_arguments(self.argument_count, |m, it| call_host(m, function, it));
                    return self.conclude(result, id);
                }
                Dispatch::Resolve => match self.resolve_entry(id) {
                    Ok(Some(_)) => {}
                    Ok(None) => return self.unknown_procedure(id),
                    Err(stop) => return self.divert(stop),
                },
            }
        }
    }

    /// Tells the profiler, if one is running, that a built-in is entered.
    #[inline(always)]
    fn note_builtin(&mut self, id: PredicateId) {
        if self.probes.is_some() {
            probes::note_builtin(self, id);
        }
    }

    /// Runs the built-in `id`, which returns, with its arguments in the argument registers.
    #[inline(always)]
    pub(crate) fn enter_simple(&mut self, run: Simple, arity: usize, id: PredicateId) -> Next {
        let result = self.with_arguments(arity, run);
        self.conclude(result, id)
    }

    /// The built-in for which a guard has been called.
    pub fn guarded_builtin(&self) -> &'static Builtin {
        let Definition::Builtin(builtin) = self.database.predicate(self.callee).definition else {
            unreachable!("only built-ins are guarded")
        };
        builtin
    }

    /// Goes on from a guard to its built-in.
    pub fn enter_guarded(&mut self, builtin: &Builtin) -> Next {
        match builtin.implementation {
            Implementation::Simple(run) => self.enter_simple(run, builtin.arity(), self.callee),
            Implementation::Control(block) => block(self),
        }
    }

    /// The code for a call of the built-in `id` that has been compiled in, unless the program has since defined its
    /// own.
    #[cold]
    pub(super) fn unless_overridden(&mut self, run: Simple, id: PredicateId) -> Simple {
        self.callee = id;
        match self.database.visible(self.context, self.database.predicate(id).functor) == Some(id) {
            true => run,
            false => |m, arguments| {
                Err(Stop::Call(m.heap.compound(m.database.predicate(m.callee).functor.name(), arguments)))
            },
        }
    }

    /// What an undefined entry means, which it remembers from now on.
    pub fn resolve_entry(&mut self, id: PredicateId) -> Fallible<Option<PredicateId>> {
        let predicate = self.database.predicate(id);
        let found = self.resolve(predicate.module, predicate.functor)?;
        if let Some(target) = found.filter(|&target| target != id) {
            self.database.inherit(id, Some(target));
        }
        Ok(found)
    }

    /// Qualifies the meta arguments of a call with the caller's module, and pushes the frames that watch over it.
    #[inline]
    pub(super) fn prepare_call(&mut self, id: PredicateId) -> Fallible<()> {
        for position in 0..self.database.predicate(id).meta.as_ref().map_or(0, |meta| meta.len()) {
            if self.database.predicate(id).meta.as_ref().is_some_and(|meta| meta[position] != MetaArgument::Plain) {
                self.arguments[position] = self.qualify_argument(self.context, self.arguments[position])?;
            }
        }
        if self.database.predicate(id).is_det {
            expect_one_solution(self, id.to_term());
        }
        if self.database.predicate(id).keeps_goal {
            keep_goal(self, id);
        }
        Ok(())
    }

    /// Does what `exception/3` and the flag `unknown` ask for a call of an undefined predicate.
    #[cold]
    pub fn unknown_procedure(&mut self, id: PredicateId) -> Next {
        let (predicate, context) = (self.database.predicate(id), self.context);
        let (module, functor) = (predicate.module, predicate.functor);
        let unknown = self.database.unknown_in(module);
        self.argument_count = functor.arity();
        let indicator = self.indicator_of(id);
        let remedy = ask_exception_hook(self, "undefined_predicate", indicator).and_then(|remedy| {
            let is_loaded = remedy == Remedy::None && (self.hooks.autoload_from_folder)(self, module, functor)?;
            Ok(if is_loaded { Remedy::Retry } else { remedy })
        });
        if matches!(remedy, Ok(Remedy::Retry)) {
            (self.callee, self.context) = (id, context);
            return Next(|m| m.enter(m.callee, m.context));
        }
        self.argument_count = 0;
        match remedy {
            Ok(Remedy::Fail) => return self.fail(),
            Ok(Remedy::None | Remedy::Retry) => {}
            Err(stop) => return self.divert(stop),
        }
        match unknown {
            // A hook is declared only when it gets a clause, and until then is as good as empty.
            _ if !self.syntax.iso && is_user_hook(self, self.database.predicate(id).functor) => {}
            Unknown::Error => {
                let error = self.existence_error("procedure", indicator);
                let reason = (self.hooks.explain_undefined)(self, id);
                let error = reason.map_or(error, |reason| self.with_reason(error, &reason));
                return self.divert(error);
            }
            Unknown::Warning => {
                if let Err(stop) = (self.hooks.warn)(self, Warning::UnknownProcedure(indicator)) {
                    return self.divert(stop);
                }
            }
            Unknown::Fail => {}
        }
        self.fail()
    }

    /// Goes on after the built-in `id` has returned `result`.
    #[inline]
    pub fn conclude(&mut self, result: Solved, id: PredicateId) -> Next {
        self.argument_count = 0;
        match result {
            Ok(succeeded) => self.proceed_if(succeeded),
            Err(stop) => {
                if let Stop::Throw(ball) = stop {
                    self.blame_builtin(ball, id);
                }
                self.divert(stop)
            }
        }
    }

    /// Names the built-in `id` in an error, unless that has only come out of a goal which it was given to run.
    #[cold]
    fn blame_builtin(&mut self, ball: Term, id: PredicateId) {
        let predicate = self.database.predicate(id);
        let functor = predicate.functor;
        let runs_goal =
            matches!(predicate.definition, Definition::Builtin(builtin) if builtin.modes().any(|mode| mode == '0'));
        if !(runs_goal && has_ended_nested_query(self, ball)) {
            self.heap.blame(ball, functor);
        }
    }

    /// Throws, calls or halts, as a [`Stop`] asks.
    #[cold]
    pub fn divert(&mut self, stop: Stop) -> Next {
        match stop {
            Stop::Throw(ball) => {
                self.take_pending();
                self.jump(throw, &[ball])
            }
            Stop::Call(goal) => self.call_later(goal, self.context),
            Stop::Halt(status) => {
                forget_backtrace(self);
                self.finish(Outcome::Halted(status))
            }
        }
    }

    /// Runs the body of a control built-in that may raise an error, and blames the built-in if it does.
    #[inline]
    pub fn attempt(&mut self, body: impl FnOnce(&mut Machine) -> Result<Next, Stop>) -> Next {
        let id = self.callee;
        body(self).unwrap_or_else(|stop| self.conclude(Err(stop), id))
    }
}
