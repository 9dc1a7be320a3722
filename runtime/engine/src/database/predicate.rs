//! Predicates, and what can be said of them.

use ferrolog_term::{Functor, Term};

use super::{ClauseRef, ClauseSet, Dispatch, FileId, ModuleId};
use crate::Builtin;
use crate::native::Entries;

/// A predicate of one engine, defined or not.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug, Default)]
pub struct PredicateId(pub(crate) u32);

impl PredicateId {
    /// The predicate as an integer, to keep in a frame or a choice point.
    pub fn to_term(self) -> Term {
        Term::int(self.0.into())
    }

    /// The inverse of [`PredicateId::to_term`].
    pub fn from_term(term: Term) -> PredicateId {
        PredicateId(term.int_value() as u32)
    }
}

/// What a predicate is.
#[derive(Clone, Copy)]
pub enum Definition {
    /// Only a name, so far.
    Undefined,
    /// Its clauses, of which there may be none.
    Clauses,
    /// Rust code.
    Builtin(&'static Builtin),
    /// A predicate of another module, imported by name.
    Imported(PredicateId),
    /// The predicate that an undefined name was found to mean, until a nearer one is defined.
    Inherited(PredicateId),
}

/// What a predicate does with an argument, as `meta_predicate/1` declares it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum MetaArgument {
    /// Nothing that depends on a module.
    Plain,
    /// Calls it with this many more arguments.
    Closure(u8),
    /// Calls it as `bagof/3` does.
    Existential,
    /// Calls it as a grammar body.
    Grammar,
    /// Something else that depends on the caller's module.
    Qualified,
}

/// The part that a predicate plays in tabling.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Role {
    /// None.
    Plain,
    /// It is tabled: its one clause looks in the tables, and this worker has the clauses that the program wrote.
    Tabled(PredicateId),
    /// It is the worker of this tabled predicate.
    Worker(PredicateId),
    /// It combines the answers of a moded table.
    Auxiliary,
}

bitflags::bitflags! {
    /// The options of `table/1` and `dynamic/1` that concern tables.
    #[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
    pub struct TableOptions: u8 {
        /// Its tables follow changes, or changes to its clauses reach such tables.
        const INCREMENTAL = 1;
        /// A call may take its answers from the table of a more general one.
        const SUBSUMPTIVE = 1 << 1;
        /// A table that calls it depends on all its clauses.
        const ABSTRACT = 1 << 2;
        /// It is declared `monotonic`, which is one way of being incremental.
        const MONOTONIC = 1 << 3;
        /// It is declared `lazy`.
        const LAZY = 1 << 4;
    }
}

/// A predicate. Change its properties through [`Database::update`].
pub struct Predicate {
    pub(crate) dispatch: Dispatch,
    pub(crate) clauses: ClauseSet,
    /// The compiled procedures that can stand in for its clauses.
    pub(crate) native: Entries,
    /// Whether interpreted code has this built-in compiled in, and so would miss a program's own version.
    pub(crate) inlined: bool,
    pub(super) is_watched: bool,
    /// The generation at which its clauses last changed.
    pub last_change: u64,
    /// How often its clauses have changed.
    pub changes: u64,
    pub(super) properties: Properties,
}

impl std::ops::Deref for Predicate {
    type Target = Properties;

    #[inline(always)]
    fn deref(&self) -> &Properties {
        &self.properties
    }
}

/// What has been said of a predicate, apart from its clauses.
#[derive(Clone)]
pub struct Properties {
    /// The module that it belongs to.
    pub module: ModuleId,
    /// Its name and arity.
    pub functor: Functor,
    /// What it is.
    pub definition: Definition,
    /// Whether a program may change its clauses.
    pub dynamic: bool,
    /// Whether its clauses may be apart.
    pub discontiguous: bool,
    /// Whether its clauses may be in several files.
    pub multifile: bool,
    /// Whether it is made of `=>` rules, followed by a clause that raises an error.
    pub single_sided: bool,
    /// Whether it is declared to succeed exactly once.
    pub is_det: bool,
    /// Whether a rule looks for its goals among its own callers, so that each call has to keep its goal.
    pub keeps_goal: bool,
    /// Whether it is declared by `module_transparent/1`.
    pub is_transparent: bool,
    /// Whether the reader may call it to parse a quasi quotation.
    pub parses_quotations: bool,
    /// Whether it is an import that was asked for by name.
    pub is_imported_by_name: bool,
    /// Its part in tabling.
    pub role: Role,
    /// What has been declared of its tables, or of those that depend on it.
    pub table_options: TableOptions,
    /// Whether `prolog_listen/2` has given it closures to be told of changes to its clauses.
    pub has_listeners: bool,
    /// Whether it is declared `thread_local`.
    pub is_thread_local: bool,
    /// Its `meta_predicate/1` declaration.
    pub meta: Option<Box<[MetaArgument]>>,
    /// The file that gave it its clauses.
    pub file: Option<FileId>,
    /// The rule set that has made it, if one has. No other set may change its declarations.
    pub maker: Option<FileId>,
    /// The host's function that its one clause calls.
    pub(crate) host: Option<u32>,
    /// Whether it is the host's, so that Prolog text may change no more of it than it is declared open to.
    pub(crate) is_sealed: bool,
    /// Whether it is ferrolog's own: a built-in, or a predicate of one of its libraries.
    pub provided: bool,
}

impl Properties {
    /// Whether its clauses have the context module of their caller. Meta arguments get that module instead.
    #[inline]
    pub fn runs_in_callers_context(&self) -> bool {
        self.is_transparent
            && self.role == Role::Plain
            && self.meta.iter().flatten().all(|&usage| usage == MetaArgument::Plain)
    }

    /// The properties of a name that is not defined yet.
    pub(super) fn undefined(module: ModuleId, functor: Functor) -> Properties {
        Properties {
            module,
            functor,
            definition: Definition::Undefined,
            dynamic: false,
            discontiguous: false,
            multifile: false,
            single_sided: false,
            is_det: false,
            keeps_goal: false,
            is_transparent: false,
            parses_quotations: false,
            is_imported_by_name: false,
            role: Role::Plain,
            table_options: TableOptions::empty(),
            has_listeners: false,
            is_thread_local: false,
            meta: None,
            file: None,
            maker: None,
            host: None,
            is_sealed: false,
            provided: false,
        }
    }
}

impl Predicate {
    /// Whether it is incremental and can change, so that tabling is told of its calls and of changes to its clauses.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.is_watched
    }

    /// The number of its clauses.
    pub fn clause_count(&self) -> usize {
        self.clauses.len()
    }

    /// False if all its clauses are facts, unless it once had a rule.
    #[inline]
    pub fn may_have_rules(&self) -> bool {
        self.clauses.has_had_rules
    }

    /// Roughly the bytes that it takes, with its clauses.
    pub fn bytes(&self) -> usize {
        size_of::<Predicate>() + self.clauses().map(|clause| clause.bytes()).sum::<usize>()
    }

    /// Its clauses, in order.
    pub fn clauses(&self) -> impl DoubleEndedIterator<Item = &ClauseRef> {
        self.clauses.iter()
    }
}
