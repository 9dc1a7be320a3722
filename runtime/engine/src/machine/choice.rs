//! Choice points, and cutting them.
//!
//! The choice stack grows downwards. The words that a choice point saves lie between it and the previous one, and are
//! all terms, so the collector needs no layouts.

use ferrolog_term::{Checkpoint, Term, tag};

use super::pacing::NURSERY;
use super::{Block, Machine, Next};

#[repr(C)]
pub(super) struct ChoicePoint {
    pub(super) alternative: Block,
    pub(super) previous: *mut ChoicePoint,
    pub(super) heap_top: *mut Term,
    pub(super) trail_top: *mut u64,
    pub(super) continuation: Term,
}

pub(super) const NO_CLEANUP: *mut ChoicePoint = std::ptr::without_provenance_mut(usize::MAX);

impl ChoicePoint {
    /// The saved words.
    ///
    /// # Safety
    /// `choice` is on the choice stack.
    #[inline(always)]
    pub(super) unsafe fn saved<'stack>(choice: *mut ChoicePoint) -> &'stack mut [Term] {
        // SAFETY: by the contract above and the layout in the module comment.
        unsafe {
            let start = choice.add(1).cast::<Term>();
            std::slice::from_raw_parts_mut(start, (*choice).previous.cast::<Term>().offset_from_unsigned(start))
        }
    }
}

/// A cut barrier: the choice point that was newest at some moment. It is a term, so frames can hold it.
pub type Barrier = Term;

#[inline(always)]
pub(super) fn choice_of(barrier: Barrier) -> *mut ChoicePoint {
    assert!(barrier.bits() as u8 == tag::BARRIER, "only a barrier names a choice point");
    (barrier.bits() >> 8) as *mut ChoicePoint
}

#[inline(always)]
pub(super) fn barrier_of(choice: *mut ChoicePoint) -> Barrier {
    // SAFETY: this is the layout of a barrier.
    unsafe { Term::from_bits((choice as u64) << 8 | u64::from(tag::BARRIER)) }
}

pub(super) fn is_barrier(term: Term) -> bool {
    term.bits() as u8 == tag::BARRIER
}

#[inline(never)]
pub(super) fn spent(m: &mut Machine) -> Next {
    m.pop_choice();
    m.fail()
}

impl Machine {
    /// Makes a choice point that is never reached, as each query has its own above it.
    pub(super) fn start_stacks(&mut self) {
        self.heap.atom_limit = NURSERY;
        self.push_choice(spent, []);
        self.set_limits();
    }

    #[inline(always)]
    fn newest(&self) -> &ChoicePoint {
        // SAFETY: there is always a choice point.
        unsafe { &*self.choice }
    }

    /// Pushes a choice point and returns its `words` saved words, which the caller must fill.
    #[inline(always)]
    pub(crate) fn open_choice(&mut self, alternative: Block, words: usize, at: Checkpoint) -> *mut Term {
        let previous = self.choice;
        // SAFETY: the check below sends the machine to the driver long before the reservation ends.
        unsafe {
            let saved = previous.cast::<Term>().sub(words);
            let choice = saved.cast::<ChoicePoint>().sub(1);
            let (heap_top, trail_top, continuation) = (at.heap_top(), at.trail().address(), self.continuation);
            choice.write(ChoicePoint { alternative, previous, heap_top, trail_top, continuation });
            self.choice = choice;
            self.set_boundary(heap_top);
            if choice < self.choice_limit {
                std::hint::cold_path();
                self.signals.request_service();
            }
            saved
        }
    }

    /// On failure, go on at `alternative`, which must begin with [`Machine::restore`].
    #[inline(always)]
    pub fn push_choice<const N: usize>(&mut self, alternative: Block, saved: [Term; N]) {
        self.push_choice_at(self.here(), alternative, saved);
    }

    /// Like [`Machine::push_choice`], as if it had been pushed at `checkpoint`. No frame was made since then.
    #[inline(always)]
    pub fn push_choice_at<const N: usize>(&mut self, checkpoint: Checkpoint, alternative: Block, saved: [Term; N]) {
        // SAFETY: the choice point has N words to fill.
        unsafe { self.open_choice(alternative, N, checkpoint).cast::<[Term; N]>().write(saved) };
    }

    /// Backtracks.
    #[inline(always)]
    pub fn fail(&self) -> Next {
        Next(self.newest().alternative)
    }

    /// Goes back to the state of the newest choice point, and leaves it in place.
    #[inline(always)]
    pub fn rewind(&mut self) {
        let &ChoicePoint { heap_top, trail_top, continuation, .. } = self.newest();
        // SAFETY: the choice point has noted both tops, and neither stack shrinks below a choice point.
        unsafe { self.rewind_to(heap_top, trail_top) };
        self.continuation = continuation;
    }

    /// The words that the newest choice point saved.
    #[inline(always)]
    pub fn saved_words(&mut self) -> &mut [Term] {
        // SAFETY: there is always a choice point.
        unsafe { ChoicePoint::saved(self.choice) }
    }

    /// The lowest address in use on the main program's choice stack.
    #[inline(always)]
    pub fn choice_top(&self) -> *const Term {
        if self.is_in_engine() { self.main_choice.cast() } else { self.choice.cast() }
    }

