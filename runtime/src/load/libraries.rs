//! Loading ferrolog's own libraries, each only when one of its predicates is needed.

use ferrolog_reader::{Node, Operators, Syntax, read_clause};
use rustc_hash::FxHashMap;

use super::catalogue::{LIBRARIES, Library};
use super::read::directive_of;
use super::{Keeping, LoadOptions, Reload};
use crate::database::ModuleId;
use crate::term::{Atom, Functor};
use crate::{Fallible, Machine};

#[derive(Default)]
pub(super) struct Libraries {
    /// The library, by its position in the catalogue, that exports each name and arity. Made on first use.
    exports: Option<FxHashMap<(Box<str>, usize), usize>>,
    /// The libraries whose exports are known, and whether their clauses have been read.
    declared: FxHashMap<ModuleId, (usize, bool)>,
    /// The libraries whose modules compiled code names, and of which nothing has been read.
    reserved: FxHashMap<ModuleId, usize>,
}

/// The predicates that the `module/2` directive at the start of a library exports.
fn exports_of(text: &str, operators: &Operators) -> Vec<(Box<str>, usize)> {
    let nodes = read_clause(text, &mut 0, operators, Syntax::default()).and_then(Result::ok).map(|header| header.nodes);
    let export = |nodes: &[Node<'_>]| match nodes {
        [Node::Atom(name), Node::Int(arity), Node::Compound { name: slash, arity: 2 }] => {
            Some((name.as_ref().into(), *arity as usize + if slash == "//" { 2 } else { 0 }))
        }
        _ => None,
    };
    nodes.unwrap_or_default().windows(3).filter_map(export).collect()
}

impl Machine {
    /// Whether the clauses being read are one of ferrolog's libraries.
    pub(crate) fn loading_library(&self) -> bool {
        self.database.providing > 0
    }

    /// Does `work`, whose predicates and clauses count as ferrolog's own.
    pub fn provide<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        self.database.providing += 1;
        let result = work(self);
        self.database.providing -= 1;
        result
    }

    fn autoload_index(&mut self) -> &FxHashMap<(Box<str>, usize), usize> {
        self.loader.libraries.exports.get_or_insert_with(|| {
            let operators = Operators::swi();
            let open = LIBRARIES.iter().enumerate().filter(|(_, library)| library.autoload);
            open.flat_map(|(index, library)| {
                exports_of(library.text, &operators).into_iter().map(move |export| (export, index))
            })
            .collect()
        })
    }

    /// Each library's name, whether it is loaded on demand, and its exports.
    pub fn library_exports() -> impl Iterator<Item = (&'static str, bool, Vec<(Box<str>, usize)>)> {
        LIBRARIES.iter().map(|library| (library.name, library.autoload, exports_of(library.text, &Operators::swi())))
    }

    /// Whether a library that is loaded on demand exports this name.
    pub fn is_autoloaded(&mut self, name: &str, arity: usize) -> bool {
        self.autoload_index().contains_key(&(name.into(), arity))
    }

    /// Loads the library that exports `functor`, if there is one, and returns its module.
    pub fn autoload(&mut self, functor: Functor) -> Fallible<Option<ModuleId>> {
        let key = (self.atoms.name(functor.name()).into(), functor.arity());
        let Some(&index) = self.autoload_index().get(&key) else { return Ok(None) };
        let module = self.declare_library(index)?;
        self.complete_library(module)?;
        Ok(Some(module))
    }

    /// The module of `library(name)`, with its exports known but perhaps not its clauses.
    pub fn library(&mut self, name: &str) -> Fallible<Option<ModuleId>> {
        LIBRARIES.iter().position(|library| library.name == name).map(|index| self.declare_library(index)).transpose()
    }

    /// The module of each library whose clauses have been read, and its position in the catalogue.
    pub(crate) fn libraries_in_use(&self) -> impl Iterator<Item = (ModuleId, usize)> {
        let declared = &self.loader.libraries.declared;
        self.database.modules().filter_map(|module| match declared.get(&module)? {
            &(index, true) => Some((module, index)),
            (_, false) => None,
        })
    }

    /// Makes a name looked up in module `name` read the library at `index` first.
    pub(crate) fn reserve_library(&mut self, name: Atom, index: usize) {
        let module = self.database.ensure_module(name);
        self.database.make_library(module);
        self.loader.libraries.reserved.insert(module, index);
    }

    fn declare_library(&mut self, index: usize) -> Fallible<ModuleId> {
        if let Some((&module, _)) = self.loader.libraries.declared.iter().find(|(_, (known, _))| *known == index) {
            return Ok(module);
        }
        let header = read_clause(LIBRARIES[index].text, &mut 0, &Operators::swi(), Syntax::default());
        let (header, _) = self.term_of(&header.and_then(Result::ok).expect("a library starts with a directive"))?;
        let parts: Vec<_> = directive_of(header).into_iter().flat_map(|directive| directive.arguments()).collect();
        let mut name = self.expect_atom(parts[0])?;
        // A program's own module of the same name stays apart.
        if self
            .database
            .find_module(name)
            .is_some_and(|taken| self.loader.files.iter().any(|file| file.module == Some(taken)))
        {
            name = self.atoms.intern(&format!("library({})", LIBRARIES[index].name));
        }
        let module = self.database.ensure_module(name);
        self.database.make_library(module);
        self.provide(|m| m.declare_exports(module, parts[1]))?;
        self.loader.libraries.declared.insert(module, (index, false));
        Ok(module)
    }

    /// Reads the clauses of `module`, if it is a library whose clauses have not been read.
    pub(crate) fn complete_library(&mut self, module: ModuleId) -> Fallible<()> {
        if let Some(index) = self.loader.libraries.reserved.remove(&module) {
            self.declare_library(index)?;
        }
        let Some((index, read @ false)) = self.loader.libraries.declared.get_mut(&module) else { return Ok(()) };
        let library = &LIBRARIES[*index];
        *read = true;
        self.exempt(|m| m.read_library(library, module))
    }

    fn read_library(&mut self, library: &Library, module: ModuleId) -> Fallible<()> {
        let name = format!("library({})", library.name);
        let file = self.loader.register_library(name);
        self.loader.embed(file, library.text.to_owned(), Keeping::BuiltIn);

        // A library is read the same way whatever the program has done to the syntax, and is no part of a rehearsal.
        let operators = std::mem::replace(&mut self.operators, Operators::swi());
        let syntax = std::mem::take(&mut self.flags.syntax);
        let state = (
            self.loader.rehearsal.take(),
            self.loader.started,
            self.loader.ran_goals,
            std::mem::take(&mut self.loader.is_stopped),
        );
        let set = self.loader.set.take();
        self.database.providing += 1;
        let mut offset = 0;
        read_clause(library.text, &mut offset, &self.operators, self.flags.syntax);
        self.begin_load(file, module, LoadOptions { optimise: Some(false), ..LoadOptions::new(Reload::Never) });
        let result = self.apply_operators(module, module).and_then(|()| self.read_source(file, offset));
        let ended = self.end_load(true);
        self.database.providing -= 1;
        self.raise_deferred();
        (self.loader.rehearsal, self.loader.started, self.loader.ran_goals, self.loader.is_stopped) = state;
        (self.operators, self.flags.syntax, self.loader.set) = (operators, syntax, set);
        result.and(ended)
    }
}
