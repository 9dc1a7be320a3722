//! Choosing a compiled procedure for a call by name.
//!
//! A procedure's expectations of its inputs only affect speed, so a brief look at them is enough. Its outputs must
//! really be unshared variables, which is known only if every input has been seen whole and found ground.

use ferrolog_term::Term;

use super::Entry;
use super::interface::block_of;
use crate::database::PredicateId;
use crate::{Machine, Next};

/// The most compounds looked at in one argument.
const MOST_INSPECTED: u32 = 8;

/// The procedures that can stand in for a predicate's clauses.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entries {
    entries: &'static [Entry],
    /// The arguments that must be looked into to choose one.
    deep: u64,
}

impl Entries {
    pub(crate) fn new(entries: &'static [Entry]) -> Entries {
        let deep = |entry: &Entry| if entry.outputs == 0 { entry.ground } else { u64::MAX };
        Entries { entries, deep: entries.iter().map(deep).fold(0, |all, own| all | own) }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.entries.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Groundness {
    Ground,
    /// No variable in the part that was looked at.
    TooLarge,
    Open,
}

fn groundness(term: Term, budget: &mut u32) -> Groundness {
    let Some(compound) = term.as_compound() else {
        return if term.is_var() { Groundness::Open } else { Groundness::Ground };
    };
    if *budget == 0 || compound.arity() > 16 {
        return Groundness::TooLarge;
    }
    *budget -= 1;
    for part in compound.cells().iter().map(|part| part.deref()).filter(|part| !part.is_atomic()) {
        match groundness(part, budget) {
            Groundness::Ground => {}
            found => return found,
        }
    }
    Groundness::Ground
}

/// The block that runs a call of `id` natively, if one of its procedures suits the argument registers.
pub(crate) fn enter_native(m: &mut Machine, id: PredicateId) -> Option<Next> {
    let predicate = m.database.predicate(id);
    let (Entries { entries, deep }, arity) = (predicate.native, predicate.functor.arity().min(64));
    // A delimited continuation can hold only the frames of the interpreter.
    if entries.is_empty() || m.is_delimited() {
        return None;
    }
    let (mut ground, mut bound, mut fresh, mut opaque) = (0_u64, 0_u64, 0_u64, false);
    for position in 0..arity {
        let argument = m.arguments[position].deref();
        m.arguments[position] = argument;
        if argument.is_var() {
            fresh |= 1 << position;
            opaque |= argument.is_attributed() || m.arguments[..position].contains(&argument);
            continue;
        }
        let found = match argument.is_compound() {
            true if deep >> position & 1 == 1 => groundness(argument, &mut { MOST_INSPECTED }),
            true => Groundness::TooLarge,
            false => Groundness::Ground,
        };
        bound |= 1 << position;
        ground |= u64::from(found != Groundness::Open) << position;
        opaque |= found != Groundness::Ground;
    }
    let fresh = if opaque { 0 } else { fresh };
    let suits =
        |entry: &&Entry| entry.ground & !ground == 0 && entry.bound & !bound == 0 && entry.outputs & !fresh == 0;
    let entry = entries.iter().find(suits)?;
    // Outputs go last, which is where most are.
    if entry.outputs.count_ones() + entry.outputs.trailing_zeros().min(arity as u32) != arity as u32 {
        for position in (0..arity).rev().filter(|position| entry.outputs >> position & 1 == 1) {
            let later_outputs = (entry.outputs >> position >> 1).count_ones() as usize;
            m.arguments[position..arity - later_outputs].rotate_left(1);
        }
    }
    Some(Next(block_of(m.native.program.procedures[entry.procedure as usize].run)))
}
