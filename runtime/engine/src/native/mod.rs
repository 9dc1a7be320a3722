//! What generated code runs on: the state of a compiled program, and the operations that its code calls.
//!
//! The [`prelude`] is all that generated code imports, and a [`Native`] is all that it has of a machine.
#![allow(unsafe_code)]

mod calls;
mod deoptimise;
mod description;
mod entry;
mod groups;
mod image;
mod interface;
mod intrinsics;
mod kernel;
mod numbers;
mod places;
mod probed;
mod resume;
mod terms;

use ferrolog_term::{Checkpoint, Functor, Stored, Term, names};

use crate::builtin::{Implementation, Simple};
use crate::database::{Definition, Dispatch, ModuleId, Predicate, PredicateId};
use crate::machine::Block;
use crate::{Builtin, Machine};

pub use deoptimise::Resumption;
pub use description::{Description, Link, Name, Numbers, Precompiled, Procedure, Program, Retry};
pub(crate) use entry::{Entries, enter_native};
pub(crate) use groups::{Claim, Entry, Group, Reliance};
pub use image::Reader;
pub use interface::{Native, NativeBlock};
pub(crate) use places::{
    call_of_procedure, find_link, find_procedure, find_resume, find_return, place_of_site, probed_sites,
    procedure_entered_by,
};
pub use probed::Probed;
pub use resume::BUILTINS;
pub(crate) use resume::enter_resumption;

/// What generated code imports.
pub mod prelude {
    pub use ferrolog_number::{Binary, Unary};

    pub use ferrolog_term::{Atom, Small, Term, Unified, exact_float, exact_quotient, int, small};

    pub use super::kernel::{Declined, MachineSafepoint, Safepoint, Sure, Turns};
    pub use super::numbers::{Operation, round_to_int};
    pub use super::probed::CountingSafepoint;
    pub use super::{Description, Link, Name, Native, Numbers, Precompiled, Procedure, Program, Resumption, Retry};
    pub use crate::arithmetic::Comparison;
    pub use crate::{Dialect, Next};
}

/// A link, resolved.
#[derive(Clone, Copy)]
struct ResolvedLink {
    predicate: PredicateId,
    functor: Functor,
    context: ModuleId,
    /// The code, if it is a built-in that returns and needs no guard.
    builtin: Option<Simple>,
}

impl ResolvedLink {
    /// What keeps the place of a link whose unit is not in use.
    fn vacant() -> ResolvedLink {
        let (predicate, functor) = (PredicateId::default(), Functor::new(names::TRUE, 0));
        ResolvedLink { predicate, functor, context: ModuleId::SYSTEM, builtin: None }
    }
}

/// The state of the compiled program in one machine.
pub(crate) struct NativeState {
    /// What is left to do of the direct code that is deoptimising.
    resumption: Term,
    /// What the code that is about to deoptimise has left to be rolled back.
    abandoned: Option<Checkpoint>,
    /// The trail marks in the resumption that have not been handed to a choice point yet.
    unplaced_marks: usize,
    /// Whether the resumptions around the innermost one are being called.
    is_unwrapping: bool,
    pub(crate) program: &'static Program,
    /// The program's libraries that are not in use yet.
    dormant: Vec<&'static Precompiled>,
    links: Vec<ResolvedLink>,
    /// The image's terms, once decoded.
    terms: Vec<Option<std::rc::Rc<Stored>>>,
    /// The predicates made of those terms that are resume clauses.
    resumes: Vec<Option<PredicateId>>,
    /// The program's retries by the addresses of their blocks, once one has been asked for.
    retries: Option<rustc_hash::FxHashMap<usize, &'static Retry>>,
    /// The clauses that its code was made from, once a backtrace has asked.
    places: Option<std::rc::Rc<places::Places>>,
}

