//! Dicts that belong to Rust code.

use std::fmt;

use ferrolog_runtime::term::names;

use crate::{Compound, Error, FromTerm, Term, ToTerm};

/// `Tag{Key: Value, ...}`, which [`Term::dict`] makes. Clones share the entries.
#[derive(Clone)]
pub struct Dict(
    /// The tag and then each value and its key, as on the heap.
    pub(crate) Compound,
);

/// A key, ordered as Prolog orders it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Int(i64),
    Nil,
    Name(&'a str),
}

impl Key<'_> {
    fn of(term: &Term) -> Option<Key<'_>> {
        match term {
            Term::Int(value) => ferrolog_runtime::Term::small_int(*value).map(|_| Key::Int(*value)),
            Term::String(text) => Some(Key::Name(text)),
            Term::Nil => Some(Key::Nil),
            Term::Atom(name) => Some(Key::Name(name)),
            _ => None,
        }
    }
}

impl Term {
    /// A dict. Its keys must differ, and each must be an integer of at most 61 bits, or text, which becomes an atom.
    ///
    /// ```
    /// # use ferrolog::Term;
    /// let point = Term::dict(Term::atom("point"), [("y", 2), ("x", 1)])?;
    /// assert_eq!(point.to_string(), "point{x:1,y:2}");
    /// assert!(matches!(&point, Term::Dict(dict) if dict.get("y") == Some(&Term::Int(2))));
    /// # Ok::<(), ferrolog::Error>(())
    /// ```
    pub fn dict(tag: Term, entries: impl IntoIterator<Item = (impl ToTerm, impl ToTerm)>) -> Result<Term, Error> {
        let mut pairs = Vec::new();
        for (key, value) in entries {
            let key = match key.to_term() {
                Term::String(name) => Term::atom(name),
                key if Key::of(&key).is_some() => key,
                other => return Err(Error::mismatch("key", &other)),
            };
            pairs.push([value.to_term(), key]);
        }
        pairs.sort_by(|[_, a], [_, b]| Key::of(a).cmp(&Key::of(b)));
        if let Some([[_, key], _]) = pairs.array_windows().find(|[[_, a], [_, b]]| a == b) {
            return Err(Error::mismatch("distinct key", key));
        }
        let parts = [tag].into_iter().chain(pairs.into_iter().flatten()).collect();
        Ok(Term::Dict(Dict(Compound::new("dict".into(), Some(names::DICT), parts))))
    }
}

impl Dict {
    fn pairs(&self) -> &[[Term; 2]] {
        self.0.arguments()[1..].as_chunks().0
    }

    /// Its tag, which is usually an atom or a variable.
    pub fn tag(&self) -> &Term {
        &self.0.arguments()[0]
    }

    /// The value of a key. Text stands for an atom.
    pub fn get(&self, key: impl ToTerm) -> Option<&Term> {
        self.value(&Key::of(&key.to_term())?)
    }

    fn value(&self, key: &Key<'_>) -> Option<&Term> {
        let entry = self.pairs().binary_search_by(|[_, own]| Key::of(own).as_ref().cmp(&Some(key))).ok()?;
        Some(&self.pairs()[entry][0])
    }

    /// Each key with its value, in the standard order of the keys.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&Term, &Term)> + ExactSizeIterator {
        self.pairs().iter().map(|[value, key]| (key, value))
    }

    /// Whether its tag is the atom `name`.
    #[doc(hidden)]
    pub fn has_tag(&self, name: &str) -> bool {
        matches!(self.tag(), Term::Atom(tag) if *tag == name)
    }

    /// A field of a derived [`FromTerm`].
    #[doc(hidden)]
    pub fn field<T: FromTerm>(&self, name: &'static str) -> Result<T, Error> {
        let missing = || Error::other(format!("the dict {self:?} has no key `{name}`"));
        T::from_entry(self.value(&Key::Name(name))).unwrap_or_else(|| Err(missing()))
    }
}

/// What the value of a dict holds as an `Option`. It need not be wrapped in `some/1`, as JSON's values are not.
pub(crate) fn optional(value: &Term) -> Option<&Term> {
    match value.parts() {
        Some(("none" | "null", [])) => None,
        Some(("some", [inner])) => Some(inner),
        _ => Some(value),
    }
}

impl fmt::Debug for Dict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Term::Dict(self.clone()).fmt(f)
    }
}
