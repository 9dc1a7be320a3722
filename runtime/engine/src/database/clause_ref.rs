//! Counted references to clauses.
//!
//! A large table of facts is as fast as it is small, so a clause and its term are one allocation, and a reference to
//! it is one word. `Rc` has no such form.
//!
//! # Invariant
//!
//! A reference points at a [`Header`] that is followed by as many cells as it says, and that counts its references.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use std::ops::Deref;
use std::ptr::NonNull;

use ferrolog_platform::memory::prefetch;
use ferrolog_term::{StoredTerm, Term};

use super::Clause;
use super::clause::Header;

/// A counted reference to a clause. Two are equal if they refer to the same one.
#[derive(PartialEq, Eq)]
pub struct ClauseRef(NonNull<Header>);

fn layout(cells: u32) -> Layout {
    let cells = Layout::array::<Term>(cells as usize).and_then(|cells| Layout::new::<Header>().extend(cells));
    cells.expect("the term has been in memory").0
}

impl ClauseRef {
    #[inline]
    pub(super) fn new(mut header: Header, term: &StoredTerm) -> ClauseRef {
        header.size = u32::try_from(term.size()).expect("a clause is smaller than 32 GB");
        header.references.set(1);
        let layout = layout(header.size);
        // SAFETY: the allocation has room for the header, whose size is a multiple of a cell's, and then the cells.
        unsafe {
            let start = NonNull::new(alloc(layout).cast::<Header>()).unwrap_or_else(|| handle_alloc_error(layout));
            start.write(header);
            start.add(1).cast::<Term>().copy_from_nonoverlapping(NonNull::from(term).cast(), term.size());
            ClauseRef(start)
        }
    }

    /// Whether there is another reference to the clause.
    pub(super) fn is_shared(&self) -> bool {
        self.references.get() > 1
    }

    /// Starts to fetch what a call looks at into the processor's cache.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        for offset in [std::mem::offset_of!(Header, born), size_of::<Header>() + 3 * size_of::<Term>()] {
            prefetch(self.0.as_ptr().wrapping_byte_add(offset));
        }
    }

    #[inline(never)]
    fn free(&mut self) {
        let layout = layout(self.size);
        // SAFETY: this was the last reference, and the cells need no dropping.
        unsafe {
            self.0.drop_in_place();
            dealloc(self.0.as_ptr().cast(), layout);
        }
    }
}

impl Deref for ClauseRef {
    type Target = Clause;

    #[inline(always)]
    fn deref(&self) -> &Clause {
        // SAFETY: the module's invariant. A clause is `repr(C)`, so it is laid out as its header and then its cells.
        unsafe {
            let cells = self.0.as_ref().size as usize;
            &*(std::ptr::slice_from_raw_parts(self.0.as_ptr().cast::<Term>(), cells) as *const Clause)
        }
    }
}

impl Clone for ClauseRef {
    #[inline(always)]
    fn clone(&self) -> ClauseRef {
        self.references.set(self.references.get().strict_add(1));
        ClauseRef(self.0)
    }
}

impl Drop for ClauseRef {
    #[inline(always)]
    fn drop(&mut self) {
        self.references.set(self.references.get() - 1);
        if self.references.get() == 0 {
            self.free();
        }
    }
}
