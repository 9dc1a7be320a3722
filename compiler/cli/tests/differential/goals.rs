//! Random goals. None shows the order of unbound variables, an error's context, or an idle choice point.

use crate::terms::{Kind, Scope};
use crate::text::optional_goal;

const COMPARISONS: &[&str] = &["<", ">", "=<", ">=", "=:=", "=\\="];
const ORDERS: &[&str] = &["@<", "@>", "@=<", "@>="];
const TYPES: &[&str] =
    &["var", "var", "nonvar", "atom", "integer", "float", "number", "atomic", "compound", "callable", "ground"];

/// A predicate that later ones may call.
#[derive(Clone)]
pub struct Signature {
    pub name: String,
    pub inputs: Vec<Kind>,
    pub outputs: Vec<Kind>,
}

pub fn apply(name: &str, arguments: &[String]) -> String {
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) }
}

/// What the tests of a predicate's clauses have in common, so that they may rule each other out.
#[derive(Clone, Copy)]
pub enum Family {
    Comparison,
    Bound,
    Type,
    Identity,
    Order,
}

impl Family {
    pub const ALL: [Family; 5] = [Family::Comparison, Family::Bound, Family::Type, Family::Identity, Family::Order];
}

impl Scope {
    pub fn test(&mut self, family: Family, left: &str, right: &str) -> String {
        let (left, right) = if self.chance(20) { (right, left) } else { (left, right) };
        match family {
            Family::Comparison if self.features.constraints && self.chance(50) => {
                format!("{left} {} {right}", self.pick(&["#<", "#>", "#=<", "#>=", "#=", "#\\="]))
            }
            Family::Comparison => format!("{left} {} {right}", self.pick(COMPARISONS)),
            Family::Bound if self.chance(20) => format!("{left} {} {}", self.pick(&["=", "==", "\\="]), self.number()),
            Family::Bound => format!("{left} {} {}", self.pick(COMPARISONS), self.number()),
            Family::Type if self.chance(20) => format!("{left} = {}", self.pattern(Kind::Term)),
            Family::Type => format!("{}({left})", self.pick(TYPES)),
            Family::Identity => format!("{left} {} {right}", self.pick(&["=", "\\=", "==", "\\=="])),
            Family::Order if self.chance(50) => format!("{left} {} 1", self.pick(ORDERS)),
            Family::Order => format!("atomic({left}), {left} {} {right}", self.pick(ORDERS)),
        }
    }

    fn any_test(&mut self) -> String {
        let family = Family::ALL[self.rng.usize(..Family::ALL.len())];
        let (left, right) = match family {
            Family::Comparison | Family::Bound => (self.formula(1), self.operand()),
            Family::Type | Family::Identity | Family::Order => (self.variable(), self.term()),
        };
        self.test(family, &left, &right)
    }

    /// Up to `most` goals, with control constructs `depth` deep.
    pub fn conjunction(&mut self, most: u32, depth: u32, callees: &[Signature]) -> String {
        let goals: Vec<String> = (0..self.rng.u32(1..=most)).map(|_| self.goal(depth, callees)).collect();
        goals.join(", ")
    }

    pub fn goal(&mut self, depth: u32, callees: &[Signature]) -> String {
        optional_goal(&match self.rng.u32(..100) {
            0..27 if depth > 0 => self.control(depth - 1, callees),
            22..50 if !callees.is_empty() => self.call(callees),
            50..57 => self.any_test(),
            57..62 => "!".to_owned(),
            62..69 => self.built_in(),
            69..76 => self.effect(),
            76..86 => self.feature(),
            86..91 => self.generator(),
            _ if self.chance(30) => self.assignment(Kind::Number),
            _ => self.assignment(Kind::Term),
        })
    }

