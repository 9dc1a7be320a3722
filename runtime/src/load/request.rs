//! The ways of asking for a load: by name, from a stream, from the terminal, or of whatever has changed.

use std::path::PathBuf;

use ferrolog_reader::{Node, Parsed, read_clause};

use super::{FileId, Imports, Keeping};
use crate::database::ModuleId;
use crate::stream::{Encoding, StreamId};
use crate::term::names;
use crate::{Fallible, Machine, Term};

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
    pub(crate) reload: Reload,
    pub(crate) imports: Imports,
    /// Whether the importing module exports what it imports.
    pub(crate) reexports: bool,
    pub(crate) encoding: Option<Encoding>,
    /// The module for its clauses, whichever it declares.
    pub(crate) module: Option<ModuleId>,
    pub(crate) must_be_module: bool,
    /// Whether its module may replace one of that name from another file.
    pub(crate) redefines_module: bool,
    /// Whether wildcards, `~` and variables in the name are expanded.
    pub(crate) expands_name: bool,
    pub(crate) may_be_absent: bool,
    pub(crate) optimise: Option<bool>,
    /// Whether `style_check/1` and the flag `optimise` are restored at its end.
    pub(crate) scopes_settings: bool,
    /// The stream that has its text. The name then only labels the clauses.
    pub(crate) stream: Option<StreamId>,
    /// Whether a Prolog goal has asked for it, which could catch what a directive throws.
    pub(crate) has_caller: bool,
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
            must_be_module: false,
            redefines_module: false,
            expands_name: false,
            may_be_absent: false,
            optimise: None,
            scopes_settings: true,
            stream: None,
            has_caller: false,
        }
    }
}

impl Machine {
    /// Loads a file named on the command line.
    pub fn load_program_file(&mut self, file: FileId) -> Fallible<()> {
        if let Some(search_path) = self.search_path_file() {
            self.load_program_file(search_path)?;
        }
        self.loader.rehearsal.iter_mut().for_each(|rehearsal| rehearsal.files.push(file));
        self.loader.is_starting = true;
        let loaded = self.load_file(file, ModuleId::USER, LoadOptions::new(Reload::Never));
        self.loader.is_starting = false;
        loaded
    }

    /// Loads a file into the module `into`, or if it declares its own, imports from that.
    pub fn load_file(&mut self, file: FileId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
        let known = self.loader.file(file);
        let is_current = || match options.reload {
            Reload::Always => false,
            Reload::IfChanged => !self.loader.has_changed(file),
            Reload::Never => true,
        };
        // Loading it here would take its clauses from there.
        if let Some((other, _)) = known.loaded_into.filter(|&(other, _)| known.module.is_none() && other != into)
            && known.loaded
            && known.readers == 0
        {
            let reason = format!("it is loaded into the module {}", self.atoms.name(self.database.module(other).name));
            let path = self.file_atom(file);
            let error = self.permission_error("load", "source", path);
            return Err(self.with_reason(error, &reason));
        }
        if known.loaded && (known.readers > 0 || is_current()) {
            return self.import_file(file, into, options);
        }
        self.check_unsealed_file(file)?;
        self.fetch(file, options.encoding)?;
        self.load_source(file, into, options)
    }

