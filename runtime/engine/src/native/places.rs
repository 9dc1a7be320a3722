//! The clauses that native code was made from, for [backtraces](crate::backtrace).
//!
//! The compiler writes a table of numbers into the image, which is read when it is first needed. Each of its parts starts
//! with its number of rows:
//!
//! | Part | A row holds |
//! | --- | --- |
//! | Sites | a name; the line of the clause, or 0; 1 for a part of a clause; 1 and the name that it calls, or 0 |
//! | Procedures | the site of each |
//! | Returns | 1 and the site of each block in [`Description::returns`](super::Description::returns), or 0 in a library |
//! | Links | the position of a link that one last call has to itself, and its site |
//! | Resume clauses | their position in the image, the position of one among them, and its site |
//!
//! The last number is 1 if the code has [probes](super::probed), which name sites by their positions.
//!
//! A name is a module, an atom and an arity. The table names no file: the clause is looked up in the loaded program.

use std::rc::Rc;

use ferrolog_term::{Atom, Functor, names};
use rustc_hash::FxHashMap;

use super::interface::block_of;
use super::{Name, Program, Reader, deoptimise, image};
use crate::backtrace::{Activity, Finding, is_own, sole_rule};
use crate::database::{Database, ModuleId, PredicateId};
use crate::machine::Block;
use crate::{Machine, Next};

/// A point in a clause of the source.
#[derive(Clone, Copy)]
struct Site {
    predicate: Name,
    line: u32,
    /// Whether the compiler has made a predicate of its own out of this part of the clause.
    is_part: bool,
    callee: Option<Name>,
}

/// The tables of all units, decoded. Each value is the position of a site, of which the program's own come first.
#[derive(Default)]
pub(super) struct Places {
    sites: Vec<Site>,
    procedures: FxHashMap<usize, usize>,
    /// By the address of a block. There are several if rustc has merged blocks that have the same code.
    returns: FxHashMap<usize, Vec<Option<usize>>>,
    links: FxHashMap<usize, usize>,
    resumes: FxHashMap<[usize; 2], usize>,
    has_probes: bool,
}

pub(super) fn next(reader: &mut Reader) -> usize {
    reader.number() as usize
}

fn optional<T>(reader: &mut Reader, read: impl Fn(&mut Reader) -> T) -> Option<T> {
    (next(reader) == 1).then(|| read(reader))
}

pub(super) fn rows<T, C: FromIterator<T>>(reader: &mut Reader, read: impl Fn(&mut Reader) -> T) -> C {
    (0..next(reader)).map(|_| read(reader)).collect()
}

pub(super) fn name(reader: &mut Reader) -> Name {
    let [module, name] = [(); 2].map(|()| Atom::from_index(next(reader) as u32));
    Name { module, functor: Functor::new(name, next(reader)) }
}

impl Places {
    fn decode(program: &'static Program) -> Places {
        let mut places = Places::default();
        program.units().filter(|unit| !unit.procedures.is_empty()).for_each(|unit| places.add(unit));
        places
    }

    fn add(&mut self, unit: &Program) {
        let (reader, first) = (&mut image::entry(unit.image, unit.places as usize), self.sites.len());
        let site = |reader: &mut Reader| first + next(reader);
        let sites: Vec<Site> = rows(reader, |reader| Site {
            predicate: name(reader),
            line: next(reader) as u32,
            is_part: next(reader) == 1,
            callee: optional(reader, name),
        });
        self.sites.extend(sites);
        self.procedures.extend((unit.first.procedure as usize..).zip(rows::<_, Vec<_>>(reader, site)));
        for (&block, site) in unit.returns.iter().zip(rows::<_, Vec<_>>(reader, |reader| optional(reader, site))) {
            self.returns.entry(block as usize).or_default().push(site);
        }
        self.links.extend(rows::<_, Vec<_>>(reader, |reader| (next(reader), site(reader))));
        self.resumes.extend(rows::<_, Vec<_>>(reader, |reader| ([next(reader), next(reader)], site(reader))));
        self.has_probes |= next(reader) == 1;
    }

    fn of(m: &mut Machine) -> Rc<Places> {
        let program = m.native.program;
        m.native.places.get_or_insert_with(|| Places::decode(program).into()).clone()
    }
}

fn call_of(database: &Database, name: Option<Name>) -> Activity {
    let call = |name: Name| Some(Activity::Call(database.find_module(name.module)?, name.functor));
    name.and_then(call).unwrap_or(Activity::Unknown)
}

impl Site {
    /// The predicate, if it is still one of the program's.
    fn own_predicate(&self, database: &Database) -> Option<PredicateId> {
        let id = database.find(database.find_module(self.predicate.module)?, self.predicate.functor)?;
        is_own(database, id).then_some(id)
    }

