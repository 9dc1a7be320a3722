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

use std::collections::{BTreeMap, BTreeSet};

use ferrolog_runtime::arithmetic::Comparison;
use ferrolog_runtime::form::{Expr, Var};
use ferrolog_runtime::native::Record;
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Atom, Term};
use proc_macro2::TokenStream;
use quote::quote;

use super::function::Emitter;
use super::path::{Path, Stage};
use super::unit::{Unit, number};
use crate::ir::{Alternative, Call, Callee, Choice, Formula, Goal};
use crate::program::{Name, join};

/// `call/N` goes no higher.
const MAX_CALL_ARITY: usize = 8;

/// Spells moded goals as terms.
struct Speller<'s, 'a> {
    unit: &'s mut Unit<'a>,
    /// The variables met so far.
    terms: BTreeMap<Var, Term>,
    /// The barrier whose cuts are those of the clause being made.
    own_barrier: Option<Var>,
}

impl Speller<'_, '_> {
    fn var(&mut self, var: Var) -> Term {
        *self.terms.entry(var).or_insert_with(|| self.unit.m.new_var())
    }

    fn vars(&mut self, vars: &[Var]) -> Vec<Term> {
        vars.iter().map(|&var| self.var(var)).collect()
    }

    fn expr(&mut self, expr: &Expr) -> Term {
        expr.build(self.unit.m, &mut |m, var| *self.terms.entry(var).or_insert_with(|| m.new_var()))
    }

    fn formula(&mut self, formula: &Formula) -> Term {
        let name = match *formula {
            Formula::Var(var, _) => return self.var(var),
            Formula::Int(value) => return Term::int(value),
            Formula::Float(value) => return self.unit.m.float(value),
            Formula::Unary(function, _) => function.name(),
            Formula::Binary(function, _) => function.name(),
        };
        let operands: Vec<Term> = formula.operands().iter().map(|operand| self.formula(operand)).collect();
        self.unit.m.term(name, &operands)
    }

    fn conjunction(&mut self, goals: Vec<Term>) -> Term {
        join(self.unit.m, names::COMMA, goals, names::TRUE)
    }

    fn goals(&mut self, goals: &[Goal]) -> Vec<Term> {
        goals.iter().map(|goal| self.goal(goal)).collect()
    }

    fn goal(&mut self, goal: &Goal) -> Term {
        let (name, arguments) = match goal {
            Goal::Build(var, expr) => (names::EQUALS, vec![self.var(*var), self.expr(expr)]),
            Goal::Match(var, pattern) => (names::EQUALS, vec![self.var(*var), self.expr(&pattern.to_expr())]),
            Goal::Require(_) => (names::TRUE, Vec::new()),
            Goal::Is(var, formula, Some(constraint)) => {
                let sides = [self.var(*var), self.formula(formula)];
                return self.call_by_name(*constraint, &sides);
            }
            Goal::Compare(_, left, right, Some(constraint)) => {
                let sides = [self.formula(left), self.formula(right)];
                return self.call_by_name(*constraint, &sides);
            }
            Goal::Is(var, formula, None) => (names::IS, vec![self.var(*var), self.formula(formula)]),
            Goal::Compare(comparison, left, right, None) => {
                (comparison.name(), vec![self.formula(left), self.formula(right)])
            }
            Goal::Order(comparison, left, right) => (order_name(*comparison), vec![self.expr(left), self.expr(right)]),
            Goal::Test(test, var) => (test.name(), vec![self.var(*var)]),
            Goal::Inline(intrinsic, inputs, outputs) => {
                let (mut inputs, mut outputs) = (inputs.iter().cloned(), outputs.iter().copied().map(Expr::Var));
                let arguments = intrinsic
                    .outputs
                    .iter()
                    .filter_map(|&is_output| if is_output { outputs.next() } else { inputs.next() });
                (
                    self.unit.m.atoms.intern(intrinsic.predicate),
                    arguments.map(|argument| self.expr(&argument)).collect(),
                )
            }
            Goal::Call(call) => return self.call(call),
            Goal::Cut(barrier) if self.own_barrier == Some(*barrier) => (names::CUT, Vec::new()),
            Goal::Cut(barrier) => (names::CUT_TO, vec![self.var(*barrier)]),
            Goal::Fail | Goal::Unreachable => (names::FAIL, Vec::new()),
            Goal::Choice(choice) => {
                let alternatives = self.alternatives(&choice.alternatives);
                let disjunction = join(self.unit.m, names::SEMICOLON, alternatives, names::FAIL);
                return self.within(choice, disjunction);
            }
        };
        self.unit.m.compound(name, &arguments)
    }

