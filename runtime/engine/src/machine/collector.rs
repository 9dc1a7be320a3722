//! The garbage collector: when it runs, and what its roots are. [`Marks`] finds the live cells and moves them.
//!
//! Only the running query's part of the heap is collected. Older cells can point into it only if they were changed
//! since the query began, so the trail, with the cells changed by `nb_setarg/3`, names all such roots.
//!
//! A minor collection leaves out the query's old generation too. `generations.rs` in `ferrolog_term` argues why the
//! remembered set has every pointer out of that, and [`Pace`] chooses the kind. Whatever must know that something
//! is dead gets a major one: `garbage_collect/0`, a resource error, and the sweeps of atoms, blobs and erased rules.

use std::time::{Duration, Instant};

use ferrolog_term::{BoxHeader, Functor, Heap, Marks, OVERWRITTEN, Term, tag};
use rustc_hash::FxHashSet;

use super::choice::ChoicePoint;
use super::pacing::{Census, NURSERY, Pace, Scope};
use super::program_space::OldAtoms;
use super::sites::Sites;
use super::{Extension, Machine};

pub(super) struct Collector {
    heap_limit: usize,
    /// The erased rules that make a collection worth its cost.
    erased_limit: usize,
    /// The highest heap address that may be backed by memory.
    touched: usize,
    /// The cells below the running query's base that were made to point somewhere without a trail entry.
    links: FxHashSet<*mut Term>,
    pace: Pace,
    /// Whether to collect as often as is possible while keeping the total cost linear, for testing.
    stress: bool,
    demanded: bool,
    work: CollectorWork,
}

/// What the collections of one kind have done so far.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// How many there have been.
    pub count: usize,
    /// The bytes, atoms or clauses that they have freed.
    pub freed: usize,
    /// How long they have taken.
    pub time: Duration,
}

impl Tally {
    fn add(&mut self, started: Instant, freed: usize) {
        self.count += 1;
        self.freed = self.freed.saturating_add(freed);
        self.time += started.elapsed();
    }
}

/// What the collector has done so far, for `statistics/2`.
#[derive(Clone, Copy, Default)]
pub struct CollectorWork {
    /// The collections of the stacks, which free bytes.
    pub stacks: Tally,
    /// The sum of the bytes that each of those has left in use.
    pub bytes_left: usize,
    /// The sweeps of the atoms.
    pub atoms: Tally,
    /// The bytes of the atoms that those have freed.
    pub atom_bytes: usize,
    /// The sweeps of the erased rules.
    pub clauses: Tally,
}

impl Collector {
    pub(super) fn new(stress: bool) -> Collector {
        Collector {
            heap_limit: 0,
            erased_limit: 1024,
            touched: 0,
            links: FxHashSet::default(),
            pace: Pace::default(),
            stress,
            demanded: false,
            work: CollectorWork::default(),
        }
    }

    /// Goes on with the schedule of other stacks, and leaves the present one in its place.
    pub(super) fn exchange_schedule(&mut self, other: &mut StackSchedule) {
        std::mem::swap(&mut self.heap_limit, &mut other.heap_limit);
        std::mem::swap(&mut self.touched, &mut other.touched);
        std::mem::swap(&mut self.links, &mut other.links);
        std::mem::swap(&mut self.pace, &mut other.pace);
        std::mem::swap(&mut self.demanded, &mut other.demanded);
    }

    /// The heap top past which code returns to the driver.
    pub(super) fn poll_limit(&self) -> usize {
        if self.stress { 0 } else { self.heap_limit }
    }

    /// Notes that a cell which is older than the running query was made to point somewhere without a trail entry.
    pub(super) fn note_link(&mut self, cell: *mut Term) {
        self.links.insert(cell);
    }
}

/// What the collector knows of stacks that are not running.
#[derive(Default)]
pub(super) struct StackSchedule {
    heap_limit: usize,
    pub(super) touched: usize,
    links: FxHashSet<*mut Term>,
    pace: Pace,
    demanded: bool,
}

