//! Tabled predicates.

use super::terms::Kind;
use super::{Generator, Signature};
use crate::features::one_of;
use crate::text::{optional_clause, optional_goal};

impl Generator {
    /// Now and then, the declaration that tables the predicate whose text begins at `start`. A table would hold a copy
    /// of a cell, so a predicate that takes one has none.
    pub fn table_declaration(&mut self, own: &Signature, start: usize) -> String {
        let may_be_tabled =
            self.features.tabling && !own.inputs.contains(&Kind::Cell) && !self.text[start..].contains(":- table");
        if may_be_tabled && self.rng.u32(..3) == 0 {
            return optional_clause(&format!(":- table {}/{}", own.name, own.arity()));
        }
        String::new()
    }

    /// The paths of a small graph, by recursion that ends only because it is tabled. Every answer is made of the
    /// graph's constants, or is the least of some positive lengths.
    pub fn reachability(&mut self, own: &mut Signature) {
        let (path, edge, mut scope) = (own.name.clone(), self.helper("edge"), self.scope());
        let nodes = ["a", "b", "1", "[]", "f(a)"];
        for _ in 0..self.rng.u32(3..=6) {
            let [from, to] = [(); 2].map(|()| one_of(&mut self.rng, &nodes));
            self.text += &optional_clause(&format!("{edge}({from}, {to})"));
        }
        // Under negation the goal can neither bind an answer nor cut the search of a table that is being filled.
        scope.known = ["From", "Via", "To"].map(|name| (name.to_owned(), Kind::Term)).to_vec();
        scope.features.cells = None;
        self.callees.retain(|callee| !callee.inputs.contains(&Kind::Cell));
        let goal = scope.goal(0, &self.callees);
        let filter = optional_goal(&format!("{}(( {goal} ))", scope.pick(&["\\+", "\\+ \\+"])));

        let (declaration, clauses) = match self.rng.u32(..5) {
            0 => ("@/2", "@(From, To) :- @(From, Via), #(Via, To), ?.\n@(From, To) :- #(From, To).\n"),
            1 => ("@/2", "@(From, To) :- #(From, To).\n@(From, To) :- #(From, Via), @(Via, To), ?.\n"),
            2 => ("@/2", "@(From, To) :- #(From, To).\n@(From, To) :- @(From, Via), @(Via, To), ?.\n"),
            3 => ("@/2", "@(From, To) :- ( @(To, From) ; #(From, To) ; @(From, Via), #(Via, To) ), ?.\n"),
            _ => (
                "@(_, _, min)",
                "@(From, To, 1) :- #(From, To).\n\
                 @(From, To, Length) :- @(From, Via, Less), #(Via, To), ?, Length is Less + 1.\n",
            ),
        };
        own.inputs = vec![Kind::Term];
        own.outputs = if declaration == "@/2" { vec![Kind::Term] } else { vec![Kind::Term, Kind::Number] };
        let text = format!(":- table {declaration}.\n{clauses}");
        self.text += &text.replace('@', &path).replace('#', &edge).replace('?', &filter);
    }
}
