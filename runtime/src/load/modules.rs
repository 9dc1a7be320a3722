//! Declaring modules, and importing from them.

use super::catalogue::BUILT_IN;
use super::{Reload, absent};
use crate::database::{ModuleId, Origin};
use crate::term::{Functor, names};
use crate::{Fallible, Machine, Term};

/// Which of a module's exports to import.
#[derive(Clone, Copy, Debug)]
pub enum Imports {
    /// All of them.
    All,
    /// As the second argument of `use_module/2` says.
    Listed(Term),
}

impl Machine {
    /// `:- module(Name, Exports)`.
    pub(crate) fn declare_module(&mut self, name: Term, exports: Term) -> Fallible<()> {
        let Some(file) = self.loader.current_file() else {
            return Err(self.permission_error("declare", "module", name));
        };
        let name = self.expect_atom(name)?;
        let module = self.database.ensure_module(name);
        if self.database.module(module).is_library {
            return Err(self.permission_error("redefine", "module", name.into()));
        }
        self.loader.load().module = module;
        if module != ModuleId::USER && self.loader.load().outer_operators.is_none() {
            self.loader.load().outer_operators = Some(self.operators.clone());
        }
        self.loader.files[file.0 as usize].module = Some(module);
        self.declare_exports(module, exports)?;
        self.apply_operators(module, module)
    }

    pub(super) fn declare_exports(&mut self, module: ModuleId, exports: Term) -> Fallible<()> {
        for export in self.expect_list(exports)? {
            if self.is_operator_declaration(export) {
                let operator = self.store(export);
                self.database.module_mut(module).operators.push(operator);
            } else {
                let (_, functor) = self.expect_indicator(export, module)?;
                self.export(module, functor);
            }
        }
        Ok(())
    }

    fn is_operator_declaration(&self, term: Term) -> bool {
        term.functor().is_some_and(|functor| functor.arity() == 3 && self.atoms.name(functor.name()) == "op")
    }

    pub(crate) fn export(&mut self, module: ModuleId, functor: Functor) {
        let exports = &mut self.database.module_mut(module).exports;
        if !exports.contains(&functor) {
            exports.push(functor);
        }
    }

    /// Loads a file or library into `into` and imports from its module. With `reexport`, `into` exports all that.
    pub fn use_source(
        &mut self,
        spec: Term,
        into: ModuleId,
        reload: Reload,
        imports: Imports,
        reexport: bool,
    ) -> Fallible<()> {
        if spec.deref() == names::USER.into() && self.loader.current_file().is_none() {
            return self.consult_user(into);
        }
        let module = match self.locate_source(spec)? {
            Some(file) => {
                self.load_file(file, into, reload)?;
                self.loader.file(file).module
            }
            None => self.own_library(spec).inspect_err(|_| self.note_look_for(spec))?,
        };
        let Some(module) = module else { return Ok(()) };
        let imported = self.import_from(module, into, imports)?;
        if reexport {
            imported.into_iter().for_each(|functor| self.export(into, functor));
            let operators = self.database.module(module).operators.clone();
            self.database.module_mut(into).operators.extend(operators);
        }
        Ok(())
    }

    /// Notes in a rehearsal that it matters whether a file is on disk, if there is anywhere to look for it.
    fn note_look_for(&mut self, spec: Term) {
        if self.is_rehearsing() && self.candidate_paths(spec, 0).is_ok_and(|paths| !paths.is_empty()) {
            self.note_look_outside();
        }
    }

    /// `exists_source/1`.
    pub(crate) fn source_exists(&mut self, spec: Term) -> Fallible<bool> {
        self.note_look_for(spec);
        Ok(self.locate_source(spec)?.is_some() || self.own_library(spec).is_ok())
    }

    /// The module of `library(Name)`; none if its predicates are built in.
    fn own_library(&mut self, spec: Term) -> Fallible<Option<ModuleId>> {
        if let Some([name]) = self.atoms.lookup("library").and_then(|library| spec.deref().as_struct(library)) {
            let name = self.path_of(name)?.with_extension("").display().to_string();
            let short = name.strip_prefix("clp/").filter(|short| ["bounds", "clpfd"].contains(short));
            let module = self.library(short.unwrap_or(&name))?;
            if module.is_some() || BUILT_IN.contains(&name.as_str()) {
                return Ok(module);
            }
            let error = self.existence_error("source_sink", spec);
            return Err(self.excuse(error, absent::of_library(&name)));
        }
        Err(self.existence_error("source_sink", spec))
    }

    /// Imports from a module into another, and returns what it imported.
    pub fn import_from(&mut self, from: ModuleId, into: ModuleId, imports: Imports) -> Fallible<Vec<Functor>> {
        let mut plain = self.database.module(from).exports.clone();
        let mut imported = Vec::new();
        if let Imports::Listed(list) = imports {
            let excepted = self.atoms.lookup("except").and_then(|except| list.deref().as_struct(except));
            let listed = self.expect_list(excepted.map_or(list, |[list]| list))?;
            if excepted.is_none() {
                plain.clear();
            }
            for item in listed {
                if self.is_operator_declaration(item) {
                    continue;
                }
                let renamed = self.atoms.lookup("as").and_then(|word| item.as_struct::<2>(word));
                let (_, functor) = self.expect_indicator(renamed.map_or(item, |[original, _]| original), from)?;
                plain.retain(|&other| other != functor);
                match renamed {
                    Some([_, name]) => imported.push(self.import_as(from, functor, into, name)?),
                    None if excepted.is_none() => plain.push(functor),
                    None => {}
                }
            }
        }
        for &functor in &plain {
            let target = self.database.entry(from, functor);
            self.database.import(into, functor, target);
        }
        self.apply_operators(from, into)?;
        imported.extend(plain);
        Ok(imported)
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
        self.database.update(id, |predicate| predicate.meta = meta.filter(|meta| !meta.is_empty()).map(Into::into));
        self.erase_all(id);
        let clause = self.structure(names::NECK, [head, body]);
        self.add_clause(clause, into, Origin::Generated)?;
        Ok(renamed)
    }
}
