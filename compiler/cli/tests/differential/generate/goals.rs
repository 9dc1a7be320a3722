//! Random goals. None shows the order of unbound variables, an error's context, or an idle choice point.

use super::terms::{Kind, Scope};
use super::{Signature, apply};
use crate::features::{Control, Spelling, one_of};
use crate::text::optional_goal;

const COMPARISONS: &[&str] = &["<", ">", "=<", ">=", "=:=", "=\\="];
const ORDERS: &[&str] = &["@<", "@>", "@=<", "@>="];
const TYPES: &[&str] =
    &["var", "var", "nonvar", "atom", "integer", "float", "number", "atomic", "compound", "callable", "ground"];

/// What the tests of a predicate's clauses have in common, so that they may rule each other out.
#[derive(Clone, Copy)]
pub enum Test {
    Comparison,
    Bound,
    Type,
    Identity,
    Order,
}

impl Test {
    pub const ALL: [Test; 5] = [Test::Comparison, Test::Bound, Test::Type, Test::Identity, Test::Order];
}

impl Scope {
    pub fn test(&mut self, test: Test, left: &str, right: &str) -> String {
        let (left, right) = if self.chance(20) { (right, left) } else { (left, right) };
        match test {
            Test::Comparison if self.features.constraints && self.chance(50) => {
                format!("{left} {} {right}", self.pick(&["#<", "#>", "#=<", "#>=", "#=", "#\\="]))
            }
            Test::Comparison => format!("{left} {} {right}", self.pick(COMPARISONS)),
            Test::Bound if self.chance(20) => format!("{left} {} {}", self.pick(&["=", "==", "\\="]), self.number()),
            Test::Bound => format!("{left} {} {}", self.pick(COMPARISONS), self.number()),
            Test::Type if self.chance(20) => format!("{left} = {}", self.pattern(Kind::Term)),
            Test::Type if self.features.symbols && self.chance(60) => {
                self.pick(&["atom(#)", "callable(#)", "atomic(#)", "is_list(#)", "blob(#, _)"]).replace('#', left)
            }
            Test::Type if self.features.rationals && self.chance(40) => {
                format!("{}({left})", self.pick(&["rational", "rational", "number", "integer"]))
            }
            Test::Type if self.features.dicts && self.chance(25) => format!("is_dict({left})"),
            Test::Type => format!("{}({left})", self.pick(TYPES)),
            Test::Identity => format!("{left} {} {right}", self.pick(&["=", "\\=", "==", "\\=="])),
            Test::Order if self.chance(50) => format!("{left} {} 1", self.pick(ORDERS)),
            Test::Order => format!("atomic({left}), {left} {} {right}", self.pick(ORDERS)),
        }
    }

    pub fn any_test(&mut self) -> String {
        if !self.cells.is_empty() && self.chance(40) {
            let cell = self.cell();
            return self.cell_test(&cell);
        }
        let test = one_of(&mut self.rng, &Test::ALL);
        let (left, right) = match test {
            Test::Comparison | Test::Bound => (self.formula(1), self.operand()),
            Test::Type | Test::Identity | Test::Order => (self.variable(), self.term()),
        };
        self.test(test, &left, &right)
    }

    /// Up to `most` goals, with control constructs `depth` deep.
    pub fn conjunction(&mut self, most: u32, depth: u32, callees: &[Signature]) -> String {
        let goals: Vec<String> = (0..self.rng.u32(1..=most)).map(|_| self.goal(depth, callees)).collect();
        goals.join(", ")
    }

