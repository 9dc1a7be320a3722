//! The interpreter's registers, and the operands that name them.

use ferrolog_term::{Term, tag};

use super::Word;
use super::run::resume;
use crate::Machine;
use crate::few::for_few;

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

    #[inline(always)]
    pub(super) unsafe fn set(self, register: usize, value: Term) {
        *self.0.add(register) = value;
    }

    #[inline(always)]
    pub(super) unsafe fn first<'bank>(self, count: usize) -> &'bank [Term] {
        std::slice::from_raw_parts(self.0, count)
    }

    #[inline(always)]
    pub(super) unsafe fn fill(self, values: &[Term]) {
        for_few(values.len(), |register| self.set(register, values[register]));
    }

    /// The value of an operand that is a register or a constant.
    #[inline(always)]
    pub(super) unsafe fn read(self, word: *const Word) -> Term {
        let operand = (*word).operand.word();
        // Choosing the address, and not the value, takes no branch.
        let register = self.0.wrapping_byte_add(operand.bits() as usize).cast_const();
        *std::hint::select_unpredictable(operand.is_plain_var(), register, word.cast())
    }

    /// Gives a value to the register of a fresh operand.
    #[inline(always)]
    pub(super) unsafe fn define(self, word: *const Word, value: Term) {
        *self.0.byte_add(((*word).operand.word().bits() - tag::ATTRIBUTED) as usize) = value;
    }

    /// Fills a new heap cell from an operand.
    #[inline(always)]
    pub(super) unsafe fn write_cell(self, cell: *mut Term, word: *const Word) {
        self.write_cell_as((*word).operand.is_fresh(), cell, word);
    }

    /// The same, where it is known whether the operand is fresh.
    #[inline(always)]
    pub(super) unsafe fn write_cell_as(self, is_fresh: bool, cell: *mut Term, word: *const Word) {
        *cell = if is_fresh {
            let var = Term::from_cell(cell, tag::REFERENCE);
            self.define(word, var);
            var
        } else {
            self.read(word)
        };
    }

    /// Unifies an existing heap cell with an operand.
    #[inline(always)]
    pub(super) unsafe fn match_cell(self, m: &mut Machine, cell: *const Term, word: *const Word) -> bool {
        if (*word).operand.is_fresh() {
            self.define(word, *cell);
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
        for_few(arity, |index| self.write_cell(cells.add(1 + index), words.add(1 + index)));
        Term::from_cell(cells, tag::COMPOUND)
    }

    /// Copies the address of a live list, and then its registers, to `to`.
    #[inline(always)]
    pub(super) unsafe fn save(self, live: *const Word, to: *mut Term) {
        *to = Term::address(live.cast_mut());
        for_few((*live).number, |index| *to.add(1 + index) = self.get((*live.add(1 + index)).number));
    }

    #[inline(always)]
    pub(super) unsafe fn push_frame(self, m: &mut Machine, live: *const Word) {
        self.save(live, m.open_frame(resume, 1 + (*live).number));
    }

    /// Undoes [`Bank::save`], and returns the instruction after the live list.
    #[inline(always)]
    pub(super) unsafe fn restore(self, saved: &[Term]) -> *const Word {
        let live = saved.get_unchecked(0).untag(tag::INT).cast::<Word>();
        for_few(saved.len() - 1, |index| self.set((*live.add(1 + index)).number, *saved.get_unchecked(1 + index)));
        live.add(saved.len())
    }
}
