//! Loading ferrolog's own libraries, each only when one of its predicates is needed.

use ferrolog_engine::Machine;
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::package::Library;
use ferrolog_reader::{Node, Operators, Syntax, read_clause};
use ferrolog_term::{Atom, Fallible, Functor};
use rustc_hash::FxHashMap;

use crate::image::start_library;
use crate::keeping::Keeping;
use crate::modules::declare_exports;
use crate::operators::apply_operators;
use crate::read::{directive_of, read_source};
use crate::request::{LoadOptions, Reload};
use crate::{Loader, begin_load, end_load};

#[derive(Default)]
pub(crate) struct Libraries {
    /// The library that exports each name and arity. Made on first use.
    exports: Option<FxHashMap<(Box<str>, usize), &'static Library>>,
    /// The libraries whose exports are known, and whether their clauses have been read.
    declared: FxHashMap<ModuleId, (&'static Library, bool)>,
    /// The libraries whose modules compiled code names, and of which nothing has been read.
    reserved: FxHashMap<ModuleId, &'static Library>,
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

/// The names and arities that a library exports.
pub fn library_exports(library: &Library) -> Vec<(Box<str>, usize)> {
    exports_of(library.text, &Operators::swi())
}

/// The libraries of a machine's packages.
pub fn catalogue(m: &Machine) -> impl Iterator<Item = &'static Library> + use<> {
    m.packages().flat_map(|package| package.libraries)
}

/// The library that is loaded on demand for a name and an arity.
fn exporter(m: &mut Machine, export: &(Box<str>, usize)) -> Option<&'static Library> {
    let open = catalogue(m).filter(|library| library.autoload);
    let index = Loader::of_mut(m).libraries.exports.get_or_insert_with(|| {
        let operators = Operators::swi();
        open.flat_map(|library| exports_of(library.text, &operators).into_iter().map(move |export| (export, library)))
            .collect()
    });
    index.get(export).copied()
}

/// Whether a library that is loaded on demand exports this name.
pub fn is_autoloaded(m: &mut Machine, name: &str, arity: usize) -> bool {
    exporter(m, &(name.into(), arity)).is_some()
}

/// Loads the library that exports `functor`, if there is one, and returns its module.
pub fn autoload(m: &mut Machine, functor: Functor) -> Fallible<Option<ModuleId>> {
    let export = (m.atoms.name(functor.name()).into(), functor.arity());
    let Some(library) = exporter(m, &export) else { return Ok(None) };
    let module = declare_library(m, library)?;
    complete_library(m, module)?;
    Ok(Some(module))
}

/// The module of `library(name)`, with its exports known but perhaps not its clauses.
pub fn library(m: &mut Machine, name: &str) -> Fallible<Option<ModuleId>> {
    catalogue(m).find(|library| library.name == name).map(|library| declare_library(m, library)).transpose()
}

/// Reads the clauses of `module` now, if it is a library whose hooks must see the terms that follow its import.
pub(crate) fn install_expander(m: &mut Machine, module: ModuleId) -> Fallible<()> {
    let Some(&(library, _)) = Loader::of(m).libraries.declared.get(&module) else { return Ok(()) };
    if m.packages().any(|package| package.expanders.contains(&library.name)) {
        complete_library(m, module)?;
    }
    Ok(())
}

/// Whether a library has been imported or autoloaded.
pub fn is_declared(m: &Machine, library: &Library) -> bool {
    Loader::of(m).libraries.module_of(library).is_some()
}

impl Libraries {
    fn module_of(&self, library: &Library) -> Option<ModuleId> {
        self.declared.iter().find(|(_, (known, _))| known.name == library.name).map(|(&module, _)| module)
    }
}

/// Each library whose clauses have been read, after its module.
pub(crate) fn libraries_in_use(m: &Machine) -> impl Iterator<Item = (ModuleId, &'static Library)> {
    let declared = &Loader::of(m).libraries.declared;
    m.database.modules().filter_map(|module| match declared.get(&module)? {
        &(library, true) => Some((module, library)),
        (_, false) => None,
    })
}

/// Makes a name looked up in module `name` read `library(library)` first, and returns that module.
pub(crate) fn reserve_library(m: &mut Machine, name: Atom, library: &str) -> ModuleId {
    let module = m.database.ensure_module(name);
    m.database.make_library(module);
    let library = catalogue(m).find(|it| it.name == library).expect("a program carries the libraries that it uses");
    Loader::of_mut(m).libraries.reserved.insert(module, library);
    module
}

fn declare_library(m: &mut Machine, library: &'static Library) -> Fallible<ModuleId> {
    if let Some(module) = Loader::of(m).libraries.module_of(library) {
        return Ok(module);
    }
    let header = read_clause(library.text, &mut 0, &Operators::swi(), Syntax::default());
    let (header, _) = m.term_of(&header.and_then(Result::ok).expect("a library starts with a directive"))?;
    let parts: Vec<_> = directive_of(header).into_iter().flat_map(|directive| directive.arguments()).collect();
    let mut name = m.expect_atom(parts[0])?;
    // A program's own module of the same name stays apart.
    if m.database
        .find_module(name)
        .is_some_and(|taken| Loader::of(m).files.iter().any(|file| file.module == Some(taken)))
    {
        name = m.heap.atoms.intern(&format!("library({})", library.name));
    }
    let module = m.database.ensure_module(name);
    m.database.make_library(module);
    m.provide(|m| declare_exports(m, module, parts[1]))?;
    Loader::of_mut(m).libraries.declared.insert(module, (library, false));
    Ok(module)
}

/// Reads the clauses of `module`, if it is a library whose clauses have not been read.
pub fn complete_library(m: &mut Machine, module: ModuleId) -> Fallible<()> {
    if let Some(library) = Loader::of_mut(m).libraries.reserved.remove(&module) {
        declare_library(m, library)?;
    }
    let Some(&mut (library, ref mut read @ false)) = Loader::of_mut(m).libraries.declared.get_mut(&module) else {
        return Ok(());
    };
    *read = true;
    m.exempt(|m| read_library(m, library, module).and_then(|()| start_library(m, module)))
}

fn read_library(m: &mut Machine, library: &Library, module: ModuleId) -> Fallible<()> {
    let name = format!("library({})", library.name);
    let loader = Loader::of_mut(m);
    let file = loader.register_library(name);
    loader.embed(file, library.text.to_owned(), Keeping::BuiltIn);

    // A library is read the same way whatever the program has done to the syntax, and is no part of a rehearsal.
    let operators = std::mem::replace(&mut m.operators, Operators::swi());
    let syntax = std::mem::take(&mut m.syntax);
    let loader = Loader::of_mut(m);
    let outer = (
        loader.rehearsal.take(),
        loader.set.take(),
        loader.started,
        loader.ran_goals,
        std::mem::take(&mut loader.is_stopped),
    );
    m.database.providing += 1;
    let mut offset = 0;
    read_clause(library.text, &mut offset, &m.operators, m.syntax);
    begin_load(m, file, module, LoadOptions { optimise: Some(false), ..LoadOptions::new(Reload::Never) });
    let result = apply_operators(m, module, module).and_then(|()| read_source(m, file, offset));
    let ended = end_load(m, true);
    m.database.providing -= 1;
    m.raise_deferred();
    let loader = Loader::of_mut(m);
    (loader.rehearsal, loader.set, loader.started, loader.ran_goals, loader.is_stopped) = outer;
    (m.operators, m.syntax) = (operators, syntax);
    result.and(ended)
}
