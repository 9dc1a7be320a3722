//! The flags that change how text is read.

/// What a piece of quoted text stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoted {
    /// A list of character codes.
    Codes,
    /// A list of one-character atoms.
    Chars,
    /// An atom.
    Atom,
    /// A string.
    String,
}

/// The reading flags. The default is SWI-Prolog's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Syntax {
    /// The meaning of `"text"`.
    pub double_quotes: Quoted,
    /// The meaning of `` `text` ``. There is none if a back quote is a symbol character.
    pub back_quotes: Option<Quoted>,
    /// Whether to refuse SWI-Prolog's extensions, and follow the standard where the two disagree.
    pub iso: bool,
    /// Whether a backslash in quoted text starts an escape sequence.
    pub character_escapes: bool,
    /// Whether only a name that starts with an underscore is a variable.
    pub var_prefix: bool,
    /// Whether `Name(` starts a compound term even if `Name` is spelt like a variable.
    pub variable_functors: bool,
    /// Whether `Tag{...}` is a dict.
    pub dicts: bool,
    /// Whether `1/3` is a rational number, as `1r3` is.
    pub natural_rationals: bool,
}

impl Syntax {
    /// The syntax of SWI-Prolog with `--traditional`.
    pub fn traditional() -> Self {
        Self { double_quotes: Quoted::Codes, back_quotes: None, ..Self::default() }
    }

    /// Strict ISO syntax, in which `"text"` is a list of codes.
    pub fn iso() -> Self {
        Self { double_quotes: Quoted::Codes, iso: true, dicts: false, ..Self::default() }
    }
}

impl Default for Syntax {
    fn default() -> Self {
        Self {
            double_quotes: Quoted::String,
            back_quotes: Some(Quoted::Codes),
            iso: false,
            character_escapes: true,
            var_prefix: false,
            variable_functors: false,
            dicts: true,
            natural_rationals: false,
        }
    }
}
