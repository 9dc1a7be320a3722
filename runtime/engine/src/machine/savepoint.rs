//! Savepoints: states of the whole machine that a host can go back to, between queries.
//!
//! What is small is copied when the savepoint is set. The database and each extension keep what they had
//! before their first change, so going back costs about as much as the changes did. What has been written or read stays
//! so. Random numbers go on, from where they were before any new seed.

use ferrolog_number::Random;
use ferrolog_reader::{Operators, Syntax};
use ferrolog_term::{AtomMarks, Stored, Term, names};

use super::{Extension, Machine, SavepointEvent};
use crate::database::undo_journal;
use crate::flags::Flags;

struct Savepoint {
    operators: Operators,
    flags: Flags,
    syntax: Syntax,
    arithmetic: ferrolog_number::Flags,
    /// The list of `Name-Value` for each global variable, if there are any.
    globals: Option<Stored>,
    memory_limit: usize,
    /// The limit of the program space, and the bytes that were reserved in it.
    program_space: [usize; 2],
    /// The bytes that the database and the atoms took.
    name_bytes: usize,
    /// The generator that the first new seed has replaced.
    random: Option<Random>,
    /// The old state of each extension that has been used since, by its position.
    extensions: Vec<(usize, Box<dyn Extension>)>,
    /// A bit for each extension that is there, or needs no saving.
    seen: u64,
    /// Whether a host's requests go back to it.
    is_for_requests: bool,
    /// The epoch of Prolog's engines that began with it.
    epoch: u64,
}

/// The savepoints of a machine.
#[derive(Default)]
pub(super) struct Savepoints {
    /// The newest is last.
    stack: Vec<Savepoint>,
    /// A bit for each extension that the newest has yet to see.
    awaited: u64,
    /// Whether a global variable may have changed since the newest.
    pub(super) has_changed_globals: bool,
}

impl Savepoints {
    #[inline(always)]
    pub(super) fn awaits_extension(&self, index: usize) -> bool {
        self.awaited >> index & 1 == 1
    }

    /// The epoch in which the running request began, if one is running.
    pub(super) fn request_epoch(&self) -> Option<u64> {
        self.stack.iter().rfind(|savepoint| savepoint.is_for_requests).map(|savepoint| savepoint.epoch)
    }

    pub(super) fn keep_atoms(&self, marks: &mut AtomMarks) {
        for savepoint in &self.stack {
            savepoint.globals.iter().for_each(|globals| marks.stored(globals));
            savepoint.extensions.iter().for_each(|(_, extension)| extension.keep_atoms(marks));
        }
    }
}

impl Machine {
    /// Sets a savepoint. No query may be open, nor when it is restored or released.
    pub fn set_savepoint(&mut self) {
        assert!(self.driver.is_idle());
        let savepoint = Savepoint {
            operators: self.operators.clone(),
            flags: self.flags.clone(),
            syntax: self.syntax,
            arithmetic: self.arithmetic.flags,
            globals: self.store_globals(),
            memory_limit: self.memory_limit(),
            program_space: [self.program_space.limit, self.program_space.reserved],
            name_bytes: self.name_bytes(),
            random: None,
            extensions: Vec::new(),
            seen: 0,
            is_for_requests: false,
            epoch: self.engines.next_epoch(),
        };
        self.savepoints.stack.push(savepoint);
        (self.savepoints.awaited, self.savepoints.has_changed_globals) = (u64::MAX, false);
        self.database.open_journal();
        // Only going back can fail.
        let _ = self.extensions.on_savepoint(SavepointEvent::Set);
    }

    /// Sets a savepoint for requests that must not see or disturb each other. Each starts with no tables, as
    /// those that one abolishes cannot be brought back.
    pub fn set_request_savepoint(&mut self) {
        (self.hooks.tabling.abolish_all)(self);
        self.set_savepoint();
        self.savepoints.stack.last_mut().expect("it has just been set").is_for_requests = true;
    }

    /// Whether the savepoint of [`Machine::set_request_savepoint`] stands.
    pub fn serves_requests(&self) -> bool {
        self.savepoints.stack.iter().any(|savepoint| savepoint.is_for_requests)
    }

    /// Restarts the random numbers, until the machine goes back to a savepoint.
    pub fn seed_random(&mut self, seed: u64) {
        let old = std::mem::replace(&mut self.heap.arithmetic.random, Random::new(seed));
        if let Some(savepoint) = self.savepoints.stack.last_mut() {
            savepoint.random.get_or_insert(old);
        }
    }

