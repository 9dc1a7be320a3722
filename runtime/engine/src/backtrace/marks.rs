//! Marks: the frames that cold paths push to say where an exception is raised.

use ferrolog_term::Term;

use super::{Activity, Finding, is_own, sole_rule};
use crate::database::PredicateId;
use crate::{Machine, Next, interpreter, native};

/// What the value of a mark is.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    /// The address of an instruction of the interpreter.
    Instruction,
    /// The position of a link through which native code has made a last call.
    Link,
    /// A predicate that was about to be entered.
    Predicate,
    /// The position of a compiled procedure that was about to be entered.
    Procedure,
    /// Nothing: it is not known what was running.
    Unknown,
}

#[inline(never)]
pub(super) fn passed(m: &mut Machine) -> Next {
    // A mark is known by the address of this block, so no other may have the same code.
    std::hint::black_box(m.pop_frame::<2>());
    m.proceed()
}

/// Pushes a mark.
#[cold]
pub(crate) fn mark(m: &mut Machine, kind: Mark, value: Term) {
    m.push_frame(passed, [Term::count(kind as usize), value]);
}

/// Pushes a mark for the block that the driver would have run next, had it not had an exception to raise.
#[cold]
pub(crate) fn mark_interruption(m: &mut Machine, next: Next) {
    if interpreter::enters_callee(next) {
        mark(m, Mark::Predicate, m.callee.to_term());
    } else if let Some(procedure) = native::procedure_entered_by(m, next) {
        mark(m, Mark::Procedure, Term::count(procedure));
    } else {
        mark(m, Mark::Unknown, Term::NIL);
    }
}

/// What the values of a mark say.
pub(super) fn read(m: &mut Machine, [kind, value]: [Term; 2]) -> Finding {
    const KINDS: [Mark; 5] = [Mark::Instruction, Mark::Link, Mark::Predicate, Mark::Procedure, Mark::Unknown];
    match KINDS[kind.int_value() as usize] {
        Mark::Instruction => interpreter::find_origin(m, value),
        Mark::Link => native::find_link(m, value.int_value() as usize),
        Mark::Procedure => native::find_procedure(m, value.int_value() as usize),
        Mark::Predicate => match PredicateId::from_term(value) {
            id if is_own(&m.database, id) => {
                Finding::of(&m.database, id, sole_rule(&m.database, id), Activity::Unknown)
            }
            id => native::find_resume(m, id, None),
        },
        Mark::Unknown => Finding::Opaque,
    }
}
