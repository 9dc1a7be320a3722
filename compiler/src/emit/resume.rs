//! Resume clauses: the rest of a procedure from some point on, as Prolog for the interpreter.
//!
//! Code that *deoptimises* makes a *resumption*: a closure that names a resume clause and holds the values that it
//! needs. The clause takes those values, and then the procedure's outputs. Its calls go to the same procedures as the
//! compiled code's, so the interpreter has only the rest of one clause to run. Alternatives that the compiled code held
//! as jumps become a disjunction again:
//!
//! ```text
//! p(X, Y) :- ( q(X, Z), Z > 0 -> Y = Z ; Y = 0 ).            when q/2 deoptimises with the resumption Q
//!
//! resume(Q, Mark, X, Y) :- barrier(B), ( undo_since(Mark), call(Q, Z), Z > 0, cut(B), Y = Z ; Y = 0 ).
//! ```
//!
//! The condition began without a choice point, and may have bound variables since. `Mark` is where the trail stood
//! then, and `undo_since/1` gives it to the choice point of the new disjunction, so that backtracking undoes those
//! bindings too.

use std::collections::BTreeSet;

use ferrolog_runtime::Term;
use ferrolog_runtime::form::Var;
use ferrolog_runtime::native::Resumption;
use ferrolog_runtime::term::names;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::decompile::Decompiler;
use super::function::Emitter;
use super::path::{ChoiceLevel, Commitment, Path};
use super::unit::number;
use crate::ir::{Alternative, Call};
use crate::program::join;

/// The Rust variables in which the code for a call inside `catch/3` has saved what an exception must restore.
pub(super) struct Catching {
    /// How many calls of `findall/3` were running.
    pub(super) bags: Ident,
    /// Where the trail stood; none if the call binds nothing.
    pub(super) checkpoint: Option<Ident>,
}

/// A call whose callee has deoptimised, so that the resume clause must first finish it.
type DeoptimisedCall<'c> = (&'c Call, Option<&'c Catching>);

