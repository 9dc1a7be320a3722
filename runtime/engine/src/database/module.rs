//! Modules.

use ferrolog_term::{Atom, AtomMarks, Functor, Stored, Term};
use rustc_hash::FxHashMap;

use super::{Database, Definition, PredicateId};
use crate::flags::Unknown;

/// A module of one engine.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct ModuleId(pub(crate) u32);

impl ModuleId {
    /// The module of the built-ins.
    pub const SYSTEM: ModuleId = ModuleId(0);
    /// The module of programs that declare none.
    pub const USER: ModuleId = ModuleId(1);

    /// The module as an integer, to keep in a frame or a choice point.
    pub fn to_term(self) -> Term {
        Term::int(self.0.into())
    }

    /// The inverse of [`ModuleId::to_term`].
    pub fn from_term(term: Term) -> ModuleId {
        ModuleId(term.int_value() as u32)
    }
}

/// A name space of predicates.
#[derive(Clone)]
pub struct Module {
    /// Its name.
    pub name: Atom,
    /// The predicates that it exports.
    pub exports: Vec<Functor>,
    /// The operators that it exports, as `op/3` goals.
    pub operators: Vec<Stored>,
    /// The operators that were in force at the end of its file.
    pub own_operators: Option<ferrolog_reader::Operators>,
    /// The class that `set_module/1` has given it.
    pub class: Option<Atom>,
    /// Its reading flags, if it has set any.
    pub syntax: Option<ferrolog_reader::Syntax>,
    /// Its flag `unknown`, unless it inherits that.
    pub unknown: Option<Unknown>,
    /// Whether it is ferrolog's own. Such a module does not see the predicates of `user`.
    pub is_library: bool,
    /// The modules whose predicates it inherits, nearest first, if that is not the usual one.
    pub(super) bases: Option<Vec<ModuleId>>,
    /// False once a savepoint has undone its creation. It keeps its id until a sweep, as code may refer to it.
    pub exists: bool,
}

impl Module {
    pub(super) fn blank(name: Atom) -> Module {
        Module {
            name,
            exports: Vec::new(),
            operators: Vec::new(),
            own_operators: None,
            class: None,
            syntax: None,
            unknown: None,
            is_library: false,
            bases: None,
            exists: false,
        }
    }

    pub(super) fn keep_atoms(&self, marks: &mut AtomMarks) {
        marks.atom(self.name);
        self.exports.iter().for_each(|functor| marks.atom(functor.name()));
        self.operators.iter().for_each(|operator| marks.stored(operator));
    }
}

impl Database {
    /// A module.
    #[inline]
    pub fn module(&self, id: ModuleId) -> &Module {
        &self.modules[id.0 as usize]
    }

    /// A module, to change.
    pub fn module_mut(&mut self, id: ModuleId) -> &mut Module {
        self.journal_module(id);
        &mut self.modules[id.0 as usize]
    }

    /// Every module, and the places of those that no longer exist.
    pub fn modules(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (0..self.modules.len() as u32).map(ModuleId)
    }

    /// The module with this name, if there is one.
    #[inline]
    pub fn find_module(&self, name: Atom) -> Option<ModuleId> {
        self.module_names.get(&name).copied()
    }

    /// The module with this name, made if need be.
    #[inline]
    pub fn ensure_module(&mut self, name: Atom) -> ModuleId {
        self.find_module(name).filter(|&id| self.module(id).exists).unwrap_or_else(|| self.make_module(name))
    }

    #[cold]
    fn make_module(&mut self, name: Atom) -> ModuleId {
        let id = *self.module_names.entry(name).or_insert_with(|| {
            let id = self.vacant_modules.pop().unwrap_or_else(|| {
                self.entries.push(FxHashMap::default());
                self.modules.push(Module::blank(name));
                ModuleId(self.modules.len() as u32 - 1)
            });
            self.modules[id.0 as usize].name = name;
            id
        });
        self.make_exist(id);
        id
    }

    /// Takes back all that has been said of a module, apart from its predicates and its exports.
    pub fn reset_module(&mut self, id: ModuleId) {
        let module = self.module_mut(id);
        (module.syntax, module.unknown, module.class, module.own_operators) = (None, None, None, None);
        if module.bases.is_some() && self.set_bases(id, vec![ModuleId::USER]) {
            self.module_mut(id).bases = None;
        }
    }

    /// Lets a sweep free the modules that have no predicates and no settings, and are not among `declared`.
    pub fn retire_modules(&mut self, declared: &[ModuleId]) {
        for id in self.modules().filter(|id| *id != ModuleId::USER && !declared.contains(id)) {
            let module = self.module(id);
            let has_flags = module.syntax.is_some() || module.unknown.is_some() || module.own_operators.is_some();
            let has_settings = has_flags || module.bases.is_some() || module.class.is_some();
            let is_defined = |&entry: &PredicateId| {
                !matches!(self.predicate(entry).definition, Definition::Undefined | Definition::Inherited(_))
            };
            let is_bare = !module.is_library && !has_settings && module.exports.is_empty();
            if module.exists && is_bare && !self.entries[id.0 as usize].values().any(is_defined) {
                self.module_mut(id).exists = false;
            }
        }
    }

    #[inline]
    pub(super) fn make_exist(&mut self, id: ModuleId) {
        if !self.module(id).exists {
            self.module_mut(id).exists = true;
        }
    }
}
