//! The usual modes of the built-ins that compiled code runs in line.
//!
//! Each takes dereferenced arguments and binds nothing. `None` means that the call is an unusual one, for the built-in
//! itself to handle. One that can fail returns [`Term::FAILED`] as its first output.

use crate::term::Functor;
use crate::{Machine, Term};

/// The greatest arity of a term that is made without asking for room.
const MAX_UNCHECKED_ARITY: i64 = 256;

impl Machine {
    /// `functor(+Term, -Name, -Arity)`.
    #[inline]
    pub fn name_and_arity(&mut self, term: Term) -> Option<[Term; 2]> {
        term.name_and_arity()
    }

    /// `functor(+Term, +Name, +Arity)`.
    #[inline]
    pub fn has_functor(&mut self, term: Term, name: Term, arity: Term) -> Option<bool> {
        let found = term.name_and_arity()?;
        (name.is_atom() && arity.is_small_int()).then_some(found == [name, arity])
    }

    /// `functor(-Term, +Name, +Arity)`.
    #[inline]
    pub fn new_term(&mut self, name: Term, arity: Term) -> Option<[Term; 1]> {
        match arity.as_small_int()? {
            0 => name.is_atomic().then_some([name]),
            arity @ 1..=MAX_UNCHECKED_ARITY => Some([self.skeleton(Functor::new(name.as_atom()?, arity as usize))]),
            _ if self.should_yield() => None,
            _ => self.most_general(name, arity).ok().map(|term| [term]),
        }
    }

    /// `arg(+Position, +Term, -Argument)`.
    #[inline]
    pub fn argument(&mut self, position: Term, term: Term) -> Option<[Term; 1]> {
        match term.argument_at(position) {
            Some(argument) => Some([argument]),
            None => (term.is_compound() && position.as_small_int()? >= 0).then_some([Term::FAILED]),
        }
    }

    /// `compare(-Order, @Left, @Right)`.
    #[inline]
    pub fn order_of(&mut self, left: Term, right: Term) -> Option<[Term; 1]> {
        Some([self.order(left, right)])
    }

    /// `succ(+Before, -After)`.
    #[inline]
    pub fn successor(&mut self, before: Term) -> Option<[Term; 1]> {
        Some([Term::small_int(before.as_small_int().filter(|&before| before >= 0)? + 1)?])
    }

    /// `succ(-Before, +After)`.
    #[inline]
    pub fn predecessor(&mut self, after: Term) -> Option<[Term; 1]> {
        let after = after.as_small_int().filter(|&after| after >= 0)?;
        Some([if after == 0 { Term::FAILED } else { Term::int(after - 1) }])
    }
}
