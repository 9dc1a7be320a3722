//! What each instruction does.

use std::hint::cold_path;

use ferrolog_number::Binary;
use ferrolog_term::{Fallible, Solved, Stop, Term, tag};

use super::bank::Bank;
use super::call::throws;
use super::code::{Callee, Instruction, Op, Word};
use super::run::{resume, retry_branch};
use super::search::{Search, Variant};
use crate::arithmetic::Function;
use crate::backtrace::{Mark, mark};
use crate::builtin::Implementation;
use crate::database::Dispatch;
use crate::few::for_few;
use crate::machine::Commitment;
use crate::probes::Event;
use crate::{Machine, Next};

/// Where the interpreter goes after an instruction.
pub(super) enum Flow {
    At(*const Word),
    Fail,
    /// Back to the driver, which runs this block.
    Leave(Next),
}

/// An instruction that is being run, with the registers of its clause.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub(super) x: Bank,
    pub(super) pc: *const Word,
}

impl Site {
    /// # Safety
    /// `pc` is the start of an instruction in code that stays alive, and `x` holds the registers of its clause.
    #[inline(always)]
    pub(super) unsafe fn decode(x: Bank, pc: *const Word) -> (Op, Site) {
        let site = Site { x, pc };
        (site.op(), site)
    }

    #[inline(always)]
    pub(super) fn instruction(&self) -> &Instruction {
        // SAFETY: the contract of `decode`.
        unsafe { &(*self.pc).instruction }
    }

    #[inline(always)]
    pub(super) fn op(self) -> Op {
        self.instruction().opcode.op()
    }

    #[inline(always)]
    pub(super) fn count(self) -> usize {
        self.instruction().count.into()
    }

    #[inline(always)]
    pub(super) fn word(self, index: usize) -> *const Word {
        self.pc.wrapping_add(index)
    }

    /// Its address, as the value of a mark.
    #[inline(always)]
    fn address(self) -> Term {
        Term::address(self.pc.cast_mut())
    }

    #[inline(always)]
    pub(super) fn skip(self, words: usize) -> Flow {
        Flow::At(self.word(words))
    }

    /// # Safety
    /// The instruction reads its register.
    #[inline(always)]
    pub(super) unsafe fn register(self) -> Term {
        // SAFETY: the assembler has seen to it that the register was written before.
        unsafe { self.x.get(self.instruction().register as usize) }
    }

    /// # Safety
    /// The word at `index` is an operand that is a register or a constant.
    #[inline(always)]
    pub(super) unsafe fn operand(self, index: usize) -> Term {
        // SAFETY: the contract above.
        unsafe { self.x.read(self.word(index)) }
    }

    /// Sets the register, and goes on after so many words.
    #[inline(always)]
    pub(super) fn finish(self, value: Term, words: usize) -> Flow {
        // SAFETY: the assembler numbers no register beyond the bank.
        unsafe { self.x.set(self.instruction().register as usize, value) };
        self.skip(words)
    }

    #[inline(always)]
    fn finish_or_raise(self, m: &mut Machine, value: Fallible<Term>, words: usize) -> Flow {
        match value {
            Ok(value) => self.finish(value, words),
            Err(stop) => Flow::Leave(raise(m, stop, self.address())),
        }
    }

    /// Goes on after a test.
    ///
    /// # Safety
    /// The word at `index` is a distance, and the last of the instruction.
    #[inline(always)]
    pub(super) unsafe fn branch(self, holds: bool, index: usize) -> Flow {
        // SAFETY: the contract above.
        match (holds, unsafe { (*self.word(index)).distance }) {
            (true, _) => self.skip(index + 1),
            (false, 0) => Flow::Fail,
            (false, distance) => self.skip(index + distance),
        }
    }
}

/// # Safety
/// Each function is for one kind of instruction, and says what words follow one of that kind.
impl Site {
    /// Unifies the register with an operand.
    #[inline(always)]
    pub(super) unsafe fn get(self, m: &mut Machine) -> Flow {
        // SAFETY: one operand follows.
        unsafe { if m.unify_in_line(self.register(), self.operand(1)) { self.skip(2) } else { Flow::Fail } }
    }

