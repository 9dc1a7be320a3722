//! Adding and erasing clauses.

use ferrolog_term::{Fallible, Functor, Stop, Term, names};
use rustc_hash::FxHashSet;

use super::clause::{FileId, Header};
use super::seal::{check_open, check_unsealed, check_unshadowed};
use super::{Change, Clause, ClauseRef, Definition, ModuleId, Place, Predicate, PredicateId, Role, is_iso_core};
use crate::Machine;
use crate::form::{asks_for_inferences, no_matching_rule, prepare_body, translate_single_sided};
use crate::machine::MAX_ARGUMENTS;
use crate::machine::note_questions;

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
    Loaded {
        /// Where the clause was read.
        place: Place,
        /// The file being loaded.
        owner: FileId,
    },
    /// The compiler or the runtime, for a static predicate that is in no file.
    Generated,
}

/// A file that owns the clauses which are asserted while it loads.
#[derive(Debug)]
pub struct Adoption {
    /// The file.
    pub file: FileId,
    /// The predicates that have been given such clauses, or emptied to take them.
    pub predicates: FxHashSet<PredicateId>,
}

impl Machine {
    /// The predicate of `module` itself that `term` is a fact for, if it is dynamic and takes a fact as it stands.
    #[inline]
    pub fn plain_dynamic(&self, term: Term, module: ModuleId) -> Option<PredicateId> {
        let functor = term.functor()?;
        let id = self.database.find(module, functor)?;
        let predicate = self.database.predicate(id);
        let is_plain = matches!(predicate.definition, Definition::Clauses)
            && predicate.role == Role::Plain
            && !predicate.single_sided
            && (functor.arity() > 0 || term.is_atom())
            && !matches!(functor.name(), names::NECK | names::SINGLE_SIDED | names::COLON);
        (predicate.dynamic && is_plain).then_some(id)
    }

    /// Adds `Head :- Body`, `Head => Body`, or a fact.
    pub fn add_clause(&mut self, term: Term, module: ModuleId, origin: Origin) -> Fallible<ClauseRef> {
        self.add_clause_to(term, module, origin, |m, module, functor| match origin {
            Origin::Asserted(_) => m.dynamic_predicate(module, functor),
            Origin::Loaded { .. } | Origin::Generated => m.own_predicate(module, functor),
        })
    }

    /// Like [`Machine::add_clause`], where `predicate_for` finds or makes the predicate for the head's module and name.
    pub fn add_clause_to(
        &mut self,
        term: Term,
        module: ModuleId,
        origin: Origin,
        predicate_for: impl FnOnce(&mut Machine, ModuleId, Functor) -> Fallible<PredicateId>,
    ) -> Fallible<ClauseRef> {
        let (module, term) = self.strip_module(term, module);
        let rule = term.as_struct(names::SINGLE_SIDED).filter(|_| !self.syntax.iso);
        let term = rule.map_or(Ok(term), |[left, body]| translate_single_sided(self, left, body))?;
        let [head, body] = term.as_struct(names::NECK).unwrap_or([term, names::TRUE.into()]);
        let (head_module, head) = self.strip_module(head, module);
        let functor = self.expect_head(head)?;
        let body = prepare_body(self, body)?;
        self.ensure_clause_space()?;
        let id = predicate_for(self, head_module, functor)?;
        let id = self.database.home(id);
        let parts = [self.head_for(id, head), body];
        if rule.is_some() || self.database.predicate(id).single_sided {
            return self.attach_single_sided(id, parts, module, origin, rule.is_some());
        }
        Ok(self.attach_clause(id, parts, module, origin))
    }

    /// Adds a clause to a predicate that has or is to have `=>` rules, keeping the clause that raises an error last.
    #[cold]
    fn attach_single_sided(
        &mut self,
        id: PredicateId,
        parts: [Term; 2],
        module: ModuleId,
        origin: Origin,
        single_sided: bool,
    ) -> Fallible<ClauseRef> {
        let predicate = self.database.predicate(id);
        // A program may have retracted it. No rule looks like it, as each has a cut.
        let throws = |clause: &&ClauseRef| {
            clause.is_rule() && clause.term().key_at([1]) == Some(Functor::new(names::THROW, 1).key())
        };
        let last = predicate.clauses().next_back().filter(|_| predicate.single_sided).filter(throws).cloned();
        if predicate.single_sided != single_sided && predicate.clause_count() > usize::from(last.is_some()) {
            let indicator = self.indicator_of(id);
            return Err(self.permission_error("define", "procedure", indicator));
        }
        if let Some(fallback) = last {
            self.erase(&fallback);
        }
        self.database.update(id, |predicate| predicate.single_sided = single_sided);
        let clause = self.attach_clause(id, parts, module, origin);
        if single_sided {
            let fallback = no_matching_rule(self, id);
            self.attach_clause(id, fallback, self.database.predicate(id).module, Origin::Generated);
        }
        Ok(clause)
    }

