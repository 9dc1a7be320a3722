//! Terms that belong to Rust code, and to no engine.
//!
//! A term may be a million deep, so dropping, comparing and hashing one use no recursion.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ferrolog_runtime::Atom as ReservedName;
use ferrolog_runtime::write::{WriteOptions, lettered_variables, term_text};

use crate::lease::Lease;
use crate::transfer::{Reader, Writer};
use crate::{BigInt, Blob, Dict, Error, Rational, ToTerm};

/// Any Prolog term. A list is made of `'[|]'/2` and [`Term::Nil`].
///
/// Equality is Prolog's `==`, and a term displays as `writeq/1` writes it. One whose shared parts would make that text
/// too large for memory is cut short.
///
/// ```
/// use ferrolog::{Term, ToTerm};
///
/// let term = Term::compound("path", [Term::atom("New York"), [1, 2].to_term()]);
/// assert_eq!(term.to_string(), "path('New York',[1,2])");
/// assert_eq!(term, "path('New York', [1, 2])".parse()?);
/// # Ok::<(), ferrolog::Error>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub enum Term {
    /// An unbound variable.
    Variable(Variable),
    /// An atom.
    Atom(Atom),
    /// The empty list, which differs from the atom `'[]'`.
    Nil,
    /// A handle on something inside an engine.
    Blob(Blob),
    /// An integer that fits 64 bits.
    Int(i64),
    /// A larger integer.
    BigInt(BigInt),
    /// A rational number that is not an integer, such as `1r3`.
    Rational(Box<Rational>),
    /// A float.
    Float(f64),
    /// A string.
    String(String),
    /// A compound term.
    Compound(Compound),
    /// A dict.
    Dict(Dict),
}

/// The identity of a variable. Its occurrences within one call, or within one answer, are the same variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Variable(u64);

/// Text that is an atom in Prolog, where a `String` is a string.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Atom(pub(crate) Arc<str>);

/// A name with arguments, which clones share. `f()` is a compound that has none.
#[derive(Clone)]
pub struct Compound(Arc<Parts>);

struct Parts {
    name: Atom,
    /// The reserved symbol that is spelt like `name`, if that is the real name, as in `[](a)`.
    reserved: Option<ReservedName>,
    arguments: Box<[Term]>,
}

pub(crate) const NIL: &str = "[]";
pub(crate) const CONS: &str = "[|]";

impl Term {
    /// A variable that differs from every other.
    pub fn variable() -> Term {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Term::Variable(Variable(COUNT.fetch_add(1, Ordering::Relaxed)))
    }

    /// An atom.
    pub fn atom(name: impl Into<Atom>) -> Term {
        Term::Atom(name.into())
    }

    /// `name(arguments...)`, or an atom if there are no arguments.
    pub fn compound(name: impl Into<Atom>, arguments: impl IntoIterator<Item = Term>) -> Term {
        let (name, arguments): (Atom, Box<[Term]>) = (name.into(), arguments.into_iter().collect());
        if arguments.is_empty() { Term::Atom(name) } else { Term::Compound(Compound::new(name, None, arguments)) }
    }

    /// `name()`, a compound without arguments.
    pub fn empty_compound(name: impl Into<Atom>) -> Term {
        Term::Compound(Compound::new(name.into(), None, Box::default()))
    }

    /// A proper list.
    pub fn list(items: impl IntoIterator<Item = impl ToTerm>) -> Term {
        let (items, cons): (Vec<Term>, Atom) = (items.into_iter().map(|item| item.to_term()).collect(), CONS.into());
        items.into_iter().rfold(Term::Nil, |tail, head| Term::compound(cons.clone(), [head, tail]))
    }

    /// The name and the arguments of a compound term, an atom or the empty list, whose name is `[]`.
    ///
    /// ```
    /// # use ferrolog::Term;
    /// let term: Term = "1 + x".parse()?;
    /// assert!(matches!(term.parts(), Some(("+", [Term::Int(1), _]))));
    /// # Ok::<(), ferrolog::Error>(())
    /// ```
    pub fn parts(&self) -> Option<(&str, &[Term])> {
        match self {
            Term::Atom(name) => Some((name, &[])),
            Term::Nil => Some((NIL, &[])),
            Term::Compound(compound) => Some((compound.name(), compound.arguments())),
            _ => None,
        }
    }

    /// The elements, if this is a proper list.
    pub fn items(&self) -> Option<Vec<&Term>> {
        let (mut items, mut rest) = (Vec::new(), self);
        while let (CONS, [head, tail]) = rest.parts()? {
            items.push(head);
            rest = tail;
        }
        matches!(rest, Term::Nil).then_some(items)
    }

