//! Closures, lambda expressions, and the predicates that call them.

use super::terms::{Kind, Scope};
use super::{Generator, Signature, apply};

impl Scope {
    /// A call of `callee` by way of a closure or a lambda expression.
    pub fn higher_order(&mut self, callee: &Signature, arguments: &[String]) -> String {
        let (goal, item) = (apply(&callee.name, arguments), self.private());
        let Some((last, first)) = arguments.split_last().filter(|_| !callee.outputs.is_empty()) else {
            return format!("call({goal})");
        };
        let (closure, list) = (apply(&callee.name, first), self.list(Scope::term));
        let (shared, [a, b]) = (self.variable(), [self.private(), self.private()]);
        let result = self.result(Kind::Term);
        if let Some(meta_predicate) = self.meta_predicate.clone().filter(|_| self.chance(50)) {
            return format!("{meta_predicate}({closure}, {last})");
        }
        match self.rng.u32(..8) {
            0 => format!("call({closure}, {last})"),
            1 if self.features.has_unknown_goals() => format!("{item} = {closure}, call({item}, {last})"),
            1 | 2 => format!("maplist({closure}, [{last}, {result}])"),
            3 => format!("include({closure}, {list}, {result})"),
            4 => format!("maplist([{item}, {a}]>>(call({closure}, {b}), {a} = {item}-{b}), {list}, {result})"),
            5 => format!("maplist({{{shared}}}/[{item}]>>({goal}, {item} = {shared}), {list})"),
            6 => format!("foldl([{item}, {a}, {b}]>>({b} = g({item}, {a}) ; {b} = {shared}, !), {list}, a, {result})"),
            _ => format!("call([{item}]>>call({closure}, {item}), {last})"),
        }
    }
}

impl Generator {
    /// Defines a predicate that gives a closure one more argument, and lets the clauses after it use it.
    pub fn meta_predicate(&mut self, name: String) {
        // Without the declaration, a closure from another module would not be found.
        if self.features.modules || self.rng.bool() {
            self.text += &format!(":- meta_predicate {name}(1, ?).\n");
        }
        let body = self.scope().pick(&[
            "call(Closure, X)",
            "call(Closure, Y), X = Y",
            "call(Closure, X), !",
            "( \\+ call(Closure, _) -> X = none ; call(Closure, X) )",
            "catch(call(Closure, X), error(_, _), X = error)",
            "findall(Y, call(Closure, Y), X)",
            "maplist(Closure, [X])",
        ]);
        self.text += &format!("{name}(Closure, X) :- {body}.\n");
        self.meta_predicate = Some(name);
    }
}