    /// `head` under the name of the predicate `id`, which differs only between a tabled predicate and its worker. A head
    /// without arguments becomes an atom.
    #[inline]
    pub fn head_for(&mut self, id: PredicateId, head: Term) -> Term {
        let functor = self.database.predicate(id).functor;
        if head.functor() == Some(functor) && functor.arity() > 0 {
            return head;
        }
        self.compound(functor.name(), &head.arguments().collect::<Vec<_>>())
    }

    /// Name and arity of the clause head that `head` must be.
    pub fn expect_head(&mut self, head: Term) -> Fallible<Functor> {
        if head.has_functor(Functor::new(names::COLON, 2)) {
            return Err(self.type_error("module", head.arguments().next().unwrap_or(head)));
        }
        let functor = self.expect_callable(head)?;
        if functor.arity() > MAX_ARGUMENTS { Err(self.too_many_arguments()) } else { Ok(functor) }
    }

    /// Adds a clause whose head and body have been checked.
    pub fn attach_clause(
        &mut self,
        id: PredicateId,
        [head, body]: [Term; 2],
        module: ModuleId,
        origin: Origin,
    ) -> ClauseRef {
        let is_rule = body.deref() != names::TRUE.into();
        let term = if is_rule { self.structure(names::NECK, [head, body]) } else { head };
        let is_in_front = origin == Origin::Asserted(End::Front);
        self.database.generation += 1;
        let mut header = Header::new(id, module, self.database.generation, is_rule, is_in_front);
        header.provided = self.loading_library();
        if let Origin::Loaded { place, owner } = origin {
            (header.place, header.owner) = (Some(place), Some(owner));
        } else if matches!(origin, Origin::Asserted(_)) && self.database.adoption.is_some() {
            header.owner = self.adopt_asserted(id);
        }
        let clause = self.with_plain_copy(term, |cells| ClauseRef::new(header, cells));
        if is_rule && !self.database.is_counting() && asks_for_inferences(clause.term()) {
            self.database.start_counting();
        }
        if is_rule {
            note_questions(self, clause.term(), body, module);
        }
        self.database.journal_addition(id);
        self.database.clause_bytes += clause.bytes();
        let top = self.choice_top();
        let predicate = &mut self.database.predicates[id.0 as usize];
        predicate.clauses.add(clause.clone(), predicate.functor.arity(), is_in_front, top);
        if !self.database.transactions.is_empty() {
            self.database.note_addition_in_transaction(&clause);
        }
        self.note_clause_change(id, Some(&clause));
        clause
    }

    /// Notes that one clause of a predicate has come or gone, or else that any may have.
    #[inline]
    pub(super) fn note_clause_change(&mut self, id: PredicateId, clause: Option<&ClauseRef>) {
        let predicate = &mut self.database.predicates[id.0 as usize];
        (predicate.last_change, predicate.changes) = (self.database.generation, predicate.changes + 1);
        let is_of_rules = clause.map_or_else(|| predicate.may_have_rules(), |clause| clause.is_rule());
        self.database.code_version += u64::from(is_of_rules || !predicate.dynamic);
        if predicate.is_watched {
            let change = clause.cloned().map_or(Change::Predicate(id), Change::Clause);
            self.database.change_log.add(change, self.database.generation);
        }
        if !self.database.predicate(id).dynamic {
            self.database.note_library_change(id);
            self.database.review_claims_on(id);
        }
    }

    /// Erases a clause. Calls that have begun still see it.
    pub fn erase(&mut self, clause: &ClauseRef) {
        if clause.is_erased() {
            return;
        }
        // The reference may be to an entry that is about to go.
        let clause = clause.clone();
        self.database.journal_erasure(&clause);
        self.database.generation += 1;
        clause.died.set(self.database.generation);
        if self.database.transactions.is_empty() || !self.database.hide(&clause) {
            self.discard(&clause);
        }
        self.note_clause_change(clause.predicate, Some(&clause));
    }

    /// Takes an erased clause out of its predicate.
    #[inline(always)]
    pub(super) fn discard(&mut self, clause: &ClauseRef) {
        self.database.clause_bytes -= clause.bytes();
        self.note_erased_bytes(clause.bytes());
        let top = self.choice_top();
        self.database.predicates[clause.predicate.0 as usize].clauses.note_erasure(clause, top);
        if !self.database.referenced.is_empty() && !self.database.may_restore(clause) {
            self.database.referenced.remove(&clause.id());
        }
        if clause.is_rule() {
            self.database.erased.push(clause.clone());
            self.note_erased_rule();
        }
    }

    /// Erases every clause of a predicate.
    pub fn erase_all(&mut self, id: PredicateId) {
        let clauses: Vec<_> = self.database.predicate(id).clauses().cloned().collect();
        clauses.iter().for_each(|clause| self.erase(clause));
    }

    /// Puts the clauses of a predicate in the order of their keys. Calls that have begun keep the old order.
    pub fn sort_clauses<K: Ord>(&mut self, id: PredicateId, key: impl Fn(&Clause) -> K) {
        self.database.journal_order(id);
        let top = self.choice_top();
        self.database.predicates[id.0 as usize].clauses.sort_by_key(key, top);
        self.database.generation += 1;
        self.note_clause_change(id, None);
    }