    /// Its subterms without their arguments, in prefix order.
    fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            Some(match waiting.pop()? {
                Term::Variable(variable) => Symbol::Variable(*variable),
                Term::Atom(name) => Symbol::Atom(name),
                Term::Nil => Symbol::Nil,
                Term::Blob(blob) => Symbol::Blob(blob),
                Term::Int(value) => Symbol::Int(*value),
                Term::BigInt(value) => Symbol::integer(value),
                Term::Rational(value) if value.is_integer() => Symbol::integer(value.numerator()),
                Term::Rational(value) => Symbol::Rational(value),
                Term::Float(value) => Symbol::Float(if value.is_nan() { f64::NAN } else { *value }.to_bits()),
                Term::String(text) => Symbol::String(text),
                Term::Compound(compound) | Term::Dict(Dict(compound)) => {
                    waiting.extend(compound.arguments().iter().rev());
                    Symbol::Functor(compound.name(), compound.reserved_name(), compound.arguments().len())
                }
            })
        })
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Symbol<'a> {
    Variable(Variable),
    Atom(&'a str),
    Nil,
    Blob(&'a Blob),
    Functor(&'a str, Option<ReservedName>, usize),
    Int(i64),
    BigInt(&'a BigInt),
    Rational(&'a Rational),
    Float(u64),
    String(&'a str),
}

impl Symbol<'_> {
    fn integer(value: &BigInt) -> Symbol<'_> {
        i64::try_from(value).map_or(Symbol::BigInt(value), Symbol::Int)
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        self.symbols().eq(other.symbols())
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.symbols().for_each(|symbol| symbol.hash(state));
    }
}

impl Term {
    /// Its text, with its variables lettered. With a `depth` other than zero, a large term is cut short. So is any
    /// that shares so many parts that its whole text would not fit in memory.
    pub(crate) fn text(&self, depth: usize) -> String {
        let written = Lease::plain().and_then(|mut lease| {
            let m = lease.begin()?;
            let term = Writer::for_display(m).term(self)?;
            let depth = match depth {
                0 if m.fits_as_tree(term) => 0,
                0 => self.affordable_depth(usize::MAX),
                depth => self.affordable_depth(depth),
            };
            let (variable_names, writeq) = (lettered_variables(m, term), WriteOptions::writeq());
            Ok(term_text(m, term, &WriteOptions { variable_names, max_depth: depth, ..writeq }))
        });
        written.unwrap_or_else(|_| "...".to_owned())
    }

    /// The greatest depth, up to `most`, down to which it has few enough subterms to show.
    fn affordable_depth(&self, most: usize) -> usize {
        const SHOWN: usize = 1 << 12;
        fn arguments(term: &Term) -> &[Term] {
            match term {
                Term::Compound(compound) | Term::Dict(Dict(compound)) => compound.arguments(),
                _ => &[],
            }
        }
        let (mut level, mut count) = (vec![self], 1);
        for depth in 1..most {
            count += level.iter().map(|term| arguments(term).len()).sum::<usize>();
            if count > SHOWN {
                return depth;
            }
            level = level.into_iter().flat_map(arguments).collect();
            if level.is_empty() {
                break;
            }
        }
        most
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text(0))
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Reads one term, with the standard operators. The end dot is optional.
impl FromStr for Term {
    type Err = Error;

    fn from_str(text: &str) -> Result<Term, Error> {
        let mut lease = Lease::plain()?;
        let m = lease.begin()?;
        let (term, _) = Writer::new(m).parse(text)?;
        Reader::new(m).term(term)
    }
}

impl Compound {
    pub(crate) fn new(name: Atom, reserved: Option<ReservedName>, arguments: Box<[Term]>) -> Compound {
        Compound(Arc::new(Parts { name, reserved, arguments }))
    }

    /// Its name if that is a reserved symbol, which is the same in every machine.
    pub(crate) fn reserved_name(&self) -> Option<ReservedName> {
        self.0.reserved
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its arguments.
    pub fn arguments(&self) -> &[Term] {
        &self.0.arguments
    }

    /// What tells it from other compounds, if it may occur more than once in a term.
    pub(crate) fn shared_identity(&self) -> Option<usize> {
        (Arc::strong_count(&self.0) > 1).then(|| Arc::as_ptr(&self.0).addr())
    }
}

impl fmt::Debug for Compound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Term::Compound(self.clone()).fmt(f)
    }
}

impl Parts {
    /// Gives up its arguments, and returns those of their parts that nothing else holds.
    fn release(&mut self) -> impl Iterator<Item = Parts> + use<> {
        std::mem::take(&mut self.arguments).into_iter().filter_map(|argument| match argument {
            Term::Compound(Compound(parts)) | Term::Dict(Dict(Compound(parts))) => Arc::into_inner(parts),
            _ => None,
        })
    }
}

impl Drop for Parts {
    fn drop(&mut self) {
        let mut orphans: Vec<Parts> = self.release().collect();
        while let Some(mut orphan) = orphans.pop() {
            orphans.extend(orphan.release());
        }
    }
}

impl From<&str> for Atom {
    fn from(name: &str) -> Atom {
        Atom(name.into())
    }
}

impl From<String> for Atom {
    fn from(name: String) -> Atom {
        Atom(name.into())
    }
}

impl Deref for Atom {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<str> for Atom {
    fn as_ref(&self) -> &str {
        self
    }
}

impl PartialEq<&str> for Atom {
    fn eq(&self, other: &&str) -> bool {
        **self == **other
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}
