//! The predicates that may be called by name, judged from the names that the program mentions.
//!
//! This is a guess that affects only speed: a predicate that is no root still has its clauses, for the interpreter.

use std::ops::ControlFlow;

use ferrolog_runtime::database::{ModuleId, PredicateId};
use ferrolog_runtime::effects::Effects;
use ferrolog_runtime::form::Expr;
use ferrolog_runtime::load::goals_of;
use ferrolog_runtime::load::rehearsal::Rehearsal;
use ferrolog_runtime::term::{StoredTerm, names};
use ferrolog_runtime::{Atom, Functor, Machine, Term};
use rustc_hash::FxHashMap;

use super::{Holds, ProgramEffects};
use crate::{Given, Roots};

/// Names, each with the least arity that it was seen with. As a closure it may be given more arguments.
#[derive(Default)]
struct Names(FxHashMap<Atom, usize>);

impl Names {
    fn add(&mut self, functor: Functor) {
        let least = self.0.entry(functor.name()).or_insert(usize::MAX);
        *least = functor.arity().min(*least);
    }

    fn add_term(&mut self, m: &Machine, term: Term) {
        let _ = m.walk(term, |part| {
            if let Some(functor) = part.functor() {
                self.add(functor);
            }
            ControlFlow::<()>::Continue(())
        });
    }

    fn add_expr(&mut self, m: &mut Machine, expr: &Expr) {
        match expr {
            Expr::Var(_) => {}
            Expr::Atomic(constant) => self.add_term(m, *constant),
            Expr::Compound(functor, parts) => {
                self.add(*functor);
                parts.iter().for_each(|part| self.add_expr(m, part));
            }
            Expr::Literal(literal) => with_copy(m, &literal.template, |m, term| self.add_term(m, term)),
        }
    }

    fn covers(&self, functor: Functor) -> bool {
        self.0.get(&functor.name()).is_some_and(|&least| least <= functor.arity())
    }
}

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
}

/// Lets `look` see a copy of a stored term, and frees it again.
pub(super) fn with_copy(m: &mut Machine, stored: &StoredTerm, look: impl FnOnce(&Machine, Term)) {
    let checkpoint = m.checkpoint();
    let term = m.load(stored);
    look(m, term);
    m.roll_back(checkpoint);
}

impl Mentions {
    /// What the directives and the main goal mention.
    pub(super) fn at_start(
        m: &mut Machine,
        rehearsal: &Rehearsal,
        roots: &Roots,
        effects: &ProgramEffects,
        is_thrifty: bool,
    ) -> Mentions {
        // The bodies of rules that are asserted are data until then.
        let inference = &effects.inference;
        let calls_data = !inference.given_rules.is_empty() || inference.effects.contains(Effects::UNKNOWN);
        // A small program has all its predicates ready for what the build has not read, and a large one those that it names.
        let calls_data = calls_data || is_thrifty && (effects.loads || rehearsal.gap.is_some());
        let mut mentions = Mentions { calls_data, ..Mentions::default() };
        mentions.goals.add(Functor::new(names::ATTR_UNIFY_HOOK, 2));
        for directive in &rehearsal.directives {
            // A goal that is known to take few steps needs no code, but may leave closures behind.
            let is_brief = is_thrifty && rehearsal.finished.contains(&directive.place);
            for (_, goal) in goals_of(m, directive) {
                if is_brief {
                    goal.arguments().for_each(|argument| mentions.data.add_term(m, argument));
                } else {
                    mentions.note_start(m, goal);
                }
            }
        }
        if let Roots::Goal(goal) = roots {
            with_copy(m, goal, |m, goal| mentions.note_start(m, goal));
        }
        mentions
    }

    /// Notes a goal that starts the program. A call in it that has ground arguments gets a procedure for them.
    fn note_start(&mut self, m: &Machine, goal: Term) {
        self.goals.add_term(m, goal);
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
            if let Some(functor) = call.functor()
                && m.database.find(ModuleId::USER, functor).is_some()
            {
                let arguments: Vec<Given> = call.arguments().enumerate().map(given).collect();
                if arguments.iter().any(|given| !matches!(given, Given::Output | Given::Any)) {
                    self.calls.push((functor, arguments));
                }
            }
            ControlFlow::<()>::Continue(())
        });
    }

    /// Notes what the rules of an interpreted predicate may call, and says what it holds.
    pub(super) fn note_interpreted(&mut self, m: &mut Machine, id: PredicateId, effects: &ProgramEffects) -> Holds {
        let is_given_rules = effects.inference.given_rules.contains(&m.database.predicate(id).functor);
        let mut holds = if is_given_rules { Holds::Rules } else { Holds::GroundFacts };
        for clause in m.database.predicate(id).clauses().cloned().collect::<Vec<_>>() {
            with_copy(m, clause.term(), |m, term| {
                let [head, body] =
                    term.as_struct(names::NECK).filter(|_| clause.is_rule()).unwrap_or([term, Term::NIL]);
                head.arguments().for_each(|argument| self.data.add_term(m, argument));
                if clause.is_rule() {
                    holds = Holds::Rules;
                    self.goals.add_term(m, body);
                } else if !m.is_ground(term) {
                    holds = holds.max(Holds::Facts);
                }
            });
        }
        holds
    }

    /// Notes a term of a compiled clause that is not called there.
    pub(super) fn note_data(&mut self, m: &mut Machine, term: &Expr) {
        self.data.add_expr(m, term);
    }

    /// Notes a goal that a compiled clause leaves to the interpreter.
    pub(super) fn note_goal(&mut self, m: &mut Machine, goal: &Expr, is_written_out: bool) {
        self.calls_data |= !is_written_out;
        self.goals.add_expr(m, goal);
    }

    /// Whether the terms noted so far could call a predicate by name.
    pub(super) fn may_call(&self, functor: Functor) -> bool {
        self.goals.covers(functor) || self.calls_data && self.data.covers(functor)
    }

    /// What each call of a predicate in the starting goals gives it.
    pub(super) fn starting_calls(&self, functor: Functor) -> impl Iterator<Item = &[Given]> {
        self.calls.iter().filter(move |(called, _)| *called == functor).map(|(_, arguments)| &arguments[..])
    }
}
