//! Finding the code to run next: the clauses of a call, and the alternatives to backtrack to.
//!
//! When several clauses may match, the cursor to the others stays here until the clause does something that needs a
//! real choice point. A clause that fails or cuts before then never pays for one.
//!
//! The larger steps are kept out of line, which leaves the processor's registers to the loop that runs instructions.

use std::marker::PhantomData;

use ferrolog_term::{Checkpoint, Fallible, Term};

use super::assemble::assemble;
use super::bank::Bank;
use super::code::Op;
use super::origin::Origin;
use super::solve::NEXT_GOAL;
use super::{REGISTERS, Word, run};
use crate::database::{Clause, Cursor, PredicateId};
use crate::form::{lower, running_body, running_form};
use crate::machine::{Barrier, Block, Frame};
use crate::probes::{Event, note};
use crate::{Machine, Next};

/// Compiling a clause costs about as much as running it this many times as a term.
const TRIES_BEFORE_COMPILING: u8 = 12;
/// A predicate that has changed this often is data, whose rules are not worth compiling on sight.
const MANY_CHANGES: u64 = 256;
/// Stands for the tries of a ground fact, which code would not match any faster.
const NEVER_COMPILED: u8 = u8::MAX;

const PROCEED: &Word = &Word::only(Op::Proceed);
const FAIL: &Word = &Word::only(Op::Fail);
const LEAVE: &Word = &Word::only(Op::Leave);

/// Which of the two copies of the interpreter is running.
pub(super) trait Variant {
    /// Whether it has the profiler's [probes](crate::probes).
    const HAS_PROBES: bool;
}

pub(super) enum Plain {}
pub(super) enum Probed {}

impl Variant for Plain {
    const HAS_PROBES: bool = false;
}

impl Variant for Probed {
    const HAS_PROBES: bool = true;
}

/// The state of the interpreter between two visits to the driver. Each method that returns an address returns that of
/// the next instruction.
pub(super) struct Search<V> {
    /// The registers of the running clause.
    pub(super) bank: Bank,
    /// Where its next call puts its arguments.
    pub(super) spare: Bank,
    /// The other clauses of the running call, while they are not in a choice point.
    rest: Cursor,
    /// The state to try them in.
    checkpoint: Checkpoint,
    arity: usize,
    /// Where [`Op::Leave`] goes.
    pub(super) exit: Next,
    /// [Threaded code](super::threaded) stops when the Rust stack grows below this, and is taken up again at `paused`.
    pub(super) stack_limit: usize,
    pub(super) paused: *const Word,
    variant: PhantomData<V>,
}

impl<V: Variant> Search<V> {
    #[inline(always)]
    pub(super) fn new(m: &Machine) -> Self {
        let registers = m.driver.registers();
        let (bank, spare) = (Bank(registers), Bank(registers.wrapping_add(REGISTERS)));
        Search {
            bank,
            spare,
            rest: Cursor::SPENT,
            checkpoint: m.here(),
            arity: 0,
            exit: m.fail(),
            stack_limit: 0,
            paused: FAIL,
            variant: PhantomData,
        }
    }

    /// Tells the profiler of an event, in the copy of the interpreter that has probes.
    #[inline(always)]
    pub(super) fn note(&self, m: &mut Machine, event: Event<'_>) {
        if V::HAS_PROBES {
            note(m, event);
        }
    }

    /// Goes on from the newest frame, with its values in `bank`.
    ///
    /// # Safety
    /// That frame is the interpreter's.
    #[inline(always)]
    pub(super) unsafe fn resume(&self, m: &mut Machine, bank: Bank) -> *const Word {
        if V::HAS_PROBES {
            note(m, Event::Resume(Frame::newest(m).value(0)));
        }
        // SAFETY: a frame that goes on at `resume` was pushed by `Bank::push_frame`.
        unsafe { bank.restore(m.pop_frame_slice()) }
    }

    /// Makes the spare bank that of the running clause.
    #[inline(always)]
    pub(super) fn swap_banks(&mut self) {
        (self.bank, self.spare) = (self.spare, self.bank);
    }

    /// Whether the running call has other clauses that are not in a choice point.
    #[inline(always)]
    pub(super) fn has_delayed_choice(&self) -> bool {
        self.rest.has_next()
    }

