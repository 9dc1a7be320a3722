//! Delimited continuations (Schrijvers, Demoen, Desouter and Wielemaker, "Delimited Continuations for Prolog").
//!
//! `reset/3` is a frame. `shift/1` takes the frames above it off the continuation, and makes of them the goal
//! `call_continuation(['$cont'(Site, Values...), ...])`, newest first. The values are the program's own terms, so the
//! goal can be copied, stored and called any number of times. The rest of each frame is in its [site](super::sites).
//!
//! Compiled code takes it that a call returns only to its caller, and so builds outputs late and binds them unchecked.
//! A continuation would show the one and break the other. So while the goal of a `reset/3` runs the machine is
//! *delimited*, and calls by name are interpreted. No frame of compiled code is ever captured.
//!
//! The choice points that the frames named may be gone when they run again. As in SWI-Prolog, a cut then removes only
//! what its own clause has left since it was resumed. So a frame with barriers is made only when its turn comes, with an
//! empty choice point for each. A `catch/3` or `reset/3` is in force from the start. The end of a
//! [condition](super::conditions) reaches further back.

use ferrolog_term::{Compound, Fallible, Functor, Stop, Term, names};
use smallvec::SmallVec;

use super::choice::{is_barrier, spent};
use super::conditions::{commitment_of, pending_choice, resumed_mark};
use super::frame::{PARENT, block_of, code_term, frames, resume_suspended, runs, values};
use super::references::{pop_empty_choices, pop_severed};
use super::sites::{Site, Sites, Slot};
use super::{Block, Machine, Next, ancestors, det, driver, unwind};
use crate::database::{ModuleId, PredicateId};
use crate::form::prepare_body;
use crate::interpreter::{NEXT_IN_CONTEXT, resume, solve};

/// The frame of `reset/3`.
#[inline(never)]
pub(super) fn reset_exited(m: &mut Machine) -> Next {
    let [_ball, continuation, _barrier, _bags, was_delimited] = m.pop_frame();
    m.set_delimited(was_delimited == names::TRUE.into());
    pop_severed(m);
    let unified = m.unify(continuation, Term::int(0));
    m.proceed_if(unified)
}

/// The frame for some parts of a continuation that have barriers, and belong to one clause or body.
#[inline(never)]
fn reinstate(m: &mut Machine) -> Next {
    let [parts] = m.pop_frame();
    m.push_frame(release, [m.barrier()]);
    let pushed = parts_of(m, parts).and_then(|parts| parts.iter().rev().try_for_each(|part| part.push(m)));
    match pushed {
        Ok(()) => m.proceed(),
        Err(stop) => m.divert(stop),
    }
}

/// The frame after those, which takes their empty choice points away.
#[inline(never)]
fn release(m: &mut Machine) -> Next {
    let [barrier] = m.pop_frame();
    pop_empty_choices(m, barrier);
    pop_severed(m);
    m.proceed()
}

/// `reset/3`, in `module`.
pub fn reset(m: &mut Machine, [goal, ball, continuation]: [Term; 3], module: ModuleId) -> Next {
    let (bags, was_delimited) = (m.open_bags(), delimit(m));
    m.push_frame(reset_exited, [ball, continuation, m.barrier(), bags, was_delimited]);
    m.call(goal, module)
}

/// Makes the machine delimited, and returns whether it was, as an atom.
fn delimit(m: &mut Machine) -> Term {
    let was_delimited = if m.is_delimited() { names::TRUE } else { names::FALSE };
    m.set_delimited(true);
    was_delimited.into()
}

