//! Arithmetic in compiled code: quick paths for small integers and floats, and one general path.
//!
//! Each step of a quick path returns `None` where it is not sure of the answer. The general path, [`Machine::compute`],
//! returns `None` for an error, an impure function or a full heap, and leaves those to the interpreter. So no step here has an
//! effect, and a goal can be started again after any of them.

use ferrolog_number::{Binary, Number, Unary};

use crate::arithmetic::{Comparison, Function};
use crate::term::tag;
use crate::{Machine, Term};

/// An integer that needs no heap, held as eight times its value so that overflow of the word is overflow of the term.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Small(i64);

impl Term {
    /// The value of a dereferenced term, if it is an integer that needs no heap.
    #[inline(always)]
    pub const fn small(self) -> Option<Small> {
        let word = self.0.wrapping_sub(tag::INT);
        if word & tag::MASK == 0 { Some(Small(word as i64)) } else { None }
    }
}

/// An integer in a whole word, for expressions whose products may outgrow a [`Small`] on the way to a result that fits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct Wide(i64);

impl Small {
    /// The same integer.
    #[inline(always)]
    pub const fn wide(self) -> Wide {
        Wide(self.value())
    }
}

impl Wide {
    /// Any function of two integers.
    #[inline(always)]
    pub fn binary(self, function: Binary, other: Wide) -> Option<Wide> {
        function.on_ints(self.0, other.0).map(Wide)
    }

    /// The integer, if it needs no heap.
    #[inline(always)]
    pub fn narrow(self) -> Option<Small> {
        Small::new(self.0)
    }
}

/// A constant that needs no heap.
#[inline(always)]
pub const fn small(value: i64) -> Small {
    Small(value << 3)
}

/// A constant that needs no heap, as a term.
#[inline(always)]
pub const fn int(value: i64) -> Term {
    Term::int(value)
}

impl Small {
    /// The integer, if it needs no heap.
    #[inline(always)]
    pub fn new(value: i64) -> Option<Small> {
        value.checked_mul(8).map(Small)
    }

    /// The value.
    #[inline(always)]
    pub const fn value(self) -> i64 {
        self.0 >> 3
    }

    /// The term.
    #[inline(always)]
    pub const fn term(self) -> Term {
        Term((self.0 as u64).wrapping_add(tag::INT))
    }

    /// The nearest float.
    #[inline(always)]
    pub const fn float(self) -> f64 {
        self.value() as f64
    }

    /// The equal float, for a comparison.
    #[inline(always)]
    pub fn exact_float(self) -> Option<f64> {
        exact_float(self.value())
    }

    /// The quotient, if it is whole.
    #[inline(always)]
    pub fn exact_quotient(self, other: Small) -> Option<Small> {
        Small::new(exact_quotient(self.value(), other.value())?)
    }

    /// The sum.
    #[inline(always)]
    pub fn plus(self, other: Small) -> Option<Small> {
        self.0.checked_add(other.0).map(Small)
    }

    /// The difference.
    #[inline(always)]
    pub fn minus(self, other: Small) -> Option<Small> {
        self.0.checked_sub(other.0).map(Small)
    }

    /// The product.
    #[inline(always)]
    pub fn times(self, other: Small) -> Option<Small> {
        self.value().checked_mul(other.0).map(Small)
    }

    /// Any function of one integer.
    #[inline(always)]
    pub fn unary(self, function: Unary) -> Option<Small> {
        Small::new(function.on_ints(self.value())?)
    }

    /// Any function of two integers.
    #[inline(always)]
    pub fn binary(self, function: Binary, other: Small) -> Option<Small> {
        match function {
            // Scaling both operands scales the result.
            Binary::BitAnd | Binary::BitOr | Binary::Xor | Binary::Min | Binary::Max => {
                function.on_ints(self.0, other.0).map(Small)
            }
            // The result is no larger than an operand.
            Binary::Mod | Binary::Rem | Binary::ShiftRight => function.on_ints(self.value(), other.value()).map(small),
            _ => Small::new(function.on_ints(self.value(), other.value())?),
        }
    }
}

/// The float that equals an integer.
#[inline(always)]
pub fn exact_float(value: i64) -> Option<f64> {
    (value.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS).then_some(value as f64)
}

/// The quotient of two integers, if it is whole.
#[inline(always)]
pub fn exact_quotient(dividend: i64, divisor: i64) -> Option<i64> {
    (dividend.checked_rem(divisor)? == 0).then(|| dividend / divisor)
}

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
pub enum Step {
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

impl Machine {
    /// The value of an expression of any numbers.
    #[inline(always)]
    pub fn compute<const N: usize>(&mut self, steps: &'static [Step], operands: [Term; N]) -> Option<Term> {
        self.pass(operands);
        self.compute_passed(steps)
    }

    /// Whether a comparison holds of the two values that `steps` leave.
    #[inline(always)]
    pub fn decide<const N: usize>(
        &mut self,
        comparison: Comparison,
        steps: &'static [Step],
        operands: [Term; N],
    ) -> Option<bool> {
        self.pass(operands);
        self.decide_passed(comparison, steps)
    }

    #[cold]
    #[inline(never)]
    fn compute_passed(&mut self, steps: &[Step]) -> Option<Term> {
        // A value may be of any size, and the way back from a recursion has no other poll.
        if self.should_yield() {
            return None;
        }
        let value = self.value_of_last(&mut { steps })?;
        Some(self.number(&value))
    }

    #[cold]
    #[inline(never)]
    fn decide_passed(&mut self, comparison: Comparison, mut steps: &[Step]) -> Option<bool> {
        let (right, left) = (self.value_of_last(&mut steps)?, self.value_of_last(&mut steps)?);
        Some(comparison.holds(left.compare(&right)))
    }

    /// Takes the last whole expression off `steps`. Order does not matter, as nothing here has an effect.
    fn value_of_last(&mut self, steps: &mut &[Step]) -> Option<Number> {
        match *steps.split_off_last()? {
            Step::Operand(index) => self.pure_value(self.arguments[usize::from(index)].deref(), 0),
            Step::Int(value) => Some(Number::Int(value)),
            Step::Float(value) => Some(Number::Float(value)),
            Step::Unary(function) => {
                let operand = self.value_of_last(steps)?;
                function.apply(&mut self.evaluator.context, &operand).ok()
            }
            Step::Binary(function) => {
                let (right, left) = (self.value_of_last(steps)?, self.value_of_last(steps)?);
                function.apply(&mut self.evaluator.context, &left, &right).ok()
            }
        }
    }

    fn pure_value(&mut self, term: Term, depth: u32) -> Option<Number> {
        if let Some(number) = term.as_number() {
            return Some(number);
        }
        let function = self.function(term.functor()?).filter(|function| function.is_pure())?;
        let mut operands = [Number::Int(0), Number::Int(0), Number::Int(0)];
        for (operand, argument) in operands.iter_mut().zip(term.arguments()) {
            *operand = (depth < MAX_OPERAND_DEPTH).then(|| self.pure_value(argument, depth + 1))??;
        }
        self.apply(function, &operands).ok()
    }
}

impl Function {
    /// Whether the same operands always give the same result.
    pub fn is_pure(self) -> bool {
        match self {
            Function::Constant(function) => function.is_pure(),
            Function::Unary(function) => function.is_pure(),
            Function::Binary(_) | Function::Ternary(_) => true,
        }
    }
}