    /// The lowest address in use on the running choice stack.
    #[inline(always)]
    pub(crate) fn choice_stack_top(&self) -> *const Term {
        self.choice.cast()
    }

    /// The barrier that cuts the newest choice point too.
    #[inline(always)]
    pub(crate) fn barrier_before_newest(&self) -> Barrier {
        barrier_of(self.newest().previous)
    }

    /// The cells on the running choice stack.
    pub fn choice_cells(&self) -> usize {
        (self.stacks().choices.end::<Term>() as usize - self.choice as usize) / size_of::<Term>()
    }

    /// Whether the choice points are those of one of Prolog's engines.
    #[inline(always)]
    pub(crate) fn is_in_engine(&self) -> bool {
        !self.main_choice.is_null()
    }

    /// Whether there is a choice point newer than `barrier`.
    pub(super) fn has_choices_since(&self, barrier: Barrier) -> bool {
        self.choice < choice_of(barrier)
    }

    /// Removes the newest choice point without going back to it.
    #[inline(always)]
    pub fn pop_choice(&mut self) {
        self.choice = self.newest().previous;
        self.reset_boundary();
    }

    /// The heap top of the newest choice point.
    pub(super) fn choice_heap_top(&self) -> *mut Term {
        self.newest().heap_top
    }

    /// Trails only what backtracking to the newest choice point would leave: the cells below it, and those below the floor.
    #[inline(always)]
    pub(crate) fn reset_boundary(&mut self) {
        let top = self.newest().heap_top.max(self.floor());
        // SAFETY: this is the newest choice point, and the caller holds no checkpoint.
        unsafe { self.set_boundary(top) };
    }

    /// Goes back to the state of the newest choice point, removes it, and returns what it saved.
    #[inline(always)]
    pub fn restore<const N: usize>(&mut self) -> [Term; N] {
        assert_eq!(self.saved_words().len(), N);
        // SAFETY: just checked.
        unsafe { self.restore_unchecked() }
    }

    /// Like [`Machine::restore`].
    ///
    /// # Safety
    /// The choice point has saved `N` words.
    #[inline(always)]
    pub(crate) unsafe fn restore_unchecked<const N: usize>(&mut self) -> [Term; N] {
        debug_assert_eq!(self.saved_words().len(), N);
        self.rewind();
        // SAFETY: the contract above.
        let saved = unsafe { self.choice.add(1).cast::<[Term; N]>().read() };
        self.pop_choice();
        saved
    }

    /// The barrier that cuts every choice point pushed from now on.
    #[inline(always)]
    pub fn barrier(&self) -> Barrier {
        barrier_of(self.choice)
    }

    /// Whether the choice point at `barrier` is among those just removed.
    pub fn is_removed(&self, barrier: Barrier) -> bool {
        choice_of(barrier) < self.choice
    }

    /// The words saved by each choice point that goes on at `alternative`, newest first.
    pub fn saved_for(&self, alternative: Block) -> impl Iterator<Item = &[Term]> {
        let end = self.stacks().choices.end();
        // SAFETY: the links lead through the choice points to the end of their stack.
        unsafe {
            std::iter::successors(Some(self.choice), move |&choice| {
                Some((*choice).previous).filter(|&older| older != end)
            })
            .filter(move |&choice| std::ptr::fn_addr_eq((*choice).alternative, alternative))
            .map(|choice| &*ChoicePoint::saved(choice))
        }
    }

    /// Removes the choice points newer than `barrier`. Cleanup handlers among them become pending goals.
    #[inline(always)]
    pub fn cut(&mut self, barrier: Barrier) {
        let target = choice_of(barrier);
        if target > self.choice {
            if target > self.newest_cleanup {
                self.schedule_cleanups(target);
            }
            self.choice = target;
            self.reset_boundary();
        }
    }

    /// Like [`Machine::cut`], unless that would make a cleanup handler due. Says whether it has cut.
    ///
    /// # Safety
    /// `barrier` is one.
    #[inline(always)]
    pub(crate) unsafe fn cut_quietly(&mut self, barrier: Barrier) -> bool {
        let target = (barrier.bits() >> 8) as *mut ChoicePoint;
        if target > self.newest_cleanup {
            return false;
        }
        self.choice = self.choice.max(target);
        self.reset_boundary();
        true
    }

    /// Removes only the choice point that was newest at `barrier`: the soft cut.
    pub fn soft_cut(&mut self, barrier: Barrier) {
        let target = choice_of(barrier);
        if target == self.choice {
            self.pop_choice();
        } else if target > self.choice {
            // SAFETY: a barrier older than the newest choice point names one that still exists.
            unsafe { (*target).alternative = spent };
        }
    }

    /// Makes the newest choice point undo the trail back to `mark`.
    ///
    /// # Safety
    /// It is the address of an entry, at or above that of the choice point before.
    pub(crate) unsafe fn undo_since(&mut self, mark: *mut u64) {
        // SAFETY: there is always a choice point.
        unsafe { (*self.choice).trail_top = mark };
    }

    /// Like [`Machine::restore`], for any number of words.
    #[inline(always)]
    pub(crate) fn restore_slice(&mut self) -> &[Term] {
        let choice = self.choice;
        self.rewind();
        self.pop_choice();
        // SAFETY: the words stay in place until another choice point is pushed, which the borrow prevents.
        unsafe { ChoicePoint::saved(choice) }
    }
}
