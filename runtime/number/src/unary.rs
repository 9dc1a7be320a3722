//! Evaluable functions of one operand.

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest};

use crate::function::functions;
use crate::{Context, Error, Flags, Number, Rational, float};

functions! {
    /// A function of one operand.
    Unary {
        Neg = "-",
        Plus = "+",
        Eval = "eval",
        Abs = "abs",
        Sign = "sign",
        Succ = "succ",
        BitNot = "\\",
        /// The position of the highest set bit.
        Msb = "msb",
        /// The position of the lowest set bit.
        Lsb = "lsb",
        /// The number of set bits.
        Popcount = "popcount",
        /// An integer from 0 up to, but not including, the operand.
        Random = "random",
        Float = "float",
        /// The nearest integer, with halves going away from zero.
        Integer = "integer",
        Truncate = "truncate" | "trunc",
        Floor = "floor",
        Ceiling = "ceiling" | "ceil",
        Round = "round",
        FloatIntegerPart = "float_integer_part",
        FloatFractionalPart = "float_fractional_part",
        /// The exact value of a float.
        Rational = "rational",
        /// A fraction with small parts that rounds to a float.
        Rationalize = "rationalize",
        Numerator = "numerator",
        Denominator = "denominator",
        Sqrt = "sqrt",
        Exp = "exp",
        Log = "log",
        Log2 = "log2",
        Log10 = "log10",
        Sin = "sin",
        Cos = "cos",
        Tan = "tan",
        Cot = "cot",
        Asin = "asin",
        Acos = "acos",
        Atan = "atan",
        Acot = "acot",
        Sinh = "sinh",
        Cosh = "cosh",
        Tanh = "tanh",
        Asinh = "asinh",
        Acosh = "acosh",
        Atanh = "atanh",
        Acoth = "acoth",
        Erf = "erf",
        Erfc = "erfc",
        /// The logarithm of the magnitude of the gamma function.
        Lgamma = "lgamma",
    }
}

impl Unary {
    /// Whether the same operand always gives the same result.
    pub fn is_pure(self) -> bool {
        self != Self::Random
    }

    /// Whether [`on_ints`](Self::on_ints) normally has an answer.
    pub fn keeps_ints(self) -> bool {
        self.on_ints(1).is_some()
    }

    /// Whether [`on_floats`](Self::on_floats) normally has an answer.
    pub fn keeps_floats(self) -> bool {
        self.ieee(1.0).is_some()
    }

    /// The result, if [`apply`](Self::apply) gives a machine integer in every dialect and it is quick to find.
    #[inline(always)]
    pub fn on_ints(self, a: i64) -> Option<i64> {
        match self {
            Self::Neg => a.checked_neg(),
            Self::Plus | Self::Eval | Self::Integer => Some(a),
            Self::Rational | Self::Rationalize | Self::Numerator => Some(a),
            Self::Denominator => Some(1),
            Self::Abs => a.checked_abs(),
            Self::Sign => Some(a.signum()),
            Self::Succ => a.checked_add(1),
            Self::BitNot => Some(!a),
            Self::Msb => a.checked_ilog2().map(i64::from),
            Self::Lsb => (a > 0).then(|| a.trailing_zeros().into()),
            Self::Popcount => (a >= 0).then(|| a.count_ones().into()),
            _ => None,
        }
    }

    /// The result, if [`apply`](Self::apply) gives a finite float in every dialect while floats are plain.
    #[inline(always)]
    pub fn on_floats(self, a: f64) -> Option<f64> {
        float::finite(self.ieee(a)?)
    }

