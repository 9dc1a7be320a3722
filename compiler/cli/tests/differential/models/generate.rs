//! The program of a seed.

use fastrand::Rng;

use super::program::{
    Argument, Atom, Datalog, Ending, Kind, Literal, Mishap, Predicate, Refresh, Rule, Step, VALUES, VARIABLES,
};
use crate::features::one_of;

struct Generator {
    rng: Rng,
    predicates: Vec<Predicate>,
    /// How many of the values it uses.
    values: usize,
    /// Out of ten literals, how many are negations.
    negations: u32,
    has_mishaps: bool,
}

pub fn datalog(seed: u64) -> Datalog {
    let mut rng = Rng::with_seed(seed);
    let predicates = predicates(&mut rng);
    let (values, negations, has_mishaps) = (rng.usize(2..=VALUES.len()), one_of(&mut rng, &[0, 2, 4, 6]), rng.bool());
    let mut generator = Generator { rng, predicates, values, negations, has_mishaps };
    let (mut rules, mut facts) = (Vec::new(), Vec::new());
    for (index, predicate) in generator.predicates.clone().into_iter().enumerate() {
        let count = generator.rng.usize(1..=3);
        match predicate.kind {
            Kind::Facts => facts.extend((0..count * predicate.arity).map(|_| generator.ground(index))),
            Kind::Min | Kind::Max => rules.extend((0..=count).map(|_| generator.moded_rule(index))),
            Kind::Variant | Kind::Subsumptive | Kind::Untabled => {
                rules.extend((0..count).map(|_| generator.rule(index)));
            }
        }
    }
    if generator.rng.u32(..3) == 0 {
        rules.extend(generator.knot());
        generator.rng.shuffle(&mut rules);
    }
    let (script, refresh) =
        (generator.steps(16, 2), one_of(&mut generator.rng, &[Refresh::Together, Refresh::OneByOne]));
    Datalog { predicates: generator.predicates, rules, facts, script, refresh }
}

/// Facts come first, and incremental predicates before the others.
fn predicates(rng: &mut Rng) -> Vec<Predicate> {
    use Kind::{Facts, Max, Min, Subsumptive, Untabled, Variant};
    let tabled: &[Kind] = one_of(rng, &[&[Variant], &[Subsumptive], &[Variant, Subsumptive]]);
    let mut kinds = vec![Facts; 3];
    if rng.u32(..3) == 0 {
        kinds.push(one_of(rng, &[Min, Max]));
    }
    kinds.push(one_of(rng, tabled));
    kinds.extend((0..rng.usize(1..=6)).map(|_| if rng.u32(..6) == 0 { Untabled } else { one_of(rng, tabled) }));
    let some = rng.usize(3..kinds.len());
    let incremental = one_of(rng, &[0, some, kinds.len(), kinds.len()]);
    let arities: &[usize] = one_of(rng, &[&[0, 0, 1], &[1], &[0, 1, 1, 2, 2], &[1, 2, 2, 3]]);
    let predicate = |(index, kind)| {
        let arity = match kind {
            Facts => [2, 1, rng.usize(..3)][index],
            Min | Max => 2,
            Variant | Subsumptive | Untabled => one_of(rng, arities),
        };
        Predicate { kind, arity, is_incremental: index < incremental, is_abstract: rng.u32(..5) == 0 }
    };
    kinds.into_iter().enumerate().map(predicate).collect()
}

impl Generator {
    /// One of the predicates that `suits` accepts.
    fn pick(&mut self, suits: impl Fn(usize, Predicate) -> bool) -> usize {
        let fit = Vec::from_iter((0..self.predicates.len()).filter(|&index| suits(index, self.predicates[index])));
        one_of(&mut self.rng, &fit)
    }

    fn value(&mut self) -> Argument {
        Argument::Value(self.rng.usize(..self.values))
    }

    fn atom(&mut self, predicate: usize, mut argument: impl FnMut(&mut Generator) -> Argument) -> Atom {
        Atom { predicate, arguments: (0..self.predicates[predicate].arity).map(|_| argument(self)).collect() }
    }

    fn ground(&mut self, predicate: usize) -> Atom {
        self.atom(predicate, Generator::value)
    }

    /// An atom with arguments of any sort.
    fn pattern(&mut self, predicate: usize) -> Atom {
        self.atom(predicate, |it| match it.rng.u32(..12) {
            0..3 => it.value(),
            3 => one_of(&mut it.rng, &[Argument::Anything, Argument::Partial]),
            _ => Argument::Variable(it.rng.usize(..VARIABLES)),
        })
    }

    /// One of the bound variables, or a value.
    fn known(&mut self, bound: &[Argument]) -> Argument {
        if bound.is_empty() || self.rng.u32(..6) == 0 { self.value() } else { one_of(&mut self.rng, bound) }
    }

