//! Sorting out the arithmetic of a clause: constant floats are noted, and impure goals are left to the built-ins.

use ferrolog_runtime::arithmetic::Function;
use ferrolog_runtime::database::ModuleId;
use ferrolog_runtime::form::{Arithmetic, Expr, Goal};
use ferrolog_runtime::number::{Binary, Number};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Atom, Dialect, Functor};

use super::collect::Collector;
use super::{Claim, spell};

#[rustfmt::skip]
const INTEGER_FUNCTIONS: &[(&str, usize)] = &[
    ("+", 2), ("-", 2), ("*", 2), ("//", 2), ("div", 2), ("mod", 2), ("rem", 2), ("^", 2), ("min", 2), ("max", 2),
    ("-", 1), ("abs", 1),
];

impl Collector<'_> {
    pub(super) fn find_integer_functions(&mut self) {
        if self.m.flags.dialect == Dialect::Gnu {
            return;
        }
        for &(name, arity) in INTEGER_FUNCTIONS {
            let functor = Functor::new(self.m.atoms.intern(name), arity);
            self.program.integer_functions.extend(self.m.function(functor).map(|function| (functor, function)));
        }
    }

    /// Turns a goal that uses a function such as `random/1` into a call, since compiled arithmetic may be repeated.
    pub(super) fn settle_arithmetic(&mut self, goal: Goal, is_source: bool) -> Goal {
        let call =
            |name: Atom, arguments: [Expr; 2]| Goal::Call(ModuleId::SYSTEM, Functor::new(name, 2), arguments.into());
        match &goal {
            Goal::Is(result, value) if !self.survey(value, is_source) => {
                call(names::IS, [result.clone(), spell::expression(self.m, value)])
            }
            Goal::Compare(comparison, left, right)
                if !(self.survey(left, is_source) & self.survey(right, is_source)) =>
            {
                call(comparison.name(), [spell::expression(self.m, left), spell::expression(self.m, right)])
            }
            _ => goal,
        }
    }

    /// Notes the floats in an expression, and says whether it is pure.
    fn survey(&mut self, expression: &Arithmetic, is_source: bool) -> bool {
        self.claims.extend((!matches!(expression, Arithmetic::Leaf(_))).then_some(Claim::Iso));
        let (gives_float, is_pure) = match expression {
            Arithmetic::Leaf(Expr::Var(_)) => (false, true),
            Arithmetic::Leaf(leaf) => {
                let term = leaf.build(self.m, &mut |m, _| m.new_var());
                let function = term.functor().and_then(|functor| self.m.function(functor));
                // What is not a constant here is too large or too odd to be worth compiling.
                let is_pure = term.is_number() || matches!(function, Some(Function::Constant(f)) if f.is_pure());
                match is_pure.then(|| self.m.evaluate(term)) {
                    Some(Ok(Number::Float(value))) if value.is_finite() => {
                        self.program.floats.insert(leaf.clone(), value);
                        (true, true)
                    }
                    _ => (function.is_some() && !is_pure, is_pure),
                }
            }
            Arithmetic::Unary(function, operand) => (
                function.keeps_floats() && !function.keeps_ints(),
                self.survey(operand, is_source) && function.is_pure(),
            ),
            Arithmetic::Binary(function, operands) => {
                let [left, right] = operands.each_ref().map(|operand| self.survey(operand, is_source));
                (*function == Binary::Divide, left && right)
            }
        };
        self.program.uses_floats |= gives_float && is_source;
        is_pure
    }
}
