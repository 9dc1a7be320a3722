//! Leaving impure arithmetic to the built-ins.
//!
//! ```text
//! roll(X, Y) :- X is random(6), Y is X + 1.        roll(X, Y) :- system:is(X, random(6)), Y is X + 1.
//! ```
//!
//! Compiled arithmetic may be run twice, when code deoptimises, or be skipped, when it could only fail. The pass
//! assumes that no later one adds arithmetic to the clause, and guarantees that every function in what is left is pure.
//! On the way it notes the constant floats, and whether the program has floats at all.
//!
//! It is safe because the call means what the goal did. It ends because it visits each goal once.

use std::collections::BTreeSet;

use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::form::{Arithmetic, Expr, Goal};
use ferrolog_runtime::number::Binary;
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Atom, Functor};

use crate::program::clause::branches_mut;
use crate::program::terms::compound;
use crate::program::{Claim, Floats, Operand, Predicate, Provenance, Resolver};

pub(super) fn run(predicate: &mut Predicate, resolver: &mut Resolver<'_>, floats: &mut Floats) {
    let is_source = predicate.provenance != Provenance::Library;
    let mut survey = Survey { resolver, floats, claims: &mut predicate.claims, is_source };
    for clause in &mut predicate.clauses {
        survey.rewrite(&mut clause.body);
    }
}

struct Survey<'a, 'm> {
    resolver: &'a mut Resolver<'m>,
    floats: &'a mut Floats,
    claims: &'a mut BTreeSet<Claim>,
    /// Whether the clauses are the program's own. A library's floats say nothing of the program.
    is_source: bool,
}

impl Survey<'_, '_> {
    fn rewrite(&mut self, goals: &mut [Goal]) {
        let call = |name: Atom, sides: [Expr; 2]| Goal::Call(ModuleId::SYSTEM, Functor::new(name, 2), sides.into());
        for goal in goals {
            match goal {
                Goal::Is(result, value) => {
                    if !self.is_pure(value) {
                        *goal = call(names::IS, [result.clone(), self.as_term(value)]);
                    }
                }
                Goal::Compare(comparison, left, right) => {
                    if [self.is_pure(left), self.is_pure(right)].contains(&false) {
                        *goal = call(comparison.name(), [self.as_term(left), self.as_term(right)]);
                    }
                }
                Goal::Or(_) | Goal::If(_) => branches_mut(goal).into_iter().for_each(|branch| self.rewrite(branch)),
                Goal::Unify(..) | Goal::Test(..) | Goal::Identical(..) | Goal::Call(..) => {}
                Goal::Cut | Goal::Barrier(_) | Goal::Fail => {}
            }
        }
    }

    /// Notes the floats in an expression, and says whether it is pure.
    fn is_pure(&mut self, expression: &Arithmetic) -> bool {
        // Even a leaf may depend on the flags, as `pi` does.
        self.claims.insert(Claim::Arithmetic);
        let (may_give_float, is_pure) = match expression {
            Arithmetic::Leaf(Expr::Var(_)) => (false, true),
            Arithmetic::Leaf(leaf) => match self.resolver.operand(leaf) {
                Operand::Float(value) => {
                    self.floats.constants.insert(leaf.clone(), value);
                    (true, true)
                }
                Operand::Constant => (false, true),
                Operand::Opaque => (true, false),
                Operand::Other => (false, false),
            },
            Arithmetic::Unary(function, operand) => {
                (function.keeps_floats() && !function.keeps_ints(), self.is_pure(operand) && function.is_pure())
            }
            Arithmetic::Binary(function, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.is_pure(operand));
                (*function == Binary::Divide, left && right)
            }
        };
        self.floats.are_used |= may_give_float && self.is_source;
        is_pure
    }

    fn as_term(&mut self, expression: &Arithmetic) -> Expr {
        let (name, operands) = match expression {
            Arithmetic::Leaf(leaf) => return leaf.clone(),
            Arithmetic::Unary(function, operand) => (function.name(), std::slice::from_ref(&**operand)),
            Arithmetic::Binary(function, operands) => (function.name(), &operands[..]),
        };
        let operands: Vec<Expr> = operands.iter().map(|operand| self.as_term(operand)).collect();
        compound(self.resolver.atom(name), operands)
    }
}
