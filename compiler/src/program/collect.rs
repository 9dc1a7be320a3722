//! Gathering the reachable predicates, and deciding which of them to compile.

use std::collections::BTreeSet;
use std::rc::Rc;

use ferrolog_runtime::database::{self, Definition, ModuleId, PredicateId};
use ferrolog_runtime::effects::Effects;
use ferrolog_runtime::form::{Conditional, Expr, Goal, Var};
use ferrolog_runtime::load::Keeping;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Functor, Machine, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::generate::{Generated, variables_of};
use super::roots::Mentions;
use super::{Claim, Clause, Holds, Interpreted, Name, Outlook, Predicate, PredicateIndex, Program, Provenance, Target};
use crate::Roots;

/// Argument positions are kept in 64-bit masks.
const MAX_ARITY: usize = 64;
const MAX_CLAUSES: usize = 2500;
/// More facts than this are a table.
const MAX_FACTS: usize = 100;
const MAX_GOALS: usize = 160;
const MAX_VARIABLES: usize = 256;
/// Deeper control constructs would take rustc past its own limits.
const MAX_NESTING: usize = 48;

/// A clause in core form, with the heap term of each of its variables.
#[derive(Clone)]
pub(super) struct Lowered {
    pub(super) clause: Clause,
    pub(super) variables: Vec<Term>,
    /// The built-ins that have become control constructs in it.
    expanded: Vec<Name>,
}

impl Lowered {
    pub(super) fn new_var(&mut self, m: &mut Machine) -> Expr {
        self.variables.push(m.new_var());
        self.clause.names.push(Box::default());
        Expr::Var(Var(self.variables.len() as u32 - 1))
    }

    pub(super) fn term(&self, m: &mut Machine, expr: &Expr) -> Term {
        expr.build(m, &mut |_, var| self.variables[var.0 as usize])
    }
}

pub(super) struct Collector<'a> {
    pub(super) m: &'a mut Machine,
    pub(super) rehearsal: &'a Rehearsal,
    pub(super) program: Program,
    pub(super) generated: Generated,
    pub(super) mentions: Mentions,
    /// What the predicate being rewritten relies on.
    pub(super) claims: BTreeSet<Claim>,
    targets: FxHashMap<PredicateId, Target>,
    lowered: FxHashMap<PredicateId, Result<Rc<[Lowered]>, Interpreted>>,
    /// The number of predicates whose clauses have been rewritten.
    finished: usize,
    /// The libraries that change terms of their own in place.
    mutating: FxHashSet<ModuleId>,
}

/// The part of a loaded program that `roots` can reach.
pub(crate) fn collect(m: &mut Machine, rehearsal: &Rehearsal, roots: &Roots) -> Program {
    let generated = Generated::new(m);
    let mut collector = Collector {
        program: Program { iso: m.flags.syntax.iso, outlook: Outlook::of(m, rehearsal, roots), ..Program::default() },
        m,
        rehearsal,
        generated,
        mentions: Mentions::default(),
        claims: BTreeSet::new(),
        targets: FxHashMap::default(),
        lowered: FxHashMap::default(),
        finished: 0,
        mutating: FxHashSet::default(),
    };
    collector.find_integer_functions();
    collector.start_from(roots);
    loop {
        while collector.finished < collector.program.predicates.len() {
            collector.finish(PredicateIndex(collector.finished));
            collector.finished += 1;
        }
        if !collector.add_mentioned_roots() {
            return collector.into_program();
        }
    }
}

fn nesting(goals: &[Goal]) -> usize {
    goals.iter().flat_map(Goal::branches).map(|branch| 1 + nesting(branch)).max().unwrap_or(0)
}

fn is_too_large(clause: &Clause) -> bool {
    let (mut goals, mut is_term) = (0, false);
    for goal in &clause.body {
        goal.for_each_goal(&mut |goal| {
            goals += 1;
            is_term |= matches!(goal, Goal::Barrier(_))
                || matches!(goal, Goal::Call(_, functor, _) if functor.arity() > MAX_VARIABLES);
        });
    }
    is_term || goals > MAX_GOALS || clause.names.len() > MAX_VARIABLES || nesting(&clause.body) > MAX_NESTING
}

