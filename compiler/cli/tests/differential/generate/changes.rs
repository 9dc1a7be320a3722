//! Changes to predicates and flags, made while the code that relies on them is running.
//!
//! A call that has begun keeps the clauses that it began with, and every later call sees the change. The program still
//! terminates, because new clauses call none of its predicates and each goal that adds any runs only once.

use super::terms::{Kind, Scope};
use super::{Generator, Signature, apply};
use crate::features::{Change, Spelling, one_of};
use crate::text::{SUFFIX, optional_goal};

/// Predicates that a program may define for itself, some of which the compiler spells out where they are called.
const LIBRARY: &[(&str, &[Kind], &[Kind])] = &[
    ("member", &[Kind::Term, Kind::List], &[]),
    ("memberchk", &[Kind::Term, Kind::List], &[]),
    ("select", &[Kind::Term, Kind::List], &[Kind::Term]),
    ("append", &[Kind::List, Kind::Term], &[Kind::Term]),
    ("last", &[Kind::List], &[Kind::Term]),
    ("reverse", &[Kind::List], &[Kind::Term]),
    ("between", &[Kind::Counter, Kind::Counter], &[Kind::Number]),
    ("succ", &[Kind::Counter], &[Kind::Number]),
];

/// Some flags that matter to the same goals.
struct Flags {
    /// The arguments of `set_prolog_flag/2`.
    settings: &'static [&'static str],
    /// Bodies whose `Out` depends on one of the flags, given a small integer `In`.
    readers: &'static [&'static str],
}

const LANGUAGE_FLAGS: Flags = Flags {
    settings: &[
        "iso, true",
        "iso, true",
        "iso, true",
        "iso, false",
        "unknown, fail",
        "double_quotes, codes",
        "double_quotes, atom",
    ],
    readers: &[
        "Out is In / 2",
        "Out is (In + 4) / 1 + 6 / 2",
        "Out is In ** 2",
        "Out is 2 ** 3",
        "( 9007199254740993 / 1 > 9007199254740992 -> Out = exact ; Out = rounded )",
        "atom_length(In, Out)",
        "arg(Out, g(In, a), _)",
        "compare(Out, In, 2.5)",
        "( In @< 2.5 -> Out = before ; Out = after )",
        "sort([In, 2.5], Out)",
        "term_to_atom(Out, '\"ab\"')",
        "( nowhere(In) -> Out = yes ; Out = no )",
        "( current_prolog_flag(iso, Out) ; current_prolog_flag(unknown, Out) )",
    ],
};

const ARITHMETIC_FLAGS: Flags = Flags {
    settings: &[
        "prefer_rationals, true",
        "prefer_rationals, true",
        "float_overflow, infinity",
        "float_zero_div, infinity",
        "float_undefined, nan",
    ],
    readers: &[
        "Out is In / 2",
        "Out is 1 / 3 + 2 ** -1",
        "Half is (In + 1) / 2, ( float(Half) -> Out = float ; integer(Half) -> Out = integer ; Out = Half )",
        "catch(Out is 1.0e308 * (In + 1), error(Out, _), a = a)",
        "catch(Out is 1.0e308 * 10, error(Out, _), a = a)",
        "catch(Out is In / 0.0, error(Out, _), a = a)",
        "catch(Out is 1 / 0.0 - 1 / 0.0, error(Out, _), a = a)",
        "Root is sqrt(In - 2.0), ( Root >= 0 -> Out = real ; Root < 0 -> Out = negative ; Out = Root )",
    ],
};

const OCCURS_CHECK: Flags = Flags {
    settings: &["occurs_check, true", "occurs_check, true", "occurs_check, error", "occurs_check, false"],
    readers: &[
        "Out = g(In, Out)",
        "( X = g(In, X) -> Out = cyclic ; Out = refused )",
        "( g(X, X) \\= g(Y, f(Y)) -> Out = refused ; Out = In )",
        "member(X, [f(X), In]), Out = X",
    ],
};

/// Text as a quoted atom.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n"))
}

