//! The flags for floats and rational numbers.

use ferrolog_number::Rounding;
use ferrolog_term::{Fallible, Term};

use crate::Machine;

/// The flags beside `iso` that change what an expression evaluates to.
pub const ARITHMETIC_FLAGS: &[&str] = &[
    "prefer_rationals",
    "max_rational_size",
    "max_rational_size_action",
    "float_overflow",
    "float_zero_div",
    "float_undefined",
    "float_underflow",
    "float_rounding",
];

/// Sets one of [`ARITHMETIC_FLAGS`] to a value of its kind.
pub fn set_arithmetic_flag(m: &mut Machine, name: &str, value: Term) -> Fallible<()> {
    let mut flags = m.arithmetic.flags;
    let word = value.as_atom().map_or("", |atom| m.atoms.name(atom));
    match name {
        "prefer_rationals" => flags.prefers_rationals = word == "true",
        "max_rational_size" if word == "infinite" => flags.max_rational_size = None,
        "max_rational_size" => flags.max_rational_size = Some(m.expect_count(value)?),
        "max_rational_size_action" => flags.rounds_large_rationals = word == "float",
        "float_overflow" => flags.allows_overflow = word == "infinity",
        "float_zero_div" => flags.allows_zero_divisor = word == "infinity",
        "float_undefined" => flags.allows_undefined = word == "nan",
        "float_underflow" => flags.refuse_underflow(word == "error"),
        "float_rounding" => flags.set_rounding(Rounding::named(word).unwrap_or_default()),
        _ => unreachable!("{name} is not an arithmetic flag"),
    }
    m.set_arithmetic_flags(flags);
    Ok(())
}
