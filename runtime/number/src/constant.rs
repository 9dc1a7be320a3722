//! Evaluable atoms.

use std::cmp::Ordering;
use std::f64::consts;
use std::time::UNIX_EPOCH;

use ferrolog_platform::process::cpu_time;

use crate::function::functions;
use crate::{Context, Error, Number};

functions! {
    /// A function of no operands.
    Constant {
        Pi = "pi",
        E = "e",
        Inf = "inf" | "infinite",
        Nan = "nan",
        /// The gap between 1.0 and the next float.
        Epsilon = "epsilon",
        /// The largest integer that fits in a term's own word.
        MaxTaggedInteger = "max_tagged_integer",
        MinTaggedInteger = "min_tagged_integer",
        /// The largest 64-bit integer.
        MaxInteger = "max_integer",
        MinInteger = "min_integer",
        /// Strictly between 0 and 1.
        RandomFloat = "random_float",
        /// Seconds of processor time, as a float.
        Cputime = "cputime",
        /// Whole seconds since 1970.
        Realtime = "realtime",
    }
}

impl Constant {
    /// Whether the value is always the same.
    pub fn is_pure(self) -> bool {
        !matches!(self, Self::RandomFloat | Self::Cputime | Self::Realtime)
    }

    /// The function's value.
    #[inline]
    pub fn apply(self, context: &mut Context) -> Result<Number, Error> {
        context.has_varied |= !self.is_pure();
        context.has_read_clock |= matches!(self, Self::Cputime | Self::Realtime);
        let just_above = |nearest: f64| context.flags.rounding().correct(nearest, || Some(Ordering::Greater));
        Ok(match self {
            Self::Pi => Number::Float(just_above(consts::PI)),
            Self::E => Number::Float(just_above(consts::E)),
            Self::Inf => Number::Float(f64::INFINITY),
            Self::Nan => Number::Float(f64::NAN),
            Self::Epsilon => Number::Float(f64::EPSILON),
            Self::MaxTaggedInteger => Number::Int((1 << 60) - 1),
            Self::MinTaggedInteger => Number::Int(-(1 << 60)),
            Self::MaxInteger => Number::Int(i64::MAX),
            Self::MinInteger => Number::Int(i64::MIN),
            Self::RandomFloat => Number::Float(context.random.float()),
            Self::Cputime => Number::Float(cpu_time().as_secs_f64()),
            Self::Realtime => Number::Int(UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64)),
        })
    }
}
