//! Terms kept off the heap: clauses, solutions of `findall/3`, exceptions in flight.
//!
//! A stored term is a heap in miniature whose addresses are offsets from its first cell, which holds the root. Storing
//! is a breadth-first copy that keeps sharing and cycles; loading is one pass that adds the new base to each address.

use rustc_hash::FxHashMap;

use super::{Atom, BoxHeader, Functor, Term, tag};
use crate::Machine;

/// A copy of a term that outlives backtracking and collection. Whoever keeps one must keep its atoms too, through
/// [`crate::machine::Extension::keep_atoms`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Stored(Box<[Term]>);

/// During a copy, replaces a copied variable or the functor of a copied compound. The copy is in the bits above.
pub(super) const COPIED: u8 = 0x2f;

fn offset(index: usize, tag: u64) -> Term {
    Term(index as u64 * 8 + tag)
}

impl Stored {
    pub(crate) fn cells(&self) -> &[Term] {
        &self.0
    }

    /// The cells that loading takes on the heap.
    pub fn size(&self) -> usize {
        self.0.len()
    }

    /// The [`Term::key`] of the subterm reached by taking the arguments at `path`; none for a variable.
    pub(crate) fn key_at(&self, path: impl IntoIterator<Item = usize>) -> Option<u64> {
        let index = |term: Term| (term.0 / 8) as usize;
        let mut term = self.0[0];
        for position in path {
            term = self.0[index(term) + usize::from(!term.is_cons()) + position];
        }
        match term.tag() {
            tag::REFERENCE | tag::ATTRIBUTED => None,
            tag::COMPOUND => Some(self.0[index(term)].0),
            tag::LIST => Some(Functor::CONS.key()),
            tag::BOX => {
                let words = &self.0[index(term)..];
                Some(Term::key_of_box(&words[..=BoxHeader(words[0]).raw_words()]))
            }
            _ => Some(term.0),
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

    /// The inverse of [`Stored::to_words`].
    pub(crate) fn from_words(words: impl Iterator<Item = u64>) -> Stored {
        Stored(words.map(Term).collect())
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
    /// Appends a copy of `term`.
    pub fn push(&mut self, m: &mut Machine, term: Term) {
        let start = self.cells.len();
        self.cells[self.end] = offset(start, tag::LIST);
        self.end = start + 1;
        m.copy_out(&mut self.cells, &[term, Term::NIL], true);
    }

    /// The cells that loading takes on the heap.
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    /// The list on the heap, ending in `tail`.
    pub fn load(&self, m: &mut Machine, tail: Term) -> Term {
        let base = m.copy_in(&self.cells);
        // SAFETY: both cells were just made.
        unsafe {
            *base.add(self.end) = tail;
            *base
        }
    }

    /// Keeps the atoms of the list.
    pub fn keep_atoms(&self, marks: &mut super::AtomMarks) {
        marks.words(&self.cells);
    }
}

/// Buffers that copies reuse.
#[derive(Default)]
pub(crate) struct CopyBuffers {
    cells: Vec<Term>,
    marks: Vec<(*mut Term, Term)>,
    pub(super) renaming: super::rename::Work,
}

/// One copy in progress. It marks the original as it goes, and takes the marks away when dropped.
struct Copier<'a> {
    cells: &'a mut Vec<Term>,
    marks: &'a mut Vec<(*mut Term, Term)>,
    /// List cells have no functor to mark, so they are remembered here, when they are remembered at all.
    lists: Option<FxHashMap<Term, Term>>,
    keep_attributes: bool,
    has_attributes: bool,
}

impl Copier<'_> {
    /// Translates the cells from `next` on, and those that this appends. Gives up past `limit` cells.
    fn scan(&mut self, mut next: usize, limit: usize) -> bool {
        while let Some(&word) = self.cells.get(next) {
            match BoxHeader::of(word) {
                Some(header) => next += header.raw_words(),
                None => self.cells[next] = self.translate(word, next),
            }
            next += 1;
            if next > limit {
                return false;
            }
        }
        true
    }

    /// The stored form of `term`, which is to sit at offset `at`. Its arguments are appended untranslated.
    #[inline(always)]
    fn translate(&mut self, term: Term, at: usize) -> Term {
        let term = term.deref();
        let (cell, end) = (term.cell(), self.cells.len());
        let mark_of = |copy: Term| Term(copy.0 << 8 | u64::from(COPIED));
        // SAFETY: `term` is live, so `cell` has the layout that its tag says.
        unsafe {
            let copy = match term.tag() {
                tag::ATTRIBUTED if self.keep_attributes => {
                    let copy = offset(end, tag::ATTRIBUTED);
                    self.has_attributes = true;
                    self.cells.extend([mark_of(copy), *cell.add(1)]);
                    copy
                }
                tag::REFERENCE | tag::ATTRIBUTED => offset(at, tag::REFERENCE),
                tag::COMPOUND if (*cell).0 as u8 == COPIED => return Term((*cell).0 >> 8),
                tag::COMPOUND => {
                    self.cells.extend_from_slice(std::slice::from_raw_parts(cell, 1 + Functor((*cell).0).arity()));
                    offset(end, tag::COMPOUND)
                }
                tag::LIST => {
                    let copy = offset(end, tag::LIST);
                    let known = self.lists.as_mut().map_or(copy, |lists| *lists.entry(term).or_insert(copy));
                    if known == copy {
                        self.cells.extend([*cell, *cell.add(1)]);
                    }
                    return known;
                }
                tag::BOX => {
                    self.cells.extend_from_slice(term.box_words());
                    return offset(end, tag::BOX);
                }
                _ if term.0 as u8 == COPIED => return Term(term.0 >> 8),
                // A copied continuation must not cut the choice points of whoever resumes it.
                _ if term.0 as u8 == tag::BARRIER => return Term(u64::from(tag::BARRIER)),
                _ => return term,
            };
            self.marks.push((cell, cell.replace(mark_of(copy))));
            copy
        }
    }
}

impl Drop for Copier<'_> {
    fn drop(&mut self) {
        for (cell, original) in self.marks.drain(..) {
            // SAFETY: the cell was live when it was marked, and the machine has not run since.
            unsafe { *cell = original };
        }
    }
}

