//! What happens while a program is loaded: expansion hooks, conditional compilation, and directives that run goals.
//!
//! A build must leave their effects to the executable, which must have each of them once and in order.

use super::terms::Kind;
use super::{Generator, Signature, apply};
use crate::features::{Family, one_of};
use crate::text::{SUFFIX, optional_clause, optional_clauses, optional_goal};

/// The goal after which output belongs to this program.
fn begin() -> String {
    format!("begin(load, program{SUFFIX})")
}

impl Generator {
    /// Adds a predicate that hooks or directives have a hand in.
    pub fn loaded_predicate(&mut self, name: String) {
        match self.rng.u32(..5) {
            0 => self.expanded_terms(name),
            1 => self.expanded_goal(name),
            2 => self.asserted_facts(name),
            // A goal that changed the code at this point would do so for all the programs in the file.
            3 if !self.features.changes_code() => self.called_early(name),
            _ => self.conditional(name),
        }
    }

    /// Goals for a hook, which bind `Made` and may have effects.
    fn hook_body(&mut self, key: &str) -> String {
        let (log, mut goals) = (self.helper("log"), Vec::new());
        if self.rng.bool() {
            goals.push(optional_goal(&format!("must_be(atomic, {key})")));
        }
        if self.rng.u32(..3) == 0 {
            self.text += &format!(":- dynamic {log}/1.\n");
            self.text += &optional_clause(&format!(":- initialization(( {}, forall({log}(X), say(X)) ))", begin()));
            goals.push(optional_goal(&format!("assertz({log}({key}))")));
        }
        if self.rng.u32(..4) == 0 {
            goals.push(optional_goal(&format!("{}, format(\"expanding ~q~n\", [{key}])", begin())));
        }
        goals.push(match self.rng.u32(..4) {
            0 => format!("gensym({log}, Made)"),
            1 => format!("format(atom(Made), \"the_~w\", [{key}])"),
            2 => format!("flag({log}, Made, Made + 1)"),
            _ => format!("Made = f({key})"),
        });
        goals.join(", ")
    }

    /// A predicate whose clauses `term_expansion/2` makes.
    fn expanded_terms(&mut self, name: String) {
        let (source, body) = (self.helper("entry"), self.hook_body("Key"));
        let expansion = match self.rng.u32(..3) {
            0 => format!("Expansion =.. [{name}, Key, Made]"),
            1 => format!("Expansion = [{name}(Key, Made), {name}(f(Key), Key)]"),
            _ => format!("Expansion = ( {name}(In, Out) :- In == Key, !, Out = Made )"),
        };
        self.text += &format!("term_expansion({source}(Key), Expansion) :- {body}, {expansion}.\n");
        for _ in 0..self.rng.u32(1..=3) {
            let key = one_of(&mut self.rng, &["a", "b", "1", "0"]);
            self.text += &optional_clause(&format!("{source}({key})"));
        }
        self.predicates.push(Signature::new(name, &[Kind::Term], &[Kind::Term]));
    }

    /// A predicate whose calls `goal_expansion/2` replaces. Its own clause gives another answer, to show any that is not.
    fn expanded_goal(&mut self, name: String) {
        let body = self.hook_body("a");
        let expansion = one_of(
            &mut self.rng,
            &["Out = g(In, Made)", "( In == a -> Out = Made ; Out = In )", "( Out = Made ; Out = In )", "say(Made)"],
        );
        self.text += &format!("{name}(_, unexpanded).\n");
        self.text += &optional_clause(&format!("goal_expansion({name}(In, Out), {expansion}) :- {body}"));
        self.predicates.push(Signature::new(name, &[Kind::Term], &[Kind::Term]));
    }

    /// A dynamic predicate that a directive fills, mostly by way of a closure.
    fn asserted_facts(&mut self, name: String) {
        let (add, mut scope) = (self.helper("add"), self.scope());
        let keys = format!("[a, {}, {}]", scope.datum(Kind::Term, true), scope.datum(Kind::Term, false));
        self.text += &format!(":- dynamic {name}/2.\n{add}(Value, Key) :- assertz({name}(Key, Value)).\n");
        let value = scope.constant();
        let directive = match (self.rng.u32(..4), &self.meta_predicate) {
            (0 | 1, Some(meta_predicate)) => format!("{meta_predicate}({add}({value}), _)"),
            (0, None) => format!("maplist([Key]>>{add}({value}, Key), {keys})"),
            (1 | 2, _) => format!("maplist({add}({value}), {keys})"),
            _ => format!("forall(member(Key, {keys}), assertz({name}(Key, {value})))"),
        };
        self.text += &optional_clause(&format!(":- ignore({directive})"));
        self.predicates.push(Signature::new(name, &[Kind::Term], &[Kind::Term]));
    }

    /// A predicate that a directive calls, perhaps before its last clause has been loaded.
    fn called_early(&mut self, name: String) {
        self.predicate(name);
        let (own, mut scope) = (self.predicates[self.predicates.len() - 1].clone(), self.scope());
        let mut arguments: Vec<String> = own.inputs.iter().map(|&kind| scope.input(kind)).collect();
        let outputs: Vec<String> = own.outputs.iter().map(|_| scope.private()).collect();
        arguments.extend(outputs.iter().cloned());
        let goals = scope.with_cells(vec![apply(&own.name, &arguments)]).join(", ");
        let shown = format!("( {goals} -> say([{}]) ; say(no) )", outputs.join(", "));
        let mut text = format!(":- {}, catch({shown}, _, say(exception)).\n", begin());
        if self.rng.bool() {
            let mut head = vec!["_".to_owned(); own.inputs.len()];
            head.extend(own.outputs.iter().map(|_| scope.constant()));
            text += &optional_clause(&apply(&own.name, &head));
        }
        self.text += &optional_clauses(&text);
    }

    /// A predicate in the branch of an `:- if` that is taken.
    fn conditional(&mut self, name: String) {
        let conditions = [
            "exists_file('no_such_file.pl')",
            "getenv('NO_SUCH_VARIABLE', _)",
            "current_predicate(nowhere/1)",
            "1 > 2",
        ];
        // A build cannot be sure of a condition that looks outside the program, and becomes careful.
        let is_closed = self.features.family == Family::Plain;
        let falsehood = one_of(&mut self.rng, if is_closed { &conditions[2..] } else { &conditions });
        self.text += &format!(":- if({falsehood}).\n:- {}, say(wrong).\n:- else.\n", begin());
        self.predicate(name);
        self.text += ":- endif.\n";
    }
}
