//! Sorting by the standard order.
//!
//! Comparing two terms follows pointers, and mostly finds that they begin alike. So a long list is sorted a *column* at
//! a time: the subterms at one place in all the keys are abbreviated to words, and those are sorted. Keys whose subterms
//! there have the same root go on to the next place, depth first and left to right, as a comparison would. Only what
//! that leaves undecided is compared as terms.

use std::cmp::Ordering;

use ferrolog_engine::{Builtin, Machine};
use ferrolog_term::{Fallible, Solved, Term, names};
use smallvec::SmallVec;

use crate::lists::{POLL_INTERVAL, poll_at};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("sort(+,?)", |m, a| sort(m, a[0], a[1], Order::UNIQUE, |_, item| Ok(item))).pure(),
    Builtin::det("msort(+,?)", |m, a| sort(m, a[0], a[1], Order::ASCENDING, |_, item| Ok(item))).pure(),
    Builtin::det("keysort(+,?)", keysort).pure(),
    Builtin::det("sort(+,+,+,?)", sort_on_key).pure(),
];

/// Up to so many elements are sorted by insertion.
const FEW: usize = 6;
/// Fewer elements are not sorted by columns.
const MANY: usize = 24;
/// Nor are more columns looked at, since a cyclic key has no last one.
const MOST_COLUMNS: usize = 12;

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

/// The elements of a list that is being sorted.
pub(crate) type Entries = SmallVec<[Keyed; 16]>;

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
    let mut entries = Entries::with_capacity(items.len());
    for item in items {
        entries.push(Keyed { key: key(m, item)?, item });
    }
    if m.syntax.iso {
        m.expect_partial_list(result)?;
    }
    let sorted = sorted(m, &mut entries, order)?;
    Ok(m.unify_in_line(result, sorted))
}

/// The list of the elements in order.
pub(crate) fn sorted(m: &mut Machine, entries: &mut Entries, order: Order) -> Fallible<Term> {
    arrange(m, entries, order)?;
    m.ensure_room(2 * entries.len())?;
    Ok(m.list_of(entries, Term::NIL, |_, entry| entry.item))
}

/// Sorts by the standard order of the keys.
pub(crate) fn arrange(m: &mut Machine, entries: &mut Entries, order: Order) -> Fallible<()> {
    if entries.iter().all(|entry| entry.key.is_small_int()) {
        let flip = -i64::from(order.descending);
        entries.sort_by_key(|entry| entry.key.int_value() ^ flip);
        if order.unique {
            entries.dedup_by_key(|entry| entry.key);
        }
        return Ok(());
    }
    let swapped = if order.descending { Ordering::Less } else { Ordering::Greater };
    Sorter { m, swapped, spare: Entries::new() }.sort(entries, &Place::new(), MOST_COLUMNS)?;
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

/// A place in a term: the position of the argument to take at each step from the root.
type Place = SmallVec<[u32; MOST_COLUMNS]>;

fn subterm(term: Term, place: &[u32]) -> Term {
    place.iter().fold(term, |term, &position| term.argument_cells()[position as usize].deref())
}

/// The place of a term that a comparison looks at after `place`, if there is one.
fn next_place(term: Term, place: &[u32]) -> Option<Place> {
    let (mut next, mut position) = (Place::from_slice(place), 0);
    while position as usize == subterm(term, &next).argument_cells().len() {
        position = next.pop()? + 1;
    }
    next.push(position);
    Some(next)
}

/// Whether two dereferenced terms are the same but for their arguments.
fn have_same_root(a: Term, b: Term) -> bool {
    match (a.as_compound(), b.as_compound()) {
        (Some(a), Some(b)) => a.functor() == b.functor(),
        _ => a == b || !a.box_words().is_empty() && a.box_words() == b.box_words(),
    }
}

/// A stable sort in progress.
struct Sorter<'a> {
    m: &'a mut Machine,
    /// Two keys are misplaced if the earlier compares with the later like this.
    swapped: Ordering,
    spare: Entries,
}

impl Sorter<'_> {
    /// Sorts entries whose keys are the same up to `place`, by no more than so many `columns`.
    fn sort(&mut self, entries: &mut [Keyed], place: &[u32], columns: usize) -> Fallible<()> {
        if entries.len() < MANY || columns == 0 {
            return self.merge_sort(entries);
        }
        self.m.poll()?;
        let first = subterm(entries[0].key, place);
        if entries.iter().all(|entry| have_same_root(subterm(entry.key, place), first)) {
            return next_place(entries[0].key, place).map_or(Ok(()), |next| self.sort(entries, &next, columns - 1));
        }
        let flip = if self.swapped == Ordering::Less { u64::MAX } else { 0 };
        let mut column = Vec::with_capacity(entries.len());
        for (position, entry) in entries.iter().enumerate() {
            let Some(word) = self.m.abbreviation(subterm(entry.key, place)) else { return self.merge_sort(entries) };
            column.push((word ^ flip, position));
        }
        column.sort_by_key(|&(word, _)| word);
        self.spare.clear();
        self.spare.extend_from_slice(entries);
        entries.iter_mut().zip(&column).for_each(|(entry, &(_, position))| *entry = self.spare[position]);
        if column[0].0 == column[column.len() - 1].0 {
            return self.merge_sort(entries);
        }
        let mut start = 0;
        for run in column.chunk_by(|a, b| a.0 == b.0) {
            self.sort(&mut entries[start..start + run.len()], place, columns)?;
            poll_at(self.m, start)?;
            start += run.len();
        }
        Ok(())
    }

    #[inline(always)]
    fn are_misplaced(&self, earlier: Keyed, later: Keyed) -> bool {
        self.m.compare(earlier.key, later.key) == self.swapped
    }

    /// Linear on sorted input. The standard library's sort may panic when the order is not total, which that of cyclic
    /// terms is not.
    fn merge_sort(&mut self, entries: &mut [Keyed]) -> Fallible<()> {
        if entries.len() <= FEW {
            self.insertion_sort(entries);
            return Ok(());
        }
        let middle = entries.len() / 2;
        self.merge_sort(&mut entries[..middle])?;
        self.merge_sort(&mut entries[middle..])?;
        if entries.len() >= POLL_INTERVAL {
            self.m.poll()?;
        }
        if middle >= 8 && !self.are_misplaced(entries[middle - 1], entries[middle]) {
            return Ok(());
        }
        self.spare.clear();
        self.spare.extend_from_slice(&entries[..middle]);
        let mut right = middle;
        for (left, &entry) in self.spare.iter().enumerate() {
            while right < entries.len() && self.are_misplaced(entry, entries[right]) {
                entries[left + right - middle] = entries[right];
                poll_at(self.m, right)?;
                right += 1;
            }
            entries[left + right - middle] = entry;
            poll_at(self.m, left)?;
        }
        Ok(())
    }

    fn insertion_sort(&self, entries: &mut [Keyed]) {
        for mut position in 1..entries.len() {
            let entry = entries[position];
            while position > 0 && self.are_misplaced(entries[position - 1], entry) {
                entries[position] = entries[position - 1];
                position -= 1;
            }
            entries[position] = entry;
        }
    }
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
