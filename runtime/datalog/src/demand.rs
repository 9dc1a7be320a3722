//! Turning rules into joins that derive only what one call needs: supplementary magic sets (Beeri and Ramakrishnan,
//! "On the Power of Magic").
//!
//! A predicate has a *version* for each mode that it is called in. A version has a relation of answers and one of
//! *demand*, the bound arguments of its calls. A rule is cut before each call of a derived predicate, where a
//! *supplementary* relation holds the variables that are still needed:
//!
//! ```text
//! same(X, Y) :- up(X, A), same(A, B), down(B, Y).       s(X, A) :- demand(X), up(X, A).
//!                                                       demand(A) :- s(X, A).
//!                                                       same(X, Y) :- s(X, A), same(A, B), down(B, Y).
//! ```
//!
//! Demand stands for the subgoals of SLG resolution and supplementary rows for its consumers. Goals keep their order,
//! so the work is no greater, except that a ground call does not stop at its first proof. A predicate that is certain
//! to be called open has only that version, without demand.

use rustc_hash::FxHashSet;

use crate::linear::{Factor, factors};
use crate::program::{Argument, Goal, Literal, Mode, Name, Program, Rule, are_distinct_variables};
use crate::refusal::{Reason, Refusal};

const MAX_RELATIONS: usize = 2048;

/// The goals that have been passed since a rule was last cut.
#[derive(Clone, Default)]
pub(crate) struct Body {
    /// At most two derived relations, which are joined first.
    pub(crate) sources: Vec<Literal>,
    /// Calls of facts, tests and negations.
    pub(crate) goals: Vec<Goal>,
    /// If it negates a derived relation, the stratum of its rule. It then has one source.
    pub(crate) stratum: Option<u32>,
}

pub(crate) struct Join {
    pub(crate) relation: usize,
    pub(crate) head: Vec<Argument>,
    pub(crate) body: Body,
}

/// The joins for one call.
#[derive(Default)]
pub(crate) struct Joins {
    pub(crate) joins: Vec<Join>,
    /// The width of each relation.
    pub(crate) widths: Vec<usize>,
    pub(crate) call: Call,
    /// Whether some rule pairs each demand with every row of a relation.
    pub(crate) has_product: bool,
}

/// How a call enters and leaves the relations.
#[derive(Clone, Copy, Default)]
pub(crate) struct Call {
    /// The relation that starts with its bound arguments, if there are any.
    pub(crate) demand: Option<usize>,
    pub(crate) answers: usize,
    /// Whether the answers have only the free arguments. Otherwise they have all, and may be those of other calls.
    pub(crate) is_factored: bool,
    /// Whether SLG resolution would make other tables, from which later calls could gain.
    pub(crate) has_subgoals: bool,
}

#[derive(Clone, Copy)]
struct Version {
    predicate: usize,
    mode: Mode,
    answers: usize,
    demand: Option<usize>,
}

/// The joins for a call of the program's first predicate.
pub(crate) fn joins(program: &Program, mode: Mode) -> Result<Joins, Refusal> {
    let called = &program.predicates[0];
    if mode == Mode::all(called.arity) {
        // Resolution stops at the first proof.
        return Err(Refusal(called.id, Reason::Ground));
    }
    let factors = factors(program, mode).filter(|_| mode != Mode::OPEN);
    let factored = factors.and_then(|factors| Builder::new(program, mode).factored(factors).ok());
    factored.map_or_else(|| Builder::new(program, mode).general(), Ok)
}

/// The predicates that an open call of the first is certain to call open, as the first goal of some rule.
fn called_open(program: &Program) -> Vec<usize> {
    let (mut found, mut next) = (vec![0], 0);
    while let Some(&caller) = found.get(next) {
        for rule in &program.predicates[caller].rules {
            if let Some(Goal::Call(Literal { name: Name::Derived(callee), arguments })) = rule.body.first()
                && !arguments.is_empty()
                && are_distinct_variables(arguments)
                && !found.contains(callee)
            {
                found.push(*callee);
            }
        }
        next += 1;
    }
    found
}

struct Builder<'p> {
    program: &'p Program,
    mode: Mode,
    result: Joins,
    versions: Vec<Version>,
    /// The predicates that are evaluated in full.
    full: Vec<usize>,
    /// Whether resolution would leave some call at its first answer.
    stops_early: bool,
    /// A predicate that computes numbers.
    computes: Option<usize>,
}

/// A rule that is being cut into joins.
struct Walk<'r> {
    predicate: usize,
    /// The version that the rule belongs to, unless its predicate is factored.
    version: Option<Version>,
    rule: &'r Rule,
    /// The goals that remain, starting with the present one.
    goals: &'r [Goal],
    head: Vec<Argument>,
    bound: FxHashSet<Argument>,
    body: Body,
}

