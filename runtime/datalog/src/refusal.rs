//! Why rules are left to SLG resolution.

use ferrolog_engine::Machine;
use ferrolog_engine::database::PredicateId;
use ferrolog_term::Functor;

/// A reason, and the predicate in which it lies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Refusal(pub(crate) PredicateId, pub(crate) Reason);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reason {
    Moded,
    Declared,
    Calls(Functor),
    Structure,
    Arithmetic,
    Negation,
    Unstratified,
    UntabledRecursion,
    TooLarge,
    UnboundAnswer,
    UnboundTest,
    RepeatedVariable,
    MayNotEnd,
    Ground,
    SharedTable,
}

impl Refusal {
    pub(crate) fn in_words(self, m: &Machine) -> String {
        let indicator = |functor: Functor| format!("{}/{}", m.atoms.name(functor.name()), functor.arity());
        let fault = match self.1 {
            Reason::Moded => "has a moded table",
            Reason::Declared => "is declared det or has meta arguments",
            Reason::Calls(callee) => &format!("calls {}", indicator(callee)),
            Reason::Structure => "has a variable inside a compound term",
            Reason::Arithmetic => "has arithmetic that is not on integers",
            Reason::Negation => "negates a goal that is not one call with bound arguments",
            Reason::Unstratified => "depends on its own negation",
            Reason::UntabledRecursion => "is recursive and not tabled",
            Reason::TooLarge => "has rules that are too many or too large",
            Reason::UnboundAnswer => "leaves a variable of its head unbound",
            Reason::UnboundTest => "tests a variable that is not bound",
            Reason::RepeatedVariable => "passes one unbound variable twice to a predicate with rules",
            Reason::MayNotEnd => {
                "computes new numbers, and a call that stops at its first answer may be all that ends that"
            }
            Reason::Ground => "is called with every argument bound",
            Reason::SharedTable => "is needed in full, and so gets a table of its own",
        };
        format!("{} {fault}", indicator(m.database.predicate(self.0).functor))
    }
}
