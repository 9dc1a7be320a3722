//! The steps that compiled unification is made of. Names of compounds are given as terms, as generated code has them.

use ferrolog_term::{Term, Unified};

use super::Native;

impl Native {
    /// `name(arguments...)`, which is not a list cell.
    #[inline(always)]
    pub fn make<const N: usize>(&mut self, name: Term, arguments: [Term; N]) -> Term {
        self.m.structure(name.name(), arguments)
    }

    /// Unifies a term with an atom or a number that needs no heap, unless the term is an attributed variable.
    #[inline(always)]
    pub fn match_constant(&mut self, term: Term, constant: Term) -> Unified {
        let term = term.deref();
        if term == constant {
            Unified::Yes
        } else if !term.is_var() {
            Unified::No
        } else if term.is_plain_var() {
            self.bind(term, constant);
            Unified::Yes
        } else {
            Unified::Blocked
        }
    }

    /// [`Heap::unify_plain`](ferrolog_term::Heap::unify_plain), with the commonest case in line.
    #[inline]
    pub fn match_any(&mut self, term: Term, value: Term) -> Unified {
        let term = term.deref();
        if term.is_plain_var() && !value.is_var() {
            self.bind(term, value);
            return Unified::Yes;
        }
        self.m.unify_plain(term, value)
    }

    /// [`Heap::unify_plain`](ferrolog_term::Heap::unify_plain), with nothing in line.
    #[inline(always)]
    pub fn unify(&mut self, a: Term, b: Term) -> Unified {
        self.m.unify_plain(a, b)
    }

    /// [`Heap::unify_ground`](ferrolog_term::Heap::unify_ground), with the commonest cases in line.
    #[inline]
    pub fn match_ground(&mut self, a: Term, b: Term) -> Unified {
        // Of the tags with both low bits set, none holds an address.
        if a.bits() & b.bits() & 3 == 3 { (a == b).into() } else { self.m.unify_ground(a, b) }
    }
}
