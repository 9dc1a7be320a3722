//! The interpreter's instructions.
//!
//! A clause runs in a bank of registers: its arguments, its cut barrier, then its variables and temporaries. A call
//! writes its arguments to the other bank and the two change places, so no register is ever overwritten while it is
//! needed. That lets a clause that fails early give way to the next without a choice point.
//!
//! An instruction is an [`Instruction`] word followed by the words listed at its [`Op`].

use std::rc::Rc;

use ferrolog_number::{Binary, Unary};
use ferrolog_term::{Functor, Stored, Term, tag};

use super::origin::Origin;
use crate::Builtin;
use crate::arithmetic::Comparison;
use crate::database::{ModuleId, PredicateId};
use crate::form::TypeTest;

/// The registers in a bank.
pub(crate) const REGISTERS: usize = 1 << 18;

pub(super) type Register = u32;

/// The compiled form of one clause.
pub(crate) struct Code {
    words: Box<[Word]>,
    /// What the words point to.
    _templates: Vec<Rc<Stored>>,
    _origin: Option<Box<Origin>>,
}

impl Code {
    pub(super) fn new(mut words: Vec<Word>, templates: Vec<Rc<Stored>>, mut origin: Option<Box<Origin>>) -> Code {
        Origin::append(origin.as_deref_mut(), &mut words);
        Code { words: words.into(), _templates: templates, _origin: origin }
    }

    pub(crate) fn words(&self) -> &[Word] {
        &self.words
    }
}

/// One word of code. The instruction before it says which field holds.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) union Word {
    pub(super) instruction: Instruction,
    pub(super) operand: Operand,
    pub(super) constant: Term,
    pub(super) functor: Functor,
    pub(super) callee: Callee,
    pub(super) builtin: &'static Builtin,
    pub(super) template: *const Stored,
    pub(super) origin: *const Origin,
    /// A distance forwards from this word. Where a test says where to go on failure, zero means to backtrack.
    pub(super) distance: usize,
    /// A *live list* is the number of registers, then that many registers. Code resumes just after it.
    pub(super) number: usize,
}

impl Word {
    /// An instruction that has no register and no operands.
    pub(super) const fn only(op: Op) -> Word {
        Word {
            instruction: Instruction { opcode: Opcode::new(op, 0), detail: Detail { none: 0 }, count: 0, register: 0 },
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Callee {
    pub(super) predicate: PredicateId,
    pub(super) context: ModuleId,
}

/// A register, a constant, or a register that is to receive a value. The two variable tags mark the registers.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Operand(u64);

impl Operand {
    pub(super) fn register(register: Register) -> Operand {
        Operand(u64::from(register) * 8 + tag::REFERENCE)
    }

    pub(super) fn fresh(register: Register) -> Operand {
        Operand(u64::from(register) * 8 + tag::ATTRIBUTED)
    }

    /// An atom or a number that needs no heap.
    pub(super) fn constant(term: Term) -> Operand {
        assert!(!term.is_pointer());
        Operand(term.bits())
    }

    #[inline(always)]
    pub(super) fn is_fresh(self) -> bool {
        self.0 & tag::MASK == tag::ATTRIBUTED
    }

    /// The operand in the form of a term, whose tag tells its kind.
    ///
    /// # Safety
    /// If that looks like a variable, it is not used as one.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) unsafe fn word(self) -> Term {
        // SAFETY: any other is a constant.
        unsafe { Term::from_bits(self.0) }
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Instruction {
    pub(super) opcode: Opcode,
    pub(super) detail: Detail,
    /// The number of operands that follow, where it varies.
    pub(super) count: u16,
    pub(super) register: Register,
}

/// An [`Op`] and its *form*, which says enough of its operands to pick a [handler](super::threaded) that need not look.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Opcode(pub(super) u8);

impl Opcode {
    /// How many forms an instruction may have.
    pub(super) const FORMS: u8 = 8;
    /// How many opcodes there are.
    pub(super) const COUNT: usize = (Op::Leave as usize + 1) * Opcode::FORMS as usize;

    pub(super) const fn new(op: Op, form: u8) -> Opcode {
        assert!(form < Opcode::FORMS);
        Opcode(op as u8 * Opcode::FORMS + form)
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) const fn op(self) -> Op {
        assert!((self.0 as usize) < Opcode::COUNT);
        // SAFETY: the variants are numbered from zero, and `Leave` is the last.
        unsafe { std::mem::transmute::<u8, Op>(self.0 / Opcode::FORMS) }
    }

    pub(super) const fn form(self) -> u8 {
        self.0 % Opcode::FORMS
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) union Detail {
    pub(super) none: u8,
    pub(super) unary: Unary,
    pub(super) binary: Binary,
    pub(super) comparison: Comparison,
    pub(super) test: TypeTest,
    pub(super) expected: bool,
    pub(super) is_soft: bool,
}

/// Below, `r` is the instruction's register.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Op {
    /// Operand. Unifies `r` with it.
    Get,
    /// Two operands. Unifies `r` with a list cell.
    GetList,
    /// Functor, operands. Unifies `r` with a compound.
    GetCompound,
    /// Operand. Sets `r`.
    Put,
    /// Two operands. Sets `r` to a list cell.
    PutList,
    /// Functor, operands. Sets `r` to a compound.
    PutCompound,
    /// Template, number, operands. Sets `r` to a copy of the template.
    PutLiteral,
    /// Operand. Sets `r` to its value.
    Evaluate,
    /// Operand. Sets `r` to a function of it.
    Unary,
    /// Two operands. Sets `r` to their sum.
    Add,
    /// Two operands. Sets `r` to their difference.
    Subtract,
    /// Two operands. Sets `r` to a function of them.
    Binary,
    /// Two operands, distance.
    Compare,
    /// Operand, distance.
    Test,
    /// Two operands, distance.
    Identical,
    /// Distance.
    Jump,
    /// Distance to a live list. Pushes a choice point that resumes there.
    Try,
    /// Sets `r` to the current cut barrier.
    Mark,
    /// Cuts back to `r`.
    Cut,
    /// Sets `r` to the mark of a condition.
    MarkCondition,
    /// Ends the condition of `->` whose mark is `r`.
    Commit,
    /// Ends the condition of `*->` whose mark is `r`.
    SoftCut,
    /// Live list. Runs the pending goals.
    Wake,
    /// Built-in, callee, operands, live list.
    Builtin,
    /// Callee, operands, live list.
    Call,
    /// Callee, operands. A last call.
    Execute,
    /// Succeeds.
    Proceed,
    /// Fails.
    Fail,
    /// Returns to the driver. No clause holds it.
    Leave,
}
