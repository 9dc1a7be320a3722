//! Resume clauses: the rest of a procedure from some point on, as Prolog for the interpreter.
//!
//! Each takes the variables that are defined at that point, and then the procedure's outputs. Its calls go to the same
//! procedures as the compiled code's, so the interpreter has only the rest of one clause to run. Alternatives that the
//! compiled code held as jumps become a disjunction again:
//!
//! ```text
//! p(X, Y) :- ( q(X, Z), Z > 0 -> Y = Z ; Y = 0 ).            when q/2 escapes with the record Q
//!
//! resume(Q, Mark, X, Y) :- barrier(B), ( backdate(Mark), call(Q, Z), Z > 0, cut(B), Y = Z ; Y = 0 ).
//! ```

use std::collections::BTreeSet;

use ferrolog_runtime::Term;
use ferrolog_runtime::form::Var;
use ferrolog_runtime::native::Record;
use ferrolog_runtime::term::names;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::function::Emitter;
use super::path::{Level, Path, Stage};
use super::speller::Speller;
use super::unit::number;
use crate::ir::{Alternative, Call};
use crate::program::join;

/// What the code for a call inside `catch/3` has noted before it.
pub(super) struct Catching {
    pub(super) bags: Ident,
    /// None if the call binds nothing.
    pub(super) checkpoint: Option<Ident>,
}

/// A call that has escaped, and is to be finished.
type Escaped<'c> = (&'c Call, Option<&'c Catching>);

