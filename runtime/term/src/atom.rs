//! Atoms, functors, and the table that names them.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::blob::Blob;
use crate::bytes::prefix;
use crate::digest::{DigestIndex, digest};
use crate::names;
use crate::ruler::{is_long, milestones};
use crate::stored::StoredTerm;
use crate::term::{Term, tag};

/// An index into an engine's [`AtomTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct Atom(pub(crate) u32);

/// What lists are made of.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Lists {
    /// As in SWI-Prolog: a cell is `'[|]'/2`, and `[]` is a reserved symbol that differs from the atom `'[]'`.
    Reserved,
    /// As in the standard: a cell is `'.'/2`, and `[]` is the atom `'[]'`.
    Traditional,
}

impl Lists {
    /// The name of a fixed atom, and whether that name spells it.
    fn spelling(self, atom: Atom) -> (&'static str, bool) {
        let name = names::FIXED[atom.0 as usize];
        match (self, atom) {
            (Lists::Traditional, names::NIL) => (name, true),
            (Lists::Traditional, names::CONS) => (".", true),
            (Lists::Traditional, names::DOT) | (_, names::NIL | names::DICT) => (name, false),
            _ => (name, !name.starts_with(names::HIDDEN_PREFIX)),
        }
    }
}

impl Atom {
    /// The atoms before this one are the reserved symbols.
    pub(crate) const FIRST_TEXT: Atom = names::CONS;

    /// The atom at `index` in a compiled program's own list, which follows the runtime's fixed atoms.
    pub const fn of_program(index: u32) -> Atom {
        Atom(names::FIXED.len() as u32 + index)
    }

    /// The atom at this position of a table.
    #[inline(always)]
    pub const fn from_index(index: u32) -> Atom {
        Atom(index)
    }