    /// What is found of a frame at this site that is for `activity`, or else for the site's own call.
    fn finding(&self, database: &Database, activity: Option<Activity>) -> Finding {
        let Some(id) = self.own_predicate(database) else { return Finding::Provided };
        let places = database.predicate(database.home(id)).clauses().filter_map(|clause| clause.place);
        let mut places = places.filter(|place| place.line == self.line);
        // A multifile predicate may have clauses on that line of two files.
        let place = places.next().filter(|first| places.all(|other| other == *first));
        let place = if self.line == 0 && activity.is_some() { sole_rule(database, id) } else { place };
        let finding = Finding::of(database, id, place, activity.unwrap_or_else(|| call_of(database, self.callee)));
        if self.is_part { finding.into_part() } else { finding }
    }
}

/// What is found of a frame that goes on at `block`, which need not be native code.
pub(crate) fn find_return(m: &mut Machine, block: Block) -> Finding {
    let places = Places::of(m);
    let Some(sites) = places.returns.get(&(block as usize)) else { return Finding::Provided };
    let finding =
        |site: &Option<usize>| site.map_or(Finding::Provided, |it| places.sites[it].finding(&m.database, None));
    let mut findings = sites.iter().map(finding);
    findings.next().filter(|first| findings.all(|other| other == *first)).unwrap_or(Finding::Opaque)
}

/// What is found of a call through a link.
pub(crate) fn find_link(m: &mut Machine, link: usize) -> Finding {
    let places = Places::of(m);
    places.links.get(&link).map_or(Finding::Provided, |&site| places.sites[site].finding(&m.database, None).into_part())
}

/// What is found of a procedure that is being entered.
pub(crate) fn find_procedure(m: &mut Machine, procedure: usize) -> Finding {
    let places = Places::of(m);
    places.sites[places.procedures[&procedure]].finding(&m.database, Some(Activity::Unknown))
}

/// The call in the source that a call of a procedure stands for.
pub(crate) fn call_of_procedure(m: &mut Machine, procedure: usize) -> Activity {
    let places = Places::of(m);
    let site = places.sites[places.procedures[&procedure]];
    call_of(&m.database, Some(site.predicate).filter(|_| !site.is_part))
}

/// What is found of a predicate, if it is made of resume clauses. `running` has the id of the clause that is running
/// and what that does, unless the predicate is only being entered.
pub(crate) fn find_resume(m: &mut Machine, predicate: PredicateId, running: Option<(u64, Activity)>) -> Finding {
    let Some(index) = m.native.resumes.iter().position(|&id| id == Some(predicate)) else { return Finding::Provided };
    let mut clauses = m.database.predicate(predicate).clauses();
    let position = running.and_then(|(id, _)| clauses.position(|clause| clause.id() == id));
    drop(clauses);
    let places = Places::of(m);
    let Some(&site) = places.resumes.get(&[index, position.unwrap_or(0)]) else { return Finding::Provided };
    let (mut site, activity) = (places.sites[site], running.map_or(Activity::Unknown, |(_, activity)| activity));
    if running.is_none() && m.database.predicate(predicate).clause_count() > 1 {
        site.line = 0;
    }
    let activity = match activity {
        // The program's own goals are qualified, so this calls the resumption of the site's callee.
        Activity::Call(ModuleId::SYSTEM, functor) if functor.name() == names::CALL => None,
        Activity::Procedure(callee) => Some(call_of_procedure(m, callee as usize)),
        Activity::Unknown | Activity::Call(..) | Activity::Unary(_) | Activity::Binary(_) => Some(activity),
    };
    site.finding(&m.database, activity)
}

/// The number of the procedure that the driver enters by running `next`, if it is known to enter one.
pub(crate) fn procedure_entered_by(m: &Machine, Next(next): Next) -> Option<usize> {
    if std::ptr::fn_addr_eq(next, deoptimise::land as Block) {
        return Some(m.arguments[1].int_value() as usize);
    }
    let procedures = m.native.program.units().flat_map(|unit| (unit.first.procedure as usize..).zip(unit.procedures));
    let mut entered = procedures.filter(|(_, procedure)| std::ptr::fn_addr_eq(block_of(procedure.run), next));
    entered.next().filter(|_| entered.next().is_none()).map(|(index, _)| index)
}

/// The number of the sites, or zero if the code has no probes.
pub(crate) fn probed_sites(m: &mut Machine) -> usize {
    let places = Places::of(m);
    if places.has_probes { places.sites.len() } else { 0 }
}

/// The predicate of a site, which may be a library's, and the line of its clause or 0.
pub(crate) fn place_of_site(m: &mut Machine, site: usize) -> Option<(PredicateId, u32)> {
    let Site { predicate, line, .. } = *Places::of(m).sites.get(site)?;
    Some((m.database.find(m.database.find_module(predicate.module)?, predicate.functor)?, line))
}