impl NativeState {
    pub(crate) fn new(program: &'static Program) -> NativeState {
        let terms = program.first.term as usize + image::term_count(program.image);
        NativeState {
            resumption: Term::NIL,
            abandoned: None,
            unplaced_marks: 0,
            is_unwrapping: false,
            program,
            dormant: program.libraries.to_vec(),
            links: vec![ResolvedLink::vacant(); program.first.link as usize + program.links.len()],
            terms: vec![None; terms],
            resumes: vec![None; terms],
            retries: None,
            places: None,
        }
    }

    /// Whether the nested resumptions of a deoptimisation are still being unwrapped, during which the driver must not
    /// collect. They may hold trail marks, which a collection would invalidate, and unused outputs, which it would keep
    /// alive.
    pub(crate) fn is_resuming(&self) -> bool {
        self.unplaced_marks > 0 || self.is_unwrapping
    }

    /// The entries that compiled code calls through.
    pub(crate) fn linked_predicates(&self) -> impl Iterator<Item = PredicateId> {
        self.links.iter().map(|link| link.predicate)
    }

    /// A term of the image.
    pub(super) fn image_term(&mut self, index: usize) -> std::rc::Rc<Stored> {
        self.terms[index].get_or_insert_with(|| self.program.term(index).into()).clone()
    }
}

/// Resolves the links of a unit.
pub(crate) fn link_unit(m: &mut Machine, unit: &Program) {
    for (number, &link) in (unit.first.link as usize..).zip(unit.links) {
        let (Link::Builtin(Name { module, functor }) | Link::Predicate(Name { module, functor })) = link;
        let context = m.database.ensure_module(module);
        let home = if matches!(link, Link::Builtin(_)) { ModuleId::SYSTEM } else { context };
        let predicate = m.database.entry(home, functor);
        // A built-in that is behind a guard has another dispatch.
        let builtin = match m.database.predicate(predicate).dispatch {
            Dispatch::Simple(&Builtin { implementation: Implementation::Simple(run), .. }) => Some(run),
            _ => None,
        };
        m.native.links[number] = ResolvedLink { predicate, functor, context, builtin };
    }
}

/// Links the precompiled unit of the library whose module this is, and returns it. There is none the second time,
/// or if the program has given the module predicates of its own, which the library's clauses may call.
pub fn link_library(m: &mut Machine, module: ModuleId) -> Option<&'static Program> {
    let name = Term::atom(m.database.module(module).name);
    let position = m.native.dormant.iter().position(|library| library.module == name)?;
    let unit = &m.native.dormant.swap_remove(position).unit;
    let is_own = |predicate: &Predicate| matches!(predicate.definition, Definition::Clauses) && !predicate.provided;
    if m.database.entries_of(module).any(|id| is_own(m.database.predicate(id))) {
        return None;
    }
    link_unit(m, unit);
    Some(unit)
}

/// Has compiled code call by name the built-ins that `is_watched` picks.
pub fn unlink_builtins(m: &mut Machine, is_watched: fn(&Builtin) -> bool) {
    for link in &mut m.native.links {
        if matches!(m.database.predicate(link.predicate).definition, Definition::Builtin(it) if is_watched(it)) {
            link.builtin = None;
        }
    }
}

/// Whether a procedure may run.
pub fn is_attached(m: &Machine, procedure: u32) -> bool {
    m.database.attachment.is_attached(m.native.program.procedure(procedure as usize).group as usize)
}

/// The heads of the clauses that a choice point which goes on at `block` has left, if compiled code has pushed it.
pub(crate) fn heads_left_at(m: &mut Machine, block: Block) -> Option<impl Iterator<Item = Term> + use<>> {
    let retries = m.native.program.units().flat_map(|unit| unit.retries);
    let by_address = || retries.map(|retry| (retry.block as usize, retry)).collect();
    let retry = *m.native.retries.get_or_insert_with(by_address).get(&(block as usize))?;
    let heads = m.native.image_term(retry.heads as usize);
    Some(m.load(&heads).list_prefix().0.skip(retry.first as usize))
}
