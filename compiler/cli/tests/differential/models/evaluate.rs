//! What a script must print, by the plainest method: the well-founded model is computed anew after each change, bottom
//! up, as the alternating fixpoint (Van Gelder).

use std::collections::BTreeSet;

use super::program::{Argument, Atom, Datalog, Ending, Kind, Literal, Rule, Step, VALUES, VARIABLES};

/// A predicate and the values of its arguments.
type Fact = (usize, Vec<usize>);
type Facts = BTreeSet<Fact>;
type Bindings = [Option<usize>; VARIABLES];

const UNBOUND: Bindings = [None; VARIABLES];

/// The bindings with which an atom is a fact.
fn matching(atom: &Atom, (predicate, values): &Fact, mut bindings: Bindings) -> Option<Bindings> {
    let fits = |(&argument, &value): (&Argument, &usize)| match argument {
        Argument::Value(wanted) => wanted == value,
        Argument::Variable(variable) => *bindings[variable].get_or_insert(value) == value,
        Argument::Anything => true,
        Argument::Partial => VALUES[value].starts_with("f("),
    };
    (atom.predicate == *predicate && atom.arguments.iter().zip(values).all(fits)).then_some(bindings)
}

fn instances<'a>(atom: &'a Atom, facts: &'a Facts, bindings: Bindings) -> impl Iterator<Item = (&'a Fact, Bindings)> {
    let own = facts.range((atom.predicate, Vec::new())..(atom.predicate + 1, Vec::new()));
    own.filter_map(move |fact| Some((fact, matching(atom, fact, bindings)?)))
}

fn ground(atom: &Atom, bindings: Bindings) -> Fact {
    let value = |&argument: &Argument| match argument {
        Argument::Value(value) => Some(value),
        Argument::Variable(variable) => bindings[variable],
        Argument::Anything | Argument::Partial => None,
    };
    (atom.predicate, atom.arguments.iter().map(value).collect::<Option<_>>().expect("rules are range-restricted"))
}

/// All that rules derive from some facts, if a negation holds when `assumed` has no instance of its atom.
fn least_model(rules: &[&Rule], mut facts: Facts, assumed: &Facts, undefined_holds: bool) -> Facts {
    loop {
        let count = facts.len();
        for rule in rules {
            let mut solutions = BTreeSet::from([UNBOUND]);
            for literal in &rule.body {
                match literal {
                    Literal::Call(atom) | Literal::Retried(atom) => {
                        let extended = solutions.iter().flat_map(|&bindings| instances(atom, &facts, bindings));
                        solutions = extended.map(|(_, bindings)| bindings).collect();
                    }
                    Literal::Not(atom) => solutions.retain(|&it| instances(atom, assumed, it).next().is_none()),
                    Literal::Undefined => solutions.retain(|_| undefined_holds),
                    Literal::Tick => {}
                }
            }
            facts.extend(solutions.into_iter().map(|bindings| ground(&rule.head, bindings)));
        }
        if facts.len() == count {
            return facts;
        }
    }
}

struct Model {
    certain: Facts,
    /// The facts that are true or undefined.
    possible: Facts,
}

impl Model {
    fn of(program: &Datalog, given: Facts) -> Model {
        let kind = |predicate: usize| program.predicates[predicate].kind;
        let (moded, rules): (Vec<&Rule>, _) =
            program.rules.iter().partition(|rule| matches!(kind(rule.head.predicate), Kind::Min | Kind::Max));
        let all = least_model(&moded, given.clone(), &given, false);
        let is_bettered = |(predicate, values): &Fact| {
            let mut rivals = all.iter().filter(|rival| rival.0 == *predicate && rival.1.first() == values.first());
            match kind(*predicate) {
                Kind::Min => rivals.any(|(_, rival)| rival < values),
                Kind::Max => rivals.any(|(_, rival)| rival > values),
                Kind::Facts | Kind::Variant | Kind::Subsumptive | Kind::Untabled => false,
            }
        };
        let base: Facts = all.iter().filter(|fact| !is_bettered(fact)).cloned().collect();
        let mut certain = base.clone();
        loop {
            let possible = least_model(&rules, base.clone(), &certain, true);
            let more = least_model(&rules, base.clone(), &possible, false);
            if more == certain {
                return Model { certain, possible };
            }
            certain = more;
        }
    }

    /// The answers of a query, as the script prints them.
    fn answers(&self, query: &Literal) -> Vec<String> {
        let shown = |is_true, values: &[usize]| {
            let values = Vec::from_iter(values.iter().map(|&value| VALUES[value]));
            format!("{}[{}]", if is_true { "true" } else { "undefined" }, values.join(","))
        };
        match query {
            Literal::Call(atom) | Literal::Retried(atom) => {
                let found = instances(atom, &self.possible, UNBOUND);
                found.map(|(fact, _)| shown(self.certain.contains(fact), &fact.1)).collect()
            }
            Literal::Not(atom) => {
                match [&self.certain, &self.possible].map(|it| instances(atom, it, UNBOUND).count()) {
                    [0, possible] => vec![shown(possible == 0, &[])],
                    _ => Vec::new(),
                }
            }
            Literal::Undefined => vec![shown(false, &[])],
            Literal::Tick => vec![shown(true, &[])],
        }
    }
}

struct Run<'a> {
    program: &'a Datalog,
    /// There may be several copies of one.
    facts: Vec<Fact>,
    model: Option<Model>,
    printed: Vec<Vec<String>>,
}

impl Run<'_> {
    fn facts_to_change(&mut self) -> &mut Vec<Fact> {
        self.model = None;
        &mut self.facts
    }

    fn step(&mut self, step: &Step) {
        match step {
            Step::Query(query, inner) => {
                let model =
                    self.model.get_or_insert_with(|| Model::of(self.program, self.facts.iter().cloned().collect()));
                let answers = model.answers(query);
                if !answers.is_empty() {
                    inner.iter().for_each(|step| self.step(step));
                }
                self.printed.push(answers);
            }
            Step::Assert(atom) => self.facts_to_change().push(ground(atom, UNBOUND)),
            Step::Retract(atom) => {
                if let Some(at) = self.facts.iter().position(|fact| matching(atom, fact, UNBOUND).is_some()) {
                    self.facts_to_change().remove(at);
                }
            }
            Step::RetractAll(atom) => self.facts_to_change().retain(|fact| matching(atom, fact, UNBOUND).is_none()),
            Step::Transaction(ending, inner) => {
                let before = self.facts.clone();
                inner.iter().for_each(|step| self.step(step));
                if *ending != Ending::Commit {
                    *self.facts_to_change() = before;
                }
            }
            Step::Disturb(..) | Step::Abolish(_) => {}
        }
    }
}

/// The answers of each query, in the order in which the queries end.
pub fn answers(program: &Datalog) -> Vec<Vec<String>> {
    let facts = program.facts.iter().map(|fact| ground(fact, UNBOUND)).collect();
    let mut run = Run { program, facts, model: None, printed: Vec::new() };
    program.script.iter().for_each(|step| run.step(step));
    run.printed
}
