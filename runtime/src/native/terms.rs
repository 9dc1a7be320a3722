//! The steps that compiled unification is made of. Names of compounds are given as terms, as generated code has them.

use crate::machine::Unified;
use crate::term::{Atom, Functor, tag};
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

    /// Like [`Term::key`] for a dereferenced term, but a box is told from no other box.
    #[inline(always)]
    pub fn switch_key(self) -> u64 {
        if self.tag() == tag::COMPOUND {
            self.as_compound().map_or(0, |compound| compound.functor().key())
        } else if self.is_cons() {
            Functor::CONS.key()
        } else {
            self.0
        }
    }

    /// The [`Term::switch_key`] of compounds with this name and arity.
    pub const fn compound_key(self, arity: usize) -> u64 {
        Functor::new(self.name(), arity).key()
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
