//! The answers of one table, in canonical form and in order of discovery.

use ferrolog_term::{AtomMarks, DigestIndex, Heap, Term, digest};
use smallvec::SmallVec;

/// Up to this many forms are searched linearly, without an index.
const FEW: usize = 4;

/// Whether two canonical forms are equal. They are short, so a loop beats a call of `memcmp`.
#[inline(always)]
pub(crate) fn same_form(a: &[Term], b: &[Term]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

/// Canonical forms, end to end.
#[derive(Default)]
struct Forms {
    cells: SmallVec<[Term; 2]>,
    ends: SmallVec<[u32; 4]>,
}

impl Forms {
    #[inline]
    fn get(&self, position: usize) -> &[Term] {
        &self.cells
            [position.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[position] as usize]
    }
}

/// The answer that a moded table has at present for one key.
struct Best {
    cells: SmallVec<[Term; 2]>,
    /// Where in the history it was found.
    found_at: usize,
}

/// What a moded table keeps beyond its keys.
#[derive(Default)]
struct Aggregates {
    best: Vec<Best>,
    /// The key of each answer that was new or better when it was found.
    history: Vec<usize>,
}

/// A set of answers. In a moded table, the set holds their keys: the answers less their moded arguments.
#[derive(Default)]
pub(crate) struct Answers {
    forms: Forms,
    index: DigestIndex,
    aggregates: Option<Box<Aggregates>>,
}

impl Answers {
    /// The position of a form in the set.
    #[inline]
    pub(crate) fn find(&self, cells: &[Term]) -> Option<usize> {
        let is_there = |position: usize| same_form(self.forms.get(position), cells);
        match self.forms.ends.len() {
            count @ ..=FEW => (0..count).find(|&position| is_there(position)),
            _ => self.index.find(digest(cells), is_there),
        }
    }

    /// Adds a form to the set, and says whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, cells: &[Term]) -> bool {
        if self.find(cells).is_some() {
            return false;
        }
        let Answers { forms, index, .. } = self;
        forms.cells.extend_from_slice(cells);
        forms.ends.push(forms.cells.len() as u32);
        if forms.ends.len() > FEW {
            for position in index.count()..forms.ends.len() {
                index.insert(digest(forms.get(position)), position);
            }
        }
        true
    }

    /// The present answer for a key of a moded table.
    pub(crate) fn best(&self, key: usize) -> &[Term] {
        self.aggregates.as_ref().map_or(&[], |aggregates| &aggregates.best[key].cells)
    }

    /// Sets the answer for a key of a moded table, or with `None` for the key that has just been inserted.
    pub(crate) fn set_best(&mut self, key: Option<usize>, cells: &[Term]) {
        let Aggregates { best, history } = &mut **self.aggregates.get_or_insert_default();
        let answer = Best { cells: SmallVec::from_slice(cells), found_at: history.len() };
        history.push(key.unwrap_or(best.len()));
        match key {
            Some(key) => best[key] = answer,
            None => best.push(answer),
        }
    }

    /// The number of answers that have been found, including those since bettered.
    #[inline]
    pub(crate) fn found(&self) -> usize {
        self.aggregates.as_ref().map_or(self.forms.ends.len(), |aggregates| aggregates.history.len())
    }

    /// The first answer from `position` on that no better one has replaced, and the position after it.
    #[inline]
    pub(crate) fn next(&self, position: usize) -> Option<(&[Term], usize)> {
        let Some(aggregates) = &self.aggregates else {
            return (position < self.found()).then(|| (self.forms.get(position), position + 1));
        };
        let later = (position..aggregates.history.len()).map(|at| (at, &aggregates.best[aggregates.history[at]]));
        { later }.find(|(at, best)| best.found_at == *at).map(|(at, best)| (&*best.cells, at + 1))
    }

    /// Drops what only adding answers needs.
    pub(crate) fn seal(&mut self) {
        self.index = DigestIndex::default();
        if let Some(Aggregates { best, history }) = self.aggregates.as_deref_mut() {
            *history = (0..best.len()).collect();
            best.iter_mut().enumerate().for_each(|(key, answer)| answer.found_at = key);
            self.forms = Forms::default();
        }
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        marks.words(&self.forms.cells);
        self.aggregates.iter().flat_map(|aggregates| &aggregates.best).for_each(|best| marks.words(&best.cells));
    }
}

/// Unifies terms with the roots of a call, an answer or a key that this crate has kept.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn unify_form(heap: &mut Heap, form: &[Term], targets: impl ExactSizeIterator<Item = Term>) -> bool {
    // SAFETY: tables and tries keep whole canonical forms, each of as many roots as the terms that it is matched with.
    unsafe { heap.unify_canonical(form, targets) }
}
