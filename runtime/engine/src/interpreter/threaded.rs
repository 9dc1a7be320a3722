//! Threaded code: each instruction has a *handler*, a function that ends by calling that of the next instruction.
//!
//! The optimiser makes those calls jumps. Rust does not promise that, so when the Rust stack has grown by [`STACK`] the
//! handlers return, and [`execute`] starts them again.
//!
//! A *quick* handler is for one form of an instruction, and makes no calls, so it has no registers to save. On anything
//! unusual it jumps to the *general* handler, which does the instruction from its start. That is sound because all that
//! a quick handler may have done by then is to set registers and make bindings which the general one makes too.
//!
//! # Safety
//!
//! Each function here is given an instruction of its own kind and form, and relies on the interpreter's invariant.
#![allow(unsafe_op_in_unsafe_fn)]

use ferrolog_platform::stack::stack_pointer;
use ferrolog_term::{Small, Term, tag};

use super::bank::Bank;
use super::code::{Op, Opcode, Word};
use super::instructions::{Flow, Site};
use super::run::resume;
use super::search::Plain;
use crate::arithmetic::Comparison;
use crate::database::Dispatch;
use crate::form::TypeTest;
use crate::{Machine, Next};

type Search = super::search::Search<Plain>;

/// Runs an instruction and those after it. Returns the block to leave for, or none if it has paused.
type Handler = unsafe fn(&mut Machine, Site, &mut Search) -> Option<Next>;

/// The bytes of the Rust stack that a chain of handlers may take.
const STACK: usize = 4 << 10;

/// The forms of [`Op::GetList`] have these bits for the operands that are fresh.
const FRESH_HEAD: u8 = 1;
const FRESH_TAIL: u8 = 2;
/// The forms of [`Op::GetCompound`] from this one on have only fresh operands: one, two and so on.
const ALL_FRESH: u8 = 4;
/// The form of any other instruction with operands is their number, or this where there are more.
const MANY: u8 = Opcode::FORMS - 1;

/// Runs instructions from `pc` on, until one leaves for another block.
#[inline(always)]
pub(super) fn execute(m: &mut Machine, search: &mut Search, pc: *const Word) -> Next {
    (search.paused, search.stack_limit) = (pc, stack_pointer().saturating_sub(STACK));
    loop {
        let at = Site { x: search.bank, pc: search.paused };
        // SAFETY: a search, and each handler, goes on at the start of an instruction.
        if let Some(next) = unsafe { handler_of(at)(m, at, search) } {
            return next;
        }
    }
}

/// Gives the instruction at the start of `words` its form.
pub(super) fn choose_form(words: &mut [Word]) {
    // SAFETY: the assembler has made the instruction, so it has the detail and the operands that its kind says.
    unsafe {
        let instruction = words[0].instruction;
        let (op, count) = (instruction.opcode.op(), instruction.count.min(MANY.into()) as u8);
        let is_fresh = |word: &Word| word.operand.is_fresh();
        let form = match op {
            Op::GetList => u8::from(is_fresh(&words[1])) * FRESH_HEAD + u8::from(is_fresh(&words[2])) * FRESH_TAIL,
            Op::GetCompound if (1..=4).contains(&count) && words[2..][..count.into()].iter().all(is_fresh) => {
                ALL_FRESH + count - 1
            }
            Op::GetCompound if count < ALL_FRESH => count,
            Op::PutCompound | Op::Call | Op::Execute => count,
            Op::Compare => {
                Comparison::ALL.iter().take_while(|(_, known)| *known != instruction.detail.comparison).count() as u8
            }
            Op::Test => {
                [TypeTest::Var, TypeTest::Nonvar].iter().take_while(|&&it| it != instruction.detail.test).count() as u8
            }
            _ => 0,
        };
        words[0].instruction.opcode = Opcode::new(op, form);
    }
}

static HANDLERS: [Handler; Opcode::COUNT] = {
    let mut handlers: [Handler; Opcode::COUNT] = [fail; Opcode::COUNT];
    let mut code = 0;
    while code < Opcode::COUNT {
        handlers[code] = handler_for(Opcode(code as u8));
        code += 1;
    }
    handlers
};

