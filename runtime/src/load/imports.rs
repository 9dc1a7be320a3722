//! Importing predicates and operators.
//!
//! The first import of a name stays. A module's own definition outranks an import that did not name the predicate, with
//! a warning, and clashes with one that did. What ferrolog's libraries export yields to a definition without a word.

use ferrolog_reader::Diagnostic;

use super::catalogue::GUESTS;
use super::{FileId, LoadOptions};
use crate::database::{Definition, ModuleId, Origin, PredicateId};
use crate::term::{Functor, Stored, names};
use crate::{Fallible, Machine, Stop, Term};

/// Which of a module's exports to import.
#[derive(Clone, Copy, Debug)]
pub enum Imports {
    /// All of them.
    All,
    /// As the second argument of `use_module/2` says.
    Listed(Term),
}

/// What an import list asks for.
struct Selection {
    predicates: Vec<Functor>,
    /// Whether it names those one by one.
    is_named: bool,
    /// The predicates to import under other names.
    renamed: Vec<(Functor, Term)>,
    operators: Vec<Stored>,
}

impl Machine {
    /// Imports from the module of a file, if it has one.
    pub(super) fn import_file(&mut self, file: FileId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
        match self.loader.file(file).module {
            Some(module) => self.import_module(module, into, options),
            None if options.must_be_module => {
                let path = self.file_atom(file);
                Err(self.domain_error("module_file", path))
            }
            None => Ok(()),
        }
    }

    pub(super) fn import_module(&mut self, from: ModuleId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
        let Selection { mut predicates, is_named, renamed, operators } = self.select_exports(from, options.imports)?;
        for &functor in &predicates {
            match self.import_predicate((from, functor), into, is_named) {
                Err(Stop::Throw(ball)) if !self.ends_load(ball) => self.report_exception(ball, self.loader.place())?,
                imported => imported?,
            }
        }
        for (functor, name) in renamed {
            predicates.push(self.import_as(from, functor, into, name)?);
        }
        self.define_operators(&operators, into)?;
        if options.reexports {
            predicates.into_iter().for_each(|functor| self.export(into, functor));
            self.database.module_mut(into).operators.extend(operators);
        }
        Ok(())
    }

    fn select_exports(&mut self, from: ModuleId, imports: Imports) -> Fallible<Selection> {
        let module = self.database.module(from);
        let is_guest = |it: &Functor| {
            GUESTS.iter().any(|&(name, arities)| name == self.atoms.name(it.name()) && arities.contains(&it.arity()))
        };
        let predicates = module.exports.iter().copied().filter(|it| !(module.is_library && is_guest(it))).collect();
        let operators = module.operators.clone();
        let mut selection = Selection { predicates, is_named: false, renamed: Vec::new(), operators };
        let Imports::Listed(list) = imports else { return Ok(selection) };
        let excepted = self.atoms.lookup("except").and_then(|except| list.deref().as_struct(except));
        let listed = self.expect_list(excepted.map_or(list, |[list]| list))?;
        let (patterns, items): (Vec<Term>, Vec<Term>) = listed.partition(|&item| self.is_operator_declaration(item));
        selection.is_named = excepted.is_none();
        selection.operators.retain(|operator| {
            let operator = self.load(operator);
            patterns.iter().any(|&pattern| self.can_unify(pattern, operator)) == selection.is_named
        });
        if selection.is_named {
            selection.predicates.clear();
        }
        for item in items {
            let renamed = self.atoms.lookup("as").and_then(|word| item.as_struct::<2>(word));
            let (_, functor) = self.expect_indicator(renamed.map_or(item, |[original, _]| original), from)?;
            match renamed {
                None if selection.is_named => selection.predicates.push(functor),
                _ if !selection.is_named => selection.predicates.retain(|&other| other != functor),
                _ => {}
            }
            selection.renamed.extend(renamed.map(|[_, name]| (functor, name)));
        }
        Ok(selection)
    }

