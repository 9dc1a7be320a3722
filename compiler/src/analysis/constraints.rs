//! Arithmetic constraints whose operands are speculated to be integers, as plain arithmetic.
//!
//! On integers `#=` and its like mean what `is/2` and the comparisons do. The code checks that each operand is one, and
//! for anything else, or for a step with no answer such as a division by zero, the interpreter posts the constraint.

use ferrolog_runtime::arithmetic::{Comparison, Function};
use ferrolog_runtime::form::Expr;

use super::state::State;
use super::walk::Walker;
use crate::ir::{Formula, Goal, Inst};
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

/// The formula that a term stands for. `leaf` is asked for each variable.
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
                Function::Constant(_) | Function::Ternary(_) | Function::RoundToward => None,
            }
        }
    }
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
                    Expr::Var(defined) if matches!(state.inst(var), Inst::Int | Inst::Ground) => {
                        Some(Formula::Var(defined, Inst::Int))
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
                state.know(result, Inst::Int);
                Goal::Is(result, value.clone(), Some(name))
            }
            _ => return None,
        });
        Some(())
    }
}
