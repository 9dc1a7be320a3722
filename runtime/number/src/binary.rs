//! Evaluable functions of two operands.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivRem};

use crate::function::functions;
use crate::number::Domain;
use crate::{Context, Error, Flags, Number, Rational, Rounding, Unary, float, integer, power};

functions! {
    /// A function of two operands.
    Binary {
        Add = "+" | "plus",
        Sub = "-",
        Mul = "*",
        /// Outside ISO mode, integers that divide exactly give an integer.
        Divide = "/",
        /// The exact quotient of rational numbers.
        Rdiv = "rdiv",
        /// The quotient rounded toward zero.
        IntDivide = "//",
        /// The quotient rounded down.
        Div = "div",
        /// The remainder of `div`, with the sign of the divisor.
        Mod = "mod",
        /// The remainder of `//`, with the sign of the dividend.
        Rem = "rem",
        /// Ignores NaN. Of an exact number and an equal float, gives the float.
        Min = "min",
        /// Ignores NaN. Of an exact number and an equal float, gives the float.
        Max = "max",
        /// Like `min`, but compares exactly and prefers the exact number.
        Minr = "minr",
        /// Like `max`, but compares exactly and prefers the exact number.
        Maxr = "maxr",
        /// -1, 0 or 1, as the first operand is less than, equal to or greater than the second.
        Cmpr = "cmpr",
        ShiftLeft = "<<",
        ShiftRight = ">>",
        BitAnd = "/\\",
        BitOr = "\\/",
        Xor = "xor",
        /// The bit of the first operand at the position given by the second.
        GetBit = "getbit",
        Gcd = "gcd",
        Lcm = "lcm",
        Power = "**",
        Caret = "^",
        /// The logarithm of the second operand, with the first as its base.
        Log = "log",
        Atan2 = "atan2" | "atan",
        /// The first operand with the sign of the second.
        CopySign = "copysign",
        /// The float next to the first operand, in the direction of the second.
        NextToward = "nexttoward",
    }
}

impl Binary {
    /// Whether the same operands always give the same result, as they do for every function of two.
    pub fn is_pure(self) -> bool {
        true
    }

    /// Whether [`on_ints`](Self::on_ints) normally has an answer.
    pub fn keeps_ints(self) -> bool {
        self.on_ints(1, 1).is_some()
    }

    /// Whether [`on_floats`](Self::on_floats) normally has an answer.
    pub fn keeps_floats(self) -> bool {
        self.on_floats(2.0, 2.0).is_some()
    }

