//! The ways of asking for a load: by name, from a stream, from the terminal, or of whatever has changed.

use std::path::PathBuf;

use ferrolog_engine::database::{FileId, ModuleId};
use ferrolog_engine::{Machine, has_hook};
use ferrolog_io::stream::{Encoding, StreamId, Streams, with_input};
use ferrolog_io::write::quoted;
use ferrolog_reader::{Node, Parsed, read_clause};
use ferrolog_term::{Atom, Fallible, Term, names};

use crate::files::{file_atom, locate_source, missing_source, search_path_file};
use crate::folders::{load_from_folder, postpone};
use crate::imports::{Imports, import_file, import_module};
use crate::keeping::Keeping;
use crate::lacks::{check_foreign, check_named, import_absent, missing_library};
use crate::libraries::install_expander;
use crate::modules::{LibrarySource, find_library, library_name, note_look_for, own_library};
use crate::rehearsal::ask;
use crate::sets::check_unsealed_file;
use crate::text::fetch;
use crate::{Loader, load_source};

/// Whether to load a file that has been loaded before.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Reload {
    /// As `consult/1` does.
    Always,
    /// If its text has changed, as `make/0` does.
    IfChanged,
    /// As `ensure_loaded/1` does.
    Never,
}

/// How to load a file: the options of `load_files/2`.
#[derive(Clone, Copy, Debug)]
pub struct LoadOptions {
    /// The option `if`.
    pub reload: Reload,
    /// The option `imports`.
    pub imports: Imports,
    /// Whether the importing module exports what it imports.
    pub reexports: bool,
    /// The option `encoding`.
    pub encoding: Option<Encoding>,
    /// The module that takes the place of the one that it declares, if it declares any.
    pub module: Option<ModuleId>,
    /// The option `dialect`.
    pub dialect: Option<Atom>,
    /// The option `must_be_module`.
    pub must_be_module: bool,
    /// Whether its module may replace one of that name from another file.
    pub redefines_module: bool,
    /// Whether wildcards, `~` and variables in the name are expanded.
    pub expands_name: bool,
    /// Whether it is no error if the file does not exist.
    pub may_be_absent: bool,
    /// Whether the load may wait for the first call, as that of `autoload/2` may.
    pub may_wait: bool,
    /// The option `optimise`.
    pub optimise: Option<bool>,
    /// Whether `style_check/1` and the flag `optimise` are restored at its end.
    pub scopes_settings: bool,
    /// The stream that has its text. The name then only labels the clauses.
    pub stream: Option<StreamId>,
    /// Whether a Prolog goal has asked for it, which could catch what a directive throws.
    pub has_caller: bool,
}

impl LoadOptions {
    /// The defaults.
    pub const fn new(reload: Reload) -> LoadOptions {
        LoadOptions {
            reload,
            imports: Imports::All,
            reexports: false,
            encoding: None,
            module: None,
            dialect: None,
            must_be_module: false,
            redefines_module: false,
            expands_name: false,
            may_be_absent: false,
            may_wait: false,
            optimise: None,
            scopes_settings: true,
            stream: None,
            has_caller: false,
        }
    }
}

/// Loads a file named on the command line.
pub fn load_program_file(m: &mut Machine, file: FileId) -> Fallible<()> {
    if let Some(search_path) = search_path_file(m) {
        load_program_file(m, search_path)?;
    }
    let loader = Loader::of_mut(m);
    if let Some(rehearsal) = &mut loader.rehearsal {
        rehearsal.files.push(file);
    }
    loader.file_mut(file).is_program = true;
    loader.is_starting = true;
    let loaded = load_file(m, file, ModuleId::USER, LoadOptions::new(Reload::Never));
    Loader::of_mut(m).is_starting = false;
    loaded
}

