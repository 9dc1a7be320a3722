//! Evaluable functions of three operands.

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::function::functions;
use crate::{Context, Error, Number, integer};

functions! {
    /// A function of three operands.
    Ternary {
        /// `Base ^ Exponent mod Modulus`, without making the power.
        PowMod = "powm",
    }
}

impl Ternary {
    /// Whether the same operands always give the same result.
    pub fn is_pure(self) -> bool {
        match self {
            Self::PowMod => true,
        }
    }

    /// The function's value at `a`, `b` and `c`.
    pub fn apply(self, context: &mut Context, a: &Number, b: &Number, c: &Number) -> Result<Number, Error> {
        match self {
            Self::PowMod => {
                let (base, exponent, modulus) = (a.to_natural()?, b.to_natural()?, c.to_positive()?);
                context.afford(2 * exponent.bit_len(), modulus.bit_len())?;
                Ok(IBig::from(integer::pow_mod(base, &exponent, modulus)).into())
            }
        }
    }
}