/// When the collections of a query are due.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    collections: usize,
    heap: usize,
    trail: *mut u64,
    choices: *mut ChoicePoint,
    atoms: usize,
    erased: usize,
    pace: Pace,
}

/// A trail entry, taken apart.
struct TrailEntry<'trail> {
    cell: *mut Term,
    old: Option<&'trail mut Term>,
}

impl Machine {
    /// Asks for a collection before the next goal.
    pub fn request_collection(&mut self) {
        self.collector.demanded = true;
        self.signals.request_service();
    }

    /// Whether a collection has been asked for, as it is after one that has found the memory exhausted.
    #[inline]
    pub(super) fn is_collection_demanded(&self) -> bool {
        self.collector.demanded
    }

    /// Asks for a collection if enough erased rules are waiting for one.
    pub(crate) fn note_erased_rule(&mut self) {
        if self.database.erased_count() > self.collector.erased_limit {
            self.request_collection();
        }
    }

    /// Notes the size of an erased clause. A bucket that an engine has pinned may keep it until the next sweep.
    #[inline]
    pub(crate) fn note_erased_bytes(&mut self, bytes: usize) {
        if self.contexts.have_been_used() {
            self.note_blob_growth(bytes);
        }
    }

    /// What the collector has done so far.
    pub fn collector_work(&self) -> CollectorWork {
        self.collector.work
    }

    /// The bytes in use on the heap, the trail and the choice stack.
    pub fn memory_in_use(&self) -> [usize; 3] {
        let trail = self.trail_mark().address() as usize - self.stacks().trail.start::<u8>() as usize;
        [self.heap_cells() * 8, trail, self.stacks().choices.end::<u8>() as usize - self.choice as usize]
    }

    pub(super) fn schedule_now(&self) -> Schedule {
        let Collector { heap_limit, erased_limit, pace, .. } = self.collector;
        Schedule {
            collections: self.collector.work.stacks.count,
            heap: heap_limit,
            trail: self.trail_limit,
            choices: self.choice_limit,
            atoms: self.atom_limit,
            erased: erased_limit,
            pace,
        }
    }

    /// Goes back to the schedule of an outer query. The collections of an inner one free none of its garbage, so they
    /// must not put its own off.
    #[inline]
    pub(super) fn resume_schedule(&mut self, outer: Schedule) {
        let collector = &mut self.collector;
        if collector.work.stacks.count != outer.collections {
            collector.pace = outer.pace;
            collector.heap_limit = collector.heap_limit.min(outer.heap);
            self.heap.trail_limit = self.heap.trail_limit.min(outer.trail);
            self.heap.atom_limit = self.heap.atom_limit.min(outer.atoms);
            collector.erased_limit = collector.erased_limit.min(outer.erased);
            collector.demanded |= self.database.erased_count() > collector.erased_limit;
            self.choice_limit = self.choice_limit.max(outer.choices);
            self.heap.signals.request_service();
        }
    }

