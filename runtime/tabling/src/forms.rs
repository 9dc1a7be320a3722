//! Sets of canonical forms, in which calls and answers are kept.

use ferrolog_term::{AtomMarks, DigestIndex, Heap, Term, digest};
use smallvec::SmallVec;

/// Up to this many forms are searched linearly, without an index.
const FEW: usize = 4;

/// Whether two canonical forms are equal. They are short, so a loop beats a call of `memcmp`.
#[inline(always)]
pub(crate) fn same_form(a: &[Term], b: &[Term]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

/// Unifies terms with the roots of a form that this crate has kept.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn unify_form(heap: &mut Heap, form: &[Term], targets: impl ExactSizeIterator<Item = Term>) -> bool {
    // SAFETY: this crate keeps whole canonical forms, each of as many roots as the terms that it is matched with.
    unsafe { heap.unify_canonical(form, targets) }
}

/// Copies of the `count` roots of a form.
pub(crate) fn load_form(heap: &mut Heap, form: &[Term], count: usize) -> SmallVec<[Term; 8]> {
    let roots: SmallVec<[Term; 8]> = (0..count).map(|_| heap.new_var()).collect();
    unify_form(heap, form, roots.iter().copied());
    roots.into_iter().map(Term::deref).collect()
}

/// What only a large or uneven set needs.
#[derive(Default)]
struct Directory {
    /// Where each form ends. Empty while they all have the same length.
    ends: Vec<u32>,
    /// Lags behind the forms after [`FormSet::drop_index`].
    index: DigestIndex,
}

/// Canonical forms, end to end, in order of insertion.
#[derive(Default)]
pub(crate) struct FormSet {
    cells: SmallVec<[Term; 2]>,
    count: u32,
    /// The length of the first form.
    width: u32,
    directory: Option<Box<Directory>>,
}

impl FormSet {
    /// A set of `count` distinct forms. `ends` is empty if they all have the same length.
    pub(crate) fn of(cells: Vec<Term>, count: usize, ends: Vec<u32>) -> FormSet {
        let width = ends.first().copied().unwrap_or(cells.len().checked_div(count).unwrap_or(0) as u32);
        let directory = (!ends.is_empty()).then(|| Box::new(Directory { ends, ..Directory::default() }));
        FormSet { cells: cells.into(), count: count as u32, width, directory }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.count as usize
    }

    /// The cells in all its forms.
    pub(crate) fn size(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub(crate) fn get(&self, position: usize) -> &[Term] {
        match self.directory.as_deref() {
            Some(Directory { ends, .. }) if !ends.is_empty() => {
                &self.cells[position.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[position] as usize]
            }
            _ => &self.cells[position * self.width as usize..][..self.width as usize],
        }
    }

    #[inline]
    pub(crate) fn find(&mut self, form: &[Term]) -> Option<usize> {
        if self.len() <= FEW {
            return (0..self.len()).find(|&position| same_form(self.get(position), form));
        }
        for position in self.directory.get_or_insert_default().index.count()..self.len() {
            let digest = digest(self.get(position));
            self.directory.get_or_insert_default().index.insert(digest, position);
        }
        self.directory.as_ref()?.index.find(digest(form), |position| same_form(self.get(position), form))
    }

    /// Adds a form that is not there yet, and returns its position.
    #[inline]
    pub(crate) fn push(&mut self, form: &[Term]) -> usize {
        if self.count == 0 {
            self.width = form.len() as u32;
        }
        self.cells.extend_from_slice(form);
        let is_uneven = self.directory.as_ref().is_some_and(|directory| !directory.ends.is_empty());
        if is_uneven || form.len() != self.width as usize {
            let ends = &mut self.directory.get_or_insert_default().ends;
            ends.extend((ends.len() as u32 + 1..=self.count).map(|count| count * self.width));
            ends.push(self.cells.len() as u32);
        }
        self.count += 1;
        self.len() - 1
    }

    /// Frees what only [`FormSet::find`] needs.
    pub(crate) fn drop_index(&mut self) {
        self.directory.take_if(|directory| directory.ends.is_empty());
        self.directory.iter_mut().for_each(|directory| directory.index = DigestIndex::default());
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        marks.words(&self.cells);
    }
}
