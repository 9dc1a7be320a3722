//! Copying the newest part of the continuation off the heap, to run it later and any number of times.
//!
//! The choice points that the frames name in their cut barriers are gone by then. Resuming a suspension pushes an empty
//! choice point for every one of them, in their old order, so a cut prunes what has happened since it was resumed and a
//! `catch/3` still catches. Such a cut comes too late for the alternatives that it was meant to prune, so whoever
//! resumes the suspension is told of it.

use ferrolog_term::{AtomMarks, Functor, Stored, Term, names};

use super::choice::is_barrier;
use super::conditions::barrier_in;
use super::frame::{PARENT, frames, runs};
use super::{Block, Machine, Next, driver, unwind};

/// Some frames, and a term that shares variables with them.
pub struct Suspension {
    /// The list cell `[Term|NewestFrame]`.
    copy: Stored,
    /// For each barrier in the frames, newest frame first, which of the choice points it names, from the oldest.
    ranks: Box<[usize]>,
    choice_points: usize,
    /// Whether it was made inside a `reset/3`.
    is_delimited: bool,
}

impl Suspension {
    /// The cells that it takes.
    pub fn size(&self) -> usize {
        self.copy.size() + self.ranks.len()
    }

    /// Whether its frames may cut back to a choice point that is older than it.
    pub fn may_cut(&self) -> bool {
        self.choice_points > 0
    }

    /// Whether its frames hold a compound with this functor.
    pub fn mentions(&self, functor: Functor) -> bool {
        self.copy.has_functor(functor)
    }

    /// Marks its atoms.
    pub fn keep_atoms(&self, marks: &mut AtomMarks) {
        marks.stored(&self.copy);
    }
}

/// The first value of each frame in the continuation that goes on at `block`, newest first.
pub fn waiting_at(m: &Machine, block: Block) -> impl Iterator<Item = Term> + use<> {
    frames(m.continuation).filter(move |&frame| runs(frame, block)).map(|frame| frame.arg(PARENT + 1))
}

/// Copies `term` and the frames up to the first that goes on at `delimiter`, whose first value is returned too.
/// Gives nothing if the running query has no such frame.
pub fn suspend_until(m: &mut Machine, delimiter: Block, term: Term) -> Option<(Suspension, Term)> {
    let mut taken = Vec::new();
    for frame in frames(m.continuation).take_while(|&frame| !runs(frame, driver::succeeded)) {
        // A cleanup handler runs when the suspended goal fails, and must not run again.
        if !runs(frame, unwind::guarded_goal_exited) {
            taken.push(frame);
        }
        if runs(frame, delimiter) {
            break;
        }
    }
    let last = *taken.last().filter(|&&frame| runs(frame, delimiter))?;
    let barriers =
        || taken.iter().flat_map(|frame| frame.arguments()).filter(|&value| is_barrier(value)).map(barrier_in);
    // The choice stack grows downwards.
    let mut oldest_first: Vec<u64> = barriers().map(|barrier| !barrier.bits()).collect();
    oldest_first.sort_unstable();
    oldest_first.dedup();
    let ranks = barriers().map(|barrier| oldest_first.partition_point(|&older| older < !barrier.bits())).collect();
    let newest = taken.iter().rev().fold(Term::NIL, |parent, frame| {
        m.build(frame.functor(), |index, _| if index == PARENT { parent } else { frame.arg(index) })
    });
    let both = m.cons(term, newest);
    let suspension =
        Suspension { copy: m.store(both), ranks, choice_points: oldest_first.len(), is_delimited: m.is_delimited() };
    Some((suspension, last.arg(PARENT + 1)))
}

/// Puts a suspension on the heap, with its oldest frame in front of the present continuation.
pub fn load_suspension(m: &mut Machine, suspension: &Suspension) -> Term {
    let loaded = m.load(&suspension.copy);
    let oldest = loaded.as_cons().and_then(|[_, newest]| frames(newest).last()).expect("a suspension has a frame");
    debug_assert_eq!(oldest.name(), names::FRAME);
    // SAFETY: the frame was just made, and the continuation is older.
    unsafe { *oldest.slot(PARENT) = m.continuation };
    loaded
}

/// The alternative of a choice point that stands for a barrier. A soft cut replaces it.
#[inline(never)]
pub(super) fn stand_in(m: &mut Machine) -> Next {
    let [] = m.restore();
    m.fail()
}

/// The alternative of the choice point above those, which any other cut removes. If they are all intact, it removes the
/// one below them too.
#[inline(never)]
pub(super) fn uncut(m: &mut Machine) -> Next {
    let [count] = m.restore();
    for _ in 0..count.int_value() {
        if !std::ptr::fn_addr_eq(m.fail().0, stand_in as Block) {
            return m.fail();
        }
        m.pop_choice();
    }
    m.pop_choice();
    m.fail()
}

/// Makes a loaded suspension the continuation, and returns its term. If it cuts back to one of its barriers, it fails in
/// the end into `after_cut`, whose choice point has saved `witness`.
pub fn resume_suspension(
    m: &mut Machine,
    suspension: &Suspension,
    loaded: Term,
    after_cut: Block,
    witness: Term,
) -> Term {
    let [term, newest] = loaded.as_cons().expect("a suspension is a pair");
    if suspension.may_cut() {
        m.push_choice(after_cut, [witness]);
        let push = |_| {
            m.push_choice(stand_in, []);
            m.barrier()
        };
        let barriers: Vec<Term> = (0..suspension.choice_points).map(push).collect();
        m.push_choice(uncut, [Term::count(barriers.len())]);
        let values = frames(newest).flat_map(|frame| (0..frame.arity()).map(move |index| (frame, index)));
        let places = values.filter(|&(frame, index)| is_barrier(frame.arg(index)));
        for (&rank, (frame, index)) in suspension.ranks.iter().zip(places) {
            // SAFETY: the frame is live, and no earlier run of this copy is still running.
            unsafe { *frame.slot(index) = barriers[rank] };
        }
    }
    m.continuation = newest;
    if suspension.is_delimited {
        m.set_delimited(true);
    }
    term
}
