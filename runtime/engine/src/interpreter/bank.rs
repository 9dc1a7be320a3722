//! The interpreter's registers, and the operands that name them.

use ferrolog_term::{Term, tag};

use super::Word;
use super::run::resume;
use crate::Machine;

/// One bank of registers.
#[derive(Clone, Copy)]
pub(super) struct Bank(pub(super) *mut Term);

/// # Safety
/// Every method relies on the interpreter's invariant.
#[allow(unsafe_op_in_unsafe_fn)]
impl Bank {
    #[inline(always)]
    pub(super) unsafe fn get(self, register: usize) -> Term {
        *self.0.add(register)
    }

    /// The write is volatile only so that short loops of them are not turned into calls of `memcpy`.
    #[inline(always)]
    pub(super) unsafe fn set(self, register: usize, value: Term) {
        self.0.add(register).write_volatile(value);
    }

    #[inline(always)]
    pub(super) unsafe fn first<'bank>(self, count: usize) -> &'bank [Term] {
        std::slice::from_raw_parts(self.0, count)
    }

    #[inline(always)]
    pub(super) unsafe fn fill(self, values: &[Term]) {
        values.iter().enumerate().for_each(|(register, &value)| self.set(register, value));
    }

    /// The value of an operand that is a register or a constant.
    #[inline(always)]
    pub(super) unsafe fn read(self, word: *const Word) -> Term {
        let operand = (*word).operand.word();
        if operand.is_plain_var() { *self.0.byte_add(operand.bits() as usize) } else { operand }
    }

    /// Fills a new heap cell from an operand.
    #[inline(always)]
    pub(super) unsafe fn write_cell(self, cell: *mut Term, word: *const Word) {
        let operand = (*word).operand.word();
        *cell = if operand.is_attributed() {
            let var = Term::from_cell(cell, tag::REFERENCE);
            *self.0.byte_add((operand.bits() - tag::ATTRIBUTED) as usize) = var;
            var
        } else {
            self.read(word)
        };
    }

    /// Unifies an existing heap cell with an operand.
    #[inline(always)]
    pub(super) unsafe fn match_cell(self, m: &mut Machine, cell: *const Term, word: *const Word) -> bool {
        let operand = (*word).operand.word();
        if operand.is_attributed() {
            *self.0.byte_add((operand.bits() - tag::ATTRIBUTED) as usize) = *cell;
            return true;
        }
        m.unify_in_line(*cell, self.read(word))
    }

    #[inline(always)]
    pub(super) unsafe fn make_list(self, m: &mut Machine, operands: *const Word) -> Term {
        let cells = m.allocate(2);
        self.write_cell(cells, operands);
        self.write_cell(cells.add(1), operands.add(1));
        Term::from_cell(cells, tag::LIST)
    }

    /// `words` are a functor and its operands.
    #[inline(always)]
    pub(super) unsafe fn make_compound(self, m: &mut Machine, words: *const Word, arity: usize) -> Term {
        let cells = m.allocate(1 + arity);
        *cells = (*words).constant;
        (1..1 + arity).for_each(|index| self.write_cell(cells.add(index), words.add(index)));
        Term::from_cell(cells, tag::COMPOUND)
    }

    /// Copies the address of a live list, and then its registers, to `to`.
    #[inline(always)]
    pub(super) unsafe fn save(self, live: *const Word, to: *mut Term) {
        *to = Term::address(live.cast_mut());
        (1..1 + (*live).number).for_each(|index| *to.add(index) = self.get((*live.add(index)).number));
    }

    #[inline(always)]
    pub(super) unsafe fn push_frame(self, m: &mut Machine, live: *const Word) {
        self.save(live, m.open_frame(resume, 1 + (*live).number));
    }

    /// Undoes [`Bank::save`], and returns the instruction after the live list.
    #[inline(always)]
    pub(super) unsafe fn restore(self, saved: &[Term]) -> *const Word {
        let live = saved.get_unchecked(0).untag(tag::INT).cast::<Word>();
        (1..saved.len()).for_each(|index| self.set((*live.add(index)).number, *saved.get_unchecked(index)));
        live.add(saved.len())
    }
}
