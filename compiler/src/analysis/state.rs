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

use crate::ir::{Access, Belief, Goal, Pattern};

pub(super) type Vars = BTreeSet<Var>;

/// How many unifications deep a belief is followed.
const SHAPE_DEPTH: u32 = 4;
/// A pattern that may have to be built is matched piece by piece only down to this depth.
const MAX_WRITE_DEPTH: usize = 3;

#[derive(Clone, PartialEq, Default, Debug)]
pub(super) enum Slot {
    #[default]
    Fresh,
    Pending(Rc<Expr>),
    /// Defined, and perhaps unified with a term whose variables may turn out ground later.
    Known(Belief, Option<Rc<Expr>>),
}

#[derive(Clone, Default, Debug)]
pub(super) struct State {
    slots: Vec<Slot>,
    /// Whether it follows a call that is not expected to succeed, so that it says nothing of what to expect later.
    pub(super) is_remote: bool,
}

fn depth(expr: &Expr) -> usize {
    if let Expr::Compound(_, parts) = expr { 1 + parts.iter().map(depth).max().unwrap_or(0) } else { 0 }
}

impl State {
    pub(super) fn slot(&self, var: Var) -> &Slot {
        self.slots.get(var.0 as usize).unwrap_or(&Slot::Fresh)
    }

    pub(super) fn set(&mut self, var: Var, slot: Slot) {
        let index = var.0 as usize;
        self.slots.resize(self.slots.len().max(index + 1), Slot::Fresh);
        self.slots[index] = slot;
    }

    pub(super) fn know(&mut self, var: Var, belief: Belief) {
        self.set(var, Slot::Known(belief, None));
    }

    /// The variable that stands for `var`, which differs if the two were unified while `var` was fresh.
    fn representative(&self, mut var: Var) -> Var {
        while let Slot::Pending(expr) = self.slot(var)
            && let Expr::Var(other) = **expr
        {
            var = other;
        }
        var
    }

    /// The fresh variable that a term is, if it is one.
    pub(super) fn fresh(&self, expr: &Expr) -> Option<Var> {
        let Expr::Var(var) = expr else { return None };
        Some(self.representative(*var)).filter(|&var| *self.slot(var) == Slot::Fresh)
    }

    /// Adds the variables that the pending terms of `vars` hold.
    pub(super) fn close(&self, vars: &mut Vars) {
        let mut waiting: Vec<Var> = vars.iter().copied().collect();
        while let Some(var) = waiting.pop() {
            if let Slot::Pending(expr) = self.slot(var) {
                expr.for_each_var(&mut |inner| waiting.extend(vars.insert(inner).then_some(inner)));
            }
        }
    }

    pub(super) fn belief(&self, expr: &Expr) -> Belief {
        self.belief_within(expr, SHAPE_DEPTH)
    }

    fn belief_within(&self, expr: &Expr, budget: u32) -> Belief {
        match expr {
            Expr::Var(var) => match self.slot(*var) {
                Slot::Fresh => Belief::Any,
                Slot::Pending(term) => self.belief_within(term, budget),
                Slot::Known(belief, Some(shape)) if !belief.is_ground() && budget > 0 => {
                    self.belief_within(shape, budget - 1).min(*belief)
                }
                Slot::Known(belief, _) => *belief,
            },
            Expr::Atomic(term) if term.is_small_int() => Belief::Int,
            Expr::Atomic(term) => {
                if term.is_atom() {
                    Belief::Ground
                } else {
                    Belief::Float
                }
            }
            Expr::Compound(functor, parts) => {
                let beliefs: Vec<Belief> = parts.iter().map(|part| self.belief_within(part, budget)).collect();
                match beliefs[..] {
                    _ if beliefs.iter().all(|belief| belief.is_ground()) => Belief::Ground,
                    [_, tail] if *functor == Functor::CONS && tail <= Belief::Spine => Belief::Spine,
                    _ => Belief::Bound,
                }
            }
            Expr::Literal(literal) => {
                let is_ground = |&var: &Var| self.belief_within(&Expr::Var(var), budget).is_ground();
                if literal.variables.iter().all(is_ground) { Belief::Ground } else { Belief::Spine }
            }
        }
    }

