//! The code for calls.

use ferrolog_runtime::builtin::Implementation;
use ferrolog_runtime::form::{Expr, Var};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::function::{Emitter, pack};
use super::path::{Exit, Path};
use super::resume::Catching;
use super::unit::number;
use crate::ir::{Call, Callee, Goal, ProcedureId};
use crate::program::{Interpreted, Name, Target};
use crate::tail::{are_builds, can_build_ahead, passes_through};

impl<'a> Emitter<'_, 'a> {
    /// The code for the call that is goal `at`, and for all that follows it.
    pub(super) fn call(&mut self, call: &'a Call, at: usize, path: Path<'a>) -> TokenStream {
        let (level, rest) = (path.level(), &path.goals()[at + 1..]);
        let is_last = !level.is_guarding() && matches!(level.exit, Exit::Return) && are_builds(rest);
        let is_built_once = || call.effects.many.is_none() || can_build_ahead(call, rest, self.predicate.mutates);
        let is_straight = || {
            let mut pairs = self.outputs.iter().zip(&call.outputs);
            self.outputs.len() == call.outputs.len()
                && pairs.all(|(&output, &result)| passes_through(output, result, rest, &self.outputs))
        };
        match call.callee {
            Callee::Cold(_) => {
                let deoptimise = self.restart(at, &path);
                quote!(#deoptimise;)
            }
            _ if call.handler.is_some() => self.direct_call(call, at, path),
            _ if call.effects.blocks.is_some() && is_last && is_built_once() => self.last_block_call(call, rest, path),
            _ if call.effects.blocks.is_some() => self.block_call(call, at, path),
            Callee::Procedure(id) if is_last && id == self.id && self.is_direct() => {
                self.next_iteration(call, rest, path)
            }
            _ if is_last && is_straight() && (!self.is_direct() || self.slot_idents().is_empty()) => {
                let (mut code, mut path) = (TokenStream::new(), path);
                let invocation = self.direct_invocation(call, true, &mut path, &mut code);
                let slots = self.slot_idents();
                code.extend(match call.callee {
                    _ if self.is_direct() => quote!(return #invocation;),
                    Callee::Procedure(_) => self.deliver(&invocation, &slots),
                    // Beside a built-in or a search of the database, a jump costs little.
                    _ => self
                        .deliver_out_of_line(&invocation, &slots)
                        .unwrap_or_else(|| self.deliver(&invocation, &slots)),
                });
                code
            }
            _ => self.direct_call(call, at, path),
        }
    }

    fn resumption_of(&self, id: ProcedureId) -> TokenStream {
        let position = number(self.unit.position(id));
        quote!(Resumption::Procedure(#position))
    }

    /// An expression that calls a direct function or a built-in.
    fn direct_invocation(
        &mut self,
        call: &Call,
        is_last: bool,
        path: &mut Path<'a>,
        code: &mut TokenStream,
    ) -> TokenStream {
        let inputs: Vec<TokenStream> = call.inputs.iter().map(|input| self.build(input, path, code)).collect();
        let id = match call.callee {
            Callee::Procedure(id) => id,
            Callee::Builtin(name) | Callee::Named(name) | Callee::Cold(name) => {
                let site = is_last.then(|| self.site(path, Some(call))).flatten();
                let link = self.unit.link_at(name, site);
                return self.unit.through_link(&quote!(builtin), &link, &inputs);
            }
            Callee::Lookup(name) => {
                let link = self.unit.link(name);
                return self.unit.through_link(&quote!(look_up), &link, &inputs);
            }
        };
        let function = self.unit.callee_name(id, Some(self.id));
        if !self.unit.graph.polls(self.id, id) {
            return quote!(#function(m, #(#inputs),*));
        }
        let resumption = self.resumption_of(id);
        let deoptimise = self.signal(quote!(m.deoptimise(#resumption, &[#(#inputs),*])), call.outputs.len());
        quote!(if m.should_deoptimise() { #deoptimise } else { #function(m, #(#inputs),*) })
    }

    fn direct_call(&mut self, call: &Call, at: usize, mut path: Path<'a>) -> TokenStream {
        let mut code = TokenStream::new();
        let invocation = self.direct_invocation(call, are_builds(&path.goals()[at + 1..]), &mut path, &mut code);
        let catching = call.handler.as_ref().map(|_| Catching {
            bags: self.temporary("bags"),
            checkpoint: call.effects.binds.then(|| self.temporary("checkpoint")),
        });
        let deoptimise = self.deoptimise_after_call(call, catching.as_ref(), at, &path);
        let mut commit = None;
        if let Some(Catching { bags, checkpoint }) = catching {
            code.extend(quote!(let #bags = m.open_bags();));
            code.extend(checkpoint.as_ref().map(|checkpoint| quote!(let #checkpoint = m.checkpoint();)));
            commit = checkpoint.map(|checkpoint| quote!(m.commit(#checkpoint);));
        }
        call.outputs.iter().for_each(|&output| path.define(output, self.ident(output, &path), false));
        let mut results = path.current(&call.outputs);
        if results.is_empty() {
            results.push(self.temporary("status"));
        }
        // A built-in is not trusted to be as sure of success as its description says.
        let can_fail = call.effects.can_fail || matches!(call.callee, Callee::Builtin(_));
        let (first, results, fail) = (&results[0], pack(&results), &path.fail);
        let failure = can_fail.then(|| quote!(if #first == Term::FAILED { #commit #fail; }));
        let probe = self.probe_return(&path);
        code.extend(quote!(let #results = #invocation; #probe if #first.is_signal() { #failure #deoptimise; } #commit));
        code.extend(self.goals_from(at + 1, path));
        code
    }

    /// Runs the builds after a last call before it. Returns the call's inputs, and the
    /// values that are still to go into the procedure's own slots.
    fn build_ahead(
        &mut self,
        call: &Call,
        builds: &[Goal],
        path: &mut Path<'a>,
        code: &mut TokenStream,
    ) -> (Vec<TokenStream>, Vec<(Ident, Ident)>) {
        let mut results = call.outputs.clone();
        if matches!(call.callee, Callee::Named(_)) {
            results.extend(
                call.inputs.iter().filter_map(|input| if let Expr::Var(var) = input { Some(*var) } else { None }),
            );
        }
        // An output that is just a result of the call hands its slot on.
        let mut filled = Vec::new();
        let mut handed_on = Vec::new();
        for (&output, slot) in self.outputs.iter().zip(&self.slots) {
            let is_alias =
                |&&result: &&Var| result == output || builds.contains(&Goal::Build(output, Expr::Var(result)));
            match (results.iter().filter(|&&result| !path.is_defined(result)).find(is_alias), slot) {
                (Some(&result), Some(slot)) => {
                    [result, output].into_iter().for_each(|var| path.define(var, slot.clone(), false))
                }
                (None, Some(slot)) => filled.push((slot.clone(), output)),
                (_, None) => handed_on.push(output),
            }
        }
        // Inputs come first, since they may be the ones to define variables that the builds use.
        let inputs = call.inputs.iter().map(|input| self.build(input, path, code)).collect();
        for goal in builds {
            if let Goal::Build(var, expr) = goal
                && !path.is_defined(*var)
                && !handed_on.contains(var)
            {
                self.build_variable(*var, expr, path, code);
            }
        }
        let filled = filled.into_iter().map(|(slot, output)| {
            self.build(&Expr::Var(output), path, code);
            (slot, path.locals[&output].current.clone())
        });
        (inputs, filled.collect())
    }

    /// A last call of a direct procedure by itself.
    fn next_iteration(&mut self, call: &Call, builds: &[Goal], mut path: Path<'a>) -> TokenStream {
        let mut code = TokenStream::new();
        let (inputs, filled) = self.build_ahead(call, builds, &mut path, &mut code);
        code.extend(filled.iter().map(|(slot, value)| quote!(m.fill(#slot, #value);)));
        let (mut slots, mut holes) = (Vec::new(), Vec::new());
        for (slot, &result) in self.slots.clone().into_iter().zip(&call.outputs) {
            if let Some(slot) = slot {
                holes.push(self.build(&Expr::Var(result), &mut path, &mut code));
                slots.push(slot);
            }
        }
        let deoptimise = self.leave(&self.resumption_of(self.id), &[quote!(#(#inputs),*)]);
        let advance = (!slots.is_empty()).then(|| {
            let (slots, holes) = (pack(&slots), pack(&holes));
            quote!(#slots = #holes;)
        });
        quote!(#code next = [#(#inputs),*]; #advance if m.should_yield() { #deoptimise; } continue 'again;)
    }

    /// An expression that goes on at a procedure's blocks or at a predicate's name.
    fn jump(&mut self, callee: Callee, arguments: &[TokenStream]) -> TokenStream {
        match callee {
            Callee::Builtin(name) | Callee::Lookup(name) | Callee::Named(name) | Callee::Cold(name) => {
                let link = self.unit.link(name);
                let call = self.unit.through_link(&quote!(call_link), &link, arguments);
                quote!(return #call;)
            }
            Callee::Procedure(id) => {
                let (function, position) = (self.unit.function(id), number(self.unit.position(id)));
                let poll = self.unit.graph.polls(self.id, id);
                let poll = poll
                    .then(|| quote!(if m.should_trampoline() { return m.trampoline(#position, &[#(#arguments),*]); }));
                quote!(#poll return #function(m, #(#arguments),*);)
            }
        }
    }

    /// Whether a name is undefined, or is that of a built-in that calls no goals.
    fn may_raise_at_once(&self, name: Name) -> bool {
        match self.unit.program.targets[&name] {
            Target::Builtin(builtin, _) => matches!(builtin.implementation, Implementation::Simple(_)),
            Target::Interpreted { why, .. } => why == Interpreted::Undefined,
            Target::Compiled(_) => false,
        }
    }

    fn last_block_call(&mut self, call: &Call, builds: &[Goal], mut path: Path<'a>) -> TokenStream {
        let mut code = TokenStream::new();
        let (mut arguments, filled) = self.build_ahead(call, builds, &mut path, &mut code);
        arguments.extend(call.outputs.iter().map(|&result| self.build(&Expr::Var(result), &mut path, &mut code)));
        code.extend(filled.iter().map(|(slot, value)| quote!(m.bind(#slot, #value);)));
        code.extend(match call.callee {
            Callee::Named(name) if self.may_raise_at_once(name) => {
                let site = self.site(&path, Some(call));
                let link = self.unit.link_at(name, site);
                let call = self.unit.through_link(&quote!(call_placed), &link, &arguments);
                quote!(return #call;)
            }
            callee => self.jump(callee, &arguments),
        });
        code
    }

    /// A call with a frame for what follows it. The variables that it is to bind live in that frame.
    fn block_call(&mut self, call: &Call, at: usize, mut path: Path<'a>) -> TokenStream {
        let rest = &path.goals()[at + 1..];
        let mut code = self.take_barriers(rest, &mut path);
        let arguments: Vec<Expr> =
            call.inputs.iter().cloned().chain(call.outputs.iter().copied().map(Expr::Var)).collect();
        let mut passed = Vec::new();
        arguments.iter().for_each(|argument| argument.for_each_var(&mut |var| passed.push(var)));
        let live = self.live(rest, &path, |var| path.is_defined(var) || passed.contains(&var));
        // The rest need cells of their own, which must be taken before the frame's are counted on.
        for argument in arguments.iter().filter(|argument| matches!(argument, Expr::Var(var) if !live.contains(var))) {
            self.build(argument, &mut path, &mut code);
        }
        let arguments = self.build_around(&arguments, &mut path, &mut code, |var, _| {
            let position = number(live.iter().take_while(|&&other| other != var).count());
            quote!(m.frame_var(#position))
        });
        let (function, (carried, parameters)) = (self.helper_name("then"), self.carry(&live, &path));
        let site = self.site(&path, Some(call));
        self.unit.places.returns.push((function.clone(), site));
        let check = self.check_attached("resume_frame", at + 1, &carried, &live);
        let probe = self.probe_block(&function, &path);
        let rest = self.goals_from(at + 1, carried);
        let rest = self.block_body(rest);
        self.helpers.push(
            quote!(pub fn #function(m: &mut Native) -> Next { #probe #check let [#(#parameters),*] = m.pop_frame(); #rest }),
        );
        let (values, jump) = ([path.current(&live), self.slot_idents()].concat(), self.jump(call.callee, &arguments));
        quote!(#code m.push_frame(#function, [#(#values),*]); #jump)
    }
}
