//! Deoptimisation: how compiled code hands what it cannot handle to the interpreter.
//!
//! The code that gives up makes a *resumption*: a closure that stands for the rest of its work and lacks only its
//! outputs. It returns [`Term::DEOPTIMISED`], and each direct caller wraps the resumption in one for the rest of its
//! own clause. The outermost resumption is then simply called. Most resumptions name a *resume clause*, a little Prolog
//! clause that the compiler wrote for that point in the code. So direct code needs no stack maps, and a wrong
//! speculation about an argument costs time but never an answer.

use std::ops::Range;

use ferrolog_term::{Checkpoint, Stop, Term, names};
use smallvec::SmallVec;

use super::Native;
use super::resume::{enter_procedure, enter_resume};
use crate::database::ModuleId;
use crate::{Machine, Next};

/// What a resumption stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Resumption {
    /// A call of the procedure at this index.
    Procedure(u32),
    /// The resume clause at this index among the image's terms.
    Resume(u32),
    /// The list of clauses at this index among the image's terms, without as many as its first value says.
    Clauses(u32),
    /// Throwing its first value, which a call through the link at its second has raised.
    Throw,
    /// Calling its first value.
    Goal,
    /// Halting with its first value.
    Halt,
}

impl Resumption {
    /// The integer that stands for it.
    #[inline(always)]
    pub const fn id(self) -> Term {
        Term::int(match self {
            Resumption::Procedure(index) => 3 * index as i64,
            Resumption::Resume(index) => 3 * index as i64 + 1,
            Resumption::Clauses(index) => 3 * index as i64 + 2,
            Resumption::Throw => -1,
            Resumption::Goal => -2,
            Resumption::Halt => -3,
        })
    }

    pub(crate) fn of(id: Term) -> Resumption {
        match id.int_value() {
            -1 => Resumption::Throw,
            -2 => Resumption::Goal,
            -3 => Resumption::Halt,
            id => [Resumption::Procedure, Resumption::Resume, Resumption::Clauses][(id % 3) as usize]((id / 3) as u32),
        }
    }
}

/// Enters the procedure that [`Native::trampoline`] has passed to the driver.
#[inline(never)]
pub(super) fn land(m: &mut Machine) -> Next {
    let [count, procedure] = m.arguments().map(|number| number.int_value() as usize);
    m.move_registers(2..count + 2, 0);
    let next = enter_procedure(m, procedure, count);
    // As the driver does, so that the registers are no roots once the block has taken them.
    m.argument_count = 0;
    next.0(m)
}

impl Native {
    /// Makes a resumption of `values`, leaves it for the caller to wrap or call, and returns [`Term::DEOPTIMISED`].
    ///
    /// A program has thousands of these, so each is only some stores and a jump.
    #[inline(always)]
    pub fn deoptimise(&mut self, resumption: Resumption, values: &[Term]) -> Term {
        self.pass_slice(values);
        self.deoptimise_passed(resumption, values.len())
    }

    #[cold]
    #[inline(never)]
    fn deoptimise_passed(&mut self, resumption: Resumption, values: usize) -> Term {
        self.deoptimise_with(resumption, 0..values)
    }

    /// Deoptimises with the values in some of the argument registers.
    fn deoptimise_with(&mut self, resumption: Resumption, registers: Range<usize>) -> Term {
        let Machine { heap, native, arguments, .. } = &mut self.m;
        if let Some(checkpoint) = native.abandoned.take() {
            heap.roll_back(checkpoint);
        }
        native.resumption = heap.prefixed_structure(names::RESUMPTION, resumption.id(), &arguments[registers]);
        Term::DEOPTIMISED
    }

    /// Has the [`Native::deoptimise`] or [`Native::resume`] that comes next roll back to `checkpoint` first.
    #[inline(always)]
    pub fn abandon(&mut self, checkpoint: Checkpoint) {
        self.m.native.abandoned = Some(checkpoint);
    }

