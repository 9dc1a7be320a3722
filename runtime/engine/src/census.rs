//! The census of an interpreted run: which rule calls which predicate, how often, and with what arguments.
//!
//! It follows the interpreter's [probes](crate::probes). A build uses it to choose what to compile, and in which modes.

use ferrolog_term::Term;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::database::{Place, PredicateId};
use crate::probes::{Event, Probes};
use crate::{Machine, interpreter, native};

/// The most compounds that are looked at in one argument.
const MOST_INSPECTED: usize = 32;
/// The same, in the first call of a kind and each time that their number has doubled.
const MOST_INSPECTED_SELDOM: usize = 4096;

/// What an argument has been in some calls, from the most to the least precise.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Shape {
    /// An integer that needs no heap.
    Int,
    /// A float.
    Float,
    /// A ground term.
    Ground,
    /// A term that was too large to look through, with no variable in the part that was seen.
    Large,
    /// Anything but a variable.
    Bound,
    /// A variable that no other argument can hold.
    Fresh,
    /// Anything.
    Any,
}

impl Shape {
    /// The shape of an argument that has one or the other.
    #[must_use]
    pub fn join(self, other: Shape) -> Shape {
        match self.max(other) {
            _ if self == other => self,
            Shape::Fresh => Shape::Any,
            wider => wider.max(Shape::Ground),
        }
    }
}

/// What the calls that are counted together have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallKind {
    /// The predicate and the line of the rule that has the call as a goal. There is none for a goal that was a term,
    /// and where the census has lost track, as it does when goals are woken in between.
    pub caller: Option<(PredicateId, u32)>,
    /// The predicate that is called.
    pub callee: PredicateId,
    /// A bit for each argument that is unbound.
    unbound: u64,
}

/// The calls of one kind.
#[derive(Default)]
pub struct Calls {
    /// Their number.
    pub count: u64,
    /// Their arguments. There are none unless the interpreter has run the callee's clauses as code.
    pub shapes: Vec<Shape>,
}

/// What has been counted so far.
pub struct Census {
    /// A pointer, so that an executable without the profiler has none of this code.
    pub(crate) note: fn(&mut Census, Event<'_>),
    /// The rule whose goal the next call is.
    caller: Option<(PredicateId, Option<Place>)>,
    /// Whether that call is on its way, outside the interpreter's loop.
    is_dispatching: bool,
    calls: FxHashMap<CallKind, Calls>,
    /// How often the rules of each predicate have gone on after a call, or at another branch.
    resumptions: FxHashMap<PredicateId, u64>,
}

/// Adds a census to the probes that are running, unless there is native code, whose calls it would miss.
pub fn start(m: &mut Machine) {
    if let Some(probes) = m.probes.as_mut().filter(|probes| probes.by_site.is_empty()) {
        let (calls, resumptions) = Default::default();
        probes.census = Some(Census { note: Census::note, caller: None, is_dispatching: false, calls, resumptions });
    }
}

/// The calls that a census has counted.
pub fn calls(probes: &Probes) -> impl Iterator<Item = (&CallKind, &Calls)> {
    probes.census.iter().flat_map(|census| &census.calls)
}

/// The work that each predicate has done in its own clauses: their calls, tries and resumptions.
pub fn steps(m: &mut Machine, probes: &Probes) -> FxHashMap<PredicateId, u64> {
    let mut steps = probes.census.as_ref().map(|census| census.resumptions.clone()).unwrap_or_default();
    let sites = probes.by_site.iter().enumerate();
    let native = sites.filter_map(|(site, counter)| Some((native::place_of_site(m, site)?.0, counter)));
    for (id, counter) in native.chain((0..).map(PredicateId).zip(&probes.by_predicate)) {
        *steps.entry(id).or_default() += counter.calls.get() + counter.tries.get();
    }
    steps.retain(|_, steps| *steps > 0);
    steps
}

impl Census {
    fn note(&mut self, event: Event<'_>) {
        if !matches!(event, Event::Leave(_) | Event::Arrive(_)) {
            self.is_dispatching = matches!(event, Event::Dispatch);
        }
        match event {
            Event::Try(clause) => self.caller = Some((clause.predicate, clause.place)),
            Event::Resume(address) => {
                self.caller = interpreter::rule_at(address);
                if let Some((id, _)) = self.caller {
                    *self.resumptions.entry(id).or_default() += 1;
                }
            }
            Event::Call(callee, arguments) => {
                self.count(callee, arguments);
                self.caller = None;
            }
            Event::Builtin(callee) => self.count(callee, &[]),
            Event::Leave(_) | Event::Arrive(_) if !self.is_dispatching => self.caller = None,
            Event::Leave(_) | Event::Arrive(_) | Event::Dispatch | Event::Return | Event::Backtrack => {}
        }
    }

    fn count(&mut self, callee: PredicateId, arguments: &[Term]) {
        let caller = self.caller.and_then(|(id, place)| Some((id, place?.line)));
        let unbound = arguments.iter().fold(0, |bits, argument| bits << 1 | u64::from(argument.deref().is_var()));
        let Calls { count, shapes } = self.calls.entry(CallKind { caller, callee, unbound }).or_default();
        *count += 1;
        let most = if count.is_power_of_two() { MOST_INSPECTED_SELDOM } else { MOST_INSPECTED };
        for position in 0..arguments.len() {
            match shapes.get_mut(position) {
                Some(Shape::Bound | Shape::Any) => {}
                Some(known) => *known = known.join(shape(arguments, position, most)),
                None => shapes.push(shape(arguments, position, most)),
            }
        }
    }
}

fn shape(arguments: &[Term], position: usize, most: usize) -> Shape {
    let argument = arguments[position].deref();
    let is_apart = |(at, other): (usize, &Term)| {
        let other = other.deref();
        at == position || other.is_atomic() || other.is_plain_var() && other != argument
    };
    match argument {
        _ if argument.is_small_int() => Shape::Int,
        _ if argument.is_float() => Shape::Float,
        _ if argument.is_plain_var() && arguments.iter().enumerate().all(is_apart) => Shape::Fresh,
        _ if argument.is_var() => Shape::Any,
        _ => inspect(argument, most),
    }
}

/// The shape of a bound term, as far as `most` of its compounds show it.
fn inspect(term: Term, mut most: usize) -> Shape {
    let mut waiting = SmallVec::<[Term; 32]>::from_slice(&[term]);
    while let Some(part) = waiting.pop() {
        if part.is_var() {
            return Shape::Bound;
        }
        let Some(compound) = part.as_compound() else { continue };
        if most == 0 || compound.arity() > MOST_INSPECTED {
            return Shape::Large;
        }
        most -= 1;
        waiting.extend(compound.cells().iter().rev().map(|cell| cell.deref()).filter(|cell| !cell.is_atomic()));
    }
    Shape::Ground
}
