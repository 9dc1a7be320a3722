//! The common shapes of predicate, each aimed at something that the compiler assumes.

use super::goals::Test;
use super::terms::{Kind, Scope};
use super::{Generator, Signature, apply};
use crate::features::one_of;
use crate::text::{SUFFIX, optional_clause, optional_goal};

impl Generator {
    pub fn head_outputs(scope: &mut Scope, own: &Signature) -> Vec<String> {
        let output = |&kind: &Kind| match scope.rng.u32(..10) {
            0..5 => scope.promised(kind),
            5 if kind == Kind::Term => format!("f({})", scope.promised(kind)),
            _ => scope.input(kind),
        };
        own.outputs.iter().map(output).collect()
    }

    pub fn plain(&mut self, own: &Signature) {
        let clauses = if self.rng.u32(..10) == 0 { 7 } else { self.rng.u32(1..=3) };
        for _ in 0..clauses {
            let (mut scope, mut body) = (self.scope(), Vec::new());
            let mut head: Vec<String> = own.inputs.iter().map(|&kind| scope.pattern(kind)).collect();
            head.extend(Generator::head_outputs(&mut scope, own));
            if clauses < 7 && scope.chance(85) {
                body.push(scope.conjunction(3, if clauses == 1 { 2 } else { 1 }, &self.callees));
            } else if scope.chance(60) {
                body.push("!".to_owned());
            }
            self.clause(scope, &apply(&own.name, &head), body);
        }
    }

    /// Clauses that are told apart by their first arguments, of which there are so few that some come again.
    pub fn keyed(&mut self, own: &mut Signature) {
        own.inputs[0] = Kind::Term;
        let mut keys = ["a", "b", "[]", "1", "f(_)", "f(a)", "[_|_]", "_"];
        if self.features.symbols && self.rng.bool() {
            keys = ["[]", "[]", "'[]'", "'[]'", "f", "f()", "'[|]'(_, _)", "_"];
        } else if self.features.rationals && self.rng.bool() {
            keys = ["1r2", "1r2", "3r2", "-1r2", "1", "0.5", "a", "_"];
        }
        self.rng.shuffle(&mut keys);
        for _ in 0..self.rng.u32(3..=5) {
            let mut scope = self.scope();
            let mut head = vec![scope.pick(&keys[..3])];
            head.extend(own.inputs[1..].iter().map(|&kind| scope.pattern(kind)));
            head.extend(Generator::head_outputs(&mut scope, own));
            let body = Vec::from_iter(scope.chance(30).then(|| scope.goal(0, &self.callees)));
            self.clause(scope, &apply(&own.name, &head), body);
        }
    }

    /// Clauses that test the same arguments in ways that may rule each other out.
    pub fn guarded(&mut self, own: &mut Signature) {
        let test = one_of(&mut self.rng, &Test::ALL);
        let kind = if matches!(test, Test::Comparison | Test::Bound) { Kind::Number } else { Kind::Term };
        own.inputs = vec![kind; 2];
        for _ in 0..self.rng.u32(2..=3) {
            let mut scope = self.scope();
            let [left, right] = [scope.fresh(kind), scope.fresh(kind)];
            let mut head = vec![left.clone(), right.clone()];
            if scope.chance(15) {
                head[scope.rng.usize(..2)] = scope.input(kind);
            }
            head.extend(Generator::head_outputs(&mut scope, own));
            let mut body = Vec::from_iter(scope.chance(15).then(|| scope.goal(0, &[])));
            body.push(optional_goal(&scope.test(test, &left, &right)));
            body.extend(scope.chance(50).then(|| scope.goal(1, &self.callees)));
            self.clause(scope, &apply(&own.name, &head), body);
        }
    }