/// Loads a file into the module `into`, or if it declares its own, imports from that.
pub fn load_file(m: &mut Machine, file: FileId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
    Loader::of_mut(m).note_context(file, into);
    let known = Loader::of(m).file(file);
    let is_current = || match options.reload {
        Reload::Always => false,
        Reload::IfChanged => !Loader::of(m).has_changed(file),
        Reload::Never => true,
    };
    // Loading it here would take its clauses from there.
    if let Some((other, _)) = known.loaded_into.filter(|&(other, _)| known.module.is_none() && other != into)
        && known.loaded
        && known.readers == 0
    {
        let reason = format!("it is loaded into the module {}", m.atoms.name(m.database.module(other).name));
        let path = file_atom(m, file);
        let error = m.permission_error("load", "source", path);
        return Err(m.with_reason(error, &reason));
    }
    if known.loaded && (known.readers > 0 || is_current()) {
        return import_file(m, file, into, options);
    }
    check_unsealed_file(m, file)?;
    fetch(m, file, options.encoding)?;
    load_source(m, file, into, options)
}

/// Loads what a specification such as `rules` or `library(lists)` names.
pub fn use_source(m: &mut Machine, spec: Term, into: ModuleId, options: LoadOptions) -> Fallible<()> {
    if let Some(stream) = options.stream {
        return load_stream(m, spec, stream, into, options);
    }
    if spec.deref() == names::USER.into() && Loader::of(m).current_file().is_none() {
        return consult_user(m, into);
    }
    if let Some(file) = locate_source(m, spec)? {
        return match Loader::of(m).system_library_name(file).filter(|_| Loader::of(m).is_loading_from_folder()) {
            Some(name) => use_library(m, spec, &name, into, options),
            None => load_file(m, file, into, options),
        };
    }
    if options.expands_name
        && let Some(names) = expanded_names(m, spec)?
    {
        let options = LoadOptions { expands_name: false, ..options };
        return names.into_iter().try_for_each(|name| use_source(m, name, into, options));
    }
    if let Some(name) = library_name(m, spec)? {
        return use_library(m, spec, &name, into, options);
    }
    note_look_for(m, spec);
    if may_be_missing(m, options) && m.is_ground(spec) { Ok(()) } else { Err(missing_source(m, spec)) }
}

/// Whether it is no error that a file does not exist. What a folder's library autoloads is missed only when it is called.
fn may_be_missing(m: &Machine, options: LoadOptions) -> bool {
    options.may_be_absent || options.may_wait && Loader::of(m).is_loading_from_folder()
}

/// Loads the library of this name, which is not on the program's search path.
fn use_library(m: &mut Machine, spec: Term, name: &str, into: ModuleId, options: LoadOptions) -> Fallible<()> {
    match find_library(m, name) {
        LibrarySource::Own => {
            let library = own_library(m, name)?;
            check_named(m, spec, library, options.imports)?;
            let Some(module) = library else { return Ok(()) };
            install_expander(m, module).and_then(|()| import_module(m, module, into, options))
        }
        LibrarySource::Folder(file) if options.may_wait && postpone(m, file, into, options.imports)? => Ok(()),
        LibrarySource::Folder(file) => {
            load_from_folder(m, file, into, options).and_then(|()| check_foreign(m, spec, file))
        }
        LibrarySource::Absent(feature) => {
            note_look_for(m, spec);
            if options.may_be_absent { Ok(()) } else { import_absent(m, spec, feature, options.imports) }
        }
        LibrarySource::Missing => {
            note_look_for(m, spec);
            if may_be_missing(m, options) { Ok(()) } else { Err(missing_library(m, spec, name)) }
        }
    }
}

/// Says whether the program's `prolog_load_file/2` has done the load.
pub fn load_by_hook(m: &mut Machine, spec: Term, into: ModuleId, options: Term) -> Fallible<bool> {
    if m.loading_library() || !has_hook(m, "prolog_load_file", 2) {
        return Ok(false);
    }
    let spec = m.qualified(into, spec);
    let goal = m.term("prolog_load_file", &[spec, options]);
    ask(m, goal, ModuleId::USER)
}

