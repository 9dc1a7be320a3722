//! Unifying the arguments of a call with the head of a clause, as that is stored.
//!
//! A clause is copied to the heap only once a variable must be bound to a part of it, or a variable of its own is met.
//! So a fact of constants is never copied, and nor is a clause that clashes with the call before that point. The
//! bindings, and their order, are those that unifying with a copy would make.

use crate::atom::Functor;
use crate::heap::Heap;
use crate::stored::{StoredTerm, position_of};
use crate::term::Term;

/// The most compounds that are matched in place. It ends the walk over cyclic terms, and bounds the recursion.
const BUDGET: u32 = 64;

/// One attempt to match a stored term. Its *words* are the cells of that term.
struct Match<'clause> {
    cells: &'clause [Term],
    /// The address of the copy on the heap, or zero while there is none.
    base: u64,
    budget: u32,
}

/// What looking at the roots of a word and a term has found.
enum Roots {
    Settled(bool),
    /// They have the same functor. These are the first argument of each, and how many there are.
    Alike(*const Term, *const Term, usize),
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

    /// Unifies `terms` with the first of `words`, which are at least as many.
    #[inline(always)]
    fn unify_each(&mut self, heap: &mut Heap, words: &[Term], terms: &[Term]) -> bool {
        for (&word, &given) in words.iter().zip(terms) {
            match self.unify_roots(heap, word, given) {
                Roots::Settled(true) => {}
                Roots::Alike(own, given, arity) if self.unify_inside(heap, own, given, arity) => {}
                Roots::Settled(false) | Roots::Alike(..) => return false,
            }
        }
        true
    }

    /// Unifies a word with a term, unless both are compounds with the same functor.
    #[inline(always)]
    fn unify_roots(&mut self, heap: &mut Heap, word: Term, given: Term) -> Roots {
        let given = given.deref();
        if given.tag() == word.tag() && word.is_compound() && self.budget > 0 {
            self.budget -= 1;
            let (own, given) = (self.cells.as_ptr().wrapping_add(position_of(word)), given.cell().cast_const());
            // SAFETY: a stored compound is whole within its cells, and the other is on the heap.
            return unsafe {
                match word.is_cons() {
                    true => Roots::Alike(own, given, 2),
                    false if *own == *given => Roots::Alike(own.add(1), given.add(1), Functor((*own).0).arity()),
                    false => Roots::Settled(false),
                }
            };
        }
        Roots::Settled(match given.as_plain_var() {
            Some(var) if !word.is_pointer() => {
                heap.bind(var, word);
                true
            }
            None if !given.is_attributed() && !word.is_pointer() => given == word,
            None if !given.is_attributed() && !word.is_var() && given.tag() != word.tag() => false,
            _ => self.unify_loaded(heap, word, given),
        })
    }

    #[inline(never)]
    fn unify_loaded(&mut self, heap: &mut Heap, word: Term, given: Term) -> bool {
        let own = self.loaded(heap, word);
        heap.unify_in_line(given, own)
    }

    /// Unifies the arguments that [`Roots::Alike`] has given, looping on the last.
    fn unify_inside(&mut self, heap: &mut Heap, mut own: *const Term, mut given: *const Term, mut left: usize) -> bool {
        while left > 0 {
            // SAFETY: both compounds have so many more arguments.
            let (word, term) = unsafe { (*own, *given) };
            (own, given, left) = (own.wrapping_add(1), given.wrapping_add(1), left - 1);
            match self.unify_roots(heap, word, term) {
                Roots::Settled(true) => {}
                Roots::Alike(words, terms, arity) if left == 0 => (own, given, left) = (words, terms, arity),
                Roots::Alike(words, terms, arity) if self.unify_inside(heap, words, terms, arity) => {}
                Roots::Settled(false) | Roots::Alike(..) => return false,
            }
        }
        true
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
