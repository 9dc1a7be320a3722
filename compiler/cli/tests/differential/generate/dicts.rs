//! Dicts: their literals, functional notation and built-ins.

use super::terms::{Kind, Scope};
use super::{Generator, Signature, apply};
use crate::text::optional_goal;

/// The keys of a dict. There are so few sets that two dicts often unify.
const KEYS: &[&[&str]] = &[&["a"], &["a", "b"], &["a", "b"], &["b", "a"], &["b", "1", "a"], &["b"], &[]];

impl Scope {
    /// A dict that is written out.
    pub fn dict_of(&mut self, mut value: impl FnMut(&mut Scope) -> String) -> String {
        let (tag, keys) = (self.pick(&["t", "t", "t", "u", "_"]), KEYS[self.rng.usize(..KEYS.len())]);
        let entries: Vec<String> = keys.iter().map(|key| format!("{key}: {}", value(self))).collect();
        format!("{tag}{{{}}}", entries.join(", "))
    }

    /// A variable that is meant for a dict, or a dict that is written out.
    pub fn dict(&mut self) -> String {
        let known = self.known_of(|kind| kind == Kind::Dict).filter(|_| self.chance(75));
        known.unwrap_or_else(|| self.dict_of(Scope::term))
    }

    /// Mostly a key that dicts have. None has `c`.
    fn key(&mut self) -> String {
        self.pick(&["a", "a", "a", "b", "b", "c"])
    }

    /// A goal that looks into a dict or makes a changed copy. It may be given any other term instead.
    pub fn dict_goal(&mut self) -> String {
        let dict = if self.chance(12) { self.variable() } else { self.dict() };
        if !dict.contains('{') {
            return self.use_of_dict(&dict);
        }
        let variable = self.fresh(Kind::Dict);
        format!("{variable} = {dict}, {}", self.use_of_dict(&variable))
    }

    fn use_of_dict(&mut self, dict: &str) -> String {
        let (key, term, other, unknown) = (self.key(), self.term(), self.dict(), self.variable());
        let form = self.rng.u32(..20);
        let result = self.result(match form {
            0 => Kind::Number,
            1..7 => Kind::Dict,
            _ => Kind::Term,
        });
        match form {
            0 => format!("{result} is {dict}.{key} + {}", self.number()),
            1 | 2 => format!("{result} = {dict}.put({key}, {term})"),
            3 => format!("{result} = {dict}.put({other})"),
            4 => format!("put_dict({key}, {dict}, {term}, {result})"),
            5 => format!("del_dict({key}, {dict}, _, {result})"),
            6 => format!("{result} = {other}, {result} {} {dict}", self.pick(&[":<", ">:<"])),
            7 | 8 => format!("get_dict({key}, {dict}, {result})"),
            9 => format!("( get_dict({}, {dict}, {result}) -> write(has) ; write(lacks) )", self.pick(&["1", &key])),
            10 => format!("get_dict({unknown}, {dict}, {result})"),
            11 => format!("get_dict({}, {dict}, {result})", self.fresh(Kind::Term)),
            12 => format!("{result} = {dict}.get({})", self.pick(&[&key, &unknown, "a/b"])),
            13 => format!("{result} = {dict}.get({key}, {term})"),
            14 => format!("dict_pairs({dict}, _, {result})"),
            // The key might be a call of a function.
            15 if self.features.has_unknown_goals() => format!("{result} = {dict}.{}", self.fresh(Kind::Term)),
            16 => format!("{result} = {dict}.put(c, {term}).{key}"),
            _ => format!("{result} = {dict}.{key}"),
        }
    }
}

impl Generator {
    /// Clauses that take a dict apart, by a literal or by functional notation in the head, and in the body.
    pub fn dict_reader(&mut self, own: &mut Signature) {
        (own.inputs, own.outputs) = (vec![Kind::Dict], vec![Kind::Term]);
        for _ in 0..self.rng.u32(1..=3) {
            let mut scope = self.scope();
            let dict = scope.pattern(Kind::Dict);
            let is_read = !dict.contains('{') && scope.chance(30);
            let output = if is_read { format!("{dict}.{}", scope.key()) } else { scope.promised(Kind::Term) };
            let mut body = vec![optional_goal(&scope.dict_goal())];
            body.extend(scope.chance(40).then(|| scope.goal(0, &self.callees)));
            self.clause(scope, &apply(&own.name, &[dict, output]), body);
        }
    }
}