    /// Takes back the seeds that have been set since the newest savepoint.
    #[inline]
    pub fn undo_seeding(&mut self) {
        if let Some(random) = self.savepoints.stack.last_mut().and_then(|savepoint| savepoint.random.take()) {
            self.heap.arithmetic.random = random;
        }
    }

    /// Removes the newest savepoint, and keeps what has changed since.
    pub fn release_savepoint(&mut self) {
        assert!(self.driver.is_idle());
        let inner = self.savepoints.stack.pop().expect("a savepoint is set");
        self.savepoints.awaited = self.savepoints.stack.last_mut().map_or(0, |outer| {
            outer.extensions.extend(inner.extensions.into_iter().filter(|(index, _)| outer.seen >> index & 1 == 0));
            outer.seen |= inner.seen;
            outer.random = outer.random.take().or(inner.random);
            !outer.seen
        });
        self.savepoints.has_changed_globals = true;
        self.database.close_journal();
        // Only going back can fail.
        let _ = self.extensions.on_savepoint(SavepointEvent::Release);
    }

    /// Goes back to the newest savepoint, which stays, and frees the memory that has been taken since. The caller may
    /// hold no term, atom or predicate. The error is that of closing a stream which has been opened since.
    #[inline]
    pub fn restore_savepoint(&mut self) -> std::io::Result<()> {
        assert!(self.driver.is_idle());
        undo_journal(self);
        let closed = self.extensions.on_savepoint(SavepointEvent::Restore);
        let savepoint = self.savepoints.stack.last_mut().expect("a savepoint is set");
        self.engines.free_since(savepoint.epoch, &mut self.contexts);
        while let Some((index, extension)) = savepoint.extensions.pop() {
            self.extensions.restore(index, extension);
            savepoint.seen &= !(1 << index);
            self.savepoints.awaited = !savepoint.seen;
        }
        self.operators.restore(&savepoint.operators);
        self.flags.clone_from(&savepoint.flags);
        (self.heap.syntax, self.heap.arithmetic.iso) = (savepoint.syntax, savepoint.syntax.iso);
        self.heap.arithmetic.flags = savepoint.arithmetic;
        [self.program_space.limit, self.program_space.reserved] = savepoint.program_space;
        let (memory_limit, name_bytes) = (savepoint.memory_limit, savepoint.name_bytes);
        if self.memory_limit() != memory_limit {
            self.set_memory_limit(memory_limit);
        }
        if self.savepoints.has_changed_globals {
            self.restore_globals();
        }
        if self.name_bytes() > name_bytes + memory_limit / 16 {
            self.free_names();
        }
        self.undo_seeding();
        closed
    }

    #[inline]
    fn name_bytes(&self) -> usize {
        self.database.bytes() + self.atoms.bytes()
    }

    /// Frees the atoms, entries and modules of the work that has been undone.
    #[cold]
    fn free_names(&mut self) {
        self.drop_dead_code();
        self.sweep_names();
        // What is left belongs to the libraries that have been read since.
        let left = self.name_bytes();
        self.savepoints.stack.last_mut().expect("a savepoint is set").name_bytes = left;
    }

    #[cold]
    pub(super) fn save_extension(&mut self, index: usize) {
        let savepoint = self.savepoints.stack.last_mut().expect("only a savepoint awaits an extension");
        savepoint.extensions.extend(self.extensions.save(index).map(|copy| (index, copy)));
        savepoint.seen |= 1 << index;
        self.savepoints.awaited = !savepoint.seen;
    }

    fn store_globals(&mut self) -> Option<Stored> {
        if self.globals.is_empty() {
            return None;
        }
        let checkpoint = self.checkpoint();
        let holders: Vec<[Term; 2]> = self.globals.iter().map(|(&name, &holder)| [name.into(), holder]).collect();
        let list = self.map_list(holders, Term::NIL, |m, pair| m.structure(names::MINUS, pair));
        let stored = self.store(list);
        self.roll_back(checkpoint);
        Some(stored)
    }

    #[cold]
    fn restore_globals(&mut self) {
        self.globals.clear();
        let globals = self.savepoints.stack.last().and_then(|savepoint| savepoint.globals.clone());
        self.collect_down_to(globals.as_ref().map_or(0, |term| term.size()));
        if let Some(stored) = globals {
            let pairs = self.load(&stored).list_prefix().0.filter_map(|pair| pair.as_struct(names::MINUS));
            self.globals.extend(pairs.filter_map(|[name, holder]| Some((name.deref().as_atom()?, holder.deref()))));
            self.freeze_heap();
        }
        self.savepoints.has_changed_globals = false;
    }
}
