//! Precompiled libraries: native code for ferrolog's libraries that is the same for every program.
//!
//! Each library is [compiled](compile) on its own, in the modes that programs mostly use, and for a program that may do
//! anything. So its code is right wherever it is linked. Calls by name find it, even in a program that is only
//! interpreted. Compiled code [imports](crate::analysis) a procedure of it wherever a copy would be no better.
//!
//! The libraries take their atoms and their numbers one after the other, and a program that links any goes on from the
//! last. Their code claims only that nothing is disturbed and that arithmetic is as usual, so it does not depend on what
//! a program has loaded, or on another library.

mod compile;

use ferrolog_runtime::native::Numbers;
use ferrolog_runtime::{Atom, Dialect, Machine};
use proc_macro2::Ident;
use quote::format_ident;

pub use self::compile::{Wanted, compile};
use crate::Plan;
use crate::analysis::Graph;
use crate::program::{Predicate, PredicateIndex, Provenance};

/// All that a build must know of the precompiled libraries.
pub struct Interface {
    /// The atoms of their code, which a program that links any must start with.
    pub atoms: &'static [&'static str],
    /// The first numbers that they leave free.
    pub end: Numbers,
    /// The libraries, in the order of their numbers.
    pub libraries: &'static [Library],
}

/// A precompiled library.
pub struct Library {
    /// The name of its module.
    pub module: &'static str,
    /// The text of a crate that defines `pub static LIBRARY`, and a symbol for each offer.
    pub source: &'static str,
    /// Its procedures, by predicate, the most specialised first.
    pub offers: &'static [Offer],
}

/// A procedure that a program may call in place of one of its own.
#[derive(Debug)]
pub struct Offer {
    /// The name of its predicate.
    pub name: &'static str,
    /// The letter of its mode for each argument.
    pub modes: &'static str,
    /// The number of the procedure that has its code.
    pub number: u32,
    /// The symbol of that code.
    pub symbol: &'static str,
    /// Whether it gives only its first solution.
    pub is_once: bool,
    /// Whether it is a plain function.
    pub is_direct: bool,
    /// Whether it may fail.
    pub can_fail: bool,
    /// Whether it may bind a variable that is older than the call.
    pub binds: bool,
    /// Whether it may have more than one solution.
    pub has_many: bool,
    /// Whether it, or a procedure that it calls, relies on the flags for arithmetic.
    pub calculates: bool,
}

impl Library {
    /// The name by which the root of a program knows its crate.
    pub fn crate_name(&self) -> Ident {
        crate_name(self.module)
    }

    fn offers_of(&self, name: &str, arity: usize) -> &'static [Offer] {
        let mut predicates = self.offers.chunk_by(|a, b| (a.name, a.modes.len()) == (b.name, b.modes.len()));
        predicates.find(|offers| (offers[0].name, offers[0].modes.len()) == (name, arity)).unwrap_or_default()
    }
}

fn crate_name(module: &str) -> Ident {
    format_ident!("library_{module}")
}

/// How the code of a plan stands to the precompiled libraries. The default is code that knows of none.
#[derive(Default)]
pub(crate) struct Linkage {
    /// The atoms that come before its own.
    pub(crate) atoms: Vec<Atom>,
    /// Where its own numbers start.
    pub(crate) first: Numbers,
    /// The libraries that it is linked with.
    pub(crate) libraries: Vec<&'static Library>,
    /// What is offered for each predicate, by its index.
    offers: Vec<&'static [Offer]>,
}

impl Linkage {
    fn after<'a>(m: &mut Machine, atoms: impl IntoIterator<Item = &'a str>, first: Numbers) -> Linkage {
        Linkage { atoms: atoms.into_iter().map(|name| m.atoms.intern(name)).collect(), first, ..Linkage::default() }
    }

    /// Whether calls by name of a predicate go to a precompiled library.
    pub(crate) fn provides(&self, predicate: PredicateIndex) -> bool {
        self.offers.get(predicate.0).is_some_and(|offers| !offers.is_empty())
    }
}

impl Interface {
    /// What is offered for a predicate.
    fn offers_for(&self, m: &Machine, predicate: &Predicate) -> &'static [Offer] {
        let module = m.atoms.name(m.database.module(predicate.module).name);
        let library =
            self.libraries.iter().find(|it| predicate.provenance == Provenance::Library && it.module == module);
        library.map_or(&[], |library| library.offers_of(&predicate.name, predicate.functor.arity()))
    }
}

impl Plan {
    /// Has the program use the precompiled libraries, unless it is unlike the programs that they were compiled for.
    /// They have no probes, so this is not for a plan that will be emitted with any.
    pub fn link(&mut self, m: &mut Machine, interface: &Interface) {
        let Plan { program, analysis, kernels, .. } = self;
        if m.flags.dialect != Dialect::Swi || program.iso || m.database.is_counting() || program.effects.profiles() {
            return;
        }
        let offers: Vec<_> = program.predicates.iter().map(|predicate| interface.offers_for(m, predicate)).collect();
        let used = analysis.import(&offers, |id| kernels.0.contains_key(&id));
        self.graph = Graph::of(analysis);

        let is_needed = |library: &&Library| {
            let is_own = |module| m.atoms.name(m.database.module(module).name) == library.module;
            program.effects.is_open()
                || program.interpreted_libraries.iter().copied().any(is_own)
                || used.iter().any(|predicate| is_own(program[*predicate].module))
        };
        let libraries: Vec<&Library> = interface.libraries.iter().filter(is_needed).collect();
        if !libraries.is_empty() {
            self.linkage =
                Linkage { libraries, offers, ..Linkage::after(m, interface.atoms.iter().copied(), interface.end) };
        }
    }
}