/// The general handler that runs an expression for a [`Flow`].
macro_rules! general {
    (|$m:ident, $at:ident, $search:ident| $flow:expr) => {{
        #[inline(never)]
        unsafe fn handler($m: &mut Machine, $at: Site, $search: &mut Search) -> Option<Next> {
            let flow = $flow;
            follow($m, $search.bank, $search, flow)
        }
        handler
    }};
}

const fn handler_for(opcode: Opcode) -> Handler {
    match (opcode.op(), opcode.form()) {
        (Op::Get, _) => get,
        (Op::GetList, 0) => get_list::<false, false>,
        (Op::GetList, FRESH_HEAD) => get_list::<true, false>,
        (Op::GetList, FRESH_TAIL) => get_list::<false, true>,
        (Op::GetList, _) => get_list::<true, true>,
        (Op::GetCompound, 0) => GET_COMPOUND,
        (Op::GetCompound, 1) => get_compound::<1, false>,
        (Op::GetCompound, 2) => get_compound::<2, false>,
        (Op::GetCompound, 3) => get_compound::<3, false>,
        (Op::GetCompound, 4) => get_compound::<1, true>,
        (Op::GetCompound, 5) => get_compound::<2, true>,
        (Op::GetCompound, 6) => get_compound::<3, true>,
        (Op::GetCompound, _) => get_compound::<4, true>,
        (Op::Put, _) => general!(|m, at, search| at.put(m)),
        (Op::PutList, _) => general!(|m, at, search| at.put_list(m)),
        (Op::PutCompound, 1) => put_compound::<1>,
        (Op::PutCompound, 2) => put_compound::<2>,
        (Op::PutCompound, 3) => put_compound::<3>,
        (Op::PutCompound, _) => general!(|m, at, search| at.put_compound(m)),
        (Op::PutLiteral, _) => general!(|m, at, search| at.put_literal(m, search.spare)),
        (Op::Evaluate, _) => general!(|m, at, search| at.evaluate(m)),
        (Op::Unary, _) => general!(|m, at, search| at.unary(m)),
        (Op::Add, _) => add::<false>,
        (Op::Subtract, _) => add::<true>,
        (Op::Binary, _) => BINARY,
        (Op::Compare, 0) => compare::<0>,
        (Op::Compare, 1) => compare::<1>,
        (Op::Compare, 2) => compare::<2>,
        (Op::Compare, 3) => compare::<3>,
        (Op::Compare, 4) => compare::<4>,
        (Op::Compare, _) => compare::<5>,
        (Op::Test, 0) => general!(|m, at, search| at.branch(at.operand(1).deref().is_var(), 2)),
        (Op::Test, 1) => general!(|m, at, search| at.branch(!at.operand(1).deref().is_var(), 2)),
        (Op::Test, _) => general!(|m, at, search| at.test()),
        (Op::Identical, _) => general!(|m, at, search| at.identical(m)),
        (Op::Jump, _) => general!(|m, at, search| at.jump()),
        (Op::Try, _) => general!(|m, at, search| at.try_branch(m, search)),
        (Op::Mark, _) => general!(|m, at, search| at.mark(m, search)),
        (Op::MarkCondition, _) => general!(|m, at, search| at.mark_condition(m, search)),
        (Op::Commit, _) => general!(|m, at, search| at.commit(m, search)),
        (Op::Cut, _) => cut,
        (Op::SoftCut, _) => general!(|m, at, search| at.soft_cut(m)),
        (Op::Wake, _) => wake,
        (Op::Builtin, _) => general!(|m, at, search| at.builtin(m, search)),
        (Op::Call, count) => call_for::<true>(count),
        (Op::Execute, count) => call_for::<false>(count),
        (Op::Proceed, _) => proceed,
        (Op::Fail, _) => fail,
        (Op::Leave, _) => |_, _, search| Some(search.exit),
    }
}

const fn call_for<const RETURNS: bool>(count: u8) -> Handler {
    match count {
        1 => call::<1, RETURNS>,
        2 => call::<2, RETURNS>,
        3 => call::<3, RETURNS>,
        4 => call::<4, RETURNS>,
        5 => call::<5, RETURNS>,
        6 => call::<6, RETURNS>,
        _ => general!(|m, at, search| at.call(m, search)),
    }
}

const GET_COMPOUND: Handler = general!(|m, at, search| at.get_compound(m));
const BINARY: Handler = general!(|m, at, search| at.binary(m, at.instruction().detail.binary));