impl<'a> Emitter<'_, 'a> {
    /// Puts the rules that `spell` makes into the image, and returns their position there.
    fn embed_rules(&mut self, spell: impl FnOnce(&mut Speller<'_, 'a>) -> Vec<Term>) -> u32 {
        let checkpoint = self.unit.m.checkpoint();
        let rules = spell(&mut Speller::new(self.unit, self.id));
        let rules = self.unit.m.list(rules);
        let stored = self.unit.m.store_plain(rules);
        self.unit.m.roll_back(checkpoint);
        self.unit.image.term(&stored)
    }

    /// The position in the image of all the procedure's clauses. Their heads are whole again, so they are indexed and
    /// wake goals as the source's do.
    fn interpreted_clauses(&mut self) -> u32 {
        if let Some(position) = self.interpreted {
            return position;
        }
        let (clauses, parameters) = (&self.procedure.body.clauses, [&self.inputs[..], &self.outputs].concat());
        let position = self.embed_rules(|speller| {
            let spell = |clause: &Alternative| {
                speller.terms.clear();
                speller.own_barrier = Some(clauses.barrier);
                let (head, body) = clause.goals.split_at(clause.head);
                for unification in speller.goals(head) {
                    unification
                        .as_struct(names::EQUALS)
                        .inspect(|&[left, right]| _ = speller.unit.m.unify(left, right));
                }
                let (arguments, body) = (speller.vars(&parameters), speller.goals(body));
                speller.rule(&arguments, body)
            };
            clauses.alternatives.iter().map(spell).collect()
        });
        *self.interpreted.insert(position)
    }

    /// An expression that has the interpreter go on from goal `at`.
    pub(super) fn restart(&mut self, at: usize, path: &Path<'a>) -> TokenStream {
        let level = path.level();
        if at > 0 || path.levels.len() > 1 || matches!(level.stage, Stage::Pushed) {
            return self.resume(None, at, path);
        }
        let (position, skipped, inputs) =
            (number(self.interpreted_clauses()), number(level.index), path.originals(&self.inputs));
        let escape = self.leave(&quote!(Record::Clauses(#position)), &[quote!(int(#skipped) #(, #inputs)*)]);
        level.checkpoint().map_or_else(|| escape.clone(), |checkpoint| quote!({ m.roll_back(#checkpoint); #escape }))
    }

    /// An expression that escapes after the call that is goal `at` has.
    pub(super) fn escape_from_call(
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
            let (group, position) = (self.unit.graph.group(self.id), self.resume_clause(None, at, path, vars));
            let (group, position, method) = (number(group), number(position), format_ident!("{method}"));
            quote!(if m.is_detached(#group) { return m.#method(#position); })
        })
    }

    /// The position in the image of the rule that does the procedure's work by name, if the program may need one.
    pub(super) fn fallback(&mut self) -> Option<u32> {
        let (predicate, (inputs, outputs)) = (self.predicate, self.procedure.positions());
        self.unit.program.effects.changes_code().then(|| {
            self.embed_rules(|speller| {
                let [head, body] = match &predicate.fallback {
                    Some(rule) => speller.unit.m.load(rule).as_struct(names::NECK).expect("a fallback is a rule"),
                    None => {
                        let head = speller.unit.m.skeleton(predicate.functor);
                        let arguments: Vec<Term> = head.arguments().collect();
                        [head, speller.call_by_name((predicate.module, predicate.functor), &arguments)]
                    }
                };
                let arguments: Vec<Term> = head.arguments().collect();
                let arguments: Vec<Term> = inputs.iter().chain(&outputs).map(|&position| arguments[position]).collect();
                vec![speller.rule(&arguments, vec![body])]
            })
        })
    }

    /// An expression that has the interpreter finish the call that has `escaped`, if any, and go on from goal `at`.
    fn resume(&mut self, escaped: Option<Escaped<'_>>, at: usize, path: &Path<'a>) -> TokenStream {
        let mut needed = path.mentioned(&path.goals()[at..]);
        needed.extend(&self.outputs);
        for level in path.levels.iter().skip(1).filter(|level| level.is_guarding()) {
            let mut note = |var: Var| needed.extend(level.before.contains(&var).then_some(var));
            level.choice.alternatives[level.index + 1..]
                .iter()
                .flat_map(|later| &later.goals)
                .for_each(|goal| goal.for_each_var(&mut note));
        }
        needed.extend(self.inputs.iter().filter(|_| has_later_clauses(path)));
        if let Some(handler) = escaped.and_then(|(call, _)| call.handler.as_ref()) {
            handler.for_each_var(&mut |var| _ = needed.insert(var));
        }
        let passed: Vec<Var> = needed.into_iter().filter(|&var| path.is_defined(var)).collect();
        let position = number(self.resume_clause(escaped, at, path, &passed));

        let catching = escaped.and_then(|(_, catching)| catching);
        let marks = path.levels.iter().filter_map(Level::checkpoint);
        let marks: Vec<&Ident> = marks.chain(catching.and_then(|catching| catching.checkpoint.as_ref())).collect();
        let values: Vec<TokenStream> = (escaped.map(|_| quote!(m.escaped())).into_iter())
            .chain(catching.map(|Catching { bags, .. }| quote!(#bags)))
            .chain(marks.iter().map(|checkpoint| quote!(#checkpoint.mark())))
            .chain(path.originals(&passed).iter().map(|local| quote!(#local)))
            .collect();
        let (escape, count) = (self.leave(&quote!(Record::Resume(#position)), &values), number(marks.len()));
        if marks.is_empty() { escape } else { quote!({ m.loosen(#count); #escape }) }
    }

    /// Puts a resume clause into the image, and returns its position there. It takes the record of the call that has
    /// `escaped` and the bags of its `catch/3`, the trail marks from the outermost in, `passed`, and the outputs.
    fn resume_clause(&mut self, escaped: Option<Escaped<'_>>, at: usize, path: &Path<'a>, passed: &[Var]) -> u32 {
        let later_clauses = has_later_clauses(path).then(|| Record::Clauses(self.interpreted_clauses()));
        let (inputs, outputs) = (self.inputs.clone(), self.outputs.clone());
        self.embed_rules(|speller| {
            speller.own_barrier = Some(path.levels[0].choice.barrier).filter(|&barrier| !path.is_defined(barrier));
            let mut resumption = Resumption::new(speller, passed, &outputs, path);
            let early = escaped.and_then(|(call, _)| speller.build_early(call));
            let built_first = speller.early.clone();
            let mut goals = Vec::from_iter(escaped.map(|escaped| resumption.finish_call(speller, escaped)));
            goals.extend(resumption.give(speller, |_| true));
            goals.extend(speller.goals(&path.goals()[at..]));
            for (depth, level) in path.levels.iter().enumerate().rev() {
                let mut body = speller.conjunction(goals);
                if level.is_guarding() {
                    // The later alternatives, and the goals after them, run without what this one has built.
                    speller.early.clone_from(&built_first);
                    let later = match later_clauses.filter(|_| depth == 0) {
                        Some(record) => {
                            let values =
                                [vec![Term::count(level.index + 1)], speller.vars(&inputs), speller.vars(&outputs)];
                            vec![speller.call_record(record, &values.concat())]
                        }
                        None => speller.alternatives(&level.choice.alternatives[level.index + 1..]),
                    };
                    body = resumption.reopen(speller, &level.before, level.checkpoint().is_some(), body, later);
                }
                if !path.is_defined(level.choice.barrier) {
                    body = speller.within(level.choice, body);
                }
                goals = [vec![body], speller.goals(level.after)].concat();
            }
            let mut arguments = resumption.leading.clone();
            arguments.extend(resumption.marks.iter().rev());
            arguments.extend(passed.iter().map(|&var| resumption.value(speller, var)));
            arguments.extend(speller.vars(&outputs));
            vec![speller.rule(&arguments, early.into_iter().chain(goals).collect())]
        })
    }

    /// The record that finishes a loop with holes: it takes the record of the turn that escaped, then the whole of each
    /// output that has a hole, then the holes.
    pub(super) fn close_holes(&mut self) -> TokenStream {
        let has_hole: Vec<bool> = self.slots.iter().map(Option::is_some).collect();
        let position = number(self.embed_rules(|speller| {
            let record = speller.unit.m.new_var();
            let (mut wholes, mut holes, mut results, mut outputs) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
            for has_hole in has_hole {
                let [output, hole] = [(); 2].map(|()| speller.unit.m.new_var());
                wholes.extend(has_hole.then_some(output));
                holes.extend(has_hole.then_some(hole));
                results.push(if has_hole { hole } else { output });
                outputs.push(output);
            }
            let goal = speller.call_closure(record, results);
            vec![speller.rule(&[vec![record], wholes, holes, outputs].concat(), vec![goal])]
        }));
        quote!(Record::Resume(#position))
    }
}

/// Whether the clause in progress is still in its guard, and is not the last.
fn has_later_clauses(path: &Path<'_>) -> bool {
    path.levels[0].is_guarding() && path.levels[0].index + 1 < path.levels[0].choice.alternatives.len()
}

/// The arguments of a resume clause that is being made.
struct Resumption {
    /// The record of the call that has escaped, and the bags of its `catch/3`.
    leading: Vec<Term>,
    /// The trail marks, innermost first.
    marks: Vec<Term>,
    /// The variables whose values come in arguments of their own: the outputs, whose variables are those that the
    /// caller gives, and those that a guard has defined, which the later alternatives must find unbound.
    apart: Vec<(Var, Term)>,
}

impl Resumption {
    fn new(speller: &mut Speller<'_, '_>, passed: &[Var], outputs: &[Var], path: &Path<'_>) -> Resumption {
        let guard = path.levels.iter().find(|level| level.is_guarding());
        let is_apart = |var: &&Var| outputs.contains(var) || guard.is_some_and(|level| !level.before.contains(var));
        let apart = passed.iter().filter(is_apart).map(|&var| (var, speller.unit.m.new_var())).collect();
        Resumption { leading: Vec::new(), marks: Vec::new(), apart }
    }

    /// The argument that holds the value of a variable.
    fn value(&self, speller: &mut Speller<'_, '_>, var: Var) -> Term {
        self.apart.iter().find(|(apart, _)| *apart == var).map_or_else(|| speller.var(var), |&(_, value)| value)
    }

    /// The goals that bind some variables to the values that they have been given already. They must wait until every
    /// trail mark, here and in the callee's record, has gone to its choice point, or backtracking to one would undo them.
    fn give(&self, speller: &mut Speller<'_, '_>, is_wanted: impl Fn(Var) -> bool) -> Vec<Term> {
        let give = |&(var, value): &(Var, Term)| {
            let sides = [speller.var(var), value];
            speller.unit.m.structure(names::EQUALS, sides)
        };
        self.apart.iter().filter(|&&(var, _)| is_wanted(var)).map(give).collect()
    }

    /// The goal that gives the newest choice point the next trail mark.
    fn backdate(&mut self, speller: &mut Speller<'_, '_>) -> Term {
        let mark = *self.marks.push_mut(speller.unit.m.new_var());
        speller.unit.m.structure(names::BACKDATE, [mark])
    }

    /// The goal that finishes a call that has escaped.
    fn finish_call(&mut self, speller: &mut Speller<'_, '_>, (call, catching): Escaped<'_>) -> Term {
        let (record, results) = (*self.leading.push_mut(speller.unit.m.new_var()), speller.vars(&call.outputs));
        let goal = speller.call_closure(record, results);
        let Some((handler, catching)) = call.handler.as_ref().zip(catching) else { return goal };
        let goals = catching.checkpoint.as_ref().map(|_| self.backdate(speller)).into_iter().chain([goal]).collect();
        let (bags, goal) = (*self.leading.push_mut(speller.unit.m.new_var()), speller.conjunction(goals));
        // The handler may run before the variables have been given their values.
        handler.for_each_var(&mut |var| _ = speller.var(var));
        let terms = speller.terms.clone();
        speller.terms.extend(self.apart.iter().copied());
        let [catcher, recovery] = speller.handler(handler);
        speller.terms = terms;
        speller.unit.m.structure(names::CATCH_SINCE, [bags, goal, catcher, recovery])
    }

    /// The disjunction of the rest of an alternative that was still in its guard, and the `later` ones.
    fn reopen(
        &mut self,
        speller: &mut Speller<'_, '_>,
        before: &BTreeSet<Var>,
        has_mark: bool,
        rest: Term,
        later: Vec<Term>,
    ) -> Term {
        let goals = has_mark.then(|| self.backdate(speller)).into_iter().chain([rest]).collect();
        let given = self.give(speller, |var| before.contains(&var));
        let later: Vec<Term> =
            later.into_iter().map(|later| speller.conjunction([&given[..], &[later]].concat())).collect();
        let alternatives =
            [vec![speller.conjunction(goals)], later, Vec::from_iter(has_mark.then_some(names::FAIL.into()))];
        join(speller.unit.m, names::SEMICOLON, alternatives.concat(), names::FAIL)
    }
}
