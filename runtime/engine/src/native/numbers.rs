//! Arithmetic in compiled code: quick paths for small integers and floats, and one general path.
//!
//! Each step of a quick path returns `None` where it is not sure of the answer. The general path, [`Native::compute`],
//! returns `None` for an error, an impure function or a full heap, and leaves those to the interpreter. So no step here
//! has an effect, and a goal can be started again after any of them.

use ferrolog_number::{Binary, Number, Unary};
use ferrolog_term::Term;

use super::Native;
use crate::arithmetic::{Comparison, Function};

/// One of the functions that round a float to an integer.
#[inline(always)]
pub fn round_to_int(function: Unary, value: f64) -> Option<i64> {
    let whole = match function {
        Unary::Truncate => value,
        Unary::Floor => value.floor(),
        Unary::Ceiling => value.ceil(),
        Unary::Round | Unary::Integer => value.round(),
        _ => return None,
    };
    (whole.abs() < (1_u64 << 62) as f64).then_some(whole as i64)
}

/// A step of an expression in postfix order.
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    /// The value of the operand at this position.
    Operand(u16),
    /// An integer.
    Int(i64),
    /// A float.
    Float(f64),
    /// A function of the last value.
    Unary(Unary),
    /// A function of the last two values.
    Binary(Binary),
}

/// An operand that is itself an expression is evaluated here if it is no deeper than this.
const MAX_OPERAND_DEPTH: u32 = 12;

impl Native {
    /// The value of an expression of any numbers.
    #[inline(always)]
    pub fn compute<const N: usize>(&mut self, steps: &'static [Operation], operands: [Term; N]) -> Option<Term> {
        self.pass(operands);
        self.compute_passed(steps)
    }

    /// Whether a comparison holds of the two values that `steps` leave.
    #[inline(always)]
    pub fn decide<const N: usize>(
        &mut self,
        comparison: Comparison,
        steps: &'static [Operation],
        operands: [Term; N],
    ) -> Option<bool> {
        self.pass(operands);
        self.decide_passed(comparison, steps)
    }

    #[cold]
    #[inline(never)]
    fn compute_passed(&mut self, steps: &[Operation]) -> Option<Term> {
        // A value may be of any size, and the way back from a recursion has no other poll.
        if self.m.should_yield() {
            return None;
        }
        let value = self.value_of_last(&mut { steps })?;
        Some(self.m.number(&value))
    }

    #[cold]
    #[inline(never)]
    fn decide_passed(&mut self, comparison: Comparison, mut steps: &[Operation]) -> Option<bool> {
        let (right, left) = (self.value_of_last(&mut steps)?, self.value_of_last(&mut steps)?);
        Some(comparison.holds(left.compare(&right)))
    }

    /// Takes the last whole expression off `steps`. Order does not matter, as nothing here has an effect.
    fn value_of_last(&mut self, steps: &mut &[Operation]) -> Option<Number> {
        match *steps.split_off_last()? {
            Operation::Operand(index) => self.pure_value(self.m.arguments[usize::from(index)].deref(), 0),
            Operation::Int(value) => Some(Number::Int(value)),
            Operation::Float(value) => Some(Number::Float(value)),
            Operation::Unary(function) => {
                let operand = self.value_of_last(steps)?;
                function.apply(&mut self.m.arithmetic, &operand).ok()
            }
            Operation::Binary(function) => {
                let (right, left) = (self.value_of_last(steps)?, self.value_of_last(steps)?);
                function.apply(&mut self.m.arithmetic, &left, &right).ok()
            }
        }
    }

    fn pure_value(&mut self, term: Term, depth: u32) -> Option<Number> {
        if let Some(number) = term.as_number() {
            return Some(number);
        }
        let function = self.m.function(term.functor()?).filter(|function| function.is_pure())?;
        let mut operands = [Number::Int(0), Number::Int(0), Number::Int(0)];
        for (operand, argument) in operands.iter_mut().zip(term.arguments()) {
            *operand = (depth < MAX_OPERAND_DEPTH).then(|| self.pure_value(argument, depth + 1))??;
        }
        self.m.apply(function, &operands).ok()
    }
}

impl Function {
    /// Whether it is a function of the values of its operands, and of nothing else but the flags.
    pub fn is_pure(self) -> bool {
        match self {
            Function::Constant(function) => function.is_pure(),
            Function::Unary(function) => function.is_pure(),
            Function::Binary(_) | Function::Ternary(_) => true,
            Function::RoundToward => false,
        }
    }
}