    /// The result, if [`apply`](Self::apply) gives a machine integer in every dialect and it is quick to find.
    #[inline(always)]
    pub fn on_ints(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Sub => a.checked_sub(b),
            Self::Mul => a.checked_mul(b),
            Self::IntDivide => a.checked_div(b),
            Self::Div => integer::word_div(a, b),
            Self::Mod => integer::word_mod(a, b),
            Self::Rem => a.checked_rem(b),
            Self::Min | Self::Minr => Some(a.min(b)),
            Self::Max | Self::Maxr => Some(a.max(b)),
            Self::Cmpr => Some(a.cmp(&b) as i64),
            Self::ShiftLeft => integer::word_shift_left(a, b),
            Self::ShiftRight => (b >= 0).then(|| a >> b.min(63)),
            Self::BitAnd => Some(a & b),
            Self::BitOr => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::GetBit => (a >= 0 && b >= 0).then(|| (a >> b.min(63)) & 1),
            Self::Gcd => integer::word_gcd(a, b),
            Self::Lcm => integer::word_lcm(a, b),
            Self::Caret => a.checked_pow(b.try_into().ok()?),
            Self::CopySign if (a < 0) == (b < 0) => Some(a),
            Self::CopySign => a.checked_neg(),
            Self::Divide | Self::Rdiv | Self::Power | Self::Log | Self::Atan2 | Self::NextToward => None,
        }
    }

    /// The result, if [`apply`](Self::apply) gives a finite float in every dialect while floats are plain.
    #[inline(always)]
    pub fn on_floats(self, a: f64, b: f64) -> Option<f64> {
        float::finite(self.ieee(a, b)?)
    }

    /// Like [`on_floats`](Self::on_floats), but declines if floats are not plain.
    #[inline(always)]
    pub fn on_floats_under(self, flags: &Flags, a: f64, b: f64) -> Option<f64> {
        flags.plain(self.ieee(a, b)?)
    }

    /// The unchecked result, for the functions that take floats to floats.
    #[inline(always)]
    fn ieee(self, a: f64, b: f64) -> Option<f64> {
        Some(match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Divide => a / b,
            Self::Min | Self::Minr | Self::Max | Self::Maxr if a.is_nan() || b.is_nan() => return None,
            Self::Min | Self::Minr => std::cmp::min_by(a, b, f64::total_cmp),
            Self::Max | Self::Maxr => std::cmp::max_by(a, b, f64::total_cmp),
            Self::Power | Self::Caret if b != 0.0 => a.powf(b),
            Self::Log => Unary::Log.on_floats(b)? / Unary::Log.on_floats(a)?,
            Self::Atan2 if a != 0.0 || b != 0.0 => a.atan2(b),
            Self::CopySign => a.copysign(b),
            Self::NextToward => libm::nextafter(a, b),
            _ => return None,
        })
    }

    /// The function's value at `a` and `b`.
    #[inline]
    pub fn apply(self, context: &mut Context, a: &Number, b: &Number) -> Result<Number, Error> {
        let quick = match (a, b) {
            (&Number::Int(a), &Number::Int(b)) => self.on_ints(a, b).map(Number::Int),
            (&Number::Float(a), &Number::Float(b)) => self.on_floats_under(&context.flags, a, b).map(Number::Float),
            _ => None,
        };
        quick.map_or_else(|| self.in_general(context, a, b), Ok)
    }

    /// The definition of each function, for every pair of operands.
    #[inline(never)]
    pub(crate) fn in_general(self, context: &mut Context, a: &Number, b: &Number) -> Result<Number, Error> {
        match self {
            Self::Add => in_domain(context, a, b, |a, b| Ok(a + b), |a, b| Some(a + b), Rounding::sum),
            Self::Sub => in_domain(context, a, b, |a, b| Ok(a - b), |a, b| Some(a + &-b), |to, a, b| to.sum(a, -b)),
            Self::Mul => {
                in_domain(context, a, b, |a, b| integer::multiply(context, a, b), |a, b| Some(a * b), Rounding::product)
            }
            Self::Rdiv => as_rationals(context, a, b, exact_quotient),
            Self::Divide => divide(context, a, b),
            Self::IntDivide => as_integers(a, b, |a, b| Ok(a / integer::divisor(b)?)),
            Self::Rem => as_integers(a, b, |a, b| Ok(a % integer::divisor(b)?)),
            Self::Div => as_integers(a, b, |a, b| Ok(integer::div_mod(a, b)?.0)),
            Self::Mod => as_integers(a, b, |a, b| Ok(integer::div_mod(a, b)?.1)),
            Self::Min => Ok(extreme(a, b, Ordering::Less, Prefer::Float).clone()),
            Self::Max => Ok(extreme(a, b, Ordering::Greater, Prefer::Float).clone()),
            Self::Minr => Ok(extreme(a, b, Ordering::Less, Prefer::Exact).clone()),
            Self::Maxr => Ok(extreme(a, b, Ordering::Greater, Prefer::Exact).clone()),
            Self::Cmpr => a
                .compare_exactly(b)
                .map_or_else(|| context.flags.float(f64::NAN), |order| Ok(Number::Int(order as i64))),
            Self::ShiftLeft => as_integers(a, b, |a, b| integer::shift(context, a, b)),
            Self::ShiftRight => as_integers(a, b, |a, b| integer::shift(context, a, &-b)),
            Self::BitAnd => as_integers(a, b, |a, b| Ok(a & b)),
            Self::BitOr => as_integers(a, b, |a, b| Ok(a | b)),
            Self::Xor => as_integers(a, b, |a, b| Ok(a ^ b)),
            Self::GetBit => Ok(Number::Int(a.to_natural()?.bit(integer::count(b.to_natural()?.as_ibig())).into())),
            Self::Gcd => as_integers(a, b, |a, b| Ok(integer::gcd(a, b))),
            Self::Lcm => as_integers(a, b, |a, b| integer::lcm(context, a, b)),
            Self::Power => match a.domain().max(b.domain()) {
                Domain::Integers if !context.iso && !b.is_negative() => Self::Caret.apply(context, a, b),
                Domain::Integers | Domain::Rationals | Domain::Floats => power::power(context, a, b),
            },
            Self::Caret => power::caret(context, a, b),
            Self::Log => {
                let (base, power) = (Unary::Log.apply(context, a)?, Unary::Log.apply(context, b)?);
                divide(context, &power, &base)
            }
            Self::Atan2 if context.iso && a.is_zero() && b.is_zero() => context.flags.float(f64::NAN),
            Self::Atan2 => as_floats(&context.flags, a, b, |to, a, b| to.bound(a.atan2(b))),
            Self::CopySign if has_minus(a) == has_minus(b) => Ok(a.clone()),
            Self::CopySign => Unary::Neg.apply(context, a),
            Self::NextToward => as_floats(&context.flags, a, b, |_, a, b| libm::nextafter(a, b)),
        }
    }
}

/// An operation on fractions, which gives none for a division by zero.
type OnRationals = fn(&Rational, &Rational) -> Option<Rational>;

