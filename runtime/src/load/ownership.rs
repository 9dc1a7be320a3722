//! Which file a clause belongs to, and what follows from that.
//!
//! A predicate that is not multifile has the clauses of one file, so another file's first clause replaces them. Loading
//! a file again takes back what it gave and declared.

use ferrolog_reader::Diagnostic;
use rustc_hash::FxHashSet;

use super::FileId;
use super::reload::Positions;
use crate::database::{Definition, ModuleId, Origin, Place, PredicateId, Role};
use crate::term::{Functor, names};
use crate::{Fallible, Machine, Term};

/// The predicates of `user` that are dynamic and multifile without being declared so.
const HOOKS: &[(&str, usize)] = &[
    ("term_expansion", 2),
    ("term_expansion", 4),
    ("goal_expansion", 2),
    ("goal_expansion", 4),
    ("file_search_path", 2),
    ("prolog_file_type", 2),
    ("prolog_load_file", 2),
    ("portray", 1),
    ("message_hook", 3),
    ("thread_message_hook", 3),
    ("exception", 3),
];

/// What a file has done to predicates since its load began.
#[derive(Clone, Default)]
pub(super) struct Contribution {
    /// The predicates that hold its clauses.
    pub(super) defined: FxHashSet<PredicateId>,
    pub(super) declared: FxHashSet<PredicateId>,
}

impl Machine {
    /// Adds a clause that has been read and expanded, and returns its predicate unless it is refused.
    pub(super) fn load_clause(&mut self, clause: Term, place: Place) -> Fallible<Option<PredicateId>> {
        self.loader.load().place = place;
        let origin = Origin::Loaded { place, owner: self.loader.load().file };
        match self.add_clause(clause, self.loader.module(), origin) {
            Ok(clause) => Ok(Some(clause.predicate)),
            Err(crate::Stop::Throw(ball)) if !self.ends_load(ball) => {
                self.report_exception(ball, Some(place)).map(|()| None)
            }
            Err(stop) => Err(stop),
        }
    }

    /// The predicate that a clause read at `place` belongs to.
    pub(crate) fn loaded_predicate(
        &mut self,
        module: ModuleId,
        functor: Functor,
        place: Place,
    ) -> Fallible<PredicateId> {
        let visible = self.database.find(module, functor).and_then(|id| self.database.follow(id));
        let named = match visible.filter(|&id| self.database.predicate(id).multifile) {
            Some(shared) => shared,
            None => self.check_override(module, functor).and_then(|()| self.own_predicate(module, functor))?,
        };
        let (id, file) = (self.database.home(named), self.loader.load().file);
        let previous = self.loader.load().latest.replace(named);
        if !self.loader.file(file).contribution.defined.contains(&id) {
            self.check_rivalry(named)?;
            self.loader.file_mut(file).contribution.defined.insert(id);
            self.declare_if_hook(module, functor, named)?;
            self.replace_definition(named, place)?;
            self.database.update(id, |predicate| predicate.file = Some(file));
        } else if let Some(previous) = previous.filter(|&previous| previous != named) {
            self.check_contiguity(named, previous)?;
        }
        Ok(id)
    }

    fn declare_if_hook(&mut self, module: ModuleId, functor: Functor, id: PredicateId) -> Fallible<()> {
        let is_hook = (module == ModuleId::USER || module == ModuleId::SYSTEM && self.decides_loading(functor))
            && HOOKS.contains(&(self.atoms.name(functor.name()), functor.arity()));
        if is_hook && !self.is_sealed(id) {
            self.declare_dynamic(module, functor)?;
        }
        if (is_hook || self.atoms.name(self.database.module(module).name) == "prolog") && !self.is_sealed(id) {
            self.database.update(id, |predicate| predicate.multifile = true);
        }
        Ok(())
    }

    /// Whether the loader asks a predicate of this name what to load.
    pub fn decides_loading(&self, functor: Functor) -> bool {
        matches!(functor.name(), names::TERM_EXPANSION | names::GOAL_EXPANSION)
            || matches!(self.atoms.name(functor.name()), "file_search_path" | "prolog_file_type" | "prolog_load_file")
    }

