//! Collecting the predicates that the roots reach.
//!
//! The worklist hands out each predicate as it was read, and takes it back when the passes have rewritten it. Only then
//! does it follow the calls, so a predicate that every caller has replaced by a copy is never compiled.
//!
//! This ends because each predicate is queued once, and the passes make only finitely many.

use std::collections::BTreeSet;

use ferrolog_runtime::arithmetic::Function;
use ferrolog_runtime::database::{Definition, MetaArgument, ModuleId, PredicateId};
use ferrolog_runtime::effects::Effects;
use ferrolog_runtime::form::{Expr, Goal};
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::profiler::usage::{Shape, Usage};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Dialect, Functor, Machine};
use rustc_hash::{FxHashMap, FxHashSet};

use super::heat::{Guide, is_hook};
use super::profile::Entrance;
use super::roots::Mentions;
use super::{
    Claim, Floats, Heat, Holds, Interpreted, Name, Predicate, PredicateIndex, Program, ProgramEffects, Provenance,
    Resolver, Target, store,
};
use crate::analysis::Root;
use crate::ir::Inst;
use crate::{Given, Roots};

#[rustfmt::skip]
const INTEGER_FUNCTIONS: &[(&str, usize)] = &[
    ("+", 2), ("-", 2), ("*", 2), ("//", 2), ("div", 2), ("mod", 2), ("rem", 2), ("^", 2), ("min", 2), ("max", 2),
    ("-", 1), ("abs", 1),
];

pub(crate) struct Worklist<'a> {
    pub(crate) resolver: Resolver<'a>,
    /// The predicates that have been rewritten, and what their names mean.
    program: Program,
    /// Each compiled predicate by its index. Those that the program does not have yet are still to be rewritten.
    queue: Vec<PredicateId>,
    targets: FxHashMap<PredicateId, Target>,
    mentions: Mentions,
    rooted: FxHashSet<Name>,
    /// The libraries that change terms of their own in place.
    mutating: FxHashSet<ModuleId>,
}

fn integer_functions(m: &mut Machine) -> FxHashMap<Functor, Function> {
    if m.flags.dialect == Dialect::Gnu {
        return FxHashMap::default();
    }
    let function = |&(name, arity): &(&str, usize)| {
        let functor = Functor::new(m.atoms.intern(name), arity);
        Some((functor, m.function(functor)?))
    };
    INTEGER_FUNCTIONS.iter().filter_map(function).collect()
}

