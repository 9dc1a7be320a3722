//! The distinct variables of terms.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::heap::Heap;
use crate::term::Term;

/// Up to this many variables are searched linearly. The rest go in a hash table.
const FEW: usize = 16;

/// Distinct variables, in the order in which they were added.
#[derive(Default)]
pub struct Variables {
    found: SmallVec<[Term; FEW]>,
    later: FxHashMap<Term, usize>,
}

impl Variables {
    /// The position of a dereferenced variable, which is added if it is new.
    #[inline]
    pub fn add(&mut self, var: Term) -> usize {
        let count = self.found.len();
        let position = match self.found[..count.min(FEW)].iter().position(|&known| known == var) {
            Some(position) => position,
            None if count < FEW => count,
            None => *self.later.entry(var).or_insert(count),
        };
        if position == count {
            self.found.push(var);
        }
        position
    }

    /// Adds those of a term, in order of first occurrence.
    pub fn add_all(&mut self, heap: &Heap, term: Term) {
        heap.find_variable(term, |var| {
            self.add(var);
            false
        });
    }
}

impl std::ops::Deref for Variables {
    type Target = [Term];

    #[inline]
    fn deref(&self) -> &[Term] {
        &self.found
    }
}

impl Heap {
    /// The distinct variables of a term, in order of first occurrence.
    pub fn variables(&self, term: Term) -> Vec<Term> {
        let mut variables = Variables::default();
        variables.add_all(self, term);
        variables.found.into_vec()
    }
}
