//! What a piece of code was made from, for [backtraces](crate::backtrace).
//!
//! The code of a clause ends in a word that no instruction holds, and then the address of its [`Origin`]. So that is
//! found from any address in the code, with no table of all clauses and no word in a frame.

use ferrolog_term::{Functor, Term, names, tag};

use super::Word;
use crate::backtrace::{Activity, Finding};
use crate::database::{Clause, ModuleId, Place, PredicateId};
use crate::form::{Arithmetic, Expr, Goal};
use crate::native::Resumption;
use crate::{Machine, native};

/// Its tag is that of no operand or functor, and it is too large for a register, a count, an entry or an address.
const END: usize = !0xff | tag::BOX_HEADER as usize;

/// The rule that some code runs. It holds no reference to the clause, which code that is outdated can outlive.
pub(crate) struct Origin {
    predicate: PredicateId,
    clause: u64,
    place: Option<Place>,
    is_provided: bool,
    /// The position of the word [`END`].
    end: usize,
    /// What the code does from each of these positions on.
    activities: Vec<(usize, Activity)>,
}

impl Origin {
    /// The origin of a clause's code. A fact needs none.
    pub(super) fn of(clause: &Clause) -> Option<Box<Origin>> {
        let Clause { predicate, place, provided: is_provided, .. } = *clause;
        let origin = Origin { predicate, clause: clause.id(), place, is_provided, end: 0, activities: Vec::new() };
        clause.is_rule().then(|| origin.into())
    }

    /// Notes that the code of `goal` starts at `position`.
    pub(super) fn begin_goal(&mut self, position: usize, goal: &Goal) {
        let activity = activity_of(goal);
        if self.activities.last().map_or(Activity::Unknown, |&(_, last)| last) != activity {
            self.activities.push((position, activity));
        }
    }

    /// Ends some code with the words that lead to its origin.
    pub(super) fn append(mut origin: Option<&mut Origin>, words: &mut Vec<Word>) {
        if let Some(origin) = &mut origin {
            origin.end = words.len();
            origin.activities.shrink_to_fit();
        }
        let address = origin.map_or(std::ptr::null(), |origin| std::ptr::from_ref(origin));
        words.extend([Word { number: END }, Word { origin: address }]);
    }
}

fn activity_of(goal: &Goal) -> Activity {
    match goal {
        Goal::Call(ModuleId::SYSTEM, functor, arguments) if functor.name() == names::CALL => match arguments.first() {
            Some(Expr::Var(_)) => Activity::Call(ModuleId::SYSTEM, *functor),
            Some(Expr::Compound(closure, values)) if closure.name() == names::RESUMPTION => match values[0] {
                Expr::Atomic(id) if let Resumption::Procedure(index) = Resumption::of(id) => Activity::Procedure(index),
                _ => Activity::Unknown,
            },
            _ => Activity::Unknown,
        },
        Goal::Call(module, functor, _) => Activity::Call(*module, *functor),
        Goal::Is(_, Arithmetic::Unary(function, _)) => Activity::Unary(*function),
        Goal::Is(_, Arithmetic::Binary(function, _)) => Activity::Binary(*function),
        Goal::Is(_, Arithmetic::Leaf(_)) => Activity::Call(ModuleId::SYSTEM, Functor::new(names::IS, 2)),
        Goal::Compare(comparison, ..) => Activity::Call(ModuleId::SYSTEM, Functor::new(comparison.name(), 2)),
        Goal::Unify(..) | Goal::Test(..) | Goal::Identical(..) | Goal::Cut | Goal::Barrier(_) => Activity::Unknown,
        Goal::Fail | Goal::Or(_) | Goal::If(_) => Activity::Unknown,
    }
}

/// The origin of the code that has an address in it, and the distance from there to its end. The code is running, or a
/// frame of the continuation holds the address.
fn origin_at<'code>(address: Term) -> Option<(&'code Origin, usize)> {
    let word = address.untag(tag::INT).cast::<Word>().cast_const();
    // SAFETY: the code is alive, and it owns its origin and ends as `append` left it.
    let (distance, origin) = unsafe {
        let distance = (0..).take_while(|&distance| (*word.add(distance)).number != END).count();
        (distance, (*word.add(distance + 1)).origin.as_ref())
    };
    Some((origin?, distance))
}

/// The predicate and the place of the rule whose code has such an address, even if it is a library's.
pub(crate) fn rule_at(address: Term) -> Option<(PredicateId, Option<Place>)> {
    origin_at(address).map(|(origin, _)| (origin.predicate, origin.place))
}

/// What the code was made from, given such an address.
pub(crate) fn find_origin(m: &mut Machine, address: Term) -> Finding {
    let Some((origin, distance)) = origin_at(address) else { return Finding::Provided };
    let begun = origin.activities.partition_point(|&(start, _)| start <= origin.end - distance);
    let activity = origin.activities[..begun].last().map_or(Activity::Unknown, |&(_, activity)| activity);
    if origin.is_provided {
        native::find_resume(m, origin.predicate, Some((origin.clause, activity)))
    } else if m.database.predicate(origin.predicate).host.is_some() {
        Finding::Provided
    } else {
        Finding::of(&m.database, origin.predicate, origin.place, activity)
    }
}
