//! Looking at the frames of the continuation without running them.

use ferrolog_term::Term;

use super::frame::{FRAME_HEADER, PARENT, block_of};
use super::{Block, Machine, driver, unwind};

/// A frame of the continuation. It is valid until the machine backtracks or collects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Frame(Term);

impl Frame {
    #[inline]
    pub(crate) fn newest(m: &Machine) -> Frame {
        Frame(m.continuation)
    }

    /// The block that it goes on at.
    #[inline]
    pub(crate) fn block(self) -> Block {
        // SAFETY: this is a frame, which starts with its code.
        unsafe { block_of(self.0.argument_cells()[0]) }
    }

    #[inline]
    pub(crate) fn runs(self, block: Block) -> bool {
        std::ptr::fn_addr_eq(self.block(), block)
    }

    /// One of its values, dereferenced.
    #[inline]
    pub(crate) fn value(self, index: usize) -> Term {
        self.0.argument_cells()[FRAME_HEADER - 1 + index].deref()
    }

    /// Whether it is the oldest frame of a query.
    #[inline]
    pub(crate) fn ends_query(self) -> bool {
        self.runs(driver::succeeded)
    }

    /// The catcher and the recovery goal, if it is the frame of a `catch/3`.
    #[inline]
    pub(crate) fn handler(self) -> Option<[Term; 2]> {
        self.runs(unwind::catch_exited).then(|| [self.value(1), self.value(2)])
    }

    /// It and all older frames, those of outer queries too.
    pub(crate) fn in_all_queries(self) -> impl Iterator<Item = Frame> {
        let parent = |frame: &Term| frame.as_compound().map(|frame| frame.arg(PARENT));
        std::iter::successors(Some(self.0), parent).take_while(|frame| frame.is_compound()).map(Frame)
    }

    /// It and the older frames of its query.
    #[inline]
    pub(crate) fn in_query(self) -> impl Iterator<Item = Frame> {
        std::iter::successors(Some(self), |frame| (!frame.ends_query()).then(|| Frame(frame.0.argument_cells()[1])))
    }
}
