//! The end of an interpreted condition, which `shift/1` may have interrupted.
//!
//! Such a condition leaves its choice point behind when it is suspended. If it fails after it has been resumed,
//! backtracking finds the else branch there. If it succeeds it must take that branch away, although it now runs on top
//! of whatever its handler has done. So the continuation keeps a [reference](super::references) to the choice point.
//!
//! A condition's *mark* is a barrier with flags in the low bits of its address, which tell it from that of a clause.
//! Once resumed, it names an empty choice point whose one saved word is the reference.

use ferrolog_term::Term;

use super::choice::{ChoicePoint, choice_of, spent};
use super::references::{choices, find_choice, is_empty, reference_to, sever, sever_since};
use super::{Barrier, Machine};

/// Which choice points the end of a condition removes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Commitment {
    /// `->`: all that are newer than its mark.
    Hard = 1 << 8,
    /// `*->`: only the one at its mark.
    Soft = 2 << 8,
}

const RESUMED: u64 = 4 << 8;
const FLAGS: u64 = 7 << 8;

#[inline(always)]
fn with_flags(barrier: Barrier, flags: u64) -> Term {
    // SAFETY: it still has the tag of a barrier, and the flags are taken off before it is used as one.
    unsafe { Term::from_bits(barrier.bits() & !FLAGS | flags) }
}

/// The barrier that a mark or a barrier stands for.
#[inline(always)]
pub(super) fn barrier_in(mark: Term) -> Barrier {
    with_flags(mark, 0)
}

/// What a mark is for; nothing for a plain barrier.
pub(super) fn commitment_of(mark: Term) -> Option<Commitment> {
    [Commitment::Hard, Commitment::Soft].into_iter().find(|&kind| mark.bits() & kind as u64 != 0)
}

/// The choice point that the condition with this mark left behind when it was first suspended, if it still exists.
fn left_behind(m: &Machine, mark: Term) -> Option<*mut ChoicePoint> {
    if mark.bits() & RESUMED == 0 {
        return None;
    }
    // SAFETY: a resumed mark names a choice point that `resumed_mark` has pushed.
    find_choice(m, unsafe { ChoicePoint::saved(choice_of(barrier_in(mark)))[0] })
}

/// A reference to the oldest choice point that the end of a running condition would remove, or else `[]`.
pub(super) fn pending_choice(m: &Machine, mark: Term) -> Term {
    let marked = choice_of(barrier_in(mark));
    let has_alternative = |&choice: &*mut ChoicePoint| !is_empty(m, choice);
    let own = || match commitment_of(mark) {
        Some(Commitment::Soft) => Some(marked).filter(has_alternative),
        Some(Commitment::Hard) | None => choices(m).take_while(|&it| it < marked).filter(has_alternative).last(),
    };
    left_behind(m, mark).or_else(own).map_or(Term::NIL, |choice| reference_to(m, choice))
}

/// Pushes the choice point for a condition that is being resumed, and returns its mark. `reference` may be any term.
pub(super) fn resumed_mark(m: &mut Machine, kind: Commitment, reference: Term) -> Term {
    m.push_choice(spent, [if reference.is_small_int() { reference } else { Term::NIL }]);
    with_flags(m.barrier(), kind as u64 | RESUMED)
}

impl Machine {
    /// The mark for a condition that begins now.
    #[inline(always)]
    pub(crate) fn mark_condition(&self, kind: Commitment) -> Term {
        with_flags(self.barrier(), kind as u64)
    }

    /// Ends a condition of `->` that has succeeded.
    #[inline(always)]
    pub(crate) fn end_condition(&mut self, mark: Term) {
        self.cut(barrier_in(mark));
        if mark.bits() & RESUMED != 0 {
            self.end_resumed_condition(mark);
        }
    }

    #[cold]
    fn end_resumed_condition(&mut self, mark: Term) {
        // SAFETY: it exists, and is not the query's own.
        let before = |choice: *mut ChoicePoint| unsafe { (*choice).previous };
        if let Some(choice) = left_behind(self, mark).filter(|&choice| choice != self.driver.choice()) {
            // The interpreter's registers may name any choice point, so none is removed.
            sever_since(self, before(choice));
        }
    }

    /// Ends a condition of `*->` that has succeeded.
    pub(crate) fn end_soft_condition(&mut self, mark: Term) {
        if let Some(choice) = left_behind(self, mark).filter(|&choice| choice != self.driver.choice()) {
            sever(self, choice);
        }
        self.soft_cut(barrier_in(mark));
    }
}
