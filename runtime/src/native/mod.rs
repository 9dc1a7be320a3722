//! What generated code runs on: the description of a compiled program, and the operations that its code calls.

mod calls;
mod entry;
mod escape;
pub mod image;
mod intrinsics;
mod kernel;
mod numbers;
mod terms;

pub(crate) use escape::BUILTINS;
pub use escape::Record;

/// What generated code imports.
pub mod prelude {
    pub use ferrolog_number::{Binary, Unary};

    pub use super::kernel::{Declined, Sure, Turns, Watch};
    pub use super::numbers::{Small, Step, exact_float, exact_quotient, int, round_to_int, small};
    pub use super::{Attachment, Entry, Link, Name, Program, Record};
    pub use crate::arithmetic::Comparison;
    pub use crate::machine::Unified;
    pub use crate::{Atom, Dialect, Machine, Next, Term};
}

pub(crate) use entry::Entries;

use crate::builtins::{Builtin, Implementation, Simple};
use crate::database::{Definition, ModuleId, Origin, PredicateId};
use crate::machine::Block;
use crate::term::{Atom, Functor, names};
use crate::{Machine, Term};

/// A compiled program.
pub struct Program {
    /// Its atoms, which follow the runtime's fixed ones.
    pub atoms: &'static [&'static str],
    /// The predicates that its code calls by name.
    pub links: &'static [Link],
    /// Its procedures. Each takes its inputs and then its outputs from the argument registers.
    pub procedures: &'static [Block],
    /// The predicates that its code stands in for or relies on.
    pub attachments: &'static [Attachment],
    /// Its clauses and directives, and the terms that its code refers to, as [`image`] encodes them.
    pub image: &'static [u8],
}

impl Program {
    /// No program.
    pub const EMPTY: Program = Program { atoms: &[], links: &[], procedures: &[], attachments: &[], image: &[] };
}

/// A predicate, by the name that it has in a module.
#[derive(Clone, Copy)]
pub struct Name {
    module: Atom,
    functor: Functor,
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

/// A predicate that native code relies on, and the procedures that calls by name may use.
pub struct Attachment {
    /// The predicate.
    pub name: Name,
    /// Its procedures, the most specialised first.
    pub entries: &'static [Entry],
}

/// A procedure, with the calls that it suits. Each mask has a bit per argument.
pub struct Entry {
    /// The index in [`Program::procedures`].
    pub procedure: u32,
    /// The arguments that it expects to be ground.
    pub ground: u64,
    /// The arguments that it expects to be bound.
    pub bound: u64,
    /// The arguments that must be distinct variables which occur in no other argument.
    pub outputs: u64,
}

/// A link, resolved.
#[derive(Clone, Copy)]
struct Linked {
    predicate: PredicateId,
    functor: Functor,
    context: ModuleId,
    /// The code, if it is a built-in that returns.
    builtin: Option<Simple>,
}

/// The state of the compiled program in one machine.
pub(crate) struct Attached {
    /// What is left to do of the direct code that is escaping.
    record: Term,
    /// The trail marks in that record that have not been handed to a choice point yet.
    loose_marks: usize,
    program: &'static Program,
    /// The steps of loading it that have not been taken.
    steps: image::Reader,
    links: Vec<Linked>,
    /// The image's terms, once decoded.
    terms: Vec<Option<std::rc::Rc<crate::term::Stored>>>,
    /// The predicates made of those terms that are resume clauses.
    resumes: Vec<Option<PredicateId>>,
    /// Set once the program has changed something that the code relies on.
    detached: bool,
}

impl Attached {
    pub(crate) fn new(program: &'static Program) -> Attached {
        let terms = image::term_count(program.image);
        Attached {
            record: Term::NIL,
            loose_marks: 0,
            program,
            steps: image::Reader::default(),
            links: Vec::new(),
            terms: vec![None; terms],
            resumes: vec![None; terms],
            detached: false,
        }
    }

    /// Whether a record holds trail marks, which a collection would invalidate.
    pub(crate) fn is_landing(&self) -> bool {
        self.loose_marks > 0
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

    /// Lets calls of a predicate use its native code, now that it and all that it calls are complete.
    fn attach(&mut self, attachment: &'static Attachment) {
        if !self.native.detached {
            let module = self.database.ensure_module(attachment.name.module);
            let id = self.database.entry(module, attachment.name.functor);
            self.database.update(id, |predicate| {
                (predicate.native, predicate.sealed) = (Entries::new(attachment.entries), true)
            });
        }
    }

    /// Notes that a predicate is being changed. If native code relies on it, all calls by name go back to the
    /// interpreter.
    #[inline]
    pub(crate) fn note_change(&mut self, id: PredicateId) {
        self.record_change(id);
        if self.database.predicate(id).sealed && !self.loading_library() {
            self.detach_native();
        }
    }

    /// Makes every call by name use the interpreter from now on.
    #[cold]
    pub fn detach_native(&mut self) {
        self.native.detached = true;
        for id in self.database.predicates() {
            self.database.update(id, |predicate| (predicate.native, predicate.sealed) = (Entries::default(), false));
        }
    }

    /// Whether the compiled procedures still stand for the predicates that they were made from.
    pub fn is_attached(&self) -> bool {
        !self.native.detached
    }

    /// A term of the image.
    fn image_term(&mut self, index: usize) -> std::rc::Rc<crate::term::Stored> {
        let image = self.native.program.image;
        self.native.terms[index].get_or_insert_with(|| image::term(image, index).into()).clone()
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
        self.database.update(id, |predicate| predicate.definition = Definition::Clauses);
        rules.for_each(|rule| _ = self.attach_clause(id, rule, ModuleId::SYSTEM, Origin::Generated));
        self.native.resumes[index] = Some(id);
        id
    }
}
