//! The usual modes of the built-ins that compiled code runs in line.
//!
//! Each takes dereferenced arguments and binds nothing. `None` means that the call is an unusual one, for the built-in
//! itself to handle. One that can fail returns [`Term::FAILED`] as its first output.

use ferrolog_term::{Functor, Term};

use super::Native;

/// The greatest arity of a term that is made without asking for room.
const MAX_UNCHECKED_ARITY: i64 = 256;

impl Native {
    /// `functor(+Term, -Name, -Arity)`.
    #[inline]
    pub fn name_and_arity(&mut self, term: Term) -> Option<[Term; 2]> {
        term.name_and_arity()
    }

    /// `functor(+Term, +Name, +Arity)`.
    #[inline]
    pub fn has_functor(&mut self, term: Term, name: Term, arity: Term) -> Option<bool> {
        let found = term.name_and_arity()?;
        (name.is_atom() && arity.is_small_int()).then_some(found[0] == name && found[1] == arity)
    }

    /// `functor(-Term, +Name, +Arity)`.
    #[inline]
    pub fn new_term(&mut self, name: Term, arity: Term) -> Option<[Term; 1]> {
        match arity.as_small_int()? {
            0 => name.is_atomic().then_some([name]),
            arity @ 1..=MAX_UNCHECKED_ARITY => Some([self.m.skeleton(Functor::new(name.as_atom()?, arity as usize))]),
            _ if self.m.should_yield() => None,
            _ => self.m.most_general(name, arity).ok().map(|term| [term]),
        }
    }

    /// `+Term =.. -List`.
    #[inline(never)]
    pub fn list_of_term(&mut self, term: Term) -> Option<[Term; 1]> {
        let [name, arity] = term.name_and_arity()?;
        self.has_room_for(arity.int_value()).then(|| {
            let arguments = self.m.list(term.arguments());
            [self.m.cons(name, arguments)]
        })
    }

    /// `-Term =.. +List`.
    #[inline(never)]
    pub fn term_of_list(&mut self, list: Term) -> Option<[Term; 1]> {
        let mut items = list.as_list()?;
        let name = items.next()?;
        match items.len() {
            0 => name.is_atomic().then_some([name]),
            arity if arity <= Functor::MAX_ARITY && self.has_room_for(arity as i64) => {
                Some([self.m.build(Functor::new(name.as_atom()?, arity), |_, var| items.next().unwrap_or(var))])
            }
            _ => None,
        }
    }

    /// Whether a compound of this arity, or the list of its arguments, can be made without a collection first.
    #[inline(always)]
    fn has_room_for(&mut self, arity: i64) -> bool {
        arity <= MAX_UNCHECKED_ARITY || !self.m.should_yield() && self.m.ensure_room(2 * arity as usize).is_ok()
    }

    /// `arg(+Position, +Term, -Argument)`.
    #[inline]
    pub fn argument(&mut self, position: Term, term: Term) -> Option<[Term; 1]> {
        match term.argument_at(position) {
            Some(argument) => Some([argument]),
            None => (term.is_compound() && position.as_small_int()? >= 0).then_some([Term::FAILED]),
        }
    }

    /// `get_dict(+Key, +Dict, -Value)`.
    #[inline]
    pub fn value_if_any(&mut self, key: Term, dict: Term) -> Option<[Term; 1]> {
        let dict = dict.as_dict().filter(|_| key.is_dict_key())?;
        Some([self.m.dict_value(dict, key).unwrap_or(Term::FAILED)])
    }

    /// `.(+Dict, +Key, -Value)`.
    #[inline]
    pub fn value_of_key(&mut self, dict: Term, key: Term) -> Option<[Term; 1]> {
        self.m.dict_value(dict.as_dict()?, key).map(|value| [value])
    }

    /// `compare(-Order, @Left, @Right)`.
    #[inline]
    pub fn order_of(&mut self, left: Term, right: Term) -> Option<[Term; 1]> {
        Some([self.m.order(left, right)])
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

    /// `'$$count'`.
    #[inline(always)]
    pub fn count_inference(&mut self) -> Option<bool> {
        self.m.inferences += 1;
        Some(true)
    }

    /// `char_type(+Character, +Set)` and `code_type/2`. Given a constant, it compiles to the test for that set alone.
    #[inline(always)]
    pub fn is_of_type(&mut self, character: Term, set: Term) -> Option<bool> {
        self.m.is_of_type(character, set)
    }
}
