//! Declaring modules, and finding those of libraries.

use ferrolog_engine::database::{FileId, ModuleId};
use ferrolog_engine::{Machine, absent};
use ferrolog_reader::Syntax;
use ferrolog_term::{Fallible, Functor, Heap, Stop, Term};

use crate::files::{candidate_paths, locate_source, path_of};
use crate::folders::FolderKind;
use crate::libraries::{catalogue, library};
use crate::operators::{apply_operators, start_module_operators};
use crate::ownership::unload_file;
use crate::{Loader, load_into};

/// `:- module(Name, Exports)`. An unbound name is bound to that of the file, without its folder and extension.
pub fn declare_module(m: &mut Machine, name: Term, exports: Term) -> Fallible<()> {
    let Some(file) = Loader::of(m).current_file() else {
        return Err(m.permission_error("declare", "module", name));
    };
    if name.is_var() {
        let stem = Loader::of(m).file(file).path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let stem = m.atom(&stem);
        m.unify(name, stem);
    }
    let (name, options) = (m.expect_atom(name.deref())?, Loader::of_mut(m).load().options);
    let module = options.module.unwrap_or_else(|| m.database.ensure_module(name));
    if m.database.module(module).is_library {
        return Err(m.permission_error("redefine", "module", name.into()));
    }
    let rival = Loader::of(m).files().find(|&(other, source)| other != file && source.module == Some(module));
    match rival.map(|(other, _)| other).filter(|_| module != ModuleId::USER) {
        Some(other) if options.redefines_module => unload_file(m, other)?,
        // The file adds its clauses to the module that was asked for, which keeps its own file and exports.
        Some(_) if options.module.is_some() => {
            load_into(m, module);
            return Ok(());
        }
        Some(other) => {
            let reason = format!("it is loaded from {}", Loader::of(m).file(other).name);
            let error = m.permission_error("redefine", "module", name.into());
            let error = m.with_reason(error, &reason);
            refuse_load(m, error);
            return Ok(());
        }
        None => {}
    }
    let is_system = Loader::of(m).folder_kind(file) == Some(FolderKind::System);
    if is_system && module != ModuleId::USER {
        m.database.set_bases(module, vec![ModuleId::SYSTEM]);
    }
    load_into(m, module);
    if module != ModuleId::USER && Loader::of_mut(m).load().outer_operators.is_none() {
        start_module_operators(m, is_system);
    }
    let line = Loader::of_mut(m).load().place.line;
    let source = Loader::of_mut(m).file_mut(file);
    (source.module, source.history.module_line) = (Some(module), line);
    declare_exports(m, module, exports)?;
    apply_operators(m, module, module)
}

/// Sends the rest of the file being loaded to another module, and says whether there is such a file.
pub fn set_source_module(m: &mut Machine, module: ModuleId) -> bool {
    Loader::of(m).current_file().inspect(|_| load_into(m, module)).is_some()
}

/// Ends the current load after this term, with an error for whoever has asked for it.
pub(crate) fn refuse_load(m: &mut Machine, error: Stop) {
    Loader::of_mut(m).load().refusal = Some(m.store(error.into_ball()));
}

/// How text is read in a module. A module starts with the dialect's flags, whatever the one that loads it has set.
pub fn syntax_of(m: &Machine, module: ModuleId) -> Syntax {
    let module = m.database.module(module);
    let usual = if module.is_library { Syntax::default() } else { m.flags.dialect.syntax() };
    Syntax { iso: m.syntax.iso, variable_functors: m.syntax.variable_functors, ..module.syntax.unwrap_or(usual) }
}

/// Changes how text is read in a module.
pub fn set_syntax_of(m: &mut Machine, module: ModuleId, syntax: Syntax) {
    m.database.module_mut(module).syntax = Some(syntax);
    m.syntax = syntax_of(m, Loader::of(m).module());
}

