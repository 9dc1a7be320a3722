//! The machine: its registers, its three stacks, and the loop that drives it.
//!
//! Code is cut into *blocks*, functions that do some work and return the [`Next`] block to run. What remains to be
//! done after a goal succeeds is the *continuation*, a chain of immutable frames on the heap. What remains to be done
//! after it fails is the newest *choice point*.
//!
//! # Invariant
//!
//! The heap, the trail and the choice stack are reserved address space that never moves. `heap_top`, `trail_top` and
//! `choice` point into them, and every cell between a stack's base and its top that a root can reach is initialised.
//! Fixed-size allocation is unchecked: every loop polls [`Machine::should_yield`], and the reservation leaves as much
//! room again beyond the memory limit. Each trail entry stands for a heap cell or is checked when pushed, so the trail
//! cannot outgrow its own reservation.
#![allow(unsafe_code)]

mod budget;
mod choice;
mod collector;
mod det;
mod driver;
mod frame;
mod heap;
mod host_stack;
mod marks;
mod memory;
mod order;
mod process_signal;
mod program_space;
mod pruning;
mod savepoint;
mod shield;
mod signal;
#[cfg(feature = "constraints")]
mod stamp;
mod suspension;
mod trail;
mod unify;
mod unwind;

use std::any::{Any, TypeId};
use std::ptr::NonNull;
use std::sync::Arc;

pub use choice::{Barrier, Checkpoint};
pub use driver::{Outcome, Query};
use ferrolog_reader::Operators;
pub use host_stack::stack_room;
pub use memory::MemoryError;
pub(crate) use memory::Region;
pub(crate) use process_signal::Reaction;
use rustc_hash::FxHashMap;
pub(crate) use signal::NAP;
pub use signal::{Interrupt, Signals, stack_pointer};
pub(crate) use suspension::Suspension;
pub use trail::TrailMark;
pub use unify::Unified;

use crate::arithmetic::Evaluator;
use crate::database::{Database, ModuleId, PredicateId};
use crate::flags::Flags;
use crate::host::Host;
use crate::load::Loader;
use crate::native::{Attached, Program};
use crate::sandbox::Sandbox;
use crate::stream::Streams;
use crate::tabling::Tables;
use crate::term::{Atom, AtomMarks, AtomTable, CopyBuffers, Term};
use crate::text::AsciiAtoms;
use crate::{Options, builtins};

/// The greatest arity of a predicate.
pub const MAX_ARGUMENTS: usize = 1024;

/// A piece of code. It takes its arguments from the argument registers, its frame or its choice point.
pub type Block = fn(&mut Machine) -> Next;

/// The block that the driver runs next.
#[derive(Clone, Copy)]
#[repr(transparent)]
#[must_use]
pub struct Next(pub Block);

/// State that a group of built-ins keeps in the machine, made on first use by [`Machine::extension`].
pub trait Extension: Any + Send {
    /// Marks every atom held here, alone or in a stored term, that is not pinned.
    fn keep_atoms(&self, marks: &mut AtomMarks);

    /// A copy for a savepoint to go back to; none if no program can see this state after its query has ended.
    fn save(&self) -> Option<Box<dyn Extension>>;
}

/// One Prolog engine. It owns all its state.
#[repr(C)]
pub struct Machine {
    /// The first free heap cell.
    pub(crate) heap_top: *mut Term,
    /// Bindings of cells below this must be trailed: they are older than the newest choice point.
    pub(crate) boundary: *mut Term,
    /// Backtracking frees nothing below this, because something non-backtrackable lives there.
    floor: *mut Term,
    trail_top: *mut u64,
    choice: *mut choice::ChoicePoint,
    /// A choice point below this asks the driver to check the memory limit.
    choice_limit: *mut choice::ChoicePoint,
    /// The choice point of the newest pending cleanup handler; the highest address if there is none.
    newest_cleanup: *mut choice::ChoicePoint,
    /// The newest frame.
    pub(crate) continuation: Term,
    pub(crate) signals: Arc<Signals>,
    /// Direct code escapes when the Rust stack grows below this.
    pub(crate) deep_stack_limit: usize,
    /// Blocks return to the driver when the Rust stack grows below this.
    pub(crate) shallow_stack_limit: usize,
    /// How many argument registers the block on its way to the driver needs.
    pub(crate) argument_count: usize,
    /// The module from which the running built-in was called.
    pub context: ModuleId,
    /// The predicate that the interpreter is about to enter.
    pub(crate) callee: PredicateId,
    pub(crate) native: Attached,
    pub(crate) arguments: [Term; MAX_ARGUMENTS],

