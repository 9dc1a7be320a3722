//! `transaction/1` and `snapshot/1`. The goal runs in a query of its own, so the transaction ends however the goal does.

use ferrolog_engine::database::{ModuleId, Update, commit_transaction, roll_back_transaction};
use ferrolog_engine::effects::Effects;
use ferrolog_engine::machine::Extension;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::{AtomMarks, Solved, Term, names};

use crate::listeners::{Change, announce};
use crate::options::settings;
use crate::references::reference;

const EFFECTS: Effects = Effects::READS_CLAUSES.and(Effects::CHANGES_CLAUSES).and(Effects::STATE);

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::control("transaction(0)", |m| enter(m, |m, [goal]| run(m, goal, goal, Ending::Commit)))
        .at_most_once()
        .does(EFFECTS),
    Builtin::control("transaction(0,+)", |m| enter(m, with_options)).at_most_once().does(EFFECTS),
    Builtin::control("transaction(0,0,+)", |m| enter(m, with_constraint)).at_most_once().does(EFFECTS),
    Builtin::control("snapshot(0)", |m| enter(m, |m, [goal]| run(m, goal, goal, Ending::RollBack)))
        .at_most_once()
        .does(EFFECTS),
    Builtin::nondet("current_transaction(:)", current_transaction).does(Effects::READS_STATE),
    Builtin::semidet("transaction_updates(?)", transaction_updates).does(Effects::READS_CLAUSES),
];

/// What is done with the changes of a goal that succeeds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Commit,
    RollBack,
}

/// The goal of each open transaction, the innermost last. Each is older than a query that is running, and so stays put.
#[derive(Default)]
struct OpenGoals(Vec<Term>);

impl Extension for OpenGoals {
    fn keep_atoms(&self, _: &mut AtomMarks) {}

    fn save(&self) -> Option<Box<dyn Extension>> {
        None
    }

    fn is_private(&self) -> bool {
        true
    }
}

fn enter<const N: usize>(m: &mut Machine, work: fn(&mut Machine, [Term; N]) -> Solved) -> Next {
    let callee = m.callee;
    let solved = work(m, m.arguments().map(Term::deref));
    m.conclude(solved, callee)
}

/// Runs `goal` once in a transaction that `current_transaction/1` knows as `shown`.
fn run(m: &mut Machine, shown: Term, goal: Term, ending: Ending) -> Solved {
    let (module, shown) = m.strip_module(shown, m.context);
    let shown = m.qualified(module, shown);
    m.extension::<OpenGoals>().0.push(shown);
    m.database.begin_transaction();
    let solved = m.once_reclaiming(goal, m.context);
    m.extension::<OpenGoals>().0.pop();
    if ending == Ending::Commit && matches!(solved, Ok(true)) {
        commit_transaction(m);
        return solved;
    }
    let announced = announce_rollback(m);
    roll_back_transaction(m);
    solved.and_then(|succeeded| announced.map(|_| succeeded))
}

/// Tells the listeners what is about to be taken back. They cannot prevent it.
fn announce_rollback(m: &mut Machine) -> Solved {
    for update in m.database.transaction_updates().unwrap_or_default() {
        let (clause, change) = match &update {
            Update::Added(clause) => (clause, Change::adding(clause)),
            Update::Erased(clause) => (clause, Change::Retract),
        };
        announce(m, clause, change, true)?;
    }
    Ok(true)
}

fn with_options(m: &mut Machine, [goal, options]: [Term; 2]) -> Solved {
    for option in settings(m, options, "transaction_option")? {
        if &*option.name != "bulk" {
            option.unknown(m)?;
        } else if option.flag(m)? && m.database.predicates().any(|id| m.database.predicate(id).has_listeners) {
            // The option only puts off what listeners are told.
            return Err(option.unsupported(m));
        }
    }
    run(m, goal, goal, Ending::Commit)
}

fn with_constraint(m: &mut Machine, [goal, constraint, mutex]: [Term; 3]) -> Solved {
    let [first, constraint] = [goal, constraint].map(|part| m.qualified(m.context, part));
    let steps = [m.structure(names::ONCE, [first]), m.term("with_mutex", &[mutex, constraint])];
    let both = m.structure(names::COMMA, steps);
    let both = m.qualified(ModuleId::SYSTEM, both);
    run(m, goal, both, Ending::Commit)
}

fn current_transaction(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (asking, wanted) = m.strip_module(arguments[0], m.context);
    let mut goals = m.extension::<OpenGoals>().0.clone();
    goals.reverse();
    for goal in &mut goals {
        let (module, plain) = m.strip_module(*goal, asking);
        if module == asking && wanted.as_struct::<2>(names::COLON).is_none() {
            *goal = plain;
        }
    }
    m.solutions(wanted, &goals)
}

fn transaction_updates(m: &mut Machine, arguments: &[Term]) -> Solved {
    let Some(updates) = m.database.transaction_updates() else { return Ok(false) };
    m.ensure_room(4 * updates.len())?;
    let list = m.map_list(updates, Term::NIL, |m, update| {
        let (name, clause) = match &update {
            Update::Added(clause) => (Change::adding(clause).name(), clause),
            Update::Erased(clause) => ("erased", clause),
        };
        let reference = reference(m, clause);
        m.term(name, &[reference])
    });
    Ok(m.unify(arguments[0], list))
}
