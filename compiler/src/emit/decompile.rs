//! Turning moded goals back into Prolog, for [resume clauses](super::resume).

use std::collections::BTreeMap;

use ferrolog_runtime::form::{Expr, Var};
use ferrolog_runtime::native::Resumption;
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Term};

use super::unit::Unit;
use crate::ir::{Alternative, Call, Callee, Choice, Formula, Goal, Handler, ProcedureId, order_name};
use crate::program::{Name, join};
use crate::tail::can_build_ahead;

/// `call/N` goes no higher.
const MAX_CALL_ARITY: usize = 8;

/// Turns moded goals into terms.
pub(super) struct Decompiler<'s, 'a> {
    pub(super) unit: &'s mut Unit<'a>,
    /// The procedure that they are in.
    id: ProcedureId,
    /// The variables met so far.
    pub(super) terms: BTreeMap<Var, Term>,
    /// The barrier whose cuts are those of the clause being made.
    pub(super) own_barrier: Option<Var>,
    /// For each term that must be built before a call, the position in `holes` of the place that is kept for that.
    pub(super) early: BTreeMap<Var, usize>,
    /// The unbound ends of conjunctions that build such terms.
    holes: Vec<Term>,
}

impl<'s, 'a> Decompiler<'s, 'a> {
    pub(super) fn new(unit: &'s mut Unit<'a>, id: ProcedureId) -> Decompiler<'s, 'a> {
        Decompiler { unit, id, terms: BTreeMap::new(), own_barrier: None, early: BTreeMap::new(), holes: Vec::new() }
    }

    pub(super) fn var(&mut self, var: Var) -> Term {
        *self.terms.entry(var).or_insert_with(|| self.unit.m.new_var())
    }

    pub(super) fn vars(&mut self, vars: &[Var]) -> Vec<Term> {
        vars.iter().map(|&var| self.var(var)).collect()
    }

    fn expr(&mut self, expr: &Expr) -> Term {
        expr.build(self.unit.m, &mut |m, var| *self.terms.entry(var).or_insert_with(|| m.new_var()))
    }

    fn formula(&mut self, formula: &Formula) -> Term {
        let name = match *formula {
            Formula::Var(var, _) => return self.var(var),
            Formula::Int(value) => return Term::int(value),
            Formula::Float(value, None) => return self.unit.m.float(value),
            Formula::Float(_, Some(name)) => return name.into(),
            Formula::Unary(function, _) => function.name(),
            Formula::Binary(function, _) => function.name(),
        };
        let operands: Vec<Term> = formula.operands().iter().map(|operand| self.formula(operand)).collect();
        self.unit.m.term(name, &operands)
    }

    pub(super) fn conjunction(&mut self, goals: Vec<Term>) -> Term {
        join(self.unit.m, names::COMMA, goals, names::TRUE)
    }

    pub(super) fn goals(&mut self, goals: &[Goal]) -> Vec<Term> {
        let last = goals.iter().rposition(|goal| !matches!(goal, Goal::Build(..))).unwrap_or(0);
        let mutates = self.unit.program[self.unit.analysis[self.id].signature.predicate].mutates;
        match goals.split_at(last) {
            // The call stays a last call, or a loop that deoptimises on each iteration would keep a frame for each.
            (before, [Goal::Call(call), builds @ ..])
                if call.handler.is_none() && can_build_ahead(call, builds, mutates) =>
            {
                let mut terms: Vec<Term> = before.iter().map(|goal| self.goal(goal)).collect();
                terms.extend(self.build_early(call));
                terms.extend(builds.iter().map(|build| self.goal(build)));
                terms.push(self.call(call));
                terms
            }
            _ => goals.iter().map(|goal| self.goal(goal)).collect(),
        }
    }