pub(crate) fn declare_exports(m: &mut Machine, module: ModuleId, exports: Term) -> Fallible<()> {
    for item in m.expect_list(exports)? {
        if is_operator_declaration(m, item) {
            let operator = m.store(item);
            m.database.module_mut(module).operators.push(operator);
        } else {
            let (_, functor) = m.expect_indicator(item, module)?;
            export(m, module, functor);
        }
    }
    Ok(())
}

pub(crate) fn is_operator_declaration(heap: &Heap, term: Term) -> bool {
    term.functor().is_some_and(|functor| functor.arity() == 3 && heap.atoms.name(functor.name()) == "op")
}

/// Adds a name to the exports of a module.
pub fn export(m: &mut Machine, module: ModuleId, functor: Functor) {
    let exports = &mut m.database.module_mut(module).exports;
    if !exports.contains(&functor) {
        exports.push(functor);
    }
}

/// Notes in a rehearsal that it matters whether a file is on disk, if there is anywhere to look for it.
pub(crate) fn note_look_for(m: &mut Machine, spec: Term) {
    if Loader::of(m).is_rehearsing() && candidate_paths(m, spec, 0).is_ok_and(|paths| !paths.is_empty()) {
        Loader::of_mut(m).note_look_outside();
    }
}

/// `exists_source/1`.
pub fn source_exists(m: &mut Machine, spec: Term) -> Fallible<bool> {
    note_look_for(m, spec);
    if locate_source(m, spec)?.is_some() {
        return Ok(true);
    }
    let source = library_name(m, spec).ok().flatten().map(|name| find_library(m, &name));
    Ok(matches!(source, Some(LibrarySource::Own | LibrarySource::Folder(_))))
}

/// Where a library that is not on the program's search path comes from.
pub(crate) enum LibrarySource {
    /// ferrolog has it.
    Own,
    /// It is this file of a library folder.
    Folder(FileId),
    /// It belongs to this feature, which ferrolog lacks.
    Absent(&'static str),
    Missing,
}

/// The name in `library(Name)`, or in `swi(library/Name)`, by which a library reaches the one that it hides.
pub(crate) fn library_name(m: &mut Machine, spec: Term) -> Fallible<Option<String>> {
    let Some(alias) = spec.deref().as_compound().filter(|alias| alias.arity() == 1) else { return Ok(None) };
    let folder = match m.atoms.name(alias.name()) {
        "library" => "",
        "swi" => "library",
        _ => return Ok(None),
    };
    let path = path_of(m, alias.arg(0))?.with_extension("");
    Ok(path.strip_prefix(folder).ok().map(|name| name.display().to_string()))
}

/// The name that ferrolog has for a library.
fn own_name(name: &str) -> &str {
    match name.split_once('/') {
        Some(("clp", short @ ("bounds" | "clpfd")) | ("http", short @ ("json" | "json_convert"))) => short,
        _ => name,
    }
}

pub(crate) fn is_own_library(m: &Machine, name: &str) -> bool {
    BUILT_IN.contains(&name) || catalogue(m).any(|library| library.name == own_name(name))
}

pub(crate) fn find_library(m: &mut Machine, name: &str) -> LibrarySource {
    if is_own_library(m, name) {
        LibrarySource::Own
    } else if let Some(feature) = absent::of_library(name) {
        LibrarySource::Absent(feature)
    } else {
        Loader::of_mut(m).locate_in_folders(name).map_or(LibrarySource::Missing, LibrarySource::Folder)
    }
}

/// The module of one of ferrolog's libraries; none if its predicates are built in.
pub(crate) fn own_library(m: &mut Machine, name: &str) -> Fallible<Option<ModuleId>> {
    library(m, own_name(name))
}

/// Libraries of other systems whose predicates are built in here, or that only tune those systems.
pub(crate) const BUILT_IN: &[&str] = &[
    "apply_macros",
    "between",
    "codesio",
    "dcgs",
    "dialect",
    "edinburgh",
    "editline",
    "format",
    "iso_ext",
    "make",
    "pio",
    "pldoc",
    "prolog_autoload",
    "system",
    "tabling",
];
