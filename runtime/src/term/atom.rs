//! Atoms, functors, and the table that names them.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Stored, Term, names, tag};

/// An index into an engine's [`AtomTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Atom(pub(crate) u32);

impl Atom {
    /// The atom at `index` in a compiled program's own list, which follows the runtime's fixed atoms.
    pub const fn of_program(index: u32) -> Atom {
        Atom(names::FIXED.len() as u32 + index)
    }

    /// The position among the runtime's fixed atoms, if this is one.
    pub const fn fixed_index(self) -> Option<u32> {
        if (self.0 as usize) < names::FIXED.len() { Some(self.0) } else { None }
    }

    /// The inverse of [`Atom::fixed_index`].
    pub const fn fixed(index: u32) -> Atom {
        assert!((index as usize) < names::FIXED.len());
        Atom(index)
    }
}

/// A name and an arity, in the word that heads a compound on the heap.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Functor(pub(crate) u64);

impl Functor {
    /// The list constructor.
    pub const CONS: Functor = Functor::new(names::DOT, 2);
    /// The greatest arity of a compound term.
    pub const MAX_ARITY: usize = (1 << 24) - 1;

    /// `name/arity`, for an arity up to [`Functor::MAX_ARITY`].
    #[inline(always)]
    pub const fn new(name: Atom, arity: usize) -> Functor {
        assert!(arity <= Functor::MAX_ARITY);
        Functor((name.0 as u64) << 32 | (arity as u64) << 8 | tag::FUNCTOR as u64)
    }

    /// The name.
    #[inline(always)]
    pub const fn name(self) -> Atom {
        Atom((self.0 >> 32) as u32)
    }

    /// The number of arguments.
    #[inline(always)]
    pub const fn arity(self) -> usize {
        (self.0 as u32 >> 8) as usize
    }

    /// The [`Term::key`] of compounds with this functor.
    #[inline(always)]
    pub const fn key(self) -> u64 {
        self.0
    }
}

/// The atoms of one engine: the runtime's fixed ones, then a compiled program's, then those made while running.
pub struct AtomTable {
    names: Vec<Option<Arc<str>>>,
    by_name: FxHashMap<Arc<str>, Atom>,
    pinned: Vec<bool>,
    ascii: Vec<bool>,
    /// The [`prefix`] of each name, which settles most comparisons.
    prefixes: Vec<u64>,
    free: Vec<Atom>,
    /// Roughly the bytes taken by atoms made since the last sweep.
    growth: usize,
}

/// What an atom costs beyond its text.
const OVERHEAD: usize = 64;

/// The first eight bytes of a name, padded with zeros. Names whose prefixes differ are in the same order as those.
fn prefix(name: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|index| name.as_bytes().get(index).copied().unwrap_or(0)))
}

impl AtomTable {
    /// A table of the fixed atoms followed by `program`, which repeats neither itself nor them.
    pub(crate) fn new(program: &[&str]) -> AtomTable {
        let room = 1024 + program.len();
        let mut table = AtomTable {
            names: Vec::with_capacity(room),
            by_name: FxHashMap::with_capacity_and_hasher(room, Default::default()),
            pinned: Vec::with_capacity(room),
            ascii: Vec::with_capacity(room),
            prefixes: Vec::with_capacity(room),
            free: Vec::new(),
            growth: 0,
        };
        for (index, &name) in names::FIXED.iter().chain(program).enumerate() {
            let shared: Arc<str> = name.into();
            if index >= names::FIXED.len() || !name.starts_with(names::HIDDEN_PREFIX) {
                table.by_name.insert(shared.clone(), Atom(index as u32));
            }
            table.names.push(Some(shared));
            table.pinned.push(true);
            table.ascii.push(name.is_ascii());
            table.prefixes.push(prefix(name));
        }
        table
    }

