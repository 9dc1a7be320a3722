//! Dialects, and the flags that the runtime itself goes by.

use ferrolog_number::{Error, Number, format};
use ferrolog_reader::{Operators, Syntax};

/// Which Prolog a program is written for.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Dialect {
    /// ISO Prolog with SWI-Prolog's defaults.
    #[default]
    Swi,
    /// Strictly ISO.
    Iso,
    /// ISO Prolog with GNU Prolog's extras.
    Gnu,
}

impl Dialect {
    /// The operators that a program starts with.
    pub fn operators(self) -> Operators {
        match self {
            Dialect::Swi => Operators::swi(),
            Dialect::Iso => Operators::iso(),
            Dialect::Gnu => Operators::gnu(),
        }
    }
}

/// What a call to an undefined predicate does.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Unknown {
    /// Raises an existence error.
    Error,
    /// Fails.
    Fail,
    /// Warns, then fails.
    Warning,
}

/// How floats are written.
#[derive(Clone, Copy, Debug)]
pub struct FloatFormat {
    pub(crate) spell: fn(&Number, usize) -> Result<String, Error>,
    pub(crate) digits: usize,
}

impl FloatFormat {
    /// The meaning of a directive such as `~3f`, or C's `%.15g`.
    pub(crate) fn parse(directive: &str) -> Option<FloatFormat> {
        let rest = directive.strip_prefix(['~', '%'])?;
        let spell = match rest.chars().next_back()? {
            'e' => format::exponent,
            'f' => format::fixed,
            'g' => format::general,
            _ => return None,
        };
        let digits = rest[..rest.len() - 1].trim_start_matches('.');
        Some(FloatFormat { spell, digits: if digits.is_empty() { format::USUAL_DIGITS } else { digits.parse().ok()? } })
    }
}

/// The flags that the reader, the loader and the interpreter consult.
#[derive(Clone, Debug)]
pub struct Flags {
    /// The dialect that the engine was made for.
    pub dialect: Dialect,
    /// How text is read. `syntax.iso` is the `iso` flag, which makes built-ins strict too.
    pub syntax: Syntax,
    /// The `unknown` flag.
    pub unknown: Unknown,
    /// The `debug` flag: whether spy points count.
    pub debug: bool,
    /// The `float_format` flag, if it asks for other than the fewest digits that read back.
    pub float_format: Option<FloatFormat>,
    /// The `argv` flag: the user's arguments.
    pub argv: Vec<String>,
}

impl Flags {
    pub(crate) fn of(dialect: Dialect) -> Flags {
        let syntax = match dialect {
            Dialect::Swi => Syntax::default(),
            Dialect::Iso | Dialect::Gnu => Syntax::iso(),
        };
        Flags { dialect, syntax, unknown: Unknown::Error, debug: false, float_format: None, argv: Vec::new() }
    }
}