/// The files that a name with wildcards, `~` or variables stands for, if there are any.
fn expanded_names(m: &mut Machine, spec: Term) -> Fallible<Option<Vec<Term>>> {
    if !m.atomic_text(spec).is_some_and(|name| name.contains(['*', '?', '[', '{', '~', '$'])) {
        return Ok(None);
    }
    let names = m.new_var();
    let goal = m.term("expand_file_name", &[spec, names]);
    ask(m, goal, ModuleId::SYSTEM)?;
    Ok(Some(names.list_prefix().0.collect::<Vec<_>>()).filter(|names| !names.is_empty()))
}

/// Loads the rest of a stream under a name, which may also be that of a file.
fn load_stream(m: &mut Machine, name: Term, stream: StreamId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
    let name = m.text_of(name).unwrap_or_else(|| quoted(m, name));
    Loader::of_mut(m).note_look_outside();
    if let Some((encoding, state)) = options.encoding.zip(Streams::of_mut(m).state(stream)) {
        state.encoding = encoding;
    }
    let text = with_input(m, stream, |reading| reading.get_text(usize::MAX))?;
    m.ensure_program_space(0)?;
    let file = Loader::of_mut(m).register(name.clone(), name.into());
    check_unsealed_file(m, file)?;
    let loader = Loader::of_mut(m);
    let source = loader.file_mut(file);
    let usual = (source.source.take(), source.terms.take(), source.keeping);
    loader.embed(file, text, Keeping::BuiltIn);
    let loaded = load_source(m, file, into, options);
    let source = Loader::of_mut(m).file_mut(file);
    (source.source, source.terms, source.keeping) = usual;
    loaded
}

/// Loads text that is in no file.
pub fn consult_text(m: &mut Machine, name: &str, text: String, module: ModuleId) -> Fallible<()> {
    let loader = Loader::of_mut(m);
    let file = loader.register(name.to_owned(), PathBuf::from(name));
    loader.embed(file, text, Keeping::BuiltIn);
    load_source(m, file, module, LoadOptions::new(Reload::Always))
}

/// `[user]`: loads the clauses on `user_input`, up to its end or the term `end_of_file`.
fn consult_user(m: &mut Machine, module: ModuleId) -> Fallible<()> {
    let (stream, syntax, mut text) = (Streams::of(m).user(StreamId::INPUT), m.syntax, String::new());
    loop {
        let clause = with_input(m, stream, |reading| reading.get_clause(syntax))?;
        text += &clause;
        let read = read_clause(&clause, &mut 0, &m.operators, syntax);
        let is_last = |parsed: Parsed<'_>| parsed.nodes == [Node::Atom("end_of_file".into())];
        if read.is_none_or(|parsed| parsed.is_ok_and(is_last)) {
            break;
        }
    }
    // A new name each time, or this would erase the clauses that were typed before.
    let earlier = Loader::of(m).files().filter(|(_, file)| file.name.starts_with("user://")).count();
    consult_text(m, &format!("user://{}", earlier + 1), text.trim_start().to_owned(), module)
}

/// `make/0`: loads again each file that has changed since it was loaded.
pub fn reload_changed(m: &mut Machine) -> Fallible<()> {
    let loader = Loader::of(m);
    let changed = loader.files().filter(|&(id, _)| loader.has_changed(id));
    let changed: Vec<_> = changed.filter_map(|(id, file)| Some((id, file.loaded_into?, file.encoding))).collect();
    changed.into_iter().try_for_each(|(id, (into, imports_all), encoding)| {
        let imports = if imports_all { Imports::All } else { Imports::Listed(Term::NIL) };
        load_file(m, id, into, LoadOptions { imports, encoding, ..LoadOptions::new(Reload::Always) })
    })
}
