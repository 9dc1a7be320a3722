//! The queries of a program, and the rows of inputs that the driver gives them.
//!
//! Each query is compiled for a mode of its own. Half of its rows are not what the compiler believes them to be.

use super::terms::{Kind, Scope};
use super::{Generator, Signature, apply};
use crate::text::{SUFFIX, optional_clause, optional_clauses};

const ROWS: u32 = 10;

impl Generator {
    /// Adds a query of the last predicate and of each other that nothing calls. A lone query may get a second.
    pub fn queries(&mut self) {
        let (last, others) = self.predicates.split_last().expect("a program has a predicate");
        let mut callees = vec![last.clone()];
        callees.extend(others.iter().filter(|other| !other.is_called).cloned());
        if self.rng.bool() && callees.len() == 1 {
            callees.push(last.clone());
        }
        for (number, callee) in (1..).zip(&callees) {
            self.query(&format!("query{number}{SUFFIX}"), callee);
        }
    }

    fn query(&mut self, name: &str, callee: &Signature) {
        let mut scope = self.scope();
        let (mut given, mut kinds, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &kind) in callee.inputs.iter().chain(&callee.outputs).enumerate() {
            let is_input = position < callee.inputs.len();
            let must_be_given = matches!(kind, Kind::Counter | Kind::List);
            arguments.push(if kind == Kind::Cell {
                scope.input(kind)
            } else if must_be_given || scope.chance(if is_input { 75 } else { 15 }) {
                let variable = scope.fresh(kind);
                given.push(variable.clone());
                kinds.push(kind);
                variable
            } else if !is_input && scope.chance(12) {
                "_".to_owned()
            } else if scope.chance(if is_input { 25 } else { 75 }) {
                scope.fresh(kind)
            } else {
                scope.input(kind)
            });
        }
        let call = scope.suspend_arguments(callee, &mut arguments) + &apply(&callee.name, &arguments);
        let call = match scope.rng.u32(..11) {
            0 => format!("{call}, !"),
            1 => format!("( {call} -> write(then) ; write(else) )"),
            2 => format!("{call}, {}", scope.goal(0, &[])),
            3 => format!("catch(( {call} ), error(_, _), write(error))"),
            _ => call,
        };
        arguments.retain(|argument| !scope.cells.contains(argument));

        // Facts lose their attributes, so a row that wants any names the clause of `waiter` that puts them on.
        let waiter = (!self.features.suspensions.is_empty() && !given.is_empty()).then(|| self.helper("wait"));
        let mut inputs = format!("[{}]", given.join(", "));
        let mut body = Vec::new();
        if let Some(waiter) = &waiter {
            inputs += "-Waiting";
            body.push(format!("{waiter}(Waiting)"));
        }
        body.insert(0, scope.source(&inputs));
        body.push(call);
        let body = scope.with_cells(body).join(", ");
        let mut text = format!("{name}(Answer) :- {body}, Answer = [{}].\n", arguments.join(", "));
        text += &format!("answer({name}, Answer) :- {name}(Answer).\n");
        if let Some(waiter) = &waiter {
            text += &format!(":- dynamic {waiter}/1.\n{waiter}(none).\n");
        }
        for row in 0..if given.is_empty() { 1 } else { ROWS } {
            let is_regular = row < ROWS / 2;
            let data: Vec<String> = kinds.iter().map(|&kind| scope.datum(kind, is_regular)).collect();
            let (waiting, rule) = match &waiter {
                None => (String::new(), String::new()),
                Some(_) if is_regular => ("-none".to_owned(), String::new()),
                Some(waiter) => (format!("-w({row}, U, V)"), format!(".\n{}", self.waiting_rule(waiter, row))),
            };
            // A blob cannot be written out, so it takes the place of a variable.
            let data = data.join(", ");
            let has_blob = self.features.symbols && data.contains('U') && waiter.is_none() && scope.chance(50);
            let rule = if has_blob { format!(" :- {}", scope.blob("U")) } else { rule };
            text += &optional_clause(&format!("row(program{SUFFIX}, {name}, [{data}]{waiting}){rule}"));
        }
        self.text += &optional_clauses(&text);
    }

    /// The clause that makes a goal wait on the variables of one row.
    fn waiting_rule(&mut self, waiter: &str, row: u32) -> String {
        let mut scope = self.scope();
        let [first, second] = [scope.fresh(Kind::Term), scope.fresh(Kind::Term)];
        let suspension = scope.suspension(&first, &[]);
        scope.clause(&format!("{waiter}(w({row}, {first}, {second}))"), vec![suspension])
    }
}

impl Scope {
    /// The goal that fetches a row. What `given/1` binds is believed ground, and nothing is believed of the others.
    fn source(&mut self, inputs: &str) -> String {
        if self.chance(75) {
            format!("given({inputs})")
        } else if self.features.has_unknown_goals() {
            format!("functor(Goal, given, 1), call(Goal), Goal = given({inputs})")
        } else {
            format!("vague({inputs})")
        }
    }
}