    pub fn assignment(&mut self, kind: Kind) -> String {
        if kind == Kind::Number {
            let value = self.formula(2);
            return format!("{} is {value}", self.result(kind));
        }
        let (value, result) = (self.term(), self.result(kind));
        if self.chance(80) { format!("{result} = {value}") } else { format!("{value} = {result}") }
    }

    pub fn call(&mut self, callees: &[Signature]) -> String {
        let callee = &callees[self.rng.usize(..callees.len())];
        let mut arguments: Vec<String> = callee.inputs.iter().map(|&kind| self.input(kind)).collect();
        arguments.extend(callee.outputs.iter().map(|&kind| self.result(kind)));
        if self.features.closures && self.chance(60) {
            return self.higher_order(callee, &arguments);
        }
        apply(&callee.name, &arguments)
    }

    fn higher_order(&mut self, callee: &Signature, arguments: &[String]) -> String {
        let (goal, item) = (apply(&callee.name, arguments), self.private());
        let Some((last, first)) = arguments.split_last().filter(|_| !callee.outputs.is_empty()) else {
            return format!("call({goal})");
        };
        let (closure, list) = (apply(&callee.name, first), self.list(Scope::term));
        let (shared, [a, b]) = (self.variable(), [self.private(), self.private()]);
        let result = self.result(Kind::Term);
        match self.rng.u32(..8) {
            0 => format!("call({closure}, {last})"),
            1 => format!("{item} = {closure}, call({item}, {last})"),
            2 => format!("maplist({closure}, [{last}, {result}])"),
            3 => format!("include({closure}, {list}, {result})"),
            4 => format!("maplist([{item}, {a}]>>(call({closure}, {b}), {a} = {item}-{b}), {list}, {result})"),
            5 => format!("maplist({{{shared}}}/[{item}]>>({goal}, {item} = {shared}), {list})"),
            6 => format!("foldl([{item}, {a}, {b}]>>({b} = g({item}, {a}) ; {b} = {shared}, !), {list}, a, {result})"),
            _ => format!("call([{item}]>>call({closure}, {item}), {last})"),
        }
    }

    /// A branch, after which the other branches may bind the same variables.
    fn branch(&mut self, depth: u32, callees: &[Signature]) -> String {
        let (known, wanted) = (self.known.clone(), self.wanted.clone());
        let goals = self.conjunction(2, depth, callees);
        if self.chance(70) {
            let new = std::mem::replace(&mut self.known, known);
            self.wanted = wanted;
            let is_new = |variable: &&(String, Kind)| !self.known.contains(variable) && !self.wanted.contains(variable);
            let new: Vec<_> = new.iter().filter(is_new).cloned().collect();
            self.wanted.extend(new);
        }
        goals
    }

    fn condition(&mut self, depth: u32, callees: &[Signature]) -> String {
        match self.rng.u32(..3) {
            0 => optional_goal(&self.any_test()),
            1 => format!("{}, {}", self.goal(depth, callees), optional_goal(&self.any_test())),
            _ => self.conjunction(2, depth, callees),
        }
    }

    fn control(&mut self, depth: u32, callees: &[Signature]) -> String {
        let condition = self.condition(depth, callees);
        let form = self.rng.u32(..24);
        let mut branch = || self.branch(depth, callees);
        match form {
            0..6 => format!("( {condition} -> {} ; {} )", branch(), branch()),
            6..10 => format!("( {condition}, {} ; {} )", branch(), branch()),
            10 => format!("( {} ; {condition} ; {} )", branch(), branch()),
            11 => format!("( {condition} -> {} )", branch()),
            12 | 13 => format!("( {condition} *-> {} ; {} )", branch(), branch()),
            14 => format!("forall(( {condition} ), ( {} ))", branch()),
            15 => format!("catch(( {condition} ), error(_, _), ( {} ))", branch()),
            16 => {
                let ball = self.term();
                let (caught, recovery) = (self.pattern(Kind::Term), self.branch(depth, callees));
                format!("catch(( {condition}, throw(ball({ball})) ; a = a ), ball({caught}), ( {recovery} ))")
            }
            17 | 18 => format!("findall({}, ( {condition} ), {})", self.term(), self.result(Kind::Term)),
            19 => format!("once(call_cleanup(( {condition} ), write(cleanup)))"),
            _ => format!("{}(( {condition} ))", self.pick(&["\\+", "\\+", "\\+ \\+", "once", "ignore", "call"])),
        }
    }