impl Collector<'_> {
    fn into_program(mut self) -> Program {
        self.note_modules();
        let database = &self.m.database;
        for index in 0..self.program.predicates.len() {
            let predicate = &self.program.predicates[index];
            let is_mutating = self.mutating.contains(&database.predicate(self.origin(predicate.id)).module);
            self.program.predicates[index].mutates = is_mutating || self.program.outlook.keeps_changes();
        }
        self.program
    }

    /// Notes the modules that have been made since the last call, as loading a library does.
    pub(super) fn note_modules(&mut self) {
        let (database, known) = (&self.m.database, self.program.modules.len());
        self.program.modules.extend(database.modules().skip(known).map(|id| (database.module(id).name, id)));
    }

    /// The predicate that a name means. One whose library cannot be read is left for the run to complain of.
    pub(super) fn resolve(&mut self, (module, functor): Name) -> Option<PredicateId> {
        let id = self.m.resolve(module, functor).ok()??;
        let is_library = |module: ModuleId| self.m.database.module(module).is_library;
        let predicate = self.m.database.predicate(id);
        // What a library exports yields to the clauses that a program asserts.
        let may_yield =
            matches!(predicate.definition, Definition::Clauses) && predicate.provided && !is_library(module);
        Some(id).filter(|_| !(may_yield && self.program.outlook.inference.updated.contains(&functor)))
    }

    /// What a name means. From now on the program includes it.
    pub(super) fn target(&mut self, name: Name) -> Target {
        if let Some(target) = self.program.targets.get(&name) {
            return target.clone();
        }
        let target = match self.resolve(name) {
            Some(id) => self.target_of(id),
            None => Target::Interpreted { id: None, why: Interpreted::Undefined, holds: Holds::GroundFacts },
        };
        if matches!(target, Target::Builtin(builtin, _) if builtin.effects.contains(Effects::CHANGES_OWN_TERMS)) {
            self.mutating.insert(name.0);
        }
        self.program.targets.insert(name, target.clone());
        target
    }

    fn target_of(&mut self, id: PredicateId) -> Target {
        if let Some(target) = self.targets.get(&id) {
            return target.clone();
        }
        let predicate = self.m.database.predicate(id);
        let (module, functor) = (predicate.module, predicate.functor);
        let target = match predicate.definition {
            Definition::Builtin(builtin) => Target::Builtin(builtin, self.m.meta_arguments(id)),
            _ => match self.lowered(id) {
                Ok(_) => {
                    let (name, provenance) = (self.m.atoms.name(functor.name()).into(), self.provenance(id));
                    let predicate = Predicate {
                        id,
                        module,
                        functor,
                        name,
                        provenance,
                        clauses: Vec::new(),
                        claims: BTreeSet::new(),
                        fallback: self.generated.fallbacks.get(&id).map(|fallback| fallback.rule.clone()),
                        is_called_by_name: self.is_called_by_name(id),
                        mutates: false,
                    };
                    self.program.predicates.push(predicate);
                    Target::Compiled(PredicateIndex(self.program.predicates.len() - 1))
                }
                Err(why) => Target::Interpreted { id: Some(id), why, holds: self.survey_interpreted(id) },
            },
        };
        self.targets.insert(id, target.clone());
        target
    }

    /// The clauses of a predicate that is not a built-in, if it can be compiled.
    pub(super) fn lowered(&mut self, id: PredicateId) -> Result<Rc<[Lowered]>, Interpreted> {
        if !self.lowered.contains_key(&id) {
            let lowered = self.lower_predicate(id);
            self.lowered.insert(id, lowered);
        }
        self.lowered[&id].clone()
    }

    fn lower_predicate(&mut self, id: PredicateId) -> Result<Rc<[Lowered]>, Interpreted> {
        let predicate = self.m.database.predicate(id);
        if predicate.dynamic || self.program.outlook.inference.redeclared.contains_key(&predicate.functor) {
            return Err(Interpreted::Dynamic);
        }
        let is_data = |&(file, keeping): &(_, Keeping)| {
            predicate.file == Some(file) && matches!(keeping, Keeping::Data | Keeping::DataWithCopy)
        };
        if self.rehearsal.kept.iter().any(is_data) {
            return Err(Interpreted::Data);
        }
        if predicate.clause_count() > MAX_FACTS && predicate.clauses().all(|clause| !clause.is_rule()) {
            return Err(Interpreted::Table);
        }
        if predicate.clause_count() > MAX_CLAUSES || predicate.functor.arity() > MAX_ARITY {
            return Err(Interpreted::TooLarge);
        }
        let clauses: Vec<_> = predicate.clauses().cloned().collect();
        let lowered: Rc<[Lowered]> = clauses.iter().map(|clause| self.lower_clause(clause)).collect();
        if lowered.iter().any(|lowered| is_too_large(&lowered.clause)) {
            Err(Interpreted::TooLarge)
        } else {
            Ok(lowered)
        }
    }

    fn lower_clause(&mut self, clause: &database::Clause) -> Lowered {
        let [head, body] = self.m.running_form(clause);
        let named = self.named_variables(clause, [head, body]);
        // Variables are numbered as they are met, so these take the first numbers.
        let reserved = head.arguments().len() + 1;
        let mut arguments: Vec<Term> = (0..reserved).map(|_| self.m.new_var()).collect();
        arguments.extend(head.arguments());
        let head = self.m.compound(names::TUPLE, &arguments);
        let (mut core, variables) = self.m.lower([head, body], clause.module);
        let names = variables.iter().map(|var| named.get(var).cloned().unwrap_or_default()).collect();
        let place = clause.place.or_else(|| self.generated.place_of(clause));
        Lowered {
            clause: Clause { head: core.head.split_off(reserved), body: core.body, names, place },
            variables,
            expanded: core.expanded,
        }
    }

    /// The source's name for each variable of a copy of a clause.
    pub(super) fn named_variables(&mut self, clause: &database::Clause, copy: [Term; 2]) -> FxHashMap<Term, Box<str>> {
        let whole = self.m.structure(names::NECK, copy);
        let names = self.rehearsal.variable_names.get(&clause.id()).or_else(|| self.generated.names_of(clause));
        self.m.variables(whole).into_iter().zip(names.into_iter().flatten().cloned()).collect()
    }

    /// Rewrites the clauses of a predicate, which brings in those that it calls.
    fn finish(&mut self, index: PredicateIndex) {
        let (id, is_source) = (self.program[index].id, self.program[index].provenance != Provenance::Library);
        self.claims = BTreeSet::from([Claim::Undisturbed]);
        self.rely_on_clauses(id);
        let origins = self.generated.fallbacks.get(&id).map(|fallback| fallback.calls.clone());
        origins.into_iter().flatten().for_each(|name| _ = self.rely_on(name));
        for mut lowered in self.lowered(id).iter().flat_map(|clauses| clauses.iter().cloned()) {
            lowered.expanded.iter().for_each(|&name| _ = self.rely_on(name));
            let (original, seen) = (lowered.clause.clone(), variables_of(&lowered.clause.head).into_iter().collect());
            let mut site = Site { original, lowered: &mut lowered, seen, counted: None, owner: id, is_source };
            site.lowered.clause.body = self.rewrite(site.original.body.clone(), &mut site);
            self.note_data(&lowered.clause);
            self.program.predicates[index.0].clauses.push(lowered.clause);
        }
        self.program.predicates[index.0].claims = std::mem::take(&mut self.claims);
    }

    fn rewrite(&mut self, mut goals: Vec<Goal>, site: &mut Site<'_>) -> Vec<Goal> {
        let mut rewritten = Vec::with_capacity(goals.len());
        while !goals.is_empty() {
            self.fuse(&mut goals, site);
            let goal = goals.remove(0);
            if goal.branches().is_empty() {
                goal.for_each_var(&mut |var| _ = site.seen.insert(var));
            }
            match self.settle_arithmetic(goal, site.is_source) {
                Goal::Call(module, functor, arguments) => {
                    self.rewrite_call((module, functor), arguments, site, &mut rewritten);
                }
                Goal::Or(branches) => {
                    rewritten.push(Goal::Or(branches.into_iter().map(|branch| self.rewrite(branch, site)).collect()));
                }
                Goal::If(conditional) => {
                    let Conditional { condition, then, otherwise, soft } = *conditional;
                    let [condition, then, otherwise] =
                        [condition, then, otherwise].map(|part| self.rewrite(part, site));
                    let conditional = Conditional { condition, then, otherwise, soft: false };
                    rewritten.push(if soft { self.soft_cut(conditional, site) } else { Goal::If(conditional.into()) });
                }
                simple => rewritten.push(simple),
            }
        }
        rewritten
    }

    /// Spells `( C *-> T ; E )` as `( barrier(B), C, soft_cut(B), T ; barrier(_), E )`. Both branches start with a call
    /// by name, so the choice point for `E` is always a real one by then.
    fn soft_cut(&mut self, conditional: Conditional, site: &mut Site<'_>) -> Goal {
        let barrier = site.lowered.new_var(self.m);
        let [mark, cut] = [names::BARRIER, names::SOFT_CUT].map(|name| {
            let name = (ModuleId::SYSTEM, Functor::new(name, 1));
            self.program
                .targets
                .insert(name, Target::Interpreted { id: None, why: Interpreted::Dynamic, holds: Holds::GroundFacts });
            Goal::Call(name.0, name.1, vec![barrier.clone()])
        });
        // The condition of a soft cut is the one construct that is opaque to cuts and keeps all its solutions.
        let opaque = Conditional { condition: conditional.condition, then: vec![], otherwise: vec![], soft: true };
        let first = [mark, Goal::If(opaque.into()), cut].into_iter().chain(conditional.then).collect();
        let unused = Goal::Call(ModuleId::SYSTEM, Functor::new(names::BARRIER, 1), vec![site.lowered.new_var(self.m)]);
        Goal::Or(vec![first, [unused].into_iter().chain(conditional.otherwise).collect()])
    }
}

/// The clause whose goals are being rewritten.
pub(super) struct Site<'a> {
    pub(super) lowered: &'a mut Lowered,
    pub(super) original: Clause,
    /// The variables of the head and of the goals so far.
    pub(super) seen: FxHashSet<Var>,
    /// The generator, as it is written, that has just been spelt as counting.
    pub(super) counted: Option<Name>,
    pub(super) owner: PredicateId,
    pub(super) is_source: bool,
}
