//! Copying terms off the heap, into the form that [`super::stored`] describes.

use rustc_hash::FxHashMap;

use crate::atom::Functor;
use crate::heap::Heap;
use crate::rename::Work;
use crate::term::{Term, tag};

/// A box of up to so many cells costs less to copy again than to mark.
const SMALL_BOX: usize = 8;

/// A pointer to the stored cell at `index`.
pub(crate) fn offset(index: usize, tag: u64) -> Term {
    Term(index as u64 * 8 + tag)
}

/// Stored cells that still point into the heap: a bit for each of the 64 from `start` on.
#[derive(Clone, Copy, Default)]
struct Unopened {
    start: usize,
    bits: u64,
}

/// Buffers that copies reuse.
#[derive(Default)]
pub(crate) struct CopyBuffers {
    pub(crate) cells: Vec<Term>,
    marks: Vec<(*mut Term, Term)>,
    waiting: Vec<Unopened>,
    pub(crate) renaming: Work,
}

/// One copy in progress. It marks the original as it goes, and takes the marks away when dropped.
struct Copier<'a> {
    cells: &'a mut Vec<Term>,
    marks: &'a mut Vec<(*mut Term, Term)>,
    /// What is to be opened after the cells in hand, the leftmost last.
    waiting: &'a mut Vec<Unopened>,
    /// List cells have no functor to mark, so they are remembered here, when they are remembered at all.
    lists: Option<FxHashMap<Term, Term>>,
    /// The copy is given up past this many cells.
    limit: usize,
    keep_attributes: bool,
    has_attributes: bool,
}

impl Copier<'_> {
    /// Appends `roots` and all that they reach, and says whether that was within the limit.
    fn copy(&mut self, roots: &[Term]) -> bool {
        let mut next = self.append(roots.as_ptr(), roots.len());
        loop {
            if next.bits == 0 {
                let Some(outer) = self.waiting.pop() else { return true };
                next = outer;
            }
            if self.cells.len() > self.limit {
                return false;
            }
            let (at, bits) = (next.start + next.bits.trailing_zeros() as usize, next.bits & (next.bits - 1));
            if bits != 0 {
                self.waiting.push(Unopened { bits, ..next });
            }
            (self.cells[at], next) = self.open(self.cells[at]);
        }
    }

    /// Appends `count` live cells, and returns those whose subterms are to be copied next.
    #[inline(always)]
    fn append(&mut self, cells: *const Term, count: usize) -> Unopened {
        if count <= 64 { self.append_few(cells, count) } else { self.append_many(cells, count) }
    }

    #[inline(never)]
    fn append_many(&mut self, cells: *const Term, count: usize) -> Unopened {
        let first = self.waiting.len();
        for done in (0..count).step_by(64) {
            let unopened = self.append_few(cells.wrapping_add(done), (count - done).min(64));
            if unopened.bits != 0 {
                self.waiting.push(unopened);
            }
        }
        self.waiting[first..].reverse();
        Unopened::default()
    }

    #[inline(always)]
    fn append_few(&mut self, cells: *const Term, count: usize) -> Unopened {
        self.cells.reserve(count);
        let (start, copies, mut bits) = (self.cells.len(), self.cells.as_mut_ptr(), 0);
        // SAFETY: there is room for `count` more, and each is written. The cells are live, and each is read only in its
        // turn, as marking a variable may have changed it.
        unsafe {
            for index in 0..count {
                let term = (*cells.add(index)).deref();
                *copies.add(start + index) = match term.tag() {
                    tag::REFERENCE => self.mark(term, offset(start + index, tag::REFERENCE)),
                    _ if term.is_pointer() => {
                        bits |= 1 << index;
                        term
                    }
                    _ if term.0 as u8 == tag::COPIED => Term(term.0 >> 8),
                    // A copied continuation must not cut the choice points of whoever resumes it.
                    _ if term.0 as u8 == tag::BARRIER => Term(u64::from(tag::BARRIER)),
                    _ => term,
                };
            }
            self.cells.set_len(start + count);
        }
        Unopened { start, bits }
    }

    #[inline(always)]
    fn mark(&mut self, original: Term, copy: Term) -> Term {
        // SAFETY: a variable, compound or box points at a live cell, and dropping `self` restores it.
        let old = unsafe { original.cell().replace(Term(copy.0 << 8 | u64::from(tag::COPIED))) };
        self.marks.push((original.cell(), old));
        copy
    }

    /// Appends the cells of a compound, a box or an attributed variable, unless that has been done. Returns its copy,
    /// and what [`Copier::append`] does.
    #[inline(always)]
    fn open(&mut self, term: Term) -> (Term, Unopened) {
        let (cell, copy, none) = (term.cell(), offset(self.cells.len(), term.tag()), Unopened::default());
        // SAFETY: `term` is live, so it points at a cell.
        let first = unsafe { *cell };
        let unopened = match term.tag() {
            tag::LIST => match &mut self.lists {
                None => self.append_list(term),
                Some(lists) => match *lists.entry(term).or_insert(copy) {
                    known if known != copy => return (known, none),
                    _ => self.append(cell, 2),
                },
            },
            _ if first.0 as u8 == tag::COPIED => return (Term(first.0 >> 8), none),
            tag::COMPOUND => {
                self.cells.push(first);
                self.mark(term, copy);
                self.append(cell.wrapping_add(1), Functor(first.0).arity())
            }
            tag::BOX => {
                let words = term.box_words();
                if words.len() > SMALL_BOX || self.lists.is_some() {
                    self.cells.extend_from_slice(words);
                    self.mark(term, copy);
                } else {
                    words.iter().for_each(|&word| self.cells.push(word));
                }
                none
            }
            _ if self.keep_attributes => {
                self.has_attributes = true;
                self.cells.push(copy);
                self.mark(term, copy);
                self.append(cell.wrapping_add(1), 1)
            }
            _ => {
                let plain = offset(self.cells.len(), tag::REFERENCE);
                self.cells.push(plain);
                return (self.mark(term, plain), none);
            }
        };
        (copy, unopened)
    }

    /// Appends a list cell, and those after it for as long as their elements are constants.
    #[inline(always)]
    fn append_list(&mut self, mut list: Term) -> Unopened {
        while let Some([head, tail]) = list.as_cons()
            && (head.is_small_int() || head.is_atom())
            && tail.is_cons()
            && self.cells.len() <= self.limit
        {
            self.cells.extend_from_slice(&[head, offset(self.cells.len() + 2, tag::LIST)]);
            list = tail;
        }
        self.append(list.cell(), 2)
    }
}

