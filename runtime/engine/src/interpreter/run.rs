//! The interpreter's blocks. Each runs the instructions of one clause after another, as [`Search`] finds them.

use ferrolog_number::Binary;

use super::code::Op;
use super::instructions::{Flow, Site};
use super::search::{Plain, Probed, Search, Variant};
use super::{Word, facts, threaded};
use crate::machine::Block;
use crate::probes::{Event, note};
use crate::{Machine, Next};

/// Calls [`Machine::callee`].
#[inline(never)]
pub(super) fn enter(m: &mut Machine) -> Next {
    if m.database.predicate(m.callee).may_have_rules() || !facts::are_plain(m) {
        return enter_from(m, 0);
    }
    facts::call(m)
}

/// Calls [`Machine::callee`] without its first `skipped` clauses.
#[inline(never)]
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
    run(m, Start::Clause)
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
    let search = &mut Search::<Plain>::new(m);
    let pc = begin(m, search, start);
    if m.database.checks_occurrence() { execute(m, search, pc) } else { threaded::execute(m, search, pc) }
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
    let search = &mut Search::<Probed>::new(m);
    let pc = begin(m, search, start);
    let next = execute(m, search, pc);
    note(m, Event::Leave(next));
    next
}

/// The first instruction to run.
#[inline(always)]
fn begin(m: &mut Machine, search: &mut Search<impl Variant>, start: Start) -> *const Word {
    match start {
        Start::Call { skipped } => search.enter(m, skipped),
        // SAFETY: only the block of the interpreter's frames starts so.
        Start::Frame => unsafe { search.resume(m, search.bank) },
        Start::Clause => search.retry_clause(m),
        Start::Branch => search.retry_branch(m),
    }
}

/// The loop that does without threaded code, for the profiler and the occurs check.
#[inline(never)]
fn execute(m: &mut Machine, search: &mut Search<impl Variant>, mut pc: *const Word) -> Next {
    loop {
        // SAFETY: a search, and each instruction, goes on at the start of an instruction.
        let (op, at) = unsafe { Site::decode(search.bank, pc) };
        // SAFETY: each function is given an instruction of its own kind.
        let flow = unsafe {
            match op {
                Op::Get | Op::GetList | Op::GetCompound if m.database.checks_occurrence() => at.get_checked(m),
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
                Op::Call | Op::Execute => at.call(m, search),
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
