//! The interpreter's loop.
//!
//! When several clauses may match, the cursor to the others stays in local variables until the clause does something
//! that needs a real choice point. A clause that fails or cuts before then never pays for one.
//!
//! # Invariant
//!
//! The code comes from the assembler, so each word has the field that its instruction says, each register is within
//! its bank and is written before it is read, and each path ends in a transfer of control.
#![allow(unsafe_code)]

use std::hint::cold_path;

use ferrolog_number::Binary;

use super::assemble::assemble;
use super::code::{Callee, Op, REGISTERS, Word};
use crate::arithmetic::Function;
use crate::builtins::Implementation;
use crate::database::{Clause, Cursor, Dispatch};
use crate::error::Fallible;
use crate::term::tag;
use crate::{Machine, Next, Term};

/// A fact is unified with a copy of its term this often before it is worth compiling.
const TRIES_BEFORE_COMPILING: u8 = 2;

/// One bank of registers.
#[derive(Clone, Copy)]
struct Bank(*mut Term);

/// # Safety
/// Every method relies on the module's invariant.
#[allow(unsafe_op_in_unsafe_fn)]
impl Bank {
    #[inline(always)]
    unsafe fn get(self, register: usize) -> Term {
        *self.0.add(register)
    }

    /// The write is volatile only so that short loops of them are not turned into calls of `memcpy`.
    #[inline(always)]
    unsafe fn set(self, register: usize, value: Term) {
        self.0.add(register).write_volatile(value);
    }

    #[inline(always)]
    unsafe fn first<'bank>(self, count: usize) -> &'bank [Term] {
        std::slice::from_raw_parts(self.0, count)
    }

    #[inline(always)]
    unsafe fn fill(self, values: &[Term]) {
        values.iter().enumerate().for_each(|(register, &value)| self.set(register, value));
    }

    /// The value of an operand that is a register or a constant.
    #[inline(always)]
    unsafe fn read(self, word: *const Word) -> Term {
        let operand = (*word).operand.0;
        if operand.is_plain_var() { *self.0.byte_add(operand.0 as usize) } else { operand }
    }

    /// Fills a new heap cell from an operand.
    #[inline(always)]
    unsafe fn write_cell(self, cell: *mut Term, word: *const Word) {
        let operand = (*word).operand.0;
        *cell = if operand.is_attributed() {
            let var = Term::pointer(cell, tag::REFERENCE);
            *self.0.byte_add((operand.0 - tag::ATTRIBUTED) as usize) = var;
            var
        } else {
            self.read(word)
        };
    }

    /// Unifies an existing heap cell with an operand.
    #[inline(always)]
    unsafe fn match_cell(self, m: &mut Machine, cell: *const Term, word: *const Word) -> bool {
        let operand = (*word).operand.0;
        if operand.is_attributed() {
            *self.0.byte_add((operand.0 - tag::ATTRIBUTED) as usize) = *cell;
            return true;
        }
        unify(m, *cell, self.read(word))
    }

    #[inline(always)]
    unsafe fn make_list(self, m: &mut Machine, operands: *const Word) -> Term {
        let cells = m.allocate(2);
        self.write_cell(cells, operands);
        self.write_cell(cells.add(1), operands.add(1));
        Term::pointer(cells, tag::LIST)
    }

    /// `words` are a functor and its operands.
    #[inline(always)]
    unsafe fn make_compound(self, m: &mut Machine, words: *const Word, arity: usize) -> Term {
        let cells = m.allocate(1 + arity);
        *cells = (*words).constant;
        (1..1 + arity).for_each(|index| self.write_cell(cells.add(index), words.add(index)));
        Term::pointer(cells, tag::COMPOUND)
    }

    /// Copies the address of a live list, and then its registers, to `to`.
    #[inline(always)]
    unsafe fn save(self, live: *const Word, to: *mut Term) {
        *to = Term(live as u64 | tag::INT);
        (1..1 + (*live).number).for_each(|index| *to.add(index) = self.get((*live.add(index)).number));
    }

    #[inline(always)]
    unsafe fn push_frame(self, m: &mut Machine, live: *const Word) {
        self.save(live, m.open_frame(resume, 1 + (*live).number));
    }

    /// Undoes [`Bank::save`], and returns the instruction after the live list.
    #[inline(always)]
    unsafe fn restore(self, saved: &[Term]) -> *const Word {
        let live = saved.get_unchecked(0).untag(tag::INT).cast::<Word>();
        (1..saved.len()).for_each(|index| self.set((*live.add(index)).number, *saved.get_unchecked(index)));
        live.add(saved.len())
    }
}

