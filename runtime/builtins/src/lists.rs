//! The length of a list, and membership.

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::{Fallible, Solved, Stop, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("length(?,-)", length).pure(),
    Builtin::control("$$lengths(?,+,-)", lengths).pure(),
    Builtin::det("$skip_list(-,@,?)", skip_list).pure(),
    Builtin::semidet("memberchk(?,+)", memberchk).pure(),
];

fn length(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (list, wanted, end) = (arguments[0], arguments[1], arguments[0].list_end());
    if !wanted.is_var() && m.expect_integer(wanted)? < 0 {
        return Err(m.domain_error("not_less_than_zero", wanted));
    }
    if end.tail == Term::NIL {
        Ok(m.unify_in_line(wanted, Term::count(end.length)))
    } else if !end.tail.is_var() {
        Err(m.type_error("list", list))
    } else if wanted == end.tail {
        Ok(false)
    } else if wanted.is_var() {
        Err(Stop::Call(m.structure(names::LENGTHS, [end.tail, Term::count(end.length), wanted])))
    } else {
        let Some(missing) = m.expect_count(wanted)?.checked_sub(end.length) else { return Ok(false) };
        m.ensure_room(missing.saturating_mul(2))?;
        let rest = m.list_of_variables(missing);
        Ok(m.unify(end.tail, rest))
    }
}

/// Closes `tail`, which follows `known` elements. On backtracking it adds an element and goes on from the new tail, so
/// each solution takes constant time.
fn lengths(m: &mut Machine) -> Next {
    fn retry(m: &mut Machine) -> Next {
        let [tail, known, length] = m.restore();
        let (element, rest) = (m.new_var(), m.new_var());
        let longer = m.cons(element, rest);
        if !m.unify(tail, longer) {
            return m.fail();
        }
        // Goals that wait on the tail run in the driver, before the next choice point is pushed.
        m.jump(lengths, &[rest, Term::int(known.deref().int_value() + 1), length])
    }
    let saved @ [tail, known, length] = m.arguments();
    m.push_choice(retry, saved);
    let unified = m.unify(tail, Term::NIL) && m.unify(length, known);
    m.proceed_if(unified)
}

fn skip_list(m: &mut Machine, arguments: &[Term]) -> Solved {
    let end = arguments[1].list_end();
    Ok(m.unify(arguments[0], Term::count(end.length)) && m.unify(arguments[2], end.tail))
}

/// A long list is polled once for so many elements, each of which may be a large term.
pub(crate) const POLL_INTERVAL: usize = 64;

/// Polls if a loop has come to the end of an interval.
#[inline(always)]
pub(crate) fn poll_at(m: &mut Machine, position: usize) -> Fallible<()> {
    if position % POLL_INTERVAL == POLL_INTERVAL - 1 { m.poll() } else { Ok(()) }
}

/// Whether two dereferenced terms are worth trying to unify, by their roots and their first arguments.
#[inline(always)]
fn may_unify(a: Term, b: Term) -> bool {
    let have_like_roots = |a: Term, b: Term| match (a.as_compound(), b.as_compound()) {
        (Some(a), Some(b)) => a.functor() == b.functor(),
        _ if a == b || a.is_var() || b.is_var() => true,
        _ => match (a.box_words(), b.box_words()) {
            ([a, .., x], [b, .., y]) => a == b && x == y,
            (a, b) => a.len() == 1 && b.len() == 1,
        },
    };
    have_like_roots(a, b) && a.arguments().next().zip(b.arguments().next()).is_none_or(|(a, b)| have_like_roots(a, b))
}

fn memberchk(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (wanted, list) = (arguments[0], arguments[1]);
    let mut rest = list;
    let (is_constant, mut tried) = (!wanted.is_pointer(), 0);
    // A list longer than the heap is cyclic.
    for _ in 0..m.heap_cells() {
        let Some([item, next]) = rest.as_cons() else { break };
        if is_constant && item.is_atomic() && item != wanted && next.is_cons() {
            rest = next;
            continue;
        }
        let item = item.deref();
        if item == wanted {
            return Ok(true);
        }
        if may_unify(wanted, item) {
            let checkpoint = m.checkpoint();
            let unified = m.unify_checked(wanted, item).inspect_err(|_| m.commit(checkpoint))?;
            let woke = m.has_pending();
            if unified && !woke {
                m.commit(checkpoint);
                return Ok(true);
            }
            m.roll_back(checkpoint);
            if unified {
                // The woken goals may refuse this element.
                let member = m.structure(names::MEMBER, [wanted, rest]);
                return Err(Stop::Call(m.structure(names::ONCE, [member])));
            }
        }
        poll_at(m, tried)?;
        (rest, tried) = (next.deref(), tried + 1);
    }
    if rest.is_attributed() {
        // The woken goals may bind the rest of the list.
        let member = m.term("member", &[wanted, rest]);
        let member = m.qualified(ModuleId::SYSTEM, member);
        return Err(Stop::Call(m.structure(names::ONCE, [member])));
    }
    if rest.is_var() {
        let more = m.new_var();
        let cell = m.cons(wanted, more);
        return Ok(m.unify(rest, cell));
    }
    if rest == Term::NIL { Ok(false) } else { Err(m.type_error("list", rest)) }
}
