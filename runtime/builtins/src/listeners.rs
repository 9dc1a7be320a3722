//! Telling the closures of `prolog_listen/2` about changes to a predicate. The library `system/events` keeps them.

use ferrolog_engine::database::{Clause, ClauseRef, ModuleId, PredicateId, check_unsealed};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_loader::library;
use ferrolog_term::{Solved, Term};

use crate::references::reference;

/// `'$listened'(Indicator, Switch, Key)` says whether a predicate has listeners, and gives the key to file them under.
/// From then on a change of its clauses may do anything, as a listener may.
pub(crate) const BUILTINS: &[Builtin] =
    &[Builtin::det("$listened(:,+,-)", set_listened).does(Effects::CHANGES_CODE.and(Effects::UNKNOWN))];

/// What happens to a clause.
#[derive(Clone, Copy)]
pub(crate) enum Change {
    AssertFirst,
    AssertLast,
    Retract,
}

impl Change {
    pub(crate) fn adding(clause: &Clause) -> Change {
        if clause.is_in_front() { Change::AssertFirst } else { Change::AssertLast }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Change::AssertFirst => "asserta",
            Change::AssertLast => "assertz",
            Change::Retract => "retract",
        }
    }
}

fn set_listened(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, functor) = m.expect_indicator(arguments[0], m.context)?;
    let named = m.database.visible(module, functor).unwrap_or_else(|| m.database.entry(module, functor));
    let id = m.database.home(named);
    check_unsealed(m, id)?;
    let has_listeners = m.expect_switch(arguments[1])?;
    m.database.update(id, |predicate| predicate.has_listeners = has_listeners);
    let key = m.indicator_of(id);
    Ok(m.unify(arguments[2], key))
}

/// Calls the listeners of a predicate, and says whether they all succeed.
#[cold]
pub(crate) fn notify(m: &mut Machine, id: PredicateId, action: Term, context: Term) -> Solved {
    let (module, key) = (library(m, "system/events")?.unwrap_or(ModuleId::SYSTEM), m.indicator_of(id));
    let goal = m.term("notify", &[key, action, context]);
    m.once(goal, module)
}

/// Tells any listeners of a change, or that it is being rolled back, and says whether they agree.
#[inline]
pub(crate) fn announce(m: &mut Machine, clause: &ClauseRef, change: Change, is_rolled_back: bool) -> Solved {
    if !m.database.predicate(clause.predicate).has_listeners {
        return Ok(true);
    }
    let (action, reference) = (m.atom(change.name()), reference(m, clause));
    let action = if is_rolled_back { m.term("rollback", &[action]) } else { action };
    notify(m, clause.predicate, action, reference)
}

/// Keeps a clause that has just been asserted, unless a listener objects.
#[inline]
pub(crate) fn confirm_assertion(m: &mut Machine, clause: &ClauseRef) -> Solved {
    let agreed = announce(m, clause, Change::adding(clause), false);
    if !matches!(agreed, Ok(true)) {
        m.erase(clause);
    }
    agreed
}

/// Erases a clause, unless a listener objects.
#[inline]
pub(crate) fn retract_clause(m: &mut Machine, clause: &ClauseRef) -> Solved {
    let agreed = clause.is_erased() || announce(m, clause, Change::Retract, false)?;
    if agreed {
        m.erase(clause);
    }
    Ok(agreed)
}
