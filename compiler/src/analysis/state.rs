//! What is known of a clause's variables at one point, and the unifications that change it.
//!
//! A variable that no goal has defined yet is *fresh*: it exists nowhere, so nothing can share it. Unifying it with a
//! term emits no code. It becomes *pending*, and the term is built when the variable is first needed. Until then the
//! fresh variables inside the term stay fresh, which is how `Tail` in `append([X|Xs], Ys, [X|Tail])` gets to be an
//! output. The delay cannot be seen, since nothing can reach the variable in between.

use std::collections::BTreeSet;
use std::rc::Rc;

use ferrolog_runtime::Functor;
use ferrolog_runtime::form::{Expr, Var};
use ferrolog_runtime::number::Number;
use ferrolog_runtime::term::View;

use crate::ir::{Access, Goal, Inst, Pattern};

pub(super) type Vars = BTreeSet<Var>;

/// How many unifications deep an instantiation is followed.
const SHAPE_DEPTH: u32 = 4;
/// A pattern that may have to be built is matched piece by piece only down to this depth.
const MAX_WRITE_DEPTH: usize = 3;

#[derive(Clone, PartialEq, Default, Debug)]
pub(super) enum VarState {
    #[default]
    Fresh,
    Pending(Rc<Expr>),
    /// Defined, and perhaps unified with a term whose variables may turn out ground later.
    Known(Inst, Option<Rc<Expr>>),
}

#[derive(Clone, Default, Debug)]
pub(super) struct State {
    vars: Vec<VarState>,
    /// Whether it follows a call that is not expected to succeed. Such a state is ignored where branches join.
    pub(super) is_cold: bool,
}

fn depth(expr: &Expr) -> usize {
    if let Expr::Compound(_, parts) = expr { 1 + parts.iter().map(depth).max().unwrap_or(0) } else { 0 }
}

impl State {
    pub(super) fn get(&self, var: Var) -> &VarState {
        self.vars.get(var.0 as usize).unwrap_or(&VarState::Fresh)
    }

    pub(super) fn set(&mut self, var: Var, state: VarState) {
        let index = var.0 as usize;
        self.vars.resize(self.vars.len().max(index + 1), VarState::Fresh);
        self.vars[index] = state;
    }

    pub(super) fn know(&mut self, var: Var, inst: Inst) {
        self.set(var, VarState::Known(inst, None));
    }

    /// The variable that stands for `var`, which differs if the two were unified while `var` was fresh.
    fn representative(&self, mut var: Var) -> Var {
        while let VarState::Pending(expr) = self.get(var)
            && let Expr::Var(other) = **expr
        {
            var = other;
        }
        var
    }

    /// The fresh variable that a term is, if it is one.
    pub(super) fn fresh(&self, expr: &Expr) -> Option<Var> {
        let Expr::Var(var) = expr else { return None };
        Some(self.representative(*var)).filter(|&var| *self.get(var) == VarState::Fresh)
    }

    /// Adds the variables that the pending terms of `vars` hold.
    pub(super) fn close(&self, vars: &mut Vars) {
        let mut waiting: Vec<Var> = vars.iter().copied().collect();
        while let Some(var) = waiting.pop() {
            if let VarState::Pending(expr) = self.get(var) {
                expr.for_each_var(&mut |inner| {
                    if vars.insert(inner) {
                        waiting.push(inner);
                    }
                });
            }
        }
    }

    pub(super) fn inst(&self, expr: &Expr) -> Inst {
        self.inst_within(expr, SHAPE_DEPTH)
    }