    /// As [`Native::deoptimise`], for code that has more to do before it returns. With no call on the way out, the usual
    /// path of its function has no registers to save.
    #[inline(always)]
    pub fn deoptimise_in_line(&mut self, resumption: Resumption, values: &[Term]) -> Term {
        std::hint::cold_path();
        self.m.native.resumption = self.m.prefixed_structure(names::RESUMPTION, resumption.id(), values);
        Term::DEOPTIMISED
    }

    /// Deoptimises from a block, whose outputs go to `slots`.
    #[inline(always)]
    pub fn resume(&mut self, resumption: Resumption, values: &[Term], slots: &[Term]) -> Next {
        self.pass_slice(slots);
        self.pass_slice_at(slots.len(), values);
        self.resume_passed(resumption, values.len(), slots.len())
    }

    #[cold]
    #[inline(never)]
    fn resume_passed(&mut self, resumption: Resumption, values: usize, slots: usize) -> Next {
        self.deoptimise_with(resumption, slots..slots + values);
        self.call_resumption_passed(slots)
    }

    /// Goes on at a procedure by way of the driver.
    #[inline(always)]
    pub fn trampoline(&mut self, procedure: usize, arguments: &[Term]) -> Next {
        self.pass_slice(arguments);
        self.trampoline_passed(procedure, arguments.len())
    }

    #[cold]
    #[inline(never)]
    fn trampoline_passed(&mut self, procedure: usize, arguments: usize) -> Next {
        // The driver may run woken goals first, and they may change code.
        self.m.move_registers(0..arguments, 2);
        self.pass([arguments, procedure].map(Term::count));
        self.m.argument_count = arguments + 2;
        Next(land)
    }

    /// Leaves the newest frame, of code that has been detached, to the resume clause at `index`.
    #[cold]
    #[inline(never)]
    pub fn resume_frame(&mut self, index: usize) -> Next {
        let values = self.m.pop_frame_slice();
        self.m.arguments[..values.len()].copy_from_slice(values);
        enter_resume(&mut self.m, index)
    }

    /// Leaves the newest choice point, of code that has been detached, to the resume clause at `index`.
    #[cold]
    #[inline(never)]
    pub fn resume_choice(&mut self, index: usize) -> Next {
        let values = SmallVec::<[Term; 8]>::from_slice(self.m.restore_slice());
        self.m.arguments[..values.len()].copy_from_slice(&values);
        enter_resume(&mut self.m, index)
    }

    /// The resumption of the code that has just deoptimised.
    #[inline]
    pub fn resumption(&self) -> Term {
        self.m.native.resumption
    }

    /// Deoptimises in order to carry out a [`Stop`] of the built-in at `link`.
    #[cold]
    pub(super) fn deoptimise_for(&mut self, stop: Stop, link: usize) -> Term {
        // Woken goals must run inside the conditions that the resumption is about to be wrapped in.
        let pending = self.m.take_pending();
        let (resumption, value) = match stop {
            Stop::Throw(ball) => return self.deoptimise_in_line(Resumption::Throw, &[ball, Term::count(link)]),
            Stop::Call(goal) => {
                let goal = self.m.qualified(self.m.native.links[link].context, goal);
                (Resumption::Goal, pending.map_or(goal, |pending| self.m.structure(names::COMMA, [pending, goal])))
            }
            Stop::Halt(status) => (Resumption::Halt, Term::int(status.into())),
        };
        self.deoptimise_in_line(resumption, &[value])
    }

    /// Notes how many trail marks, from [`Checkpoint::mark`](ferrolog_term::Checkpoint::mark), the next resumption
    /// holds. There is no collection until each has been given to a choice point.
    #[inline(always)]
    pub fn hold_marks(&mut self, marks: usize) {
        self.m.native.unplaced_marks += marks;
    }

    /// Calls the resumption of the code that has just deoptimised, with these outputs.
    #[inline(always)]
    pub fn call_resumption(&mut self, outputs: &[Term]) -> Next {
        self.pass_slice(outputs);
        self.call_resumption_passed(outputs.len())
    }

    #[cold]
    #[inline(never)]
    fn call_resumption_passed(&mut self, outputs: usize) -> Next {
        self.m.reset_boundary();
        self.m.call_closure(self.m.native.resumption, 0..outputs, ModuleId::SYSTEM)
    }
}