impl Machine {
    /// Appends `roots` to `cells`, followed by all that they reach.
    fn copy_out(&mut self, cells: &mut Vec<Term>, roots: &[Term], keep_attributes: bool) {
        let start = cells.len();
        if self.copy_from(start, cells, roots, keep_attributes) {
            // Constraints lie off the heap, so they are put on it for a second try.
            #[cfg(feature = "constraints")]
            if self.constraints.is_some() {
                let checkpoint = self.checkpoint();
                if self.detach_constraints(roots) {
                    self.copy_from(start, cells, roots, true);
                }
                self.roll_back(checkpoint);
            }
        }
    }

    /// Like [`Machine::copy_out`], in place of the cells from `start` on. Says whether it copied any attributes.
    fn copy_from(&mut self, start: usize, cells: &mut Vec<Term>, roots: &[Term], keep_attributes: bool) -> bool {
        // A copy larger than the heap has met cyclic or heavily shared lists: do it again, remembering them.
        for (lists, limit) in
            [(None, start + self.heap_cells() + roots.len()), (Some(FxHashMap::default()), usize::MAX)]
        {
            cells.truncate(start);
            cells.extend_from_slice(roots);
            let mut copier =
                Copier { cells, marks: &mut self.copying.marks, lists, keep_attributes, has_attributes: false };
            if copier.scan(start, limit) {
                return copier.has_attributes;
            }
        }
        unreachable!("the second attempt has no limit")
    }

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
                    base.add(index).copy_from_nonoverlapping(cells[index..].as_ptr(), header.raw_words());
                    index += header.raw_words();
                }
            }
        }
        base
    }

    fn with_copy<R>(&mut self, term: Term, keep_attributes: bool, then: impl FnOnce(&mut Machine, &[Term]) -> R) -> R {
        /// A larger buffer is given back rather than kept.
        const KEPT_CELLS: usize = 1 << 16;
        let mut cells = std::mem::take(&mut self.copying.cells);
        self.copy_out(&mut cells, &[term], keep_attributes);
        let result = then(self, &cells);
        if cells.capacity() <= KEPT_CELLS {
            cells.clear();
            self.copying.cells = cells;
        }
        result
    }

    /// Copies a term off the heap, with its attributes.
    pub fn store(&mut self, term: Term) -> Stored {
        self.with_copy(term, true, |_, cells| Stored(cells.into()))
    }

    /// Copies a term off the heap, with plain variables in place of attributed ones.
    pub fn store_plain(&mut self, term: Term) -> Stored {
        self.with_copy(term, false, |_, cells| Stored(cells.into()))
    }

    /// A new copy of a stored term on the heap.
    pub fn load(&mut self, stored: &Stored) -> Term {
        // SAFETY: the first cell holds the root.
        unsafe { *self.copy_in(&stored.0) }
    }

    /// Loads a stored `tuple(V1, ..., Vn, Term)` of distinct variables, and returns `Term` with `values` for them.
    pub fn load_template(&mut self, template: &Stored, values: &[Term]) -> Term {
        assert_eq!(Functor(template.0[1].0).arity(), values.len() + 1);
        let base = self.copy_in(&template.0);
        // SAFETY: the copy is breadth first, so the tuple's arguments follow the root and the functor, and each
        // variable lives in its own argument cell.
        unsafe {
            base.add(2).copy_from_nonoverlapping(values.as_ptr(), values.len());
            *base.add(2 + values.len())
        }
    }

    /// A copy of a term that shares nothing with it. Attributes are copied too if `keep_attributes` is set.
    pub fn duplicate(&mut self, term: Term, keep_attributes: bool) -> Term {
        let term = term.deref();
        if term.is_atomic() && !term.is_pointer() {
            return term;
        }
        // SAFETY: the first cell holds the root.
        self.with_copy(term, keep_attributes, |m, cells| unsafe { *m.copy_in(cells) })
    }
}
