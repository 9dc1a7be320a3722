//! The interpreter's loop. It runs the instructions of one clause after another, as [`Search`] finds them.

use ferrolog_number::Binary;
use ferrolog_term::Term;

use super::Word;
use super::code::Op;
use super::instructions::{Flow, Site};
use super::search::Search;
use crate::database::Cursor;
use crate::machine::Block;
use crate::{Machine, Next};

/// Calls [`Machine::callee`].
#[inline(never)]
pub(super) fn enter(m: &mut Machine) -> Next {
    enter_from(m, 0)
}

/// Calls [`Machine::callee`] without its first `skipped` clauses.
pub(crate) fn enter_from(m: &mut Machine, skipped: usize) -> Next {
    let mut search = Search::new(m);
    let pc = search.enter(m, skipped);
    run(m, &mut search, pc)
}

/// The block of a frame that the interpreter has pushed.
#[inline(never)]
pub(crate) fn resume(m: &mut Machine) -> Next {
    let mut search = Search::new(m);
    // SAFETY: the frame was pushed by `Bank::push_frame`.
    let pc = unsafe { search.bank.restore(m.pop_frame_slice()) };
    run(m, &mut search, pc)
}

/// The block of a choice point for the other clauses of a call.
#[inline(never)]
pub(crate) fn retry_clause(m: &mut Machine) -> Next {
    retry_facts(m).unwrap_or_else(|| retry_any_clause(m))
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

#[inline(never)]
fn retry_any_clause(m: &mut Machine) -> Next {
    let mut search = Search::new(m);
    let pc = search.retry_clause(m);
    run(m, &mut search, pc)
}

/// The block of a choice point for another branch of a clause.
#[inline(never)]
pub(crate) fn retry_branch(m: &mut Machine) -> Next {
    let mut search = Search::new(m);
    let pc = search.retry_branch(m);
    run(m, &mut search, pc)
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

#[inline(always)]
fn run(m: &mut Machine, search: &mut Search, pc: *const Word) -> Next {
    if m.database.checks_occurrence() { execute::<true>(m, search, pc) } else { execute::<false>(m, search, pc) }
}

/// The loop, with or without the occurs check.
#[inline(never)]
fn execute<const CHECKS: bool>(m: &mut Machine, search: &mut Search, mut pc: *const Word) -> Next {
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