impl Scope {
    /// A goal that makes a change to `target` or to a flag, after it has been reached `delay` times without doing so.
    pub fn change(&mut self, change: Change, target: &Signature, delay: u32) -> String {
        let indicator = format!("{}/{}", target.name, target.arity());
        let goals = match change {
            Change::Consult => self.consult(target, &indicator),
            Change::UseModule => self.use_module(target),
            Change::Abolish if self.chance(50) => self.spell("abolish", &[&indicator]),
            Change::Abolish => format!("{}, {}", self.spell("abolish", &[&indicator]), self.assert(target)),
            Change::Dynamic => {
                let indicators = self.pick(&["@", "[@]", "( @, other/0 )"]).replace('@', &indicator);
                format!("{}, {}", self.spell("dynamic", &[&indicators]), self.update(target))
            }
            Change::Define => self.assert(target),
            Change::Flag => self.set_flag(&LANGUAGE_FLAGS),
            Change::ArithmeticFlag => self.set_flag(&ARITHMETIC_FLAGS),
            Change::OccursCheck => self.set_flag(&OCCURS_CHECK),
        };
        let (key, count) = (self.rng.u32(..1000), self.private());
        format!("( flag(change{key}, {count}, {count} + 1), {count} =:= {delay} -> {goals} ; a = a )")
    }

    fn set_flag(&mut self, flags: &Flags) -> String {
        let setting = self.pick(flags.settings);
        self.spell("set_prolog_flag", &[&setting])
    }

    /// A fact that most calls of the predicate match.
    fn fact(&mut self, name: &str, target: &Signature) -> String {
        let mut arguments = vec!["_".to_owned(); target.inputs.len()];
        arguments.extend(target.outputs.iter().map(|_| self.pick(&["41", "42", "new", "f(_)", "\"s\""])));
        apply(name, &arguments)
    }

    /// One or two clauses, for a file.
    fn new_clauses(&mut self, name: &str, target: &Signature) -> String {
        let clause = |_| format!("{}{}.\n", self.fact(name, target), self.pick(&["", " :- write(new)", " :- !, fail"]));
        [0, 1].map(clause)[..self.rng.usize(1..=2)].concat()
    }

    fn assert(&mut self, target: &Signature) -> String {
        let (name, fact) = (self.pick(&["assertz", "asserta"]), self.fact(&target.name, target));
        // A clause that is read may be a rule, and so counts as an unknown goal.
        if self.chance(50) || self.features.spelling == Spelling::Written {
            return self.spell(&name, &[&fact]);
        }
        let read = self.private();
        format!("term_to_atom({read}, {}), {}", quoted(&fact), self.spell(&name, &[&read]))
    }

    /// A change to the clauses of a predicate that has become dynamic.
    fn update(&mut self, target: &Signature) -> String {
        let head = apply(&target.name, &vec!["_".to_owned(); target.arity()]);
        match self.rng.u32(..4) {
            0 => self.spell("retractall", &[&head]),
            // All the clauses go, since a recursion might not end without one of them.
            1 => format!("( {}, fail ; a = a )", self.spell("retract", &[&format!("( {head} :- _ )")])),
            _ => self.assert(target),
        }
    }

    /// There are so few names for files that some are loaded again.
    fn consult(&mut self, target: &Signature, indicator: &str) -> String {
        let file = format!("'plug_in{}{SUFFIX}.pl'", self.rng.u32(..2));
        let declaration = self.pick(&["", "", ":- multifile @.\n", ":- dynamic @.\n"]).replace('@', indicator);
        let text = declaration + &self.new_clauses(&target.name, target);
        let load = match self.rng.u32(..6) {
            0 => self.spell("ensure_loaded", &[&file]),
            1 => self.spell("load_files", &[&file, "[]"]),
            2 => format!("[{file}]"),
            _ => self.spell("consult", &[&file]),
        };
        format!("write_source({file}, {}), {load}", quoted(&text))
    }

    fn use_module(&mut self, target: &Signature) -> String {
        let module = format!("late{}{SUFFIX}", self.rng.u32(..1000));
        let name = target.name.rsplit(':').next().unwrap_or_default();
        let exports = format!("[{name}/{}]", target.arity());
        let text = format!(":- module({module}, {exports}).\n{}", self.new_clauses(name, target));
        let file = format!("'{module}.pl'");
        let load = if self.chance(70) {
            self.spell("use_module", &[&file])
        } else {
            self.spell("use_module", &[&file, &exports])
        };
        format!("write_source({file}, {}), {load}", quoted(&text))
    }

