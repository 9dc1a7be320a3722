//! Loading a folder's library when one of its predicates is first called.
//!
//! Such a file runs directives and may add hooks. So unlike one of ferrolog's libraries, it is not loaded merely because
//! a name is looked up, which a program may be about to define. A predicate that an index has led to is imported into
//! `system`, where every module finds it after its own.
//!
//! A build loads the library of each predicate that the program's rules call and nothing defines. Its executable loads
//! those libraries before they are called, as native code is attached only when all that it calls is there.

use ferrolog_engine::Machine;
use ferrolog_engine::database::{FileId, ModuleId};
use ferrolog_term::{Fallible, Functor, Term};
use rustc_hash::FxHashSet;

use super::{Key, load_from_folder};
use crate::Loader;
use crate::imports::{Imports, named_imports};
use crate::keeping::{Keeping, infer_everything};
use crate::modules::{LibrarySource, find_library};
use crate::request::{LoadOptions, Reload};

/// An import by `autoload/2` that has not been made yet.
#[derive(Clone)]
pub(crate) struct Postponed {
    predicate: Key,
    from: FileId,
}

fn key_of(m: &Machine, functor: Functor) -> Key {
    (m.atoms.name(functor.name()).into(), functor.arity())
}

/// Puts off an import by `autoload/2` in a folder's module, and says whether it could.
pub(crate) fn postpone(m: &mut Machine, from: FileId, into: ModuleId, imports: Imports) -> Fallible<bool> {
    let loader = Loader::of(m);
    let importer = loader.current_file().filter(|&file| loader.file(file).module == Some(into));
    let Some(importer) = importer.filter(|_| loader.is_loading_from_folder() && !loader.file(from).loaded) else {
        return Ok(false);
    };
    let Some(named) = named_imports(m, imports)?.filter(|named| named.iter().all(|(own, new)| own == new)) else {
        return Ok(false);
    };
    let postponed: Vec<_> = named.into_iter().map(|(it, _)| Postponed { predicate: key_of(m, it), from }).collect();
    Loader::of_mut(m).file_mut(importer).postponed.extend(postponed);
    Ok(true)
}

/// The file that `autoload/2` has named for a predicate of a module.
fn postponed_source(loader: &Loader, module: ModuleId, predicate: &Key) -> Option<FileId> {
    let (_, importer) = loader.files().find(|(_, file)| file.module == Some(module))?;
    importer.postponed.iter().find(|postponed| postponed.predicate == *predicate).map(|postponed| postponed.from)
}

/// The file that the indexes name for a predicate, unless ferrolog has that library itself or cannot offer it.
fn indexed_source(m: &mut Machine, predicate: &Key) -> Option<FileId> {
    let name = Loader::of_mut(m).library_folders().iter().find_map(|folder| folder.exporter(predicate))?.to_owned();
    match find_library(m, &name) {
        LibrarySource::Folder(file) => Some(file),
        LibrarySource::Own | LibrarySource::Absent(_) | LibrarySource::Missing => None,
    }
}

/// Whether a call of this predicate would load a library from a folder.
pub fn is_in_folder_index(m: &mut Machine, functor: Functor) -> bool {
    indexed_source(m, &key_of(m, functor)).is_some()
}

/// Loads a file, and imports one of its predicates.
fn import_from(m: &mut Machine, file: FileId, functor: Functor, into: ModuleId) -> Fallible<()> {
    let options = LoadOptions { imports: Imports::Listed(Term::NIL), ..LoadOptions::new(Reload::Never) };
    load_from_folder(m, file, ModuleId::USER, options)?;
    if let Some(home) = Loader::of(m).file(file).module {
        let target = m.database.entry(home, functor);
        m.database.import(into, functor, target, false);
    }
    Ok(())
}

/// Loads the file that an index names for a predicate, which every module then sees.
pub(crate) fn import_everywhere(m: &mut Machine, file: FileId, functor: Functor) -> Fallible<()> {
    let predicate = key_of(m, functor);
    if let Some(rehearsal) = &mut Loader::of_mut(m).rehearsal {
        rehearsal.autoloaded.push((predicate, file));
    }
    import_from(m, file, functor, ModuleId::SYSTEM)
}

/// Loads the folder's library that has a predicate which is undefined in `module`, and says whether it is defined now.
pub fn autoload_from_folder(m: &mut Machine, module: ModuleId, functor: Functor) -> Fallible<bool> {
    if Loader::of_mut(m).library_folders().is_empty() {
        return Ok(false);
    }
    let predicate = key_of(m, functor);
    if let Some(file) = postponed_source(Loader::of(m), module, &predicate) {
        import_from(m, file, functor, module)?;
    } else if let Some(file) = indexed_source(m, &predicate) {
        import_everywhere(m, file, functor)?;
    }
    Ok(m.database.visible(module, functor).is_some())
}

/// In an executable, makes the imports that have been put off and whose files it carries.
pub(super) fn import_carried(m: &mut Machine) -> Fallible<()> {
    while let Some((module, Postponed { predicate: (name, arity), from })) = take_carried(Loader::of_mut(m)) {
        let functor = Functor::new(m.atoms.intern(&name), arity);
        import_from(m, from, functor, module)?;
    }
    Ok(())
}

fn take_carried(loader: &mut Loader) -> Option<(ModuleId, Postponed)> {
    let is_carried = |postponed: &Postponed| loader.file(postponed.from).keeping == Keeping::BuiltIn;
    let (importer, module, position) =
        loader.files().find_map(|(id, file)| Some((id, file.module?, file.postponed.iter().position(is_carried)?)))?;
    Some((module, loader.file_mut(importer).postponed.remove(position)))
}

/// Ends a rehearsal by loading what the program would take from the folders while it runs.
pub(crate) fn autoload_for_build(m: &mut Machine) {
    let mut tried = FxHashSet::default();
    while !Loader::of_mut(m).library_folders().is_empty()
        && let Some(rehearsal) = Loader::of_mut(m).rehearsal.take()
    {
        let (inference, loads) = (infer_everything(m, &rehearsal), count_loaded(m));
        Loader::of_mut(m).rehearsal = Some(rehearsal.before_the_program());
        // A library that cannot be loaded is left for the run to complain of.
        for &(module, functor) in &inference.unresolved {
            if !inference.updated.contains(&functor) && tried.insert((module, functor)) {
                _ = autoload_from_folder(m, module, functor);
            }
        }
        for name in &inference.libraries {
            if let LibrarySource::Folder(file) = find_library(m, name) {
                let options = LoadOptions { imports: Imports::Listed(Term::NIL), ..LoadOptions::new(Reload::Never) };
                _ = load_from_folder(m, file, ModuleId::USER, options);
            }
        }
        if count_loaded(m) == loads {
            break;
        }
    }
}

fn count_loaded(m: &Machine) -> usize {
    Loader::of(m).files().filter(|(_, file)| file.loaded && !file.is_library).count()
}
