//! The flag `occurs_check`.
//!
//! While it is set, no native code is attached, and the interpreter runs the same instructions in a second loop, whose
//! unifications look for the variable that they bind. So the flag takes effect in the clauses that are running, and
//! costs nothing while it is false.

use ferrolog_term::{Solved, Term};

use super::{Clause, ClauseRef, Cursor};
use crate::flags::OccursCheck;
use crate::machine::Block;
use crate::{Machine, Next};

impl Machine {
    /// Sets the flag `occurs_check`.
    pub fn set_occurs_check(&mut self, check: OccursCheck) {
        self.database.note_occurs_check(check);
        // The interpreter chooses its loop when it comes from the driver.
        self.signals.request_service();
    }

    /// Unifies two terms as the flag `occurs_check` asks.
    #[inline]
    pub fn unify_checked(&mut self, a: Term, b: Term) -> Solved {
        if self.database.checks_occurrence() { self.unify_or_refuse(a, b) } else { Ok(self.unify(a, b)) }
    }

    #[cold]
    fn unify_or_refuse(&mut self, a: Term, b: Term) -> Solved {
        match self.unify_finitely(a, b) {
            Err(culprits) if self.database.occurs_check() == OccursCheck::Error => {
                Err(self.error("occurs_check", &[], &culprits))
            }
            unified => Ok(unified == Ok(true)),
        }
    }

    /// [`Machine::unify_clause`], as the flag `occurs_check` asks.
    #[inline]
    pub fn unify_clause_checked(&mut self, clause: &Clause, head: Term, body: Term) -> Solved {
        if !self.database.checks_occurrence() {
            return Ok(self.unify_clause(clause, head, body));
        }
        let [own_head, own_body] = self.clause_parts(clause);
        Ok(self.unify_or_refuse(own_head, head)? && self.unify_or_refuse(own_body, body)?)
    }

    /// [`Machine::next_match`] while the flag is set. An error waits in a choice point, which the caller fails into.
    #[cold]
    pub(super) fn next_finite_match(&mut self, mut cursor: Cursor, saved: &[Term], retry: Block) -> Option<ClauseRef> {
        fn raise(m: &mut Machine) -> Next {
            let [ball] = m.restore();
            m.divert(ferrolog_term::Stop::Throw(ball))
        }
        loop {
            let (clause, checkpoint) = ({ cursor }.next()?, self.checkpoint());
            let unified = self.unify_clause_checked(clause, saved[0], saved[1]);
            match unified {
                Ok(true) => {
                    self.roll_back(checkpoint);
                    return self.next_rational_match(cursor, saved, retry);
                }
                Ok(false) => self.roll_back(checkpoint),
                Err(stop) => {
                    self.commit(checkpoint);
                    self.push_choice(raise, [stop.into_ball()]);
                    return None;
                }
            }
            cursor.next();
        }
    }
}
