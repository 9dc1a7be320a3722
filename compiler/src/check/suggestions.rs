//! What may have been meant by the name of a predicate that is not defined.

use ferrolog_runtime::Machine;
use ferrolog_runtime::database::{Definition, ModuleId};
use ferrolog_runtime::load::{catalogue, known_lack, library_exports};
use ferrolog_runtime::write::quoted;

use super::calls::UndefinedCall;
use crate::naming;
use crate::spelling::nearest;

/// Where a predicate is to be had.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    Module(ModuleId),
    /// A library that is loaded on demand.
    Everywhere,
    /// A library that must be asked for.
    Library(&'static str),
}

struct Known {
    name: Box<str>,
    arity: usize,
    home: Home,
}

/// All the predicates that a program could call, its own first.
pub(super) struct Suggestions<'m> {
    m: &'m Machine,
    known: Vec<Known>,
}

impl<'m> Suggestions<'m> {
    pub(super) fn new(m: &'m Machine) -> Suggestions<'m> {
        let mut known = Vec::new();
        for id in m.database.predicates().filter(|&id| !naming::is_made_by_loader(m, id)) {
            let predicate = m.database.predicate(id);
            let is_private = predicate.module != ModuleId::SYSTEM && m.database.module(predicate.module).is_library;
            if !is_private && !matches!(predicate.definition, Definition::Undefined | Definition::Inherited(_)) {
                let (name, arity) = (m.atoms.name(predicate.functor.name()).into(), predicate.functor.arity());
                known.push(Known { name, arity, home: Home::Module(predicate.module) });
            }
        }
        known.sort_by_key(|known| known.home == Home::Module(ModuleId::SYSTEM));
        for library in catalogue(m) {
            let home = if library.autoload { Home::Everywhere } else { Home::Library(library.name) };
            known.extend(library_exports(library).into_iter().map(|(name, arity)| Known { name, arity, home }));
        }
        known.retain(|known| !known.name.starts_with('$'));
        Suggestions { m, known }
    }

    pub(super) fn hint(&self, call: &UndefinedCall<'_>) -> Option<String> {
        let (m, arity) = (self.m, call.functor.arity());
        let name = m.atoms.name(call.functor.name());
        let is_visible = |known: &&Known| match known.home {
            Home::Module(home) => m.database.lineage(call.module).any(|module| module == home),
            Home::Everywhere => true,
            Home::Library(_) => false,
        };
        let indicator = |known: &Known| {
            let name = m.atoms.lookup(&known.name).map_or_else(|| known.name.to_string(), |it| quoted(m, it.into()));
            match known.arity.checked_sub(2).filter(|_| call.is_nonterminal) {
                Some(arity) => format!("`{name}//{arity}`"),
                None => format!("`{name}/{}`", known.arity),
            }
        };
        let namesakes = || self.known.iter().filter(|known| *known.name == *name);
        let elsewhere = || {
            // `library(clpfd)` is the usual one of the libraries that have the same constraints.
            let homes = namesakes().filter(|known| known.arity == arity && !is_visible(known)).map(|known| known.home);
            match homes.min_by_key(|&home| home != Home::Library("clpfd"))? {
                Home::Library(library) => Some(format!("add `:- use_module(library({library})).`")),
                Home::Module(home) => {
                    let (module, name) = (m.database.module(home), quoted(m, m.database.module(home).name.into()));
                    Some(match module.exports.contains(&call.functor) {
                        true => format!("the module `{name}` exports it; import it with `use_module/1`"),
                        false => format!("the module `{name}` has it, but does not export it"),
                    })
                }
                Home::Everywhere => None,
            }
        };
        let other_arities = || {
            let mut others: Vec<&Known> = namesakes().filter(|known| known.arity != arity).filter(is_visible).collect();
            others.sort_by_key(|known| known.arity.abs_diff(arity));
            others.dedup_by_key(|known| known.arity);
            let listed: Vec<String> = others.into_iter().take(2).map(indicator).collect();
            (!listed.is_empty()).then(|| format!("did you mean {}?", listed.join(" or ")))
        };
        let missing = || known_lack(m, call.module, call.functor);
        let misspelt = |is_same_arity: bool| {
            let candidates = self.known.iter().filter(|known| (known.arity == arity) == is_same_arity);
            let meant =
                nearest(name, candidates.filter(|known| *known.name != *name).filter(is_visible), |it| &it.name)?;
            Some(format!("did you mean {}?", indicator(meant)))
        };
        elsewhere().or_else(other_arities).or_else(missing).or_else(|| misspelt(true)).or_else(|| misspelt(false))
    }
}
