//! The machine: its registers, its three stacks, and the loop that drives it.
//!
//! Code is cut into *blocks*, functions that do some work and return the [`Next`] block to run. What remains to be
//! done after a goal succeeds is the *continuation*, a chain of immutable frames on the heap. What remains to be done
//! after it fails is the newest *choice point*.
//!
//! # Invariant
//!
//! The choice stack is reserved address space that never moves, and `choice` points at a whole choice point in it. The
//! continuation is a frame whenever a query runs. The rest is the invariant of the [`Heap`].
#![allow(unsafe_code)]

mod ancestors;
mod bags;
mod budget;
mod choice;
mod collector;
mod conditions;
mod contexts;
mod copying;
mod counters;
mod delays;
mod delimited;
mod det;
mod driver;
mod engines;
mod extension;
mod frame;
mod frame_view;
mod globals;
mod pacing;
mod program_space;
mod pruning;
mod references;
mod savepoint;
mod shield;
mod sites;
mod suspension;
mod unwind;

use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::NonNull;
use std::sync::Arc;

use ferrolog_platform::interrupt::Signals;
use ferrolog_platform::memory::MemoryError;
use ferrolog_platform::stack::stack_pointer;
use ferrolog_reader::Operators;
use ferrolog_term::{Atom, Functor, Heap, Term};
use rustc_hash::FxHashMap;

use self::bags::Bags;
use crate::Options;
use crate::arithmetic::Function;
use crate::builtin::install_builtins;
use crate::database::{Database, ModuleId, PredicateId};
use crate::few::for_few;
use crate::flags::Flags;
use crate::hooks::{Hooks, SolverHooks};
use crate::host::Host;
use crate::native::{NativeState, Program, link_unit};
use crate::package::Package;

pub use ancestors::kept_goals;
pub(crate) use ancestors::{keep_goal, note_questions};
pub use bags::add_to_bag;
pub use choice::Barrier;
pub use collector::{CollectorWork, Tally};
pub(crate) use conditions::Commitment;
pub use counters::{COUNTER_BYTES, Counters, remove_counter};
pub use delays::{delays, set_delays};
pub use delimited::{call_continuation, reset, shift};
pub use det::call_deterministically;
pub(crate) use det::expect_one_solution;
pub use driver::{Outcome, Query};
pub use engines::{Answer, EngineId};
pub use extension::{Extension, Extensions, Footprint, HeldNames, SavepointEvent};
pub(crate) use frame::FRAME_HEADER;
pub(crate) use frame_view::Frame;
pub use references::{current_choice, cut_to_choice, is_deterministic, parent_choice, pop_empty_choices};
pub use suspension::{Suspension, load_suspension, resume_suspension, suspend_until, waiting_at};

/// The greatest arity of a predicate.
pub const MAX_ARGUMENTS: usize = 1024;

/// A piece of code. It takes its arguments from the argument registers, its frame or its choice point.
pub type Block = fn(&mut Machine) -> Next;

/// The block that the driver runs next.
#[derive(Clone, Copy)]
#[repr(transparent)]
#[must_use]
pub struct Next(pub Block);

/// One Prolog engine: control and a database over a [`Heap`], whose methods it has too.
///
/// The fields that compiled code uses most come first, where the shortest instructions reach them.
#[repr(C)]
pub struct Machine {
    /// The newest choice point.
    choice: *mut choice::ChoicePoint,
    /// A choice point below this asks the driver to check the memory limit.
    choice_limit: *mut choice::ChoicePoint,
    /// The choice point of the newest pending cleanup handler; the highest address if there is none.
    newest_cleanup: *mut choice::ChoicePoint,
    /// While an engine runs, the main program's newest choice point; otherwise null.
    main_choice: *mut choice::ChoicePoint,
    /// The newest frame.
    pub(crate) continuation: Term,
    /// Direct code deoptimises when the Rust stack grows below this.
    pub(crate) deep_stack_limit: usize,
    /// Blocks return to the driver when the Rust stack grows below this.
    pub(crate) shallow_stack_limit: usize,
    /// How many argument registers the block on its way to the driver needs.
    pub argument_count: usize,
    /// The module from which the running built-in was called.
    pub context: ModuleId,
    /// The predicate that is about to be entered.
    pub callee: PredicateId,
    /// The terms.
    pub heap: Heap,
    pub(crate) native: NativeState,
    /// The calls that have been made while [they are counted](Database::is_counting).
    pub inferences: u64,
    /// The argument registers.
    pub arguments: [Term; MAX_ARGUMENTS],