    /// Unifies the register with a list cell.
    #[inline(always)]
    pub(super) unsafe fn get_list(self, m: &mut Machine) -> Flow {
        // SAFETY: two operands follow, and a list cell has two cells.
        unsafe {
            let (x, term) = (self.x, self.register().deref());
            if term.is_cons() {
                let cells = term.untag(tag::LIST);
                if !(x.match_cell(m, cells, self.word(1)) && x.match_cell(m, cells.add(1), self.word(2))) {
                    return Flow::Fail;
                }
            } else if term.is_var() {
                let list = x.make_list(m, self.word(1));
                bind(m, term, list);
            } else {
                return Flow::Fail;
            }
            self.skip(3)
        }
    }

    /// Unifies the register with a structure.
    #[inline(always)]
    pub(super) unsafe fn get_compound(self, m: &mut Machine) -> Flow {
        // SAFETY: a functor follows, and as many operands as a term with that functor has arguments.
        unsafe {
            let (x, term, count) = (self.x, self.register().deref(), self.count());
            if term.has_functor((*self.word(1)).functor) {
                let cells = term.untag(tag::COMPOUND);
                if !(1..1 + count).all(|index| x.match_cell(m, cells.add(index), self.word(1 + index))) {
                    return Flow::Fail;
                }
            } else if term.is_var() {
                let compound = x.make_compound(m, self.word(1), count);
                bind(m, term, compound);
            } else {
                return Flow::Fail;
            }
            self.skip(2 + count)
        }
    }

    /// Any of the three above, with the occurs check.
    pub(super) unsafe fn get_checked(self, m: &mut Machine) -> Flow {
        // SAFETY: as for those.
        unsafe {
            let (x, term, count) = (self.x, self.register().deref(), self.count());
            let (unified, length) = match self.op() {
                Op::GetList if term.is_cons() => (self.match_checked(m, term, 1), 3),
                Op::GetCompound if term.has_functor((*self.word(1)).functor) => {
                    (self.match_checked(m, term, 2), 2 + count)
                }
                op => {
                    let (pattern, length) = match op {
                        Op::GetList => (x.make_list(m, self.word(1)), 3),
                        Op::GetCompound => (x.make_compound(m, self.word(1), count), 2 + count),
                        _ => (self.operand(1), 2),
                    };
                    (m.unify_checked(term, pattern), length)
                }
            };
            match unified {
                Ok(true) => self.skip(length),
                Ok(false) => Flow::Fail,
                Err(stop) => Flow::Leave(raise(m, stop, self.address())),
            }
        }
    }

