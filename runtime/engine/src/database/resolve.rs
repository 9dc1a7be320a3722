//! Which predicate a name means.
//!
//! A module sees its own predicates, then those it imports, then those of the modules that it
//! [inherits](super::inheritance) from, then whatever a library exports.

use ferrolog_term::{Fallible, Functor, Stop, Term, names};

use super::inheritance::Lineage;
use super::{Database, Definition, ModuleId, PredicateId, Properties};
use crate::flags::Unknown;
use crate::machine::MAX_ARGUMENTS;
use crate::{Builtin, Machine};

/// The control constructs and built-in predicates of ISO/IEC 13211-1 and its corrigenda, with their arities.
#[rustfmt::skip]
const ISO_CORE: &[(&str, &[usize])] = &[
    (",", &[2]), (";", &[2]), ("->", &[2]), ("*->", &[2]), (":", &[2]), ("!", &[0]), ("\\+", &[1]),
    ("call", &[1, 2, 3, 4, 5, 6, 7, 8]), ("true", &[0]), ("fail", &[0]), ("false", &[0]), ("catch", &[3]),
    ("throw", &[1]), ("once", &[1]), ("repeat", &[0]), ("halt", &[0, 1]),
    ("=", &[2]), ("\\=", &[2]), ("unify_with_occurs_check", &[2]), ("subsumes_term", &[2]),
    ("var", &[1]), ("nonvar", &[1]), ("atom", &[1]), ("number", &[1]), ("integer", &[1]), ("float", &[1]),
    ("atomic", &[1]), ("compound", &[1]), ("callable", &[1]), ("ground", &[1]), ("acyclic_term", &[1]),
    ("==", &[2]), ("\\==", &[2]), ("@<", &[2]), ("@>", &[2]), ("@=<", &[2]), ("@>=", &[2]), ("compare", &[3]),
    ("sort", &[2]), ("keysort", &[2]), ("functor", &[3]), ("arg", &[3]), ("=..", &[2]), ("copy_term", &[2]),
    ("term_variables", &[2]), ("is", &[2]), ("<", &[2]), (">", &[2]), ("=<", &[2]), (">=", &[2]), ("=:=", &[2]),
    ("=\\=", &[2]), ("clause", &[2]), ("current_predicate", &[1]), ("asserta", &[1]), ("assertz", &[1]),
    ("retract", &[1]), ("retractall", &[1]), ("abolish", &[1]), ("findall", &[3]), ("bagof", &[3]), ("setof", &[3]),
    ("current_input", &[1]), ("current_output", &[1]), ("set_input", &[1]), ("set_output", &[1]), ("open", &[3, 4]),
    ("close", &[1, 2]), ("flush_output", &[0, 1]), ("stream_property", &[2]), ("at_end_of_stream", &[0, 1]),
    ("set_stream_position", &[2]), ("get_char", &[1, 2]), ("peek_char", &[1, 2]), ("put_char", &[1, 2]),
    ("get_code", &[1, 2]), ("peek_code", &[1, 2]), ("put_code", &[1, 2]), ("get_byte", &[1, 2]),
    ("peek_byte", &[1, 2]), ("put_byte", &[1, 2]), ("nl", &[0, 1]), ("read_term", &[2, 3]), ("read", &[1, 2]),
    ("write_term", &[2, 3]), ("write", &[1, 2]), ("writeq", &[1, 2]), ("write_canonical", &[1, 2]), ("op", &[3]),
    ("current_op", &[3]), ("char_conversion", &[2]), ("current_char_conversion", &[2]), ("atom_length", &[2]),
    ("atom_concat", &[3]), ("sub_atom", &[5]), ("atom_chars", &[2]), ("atom_codes", &[2]), ("char_code", &[2]),
    ("number_chars", &[2]), ("number_codes", &[2]), ("set_prolog_flag", &[2]), ("current_prolog_flag", &[2]),
];

/// Whether `name/arity` belongs to the core of ISO Prolog, which no program may redefine.
pub fn is_iso_core(name: &str, arity: usize) -> bool {
    ISO_CORE.iter().any(|(known, arities)| *known == name && arities.contains(&arity))
}

impl Database {
    /// The entry that an entry leads to.
    #[inline]
    pub fn origin(&self, mut id: PredicateId) -> PredicateId {
        while let Definition::Imported(target) | Definition::Inherited(target) = self.predicate(id).definition {
            id = target;
        }
        id
    }

    /// The defined predicate that an entry leads to.
    #[inline]
    pub fn follow(&self, id: PredicateId) -> Option<PredicateId> {
        Some(self.origin(id)).filter(|&origin| !matches!(self.predicate(origin).definition, Definition::Undefined))
    }

