//! The predicates that the passes make.
//!
//! Each gets a name in a module of its own, so that calls of it resolve like any other. Its clauses stay in core form
//! and never enter the database.

use ferrolog_runtime::database::{ModuleId, PredicateId};
use ferrolog_runtime::form::{Expr, Goal};
use ferrolog_runtime::term::Stored;
use ferrolog_runtime::{Functor, Machine};
use rustc_hash::FxHashMap;

use super::read::obstacle;
use super::{Clause, Name, Provenance, Resolver, store};

pub(crate) const GENERATED_MODULE: &str = "$compiled";

pub(super) struct Generated {
    module: ModuleId,
    predicates: FxHashMap<PredicateId, Lineage>,
    /// The predicate that each outlined goal was taken from.
    hosts: FxHashMap<PredicateId, PredicateId>,
    /// How often each name has been asked for.
    names: FxHashMap<String, usize>,
    pub(super) fallbacks: FxHashMap<PredicateId, Fallback>,
    /// The clauses that the executable's interpreter must have.
    pub(super) embedded: Vec<Stored>,
}

/// How a generated predicate came about.
#[derive(Clone, Copy)]
pub(crate) struct Lineage {
    pub(crate) provenance: Provenance,
    /// How many generated predicates led to it, itself included.
    pub(crate) depth: usize,
}

/// The predicate of the source or of a library that a backtrace shows for a compiled one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Author {
    pub(crate) predicate: PredicateId,
    /// Whether it is the program's own.
    pub(crate) is_own: bool,
    /// Whether the compiled one is only some goals of one of its clauses.
    pub(crate) is_part: bool,
}

/// The goals that a copy or a fragment stands for, which run in its place once the program has changed what they call.
pub(crate) struct Fallback {
    /// A term for each argument of the copy or the fragment.
    pub(crate) head: Vec<Expr>,
    pub(crate) body: Vec<Goal>,
    /// The names whose clauses have been put into it.
    pub(crate) inlined: Vec<Name>,
}

impl Generated {
    /// None yet. Those of a `precompiled` library have a module apart from any program's.
    pub(super) fn new(m: &mut Machine, precompiled: Option<ModuleId>) -> Generated {
        let library = precompiled.map(|module| m.atoms.name(m.database.module(module).name));
        let name = library.map_or(GENERATED_MODULE.to_owned(), |library| format!("{GENERATED_MODULE} {library}"));
        let name = m.atoms.intern(&name);
        let module = m.database.ensure_module(name);
        m.database.module_mut(module).is_library = true;
        let (predicates, hosts, names, fallbacks, embedded) = Default::default();
        Generated { module, predicates, hosts, names, fallbacks, embedded }
    }

    pub(super) fn contains(&self, id: PredicateId) -> bool {
        self.predicates.contains_key(&id)
    }

    /// Whether a name is one that the compiler has made.
    pub(super) fn is_home_of(&self, name: Name) -> bool {
        name.0 == self.module
    }

    /// `name`, with a number if it has been given before. A name with a number may be asked for too, since names are
    /// made from each other.
    fn unused_name(&mut self, mut name: String) -> String {
        loop {
            let uses = self.names.entry(name.clone()).or_default();
            *uses += 1;
            if *uses == 1 {
                return name;
            }
            name = format!("{name} #{uses}");
        }
    }
}

impl Resolver<'_> {
    pub(crate) fn provenance(&self, id: PredicateId) -> Provenance {
        match self.generated.predicates.get(&id) {
            Some(lineage) => lineage.provenance,
            None if self.m.database.predicate(id).provided => Provenance::Library,
            None => Provenance::Source,
        }
    }

    /// How many generated predicates led to this one, itself included.
    pub(crate) fn depth(&self, id: PredicateId) -> usize {
        self.generated.predicates.get(&id).map_or(0, |lineage| lineage.depth)
    }

    /// The predicate in whose clauses the text of a generated one stands.
    pub(crate) fn origin(&self, id: PredicateId) -> PredicateId {
        match self.provenance(id) {
            Provenance::Specialised(origin) | Provenance::Fragment { origin, .. } => self.origin(origin),
            Provenance::Source | Provenance::Library | Provenance::Outlined => id,
        }
    }

    pub(crate) fn author(&self, id: PredicateId) -> Author {
        match self.provenance(id) {
            Provenance::Source => Author { predicate: id, is_own: true, is_part: false },
            Provenance::Library => Author { predicate: id, is_own: false, is_part: false },
            Provenance::Specialised(origin) => self.author(origin),
            Provenance::Fragment { origin, .. } => Author { is_part: true, ..self.author(origin) },
            Provenance::Outlined => match self.generated.hosts.get(&id) {
                Some(&host) => Author { is_part: true, ..self.author(host) },
                None => Author { predicate: id, is_own: false, is_part: true },
            },
        }
    }

    /// Notes that the predicate `id` has been made of a goal in a clause of `host`.
    pub(crate) fn set_host(&mut self, id: PredicateId, host: PredicateId) {
        self.generated.hosts.insert(id, host);
    }

    /// A name for a new predicate, which is `title` if that is still free.
    pub(crate) fn reserve(&mut self, title: String, arity: usize) -> Name {
        let title = self.generated.unused_name(title);
        (self.generated.module, Functor::new(self.atom(&title), arity))
    }

    /// Gives a reserved name its clauses, unless one of them is too large to compile.
    pub(crate) fn define(&mut self, name: Name, lineage: Lineage, clauses: Vec<Clause>) -> Option<PredicateId> {
        if obstacle(&clauses).is_some() {
            return None;
        }
        let id = self.m.provide(|m| m.own_predicate(name.0, name.1)).ok()?;
        self.generated.predicates.insert(id, lineage);
        self.clauses.insert(id, Ok(clauses.into()));
        Some(id)
    }

    pub(crate) fn set_fallback(&mut self, id: PredicateId, fallback: Fallback) {
        self.generated.fallbacks.insert(id, fallback);
    }

    /// Gives the executable's interpreter a clause for a generated predicate. `body` is a goal in `module`.
    pub(crate) fn embed(&mut self, head: Expr, module: ModuleId, body: &Expr) -> Option<()> {
        let head = self.qualify(self.generated.module, head);
        self.generated.embedded.push(store::clause(self.m, &head, module, body)?);
        Some(())
    }
}