    /// The atom with this name. It lives while a term, a clause or an extension holds it, or once it is pinned.
    pub fn intern(&mut self, name: &str) -> Atom {
        if let Some(atom) = self.lookup(name) {
            return atom;
        }
        let atom = self.free.pop().unwrap_or_else(|| {
            self.names.push(None);
            self.pinned.push(false);
            self.ascii.push(false);
            self.prefixes.push(0);
            Atom(self.names.len() as u32 - 1)
        });
        let shared: Arc<str> = name.into();
        self.names[atom.0 as usize] = Some(shared.clone());
        self.ascii[atom.0 as usize] = name.is_ascii();
        self.prefixes[atom.0 as usize] = prefix(name);
        self.by_name.insert(shared, atom);
        self.growth += name.len() + OVERHEAD;
        atom
    }

    /// The atom with this name, if there is one already.
    pub fn lookup(&self, name: &str) -> Option<Atom> {
        self.by_name.get(name).copied()
    }

    /// The alphabetical order of two atoms.
    #[inline]
    pub fn compare(&self, a: Atom, b: Atom) -> Ordering {
        let by_prefix = self.prefixes[a.0 as usize].cmp(&self.prefixes[b.0 as usize]);
        by_prefix.then_with(|| self.name(a).cmp(self.name(b)).then(a.cmp(&b)))
    }

    /// Keeps an atom for the life of the engine.
    pub fn pin(&mut self, atom: Atom) -> Atom {
        self.pinned[atom.0 as usize] = true;
        atom
    }

    /// The text of an atom.
    #[inline]
    pub fn name(&self, atom: Atom) -> &str {
        self.entry(atom)
    }

    /// Whether each character of an atom is one byte.
    #[inline]
    pub fn is_ascii(&self, atom: Atom) -> bool {
        self.ascii[atom.0 as usize]
    }

    /// The text of an atom, without borrowing the table.
    #[inline]
    pub fn shared_name(&self, atom: Atom) -> Arc<str> {
        self.entry(atom).clone()
    }

    #[inline]
    fn entry(&self, atom: Atom) -> &Arc<str> {
        self.names[atom.0 as usize].as_ref().expect("a reachable atom is never swept")
    }

    /// Every atom that a program can name.
    pub fn iter(&self) -> impl Iterator<Item = Atom> {
        self.by_name.values().copied()
    }

    pub(crate) fn growth(&self) -> usize {
        self.growth
    }

    pub(crate) fn start_marking(&self) -> AtomMarks {
        AtomMarks { marked: self.pinned.clone(), visited: self.pinned.len() * OVERHEAD / 8 }
    }

    pub(crate) fn sweep(&mut self, marks: &AtomMarks) {
        for (index, _) in marks.marked.iter().enumerate().filter(|(_, marked)| !**marked) {
            if let Some(name) = self.names[index].take() {
                self.by_name.remove(&name);
                self.free.push(Atom(index as u32));
            }
        }
        self.growth = 0;
    }
}

/// The atoms found in use by a collection.
pub struct AtomMarks {
    marked: Vec<bool>,
    /// The words looked at, which is what the collection cost.
    pub(crate) visited: usize,
}

impl AtomMarks {
    /// Keeps an atom.
    pub fn atom(&mut self, atom: Atom) {
        if let Some(mark) = self.marked.get_mut(atom.0 as usize) {
            *mark = true;
        }
    }

    /// Keeps the atoms of a stored term.
    pub fn stored(&mut self, term: &Stored) {
        self.words(term.cells());
    }

    /// Keeps whatever looks like an atom or a functor. Raw data may keep an atom by accident, which does no harm.
    pub(crate) fn words(&mut self, words: &[Term]) {
        self.visited += words.len();
        for &word in words {
            match word.as_atom() {
                Some(atom) => self.atom(atom),
                None if word.0 as u8 == tag::FUNCTOR => self.atom(Functor(word.0).name()),
                None => {}
            }
        }
    }
}