    /// Collects if a limit has been passed, and returns the resource that is exhausted all the same, if one is.
    pub(super) fn collect_if_due(&mut self) -> Option<&'static str> {
        let has_new_atoms = self.heap.has_many_new_atoms();
        let is_demanded = std::mem::take(&mut self.collector.demanded) || has_new_atoms;
        let is_due = is_demanded
            || self.heap_top() as usize > self.collector.heap_limit
            || self.trail_mark().address() > self.heap.trail_limit
            || self.choice < self.choice_limit;
        if !is_due {
            return None;
        }
        self.measure_extensions();
        let is_half_full = self.memory_in_use().iter().sum::<usize>() > self.stack_room() / 2;
        self.collect(is_demanded || is_half_full || self.are_rules_due() || self.are_atoms_due());
        self.reclaim_atoms_and_clauses();
        self.set_limits();
        self.measure_extensions();
        // Close to the limit, collections would come so often that the program would seem to hang.
        let exhausted = self.memory_in_use().iter().sum::<usize>() > self.stack_room() / 8 * 7;
        self.collector.demanded = exhausted;
        let (room, least) =
            (self.program_space.limit.checked_sub(self.program_space_charged()), self.program_space.limit / 16);
        self.heap.atom_limit = self.heap.atom_limit.min(self.atoms.growth() + room.unwrap_or(0).max(least));
        if self.program_space.old_atoms == OldAtoms::Due {
            let is_roomy = room.is_some_and(|room| room > least);
            self.program_space.old_atoms = if is_roomy { OldAtoms::Unchecked } else { OldAtoms::Needed };
        }
        if exhausted { Some("memory") } else { (has_new_atoms && room.is_none()).then_some("program_space") }
    }

    fn are_atoms_due(&self) -> bool {
        self.heap.has_many_new_atoms() || self.program_space.old_atoms == OldAtoms::Due
    }

    fn are_rules_due(&self) -> bool {
        self.database.erased_count() > self.collector.erased_limit
    }

    /// Collects the running query's part of the stacks now, and nothing off them.
    pub(super) fn collect_stacks(&mut self) {
        self.collect(true);
        self.set_limits();
    }

    pub(super) fn set_limits(&mut self) {
        let live: usize = self.memory_in_use().iter().sum();
        let wanted = self.collector.pace.growth(live, self.collector.stress);
        // An inner query cannot collect this one's garbage, old or young, so half of the room is left for it.
        let room = self.memory_limit().saturating_sub(live + self.collector.pace.promoted);
        let growth = wanted.min((room / 2).max(self.memory_limit() / 16));
        // Without the ceiling, each error for exhausted memory that is caught would raise the limit further.
        let ceiling = self.stacks().heap.start::<u8>() as usize + self.memory_limit() / 8 * 9;
        self.collector.heap_limit = ceiling.min(self.heap_top() as usize + growth);
        self.heap.trail_limit = self.trail_mark().address().wrapping_byte_add(growth);
        self.choice_limit = self
            .choice
            .wrapping_byte_sub(growth)
            .max(self.stacks().choices.start::<ChoicePoint>().wrapping_byte_add(32 << 20));
        let keep = self.collector.heap_limit.max(self.heap_top() as usize) + 16 * NURSERY;
        if self.collector.touched > keep {
            // SAFETY: all of this lies above the heap top.
            unsafe { self.stacks().heap.release(keep, self.collector.touched) };
            self.collector.touched = keep;
        }
    }

    /// Collects the young cells, and the old ones too if that pays or `must_be_major` is set.
    fn collect(&mut self, must_be_major: bool) {
        let (started, before) = (Instant::now(), self.memory_in_use().iter().sum::<usize>());
        self.collector.touched = self.collector.touched.max(self.heap_top() as usize);
        let (bottom, generation) = (self.driver.base(), self.old_generation());
        let young = if generation.is_sound { generation.end.max(bottom) } else { bottom };
        let bytes = |from: *mut Term, to: *mut Term| to as usize - from as usize;
        let scope = match must_be_major {
            true => Scope::Major,
            false => {
                self.collector.pace.scope(bytes(bottom, young), bytes(young, self.heap_top()), self.collector.stress)
            }
        };
        let (marks, remembered) = self.collect_from(if scope == Scope::Minor { young } else { bottom });
        let ([heap, trail, choices], old_end) = (self.memory_in_use(), marks.destination(young));
        self.collector.pace.record(&Census {
            scope,
            old: bytes(bottom, old_end),
            old_freed: bytes(old_end, young),
            young: bytes(old_end, self.heap_top()),
            roots: trail + choices + remembered * size_of::<Term>(),
        });
        let (work, left) = (&mut self.collector.work, heap + trail + choices);
        work.stacks.add(started, before.saturating_sub(left));
        work.bytes_left = work.bytes_left.saturating_add(left);
    }

    /// Collects the cells from `base` up, which is the query's base or the end of its old generation. Returns their
    /// marks, and the number of remembered cells that it has looked at.
    fn collect_from(&mut self, base: *mut Term) -> (Marks, usize) {
        let bottom = self.driver.base();
        // SAFETY: this is the running query's part of the heap.
        let mut marks = unsafe { Marks::new(base, self.heap_top()) };
        let choices = self.query_choices();

        // An entry is of no use if backtracking would free its cell, or go on to restore an older value there.
        let (floor, mut overwritten, mut segment) = (self.floor(), FxHashSet::default(), std::ptr::null_mut());
        self.retain_trail(&choices, |heap, entry, choice| {
            if (bottom..base).contains(&entry.cell) {
                heap.remember(entry.cell);
            }
            if std::mem::replace(&mut segment, choice.trail_top) != choice.trail_top && !overwritten.is_empty() {
                overwritten = FxHashSet::default();
            }
            entry.cell < choice.heap_top.max(floor) && (entry.old.is_none() || overwritten.insert(entry.cell))
        });
        // Cells linked by an inner query, since closed, are ordinary ones now.
        self.collector.links.retain(|&cell| cell < bottom);
        let mut changed: Vec<*mut Term> = self.collector.links.iter().copied().collect();
        self.retain_trail(&choices, |_, entry, _| {
            if entry.cell < bottom {
                changed.push(entry.cell);
            }
            // A bound attributed variable's old value is its own address, which must not keep a lazy list alive.
            let is_elsewhere = |old: &Term| !(old.is_attributed() && old.cell() == entry.cell);
            if let Some(old) = entry.old.as_deref().copied().filter(is_elsewhere) {
                marks.mark(old);
            }
            true
        });
        changed.sort_unstable();
        changed.dedup();
        if cfg!(debug_assertions) {
            self.verify_remembered(bottom, base);
        }
        let remembered = self.sift_remembered(bottom, base, &mut changed);
        self.for_each_root(&choices, &changed, |root| marks.mark(*root));
        marks.sweep();
        if let Some(solver) = self.solver {
            (solver.mark)(self, &mut marks, self.collector.stress);
        }

        marks.count();
        if let Some(solver) = self.solver {
            (solver.relocate)(self, &marks);
        }
        self.for_each_root(&choices, &changed, |root| *root = marks.moved(*root));
        self.retain_trail(&choices, |heap, entry, _| {
            let survives = marks.survives(entry.cell);
            entry.cell = marks.destination(entry.cell);
            if survives && entry.cell >= bottom {
                heap.remember(entry.cell);
            }
            if let Some(old) = &mut entry.old {
                **old = marks.moved(**old);
            }
            survives
        });
        for &choice in &choices {
            // SAFETY: these choice points exist.
            unsafe { (*choice).heap_top = marks.destination((*choice).heap_top) };
        }
        // SAFETY: the roots, the trail and the choice points have been moved above, and the variables remembered.
        unsafe { self.compact(&marks) };
        if cfg!(debug_assertions) {
            self.verify(base, &choices, &changed);
        }
        (marks, remembered)
    }

    /// Adds the remembered cells from `bottom` to `base` that point higher to `changed`. From `bottom` up, only the
    /// unbound variables below `base` stay remembered. Returns the size that the set had.
    fn sift_remembered(&mut self, bottom: *mut Term, base: *mut Term, changed: &mut Vec<*mut Term>) -> usize {
        let mut count = 0;
        self.retain_remembered(|cell| {
            count += 1;
            if !(bottom..base).contains(&cell) {
                return cell < bottom;
            }
            // SAFETY: an old cell is initialised.
            let value = unsafe { *cell };
            if value.is_pointer() && value.cell() >= base {
                changed.push(cell);
            }
            value.bits() == cell as u64
        });
        count
    }

    /// Checks that each cell from `bottom` to `base` is remembered if it points higher or is an unbound variable.
    fn verify_remembered(&mut self, bottom: *mut Term, base: *mut Term) {
        let mut remembered = FxHashSet::default();
        self.retain_remembered(|cell| {
            remembered.insert(cell);
            true
        });
        let mut cell = bottom;
        while cell < base {
            // SAFETY: an old cell is initialised.
            let word = unsafe { *cell };
            let is_needed = word.is_pointer() && word.cell() >= base || word.bits() == cell as u64;
            assert!(!is_needed || remembered.contains(&cell), "the old cell {cell:?} is not remembered: {word:x?}");
            cell = cell.wrapping_add(1 + BoxHeader::of(word).map_or(0, BoxHeader::raw_words));
        }
    }

    /// Checks that the roots, and the cells that a collection has left from `base` up, point only to whole terms.
    fn verify(&mut self, base: *mut Term, choices: &[*mut ChoicePoint], changed: &[*mut Term]) {
        let start = self.stacks().heap.start::<Term>();
        // SAFETY: the cells below the heap top have been written, and nothing changes them while they are checked.
        let heap = unsafe { std::slice::from_raw_parts(start, self.heap_cells()) };
        let position = |cell: *mut Term| (cell as usize).wrapping_sub(start as usize) / 8;
        let check = |term: Term| {
            let is_whole = |cells: &[Term]| match (term.tag(), cells) {
                (tag::COMPOUND, [head, rest @ ..]) => {
                    head.bits() as u8 == tag::FUNCTOR && Functor::of_cell(*head).arity() <= rest.len()
                }
                (tag::BOX, [head, rest @ ..]) => BoxHeader::of(*head).is_some_and(|it| it.raw_words() <= rest.len()),
                (tag::REFERENCE, [head, ..]) | (tag::LIST | tag::ATTRIBUTED, [head, _, ..]) => {
                    !matches!(head.bits() as u8, tag::FUNCTOR | tag::BOX_HEADER | tag::SIGNAL)
                }
                _ => false,
            };
            assert!(
                !term.is_pointer() || heap.get(position(term.cell())..).is_some_and(is_whole),
                "the heap is damaged at {term:x?}"
            );
        };
        let mut index = position(base);
        while let Some(&word) = heap.get(index) {
            check(word);
            index += 1 + BoxHeader::of(word).map_or(0, BoxHeader::raw_words);
        }
        self.for_each_root(choices, &[], |root| check(*root));
        changed.iter().for_each(|&cell| check(heap[position(cell)]));
    }

    /// The running query's choice points, oldest first.
    fn query_choices(&self) -> Vec<*mut ChoicePoint> {
        let oldest = self.driver.choice();
        // SAFETY: the chain from the newest choice point passes through the query's own.
        let older = |&choice: &*mut ChoicePoint| (choice != oldest).then(|| unsafe { (*choice).previous });
        let mut choices: Vec<_> = std::iter::successors(Some(self.choice), older).collect();
        choices.reverse();
        choices
    }

    fn for_each_root(&mut self, choices: &[*mut ChoicePoint], changed: &[*mut Term], mut visit: impl FnMut(&mut Term)) {
        visit(&mut self.continuation);
        self.arguments[..self.argument_count].iter_mut().chain(self.globals.values_mut()).for_each(&mut visit);
        // SAFETY: the choice points exist, and the changed cells lie in the older, initialised part of the heap.
        unsafe {
            for &choice in choices {
                visit(&mut (*choice).continuation);
                ChoicePoint::saved(choice).iter_mut().for_each(&mut visit);
            }
            changed.iter().for_each(|&cell| visit(&mut *cell));
        }
    }

    /// Keeps the query's trail entries that `keep` accepts, oldest first, with the changes that it makes to them.
    /// It is also given the choice point that would undo the entry.
    fn retain_trail(
        &mut self,
        choices: &[*mut ChoicePoint],
        mut keep: impl FnMut(&mut Heap, &mut TrailEntry<'_>, &ChoicePoint) -> bool,
    ) {
        // SAFETY: each choice point's entries are whole and end where the next one's begin; `to` never passes `from`.
        unsafe {
            let mut to = (*choices[0]).trail_top;
            let mut entries = Vec::new();
            for (index, &choice) in choices.iter().enumerate() {
                let start = std::mem::replace(&mut (*choice).trail_top, to);
                let mut from = choices.get(index + 1).map_or(self.trail_mark().address(), |&next| (*next).trail_top);
                // Only an entry's last word tells its length, so they are found from the newest down.
                while from > start {
                    let last = *from.sub(1);
                    from = from.sub(1 + (last & OVERWRITTEN) as usize);
                    entries.push((last, Term::from_bits(*from)));
                }
                while let Some((last, mut old)) = entries.pop() {
                    let flag = last & OVERWRITTEN;
                    let mut entry =
                        TrailEntry { cell: (last - flag) as *mut Term, old: (flag != 0).then_some(&mut old) };
                    if keep(&mut self.heap, &mut entry, &*choice) {
                        let cell = entry.cell;
                        *to = old.bits();
                        *to.add(flag as usize) = cell as u64 | flag;
                        to = to.add(1 + flag as usize);
                    }
                }
            }
            self.truncate_trail(to);
        }
    }

    /// Frees unused atoms, blobs and erased rules, if there are enough to be worth a look at every word in use.
    fn reclaim_atoms_and_clauses(&mut self) {
        let atoms_due = self.are_atoms_due();
        if !(atoms_due || self.are_rules_due()) {
            return;
        }
        // SAFETY: the words of the stacks are read only as numbers.
        let [heap, trail, choices] = self.stack_extents().map(|extent| unsafe { &*extent });
        let (stacks, sites) = ([heap, trail, choices, &self.arguments[..self.argument_count]], Sites::words(self));
        let stopped = || self.contexts.stopped.values();
        let all: Vec<&[Term]> = stopped().flat_map(|context| context.words()).chain(stacks).chain([&*sites]).collect();
        let in_use: usize = all.iter().map(|stack| stack.len()).sum();
        let holds_code = self.extensions.iter().any(Extension::holds_code) || stopped().any(|it| it.holds_code());
        // The consumers of an incomplete table may be waiting inside erased rules.
        if self.driver.sees_all_roots() && !holds_code {
            let (started, before) = (Instant::now(), self.database.erased_count());
            self.database.free_erased(&all);
            self.collector.work.clauses.add(started, before - self.database.erased_count());
        }
        if self.driver.sees_all_roots() && self.contexts.have_been_used() {
            let choices = stopped().map(|context| context.words()[2]).chain([choices]);
            self.database.free_pinned_buckets(&choices.flatten().copied().filter(|word| word.is_small_int()).collect());
        }
        self.collector.erased_limit = 2 * self.database.erased_count() + 1024.max(in_use / 32);
        if atoms_due && self.driver.sees_all_roots() {
            let (started, bytes_before) = (Instant::now(), self.atoms.bytes());
            let mut marks = self.heap.atoms.start_marking();
            stacks.iter().for_each(|stack| marks.words(stack));
            self.globals.keys().for_each(|&key| marks.atom(key));
            self.database.keep_atoms(&mut marks);
            self.bags.keep_atoms(&mut marks);
            self.extensions.iter().for_each(|extension| extension.keep_atoms(&mut marks));
            self.savepoints.keep_atoms(&mut marks);
            let unwanted = self.engines.sweep(&mut self.contexts, &mut marks);
            self.program_space.reserved -= self.extensions.sweep_blobs(&marks);
            self.database.sweep_references(&marks);
            let freed = self.heap.atoms.sweep(&marks);
            self.collector.work.atoms.add(started, freed);
            self.collector.work.atom_bytes += bytes_before.saturating_sub(self.atoms.bytes());
            self.heap.atom_limit = NURSERY.max(marks.visited * 4);
            // Between queries no goal may run.
            if self.driver.running > 0 {
                self.schedule_destruction(unwanted);
            }
        } else if atoms_due {
            self.heap.atom_limit = 2 * self.atoms.growth();
        }
    }

    /// Changes the memory limit, as far as the one that the machine was made with allows.
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.heap.set_limit(bytes);
        self.request_collection();
    }
}