    /// Modules, predicates and clauses.
    pub database: Database,
    /// The operators in force.
    pub operators: Operators,
    /// The flags that the runtime itself reads.
    pub flags: Flags,
    /// The solutions of the calls of `findall/3` that are running.
    pub bags: Bags,
    /// The limit on what the program keeps off the stacks.
    pub program_space: program_space::ProgramSpace,
    /// The state of the layers above.
    pub extensions: Extensions,
    /// The functions of the layers above.
    pub hooks: Hooks,
    /// The evaluable functions that have been looked up.
    pub(crate) functions: FxHashMap<Functor, Function>,
    /// Global variables, each the sole argument of a compound that backtracking never frees.
    globals: FxHashMap<Atom, Term>,
    /// How often terms and global variables have been changed for good.
    pub lasting_changes: globals::LastingChanges,
    pub(crate) driver: driver::Driver,
    collector: collector::Collector,
    cleanups: Vec<*mut choice::ChoicePoint>,
    savepoints: savepoint::Savepoints,
    contexts: contexts::Contexts,
    engines: engines::Engines,
    /// The hooks of the constraint solver, if a package has one.
    pub solver: Option<&'static SolverHooks>,
    pub(crate) backtrace: Option<crate::backtrace::Kept>,
    /// The state of the probes, while a profiler runs.
    pub(crate) probes: Option<Box<crate::probes::Probes>>,
    /// The functions of the Rust program, while it lends them.
    pub(crate) host: Option<NonNull<dyn Host>>,
}

// SAFETY: every pointer and reference count in a machine refers to memory that the same machine owns. A host is
// called only by the thread that has lent it, which has the machine until the loan ends.
unsafe impl Send for Machine {}

impl Deref for Machine {
    type Target = Heap;

    #[inline(always)]
    fn deref(&self) -> &Heap {
        &self.heap
    }
}

impl DerefMut for Machine {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Heap {
        &mut self.heap
    }
}

impl Machine {
    /// A machine with the built-ins of `hooks` and of the packages of `program`, which can run its native code.
    pub fn new(options: &Options, program: &'static Program, hooks: &Hooks) -> Result<Box<Machine>, MemoryError> {
        let heap = Heap::new(options.memory_limit, program.atoms, options.dialect.lists(), options.dialect.syntax())?;
        let (choices, limit) = (heap.stacks().choices.end(), heap.memory_limit());
        let mut m = Box::new(Machine {
            choice: choices,
            choice_limit: choices,
            newest_cleanup: choice::NO_CLEANUP,
            main_choice: std::ptr::null_mut(),
            continuation: Term::NIL,
            deep_stack_limit: 0,
            shallow_stack_limit: 0,
            argument_count: 0,
            context: ModuleId::USER,
            callee: PredicateId::default(),
            heap,
            native: NativeState::new(program),
            inferences: 0,
            arguments: [Term::NIL; MAX_ARGUMENTS],
            database: Database::default(),
            operators: options.dialect.operators(),
            flags: Flags::of(options.dialect),
            bags: Bags::default(),
            program_space: program_space::ProgramSpace::new(limit),
            extensions: Extensions::default(),
            hooks: hooks.with(program.packages),
            functions: FxHashMap::default(),
            globals: FxHashMap::default(),
            lasting_changes: globals::LastingChanges::default(),
            driver: driver::Driver::new(options),
            collector: collector::Collector::new(options.stress),
            cleanups: Vec::new(),
            savepoints: savepoint::Savepoints::default(),
            solver: program.packages.iter().find_map(|package| package.solver.as_ref()),
            backtrace: None,
            probes: None,
            contexts: contexts::Contexts::default(),
            engines: engines::Engines::default(),
            host: None,
        });
        m.start_stacks();
        install_builtins(&mut m);
        link_unit(&mut m, program);
        Ok(m)
    }

