//! The predicates that the compiler makes. They go into the machine's database, in a module of their own, and from
//! there take the same way as any other.

use std::rc::Rc;

use ferrolog_runtime::database::{self, ModuleId, Origin, Place, PredicateId};
use ferrolog_runtime::form::{Expr, Var};
use ferrolog_runtime::term::{Stored, names};
use ferrolog_runtime::{Atom, Functor, Machine, Term};
use rustc_hash::FxHashMap;

use super::collect::{Collector, Site};
use super::fuse::Generator;
use super::specialise::Known;
use super::{Name, Provenance};

const MODULE: &str = "$compiled";

pub(super) struct Generated {
    pub(super) module: ModuleId,
    /// Each predicate, and how many generated predicates led to it, itself included.
    predicates: FxHashMap<PredicateId, (Provenance, usize)>,
    /// Each clause by its id: where its text is from, and the names of its variables.
    clauses: FxHashMap<u64, (Option<Place>, Vec<Box<str>>)>,
    /// How often each name has been asked for.
    names: FxHashMap<String, usize>,
    pub(super) specialisations: FxHashMap<Known, Name>,
    /// The number of specialisations of each predicate.
    pub(super) copies: FxHashMap<PredicateId, usize>,
    /// Whether a predicate calls the argument at a position.
    pub(super) closures: FxHashMap<(PredicateId, usize), bool>,
    /// Whether it searches for the argument at a position.
    pub(super) searches: FxHashMap<(PredicateId, usize), bool>,
    pub(super) generators: FxHashMap<PredicateId, Option<Rc<Generator>>>,
    /// The numbered copy of each table of facts that has one.
    pub(super) rows: FxHashMap<PredicateId, Name>,
    pub(super) fallbacks: FxHashMap<PredicateId, Fallback>,
}

/// What a copy or a fragment stands for, which runs in its place once the program has changed that.
pub(super) struct Fallback {
    /// A rule with the same arguments.
    pub(super) rule: Stored,
    /// The names in it whose clauses have been put in.
    pub(super) calls: Vec<Name>,
}

impl Fallback {
    pub(super) fn new(m: &mut Machine, parameters: &[Term], body: Term, calls: Vec<Name>) -> Fallback {
        let parts = [m.compound(names::TUPLE, parameters), body];
        let rule = m.structure(names::NECK, parts);
        Fallback { rule: m.store_plain(rule), calls }
    }
}

/// A clause of a new predicate.
pub(super) struct Draft {
    pub(super) arguments: Vec<Term>,
    pub(super) module: ModuleId,
    pub(super) body: Term,
    pub(super) names: FxHashMap<Term, Box<str>>,
    pub(super) place: Option<Place>,
}

impl Generated {
    pub(super) fn new(m: &mut Machine) -> Generated {
        let name = m.atoms.intern(MODULE);
        let module = m.database.ensure_module(name);
        m.database.module_mut(module).is_library = true;
        let (predicates, clauses, names, specialisations, copies, closures, searches, generators, rows, fallbacks) =
            Default::default();
        Generated {
            module,
            predicates,
            clauses,
            names,
            specialisations,
            copies,
            closures,
            searches,
            generators,
            rows,
            fallbacks,
        }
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

    pub(super) fn place_of(&self, clause: &database::Clause) -> Option<Place> {
        self.clauses.get(&clause.id())?.0
    }

    pub(super) fn names_of(&self, clause: &database::Clause) -> Option<&Vec<Box<str>>> {
        Some(&self.clauses.get(&clause.id())?.1)
    }

    /// How many generated predicates led to this one, itself included.
    pub(super) fn depth(&self, id: PredicateId) -> usize {
        self.predicates.get(&id).map_or(0, |&(_, depth)| depth)
    }
}

impl Site<'_> {
    /// A clause made of this clause's terms.
    pub(super) fn draft(&self, arguments: Vec<Term>, module: ModuleId, body: Term) -> Draft {
        let names = self.lowered.variables.iter().copied().zip(self.lowered.clause.names.iter().cloned()).collect();
        Draft { arguments, module, body, names, place: self.original.place }
    }

    pub(super) fn terms_of(&self, variables: &[Var]) -> Vec<Term> {
        variables.iter().map(|var| self.lowered.variables[var.0 as usize]).collect()
    }
}

/// The distinct variables of some terms, in order of first occurrence.
pub(super) fn variables_of<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<Var> {
    let mut variables = Vec::new();
    for expr in exprs {
        expr.for_each_var(&mut |var| variables.extend((!variables.contains(&var)).then_some(var)));
    }
    variables
}

