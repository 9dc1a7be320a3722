//! `expects_dialect/1`. ferrolog emulates no other system itself, but loads an emulation that is on the library path.

use ferrolog_engine::Machine;
use ferrolog_term::{Fallible, Functor, Term, names};

use crate::Loader;
use crate::files::locate_source;
use crate::folders::load_from_folder;
use crate::modules::note_look_for;
use crate::rehearsal::ask;
use crate::request::{LoadOptions, Reload};

/// The dialects for which SWI-Prolog loads no emulation.
const NATIVE: &[&str] = &["swi", "iso"];

/// Imports `library(dialect/Name)`, and runs its `setup_dialect/0` if it has one.
pub fn expect_dialect(m: &mut Machine, dialect: Term) -> Fallible<()> {
    let atom = m.expect_atom(dialect)?;
    let name: Box<str> = m.atoms.name(atom).into();
    let is_native = NATIVE.contains(&&*name);
    if !is_native {
        let folder = m.atom("dialect");
        let path = m.structure(names::SLASH, [folder, dialect]);
        let spec = m.term("library", &[path]);
        let file = locate_source(m, spec)?.or_else(|| Loader::of_mut(m).locate_in_folders(&format!("dialect/{name}")));
        let Some(file) = file else {
            note_look_for(m, spec);
            let error = m.not_implemented("dialect", dialect);
            return Err(m.with_reason(error, &format!("library(dialect/{name}) is not on the library path")));
        };
        load_from_folder(m, file, Loader::of(m).module(), LoadOptions::new(Reload::Never))?;
    }
    if let Some(load) = Loader::of_mut(m).loads.last_mut() {
        load.dialect = Some(name);
    }
    let setup = m.atoms.intern("setup_dialect");
    if let Some(module) = m.database.find_module(atom).filter(|_| !is_native)
        && m.database.visible(module, Functor::new(setup, 0)).is_some()
    {
        ask(m, setup.into(), module)?;
    }
    Ok(())
}

/// The dialect that the file being loaded expects.
pub fn emulated_dialect(m: &Machine) -> &str {
    Loader::of(m).loads.iter().rev().find_map(|load| load.dialect.as_deref()).unwrap_or("swi")
}