    /// Notes that a term whose variables are all defined is now at least `belief`.
    pub(super) fn learn(&mut self, expr: &Expr, belief: Belief) {
        match expr {
            Expr::Var(var) => {
                let var = self.representative(*var);
                if let Slot::Known(old, shape) = self.slot(var).clone()
                    && belief < old
                    && old > Belief::Float
                {
                    self.set(var, Slot::Known(belief, shape.clone()));
                    shape.inspect(|shape| self.learn(shape, belief));
                }
            }
            Expr::Atomic(_) => {}
            Expr::Compound(functor, parts) => {
                parts
                    .iter()
                    .enumerate()
                    .for_each(|(position, part)| self.learn(part, belief.of_argument(*functor, position)));
            }
            Expr::Literal(literal) if belief.is_ground() => {
                literal.variables.iter().for_each(|&var| self.learn(&Expr::Var(var), Belief::Ground));
            }
            Expr::Literal(_) => {}
        }
    }

    /// Makes sure that a variable is defined under its own name.
    pub(super) fn define(&mut self, var: Var, out: &mut Vec<Goal>) {
        match self.slot(var).clone() {
            Slot::Known(..) => {}
            Slot::Fresh => {
                out.push(Goal::Build(var, Expr::Var(var)));
                self.know(var, Belief::Any);
            }
            Slot::Pending(expr) => {
                let expr = self.value(&expr, out);
                self.set(var, Slot::Known(self.belief(&expr), Some(expr.clone().into())));
                out.push(Goal::Build(var, expr));
            }
        }
    }

    /// The variables whose terms are compound and still to be built.
    pub(super) fn pending_compounds(&self) -> Vec<Var> {
        let is_compound =
            |slot: &Slot| matches!(slot, Slot::Pending(expr) if !matches!(**expr, Expr::Var(_) | Expr::Atomic(_)));
        (0..).zip(&self.slots).filter(|(_, slot)| is_compound(slot)).map(|(var, _)| Var(var)).collect()
    }

    /// Builds every pending compound term.
    pub(super) fn define_compounds(&mut self, out: &mut Vec<Goal>) {
        self.pending_compounds().into_iter().for_each(|var| self.define(var, out));
    }

    /// A term as the next goal may build it. Its fresh variables count as defined from here on.
    pub(super) fn value(&mut self, expr: &Expr, out: &mut Vec<Goal>) -> Expr {
        let expr = self.substitute(expr, out);
        expr.for_each_var(&mut |var| {
            if *self.slot(var) == Slot::Fresh {
                self.know(var, Belief::Any);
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
                match self.slot(var) {
                    Slot::Pending(constant) if matches!(**constant, Expr::Atomic(_)) => (**constant).clone(),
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
        if matches!(self.slot(var), Slot::Pending(_)) {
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
                self.set(var, Slot::Pending(expr.clone().into()));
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
                return self.set(var, Slot::Pending(term.clone().into()));
            }
        }
        let is_defined = |expr: &Expr| matches!(expr, Expr::Var(var) if matches!(self.slot(self.representative(*var)), Slot::Known(..)));
        let is_subject = is_defined(left) || !matches!(right, Expr::Var(_));
        let (subject, term) = if is_subject { (left, right) } else { (right, left) };
        let subject = self.variable(subject, temporary, out);
        let term = self.substitute(term, out);
        let belief = self.belief(&Expr::Var(subject));
        let pattern = self.pattern(&term, belief);
        out.push(Goal::Match(subject, pattern));

        let belief = belief.min(self.belief(&term));
        self.learn(&Expr::Var(subject), belief);
        self.learn(&term, belief);
        self.note_shape(subject, term.clone());
        if let Expr::Var(other) = term {
            self.note_shape(other, Expr::Var(subject));
        }
    }

    fn note_shape(&mut self, var: Var, term: Expr) {
        if let Slot::Known(belief, None) = *self.slot(var) {
            self.set(var, Slot::Known(belief, Some(term.into())));
        }
    }

    /// How to match a term that has no pending variables against one believed to be `subject`.
    fn pattern(&mut self, term: &Expr, subject: Belief) -> Pattern {
        let access = if subject == Belief::Any { Access::Write } else { Access::Read };
        match term {
            Expr::Var(var) if *self.slot(*var) == Slot::Fresh => {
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
                let is_test = subject.is_ground() && self.belief(term).is_ground();
                Pattern::Equal(self.value(term, &mut Vec::new()), if is_test { Access::Read } else { Access::Write })
            }
        }
    }
}