    fn inst_within(&self, expr: &Expr, budget: u32) -> Inst {
        match expr {
            Expr::Var(var) => match self.get(*var) {
                VarState::Fresh => Inst::Any,
                VarState::Pending(term) => self.inst_within(term, budget),
                VarState::Known(inst, Some(shape)) if !inst.is_ground() && budget > 0 => {
                    self.inst_within(shape, budget - 1).min(*inst)
                }
                VarState::Known(inst, _) => *inst,
            },
            Expr::Atomic(term) => match term.view() {
                View::Atom(_) | View::Blob(_) | View::Number(Number::Rational(_)) => Inst::Ground,
                View::Number(Number::Int(_) | Number::Big(_)) => Inst::Int,
                View::Number(Number::Float(_)) => Inst::Float,
                View::Var(_) | View::String(_) | View::Compound(_) => unreachable!("a constant needs no heap"),
            },
            Expr::Compound(functor, parts) => {
                let insts: Vec<Inst> = parts.iter().map(|part| self.inst_within(part, budget)).collect();
                match insts[..] {
                    _ if insts.iter().all(|inst| inst.is_ground()) => Inst::Ground,
                    [_, tail] if *functor == Functor::CONS && tail <= Inst::Spine => Inst::Spine,
                    _ => Inst::Bound,
                }
            }
            Expr::Literal(literal) => {
                let is_ground = |&var: &Var| self.inst_within(&Expr::Var(var), budget).is_ground();
                if literal.variables.iter().all(is_ground) { Inst::Ground } else { Inst::Spine }
            }
        }
    }

    /// Notes that a term whose variables are all defined is now at least as precise as `inst`.
    pub(super) fn learn(&mut self, expr: &Expr, inst: Inst) {
        match expr {
            Expr::Var(var) => {
                let var = self.representative(*var);
                if let VarState::Known(old, shape) = self.get(var).clone()
                    && inst < old
                    && old > Inst::Float
                {
                    self.set(var, VarState::Known(inst, shape.clone()));
                    if let Some(shape) = shape {
                        self.learn(&shape, inst);
                    }
                }
            }
            Expr::Atomic(_) => {}
            Expr::Compound(functor, parts) => {
                parts
                    .iter()
                    .enumerate()
                    .for_each(|(position, part)| self.learn(part, inst.of_argument(*functor, position)));
            }
            Expr::Literal(literal) if inst.is_ground() => {
                literal.variables.iter().for_each(|&var| self.learn(&Expr::Var(var), Inst::Ground));
            }
            Expr::Literal(_) => {}
        }
    }

    /// Makes sure that a variable is defined under its own name.
    pub(super) fn define(&mut self, var: Var, out: &mut Vec<Goal>) {
        match self.get(var).clone() {
            VarState::Known(..) => {}
            VarState::Fresh => {
                out.push(Goal::Build(var, Expr::Var(var)));
                self.know(var, Inst::Any);
            }
            VarState::Pending(expr) => {
                let expr = self.value(&expr, out);
                self.set(var, VarState::Known(self.inst(&expr), Some(expr.clone().into())));
                out.push(Goal::Build(var, expr));
            }
        }
    }

    /// The variables whose terms are compound and still to be built.
    pub(super) fn pending_compounds(&self) -> Vec<Var> {
        let is_compound = |state: &VarState| match state {
            VarState::Pending(expr) => matches!(**expr, Expr::Compound(..) | Expr::Literal(_)),
            VarState::Fresh | VarState::Known(..) => false,
        };
        (0..).zip(&self.vars).filter(|(_, state)| is_compound(state)).map(|(var, _)| Var(var)).collect()
    }

    /// Builds every pending compound term.
    pub(super) fn define_compounds(&mut self, out: &mut Vec<Goal>) {
        self.pending_compounds().into_iter().for_each(|var| self.define(var, out));
    }

    /// A term as the next goal may build it. Its fresh variables count as defined from here on.
    pub(super) fn value(&mut self, expr: &Expr, out: &mut Vec<Goal>) -> Expr {
        let expr = self.substitute(expr, out);
        expr.for_each_var(&mut |var| {
            if *self.get(var) == VarState::Fresh {
                self.know(var, Inst::Any);
            }
        });
        expr
    }

    /// Like [`State::value`] for the arguments of one goal.
    pub(super) fn values(&mut self, exprs: &[Expr], out: &mut Vec<Goal>) -> Vec<Expr> {
        // Pending terms are built before the goal, so they must be the ones to define the variables they hold.
        let exprs: Vec<Expr> = exprs.iter().map(|expr| self.substitute(expr, out)).collect();
        exprs.iter().map(|expr| self.value(expr, out)).collect()
    }

