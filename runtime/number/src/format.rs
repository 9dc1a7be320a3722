//! Numbers as text: the way `write/1` shows them, and the numeric directives of `format/2`.
//!
//! The directives round the exact value of a number, with ties going to the even digit, as C's `printf` does. For a
//! fraction they go away from zero, as in SWI-Prolog.

use std::fmt;

use dashu_int::ops::UnsignedAbs;

use crate::{Error, IBig, Number, Rational};

/// The most digits that a directive may ask for. More is [`Error::Resource`].
pub const MAX_DIGITS: usize = 1 << 26;

/// The digits of `~e`, `~f` and `~g` if the directive does not say.
pub const USUAL_DIGITS: usize = 6;

/// No float has a nonzero digit further than this from the point, or from its first digit.
const FLOAT_DIGITS: usize = 1074;

impl fmt::Display for Number {
    /// Writes text that reads back as the same number, using the fewest digits for a float.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Number::Int(n) => n.fmt(f),
            Number::Big(ref n) => n.fmt(f),
            Number::Rational(ref ratio) => ratio.fmt(f),
            Number::Float(x) if x.is_nan() => f.pad("1.5NaN"),
            Number::Float(x) if x.is_infinite() => f.pad(if x < 0.0 { "-1.0Inf" } else { "1.0Inf" }),
            Number::Float(x) => f.pad(&shortest(x)),
        }
    }
}

fn shortest(x: f64) -> String {
    let mut rounded = Rounded::parse(&format!("{x:e}"));
    if rounded.digits.len() > f64::DIGITS as usize {
        // Two texts this long can be equally near. Rust takes the larger, other Prologs the even one.
        let even = format!("{x:.*e}", rounded.digits.len() - 1);
        if even.parse() == Ok(x) {
            rounded = Rounded::parse(&even);
        }
    }
    let whole = x.fract() == 0.0;
    if rounded.exponent < -4 || (rounded.exponent >= 15 && whole) {
        let (first, rest) = rounded.digits.split_at(1);
        format!("{}{first}.{rest:0<1}e{:+}", rounded.sign, rounded.exponent)
    } else {
        rounded.positional() + if whole { ".0" } else { "" }
    }
}

/// `~Nf`: `digits` digits after the point.
pub fn fixed(number: &Number, digits: usize) -> Result<String, Error> {
    check_digits(digits)?;
    Ok(match *number {
        Number::Float(x) if !x.is_finite() => not_finite(x),
        Number::Float(x) => {
            let exact = digits.min(FLOAT_DIGITS);
            format!("{x:.exact$}") + &"0".repeat(digits - exact)
        }
        Number::Int(_) | Number::Big(_) => with_point(&number.to_string(), &"0".repeat(digits)),
        Number::Rational(ref ratio) => {
            let units = scaled(ratio, digits as i64).round().unsigned_abs();
            sign_of(ratio).to_owned() + &decimal(&IBig::from(units).into(), digits, None)?
        }
    })
}

/// `~Ne`: one digit, `digits` more after the point, and an exponent.
pub fn exponent(number: &Number, digits: usize) -> Result<String, Error> {
    check_digits(digits)?;
    Ok(match *number {
        Number::Float(x) if !x.is_finite() => not_finite(x),
        _ => Rounded::new(number, digits + 1).scientific(),
    })
}

/// `~Ng`: `digits` significant digits without trailing zeros, and an exponent only for the very large or small.
pub fn general(number: &Number, digits: usize) -> Result<String, Error> {
    check_digits(digits)?;
    Ok(match *number {
        Number::Float(x) if !x.is_finite() => not_finite(x),
        _ => {
            let digits = digits.max(1);
            let mut rounded = Rounded::new(number, digits);
            rounded.digits.truncate(rounded.digits.trim_end_matches('0').len().max(1));
            if (-4..digits as i64).contains(&rounded.exponent) { rounded.positional() } else { rounded.scientific() }
        }
    })
}

/// `~Nr` and `~NR`: an integer in a base from 2 to 36.
pub fn radix(number: &Number, base: u32, upper: bool) -> Result<String, Error> {
    let integer = number.to_big()?;
    let Ok(base @ 2..=36) = u8::try_from(base) else {
        return Err(Error::outside("radix", &Number::Int(base.into())));
    };
    let text = integer.in_radix(base).to_string();
    Ok(if upper { text.to_ascii_uppercase() } else { text })
}

/// How the digits before the point are set apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grouping {
    /// What stands between groups.
    pub separator: char,
    /// The number of digits in a group. Zero makes a single group.
    pub size: usize,
}

impl Grouping {
    /// The grouping of `~D`.
    pub const THOUSANDS: Grouping = Grouping { separator: ',', size: 3 };

