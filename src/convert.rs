//! Rust values as terms, and back.

use crate::{Atom, BigInt, Blob, Error, Rational, Term};

/// The Rust stack that must be left for one more level of a derived conversion.
const STACK_RESERVE: usize = 48 << 10;

/// A value that Prolog can be given.
///
/// | Rust | Prolog |
/// | --- | --- |
/// | integers, [`BigInt`], `f32`, `f64` | numbers |
/// | `bool` | `true`, `false` |
/// | `char`, [`Atom`] | atoms |
/// | `str`, `String` | strings |
/// | [`Blob`] | streams, tries and clause references |
/// | slices, arrays, `Vec`, `VecDeque`, `HashSet`, `BTreeSet` | lists |
/// | `HashMap`, `BTreeMap` | lists of `Key-Value` |
/// | `&`, `Box`, `Rc`, `Arc`, `Cow` | what they hold |
/// | `Option` | `none`, `some(X)` |
/// | `()`, `(A, B)`, `(A, B, C)` and so on | `[]`, `A-B`, `A-B-C` |
/// | a struct or an enum with the [derive](macro@crate::ToTerm) | compound terms and atoms |
pub trait ToTerm {
    /// The term.
    fn to_term(&self) -> Term;

    /// How many output arguments it fills as the result of a closure.
    #[doc(hidden)]
    fn output_count() -> usize
    where
        Self: Sized,
    {
        1
    }

    /// Those arguments.
    #[doc(hidden)]
    fn to_outputs(&self) -> Vec<Term> {
        vec![self.to_term()]
    }
}

/// A value that can be read from a term, as in the table of [`ToTerm`].
///
/// A `String` is read from an atom too, and a map or a struct from a [`Dict`](crate::Dict). No number is ever rounded or wrapped.
pub trait FromTerm: Sized {
    /// The value, or else an [`Error::mismatch`].
    fn from_term(term: &Term) -> Result<Self, Error>;

    /// The value of a field whose key in a dict has `value`, unless it cannot do without one.
    #[doc(hidden)]
    fn from_entry(value: Option<&Term>) -> Option<Result<Self, Error>> {
        value.map(Self::from_term)
    }
}

/// The name and arguments of a term, for a derived [`FromTerm`], which may be about to call itself.
pub fn parts_within_stack(term: &Term) -> Result<Option<(&str, &[Term])>, Error> {
    if ferrolog_runtime::platform::stack::stack_room() < STACK_RESERVE {
        return Err(Error::standard("resource_error", "rust_stack", "a term is too deep for this thread's stack"));
    }
    Ok(term.parts())
}

/// Does one level of a derived [`ToTerm`], on a new stretch of stack if this one is nearly used up.
#[inline]
pub fn with_stack<T>(convert: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_RESERVE, 32 * STACK_RESERVE, convert)
}

impl ToTerm for Term {
    fn to_term(&self) -> Term {
        self.clone()
    }
}

impl FromTerm for Term {
    fn from_term(term: &Term) -> Result<Term, Error> {
        Ok(term.clone())
    }
}