#[inline(always)]
fn unify(m: &mut Machine, a: Term, b: Term) -> bool {
    let (a, b) = (a.deref(), b.deref());
    if a == b {
        true
    } else if a.is_plain_var() && !b.is_var() {
        m.bind(a, b);
        true
    } else if b.is_plain_var() && !a.is_var() {
        m.bind(b, a);
        true
    } else {
        (a.is_pointer() || b.is_pointer()) && unify_slowly(m, a, b)
    }
}

#[inline(never)]
fn unify_slowly(m: &mut Machine, a: Term, b: Term) -> bool {
    m.unify(a, b)
}

/// Binds an unbound variable of either kind to a compound.
#[inline(always)]
fn bind(m: &mut Machine, var: Term, value: Term) {
    if var.is_plain_var() { m.bind(var, value) } else { _ = unify_slowly(m, var, value) }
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
    } else if let Some(result) = a.as_float().zip(b.as_float()).and_then(|(a, b)| function.on_floats(a, b)) {
        return Ok(m.float(result));
    }
    apply(m, Some(Function::Binary(function)), &[a, b])
}

/// Where the loop starts.
enum Start {
    /// At the clauses of [`Machine::callee`], after skipping so many.
    Enter(usize),
    Resume,
    RetryClause,
    RetryBranch,
}

/// Calls [`Machine::callee`].
pub(super) fn enter(m: &mut Machine) -> Next {
    run(m, Start::Enter(0))
}

/// Calls [`Machine::callee`] without its first `skipped` clauses.
pub(crate) fn enter_from(m: &mut Machine, skipped: usize) -> Next {
    run(m, Start::Enter(skipped))
}

#[inline(never)]
fn resume(m: &mut Machine) -> Next {
    run(m, Start::Resume)
}

#[inline(never)]
fn retry_clause(m: &mut Machine) -> Next {
    run(m, Start::RetryClause)
}

#[inline(never)]
fn retry_branch(m: &mut Machine) -> Next {
    run(m, Start::RetryBranch)
}

/// Gives a clause code, or if it is a fact that has seldom been tried, unifies it with `arguments` at once.
#[cold]
fn prepare(m: &mut Machine, clause: &Clause, arguments: &[Term]) -> Fallible<*const Word> {
    const fn only(op: Op) -> Word {
        Word {
            instruction: super::code::Instruction {
                op,
                detail: super::code::Detail { none: 0 },
                count: 0,
                register: 0,
            },
        }
    }
    if !clause.is_rule() && clause.tries.get() < TRIES_BEFORE_COMPILING {
        clause.tries.set(clause.tries.get() + 1);
        let unified = m.load(clause.term()).arguments().zip(arguments).all(|(own, &given)| m.unify(own, given));
        return Ok(if unified { const { &only(Op::Proceed) } } else { const { &only(Op::Fail) } });
    }
    let checkpoint = m.checkpoint();
    let parts = clause.load(m);
    let (form, _) = m.lower(parts, clause.module);
    m.roll_back(checkpoint);
    clause.set_code(Some(assemble(m, &form)?));
    Ok(clause.entry.get())
}

/// What the loop does next.
#[derive(Clone, Copy)]
enum Step {
    TryClause,
    Execute,
    Proceed,
    Backtrack,
}

