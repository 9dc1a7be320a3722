//! The interpreter's loop. It runs the instructions of one clause after another, as [`Search`] finds them.

use std::hint::cold_path;

use ferrolog_number::Binary;

use super::bank::Bank;
use super::code::{Callee, Op, Word};
use super::search::Search;
use crate::arithmetic::Function;
use crate::builtins::Implementation;
use crate::database::Dispatch;
use crate::error::Fallible;
use crate::term::tag;
use crate::{Machine, Next, Term};

/// Binds an unbound variable of either kind to a compound.
#[inline(always)]
fn bind(m: &mut Machine, var: Term, value: Term) {
    if var.is_plain_var() { m.bind(var, value) } else { _ = m.unify_out_of_line(var, value) }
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

/// Calls [`Machine::callee`].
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
pub(super) fn resume(m: &mut Machine) -> Next {
    let mut search = Search::new(m);
    // SAFETY: the frame was pushed by `Bank::push_frame`.
    let pc = unsafe { search.bank.restore(m.pop_frame_slice()) };
    run(m, &mut search, pc)
}

/// The block of a choice point for the other clauses of a call.
#[inline(never)]
pub(crate) fn retry_clause(m: &mut Machine) -> Next {
    let mut search = Search::new(m);
    let pc = search.retry_clause(m);
    run(m, &mut search, pc)
}

/// The block of a choice point for another branch of a clause.
#[inline(never)]
pub(super) fn retry_branch(m: &mut Machine) -> Next {
    let mut search = Search::new(m);
    let pc = search.retry_branch(m);
    run(m, &mut search, pc)
}

#[allow(clippy::too_many_lines, reason = "it has an arm for each instruction")]
fn run(m: &mut Machine, search: &mut Search, mut pc: *const Word) -> Next {
    let mut x = search.bank;
    // SAFETY: the interpreter's invariant.
    unsafe {
        'code: loop {
            macro_rules! attempt {
                ($result:expr) => {
                    match $result {
                        Ok(value) => value,
                        Err(stop) => return m.divert(stop),
                    }
                };
            }
            macro_rules! fail {
                () => {{
                    pc = search.backtrack(m);
                    continue 'code;
                }};
            }
            // Goes on after a test whose distance is in word `$at`.
            macro_rules! branch {
                ($holds:expr, $at:expr) => {{
                    let holds = $holds;
                    pc = pc.add($at);
                    match (holds, (*pc).distance) {
                        (true, _) => pc = pc.add(1),
                        (false, 0) => fail!(),
                        (false, distance) => pc = pc.add(distance),
                    }
                }};
            }
            let instruction = &(*pc).instruction;
            let (r, count) = (instruction.register as usize, usize::from(instruction.count));
            match instruction.op {
                Op::Get => {
                    if !m.unify_in_line(x.get(r), x.read(pc.add(1))) {
                        fail!();
                    }
                    pc = pc.add(2);
                }
                Op::GetList => {
                    let term = x.get(r).deref();
                    if term.is_cons() {
                        let cells = term.untag(tag::LIST);
                        if !(x.match_cell(m, cells, pc.add(1)) && x.match_cell(m, cells.add(1), pc.add(2))) {
                            fail!();
                        }
                    } else if term.is_var() {
                        let list = x.make_list(m, pc.add(1));
                        bind(m, term, list);
                    } else {
                        fail!();
                    }
                    pc = pc.add(3);
                }
                Op::GetCompound => {
                    let term = x.get(r).deref();
                    if term.has_functor((*pc.add(1)).functor) {
                        let cells = term.untag(tag::COMPOUND);
                        if !(1..1 + count).all(|index| x.match_cell(m, cells.add(index), pc.add(1 + index))) {
                            fail!();
                        }
                    } else if term.is_var() {
                        let compound = x.make_compound(m, pc.add(1), count);
                        bind(m, term, compound);
                    } else {
                        fail!();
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
                    let (count, other) = ((*pc.add(2)).number, search.spare);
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
                    let quick = term.as_small_int().and_then(|value| function.on_ints(value)).and_then(Term::small_int);
                    x.set(r, attempt!(quick.map_or_else(|| apply(m, Some(Function::Unary(function)), &[term]), Ok)));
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
                    search.settle(m);
                    let live = pc.add(1 + (*pc.add(1)).distance);
                    x.save(live, m.open_choice(retry_branch, 1 + (*live).number, m.here()));
                    pc = pc.add(2);
                }
                Op::Mark => {
                    search.settle(m);
                    x.set(r, m.barrier());
                    pc = pc.add(1);
                }
                Op::Cut => {
                    search.commit(m);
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
                        search.settle(m);
                        x.push_frame(m, pc.add(1));
                        return m.wake();
                    }
                    pc = pc.add(2 + (*pc.add(1)).number);
                }
                Op::Builtin => {
                    search.settle(m);
                    let (builtin, callee, live) = ((*pc.add(1)).builtin, (*pc.add(2)).callee, pc.add(3 + count));
                    let other = search.spare;
                    (0..count).for_each(|index| other.set(index, x.read(pc.add(3 + index)).deref()));
                    m.context = callee.context;
                    let Implementation::Simple(builtin) = builtin.implementation else {
                        std::hint::unreachable_unchecked()
                    };
                    let builtin = match m.database.has_outdated_code() {
                        true => m.unless_overridden(builtin, callee.predicate),
                        false => builtin,
                    };
                    match builtin(m, other.first(count)) {
                        Ok(false) => fail!(),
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
                    search.settle(m);
                    let Callee { mut predicate, context } = (*pc.add(1)).callee;
                    let other = search.spare;
                    (0..count).for_each(|index| other.set(index, x.read(pc.add(2 + index))));
                    if instruction.op == Op::Call {
                        x.push_frame(m, pc.add(2 + count));
                    }
                    x = search.swap_banks();
                    if let Dispatch::Forward(target) = m.database.predicate(predicate).dispatch {
                        predicate = target;
                    }
                    if m.should_yield() || !matches!(m.database.predicate(predicate).dispatch, Dispatch::Interpret) {
                        Bank(m.arguments.as_mut_ptr()).fill(x.first(count));
                        return m.enter(predicate, context);
                    }
                    pc = search.call(m, predicate, count);
                }
                Op::Proceed => {
                    search.settle(m);
                    if m.should_yield() || !m.continues_at(resume) {
                        return m.proceed();
                    }
                    pc = x.restore(m.pop_frame_slice());
                }
                Op::Fail => fail!(),
                Op::Leave => return search.exit,
            }
        }
    }
}
