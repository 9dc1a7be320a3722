//! The machine as generated code sees it. This file has the methods that only forward to the machine or its heap. The
//! other files in this folder add calls, unification, arithmetic, the built-ins that run in line, and deoptimisation.
//!
//! # Rules
//!
//! For speed, these operations do not check what the compiler has proved: that a term which is bound is a plain
//! variable, that a block takes as many values as were pushed with it, that a barrier is one, and that an upcoming
//! variable is placed at once. Only the blocks of a [`Program`](super::Program) are ever given a [`Native`], and making
//! a program is `unsafe`. So the generated code has one `unsafe` block, which vouches for all of it.
//!
//! A method that is inlined into generated code calls only functions that are marked `#[inline]`. rustc divides a
//! program among many units, and leaves a call of any other, such as `array::map` or `copy_from_slice`, as a call.

use std::cmp::Ordering;

use ferrolog_platform::stack::stack_pointer;
use ferrolog_term::{Checkpoint, Term};

use crate::machine::{Barrier, Block, FRAME_HEADER};
use crate::{Machine, Next};

/// A machine that is running generated code.
#[repr(transparent)]
pub struct Native {
    pub(super) m: Machine,
}

/// A block of generated code.
pub type NativeBlock = fn(&mut Native) -> Next;

/// The same code, as the driver calls it.
#[inline(always)]
pub(super) fn block_of(block: NativeBlock) -> Block {
    // SAFETY: `Native` is a transparent wrapper, so the two kinds of function are called in the same way.
    unsafe { std::mem::transmute::<NativeBlock, Block>(block) }
}

impl Native {
    /// [`Machine::arguments()`].
    #[inline(always)]
    pub fn arguments<const N: usize>(&self) -> [Term; N] {
        self.m.arguments()
    }

    /// [`Heap::should_yield`](ferrolog_term::Heap::should_yield).
    #[inline(always)]
    pub fn should_yield(&self) -> bool {
        self.m.should_yield()
    }

    /// Whether direct code must deoptimise rather than make a recursive call.
    #[inline(always)]
    pub fn should_deoptimise(&self) -> bool {
        self.m.should_yield() || stack_pointer() < self.m.deep_stack_limit
    }

    /// Whether a block must go through the driver rather than make a recursive call.
    #[inline(always)]
    pub fn should_trampoline(&self) -> bool {
        self.m.should_yield() || stack_pointer() < self.m.shallow_stack_limit
    }

    /// Whether the code of a group no longer stands for the predicates that it was made from.
    #[inline(always)]
    pub fn is_detached(&self, group: usize) -> bool {
        !self.m.database.attachment.is_attached(group)
    }

    /// [`Heap::new_var`](ferrolog_term::Heap::new_var).
    #[inline(always)]
    pub fn new_var(&mut self) -> Term {
        self.m.new_var()
    }

    /// [`Heap::upcoming_var`](ferrolog_term::Heap::upcoming_var).
    #[inline(always)]
    pub fn upcoming_var(&self, offset: usize) -> Term {
        // SAFETY: the rules of the module.
        unsafe { self.m.upcoming_var(offset) }
    }

    /// The variable that, passed as the value at `position` of the very next [`Native::push_frame`], lives there.
    #[inline(always)]
    pub fn frame_var(&self, position: usize) -> Term {
        self.upcoming_var(FRAME_HEADER + position)
    }

    /// [`Heap::cons`](ferrolog_term::Heap::cons).
    #[inline(always)]
    pub fn cons(&mut self, head: Term, tail: Term) -> Term {
        self.m.cons(head, tail)
    }

    /// [`Heap::integer`](ferrolog_term::Heap::integer).
    #[inline(always)]
    pub fn integer(&mut self, value: i64) -> Term {
        self.m.integer(value)
    }

    /// [`Heap::float`](ferrolog_term::Heap::float).
    #[inline(always)]
    pub fn float(&mut self, value: f64) -> Term {
        self.m.float(value)
    }