    /// Recursion over a list or a counter, with holes in the outputs.
    pub fn recursive(&mut self, own: &mut Signature) {
        let on_list = self.rng.u32(..3) > 0;
        own.inputs[0] = if on_list { Kind::List } else { Kind::Counter };
        let element = if own.inputs.last() == Some(&Kind::Number) { Kind::Number } else { Kind::Term };
        let clauses = self.rng.u32(2..=3);
        let base = self.rng.u32(..clauses);
        for index in 0..clauses {
            let (mut scope, mut body) = (self.scope(), Vec::new());
            let rest = scope.private();
            let mut head = vec![match (index == base, on_list) {
                (true, true) => "[]".to_owned(),
                (true, false) => "0".to_owned(),
                (false, true) => format!("[{}|{rest}]", scope.pattern(element)),
                (false, false) => {
                    let counter = scope.fresh(Kind::Counter);
                    body.push(format!("{counter} > 0, {rest} is {counter} - 1"));
                    counter
                }
            }];
            head.extend(own.inputs[1..].iter().map(|&kind| scope.fresh(kind)));
            if index == base {
                head.extend(own.outputs.iter().map(|&kind| scope.input(kind)));
                body.extend(scope.chance(30).then(|| scope.goal(0, &[])));
                self.clause(scope, &apply(&own.name, &head), body);
                continue;
            }
            let mut holes: Vec<String> = own.outputs.iter().map(|_| scope.private()).collect();
            for (hole, &kind) in holes.iter().zip(&own.outputs) {
                head.push(match scope.rng.u32(..10) {
                    0..3 => hole.clone(),
                    3..6 => format!("[{}|{hole}]", scope.term()),
                    6 => format!("g({hole}, {})", holes[0]),
                    _ => scope.promised(kind),
                });
            }
            body.extend(scope.chance(60).then(|| scope.goal(1, &self.callees)));
            if let Some(hole) = holes.first().filter(|_| !scope.wanted.is_empty() && scope.chance(60)) {
                let ((output, _), test) = (scope.wanted.remove(0), scope.goal(0, &[]));
                body.push(format!("( {test} -> {output} = [{}|{hole}] ; {output} = {hole} )", scope.term()));
            }
            let mut arguments = vec![rest];
            arguments.extend(own.inputs[1..].iter().map(|&kind| scope.input(kind)));
            if scope.chance(20) {
                holes.reverse();
            }
            body.push(optional_goal(&apply(&own.name, &[arguments, holes.clone()].concat())));
            scope.known.extend(holes.into_iter().zip(own.outputs.iter().copied()));
            body.extend(scope.chance(20).then(|| scope.goal(0, &[])));
            self.clause(scope, &apply(&own.name, &head), body);
        }
    }

    /// Nothing but arithmetic, which may become a kernel.
    pub fn numeric(&mut self, own: &mut Signature) {
        (own.inputs, own.outputs) = (vec![Kind::Counter, Kind::Number], vec![Kind::Number]);
        let (name, mut scope) = (&own.name, self.scope());
        let (is, above) = if self.features.constraints && scope.chance(60) { ("#=", "#>") } else { ("is", ">") };
        scope.known = vec![("X".to_owned(), Kind::Number)];
        let formula = |scope: &mut Scope, depth| match is {
            "is" => scope.formula(depth),
            _ => format!("{} {} {}", scope.operand(), scope.pick(&["+", "-", "*"]), scope.operand()),
        };
        let base = format!("R {is} {}", formula(&mut scope, 1));
        scope.known.push(("N".to_owned(), Kind::Number));
        let step = format!("Y {is} {}", formula(&mut scope, 2));
        let (operand, operator) = (formula(&mut scope, 1), scope.pick(&["+", "*", "*", "-"]));
        let recursion = match scope.rng.u32(..6) {
            0 => format!("{name}(K, Y, R)"),
            1 => format!("{name}(K, Y, S), R {is} ({operand}) {operator} S"),
            2 => format!("{name}(K, Y, S), R {is} S {operator} ({operand})"),
            3 => format!("{name}(K, Y, S), {name}(K, X, T), R {is} S {operator} T"),
            4 if is == "#=" => format!("R #= N {operator} S, {name}(K, Y, S)"),
            _ => {
                let test = scope.test(Test::Bound, "Y", "N");
                format!(
                    "( {test} -> {name}(K, Y, S), R {is} S + N ; {name}(K, X, T), R {is} ({operand}) {operator} T )"
                )
            }
        };
        let recursion = format!("K {is} N - 1, {step}, {recursion}");
        self.text += &match scope.rng.u32(..3) {
            0 => format!("{name}(0, X, R) :- {base}.\n{name}(N, X, R) :- N {above} 0, {recursion}.\n"),
            1 => format!("{name}(N, X, R) :- N =< 0, !, {base}.\n{name}(N, X, R) :- {recursion}.\n"),
            _ => format!("{name}(N, X, R) :- ( N > 0 -> {recursion} ; {base} ).\n"),
        };
    }