    /// The dynamic predicate that a program means by `functor`, made if there is none.
    pub fn dynamic_predicate(&mut self, module: ModuleId, functor: Functor) -> Fallible<PredicateId> {
        let local = self.database.find(module, functor).map(|id| (id, self.database.predicate(id).definition));
        let existing = match local {
            Some((id, Definition::Clauses)) if self.database.predicate(id).dynamic => return Ok(id),
            Some((id, Definition::Imported(_))) if self.database.follow(id).is_none() => {
                // What is imported before it is defined belongs to the exporter all the same.
                let exported = self.database.predicate(self.database.origin(id));
                if !self.database.module(exported.module).is_library {
                    return self.declare_dynamic(exported.module, exported.functor);
                }
                None
            }
            Some((id, Definition::Clauses | Definition::Imported(_))) => self.database.follow(id),
            // As in SWI-Prolog, a module that has called an inherited dynamic predicate shares it from then on.
            Some((_, Definition::Inherited(id))) if self.database.predicate(id).dynamic => Some(id),
            _ => self.database.find(ModuleId::SYSTEM, functor).and_then(|id| self.database.follow(id)),
        };
        match existing.map(|id| (id, self.database.predicate(self.database.home(id)))) {
            Some((id, predicate)) if predicate.dynamic => Ok(self.database.home(id)),
            Some((id, predicate)) if !self.yields_to(module, predicate) => Err(self.static_procedure_error(id)),
            _ => self.declare_dynamic(module, functor),
        }
    }

    /// Whether a static predicate gives way to a dynamic one of `module`. What a library exports does, even when it
    /// was imported by name. So does a built-in that the standard does not define, unless the standard is in force.
    fn yields_to(&self, module: ModuleId, predicate: &Predicate) -> bool {
        let (owner, functor) = (predicate.module, predicate.functor);
        if owner != ModuleId::SYSTEM {
            return self.database.module(owner).is_library;
        }
        !self.database.module(module).is_library
            && !self.syntax.iso
            && !is_iso_core(self.atoms.name(functor.name()), functor.arity())
    }

    /// `dynamic/1`.
    pub fn declare_dynamic(&mut self, module: ModuleId, functor: Functor) -> Fallible<PredicateId> {
        let id = self.own_predicate(module, functor)?;
        let id = self.database.home(id);
        if !self.database.predicate(id).dynamic {
            check_unsealed(self, id)?;
            self.database.update(id, |predicate| predicate.dynamic = true);
        }
        Ok(id)
    }

    /// The predicate of `module` itself for `functor`, defined if it was not.
    pub fn own_predicate(&mut self, module: ModuleId, functor: Functor) -> Fallible<PredicateId> {
        let is_intrusion = self.database.module(module).is_library && !self.loading_library();
        if is_intrusion {
            (self.hooks.complete_library)(self, module)?;
        }
        let id = self.database.entry(module, functor);
        let definition = self.database.predicate(id).definition;
        if matches!(definition, Definition::Clauses) {
            return check_open(self, id).map(|()| id);
        }
        let protected = is_iso_core(self.atoms.name(functor.name()), functor.arity()) && !self.loading_library();
        if protected || matches!(definition, Definition::Builtin(_)) {
            return Err(self.static_procedure_error(id));
        }
        check_unshadowed(self, id, None)?;
        if is_intrusion && self.resolve(module, functor)?.is_some() {
            self.database.alter_libraries();
        }
        self.database.define(id);
        Ok(id)
    }

    /// The error for an attempt to change a static predicate.
    pub fn static_procedure_error(&mut self, id: PredicateId) -> Stop {
        let indicator = self.indicator_of(id);
        self.permission_error("modify", "static_procedure", indicator)
    }

    /// Whether the clauses being read are one of ferrolog's libraries.
    #[inline]
    pub fn loading_library(&self) -> bool {
        self.database.providing > 0
    }

    /// Does `work`, whose predicates and clauses count as ferrolog's own.
    pub fn provide<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        self.database.providing += 1;
        let result = work(self);
        self.database.providing -= 1;
        result
    }

    /// Whether the clauses that are asserted for a predicate now may belong to a file. The counts of `gensym/2` do not,
    /// so that it never gives a name twice.
    #[cold]
    pub(super) fn is_adoptable(&self, id: PredicateId) -> bool {
        let module = self.database.module(self.database.predicate(id).module);
        let is_count = module.is_library && self.atoms.name(module.name) == "gensym";
        !is_count && !self.loading_library()
    }

    /// Notes that the file which adopts asserted clauses uses a dynamic predicate, and returns that file.
    #[cold]
    pub fn adopt_asserted(&mut self, id: PredicateId) -> Option<FileId> {
        let is_adoptable = self.is_adoptable(id);
        let adoption = self.database.adoption.as_mut().filter(|_| is_adoptable)?;
        adoption.predicates.insert(id);
        Some(adoption.file)
    }
}
