//! The program as the compiler sees it: the static predicates that its goals can reach, in core form.
//!
//! Only this module reads the machine's database. The [`Worklist`] finds the predicates and hands each to the
//! [passes](crate::passes), which learn what a name means from the [`Resolver`].

mod claims;
pub(crate) mod clause;
mod cold;
mod credit;
mod effects;
mod generated;
mod heat;
mod profile;
mod read;
mod resolver;
mod roots;
mod store;
pub(crate) mod terms;
mod worklist;

use std::collections::BTreeSet;
use std::ops::Index;

pub(crate) use claims::Claim;
pub(crate) use clause::{Clause, clause_barrier, parameter};
pub(crate) use cold::ColdCall;
pub(crate) use effects::ProgramEffects;
use ferrolog_runtime::arithmetic::Function;
use ferrolog_runtime::builtin::Builtin;
use ferrolog_runtime::database::{MetaArgument, ModuleId, PredicateId};
use ferrolog_runtime::form::Expr;
use ferrolog_runtime::term::{Stored, names};
use ferrolog_runtime::{Atom, Functor};
pub(crate) use generated::{Author, Fallback, GENERATED_MODULE, Lineage};
pub(crate) use heat::Heat;
pub use profile::Fit;
pub(crate) use read::{MAX_GOALS, Operand};
pub(crate) use resolver::Resolver;
use rustc_hash::FxHashMap;
pub(crate) use store::{TermBuilder, join};
pub(crate) use worklist::Worklist;

use crate::analysis::Root;
use crate::ir::Inst;

/// A compiled predicate's position in [`Program::predicates`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(crate) struct PredicateIndex(pub(crate) usize);

/// A name, in the module where it is used.
pub(crate) type Name = (ModuleId, Functor);

/// Where a compiled predicate comes from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Provenance {
    /// The program's source.
    Source,
    /// One of ferrolog's libraries.
    Library,
    /// A goal or a lambda expression that the compiler has given a name.
    Outlined,
    /// A copy of another predicate, for a known closure. No call by name reaches it.
    Specialised(PredicateId),
    /// A part of a loop that stands, in a clause of `origin`, for a call of `generator` and the goals after it. No call
    /// by name reaches it.
    Fragment { origin: PredicateId, generator: Functor },
}

/// A predicate that is compiled.
#[derive(Clone, Debug)]
pub(crate) struct Predicate {
    pub(crate) id: PredicateId,
    pub(crate) module: ModuleId,
    pub(crate) functor: Functor,
    pub(crate) name: Box<str>,
    pub(crate) provenance: Provenance,
    pub(crate) author: Author,
    pub(crate) clauses: Vec<Clause>,
    /// What its code relies on, beside the code of its callees.
    pub(crate) claims: BTreeSet<Claim>,
    /// For a copy or a fragment in a program that may change its code, a rule whose body does the same by name.
    pub(crate) fallback: Option<Stored>,
    /// Whether even compiled code calls it by name.
    pub(crate) is_called_by_name: bool,
    /// Whether a change that survives backtracking may be made to a term that it builds.
    pub(crate) mutates: bool,
    pub(crate) heat: Heat,
    /// What a profile has seen of each argument in all its calls; nothing without one.
    pub(crate) seen: Vec<Inst>,
}

impl Predicate {
    /// Whether it has too many clauses for one function, on which rustc would take far longer than on one for each.
    pub(crate) fn is_large(&self) -> bool {
        self.clauses.len() > 256
    }

    /// Whether it is so many facts that, if it is cold, a search of the database should stand in for even direct code.
    pub(crate) fn is_table(&self) -> bool {
        self.clauses.len() >= heat::MANY_FACTS && self.clauses.iter().all(|clause| clause.body.is_empty())
    }
}

