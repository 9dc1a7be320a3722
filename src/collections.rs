//! The standard collections and pointers as terms, and back.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;

use crate::{Error, FromTerm, Term, ToTerm};

impl<T: ToTerm + ?Sized> ToTerm for &T {
    fn to_term(&self) -> Term {
        (**self).to_term()
    }
}

impl<T: ToTerm + ToOwned + ?Sized> ToTerm for Cow<'_, T> {
    fn to_term(&self) -> Term {
        (**self).to_term()
    }
}

impl<T: ToOwned<Owned: FromTerm> + ?Sized> FromTerm for Cow<'_, T> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        T::Owned::from_term(term).map(Cow::Owned)
    }
}

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        impl<T: ToTerm + ?Sized> ToTerm for $pointer<T> {
            fn to_term(&self) -> Term {
                (**self).to_term()
            }
        }

        impl<T: FromTerm> FromTerm for $pointer<T> {
            fn from_term(term: &Term) -> Result<Self, Error> {
                T::from_term(term).map($pointer::new)
            }
        }

        impl<T: FromTerm> FromTerm for $pointer<[T]> {
            fn from_term(term: &Term) -> Result<Self, Error> {
                items(term)
            }
        }

        impl FromTerm for $pointer<str> {
            fn from_term(term: &Term) -> Result<Self, Error> {
                String::from_term(term).map(Self::from)
            }
        }
    )*};
}

pointers!(Box Rc Arc);

/// The elements of a list.
fn items<T: FromTerm, C: FromIterator<T>>(term: &Term) -> Result<C, Error> {
    term.items().ok_or_else(|| Error::mismatch("list", term))?.into_iter().map(T::from_term).collect()
}

/// The entries of a dict or the pairs of a list, in which no key may come twice, since one of its values would be lost.
fn entries<K: FromTerm, V: FromTerm, M: FromIterator<(K, V)>>(term: &Term, len: fn(&M) -> usize) -> Result<M, Error> {
    let pairs: Vec<(K, V)> = match term {
        Term::Dict(dict) => dict
            .entries()
            .map(|(key, value)| Ok((K::from_term(key)?, V::from_term(value)?)))
            .collect::<Result<_, Error>>()?,
        _ => items(term)?,
    };
    let (count, map) = (pairs.len(), M::from_iter(pairs));
    if len(&map) == count { Ok(map) } else { Err(Error::mismatch("map", term)) }
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty;)*) => {$(
        impl<$($generics)*> ToTerm for $list {
            fn to_term(&self) -> Term {
                Term::list(self)
            }
        }
    )*};
}

lists! {
    [T: ToTerm] [T];
    [T: ToTerm, const N: usize] [T; N];
    [T: ToTerm] Vec<T>;
    [T: ToTerm] VecDeque<T>;
    [T: ToTerm] BTreeSet<T>;
    [T: ToTerm, S] HashSet<T, S>;
    [K: ToTerm, V: ToTerm] BTreeMap<K, V>;
    [K: ToTerm, V: ToTerm, S] HashMap<K, V, S>;
}

impl<T: FromTerm, const N: usize> FromTerm for [T; N] {
    fn from_term(term: &Term) -> Result<Self, Error> {
        Vec::from_term(term)?.try_into().map_err(|_| Error::mismatch("array", term))
    }
}

impl<T: FromTerm> FromTerm for Vec<T> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        items(term)
    }
}

impl<T: FromTerm> FromTerm for VecDeque<T> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        items(term)
    }
}

impl<T: FromTerm + Ord> FromTerm for BTreeSet<T> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        items(term)
    }
}

impl<T: FromTerm + Eq + Hash, S: BuildHasher + Default> FromTerm for HashSet<T, S> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        items(term)
    }
}

impl<K: FromTerm + Ord, V: FromTerm> FromTerm for BTreeMap<K, V> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        entries(term, Self::len)
    }
}

impl<K: FromTerm + Eq + Hash, V: FromTerm, S: BuildHasher + Default> FromTerm for HashMap<K, V, S> {
    fn from_term(term: &Term) -> Result<Self, Error> {
        entries(term, Self::len)
    }
}
