//! A program as Prolog text. Each query prints a line such as `= true[1,f(a)] undefined[1,1]`.

use super::program::{Argument, Atom, Datalog, Ending, Kind, Literal, Mishap, Refresh, Rule, Step, VALUES};
use crate::features::Features;
use crate::text::{Program, SUFFIX};

/// What starts the line of a query.
pub const ANSWERS: &str = "=";

pub fn text(program: &Datalog) -> Program {
    let mut writer = Writer { program, text: include_str!("script.pl").to_owned(), steps: 0, mishaps: String::new() };
    (0..program.predicates.len()).for_each(|predicate| writer.predicate(predicate));
    let script = writer.steps(&program.script);
    let text = format!("{}{}script{SUFFIX} :- {script}.\n", writer.text, writer.mishaps);
    // The first file is a plain one, for which the driver adds nothing.
    Program { features: Features::of(0), text }
}

fn argument(argument: Argument, position: Option<usize>) -> String {
    let unnamed = position.map_or("_".to_owned(), |position| format!("A{position}"));
    match argument {
        Argument::Value(value) => VALUES[value].to_owned(),
        Argument::Variable(variable) => format!("X{variable}"),
        Argument::Anything => unnamed,
        Argument::Partial => format!("f({unnamed})"),
    }
}

fn goal(predicate: usize, arguments: &[String]) -> String {
    match arguments {
        [] => format!("p{predicate}{SUFFIX}"),
        _ => format!("p{predicate}{SUFFIX}({})", arguments.join(", ")),
    }
}

fn atom(atom: &Atom) -> String {
    goal(atom.predicate, &Vec::from_iter(atom.arguments.iter().map(|&it| argument(it, None))))
}

fn conjunction(goals: &[String]) -> String {
    if goals.is_empty() { "true".to_owned() } else { goals.join(", ") }
}

struct Writer<'a> {
    program: &'a Datalog,
    text: String,
    /// The clauses of `mishap/1`.
    mishaps: String,
    /// How many steps have been written.
    steps: usize,
}

