//! The operator table, and its initial contents in each dialect.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use Specifier::{Fx, Fy, Xf, Xfx, Xfy, Yf, Yfx};

/// Where an operator stands among its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fixity {
    /// Before its operand.
    Prefix,
    /// Between its operands.
    Infix,
    /// After its operand.
    Postfix,
}

/// An operator's position and associativity: a `y` operand may have the operator's priority, an `x` must have less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Specifier {
    /// Infix, not associative.
    Xfx,
    /// Infix, grouping to the right.
    Xfy,
    /// Infix, grouping to the left.
    Yfx,
    /// Prefix, repeatable.
    Fy,
    /// Prefix, not repeatable.
    Fx,
    /// Postfix, not repeatable.
    Xf,
    /// Postfix, repeatable.
    Yf,
}

impl Specifier {
    /// The specifier that `op/3` knows by this name.
    pub fn from_name(name: &str) -> Option<Self> {
        [Xfx, Xfy, Yfx, Fy, Fx, Xf, Yf].into_iter().find(|specifier| specifier.name() == name)
    }

    /// Its name in `op/3`.
    pub fn name(self) -> &'static str {
        match self {
            Xfx => "xfx",
            Xfy => "xfy",
            Yfx => "yfx",
            Fy => "fy",
            Fx => "fx",
            Xf => "xf",
            Yf => "yf",
        }
    }

    /// Where such an operator stands.
    pub fn fixity(self) -> Fixity {
        match self {
            Fy | Fx => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }
}

/// One definition of an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operator {
    /// From 1, which binds tightest, to 1200.
    pub priority: u16,
    /// Its position and associativity.
    pub specifier: Specifier,
}

impl Operator {
    /// The highest priority that the left operand may have.
    pub fn left_max(self) -> u16 {
        if matches!(self.specifier, Yfx | Yf) { self.priority } else { self.priority.saturating_sub(1) }
    }

    /// The highest priority that the right operand may have.
    pub fn right_max(self) -> u16 {
        if matches!(self.specifier, Xfy | Fy) { self.priority } else { self.priority.saturating_sub(1) }
    }
}

/// What one name means as an operator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Definitions {
    pub prefix: Option<Operator>,
    pub infix: Option<Operator>,
    pub postfix: Option<Operator>,
}

impl Definitions {
    fn set(&mut self, priority: u16, specifier: Specifier) {
        *self.slot(specifier.fixity()) = (priority > 0).then_some(Operator { priority, specifier });
    }

