//! Small integers, in the form in which compiled code computes with them.

use ferrolog_number::{Binary, Unary};

use crate::term::{Term, tag};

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
