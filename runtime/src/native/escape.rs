//! The escape: how compiled code hands what it cannot handle to the interpreter.
//!
//! The code that gives up makes a *record*: a closure that stands for the rest of its work and lacks only its outputs.
//! It returns [`Term::ESCAPED`], and each direct caller wraps the record in one for the rest of its own clause. The
//! outermost record is then simply called. Most records name a *resume clause*, a little Prolog clause that the
//! compiler wrote for that point in the code. So direct code needs no stack maps, and a wrong guess about an argument
//! costs time but never an answer.

use crate::builtins::Builtin;
use crate::database::ModuleId;
use crate::effects::Effects;
use crate::machine::{Checkpoint, TrailMark};
use crate::term::{names, tag};
use crate::{Machine, Next, Solved, Stop, Term, interpreter};

/// What a record stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Record {
    /// A call of the procedure at this index.
    Procedure(u32),
    /// The resume clause at this index among the image's terms.
    Resume(u32),
    /// The list of clauses at this index among the image's terms, without as many as its first value says.
    Clauses(u32),
    /// Throwing its first value.
    Throw,
    /// Calling its first value.
    Goal,
    /// Halting with its first value.
    Halt,
}

impl Record {
    /// The integer that stands for it.
    #[inline(always)]
    pub const fn id(self) -> Term {
        Term::int(match self {
            Record::Procedure(index) => 3 * index as i64,
            Record::Resume(index) => 3 * index as i64 + 1,
            Record::Clauses(index) => 3 * index as i64 + 2,
            Record::Throw => -1,
            Record::Goal => -2,
            Record::Halt => -3,
        })
    }

    fn of(id: Term) -> Record {
        match id.int_value() {
            -1 => Record::Throw,
            -2 => Record::Goal,
            -3 => Record::Halt,
            id => [Record::Procedure, Record::Resume, Record::Clauses][(id % 3) as usize]((id / 3) as u32),
        }
    }
}

impl Term {
    /// What direct code returns in place of its first output when it fails.
    pub const FAILED: Term = Term(tag::SIGNAL as u64);
    /// What it returns when it escapes.
    pub const ESCAPED: Term = Term(1 << 8 | tag::SIGNAL as u64);
    /// What it returns when it succeeds and has no outputs.
    pub const DONE: Term = Term::atom(names::TRUE);

    /// Whether this is [`Term::FAILED`] or [`Term::ESCAPED`].
    #[inline(always)]
    pub const fn is_signal(self) -> bool {
        self.0 as u8 == tag::SIGNAL
    }
}

impl Checkpoint {
    /// The trail mark of a condition that is being escaped from, for its resume clause to give to a choice point.
    #[inline(always)]
    pub fn mark(self) -> Term {
        Term(self.trail.0 as u64 | tag::INT)
    }
}

impl Machine {
    /// Makes the record that is escaping, and returns [`Term::ESCAPED`].
    #[inline(always)]
    pub fn escape(&mut self, record: Record, values: &[Term]) -> Term {
        // With no call on the way out, the usual path of a function has no registers to save.
        std::hint::cold_path();
        self.native.record = self.prefixed_structure(names::RECORD, record.id(), values);
        Term::ESCAPED
    }

    /// Escapes from a block, whose outputs go to `slots`.
    #[inline(always)]
    pub fn resume(&mut self, record: Record, values: &[Term], slots: &[Term]) -> Next {
        self.escape(record, values);
        self.land(slots)
    }

    /// Goes on at a procedure by way of the driver.
    #[inline(always)]
    pub fn bounce(&mut self, procedure: usize, arguments: &[Term]) -> Next {
        self.arguments[..arguments.len()].copy_from_slice(arguments);
        self.bounce_passed(procedure, arguments.len())
    }

    #[cold]
    #[inline(never)]
    fn bounce_passed(&mut self, procedure: usize, arguments: usize) -> Next {
        // The driver may run woken goals first, and they may change code.
        self.arguments.copy_within(..arguments, 2);
        self.pass([arguments, procedure].map(Term::count));
        self.argument_count = arguments + 2;
        Next(|m| {
            let [count, procedure] = m.arguments().map(|number| number.int_value() as usize);
            m.arguments.copy_within(2..count + 2, 0);
            let next = m.enter_procedure(procedure, count);
            // As the driver does, so that the registers are no roots once the block has taken them.
            m.argument_count = 0;
            next.0(m)
        })
    }

    /// The block that runs a procedure with the first `count` argument registers, or calls its predicate by name.
    fn enter_procedure(&mut self, index: usize, count: usize) -> Next {
        let procedure = &self.native.program.procedures[index];
        self.argument_count = count;
        match procedure.fallback.filter(|_| self.is_detached(procedure.group as usize)) {
            Some(fallback) => self.enter_resume(fallback as usize),
            None => Next(procedure.run),
        }
    }

    fn enter_resume(&mut self, index: usize) -> Next {
        let predicate = self.resume_predicate(index);
        self.enter(predicate, ModuleId::SYSTEM)
    }

