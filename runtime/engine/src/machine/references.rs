//! References to choice points, which a program holds as integers and can cut back to.
//!
//! A reference is checked against the choice stack whenever it is used. It has the choice point's place, a hash of its
//! alternative, which tells most later ones in the same place from it, and the number of open bags.
//!
//! Such a cut is not nested in the program's others, so a frame may still name a choice point that it passes. Those
//! that are as old as any that is named are *severed*: they stay in place, without their alternatives.
//!
//! No reference stands for a choice point of the tracer, so a program cannot tell that they are there.

use ferrolog_term::{Compound, Fallible, Term};
use rustc_hash::FxHashSet;

use super::choice::{ChoicePoint, barrier_of, choice_of, is_barrier, spent};
use super::conditions::barrier_in;
use super::frame::{PARENT, frames, runs, values};
use super::suspension::stand_in;
use super::{Barrier, Block, Machine, Next, det, shield, unwind};
use crate::interpreter::{NEXT_IN_CONTEXT, retry_branch, retry_clause, retry_unfolding, solve};

const HASH_BITS: u32 = 16;
const BAG_BITS: u32 = 8;

/// The alternative of a severed choice point.
#[inline(never)]
pub(super) fn severed(m: &mut Machine) -> Next {
    // Its code must differ from that of `spent`, or the linker could give the two one address.
    m.rewind();
    spent(m)
}

/// The choice points of the running query, newest first.
pub(super) fn choices(m: &Machine) -> impl Iterator<Item = *mut ChoicePoint> + use<> {
    let oldest = m.driver.choice();
    // SAFETY: the chain from the newest choice point passes through the query's own.
    std::iter::successors(Some(m.choice), move |&choice| (choice != oldest).then(|| unsafe { (*choice).previous }))
}

/// Whether one of those goes on at any of `blocks`.
pub(super) fn goes_on_at<const N: usize>(choice: *mut ChoicePoint, blocks: [Block; N]) -> bool {
    // SAFETY: it exists.
    blocks.into_iter().any(|block| std::ptr::fn_addr_eq(unsafe { (*choice).alternative }, block))
}

/// Whether one of those stands only for a barrier, or for the Fail port of a traced call.
pub(super) fn is_empty(m: &Machine, choice: *mut ChoicePoint) -> bool {
    goes_on_at(choice, [spent, severed, stand_in, unwind::catch_failed, m.hooks.tracer.failed])
}

/// Those that the program would have if it were not traced.
fn own_choices(m: &Machine) -> impl Iterator<Item = *mut ChoicePoint> + use<> {
    let ports = [m.hooks.tracer.failed, m.hooks.tracer.redone];
    choices(m).filter(move |&choice| !goes_on_at(choice, ports))
}

/// The frames of the continuation that may name one of those, or a newer one.
fn frames_since(m: &Machine, choice: *mut ChoicePoint) -> impl Iterator<Item = Compound> + use<> {
    // SAFETY: it exists.
    let since = unsafe { (*choice).heap_top };
    frames(m.continuation).take_while(move |frame| frame.slot(0) >= since)
}

fn named_by(frame: Compound) -> impl Iterator<Item = *mut ChoicePoint> {
    values(frame).filter(|&value| is_barrier(value)).map(|value| choice_of(barrier_in(value)))
}

fn place(m: &Machine, choice: *mut ChoicePoint) -> i64 {
    ((m.stacks().choices.end::<Term>() as usize - choice as usize) / size_of::<Term>()) as i64
}

/// The reference to a choice point of the running query.
pub(super) fn reference_to(m: &Machine, choice: *mut ChoicePoint) -> Term {
    // SAFETY: it exists, and one for a branch has saved the address of its code first.
    let code = unsafe {
        if goes_on_at(choice, [retry_branch]) {
            ChoicePoint::saved(choice)[0].bits()
        } else {
            (*choice).alternative as usize as u64
        }
    };
    let hash = (code.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - HASH_BITS)) as i64;
    Term::int((place(m, choice) << HASH_BITS | hash) << BAG_BITS | (m.bags.depth() as i64 % (1 << BAG_BITS)))
}

/// The choice point that a reference stands for, with whatever bags it was made.
fn locate(m: &Machine, reference: Term) -> Option<*mut ChoicePoint> {
    let wanted = reference.as_small_int()? >> BAG_BITS;
    let found = choices(m).find(|&choice| place(m, choice) <= wanted >> HASH_BITS)?;
    (reference_to(m, found).int_value() >> BAG_BITS == wanted).then_some(found)
}

/// The choice point that a reference stands for, unless a `findall/3` has begun since it was made.
fn locate_in_bag(m: &Machine, reference: Term) -> Option<*mut ChoicePoint> {
    locate(m, reference).filter(|&choice| reference_to(m, choice) == reference)
}

/// Whether an incomplete table needs this choice point or a newer one.
fn serves_table(m: &Machine, choice: *mut ChoicePoint) -> bool {
    frames_since(m, choice).any(|frame| runs(frame, m.hooks.tabling.answered))
}