    /// The atoms.
    pub atoms: AtomTable,
    pub(crate) ascii_atoms: AsciiAtoms,
    pub(crate) text_buffer: String,
    /// Modules, predicates and clauses.
    pub database: Database,
    /// The operators in force.
    pub operators: Operators,
    /// The flags that the runtime itself goes by.
    pub flags: Flags,
    /// The state of arithmetic.
    pub evaluator: Evaluator,
    /// Global variables, each the sole argument of a compound that backtracking never frees.
    pub(crate) globals: FxHashMap<Atom, Term>,
    /// The open streams.
    pub streams: Streams,
    /// The state of loading.
    pub loader: Loader,
    pub(crate) program_space: program_space::ProgramSpace,
    pub(crate) clocks: builtins::Clocks,
    /// The tables of tabled predicates, once there are any.
    pub(crate) tables: Option<Box<Tables>>,
    pub(crate) copying: CopyBuffers,
    /// The constraint solver, made on first use.
    #[cfg(feature = "constraints")]
    pub(crate) constraints: Option<Box<crate::constraints::Store>>,
    pub(crate) driver: driver::Driver,
    collector: collector::Collector,
    cleanups: Vec<*mut choice::ChoicePoint>,
    stacks: memory::Stacks,
    extensions: Vec<(TypeId, Box<dyn Extension>)>,
    savepoints: savepoint::Savepoints,
    /// What the program may do outside the machine, if that is limited.
    pub(crate) sandbox: Option<Sandbox>,
    /// The functions of the Rust program, while it lends them.
    pub(crate) host: Option<NonNull<dyn Host>>,
}

// SAFETY: every pointer and reference count in a machine refers to memory that the same machine owns. A host is
// called only by the thread that has lent it, which has the machine until the loan ends.
unsafe impl Send for Machine {}

impl Machine {
    /// A machine with the built-in predicates and nothing else.
    pub fn new(options: &Options) -> Result<Box<Machine>, MemoryError> {
        Machine::with_program(options, &Program::EMPTY)
    }

    /// A machine that can run the native code of `program`.
    pub fn with_program(options: &Options, program: &'static Program) -> Result<Box<Machine>, MemoryError> {
        let stacks = memory::Stacks::reserve(options.memory_limit)?;
        let (heap, choices) = (stacks.heap.start(), stacks.choices.end());
        let flags = Flags::of(options.dialect);
        let mut m = Box::new(Machine {
            heap_top: heap,
            boundary: heap,
            floor: heap,
            trail_top: stacks.trail.start(),
            choice: choices,
            choice_limit: choices,
            newest_cleanup: choice::NO_CLEANUP,
            continuation: Term::NIL,
            signals: Arc::default(),
            deep_stack_limit: 0,
            shallow_stack_limit: 0,
            argument_count: 0,
            context: ModuleId::USER,
            callee: PredicateId::default(),
            native: Attached::new(program),
            arguments: [Term::NIL; MAX_ARGUMENTS],
            atoms: AtomTable::new(program.atoms),
            ascii_atoms: AsciiAtoms::default(),
            text_buffer: String::new(),
            database: Database::default(),
            operators: options.dialect.operators(),
            evaluator: Evaluator::new(flags.syntax.iso, stacks.limit),
            flags,
            globals: FxHashMap::default(),
            streams: Streams::default(),
            loader: Loader::default(),
            program_space: program_space::ProgramSpace::new(stacks.limit),
            clocks: builtins::Clocks::default(),
            tables: None,
            copying: CopyBuffers::default(),
            #[cfg(feature = "constraints")]
            constraints: None,
            driver: driver::Driver::new(options),
            collector: collector::Collector::new(options.stress),
            cleanups: Vec::new(),
            stacks,
            extensions: Vec::new(),
            savepoints: savepoint::Savepoints::default(),
            sandbox: None,
            host: None,
        });
        m.start_stacks();
        builtins::install(&mut m);
        m.link_program();
        Ok(m)
    }

    /// The atom with this name, as a term.
    pub fn atom(&mut self, name: &str) -> Term {
        let atom = self.atoms.intern(name);
        if self.collector.wants_atoms(&self.atoms) {
            self.signals.request_service();
        }
        Term::atom(atom)
    }

    /// The machine's one value of type `E`.
    #[inline]
    pub fn extension<E: Extension + Default>(&mut self) -> &mut E {
        let index = self.extensions.iter().position(|(id, _)| *id == TypeId::of::<E>());
        let index = index.unwrap_or_else(|| self.add_extension::<E>());
        if self.savepoints.awaits_extension(index) {
            self.save_extension(index);
        }
        // SAFETY: an extension is filed under its own type.
        unsafe { &mut *std::ptr::from_mut(&mut *self.extensions[index].1).cast() }
    }

    #[cold]
    fn add_extension<E: Extension + Default>(&mut self) -> usize {
        self.extensions.push((TypeId::of::<E>(), Box::new(E::default())));
        self.extensions.len() - 1
    }

    /// The first `N` argument registers, not dereferenced.
    #[inline(always)]
    pub fn arguments<const N: usize>(&self) -> [Term; N] {
        std::array::from_fn(|index| self.arguments[index])
    }

    /// Goes on at `block` by way of the driver, with `arguments` in the argument registers.
    #[inline]
    pub fn jump(&mut self, block: Block, arguments: &[Term]) -> Next {
        self.arguments[..arguments.len()].copy_from_slice(arguments);
        self.argument_count = arguments.len();
        Next(block)
    }

    /// A handle through which another thread or a signal handler can interrupt this machine.
    pub fn signals(&self) -> Arc<Signals> {
        self.signals.clone()
    }
}
