//! An index that finds, among many tuples of terms, the few that may unify with another.
//!
//! It serves wherever tabling asks that question: which table subsumes a call, which answers a more specific call
//! wants, and which calls a changed clause concerns.
//!
//! A tuple has two *lanes* for each argument: its principal functor, and a hash of its contents. A lane is empty where a
//! variable is in the way. Tuples that unify agree in every lane that both have filled. So the entries are grouped by the
//! lanes that they fill, and each group is hashed, on demand, by those that it shares with a query.

use std::hash::Hasher;
use std::ops::ControlFlow;

use ferrolog_term::{Heap, Term};
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use crate::forms::load_form;

/// The arguments that have lanes.
const ARGUMENTS: usize = u32::BITS as usize / 2;
/// The subterms of one argument that are hashed.
const SUBTERMS: usize = 1024;
/// A group of up to this many entries is not hashed.
const FEW: usize = 4;

/// About the cells that an entry takes.
pub(crate) const ENTRY_SIZE: usize = 6;

/// The lanes of a tuple.
#[derive(Default)]
pub(crate) struct Lanes {
    /// A bit for each that is filled.
    mask: u32,
    values: SmallVec<[u32; 8]>,
}

impl Lanes {
    pub(crate) fn of(arguments: impl Iterator<Item = Term>) -> Lanes {
        let mut lanes = Lanes::default();
        for (position, argument) in arguments.take(ARGUMENTS).map(Term::deref).enumerate() {
            if !argument.is_var() {
                lanes.fill(2 * position, argument.key());
            }
            let (mut hasher, mut budget) = (FxHasher::default(), SUBTERMS);
            if argument.is_compound() && hash_contents(argument, &mut hasher, &mut budget) != ControlFlow::Break(false)
            {
                lanes.fill(2 * position + 1, hasher.finish());
            }
        }
        lanes
    }

    /// The lanes of the `count` roots of a canonical form.
    pub(crate) fn of_form(heap: &mut Heap, form: &[Term], count: usize) -> Lanes {
        if !form[..count].iter().any(|root| root.is_pointer()) {
            return Lanes::of(form[..count].iter().copied());
        }
        let checkpoint = heap.checkpoint();
        let lanes = Lanes::of(load_form(heap, form, count).into_iter());
        heap.roll_back(checkpoint);
        lanes
    }

    fn fill(&mut self, lane: usize, key: u64) {
        self.mask |= 1 << lane;
        self.values.push(ferrolog_term::digest(&key));
    }
}

/// Hashes the first subterms of a compound, breadth first. It breaks with `false` at a variable, and with `true` when
/// the budget is spent, which is at the same place in any two terms that unify.
fn hash_contents(compound: Term, hasher: &mut FxHasher, budget: &mut usize) -> ControlFlow<bool> {
    let (mut queue, mut next) = (SmallVec::<[Term; 8]>::from_slice(&[compound]), 0);
    while let Some(&parent) = queue.get(next) {
        for part in parent.arguments() {
            if part.is_var() || *budget == 0 {
                return ControlFlow::Break(*budget == 0);
            }
            *budget -= 1;
            hasher.write_u64(part.key());
            if part.is_compound() {
                queue.push(part);
            }
        }
        next += 1;
    }
    ControlFlow::Continue(())
}

/// Hashes the values of the lanes in `wanted`, out of those in `mask`.
fn hash_lanes(mut mask: u32, values: &[u32], wanted: u32) -> u64 {
    let mut hasher = FxHasher::default();
    for &value in values {
        if 1 << mask.trailing_zeros() & wanted != 0 {
            hasher.write_u32(value);
        }
        mask &= mask - 1;
    }
    hasher.finish()
}

/// The first entries of a group, hashed by some of their lanes.
struct Lookup {
    mask: u32,
    chains: FxHashMap<u64, SmallVec<[u32; 4]>>,
    filed: usize,
}

/// The entries that fill the same lanes.
#[derive(Default)]
struct Group {
    mask: u32,
    entries: Vec<u32>,
    /// Their values, end to end.
    values: Vec<u32>,
    lookups: Vec<Lookup>,
}

impl Group {
    fn candidates(&mut self, query: &Lanes) -> &[u32] {
        let mask = self.mask & query.mask;
        if mask == 0 || self.entries.len() <= FEW {
            return &self.entries;
        }
        let at = self.lookups.iter().position(|lookup| lookup.mask == mask).unwrap_or_else(|| {
            self.lookups.push(Lookup { mask, chains: FxHashMap::default(), filed: 0 });
            self.lookups.len() - 1
        });
        let lookup = &mut self.lookups[at];
        let rows = self.values.chunks(self.mask.count_ones() as usize).zip(&self.entries).skip(lookup.filed);
        rows.for_each(|(row, &entry)| lookup.chains.entry(hash_lanes(self.mask, row, mask)).or_default().push(entry));
        lookup.filed = self.entries.len();
        lookup.chains.get(&hash_lanes(query.mask, &query.values, mask)).map_or(&[], |chain| chain)
    }
}

/// Tuples that are kept elsewhere, by position.
#[derive(Default)]
pub(crate) struct PatternIndex {
    groups: Vec<Group>,
    count: usize,
}

impl PatternIndex {
    /// How many it has, which is the position of the next.
    pub(crate) fn len(&self) -> usize {
        self.count
    }

    pub(crate) fn push(&mut self, lanes: &Lanes) {
        let at = self.groups.iter().position(|group| group.mask == lanes.mask).unwrap_or_else(|| {
            self.groups.push(Group { mask: lanes.mask, ..Group::default() });
            self.groups.len() - 1
        });
        self.groups[at].entries.push(self.count as u32);
        self.groups[at].values.extend_from_slice(&lanes.values);
        self.count += 1;
    }

    /// The positions of the tuples that may unify with `query`, in order.
    pub(crate) fn unifiable(&mut self, query: &Lanes) -> SmallVec<[u32; 8]> {
        self.search(query, |_| true)
    }

    /// The positions of the tuples that may subsume `query`, in order.
    pub(crate) fn more_general(&mut self, query: &Lanes) -> SmallVec<[u32; 8]> {
        self.search(query, |mask| mask & !query.mask == 0)
    }

    fn search(&mut self, query: &Lanes, is_wanted: impl Fn(u32) -> bool) -> SmallVec<[u32; 8]> {
        let mut found = SmallVec::new();
        for group in self.groups.iter_mut().filter(|group| is_wanted(group.mask)) {
            found.extend_from_slice(group.candidates(query));
        }
        if self.groups.len() > 1 {
            found.sort_unstable();
        }
        found
    }
}