/// `shift/1`, or `shift_for_copy/1`, whose continuation refers to no choice point.
pub fn shift(m: &mut Machine, ball: Term, is_for_copy: bool) -> Fallible<Next> {
    let refuse = |m: &mut Machine, reason: &str| {
        let error = m.existence_error("reset", ball);
        m.with_reason(error, reason)
    };
    let mut resets = frames(m.continuation)
        .take_while(|&frame| !runs(frame, driver::succeeded))
        .filter(|&it| runs(it, reset_exited));
    let Some(delimiter) = resets.find(|&frame| m.can_unify(frame.arg(PARENT + 1), ball)) else {
        return Err(refuse(m, "No matching reset/3 call"));
    };
    let [pattern, continuation, barrier, bags, was_delimited] =
        std::array::from_fn(|at| delimiter.arg(PARENT + 1 + at));
    if bags != m.open_bags() {
        return Err(refuse(m, "Cannot catch continuation through findall/3"));
    }
    let taken = || frames(m.continuation).take_while(move |frame| frame.slot(0) != delimiter.slot(0));
    let (taken, mut parts) = (taken().collect::<SmallVec<[Compound; 8]>>(), SmallVec::new());
    for &frame in &taken {
        capture(m, frame, is_for_copy, &mut parts)
            .ok_or_else(|| refuse(m, "Cannot catch continuation through this built-in"))?;
    }
    // A call that has been suspended has neither failed nor left a choice point.
    taken.iter().filter(|&&frame| runs(frame, det::exited)).for_each(|frame| m.soft_cut(frame.arg(PARENT + 1)));
    pop_empty_choices(m, barrier);
    m.continuation = delimiter.arg(PARENT);
    pop_severed(m);
    m.set_delimited(was_delimited == names::TRUE.into());
    let parts = m.list(parts);
    let goal = m.structure(names::CALL_CONTINUATION, [parts]);
    let unified = m.unify(pattern, ball) && m.unify(continuation, goal);
    Ok(m.proceed_if(unified))
}

/// Adds the parts that stand for a frame. Gives nothing if it is not one that can run again.
fn capture(m: &mut Machine, frame: Compound, is_for_copy: bool, parts: &mut SmallVec<[Term; 8]>) -> Option<()> {
    // These only watch over the first run. A cleanup handler stays with its choice point.
    let watchers = [release, ancestors::exited, det::exited, unwind::guarded_goal_exited, m.hooks.tracer.exited];
    if runs(frame, reinstate) {
        parts.extend(frame.arg(PARENT + 1).as_list()?);
    } else if !watchers.into_iter().any(|block| runs(frame, block)) {
        let slots = slots_of(m, frame)?;
        let mut arguments = SmallVec::<[Term; 8]>::from_slice(&[Sites::intern(m, &slots)]);
        let own = slots[1..].iter().zip(values(frame)).filter(|(slot, _)| slot.is_shown());
        arguments.extend(own.map(|(slot, value)| match slot {
            Slot::Mark(_) if is_for_copy => Term::NIL,
            Slot::Mark(_) => pending_choice(m, value),
            _ => value,
        }));
        parts.push(m.compound(names::CONT, &arguments));
    }
    Some(())
}

/// The site of a frame. A block may be listed here only if it is safe with any term in each [`Slot::Value`].
fn slots_of(m: &Machine, frame: Compound) -> Option<SmallVec<[Slot; 8]>> {
    let fixed = |position: usize| Slot::Fixed(frame.arg(PARENT + 1 + position));
    let solves_body =
        || m.database.predicate(PredicateId::from_term(frame.arg(PARENT + 2))).functor.name() == names::SOLVE;
    let leading: &[Slot] = if runs(frame, resume) {
        &[fixed(0)]
    } else if runs(frame, solve::NEXT_GOAL) {
        &[Slot::Body, Slot::Barrier, fixed(2), fixed(3)]
    } else if runs(frame, NEXT_IN_CONTEXT) {
        &[Slot::Body, Slot::Barrier, fixed(2), Slot::Modules(frame.arg(PARENT + 4).as_struct(names::TUPLE)?)]
    } else if solve::CUTS.into_iter().any(|block| runs(frame, block)) {
        &[]
    } else if runs(frame, unwind::catch_exited) {
        &[Slot::Barrier, Slot::Value, Slot::Value, fixed(3), Slot::Bags]
    } else if runs(frame, reset_exited) {
        &[Slot::Value, Slot::Value, Slot::NewestChoice, Slot::Bags, Slot::Delimited]
    } else if runs(frame, resume_suspended) && !solves_body() {
        &[fixed(0), fixed(1), fixed(2)]
    } else {
        return None;
    };
    let rest = values(frame).skip(leading.len()).map(|value| match is_barrier(value) {
        true => commitment_of(value).map_or(Slot::Barrier, Slot::Mark),
        false => Slot::Value,
    });
    Some([Slot::Fixed(frame.arg(0))].into_iter().chain(leading.iter().copied()).chain(rest).collect())
}