    fn goal(&mut self, goal: &Goal) -> Term {
        let (name, arguments) = match goal {
            Goal::Build(var, expr) => (names::EQUALS, vec![self.var(*var), self.built(*var, expr)]),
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
            Goal::Inline(intrinsic, inputs, outputs, module) => {
                let (mut inputs, mut outputs) = (inputs.iter().cloned(), outputs.iter().copied().map(Expr::Var));
                let arguments = intrinsic
                    .outputs
                    .iter()
                    .filter_map(|&is_output| if is_output { outputs.next() } else { inputs.next() });
                let arguments: Vec<Term> = arguments.map(|argument| self.expr(&argument)).collect();
                let functor = Functor::new(self.unit.m.builtin_name(intrinsic.predicate), arguments.len());
                return self.call_by_name((*module, functor), &arguments);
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

    pub(super) fn alternatives(&mut self, alternatives: &[Alternative]) -> Vec<Term> {
        let decompile = |alternative: &Alternative| {
            let early = self.early.clone();
            let goals = self.goals(&alternative.goals);
            self.early = early;
            self.conjunction(goals)
        };
        alternatives.iter().map(decompile).collect()
    }

    /// `goal`, after taking the barrier of `choice` if anything has cut to it.
    pub(super) fn within(&mut self, choice: &Choice, goal: Term) -> Term {
        let Some(barrier) = self.terms.remove(&choice.barrier) else { return goal };
        let mark = self.unit.m.structure(names::BARRIER, [barrier]);
        self.conjunction(vec![mark, goal])
    }

    /// The goal that will build those of the pending terms of a call that no earlier one builds.
    pub(super) fn build_early(&mut self, call: &Call) -> Option<Term> {
        let new: Vec<Var> = call.pending.iter().copied().filter(|var| !self.early.contains_key(var)).collect();
        self.early.extend(new.iter().map(|&var| (var, self.holes.len())));
        (!new.is_empty()).then(|| *self.holes.push_mut(self.unit.m.new_var()))
    }

    /// The term for a variable, or another variable that has been given that term before a call.
    fn built(&mut self, var: Var, expr: &Expr) -> Term {
        let term = self.expr(expr);
        let Some(&hole) = self.early.get(&var) else { return term };
        let m = &mut *self.unit.m;
        let (early, rest) = (m.new_var(), m.new_var());
        let build = m.structure(names::EQUALS, [early, term]);
        let goals = m.structure(names::COMMA, [build, rest]);
        m.bind_quietly(std::mem::replace(&mut self.holes[hole], rest), goals);
        early
    }

    fn call(&mut self, call: &Call) -> Term {
        let mut arguments: Vec<Term> = call.inputs.iter().map(|input| self.expr(input)).collect();
        arguments.extend(self.vars(&call.outputs));
        let mut goal = match call.callee {
            Callee::Procedure(id) => self.call_procedure(id, call.alias, &arguments),
            Callee::Builtin(name) | Callee::Lookup(name) | Callee::Named(name) | Callee::Cold(name) => {
                self.call_by_name(name, &arguments)
            }
        };
        if let Some(handler) = &call.handler {
            let [catcher, recovery] = self.handler(handler);
            goal = self.unit.m.structure(names::CATCH, [goal, catcher, recovery]);
        }
        let goals = self.build_early(call).into_iter().chain([goal]).collect();
        self.conjunction(goals)
    }

    /// The catcher and the recovery goal.
    pub(super) fn handler(&mut self, handler: &Handler) -> [Term; 2] {
        let parts = [self.unit.m.database.module(handler.module).name.into(), self.expr(&handler.recovery)];
        [self.expr(&handler.catcher), self.unit.m.structure(names::COLON, parts)]
    }

    /// A procedure falls back on its own name when it is detached. An `alias` may come to mean something else while the
    /// procedure stays good, which detaches only the caller.
    fn call_procedure(&mut self, id: ProcedureId, alias: Option<Name>, arguments: &[Term]) -> Term {
        let call = self.call_resumption(Resumption::Procedure(self.unit.position(id)), arguments);
        let Some(alias) = alias.filter(|_| self.unit.program.effects.changes_code()) else { return call };
        let (inputs, outputs) = self.unit.analysis[id].positions();
        let mut as_written = arguments.to_vec();
        inputs
            .into_iter()
            .chain(outputs)
            .zip(arguments)
            .for_each(|(position, &argument)| as_written[position] = argument);
        let by_name = self.call_by_name(alias, &as_written);
        let group = Term::count(self.unit.group(self.id) as usize);
        let is_attached = self.unit.m.structure(names::ATTACHED, [group]);
        let natively = self.unit.m.structure(names::ARROW, [is_attached, call]);
        self.unit.m.structure(names::SEMICOLON, [natively, by_name])
    }

    pub(super) fn call_by_name(&mut self, (module, functor): Name, arguments: &[Term]) -> Term {
        let goal = self.unit.m.compound(functor.name(), arguments);
        let module = self.unit.m.database.module(module).name;
        self.unit.m.structure(names::COLON, [module.into(), goal])
    }

    pub(super) fn call_resumption(&mut self, resumption: Resumption, values: &[Term]) -> Term {
        let resumption = self.unit.m.compound(names::RESUMPTION, &[&[resumption.id()], values].concat());
        self.unit.m.structure(names::CALL, [resumption])
    }

    /// The goal that gives a resumption its outputs.
    pub(super) fn call_closure(&mut self, closure: Term, outputs: Vec<Term>) -> Term {
        if outputs.len() < MAX_CALL_ARITY {
            return self.unit.m.compound(names::CALL, &[vec![closure], outputs].concat());
        }
        let outputs = self.unit.m.list(outputs);
        self.unit.m.term("apply", &[closure, outputs])
    }

    pub(super) fn rule(&mut self, arguments: &[Term], goals: Vec<Term>) -> Term {
        self.early.clear();
        self.holes.drain(..).for_each(|hole| self.unit.m.bind_quietly(hole, names::TRUE.into()));
        let parts = [self.unit.m.compound(names::TUPLE, arguments), self.conjunction(goals)];
        self.unit.m.structure(names::NECK, parts)
    }
}
