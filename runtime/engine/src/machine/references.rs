//! References to choice points, which a program holds as integers and can cut back to.
//!
//! A reference is checked against the choice stack whenever it is used. It has the choice point's place, a hash of its
//! alternative, which tells most later ones in the same place from it, and the number of open bags.
//!
//! Such a cut is not nested in the program's others, so a frame may still name a choice point that it passes. Those
//! that are as old as any that is named are *severed*: they stay in place, without their alternatives.

use ferrolog_term::{Compound, Fallible, Term};

use super::choice::{ChoicePoint, barrier_of, choice_of, is_barrier, spent};
use super::conditions::barrier_in;
use super::frame::{frames, runs, values};
use super::{Barrier, Block, Machine, Next, det, shield, unwind};
use crate::interpreter::{retry_branch, retry_clause};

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
    reference_to(m, m.choice)
}

/// A reference to the choice point before that of `reference`, if the running query has one.
pub fn parent_choice(m: &mut Machine, reference: Term) -> Fallible<Option<Term>> {
    let child = expect_choice(m, reference)?;
    Ok(choices(m).find(|&choice| choice > child).map(|parent| reference_to(m, parent)))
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
    sever_since(m, target, named);
    Ok(())
}

/// Removes the choice points that are newer than `kept`, and severs the others that are newer than `target`.
pub(super) fn sever_since(m: &mut Machine, target: *mut ChoicePoint, kept: *mut ChoicePoint) {
    m.cut(barrier_of(kept));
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

/// Removes the newest choice points while they are severed, and no frame names them. No register may.
pub(super) fn pop_severed(m: &mut Machine) {
    while goes_on_at(m.choice, [severed]) && !frames_since(m, m.choice).flat_map(named_by).any(|it| it == m.choice) {
        m.pop_choice();
    }
}

/// Whether the running clause, which began at `barrier`, has left no choice point. That for the clauses after it does
/// not count. The continuation must be the clause's own.
pub fn is_deterministic(m: &Machine, barrier: Barrier) -> bool {
    // SAFETY: it exists.
    let is_own = |choice: *mut ChoicePoint| unsafe { (*choice).continuation } == m.continuation;
    choices(m)
        .take_while(|&choice| choice < choice_of(barrier))
        .all(|choice| goes_on_at(choice, [spent, severed]) || goes_on_at(choice, [retry_clause]) && is_own(choice))
}