/// An element of a continuation, which has as many values as its site asks for.
struct Part {
    term: Term,
    site: Site,
}

fn parts_of(m: &mut Machine, list: Term) -> Result<SmallVec<[Part; 4]>, Stop> {
    m.expect_list(list)?.map(|term| Part::of(m, term).ok_or_else(|| m.type_error("continuation", term))).collect()
}

impl Part {
    fn of(m: &Machine, term: Term) -> Option<Part> {
        let site = Sites::find(m, term.arguments().next()?)?;
        let values = site.iter().filter(|slot| slot.is_shown()).count();
        term.has_functor(Functor::new(names::CONT, 1 + values)).then_some(Part { term, site })
    }

    fn runs(&self, block: Block) -> bool {
        self.site[0] == Slot::Fixed(code_term(block))
    }

    /// Whether it is one of the frames of a body that is solved as a term.
    fn is_of_body(&self) -> bool {
        [solve::NEXT_GOAL, NEXT_IN_CONTEXT].into_iter().chain(solve::CUTS).any(|block| self.runs(block))
    }

    fn may_cut(&self) -> bool {
        self.site.iter().any(|slot| matches!(slot, Slot::Barrier | Slot::Mark(_))) && !self.runs(unwind::catch_exited)
    }

    /// Puts its frame in front of the continuation.
    fn push(&self, m: &mut Machine) -> Fallible<()> {
        let (mut given, mut words) = (self.term.arguments().skip(1), SmallVec::<[Term; 8]>::new());
        let mut next = || given.next().expect("the values have been counted");
        for slot in self.site.iter() {
            words.push(match *slot {
                Slot::Fixed(word) => word,
                Slot::Modules(words) => m.structure(names::TUPLE, words),
                Slot::Value | Slot::Mark(_) => next(),
                Slot::Body => prepare_body(m, next())?,
                Slot::Barrier | Slot::NewestChoice => m.barrier(),
                Slot::Bags => m.open_bags(),
                Slot::Delimited => delimit(m),
            });
        }
        // The frame is made first, so that going back to the choice point of a `catch/3` does not free it.
        // SAFETY: the first word of a site is the code of a frame, and this one has a cell for each of the others.
        unsafe {
            let cells = m.open_frame(block_of(words[0]), words.len() - 1);
            for (position, (&slot, &word)) in self.site.iter().zip(&words).skip(1).enumerate() {
                // Barriers stand in a frame from the oldest on.
                *cells.add(position) = match slot {
                    Slot::Barrier => {
                        m.push_choice(spent, []);
                        m.barrier()
                    }
                    Slot::Mark(kind) => resumed_mark(m, kind, word),
                    _ => word,
                };
            }
        }
        Ok(())
    }
}

/// `call_continuation/1`.
pub fn call_continuation(m: &mut Machine, list: Term) -> Fallible<Next> {
    let parts = parts_of(m, list)?;
    // A forged list can name one large part many times.
    m.ensure_room(parts.iter().map(|part| 8 * part.site.len()).sum())?;
    for group in parts.chunk_by(|newer, older| newer.is_of_body() && older.is_of_body()).rev() {
        if group[0].may_cut() {
            let list = m.list(group.iter().map(|part| part.term));
            m.push_frame(reinstate, [list]);
        } else {
            group[0].push(m)?;
        }
    }
    Ok(m.proceed())
}