    fn slot(&mut self, fixity: Fixity) -> &mut Option<Operator> {
        match fixity {
            Fixity::Prefix => &mut self.prefix,
            Fixity::Infix => &mut self.infix,
            Fixity::Postfix => &mut self.postfix,
        }
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

/// A table of operators. It stores what it is given: the permission checks of `op/3` are the caller's.
#[derive(Clone, Debug)]
pub struct Operators {
    /// Copies share it until one of them changes.
    by_name: Arc<FxHashMap<Cow<'static, str>, Definitions>>,
    bytes: usize,
}

impl Operators {
    /// No operators at all.
    pub fn empty() -> Self {
        Self { by_name: Arc::default(), bytes: 0 }
    }

    /// The operators of the standard and its corrigenda.
    pub fn iso() -> Self {
        Self::from_tables(&[ISO])
    }

    /// SWI-Prolog's operators.
    pub fn swi() -> Self {
        Self::from_tables(&[ISO, COMMON, SWI, DICTS])
    }

    /// SWI-Prolog's operators with `--traditional`.
    pub fn traditional() -> Self {
        Self::from_tables(&[ISO, COMMON, SWI])
    }

    /// GNU Prolog's operators, with those of its finite-domain solver.
    pub fn gnu() -> Self {
        Self::from_tables(&[ISO, COMMON, GNU])
    }

    fn from_tables(tables: &[Table]) -> Self {
        let rows = || tables.iter().copied().flatten();
        let mut by_name: FxHashMap<_, Definitions> = FxHashMap::default();
        by_name.reserve(rows().map(|(_, _, names)| names.len()).sum());
        for &(priority, specifier, names) in rows() {
            for &name in names {
                by_name.entry(Cow::Borrowed(name)).or_default().set(priority, specifier);
            }
        }
        Self { by_name: Arc::new(by_name), bytes: 0 }
    }

    /// Replaces the definition of `name` that has the specifier's fixity. Priority 0 removes it.
    pub fn set(&mut self, priority: u16, specifier: Specifier, name: &str) {
        if !self.by_name.contains_key(name) {
            self.bytes += 2 * size_of::<(Cow<'static, str>, Definitions)>() + name.len();
        }
        Arc::make_mut(&mut self.by_name).entry(Cow::Owned(name.to_owned())).or_default().set(priority, specifier);
    }

    /// Roughly the bytes that [`Operators::set`] has added.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Becomes a copy of `earlier`, at no cost if it still is one.
    #[inline]
    pub fn restore(&mut self, earlier: &Operators) {
        if !Arc::ptr_eq(&self.by_name, &earlier.by_name) {
            self.clone_from(earlier);
        }
    }

    pub(crate) fn definitions(&self, name: &str) -> Definitions {
        self.by_name.get(name).copied().unwrap_or_default()
    }

    /// The definition of `name` as a prefix operator.
    pub fn prefix(&self, name: &str) -> Option<Operator> {
        self.definitions(name).prefix
    }

    /// The definition of `name` as an infix operator.
    pub fn infix(&self, name: &str) -> Option<Operator> {
        self.definitions(name).infix
    }

    /// The definition of `name` as a postfix operator.
    pub fn postfix(&self, name: &str) -> Option<Operator> {
        self.definitions(name).postfix
    }

    /// Whether `name` is an operator of any kind.
    pub fn is_operator(&self, name: &str) -> bool {
        !self.definitions(name).is_empty()
    }

    /// Every definition, in an order that is arbitrary but the same in every run.
    pub fn iter(&self) -> impl Iterator<Item = (&str, Operator)> {
        self.by_name.iter().flat_map(|(name, &Definitions { prefix, infix, postfix })| {
            [prefix, infix, postfix].into_iter().flatten().map(move |operator| (name.as_ref(), operator))
        })
    }
}

type Table = &'static [(u16, Specifier, &'static [&'static str])];

const ISO: Table = &[
    (1200, Xfx, &[":-", "-->"]),
    (1200, Fx, &[":-", "?-"]),
    (1100, Xfy, &[";"]),
    (1050, Xfy, &["->"]),
    (1000, Xfy, &[","]),
    (900, Fy, &["\\+"]),
    (700, Xfx, &["=", "\\=", "==", "\\==", "@<", "@=<", "@>", "@>=", "=.."]),
    (700, Xfx, &["is", "=:=", "=\\=", "<", "=<", ">", ">="]),
    (600, Xfy, &[":"]),
    (500, Yfx, &["+", "-", "/\\", "\\/"]),
    (400, Yfx, &["*", "/", "//", "rem", "mod", "div", "<<", ">>"]),
    (200, Xfx, &["**"]),
    (200, Xfy, &["^"]),
    (200, Fy, &["-", "+", "\\"]),
];

/// What SWI-Prolog and GNU Prolog both add.
const COMMON: Table = &[(1105, Xfy, &["|"]), (1050, Xfy, &["*->"])];

const SWI: Table = &[
    (1200, Xfx, &["=>"]),
    (1150, Fx, &["discontiguous", "dynamic", "initialization", "meta_predicate", "module_transparent", "multifile"]),
    (1150, Fx, &["public", "table", "thread_initialization", "thread_local", "volatile"]),
    (800, Xfx, &[":="]),
    (700, Xfx, &["=@=", "\\=@=", "as", ":<", ">:<"]),
    (400, Yfx, &["rdiv", "xor"]),
    (1, Fx, &["$"]),
];

/// The operator of functional notation on dicts.
const DICTS: Table = &[(100, Yfx, &["."])];

const GNU: Table = &[
    (750, Xfy, &["#<=>", "#\\<=>"]),
    (740, Xfy, &["#==>", "#\\==>"]),
    (730, Xfy, &["##"]),
    (730, Yfx, &["#\\/", "#\\\\/"]),
    (720, Yfx, &["#/\\", "#\\/\\"]),
    (710, Fy, &["#\\"]),
    (700, Xfx, &["#=", "#\\=", "#<", "#=<", "#>", "#>=", "#=#", "#\\=#", "#<#", "#=<#", "#>#", "#>=#"]),
];