    fn apply(self, digits: &str) -> String {
        let mut text = String::new();
        for (index, digit) in digits.char_indices() {
            if index > 0 && (digits.len() - index).is_multiple_of(self.size) {
                text.push(self.separator);
            }
            text.push(digit);
        }
        text
    }
}

/// `~Nd`, `~ND` and `~NI`: an integer, with a point before its last `places` digits.
pub fn decimal(number: &Number, places: usize, grouping: Option<Grouping>) -> Result<String, Error> {
    check_digits(places)?;
    let text = number.to_big()?.to_string();
    let (sign, digits) = split_sign(&text);
    let padded = "0".repeat((places + 1).saturating_sub(digits.len())) + digits;
    let (whole, fraction) = padded.split_at(padded.len() - places);
    let whole = grouping.map_or_else(|| whole.to_owned(), |grouping| grouping.apply(whole));
    Ok(format!("{sign}{}", with_point(&whole, fraction)))
}

/// A finite number cut to some significant digits: `sign d.ddd * 10^exponent`.
struct Rounded {
    sign: &'static str,
    digits: String,
    exponent: i64,
}

impl Rounded {
    /// Keeps exactly `count` digits, which is at least one.
    fn new(number: &Number, count: usize) -> Rounded {
        let mut rounded = match number {
            Number::Float(x) => Rounded::parse(&format!("{x:.*e}", (count - 1).min(FLOAT_DIGITS))),
            Number::Int(_) | Number::Big(_) => {
                let text = number.to_string();
                let (sign, digits) = split_sign(&text);
                Rounded { sign, digits: digits.to_owned(), exponent: digits.len() as i64 - 1 }
            }
            Number::Rational(ratio) => Rounded::of_fraction(ratio, count),
        };
        if rounded.digits.len() > count {
            rounded.shorten(count);
        }
        rounded.digits += &"0".repeat(count - rounded.digits.len());
        rounded
    }

    fn of_fraction(ratio: &Rational, count: usize) -> Rounded {
        let length = |n: &IBig| n.unsigned_abs().to_string().len() as i64;
        // The lengths of the parts give the exponent or one more.
        let most = length(ratio.numerator()) - length(ratio.denominator());
        let exponent = most - i64::from(scaled(ratio, -most).truncate().is_zero());
        let digits = scaled(ratio, count as i64 - 1 - exponent).round().unsigned_abs().to_string();
        Rounded { sign: sign_of(ratio), exponent: exponent + (digits.len() - count) as i64, digits }
    }

    /// Takes apart Rust's scientific notation.
    fn parse(text: &str) -> Rounded {
        let (sign, text) = split_sign(text);
        let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
        Rounded { sign, digits: mantissa.replace('.', ""), exponent: exponent.parse().unwrap_or(0) }
    }

    /// Rounds to at most `count` digits.
    fn shorten(&mut self, count: usize) {
        let dropped = self.digits.split_off(count);
        let dropped = dropped.trim_end_matches('0');
        if dropped > "5" || (dropped == "5" && self.digits.ends_with(['1', '3', '5', '7', '9'])) {
            self.digits.truncate(self.digits.trim_end_matches('9').len());
            let last = self.digits.pop();
            self.exponent += i64::from(last.is_none());
            self.digits.push(last.map_or('1', |digit| char::from(digit as u8 + 1)));
        }
    }

    fn scientific(&self) -> String {
        let (first, rest) = self.digits.split_at(1);
        format!("{}{}e{:+03}", self.sign, with_point(first, rest), self.exponent)
    }

    fn positional(&self) -> String {
        let Ok(exponent) = usize::try_from(self.exponent) else {
            return format!("{}0.{}{}", self.sign, "0".repeat((-self.exponent - 1) as usize), self.digits);
        };
        let padded = self.digits.clone() + &"0".repeat((exponent + 1).saturating_sub(self.digits.len()));
        let (whole, fraction) = padded.split_at(exponent + 1);
        format!("{}{}", self.sign, with_point(whole, fraction))
    }
}

/// `ratio * 10^places`.
fn scaled(ratio: &Rational, places: i64) -> Rational {
    let power = Rational::from(IBig::from(10).pow(places.unsigned_abs() as usize));
    ratio * &power.reciprocal().filter(|_| places < 0).unwrap_or(power)
}

fn sign_of(ratio: &Rational) -> &'static str {
    if ratio.is_negative() { "-" } else { "" }
}

fn check_digits(digits: usize) -> Result<(), Error> {
    if digits > MAX_DIGITS { Err(Error::Resource) } else { Ok(()) }
}

fn not_finite(x: f64) -> String {
    x.to_string().to_ascii_lowercase()
}

fn with_point(whole: &str, fraction: &str) -> String {
    if fraction.is_empty() { whole.to_owned() } else { format!("{whole}.{fraction}") }
}

fn split_sign(text: &str) -> (&'static str, &str) {
    text.strip_prefix('-').map_or(("", text), |digits| ("-", digits))
}
