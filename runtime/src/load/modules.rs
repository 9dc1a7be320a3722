//! Declaring modules, and finding those of libraries.

use ferrolog_reader::Syntax;

use super::absent;
use super::catalogue::BUILT_IN;
use crate::database::ModuleId;
use crate::term::Functor;
use crate::{Fallible, Machine, Stop, Term};

impl Machine {
    /// `:- module(Name, Exports)`.
    pub(crate) fn declare_module(&mut self, name: Term, exports: Term) -> Fallible<()> {
        let Some(file) = self.loader.current_file() else {
            return Err(self.permission_error("declare", "module", name));
        };
        let (name, options) = (self.expect_atom(name)?, self.loader.load().options);
        let module = options.module.unwrap_or_else(|| self.database.ensure_module(name));
        if self.database.module(module).is_library {
            return Err(self.permission_error("redefine", "module", name.into()));
        }
        let rival = self.loader.files().find(|&(other, source)| other != file && source.module == Some(module));
        match rival.map(|(other, _)| other).filter(|_| module != ModuleId::USER) {
            Some(other) if options.redefines_module => self.unload_file(other)?,
            Some(other) => {
                let reason = format!("it is loaded from {}", self.loader.file(other).name);
                let error = self.permission_error("redefine", "module", name.into());
                let error = self.with_reason(error, &reason);
                self.refuse_load(error);
                return Ok(());
            }
            None => {}
        }
        self.load_into(module);
        if module != ModuleId::USER && self.loader.load().outer_operators.is_none() {
            self.start_module_operators();
        }
        self.loader.file_mut(file).module = Some(module);
        self.declare_exports(module, exports)?;
        self.apply_operators(module, module)
    }

    /// Ends the current load after this term, with an error for whoever has asked for it.
    pub(super) fn refuse_load(&mut self, error: Stop) {
        self.loader.load().refusal = Some(self.store(error.into_ball()));
    }

    /// How text is read in a module. A module starts with the dialect's flags, whatever the one that loads it has set.
    pub fn syntax_of(&self, module: ModuleId) -> Syntax {
        let module = self.database.module(module);
        let usual = if module.is_library { Syntax::default() } else { self.flags.dialect.syntax() };
        Syntax { iso: self.flags.syntax.iso, ..module.syntax.unwrap_or(usual) }
    }

    /// Changes how text is read in a module.
    pub(crate) fn set_syntax_of(&mut self, module: ModuleId, syntax: Syntax) {
        self.database.module_mut(module).syntax = Some(syntax);
        self.flags.syntax = self.syntax_of(self.loader.module());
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

    pub(super) fn is_operator_declaration(&self, term: Term) -> bool {
        term.functor().is_some_and(|functor| functor.arity() == 3 && self.atoms.name(functor.name()) == "op")
    }

    pub(crate) fn export(&mut self, module: ModuleId, functor: Functor) {
        let exports = &mut self.database.module_mut(module).exports;
        if !exports.contains(&functor) {
            exports.push(functor);
        }
    }

    /// Notes in a rehearsal that it matters whether a file is on disk, if there is anywhere to look for it.
    pub(super) fn note_look_for(&mut self, spec: Term) {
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
    pub(super) fn own_library(&mut self, spec: Term) -> Fallible<Option<ModuleId>> {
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
        Err(self.missing_source(spec))
    }
}