    /// The unchecked result, for the functions that take floats to floats.
    #[inline(always)]
    fn ieee(self, x: f64) -> Option<f64> {
        Some(match self {
            Self::Neg => -x,
            Self::Plus | Self::Eval | Self::Float => x,
            Self::Abs => x.abs(),
            Self::Sign if x == 0.0 => 0.0,
            Self::Sign => x.signum(),
            Self::FloatIntegerPart => x.trunc(),
            Self::FloatFractionalPart => x.fract().copysign(x),
            Self::Sqrt => x.sqrt(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Log2 => x.log2(),
            Self::Log10 => x.log10(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Tan => x.tan(),
            Self::Cot => x.tan().recip(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
            Self::Atan => x.atan(),
            Self::Acot => x.recip().atan(),
            Self::Sinh => x.sinh(),
            Self::Cosh => x.cosh(),
            Self::Tanh => x.tanh(),
            Self::Asinh => libm::asinh(x),
            // `libm::acosh` gives a finite result for some large negative numbers.
            Self::Acosh if x < 1.0 => f64::NAN,
            Self::Acosh => libm::acosh(x),
            Self::Atanh => libm::atanh(x),
            Self::Acoth => libm::atanh(x.recip()),
            Self::Erf => libm::erf(x),
            Self::Erfc => libm::erfc(x),
            Self::Lgamma => libm::lgamma(x),
            Self::Succ | Self::BitNot | Self::Msb | Self::Lsb | Self::Popcount | Self::Random => return None,
            Self::Integer | Self::Truncate | Self::Floor | Self::Ceiling | Self::Round => return None,
            Self::Rational | Self::Rationalize | Self::Numerator | Self::Denominator => return None,
        })
    }

    /// The function's value at `a`. Only `Random` changes the context.
    #[inline]
    pub fn apply(self, context: &mut Context, a: &Number) -> Result<Number, Error> {
        if self == Self::Random {
            context.has_varied = true;
        }
        let quick = match *a {
            Number::Int(n) => self.on_ints(n).map(Number::Int),
            Number::Float(x) => self.ieee(x).and_then(|x| context.flags.plain(x)).map(Number::Float),
            Number::Big(_) | Number::Rational(_) => None,
        };
        quick.map_or_else(|| self.in_general(context, a), Ok)
    }

    /// The definition of each function, for every operand.
    #[inline(never)]
    pub(crate) fn in_general(self, context: &mut Context, a: &Number) -> Result<Number, Error> {
        let flags = &context.flags;
        let position = |bit: usize| Ok(Number::Int(bit as i64));
        match (self, a) {
            (Self::Plus | Self::Eval, _) | (Self::Integer, Number::Int(_) | Number::Big(_)) => Ok(a.clone()),
            // These cannot overflow, so they pass infinities and NaN on.
            (Self::Neg, _) if a.is_nan() => Ok(a.clone()),
            (Self::Neg | Self::Abs | Self::Sign, &Number::Float(x)) => Ok(Number::Float(self.ieee(x).unwrap_or(x))),
            (Self::Neg, Number::Int(_) | Number::Big(_)) => Ok((-&*a.to_big()?).into()),
            (Self::Abs, Number::Int(_) | Number::Big(_)) => Ok((&*a.to_big()?).abs().into()),
            (Self::Sign, Number::Int(_) | Number::Big(_)) => Ok(a.to_big()?.signum().into()),
            (Self::Abs, Number::Rational(_)) if !a.is_negative() => Ok(a.clone()),
            (Self::Neg | Self::Abs, Number::Rational(ratio)) => Ok((-&**ratio).into()),
            (Self::Sign, Number::Rational(ratio)) => Ok(ratio.numerator().signum().into()),
            (Self::Succ, _) => Ok((&*a.to_big()? + IBig::ONE).into()),
            (Self::BitNot, _) => Ok((!&*a.to_big()?).into()),
            (Self::Msb, _) => position(a.to_positive()?.bit_len() - 1),
            (Self::Lsb, _) => position(a.to_positive()?.trailing_zeros().unwrap_or(0)),
            (Self::Popcount, _) => position(a.to_natural()?.count_ones()),
            (Self::Random, &Number::Int(bound @ 1..)) => Ok(Number::Int(context.random.below(bound as u64) as i64)),
            (Self::Random, _) => Ok(IBig::from(context.random.below_big(&a.to_positive()?)).into()),

            (Self::Rational, &Number::Float(x)) => flags.rational(Rational::of_float(x).ok_or(not_rational(x))?),
            (Self::Rationalize, &Number::Float(x)) => flags.rational(Rational::near_float(x).ok_or(not_rational(x))?),
            (Self::Rational | Self::Rationalize, Number::Int(_) | Number::Big(_) | Number::Rational(_)) => {
                Ok(a.clone())
            }
            (Self::Numerator, _) => Ok(a.to_rational()?.numerator().clone().into()),
            (Self::Denominator, _) => Ok(a.to_rational()?.denominator().clone().into()),

            (Self::Round, &Number::Float(x)) if context.iso && x.fract() == -0.5 => float::to_integer(flags, x),
            (Self::Round | Self::Integer, &Number::Float(x)) => float::to_integer(flags, x.round()),
            (Self::Truncate, &Number::Float(x)) => float::to_integer(flags, x),
            (Self::Floor, &Number::Float(x)) => float::to_integer(flags, x.floor()),
            (Self::Ceiling, &Number::Float(x)) => float::to_integer(flags, x.ceil()),
            (Self::Round | Self::Integer, Number::Rational(ratio)) => Ok(ratio.round().into()),
            (Self::Truncate | Self::FloatIntegerPart, Number::Rational(ratio)) => Ok(ratio.truncate().into()),
            (Self::Floor, Number::Rational(ratio)) => Ok(ratio.floor().into()),
            (Self::Ceiling, Number::Rational(ratio)) => Ok((ratio.floor() + IBig::ONE).into()),
            (Self::FloatFractionalPart, Number::Rational(ratio)) => Ok(ratio.fraction().into()),
            (Self::Round | Self::Truncate | Self::Floor | Self::Ceiling, Number::Int(_) | Number::Big(_)) => {
                already_whole(context, a)
            }
            (Self::FloatIntegerPart, Number::Int(_) | Number::Big(_)) => already_whole(context, a),
            (Self::FloatFractionalPart, Number::Int(_) | Number::Big(_)) => {
                already_whole(context, a).map(|_| Number::Int(0))
            }

            (Self::FloatFractionalPart, &Number::Float(x)) if x.is_infinite() => Ok(Number::Float(0_f64.copysign(x))),
            (Self::FloatIntegerPart | Self::FloatFractionalPart, Number::Float(_)) | (Self::Float, _) => {
                flags.float(self.ieee(a.to_float(flags)?).ok_or(Error::UNDEFINED)?)
            }
            (Self::Sqrt, _) => flags.float(flags.rounding().square_root(a.to_float(flags)?)),
            (Self::Cot, _) if a.is_zero() => flags.float(f64::NAN),
            (Self::Log | Self::Log2 | Self::Log10, _) if a.is_zero() && context.iso && !flags.allows_overflow => {
                Err(Error::UNDEFINED)
            }
            (Self::Exp | Self::Log | Self::Log2 | Self::Log10, _)
            | (Self::Sin | Self::Cos | Self::Tan | Self::Cot | Self::Asin | Self::Acos | Self::Atan | Self::Acot, _)
            | (Self::Sinh | Self::Cosh | Self::Tanh | Self::Asinh | Self::Acosh | Self::Atanh | Self::Acoth, _)
            | (Self::Erf | Self::Erfc | Self::Lgamma, _) => self.transcendental(flags, a.to_float(flags)?),
        }
    }

    /// The value of a function that cannot be rounded exactly. Its bound stays within the function's range.
    fn transcendental(self, flags: &Flags, x: f64) -> Result<Number, Error> {
        let bound = flags.rounding().bound(self.ieee(x).ok_or(Error::UNDEFINED)?);
        flags.float(match self {
            Self::Sin | Self::Cos | Self::Tanh | Self::Erf => bound.clamp(-1.0, 1.0),
            Self::Exp | Self::Acos | Self::Acosh | Self::Erfc => bound.clamp(0.0, f64::INFINITY),
            _ => bound,
        })
    }
}

/// The error for a float that is not finite, where a rational number is wanted.
fn not_rational(x: f64) -> Error {
    if x.is_nan() { Error::UNDEFINED } else { Error::Evaluation("rational_overflow") }
}

/// An integer given to a function that the standard defines on floats only.
fn already_whole(context: &Context, a: &Number) -> Result<Number, Error> {
    if context.iso { Err(Error::expected("float", a)) } else { Ok(a.clone()) }
}
