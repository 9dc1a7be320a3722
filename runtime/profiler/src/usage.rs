//! What a run has used, for a build to go by: exact counts, the arguments of calls, and the files that were loaded.
//!
//! In a [file](crate::folded) these are comments after the stacks, with a tab between two fields:
//!
//! ```text
//! # ran   STEPS  DIGEST  PREDICATE
//! # call  COUNT  SHAPES  RULE  CALLER  CALLEE        RULE and CALLER may be empty
//! # load  MODULE  PATH
//! ```

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ferrolog_engine::Machine;
pub use ferrolog_engine::census::Shape;
use ferrolog_engine::census::{self, CallKind};
use ferrolog_engine::database::{Place, PredicateId};
use ferrolog_engine::probes::Probes;
use ferrolog_loader::Loader;
use ferrolog_platform::sorting::sort;
use ferrolog_term::Atom;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::folded::Stacks;
use crate::indicator;

const LETTERS: [(char, Shape); 7] = [
    ('i', Shape::Int),
    ('f', Shape::Float),
    ('g', Shape::Ground),
    ('l', Shape::Large),
    ('b', Shape::Bound),
    ('o', Shape::Fresh),
    ('a', Shape::Any),
];

/// What a run has used. Predicates are named by their [`indicator`].
#[derive(Clone, Default, Hash, Debug)]
pub struct Usage {
    /// The predicates that have run.
    pub predicates: BTreeMap<String, Ran>,
    /// All the calls, if the run was interpreted. Otherwise there are none, and `predicates` may lack some that ran.
    pub calls: Vec<Calls>,
    /// The program's files in the order in which they were met, each after the module that it was loaded into.
    pub files: Vec<(String, PathBuf)>,
}

/// A predicate that has run.
#[derive(Clone, Copy, Default, Hash, Debug)]
pub struct Ran {
    /// How much work its own clauses have done.
    pub steps: u64,
    /// The [`digest`] of those clauses, if that is known.
    pub digest: Option<u64>,
}

/// Some calls that have the same arguments unbound.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Calls {
    /// The predicate that was called.
    pub callee: String,
    /// The predicate that has them as a goal, and the [`rule_number`] there. There is none for calls by name.
    pub caller: Option<(String, usize)>,
    /// The shape of each argument, or nothing if those were not seen.
    pub shapes: Vec<Shape>,
    /// Their number.
    pub count: u64,
}

/// A hash of a static predicate's clauses that is the same in every process, wherever in their files they stand.
pub fn digest(m: &Machine, id: PredicateId) -> u64 {
    m.database.fingerprint(id, |atom| Atom::from_index((xxh3_64(m.atoms.name(atom).as_bytes()) >> 36) as u32))
}

/// The position of the first of a predicate's clauses that starts on `line`. Unlike the line, that survives an edit
/// elsewhere in the file.
pub fn rule_number(mut places: impl Iterator<Item = Option<Place>>, line: u32) -> Option<usize> {
    places.position(|place| place.is_some_and(|place| place.line == line))
}

impl Usage {
    /// What `probes` have counted. Paths below `directory` are kept relative, so that a project can be moved.
    pub(crate) fn of(m: &mut Machine, probes: &Probes, directory: &Path) -> Usage {
        let mut usage = Usage::default();
        let is_static = |m: &Machine, id: PredicateId| {
            let predicate = m.database.predicate(id);
            !predicate.dynamic && m.database.find(predicate.module, predicate.functor) == Some(id)
        };
        for (id, steps) in census::steps(m, probes) {
            let ran = usage.predicates.entry(indicator(m, id)).or_default();
            ran.steps += steps;
            if is_static(m, id) {
                ran.digest = Some(digest(m, id));
            }
        }

        let mut rules = FxHashMap::default();
        for (&CallKind { caller, callee, .. }, calls) in census::calls(probes) {
            let caller = caller.filter(|&(id, _)| is_static(m, id)).and_then(|(id, line)| {
                let places = m.database.predicate(id).clauses().map(|clause| clause.place);
                let number = (*rules.entry((id, line)).or_insert_with(|| rule_number(places, line)))?;
                Some((indicator(m, id), number))
            });
            let (shapes, count) = (calls.shapes.clone(), calls.count);
            usage.calls.push(Calls { callee: indicator(m, callee), caller, shapes, count });
        }
        sort(&mut usage.calls);

        for (_, file) in Loader::of(m).files().filter(|(_, file)| !file.is_library && file.path.is_absolute()) {
            if let Some((module, _)) = file.loaded_into {
                let path = file.path.strip_prefix(directory).unwrap_or(&file.path);
                usage.files.push((m.atoms.name(m.database.module(module).name).to_owned(), path.to_owned()));
            }
        }
        usage
    }

    /// What samples alone show. A step is a microsecond, and each caller has at least one.
    pub(crate) fn sampled(stacks: &Stacks) -> Usage {
        let mut usage = Usage::default();
        for (stack, time) in stacks {
            for (depth, name) in stack.iter().rev().enumerate() {
                let ran = usage.predicates.entry(name.clone()).or_default();
                let own = if depth == 0 { time.as_micros().try_into().unwrap_or(u64::MAX) } else { 1 };
                ran.steps = ran.steps.saturating_add(own);
            }
        }
        usage
    }

    /// Its lines in a file, without the mark of a comment. A file whose name would not fit on one is left out.
    pub(crate) fn lines(&self) -> impl Iterator<Item = String> {
        let ran = self.predicates.iter().map(|(name, Ran { steps, digest })| {
            format!("ran\t{steps}\t{}\t{name}", digest.map(|digest| format!("{digest:016x}")).unwrap_or_default())
        });
        let calls = self.calls.iter().map(|Calls { callee, caller, shapes, count }| {
            let letters: String = shapes.iter().map(|&shape| LETTERS[shape as usize].0).collect();
            let caller = caller.as_ref().map_or("\t".to_owned(), |(name, rule)| format!("{rule}\t{name}"));
            format!("call\t{count}\t{letters}\t{caller}\t{callee}")
        });
        let files = self.files.iter().filter_map(|(module, path)| {
            let fields = [module, path.to_str()?];
            fields.iter().all(|field| !field.contains(char::is_control)).then(|| format!("load\t{}", fields.join("\t")))
        });
        ran.chain(calls).chain(files)
    }

    /// Adds what one of those lines says. Returns none if it is not one.
    pub(crate) fn add_line(&mut self, line: &str) -> Option<()> {
        match line.split('\t').collect::<Vec<_>>()[..] {
            ["ran", steps, digest, name] => {
                let digest = if digest.is_empty() { None } else { Some(u64::from_str_radix(digest, 16).ok()?) };
                self.predicates.insert(name.to_owned(), Ran { steps: steps.parse().ok()?, digest });
            }
            ["call", count, letters, rule, caller, callee] => {
                let shape = |letter| LETTERS.iter().find(|(known, _)| *known == letter).map(|&(_, shape)| shape);
                let shapes = letters.chars().map(shape).collect::<Option<_>>()?;
                let caller = if caller.is_empty() { None } else { Some((caller.to_owned(), rule.parse().ok()?)) };
                self.calls.push(Calls { callee: callee.to_owned(), caller, shapes, count: count.parse().ok()? });
            }
            ["load", module, path] => self.files.push((module.to_owned(), path.into())),
            _ => return None,
        }
        Some(())
    }
}
