//! The answers of one table, in canonical form and in order of discovery.
//!
//! An answer is known by its *position*: how many had been found before it. In a moded table, a better value for a key
//! is a new answer, and the one that it replaces keeps its position until the table is sealed.

use ferrolog_term::{AtomMarks, Term};
use smallvec::SmallVec;

use crate::forms::{FormSet, same_form};

/// The answer that a moded table has at present for one key.
struct Best {
    form: SmallVec<[Term; 2]>,
    position: usize,
}

/// What an incomplete moded table keeps beyond its keys.
#[derive(Default)]
struct Aggregates {
    best: Vec<Best>,
    /// The key of the answer at each position.
    history: Vec<usize>,
}

#[derive(Default)]
pub(crate) struct Answers {
    /// The answers. While a moded table is incomplete, their keys: the answers less their moded arguments.
    pub(crate) forms: FormSet,
    aggregates: Option<Box<Aggregates>>,
}

impl From<FormSet> for Answers {
    fn from(forms: FormSet) -> Answers {
        Answers { forms, aggregates: None }
    }
}

impl Answers {
    pub(crate) fn is_aggregating(&self) -> bool {
        self.aggregates.is_some()
    }

    /// The present answer for a key of a moded table, and its position.
    pub(crate) fn best(&self, key: usize) -> (&[Term], usize) {
        let best = &self.aggregates.as_ref().expect("each key has an answer").best[key];
        (&best.form, best.position)
    }

    /// Sets the answer for a key of a moded table, and returns its position.
    pub(crate) fn set_best(&mut self, key: usize, form: &[Term]) -> usize {
        let Aggregates { best, history } = &mut **self.aggregates.get_or_insert_default();
        let answer = Best { form: SmallVec::from_slice(form), position: history.len() };
        history.push(key);
        match best.get_mut(key) {
            Some(old) => *old = answer,
            None => best.push(answer),
        }
        history.len() - 1
    }

    /// The number of answers that have been found, including those since bettered.
    #[inline]
    pub(crate) fn found(&self) -> usize {
        self.aggregates.as_ref().map_or(self.forms.len(), |aggregates| aggregates.history.len())
    }

    /// The first answer from `position` on that no better one has replaced, and its position.
    #[inline]
    pub(crate) fn next(&self, position: usize) -> Option<(&[Term], usize)> {
        let Some(aggregates) = &self.aggregates else {
            return (position < self.forms.len()).then(|| (self.forms.get(position), position));
        };
        let later = (position..aggregates.history.len()).map(|at| (at, &aggregates.best[aggregates.history[at]]));
        { later }.find(|(at, best)| best.position == *at).map(|(at, best)| (&*best.form, at))
    }

    /// The answer at a position, or the one that has replaced it.
    pub(crate) fn at(&self, position: usize) -> Option<&[Term]> {
        match &self.aggregates {
            Some(aggregates) => aggregates.history.get(position).map(|&key| self.best(key).0),
            None => self.next(position).map(|(form, _)| form),
        }
    }

    /// Drops what only adding answers needs. That renumbers the answers of a moded table.
    pub(crate) fn seal(&mut self) {
        match self.is_aggregating() {
            true => _ = self.retain(|_| true),
            false => self.forms.drop_index(),
        }
    }

    /// Seals the answers, and keeps those whose positions `is_kept` accepts. Returns the new position for each old one.
    /// An answer that was replaced gets that of its replacement.
    pub(crate) fn retain(&mut self, is_kept: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut kept = FormSet::default();
        let mut keep = |form: &[Term], position: usize| is_kept(position).then(|| kept.push(form));
        let moves = match self.aggregates.take() {
            Some(aggregates) => {
                let by_key: Vec<_> = aggregates.best.iter().map(|best| keep(&best.form, best.position)).collect();
                aggregates.history.iter().map(|&key| by_key[key]).collect()
            }
            None => (0..self.forms.len()).map(|position| keep(self.forms.get(position), position)).collect(),
        };
        self.forms = kept;
        moves
    }

    /// Whether two sealed sets have the same answers, in any order.
    pub(crate) fn is_same_set(&self, other: &Answers) -> bool {
        let (own, other) = (&self.forms, &other.forms);
        if own.len() != other.len() || own.size() != other.size() {
            return false;
        }
        let common = (0..own.len()).take_while(|&position| same_form(own.get(position), other.get(position))).count();
        let mut rest = FormSet::default();
        (common..own.len()).for_each(|position| _ = rest.push(own.get(position)));
        (common..own.len()).all(|position| rest.find(other.get(position)).is_some())
    }

    pub(crate) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.forms.keep_atoms(marks);
        self.aggregates.iter().flat_map(|aggregates| &aggregates.best).for_each(|best| marks.words(&best.form));
    }
}
