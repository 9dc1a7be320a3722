//! A fast path for a small static predicate: it finds the clause for a call that no other clause can match, without a
//! cursor.

use std::rc::Rc;

use ferrolog_term::Term;

use super::Clause;

/// It is made anew, or dropped, whenever the predicate changes, so its clauses are visible to every new call.
#[derive(Default)]
pub(super) enum Shortcut {
    #[default]
    None,
    /// The predicate has one clause.
    Only(Rc<Clause>),
    /// Every clause has a key in its first argument. These have one that no other has.
    Keyed(Vec<(u64, Rc<Clause>)>),
}

impl Shortcut {
    pub(super) fn of(clauses: &[&Rc<Clause>], arity: usize) -> Shortcut {
        if let [only] = *clauses {
            return Shortcut::Only(only.clone());
        }
        let keys: Option<Vec<u64>> = clauses.iter().map(|clause| (arity > 0).then(|| clause.key(0))?).collect();
        let Some(keys) = keys else { return Shortcut::None };
        let is_unique = |key: u64| keys.iter().filter(|&&other| other == key).count() == 1;
        let keyed = keys.iter().zip(clauses).filter(|&(&key, _)| is_unique(key));
        Shortcut::Keyed(keyed.map(|(&key, &clause)| (key, clause.clone())).collect())
    }

    /// The one clause that a call may match, if there is only one clause or the first argument decides.
    #[inline(always)]
    pub(super) fn find(&self, arguments: &[Term]) -> Option<&Rc<Clause>> {
        match self {
            Shortcut::None => None,
            Shortcut::Only(clause) => Some(clause),
            Shortcut::Keyed(clauses) => {
                // The key of a variable is an address, which no clause has for a key.
                let wanted = arguments.first()?.deref().key();
                clauses.iter().find(|(key, _)| *key == wanted).map(|(_, clause)| clause)
            }
        }
    }
}