    /// Its position in its table.
    #[inline(always)]
    pub const fn index(self) -> u32 {
        self.0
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
    pub const CONS: Functor = Functor::new(names::CONS, 2);
    /// The greatest arity of a compound term.
    pub const MAX_ARITY: usize = (1 << 24) - 1;

    /// `name/arity`, for an arity up to [`Functor::MAX_ARITY`].
    #[inline(always)]
    pub const fn new(name: Atom, arity: usize) -> Functor {
        assert!(arity <= Functor::MAX_ARITY);
        Functor((name.0 as u64) << 32 | (arity as u64) << 8 | tag::FUNCTOR as u64)
    }

    /// The functor in the first cell of a structure.
    #[inline(always)]
    pub const fn of_cell(cell: Term) -> Functor {
        debug_assert!(cell.0 as u8 == tag::FUNCTOR);
        Functor(cell.0 & !0xff | tag::FUNCTOR as u64)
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

/// What is known of one atom.
#[derive(Default)]
struct AtomData {
    /// None once the atom has been freed.
    name: Option<Arc<str>>,
    /// The [`prefix`] of the name, which settles most comparisons. It is zero for a reserved symbol.
    prefix: u64,
    is_ascii: bool,
    is_pinned: bool,
}

/// The atoms of one engine: the runtime's fixed ones, then a compiled program's, then those made while running.
pub struct AtomTable {
    entries: Vec<AtomData>,
    by_name: DigestIndex,
    free: Vec<Atom>,
    /// The milestones of each long atom that is not ASCII.
    milestones: FxHashMap<Atom, Box<[u64]>>,
    /// Roughly the bytes taken by atoms made since the last sweep.
    growth: usize,
    /// Roughly the bytes taken by the atoms that survived the last sweep.
    swept: usize,
    /// Roughly the bytes that blobs have come to hold since the last sweep.
    blob_growth: usize,
    lists: Lists,
}

/// What an atom costs beyond its text.
const OVERHEAD: usize = 64;

/// The hash of a name. That of a short one is made from its prefix, which a search needs anyway.
#[inline(always)]
fn name_digest(name: &str) -> u32 {
    if name.len() > size_of::<u64>() {
        return digest(name);
    }
    let product = u128::from(prefix(name) ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    let folded = product as u64 ^ (product >> 64) as u64;
    (folded ^ folded >> 32) as u32
}

impl AtomData {
    fn new(name: &str, is_pinned: bool) -> AtomData {
        AtomData { name: Some(name.into()), prefix: prefix(name), is_ascii: name.is_ascii(), is_pinned }
    }
}

impl AtomTable {
    /// A table of the fixed atoms followed by `program`, which repeats neither itself nor them.
    pub(crate) fn new(program: &[&str], lists: Lists) -> AtomTable {
        let room = 1024 + program.len();
        let (mut entries, mut by_name) = (Vec::with_capacity(room), DigestIndex::with_capacity(room));
        let fixed = (0..names::FIXED.len() as u32).map(|index| lists.spelling(Atom(index)));
        for (index, (name, is_spelt)) in fixed.chain(program.iter().map(|&name| (name, true))).enumerate() {
            if is_spelt {
                by_name.insert(name_digest(name), index);
            }
            entries.push(AtomData::new(name, true));
        }
        let (free, milestones) = Default::default();
        let mut table = AtomTable { entries, by_name, free, milestones, growth: 0, swept: 0, blob_growth: 0, lists };
        (0..).zip(program).for_each(|(index, name)| table.measure(Atom::of_program(index), name));
        for atom in (0..Atom::FIRST_TEXT.0).map(Atom) {
            if table.is_reserved(atom) {
                table.entries[atom.0 as usize].prefix = 0;
            }
        }
        table
    }

    /// What lists are made of.
    #[inline(always)]
    pub fn lists(&self) -> Lists {
        self.lists
    }

    /// Whether this is a reserved symbol: one that is atomic, but neither an atom nor text.
    #[inline(always)]
    pub fn is_reserved(&self, atom: Atom) -> bool {
        atom < Atom::FIRST_TEXT && (atom != names::NIL || self.lists == Lists::Reserved)
    }

    /// The atom with this name. It lives while a term, a clause or an extension holds it, or once it is pinned.
    pub fn intern(&mut self, name: &str) -> Atom {
        let digest = name_digest(name);
        self.find(name, digest).unwrap_or_else(|| self.add(name, digest))
    }

    #[inline(never)]
    fn add(&mut self, name: &str, digest: u32) -> Atom {
        let atom = self.free.pop().unwrap_or_else(|| {
            self.entries.push(AtomData::default());
            Atom(self.entries.len() as u32 - 1)
        });
        self.entries[atom.0 as usize] = AtomData::new(name, false);
        self.by_name.insert(digest, atom.0 as usize);
        self.growth += name.len() + OVERHEAD;
        self.measure(atom, name);
        atom
    }

    /// Gives a new atom its milestones, if it needs any.
    #[inline]
    fn measure(&mut self, atom: Atom, name: &str) {
        if is_long(name.len()) && !self.is_ascii(atom) {
            self.milestones.insert(atom, milestones(name).collect());
        }
    }

    pub(crate) fn milestones(&self, atom: Atom) -> &[u64] {
        self.milestones.get(&atom).map_or(&[], |milestones| milestones)
    }

    /// The atom with this name, if there is one already.
    pub fn lookup(&self, name: &str) -> Option<Atom> {
        self.find(name, name_digest(name))
    }

    #[inline(always)]
    fn find(&self, name: &str, digest: u32) -> Option<Atom> {
        // A short name is all in its prefix, so its text need not be fetched.
        let is_same = |own: &str| own.len() == name.len() && (name.len() <= size_of::<u64>() || own == name);
        let prefix = prefix(name);
        let is_named = |entry: &AtomData| entry.prefix == prefix && entry.name.as_deref().is_some_and(is_same);
        let found = self.by_name.find(digest, |index| is_named(&self.entries[index]));
        found.map(|index| Atom(index as u32))
    }

    /// The alphabetical order of two atoms. Reserved symbols come before all others.
    #[inline(always)]
    pub fn compare(&self, a: Atom, b: Atom) -> Ordering {
        self.prefix(a).cmp(&self.prefix(b)).then_with(|| self.compare_whole(a, b))
    }

    /// Atoms whose prefixes differ are in the same order as those.
    #[inline(always)]
    pub(crate) fn prefix(&self, atom: Atom) -> u64 {
        self.entries[atom.0 as usize].prefix
    }

    #[inline(never)]
    fn compare_whole(&self, a: Atom, b: Atom) -> Ordering {
        let key = |atom: Atom| (!self.is_reserved(atom), self.name(atom), atom);
        if a == b { Ordering::Equal } else { key(a).cmp(&key(b)) }
    }

    /// Keeps an atom for the life of the engine.
    pub fn pin(&mut self, atom: Atom) -> Atom {
        self.entries[atom.0 as usize].is_pinned = true;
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
        self.entries[atom.0 as usize].is_ascii
    }

    /// The text of an atom, without borrowing the table.
    #[inline]
    pub fn shared_name(&self, atom: Atom) -> Arc<str> {
        self.entry(atom).clone()
    }

    #[inline]
    fn entry(&self, atom: Atom) -> &Arc<str> {
        self.entries[atom.0 as usize].name.as_ref().expect("a reachable atom is never swept")
    }

    /// Every atom that a program can name.
    pub fn iter(&self) -> impl Iterator<Item = Atom> {
        self.by_name.positions().map(|index| Atom(index as u32))
    }

    /// Roughly the bytes of the atoms and blobs that have been made since the last sweep.
    pub fn growth(&self) -> usize {
        self.growth + self.blob_growth
    }

    pub(crate) fn note_blob_growth(&mut self, bytes: usize) {
        self.blob_growth += bytes;
    }

    /// Roughly the bytes that all atoms take.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.swept + self.growth
    }

    /// Starts a collection of atoms, with only the pinned ones marked.
    pub fn start_marking(&self) -> AtomMarks {
        let marked = self.entries.iter().map(|entry| entry.is_pinned).collect();
        AtomMarks { marked, blobs: FxHashSet::default(), visited: self.entries.len() * OVERHEAD / 8 }
    }

    /// Frees the atoms that are neither marked nor pinned. Returns how many it has freed.
    pub fn sweep(&mut self, marks: &AtomMarks) -> usize {
        let free_before = self.free.len();
        self.swept += self.growth;
        for (index, _) in marks.marked.iter().enumerate().filter(|(_, marked)| !**marked) {
            if let Some(name) = self.entries[index].name.take() {
                self.swept -= name.len() + OVERHEAD;
                self.free.push(Atom(index as u32));
            }
        }
        self.by_name.retain(|index| marks.marked.get(index).is_none_or(|&marked| marked));
        self.milestones.retain(|atom, _| self.entries[atom.0 as usize].name.is_some());
        (self.growth, self.blob_growth) = (0, 0);
        self.free.len() - free_before
    }
}

/// The atoms and blobs found in use by a collection.
pub struct AtomMarks {
    marked: Vec<bool>,
    blobs: FxHashSet<Blob>,
    /// The words looked at, which is what the collection cost.
    pub visited: usize,
}

impl AtomMarks {
    /// Keeps an atom.
    pub fn atom(&mut self, atom: Atom) {
        if let Some(mark) = self.marked.get_mut(atom.0 as usize) {
            *mark = true;
        }
    }

    /// Whether anything that has been marked holds this blob.
    pub fn holds(&self, blob: Blob) -> bool {
        self.blobs.contains(&blob)
    }

    /// Keeps the atoms of a stored term.
    pub fn stored(&mut self, term: &StoredTerm) {
        self.words(term.cells());
    }

    /// Keeps whatever looks like an atom, a functor or a blob. Raw data may keep an atom by accident, which does no harm.
    pub fn words(&mut self, words: &[Term]) {
        self.visited += words.len();
        for &word in words {
            match word.as_atom() {
                Some(atom) => self.atom(atom),
                None if word.0 as u8 == tag::FUNCTOR => self.atom(Functor(word.0).name()),
                None => self.blobs.extend(word.as_blob()),
            }
        }
    }
}
