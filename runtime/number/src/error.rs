//! The ways in which evaluation goes wrong.

use std::fmt;

use crate::Number;

/// An arithmetic error. It displays as the first argument of the ISO `error/2` term that it stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// `type_error(Expected, Culprit)`.
    Type {
        /// The type that the operand should have had.
        expected: &'static str,
        /// The operand.
        culprit: Number,
    },
    /// `domain_error(Domain, Culprit)`.
    Domain {
        /// The range that the operand should have been in.
        domain: &'static str,
        /// The operand.
        culprit: Number,
    },
    /// `evaluation_error(What)`.
    Evaluation(&'static str),
    /// The result is too large to be worth starting on.
    Resource,
    /// The work would take longer than is allowed.
    Work,
    /// This result is larger than the flag `max_rational_size` allows.
    RationalSize(Number),
}

impl Error {
    pub(crate) const FLOAT_OVERFLOW: Error = Error::Evaluation("float_overflow");
    pub(crate) const FLOAT_UNDERFLOW: Error = Error::Evaluation("float_underflow");
    pub(crate) const UNDEFINED: Error = Error::Evaluation("undefined");
    pub(crate) const ZERO_DIVISOR: Error = Error::Evaluation("zero_divisor");

    #[cold]
    pub(crate) fn expected(expected: &'static str, culprit: &Number) -> Error {
        Error::Type { expected, culprit: culprit.clone() }
    }

    #[cold]
    pub(crate) fn outside(domain: &'static str, culprit: &Number) -> Error {
        Error::Domain { domain, culprit: culprit.clone() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Type { expected, culprit } => write!(f, "type_error({expected},{culprit})"),
            Error::Domain { domain, culprit } => write!(f, "domain_error({domain},{culprit})"),
            Error::Evaluation(what) => write!(f, "evaluation_error({what})"),
            Error::Resource => f.write_str("resource_error(memory)"),
            Error::Work => f.write_str("resource_error(integer_work)"),
            Error::RationalSize(result) => write!(f, "resource_error(tripwire(max_rational_size,{result}))"),
        }
    }
}

impl std::error::Error for Error {}
