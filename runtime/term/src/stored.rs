//! Terms kept off the heap: clauses, solutions of `findall/3`, exceptions in flight.
//!
//! A stored term is a heap in miniature whose addresses are offsets from its first cell, which holds the root. Storing
//! is a depth-first copy that keeps sharing and cycles; loading is one pass that adds the new base to each address.

use smallvec::SmallVec;

use crate::atom::{Atom, AtomMarks, Functor};
use crate::boxed::BoxHeader;
use crate::copier::offset;
use crate::heap::Heap;
use crate::term::{Term, tag};

/// A larger buffer is given back rather than kept.
const KEPT_CELLS: usize = 1 << 16;

/// A copy of a term that outlives backtracking and collection. Whoever keeps one must keep its atoms too, through
/// its `keep_atoms`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Stored(SmallVec<[Term; 8]>);

/// The cells of a stored term, wherever they are kept. It is to [`Stored`] as `str` is to `String`.
#[repr(transparent)]
pub struct StoredTerm([Term]);

/// The position of the cell that a stored pointer leads to.
#[inline(always)]
pub(crate) fn position_of(pointer: Term) -> usize {
    (pointer.0 / 8) as usize
}

impl Stored {
    /// The inverse of [`StoredTerm::to_words`].
    ///
    /// # Safety
    /// The words are what [`StoredTerm::to_words`] has given.
    pub unsafe fn from_words(words: impl Iterator<Item = u64>) -> Stored {
        Stored(words.map(Term).collect())
    }
}

impl From<&StoredTerm> for Stored {
    fn from(term: &StoredTerm) -> Stored {
        Stored(SmallVec::from_slice(term.cells()))
    }
}

impl std::ops::Deref for Stored {
    type Target = StoredTerm;

    #[inline(always)]
    fn deref(&self) -> &StoredTerm {
        StoredTerm::of(&self.0)
    }
}

impl StoredTerm {
    #[inline(always)]
    fn of(cells: &[Term]) -> &StoredTerm {
        // SAFETY: the type is a transparent wrapper.
        unsafe { &*(std::ptr::from_ref(cells) as *const StoredTerm) }
    }

    /// Its atoms and the names of its compounds. The bytes of a string or a number may add others.
    pub fn names(&self) -> impl Iterator<Item = Atom> {
        let name = |cell: &Term| (cell.0 as u8 == tag::FUNCTOR).then(|| Functor(cell.0).name());
        self.cells().iter().filter_map(move |cell| cell.as_atom().or_else(|| name(cell)))
    }

    #[inline]
    pub(crate) fn cells(&self) -> &[Term] {
        &self.0
    }

    /// The cells that loading takes on the heap.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// Whether it is a compound other than a list cell, and has no variables.
    #[inline]
    pub fn is_ground_structure(&self) -> bool {
        let mut index = 0;
        while let Some(&word) = self.0.get(index).filter(|word| !word.is_var()) {
            index += 1 + BoxHeader::of(word).map_or(0, BoxHeader::raw_words);
        }
        self.0[0].tag() == tag::COMPOUND && index == self.0.len()
    }

    /// The [`Term::key`] of the subterm reached by taking the arguments at `path`; none for a variable.
    #[inline(always)]
    pub fn key_at(&self, path: impl IntoIterator<Item = usize>) -> Option<u64> {
        let cells = self.cells();
        let mut term = cells[0];
        for position in path {
            term = cells[position_of(term) + usize::from(!term.is_cons()) + position];
        }
        if term.is_pointer() { self.key_behind(term) } else { Some(term.0) }
    }

    #[inline]
    fn key_behind(&self, pointer: Term) -> Option<u64> {
        let words = &self.0[position_of(pointer)..];
        match pointer.tag() {
            tag::COMPOUND => Some(words[0].0),
            tag::LIST => Some(Functor::CONS.key()),
            tag::BOX => Some(Term::key_of_box(&words[..=BoxHeader(words[0]).raw_words()])),
            _ => None,
        }
    }

    /// The words of the term with each atom renamed, for a compiled program's image.
    pub fn to_words(&self, mut rename: impl FnMut(Atom) -> Atom) -> Vec<u64> {
        let mut raw = 0;
        let convert = |&word: &Term| {
            if raw > 0 {
                raw -= 1;
            } else if let Some(header) = BoxHeader::of(word) {
                raw = header.raw_words();
            } else if let Some(atom) = word.as_atom() {
                return Term::atom(rename(atom)).0;
            } else if word.0 as u8 == tag::FUNCTOR {
                return Functor::new(rename(Functor(word.0).name()), Functor(word.0).arity()).0;
            }
            word.0
        };
        self.0.iter().map(convert).collect()
    }

    /// The bytes that its cells take.
    #[inline]
    pub fn bytes(&self) -> usize {
        size_of_val(self.cells())
    }

    /// Whether it may hold a compound with this functor. A string can spell one by chance.
    pub fn has_functor(&self, functor: Functor) -> bool {
        self.0.contains(&Term(functor.0))
    }

    /// Whether it may hold a compound with this functor and first argument. A string can spell one by chance.
    pub fn has_part(&self, functor: Functor, first: Atom) -> bool {
        self.0.windows(2).any(|pair| pair == [Term(functor.0), first.into()])
    }
}

/// A list being stored an element at a time, and loaded whole.
#[derive(Debug)]
pub struct StoredList {
    cells: Vec<Term>,
    /// The cell that holds the closing `[]`.
    end: usize,
}