impl<'a> Worklist<'a> {
    pub(crate) fn new(
        m: &'a mut Machine,
        rehearsal: &'a Rehearsal,
        roots: &Roots,
        usage: Option<&'a Usage>,
    ) -> Worklist<'a> {
        let effects = ProgramEffects::of(m, rehearsal, roots);
        let guide = Guide::new(m, roots, usage);
        let (iso, is_selective) = (m.syntax.iso, !matches!(guide, Guide::Whole));
        let (is_library, integer_functions) = (matches!(roots, Roots::Library(..)), integer_functions(m));
        let program = Program {
            iso,
            is_selective,
            is_trained: usage.is_some(),
            is_library,
            integer_functions,
            ..Program::default()
        };
        let mentions = Mentions::at_start(m, rehearsal, roots, &effects, is_selective);
        // What a build has not read may call anything.
        let is_unread = effects.loads || rehearsal.gap.is_some();
        let resolver = Resolver::new(m, rehearsal, roots, effects, guide);
        let (queue, targets, rooted, mutating) = Default::default();
        let mut worklist = Worklist { resolver, program, queue, targets, mentions, rooted, mutating };
        for export in roots.exports() {
            worklist.target((export.module, export.functor));
        }
        if usage.is_some() {
            worklist.add_entrances();
            return worklist;
        }
        for name in worklist.own_predicates() {
            let is_root = match roots {
                Roots::Everything | Roots::Engine(_) => true,
                Roots::Declared(_) | Roots::Library(..) => false,
                Roots::Goal(_) | Roots::Predicates(_) => is_unread && (!is_selective || worklist.is_loaded_later(name)),
            };
            if is_root {
                worklist.add_root(name);
            }
        }
        worklist
    }

    /// The next predicate to rewrite. It must be given to [`Worklist::add`] before another is taken.
    pub(crate) fn take(&mut self) -> Option<Predicate> {
        while self.program.predicates.len() == self.queue.len() {
            if !self.add_mentioned_roots() {
                return None;
            }
        }
        let (id, resolver) = (self.queue[self.program.predicates.len()], &mut self.resolver);
        let mut clauses = resolver.clauses(id).expect("only what can be compiled is queued").to_vec();
        resolver.rename_cold_calls(id, &mut clauses);
        let mut fallback = resolver.generated.fallbacks.remove(&id);
        if let Some(fallback) = &mut fallback {
            resolver.restore_cold_calls(&mut fallback.body);
        }

        let mut relied_on = fallback.as_ref().map_or_else(Vec::new, |fallback| fallback.inlined.clone());
        for clause in &clauses {
            relied_on.extend(&clause.expanded);
            clause.for_each_goal(&mut |goal| {
                if let Goal::Call(module, functor, _) = goal {
                    relied_on.push((*module, *functor));
                }
            });
        }
        let mut claims = BTreeSet::from([Claim::Undisturbed]);
        resolver.rely_on_clauses(id, &mut claims);
        relied_on.into_iter().for_each(|name| resolver.rely_on(name, &mut claims));
        Some(Predicate {
            id,
            module: resolver.m.database.predicate(id).module,
            functor: resolver.functor_of(id),
            name: resolver.name_of(id).into(),
            provenance: resolver.provenance(id),
            author: resolver.author(id),
            heat: resolver.heat(id, &clauses),
            seen: match &resolver.guide {
                Guide::Profile(profile) => profile.instantiations(resolver.m, id),
                Guide::Whole | Guide::Estimate => Vec::new(),
            },
            clauses,
            claims,
            fallback: fallback.map(|fallback| store::fallback(resolver.m, &fallback)),
            is_called_by_name: resolver.is_called_by_name(id),
            mutates: resolver.effects.keeps_changes(),
        })
    }

    /// Adds a rewritten predicate to the program, and queues those that it calls.
    pub(crate) fn add(&mut self, predicate: Predicate) {
        // Most calls of a cold predicate are interpreted, and then so are the calls in its rules.
        if predicate.heat == Heat::Cold && self.resolver.is_thrifty() && !is_hook(self.resolver.m, predicate.id) {
            self.mentions.note_interpreted(self.resolver.m, predicate.id, &self.resolver.effects);
        }
        for clause in &predicate.clauses {
            clause.for_each_goal(&mut |goal| {
                if let Goal::Call(module, functor, _) = goal {
                    self.target((*module, *functor));
                }
            });
            clause.head.iter().for_each(|argument| self.mentions.note_data(self.resolver.m, argument));
            clause.for_each_goal(&mut |goal| match goal {
                Goal::Call(module, functor, arguments) => self.note_arguments((*module, *functor), arguments),
                Goal::Unify(left, right) => {
                    self.mentions.note_data(self.resolver.m, left);
                    self.mentions.note_data(self.resolver.m, right);
                }
                Goal::Is(..) | Goal::Compare(..) | Goal::Test(..) | Goal::Identical(..) => {}
                Goal::Or(_) | Goal::If(_) | Goal::Cut | Goal::Barrier(_) | Goal::Fail => {}
            });
        }
        self.program.predicates.push(predicate);
    }

    pub(crate) fn into_program(mut self, floats: Floats) -> Program {
        self.note_modules();
        let Worklist { resolver, mut program, mutating, mentions, .. } = self;
        let provided = resolver.m.database.predicates().map(|id| resolver.m.database.predicate(id));
        let called = provided.filter(|it| it.provided && (program.is_selective || mentions.may_call(it.functor)));
        program.interpreted_libraries = called.map(|predicate| predicate.module).collect();
        for predicate in &mut program.predicates {
            predicate.mutates |=
                mutating.contains(&resolver.m.database.predicate(resolver.origin(predicate.id)).module);
        }
        let Resolver { effects, generated, cold_calls, .. } = resolver;
        Program { effects, generated: generated.embedded, cold_calls, floats, ..program }
    }

    /// Notes the modules that have been made since the last call, as loading a library does.
    fn note_modules(&mut self) {
        let (database, known) = (&self.resolver.m.database, self.program.modules.len());
        self.program.modules.extend(database.modules().skip(known).map(|id| (database.module(id).name, id)));
    }

    /// What a name means. From now on the program includes it.
    fn target(&mut self, name @ (module, functor): Name) -> Target {
        if let Some(target) = self.program.targets.get(&name) {
            return target.clone();
        }
        let by_name = |why| Target::Interpreted { id: None, why, holds: Holds::GroundFacts };
        // The goals that a soft cut becomes work on real choice points, so they must be called with a continuation.
        let target = if module == ModuleId::SYSTEM && matches!(functor.name(), names::BARRIER | names::SOFT_CUT) {
            by_name(Interpreted::Dynamic)
        } else {
            self.resolver.resolve(name).map_or(by_name(Interpreted::Undefined), |id| self.target_of(id))
        };
        if matches!(target, Target::Builtin(builtin, _) if builtin.effects.contains(Effects::CHANGES_OWN_TERMS)) {
            self.mutating.insert(module);
        }
        self.program.targets.insert(name, target.clone());
        target
    }

    fn target_of(&mut self, id: PredicateId) -> Target {
        if let Some(target) = self.targets.get(&id) {
            return target.clone();
        }
        let target = if let Some(builtin) = self.resolver.builtin(id) {
            Target::Builtin(builtin, self.resolver.meta_arguments(id))
        } else if let Err(why) = self.resolver.clauses(id) {
            let holds = self.mentions.note_interpreted(self.resolver.m, id, &self.resolver.effects);
            Target::Interpreted { id: Some(id), why, holds }
        } else {
            self.queue.push(id);
            Target::Compiled(PredicateIndex(self.queue.len() - 1))
        };
        self.targets.insert(id, target.clone());
        target
    }

    /// Notes the names in the arguments of a call, and queues the goals among them that are written out.
    fn note_arguments(&mut self, name: Name, arguments: &[Expr]) {
        let usages = match self.target(name) {
            Target::Builtin(_, usages) => usages,
            Target::Interpreted { id: Some(id), .. } => self.resolver.meta_arguments(id),
            Target::Compiled(_) | Target::Interpreted { id: None, .. } => Vec::new(),
        };
        self.note_modules();
        for (position, argument) in arguments.iter().enumerate() {
            let usage = usages.get(position).copied().unwrap_or(MetaArgument::Plain);
            match self.program.known_goal(argument, name.0, usage) {
                // The analysis gives it a procedure for just this call.
                Some(goal) if matches!(self.target(goal.name), Target::Compiled(_)) => {
                    goal.arguments.iter().for_each(|argument| self.mentions.note_data(self.resolver.m, argument));
                }
                _ if matches!(usage, MetaArgument::Plain | MetaArgument::Qualified) => {
                    self.mentions.note_data(self.resolver.m, argument);
                }
                known => self.mentions.note_goal(self.resolver.m, argument, known.is_some()),
            }
        }
    }

    /// The predicates with clauses that are not a library's.
    fn own_predicates(&self) -> Vec<Name> {
        let database = &self.resolver.m.database;
        let own = database.predicates().filter(|&id| {
            let predicate = database.predicate(id);
            matches!(predicate.definition, Definition::Clauses)
                && database.find(predicate.module, predicate.functor) == Some(id)
                && matches!(self.resolver.provenance(id), Provenance::Source | Provenance::Outlined)
        });
        own.map(|id| (database.predicate(id).module, database.predicate(id).functor)).collect()
    }

    /// Lets a predicate be called by name, and says whether that is new.
    fn add_root(&mut self, name: Name) -> bool {
        let is_new = self.rooted.insert(name);
        if is_new
            && !self.resolver.resolve(name).is_some_and(|id| self.resolver.is_thrifty() && is_hook(self.resolver.m, id))
            && let Target::Compiled(index) = self.target(name)
            && !self.resolver.is_cold(self.queue[index.0])
        {
            self.program.roots.push(Root::given(index, &vec![Given::Any; name.1.arity()]));
            let starts = self.mentions.starting_calls(name.1);
            self.program.roots.extend(starts.map(|arguments| Root::given(index, arguments)));
        }
        is_new
    }

    /// Whether a predicate is from a file that the program loads while it runs, and that the build was to compile.
    fn is_loaded_later(&self, (module, functor): Name) -> bool {
        let (database, Rehearsal { included, guessed, .. }) = (&self.resolver.m.database, self.resolver.rehearsal);
        let file = database.find(module, functor).and_then(|id| database.predicate(id).file);
        file.is_some_and(|file| included.contains(&file) || guessed.contains(&file))
    }

    /// Makes roots of the calls that a profile has seen come from code which is not compiled.
    fn add_entrances(&mut self) {
        let Guide::Profile(profile) = &self.resolver.guide else { return };
        let mut compiled: FxHashSet<PredicateId> = profile.chosen().collect();
        compiled.retain(|&id| self.resolver.clauses(id).is_ok());
        let Guide::Profile(profile) = &self.resolver.guide else { return };
        let argument = |shape: Shape| match shape {
            Shape::Int => Some(Inst::Int),
            Shape::Float => Some(Inst::Float),
            Shape::Ground | Shape::Large => Some(Inst::Ground),
            Shape::Bound => Some(Inst::Bound),
            Shape::Fresh => None,
            Shape::Any => Some(Inst::Any),
        };
        for Entrance { predicate, shapes, is_rare } in profile.entrances(self.resolver.m, |id| compiled.contains(&id)) {
            let name = (self.resolver.m.database.predicate(predicate).module, self.resolver.functor_of(predicate));
            if let Target::Compiled(predicate) = self.target(name) {
                let arguments = shapes.into_iter().map(argument).collect();
                self.program.roots.push(Root { predicate, arguments, is_rare });
            }
        }
    }

    /// Makes roots of the predicates mentioned so far, and says whether any is new.
    fn add_mentioned_roots(&mut self) -> bool {
        if matches!(self.resolver.guide, Guide::Profile(_)) {
            return false;
        }
        let mut added = false;
        for name in self.own_predicates() {
            if self.mentions.may_call(name.1) {
                added |= self.add_root(name);
            }
        }
        added
    }
}