    /// Makes a name mean in `into` what it means in `from`.
    pub(crate) fn import_predicate(
        &mut self,
        (from, functor): (ModuleId, Functor),
        into: ModuleId,
        is_named: bool,
    ) -> Fallible<()> {
        let (target, id) = (self.database.entry(from, functor), self.database.entry(into, functor));
        let clash = match self.database.predicate(id).definition {
            Definition::Clauses if self.database.follow(target) == Some(id) || self.is_in_library(target) => None,
            Definition::Clauses if is_named || self.is_sealed(id) => Some("it has its own".to_owned()),
            Definition::Clauses => return self.warn_of_override(into, target),
            Definition::Imported(old) if old != target => {
                let [old, new] = [old, target].map(|id| self.imported_meaning(id));
                let (old, new) = (old?, new?);
                let home = old.filter(|_| old != new).map(|old| self.database.predicate(old).module);
                home.map(|home| format!("it is imported from {}", self.atoms.name(self.database.module(home).name)))
            }
            _ => None,
        };
        let Some(reason) = clash else {
            if matches!(self.database.predicate(id).definition, Definition::Undefined | Definition::Inherited(_)) {
                self.check_unshadowed(id, Some(target))?;
            }
            self.database.import(into, functor, target, is_named);
            return Ok(());
        };
        let indicator = self.indicator(functor);
        let action = self.term("import_into", &[self.database.module(into).name.into()]);
        let arguments = [action, self.atom("procedure"), self.qualified(from, indicator)];
        let error = self.error("permission_error", &[], &arguments);
        Err(self.with_reason(error, &reason))
    }

    /// Whether an entry is, or is imported from, one of a library's.
    fn is_in_library(&self, id: PredicateId) -> bool {
        self.database.module(self.database.predicate(self.database.origin(id)).module).is_library
    }

    /// The predicate that a module gives to those that import this entry, if it has one yet.
    fn imported_meaning(&mut self, id: PredicateId) -> Fallible<Option<PredicateId>> {
        let origin = self.database.predicate(self.database.origin(id));
        if self.is_in_library(id) { self.resolve(origin.module, origin.functor) } else { Ok(self.database.follow(id)) }
    }

    /// Checks that `module` may define a predicate of its own in place of any that it has imported.
    pub(super) fn check_override(&mut self, module: ModuleId, functor: Functor) -> Fallible<()> {
        let Some(entry) = self.database.find(module, functor).map(|id| self.database.predicate(id)) else {
            return Ok(());
        };
        match entry.definition {
            Definition::Imported(target) if self.is_in_library(target) || self.database.follow(target).is_none() => {
                Ok(())
            }
            Definition::Imported(target) if entry.is_imported_by_name => {
                let indicator = self.indicator_of(target);
                Err(self.permission_error("redefine", "imported_procedure", indicator))
            }
            Definition::Imported(target) => self.warn_of_override(module, target),
            _ => Ok(()),
        }
    }

    fn warn_of_override(&mut self, module: ModuleId, imported: PredicateId) -> Fallible<()> {
        if self.changed_flag("warn_override_implicit_import") == Some(names::FALSE.into()) {
            return Ok(());
        }
        let (name, indicator) = (self.database.module(module).name.into(), self.indicator_of(imported));
        let words =
            format!("the definition in {} overrides the import of {}", self.quoted(name), self.quoted(indicator));
        self.report_loading(Diagnostic::warning(words), self.loader.place(), |m| {
            m.term("ignored_weak_import", &[name, indicator])
        })
    }

    /// Defines `name` in `into` by a clause that calls `functor` in `from`.
    fn import_as(&mut self, from: ModuleId, functor: Functor, into: ModuleId, name: Term) -> Fallible<Functor> {
        let (name, goal) = (self.expect_atom(name)?, self.skeleton(functor));
        let renamed = Functor::new(name, functor.arity());
        let head = self.compound(name, &goal.arguments().collect::<Vec<_>>());
        let body = self.qualified(from, goal);
        let (id, meta) = (
            self.own_predicate(into, renamed)?,
            self.resolve(from, functor)?.map(|target| self.meta_arguments(target)),
        );
        self.check_unsealed(id)?;
        self.database.update(id, |predicate| predicate.meta = meta.filter(|meta| !meta.is_empty()).map(Into::into));
        self.erase_all(id);
        let clause = self.structure(names::NECK, [head, body]);
        self.add_clause(clause, into, Origin::Generated)?;
        Ok(renamed)
    }
}
