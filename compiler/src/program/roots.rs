//! The predicates that may be called by name, judged from the names that the program mentions.
//!
//! This is a guess that affects only speed: a predicate that is no root still has its clauses, for the interpreter.

use std::ops::ControlFlow;

use ferrolog_runtime::database::{Definition, MetaArgument, ModuleId, PredicateId};
use ferrolog_runtime::effects::Effects;
use ferrolog_runtime::form::{Expr, Goal};
use ferrolog_runtime::term::names;
use ferrolog_runtime::{Atom, Functor, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::collect::Collector;
use super::{Clause, Holds, Name, Target};
use crate::{Given, Roots};

/// Names, each with the least arity that it was seen with. As a closure it may be given more arguments.
type Names = FxHashMap<Atom, usize>;

#[derive(Default)]
pub(super) struct Mentions {
    /// The names in terms that the interpreter will run.
    goals: Names,
    /// The names in other terms.
    data: Names,
    /// Whether the program calls a goal that it does not write out, which may then be any of its data.
    calls_data: bool,
    /// The calls in the goals that start the program, with what they give for each argument.
    calls: Vec<(Functor, Vec<Given>)>,
    rooted: FxHashSet<Name>,
}

fn note(names: &mut Names, functor: Functor) {
    let least = names.entry(functor.name()).or_insert(usize::MAX);
    *least = functor.arity().min(*least);
}

impl Collector<'_> {
    pub(super) fn start_from(&mut self, roots: &Roots) {
        for directive in &self.rehearsal.directives {
            self.m.goals_of(directive).into_iter().for_each(|(_, goal)| self.note_start(goal));
        }
        note(&mut self.mentions.goals, Functor::new(names::ATTR_UNIFY_HOOK, 2));
        // The bodies of rules that are asserted are data until then.
        let inference = &self.program.outlook.inference;
        self.mentions.calls_data = !inference.given_rules.is_empty() || inference.effects.contains(Effects::UNKNOWN);
        match roots {
            Roots::Goal(goal) => self.with_copy(goal, Collector::note_start),
            Roots::Predicates(exports) | Roots::Engine(exports) | Roots::Declared(exports) => {
                exports.iter().for_each(|export| _ = self.target((export.module, export.functor)))
            }
            Roots::Everything => {}
        }
        // What a build has not read may call anything.
        let is_unread = self.program.outlook.loads || self.rehearsal.gap.is_some();
        if matches!(roots, Roots::Everything | Roots::Engine(_)) || is_unread && !matches!(roots, Roots::Declared(_)) {
            self.own_predicates().into_iter().for_each(|name| _ = self.add_root(name));
        }
    }

    fn with_copy(&mut self, term: &ferrolog_runtime::term::Stored, look: impl FnOnce(&mut Self, Term)) {
        let checkpoint = self.m.checkpoint();
        let term = self.m.load(term);
        look(self, term);
        self.m.roll_back(checkpoint);
    }

    fn functors_in(&self, term: Term) -> Vec<Functor> {
        let mut functors = Vec::new();
        let _ = self.m.walk(term, |part| {
            functors.extend(part.functor());
            ControlFlow::<()>::Continue(())
        });
        functors
    }

    /// Notes a goal that starts the program. A call in it that has ground arguments gets a procedure for them.
    fn note_start(&mut self, goal: Term) {
        self.note_goals(goal);
        let m = &*self.m;
        let _ = m.walk(goal, |call| {
            let given = |(position, argument): (usize, Term)| match argument {
                _ if argument.is_small_int() => Given::Int,
                _ if argument.is_float() => Given::Float,
                _ if m.is_ground(argument) => Given::Ground,
                _ if argument.is_var() && !call.arguments().take(position).any(|other| other == argument) => {
                    Given::Output
                }
                _ => Given::Any,
            };
            if let Some(functor) = call.functor().filter(|&functor| m.database.find(ModuleId::USER, functor).is_some())
            {
                let arguments: Vec<Given> = call.arguments().enumerate().map(given).collect();
                let has_input = arguments.iter().any(|given| !matches!(given, Given::Output | Given::Any));
                self.mentions.calls.extend(has_input.then_some((functor, arguments)));
            }
            ControlFlow::<()>::Continue(())
        });
    }

    fn note_goals(&mut self, term: Term) {
        self.functors_in(term).into_iter().for_each(|functor| note(&mut self.mentions.goals, functor));
    }

    /// Notes what the rules of an interpreted predicate may call, and says what it holds.
    pub(super) fn survey_interpreted(&mut self, id: PredicateId) -> Holds {
        let is_given_rules =
            self.program.outlook.inference.given_rules.contains(&self.m.database.predicate(id).functor);
        let mut holds = if is_given_rules { Holds::Rules } else { Holds::GroundFacts };
        for clause in self.m.database.predicate(id).clauses().cloned().collect::<Vec<_>>() {
            self.with_copy(clause.term(), |collector, term| {
                let [head, body] =
                    term.as_struct(names::NECK).filter(|_| clause.is_rule()).unwrap_or([term, Term::NIL]);
                for part in head.arguments().flat_map(|argument| collector.functors_in(argument)).collect::<Vec<_>>() {
                    note(&mut collector.mentions.data, part);
                }
                if clause.is_rule() {
                    holds = Holds::Rules;
                    collector.note_goals(body);
                } else if !collector.m.is_ground(term) {
                    holds = holds.max(Holds::Facts);
                }
            });
        }
        holds
    }

    /// Notes the terms of a rewritten clause.
    pub(super) fn note_data(&mut self, clause: &Clause) {
        clause.head.iter().for_each(|argument| self.note_expr(argument, false));
        let mut goals = Vec::new();
        clause.body.iter().for_each(|goal| goal.for_each_goal(&mut |goal| goals.push(goal)));
        for goal in goals {
            match goal {
                Goal::Call(module, functor, arguments) => self.note_arguments((*module, *functor), arguments),
                Goal::Unify(left, right) => [left, right].into_iter().for_each(|side| self.note_expr(side, false)),
                _ => {}
            }
        }
    }

    fn note_arguments(&mut self, name: Name, arguments: &[Expr]) {
        let usages = match self.target(name) {
            Target::Builtin(_, usages) => usages,
            Target::Interpreted { id: Some(id), .. } => self.m.meta_arguments(id),
            Target::Compiled(_) | Target::Interpreted { id: None, .. } => Vec::new(),
        };
        self.note_modules();
        for (position, argument) in arguments.iter().enumerate() {
            let usage = usages.get(position).copied().unwrap_or(MetaArgument::Plain);
            let is_goal = !matches!(usage, MetaArgument::Plain | MetaArgument::Qualified);
            match self.program.known_goal(argument, name.0, usage) {
                // The analysis gives it a procedure for just this call.
                Some(goal) if matches!(self.target(goal.name), Target::Compiled(_)) => {
                    goal.arguments.iter().for_each(|argument| self.note_expr(argument, false));
                }
                known => {
                    self.mentions.calls_data |= is_goal && known.is_none();
                    self.note_expr(argument, is_goal);
                }
            }
        }
    }

    fn note_expr(&mut self, expr: &Expr, is_goal: bool) {
        let term = expr.build(self.m, &mut |_, _| Term::NIL);
        if is_goal {
            return self.note_goals(term);
        }
        self.functors_in(term).into_iter().for_each(|functor| note(&mut self.mentions.data, functor));
    }

    /// The predicates with clauses that are not a library's.
    fn own_predicates(&self) -> Vec<Name> {
        let database = &self.m.database;
        let own = database.predicates().filter(|&id| {
            let predicate = database.predicate(id);
            matches!(predicate.definition, Definition::Clauses)
                && database.find(predicate.module, predicate.functor) == Some(id)
                && matches!(self.provenance(id), super::Provenance::Source | super::Provenance::Outlined)
        });
        own.map(|id| (database.predicate(id).module, database.predicate(id).functor)).collect()
    }

    fn add_root(&mut self, name: Name) -> bool {
        let is_new = self.mentions.rooted.insert(name);
        if is_new && let Target::Compiled(index) = self.target(name) {
            self.program.roots.push((index, vec![Given::Any; name.1.arity()]));
            let calls = self.mentions.calls.iter().filter(|(functor, _)| *functor == name.1);
            self.program.roots.extend(calls.map(|(_, arguments)| (index, arguments.clone())));
        }
        is_new
    }

    /// Makes roots of the predicates mentioned so far, and says whether any is new.
    pub(super) fn add_mentioned_roots(&mut self) -> bool {
        let mut added = false;
        for name @ (_, functor) in self.own_predicates() {
            let is_in = |names: &Names| names.get(&functor.name()).is_some_and(|&least| least <= functor.arity());
            if is_in(&self.mentions.goals) || self.mentions.calls_data && is_in(&self.mentions.data) {
                added |= self.add_root(name);
            }
        }
        added
    }
}
