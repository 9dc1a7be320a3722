//! The length of a list, membership, and sorting.

use std::cmp::Ordering;

use ferrolog_engine::database::ModuleId;
use ferrolog_engine::{Builtin, Machine, Next};
use ferrolog_term::{Fallible, Solved, Stop, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::semidet("length(?,-)", length).pure(),
    Builtin::control("$$lengths(?,+,-)", lengths).pure(),
    Builtin::det("$skip_list(-,@,?)", skip_list).pure(),
    Builtin::semidet("memberchk(?,+)", memberchk).pure(),
    Builtin::det("sort(+,?)", |m, a| sort(m, a[0], a[1], Order::UNIQUE, |_, item| Ok(item))).pure(),
    Builtin::det("msort(+,?)", |m, a| sort(m, a[0], a[1], Order::ASCENDING, |_, item| Ok(item))).pure(),
    Builtin::det("keysort(+,?)", keysort).pure(),
    Builtin::det("sort(+,+,+,?)", sort_on_key).pure(),
];

fn length(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (list, wanted, end) = (arguments[0], arguments[1], arguments[0].list_end());
    if !wanted.is_var() && m.expect_integer(wanted)? < 0 {
        return Err(m.domain_error("not_less_than_zero", wanted));
    }
    if end.tail == Term::NIL {
        Ok(m.unify(wanted, Term::count(end.length)))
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
const POLL_INTERVAL: usize = 64;

/// Polls if a loop has come to the end of an interval.
#[inline(always)]
fn poll_at(m: &mut Machine, position: usize) -> Fallible<()> {
    if position % POLL_INTERVAL == POLL_INTERVAL - 1 { m.poll() } else { Ok(()) }
}

fn memberchk(m: &mut Machine, arguments: &[Term]) -> Solved {
    let (wanted, list) = (arguments[0], arguments[1]);
    let (mut rest, key) = (list, wanted.key());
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
        if wanted.is_var() || item.is_var() || item.is_pointer() && item.key() == key {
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

/// How to sort. Elements with equal keys keep their order, so `unique` keeps the first of them.
#[derive(Clone, Copy)]
pub(crate) struct Order {
    descending: bool,
    unique: bool,
}

impl Order {
    pub(crate) const ASCENDING: Order = Order { descending: false, unique: false };
    pub(crate) const UNIQUE: Order = Order { descending: false, unique: true };
}

/// An element, with the dereferenced term that it is sorted by.
#[derive(Clone, Copy)]
pub(crate) struct Keyed {
    pub(crate) key: Term,
    pub(crate) item: Term,
}

fn sort(
    m: &mut Machine,
    list: Term,
    result: Term,
    order: Order,
    mut key: impl FnMut(&mut Machine, Term) -> Fallible<Term>,
) -> Solved {
    let items = match list.list_prefix() {
        // A cyclic list has few different elements, and they all come before it is found to be cyclic.
        (items, tail) if tail.is_cons() && order.unique => items,
        _ => m.expect_list(list)?,
    };
    let mut entries = Vec::with_capacity(items.len());
    for item in items {
        entries.push(Keyed { key: key(m, item)?, item });
    }
    if m.syntax.iso {
        m.expect_partial_list(result)?;
    }
    let sorted = sorted(m, entries, order)?;
    Ok(m.unify(result, sorted))
}

/// The list of the elements in order.
pub(crate) fn sorted(m: &mut Machine, mut entries: Vec<Keyed>, order: Order) -> Fallible<Term> {
    arrange(m, &mut entries, order)?;
    m.ensure_room(2 * entries.len())?;
    Ok(m.list(entries.iter().map(|entry| entry.item)))
}

/// Sorts by the standard order of the keys.
pub(crate) fn arrange(m: &mut Machine, entries: &mut Vec<Keyed>, order: Order) -> Fallible<()> {
    if entries.iter().all(|entry| entry.key.is_small_int()) {
        let flip = -i64::from(order.descending);
        entries.sort_by_key(|entry| entry.key.int_value() ^ flip);
        if order.unique {
            entries.dedup_by_key(|entry| entry.key);
        }
        return Ok(());
    }
    let swapped = if order.descending { Ordering::Less } else { Ordering::Greater };
    merge_sort(m, entries, &mut Vec::new(), swapped)?;
    if order.unique {
        let mut kept = 1;
        for position in 1..entries.len() {
            poll_at(m, position)?;
            if !m.identical(entries[kept - 1].key, entries[position].key) {
                entries[kept] = entries[position];
                kept += 1;
            }
        }
        entries.truncate(kept);
    }
    Ok(())
}

/// A stable sort that is linear on sorted input. The standard library's may panic when the order is not total, which
/// that of cyclic terms is not. Two keys are misplaced if the earlier compares with the later as `swapped`.
fn merge_sort(m: &mut Machine, entries: &mut [Keyed], spare: &mut Vec<Keyed>, swapped: Ordering) -> Fallible<()> {
    let middle = entries.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    merge_sort(m, &mut entries[..middle], spare, swapped)?;
    merge_sort(m, &mut entries[middle..], spare, swapped)?;
    if entries.len() >= POLL_INTERVAL {
        m.poll()?;
    }
    if middle >= 8 && m.compare(entries[middle - 1].key, entries[middle].key) != swapped {
        return Ok(());
    }
    spare.clear();
    spare.extend_from_slice(&entries[..middle]);
    let mut right = middle;
    for (left, &entry) in spare.iter().enumerate() {
        while right < entries.len() && m.compare(entry.key, entries[right].key) == swapped {
            entries[left + right - middle] = entries[right];
            poll_at(m, right)?;
            right += 1;
        }
        entries[left + right - middle] = entry;
        poll_at(m, left)?;
    }
    Ok(())
}

fn keysort(m: &mut Machine, arguments: &[Term]) -> Solved {
    let key = |m: &mut Machine, pair: Term| match pair.as_struct(names::MINUS) {
        Some([key, _]) => Ok(key.deref()),
        None => Err(m.type_error("pair", pair)),
    };
    if m.syntax.iso {
        arguments[1].list_prefix().0.filter(|item| !item.is_var()).try_for_each(|item| key(m, item).map(drop))?;
    }
    sort(m, arguments[0], arguments[1], Order::ASCENDING, key)
}

/// `sort/4`. The key is 0 for the whole element, the position of an argument or a dict's key, or a list of these.
fn sort_on_key(m: &mut Machine, arguments: &[Term]) -> Solved {
    let path: Vec<Term> = match arguments[0] {
        key if key == Term::int(0) => Vec::new(),
        key if key.is_cons() => m.expect_list(key)?.collect(),
        key if key.is_compound() => return Err(m.type_error("sort_key", key)),
        key => vec![key],
    };
    for &position in path.iter().filter(|position| !position.is_atom()) {
        if m.expect_integer(position)? < 1 {
            return Err(m.domain_error("not_less_than_one", position));
        }
    }
    let order = match m.expect_atom(arguments[1])? {
        names::BEFORE | names::LESS => Order::UNIQUE,
        names::NOT_AFTER | names::AT_MOST => Order::ASCENDING,
        names::AFTER | names::GREATER => Order { descending: true, unique: true },
        names::NOT_BEFORE | names::AT_LEAST => Order { descending: true, unique: false },
        _ => return Err(m.domain_error("order", arguments[1])),
    };
    sort(m, arguments[2], arguments[3], order, |m, item| {
        path.iter().try_fold(item, |term, &position| {
            if position.is_atom() || term.as_dict().is_some() {
                return m.expect_dict_value(term, position);
            }
            m.expect_compound(term)?;
            term.argument_at(position).ok_or_else(|| m.error("existence_error", &["argument"], &[position, term]))
        })
    })
}
