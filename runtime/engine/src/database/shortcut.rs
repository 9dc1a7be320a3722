//! A fast path for a small predicate: it finds the clause for a call that no other clause can match, without a cursor.

use ferrolog_term::Term;

use super::ClauseRef;

/// It is dropped whenever the predicate changes, so its clauses are visible to every new call.
#[derive(Default)]
pub(super) struct Shortcut {
    /// The clause of a predicate that has one.
    only: Option<ClauseRef>,
    /// If every clause has a key in its first argument, those that have one which no other has.
    keyed: Box<[(u64, ClauseRef)]>,
}

impl Shortcut {
    pub(super) fn of(clauses: &[&ClauseRef], arity: usize) -> Shortcut {
        if let [only] = *clauses {
            return Shortcut { only: Some(only.clone()), ..Shortcut::default() };
        }
        let keys: Option<Vec<u64>> = clauses.iter().map(|clause| (arity > 0).then(|| clause.key(0))?).collect();
        let Some(keys) = keys else { return Shortcut::default() };
        let is_unique = |key: u64| keys.iter().filter(|&&other| other == key).count() == 1;
        let keyed = keys.iter().zip(clauses).filter(|&(&key, _)| is_unique(key));
        Shortcut { only: None, keyed: keyed.map(|(&key, &clause)| (key, clause.clone())).collect() }
    }

    /// The one clause that a call may match, if there is only one clause or the first argument decides.
    #[inline(always)]
    pub(super) fn find(&self, arguments: &[Term]) -> Option<&ClauseRef> {
        if self.keyed.is_empty() {
            return self.only.as_ref();
        }
        // A variable or a box stands for its address, which no clause has for a key.
        let first = arguments.first()?.deref();
        let wanted = first.as_compound().map_or(first.bits(), |compound| compound.functor().key());
        self.keyed.iter().find(|(key, _)| *key == wanted).map(|(_, clause)| clause)
    }
}
