//! Switching the machine between the stacks of its main program and those of its engines.
//!
//! A *context* is all that belongs with one set of stacks: the tops, the registers that point into them, the global
//! variables, and the extensions that each engine has its own of. Switching exchanges the machine's for another.
//!
//! Address space for stacks is too dear for thousands of engines, so they share a few *berths*. A context keeps its
//! berth for life. It stays there until another needs the berth, and only then are its words copied out. They come back
//! to the same addresses, so no pointer is ever adjusted. The main program has the first berth to itself.

use std::mem::swap;
use std::ptr::null_mut;

use ferrolog_term::{Atom, AtomMarks, Fallible, Stacks, Term, Tops};
use rustc_hash::FxHashMap;

use super::bags::Bags;
use super::choice::{ChoicePoint, NO_CLEANUP, spent};
use super::collector::StackSchedule;
use super::pacing::NURSERY;
use super::{Extension, Machine};

/// The most berths that a machine reserves for its engines.
const MAX_BERTHS: usize = 64;

/// The owner of a context: the number of an engine, or [`MAIN`].
pub(super) type Owner = u64;
pub(super) const MAIN: Owner = 0;

/// The state of stacks that are not running.
pub(super) struct Context {
    berth: usize,
    /// What has been charged for it, as of when it last stopped.
    bytes: usize,
    /// The used parts of the heap, the trail and the choice stack.
    extents: [*mut [Term]; 3],
    /// Their words, while another context has the berth.
    evicted: Option<[Box<[Term]>; 3]>,
    tops: Tops,
    memory_limit: usize,
    choice: *mut ChoicePoint,
    choice_limit: *mut ChoicePoint,
    cleanups: Vec<*mut ChoicePoint>,
    has_pending_cleanup: bool,
    continuation: Term,
    schedule: StackSchedule,
    bags: Bags,
    globals: FxHashMap<Atom, Term>,
    extensions: Vec<Box<dyn Extension>>,
}

impl Context {
    fn new(berth: usize, memory_limit: usize) -> Box<Context> {
        Box::new(Context {
            berth,
            bytes: 0,
            extents: [std::ptr::from_mut::<[Term]>(&mut []); 3],
            evicted: None,
            tops: Tops::default(),
            memory_limit,
            choice: null_mut(),
            choice_limit: null_mut(),
            cleanups: Vec::new(),
            has_pending_cleanup: false,
            continuation: Term::NIL,
            schedule: StackSchedule::default(),
            bags: Bags::default(),
            globals: FxHashMap::default(),
            extensions: Vec::new(),
        })
    }

    /// The words of its heap, its trail and its choice stack, to be read only as numbers.
    pub(super) fn words(&self) -> [&[Term]; 3] {
        match &self.evicted {
            Some(copies) => copies.each_ref().map(|copy| &**copy),
            // SAFETY: it has the berth, and nothing runs there.
            None => self.extents.map(|extent| unsafe { &*extent }),
        }
    }

    pub(super) fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.words().iter().for_each(|words| marks.words(words));
        self.globals.keys().for_each(|&key| marks.atom(key));
        self.bags.keep_atoms(marks);
        self.extensions.iter().for_each(|extension| extension.keep_atoms(marks));
    }

    /// Whether it holds continuations off its stacks.
    pub(super) fn holds_code(&self) -> bool {
        self.extensions.iter().any(|extension| extension.holds_code())
    }

    pub(super) fn has_cleanups(&self) -> bool {
        !self.cleanups.is_empty()
    }

    fn size(&self) -> usize {
        let own = self.extensions.iter().map(|it| (it.footprint(), it.stack_bytes()));
        let words = self.extents.iter().map(|extent| extent.len()).sum::<usize>() + self.bags.size();
        size_of::<Context>()
            + words * size_of::<Term>()
            + own.map(|(footprint, bytes)| footprint.program_space + footprint.table_space + bytes).sum::<usize>()
    }
}

struct Berth {
    /// None while the machine runs on them.
    stacks: Option<Stacks>,
    /// The context whose words are in them.
    resident: Option<Owner>,
    /// The bytes of all the contexts that belong here.
    load: usize,
}

/// The contexts of a machine.
pub(super) struct Contexts {
    /// The one that is running, its berth, and what has been charged for it.
    pub(super) running: Owner,
    berth: usize,
    charged: usize,
    berths: Vec<Berth>,
    /// All the others.
    pub(super) stopped: FxHashMap<Owner, Box<Context>>,
    /// What has been charged for those of the engines.
    pub(super) bytes: usize,
}

impl Default for Contexts {
    fn default() -> Contexts {
        let berths = vec![Berth { stacks: None, resident: Some(MAIN), load: 0 }];
        Contexts { running: MAIN, berth: 0, charged: 0, berths, stopped: FxHashMap::default(), bytes: 0 }
    }
}

impl Contexts {
    /// Whether any engine has run.
    pub(super) fn have_been_used(&self) -> bool {
        self.berths.len() > 1
    }

