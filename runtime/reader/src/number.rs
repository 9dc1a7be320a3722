//! The values of number tokens.

use dashu_int::IBig;

use crate::lexer::Notation;
use crate::{Node, Span, Syntax, SyntaxError, SyntaxErrorKind, quoted};

/// The digits of a large integer. Converting them can take seconds, so the caller looks at their size first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BigLiteral {
    /// With the sign, if it is negative.
    digits: Box<str>,
    radix: u32,
}

impl BigLiteral {
    fn new(digits: &str, radix: u32, negative: bool) -> Result<BigLiteral, SyntaxErrorKind> {
        let ungrouped: String = digits.chars().filter(char::is_ascii_alphanumeric).collect();
        if ungrouped.is_empty() || !ungrouped.chars().all(|digit| digit.is_digit(radix)) {
            return Err(SyntaxErrorKind::IllegalNumber);
        }
        Ok(BigLiteral { digits: [if negative { "-" } else { "" }, &ungrouped].concat().into(), radix })
    }

    /// About how many bits the value has.
    pub fn bits(&self) -> usize {
        (self.digits.trim_start_matches(['-', '0']).len() as f64 * f64::from(self.radix).log2()) as usize
    }

    /// The value.
    pub fn value(&self) -> IBig {
        IBig::from_str_radix(&self.digits, self.radix).expect("the digits have been checked")
    }
}

/// The number that the lexer found at `span`, negated if a minus sign came before it.
pub(crate) fn value(
    text: &str,
    span: Span,
    notation: Notation,
    negative: bool,
    syntax: Syntax,
) -> Result<Node<'static>, SyntaxError> {
    let literal = span.of(text);
    match notation {
        Notation::Integer { radix, prefix } => integer(&literal[prefix.into()..], radix.into(), negative),
        Notation::Character => {
            let code = i64::from(u32::from(quoted::character(text, span, syntax)?));
            Ok(Node::Int(if negative { -code } else { code }))
        }
        Notation::Float => float(literal).map(|x| Node::Float(if negative { -x } else { x })),
        Notation::Rational => rational(literal, negative),
    }
    .map_err(|kind| kind.at(span))
}

fn integer(digits: &str, radix: u32, negative: bool) -> Result<Node<'static>, SyntaxErrorKind> {
    if let Ok(small) = i64::from_str_radix(digits, radix) {
        return Ok(Node::Int(if negative { -small } else { small }));
    }
    let literal = BigLiteral::new(digits, radix, negative)?;
    Ok(i64::from_str_radix(&literal.digits, radix).map_or(Node::Big(literal), Node::Int))
}

fn rational(literal: &str, negative: bool) -> Result<Node<'static>, SyntaxErrorKind> {
    let (above, below) = literal.split_once(['r', '/']).ok_or(SyntaxErrorKind::IllegalNumber)?;
    let parts = [BigLiteral::new(above, 10, negative)?, BigLiteral::new(below, 10, false)?];
    if parts[1].bits() == 0 { Err(SyntaxErrorKind::IllegalNumber) } else { Ok(Node::Rational(parts.into())) }
}

fn float(literal: &str) -> Result<f64, SyntaxErrorKind> {
    let parse = |digits: &str| digits.parse::<f64>().map_err(|_| SyntaxErrorKind::IllegalNumber);
    // `1.0Inf` and `1.5NaN` spell out the mantissa of a float whose exponent bits are all set.
    let special = |digits: &str, is_meant: fn(f64) -> bool| {
        let mantissa = parse(digits)?;
        let x = f64::from_bits(mantissa.to_bits() | f64::INFINITY.to_bits());
        if (1.0..2.0).contains(&mantissa) && is_meant(x) { Ok(x) } else { Err(SyntaxErrorKind::IllegalNumber) }
    };
    if let Some(digits) = literal.strip_suffix("Inf") {
        special(digits, f64::is_infinite)
    } else if let Some(digits) = literal.strip_suffix("NaN") {
        special(digits, f64::is_nan)
    } else {
        Some(parse(literal)?).filter(|x| x.is_finite()).ok_or(SyntaxErrorKind::FloatOverflow)
    }
}