/// Why a predicate is left to the interpreter.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Interpreted {
    /// The program has no definition of it when it is built.
    Undefined,
    /// Its clauses can change while the program runs.
    Dynamic,
    /// Its clauses are in a file that is read afresh each time that the program runs.
    Data,
    /// It has so many facts that an index serves better than code.
    Table,
    /// It has too many clauses or arguments, or too large a clause.
    TooLarge,
    /// It has a clause that looks at its own choice points, starts the tracer, or is too deep to have a core form.
    NeedsInterpreter,
    /// Its goals have the context module of its caller, and compiled calls have theirs built in.
    Transparent,
    /// Code for it would gain too little, going by a profile or by the text of a large program.
    Cold,
    /// It is not of the library that is being precompiled.
    Foreign,
}

/// What an interpreted predicate is expected to hold, going by its clauses and by those that the program asserts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Holds {
    GroundFacts,
    Facts,
    Rules,
}

/// What a name means.
#[derive(Clone)]
pub(crate) enum Target {
    Compiled(PredicateIndex),
    Builtin(&'static Builtin, Vec<MetaArgument>),
    Interpreted { id: Option<PredicateId>, why: Interpreted, holds: Holds },
}

/// The floats in a program's arithmetic.
#[derive(Default)]
pub(crate) struct Floats {
    /// The value of each operand that is a constant float, such as `pi`.
    pub(crate) constants: FxHashMap<Expr, f64>,
    /// Whether the source does any arithmetic that gives floats.
    pub(crate) are_used: bool,
}

/// The program.
#[derive(Default)]
pub(crate) struct Program {
    pub(crate) predicates: Vec<Predicate>,
    pub(crate) targets: FxHashMap<Name, Target>,
    /// The predicates that may be called by name, with what they may be given.
    pub(crate) roots: Vec<Root>,
    /// The modules of the libraries that its interpreted code is expected to call.
    pub(crate) interpreted_libraries: BTreeSet<ModuleId>,
    /// What the name of each [cold call](cold) stands for.
    pub(crate) cold_calls: FxHashMap<Name, ColdCall>,
    /// Whether only a part of it is compiled, as it is large or has a profile.
    pub(crate) is_selective: bool,
    /// Whether it has a profile, from which its roots come.
    pub(crate) is_trained: bool,
    /// Whether it is a library that is being precompiled.
    pub(crate) is_library: bool,
    /// What it may do while it runs.
    pub(crate) effects: ProgramEffects,
    /// The clauses that the compiler made and that the interpreter may need.
    pub(crate) generated: Vec<Stored>,
    pub(crate) modules: FxHashMap<Atom, ModuleId>,
    pub(crate) floats: Floats,
    /// The functions that mean the same in a constraint as in `is/2`; none if constraints cannot be negative.
    pub(crate) integer_functions: FxHashMap<Functor, Function>,
    /// Whether arithmetic follows the standard where SWI-Prolog does not.
    pub(crate) iso: bool,
}

impl Index<PredicateIndex> for Program {
    type Output = Predicate;

    fn index(&self, index: PredicateIndex) -> &Predicate {
        &self.predicates[index.0]
    }
}

/// A closure that is written out, with the further arguments that it will be given.
pub(crate) struct KnownGoal<'a> {
    pub(crate) name: Name,
    pub(crate) arguments: &'a [Expr],
}

impl Program {
    /// The goal that an argument is, given what its predicate does with it.
    pub(crate) fn known_goal<'a>(
        &self,
        mut goal: &'a Expr,
        mut module: ModuleId,
        usage: MetaArgument,
    ) -> Option<KnownGoal<'a>> {
        let extra = match usage {
            MetaArgument::Closure(extra) => usize::from(extra),
            MetaArgument::Existential => 0,
            MetaArgument::Plain | MetaArgument::Grammar | MetaArgument::Qualified => return None,
        };
        loop {
            let (name, arguments) = terms::callable(goal)?;
            match (name, arguments) {
                (names::COLON, [Expr::Atomic(qualifier), inner]) => {
                    (module, goal) = (*self.modules.get(&qualifier.as_atom()?)?, inner);
                }
                (names::COLON, [_, _]) => return None,
                (names::CARET, [_, inner]) if usage == MetaArgument::Existential => goal = inner,
                _ => return Some(KnownGoal { name: (module, Functor::new(name, arguments.len() + extra)), arguments }),
            }
        }
    }
}