    /// The term with its pending variables built, or replaced by the variables or constants that they stand for.
    pub(super) fn substitute(&mut self, expr: &Expr, out: &mut Vec<Goal>) -> Expr {
        match expr {
            Expr::Var(var) => {
                let var = self.representative(*var);
                match self.get(var) {
                    VarState::Pending(constant) if matches!(**constant, Expr::Atomic(_)) => (**constant).clone(),
                    _ => Expr::Var(self.built(var, out)),
                }
            }
            Expr::Atomic(_) => expr.clone(),
            Expr::Compound(functor, parts) => {
                Expr::Compound(*functor, parts.iter().map(|part| self.substitute(part, out)).collect())
            }
            Expr::Literal(literal) => {
                let mut literal = literal.clone();
                literal.variables.iter_mut().for_each(|var| *var = self.built(self.representative(*var), out));
                Expr::Literal(literal)
            }
        }
    }

    fn built(&mut self, var: Var, out: &mut Vec<Goal>) -> Var {
        if matches!(self.get(var), VarState::Pending(_)) {
            self.define(var, out);
        }
        var
    }

    /// A defined variable that holds a term, which is `temporary` unless the term is a variable.
    pub(super) fn variable(&mut self, expr: &Expr, temporary: impl FnOnce() -> Var, out: &mut Vec<Goal>) -> Var {
        let var = match expr {
            Expr::Var(var) => self.representative(*var),
            _ => {
                let var = temporary();
                self.set(var, VarState::Pending(expr.clone().into()));
                var
            }
        };
        self.define(var, out);
        var
    }

    fn occurs(&self, var: Var, expr: &Expr) -> bool {
        let mut vars = Vars::new();
        expr.for_each_var(&mut |var| _ = vars.insert(var));
        self.close(&mut vars);
        vars.contains(&var)
    }

    /// `Left = Right`.
    pub(super) fn unify(&mut self, left: &Expr, right: &Expr, temporary: impl FnOnce() -> Var, out: &mut Vec<Goal>) {
        if let (Expr::Var(left), Expr::Var(right)) = (left, right)
            && self.representative(*left) == self.representative(*right)
        {
            return;
        }
        for (var, term) in [(right, left), (left, right)] {
            if let Some(var) = self.fresh(var).filter(|&var| !self.occurs(var, term)) {
                return self.set(var, VarState::Pending(term.clone().into()));
            }
        }
        let is_defined = |var: Var| matches!(self.get(self.representative(var)), VarState::Known(..));
        let is_subject = matches!(*left, Expr::Var(var) if is_defined(var)) || !matches!(right, Expr::Var(_));
        let (subject, term) = if is_subject { (left, right) } else { (right, left) };
        let subject = self.variable(subject, temporary, out);
        let term = self.substitute(term, out);
        let inst = self.inst(&Expr::Var(subject));
        let pattern = self.pattern(&term, inst);
        out.push(Goal::Match(subject, pattern));

        let inst = inst.min(self.inst(&term));
        self.learn(&Expr::Var(subject), inst);
        self.learn(&term, inst);
        self.note_shape(subject, term.clone());
        if let Expr::Var(other) = term {
            self.note_shape(other, Expr::Var(subject));
        }
    }

    fn note_shape(&mut self, var: Var, term: Expr) {
        if let VarState::Known(inst, None) = *self.get(var) {
            self.set(var, VarState::Known(inst, Some(term.into())));
        }
    }

    /// How to match a term that has no pending variables against one speculated to be `subject`.
    fn pattern(&mut self, term: &Expr, subject: Inst) -> Pattern {
        let access = if subject == Inst::Any { Access::Write } else { Access::Read };
        match term {
            Expr::Var(var) if *self.get(*var) == VarState::Fresh => {
                self.know(*var, subject);
                Pattern::Define(*var)
            }
            Expr::Atomic(constant) => Pattern::Constant(*constant, access),
            Expr::Compound(functor, parts) if access == Access::Read || depth(term) <= MAX_WRITE_DEPTH => {
                let parts =
                    parts.iter().enumerate().map(|(at, part)| self.pattern(part, subject.of_argument(*functor, at)));
                Pattern::Compound(*functor, parts.collect(), access)
            }
            Expr::Var(_) | Expr::Compound(..) | Expr::Literal(_) => {
                let is_test = subject.is_ground() && self.inst(term).is_ground();
                Pattern::Equal(self.value(term, &mut Vec::new()), if is_test { Access::Read } else { Access::Write })
            }
        }
    }
}