impl Drop for Copier<'_> {
    fn drop(&mut self) {
        self.waiting.clear();
        for (cell, original) in self.marks.drain(..).rev() {
            // SAFETY: the cell was live when it was marked, and the machine has not run since.
            unsafe { *cell = original };
        }
    }
}

/// Copies roots that are constants, or of which the first is a structure of constants, as most facts and solutions are.
/// For any others it says no, and leaves cells that are to be dropped.
#[inline(always)]
fn copy_flat(cells: &mut Vec<Term>, roots: &[Term]) -> bool {
    let append = |cells: &mut Vec<Term>, terms: &[Term]| {
        terms.iter().map(|term| term.deref()).all(|term| {
            cells.push(term);
            !term.is_pointer() && term.0 as u8 != tag::BARRIER
        })
    };
    let first = roots[0].deref();
    let Some(structure) = first.as_compound().filter(|_| !first.is_cons()) else { return append(cells, roots) };
    cells.push(offset(cells.len() + roots.len(), tag::COMPOUND));
    append(cells, &roots[1..]) && {
        cells.push(Term(structure.functor().0));
        append(cells, structure.cells())
    }
}

impl Heap {
    /// Appends `roots` to `cells`, followed by all that they reach. Says whether it has copied any attributes.
    #[inline(always)]
    pub(crate) fn copy_out(&mut self, cells: &mut Vec<Term>, roots: &[Term], keep_attributes: bool) -> bool {
        let start = cells.len();
        !copy_flat(cells, roots) && self.copy_from(start, cells, roots, keep_attributes)
    }

    /// Like [`Heap::copy_out`], in place of the cells from `start` on.
    fn copy_from(&mut self, start: usize, cells: &mut Vec<Term>, roots: &[Term], keep_attributes: bool) -> bool {
        let (mut lists, mut limit) = (None, start + self.heap_cells() + roots.len());
        loop {
            cells.truncate(start);
            let CopyBuffers { marks, waiting, .. } = &mut self.copying;
            let mut copier = Copier { cells, marks, waiting, lists, limit, keep_attributes, has_attributes: false };
            if copier.copy(roots) {
                return copier.has_attributes;
            }
            // A copy larger than the heap has met cyclic or heavily shared lists, or shared small boxes: do it again,
            // remembering them.
            (lists, limit) = (Some(FxHashMap::default()), usize::MAX);
        }
    }
}