    /// A goal that shows what a predicate does now, whatever that is.
    fn observation(&mut self, callee: &Signature) -> String {
        let (call, outputs) = self.observed_call(callee);
        let goal = match self.rng.u32(..3) {
            0 => format!("( {call} -> say({outputs}) ; write(no) )"),
            1 => format!("forall({call}, say({outputs}))"),
            _ => format!("( {call}, say({outputs}), fail ; a = a )"),
        };
        let error = self.private();
        optional_goal(&format!("catch({goal}, error({error}, _), say({error}))"))
    }

    /// A call with new variables for its outputs, and the list of those.
    fn observed_call(&mut self, callee: &Signature) -> (String, String) {
        let inputs: Vec<String> = callee.inputs.iter().map(|&kind| self.input(kind)).collect();
        let outputs: Vec<String> = callee.outputs.iter().map(|_| self.private()).collect();
        (apply(&callee.name, &[inputs, outputs.clone()].concat()), format!("[{}]", outputs.join(", ")))
    }
}

impl Generator {
    /// Now and then, the declaration that lets a consulted file add to a predicate.
    pub fn multifile_declaration(&mut self, own: &Signature) -> String {
        if self.features.changes.contains(&Change::Consult) && self.rng.u32(..3) == 0 {
            return format!(":- multifile {}/{}.\n", own.name, own.arity());
        }
        String::new()
    }

    /// A predicate that a change of this kind makes a difference to.
    fn target(&mut self, change: Change) -> Signature {
        let is_own = match change {
            Change::Flag => return self.flag_reader(&LANGUAGE_FLAGS),
            Change::ArithmeticFlag => return self.flag_reader(&ARITHMETIC_FLAGS),
            Change::OccursCheck => return self.flag_reader(&OCCURS_CHECK),
            Change::Abolish | Change::Dynamic => true,
            Change::Consult => self.rng.u32(..4) > 0,
            Change::UseModule => self.rng.u32(..4) == 0,
            Change::Define => false,
        };
        if is_own {
            self.predicates[self.rng.usize(..self.predicates.len())].clone()
        } else if self.rng.bool() {
            Signature::new(self.helper("undefined"), &[Kind::Term], &[Kind::Term])
        } else {
            let (name, inputs, outputs) = one_of(&mut self.rng, LIBRARY);
            Signature::new(name.to_owned(), inputs, outputs)
        }
    }

    fn flag_reader(&mut self, flags: &Flags) -> Signature {
        let name = self.helper("reader");
        let bodies = [(); 3].map(|()| one_of(&mut self.rng, flags.readers));
        for body in &bodies[..self.rng.usize(1..=3)] {
            let scope = self.scope();
            self.clause(scope, &format!("{name}(In, Out)"), vec![(*body).to_owned()]);
        }
        Signature::new(name, &[Kind::Counter], &[Kind::Term])
    }

    /// Adds a predicate that calls another before and after changing it: in a straight line, in a loop, or while the
    /// call has more solutions. It may reach the other by way of a third.
    pub fn changing_predicate(&mut self) {
        let (start, change) = (self.text.len(), one_of(&mut self.rng, self.features.changes));
        let target = self.target(change);
        let mut observed = target.clone();
        if self.rng.u32(..3) == 0 {
            observed.name = self.helper("relay");
            self.relay(&mut observed, &target);
        }
        let (name, mut scope, form) = (self.helper("changing"), self.scope(), self.rng.u32(..6));
        let is_loop = form >= 4;
        let change = optional_goal(&scope.change(change, &target, u32::from(is_loop)));
        let (before, after) = (scope.observation(&observed), scope.observation(&observed));
        let (call, outputs) = scope.observed_call(&observed);
        let direct = optional_goal(&format!("{call}, say({outputs})"));
        let body = match form {
            0 => format!("{before}, {change}, {after}"),
            1 => format!("{change}, {direct}"),
            2 => format!("( catch(( {direct} ), error(_, _), write(error)), {change}, fail ; {after} )"),
            3 => format!("( {change}, fail ; {after} )"),
            4 => format!("( between(0, Count, _), {change}, {after}, fail ; {direct} )"),
            _ => format!("( Count < 0 -> {direct} ; {change}, {after}, Less is Count - 1, {name}(Less) )"),
        };
        self.clause(scope, &format!("{name}(Count)"), vec![body]);
        self.note_calls(start);
        self.predicates.push(Signature::new(name, &[Kind::Counter], &[]));
    }
}