    pub fn goal(&mut self, depth: u32, callees: &[Signature]) -> String {
        optional_goal(&match self.rng.u32(..100) {
            _ if self.features.cells.is_some() && self.chance(12) => self.cell_goal(),
            _ if self.features.dicts && self.chance(12) => self.dict_goal(),
            _ if self.features.symbols && self.chance(10) => self.symbol_goal(),
            _ if self.features.control.contains(&Control::Continuations) && self.chance(3) => self.shift(),
            0..27 if depth > 0 => self.control(depth - 1, callees),
            22..50 if !callees.is_empty() => self.call(callees),
            50..57 => self.any_test(),
            57..62 => "!".to_owned(),
            62..69 => self.built_in(),
            69..76 => self.effect(),
            76..86 => self.feature(callees),
            86..91 => self.generator(),
            _ if self.chance(4) => self.chain(),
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

    /// The arguments for a call. Some outputs are ignored.
    pub fn arguments(&mut self, callee: &Signature) -> Vec<String> {
        let mut arguments: Vec<String> = callee.inputs.iter().map(|&kind| self.input(kind)).collect();
        let output = |&kind: &Kind| if self.chance(12) { "_".to_owned() } else { self.result(kind) };
        arguments.extend(callee.outputs.iter().map(output));
        arguments
    }

    pub fn call(&mut self, callees: &[Signature]) -> String {
        let callee = &callees[self.rng.usize(..callees.len())];
        let mut arguments = self.arguments(callee);
        let suspensions = self.suspend_arguments(callee, &mut arguments);
        if self.features.closures && self.chance(60) {
            return suspensions + &self.higher_order(callee, &arguments);
        }
        suspensions + &apply(&callee.name, &arguments)
    }

    /// A call of a built-in or library predicate that the compiler must notice, in the file's spelling.
    pub fn spell(&mut self, name: &str, arguments: &[&str]) -> String {
        let arguments = arguments.join(", ");
        match self.features.spelling {
            Spelling::Written => format!("{name}({arguments})"),
            Spelling::Called => format!("call({name}, {arguments})"),
            Spelling::Built => {
                let goal = self.private();
                format!("{goal} =.. [{name}, {arguments}], call({goal})")
            }
            Spelling::Assembled => {
                let ((start, end), whole, goal) = (name.split_at(1), self.private(), self.private());
                format!("atom_concat({start}, '{end}', {whole}), {goal} =.. [{whole}, {arguments}], call({goal})")
            }
        }
    }

    /// A branch, after which the other branches may bind the same variables.
    pub fn branch(&mut self, depth: u32, callees: &[Signature]) -> String {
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
        if !self.features.control.is_empty() && self.chance(35) {
            return self.extended_control(depth, callees);
        }
        if self.chance(12) {
            return self.catch(depth, callees);
        }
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
            15 if self.features.has_unknown_goals() => {
                let goal = self.private();
                format!("{goal} = ( {condition} ), {}({goal})", self.pick(&["call", "once", "\\+"]))
            }
            16..19 => format!("findall({}, ( {condition} ), {})", self.term(), self.result(Kind::Term)),
            19 => format!("once(call_cleanup(( {condition} ), write(cleanup)))"),
            _ => format!("{}(( {condition} ))", self.pick(&["\\+", "\\+", "\\+ \\+", "once", "ignore", "call"])),
        }
    }

    /// `catch/3` around goals that may throw at once, on backtracking, after they have exited, or not at all.
    fn catch(&mut self, depth: u32, callees: &[Signature]) -> String {
        let goals = match self.rng.u32(..4) {
            0 | 1 if !callees.is_empty() => optional_goal(&self.call(callees)),
            2 => format!("{}, {}", self.generator(), self.goal(depth, callees)),
            _ => self.condition(depth, callees),
        };
        let (throw, test) = (format!("throw(ball({}))", self.term()), optional_goal(&self.any_test()));
        let caught = match self.rng.u32(..5) {
            0 => "_".to_owned(),
            1 | 2 => "error(_, _)".to_owned(),
            _ => format!("ball({})", self.pattern(Kind::Term)),
        };
        let recovery = self.branch(depth, callees);
        let name = self.pick(&["catch", "catch", "catch", "catch_with_backtrace"]);
        let catch = |goals: &str| format!("{name}(( {goals} ), {caught}, ( {recovery} ))");
        match self.rng.u32(..8) {
            0 => catch(&format!("{goals}, {throw} ; a = a")),
            1 => catch(&format!("{goals} ; {throw}")),
            2 => catch(&format!("{goals}, ( {test} -> {throw} ; a = a )")),
            3 => format!("{}, ( {test} -> {throw} ; a = a )", catch(&goals)),
            4 => catch(&format!("catch(( {goals} ), error(_, _), {throw})")),
            _ => catch(&goals),
        }
    }

    /// A goal with a few solutions, which the compiler may fuse with the goals after it.
    pub fn generator(&mut self) -> String {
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
        // The driver empties only the `fact/1` of `user`.
        let fact = if self.features.modules { "user:fact" } else { "fact" };
        match self.rng.u32(..12) {
            0 => format!("assertz({fact}({}))", self.shape(1, 30, |_| "_".to_owned())),
            1 => format!("retract({fact}({}))", self.result(Kind::Term)),
            2 | 3 => format!("fact({})", self.result(Kind::Term)),
            4 => format!("throw(ball({}))", self.term()),
            5 | 6 => "fail".to_owned(),
            7 => format!("say({})", self.term()),
            _ => format!("write({})", self.rng.u32(..100)),
        }
    }

    /// A goal of one of the kinds that the file's family adds.
    fn feature(&mut self, callees: &[Signature]) -> String {
        let features = self.features;
        if features.changes_code() && !callees.is_empty() && self.chance(30) {
            let change = one_of(&mut self.rng, features.changes);
            let target = &callees[self.rng.usize(..callees.len())];
            return self.change(change, target, 0);
        }
        if features.cells.is_some() && (features.suspensions.is_empty() || self.chance(50)) {
            return self.cell_goal();
        }
        if !features.suspensions.is_empty() && (!features.constraints || self.chance(60)) {
            let variable = self.variable();
            return self.suspension(&variable, callees);
        }
        if features.constraints {
            let (left, operator, right) = (self.operand(), self.pick(&["+", "-", "*", "//", "mod"]), self.operand());
            return format!("{} #= {left} {operator} {right}", self.result(Kind::Number));
        }
        self.any_test()
    }
}
