//! Finding the clauses that unify with a head and a body, for `clause/2`, `retract/1` and compiled code.

use ferrolog_term::{Fallible, Term, names};

use super::{Clause, ClauseRef, Cursor, PredicateId};
use crate::Machine;
use crate::machine::Block;

impl Machine {
    /// The clauses of `predicate` that may match `head`.
    pub fn candidates_for(&mut self, predicate: PredicateId, head: Term) -> Cursor {
        self.candidates(predicate, head.argument_cells())
    }

    /// Finds the next clause that unifies with `head` and `body`, the first two of `saved`. If others may follow, it
    /// leaves a choice point for `retry` that holds `saved` and the cursor.
    #[inline]
    pub fn next_match(&mut self, cursor: Cursor, saved: &[Term], retry: Block) -> Option<ClauseRef> {
        match self.database.checks_occurrence() {
            true => self.next_finite_match(cursor, saved, retry),
            false => self.next_rational_match(cursor, saved, retry),
        }
    }

    /// The same, where the match may make a cyclic term.
    pub(super) fn next_rational_match(
        &mut self,
        mut cursor: Cursor,
        saved: &[Term],
        retry: Block,
    ) -> Option<ClauseRef> {
        while let Some(clause) = cursor.next() {
            let checkpoint = self.checkpoint();
            if self.unify_clause(clause, saved[0], saved[1]) {
                match cursor.has_next() {
                    true => cursor.save(self, checkpoint, retry, saved),
                    false => self.commit(checkpoint),
                }
                return Some(clause.clone());
            }
            self.roll_back(checkpoint);
        }
        None
    }

    /// Unifies a clause with `body`, and with `head`, which has the functor of its predicate.
    #[inline]
    pub fn unify_clause(&mut self, clause: &Clause, head: Term, body: Term) -> bool {
        let head = head.deref();
        if !clause.is_rule() {
            let unified = self.unify_with_fact(clause.term(), head.argument_cells());
            return unified && self.unify_in_line(body, names::TRUE.into());
        }
        self.unify_with_rule(clause.term(), head.argument_cells()).is_some_and(|own| {
            let own = self.visible_body(clause, own);
            self.unify_in_line(own, body)
        })
    }

    /// A copy of a clause's head and body. The body is qualified if it runs in another module than the head's.
    pub fn clause_parts(&mut self, clause: &Clause) -> [Term; 2] {
        let [head, body] = clause.load(self);
        [head, self.visible_body(clause, body)]
    }

    #[inline]
    fn visible_body(&mut self, clause: &Clause, body: Term) -> Term {
        let elsewhere = clause.is_rule() && clause.module != self.database.predicate(clause.predicate).module;
        if elsewhere { self.qualified(clause.module, body) } else { body }
    }

    /// `once(retract(Pattern))`. Returns none, having done nothing, for an error or a match that would wake a goal,
    /// for a predicate with listeners, and while a rule set is being loaded.
    pub(crate) fn retract_first(&mut self, pattern: Term) -> Option<bool> {
        if self.database.adoption.is_some() {
            return None;
        }
        let (cursor, [head, body]) = retractable(self, pattern).ok()?;
        let found = self.first_match(cursor, |m, clause| {
            (!m.database.predicate(clause.predicate).has_listeners).then(|| m.unify_clause(clause, head, body))
        })?;
        if let Some(clause) = found {
            self.erase(clause);
        }
        Some(found.is_some())
    }

    /// The first solution of an interpreted predicate. Returns none, having done nothing, if that is not to be had from
    /// facts alone.
    #[inline(always)]
    pub(crate) fn first_fact(&mut self, id: PredicateId, arguments: &[Term]) -> Option<bool> {
        let cursor = self.candidates(id, arguments);
        let unify = |m: &mut Machine, it: &Clause| (!it.is_rule()).then(|| m.unify_with_fact(it.term(), arguments));
        let found = self.first_match(cursor, unify)?;
        Some(found.is_some())
    }

    /// The first clause that `unify` accepts, if any. Gives up where that does, or where it wakes a goal.
    #[inline(always)]
    fn first_match<'clause>(
        &mut self,
        mut cursor: Cursor,
        unify: impl Fn(&mut Machine, &Clause) -> Option<bool>,
    ) -> Option<Option<&'clause ClauseRef>> {
        while let Some(clause) = cursor.next() {
            let checkpoint = self.checkpoint();
            let unified = unify(self, clause);
            if unified == Some(true) && !self.has_pending() {
                self.commit(checkpoint);
                return Some(Some(clause));
            }
            self.roll_back(checkpoint);
            if unified != Some(false) {
                return None;
            }
        }
        Some(None)
    }
}

/// The clauses that `retract/1` may find for `pattern`, and its head and body.
pub fn retractable(m: &mut Machine, pattern: Term) -> Fallible<(Cursor, [Term; 2])> {
    if let Some(id) = m.plain_dynamic(pattern.deref(), m.context) {
        return Ok((m.candidates_for(id, pattern.deref()), [pattern, names::TRUE.into()]));
    }
    let (module, term) = m.strip_module(pattern, m.context);
    let [head, body] = term.as_struct(names::NECK).unwrap_or([term, names::TRUE.into()]);
    let (module, head) = m.strip_module(head, module);
    let functor = m.expect_head(head)?;
    let Some(id) = m.database.visible(module, functor) else { return Ok((Cursor::SPENT, [head, body])) };
    let home = m.database.home(id);
    if !m.database.predicate(home).dynamic {
        return Err(m.static_procedure_error(id));
    }
    let head = m.head_for(home, head);
    Ok((m.candidates_for(home, head), [head, body]))
}