#[inline(always)]
unsafe fn handler_of(at: Site) -> Handler {
    *HANDLERS.get_unchecked(usize::from(at.instruction().opcode.0))
}

/// Goes on after an instruction, with the registers in `x`.
#[inline(always)]
unsafe fn follow(m: &mut Machine, x: Bank, search: &mut Search, flow: Flow) -> Option<Next> {
    match flow {
        Flow::At(pc) if stack_pointer() < search.stack_limit => {
            std::hint::cold_path();
            search.paused = pc;
            None
        }
        Flow::At(pc) => handler_of(Site { x, pc })(m, Site { x, pc }, search),
        Flow::Fail => fail(m, Site { x, pc: std::ptr::null() }, search),
        Flow::Leave(next) => Some(next),
    }
}

/// Goes on after a quick handler, which has given no flow if it leaves the instruction to the `general` one.
#[inline(always)]
unsafe fn follow_or(
    m: &mut Machine,
    at: Site,
    search: &mut Search,
    flow: Option<Flow>,
    general: Handler,
) -> Option<Next> {
    match flow {
        Some(flow) => follow(m, at.x, search, flow),
        None => general(m, at, search),
    }
}

#[inline(never)]
unsafe fn fail(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    let pc = search.backtrack(m);
    follow(m, at.x, search, Flow::At(pc))
}

/// Unifies two terms, unless that means looking into both or binding an attributed variable.
#[inline(always)]
fn unify(m: &mut Machine, a: Term, b: Term) -> Option<bool> {
    let (a, b) = (a.deref(), b.deref());
    if a == b {
        return Some(true);
    }
    // Of two variables the newer is bound, as in the general case.
    let (var, value) = match (a.as_plain_var(), b.as_plain_var()) {
        (Some(var), other) if other.is_none() || a.bits() > b.bits() => (var, b),
        (_, Some(var)) => (var, a),
        _ => return (!a.is_var() && !b.is_var() && (a.tag() != b.tag() || !a.is_pointer())).then_some(false),
    };
    m.bind(var, value);
    Some(true)
}

/// Unifies the cells from `cells` on with the operands from the word at `first` on, which end the instruction.
#[inline(always)]
unsafe fn match_cells<const N: usize>(
    m: &mut Machine,
    at: Site,
    cells: *const Term,
    first: usize,
    are_fresh: [bool; N],
) -> Option<Flow> {
    for (index, is_fresh) in are_fresh.into_iter().enumerate() {
        if is_fresh {
            at.x.define(at.word(first + index), *cells.add(index));
        } else if !unify(m, *cells.add(index), at.operand(first + index))? {
            return Some(Flow::Fail);
        }
    }
    Some(at.skip(first + N))
}

/// Fills new cells from those operands.
#[inline(always)]
unsafe fn write_cells<const N: usize>(at: Site, cells: *mut Term, first: usize, are_fresh: [bool; N]) {
    for (index, is_fresh) in are_fresh.into_iter().enumerate() {
        at.x.write_cell_as(is_fresh, cells.add(index), at.word(first + index));
    }
}

/// Makes the compound whose functor and `N` operands follow.
#[inline(always)]
unsafe fn make_compound<const N: usize>(m: &mut Machine, at: Site, are_fresh: [bool; N]) -> Term {
    let cells = m.allocate(1 + N);
    *cells = (*at.word(1)).constant;
    write_cells(at, cells.add(1), 2, are_fresh);
    Term::from_cell(cells, tag::COMPOUND)
}

/// Which of the operands of such a compound are fresh.
#[inline(always)]
unsafe fn freshness<const N: usize>(at: Site) -> [bool; N] {
    std::array::from_fn(|index| (*at.word(2 + index)).operand.is_fresh())
}

/// The flow after a term has turned out not to be the compound that was asked for, nor a plain variable.
#[inline(always)]
fn mismatch(term: Term) -> Option<Flow> {
    (!term.is_var()).then_some(Flow::Fail)
}

unsafe fn get(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    let flow = unify(m, at.register(), at.operand(1)).map(|unified| if unified { at.skip(2) } else { Flow::Fail });
    follow_or(m, at, search, flow, general!(|m, at, search| at.get(m)))
}

