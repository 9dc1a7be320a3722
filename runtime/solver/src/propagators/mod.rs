//! The propagators: which there are, what wakes each, and how it runs.
//!
//! A propagator is a function of its operands and the domains. It may remove only values that are in no solution of its
//! constraint, and must fail if all its variables are known and the constraint does not hold. None allocates, once the
//! buffers of [`Scratch`] have grown.
//!
//! One that can push an unbounded domain beyond what its other variables have reached, as `<` and `mod` can, narrows it
//! with [`Domains::narrow_wide`] or [`Domains::remove_wide`], so that a cycle of constraints comes to rest.

mod boolean;
mod circuit;
mod counting;
mod cumulative;
mod different;
mod function;
mod graph;
mod interval;
mod linear;
mod lookup;
mod power;
mod reified;
mod support;
mod wide;

use ferrolog_number::Binary;
pub(crate) use linear::range;
pub(crate) use power::is_small_square;
pub(crate) use reified::decide;
pub(crate) use wide::fits_words;

use crate::domains::{Change, Event};
use crate::engine::Propagator;
use crate::tally::LONG_SUM;
use crate::{Data, Domains, Function, Kind, Operand, Outcome, Relation, Var};

/// What a propagator says of itself after a run.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Status {
    /// It needs a change to one of its variables.
    Waiting,
    /// It must run again.
    Unfinished,
    /// Its constraint holds, whatever values are chosen.
    Entailed,
    /// Posting its constraint afresh would choose a better propagator.
    Simpler,
}

impl Status {
    #[inline(always)]
    fn entailed_if(entailed: bool) -> Status {
        if entailed { Status::Entailed } else { Status::Waiting }
    }
}

/// When a woken propagator runs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Priority {
    Immediate,
    Linear,
    /// Like `Linear`, but it has a [tally](crate::tally), which hears of each change at once.
    Tallied,
    Global,
}

/// An algorithm for a [`Kind`] of constraint. Those for sums, except the wide ones and `IsValue`, rely on
/// [`fits_words`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub(crate) enum Method {
    /// `±x ± y = c`
    Offset,
    /// `±x ± y ≠ c`
    Differ,
    /// `x - y ≤ c`, or `-x + y ≤ c`
    Precede,
    /// `±x ± y ± z = c`
    Sum,
    Equal,
    Unequal,
    Bound,
    Wide(Relation),
    /// `b ⇔ ±x = c`
    IsValue,
    ReifiedEqual,
    ReifiedBound,
    ReifiedWide(Relation),
    /// A disjunction that must hold.
    Clause,
    Or,
    Xor,
    Function(Function),
    /// `z = x ^ 2`, if [`is_small_square`].
    Square,
    Member,
    AllDifferent,
    AllDistinct,
    Element,
    Table,
    Count,
    AtMost,
    Circuit,
    Cumulative,
}

/// Buffers that propagators reuse.
#[derive(Default)]
pub(crate) struct Scratch {
    supports: Vec<support::Support>,
    graph: graph::Graph,
    matching: different::Matching,
    profile: cumulative::Profile,
    marks: Vec<bool>,
}

/// Operands are searched for repeats only if there are at most this many.
const FEW_OPERANDS: usize = 16;

/// Whether none of the first `count` variables comes again, unless it is known.
fn are_unique(operands: &[Operand], count: usize, domains: &Domains) -> bool {
    let is_repeated =
        |position: usize| operands[position + 1..].iter().any(|later| later.var == operands[position].var);
    count <= FEW_OPERANDS
        && (0..count).all(|position| domains.is_known(operands[position].var) || !is_repeated(position))
}

impl Method {
    /// The change to an operand that may let the propagator do more.
    #[inline]
    pub(crate) fn event(self, position: usize, operand: Operand, arity: usize) -> Event {
        match self {
            Method::Bound if arity > LONG_SUM => Event::Bounds,
            Method::Differ | Method::Unequal | Method::Or | Method::Xor | Method::AllDifferent | Method::AtMost => {
                Event::Fixed
            }
            Method::Precede | Method::Bound if operand.coefficient > 0 => Event::Min,
            Method::Precede | Method::Bound => Event::Max,
            Method::Clause if operand.literal().positive => Event::Max,
            Method::Clause => Event::Min,
            Method::Function(Function::Binary(Binary::Mul | Binary::Caret | Binary::Min | Binary::Max))
            | Method::Square
            | Method::Sum
            | Method::Equal
            | Method::Wide(_)
            | Method::ReifiedBound
            | Method::Cumulative => Event::Bounds,
            Method::Count if position == 0 => Event::Bounds,
            Method::Offset
            | Method::IsValue
            | Method::ReifiedEqual
            | Method::ReifiedWide(_)
            | Method::Function(_)
            | Method::Member
            | Method::AllDistinct
            | Method::Element
            | Method::Table
            | Method::Count
            | Method::Circuit => Event::Any,
        }
    }