    /// What `functor` means in `module`, short of loading a library.
    pub fn visible(&self, module: ModuleId, functor: Functor) -> Option<PredicateId> {
        self.lineage(module).find_map(|module| self.follow(self.find(module, functor)?))
    }

    /// What a call of an undefined predicate of `module` does.
    pub fn unknown_in(&self, module: ModuleId) -> Unknown {
        self.lineage(module).find_map(|module| self.module(module).unknown).unwrap_or(Unknown::Error)
    }

    pub(super) fn forget_inherited(&mut self, id: PredicateId) {
        if matches!(self.predicate(id).definition, Definition::Inherited(_)) {
            self.inherit(id, None);
        }
    }

    /// Makes a predicate of the module's own, with no clauses yet, out of an entry that is not one.
    pub fn define(&mut self, id: PredicateId) {
        let provided = self.providing > 0;
        let maker = self.adoption.as_ref().filter(|_| !provided).map(|adoption| adoption.file);
        self.update(id, |predicate| (predicate.provided, predicate.maker) = (provided, maker));
        self.redirect(id, Definition::Clauses);
    }

    /// Leaves only the name of an import, or of a predicate that has no clauses.
    pub fn undefine(&mut self, id: PredicateId) {
        self.redirect(id, Definition::Undefined);
        let Properties { module, functor, role, provided, .. } = **self.predicate(id);
        self.update(id, |predicate| {
            *predicate = Properties { role, provided, ..Properties::undefined(module, functor) }
        });
    }

    /// Makes `functor` in `module` mean `target`, unless the module has a definition of its own.
    pub fn import(&mut self, module: ModuleId, functor: Functor, target: PredicateId, is_named: bool) {
        let id = self.entry(module, functor);
        let mut chain = std::iter::successors(Some(target), |&link| match self.predicate(link).definition {
            Definition::Imported(next) => Some(next),
            _ => None,
        });
        if !chain.any(|link| link == id)
            && !matches!(self.predicate(id).definition, Definition::Clauses | Definition::Builtin(_))
        {
            self.redirect(id, Definition::Imported(target));
            self.update(id, |predicate| predicate.is_imported_by_name |= is_named);
        }
    }

    /// Gives an entry a new meaning, and forgets whatever was concluded from the old one.
    pub(super) fn redirect(&mut self, id: PredicateId, definition: Definition) {
        let functor = self.predicate(id).functor;
        let namesakes: Vec<_> = self.modules().filter_map(|module| self.find(module, functor)).collect();
        namesakes.iter().for_each(|&namesake| self.forget_inherited(namesake));
        self.update(id, |predicate| predicate.definition = definition);
        self.note_overridden(namesakes);
    }
}

impl Machine {
    /// What `functor` means in `module`, loading the library that exports it if need be.
    pub fn resolve(&mut self, module: ModuleId, functor: Functor) -> Fallible<Option<PredicateId>> {
        if let Some(found) = self.resolve_imported(module, functor)? {
            return Ok(Some(found));
        }
        Ok((self.hooks.autoload)(self, functor)?.and_then(|library| self.database.visible(library, functor)))
    }

