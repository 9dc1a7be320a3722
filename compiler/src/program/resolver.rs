//! What the names of a loaded program mean.
//!
//! This is all that the [passes](crate::passes) see of the machine. They can ask it about names, atoms and constants,
//! and give it new predicates, but they cannot reach the heap or the database.

use std::rc::Rc;

use ferrolog_runtime::arithmetic::Function;
use ferrolog_runtime::builtin::Builtin;
use ferrolog_runtime::database::{Definition, MetaArgument, ModuleId, PredicateId};
use ferrolog_runtime::form::Expr;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::load::{library, meta_arguments};
use ferrolog_runtime::term::Lists;
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Atom, Functor, Machine};
use rustc_hash::FxHashMap;

use super::generated::Generated;
use super::heat::Guide;
use super::terms::{atom, compound, qualified};
use super::{Clause, ColdCall, Interpreted, Name, ProgramEffects};
use crate::Roots;

pub(crate) struct Resolver<'a> {
    pub(super) m: &'a mut Machine,
    pub(super) rehearsal: &'a Rehearsal,
    /// What the program may do while it runs, which bears on what a name can be trusted to mean.
    pub(crate) effects: ProgramEffects,
    /// The clauses of each predicate that has been asked for or generated, before any pass has rewritten them.
    pub(super) clauses: FxHashMap<PredicateId, Result<Rc<[Clause]>, Interpreted>>,
    pub(super) generated: Generated,
    pub(super) guide: Guide<'a>,
    /// What the name of each [cold call](super::cold) stands for.
    pub(super) cold_calls: FxHashMap<Name, ColdCall>,
    /// The module of the library that is being precompiled, if one is.
    precompiled: Option<ModuleId>,
    /// Whether the program is only being judged, and so must be analysed as it is written.
    pub(super) is_judged: bool,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        m: &'a mut Machine,
        rehearsal: &'a Rehearsal,
        roots: &Roots,
        effects: ProgramEffects,
        guide: Guide<'a>,
    ) -> Resolver<'a> {
        let (clauses, cold_calls) = Default::default();
        let precompiled = if let &Roots::Library(module, _) = roots { Some(module) } else { None };
        let (generated, is_judged) = (Generated::new(m, precompiled), matches!(roots, Roots::Declared(_)));
        Resolver { generated, m, rehearsal, effects, clauses, guide, cold_calls, precompiled, is_judged }
    }

    /// Whether a library is being precompiled, and a predicate is of another.
    pub(super) fn is_foreign(&self, id: PredicateId) -> bool {
        self.precompiled.is_some_and(|own| self.m.database.predicate(id).module != own && !self.generated.contains(id))
    }

    /// What lists are made of.
    pub(crate) fn lists(&self) -> Lists {
        self.m.atoms.lists()
    }

    /// The predicate that a name means. One whose library cannot be read is left for the run to complain of.
    pub(crate) fn resolve(&mut self, (module, functor): Name) -> Option<PredicateId> {
        if self.cold_calls.contains_key(&(module, functor)) {
            return None;
        }
        let id = self.m.resolve(module, functor).ok()??;
        let predicate = self.m.database.predicate(id);
        // What a library exports yields to the clauses that a program asserts.
        let yields = matches!(predicate.definition, Definition::Clauses)
            && predicate.provided
            && !self.m.database.module(module).is_library
            && self.effects.inference.updated.contains(&functor);
        if yields { None } else { Some(id) }
    }

    /// The predicate that a name means, if it has clauses that the code of its callers may take for granted.
    pub(crate) fn resolve_fixed(&mut self, name: Name) -> Option<PredicateId> {
        let id = self.resolve(name)?;
        self.is_fixed(id).then_some(id)
    }

    /// Whether a predicate has clauses that the code of its callers may take for granted.
    pub(crate) fn is_fixed(&mut self, id: PredicateId) -> bool {
        self.builtin(id).is_none() && !self.is_called_by_name(id) && self.clauses(id).is_ok()
    }

    /// Whether even compiled code calls a predicate by name. That checks a `det/1` declaration, or keeps the goal
    /// for `parent_goal`. And if the predicate is declared for other files to add to, in a program that loads such files,
    /// it keeps its callers attached when they do.
    pub(super) fn is_called_by_name(&self, id: PredicateId) -> bool {
        let predicate = self.m.database.predicate(id);
        let is_awaited = self.effects.loads && predicate.clause_count() == 0 && !self.generated.contains(id);
        predicate.is_det || predicate.keeps_goal || is_awaited || self.effects.may_load_otherwise && predicate.multifile
    }

    pub(crate) fn builtin(&self, id: PredicateId) -> Option<&'static Builtin> {
        if let Definition::Builtin(builtin) = self.m.database.predicate(id).definition { Some(builtin) } else { None }
    }

    /// Whether a name means a built-in whose calls may be replaced by what it does.
    pub(crate) fn is_inlinable_builtin(&mut self, (module, functor): Name) -> bool {
        self.m.claim_builtin(module, functor).is_some()
    }

    /// Whether a predicate is `>>` of `library(yall)`.
    pub(crate) fn is_lambda(&self, id: PredicateId) -> bool {
        self.m.database.module(self.m.database.predicate(id).module).is_library && self.name_of(id) == ">>"
    }

    /// What a predicate does with each argument; nothing if it has no declaration.
    pub(crate) fn meta_arguments(&self, id: PredicateId) -> Vec<MetaArgument> {
        meta_arguments(self.m, id)
    }

    pub(crate) fn functor_of(&self, id: PredicateId) -> Functor {
        self.m.database.predicate(id).functor
    }

    pub(crate) fn name_of(&self, id: PredicateId) -> &str {
        self.text(self.functor_of(id).name())
    }

    /// The module of one of ferrolog's libraries, which is loaded if need be. A precompiled library may name no other's.
    pub(crate) fn library(&mut self, name: &str) -> Option<ModuleId> {
        library(self.m, name).ok()?.filter(|_| self.precompiled.is_none())
    }

    /// Takes the `Module:` prefixes off a term. Returns the innermost module, or else `module`, and the rest.
    pub(crate) fn strip_module<'t>(&mut self, mut term: &'t Expr, mut module: ModuleId) -> (ModuleId, &'t Expr) {
        while let Some((name, inner)) = qualified(term) {
            (module, term) = (self.module(name), inner);
        }
        (module, term)
    }

    pub(crate) fn module(&mut self, name: Atom) -> ModuleId {
        self.m.database.ensure_module(name)
    }

    /// `Module:Term`.
    pub(crate) fn qualify(&self, module: ModuleId, term: Expr) -> Expr {
        compound(names::COLON, [atom(self.m.database.module(module).name), term])
    }

    /// The atom with this text, which is kept for as long as the machine.
    pub(crate) fn atom(&mut self, text: &str) -> Atom {
        let atom = self.m.atoms.intern(text);
        self.m.atoms.pin(atom)
    }

    pub(crate) fn text(&self, atom: Atom) -> &str {
        self.m.atoms.name(atom)
    }

    /// The evaluable function with this name and arity.
    pub(crate) fn function(&mut self, functor: Functor) -> Option<Function> {
        self.m.function(functor)
    }
}