impl Walk<'_> {
    fn is_bound(&self, argument: Argument) -> bool {
        matches!(argument, Argument::Constant(_)) || self.bound.contains(&argument)
    }

    fn mode_of(&self, literal: &Literal) -> Mode {
        (0..literal.arguments.len())
            .filter(|&position| self.is_bound(literal.arguments[position]))
            .fold(Mode::OPEN, Mode::with)
    }
}

impl<'p> Builder<'p> {
    fn new(program: &'p Program, mode: Mode) -> Builder<'p> {
        let full = if mode == Mode::OPEN { called_open(program) } else { Vec::new() };
        Builder {
            program,
            mode,
            result: Joins::default(),
            versions: Vec::new(),
            full,
            stops_early: false,
            computes: None,
        }
    }

    fn general(mut self) -> Result<Joins, Refusal> {
        let Version { demand, answers, .. } = self.version(0, self.mode);
        self.result.call = Call { demand, answers, is_factored: false, has_subgoals: true };
        self.finish()
    }

    fn factored(mut self, factors: Vec<(Factor, Vec<Goal>)>) -> Result<Joins, Refusal> {
        let (called, mode) = (&self.program.predicates[0], self.mode);
        let bound = (0..called.arity).filter(|&position| mode.binds(position)).count();
        let (demand, answers) = (self.relation(bound), self.relation(called.arity - bound));
        let has_subgoals =
            self.program.tabled().count() > 1 || factors.iter().any(|(factor, _)| matches!(factor, Factor::Right(_)));
        self.result.call = Call { demand: Some(demand), answers, is_factored: true, has_subgoals };
        for (rule, (factor, goals)) in called.rules.iter().zip(factors) {
            let (demanded, answer) = (Literal::derived(demand, mode.bound(&rule.head)), mode.free(&rule.head));
            let (source, relation, head) = match factor {
                Factor::Exit => (demanded, answers, answer),
                Factor::Left(earlier) => (Literal::derived(answers, earlier), answers, answer),
                Factor::Right(subgoal) => (demanded, demand, subgoal),
            };
            self.rule(None, rule, Some(source), &goals, relation, head)?;
        }
        self.finish()
    }

    /// Makes the joins of every version, and of those that they call.
    fn finish(mut self) -> Result<Joins, Refusal> {
        let (program, mut next) = (self.program, 0);
        while let Some(&version) = self.versions.get(next) {
            let predicate = &program.predicates[version.predicate];
            if self.result.widths.len() > MAX_RELATIONS {
                return Err(Refusal(predicate.id, Reason::TooLarge));
            } else if self.mode != Mode::OPEN && version.mode == Mode::OPEN && predicate.is_tabled {
                return Err(Refusal(predicate.id, Reason::SharedTable));
            }
            self.stops_early |= predicate.is_tabled && version.mode == Mode::all(predicate.arity);
            for rule in &predicate.rules {
                let source = version.demand.map(|demand| Literal::derived(demand, version.mode.bound(&rule.head)));
                self.rule(Some(version), rule, source, &rule.body, version.answers, rule.head.clone())?;
            }
            next += 1;
        }
        // Without new numbers or without recursion, every relation is finite. With both, the relations are finite if
        // resolution ends, provided that it runs each call to the end.
        let is_recursive = (0..program.predicates.len()).any(|predicate| program.reaches(predicate, predicate));
        match self.computes.filter(|_| is_recursive && self.stops_early) {
            Some(predicate) => Err(Refusal(program.predicates[predicate].id, Reason::MayNotEnd)),
            None => Ok(self.result),
        }
    }

    fn relation(&mut self, width: usize) -> usize {
        self.result.widths.push(width);
        self.result.widths.len() - 1
    }

    /// The version that serves a call, which is made if it is new.
    fn version(&mut self, predicate: usize, mode: Mode) -> Version {
        let is_full = self.full.contains(&predicate);
        let mode = if is_full { Mode::OPEN } else { mode };
        if let Some(&known) = self.versions.iter().find(|known| (known.predicate, known.mode) == (predicate, mode)) {
            return known;
        }
        let arity = self.program.predicates[predicate].arity;
        let demand = (!is_full).then(|| self.relation((0..arity).filter(|&position| mode.binds(position)).count()));
        let version = Version { predicate, mode, answers: self.relation(arity), demand };
        self.versions.push(version);
        version
    }

    /// Makes the joins that add `head` to `relation` for each solution of `source` and `goals`.
    fn rule(
        &mut self,
        version: Option<Version>,
        rule: &Rule,
        source: Option<Literal>,
        goals: &[Goal],
        relation: usize,
        head: Vec<Argument>,
    ) -> Result<(), Refusal> {
        let predicate = version.map_or(0, |version| version.predicate);
        let refusal = |reason| Refusal(self.program.predicates[predicate].id, reason);
        let bound = source.iter().flat_map(|source| source.arguments.clone()).collect();
        let body = Body { sources: Vec::from_iter(source), ..Body::default() };
        let mut walk = Walk { predicate, version, rule, goals, head, bound, body };
        while let [goal, rest @ ..] = walk.goals {
            self.goal(&mut walk, goal).map_err(refusal)?;
            walk.goals = rest;
        }
        if !walk.head.iter().all(|&argument| walk.is_bound(argument)) {
            return Err(refusal(Reason::UnboundAnswer));
        }
        self.result.joins.push(Join { relation, head: walk.head, body: walk.body });
        Ok(())
    }

    fn goal(&mut self, walk: &mut Walk<'_>, goal: &Goal) -> Result<(), Reason> {
        let mut unbound = goal.arguments();
        unbound.retain(|&argument| !walk.is_bound(argument));
        match goal {
            Goal::Call(literal) => {
                let has_demand = walk.version.is_some_and(|version| version.mode != Mode::OPEN);
                self.result.has_product |= has_demand && !unbound.is_empty() && walk.mode_of(literal) == Mode::OPEN;
            }
            Goal::Not(_) if unbound.iter().any(|&variable| walk.rule.occurrences(variable) > 1) => {
                return Err(Reason::Negation);
            }
            Goal::Not(_) => {}
            Goal::Unify(..) if unbound.len() < 2 => {}
            Goal::Is(result, _) if unbound == [*result] => self.computes = Some(walk.predicate),
            Goal::Is(..) | Goal::Test(..) if unbound.is_empty() => {}
            Goal::Unify(..) | Goal::Is(..) | Goal::Test(..) => return Err(Reason::UnboundTest),
        }
        match (goal, goal.callee()) {
            (Goal::Call(_), Some(_)) if !are_distinct_variables(&unbound) => return Err(Reason::RepeatedVariable),
            (Goal::Call(literal), Some(callee)) => self.call(walk, literal, callee),
            (Goal::Not(literal), Some(callee)) => self.negate(walk, literal, callee),
            _ => walk.body.goals.push(goal.clone()),
        }
        walk.bound.extend(unbound);
        Ok(())
    }

    fn call(&mut self, walk: &mut Walk<'_>, literal: &Literal, callee: usize) {
        // Facts that come first can as well be looked up from each answer of the call, which saves a copy of them.
        let is_lookup = walk.body.sources.is_empty() && matches!(walk.body.goals[..], [] | [Goal::Call(_)]);
        if !is_lookup {
            self.cut(walk);
        }
        let answers = self.demand(walk, literal, callee);
        walk.body.sources.push(answers);
    }

    fn negate(&mut self, walk: &mut Walk<'_>, literal: &Literal, callee: usize) {
        self.cut(walk);
        let answers = self.demand(walk, literal, callee);
        walk.body.goals.push(Goal::Not(answers));
        walk.body.stratum = Some(self.program.stratum(walk.predicate));
        self.stops_early |= !self.full.contains(&callee);
    }

    /// Makes the body so far one relation, unless it is one.
    fn cut(&mut self, walk: &mut Walk<'_>) {
        if walk.body.sources.len() == 1 && walk.body.goals.is_empty() {
            return;
        }
        let mut live = Vec::new();
        for argument in walk.head.iter().copied().chain(walk.goals.iter().flat_map(Goal::arguments)) {
            if matches!(argument, Argument::Variable(_)) && walk.is_bound(argument) && !live.contains(&argument) {
                live.push(argument);
            }
        }
        let relation = self.relation(live.len());
        let rest = Body { sources: vec![Literal::derived(relation, live.clone())], ..Body::default() };
        self.result.joins.push(Join { relation, head: live, body: std::mem::replace(&mut walk.body, rest) });
    }

    /// Asks for the answers of a call wherever the body so far holds, and returns the literal that reads them.
    fn demand(&mut self, walk: &Walk<'_>, literal: &Literal, callee: usize) -> Literal {
        if let Some(own) = walk.version.filter(|own| (own.predicate, own.mode) == (callee, Mode::OPEN)) {
            return Literal::derived(own.answers, literal.arguments.clone());
        }
        let version = self.version(callee, walk.mode_of(literal));
        if let Some(relation) = version.demand {
            self.result.joins.push(Join {
                relation,
                head: version.mode.bound(&literal.arguments),
                body: walk.body.clone(),
            });
        }
        Literal::derived(version.answers, literal.arguments.clone())
    }
}