    /// Loads what a specification such as `rules` or `library(lists)` names.
    pub(crate) fn use_source(&mut self, spec: Term, into: ModuleId, options: LoadOptions) -> Fallible<()> {
        if let Some(stream) = options.stream {
            return self.load_stream(spec, stream, into, options);
        }
        if spec.deref() == names::USER.into() && self.loader.current_file().is_none() {
            return self.consult_user(into);
        }
        if let Some(file) = self.locate_source(spec)? {
            return self.load_file(file, into, options);
        }
        if options.expands_name
            && let Some(names) = self.expanded_names(spec)?
        {
            let options = LoadOptions { expands_name: false, ..options };
            return names.into_iter().try_for_each(|name| self.use_source(name, into, options));
        }
        match self.own_library(spec).inspect_err(|_| self.note_look_for(spec)) {
            Ok(module) => module.map_or(Ok(()), |module| self.import_module(module, into, options)),
            Err(_) if options.may_be_absent && self.is_ground(spec) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Says whether the program's `prolog_load_file/2` has done the load.
    pub(crate) fn load_by_hook(&mut self, spec: Term, into: ModuleId, options: Term) -> Fallible<bool> {
        if self.loading_library() || !self.has_hook("prolog_load_file", 2) {
            return Ok(false);
        }
        let spec = self.qualified(into, spec);
        let goal = self.term("prolog_load_file", &[spec, options]);
        self.ask(goal, ModuleId::USER)
    }

    /// The files that a name with wildcards, `~` or variables stands for, if there are any.
    fn expanded_names(&mut self, spec: Term) -> Fallible<Option<Vec<Term>>> {
        if !self.atomic_text(spec).is_some_and(|name| name.contains(['*', '?', '[', '{', '~', '$'])) {
            return Ok(None);
        }
        let names = self.new_var();
        let goal = self.term("expand_file_name", &[spec, names]);
        self.ask(goal, ModuleId::SYSTEM)?;
        Ok(Some(names.list_prefix().0.collect::<Vec<_>>()).filter(|names| !names.is_empty()))
    }

    /// Loads the rest of a stream under a name, which may also be that of a file.
    fn load_stream(&mut self, name: Term, stream: StreamId, into: ModuleId, options: LoadOptions) -> Fallible<()> {
        let name = self.text_of(name).unwrap_or_else(|| self.quoted(name));
        self.note_look_outside();
        if let Some((encoding, state)) = options.encoding.zip(self.streams.state(stream)) {
            state.encoding = encoding;
        }
        let text = self.with_input(stream, |reading| reading.get_text(usize::MAX))?;
        self.ensure_program_space(0)?;
        let file = self.loader.register(name.clone(), name.into());
        self.check_unsealed_file(file)?;
        let source = self.loader.file_mut(file);
        let usual = (source.source.take(), source.terms.take(), source.keeping);
        self.loader.embed(file, text, Keeping::BuiltIn);
        let loaded = self.load_source(file, into, options);
        let source = self.loader.file_mut(file);
        (source.source, source.terms, source.keeping) = usual;
        loaded
    }

    /// Loads text that is in no file.
    pub fn consult_text(&mut self, name: &str, text: String, module: ModuleId) -> Fallible<()> {
        let file = self.loader.register(name.to_owned(), PathBuf::from(name));
        self.loader.embed(file, text, Keeping::BuiltIn);
        self.load_source(file, module, LoadOptions::new(Reload::Always))
    }

    /// `[user]`: loads the clauses on `user_input`, up to its end or the term `end_of_file`.
    fn consult_user(&mut self, module: ModuleId) -> Fallible<()> {
        let (stream, syntax, mut text) = (self.streams.user(StreamId::INPUT), self.flags.syntax, String::new());
        loop {
            let clause = self.with_input(stream, |reading| reading.get_clause(syntax))?;
            text += &clause;
            let read = read_clause(&clause, &mut 0, &self.operators, syntax);
            let is_last = |parsed: Parsed<'_>| parsed.nodes == [Node::Atom("end_of_file".into())];
            if read.is_none_or(|parsed| parsed.is_ok_and(is_last)) {
                break;
            }
        }
        // A new name each time, or this would erase the clauses that were typed before.
        let earlier = self.loader.files().filter(|(_, file)| file.name.starts_with("user://")).count();
        self.consult_text(&format!("user://{}", earlier + 1), text.trim_start().to_owned(), module)
    }

    /// `make/0`: loads again each file that has changed since it was loaded.
    pub(crate) fn reload_changed(&mut self) -> Fallible<()> {
        let changed = self.loader.files().filter(|&(id, _)| self.loader.has_changed(id));
        let changed: Vec<_> = changed.filter_map(|(id, file)| Some((id, file.loaded_into?, file.encoding))).collect();
        changed.into_iter().try_for_each(|(id, (into, imports_all), encoding)| {
            let imports = if imports_all { Imports::All } else { Imports::Listed(Term::NIL) };
            self.load_file(id, into, LoadOptions { imports, encoding, ..LoadOptions::new(Reload::Always) })
        })
    }
}