impl Default for StoredList {
    fn default() -> StoredList {
        StoredList { cells: vec![Term::NIL], end: 0 }
    }
}

impl StoredList {
    /// Appends a copy of `term`, and says whether that has attributed variables.
    #[inline]
    pub fn push(&mut self, heap: &mut Heap, term: Term) -> bool {
        let start = self.cells.len();
        self.cells[self.end] = offset(start, tag::LIST);
        self.end = start + 1;
        heap.copy_out(&mut self.cells, &[term, Term::NIL], true)
    }

    /// Puts a copy of `term` in place of the last element, which must exist.
    pub fn replace_last(&mut self, heap: &mut Heap, term: Term) {
        self.cells.truncate(self.end - 1);
        heap.copy_out(&mut self.cells, &[term, Term::NIL], true);
    }

    /// The cells that loading takes on the heap.
    #[inline]
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    /// Makes the list empty, and keeps its memory if that is little.
    #[inline]
    pub fn clear(&mut self) {
        self.cells.clear();
        self.cells.shrink_to(KEPT_CELLS);
        self.cells.push(Term::NIL);
        self.end = 0;
    }

    /// The list on the heap, ending in `tail`.
    pub fn load(&self, heap: &mut Heap, tail: Term) -> Term {
        let base = heap.copy_in(&self.cells);
        // SAFETY: both cells were just made.
        unsafe {
            *base.add(self.end) = tail;
            *base
        }
    }

    /// Keeps the atoms of the list.
    pub fn keep_atoms(&self, marks: &mut AtomMarks) {
        marks.words(&self.cells);
    }
}

impl Heap {
    /// Puts stored cells on the heap and returns the first.
    pub(crate) fn copy_in(&mut self, cells: &[Term]) -> *mut Term {
        let base = self.allocate_checked(cells.len());
        let mut index = 0;
        while let Some(&word) = cells.get(index) {
            // SAFETY: `cells.len()` cells were just allocated, and a box's raw words lie within `cells`.
            unsafe {
                *base.add(index) = Term(word.0 + if word.is_pointer() { base as u64 } else { 0 });
                index += 1;
                if let Some(header) = BoxHeader::of(word) {
                    match header.raw_words() {
                        1 => *base.add(index) = cells[index],
                        words => base.add(index).copy_from_nonoverlapping(cells[index..].as_ptr(), words),
                    }
                    index += header.raw_words();
                }
            }
        }
        base
    }

    /// Gives `then` the cells of a copy. Returns its result, and whether the copy has attributed variables.
    #[inline]
    fn with_copy<R>(
        &mut self,
        term: Term,
        keep_attributes: bool,
        then: impl FnOnce(&mut Heap, &[Term]) -> R,
    ) -> (R, bool) {
        let mut cells = std::mem::take(&mut self.copying.cells);
        let has_attributes = self.copy_out(&mut cells, &[term], keep_attributes);
        let result = then(self, &cells);
        if cells.capacity() <= KEPT_CELLS {
            cells.clear();
            self.copying.cells = cells;
        }
        (result, has_attributes)
    }

    /// Copies a term off the heap with its attributes, and says whether it has any.
    pub fn store_attributed(&mut self, term: Term) -> (Stored, bool) {
        self.with_copy(term, true, |_, cells| Stored(SmallVec::from_slice(cells)))
    }

    /// Copies a term off the heap, with plain variables in place of attributed ones.
    pub fn store_plain(&mut self, term: Term) -> Stored {
        self.with_copy(term, false, |_, cells| Stored(SmallVec::from_slice(cells))).0
    }

    /// Lends `keep` the cells that [`Heap::store_plain`] would give.
    #[inline]
    pub fn with_plain_copy<R>(&mut self, term: Term, keep: impl FnOnce(&StoredTerm) -> R) -> R {
        self.with_copy(term, false, |_, cells| keep(StoredTerm::of(cells))).0
    }

    /// A new copy of a stored term on the heap.
    #[inline]
    pub fn load(&mut self, stored: &StoredTerm) -> Term {
        // SAFETY: the first cell holds the root.
        unsafe { *self.copy_in(&stored.0) }
    }

    /// Loads a stored `tuple(V1, ..., Vn, Term)` of distinct variables, and returns `Term` with `values` for them.
    #[inline(always)]
    pub fn load_template(&mut self, template: &Stored, values: &[Term]) -> Term {
        assert_eq!(Functor(template.0[1].0).arity(), values.len() + 1);
        let base = self.copy_in(&template.0);
        // SAFETY: the tuple's arguments follow the root and the functor, and are copied before any subterm, so each
        // variable lives in its own argument cell.
        unsafe {
            base.add(2).copy_from_nonoverlapping(values.as_ptr(), values.len());
            *base.add(2 + values.len())
        }
    }

    /// A copy of a term that shares nothing with it. Attributes are copied too if `keep_attributes` is set, and
    /// then it says whether there were any.
    pub fn duplicate_term(&mut self, term: Term, keep_attributes: bool) -> (Term, bool) {
        let term = term.deref();
        if term.is_atomic() && !term.is_pointer() {
            return (term, false);
        }
        // SAFETY: the first cell holds the root.
        self.with_copy(term, keep_attributes, |heap, cells| unsafe { *heap.copy_in(cells) })
    }
}
