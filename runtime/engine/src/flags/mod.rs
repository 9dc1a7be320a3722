//! Dialects, and the flags that the runtime itself reads.

mod arithmetic;
mod table;
mod values;

use ferrolog_number::{Error, Number, format};
use ferrolog_reader::{Operators, Syntax};
use ferrolog_term::{Fallible, Lists, Term};

use crate::Machine;

pub use arithmetic::{ARITHMETIC_FLAGS, set_arithmetic_flag};
pub use table::{DIALECTS, FLAGS, GNU_SWITCHES, Kind, OCCURS_CHECKS, REACTIONS, TYPES, UNKNOWN};
pub use values::{
    Changed, Setting, bytes_of, changed_flag, flag_values, is_standard, made_flag, remove_flag, restore_standard_flags,
};

/// Which Prolog a program is written for.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Dialect {
    /// ISO Prolog with SWI-Prolog's defaults.
    #[default]
    Swi,
    /// The same as SWI-Prolog has it with `--traditional`.
    Traditional,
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
            Dialect::Traditional => Operators::traditional(),
            Dialect::Iso => Operators::iso(),
            Dialect::Gnu => Operators::gnu(),
        }
    }

    /// What its lists are made of.
    pub fn lists(self) -> Lists {
        match self {
            Dialect::Swi => Lists::Reserved,
            Dialect::Traditional | Dialect::Iso | Dialect::Gnu => Lists::Traditional,
        }
    }

    /// The reading flags that a module starts with.
    pub fn syntax(self) -> Syntax {
        match self {
            Dialect::Swi => Syntax::default(),
            Dialect::Traditional => Syntax::traditional(),
            Dialect::Iso | Dialect::Gnu => Syntax::iso(),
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

/// What a unification does that would make a cyclic term.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum OccursCheck {
    /// Makes it.
    #[default]
    Off,
    /// Fails.
    Fail,
    /// Raises an error.
    Error,
}

/// What follows from an error or a warning that is shown.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum OnMessage {
    /// Nothing.
    Print,
    /// The program halts with status 1.
    Halt,
    /// The status is 1 when the program ends.
    Status,
}

/// The settings that last to the end of the file that makes them.
#[derive(Clone, Copy, Debug)]
pub struct FileSettings {
    /// The `optimise` flag.
    pub optimise: bool,
    /// `style_check(+singleton)`.
    pub warns_of_singletons: bool,
    /// `style_check(+discontiguous)`.
    pub warns_of_discontiguity: bool,
}

/// How floats are written.
#[derive(Clone, Copy, Debug)]
pub struct FloatFormat {
    /// Writes a float with so many digits.
    pub spell: fn(&Number, usize) -> Result<String, Error>,
    /// The number of digits.
    pub digits: usize,
}

impl FloatFormat {
    /// What the value of the flag or option must mean: none for the fewest digits that read back.
    pub fn expect(m: &mut Machine, value: Term) -> Fallible<Option<FloatFormat>> {
        match &*m.expect_text(value)? {
            "" | "~15|" => Ok(None),
            directive => {
                FloatFormat::parse(directive).map(Some).ok_or_else(|| m.not_implemented("float_format", value))
            }
        }
    }

    /// The meaning of a directive such as `~3f`, or C's `%.15g`.
    fn parse(directive: &str) -> Option<FloatFormat> {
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
    /// The settings of the file that is being loaded.
    pub file: FileSettings,
    /// The `on_error` flag.
    pub on_error: OnMessage,
    /// The `on_warning` flag.
    pub on_warning: OnMessage,
    /// The `protect_static_code` flag.
    pub protects_code: bool,
    /// The `table_space` flag, unless it follows the memory limit.
    pub table_space: Option<usize>,
    /// The `debug` flag: whether spy points count.
    pub debug: bool,
    /// The `float_format` flag, if it asks for other than the fewest digits that read back.
    pub float_format: Option<FloatFormat>,
    /// The `argv` flag: the user's arguments.
    pub argv: Vec<String>,
}

impl Flags {
    pub(crate) fn of(dialect: Dialect) -> Flags {
        Flags {
            dialect,
            file: FileSettings { optimise: false, warns_of_singletons: true, warns_of_discontiguity: true },
            on_error: OnMessage::Print,
            on_warning: OnMessage::Print,
            protects_code: false,
            table_space: None,
            debug: false,
            float_format: None,
            argv: Vec::new(),
        }
    }
}
