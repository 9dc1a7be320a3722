//! Random programs, aimed at what the compiler assumes.
//!
//! A program is a few predicates and some queries. It terminates because a predicate calls only earlier ones, and itself
//! only on the tail of a proper list or on a counter that it has tested and lowered. Each query is compiled for a mode
//! of its own and then given several rows of inputs, some of which are not what the compiler believes them to be.

use fastrand::Rng;

use crate::goals::{Family, Signature, apply};
use crate::terms::{Features, Kind, Scope};
use crate::text::{Program, SUFFIX, optional_clause, optional_clauses, optional_goal};

/// Programs with seeds in one stretch of this length have the same [`Features`], and go in one file.
pub const PER_FILE: u64 = 16;

#[rustfmt::skip]
const PREDICATES: &[&str] = &[
    "p", "q", "r", "m", "int", "next", "loop", "match", "self", "term", "found", "part", "status", "drop", "Some", "x",
    "value", "fn \"*/", "日本",
];

struct Generator {
    rng: Rng,
    features: Features,
    predicates: Vec<Signature>,
    text: String,
}

/// The program that a seed stands for.
pub fn program(seed: u64) -> Program {
    let mut file = Rng::with_seed(!(seed / PER_FILE));
    let [floats, mutation, coroutines, constraints, closures] = [2, 5, 4, 8, 4].map(|odds| file.u32(..odds) == 0);
    let features = Features { floats, mutation, coroutines, constraints, closures };
    let mut generator = Generator { rng: Rng::with_seed(seed), features, predicates: Vec::new(), text: String::new() };
    let mut names = PREDICATES.to_vec();
    generator.rng.shuffle(&mut names);
    for name in &names[..[1, 1, 2, 2, 3][generator.rng.usize(..5)]] {
        generator.predicate(format!("'{name}{SUFFIX}'"));
    }
    (1..=generator.rng.u32(1..=3)).for_each(|number| generator.query(number));
    Program(generator.text)
}

impl Generator {
    fn scope(&mut self) -> Scope {
        Scope::new(self.rng.fork(), self.features)
    }

    fn kinds(&mut self, count: std::ops::RangeInclusive<usize>) -> Vec<Kind> {
        (0..self.rng.usize(count)).map(|_| if self.rng.u32(..3) == 0 { Kind::Number } else { Kind::Term }).collect()
    }

    /// Adds a clause, whose body ends by giving values to most of the outputs that still lack one.
    fn clause(&mut self, mut scope: Scope, head: &str, mut body: Vec<String>) {
        for (variable, kind) in std::mem::take(&mut scope.wanted) {
            let value =
                if kind == Kind::Number { format!("is {}", scope.formula(1)) } else { format!("= {}", scope.term()) };
            body.extend(scope.chance(75).then(|| optional_goal(&format!("{variable} {value}"))));
        }
        self.text +=
            &optional_clause(&if body.is_empty() { head.to_owned() } else { format!("{head} :- {}", body.join(", ")) });
    }

    fn predicate(&mut self, name: String) {
        let (inputs, outputs) = (self.kinds(1..=2), self.kinds(0..=2));
        let mut own = Signature { name, inputs, outputs };
        match self.rng.u32(..24) {
            0..7 => self.plain(&own),
            7..12 => self.guarded(&mut own),
            12..16 => self.recursive(&mut own),
            16..19 => self.numeric(&mut own),
            19..23 => self.keyed(&mut own),
            _ => self.grammar(&mut own),
        }
        self.predicates.push(own);
    }

    fn head_outputs(scope: &mut Scope, own: &Signature) -> Vec<String> {
        let output = |&kind: &Kind| match scope.rng.u32(..10) {
            0..5 => scope.promised(kind),
            5 if kind == Kind::Term => format!("f({})", scope.promised(kind)),
            _ => scope.input(kind),
        };
        own.outputs.iter().map(output).collect()
    }

    fn plain(&mut self, own: &Signature) {
        let clauses = if self.rng.u32(..10) == 0 { 7 } else { self.rng.u32(1..=3) };
        for _ in 0..clauses {
            let (mut scope, mut body) = (self.scope(), Vec::new());
            let mut head: Vec<String> = own.inputs.iter().map(|&kind| scope.pattern(kind)).collect();
            head.extend(Generator::head_outputs(&mut scope, own));
            let cell = (self.features.mutation && clauses < 7).then(|| scope.fresh(Kind::Cell));
            body.extend(cell.iter().map(|cell| format!("{cell} = cell(0)")));
            if clauses < 7 && scope.chance(85) {
                body.push(scope.conjunction(3, if clauses == 1 { 2 } else { 1 }, &self.predicates));
            } else if scope.chance(60) {
                body.push("!".to_owned());
            }
            body.extend(cell.iter().map(|cell| optional_goal(&format!("writeq({cell})"))));
            self.clause(scope, &apply(&own.name, &head), body);
        }
    }

    /// Clauses that are told apart by their first arguments, of which there are so few that some come again.
    fn keyed(&mut self, own: &mut Signature) {
        own.inputs[0] = Kind::Term;
        let mut keys = ["a", "b", "[]", "1", "f(_)", "f(a)", "[_|_]", "_"];
        self.rng.shuffle(&mut keys);
        for _ in 0..self.rng.u32(3..=5) {
            let mut scope = self.scope();
            let mut head = vec![scope.pick(&keys[..3])];
            head.extend(own.inputs[1..].iter().map(|&kind| scope.pattern(kind)));
            head.extend(Generator::head_outputs(&mut scope, own));
            let body = Vec::from_iter(scope.chance(30).then(|| scope.goal(0, &self.predicates)));
            self.clause(scope, &apply(&own.name, &head), body);
        }
    }