macro_rules! integers {
    ($($integer:ident)*) => {$(
        impl ToTerm for $integer {
            fn to_term(&self) -> Term {
                i64::try_from(*self).map_or_else(|_| Term::BigInt((*self).into()), Term::Int)
            }
        }

        impl FromTerm for $integer {
            fn from_term(term: &Term) -> Result<$integer, Error> {
                let value = match *term {
                    Term::Int(small) => small.try_into().ok(),
                    _ => BigInt::from_term(term)?.try_into().ok(),
                };
                value.ok_or_else(|| Error::mismatch(stringify!($integer), term))
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

impl ToTerm for BigInt {
    fn to_term(&self) -> Term {
        i64::try_from(self).map_or_else(|_| Term::BigInt(self.clone()), Term::Int)
    }
}

impl FromTerm for BigInt {
    fn from_term(term: &Term) -> Result<BigInt, Error> {
        match term {
            Term::Int(value) => Ok((*value).into()),
            Term::BigInt(value) => Ok(value.clone()),
            _ => Err(Error::mismatch("integer", term)),
        }
    }
}

impl ToTerm for Rational {
    fn to_term(&self) -> Term {
        if self.is_integer() { self.numerator().to_term() } else { Term::Rational(Box::new(self.clone())) }
    }
}

/// An integer will do, since `1r2 * 2` is `1`.
impl FromTerm for Rational {
    fn from_term(term: &Term) -> Result<Rational, Error> {
        match term {
            Term::Rational(value) => Ok((**value).clone()),
            _ => BigInt::from_term(term).map(Rational::from).or(Err(Error::mismatch("rational", term))),
        }
    }
}

impl ToTerm for f64 {
    fn to_term(&self) -> Term {
        Term::Float(*self)
    }
}

/// An integer will do if a float is exactly equal to it, since `4 / 2` is `2`.
impl FromTerm for f64 {
    fn from_term(term: &Term) -> Result<f64, Error> {
        if let Term::Float(value) = *term {
            return Ok(value);
        }
        let exact = |integer: BigInt| {
            let nearest = integer.to_f64().value();
            (BigInt::try_from(nearest) == Ok(integer)).then_some(nearest)
        };
        BigInt::from_term(term).ok().and_then(exact).ok_or_else(|| Error::mismatch("float", term))
    }
}

impl ToTerm for f32 {
    fn to_term(&self) -> Term {
        Term::Float((*self).into())
    }
}

impl FromTerm for f32 {
    fn from_term(term: &Term) -> Result<f32, Error> {
        let wide = f64::from_term(term)?;
        let is_exact = f64::from(wide as f32) == wide || wide.is_nan();
        if is_exact { Ok(wide as f32) } else { Err(Error::mismatch("f32", term)) }
    }
}

impl ToTerm for bool {
    fn to_term(&self) -> Term {
        Term::atom(if *self { "true" } else { "false" })
    }
}

impl FromTerm for bool {
    fn from_term(term: &Term) -> Result<bool, Error> {
        match term.parts() {
            Some((name @ ("true" | "false"), [])) => Ok(name == "true"),
            _ => Err(Error::mismatch("bool", term)),
        }
    }
}

impl ToTerm for char {
    fn to_term(&self) -> Term {
        Term::atom(self.to_string())
    }
}

impl FromTerm for char {
    fn from_term(term: &Term) -> Result<char, Error> {
        let name = Atom::from_term(term).ok();
        name.and_then(|name| name.parse().ok()).ok_or_else(|| Error::mismatch("character", term))
    }
}

impl ToTerm for Atom {
    fn to_term(&self) -> Term {
        Term::Atom(self.clone())
    }
}

impl FromTerm for Atom {
    fn from_term(term: &Term) -> Result<Atom, Error> {
        if let Term::Atom(name) = term { Ok(name.clone()) } else { Err(Error::mismatch("atom", term)) }
    }
}

impl ToTerm for Blob {
    fn to_term(&self) -> Term {
        Term::Blob(self.clone())
    }
}

impl FromTerm for Blob {
    fn from_term(term: &Term) -> Result<Blob, Error> {
        if let Term::Blob(blob) = term { Ok(blob.clone()) } else { Err(Error::mismatch("blob", term)) }
    }
}

impl ToTerm for str {
    fn to_term(&self) -> Term {
        Term::String(self.to_owned())
    }
}

impl ToTerm for String {
    fn to_term(&self) -> Term {
        self.as_str().to_term()
    }
}

impl FromTerm for String {
    fn from_term(term: &Term) -> Result<String, Error> {
        match term {
            Term::String(text) => Ok(text.clone()),
            Term::Atom(name) => Ok(name.to_string()),
            _ => Err(Error::mismatch("string", term)),
        }
    }
}

impl<T: ToTerm> ToTerm for Option<T> {
    fn to_term(&self) -> Term {
        self.as_ref().map_or_else(|| Term::atom("none"), |value| Term::compound("some", [value.to_term()]))
    }
}

impl<T: FromTerm> FromTerm for Option<T> {
    fn from_term(term: &Term) -> Result<Option<T>, Error> {
        match term.parts() {
            Some(("none", [])) => Ok(None),
            Some(("some", [value])) => T::from_term(value).map(Some),
            _ => Err(Error::mismatch("option", term)),
        }
    }

    fn from_entry(value: Option<&Term>) -> Option<Result<Self, Error>> {
        Some(value.and_then(crate::dict::optional).map(T::from_term).transpose())
    }
}

/// The `N` operands of `A-B-...`.
fn operands<const N: usize>(mut term: &Term) -> Result<[&Term; N], Error> {
    let mut operands = [term; N];
    for position in (1..N).rev() {
        let Some(("-", [left, right])) = term.parts() else { return Err(Error::mismatch("pair", term)) };
        (term, operands[0], operands[position]) = (left, left, right);
    }
    Ok(operands)
}

macro_rules! tuples {
    ($($count:literal: ($($part:ident $position:tt),*);)*) => {$(
        impl<$($part: ToTerm),*> ToTerm for ($($part,)*) {
            fn to_term(&self) -> Term {
                let joined = self.to_outputs().into_iter().reduce(|left, right| Term::compound("-", [left, right]));
                joined.unwrap_or(Term::Nil)
            }

            fn output_count() -> usize {
                $count
            }

            fn to_outputs(&self) -> Vec<Term> {
                vec![$(self.$position.to_term()),*]
            }
        }

        tuples!(@from $count $($part $position)*);
    )*};
    (@from $count:literal) => {};
    (@from $count:literal $($part:ident $position:tt)+) => {
        impl<$($part: FromTerm),*> FromTerm for ($($part,)*) {
            fn from_term(term: &Term) -> Result<Self, Error> {
                let operands = operands::<$count>(term)?;
                Ok(($($part::from_term(operands[$position])?,)*))
            }
        }
    };
}

tuples! {
    0: ();
    2: (A 0, B 1);
    3: (A 0, B 1, C 2);
    4: (A 0, B 1, C 2, D 3);
    5: (A 0, B 1, C 2, D 3, E 4);
    6: (A 0, B 1, C 2, D 3, E 4, F 5);
}
