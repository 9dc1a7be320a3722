//! What running a goal can do beside binding its arguments.
//!
//! Each built-in's row states its [`Effects`], and the loader's `Inference` works out those of any goal from the rows.
//! The compiler chooses its optimisations by them, and a build and a sandbox decide by them what may run.

mod operands;

pub use operands::Operand;

bitflags::bitflags! {
    /// A set of effects.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
    pub struct Effects: u32 {
        /// Looks at the engine's state: global variables, flags, operators, tables or streams.
        const READS_STATE = 1;
        /// Changes that state.
        const CHANGES_STATE = 1 << 1;
        /// Looks at clauses, or at what is declared of predicates and modules.
        const READS_CLAUSES = 1 << 2;
        /// Adds or erases clauses of dynamic predicates.
        const CHANGES_CLAUSES = 1 << 3;
        /// Changes static clauses, what a name means, or how goals run.
        const CHANGES_CODE = 1 << 4;
        /// Loads the source files that its first argument names.
        const LOADS = 1 << 5;
        /// Changes how source text is read or expanded.
        const CHANGES_SYNTAX = 1 << 6;
        /// Only says something about the program, so that a build always runs it as a directive.
        const DECLARES = 1 << 7;
        /// Changes a term in place.
        const CHANGES_TERMS = 1 << 8;
        /// Makes such a change in a way that backtracking does not undo.
        const KEEPS_CHANGES = 1 << 9;
        /// Changes in place a term that a library has made and shows to nobody.
        const CHANGES_OWN_TERMS = 1 << 10;
        /// Tells a term from an equal copy of it.
        const SEES_IDENTITY = 1 << 11;
        /// Makes a goal or a constraint wait on a variable.
        const SUSPENDS = 1 << 12;
        /// Writes to a stream that is open.
        const WRITES = 1 << 13;
        /// Reads from a stream that is open.
        const READS = 1 << 14;
        /// Looks at the files that its arguments name.
        const READS_FILES = 1 << 15;
        /// Makes, changes or removes such files.
        const CHANGES_FILES = 1 << 16;
        /// Learns something that differs from run to run and is no secret, such as the time.
        const VARIES = 1 << 17;
        /// Waits for a time or a device.
        const WAITS = 1 << 18;
        /// Calls a goal that is not known, which may have any effect.
        const UNKNOWN = 1 << 19;
        /// Tells whether a goal has left a choice point.
        const SEES_CHOICES = 1 << 20;
        /// Learns of the process's environment: its variables, its command line, its users or its terminal.
        const READS_ENVIRONMENT = 1 << 21;
        /// Changes the variables that commands get.
        const CHANGES_ENVIRONMENT = 1 << 22;
        /// Learns the working directory.
        const READS_DIRECTORY = 1 << 23;
        /// Changes it.
        const CHANGES_DIRECTORY = 1 << 24;
        /// Starts a process.
        const RUNS_COMMANDS = 1 << 25;
        /// Changes what a signal does to the process.
        const HANDLES_SIGNALS = 1 << 26;
    }
}

impl Effects {
    /// What loading a file does, whose directives may be any goals.
    pub const LOADING: Effects =
        Effects::LOADS.and(Effects::CHANGES_CODE).and(Effects::CHANGES_SYNTAX).and(Effects::DECLARES);
    /// What a declaration about a predicate or a module does.
    pub const DECLARING: Effects = Effects::CHANGES_CODE.and(Effects::DECLARES);
    /// What looks at the engine's state and changes it.
    pub const STATE: Effects = Effects::READS_STATE.and(Effects::CHANGES_STATE);

    /// What learns of the world outside the machine, other than from files and streams.
    pub const READING_WORLD: Effects = Effects::VARIES.and(Effects::READS_ENVIRONMENT).and(Effects::READS_DIRECTORY);
    /// What acts on the process, starts another, or waits for something outside it.
    pub const CHANGING_WORLD: Effects = Effects::WAITS
        .and(Effects::CHANGES_ENVIRONMENT)
        .and(Effects::CHANGES_DIRECTORY)
        .and(Effects::RUNS_COMMANDS)
        .and(Effects::HANDLES_SIGNALS);

    /// Both sets, for constants.
    #[must_use]
    pub const fn and(self, other: Effects) -> Effects {
        self.union(other)
    }

    /// Whether a goal with these effects may have any of `others`.
    pub const fn may(self, others: Effects) -> bool {
        self.intersects(others.and(Effects::UNKNOWN))
    }
}