#[allow(clippy::too_many_lines, reason = "the registers must be locals of one function")]
fn run(m: &mut Machine, start: Start) -> Next {
    let mut x = Bank(m.driver.registers());
    let mut other = Bank(x.0.wrapping_add(REGISTERS));
    let mut pc: *const Word = std::ptr::null();
    // The other clauses of the current call, while they are not in a choice point; the state to try them in; and the
    // number of arguments.
    let (mut rest, mut checkpoint, mut arity) = (Cursor::SPENT, m.here(), 0);

    macro_rules! settle {
        () => {
            if rest.has_next() {
                rest.save(m, checkpoint, retry_clause, x.first(arity));
                rest.clear();
            }
        };
    }
    macro_rules! attempt {
        ($result:expr) => {
            match $result {
                Ok(value) => value,
                Err(stop) => return m.divert(stop),
            }
        };
    }
    macro_rules! retry_clause {
        () => {{
            let arguments;
            (rest, arguments) = Cursor::restore(m);
            arity = arguments.len();
            x.fill(arguments);
            Step::TryClause
        }};
    }
    macro_rules! retry_branch {
        () => {{
            m.rewind();
            pc = x.restore(m.saved_words());
            m.pop_choice();
            Step::Execute
        }};
    }

    // SAFETY: the module's invariant.
    unsafe {
        let mut step = match start {
            Start::Enter(skipped) => {
                arity = m.database.predicate(m.callee).functor.arity();
                x.fill(&m.arguments[..arity]);
                rest = m.candidates(m.callee, x.first(arity));
                if skipped > 0 {
                    let first =
                        m.database.predicate(m.callee).clauses().nth(skipped).map_or(u64::MAX, |clause| clause.id());
                    while { rest }.next().is_some_and(|clause| clause.id() < first) {
                        rest.next();
                    }
                }
                Step::TryClause
            }
            Start::Resume => {
                pc = x.restore(m.pop_frame_slice());
                Step::Execute
            }
            Start::RetryClause => retry_clause!(),
            Start::RetryBranch => retry_branch!(),
        };
        'steps: loop {
            match step {
                Step::Execute => {}
                Step::TryClause => {
                    let Some(clause) = rest.next() else {
                        step = Step::Backtrack;
                        continue;
                    };
                    if rest.has_next() {
                        checkpoint = m.checkpoint();
                    }
                    x.set(arity, m.barrier());
                    pc = clause.entry.get();
                    if pc.is_null() {
                        pc = attempt!(prepare(m, clause, x.first(arity)));
                    }
                }
                Step::Proceed => {
                    if m.should_yield() || !m.continues_at(resume) {
                        return m.proceed();
                    }
                    pc = x.restore(m.pop_frame_slice());
                }
                Step::Backtrack => {
                    let alternative = m.fail().0;
                    step = if rest.has_next() {
                        m.roll_back(checkpoint);
                        Step::TryClause
                    } else if std::ptr::fn_addr_eq(alternative, retry_clause as fn(&mut Machine) -> Next) {
                        retry_clause!()
                    } else if std::ptr::fn_addr_eq(alternative, retry_branch as fn(&mut Machine) -> Next) {
                        retry_branch!()
                    } else {
                        return Next(alternative);
                    };
                    continue;
                }
            }

            step = Step::Backtrack;
            // Goes on after a test whose distance is in word `$at`.
            macro_rules! branch {
                ($holds:expr, $at:expr) => {{
                    let holds = $holds;
                    pc = pc.add($at);
                    match (holds, (*pc).distance) {
                        (true, _) => pc = pc.add(1),
                        (false, 0) => continue 'steps,
                        (false, distance) => pc = pc.add(distance),
                    }
                }};
            }
            loop {
                let instruction = &(*pc).instruction;
                let (r, count) = (instruction.register as usize, usize::from(instruction.count));
                match instruction.op {
                    Op::Get => {
                        if !unify(m, x.get(r), x.read(pc.add(1))) {
                            continue 'steps;
                        }
                        pc = pc.add(2);
                    }
                    Op::GetList => {
                        let term = x.get(r).deref();
                        if term.is_cons() {
                            let cells = term.untag(tag::LIST);
                            if !(x.match_cell(m, cells, pc.add(1)) && x.match_cell(m, cells.add(1), pc.add(2))) {
                                continue 'steps;
                            }
                        } else if term.is_var() {
                            let list = x.make_list(m, pc.add(1));
                            bind(m, term, list);
                        } else {
                            continue 'steps;
                        }
                        pc = pc.add(3);
                    }
                    Op::GetCompound => {
                        let term = x.get(r).deref();
                        if term.has_functor((*pc.add(1)).functor) {
                            let cells = term.untag(tag::COMPOUND);
                            if !(1..1 + count).all(|index| x.match_cell(m, cells.add(index), pc.add(1 + index))) {
                                continue 'steps;
                            }
                        } else if term.is_var() {
                            let compound = x.make_compound(m, pc.add(1), count);
                            bind(m, term, compound);
                        } else {
                            continue 'steps;
                        }
                        pc = pc.add(2 + count);
                    }
                    Op::Put => {
                        let operand = (*pc.add(1)).operand.0;
                        if operand.is_attributed() {
                            x.write_cell(m.allocate(1), pc.add(1));
                        }
                        x.set(r, if operand.is_var() { x.get(operand.0 as usize / 8) } else { operand });
                        pc = pc.add(2);
                    }
                    Op::PutList => {
                        x.set(r, x.make_list(m, pc.add(1)));
                        pc = pc.add(3);
                    }
                    Op::PutCompound => {
                        x.set(r, x.make_compound(m, pc.add(1), count));
                        pc = pc.add(2 + count);
                    }
                    Op::PutLiteral => {
                        let count = (*pc.add(2)).number;
                        (0..count).for_each(|index| other.set(index, x.read(pc.add(3 + index))));
                        x.set(r, m.load_template(&*(*pc.add(1)).template, other.first(count)));
                        pc = pc.add(3 + count);
                    }
                    Op::Evaluate => {
                        let term = x.read(pc.add(1)).deref();
                        x.set(r, if term.is_number() { term } else { attempt!(apply(m, None, &[term])) });
                        pc = pc.add(2);
                    }
                    Op::Unary => {
                        let (function, term) = (instruction.detail.unary, x.read(pc.add(1)).deref());
                        let quick =
                            term.as_small_int().and_then(|value| function.on_ints(value)).and_then(Term::small_int);
                        x.set(
                            r,
                            attempt!(quick.map_or_else(|| apply(m, Some(Function::Unary(function)), &[term]), Ok)),
                        );
                        pc = pc.add(2);
                    }
                    Op::Add => {
                        x.set(r, attempt!(binary(m, Binary::Add, x.read(pc.add(1)), x.read(pc.add(2)))));
                        pc = pc.add(3);
                    }
                    Op::Subtract => {
                        x.set(r, attempt!(binary(m, Binary::Sub, x.read(pc.add(1)), x.read(pc.add(2)))));
                        pc = pc.add(3);
                    }
                    Op::Binary => {
                        x.set(r, attempt!(binary(m, instruction.detail.binary, x.read(pc.add(1)), x.read(pc.add(2)))));
                        pc = pc.add(3);
                    }
                    Op::Compare => {
                        let (comparison, a, b) =
                            (instruction.detail.comparison, x.read(pc.add(1)).deref(), x.read(pc.add(2)).deref());
                        if a.is_small_int() && b.is_small_int() {
                            branch!(comparison.holds(Some((a.0 as i64).cmp(&(b.0 as i64)))), 3);
                        } else {
                            branch!(attempt!(m.compare_values(comparison, a, b)), 3);
                        }
                    }
                    Op::Test => branch!(instruction.detail.test.holds(x.read(pc.add(1)).deref()), 2),
                    Op::Identical => {
                        branch!(m.identical(x.read(pc.add(1)), x.read(pc.add(2))) == instruction.detail.expected, 3)
                    }
                    Op::Jump => pc = pc.add(1 + (*pc.add(1)).distance),
                    Op::Try => {
                        settle!();
                        let live = pc.add(1 + (*pc.add(1)).distance);
                        x.save(live, m.open_choice(retry_branch, 1 + (*live).number, m.here()));
                        pc = pc.add(2);
                    }
                    Op::Mark => {
                        settle!();
                        x.set(r, m.barrier());
                        pc = pc.add(1);
                    }
                    Op::Cut => {
                        if rest.has_next() {
                            rest.clear();
                            m.commit(checkpoint);
                        }
                        m.cut(x.get(r));
                        pc = pc.add(1);
                    }
                    Op::SoftCut => {
                        m.soft_cut(x.get(r));
                        pc = pc.add(1);
                    }
                    Op::Wake => {
                        if m.has_pending() {
                            cold_path();
                            settle!();
                            x.push_frame(m, pc.add(1));
                            return m.wake();
                        }
                        pc = pc.add(2 + (*pc.add(1)).number);
                    }
                    Op::Builtin => {
                        settle!();
                        let (builtin, callee, live) = ((*pc.add(1)).builtin, (*pc.add(2)).callee, pc.add(3 + count));
                        (0..count).for_each(|index| other.set(index, x.read(pc.add(3 + index)).deref()));
                        m.context = callee.context;
                        let Implementation::Simple(builtin) = builtin.implementation else {
                            std::hint::unreachable_unchecked()
                        };
                        match builtin(m, other.first(count)) {
                            Ok(false) => continue 'steps,
                            Ok(true) if !m.should_yield() => pc = live.add(1 + (*live).number),
                            result => {
                                if (*live.add(1 + (*live).number)).instruction.op != Op::Proceed {
                                    x.push_frame(m, live);
                                }
                                return m.conclude(result, callee.predicate);
                            }
                        }
                    }
                    Op::Call | Op::Execute => {
                        settle!();
                        let Callee { mut predicate, context } = (*pc.add(1)).callee;
                        (0..count).for_each(|index| other.set(index, x.read(pc.add(2 + index))));
                        if instruction.op == Op::Call {
                            x.push_frame(m, pc.add(2 + count));
                        }
                        (x, other, arity) = (other, x, count);
                        if let Dispatch::Forward(target) = m.database.predicate(predicate).dispatch {
                            predicate = target;
                        }
                        if m.should_yield() || !matches!(m.database.predicate(predicate).dispatch, Dispatch::Interpret)
                        {
                            Bank(m.arguments.as_mut_ptr()).fill(x.first(arity));
                            return m.enter(predicate, context);
                        }
                        rest = m.candidates(predicate, x.first(arity));
                        step = Step::TryClause;
                        continue 'steps;
                    }
                    Op::Proceed => {
                        settle!();
                        step = Step::Proceed;
                        continue 'steps;
                    }
                    Op::Fail => continue 'steps,
                }
            }
        }
    }
}