    /// Leaves the newest frame, of code that has been detached, to the resume clause at `index`.
    #[cold]
    #[inline(never)]
    pub fn resume_frame(&mut self, index: usize) -> Next {
        let values = self.pop_frame_slice();
        self.arguments[..values.len()].copy_from_slice(values);
        self.enter_resume(index)
    }

    /// Leaves the newest choice point, of code that has been detached, to the resume clause at `index`.
    #[cold]
    #[inline(never)]
    pub fn resume_choice(&mut self, index: usize) -> Next {
        self.rewind();
        let values = self.saved_words();
        self.arguments[..values.len()].copy_from_slice(values);
        self.pop_choice();
        self.enter_resume(index)
    }

    /// The record of the code that has just escaped.
    #[inline]
    pub fn escaped(&self) -> Term {
        self.native.record
    }

    /// Escapes in order to carry out a [`Stop`] of a built-in called in `context`.
    #[cold]
    pub(super) fn escape_for(&mut self, stop: Stop, context: ModuleId) -> Term {
        // Woken goals must run inside the conditions that the record is about to be wrapped in.
        let pending = self.take_pending();
        let (record, value) = match stop {
            Stop::Throw(ball) => (Record::Throw, ball),
            Stop::Call(goal) => {
                let goal = self.qualified(context, goal);
                (Record::Goal, pending.map_or(goal, |pending| self.structure(names::COMMA, [pending, goal])))
            }
            Stop::Halt(status) => (Record::Halt, Term::int(status.into())),
        };
        self.escape(record, &[value])
    }

    /// Notes that the record about to be made holds so many of [`Checkpoint::mark`].
    #[inline(always)]
    pub fn loosen(&mut self, marks: usize) {
        self.native.loose_marks += marks;
    }

    /// Calls the record that has escaped, with these outputs.
    #[inline(always)]
    pub fn land(&mut self, outputs: &[Term]) -> Next {
        self.arguments[..outputs.len()].copy_from_slice(outputs);
        self.land_passed(outputs.len())
    }

    #[cold]
    #[inline(never)]
    fn land_passed(&mut self, outputs: usize) -> Next {
        self.reset_boundary();
        self.call_closure(self.native.record, 0..outputs, ModuleId::SYSTEM)
    }

    /// Calls a record whose id and values are in the first `count` argument registers.
    pub(crate) fn resume_record(&mut self, count: usize) -> Next {
        let record = Record::of(self.arguments[0].deref());
        self.arguments.copy_within(1..count, 0);
        let first = self.arguments[0].deref();
        self.native.is_unwrapping = matches!(record, Record::Resume(_))
            && count > 1
            && first.functor().is_some_and(|it| it.name() == names::RECORD);
        match record {
            Record::Procedure(index) => self.enter_procedure(index as usize, count - 1),
            Record::Resume(index) => self.enter_resume(index as usize),
            Record::Clauses(index) => {
                self.callee = self.resume_predicate(index as usize);
                self.arguments.copy_within(1..count - 1, 0);
                interpreter::enter_from(self, first.int_value() as usize)
            }
            Record::Throw => self.divert(Stop::Throw(first)),
            Record::Goal => self.call_later(first, ModuleId::SYSTEM),
            Record::Halt => self.divert(Stop::Halt(first.int_value() as i32)),
        }
    }
}

/// The built-ins that only the compiler and its tests call.
pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("$$backdate(+)", backdate).pure(),
    Builtin::semidet("$$attached(+)", |m, a| Ok(!m.is_detached(a[0].int_value() as usize)))
        .does(Effects::READS_CLAUSES),
    Builtin::control("$$catch(+,0,?,0)", |m| {
        let [bags, parts @ ..] = m.arguments::<4>();
        m.catch_since(bags.deref(), parts, m.context)
    })
    .pure(),
    Builtin::semidet("$native(:)", is_native).does(Effects::READS_CLAUSES),
    Builtin::det("$$barrier(-)", |m, a| Ok(m.unify(a[0], m.barrier()))).pure(),
    Builtin::det("$$cut(+)", |m, a| {
        m.cut(a[0]);
        Ok(true)
    })
    .pure(),
    Builtin::det("$$soft_cut(+)", |m, a| {
        m.soft_cut(a[0]);
        Ok(true)
    })
    .pure(),
    Builtin::det("$$qualify(:,?)", |m, a| {
        let qualified = m.qualified(m.context, a[0]);
        Ok(m.unify(a[1], qualified))
    })
    .pure(),
];

/// Makes the newest choice point undo what a condition bound before it escaped.
fn backdate(m: &mut Machine, arguments: &[Term]) -> Solved {
    m.backdate(TrailMark(arguments[0].cell().cast()));
    m.native.loose_marks -= 1;
    Ok(true)
}

/// Whether the predicate with this indicator has native code that is attached.
fn is_native(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (module, functor) = m.expect_indicator(arguments[0], m.context)?;
    Ok(m.database.visible(module, functor).is_some_and(|id| !m.database.predicate(id).native.is_empty()))
}
