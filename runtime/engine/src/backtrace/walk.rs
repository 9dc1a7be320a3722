//! Reading the callers out of a chain of frames.

use ferrolog_term::{Term, names};
use rustc_hash::FxHashMap;

use super::last_calls::departed_callers;
use super::{Activity, Caller, Finding, marks};
use crate::database::PredicateId;
use crate::machine::{Block, Frame};
use crate::native::Resumption;
use crate::{Machine, interpreter, native};

/// Last calls are deduced for so many of the innermost steps.
const DEDUCED_STEPS: usize = 64;

/// The program's predicate whose frame is the next newer one.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Inner {
    Predicate(PredicateId),
    /// There is none.
    Nothing,
    Unknown,
}

/// A call that is running.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// The clause that has made it; none for the goal of a query.
    caller: Option<Caller>,
    is_part: bool,
    activity: Activity,
    inner: Inner,
}

/// The steps in some frames, newest first.
pub(super) struct Walk {
    pub(super) steps: Vec<Step>,
    inner: Inner,
    /// Whether the frames of one goal are counted in one step, which keeps a deep recursion short.
    folds: bool,
    /// What has been found for each code address, and its first step.
    known: FxHashMap<[Term; 2], (Finding, usize)>,
}

impl Walk {
    /// A walk that goes on from the `steps` of a nested query, if there are any.
    pub(super) fn new(steps: Vec<Step>, folds: bool) -> Walk {
        let inner = if steps.is_empty() { Inner::Nothing } else { Inner::Unknown };
        Walk { steps, inner, folds, known: FxHashMap::default() }
    }

    /// Adds the next older frame.
    pub(super) fn visit(&mut self, m: &mut Machine, frame: Frame) {
        if frame.ends_query() {
            let activity = query_activity(m);
            return self.steps.push(Step { caller: None, is_part: false, activity, inner: self.inner });
        }
        let key = match frame.block() {
            block if std::ptr::fn_addr_eq(block, marks::passed as Block) => [frame.value(0), frame.value(1)],
            block if interpreter::resumes_at(block) => [Term::count(block as usize), frame.value(0)],
            block => [Term::count(block as usize), Term::NIL],
        };
        let next = self.steps.len();
        let (finding, first) = *self.known.entry(key).or_insert_with(|| (examine(m, frame), next));
        match finding {
            Finding::Own { caller, is_part } => {
                match self.steps.get_mut(first).and_then(|step| step.caller.as_mut()).filter(|_| self.folds) {
                    Some(earlier) => earlier.times += 1,
                    None => {
                        let (activity, inner) = (caller.activity, self.inner);
                        self.steps.push(Step { caller: Some(caller), is_part, activity, inner });
                    }
                }
                self.inner = Inner::Predicate(caller.predicate);
            }
            Finding::Provided => {}
            Finding::Opaque => self.inner = Inner::Unknown,
        }
    }
}

pub(super) fn examine(m: &mut Machine, frame: Frame) -> Finding {
    if frame.runs(marks::passed) {
        marks::read(m, [frame.value(0), frame.value(1)])
    } else if interpreter::resumes_at(frame.block()) {
        interpreter::find_origin(m, frame.value(0))
    } else if frame.runs(m.hooks.tracer.exited) {
        // The tracer runs clauses as terms, which have no places.
        Finding::Opaque
    } else {
        native::find_return(m, frame.block())
    }
}

/// The call that the running query began with.
pub(super) fn query_activity(m: &mut Machine) -> Activity {
    let (goal, module) = m.driver.goal();
    let (module, goal) = m.strip_module(goal, module);
    match goal.as_compound().filter(|goal| goal.name() == names::RESUMPTION).map(|goal| Resumption::of(goal.arg(0))) {
        Some(Resumption::Procedure(index)) => native::call_of_procedure(m, index as usize),
        Some(_) => Activity::Unknown,
        None => goal.functor().map_or(Activity::Unknown, |functor| Activity::Call(module, functor)),
    }
}

/// The callers that some steps stand for, with those that last calls have removed from between them.
pub(super) fn callers(m: &mut Machine, steps: &[Step]) -> Vec<Caller> {
    let (mut callers, mut follows_part) = (Vec::<Caller>::new(), false);
    for (index, step) in steps.iter().enumerate() {
        let departed = if index < DEDUCED_STEPS { departed_callers(m, step.activity, step.inner) } else { Vec::new() };
        follows_part &= departed.is_empty();
        callers.extend(departed.into_iter().rev());
        let Some(mut caller) = step.caller else { continue };
        let is_same_clause = |last: &&Caller| (last.predicate, last.place) == (caller.predicate, caller.place);
        if let Some(part) = callers.last().filter(|_| follows_part).filter(is_same_clause) {
            caller.times = caller.times.saturating_sub(part.times);
        }
        if caller.times > 0 {
            callers.push(caller);
        }
        follows_part = step.is_part;
    }
    callers
}

/// At most `limit` of the callers in the running query, the innermost first. Recursion is not folded.
pub fn current_callers(m: &mut Machine, limit: usize) -> Vec<Caller> {
    let mut walk = Walk::new(Vec::new(), false);
    for frame in Frame::newest(m).in_query() {
        // A clause may have several frames.
        if walk.steps.len() / 4 > limit {
            break;
        }
        walk.visit(m, frame);
    }
    let mut callers = callers(m, &walk.steps);
    callers.truncate(limit);
    callers
}