    /// A goal with a few solutions, which the compiler may fuse with the goals after it.
    fn generator(&mut self) -> String {
        let (list, low) = (self.list(Scope::term), self.pick(&["0", "1", "1", "3", "1152921504606846975"]));
        match self.rng.u32(..5) {
            0 | 1 => format!("between({low}, {}, {})", low.parse::<i64>().unwrap() + 2, self.result(Kind::Number)),
            2 | 3 => format!("member({}, {list})", self.pattern(Kind::Term)),
            _ => format!("select({}, {list}, {})", self.pattern(Kind::Term), self.result(Kind::Term)),
        }
    }

    fn built_in(&mut self) -> String {
        let (term, number, constant) = (self.term(), self.operand(), self.constant());
        let (form, small) = (self.rng.u32(..16), self.rng.u32(..3));
        let (result, count) =
            (self.result(Kind::Term), if form < 5 { self.result(Kind::Number) } else { String::new() });
        match form {
            0 => format!("functor({term}, {result}, {count})"),
            1 => format!("succ({number}, {count})"),
            2 => format!("succ({count}, {number})"),
            3 => format!("between(1, 2, {count})"),
            4 => format!("arg({count}, g({term}, {constant}), {result})"),
            5 => format!("functor({result}, {}, {small})", self.pick(&["f", "g", "1"])),
            6 => format!("arg({number}, {term}, {result})"),
            7 => format!("compare({result}, {term}, {constant})"),
            8 => format!("compare({}, {constant}, {term})", self.pick(&["<", "=", ">"])),
            9 => format!("copy_term({term}, {result})"),
            10 => format!("f({term}) =.. {result}"),
            11 => format!("{term} =.. [_|{result}]"),
            12 => format!("{result} =.. [{constant}, {term}]"),
            13 => format!("{result} =.. [g|{term}]"),
            14 => format!(
                "( nonvar({term}), char_type({term}, {}) -> {result} = a ; {result} = b )",
                self.pick(&["lower", "cntrl"])
            ),
            _ => format!("term_variables({term}, {result})"),
        }
    }

    fn effect(&mut self) -> String {
        match self.rng.u32(..12) {
            0 => format!("assertz(fact({}))", self.shape(1, 30, |_| "_".to_owned())),
            1 => format!("retract(fact({}))", self.result(Kind::Term)),
            2 | 3 => format!("fact({})", self.result(Kind::Term)),
            4 => format!("throw(ball({}))", self.term()),
            5 | 6 => "fail".to_owned(),
            7 => format!("say({})", self.term()),
            _ => format!("write({})", self.rng.u32(..100)),
        }
    }

    fn feature(&mut self) -> String {
        match self.known_of(|kind| kind == Kind::Cell) {
            Some(cell) if self.chance(60) => {
                format!("{}(1, {cell}, {})", self.pick(&["setarg", "nb_setarg"]), self.constant())
            }
            Some(cell) => format!("arg(1, {cell}, {})", self.result(Kind::Term)),
            None if self.features.coroutines && self.chance(50) => format!("dif({}, {})", self.variable(), self.term()),
            None if self.features.coroutines => format!("freeze({}, write({}))", self.variable(), self.rng.u32(..100)),
            None if self.features.constraints => {
                let (left, operator, right) =
                    (self.operand(), self.pick(&["+", "-", "*", "//", "mod"]), self.operand());
                format!("{} #= {left} {operator} {right}", self.result(Kind::Number))
            }
            None => self.any_test(),
        }
    }
}
