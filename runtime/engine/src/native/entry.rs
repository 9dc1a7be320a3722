//! Choosing a compiled procedure for a call by name.
//!
//! A procedure's expectations of its inputs only affect speed, so a brief look at them is enough. Its outputs must
//! really be unshared variables, which is known only if every input has been seen whole and found ground.

use ferrolog_term::{Compound, Term};

use super::Entry;
use crate::database::PredicateId;
use crate::machine::Block;
use crate::{Machine, Next};

/// The most compounds looked at in one argument.
const MOST_INSPECTED: u32 = 8;

/// The procedures that can stand in for a predicate's clauses.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entries {
    entries: &'static [Entry],
    /// The arguments that any of them has expectations of.
    examined: u64,
}

impl Entries {
    pub(crate) fn new(entries: &'static [Entry]) -> Entries {
        let examined = entries.iter().fold(0, |all, entry| all | entry.ground | entry.bound | entry.outputs);
        Entries { entries, examined }
    }

    /// The code for every call, if there is nothing to choose.
    pub(crate) fn for_any_call(self) -> Option<Block> {
        self.entries.first().filter(|_| self.examined == 0).map(|entry| entry.block)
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

#[inline(always)]
fn groundness(term: Term, budget: &mut u32) -> Groundness {
    match term.deref() {
        term if term.is_atomic() => Groundness::Ground,
        term => term.as_compound().map_or(Groundness::Open, |compound| groundness_inside(compound, budget)),
    }
}

#[inline(never)]
fn groundness_inside(compound: Compound, budget: &mut u32) -> Groundness {
    if *budget == 0 || compound.arity() > 16 {
        return Groundness::TooLarge;
    }
    *budget -= 1;
    for &part in compound.cells() {
        match groundness(part, budget) {
            Groundness::Ground => {}
            other => return other,
        }
    }
    Groundness::Ground
}

/// The positions of the bits of a mask, from the lowest.
#[inline(always)]
fn positions(mask: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Whether each variable in a call is an argument by itself, and occurs once.
fn are_variables_apart(arguments: &[Term]) -> bool {
    arguments.iter().map(|argument| argument.deref()).enumerate().all(|(position, argument)| match argument.is_var() {
        true => argument.is_plain_var() && arguments[..position].iter().all(|earlier| earlier.deref() != argument),
        false => groundness(argument, &mut { MOST_INSPECTED }) == Groundness::Ground,
    })
}

/// The arguments of a call, and what has been found of them, so that each is looked into once for all procedures.
struct Call<'a> {
    arguments: &'a [Term],
    /// The arguments that are variables.
    unbound: u64,
    /// Those that have been looked into, and those among them that hold a variable.
    inspected: u64,
    open: u64,
    are_variables_apart: Option<bool>,
}

impl Call<'_> {
    #[inline(always)]
    fn suits(&mut self, entry: &Entry) -> bool {
        let refused = (entry.ground | entry.bound) & self.unbound | entry.outputs & !self.unbound;
        if refused | entry.ground & self.open != 0 {
            return false;
        } else if entry.outputs != 0 {
            return *self.are_variables_apart.get_or_insert_with(|| are_variables_apart(self.arguments));
        }
        for position in positions(entry.ground & !self.inspected) {
            self.inspected |= 1 << position;
            if groundness(self.arguments[position], &mut { MOST_INSPECTED }) == Groundness::Open {
                self.open |= 1 << position;
                return false;
            }
        }
        true
    }
}

/// The block that runs a call of `id` natively, if one of its procedures suits the argument registers.
#[inline(never)]
pub(crate) fn enter_native(m: &mut Machine, id: PredicateId) -> Option<Next> {
    let predicate = m.database.predicate(id);
    let (Entries { entries, examined }, arity) = (predicate.native, predicate.functor.arity());
    // A delimited continuation can hold only the frames of the interpreter.
    if m.is_delimited() {
        return None;
    }
    let mut unbound = 0;
    for position in positions(examined) {
        m.arguments[position] = m.arguments[position].deref();
        unbound |= u64::from(m.arguments[position].is_var()) << position;
    }
    let mut call = Call { arguments: &m.arguments[..arity], unbound, inspected: 0, open: 0, are_variables_apart: None };
    let entry = entries.iter().find(|entry| call.suits(entry))?;
    // Outputs go last, which is where most are.
    let are_last = entry.outputs.count_ones() + entry.outputs.trailing_zeros().min(arity as u32) == arity as u32;
    for (moved, position) in positions(if are_last { 0 } else { entry.outputs }).enumerate() {
        let output = m.arguments[position - moved];
        m.move_registers(position - moved + 1..arity, position - moved);
        m.arguments[arity - 1] = output;
    }
    Some(Next(entry.block))
}