fn in_domain(
    context: &Context,
    a: &Number,
    b: &Number,
    on_integers: impl FnOnce(&IBig, &IBig) -> Result<IBig, Error>,
    on_rationals: OnRationals,
    on_floats: impl FnOnce(Rounding, f64, f64) -> f64,
) -> Result<Number, Error> {
    match a.domain().max(b.domain()) {
        Domain::Integers => as_integers(a, b, on_integers),
        Domain::Rationals => as_rationals(context, a, b, on_rationals),
        Domain::Floats => as_floats(&context.flags, a, b, on_floats),
    }
}

fn as_integers(a: &Number, b: &Number, f: impl FnOnce(&IBig, &IBig) -> Result<IBig, Error>) -> Result<Number, Error> {
    f(&*a.to_big()?, &*b.to_big()?).map(Number::from)
}

fn as_rationals(context: &Context, a: &Number, b: &Number, f: OnRationals) -> Result<Number, Error> {
    let (a, b) = (a.to_rational()?, b.to_rational()?);
    context.admit(a.bits() + b.bits())?;
    context.flags.rational(f(&a, &b).ok_or(Error::ZERO_DIVISOR)?)
}

fn as_floats(
    flags: &Flags,
    a: &Number,
    b: &Number,
    f: impl FnOnce(Rounding, f64, f64) -> f64,
) -> Result<Number, Error> {
    flags.float(f(flags.rounding(), a.to_float(flags)?, b.to_float(flags)?))
}

fn exact_quotient(a: &Rational, b: &Rational) -> Option<Rational> {
    Some(a * &b.reciprocal()?)
}

fn divide(context: &Context, a: &Number, b: &Number) -> Result<Number, Error> {
    let flags = &context.flags;
    match a.domain().max(b.domain()) {
        _ if b.is_zero() => divide_by_zero(context, a, b),
        Domain::Integers if context.iso || !flags.prefers_rationals => divide_integers(context, a, b),
        Domain::Integers | Domain::Rationals if !context.iso => as_rationals(context, a, b, exact_quotient),
        Domain::Integers | Domain::Rationals | Domain::Floats => as_floats(flags, a, b, Rounding::quotient),
    }
}

fn divide_by_zero(context: &Context, a: &Number, zero: &Number) -> Result<Number, Error> {
    let (flags, is_exact) = (&context.flags, a.is_integer() && zero.is_integer() && !context.iso);
    match *a {
        _ if a.is_zero() && is_exact => flags.float(f64::NAN).or(Err(Error::ZERO_DIVISOR)),
        _ if a.is_zero() || a.is_nan() => flags.float(f64::NAN),
        Number::Float(x) if x.is_infinite() && !flags.allows_overflow => Err(Error::FLOAT_OVERFLOW),
        _ => flags.pole(has_minus(a) != has_minus(zero)),
    }
}

/// An integer if the division is exact and the dialect allows it, and otherwise a float. The divisor is not zero.
fn divide_integers(context: &Context, a: &Number, b: &Number) -> Result<Number, Error> {
    let rounding = context.flags.rounding();
    if let (&Number::Int(a), &Number::Int(b), Rounding::Nearest) = (a, b, rounding)
        && let Some(remainder) = a.checked_rem(b)
    {
        return Ok(if remainder == 0 && !context.iso {
            Number::Int(a / b)
        } else {
            Number::Float(a as f64 / b as f64)
        });
    }
    let (a, b) = (a.to_big()?, b.to_big()?);
    match (&*a).div_rem(&*b) {
        (quotient, remainder) if remainder.is_zero() && !context.iso => Ok(quotient.into()),
        _ => {
            let nearest = float::ratio(&a, &b);
            context.flags.float(
                rounding.correct(nearest, || Rational::new(a.into_owned(), b.into_owned())?.compare_float(nearest)),
            )
        }
    }
}

/// Which of an exact number and an equal float is their minimum or maximum.
#[derive(Clone, Copy, PartialEq)]
enum Prefer {
    Float,
    Exact,
}

/// The operand that lies further to one `side`, counting `-0.0` as below the other zeros.
fn extreme<'a>(a: &'a Number, b: &'a Number, side: Ordering, prefer: Prefer) -> &'a Number {
    let is_exact = |n: &Number| n.domain() != Domain::Floats;
    let order = if prefer == Prefer::Exact { a.compare_exactly(b) } else { a.compare(b) };
    let first = match order {
        None => b.is_nan(),
        Some(Ordering::Equal) if prefer == Prefer::Exact && is_exact(a) != is_exact(b) => is_exact(a),
        Some(Ordering::Equal) if has_minus(a) == has_minus(b) => is_exact(b),
        Some(order) => order.then(has_minus(b).cmp(&has_minus(a))) == side,
    };
    if first { a } else { b }
}

/// Whether the sign is negative, as it is for `-0.0`.
fn has_minus(n: &Number) -> bool {
    match n {
        Number::Float(x) => x.is_sign_negative(),
        Number::Int(_) | Number::Big(_) | Number::Rational(_) => n.is_negative(),
    }
}
