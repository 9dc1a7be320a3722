//! `det/1`. A call of such a predicate has a choice point under it, which notices its failure, and a frame after it,
//! which notices the choice points that it leaves.

use ferrolog_reader::Diagnostic;

use super::{Machine, Next};
use crate::database::PredicateId;
use crate::term::names;
use crate::{Stop, Term};

#[inline(never)]
fn exited(m: &mut Machine) -> Next {
    let [barrier, predicate] = m.pop_frame();
    if m.prune_to(barrier) {
        m.pop_choice();
        return m.proceed();
    }
    m.soft_cut(barrier);
    m.broken_promise(predicate, "nondet").map_or(m.proceed(), |stop| m.divert(stop))
}

fn failed(m: &mut Machine) -> Next {
    let [predicate] = m.restore();
    m.broken_promise(predicate, "fail").map_or(m.fail(), |stop| m.divert(stop))
}

impl Machine {
    /// Checks that the call which is about to be made succeeds exactly once.
    pub(crate) fn expect_one_solution(&mut self, predicate: PredicateId) {
        // A last call shares the check of its caller, so that a loop runs in constant space.
        if self.continues_at(exited) {
            let frame = self.continuation;
            let [barrier, _] = self.pop_frame();
            self.continuation = frame;
            if barrier == self.barrier() {
                return;
            }
        }
        self.push_choice(failed, [predicate.to_term()]);
        self.push_frame(exited, [self.barrier(), predicate.to_term()]);
    }

    /// The error for a call that has ended as `observed`, unless the flag `determinism_error` asks for none.
    #[cold]
    fn broken_promise(&mut self, predicate: Term, observed: &str) -> Option<Stop> {
        let indicator = self.indicator_of(PredicateId::from_term(predicate));
        let [declared, observed, source] = ["det", observed, "property"].map(|word| self.atom(word));
        let formal = self.term("determinism_error", &[indicator, declared, observed, source]);
        let reason = self.new_var();
        let context = self.structure(names::CONTEXT, [indicator, reason]);
        let ball = self.structure(names::ERROR, [formal, context]);
        match self.changed_flag("determinism_error").and_then(Term::as_atom).map(|action| self.atoms.name(action)) {
            Some("silent") => None,
            Some("warning") => {
                self.report(&Diagnostic::warning(self.own_words(ball)));
                self.count_message(ferrolog_reader::Severity::Warning).err()
            }
            _ => Some(Stop::Throw(ball)),
        }
    }
}