unsafe fn get_list<const HEAD: bool, const TAIL: bool>(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    let term = at.register().deref();
    let flow = if term.is_cons() {
        match_cells(m, at, term.untag(tag::LIST), 1, [HEAD, TAIL])
    } else if let Some(var) = term.as_plain_var() {
        let cells = m.allocate(2);
        write_cells(at, cells, 1, [HEAD, TAIL]);
        m.bind(var, Term::from_cell(cells, tag::LIST));
        Some(at.skip(3))
    } else {
        mismatch(term)
    };
    follow_or(m, at, search, flow, general!(|m, at, search| at.get_list(m)))
}

unsafe fn get_compound<const N: usize, const FRESH: bool>(
    m: &mut Machine,
    at: Site,
    search: &mut Search,
) -> Option<Next> {
    let (term, are_fresh) = (at.register().deref(), if FRESH { [true; N] } else { freshness(at) });
    let flow = if term.has_functor((*at.word(1)).functor) {
        match_cells(m, at, term.untag(tag::COMPOUND).add(1), 2, are_fresh)
    } else if let Some(var) = term.as_plain_var() {
        let compound = make_compound(m, at, are_fresh);
        m.bind(var, compound);
        Some(at.skip(2 + N))
    } else {
        mismatch(term)
    };
    follow_or(m, at, search, flow, GET_COMPOUND)
}

unsafe fn put_compound<const N: usize>(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    let flow = at.finish(make_compound::<N>(m, at, freshness(at)), 2 + N);
    follow(m, at.x, search, flow)
}

/// The two operands, if both are small integers.
#[inline(always)]
unsafe fn integers(at: Site) -> Option<(Small, Small)> {
    let small = |term: Term| term.small().or_else(|| term.deref().small());
    Some((small(at.operand(1))?, small(at.operand(2))?))
}

unsafe fn add<const NEGATES: bool>(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    let value = integers(at).and_then(|(a, b)| if NEGATES { a.minus(b) } else { a.plus(b) });
    follow_or(m, at, search, value.map(|value| at.finish(value.term(), 3)), BINARY)
}

unsafe fn compare<const FORM: usize>(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    let flow = integers(at).map(|(a, b)| {
        let holds = match Comparison::ALL[FORM].1 {
            Comparison::Less => a < b,
            Comparison::Equal => a == b,
            Comparison::AtMost => a <= b,
            Comparison::Greater => a > b,
            Comparison::AtLeast => a >= b,
            Comparison::Unequal => a != b,
        };
        at.branch(holds, 3)
    });
    follow_or(m, at, search, flow, general!(|m, at, search| at.compare(m)))
}

unsafe fn cut(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    search.commit(m);
    let flow = m.cut_quietly(at.register()).then(|| at.skip(1));
    follow_or(m, at, search, flow, general!(|m, at, search| at.cut(m, search)))
}

unsafe fn wake(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    let flow = (!m.has_pending()).then(|| at.skip(2 + (*at.word(1)).number));
    follow_or(m, at, search, flow, general!(|m, at, search| at.wake(m, search)))
}

/// Pushes the choice point that a search has put off, and then runs the instruction.
#[inline(never)]
unsafe fn push_delayed_choice(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    search.push_delayed_choice(m);
    handler_of(at)(m, at, search)
}

unsafe fn call<const N: usize, const RETURNS: bool>(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    if search.has_delayed_choice() {
        return push_delayed_choice(m, at, search);
    }
    at.pass_arguments(m, search, N, RETURNS);
    let predicate = (*at.word(1)).callee.predicate;
    if m.should_yield() || !matches!(m.database.predicate(predicate).dispatch, Dispatch::Interpret) {
        return general!(|m, at, search| at.enter(m, search))(m, at, search);
    }
    match search.call_quickly(m, predicate, N) {
        Some(pc) => follow(m, search.bank, search, Flow::At(pc)),
        None => general!(|m, at, search| Flow::At(search.select(m, (*at.word(1)).callee.predicate)))(m, at, search),
    }
}

unsafe fn proceed(m: &mut Machine, at: Site, search: &mut Search) -> Option<Next> {
    if search.has_delayed_choice() {
        return push_delayed_choice(m, at, search);
    } else if m.should_yield() || !m.continues_at(resume) {
        return Some(m.proceed());
    }
    let pc = search.resume(m, at.x);
    follow(m, at.x, search, Flow::At(pc))
}