    #[inline(always)]
    fn arguments<'bank>(&self) -> &'bank [Term] {
        // SAFETY: the registers of a call's arguments are not written again while it has clauses to try.
        unsafe { self.bank.first(self.arity) }
    }

    #[inline(always)]
    fn take_arguments(&mut self, arguments: &[Term]) {
        self.arity = arguments.len();
        // SAFETY: a bank has room for the arguments of any predicate.
        unsafe { self.bank.fill(arguments) };
    }

    /// Calls [`Machine::callee`] with the argument registers, without its first `skipped` clauses.
    #[inline(always)]
    pub(super) fn enter(&mut self, m: &mut Machine, skipped: usize) -> *const Word {
        let predicate = m.database.predicate(m.callee);
        self.take_arguments(&m.arguments[..predicate.functor.arity()]);
        if skipped == 0 {
            return self.call(m, m.callee, self.arity);
        }
        let mut cursor = m.candidates(m.callee, self.arguments());
        for passed in m.database.predicate(m.callee).clauses().take(skipped) {
            if { cursor }.next().is_some_and(|clause| clause.id() == passed.id()) {
                cursor.next();
            }
        }
        self.try_clause(m, cursor)
    }

    /// Calls a predicate whose arguments are in the bank.
    #[inline(always)]
    pub(super) fn call(&mut self, m: &mut Machine, predicate: PredicateId, arity: usize) -> *const Word {
        debug_assert!(!self.rest.has_next());
        self.arity = arity;
        self.note(m, Event::Call(predicate, self.arguments()));
        match m.sole_candidate(predicate, self.arguments()) {
            // SAFETY: the database has not changed since.
            Some(clause) => self.start(m, unsafe { &*clause }, m.barrier()),
            None => self.select_out_of_line(m, predicate),
        }
    }

    #[inline(never)]
    fn select_out_of_line(&mut self, m: &mut Machine, predicate: PredicateId) -> *const Word {
        self.select(m, predicate)
    }

    /// The same, if its one candidate is known without a search, and has code.
    #[inline(always)]
    pub(super) fn call_quickly(
        &mut self,
        m: &mut Machine,
        predicate: PredicateId,
        arity: usize,
    ) -> Option<*const Word> {
        self.arity = arity;
        // SAFETY: the database has not changed since.
        let code = unsafe { (*m.sole_candidate(predicate, self.arguments())?).entry.get() };
        // SAFETY: the register after the arguments is for the cut barrier.
        unsafe { self.bank.set(arity, m.barrier()) };
        (!code.is_null()).then_some(code)
    }

    #[inline(always)]
    pub(super) fn select(&mut self, m: &mut Machine, predicate: PredicateId) -> *const Word {
        let cursor = m.several_candidates(predicate, self.arguments());
        self.try_clause(m, cursor)
    }

    #[inline(always)]
    fn try_clause(&mut self, m: &mut Machine, mut cursor: Cursor) -> *const Word {
        let Some(clause) = cursor.next() else { return FAIL };
        if cursor.has_next() {
            (self.rest, self.checkpoint) = (cursor, m.checkpoint());
        } else {
            self.rest.clear();
        }
        self.start(m, clause, m.barrier())
    }

    #[inline(always)]
    fn start(&mut self, m: &mut Machine, clause: &Clause, barrier: Barrier) -> *const Word {
        self.note(m, Event::Try(clause));
        // SAFETY: the register after the arguments is for the cut barrier.
        unsafe { self.bank.set(self.arity, barrier) };
        let code = clause.entry.get();
        if code.is_null() { self.try_without_code(m, clause, barrier) } else { code }
    }

    /// Runs a clause as a term, unless the time has come to compile it.
    #[inline(never)]
    fn try_without_code(&mut self, m: &mut Machine, clause: &Clause, barrier: Barrier) -> *const Word {
        if m.database.checks_occurrence() || clause.tries.get() != NEVER_COMPILED && is_due::<V>(m, clause) {
            return compile(m, clause).unwrap_or_else(|stop| self.leave(m.divert(stop)));
        }
        if !clause.is_rule() {
            return if m.unify_with_fact(clause.term(), self.arguments()) { PROCEED } else { FAIL };
        }
        let Some(body) = m.unify_with_rule(clause.term(), self.arguments()) else { return FAIL };
        self.push_delayed_choice(m);
        let body = running_body(m, clause, body);
        m.push_frame(NEXT_GOAL, [body, barrier, clause.module.to_term(), Term::NIL]);
        PROCEED
    }