impl Collector<'_> {
    pub(super) fn provenance(&self, id: PredicateId) -> Provenance {
        let usual = if self.m.database.predicate(id).provided { Provenance::Library } else { Provenance::Source };
        self.generated.predicates.get(&id).map_or(usual, |&(provenance, _)| provenance)
    }

    /// The predicate in whose clauses the text of a generated one stands.
    pub(super) fn origin(&self, id: PredicateId) -> PredicateId {
        match self.provenance(id) {
            Provenance::Specialised(origin) | Provenance::Fragment { origin, .. } => self.origin(origin),
            Provenance::Source | Provenance::Library | Provenance::Outlined => id,
        }
    }

    pub(super) fn name_of(&self, id: PredicateId) -> &str {
        self.m.atoms.name(self.m.database.predicate(id).functor.name())
    }

    /// Makes a predicate for a goal in a clause of `owner`. Nothing is made if a body is not callable.
    pub(super) fn generate(
        &mut self,
        (title, arity): (String, usize),
        provenance: Provenance,
        owner: PredicateId,
        drafts: Vec<Draft>,
    ) -> Option<Name> {
        let name = self.reserve(title, arity);
        self.define(name, provenance, self.generated.depth(owner) + 1, drafts).map(|()| name)
    }

    /// A name for a new predicate.
    pub(super) fn reserve(&mut self, title: String, arity: usize) -> Name {
        let name = self.m.atoms.intern(&self.generated.unused_name(title));
        (self.generated.module, Functor::new(name, arity))
    }

    pub(super) fn define(
        &mut self,
        (module, functor): Name,
        provenance: Provenance,
        depth: usize,
        mut drafts: Vec<Draft>,
    ) -> Option<()> {
        for draft in &mut drafts {
            draft.body = self.m.prepare_body(draft.body).ok()?;
        }
        let id = self.m.provide(|m| m.own_predicate(module, functor)).ok()?;
        // An earlier plan for this machine may have used the name.
        self.m.erase_all(id);
        self.generated.predicates.insert(id, (provenance, depth));
        for Draft { arguments, module, body, names, place } in drafts {
            let head = self.m.compound(functor.name(), &arguments);
            let rule = self.m.structure(names::NECK, [head, body]);
            let names = self.m.variables(rule).iter().map(|var| names.get(var).cloned().unwrap_or_default()).collect();
            let clause = self.m.attach_clause(id, [head, body], module, Origin::Generated);
            self.generated.clauses.insert(clause.id(), (place, names));
        }
        let is_interpreted = provenance != Provenance::Outlined && self.lowered(id).is_err();
        // An interpreted copy would outlast a change to its original.
        (!is_interpreted || !self.program.outlook.changes_code()).then_some(())?;
        if provenance == Provenance::Outlined || is_interpreted {
            self.embed(id);
        }
        Some(())
    }

    pub(super) fn set_fallback(&mut self, (module, functor): Name, fallback: Fallback) {
        self.generated.fallbacks.insert(self.m.database.entry(module, functor), fallback);
    }

    /// `Module:Goal`.
    pub(super) fn spell_call(&mut self, (module, functor): Name, arguments: &[Term]) -> Term {
        let parts = [self.m.database.module(module).name.into(), self.m.compound(functor.name(), arguments)];
        self.m.structure(names::COLON, parts)
    }

    /// Makes a predicate of one clause, out of a part of the clause at `site`.
    pub(super) fn outline(&mut self, kind: &str, site: &Site<'_>, draft: Draft) -> Option<Name> {
        let name = format!("{kind} in {}", self.name_of(site.owner));
        self.generate((name, draft.arguments.len()), Provenance::Outlined, site.owner, vec![draft])
    }

    /// Gives the executable the clauses of a generated predicate.
    fn embed(&mut self, id: PredicateId) {
        for clause in self.m.database.predicate(id).clauses().cloned().collect::<Vec<_>>() {
            let [head, body] = clause.load(self.m);
            let parts = [self.m.qualified(self.generated.module, head), body];
            let rule = self.m.structure(names::NECK, parts);
            let rule = self.m.qualified(clause.module, rule);
            let stored = self.m.store_plain(rule);
            self.program.generated.push(stored);
        }
    }

    /// `Module:Closure`.
    pub(super) fn qualify(&self, module: ModuleId, closure: Expr) -> Expr {
        let module = Expr::Atomic(self.m.database.module(module).name.into());
        Expr::Compound(Functor::new(names::COLON, 2), vec![module, closure])
    }

    /// The closure that calls a generated predicate with these first arguments.
    pub(super) fn closure(&self, name: Atom, variables: &[Var]) -> Expr {
        let closure = match variables {
            [] => Expr::Atomic(name.into()),
            _ => {
                Expr::Compound(Functor::new(name, variables.len()), variables.iter().copied().map(Expr::Var).collect())
            }
        };
        self.qualify(self.generated.module, closure)
    }
}
