//! One clause.

use std::cell::Cell;
use std::num::NonZeroU32;
use std::ops::Range;

use ferrolog_term::{Head, StoredTerm, Term, names};

use super::{ModuleId, PredicateId};
use crate::Machine;
use crate::interpreter::{Code, Word};

/// Where a clause or directive was read.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Place {
    /// The file.
    pub file: FileId,
    /// The line on which it starts, from one.
    pub line: u32,
}

/// A clause: its term, and the interpreter's code for it once it has been run. A [`ClauseRef`] owns it.
#[repr(C)]
pub struct Clause<Cells: ?Sized = StoredTerm> {
    /// Where it was read, unless it was asserted.
    pub place: Option<Place>,
    /// The file whose load has added it, which may have included the one that it was read from.
    pub owner: Option<FileId>,
    /// The module in which its body runs.
    pub module: ModuleId,
    code: Cell<Option<Box<Code>>>,
    // What a call looks at comes last, beside the term, so that it takes few lines of the processor's cache.
    /// The first instruction, or null.
    pub(crate) entry: Cell<*const Word>,
    pub(super) born: u64,
    pub(super) died: Cell<u64>,
    /// The number of its [`ClauseRef`]s.
    pub(super) references: Cell<u32>,
    /// The number of the cells of its term.
    pub(super) size: u32,
    /// The predicate that it belongs to.
    pub predicate: PredicateId,
    traits: Traits,
    /// How often it has been tried without code.
    pub(crate) tries: Cell<u8>,
    /// Whether it is from one of ferrolog's own libraries.
    pub provided: bool,
    /// Whether it has been erased by a transaction that may yet bring it back.
    pub(super) is_hidden: Cell<bool>,
    /// The head of a fact, or `Head :- Body`.
    term: Cells,
}

/// A clause without its term.
pub(super) type Header = Clause<[Term; 0]>;

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    struct Traits: u8 {
        const RULE = 1;
        const IN_FRONT = 1 << 1;
    }
}

impl Header {
    /// The header of a clause that is added in the generation `born`.
    pub(super) fn new(predicate: PredicateId, module: ModuleId, born: u64, is_rule: bool, is_in_front: bool) -> Header {
        let mut traits = Traits::empty();
        traits.set(Traits::RULE, is_rule);
        traits.set(Traits::IN_FRONT, is_in_front);
        Header {
            place: None,
            owner: None,
            module,
            code: Cell::new(None),
            entry: Cell::new(std::ptr::null()),
            born,
            died: Cell::new(u64::MAX),
            references: Cell::new(0),
            size: 0,
            predicate,
            traits,
            tries: Cell::new(0),
            provided: false,
            is_hidden: Cell::new(false),
            term: [],
        }
    }
}

impl Clause {
    /// A number that no other clause of the engine has.
    pub fn id(&self) -> u64 {
        self.born
    }

    /// Roughly the bytes that it takes, with its code and its entries in indexes.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        const OVERHEAD: usize = 128;
        OVERHEAD + self.term.size() * if self.is_rule() { 24 } else { 8 }
    }

    /// Whether it has a body other than `true`.
    #[inline(always)]
    pub fn is_rule(&self) -> bool {
        self.traits.contains(Traits::RULE)
    }

    /// Whether it was added before the others.
    pub fn is_in_front(&self) -> bool {
        self.traits.contains(Traits::IN_FRONT)
    }

    /// Whether it has been erased.
    #[inline]
    pub fn is_erased(&self) -> bool {
        self.died.get() != u64::MAX
    }

    /// Whether it has been erased, and need not keep its place for a transaction.
    #[inline]
    pub(super) fn is_discarded(&self) -> bool {
        self.is_erased() && !self.is_hidden.get()
    }

    /// The head of a fact, or `Head :- Body`.
    #[inline(always)]
    pub fn term(&self) -> &StoredTerm {
        &self.term
    }

    #[inline(always)]
    pub(super) fn head(&self) -> Head<'_> {
        Head::of(&self.term, self.is_rule())
    }

    /// A new copy of its head and body.
    pub fn load(&self, m: &mut Machine) -> [Term; 2] {
        let term = m.load(&self.term);
        term.as_struct(names::NECK).filter(|_| self.is_rule()).unwrap_or([term, names::TRUE.into()]).map(Term::deref)
    }

    #[inline(always)]
    pub(super) fn is_visible_at(&self, generation: u64) -> bool {
        self.born <= generation && generation < self.died.get()
    }

    /// The key of the head's argument at `position`; none for a variable.
    #[inline(always)]
    pub fn key(&self, position: usize) -> Option<u64> {
        if self.is_rule() { self.term.key_at([0, position]) } else { self.term.key_at([position]) }
    }

    /// Replaces the code, and returns the old.
    pub(crate) fn set_code(&self, code: Option<Code>) -> Option<Code> {
        self.entry.set(code.as_ref().map_or(std::ptr::null(), |code| code.words().as_ptr()));
        self.code.replace(code.map(Box::new)).map(|old| *old)
    }

    /// The addresses of the code.
    pub(super) fn code_extent(&self) -> Range<usize> {
        let code = self.code.take();
        let words = code.as_ref().map_or(&[][..], |code| code.words()).as_ptr_range();
        self.code.set(code);
        words.start as usize..words.end as usize
    }
}

/// A source file of one engine.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FileId(NonZeroU32);

impl FileId {
    /// The file at this position in the loader's list.
    pub fn at(index: usize) -> FileId {
        FileId(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// Its position in that list.
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}