    #[inline]
    pub(crate) fn priority(self, arity: usize) -> Priority {
        match self {
            Method::AllDistinct | Method::Circuit | Method::Cumulative | Method::Table => Priority::Global,
            Method::Equal | Method::Unequal | Method::Bound | Method::ReifiedEqual | Method::ReifiedBound
                if arity > LONG_SUM =>
            {
                Priority::Tallied
            }
            Method::Equal | Method::Element | Method::Count => Priority::Linear,
            Method::Bound | Method::Wide(_) | Method::ReifiedEqual | Method::ReifiedBound | Method::ReifiedWide(_)
                if arity > 4 =>
            {
                Priority::Linear
            }
            _ => Priority::Immediate,
        }
    }

    /// Whether the propagator need not hear of its own changes.
    #[inline]
    pub(crate) fn is_idempotent(self, operands: &[Operand], domains: &Domains) -> bool {
        match self {
            Method::Offset | Method::Square | Method::Precede | Method::Sum | Method::AllDistinct => true,
            Method::Equal | Method::Bound => operands.len() <= LONG_SUM,
            Method::Element => are_unique(operands, 2, domains),
            Method::Table => are_unique(operands, operands.len(), domains),
            _ => false,
        }
    }
}

#[inline(always)]
fn exactly<const N: usize>(operands: &[Operand]) -> &[Operand; N] {
    operands.try_into().expect("a method is chosen by its number of operands")
}

impl Propagator {
    /// Whether it only helps another propagator, whose constraint implies its own.
    pub(crate) fn is_auxiliary(&self) -> bool {
        matches!(self.kind, Kind::AllDifferent | Kind::AllDistinct) && self.constant == 1
    }

    /// Runs the propagator, whose number is `id`, because of a change to `changed`, or to any of its variables.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        id: u32,
        operands: &mut [Operand],
        changed: Option<Var>,
        d: &mut Domains,
        scratch: &mut Scratch,
    ) -> Outcome<Status> {
        let constant = self.constant;
        match self.method {
            Method::Offset => linear::offset(d, exactly(operands), constant),
            Method::Differ => linear::differ(d, exactly(operands), constant),
            Method::Precede => linear::precede(d, exactly(operands), constant),
            Method::Sum => linear::sum(d, exactly(operands), constant),
            Method::Equal => linear::equal(d, operands, constant),
            Method::Unequal => linear::unequal(d, operands, constant),
            Method::Bound => linear::at_most(d, operands, 1, constant),
            Method::Wide(relation) => wide::linear(d, operands, relation, constant),
            Method::IsValue => reified::is_value(d, exactly(operands), constant),
            Method::ReifiedEqual => reified::equal(d, operands, constant),
            Method::ReifiedBound => reified::at_most(d, operands, constant),
            Method::ReifiedWide(relation) => wide::reified(d, operands, relation, constant),
            Method::Clause => boolean::clause(d, &operands[1..]),
            Method::Or => boolean::or(d, operands),
            Method::Xor => boolean::xor(d, operands, constant),
            Method::Function(function) => function::apply(d, function, exactly(operands).map(|operand| operand.var)),
            Method::Square => power::square(d, operands[0].var, operands[2].var),
            Method::AllDifferent => different::remove_known(d, operands, changed),
            Method::AllDistinct => different::distinct(d, operands, &mut scratch.matching, &mut scratch.graph),
            Method::Element => lookup::element(d, operands, &mut scratch.supports),
            Method::Count => counting::count(d, operands, constant),
            Method::AtMost => counting::at_most(d, operands, constant, changed),
            Method::Circuit => circuit::circuit(d, operands, &mut scratch.marks, &mut scratch.graph),
            Method::Cumulative => cumulative::timetable(d, operands, constant, &mut scratch.profile),
            Method::Member | Method::Table => self.run_with_data(id, operands, d, scratch),
        }
    }

    #[inline(never)]
    fn run_with_data(
        &mut self,
        id: u32,
        operands: &[Operand],
        d: &mut Domains,
        scratch: &mut Scratch,
    ) -> Outcome<Status> {
        match self.data.as_deref_mut().expect("the constraint was posted with its data") {
            Data::Set(set) => reified::member(d, exactly(operands), set),
            Data::Table { cells, rows } => {
                let possible =
                    lookup::table(d, operands, cells, &mut rows[..self.constant as usize], &mut scratch.supports)?;
                if possible as i64 != self.constant {
                    d.log.push(Change::Constant(id, std::mem::replace(&mut self.constant, possible as i64)));
                }
                let open = operands.iter().filter(|operand| !d.is_known(operand.var)).count();
                Ok(Status::entailed_if(possible == 1 || self.idempotent && open <= 1))
            }
        }
    }
}
