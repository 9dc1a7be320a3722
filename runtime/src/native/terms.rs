//! The steps that compiled unification is made of. Names of compounds are given as terms, as generated code has them.

use crate::machine::Unified;
use crate::term::{Atom, Functor};
use crate::{Machine, Term};

impl Term {
    #[inline(always)]
    const fn name(self) -> Atom {
        Atom((self.0 >> 8) as u32)
    }

    /// The dereferenced term, unless it is unbound.
    #[inline(always)]
    pub fn bound(self) -> Option<Term> {
        let term = self.deref();
        if term.is_var() { None } else { Some(term) }
    }

    /// The arguments of a dereferenced term, if it is `name/N` and not a list cell.
    #[inline(always)]
    pub fn parts<const N: usize>(self, name: Term) -> Option<[Term; N]> {
        self.as_struct(name.name())
    }

    /// Whether a dereferenced term is `name/arity`, which is not a list cell.
    #[inline(always)]
    pub fn is(self, name: Term, arity: usize) -> bool {
        self.has_functor(Functor::new(name.name(), arity))
    }

    /// The name of a dereferenced compound; any other term itself.
    #[inline(always)]
    #[must_use]
    pub fn principal(self) -> Term {
        self.as_compound().map_or(self, |compound| compound.name().into())
    }

    /// A float that is known to need no heap.
    pub const fn float(value: f64) -> Term {
        Term::small_float(value).expect("the compiler has looked at the float")
    }
}

impl Machine {
    /// `name(arguments...)`, which is not a list cell.
    #[inline(always)]
    pub fn make<const N: usize>(&mut self, name: Term, arguments: [Term; N]) -> Term {
        self.structure(name.name(), arguments)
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

    /// [`Machine::unify_plain`], with the commonest case in line.
    #[inline]
    pub fn match_any(&mut self, term: Term, value: Term) -> Unified {
        let term = term.deref();
        if term.is_plain_var() && !value.is_var() {
            self.bind(term, value);
            return Unified::Yes;
        }
        self.unify_plain(term, value)
    }

    /// [`Machine::unify_ground`], with the commonest cases in line.
    #[inline]
    pub fn match_ground(&mut self, a: Term, b: Term) -> Unified {
        // Of the tags with both low bits set, none holds an address.
        if a.0 & b.0 & 3 == 3 { (a == b).into() } else { self.unify_ground(a, b) }
    }
}