    /// What `functor` means in `module`, short of loading a library that nothing has imported.
    pub fn resolve_imported(&mut self, module: ModuleId, functor: Functor) -> Fallible<Option<PredicateId>> {
        let mut lineage = Lineage::of(module);
        while let Some(module) = lineage.next(&self.database) {
            // A library that is imported by name is read only when one of its predicates is needed.
            let entry = self.database.find(module, functor);
            let home = |m: &Machine| entry.map_or(module, |id| m.database.predicate(m.database.origin(id)).module);
            // Reading it may show that it has the predicate from another.
            let mut read = None;
            while read != Some(home(self)) {
                (self.hooks.complete_library)(self, *read.insert(home(self)))?;
            }
            if let Some(found) = self.database.find(module, functor).and_then(|id| self.database.follow(id)) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The built-in that `functor` means in `module`, for code that will not look the name up again.
    pub fn claim_builtin(&mut self, module: ModuleId, functor: Functor) -> Option<(PredicateId, &'static Builtin)> {
        let id = self.database.visible(module, functor)?;
        let Definition::Builtin(builtin) = self.database.predicate(id).definition else { return None };
        if self.database.guard.is_some_and(|(is_watched, _)| is_watched(builtin)) {
            return None;
        }
        self.database.predicates[id.0 as usize].inlined = true;
        Some((id, builtin))
    }

    /// Takes the `Module:` prefixes off a term. Returns the innermost module, or `module`, and the dereferenced rest.
    #[inline(always)]
    pub fn strip_module(&mut self, term: Term, module: ModuleId) -> (ModuleId, Term) {
        let term = term.deref();
        if term.has_functor(Functor::new(names::COLON, 2)) {
            self.strip_qualifiers(term, module)
        } else {
            (module, term)
        }
    }

    #[inline(never)]
    fn strip_qualifiers(&mut self, mut term: Term, mut module: ModuleId) -> (ModuleId, Term) {
        // The bound ends the loop on a cyclic term.
        for _ in 0..u16::MAX {
            let Some([name, rest]) = term.as_struct(names::COLON) else { break };
            let Some(name) = name.deref().as_atom() else { break };
            (module, term) = (self.database.ensure_module(name), rest.deref());
        }
        (module, term)
    }

    /// A term with exactly one qualifier: its own innermost, or else `module`.
    pub fn qualified(&mut self, module: ModuleId, term: Term) -> Term {
        let inner = |term: Term| term.as_struct(names::COLON).filter(|[name, _]| name.deref().is_atom());
        let qualified = std::iter::successors(Some(term.deref()), |&term| Some(inner(term)?[1].deref()));
        // The bound ends the search in a cyclic term.
        let innermost = qualified.take(u16::MAX.into()).take_while(|&term| inner(term).is_some()).last();
        innermost.unwrap_or_else(|| self.heap.structure(names::COLON, [self.database.module(module).name.into(), term]))
    }

    /// A meta argument as its predicate sees it: with its innermost qualifier, or else with `module`. The first that is
    /// no atom counts as the innermost.
    #[inline]
    pub fn qualify_argument(&mut self, module: ModuleId, term: Term) -> Fallible<Term> {
        let mut qualified = term.deref();
        for _ in 0..u16::MAX {
            let Some([name, inner]) = qualified.as_struct(names::COLON) else {
                return Ok(self.heap.structure(names::COLON, [self.database.module(module).name.into(), term]));
            };
            if !name.deref().is_atom() || inner.deref().as_struct::<2>(names::COLON).is_none() {
                return Ok(qualified);
            }
            qualified = inner.deref();
        }
        Err(self.type_error("acyclic_term", term))
    }

    /// The module and functor that `Module:Name/Arity` or `Name//Arity` must indicate.
    pub fn expect_indicator(&mut self, term: Term, module: ModuleId) -> Fallible<(ModuleId, Functor)> {
        let (module, term) = self.strip_module(term, module);
        let parts = term.as_struct(names::SLASH).map(|parts| (parts, 0));
        let Some(([name, arity], extra)) = parts.or_else(|| Some((term.as_struct(names::DOUBLE_SLASH)?, 2))) else {
            return Err(self.type_error("predicate_indicator", term));
        };
        if arity.deref().is_var() {
            return Err(self.instantiation_error());
        }
        let (module, name) = self.strip_module(name, module);
        let (name, arity) = (self.expect_atom(name)?, self.expect_count(arity)?);
        if arity > MAX_ARGUMENTS - extra {
            return Err(self.too_many_arguments());
        }
        Ok((module, Functor::new(name, arity + extra)))
    }

    /// The error for a predicate with more arguments than the machine has registers.
    pub(crate) fn too_many_arguments(&mut self) -> Stop {
        self.heap.representation_error(if self.syntax.iso { "max_arity" } else { "max_procedure_arity" })
    }

    /// The predicate's `Module:Name/Arity`, as errors give it.
    pub fn indicator_of(&mut self, id: PredicateId) -> Term {
        let predicate = self.database.predicate(id);
        let module =
            if self.database.module(predicate.module).is_library { ModuleId::SYSTEM } else { predicate.module };
        self.qualified_indicator(module, predicate.functor)
    }

    /// `Module:Name/Arity`, without the module if it is `user` or `system`.
    pub(crate) fn qualified_indicator(&mut self, module: ModuleId, functor: Functor) -> Term {
        let indicator = self.indicator(functor);
        if matches!(module, ModuleId::USER | ModuleId::SYSTEM) { indicator } else { self.qualified(module, indicator) }
    }

    /// Whether a predicate is part of the system: written in Rust, or in a library whose module's name starts with `$`.
    pub fn is_built_in(&self, id: PredicateId) -> bool {
        let module = self.database.module(self.database.predicate(id).module);
        module.is_library && (module.name == names::SYSTEM || self.atoms.name(module.name).starts_with('$'))
    }
}