    /// Frees the context of an engine that is not running, if it has one.
    pub(super) fn free(&mut self, owner: Owner) {
        let Some(context) = self.stopped.remove(&owner) else { return };
        let berth = &mut self.berths[context.berth];
        berth.load -= context.bytes;
        self.bytes -= context.bytes;
        if berth.resident.take_if(|resident| *resident == owner).is_some()
            && let Some(Stacks { heap, trail, choices, .. }) = &berth.stacks
            && context.schedule.touched > heap.start::<u8>() as usize + 2 * NURSERY
        {
            // SAFETY: no context has its words there.
            [heap, trail, choices].into_iter().for_each(|region| unsafe { region.release(0, usize::MAX) });
        }
    }
}

impl Machine {
    /// Switches to a new context, with empty stacks.
    pub(super) fn start_context(&mut self, owner: Owner, memory_limit: usize) -> Fallible<()> {
        let berth = self.choose_berth()?;
        self.contexts.stopped.insert(owner, Context::new(berth, memory_limit));
        self.switch_context(owner);
        // SAFETY: the context has no terms yet.
        unsafe { self.heap.empty() };
        self.choice = self.stacks().choices.end();
        self.push_choice(spent, []);
        self.set_limits();
        Ok(())
    }

    /// An empty berth, or else the one with the least in it.
    fn choose_berth(&mut self) -> Fallible<usize> {
        let Contexts { berths, berth: running, .. } = &mut self.contexts;
        let load = |index: usize| berths[index].load + usize::from(index == *running);
        let lightest = (1..berths.len()).min_by_key(|&index| load(index));
        if lightest.is_none_or(|index| load(index) > 0)
            && berths.len() <= MAX_BERTHS
            && let Ok(stacks) = self.heap.reserve_stacks()
        {
            berths.push(Berth { stacks: Some(stacks), resident: None, load: 0 });
            return Ok(berths.len() - 1);
        }
        lightest.ok_or_else(|| self.resource_error("memory"))
    }

    /// Stops the running context, and goes on with that of `owner`. No argument register is kept.
    pub(super) fn switch_context(&mut self, owner: Owner) {
        let mut context = self.contexts.stopped.remove(&owner).expect("only a stopped context is switched to");
        let (extents, evicted) =
            (std::mem::replace(&mut context.extents, self.stack_extents()), context.evicted.take());
        self.exchange_registers(&mut context);
        let previous = std::mem::replace(&mut self.contexts.running, owner);
        if previous == MAIN {
            self.main_choice = context.choice;
        } else {
            self.charge(&mut context);
        }
        if owner == MAIN {
            self.main_choice = null_mut();
        }
        let Contexts { berths, berth, stopped, .. } = &mut self.contexts;
        stopped.insert(previous, context);
        if let Some(resident) = berths[*berth].resident.replace(owner).filter(|&resident| resident != owner) {
            let other = stopped.get_mut(&resident).expect("a context leaves its berth when it is freed");
            other.evicted = Some(other.words().map(Box::from));
        }
        for (extent, words) in extents.into_iter().zip(evicted.into_iter().flatten()) {
            // SAFETY: the words were copied from there, and what has been there since has been copied out.
            unsafe { (*extent).copy_from_slice(&words) };
        }
        // The limit that code polls is an address in the other heap.
        self.signals.request_service();
    }

    fn exchange_registers(&mut self, context: &mut Context) {
        let (limit, contexts) = (self.heap.memory_limit(), &mut self.contexts);
        // SAFETY: the stacks and the tops are those of one context, whose words the caller puts in place.
        unsafe {
            if let Some(stacks) = contexts.berths[context.berth].stacks.take() {
                contexts.berths[contexts.berth].stacks = Some(self.heap.replace_stacks(stacks));
            }
            self.heap.exchange_tops(&mut context.tops);
        }
        self.heap.set_limit(std::mem::replace(&mut context.memory_limit, limit));
        swap(&mut contexts.berth, &mut context.berth);
        swap(&mut contexts.charged, &mut context.bytes);
        swap(&mut self.choice, &mut context.choice);
        swap(&mut self.choice_limit, &mut context.choice_limit);
        swap(&mut self.cleanups, &mut context.cleanups);
        swap(&mut self.driver.has_pending_cleanup, &mut context.has_pending_cleanup);
        swap(&mut self.continuation, &mut context.continuation);
        swap(&mut self.bags, &mut context.bags);
        swap(&mut self.globals, &mut context.globals);
        self.collector.exchange_schedule(&mut context.schedule);
        self.extensions.exchange_private(&mut context.extensions);
        self.newest_cleanup = self.cleanups.last().copied().unwrap_or(NO_CLEANUP);
        self.argument_count = 0;
    }

    /// Counts the size of an engine's context that has just stopped as program space.
    fn charge(&mut self, context: &mut Context) {
        let size = context.size();
        let before = std::mem::replace(&mut context.bytes, size);
        let Contexts { berths, bytes, .. } = &mut self.contexts;
        for total in [&mut berths[context.berth].load, bytes] {
            *total = *total - before + size;
        }
        self.note_blob_growth(size.saturating_sub(before));
    }

    /// The used parts of the heap, the trail and the choice stack.
    pub(super) fn stack_extents(&self) -> [*mut [Term]; 3] {
        let between = |start: *mut Term, end: *mut Term| {
            std::ptr::slice_from_raw_parts_mut(start, (end as usize - start as usize) / size_of::<Term>())
        };
        [
            between(self.stacks().heap.start(), self.heap_top()),
            between(self.stacks().trail.start(), self.trail_mark().address().cast()),
            between(self.choice.cast(), self.stacks().choices.end()),
        ]
    }
}