/// The choice point that a reference stands for, unless removing it would pass a `findall/3` or an incomplete table.
pub(super) fn find_choice(m: &Machine, reference: Term) -> Option<*mut ChoicePoint> {
    locate_in_bag(m, reference).filter(|&choice| !serves_table(m, choice))
}

fn expect_choice(m: &mut Machine, reference: Term) -> Fallible<*mut ChoicePoint> {
    locate(m, reference).ok_or_else(|| match reference.is_integer() {
        true => m.existence_error("choice", reference),
        false => m.type_error("choice", reference),
    })
}

/// A reference to the newest choice point.
pub fn current_choice(m: &Machine) -> Term {
    reference_to(m, own_choices(m).next().expect("a query has a choice point of its own"))
}

/// A reference to the choice point before that of `reference`, if the running query has one.
pub fn parent_choice(m: &mut Machine, reference: Term) -> Fallible<Option<Term>> {
    let child = expect_choice(m, reference)?;
    Ok(own_choices(m).find(|&choice| choice > child).map(|parent| reference_to(m, parent)))
}

/// Takes away the alternatives of the choice points that are newer than that of `reference`.
pub fn cut_to_choice(m: &mut Machine, reference: Term) -> Fallible<()> {
    // The target stays, so it may be a table's own choice point, as it is in the last clause of a tabled predicate.
    let oldest_cut = |target| choices(m).take_while(|&choice| choice < target).last();
    let may_cut = |&target: &_| oldest_cut(target).is_none_or(|choice| !serves_table(m, choice));
    let Some(target) = locate_in_bag(m, reference).filter(may_cut) else {
        expect_choice(m, reference)?;
        let error = m.permission_error("cut", "choice", reference);
        return Err(m.with_reason(error, "findall/3 or a table is collecting the solutions"));
    };
    let named = frames_since(m, target).flat_map(named_by).fold(target, Ord::min);
    let waits = |&frame: &Compound| runs(frame, unwind::guarded_goal_exited) || runs(frame, m.hooks.tracer.exited);
    let running: FxHashSet<_> = frames_since(m, target).filter(waits).flat_map(named_by).collect();
    m.cut(barrier_of(named));
    // A goal that is still running keeps its cleanup handler and its Fail port.
    for choice in choices(m).take_while(|&choice| choice < target).filter(|choice| !running.contains(choice)) {
        m.schedule_cleanup_at(choice);
        sever(m, choice);
    }
    Ok(())
}

/// Severs the choice points that are newer than `target`.
pub(super) fn sever_since(m: &mut Machine, target: *mut ChoicePoint) {
    choices(m).take_while(|&choice| choice < target).for_each(|choice| sever(m, choice));
}

/// Severs a choice point of the running query, unless it has no solutions to give anyway, and only waits for its goal to
/// end.
pub(super) fn sever(m: &mut Machine, choice: *mut ChoicePoint) {
    let is_cleanup = m.cleanups.binary_search_by(|cleanup| choice.cmp(cleanup)).is_ok();
    if !is_cleanup && !goes_on_at(choice, [spent, unwind::catch_failed, det::failed, shield::failed]) {
        // SAFETY: it exists.
        unsafe { (*choice).alternative = severed };
    }
}

/// Removes empty choice points, from the newest towards `barrier`. No frame may name them.
pub fn pop_empty_choices(m: &mut Machine, barrier: Barrier) {
    while m.has_choices_since(barrier) && is_empty(m, m.choice) {
        m.pop_choice();
    }
}

/// Removes the newest choice points while they are severed, and no frame names them. No register may.
pub(super) fn pop_severed(m: &mut Machine) {
    while goes_on_at(m.choice, [severed]) && !frames_since(m, m.choice).flat_map(named_by).any(|it| it == m.choice) {
        m.pop_choice();
    }
}

/// Whether the running clause, which began at `barrier`, has left no choice point. That for the clauses after it does
/// not count. The continuation must be the clause's own.
pub fn is_deterministic(m: &Machine, barrier: Barrier) -> bool {
    let is_of_body = |&frame: &Compound| {
        [solve::NEXT_GOAL, NEXT_IN_CONTEXT].into_iter().chain(solve::CUTS).any(|it| runs(frame, it))
    };
    // A clause that runs as a term has frames of its own. They are newer than its choice point.
    let continuation_at = |choice| frames_since(m, choice).take_while(is_of_body).last().map(|it| it.arg(PARENT));
    let is_own = |choice: *mut ChoicePoint| {
        // SAFETY: it exists.
        let continuation = unsafe { (*choice).continuation };
        goes_on_at(choice, [retry_clause]) && continuation == m.continuation
            || goes_on_at(choice, [retry_clause, retry_unfolding])
                && continuation == continuation_at(choice).unwrap_or(m.continuation)
    };
    own_choices(m)
        .take_while(|&choice| choice < choice_of(barrier))
        .all(|choice| goes_on_at(choice, [spent, severed]) || is_own(choice))
}
