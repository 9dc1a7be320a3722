//! What generated code runs on: the state of a compiled program, and the operations that its code calls.

mod calls;
mod description;
mod entry;
mod escape;
pub mod image;
mod intrinsics;
mod kernel;
mod numbers;
mod terms;

pub use description::{Claim, Entry, Group, Link, Member, Name, Procedure, Program, Reliance, Retry};
pub(crate) use escape::BUILTINS;
pub use escape::Record;

/// What generated code imports.
pub mod prelude {
    pub use ferrolog_number::{Binary, Unary};

    pub use super::kernel::{Declined, Sure, Turns, Watch};
    pub use super::numbers::{Small, Step, exact_float, exact_quotient, int, round_to_int, small};
    pub use super::{Claim, Entry, Group, Link, Member, Name, Procedure, Program, Record, Reliance, Retry};
    pub use crate::arithmetic::Comparison;
    pub use crate::machine::Unified;
    pub use crate::{Atom, Dialect, Machine, Next, Term};
}

pub(crate) use entry::Entries;

use crate::builtins::{Builtin, Implementation, Simple};
use crate::database::{Definition, ModuleId, Origin, PredicateId};
use crate::term::{Functor, names};
use crate::{Machine, Term};

/// A link, resolved.
#[derive(Clone, Copy)]
struct Linked {
    predicate: PredicateId,
    functor: Functor,
    context: ModuleId,
    /// The code, if it is a built-in that returns and needs no guard.
    builtin: Option<Simple>,
}

/// The state of the compiled program in one machine.
pub(crate) struct Attached {
    /// What is left to do of the direct code that is escaping.
    record: Term,
    /// The trail marks in that record that have not been handed to a choice point yet.
    loose_marks: usize,
    /// Whether the records around the innermost one are being called.
    is_unwrapping: bool,
    program: &'static Program,
    links: Vec<Linked>,
    /// The image's terms, once decoded.
    terms: Vec<Option<std::rc::Rc<crate::term::Stored>>>,
    /// The predicates made of those terms that are resume clauses.
    resumes: Vec<Option<PredicateId>>,
    /// The program's retries by the addresses of their blocks, once one has been asked for.
    retries: Option<rustc_hash::FxHashMap<usize, &'static Retry>>,
}

impl Attached {
    pub(crate) fn new(program: &'static Program) -> Attached {
        let terms = image::term_count(program.image);
        Attached {
            record: Term::NIL,
            loose_marks: 0,
            is_unwrapping: false,
            program,
            links: Vec::new(),
            terms: vec![None; terms],
            resumes: vec![None; terms],
            retries: None,
        }
    }

    /// Whether the driver must wait for the records of an escape to be taken apart. They may hold trail marks, which a
    /// collection would invalidate, and outputs that their callers have no use for, which it would keep.
    pub(crate) fn is_landing(&self) -> bool {
        self.loose_marks > 0 || self.is_unwrapping
    }
}

impl Machine {
    pub(crate) fn link_program(&mut self) {
        for &link in self.native.program.links {
            let (Link::Builtin(Name { module, functor }) | Link::Predicate(Name { module, functor })) = link;
            let context = self.database.ensure_module(module);
            let home = if matches!(link, Link::Builtin(_)) { ModuleId::SYSTEM } else { context };
            let predicate = self.database.entry(home, functor);
            let builtin = match self.database.predicate(predicate).definition {
                Definition::Builtin(&Builtin { implementation: Implementation::Simple(run), .. }) => Some(run),
                _ => None,
            };
            self.native.links.push(Linked { predicate, functor, context, builtin });
        }
    }

    /// Has compiled code call by name the built-ins that `is_watched` picks.
    pub(crate) fn unlink_builtins(&mut self, is_watched: fn(&Builtin) -> bool) {
        for link in &mut self.native.links {
            if matches!(self.database.predicate(link.predicate).definition, Definition::Builtin(it) if is_watched(it)) {
                link.builtin = None;
            }
        }
    }

    /// The entries that compiled code calls through.
    pub(crate) fn linked_predicates(&self) -> impl Iterator<Item = PredicateId> {
        self.native.links.iter().map(|link| link.predicate)
    }

    /// Whether the code of a group no longer stands for the predicates that it was made from.
    #[inline(always)]
    pub fn is_detached(&self, group: usize) -> bool {
        !self.database.attachment.is_attached(group)
    }

    /// Whether a procedure may run.
    pub fn is_attached(&self, procedure: u32) -> bool {
        !self.is_detached(self.native.program.procedures[procedure as usize].group as usize)
    }

    /// A term of the image.
    fn image_term(&mut self, index: usize) -> std::rc::Rc<crate::term::Stored> {
        let image = self.native.program.image;
        self.native.terms[index].get_or_insert_with(|| image::term(image, index).into()).clone()
    }

    /// The heads of the clauses that a choice point which goes on at `block` has left, if compiled code has pushed it.
    pub(crate) fn heads_left_at(&mut self, block: crate::machine::Block) -> Option<impl Iterator<Item = Term> + use<>> {
        let retries = self.native.program.retries;
        let by_address = || retries.iter().map(|retry| (retry.block as usize, retry)).collect();
        let retry = *self.native.retries.get_or_insert_with(by_address).get(&(block as usize))?;
        let heads = self.image_term(retry.heads as usize);
        Some(self.load(&heads).list_prefix().0.skip(retry.first as usize))
    }

    /// The anonymous predicate whose clauses are in the image's list at `index`.
    fn resume_predicate(&mut self, index: usize) -> PredicateId {
        if let Some(id) = self.native.resumes[index] {
            return id;
        }
        let rules = self.load(&image::term(self.native.program.image, index)).list_prefix().0;
        let mut rules = rules.filter_map(|rule| rule.as_struct::<2>(names::NECK)).peekable();
        let functor = rules.peek().and_then(|[head, _]| head.functor()).expect("a resume point has a rule");
        let id = self.database.anonymous(ModuleId::SYSTEM, functor);
        self.provide(|m| {
            m.database.update(id, |predicate| predicate.definition = Definition::Clauses);
            rules.for_each(|rule| _ = m.attach_clause(id, rule, ModuleId::SYSTEM, Origin::Generated));
        });
        self.native.resumes[index] = Some(id);
        id
    }
}
