//! Unifying the arguments of a call with the head of a clause, as that is stored.
//!
//! A clause is copied to the heap only once a variable must be bound to a part of it, or a variable of its own is met.
//! So a fact of constants is never copied, and nor is a clause that clashes with the call before that point. The
//! bindings, and their order, are those that unifying with a copy would make.

use crate::atom::Functor;
use crate::heap::Heap;
use crate::stored::{StoredTerm, position_of};
use crate::term::{Term, tag};

/// The most compounds that are matched in place. It ends the walk over cyclic terms, and bounds the recursion.
const BUDGET: u32 = 64;

/// One attempt to match a stored term. Its *words* are the cells of that term.
struct Match<'clause> {
    cells: &'clause [Term],
    /// The address of the copy on the heap, or zero while there is none.
    base: u64,
    budget: u32,
}

impl<'clause> Match<'clause> {
    #[inline(always)]
    fn new(stored: &'clause StoredTerm) -> Match<'clause> {
        Match { cells: stored.cells(), base: 0, budget: BUDGET }
    }

    /// The words from the first argument of a compound on. For a constant there are none of interest.
    #[inline(always)]
    fn arguments_of(&self, word: Term) -> &'clause [Term] {
        self.cells.get(position_of(word) + usize::from(!word.is_cons())..).unwrap_or_default()
    }

    /// The term on the heap that a word stands for.
    #[inline(always)]
    fn loaded(&mut self, heap: &mut Heap, word: Term) -> Term {
        if !word.is_pointer() {
            return word;
        }
        if self.base == 0 {
            self.base = heap.copy_in(self.cells) as u64;
        }
        Term(word.0 + self.base)
    }

    #[inline(always)]
    fn unify_each(&mut self, heap: &mut Heap, words: &[Term], terms: &[Term]) -> bool {
        for (&word, given) in words.iter().zip(terms) {
            let given = given.deref();
            let unified = if word.is_pointer() {
                self.unify_part(heap, word, given)
            } else if let Some(var) = given.as_plain_var() {
                heap.bind(var, word);
                true
            } else {
                given == word || given.is_attributed() && heap.unify_out_of_line(given, word)
            };
            if !unified {
                return false;
            }
        }
        true
    }

    /// Unifies a word that is no constant with a dereferenced term.
    #[inline(never)]
    fn unify_part(&mut self, heap: &mut Heap, word: Term, given: Term) -> bool {
        if !word.is_compound() || given.is_var() || self.budget == 0 {
            let own = self.loaded(heap, word);
            return heap.unify_in_line(given, own);
        }
        self.budget -= 1;
        let functor = if word.tag() == tag::LIST { Functor::CONS } else { Functor(self.cells[position_of(word)].0) };
        given.as_compound().is_some_and(|compound| {
            compound.functor() == functor && self.unify_each(heap, self.arguments_of(word), compound.cells())
        })
    }
}

impl Heap {
    /// Unifies `arguments` with those of a stored fact, which has as many.
    #[inline(always)]
    pub fn unify_with_fact(&mut self, fact: &StoredTerm, arguments: &[Term]) -> bool {
        let mut attempt = Match::new(fact);
        attempt.unify_each(self, attempt.arguments_of(attempt.cells[0]), arguments)
    }

    /// Unifies `arguments` with those of the head of a stored `Head :- Body`, and returns the body.
    pub fn unify_with_rule(&mut self, rule: &StoredTerm, arguments: &[Term]) -> Option<Term> {
        let mut attempt = Match::new(rule);
        let &[head, body] = attempt.arguments_of(attempt.cells[0]).first_chunk()?;
        attempt.unify_each(self, attempt.arguments_of(head), arguments).then(|| attempt.loaded(self, body).deref())
    }
}