    /// The machine's one value of type `E`, to change.
    #[inline]
    pub fn extension<E: Extension + Default>(&mut self) -> &mut E {
        let index = self.extensions.position::<E>().unwrap_or_else(|| self.extensions.add::<E>());
        if self.savepoints.awaits_extension(index) {
            self.save_extension(index);
        }
        // SAFETY: the position is that of this type.
        unsafe { self.extensions.typed(index) }
    }

    /// [`Heap::map_list`], where `make` is given the whole machine.
    #[inline]
    pub fn map_list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        tail: Term,
        make: impl FnMut(&mut Machine, T) -> Term,
    ) -> Term {
        Heap::map_list_in(self, items, tail, |m| &mut m.heap, make)
    }

    /// The first `N` argument registers, not dereferenced.
    #[inline(always)]
    pub fn arguments<const N: usize>(&self) -> [Term; N] {
        const { assert!(N <= MAX_ARGUMENTS) };
        // SAFETY: there are so many.
        unsafe { (&raw const self.arguments).cast::<[Term; N]>().read() }
    }

    /// Lends `work` the first `count` argument registers, dereferenced. It may change the registers themselves.
    #[inline(always)]
    pub(crate) fn with_arguments<T>(&mut self, count: usize, work: impl FnOnce(&mut Machine, &[Term]) -> T) -> T {
        let (mut few, mut many) = ([MaybeUninit::uninit(); 16], Vec::new());
        let copies = if count <= few.len() {
            &mut few[..count]
        } else {
            many.reserve(count);
            &mut many.spare_capacity_mut()[..count]
        };
        copies.iter_mut().zip(&self.arguments[..count]).for_each(|(copy, &term)| _ = copy.write(Term::deref(term)));
        // SAFETY: each has just been written.
        work(self, unsafe { copies.assume_init_ref() })
    }

    /// Sets the first argument registers.
    #[inline(always)]
    pub(crate) fn set_registers(&mut self, values: &[Term]) {
        let registers = &mut self.arguments[..values.len()];
        for_few(values.len(), |position| registers[position] = values[position]);
    }

    /// Moves some argument registers so that they start at `to`.
    #[inline(always)]
    pub(crate) fn move_registers(&mut self, from: Range<usize>, to: usize) {
        for_few(from.len(), |turn| {
            let offset = if to > from.start { from.len() - 1 - turn } else { turn };
            self.arguments[to + offset] = self.arguments[from.start + offset];
        });
    }

    /// Runs the next block at once, unless the driver has work to do or the Rust stack is getting deep. A jump from
    /// the caller is easier for the processor to predict than the driver's one call. Only a block may end so.
    #[inline(always)]
    pub fn go_on(&mut self, next: Next) -> Next {
        if self.should_yield() || stack_pointer() < self.shallow_stack_limit {
            return next;
        }
        self.argument_count = 0;
        next.0(self)
    }

    /// Goes on at `block` by way of the driver, with `arguments` in the argument registers.
    #[inline]
    pub fn jump(&mut self, block: Block, arguments: &[Term]) -> Next {
        self.set_registers(arguments);
        self.argument_count = arguments.len();
        Next(block)
    }

    /// A handle through which another thread or a signal handler can interrupt this machine.
    pub fn signals(&self) -> Arc<Signals> {
        self.signals.clone()
    }

    /// The compiled program that it was made with.
    pub fn program(&self) -> &'static Program {
        self.native.program
    }

    /// The standard package, and then those of the program.
    pub fn packages(&self) -> impl Iterator<Item = &'static Package> + use<> {
        std::iter::once(self.hooks.standard).chain(self.program().packages.iter().copied())
    }

    /// Lends `work` an empty buffer, whose memory is used again.
    #[inline]
    pub fn with_buffer<T>(&mut self, work: impl FnOnce(&mut Machine, &mut String) -> T) -> T {
        let mut text = self.take_buffer();
        let result = work(self, &mut text);
        self.return_buffer(text);
        result
    }
}
