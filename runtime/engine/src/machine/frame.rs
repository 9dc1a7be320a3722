//! Continuations. A frame is the ordinary term `frame(Code, Parent, Values...)`, with the code's address as an integer.

use ferrolog_term::{Compound, Functor, Term, names, tag};

use super::{Block, Machine, Next};
use crate::database::{ModuleId, PredicateId};

/// The cells before a frame's values: functor, code and parent.
pub(crate) const FRAME_HEADER: usize = 3;

/// The argument of a frame that is its parent. Its values follow.
pub(super) const PARENT: usize = 1;

#[inline(always)]
pub(super) fn code_term(block: Block) -> Term {
    Term::count(block as usize)
}

/// A frame and those under it.
pub(super) fn frames(newest: Term) -> impl Iterator<Item = Compound> {
    std::iter::successors(newest.as_compound(), |frame| frame.arg(PARENT).as_compound())
}

/// Whether a frame goes on at `block`.
pub(super) fn runs(frame: Compound, block: Block) -> bool {
    frame.arg(0) == code_term(block)
}

/// The dereferenced values of a frame.
pub(super) fn values(frame: Compound) -> impl Iterator<Item = Term> {
    frame.arguments().skip(PARENT + 1)
}

/// The block of the frame that [`Machine::suspend`] pushes.
#[inline(never)]
pub(super) fn resume_suspended(m: &mut Machine) -> Next {
    let values = m.pop_frame_slice();
    (m.callee, m.context) = (PredicateId::from_term(values[1]), ModuleId::from_term(values[2]));
    // SAFETY: `suspend` put a block's address first.
    m.jump(unsafe { block_of(values[0]) }, &values[3..])
}

impl Machine {
    /// Makes a frame the continuation and returns its `words` values, which the caller must fill.
    #[inline(always)]
    pub(crate) fn open_frame(&mut self, block: Block, words: usize) -> *mut Term {
        let functor = Functor::new(names::FRAME, FRAME_HEADER - 1 + words);
        let parent = self.continuation;
        let start = self.allocate(FRAME_HEADER + words);
        // SAFETY: the cells were just allocated, and the caller fills the rest.
        unsafe {
            start.cast::<[Term; FRAME_HEADER]>().write([Term::from_bits(functor.key()), code_term(block), parent]);
            self.continuation = Term::from_cell(start, tag::COMPOUND);
        }
        start.wrapping_add(FRAME_HEADER)
    }

    /// After the next goal succeeds, go on at `block`, which must begin with [`Machine::pop_frame`].
    #[inline(always)]
    pub fn push_frame<const N: usize>(&mut self, block: Block, values: [Term; N]) {
        // SAFETY: the frame has N values to fill.
        unsafe { self.open_frame(block, N).cast::<[Term; N]>().write(values) };
    }

    /// Like [`Machine::push_frame`], for a block that begins with [`Machine::pop_frame_slice`].
    pub(crate) fn push_frame_slice(&mut self, block: Block, first: Term, rest: &[Term]) {
        let values = self.open_frame(block, 1 + rest.len());
        // SAFETY: the frame has that many values to fill.
        unsafe {
            *values = first;
            values.add(1).copy_from_nonoverlapping(rest.as_ptr(), rest.len());
        }
    }

    /// Removes the newest frame and returns its values.
    #[inline(always)]
    pub(crate) fn pop_frame_slice<'heap>(&mut self) -> &'heap [Term] {
        let start = self.continuation.untag(tag::COMPOUND);
        // SAFETY: the continuation is a frame, and nothing changes a frame while the slice is in use.
        unsafe {
            self.continuation = *start.add(2);
            std::slice::from_raw_parts(start.add(FRAME_HEADER), Functor::of_cell(*start).arity() + 1 - FRAME_HEADER)
        }
    }

    /// Removes the newest frame and returns its values, not dereferenced.
    #[inline(always)]
    pub fn pop_frame<const N: usize>(&mut self) -> [Term; N] {
        self.pop_frame_slice().try_into().expect("a block asks for as many values as were pushed with it")
    }

    /// Succeeds: goes on with the continuation.
    #[inline(always)]
    pub fn proceed(&self) -> Next {
        // SAFETY: the continuation is a frame.
        Next(unsafe { block_of(*self.continuation.untag(tag::COMPOUND).add(1)) })
    }

    /// Succeeds or fails.
    #[inline(always)]
    pub fn proceed_if(&self, succeeded: bool) -> Next {
        if succeeded { self.proceed() } else { self.fail() }
    }

    /// Whether the newest frame goes on at `block`. This compares addresses, so no other block may have identical code,
    /// which the linker could merge with it.
    #[inline(always)]
    pub(crate) fn continues_at(&self, block: Block) -> bool {
        std::ptr::fn_addr_eq(self.proceed().0, block)
    }

    /// Puts a frame in front of the continuation that resumes `next` with the argument registers as they are now.
    pub(super) fn suspend(&mut self, next: Next) {
        // The block of a frame or of a choice point is not kept apart from it, as `shift/1` could part them for good.
        if self.continues_at(next.0) {
            return;
        }
        if std::ptr::fn_addr_eq(next.0, self.fail().0) {
            return self.push_frame(|m| m.fail(), []);
        }
        let registers =
            [&[self.callee.to_term(), self.context.to_term()], &self.arguments[..self.argument_count]].concat();
        self.push_frame_slice(resume_suspended, code_term(next.0), &registers);
    }
}

/// # Safety
/// `code` came from [`code_term`].
#[inline(always)]
pub(super) unsafe fn block_of(code: Term) -> Block {
    // SAFETY: by the contract above. No program can spell the functor of a frame, so none can forge one.
    unsafe { std::mem::transmute::<usize, Block>((code.bits() >> 3) as usize) }
}
