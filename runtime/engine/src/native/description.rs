//! The static description of a compiled program.

use ferrolog_term::{Atom, Functor, Term};

use super::NativeBlock;
use crate::package::Package;

/// A compiled program.
pub struct Program(Description);

/// The parts of a compiled program.
pub struct Description {
    /// Its atoms, which follow the runtime's fixed ones.
    pub atoms: &'static [&'static str],
    /// The predicates that its code calls by name.
    pub links: &'static [Link],
    /// Its procedures.
    pub procedures: &'static [Procedure],
    /// Its predicates, in the groups that attach together.
    pub groups: &'static [Group],
    /// What those groups rely on.
    pub reliances: &'static [Reliance],
    /// The blocks by which backtracking comes to later clauses, if the program can tell that choice points are left.
    pub retries: &'static [Retry],
    /// The blocks that its frames go on at.
    pub returns: &'static [NativeBlock],
    /// The position in the image of the table that says which clauses its code was made from.
    pub places: u32,
    /// Its source files, and the terms that its code refers to, as [`super::image`] encodes them.
    pub image: &'static [u8],
    /// The packages that it can reach.
    pub packages: &'static [&'static Package],
}

impl Description {
    /// The description of a program with no native code.
    pub const EMPTY: Description = Description {
        atoms: &[],
        links: &[],
        procedures: &[],
        groups: &[],
        reliances: &[],
        retries: &[],
        returns: &[],
        places: 0,
        image: &[],
        packages: &[],
    };
}

impl Program {
    /// No program, for a machine that has these packages.
    pub const fn empty(packages: &'static [&'static Package]) -> Program {
        Program(Description { packages, ..Description::EMPTY })
    }

    /// A program that machines may run. Its blocks are the only code that is ever given a [`Native`](super::Native).
    ///
    /// # Safety
    /// This version of the compiler has written the code and the image, so they keep the rules that `Native` states.
    pub const unsafe fn new(description: Description) -> Program {
        Program(description)
    }
}

impl std::ops::Deref for Program {
    type Target = Description;

    #[inline(always)]
    fn deref(&self) -> &Description {
        &self.0
    }
}

/// A predicate, by the name that it has in a module.
#[derive(Clone, Copy)]
pub struct Name {
    pub(crate) module: Atom,
    pub(crate) functor: Functor,
}

impl Name {
    /// `module:name/arity`.
    pub const fn new(module: Term, name: Term, arity: usize) -> Name {
        let (Some(module), Some(name)) = (module.as_atom(), name.as_atom()) else { panic!("names are atoms") };
        Name { module, functor: Functor::new(name, arity) }
    }
}

/// A predicate that compiled code calls without having been compiled with it.
#[derive(Clone, Copy)]
pub enum Link {
    /// The built-in of that name, called from that module.
    Builtin(Name),
    /// Whatever the name means when it is called.
    Predicate(Name),
}

/// A predicate in one mode.
pub struct Procedure {
    /// Its code, which takes its inputs and then its outputs from the argument registers.
    pub run: NativeBlock,
    /// The position of its group.
    pub group: u32,
    /// The position in the image of the rule that calls by name what it stands for. There is none in a program that
    /// cannot change its code.
    pub fallback: Option<u32>,
}

/// The clauses that a choice point of compiled code has yet to try.
pub struct Retry {
    /// The block that the choice point goes on at.
    pub block: NativeBlock,
    /// The position in the image of a list with a term for each clause of the procedure. The arguments of that term are
    /// what the clause's head requires of the words that the choice point has saved.
    pub heads: u32,
    /// The position in that list of the first clause that is left.
    pub first: u32,
}

/// Predicates that call each other, so that their code is attached and detached together.
pub struct Group {
    /// Those among them that can be called by name.
    pub members: &'static [Member],
    /// The number of the claims that it relies on and of the other groups that it calls.
    pub needs: u32,
    /// The positions of the groups that call it.
    pub callers: &'static [u32],
}

/// A claim, and the positions of the groups that rely on it.
pub struct Reliance {
    /// The claim.
    pub claim: Claim,
    /// The groups.
    pub groups: &'static [u32],
}

/// Something that was so when code was compiled. Modules are given by their names.
pub enum Claim {
    /// Nothing is being traced, no steps are being counted, and ferrolog's libraries are as they came.
    Undisturbed {
        /// Whether inferences are being counted.
        counts: bool,
    },
    /// Arithmetic follows the standard, or does not, and floats are [plain](ferrolog_number::Flags::has_plain_floats).
    Arithmetic {
        /// The flag `iso`.
        iso: bool,
    },
    /// A predicate is static and has certain clauses, beside any that a library gives it.
    Defined {
        /// The predicate, in its own module.
        name: Name,
        /// The number of the clauses.
        clauses: u32,
        /// Their [`crate::database::Database::fingerprint`].
        fingerprint: u64,
    },
    /// A name means a predicate of another of the program's modules.
    Means {
        /// The name.
        name: Name,
        /// That module.
        home: Term,
    },
    /// A name means a built-in or a predicate of one of ferrolog's libraries.
    Provided {
        /// The name.
        name: Name,
        /// The modules from which it may come.
        by: &'static [Term],
        /// Whether it means the same if nothing imports it.
        autoloaded: bool,
    },
}

impl Claim {
    /// The name that it is about.
    pub(crate) fn name(&self) -> Option<Name> {
        match *self {
            Claim::Undisturbed { .. } | Claim::Arithmetic { .. } => None,
            Claim::Defined { name, .. } | Claim::Means { name, .. } | Claim::Provided { name, .. } => Some(name),
        }
    }
}

/// A compiled predicate, and the procedures that calls by name may use.
pub struct Member {
    /// The predicate.
    pub name: Name,
    /// Its procedures, the most specialised first.
    pub entries: &'static [Entry],
}

/// A procedure, with the calls that it suits. Each mask has a bit per argument.
pub struct Entry {
    /// The index in [`Description::procedures`].
    pub procedure: u32,
    /// The arguments that it expects to be ground.
    pub ground: u64,
    /// The arguments that it expects to be bound.
    pub bound: u64,
    /// The arguments that must be distinct variables which occur in no other argument.
    pub outputs: u64,
}