    /// Unifies the arguments of a compound with the operands from the word at `first` on. A new variable occurs nowhere.
    unsafe fn match_checked(self, m: &mut Machine, compound: Term, first: usize) -> Solved {
        for (index, cell) in (first..).zip(compound.argument_cells()) {
            // SAFETY: the instruction has an operand for each argument.
            let unified = unsafe {
                match (*self.word(index)).operand.is_fresh() {
                    true => self.x.match_cell(m, cell, self.word(index)),
                    false => m.unify_checked(*cell, self.operand(index))?,
                }
            };
            if !unified {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Sets the register to an operand, which may be a new variable.
    #[inline(always)]
    pub(super) unsafe fn put(self, m: &mut Machine) -> Flow {
        // SAFETY: one operand follows. One that looks like a variable is only used as the number of a register.
        unsafe {
            let operand = (*self.word(1)).operand.word();
            if operand.is_attributed() {
                self.x.write_cell(m.allocate(1), self.word(1));
            }
            self.finish(if operand.is_var() { self.x.get(operand.bits() as usize / 8) } else { operand }, 2)
        }
    }

    /// Sets the register to a new list cell.
    #[inline(always)]
    pub(super) unsafe fn put_list(self, m: &mut Machine) -> Flow {
        // SAFETY: two operands follow.
        unsafe { self.finish(self.x.make_list(m, self.word(1)), 3) }
    }

    /// Sets the register to a new structure.
    #[inline(always)]
    pub(super) unsafe fn put_compound(self, m: &mut Machine) -> Flow {
        // SAFETY: a functor follows, and an operand for each argument.
        unsafe { self.finish(self.x.make_compound(m, self.word(1), self.count()), 2 + self.count()) }
    }

    /// Sets the register to a copy of a large term.
    #[inline(always)]
    pub(super) unsafe fn put_literal(self, m: &mut Machine, spare: Bank) -> Flow {
        // SAFETY: a template that the code keeps alive follows, then a number, and so many operands.
        unsafe {
            let count = (*self.word(2)).number;
            for_few(count, |index| spare.set(index, self.operand(3 + index)));
            self.finish(m.load_template(&*(*self.word(1)).template, spare.first(count)), 3 + count)
        }
    }

    /// Sets the register to the value of an expression.
    #[inline(always)]
    pub(super) unsafe fn evaluate(self, m: &mut Machine) -> Flow {
        // SAFETY: one operand follows.
        unsafe {
            let term = self.operand(1).deref();
            let value = if term.is_number() { Ok(term) } else { apply(m, None, &[term]) };
            self.finish_or_raise(m, value, 2)
        }
    }

    /// Sets the register to the value of a function of one operand.
    #[inline(always)]
    pub(super) unsafe fn unary(self, m: &mut Machine) -> Flow {
        // SAFETY: the detail is that function, and one operand follows.
        unsafe {
            let (function, term) = (self.instruction().detail.unary, self.operand(1).deref());
            let quick = term.as_small_int().and_then(|value| function.on_ints(value)).and_then(Term::small_int);
            let value = quick.map_or_else(|| apply(m, Some(Function::Unary(function)), &[term]), Ok);
            self.finish_or_raise(m, value, 2)
        }
    }

    /// Sets the register to the value of a function of two operands.
    #[inline(always)]
    pub(super) unsafe fn binary(self, m: &mut Machine, function: Binary) -> Flow {
        // SAFETY: two operands follow.
        unsafe {
            let value = binary(m, function, self.operand(1), self.operand(2));
            self.finish_or_raise(m, value, 3)
        }
    }

    /// Compares the values of two expressions.
    #[inline(always)]
    pub(super) unsafe fn compare(self, m: &mut Machine) -> Flow {
        // SAFETY: the detail is a comparison, and two operands and a distance follow.
        unsafe {
            let (comparison, a, b) =
                (self.instruction().detail.comparison, self.operand(1).deref(), self.operand(2).deref());
            if a.is_small_int() && b.is_small_int() {
                return self.branch(comparison.holds(Some((a.bits() as i64).cmp(&(b.bits() as i64)))), 3);
            }
            match m.compare_values(comparison, a, b) {
                Ok(holds) => self.branch(holds, 3),
                Err(stop) => Flow::Leave(raise(m, stop, self.address())),
            }
        }
    }

    /// Tests the type of a term.
    #[inline(always)]
    pub(super) unsafe fn test(self) -> Flow {
        // SAFETY: the detail is a test, and an operand and a distance follow.
        unsafe { self.branch(self.instruction().detail.test.holds(self.operand(1).deref()), 2) }
    }

    /// `==/2` or `\==/2`.
    #[inline(always)]
    pub(super) unsafe fn identical(self, m: &Machine) -> Flow {
        // SAFETY: the detail is the expected answer, and two operands and a distance follow.
        unsafe { self.branch(m.identical(self.operand(1), self.operand(2)) == self.instruction().detail.expected, 3) }
    }

    /// Goes on further down.
    #[inline(always)]
    pub(super) unsafe fn jump(self) -> Flow {
        // SAFETY: a distance follows.
        unsafe { self.skip(1 + (*self.word(1)).distance) }
    }

    /// Pushes a choice point for another branch.
    #[inline(always)]
    pub(super) unsafe fn try_branch(self, m: &mut Machine, search: &mut Search<impl Variant>) -> Flow {
        // SAFETY: the distance to a live list follows, and the choice point has a word for each register in it.
        unsafe {
            search.push_delayed_choice(m);
            let live = self.word(1 + (*self.word(1)).distance);
            self.x.save(live, m.open_choice(retry_branch, 1 + (*live).number, m.here()));
            self.skip(2)
        }
    }

    /// Sets the register to a barrier.
    #[inline(always)]
    pub(super) fn mark(self, m: &mut Machine, search: &mut Search<impl Variant>) -> Flow {
        search.push_delayed_choice(m);
        self.finish(m.barrier(), 1)
    }

    /// Cuts to the barrier in the register.
    #[inline(always)]
    pub(super) unsafe fn cut(self, m: &mut Machine, search: &mut Search<impl Variant>) -> Flow {
        // SAFETY: nothing follows.
        unsafe {
            search.commit(m);
            m.cut(self.register());
            self.skip(1)
        }
    }

    /// Sets the register to the mark of a condition.
    #[inline(always)]
    pub(super) unsafe fn mark_condition(self, m: &mut Machine, search: &mut Search<impl Variant>) -> Flow {
        search.push_delayed_choice(m);
        // SAFETY: the detail says which kind of condition it is.
        let kind = if unsafe { self.instruction().detail.is_soft } { Commitment::Soft } else { Commitment::Hard };
        self.finish(m.mark_condition(kind), 1)
    }

    /// Cuts to the mark in the register.
    #[inline(always)]
    pub(super) unsafe fn commit(self, m: &mut Machine, search: &mut Search<impl Variant>) -> Flow {
        // SAFETY: nothing follows.
        unsafe {
            search.commit(m);
            m.end_condition(self.register());
            self.skip(1)
        }
    }

    /// Removes the one choice point that the mark in the register names.
    #[inline(always)]
    pub(super) unsafe fn soft_cut(self, m: &mut Machine) -> Flow {
        // SAFETY: nothing follows.
        unsafe {
            m.end_soft_condition(self.register());
            self.skip(1)
        }
    }

    /// Runs the goals that are pending, if any are.
    #[inline(always)]
    pub(super) unsafe fn wake(self, m: &mut Machine, search: &mut Search<impl Variant>) -> Flow {
        // SAFETY: a live list follows.
        unsafe {
            if m.has_pending() {
                cold_path();
                search.push_delayed_choice(m);
                self.x.push_frame(m, self.word(1));
                return Flow::Leave(m.wake());
            }
            self.skip(2 + (*self.word(1)).number)
        }
    }

    /// Calls a built-in that returns.
    #[inline(always)]
    pub(super) unsafe fn builtin(self, m: &mut Machine, search: &mut Search<impl Variant>) -> Flow {
        // SAFETY: such a built-in follows, then its entry, its operands and a live list.
        unsafe {
            search.push_delayed_choice(m);
            let (builtin, callee, count) = ((*self.word(1)).builtin, (*self.word(2)).callee, self.count());
            let (live, spare) = (self.word(3 + count), search.spare);
            for_few(count, |index| spare.set(index, self.operand(3 + index).deref()));
            m.context = callee.context;
            let Implementation::Simple(run) = builtin.implementation else { std::hint::unreachable_unchecked() };
            let run = if m.database.may_be_overridden(callee.predicate) {
                m.unless_overridden(run, callee.predicate)
            } else {
                run
            };
            search.note(m, Event::Builtin(callee.predicate));
            let result = run(m, spare.first(count));
            search.note(m, Event::Return);
            match result {
                Ok(false) => Flow::Fail,
                Ok(true) if !m.should_yield() => Flow::At(live.add(1 + (*live).number)),
                result => {
                    if (*live.add(1 + (*live).number)).instruction.opcode.op() != Op::Proceed {
                        self.x.push_frame(m, live);
                    } else if matches!(result, Err(Stop::Throw(_))) {
                        mark(m, Mark::Instruction, self.address());
                    }
                    Flow::Leave(m.conclude(result, callee.predicate))
                }
            }
        }
    }

    /// Calls a predicate.
    #[inline(always)]
    pub(super) unsafe fn call(self, m: &mut Machine, search: &mut Search<impl Variant>) -> Flow {
        search.push_delayed_choice(m);
        // SAFETY: it is such an instruction.
        unsafe {
            self.pass_arguments(m, search, self.count(), self.op() == Op::Call);
            self.enter(m, search)
        }
    }

    /// The first half of a call: gives the callee its `count` arguments, and a frame to return to if it has one.
    #[inline(always)]
    pub(super) unsafe fn pass_arguments(
        self,
        m: &mut Machine,
        search: &mut Search<impl Variant>,
        count: usize,
        returns: bool,
    ) {
        // SAFETY: the callee's entry follows, then its operands, and then a live list unless this is a last call.
        unsafe {
            let spare = search.spare;
            for index in 0..count {
                spare.set(index, self.operand(2 + index));
            }
            if returns {
                self.x.push_frame(m, self.word(2 + count));
            }
            search.swap_banks();
        }
    }

    /// The second half of a call, whose arguments are in the bank of `search`.
    #[inline(always)]
    pub(super) unsafe fn enter(self, m: &mut Machine, search: &mut Search<impl Variant>) -> Flow {
        // SAFETY: the callee's entry follows.
        let Callee { predicate, context } = unsafe { (*self.word(1)).callee };
        let predicate = m.database.target_of(predicate);
        if !m.should_yield() && matches!(m.database.predicate(predicate).dispatch, Dispatch::Interpret) {
            return Flow::At(search.call(m, predicate, self.count()));
        }
        // SAFETY: the arguments have been written.
        m.set_registers(unsafe { search.bank.first(self.count()) });
        search.note(m, Event::Dispatch);
        let next = m.enter(predicate, context);
        if throws(next) && self.op() == Op::Execute {
            mark(m, Mark::Instruction, self.address());
        }
        Flow::Leave(next)
    }

    /// Succeeds, and goes on at once if the continuation is interpreted too.
    #[inline(always)]
    pub(super) unsafe fn proceed(self, m: &mut Machine, search: &mut Search<impl Variant>) -> Flow {
        search.push_delayed_choice(m);
        if m.should_yield() || !m.continues_at(resume) {
            return Flow::Leave(m.proceed());
        }
        // SAFETY: the newest frame has just been found to be the interpreter's.
        Flow::At(unsafe { search.resume(m, self.x) })
    }
}

/// Raises the error of the instruction at `address`.
#[cold]
#[inline(never)]
fn raise(m: &mut Machine, stop: Stop, address: Term) -> Next {
    mark(m, Mark::Instruction, address);
    m.divert(stop)
}

/// Binds an unbound variable of either kind to a compound.
#[inline(always)]
fn bind(m: &mut Machine, var: Term, value: Term) {
    match var.as_plain_var() {
        Some(var) => m.bind(var, value),
        None => _ = m.unify_out_of_line(var, value),
    }
}

#[inline(never)]
fn apply(m: &mut Machine, function: Option<Function>, operands: &[Term]) -> Fallible<Term> {
    let first = m.evaluate(operands[0])?;
    let value = match (function, operands) {
        (Some(function), &[_, second]) => {
            let second = m.evaluate(second)?;
            m.apply(function, &[first, second])?
        }
        (Some(function), _) => m.apply(function, &[first])?,
        (None, _) => first,
    };
    Ok(m.number(&value))
}

#[inline(always)]
fn binary(m: &mut Machine, function: Binary, a: Term, b: Term) -> Fallible<Term> {
    let (a, b) = (a.deref(), b.deref());
    if a.is_small_int() && b.is_small_int() {
        if let Some(result) = function.on_ints(a.int_value(), b.int_value()).and_then(Term::small_int) {
            return Ok(result);
        }
    } else if let Some(result) =
        a.as_float().zip(b.as_float()).and_then(|(a, b)| function.on_floats_under(&m.arithmetic.flags, a, b))
    {
        return Ok(m.float(result));
    }
    apply(m, Some(Function::Binary(function)), &[a, b])
}
