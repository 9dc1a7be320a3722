//! Dicts: `Tag{Key: Value, ...}` is the compound `dict(Tag, Value, Key, ...)`, whose name is a reserved symbol.
//!
//! A key is an atom or a small integer, so it is one word. The keys are distinct and in the standard order, which
//! depends on no atom's index. So equal dicts are equal compounds in every engine and in an image, and unification,
//! comparison and copying need not know of them.

use crate::error::Fallible;
use crate::heap::Heap;
use crate::names;
use crate::term::{Compound, Term};

/// Up to this many keys, comparing each word is faster than a binary search, which has to compare names.
const SHORT: usize = 32;

/// A dict on the heap. Its entries are counted from zero, and all that it gives is dereferenced.
#[derive(Clone, Copy, Debug)]
pub struct Dict(Compound);

impl Term {
    /// The dict, if this is one.
    #[inline(always)]
    pub fn as_dict(self) -> Option<Dict> {
        self.as_compound().filter(|it| it.name() == names::DICT && it.arity() % 2 == 1).map(Dict)
    }

    /// Whether a dict can have this as a key.
    #[inline(always)]
    pub const fn is_dict_key(self) -> bool {
        self.is_atom() || self.is_small_int()
    }
}

impl Dict {
    /// The tag.
    pub fn tag(self) -> Term {
        self.0.arg(0)
    }

    /// The number of entries.
    #[inline(always)]
    pub fn size(self) -> usize {
        self.0.arity() / 2
    }

    /// The key of an entry.
    #[inline(always)]
    pub fn key(self, entry: usize) -> Term {
        self.0.arg(2 * entry + 2)
    }

    /// The value of an entry.
    #[inline(always)]
    pub fn value(self, entry: usize) -> Term {
        self.0.arg(2 * entry + 1)
    }

    /// The compound and the index of the argument that hold the value of an entry.
    pub fn place(self, entry: usize) -> (Compound, usize) {
        (self.0, 2 * entry + 1)
    }

    /// Each key with its value, in the standard order of the keys.
    pub fn entries(self) -> impl DoubleEndedIterator<Item = (Term, Term)> + ExactSizeIterator + Clone {
        (0..self.size()).map(move |entry| (self.key(entry), self.value(entry)))
    }
}

impl Heap {
    /// The dict with these keys and values, which may come in any order. A bad or repeated key is an error.
    pub fn dict(&mut self, tag: Term, mut entries: Vec<(Term, Term)>) -> Fallible<Term> {
        for (key, _) in &mut entries {
            *key = self.expect_dict_key(*key)?;
        }
        entries.sort_by(|a, b| self.compare(a.0, b.0));
        match entries.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(self.error("duplicate_key", &[], &[pair[0].0])),
            None => self.ordered_dict(tag, entries.len(), |entry| entries[entry]),
        }
    }

    /// The dict of `size` entries, each of which `entry` gives. Their keys must be valid and strictly ascending.
    #[inline]
    pub fn ordered_dict(&mut self, tag: Term, size: usize, entry: impl Fn(usize) -> (Term, Term)) -> Fallible<Term> {
        let functor = self.room_for_compound(names::DICT.into(), 2 * size + 1)?;
        Ok(self.build(functor, |index, _| match index {
            0 => tag,
            _ if index % 2 == 1 => entry(index / 2).1,
            _ => entry(index / 2 - 1).0,
        }))
    }

    /// The value that a dict has for a dereferenced key.
    #[inline(always)]
    pub fn dict_value(&self, dict: Dict, key: Term) -> Option<Term> {
        if dict.size() > SHORT {
            return self.dict_entry(dict, key).ok().map(|entry| dict.value(entry));
        }
        let (entries, _) = dict.0.cells()[1..].as_chunks();
        entries.iter().find(|[_, own]| own.deref() == key).map(|[value, _]| value.deref())
    }

    /// The entry that has a dereferenced key, or else the place at which one would have to be put in.
    #[inline(never)]
    pub fn dict_entry(&self, dict: Dict, key: Term) -> Result<usize, usize> {
        dict.0.cells()[1..].as_chunks().0.binary_search_by(|&[_, own]| self.compare(own, key))
    }

    /// A dict like `dict`, in which `key` has `value`.
    pub fn dict_with(&mut self, dict: Dict, key: Term, value: Term) -> Fallible<Term> {
        let key = self.expect_dict_key(key)?;
        let (place, added) = self.dict_entry(dict, key).map_or_else(|place| (place, 1), |entry| (entry, 0));
        self.ordered_dict(dict.tag(), dict.size() + added, |entry| match entry {
            _ if entry < place => (dict.key(entry), dict.value(entry)),
            _ if entry == place => (key, value),
            _ => (dict.key(entry - added), dict.value(entry - added)),
        })
    }

    /// The dict that `term` must be.
    #[inline]
    pub fn expect_dict(&mut self, term: Term) -> Fallible<Dict> {
        term.deref().as_dict().ok_or_else(|| self.type_error("dict", term))
    }

    /// `term` dereferenced, which must be fit for a key.
    #[inline]
    pub fn expect_dict_key(&mut self, term: Term) -> Fallible<Term> {
        Some(term.deref()).filter(|key| key.is_dict_key()).ok_or_else(|| self.type_error("dict-key", term))
    }

    /// The value that the dict `term` must have for a dereferenced key.
    pub fn expect_dict_value(&mut self, term: Term, key: Term) -> Fallible<Term> {
        let dict = self.expect_dict(term)?;
        self.dict_value(dict, key).ok_or_else(|| self.error("existence_error", &["key"], &[key, term]))
    }
}

/// What stands after the dot in `Dict.Function`.
#[derive(Clone, Copy, Debug)]
pub enum DictFunction {
    /// A key, or whatever else is not a compound.
    Key(Term),
    /// `get(Path)` or `get(Path, Default)`.
    Get(Term, Option<Term>),
    /// `put(New)`.
    PutAll(Term),
    /// `put(Path, Value)`.
    Put(Term, Term),
    /// A function that the module of the dict's tag defines.
    Defined(Compound),
}

impl DictFunction {
    /// What a dereferenced term is as a function.
    #[inline]
    pub fn of(term: Term) -> DictFunction {
        let Some(call) = term.as_compound() else { return DictFunction::Key(term) };
        match (call.name(), call.arity()) {
            (names::GET, 1) => DictFunction::Get(call.arg(0), None),
            (names::GET, 2) => DictFunction::Get(call.arg(0), Some(call.arg(1))),
            (names::PUT, 1) => DictFunction::PutAll(call.arg(0)),
            (names::PUT, 2) => DictFunction::Put(call.arg(0), call.arg(1)),
            _ => DictFunction::Defined(call),
        }
    }
}
