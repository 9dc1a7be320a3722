//! The interpreter's loop. It runs the instructions of one clause after another, as [`Search`] finds them.

use ferrolog_number::Binary;
use ferrolog_term::Term;

use super::Word;
use super::code::Op;
use super::instructions::{Flow, Site};
use super::search::{Plain, Probed, Search, Variant};
use crate::database::Cursor;
use crate::machine::Block;
use crate::probes::{Event, note};
use crate::{Machine, Next};

/// Calls [`Machine::callee`].
#[inline(never)]
pub(super) fn enter(m: &mut Machine) -> Next {
    enter_from(m, 0)
}

/// Calls [`Machine::callee`] without its first `skipped` clauses.
pub(crate) fn enter_from(m: &mut Machine, skipped: usize) -> Next {
    run(m, Start::Call { skipped })
}

/// The block of a frame that the interpreter has pushed.
#[inline(never)]
pub(crate) fn resume(m: &mut Machine) -> Next {
    run(m, Start::Frame)
}

/// The block of a choice point for the other clauses of a call.
#[inline(never)]
pub(crate) fn retry_clause(m: &mut Machine) -> Next {
    if m.probes.is_none()
        && let Some(next) = retry_facts(m)
    {
        return next;
    }
    run(m, Start::Clause)
}

/// Tries the next clauses of the newest choice point while they are small ground facts. These have no code, so the
/// choice point can stay where it is.
#[inline(always)]
fn retry_facts(m: &mut Machine) -> Option<Next> {
    let words = std::ptr::from_mut(m.saved_words());
    // SAFETY: the words stay in place until another choice point is pushed, and unifying neither does that nor reads them.
    let (mut cursor, arguments) = Cursor::saved_in(unsafe { &*words });
    while cursor.is_at_small_fact() {
        let fact = cursor.next()?;
        m.rewind();
        if !cursor.has_next() {
            m.pop_choice();
            let unified = m.unify_fact(fact, arguments);
            return Some(m.proceed_if(unified));
        }
        // SAFETY: the cursor's words are apart from the arguments.
        cursor.update(unsafe { &mut *words.cast::<Term>().add(arguments.len()).cast() });
        if m.unify_fact(fact, arguments) {
            return Some(m.proceed());
        }
    }
    None
}

/// The block of a choice point for another branch of a clause.
#[inline(never)]
pub(crate) fn retry_branch(m: &mut Machine) -> Next {
    run(m, Start::Branch)
}

/// Whether `next` interprets [`Machine::callee`].
pub(crate) fn enters_callee(next: Next) -> bool {
    std::ptr::fn_addr_eq(next.0, enter as Block)
}

/// Whether a frame that goes on at `block` is the interpreter's, whose first value is an address in its code.
#[inline]
pub(crate) fn resumes_at(block: Block) -> bool {
    std::ptr::fn_addr_eq(block, resume as Block)
}

/// Where the loop starts. There is a block for each.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    Call { skipped: usize },
    Frame,
    Clause,
    Branch,
}

#[inline(always)]
fn run(m: &mut Machine, start: Start) -> Next {
    if let Some(probes) = &m.probes {
        std::hint::cold_path();
        return (probes.interpret)(m, start);
    }
    run_as::<Plain>(m, start)
}

/// Runs the copy of the interpreter that has the profiler's probes.
pub(crate) fn run_probed(m: &mut Machine, start: Start) -> Next {
    let block: Block = match start {
        Start::Call { .. } => enter,
        Start::Frame => resume,
        Start::Clause => retry_clause,
        Start::Branch => retry_branch,
    };
    note(m, Event::Arrive(block));
    let next = run_as::<Probed>(m, start);
    note(m, Event::Leave(next));
    next
}

#[inline(always)]
fn run_as<V: Variant>(m: &mut Machine, start: Start) -> Next {
    let search = &mut Search::<V>::new(m);
    let pc = match start {
        Start::Call { skipped } => search.enter(m, skipped),
        // SAFETY: only the block of the interpreter's frames starts so.
        Start::Frame => unsafe { search.resume(m, search.bank) },
        Start::Clause => search.retry_clause(m),
        Start::Branch => search.retry_branch(m),
    };
    if m.database.checks_occurrence() { execute::<true>(m, search, pc) } else { execute::<false>(m, search, pc) }
}

/// The loop, with or without the occurs check.
#[inline(never)]
fn execute<const CHECKS: bool>(m: &mut Machine, search: &mut Search<impl Variant>, mut pc: *const Word) -> Next {
    let mut x = search.bank;
    loop {
        // SAFETY: a search, and each instruction, goes on at the start of an instruction.
        let (op, at) = unsafe { Site::decode(x, pc) };
        // SAFETY: each function is given an instruction of its own kind.
        let flow = unsafe {
            match op {
                Op::Get | Op::GetList | Op::GetCompound if CHECKS => at.get_checked(m),
                Op::Get => at.get(m),
                Op::GetList => at.get_list(m),
                Op::GetCompound => at.get_compound(m),
                Op::Put => at.put(m),
                Op::PutList => at.put_list(m),
                Op::PutCompound => at.put_compound(m),
                Op::PutLiteral => at.put_literal(m, search.spare),
                Op::Evaluate => at.evaluate(m),
                Op::Unary => at.unary(m),
                Op::Add => at.binary(m, Binary::Add),
                Op::Subtract => at.binary(m, Binary::Sub),
                Op::Binary => at.binary(m, at.instruction().detail.binary),
                Op::Compare => at.compare(m),
                Op::Test => at.test(),
                Op::Identical => at.identical(m),
                Op::Jump => at.jump(),
                Op::Try => at.try_branch(m, search),
                Op::Mark => at.mark(m, search),
                Op::MarkCondition => at.mark_condition(m, search),
                Op::Commit => at.commit(m, search),
                Op::Cut => at.cut(m, search),
                Op::SoftCut => at.soft_cut(m),
                Op::Wake => at.wake(m, search),
                Op::Builtin => at.builtin(m, search),
                Op::Call | Op::Execute => at.call(m, search, &mut x),
                Op::Proceed => at.proceed(m, search),
                Op::Fail => Flow::Fail,
                Op::Leave => Flow::Leave(search.exit),
            }
        };
        match flow {
            Flow::At(next) => pc = next,
            Flow::Fail => pc = search.backtrack(m),
            Flow::Leave(next) => return next,
        }
    }
}
