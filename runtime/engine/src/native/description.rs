//! The static description of a compiled program.
//!
//! A *unit* is code that was compiled together: a program's own, or that of a precompiled library. Code refers to links,
//! procedures, groups and terms by number, and each unit has its own range of those. The libraries' come first.

use std::sync::OnceLock;

use ferrolog_term::{Atom, Functor, Stored, Term};

use super::groups::Groups;
use super::{NativeBlock, image};
use crate::package::Package;

/// A compiled program, or the unit of a library.
pub struct Program {
    description: Description,
    groups: OnceLock<Groups>,
}

/// The parts of a compiled program.
pub struct Description {
    /// Its atoms, which follow the runtime's fixed ones. They start with those of the libraries, if it has any.
    pub atoms: &'static [&'static str],
    /// The precompiled libraries that it carries, in the order of their numbers.
    pub libraries: &'static [&'static Precompiled],
    /// The numbers of the first rows of its tables.
    pub first: Numbers,
    /// The predicates that its code calls by name.
    pub links: &'static [Link],
    /// Its procedures.
    pub procedures: &'static [Procedure],
    /// The position in the image of the table of the groups that attach together, and of what they rely on.
    pub groups: u32,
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

/// A number in each of the tables that code refers to.
#[derive(Clone, Copy, Default)]
pub struct Numbers {
    /// Among the links.
    pub link: u32,
    /// Among the procedures.
    pub procedure: u32,
    /// Among the groups.
    pub group: u32,
    /// Among the terms of the images.
    pub term: u32,
}

/// The native code of one of ferrolog's libraries, which is the same for all programs.
pub struct Precompiled {
    /// The name of the library's module.
    pub module: Term,
    /// Its unit.
    pub unit: Program,
}

impl Description {
    /// The description of a program with no native code.
    pub const EMPTY: Description = Description {
        atoms: &[],
        libraries: &[],
        first: Numbers { link: 0, procedure: 0, group: 0, term: 0 },
        links: &[],
        procedures: &[],
        groups: 0,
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
        Program { description: Description { packages, ..Description::EMPTY }, groups: OnceLock::new() }
    }

    /// A program that machines may run. Its blocks are the only code that is ever given a [`Native`](super::Native).
    ///
    /// # Safety
    /// This version of the compiler has written the code and the image, so they keep the rules that `Native` states.
    pub const unsafe fn new(description: Description) -> Program {
        Program { description, groups: OnceLock::new() }
    }

    /// The program's own unit, and then those of its libraries, from the highest numbers down.
    pub(crate) fn units(&'static self) -> impl Iterator<Item = &'static Program> {
        std::iter::once(self).chain(self.libraries.iter().rev().map(|library| &library.unit))
    }

    /// The unit that has the row `number` of some table, and the position of that row in the unit's own table.
    fn locate(&'static self, number: usize, first: fn(Numbers) -> u32) -> (&'static Program, usize) {
        let mut found = self.units().filter_map(|unit| Some((unit, number.checked_sub(first(unit.first) as usize)?)));
        found.next().expect("a program carries the libraries that its code refers to")
    }

    /// The procedure with this number.
    pub(crate) fn procedure(&'static self, number: usize) -> &'static Procedure {
        let (unit, position) = self.locate(number, |first| first.procedure);
        &unit.procedures[position]
    }

    /// The term with this number.
    pub(crate) fn term(&'static self, number: usize) -> Stored {
        let (unit, position) = self.locate(number, |first| first.term);
        image::entry(unit.image, position).term()
    }

    /// The groups of the unit, which all machines share.
    pub(crate) fn groups(&'static self) -> &'static Groups {
        self.groups.get_or_init(|| Groups::decode(self))
    }
}

impl std::ops::Deref for Program {
    type Target = Description;

    #[inline(always)]
    fn deref(&self) -> &Description {
        &self.description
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
    /// The number of its group.
    pub group: u32,
    /// The number in the image of the rule that calls by name what it stands for. There is none in a program that
    /// cannot change its code.
    pub fallback: Option<u32>,
}

/// The clauses that a choice point of compiled code has yet to try.
pub struct Retry {
    /// The block that the choice point goes on at.
    pub block: NativeBlock,
    /// The number in the image of a list with a term for each clause of the procedure. The arguments of that term are
    /// what the clause's head requires of the words that the choice point has saved.
    pub heads: u32,
    /// The position in that list of the first clause that is left.
    pub first: u32,
}