impl Writer<'_> {
    fn predicate(&mut self, index: usize) {
        let predicate = self.program.predicates[index];
        let (name, mut options) = (goal(index, &[]), Vec::new());
        if predicate.is_incremental {
            options.push("incremental");
        }
        match predicate.kind {
            Kind::Facts if predicate.is_incremental && predicate.is_abstract => options.push("abstract(0)"),
            Kind::Subsumptive => options.push("subsumptive"),
            _ => {}
        }
        let options = if options.is_empty() { String::new() } else { format!(" as ({})", options.join(", ")) };
        self.text += &match predicate.kind {
            Kind::Facts => format!(":- dynamic {name}/{}{options}.\n", predicate.arity),
            Kind::Min => format!(":- table {name}(_, min){options}.\n"),
            Kind::Max => format!(":- table {name}(_, max){options}.\n"),
            Kind::Variant | Kind::Subsumptive => format!(":- table {name}/{}{options}.\n", predicate.arity),
            Kind::Untabled => String::new(),
        };
        for fact in self.program.facts.iter().filter(|fact| fact.predicate == index) {
            self.text += &format!("{}.\n", atom(fact));
        }
        let rules: Vec<&Rule> = self.program.rules.iter().filter(|rule| rule.head.predicate == index).collect();
        if rules.is_empty() && predicate.kind != Kind::Facts {
            self.text += &format!("{} :- fail.\n", self.most_general(index));
        }
        for Rule { head, body } in rules {
            let body = Vec::from_iter(body.iter().map(|literal| self.literal(literal)));
            self.text += &format!("{} :- {}.\n", atom(head), conjunction(&body));
        }
    }

    fn most_general(&self, predicate: usize) -> String {
        goal(predicate, &vec!["_".to_owned(); self.program.predicates[predicate].arity])
    }

    fn literal(&self, literal: &Literal) -> String {
        match literal {
            Literal::Call(called) => atom(called),
            Literal::Retried(called) => format!("catch({0}, mishap, {0})", atom(called)),
            Literal::Not(negated) => match self.program.predicates[negated.predicate].kind {
                Kind::Facts => format!("\\+ {}", atom(negated)),
                kind if kind == Kind::Untabled || negated.arguments.contains(&Argument::Anything) => {
                    format!("not_exists({})", atom(negated))
                }
                _ => format!("tnot({})", atom(negated)),
            },
            Literal::Undefined => "undefined".to_owned(),
            Literal::Tick => format!("tick{SUFFIX}"),
        }
    }

    /// A goal that changes the facts, followed by those that abolish the tables which do not follow changes.
    fn change(&self, change: String) -> String {
        let predicates = self.program.predicates.iter().enumerate();
        let plain = predicates.filter(|(_, predicate)| !predicate.is_incremental && predicate.kind != Kind::Facts);
        let mut goals = Vec::from_iter(plain.map(|(index, _)| self.most_general(index)));
        if goals.is_empty() {
            return change;
        }
        goals.push("tabled_call(_)".to_owned());
        match self.program.refresh {
            Refresh::Together => change + ", abolish_nonincremental_tables",
            Refresh::OneByOne => goals.iter().fold(change, |text, it| format!("{text}, abolish_table_subgoals({it})")),
        }
    }

    /// Defines a predicate for each step, and returns their calls.
    fn steps(&mut self, steps: &[Step]) -> String {
        conjunction(&Vec::from_iter(steps.iter().map(|step| {
            self.steps += 1;
            let name = format!("step{}{SUFFIX}", self.steps);
            let body = self.step(step, &name);
            self.text += &format!("{name} :- {body}.\n");
            name
        })))
    }

    fn step(&mut self, step: &Step, name: &str) -> String {
        match step {
            Step::Query(query, inner) => {
                let (shown, mut goals) = match query {
                    Literal::Call(Atom { predicate, arguments }) => {
                        let named = Vec::from_iter(arguments.iter().zip(0..).map(|(&it, at)| argument(it, Some(at))));
                        (named.join(", "), format!("call_delays({}, C)", goal(*predicate, &named)))
                    }
                    _ => (String::new(), format!("call_delays({}, C)", self.literal(query))),
                };
                if !inner.is_empty() {
                    goals += &format!(", ( flag({name}, 0, 1) -> {} ; true )", self.steps(inner));
                }
                format!("findall(C-[{shown}], ({goals}), Answers), show{SUFFIX}(Answers)")
            }
            Step::Disturb(called, ticks, mishap) => {
                let action = match mishap {
                    Mishap::Throw => "throw(mishap)".to_owned(),
                    Mishap::AbolishAll => "abolish_all_tables".to_owned(),
                    Mishap::Abolish(tables) => format!("abolish_table_subgoals({})", atom(tables)),
                };
                self.mishaps += &format!("mishap{SUFFIX}({name}) :- {action}.\n");
                let call = format!("catch(\\+ ( {}, fail ), mishap, true)", atom(called));
                format!("nb_setval(mishap, {name}), flag(ticks, _, {ticks}), {call}, flag(ticks, _, 0)")
            }
            Step::Assert(fact) => self.change(format!("assertz({})", atom(fact))),
            Step::Retract(fact) => self.change(format!("ignore(retract({}))", atom(fact))),
            Step::RetractAll(facts) => self.change(format!("retractall({})", atom(facts))),
            Step::Abolish(tables) => format!("abolish_table_subgoals({})", atom(tables)),
            Step::Transaction(ending, inner) => {
                let inner = self.steps(inner);
                match ending {
                    Ending::Commit => format!("transaction(({inner}))"),
                    Ending::Failure => self.change(format!("\\+ transaction(({inner}, fail))")),
                    Ending::Snapshot => self.change(format!("snapshot(({inner}))")),
                }
            }
        }
    }
}