    fn alternatives(&mut self, alternatives: &[Alternative]) -> Vec<Term> {
        let spell = |alternative: &Alternative| {
            let goals = self.goals(&alternative.goals);
            self.conjunction(goals)
        };
        alternatives.iter().map(spell).collect()
    }

    /// `goal`, after taking the barrier of `choice` if anything has cut to it.
    fn within(&mut self, choice: &Choice, goal: Term) -> Term {
        let Some(barrier) = self.terms.remove(&choice.barrier) else { return goal };
        let mark = self.unit.m.structure(names::BARRIER, [barrier]);
        self.conjunction(vec![mark, goal])
    }

    fn call(&mut self, call: &Call) -> Term {
        let mut arguments: Vec<Term> = call.inputs.iter().map(|input| self.expr(input)).collect();
        arguments.extend(self.vars(&call.outputs));
        match call.callee {
            Callee::Procedure(id) => self.call_record(Record::Procedure(self.unit.position(id)), &arguments),
            Callee::Builtin(name) | Callee::Lookup(name) | Callee::Named(name) => self.call_by_name(name, &arguments),
        }
    }

    fn call_by_name(&mut self, (module, functor): Name, arguments: &[Term]) -> Term {
        let goal = self.unit.m.compound(functor.name(), arguments);
        let module = self.unit.m.database.module(module).name;
        self.unit.m.structure(names::COLON, [module.into(), goal])
    }

    fn call_record(&mut self, record: Record, values: &[Term]) -> Term {
        let record = self.unit.m.compound(names::RECORD, &[&[record.id()], values].concat());
        self.unit.m.structure(names::CALL, [record])
    }

    /// The goal that gives a record its outputs.
    fn call_closure(&mut self, closure: Term, outputs: Vec<Term>) -> Term {
        if outputs.len() < MAX_CALL_ARITY {
            return self.unit.m.compound(names::CALL, &[vec![closure], outputs].concat());
        }
        let outputs = self.unit.m.list(outputs);
        self.unit.m.term("apply", &[closure, outputs])
    }

    fn rule(&mut self, arguments: &[Term], goals: Vec<Term>) -> Term {
        let parts = [self.unit.m.compound(names::TUPLE, arguments), self.conjunction(goals)];
        self.unit.m.structure(names::NECK, parts)
    }
}

fn order_name(comparison: Comparison) -> Atom {
    match comparison {
        Comparison::Less => names::BEFORE,
        Comparison::Equal => names::IDENTICAL,
        Comparison::AtMost => names::NOT_AFTER,
        Comparison::Greater => names::AFTER,
        Comparison::AtLeast => names::NOT_BEFORE,
        Comparison::Unequal => names::NOT_IDENTICAL,
    }
}

