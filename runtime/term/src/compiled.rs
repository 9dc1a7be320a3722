//! The methods of a term that generated code calls. That code has its atoms as terms, so these take the name of a
//! compound as a [`Term`] and not as an [`Atom`].

use crate::atom::{Atom, Functor};
use crate::names;
use crate::term::{Term, tag};

impl Term {
    /// The atom that this is known to be.
    #[inline(always)]
    pub const fn name(self) -> Atom {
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

    /// What direct code returns in place of its first output when it fails.
    pub const FAILED: Term = Term(tag::SIGNAL as u64);
    /// What direct code returns when it deoptimises.
    pub const DEOPTIMISED: Term = Term(1 << 8 | tag::SIGNAL as u64);
    /// What direct code returns when it succeeds and has no outputs.
    pub const DONE: Term = Term::atom(names::TRUE);

    /// Whether this is [`Term::FAILED`] or [`Term::DEOPTIMISED`].
    #[inline(always)]
    pub const fn is_signal(self) -> bool {
        self.0 as u8 == tag::SIGNAL
    }
}