    /// Makes way for the first clause of the current file. Asserted clauses stay if the predicate is that file's already.
    fn replace_definition(&mut self, named: PredicateId, place: Place) -> Fallible<()> {
        let (id, file) = (self.database.home(named), self.loader.load().file);
        let is_known = self.loader.load().positions.as_ref().is_some_and(|positions| positions.contains_key(&id))
            || self.loader.file(file).contribution.declared.contains(&named);
        let predicate = self.database.predicate(id);
        if self.database.predicate(named).multifile || predicate.clause_count() == 0 {
            return Ok(());
        }
        if self.is_shared(id) {
            self.erase_unguarded(id);
            return Ok(());
        }
        let owner = predicate.clauses().find_map(|clause| clause.owner);
        let indicator = self.indicator_of(named);
        let replaced = match owner {
            Some(other) => format!("the definition in {}", self.loader.file(other).name),
            None if is_known => return Ok(()),
            None => "the clauses that were asserted".to_owned(),
        };
        self.erase_all(id);
        self.abolish_all_tables();
        let warning = Diagnostic::warning(format!("{} replaces {replaced}", self.quoted(indicator)));
        self.report_loading(warning, Some(place), |m| {
            let kind = m.atom("static");
            m.term("redefine_procedure", &[kind, indicator])
        })
    }

    fn check_contiguity(&mut self, named: PredicateId, previous: PredicateId) -> Fallible<()> {
        let (predicate, home) = (self.database.predicate(named), self.database.predicate(self.database.home(named)));
        let may_be_apart = predicate.discontiguous || predicate.multifile || home.dynamic;
        if may_be_apart || !self.flags.file.warns_of_discontiguity || !self.loader.load().units.is_empty() {
            return Ok(());
        }
        let [indicator, between] = [named, previous].map(|id| self.indicator_of(id));
        self.report_style(format!("the clauses of {} are not together", self.quoted(indicator)), |m| {
            m.term("discontiguous", &[indicator, between, names::MINUS.into()])
        })
    }

    /// Notes that the file being loaded, if there is one, has declared something of a predicate.
    pub(crate) fn note_declaration(&mut self, id: PredicateId) {
        if let Some(file) = self.loader.current_file().filter(|_| !self.is_sealed(id)) {
            self.loader.file_mut(file).contribution.declared.insert(id);
        }
    }

    /// Notes that the clauses of one predicate are now held by another.
    pub(crate) fn note_move(&mut self, from: PredicateId, to: PredicateId) {
        let owners = self.loader.files().filter(|(_, file)| file.contribution.defined.contains(&from));
        for owner in owners.map(|(id, _)| id).collect::<Vec<_>>() {
            let defined = &mut self.loader.file_mut(owner).contribution.defined;
            defined.remove(&from);
            defined.insert(to);
        }
    }

    /// `unload_file/1`.
    pub(crate) fn unload_file(&mut self, file: FileId) -> Fallible<()> {
        self.check_unsealed_file(file)?;
        self.unload(file);
        let source = self.loader.file_mut(file);
        (source.loaded, source.loaded_into) = (false, None);
        Ok(())
    }

    /// Takes back what a file has given. Its dynamic and multifile predicates stay, with any clauses from elsewhere.
    pub(super) fn unload(&mut self, file: FileId) -> Positions {
        let Contribution { defined, declared } = std::mem::take(&mut self.loader.file_mut(file).contribution);
        let homes = declared.iter().map(|&id| self.database.home(id)).filter(|id| !defined.contains(id));
        let held: Vec<PredicateId> = defined.iter().copied().chain(homes).collect();
        let positions = held.into_iter().filter_map(|id| Some((id, self.erase_clauses_of(file, id)?))).collect();
        for &id in &declared {
            if !self.database.predicate(id).multifile && !self.is_sealed(id) {
                self.untable(id);
                self.database.update(id, |predicate| {
                    (predicate.meta, predicate.is_det, predicate.discontiguous) = (None, false, false);
                });
            }
        }
        for &id in defined.union(&declared) {
            let predicate = self.database.predicate(id);
            let is_kept = predicate.dynamic || predicate.multifile || predicate.role != Role::Plain;
            if matches!(predicate.definition, Definition::Clauses) && predicate.clause_count() == 0 && !is_kept {
                self.database.undefine(id);
            }
        }
        if let Some(module) = self.loader.file_mut(file).module.take() {
            let module = self.database.module_mut(module);
            (module.exports, module.operators) = (Vec::new(), Vec::new());
        }
        self.abolish_all_tables();
        positions
    }
}