    /// Binds a plain variable.
    #[inline(always)]
    pub fn bind(&mut self, var: Term, value: Term) {
        // SAFETY: the rules of the module.
        unsafe { self.m.bind_unchecked(var, value) }
    }

    /// [`Heap::fill`](ferrolog_term::Heap::fill).
    #[inline(always)]
    pub fn fill(&mut self, hole: Term, value: Term) {
        // SAFETY: the rules of the module.
        unsafe { self.m.fill(hole, value) }
    }

    /// [`Heap::compare`](ferrolog_term::Heap::compare).
    #[inline(always)]
    pub fn compare(&self, a: Term, b: Term) -> Ordering {
        self.m.compare(a, b)
    }

    /// [`Heap::identical`](ferrolog_term::Heap::identical).
    #[inline(always)]
    pub fn identical(&self, a: Term, b: Term) -> bool {
        self.m.identical(a, b)
    }

    /// [`Heap::checkpoint`](ferrolog_term::Heap::checkpoint).
    #[inline(always)]
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.m.checkpoint()
    }

    /// [`Heap::commit`](ferrolog_term::Heap::commit).
    #[inline(always)]
    pub fn commit(&mut self, checkpoint: Checkpoint) {
        self.m.commit(checkpoint);
    }

    /// [`Heap::roll_back`](ferrolog_term::Heap::roll_back).
    #[inline(always)]
    pub fn roll_back(&mut self, checkpoint: Checkpoint) {
        self.m.roll_back(checkpoint);
    }

    /// [`Machine::push_frame`].
    #[inline(always)]
    pub fn push_frame<const N: usize>(&mut self, block: NativeBlock, values: [Term; N]) {
        self.m.push_frame(block_of(block), values);
    }

    /// [`Machine::pop_frame`].
    #[inline(always)]
    pub fn pop_frame<const N: usize>(&mut self) -> [Term; N] {
        let values = self.m.pop_frame_slice();
        debug_assert_eq!(values.len(), N);
        // SAFETY: the rules of the module.
        unsafe { values.as_ptr().cast::<[Term; N]>().read() }
    }

    /// [`Machine::push_choice`].
    #[inline(always)]
    pub fn push_choice<const N: usize>(&mut self, alternative: NativeBlock, saved: [Term; N]) {
        self.m.push_choice(block_of(alternative), saved);
    }

    /// [`Machine::push_choice_at`].
    #[inline(always)]
    pub fn push_choice_at<const N: usize>(
        &mut self,
        checkpoint: Checkpoint,
        alternative: NativeBlock,
        saved: [Term; N],
    ) {
        self.m.push_choice_at(checkpoint, block_of(alternative), saved);
    }

    /// [`Machine::restore`].
    #[inline(always)]
    pub fn restore<const N: usize>(&mut self) -> [Term; N] {
        // SAFETY: the rules of the module.
        unsafe { self.m.restore_unchecked() }
    }

    /// The same, in less code and with one more call.
    #[inline(always)]
    pub fn restore_out_of_line<const N: usize>(&mut self) -> [Term; N] {
        // SAFETY: the rules of the module. Nothing has been pushed over the words since the choice point was removed.
        unsafe { self.leave_choice().cast::<[Term; N]>().read() }
    }

    /// Goes back to the state of the newest choice point, removes it, and returns the address of what it saved.
    #[inline(never)]
    fn leave_choice(&mut self) -> *const Term {
        self.m.rewind();
        let saved = self.m.saved_words().as_ptr();
        self.m.pop_choice();
        saved
    }

    /// [`Machine::barrier`].
    #[inline(always)]
    pub fn barrier(&self) -> Barrier {
        self.m.barrier()
    }

    /// Cuts, unless that would make a cleanup handler due. Says whether it has cut.
    #[inline(always)]
    pub fn cut_quietly(&mut self, barrier: Barrier) -> bool {
        // SAFETY: the rules of the module.
        unsafe { self.m.cut_quietly(barrier) }
    }

    /// [`Machine::open_bags`].
    #[inline(always)]
    pub fn open_bags(&mut self) -> Term {
        self.m.open_bags()
    }
}
