//! Goals that wait for a variable, and show when they are woken.

use super::terms::{Kind, Scope};
use super::{Generator, Signature, apply};
use crate::features::{Suspension, one_of};
use crate::text::optional_goal;

/// For each clause of a predicate, a test of its input that rules out the others.
const TESTS: &[&[&str]] = &[
    &["In < 1", "In >= 1"],
    &["In > 1", "In < 1", "In =:= 1"],
    &["In == 0", "In \\== 0"],
    &["integer(In)", "float(In)", "atom(In)"],
    &["In = 0", "In = 1", "In = 2"],
    &["In > 0, !", "In =< 0"],
];

impl Scope {
    /// A goal that makes another wait on `variable`.
    pub fn suspension(&mut self, variable: &str, callees: &[Signature]) -> String {
        match one_of(&mut self.rng, self.features.suspensions) {
            Suspension::Freeze => {
                let goal = self.woken_goal(callees);
                self.spell("freeze", &[variable, &goal])
            }
            Suspension::When => {
                let condition = match self.rng.u32(..6) {
                    0 => format!("ground({variable})"),
                    1 => format!("?=({variable}, {})", self.term()),
                    2 => format!("( nonvar({variable}){} nonvar({}) )", self.pick(&[",", " ;"]), self.variable()),
                    _ => format!("nonvar({variable})"),
                };
                let goal = self.woken_goal(callees);
                self.spell("when", &[&condition, &goal])
            }
            Suspension::Dif => {
                let other = self.term();
                self.spell("dif", &[variable, &other])
            }
            Suspension::Attribute => {
                let solutions = self.pick(&["0", "1", "1", "2"]);
                format!("( var({variable}) -> {} ; a = a )", self.spell("put_attr", &[variable, "noisy", &solutions]))
            }
        }
    }

    /// A goal with an effect, with no solution or with several. It may look at the other variables, or bind them.
    fn woken_goal(&mut self, callees: &[Signature]) -> String {
        let write = format!("write({})", self.rng.u32(..100));
        let goals = match self.rng.u32(..14) {
            0 => format!("{write}, fail"),
            1 | 2 => format!("{write} ; write(again)"),
            3 => format!("member({}, [1, a])", self.variable()),
            4 => format!("{} = {}", self.variable(), self.constant()),
            5 | 6 => format!("say({})", self.variable()),
            7 => format!("throw(ball({}))", self.variable()),
            8 | 9 => self.branch(0, callees),
            _ => write,
        };
        format!("( {goals} )")
    }

    /// The goals, each with its comma, that put goals to wait on some arguments of a call. The callee's head wakes
    /// those on its inputs, and its results wake those on its outputs.
    pub fn suspend_arguments(&mut self, callee: &Signature, arguments: &mut [String]) -> String {
        let mut goals = String::new();
        if self.features.suspensions.is_empty() {
            return goals;
        }
        for (position, &kind) in callee.inputs.iter().chain(&callee.outputs).enumerate() {
            let percent = if position < callee.inputs.len() { 20 } else { 50 };
            if !matches!(kind, Kind::Term | Kind::Number) || !self.chance(percent) {
                continue;
            }
            if !self.known.iter().any(|(variable, _)| *variable == arguments[position]) {
                arguments[position] = self.fresh(kind);
            }
            goals += &format!("{}, ", optional_goal(&self.suspension(&arguments[position], &[])));
        }
        goals
    }
}

impl Generator {
    /// Clauses that rule each other out by a test of the input, with outputs in their heads. Each head wakes the goals
    /// on the outputs before its test is made, whether or not the test then holds.
    pub fn classifier(&mut self, own: &mut Signature) {
        (own.inputs, own.outputs) = (vec![Kind::Number], vec![Kind::Term; self.rng.usize(1..=2)]);
        for test in one_of(&mut self.rng, TESTS) {
            let mut scope = self.scope();
            let mut head = vec!["In".to_owned()];
            scope.known.push(("In".to_owned(), Kind::Number));
            head.extend(
                own.outputs.iter().map(|&kind| if scope.chance(75) { scope.term() } else { scope.promised(kind) }),
            );
            let mut body = vec![optional_goal(test)];
            if scope.chance(30) {
                body.push(scope.goal(0, &self.callees));
            }
            self.clause(scope, &apply(&own.name, &head), body);
        }
    }
}
