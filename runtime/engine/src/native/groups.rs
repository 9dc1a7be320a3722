//! The groups of a unit, and the claims that they rely on.
//!
//! The compiler writes them into the image as numbers, since rustc is slow on large constants. There is a list of groups
//! and a list of reliances. Each list starts with its length, and each row has its fields in the order of their
//! declaration. A claim starts with the position of its variant, and a number of 64 bits is two, the low half first.

use ferrolog_term::{Atom, Term};

use super::interface::block_of;
use super::places::{name, next, rows};
use super::{Name, Program, Reader, image};
use crate::machine::Block;

/// The table, decoded.
#[derive(Default)]
pub(crate) struct Groups {
    pub(crate) all: &'static [Group],
    pub(crate) reliances: &'static [Reliance],
}

/// Predicates that call each other, so that their code is attached and detached together.
pub(crate) struct Group {
    /// Those among them that can be called by name.
    pub(crate) members: &'static [Member],
    /// The number of the claims that it relies on and of the other groups that it calls.
    pub(crate) needs: u32,
    /// The numbers of the groups that call it.
    pub(crate) callers: &'static [u32],
}

/// A claim, and the numbers of the groups that rely on it.
pub(crate) struct Reliance {
    /// The claim.
    pub(crate) claim: Claim,
    /// The groups.
    pub(crate) groups: &'static [u32],
}

/// Something that was so when code was compiled. Modules are given by their names.
pub(crate) enum Claim {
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
pub(crate) struct Member {
    /// The predicate.
    pub(crate) name: Name,
    /// Its procedures, the most specialised first.
    pub(crate) entries: &'static [Entry],
}

/// A procedure, with the calls that it suits. Each mask has a bit per argument.
pub(crate) struct Entry {
    /// Its code. The image has the number of the procedure.
    pub(crate) block: Block,
    /// The arguments that it expects to be ground.
    pub(crate) ground: u64,
    /// The arguments that it expects to be bound.
    pub(crate) bound: u64,
    /// The arguments that must be distinct variables which occur in no other argument.
    pub(crate) outputs: u64,
}

/// A list that lasts as long as the program does.
fn list<T>(reader: &mut Reader, read: impl Fn(&mut Reader) -> T) -> &'static [T] {
    Box::leak(rows(reader, read))
}

fn number(reader: &mut Reader) -> u32 {
    reader.number() as u32
}

fn wide(reader: &mut Reader) -> u64 {
    reader.number() | reader.number() << 32
}

fn module(reader: &mut Reader) -> Term {
    Term::atom(Atom::from_index(number(reader)))
}

fn group(reader: &mut Reader, unit: &'static Program) -> Group {
    Group { members: list(reader, |it| member(it, unit)), needs: number(reader), callers: list(reader, number) }
}

fn member(reader: &mut Reader, unit: &'static Program) -> Member {
    Member { name: name(reader), entries: list(reader, |it| entry(it, unit)) }
}

fn entry(reader: &mut Reader, unit: &'static Program) -> Entry {
    let block = block_of(unit.procedure(next(reader)).run);
    Entry { block, ground: wide(reader), bound: wide(reader), outputs: wide(reader) }
}

fn reliance(reader: &mut Reader) -> Reliance {
    let claim = match next(reader) {
        0 => Claim::Undisturbed { counts: next(reader) == 1 },
        1 => Claim::Arithmetic { iso: next(reader) == 1 },
        2 => Claim::Defined { name: name(reader), clauses: number(reader), fingerprint: wide(reader) },
        3 => Claim::Means { name: name(reader), home: module(reader) },
        _ => Claim::Provided { name: name(reader), by: list(reader, module), autoloaded: next(reader) == 1 },
    };
    Reliance { claim, groups: list(reader, number) }
}

impl Groups {
    pub(super) fn decode(unit: &'static Program) -> Groups {
        if unit.procedures.is_empty() {
            return Groups::default();
        }
        let reader = &mut image::entry(unit.image, unit.groups as usize);
        Groups { all: list(reader, |it| group(it, unit)), reliances: list(reader, reliance) }
    }
}