    /// One long chain of `is/2`.
    pub fn chained(&mut self, own: &mut Signature) {
        (own.inputs, own.outputs) = (vec![Kind::Number; 2], vec![Kind::Number]);
        let mut scope = self.scope();
        let head = [scope.fresh(Kind::Number), scope.fresh(Kind::Number), scope.promised(Kind::Number)];
        let body = vec![optional_goal(&scope.chain())];
        self.clause(scope, &apply(&own.name, &head), body);
    }

    /// A nonterminal, and a predicate that gives it to `phrase/3`.
    pub fn grammar(&mut self, own: &mut Signature) {
        let rule = format!("rule{}{SUFFIX}", self.number());
        for _ in 0..self.rng.u32(1..=3) {
            let mut scope = self.scope();
            let head = scope.pattern(Kind::Term);
            let mut item = || match scope.rng.u32(..8) {
                0..3 => format!("[{}]", scope.pattern(Kind::Term)),
                3 => scope.pick(&["!", "[]", "\\+ [a]"]),
                4 => format!("( [{}] {} [] )", scope.term(), scope.pick(&[";", "-> [_] ;"])),
                _ => format!("{{ {} }}", scope.goal(0, &self.callees)),
            };
            let items = format!("{}, {}", item(), item());
            let prelude: String = scope.prelude.iter().map(|(goal, _)| format!("{{ {goal} }}, ")).collect();
            self.text += &optional_clause(&format!("{rule}({head}) --> {prelude}{items}"));
        }
        let body = self.scope().pick(&["@(X)", "( @(X), @(_) )", "( @(X), ! ; [X] )"]).replace('@', &rule);
        self.text += &format!("{}(List, X, Rest) :- phrase({body}, List, Rest).\n", own.name);
        (own.inputs, own.outputs) = (vec![Kind::List], vec![Kind::Term; 2]);
    }

    /// One call of `callee` and little else, so that a long chain of these does no more work than its last link.
    pub fn relay(&mut self, own: &mut Signature, callee: &Signature) {
        let mut scope = self.scope();
        own.inputs.clone_from(&callee.inputs);
        let inputs: Vec<String> = own.inputs.iter().map(|&kind| scope.fresh(kind)).collect();
        let outputs: Vec<String> = own.outputs.iter().map(|&kind| scope.promised(kind)).collect();
        let mut arguments = scope.arguments(callee);
        for (argument, input) in arguments.iter_mut().zip(&inputs) {
            if scope.chance(75) {
                argument.clone_from(input);
            }
        }
        let call = optional_goal(&apply(&callee.name, &arguments));
        let body = match scope.rng.u32(..6) {
            0 => format!("{call}, !"),
            1 => format!("( {call} -> a = a ; write(no) )"),
            2 => format!("catch({call}, error(_, _), write(error))"),
            _ => call,
        };
        self.clause(scope, &apply(&own.name, &[inputs, outputs].concat()), vec![body]);
    }
}
