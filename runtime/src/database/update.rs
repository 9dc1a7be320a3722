//! Adding and erasing clauses.

use std::rc::Rc;

use super::{Clause, Definition, ModuleId, Place, PredicateId, is_iso_core};
use crate::error::{Fallible, Stop};
use crate::machine::MAX_ARGUMENTS;
use crate::term::{Functor, names};
use crate::{Machine, Term};

/// Where a new clause goes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum End {
    /// Before the others.
    Front,
    /// After the others.
    Back,
}

/// Who adds a clause.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Origin {
    /// The running program, which may change only dynamic predicates.
    Asserted(End),
    /// The loader.
    Loaded(Place),
    /// The compiler or the runtime, for a static predicate that is in no file.
    Generated,
}

impl Machine {
    /// Adds `Head :- Body`, or a fact.
    pub fn add_clause(&mut self, term: Term, module: ModuleId, origin: Origin) -> Fallible<Rc<Clause>> {
        let (module, term) = self.strip_module(term, module);
        let [head, body] = term.as_struct(names::NECK).unwrap_or([term, names::TRUE.into()]);
        let (head_module, head) = self.strip_module(head, module);
        let functor = self.expect_head(head)?;
        let body = self.prepare_body(body)?;
        let id = match origin {
            Origin::Asserted(_) => self.dynamic_predicate(head_module, functor)?,
            Origin::Loaded(place) => self.loaded_predicate(head_module, functor, place)?,
            Origin::Generated => self.own_predicate(head_module, functor)?,
        };
        Ok(self.attach_clause(id, [head, body], module, origin))
    }

    /// Name and arity of the clause head that `head` must be.
    pub fn expect_head(&mut self, head: Term) -> Fallible<Functor> {
        if head.has_functor(Functor::new(names::COLON, 2)) {
            return Err(self.type_error("module", head.arguments().next().unwrap_or(head)));
        }
        let functor = self.expect_callable(head)?;
        if functor.arity() > MAX_ARGUMENTS { Err(self.representation_error("max_arity")) } else { Ok(functor) }
    }

    /// Adds a clause whose head and body have been checked.
    pub fn attach_clause(
        &mut self,
        id: PredicateId,
        [head, body]: [Term; 2],
        module: ModuleId,
        origin: Origin,
    ) -> Rc<Clause> {
        let is_rule = body.deref() != names::TRUE.into();
        let term = if is_rule { self.structure(names::NECK, [head, body]) } else { head };
        let stored = self.store_plain(term);
        let place = if let Origin::Loaded(place) = origin { Some(place) } else { None };
        self.database.generation += 1;
        let clause = Rc::new(Clause::new(stored, is_rule, id, module, place, self.database.generation));
        let top = self.choice_top();
        let predicate = &mut self.database.predicates[id.0 as usize];
        predicate.clauses.add(clause.clone(), predicate.functor.arity(), origin == Origin::Asserted(End::Front), top);
        self.note_change(id);
        clause
    }

    /// Erases a clause. Calls that have begun still see it.
    pub fn erase(&mut self, clause: &Rc<Clause>) {
        if clause.is_erased() {
            return;
        }
        // The reference may be to an entry that is about to go.
        let clause = clause.clone();
        self.database.generation += 1;
        clause.died.set(self.database.generation);
        let top = self.choice_top();
        self.database.predicates[clause.predicate.0 as usize].clauses.note_erasure(&clause, top);
        self.note_change(clause.predicate);
        if clause.is_rule() {
            self.database.erased.push(clause);
            self.note_erased_rule();
        }
    }

    /// Erases every clause of a predicate.
    pub fn erase_all(&mut self, id: PredicateId) {
        let clauses: Vec<_> = self.database.predicate(id).clauses().cloned().collect();
        clauses.iter().for_each(|clause| self.erase(clause));
    }

    /// The dynamic predicate that a program means by `functor`, made if there is none.
    pub fn dynamic_predicate(&mut self, module: ModuleId, functor: Functor) -> Fallible<PredicateId> {
        let local = self.database.find(module, functor).map(|id| (id, self.database.predicate(id).definition));
        let existing = match local {
            Some((id, Definition::Clauses)) if self.database.predicate(id).dynamic => return Ok(id),
            Some((id, Definition::Clauses | Definition::Imported(_))) => self.database.follow(id),
            _ => self.database.find(ModuleId::SYSTEM, functor).and_then(|id| self.database.follow(id)),
        };
        match existing.map(|id| (id, self.database.predicate(id))) {
            Some((id, predicate)) if predicate.dynamic => Ok(id),
            // What a library exports yields to the program's own version, even when it was imported by name.
            Some((id, predicate))
                if predicate.module == ModuleId::SYSTEM || !self.database.module(predicate.module).is_library =>
            {
                Err(self.static_procedure_error(id))
            }
            _ => self.declare_dynamic(module, functor),
        }
    }

    /// `dynamic/1`.
    pub fn declare_dynamic(&mut self, module: ModuleId, functor: Functor) -> Fallible<PredicateId> {
        let id = self.own_predicate(module, functor)?;
        if !self.database.predicate(id).dynamic {
            self.note_change(id);
            self.database.update(id, |predicate| predicate.dynamic = true);
        }
        Ok(id)
    }

    /// The predicate of `module` itself for `functor`, defined if it was not.
    pub fn own_predicate(&mut self, module: ModuleId, functor: Functor) -> Fallible<PredicateId> {
        let id = self.database.entry(module, functor);
        let definition = self.database.predicate(id).definition;
        if matches!(definition, Definition::Clauses) {
            return Ok(id);
        }
        let protected = is_iso_core(self.atoms.name(functor.name()), functor.arity()) && !self.loading_library();
        if protected || matches!(definition, Definition::Builtin(_)) {
            return Err(self.static_procedure_error(id));
        }
        self.database.define(id);
        self.note_change(id);
        Ok(id)
    }

    /// The error for an attempt to change a static predicate.
    pub fn static_procedure_error(&mut self, id: PredicateId) -> Stop {
        let indicator = self.indicator_of(id);
        self.permission_error("modify", "static_procedure", indicator)
    }
}
