//! The table that tells a backtrace which clause of the source some code was made from. Its format is given in the
//! engine's `native/places.rs`.
//!
//! It is all data, so no code runs for it. Only the program's own clauses have sites for backtraces, which do not show
//! those of the libraries. The profiler's [probes](super::probes) add sites of their own.

use ferrolog_runtime::database::PredicateId;
use proc_macro2::{Ident, Literal};
use rustc_hash::FxHashMap;

use super::function::Emitter;
use super::layout::{Key, key};
use super::path::Path;
use super::unit::{Unit, number};
use crate::ir::{Call, Callee, ProcedureId};
use crate::program::{Name, Predicate};

/// A point in a clause of the source.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    predicate: Name,
    /// Where the clause starts, or 0.
    line: u32,
    is_part: bool,
    callee: Option<Name>,
}

/// The position of a site in the table.
pub(super) type SiteId = u32;

#[derive(Default)]
pub(super) struct Places {
    sites: Vec<Site>,
    site_ids: FxHashMap<Site, SiteId>,
    /// The blocks that frames go on at.
    pub(super) returns: Vec<(Ident, Option<SiteId>)>,
    /// The positions of the links that one last call has to itself.
    pub(super) links: Vec<[u32; 2]>,
    /// The positions of resume clauses in the image and among their own list.
    resumes: Vec<[u32; 3]>,
    /// The second position that a list of resume clauses has been given for its sites.
    aliases: FxHashMap<(u32, Vec<SiteId>), u32>,
}

impl Places {
    fn add(&mut self, site: Site) -> SiteId {
        *self.site_ids.entry(site).or_insert_with(|| {
            self.sites.push(site);
            self.sites.len() as SiteId - 1
        })
    }
}

impl Unit<'_> {
    pub(super) fn name_of(&self, id: PredicateId) -> Name {
        let predicate = self.m.database.predicate(id);
        (predicate.module, predicate.functor)
    }

    fn predicate_of(&self, id: ProcedureId) -> &Predicate {
        &self.program[self.analysis[id].signature.predicate]
    }

    /// The site of the procedure as a whole.
    fn site_of(&self, id: ProcedureId) -> Site {
        let Predicate { author, clauses, .. } = self.predicate_of(id);
        let place = clauses.first().and_then(|clause| clause.place).filter(|_| author.is_part);
        let (predicate, line) = (self.name_of(author.predicate), place.map_or(0, |place| place.line));
        Site { predicate, line, is_part: author.is_part, callee: None }
    }

    /// What the next build will know a site by, although its line may be another.
    pub(super) fn key_of_site(&self, site: SiteId) -> Key {
        let Site { predicate, is_part, callee, .. } = self.places.sites[site as usize];
        key((self.key_of(predicate), is_part, callee.map(|callee| self.key_of(callee))))
    }

    /// A position for the resume clauses at `position` that no clauses with other `sites` have. They share their bytes.
    pub(super) fn place_rules(&mut self, position: u32, sites: Option<Vec<SiteId>>) -> u32 {
        let Some(sites) = sites else { return position };
        let rules = (position, sites);
        self.places.aliases.get(&rules).copied().unwrap_or_else(|| {
            let alias = self.alias(position, rules.1.first().map(|&site| self.key_of_site(site)));
            self.places.resumes.extend((0..).zip(&rules.1).map(|(rule, &site)| [alias, rule, site]));
            self.places.aliases.insert(rules, alias);
            alias
        })
    }

    pub(super) fn put_name(&mut self, out: &mut Vec<u32>, (module, functor): Name) {
        let atoms = [self.m.database.module(module).name, functor.name()];
        out.extend(atoms.map(|atom| self.image.renamed(atom).index()));
        out.push(functor.arity() as u32);
    }

    /// Puts the table into the image, and returns its position there and the blocks that frames go on at.
    pub(super) fn finish_places(&mut self) -> (Literal, Vec<Ident>) {
        let mut places = std::mem::take(&mut self.places);
        let rows = self.procedure_table.rows();
        let procedures: Vec<SiteId> = rows.map(|row| row.map_or(0, |&id| places.add(self.site_of(id)))).collect();
        let mut out = vec![places.sites.len() as u32];
        for site in places.sites {
            self.put_name(&mut out, site.predicate);
            out.extend([site.line, site.is_part.into(), site.callee.is_some().into()]);
            site.callee.into_iter().for_each(|callee| self.put_name(&mut out, callee));
        }
        out.push(procedures.len() as u32);
        out.extend(procedures);
        out.push(places.returns.len() as u32);
        for (_, site) in &places.returns {
            out.push(site.is_some().into());
            out.extend(site);
        }
        out.push(places.links.len() as u32);
        out.extend(places.links.as_flattened());
        out.push(places.resumes.len() as u32);
        out.extend(places.resumes.as_flattened());
        out.push(self.has_probes.into());
        (number(self.image.numbers(&out)), places.returns.into_iter().map(|(block, _)| block).collect())
    }
}

impl Emitter<'_, '_> {
    /// The site of a clause, or of a `call` in it, unless the clause is a library's.
    pub(super) fn site_in(&mut self, clause: usize, call: Option<&Call>) -> Option<SiteId> {
        let callee = call.and_then(|call| match call.callee {
            Callee::Builtin(name) | Callee::Lookup(name) | Callee::Named(name) | Callee::Cold(name) => Some(name),
            Callee::Procedure(id) => {
                Some(self.unit.site_of(id)).filter(|site| !site.is_part).map(|site| site.predicate)
            }
        });
        let line = self.predicate.clauses[clause].place.map_or(0, |place| place.line);
        let site = Site { line, callee, ..self.unit.site_of(self.id) };
        self.predicate.author.is_own.then(|| self.unit.places.add(site))
    }

    /// The site of a clause, or of the whole procedure, even in a library.
    pub(super) fn site_for_probe(&mut self, clause: Option<usize>) -> SiteId {
        let whole = self.unit.site_of(self.id);
        let place = clause.and_then(|clause| self.predicate.clauses[clause].place);
        self.unit.places.add(Site { line: place.map_or(whole.line, |place| place.line), ..whole })
    }

    /// As [`Emitter::site_in`], for the clause that `path` is in.
    pub(super) fn site(&mut self, path: &Path<'_>, call: Option<&Call>) -> Option<SiteId> {
        self.site_in(path.levels[0].index, call)
    }
}