    /// Clauses that test the same arguments in ways that may rule each other out.
    fn guarded(&mut self, own: &mut Signature) {
        let family = Family::ALL[self.rng.usize(..Family::ALL.len())];
        let kind = if matches!(family, Family::Comparison | Family::Bound) { Kind::Number } else { Kind::Term };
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
            body.push(optional_goal(&scope.test(family, &left, &right)));
            body.extend(scope.chance(50).then(|| scope.goal(1, &self.predicates)));
            self.clause(scope, &apply(&own.name, &head), body);
        }
    }

    /// Recursion over a list or a counter, with holes in the outputs.
    fn recursive(&mut self, own: &mut Signature) {
        let on_list = self.rng.u32(..3) > 0;
        own.inputs[0] = if on_list { Kind::List } else { Kind::Counter };
        let clauses = self.rng.u32(2..=3);
        let base = self.rng.u32(..clauses);
        for index in 0..clauses {
            let (mut scope, mut body) = (self.scope(), Vec::new());
            let rest = scope.private();
            let mut head = vec![match (index == base, on_list) {
                (true, true) => "[]".to_owned(),
                (true, false) => "0".to_owned(),
                (false, true) => format!("[{}|{rest}]", scope.pattern(own.inputs[own.inputs.len() - 1])),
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
            body.extend(scope.chance(60).then(|| scope.goal(1, &self.predicates)));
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
    fn numeric(&mut self, own: &mut Signature) {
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
                let test = scope.test(Family::Bound, "Y", "N");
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

    /// A nonterminal, and a predicate that gives it to `phrase/3`.
    fn grammar(&mut self, own: &mut Signature) {
        let rule = format!("rule{}{SUFFIX}", self.predicates.len());
        for _ in 0..self.rng.u32(1..=3) {
            let mut scope = self.scope();
            let head = scope.pattern(Kind::Term);
            let mut item = || match scope.rng.u32(..8) {
                0..3 => format!("[{}]", scope.pattern(Kind::Term)),
                3 => scope.pick(&["!", "[]", "\\+ [a]"]),
                4 => format!("( [{}] {} [] )", scope.term(), scope.pick(&[";", "-> [_] ;"])),
                _ => format!("{{ {} }}", scope.goal(0, &self.predicates)),
            };
            self.text += &optional_clause(&format!("{rule}({head}) --> {}, {}", item(), item()));
        }
        let body = self.scope().pick(&["@(X)", "( @(X), @(_) )", "( @(X), ! ; [X] )"]).replace('@', &rule);
        self.text += &format!("{}(List, X, Rest) :- phrase({body}, List, Rest).\n", own.name);
        (own.inputs, own.outputs) = (vec![Kind::List], vec![Kind::Term; 2]);
    }

    /// A call of the last predicate in some mode, with rows of inputs.
    fn query(&mut self, number: u32) {
        let (callee, mut scope) = (self.predicates[self.predicates.len() - 1].clone(), self.scope());
        let (mut given, mut kinds, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for (position, &kind) in callee.inputs.iter().chain(&callee.outputs).enumerate() {
            let is_input = position < callee.inputs.len();
            let must_be_given = matches!(kind, Kind::Counter | Kind::List);
            arguments.push(if must_be_given || scope.chance(if is_input { 75 } else { 15 }) {
                let variable = scope.fresh(kind);
                given.push(variable.clone());
                kinds.push(kind);
                variable
            } else if scope.chance(if is_input { 25 } else { 75 }) {
                scope.fresh(kind)
            } else {
                scope.input(kind)
            });
        }
        let call = apply(&callee.name, &arguments);
        let call = match scope.rng.u32(..10) {
            0 => format!("{call}, !"),
            1 => format!("( {call} -> write(then) ; write(else) )"),
            2 => format!("{call}, {}", scope.goal(0, &[])),
            _ => call,
        };
        // What `given/1` binds is believed ground, and nothing is believed of what an unknown goal binds.
        let source = if scope.chance(75) { "given(@)" } else { "functor(Goal, given, 1), call(Goal), Goal = given(@)" };
        let (name, source) =
            (format!("query{number}{SUFFIX}"), source.replace('@', &format!("[{}]", given.join(", "))));
        let mut text = format!("{name}(Answer) :- {source}, {call}, Answer = [{}].\n", arguments.join(", "));
        // The compiler takes a name in a directive to be that of a goal.
        text += &format!(":- atom({name}).\n");
        for row in 0..if given.is_empty() { 1 } else { 10 } {
            let inputs: Vec<String> = kinds.iter().map(|&kind| scope.datum(kind, row < 5)).collect();
            let setup = match self.features.coroutines && row >= 5 {
                true => scope.pick(&[
                    "freeze(U, write(woken))",
                    "dif(U, a)",
                    "dif(U, V)",
                    "freeze(U, V = 1)",
                    "freeze(V, fail)",
                ]),
                false => "true".to_owned(),
            };
            text += &optional_clause(&format!("query(program{SUFFIX}, {name}, [{}], {setup})", inputs.join(", ")));
        }
        self.text += &optional_clauses(&text);
    }
}
