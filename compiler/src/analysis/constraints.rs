//! Arithmetic constraints whose operands are believed to be integers, as plain arithmetic.
//!
//! On integers `#=` and its like mean what `is/2` and the comparisons do. The code checks that each operand is one, and
//! for anything else, or for a step with no answer such as a division by zero, the interpreter posts the constraint.

use ferrolog_runtime::arithmetic::{Comparison, Function};
use ferrolog_runtime::form::{self, Expr};
use ferrolog_runtime::number::Binary;

use super::state::State;
use super::walk::Walker;
use crate::ir::{Belief, Formula, Goal};
use crate::program::{Name, Program, Target};

fn relation(program: &Program, name: Name) -> Option<Comparison> {
    let Target::Builtin(builtin, _) = program.targets[&name] else { return None };
    Some(match builtin.signature {
        "#=(?,?)" => Comparison::Equal,
        "#\\=(?,?)" => Comparison::Unequal,
        "#<(?,?)" => Comparison::Less,
        "#>(?,?)" => Comparison::Greater,
        "#=<(?,?)" => Comparison::AtMost,
        "#>=(?,?)" => Comparison::AtLeast,
        _ => return None,
    })
    .filter(|_| !program.integer_functions.is_empty())
}

/// The formula that a term spells. `leaf` is asked for each variable.
fn formula(program: &Program, term: &Expr, leaf: &mut impl FnMut(&Expr) -> Option<Formula>) -> Option<Formula> {
    match term {
        Expr::Var(_) => leaf(term),
        Expr::Atomic(constant) => constant.as_small_int().map(Formula::Int),
        Expr::Literal(_) => None,
        Expr::Compound(functor, operands) => {
            let mut operand = |position: usize| formula(program, &operands[position], leaf);
            match *program.integer_functions.get(functor)? {
                Function::Unary(function) => Some(Formula::Unary(function, operand(0)?.into())),
                Function::Binary(function) => Some(Formula::Binary(function, [operand(0)?, operand(1)?].into())),
                Function::Constant(_) | Function::Ternary(_) => None,
            }
        }
    }
}

/// Whether a formula has a value for all integers.
fn is_total(formula: &Formula) -> bool {
    !matches!(formula, Formula::Binary(function, _) if !matches!(function, Binary::Add | Binary::Sub | Binary::Mul))
        && formula.operands().iter().all(is_total)
}

impl Walker<'_, '_> {
    /// Adds a constraint as arithmetic. Returns none, having added nothing but builds, if it is not that simple.
    pub(super) fn ground_constraint(
        &mut self,
        name: Name,
        sides: &[Expr],
        state: &mut State,
        out: &mut Vec<Goal>,
    ) -> Option<()> {
        let (program, comparison) = (self.solver.program, relation(self.solver.program, name)?);
        let formulas: Vec<Option<Formula>> = (sides.iter())
            .map(|side| {
                formula(program, side, &mut |var| match state.substitute(var, out) {
                    Expr::Var(defined) if matches!(state.belief(var), Belief::Int | Belief::Ground) => {
                        Some(Formula::Var(defined, Belief::Int))
                    }
                    Expr::Atomic(constant) => constant.as_small_int().map(Formula::Int),
                    _ => None,
                })
            })
            .collect();
        out.push(match &formulas[..] {
            [Some(left), Some(right)] => Goal::Compare(comparison, left.clone(), right.clone(), Some(name)),
            [None, Some(value)] | [Some(value), None] if comparison == Comparison::Equal => {
                let result = state.fresh(&sides[usize::from(formulas[1].is_none())])?;
                state.know(result, Belief::Int);
                Goal::Is(result, value.clone(), Some(name))
            }
            _ => return None,
        });
        Some(())
    }

    /// Whether a constraint may wait until after the recursive call that follows it, as in
    /// `F #= N * G, factorial(M, G)`, so that it too becomes arithmetic.
    ///
    /// While `F` is a new variable, the constraint cannot fail and says only that its operands are integers. A predicate
    /// of nothing but integers, constraints and calls of itself can neither break that nor see it.
    pub(super) fn can_wait(&self, goal: &form::Goal, next: &form::Goal, state: &State) -> bool {
        let program = self.solver.program;
        let is_own = |name: Name| matches!(program.targets[&name], Target::Compiled(index) if program[index].id == self.predicate.id);
        let (form::Goal::Call(module, functor, sides), form::Goal::Call(next_module, callee, arguments)) = (goal, next)
        else {
            return false;
        };
        let is_simple = |term: &Expr| {
            matches!(term, Expr::Var(_)) || matches!(term, Expr::Atomic(constant) if constant.is_small_int())
        };
        let is_numeric = |goal: &form::Goal| match goal {
            form::Goal::Call(module, functor, arguments) if is_own((*module, *functor)) => {
                arguments.iter().all(is_simple)
            }
            form::Goal::Call(module, functor, _) => relation(program, (*module, *functor)).is_some(),
            _ => false,
        };
        if relation(program, (*module, *functor)) != Some(Comparison::Equal) || !is_own((*next_module, *callee)) {
            return false;
        }
        let Some(result) = state.fresh(&sides[0]) else { return false };
        let mut awaits = false;
        let value = formula(program, &sides[1], &mut |var| {
            let is_awaited = state.fresh(var).is_some_and(|var| var != result) && arguments.contains(var);
            awaits |= is_awaited;
            (is_awaited || state.belief(var).is_ground()).then_some(Formula::Int(0))
        });
        value.is_some_and(|value| awaits && is_total(&value))
            && arguments.iter().all(|argument| state.fresh(argument) != Some(result))
            && self
                .predicate
                .clauses
                .iter()
                .all(|clause| clause.head.iter().all(is_simple) && clause.body.iter().all(is_numeric))
    }
}
