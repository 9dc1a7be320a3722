//! Removing the choice points that could only fail, where a program can tell that they are there.
//!
//! SWI-Prolog's indexes look inside arguments, so after `kind([a|_])` it leaves no choice point for a clause
//! `kind([b|_])`. Calls here leave one, which is cheaper than looking. It is looked at only when it would keep a
//! cleanup handler waiting or break a `det/1` declaration: if the head of no clause that is left agrees with the
//! arguments as they were, backtracking would find nothing and do nothing. As in SWI-Prolog, the unifications that a
//! body starts with count as part of its head, which is where a grammar rule has its terminals.

use ferrolog_term::{OVERWRITTEN, Term, names, tag};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::choice::choice_of;
use super::references::{goes_on_at, is_empty};
use super::suspension::uncut;
use super::{Barrier, Block, Machine};
use crate::database::{Clause, Cursor};
use crate::interpreter::{retry_clause, retry_facts, retry_unfolding};
use crate::native::heads_left_at;

/// The most subterms of one head that are looked at.
const BUDGET: usize = 256;

/// The heap as backtracking to a choice point would leave it.
#[derive(Default)]
struct EarlierHeap {
    /// The cells that have changed since, which are taken to hold anything.
    changed: FxHashSet<*mut Term>,
}

impl EarlierHeap {
    /// What a term was, unless that was a variable or is not known.
    fn value(&self, mut term: Term) -> Option<Term> {
        while term.is_var() {
            // SAFETY: a variable that a choice point reaches is live.
            let content = unsafe { *term.cell() };
            if content == term || self.changed.contains(&term.cell()) {
                return None;
            }
            term = content;
        }
        Some(term)
    }

    /// Whether a key in the arguments of `head` differs from the one that `arguments` had there.
    fn clashes(&self, head: Term, arguments: &[Term]) -> bool {
        let mut pairs: Vec<(Term, Term)> = head.arguments().zip(arguments.iter().copied()).collect();
        for position in 0..BUDGET {
            let Some(&(wanted, given)) = pairs.get(position) else { break };
            let Some(given) = self.value(given).filter(|_| !wanted.is_var()) else { continue };
            if wanted.key() != given.key() {
                return true;
            }
            if let Some(compound) = given.as_compound() {
                // SAFETY: a reference may point at any argument.
                let cells =
                    (0..compound.arity()).map(|index| unsafe { Term::from_cell(compound.slot(index), tag::REFERENCE) });
                pairs.extend(wanted.arguments().zip(cells).take(BUDGET));
            }
        }
        false
    }
}

/// Removes choice points that could only fail, from the newest towards `barrier`. Says whether it has got there.
/// The goal that began at `barrier` must have exited.
#[inline]
pub(super) fn prune_to(m: &mut Machine, barrier: Barrier) -> bool {
    barrier == m.barrier() || prune_any_to(m, barrier)
}

#[cold]
fn prune_any_to(m: &mut Machine, barrier: Barrier) -> bool {
    let (mut earlier, mut top) = (EarlierHeap::default(), m.trail_mark().address());
    // A Redo port of the tracer goes only with the choice point under it.
    let mut kept = m.choice;
    while m.choice < choice_of(barrier) {
        if goes_on_at(m.choice, [m.hooks.tracer.redone]) {
            m.pop_choice();
            continue;
        }
        // SAFETY: the newest choice point exists, and the entries above its mark are whole.
        unsafe {
            while top > (*m.choice).trail_top {
                let entry = *top.sub(1);
                earlier.changed.insert((entry & !OVERWRITTEN) as *mut Term);
                top = top.sub(1 + (entry & OVERWRITTEN) as usize);
            }
        }
        let checkpoint = m.checkpoint();
        let is_useless = could_only_fail(m, &earlier);
        m.roll_back(checkpoint);
        if !is_useless {
            m.choice = kept;
            m.reset_boundary();
            return false;
        }
        m.pop_choice();
        kept = m.choice;
    }
    barrier == m.barrier()
}

/// A copy of the head of a clause, after the unifications that its body starts with.
fn required_by(m: &mut Machine, clause: &Clause) -> Term {
    let [head, mut body] = clause.load(m);
    loop {
        let [goal, rest] = body.deref().as_struct(names::COMMA).unwrap_or([body, names::TRUE.into()]);
        match goal.deref().as_struct(names::EQUALS) {
            Some([left, right]) if m.unify(left, right) => body = rest,
            _ => return head,
        }
    }
}

fn could_only_fail(m: &mut Machine, earlier: &EarlierHeap) -> bool {
    let (alternative, saved) = (m.fail().0, &SmallVec::<[Term; 16]>::from_slice(m.saved_words()));
    let is = |block: Block| std::ptr::fn_addr_eq(alternative, block);
    if is(retry_clause) || is(retry_facts) || is(retry_unfolding) {
        let (mut cursor, saved) = Cursor::saved_in(saved);
        let arguments = if is(retry_unfolding) { saved[0].argument_cells() } else { saved };
        return std::iter::from_fn(|| cursor.next()).all(|clause| {
            let checkpoint = m.checkpoint();
            let clashes = earlier.clashes(required_by(m, clause), arguments);
            m.roll_back(checkpoint);
            clashes
        });
    }
    is_empty(m, m.choice)
        || is(uncut)
        || heads_left_at(m, alternative).is_some_and(|mut heads| heads.all(|head| earlier.clashes(head, saved)))
}
