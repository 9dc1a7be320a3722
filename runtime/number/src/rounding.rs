//! Rounding floats in other directions than to the nearest.
//!
//! The processor's own mode is never changed, as Rust and LLVM assume the usual one. Each operation finds the nearest
//! float, and steps to its neighbour if the exact result lies that way.

use std::cmp::Ordering;

use crate::Rational;

/// Which float stands for a result that lies between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub enum Rounding {
    /// The nearer, or else the even one.
    #[default]
    Nearest,
    /// The greater.
    Positive,
    /// The lesser.
    Negative,
    /// The one nearer to zero.
    Zero,
}

impl Rounding {
    /// The direction of this name in Prolog.
    pub fn named(name: &str) -> Option<Rounding> {
        Some(match name {
            "to_nearest" => Rounding::Nearest,
            "to_positive" => Rounding::Positive,
            "to_negative" => Rounding::Negative,
            "to_zero" => Rounding::Zero,
            _ => return None,
        })
    }

    /// The opposite direction on the number line, for a result that is not negative.
    pub(crate) fn reversed(self) -> Rounding {
        match self {
            Rounding::Nearest => Rounding::Nearest,
            Rounding::Positive => Rounding::Negative,
            Rounding::Negative | Rounding::Zero => Rounding::Positive,
        }
    }

    /// The way in which the magnitude of a result goes.
    pub(crate) fn of_magnitude(self, is_negative: bool) -> Rounding {
        match self {
            Rounding::Zero => Rounding::Negative,
            _ if is_negative => self.reversed(),
            _ => self,
        }
    }

    /// Corrects the nearest float. `side` compares the exact result with it, or gives none if it is exact.
    pub(crate) fn correct(self, nearest: f64, side: impl FnOnce() -> Option<Ordering>) -> f64 {
        match self {
            Rounding::Nearest => nearest,
            _ => match (self, side()) {
                (Rounding::Positive, Some(Ordering::Greater)) => nearest.next_up(),
                (Rounding::Negative, Some(Ordering::Less)) => nearest.next_down(),
                (Rounding::Zero, Some(Ordering::Greater)) if nearest < 0.0 => nearest.next_up(),
                (Rounding::Zero, Some(Ordering::Less)) if nearest > 0.0 => nearest.next_down(),
                _ => nearest,
            },
        }
    }

    /// Bounds the result of a function such as `exp`, whose exact value is not known, by always taking a step.
    pub(crate) fn bound(self, nearest: f64) -> f64 {
        let is_up = self == Rounding::Positive || self == Rounding::Zero && nearest < 0.0;
        self.correct(nearest, || nearest.is_finite().then_some(if is_up { Ordering::Greater } else { Ordering::Less }))
    }

    pub(crate) fn rational(self, exact: &Rational) -> f64 {
        let nearest = exact.to_f64();
        self.correct(nearest, || exact.compare_float(nearest))
    }

    pub(crate) fn sum(self, a: f64, b: f64) -> f64 {
        // Operands that cancel give -0.0 when rounding down.
        let nearest = if self == Rounding::Negative { -(-a - b) } else { a + b };
        self.operation(nearest, [a, b], |a, b| Some(a + b))
    }

    pub(crate) fn product(self, a: f64, b: f64) -> f64 {
        self.operation(a * b, [a, b], |a, b| Some(a * b))
    }

    pub(crate) fn quotient(self, a: f64, b: f64) -> f64 {
        self.operation(a / b, [a, b], |a, b| Some(a * &b.reciprocal()?))
    }

    pub(crate) fn square_root(self, x: f64) -> f64 {
        let nearest = x.sqrt();
        self.correct(nearest, || Rational::of_float(nearest)?.pow(2).compare_float(x).map(Ordering::reverse))
    }

    fn operation(self, nearest: f64, [a, b]: [f64; 2], exact: fn(&Rational, &Rational) -> Option<Rational>) -> f64 {
        self.correct(nearest, || exact(&Rational::of_float(a)?, &Rational::of_float(b)?)?.compare_float(nearest))
    }
}
