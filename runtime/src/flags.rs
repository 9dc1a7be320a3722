//! Dialects, and the flags that the runtime itself goes by.

use ferrolog_reader::{Operators, Quoted, Syntax};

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

/// The flags that the reader, the loader and the interpreter consult.
#[derive(Clone, Debug)]
pub struct Flags {
    /// The dialect that the engine was made for.
    pub dialect: Dialect,
    /// How text is read. `syntax.iso` is the `iso` flag, which makes built-ins strict too.
    pub syntax: Syntax,
    /// The `unknown` flag.
    pub unknown: Unknown,
    /// The `argv` flag: the user's arguments.
    pub argv: Vec<String>,
}

impl Flags {
    pub(crate) fn of(dialect: Dialect) -> Flags {
        let syntax = match dialect {
            Dialect::Swi => Syntax::default(),
            Dialect::Iso | Dialect::Gnu => Syntax { double_quotes: Quoted::Codes, iso: true, ..Syntax::default() },
        };
        Flags { dialect, syntax, unknown: Unknown::Error, argv: Vec::new() }
    }
}