impl<'a> Emitter<'_, 'a> {
    /// Puts the rules that `decompile` makes into the image, and returns their position there.
    fn embed_rules(&mut self, decompile: impl FnOnce(&mut Decompiler<'_, 'a>) -> Vec<Term>) -> u32 {
        let checkpoint = self.unit.m.checkpoint();
        let rules = decompile(&mut Decompiler::new(self.unit, self.id));
        let rules = self.unit.m.list(rules);
        let stored = self.unit.m.store_plain(rules);
        self.unit.m.roll_back(checkpoint);
        self.unit.embed_term(&stored)
    }

    /// The position in the image of all the procedure's clauses. Their heads are whole again, so they are indexed and
    /// wake goals as the source's do.
    fn interpreted_clauses(&mut self) -> u32 {
        if let Some(position) = self.interpreted {
            return position;
        }
        let (clauses, parameters) = (&self.procedure.body.clauses, [&self.inputs[..], &self.outputs].concat());
        let position = self.embed_rules(|decompiler| {
            let decompile = |clause: &Alternative| {
                decompiler.terms.clear();
                decompiler.own_barrier = Some(clauses.barrier);
                let (head, body) = clause.goals.split_at(clause.head);
                for unification in decompiler.goals(head) {
                    if let Some([left, right]) = unification.as_struct(names::EQUALS) {
                        decompiler.unit.m.unify(left, right);
                    }
                }
                let (arguments, body) = (decompiler.vars(&parameters), decompiler.goals(body));
                decompiler.rule(&arguments, body)
            };
            clauses.alternatives.iter().map(decompile).collect()
        });
        let sites = (0..clauses.alternatives.len()).map(|clause| self.site_in(clause, None)).collect();
        *self.interpreted.insert(self.unit.place_rules(position, sites))
    }

    /// An expression that has the interpreter go on from goal `at`.
    pub(super) fn restart(&mut self, at: usize, path: &Path<'a>) -> TokenStream {
        let level = path.level();
        if at > 0 || path.levels.len() > 1 || matches!(level.commitment, Commitment::Pushed) {
            return self.resume(None, at, path);
        }
        // Nothing of this clause has run yet, so the interpreter can take the clauses from this one on, as they are.
        let (position, skipped, inputs) =
            (number(self.interpreted_clauses()), number(level.index), path.originals(&self.inputs));
        let deoptimise = self.leave(&quote!(Resumption::Clauses(#position)), &[quote!(int(#skipped) #(, #inputs)*)]);
        match level.checkpoint() {
            Some(checkpoint) if self.has_holes() => quote!({ m.roll_back(#checkpoint); #deoptimise }),
            Some(checkpoint) => quote!({ m.abandon(#checkpoint); #deoptimise }),
            None => deoptimise,
        }
    }

    /// An expression that deoptimises because the callee of goal `at` has.
    pub(super) fn deoptimise_after_call(
        &mut self,
        call: &Call,
        catching: Option<&Catching>,
        at: usize,
        path: &Path<'a>,
    ) -> TokenStream {
        self.resume(Some((call, catching)), at + 1, path)
    }

    /// The start of a block, which in a program that may change its code leaves the goals from `at` on to the
    /// interpreter once the procedure is detached. `method` gives the resume clause the block's own values, which are
    /// those of `vars` and then the slots.
    pub(super) fn check_attached(
        &mut self,
        method: &str,
        at: usize,
        path: &Path<'a>,
        vars: &[Var],
    ) -> Option<TokenStream> {
        self.unit.program.effects.changes_code().then(|| {
            let (group, position) = (self.unit.group(self.id), self.resume_clause(None, at, path, vars));
            let (group, position, method) = (number(group), number(position), format_ident!("{method}"));
            quote!(if m.is_detached(#group) { return m.#method(#position); })
        })
    }

    /// The position in the image of the rule that does the procedure's work by name, if the program may need one.
    pub(super) fn fallback(&mut self) -> Option<u32> {
        let (predicate, (inputs, outputs)) = (self.predicate, self.procedure.positions());
        self.unit.program.effects.changes_code().then(|| {
            self.embed_rules(|decompiler| {
                let [head, body] = match &predicate.fallback {
                    Some(rule) => decompiler.unit.m.load(rule).as_struct(names::NECK).expect("a fallback is a rule"),
                    None => {
                        let head = decompiler.unit.m.skeleton(predicate.functor);
                        let arguments: Vec<Term> = head.arguments().collect();
                        [head, decompiler.call_by_name((predicate.module, predicate.functor), &arguments)]
                    }
                };
                let arguments: Vec<Term> = head.arguments().collect();
                let arguments: Vec<Term> = inputs.iter().chain(&outputs).map(|&position| arguments[position]).collect();
                vec![decompiler.rule(&arguments, vec![body])]
            })
        })
    }

    /// An expression that has the interpreter finish the `deoptimised` call, if any, and go on from goal `at`.
    fn resume(&mut self, deoptimised: Option<DeoptimisedCall<'_>>, at: usize, path: &Path<'a>) -> TokenStream {
        // The resume clause needs the variables of the goals that are left, here and after each enclosing choice.
        let mut needed = path.mentioned(&path.goals()[at..]);
        needed.extend(&self.outputs);
        // A choice that is still in a guard may yet go on to its later alternatives. They use only what was defined
        // before the choice began: what the guard has defined is a new variable to them.
        for level in path.levels.iter().skip(1).filter(|level| level.is_guarding()) {
            for goal in level.choice.alternatives[level.index + 1..].iter().flat_map(|later| &later.goals) {
                goal.for_each_var(&mut |var| {
                    if level.before.contains(&var) {
                        needed.insert(var);
                    }
                });
            }
        }
        // The later clauses are not written into the resume clause. They are called, with all the inputs.
        if has_later_clauses(path) {
            needed.extend(&self.inputs);
        }
        if let Some(handler) = deoptimised.and_then(|(call, _)| call.handler.as_ref()) {
            handler.for_each_var(&mut |var| _ = needed.insert(var));
        }
        // The variables that have no value yet are the resume clause's own.
        let passed: Vec<Var> = needed.into_iter().filter(|&var| path.is_defined(var)).collect();
        let position = number(self.resume_clause(deoptimised, at, path, &passed));

        // The values must be in the order of the arguments that `resume_clause` has given the head.
        let mut values = Vec::new();
        let mut checkpoints: Vec<&Ident> = path.levels.iter().filter_map(ChoiceLevel::checkpoint).collect();
        if let Some((_, catching)) = deoptimised {
            values.push(quote!(m.resumption()));
            if let Some(Catching { bags, checkpoint }) = catching {
                values.push(quote!(#bags));
                checkpoints.extend(checkpoint);
            }
        }
        values.extend(checkpoints.iter().map(|checkpoint| quote!(#checkpoint.mark())));
        // A dereferenced value may have come through a binding that a later alternative will find undone.
        values.extend(path.originals(&passed).iter().map(|local| quote!(#local)));
        let deoptimise = self.leave(&quote!(Resumption::Resume(#position)), &values);
        if checkpoints.is_empty() {
            return deoptimise;
        }
        // The machine counts the trail marks that no choice point holds yet.
        let count = number(checkpoints.len());
        quote!({ m.hold_marks(#count); #deoptimise })
    }

    /// Puts a resume clause into the image, and returns its position there. Its arguments are:
    ///
    /// 1. the resumption of the `deoptimised` call, and the bags of the `catch/3` around it;
    /// 2. a trail mark for each guard in progress that binds, from the outermost in, and one for that `catch/3`;
    /// 3. the values of `passed`;
    /// 4. the procedure's outputs.
    ///
    /// The body is made from the inside out: first the rest of the innermost alternative, then each choice around it.
    fn resume_clause(
        &mut self,
        deoptimised: Option<DeoptimisedCall<'_>>,
        at: usize,
        path: &Path<'a>,
        passed: &[Var],
    ) -> u32 {
        let later_clauses = has_later_clauses(path).then(|| Resumption::Clauses(self.interpreted_clauses()));
        let (inputs, outputs) = (self.inputs.clone(), self.outputs.clone());
        let site = self.site(path, deoptimised.map(|(call, _)| call));
        let position = self.embed_rules(|decompiler| {
            // If the code has not taken the barrier of its clause, it has pushed no choice point, so a cut of the
            // resume clause removes all that the source's cut would. Otherwise the barrier is one of the values passed.
            decompiler.own_barrier = Some(path.levels[0].choice.barrier).filter(|&barrier| !path.is_defined(barrier));
            let mut head = ResumeHead::new(decompiler, passed, &outputs, path);

            // The code expected one solution of the call, and so put off building some terms. There may be several now,
            // which must share those terms. `early` is a place for the goals that build them, before everything else.
            let early = deoptimised.and_then(|(call, _)| decompiler.build_early(call));
            let built_first = decompiler.early.clone();

            // The rest of the innermost alternative.
            let mut goals = Vec::new();
            if let Some(call) = deoptimised {
                goals.push(head.finish_call(decompiler, call));
            }
            goals.extend(head.bind_delayed(decompiler, |_| true));
            goals.extend(decompiler.goals(&path.goals()[at..]));

            for (depth, level) in path.levels.iter().enumerate().rev() {
                let mut body = decompiler.conjunction(goals);
                // Past its guard, an alternative has either committed or pushed a real choice point. In its guard, the
                // later alternatives were only a jump, so they must be added as branches.
                if level.is_guarding() {
                    // The later alternatives, and the goals after them, run without what this one has built.
                    decompiler.early.clone_from(&built_first);
                    let later = match later_clauses.filter(|_| depth == 0) {
                        // The later clauses are called as the interpreter has them, with the number to skip.
                        Some(clauses) => {
                            let skipped = Term::count(level.index + 1);
                            let values = [vec![skipped], decompiler.vars(&inputs), decompiler.vars(&outputs)];
                            vec![decompiler.call_resumption(clauses, &values.concat())]
                        }
                        None => decompiler.alternatives(&level.choice.alternatives[level.index + 1..]),
                    };
                    body = head.reopen(decompiler, &level.before, level.checkpoint().is_some(), body, later);
                }
                // A barrier that the code has not taken is taken here, outside the new disjunction, which a cut must
                // remove.
                if !path.is_defined(level.choice.barrier) {
                    body = decompiler.within(level.choice, body);
                }
                // The choice and the goals after it are the rest of the alternative that encloses it.
                goals = [vec![body], decompiler.goals(level.after)].concat();
            }

            // Only now is it known which marks the body uses. They were met from the innermost out.
            let mut arguments = head.leading.clone();
            arguments.extend(head.marks.iter().rev());
            arguments.extend(passed.iter().map(|&var| head.value(decompiler, var)));
            arguments.extend(decompiler.vars(&outputs));
            vec![decompiler.rule(&arguments, early.into_iter().chain(goals).collect())]
        });
        self.unit.place_rules(position, site.map(|site| vec![site]))
    }

    /// The resumption that finishes a loop with holes: it takes the resumption of the iteration that deoptimised, then
    /// the whole of each output that has a hole, then the holes.
    pub(super) fn close_holes(&mut self) -> TokenStream {
        let has_hole: Vec<bool> = self.slots.iter().map(Option::is_some).collect();
        let position = number(self.embed_rules(|decompiler| {
            let resumption = decompiler.unit.m.new_var();
            let (mut wholes, mut holes, mut results, mut outputs) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
            for has_hole in has_hole {
                let [output, hole] = [(); 2].map(|()| decompiler.unit.m.new_var());
                if has_hole {
                    wholes.push(output);
                    holes.push(hole);
                }
                results.push(if has_hole { hole } else { output });
                outputs.push(output);
            }
            let goal = decompiler.call_closure(resumption, results);
            vec![decompiler.rule(&[vec![resumption], wholes, holes, outputs].concat(), vec![goal])]
        }));
        quote!(Resumption::Resume(#position))
    }
}

/// Whether the clause in progress is still in its guard, and is not the last.
fn has_later_clauses(path: &Path<'_>) -> bool {
    path.levels[0].is_guarding() && path.levels[0].index + 1 < path.levels[0].choice.alternatives.len()
}

/// The arguments of a resume clause that is being made.
struct ResumeHead {
    /// The resumption of the call that has deoptimised, and the bags of its `catch/3`.
    leading: Vec<Term>,
    /// The trail marks, innermost first.
    marks: Vec<Term>,
    /// The variables whose values come in arguments of their own, to be bound later: the outputs, whose variables are
    /// those that the caller gives, and those that a guard has defined, which the later alternatives must find unbound.
    delayed: Vec<(Var, Term)>,
}

impl ResumeHead {
    fn new(decompiler: &mut Decompiler<'_, '_>, passed: &[Var], outputs: &[Var], path: &Path<'_>) -> ResumeHead {
        let guard = path.levels.iter().find(|level| level.is_guarding());
        let is_delayed = |var: &&Var| outputs.contains(var) || guard.is_some_and(|level| !level.before.contains(var));
        let delayed = passed.iter().filter(is_delayed).map(|&var| (var, decompiler.unit.m.new_var())).collect();
        ResumeHead { leading: Vec::new(), marks: Vec::new(), delayed }
    }

    /// The argument that holds the value of a variable.
    fn value(&self, decompiler: &mut Decompiler<'_, '_>, var: Var) -> Term {
        self.delayed
            .iter()
            .find(|(delayed, _)| *delayed == var)
            .map_or_else(|| decompiler.var(var), |&(_, value)| value)
    }

    /// The goals that bind some of the delayed variables to their values. They must wait until every trail mark, here
    /// and in the callee's resumption, has gone to its choice point, or backtracking to one would undo them.
    fn bind_delayed(&self, decompiler: &mut Decompiler<'_, '_>, is_wanted: impl Fn(Var) -> bool) -> Vec<Term> {
        let bind = |&(var, value): &(Var, Term)| {
            let sides = [decompiler.var(var), value];
            decompiler.unit.m.structure(names::EQUALS, sides)
        };
        self.delayed.iter().filter(|&&(var, _)| is_wanted(var)).map(bind).collect()
    }

    /// The goal that gives the newest choice point the next trail mark.
    fn undo_since(&mut self, decompiler: &mut Decompiler<'_, '_>) -> Term {
        let mark = *self.marks.push_mut(decompiler.unit.m.new_var());
        decompiler.unit.m.structure(names::UNDO_SINCE, [mark])
    }

    /// The goal that finishes a call that has deoptimised.
    fn finish_call(&mut self, decompiler: &mut Decompiler<'_, '_>, (call, catching): DeoptimisedCall<'_>) -> Term {
        let (resumption, results) =
            (*self.leading.push_mut(decompiler.unit.m.new_var()), decompiler.vars(&call.outputs));
        let goal = decompiler.call_closure(resumption, results);
        let Some((handler, catching)) = call.handler.as_ref().zip(catching) else { return goal };
        // The new `catch/3` must undo what the call bound before it deoptimised.
        let goals = if catching.checkpoint.is_some() { vec![self.undo_since(decompiler), goal] } else { vec![goal] };
        let (bags, goal) = (*self.leading.push_mut(decompiler.unit.m.new_var()), decompiler.conjunction(goals));
        // The handler may run before the variables have been given their values.
        handler.for_each_var(&mut |var| _ = decompiler.var(var));
        let terms = decompiler.terms.clone();
        decompiler.terms.extend(self.delayed.iter().copied());
        let [catcher, recovery] = decompiler.handler(handler);
        decompiler.terms = terms;
        decompiler.unit.m.structure(names::CATCH_SINCE, [bags, goal, catcher, recovery])
    }

    /// The disjunction of the rest of an alternative that was still in its guard, and the `later` ones.
    fn reopen(
        &mut self,
        decompiler: &mut Decompiler<'_, '_>,
        before: &BTreeSet<Var>,
        has_mark: bool,
        rest: Term,
        later: Vec<Term>,
    ) -> Term {
        let goals = if has_mark { vec![self.undo_since(decompiler), rest] } else { vec![rest] };
        let mut branches = vec![decompiler.conjunction(goals)];
        // Backtracking undoes the delayed bindings, so each later branch makes again those that precede the choice.
        let bindings = self.bind_delayed(decompiler, |var| before.contains(&var));
        branches.extend(later.into_iter().map(|later| decompiler.conjunction([&bindings[..], &[later]].concat())));
        // There must be a choice point to take the mark, even if no alternative is left. One more than that would
        // outlast the last alternative, and `det/1` would see it.
        if has_mark && branches.len() == 1 {
            branches.push(names::FAIL.into());
        }
        join(decompiler.unit.m, names::SEMICOLON, branches, names::FAIL)
    }
}