    fn leave(&mut self, exit: Next) -> *const Word {
        self.exit = exit;
        LEAVE
    }

    /// Puts the other clauses of the call in a choice point, unless they are there or there are none.
    #[inline(always)]
    pub(super) fn push_delayed_choice(&mut self, m: &mut Machine) {
        if self.rest.has_next() {
            self.push_rest(m);
        }
    }

    #[inline(never)]
    fn push_rest(&mut self, m: &mut Machine) {
        self.rest.save(m, self.checkpoint, run::retry_clause, self.arguments());
        self.rest.clear();
    }

    /// Drops the other clauses of the call, unless they are in a choice point.
    #[inline(always)]
    pub(super) fn commit(&mut self, m: &mut Machine) {
        if self.rest.has_next() {
            self.rest.clear();
            m.commit(self.checkpoint);
        }
    }

    #[inline(always)]
    pub(super) fn backtrack(&mut self, m: &mut Machine) -> *const Word {
        self.note(m, Event::Backtrack);
        let Next(alternative) = m.fail();
        if self.rest.has_next() {
            m.roll_back(self.checkpoint);
            self.try_clause(m, self.rest)
        } else if std::ptr::fn_addr_eq(alternative, run::retry_clause as Block) {
            self.retry_clause(m)
        } else if std::ptr::fn_addr_eq(alternative, run::retry_branch as Block) {
            self.retry_branch(m)
        } else {
            self.leave(Next(alternative))
        }
    }

    #[inline(always)]
    pub(super) fn retry_clause(&mut self, m: &mut Machine) -> *const Word {
        let barrier = m.barrier_before_newest();
        let (clause, arguments) = Cursor::retry(m);
        self.take_arguments(arguments);
        clause.map_or(FAIL, |clause| self.start(m, clause, barrier))
    }

    #[inline(always)]
    pub(super) fn retry_branch(&mut self, m: &mut Machine) -> *const Word {
        let address = m.saved_words()[0];
        self.note(m, Event::Resume(address));
        m.rewind();
        // SAFETY: the words were saved by `Bank::save`.
        let pc = unsafe { self.bank.restore(m.saved_words()) };
        m.pop_choice();
        pc
    }
}

/// Counts a try of a clause that has no code, and says whether to make some now.
#[inline(always)]
fn is_due<V: Variant>(m: &Machine, clause: &Clause) -> bool {
    let tries = clause.tries.get();
    if tries < TRIES_BEFORE_COMPILING {
        clause.tries.set(tries + 1);
        return clause.is_rule() && !may_run_as_term::<V>(m, clause);
    }
    let is_ground_fact = !clause.is_rule() && clause.term().is_ground_structure();
    if is_ground_fact {
        clause.tries.set(NEVER_COMPILED);
    }
    !is_ground_fact
}

/// Whether a rule is one of many that a program has asserted, most of which will be run only a few times. Only code
/// has a place in backtraces and profiles, counts the calls that are written in a rule, and can be returned to twice
/// through a delimited continuation.
#[inline]
fn may_run_as_term<V: Variant>(m: &Machine, rule: &Clause) -> bool {
    let predicate = m.database.predicate(rule.predicate);
    let is_one_of_many = rule.place.is_none() && predicate.dynamic && predicate.changes > MANY_CHANGES;
    is_one_of_many && !V::HAS_PROBES && !m.database.is_counting() && !m.is_delimited()
}

#[cold]
fn compile(m: &mut Machine, clause: &Clause) -> Fallible<*const Word> {
    let checkpoint = m.checkpoint();
    let parts = running_form(m, clause);
    let (form, _) = lower(m, parts, clause.module);
    m.roll_back(checkpoint);
    clause.set_code(Some(assemble(m, &form, Origin::of(clause))?));
    Ok(clause.entry.get())
}
