//! One clause.

use std::cell::{Cell, RefCell};
use std::num::NonZeroU32;
use std::ops::Range;

use ferrolog_term::{Head, Stored, Term, names};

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

/// A clause: its term, and the interpreter's code for it once it has been run.
#[repr(C)]
pub struct Clause {
    // What a call looks at comes first, so that it takes few lines of the processor's cache.
    pub(super) born: u64,
    pub(super) died: Cell<u64>,
    /// The first instruction, or null.
    pub(crate) entry: Cell<*const Word>,
    is_rule: bool,
    /// Whether it is a small ground fact, which is matched as it is stored and never gets code.
    pub(crate) is_small_ground_fact: bool,
    /// How often a fact has been tried without code.
    pub(crate) tries: Cell<u8>,
    /// Whether it is from one of ferrolog's own libraries.
    pub provided: bool,
    /// Whether it was added before the others.
    pub is_in_front: bool,
    /// Whether it has been erased by a transaction that may yet bring it back.
    pub(super) is_hidden: Cell<bool>,
    /// The predicate that it belongs to.
    pub predicate: PredicateId,
    /// The head of a fact, or `Head :- Body`.
    term: Stored,
    /// The module in which its body runs.
    pub module: ModuleId,
    /// Where it was read, unless it was asserted.
    pub place: Option<Place>,
    /// The file whose load has added it, which may have included the one that it was read from.
    pub owner: Option<FileId>,
    code: RefCell<Option<Box<Code>>>,
}

/// The most cells in a ground fact that is matched as it is stored. A larger fact is worth compiling, as its code
/// builds only the parts that a call asks for.
const SMALL_FACT_CELLS: usize = 32;

impl Machine {
    /// Unifies a fact with the arguments of a call, without code.
    #[inline(always)]
    pub(crate) fn unify_fact(&mut self, fact: &Clause, arguments: &[Term]) -> bool {
        if fact.is_small_ground_fact {
            return self.unify_arguments(&fact.term, arguments.iter().copied());
        }
        self.load(&fact.term).arguments().zip(arguments).all(|(own, &given)| self.unify_out_of_line(own, given))
    }
}

impl Clause {
    pub(super) fn new(term: Stored, is_rule: bool, predicate: PredicateId, module: ModuleId, born: u64) -> Clause {
        let (entry, died) = (Cell::new(std::ptr::null()), Cell::new(u64::MAX));
        Clause {
            entry,
            born,
            died,
            is_small_ground_fact: !is_rule && term.size() <= SMALL_FACT_CELLS && term.is_ground_structure(),
            term,
            is_rule,
            tries: Cell::new(0),
            provided: false,
            is_in_front: false,
            is_hidden: Cell::new(false),
            predicate,
            module,
            place: None,
            owner: None,
            code: RefCell::new(None),
        }
    }

    /// A number that no other clause of the engine has.
    pub fn id(&self) -> u64 {
        self.born
    }

    /// Roughly the bytes that it takes, with its code and its entries in indexes.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        const OVERHEAD: usize = 192;
        OVERHEAD + self.term.size() * if self.is_rule { 24 } else { 8 }
    }

    /// Whether it has a body other than `true`.
    pub fn is_rule(&self) -> bool {
        self.is_rule
    }

    /// Whether it has been erased.
    pub fn is_erased(&self) -> bool {
        self.died.get() != u64::MAX
    }

    /// Whether it has been erased, and need not keep its place for a transaction.
    #[inline]
    pub(super) fn is_discarded(&self) -> bool {
        self.is_erased() && !self.is_hidden.get()
    }

    /// The head of a fact, or `Head :- Body`.
    pub fn term(&self) -> &Stored {
        &self.term
    }

    pub(super) fn head(&self) -> Head<'_> {
        Head::of(&self.term, self.is_rule)
    }

    /// A new copy of its head and body.
    pub fn load(&self, m: &mut Machine) -> [Term; 2] {
        let term = m.load(&self.term);
        term.as_struct(names::NECK).filter(|_| self.is_rule).unwrap_or([term, names::TRUE.into()]).map(Term::deref)
    }

    #[inline(always)]
    pub(super) fn is_visible_at(&self, generation: u64) -> bool {
        self.born <= generation && generation < self.died.get()
    }

    /// The key of the head's argument at `position`; none for a variable.
    #[inline(always)]
    pub fn key(&self, position: usize) -> Option<u64> {
        if self.is_rule { self.term.key_at([0, position]) } else { self.term.key_at([position]) }
    }

    /// Replaces the code, and returns the old.
    pub(crate) fn set_code(&self, code: Option<Code>) -> Option<Code> {
        self.entry.set(code.as_ref().map_or(std::ptr::null(), |code| code.words().as_ptr()));
        self.code.replace(code.map(Box::new)).map(|old| *old)
    }

    /// The addresses of the code.
    pub(super) fn code_extent(&self) -> Range<usize> {
        self.code.borrow().as_ref().map_or(0..0, |code| {
            let words = code.words().as_ptr_range();
            words.start as usize..words.end as usize
        })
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