    fn negation(&mut self, predicate: usize, bound: &[Argument]) -> Literal {
        Literal::Not(
            self.atom(predicate, |it| if it.rng.u32(..10) == 0 { Argument::Anything } else { it.known(bound) }),
        )
    }

    fn rule(&mut self, head: usize) -> Rule {
        let (own, mut body, mut bound) = (self.predicates[head], Vec::new(), Vec::new());
        for _ in 0..self.rng.usize(1..=3) {
            let wants_facts = self.rng.u32(..3) == 0;
            let callee = self.pick(|index, callee| {
                let would_loop = own.kind == Kind::Untabled && callee.kind == Kind::Untabled && index >= head;
                let may_call = (callee.is_incremental || !own.is_incremental) && !would_loop;
                may_call && (callee.kind == Kind::Facts || !wants_facts)
            });
            if self.has_mishaps && self.rng.bool() {
                body.push(Literal::Tick);
            }
            if self.rng.u32(..10) >= self.negations {
                let atom = self.pattern(callee);
                bound.extend(atom.arguments.iter().filter(|argument| matches!(argument, Argument::Variable(_))));
                let is_retried = self.has_mishaps && self.rng.u32(..4) == 0;
                body.push(if is_retried { Literal::Retried(atom) } else { Literal::Call(atom) });
            } else if self.rng.u32(..20) == 0 {
                body.push(Literal::Undefined);
            } else {
                body.push(self.negation(callee, &bound));
            }
        }
        Rule { head: self.atom(head, |it| it.known(&bound)), body }
    }

    /// Rules in which an atom may be left with no support but itself, once negations that had to be delayed are decided.
    /// Chance alone seldom makes such an unfounded set.
    fn knot(&mut self) -> Vec<Rule> {
        let tabled = |it: Predicate| matches!(it.kind, Kind::Variant | Kind::Subsumptive);
        let first = self.pick(|_, it| tabled(it));
        let is_incremental = self.predicates[first].is_incremental;
        let [p, q, r] = [(); 3].map(|()| {
            let predicate = self.pick(|_, it| tabled(it) && it.is_incremental == is_incremental);
            self.ground(predicate)
        });
        let guard = self.ground(0);
        let rule = |head: &Atom, body: &[Literal]| Rule { head: head.clone(), body: body.to_vec() };
        vec![
            rule(&p, &[Literal::Call(p.clone())]),
            rule(&p, &[Literal::Not(q.clone())]),
            rule(&q, &[Literal::Not(r.clone())]),
            rule(&r, &[Literal::Not(p.clone()), Literal::Call(guard)]),
        ]
    }

    /// A rule that takes a value from the facts, or hands one along them.
    fn moded_rule(&mut self, predicate: usize) -> Rule {
        let [from, to, value] = [0, 1, 2].map(Argument::Variable);
        let call = |predicate, arguments: [Argument; 2]| Literal::Call(Atom { predicate, arguments: arguments.into() });
        let mut body = match self.rng.u32(..4) {
            0 => vec![call(0, [from, value])],
            1 => vec![call(0, [value, from])],
            2 => vec![call(0, [from, to]), call(predicate, [to, value])],
            _ => vec![call(predicate, [to, value]), call(0, [to, from])],
        };
        if self.rng.u32(..3) == 0 {
            body.extend([self.negation(1, &[from]), Literal::Tick]);
        }
        Rule { head: Atom { predicate, arguments: vec![from, value] }, body }
    }

    fn steps(&mut self, count: usize, depth: usize) -> Vec<Step> {
        (0..count).map(|_| self.step(depth)).collect()
    }

    fn step(&mut self, depth: usize) -> Step {
        let [tabled, other] = [(); 2].map(|()| self.pick(|_, it| !matches!(it.kind, Kind::Facts | Kind::Untabled)));
        let facts = self.pick(|_, it| it.kind == Kind::Facts);
        match self.rng.u32(..24) {
            0..3 => Step::Assert(self.ground(facts)),
            3 => Step::Retract(self.ground(facts)),
            4..6 => Step::RetractAll(self.pattern(facts)),
            6 => Step::Abolish(self.pattern(tabled)),
            7..9 if depth > 0 => {
                let ending = one_of(&mut self.rng, &[Ending::Commit, Ending::Failure, Ending::Snapshot]);
                Step::Transaction(ending, self.steps(4, depth - 1))
            }
            9 if depth > 0 => Step::Query(Literal::Call(self.pattern(tabled)), self.steps(3, depth - 1)),
            10..15 if self.has_mishaps => {
                let mishap = match self.rng.u32(..4) {
                    0 => Mishap::AbolishAll,
                    1 => Mishap::Abolish(self.pattern(other)),
                    _ => Mishap::Throw,
                };
                Step::Disturb(self.pattern(tabled), self.rng.usize(1..8), mishap)
            }
            15..17 => Step::Query(self.negation(tabled, &[]), Vec::new()),
            _ => Step::Query(Literal::Call(self.pattern(tabled)), Vec::new()),
        }
    }
}