impl<'a> Emitter<'_, 'a> {
    /// Puts the rules that `spell` makes into the image, and returns their position there.
    fn embed_rules(&mut self, spell: impl FnOnce(&mut Speller<'_, 'a>) -> Vec<Term>) -> u32 {
        let checkpoint = self.unit.m.checkpoint();
        let rules = spell(&mut Speller { unit: self.unit, terms: BTreeMap::new(), own_barrier: None });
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
                (speller.terms, speller.own_barrier) = (BTreeMap::new(), Some(clauses.barrier));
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
    pub(super) fn escape_from_call(&mut self, call: &Call, at: usize, path: &Path<'a>) -> TokenStream {
        self.resume(Some(&call.outputs), at + 1, path)
    }

    /// `results` are the outputs of a call that has escaped, which is to be finished before goal `at`.
    fn resume(&mut self, results: Option<&[Var]>, at: usize, path: &Path<'a>) -> TokenStream {
        let later_clauses =
            path.levels[0].is_guarding() && path.levels[0].index + 1 < path.levels[0].choice.alternatives.len();
        let later_clauses = later_clauses.then(|| Record::Clauses(self.interpreted_clauses()));
        let marks: Vec<_> = path.levels.iter().filter_map(|level| level.checkpoint()).collect();
        let (inputs, outputs) = (self.inputs.clone(), self.outputs.clone());
        let mut needed = path.mentioned(&path.goals()[at..]);
        needed.extend(&outputs);
        for level in path.levels.iter().skip(1).filter(|level| level.is_guarding()) {
            let mut note = |var: Var| needed.extend(level.before.contains(&var).then_some(var));
            level.choice.alternatives[level.index + 1..]
                .iter()
                .flat_map(|later| &later.goals)
                .for_each(|goal| goal.for_each_var(&mut note));
        }
        needed.extend(inputs.iter().filter(|_| later_clauses.is_some()));
        let passed: Vec<Var> = needed.into_iter().filter(|&var| path.is_defined(var)).collect();

        let position = self.embed_rules(|speller| {
            speller.own_barrier = Some(path.levels[0].choice.barrier).filter(|&barrier| !path.is_defined(barrier));
            let record = results.map(|_| speller.unit.m.new_var());
            let mut goals = Vec::from_iter(record.zip(results).map(|(record, results)| {
                let results = speller.vars(results);
                speller.call_closure(record, results)
            }));
            let mut resumption = Resumption::new(speller, &passed, &outputs);
            goals.extend(resumption.give_outputs(speller, |_| true));
            goals.extend(speller.goals(&path.goals()[at..]));
            for (depth, level) in path.levels.iter().enumerate().rev() {
                let mut body = speller.conjunction(goals);
                if level.is_guarding() {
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
            let mut arguments: Vec<Term> = record.into_iter().chain(resumption.marks.into_iter().rev()).collect();
            arguments.extend(resumption.passed.iter().map(|&(var, term)| term.unwrap_or_else(|| speller.var(var))));
            arguments.extend(speller.vars(&outputs));
            vec![speller.rule(&arguments, goals)]
        });
        let (position, locals) = (number(position), path.originals(&passed));
        let values: Vec<TokenStream> = (results.map(|_| quote!(m.escaped())).into_iter())
            .chain(marks.iter().map(|checkpoint| quote!(#checkpoint.mark())))
            .chain(locals.iter().map(|local| quote!(#local)))
            .collect();
        let (escape, count) = (self.leave(&quote!(Record::Resume(#position)), &values), number(marks.len()));
        if marks.is_empty() { escape } else { quote!({ m.loosen(#count); #escape }) }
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

/// The arguments of a resume clause that is being made.
struct Resumption {
    /// Each variable whose value is passed, with the argument that holds it unless that is the variable itself.
    passed: Vec<(Var, Option<Term>)>,
    /// The trail marks, innermost first.
    marks: Vec<Term>,
    /// The outputs among them, whose variables are those that the caller gives.
    outputs: Vec<(Var, Term)>,
}

impl Resumption {
    fn new(speller: &mut Speller<'_, '_>, passed: &[Var], outputs: &[Var]) -> Resumption {
        let passed: Vec<_> =
            passed.iter().map(|&var| (var, outputs.contains(&var).then(|| speller.unit.m.new_var()))).collect();
        let outputs = passed.iter().filter_map(|&(var, value)| Some((var, value?))).collect();
        Resumption { passed, marks: Vec::new(), outputs }
    }

    /// The goals that bind some outputs to the values that they have been given already. They must wait until every trail
    /// mark, here and in the callee's record, has gone to its choice point, or backtracking to one would undo them.
    fn give_outputs(&self, speller: &mut Speller<'_, '_>, is_wanted: impl Fn(Var) -> bool) -> Vec<Term> {
        let give = |&(var, value): &(Var, Term)| {
            let sides = [speller.var(var), value];
            speller.unit.m.structure(names::EQUALS, sides)
        };
        self.outputs.iter().filter(|&&(var, _)| is_wanted(var)).map(give).collect()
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
        let mut goals = Vec::new();
        if has_mark {
            let mark = speller.unit.m.new_var();
            self.marks.push(mark);
            goals.push(speller.unit.m.structure(names::BACKDATE, [mark]));
        }
        // The later alternatives must find unbound what this one has defined.
        for (var, argument) in
            self.passed.iter_mut().filter(|(var, argument)| argument.is_none() && !before.contains(var))
        {
            let sides = [speller.var(*var), *argument.insert(speller.unit.m.new_var())];
            goals.push(speller.unit.m.structure(names::EQUALS, sides));
        }
        goals.push(rest);
        let given = self.give_outputs(speller, |var| before.contains(&var));
        let later: Vec<Term> =
            later.into_iter().map(|later| speller.conjunction([&given[..], &[later]].concat())).collect();
        let alternatives =
            [vec![speller.conjunction(goals)], later, Vec::from_iter(has_mark.then_some(names::FAIL.into()))];
        join(speller.unit.m, names::SEMICOLON, alternatives.concat(), names::FAIL)
    }
}
