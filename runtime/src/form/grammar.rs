//! Translating grammar rules to clauses.

use super::split_module;
use crate::error::Fallible;
use crate::term::{View, names};
use crate::text::code;
use crate::{Machine, Term};

/// A grammar body still to be translated, between two lists, into an unbound variable.
struct Task {
    body: Term,
    before: Term,
    after: Term,
    hole: Term,
}

impl Machine {
    /// The clause for `Head --> Body`.
    pub fn translate_rule(&mut self, head: Term, body: Term) -> Fallible<Term> {
        let (before, after) = (self.new_var(), self.new_var());
        let (head, body) = match head.deref().as_struct(names::COMMA) {
            Some([head, pushback]) => {
                let middle = self.new_var();
                let body = self.translate_body(body, before, middle)?;
                // SWI-Prolog takes any body for the terminals that are pushed back.
                let pushback = match self.flags.syntax.iso {
                    true => self.terminals(pushback.deref(), after, middle)?,
                    false => self.translate_body(pushback, after, middle)?,
                };
                (head, self.structure(names::COMMA, [body, pushback]))
            }
            None => (head, self.translate_body(body, before, after)?),
        };
        let head = self.nonterminal(head.deref(), before, after)?;
        Ok(self.structure(names::NECK, [head, body]))
    }

    /// The goal that parses `body` from `before`, leaving `after`.
    pub fn translate_body(&mut self, body: Term, before: Term, after: Term) -> Fallible<Term> {
        let (hole, budget) = (self.new_var(), self.heap_cells());
        let mut tasks = vec![Task { body, before, after, hole }];
        let mut steps = 0;
        while let Some(task) = tasks.pop() {
            steps += 1;
            if steps == budget {
                self.ensure_tree(body)?;
            }
            let goal = self.translate_step(&task, &mut tasks)?;
            self.bind(task.hole, goal);
        }
        Ok(hole.deref())
    }

    fn translate_step(&mut self, task: &Task, tasks: &mut Vec<Task>) -> Fallible<Term> {
        let (body, before, after) = (task.body.deref(), task.before, task.after);
        let mut part = |m: &mut Machine, body: Term, before: Term, after: Term| {
            let hole = m.new_var();
            tasks.push(Task { body, before, after, hole });
            hole
        };
        // The rest of the input is unified last, so that a bound one cannot get round a cut.
        let then_nothing = |m: &mut Machine, goal: Term| {
            let same = m.structure(names::EQUALS, [after, before]);
            m.structure(names::COMMA, [goal, same])
        };
        if body.is_var() {
            return Ok(self.structure(names::PHRASE, [body, before, after]));
        }
        if body == Term::NIL || body.is_cons() || body.is_string() {
            return self.terminals(body, before, after);
        }
        let name = self.expect_callable(body)?.name();
        Ok(match (name, &body.arguments().take(3).collect::<Vec<_>>()[..]) {
            (names::COMMA | names::ARROW | names::SOFT_ARROW, &[first, second]) => {
                let middle = self.new_var();
                let parts = [part(self, first, before, middle), part(self, second, middle, after)];
                self.structure(name, parts)
            }
            (names::SEMICOLON | names::BAR, &[first, second]) => {
                let parts = [first, second].map(|branch| part(self, branch, before, after));
                self.structure(names::SEMICOLON, parts)
            }
            (names::NOT_PROVABLE, &[negated]) => {
                let anywhere = self.new_var();
                let goal = part(self, negated, before, anywhere);
                let goal = self.structure(name, [goal]);
                then_nothing(self, goal)
            }
            (names::COLON, &[module, inner]) => {
                let goal = part(self, inner, before, after);
                self.structure(name, [module, goal])
            }
            (names::CURLY, &[goal]) => then_nothing(self, goal),
            (names::CURLY, []) => self.structure(names::EQUALS, [before, after]),
            (names::CUT, []) => then_nothing(self, body),
            _ => self.nonterminal(body, before, after)?,
        })
    }

    fn terminals(&mut self, terminals: Term, before: Term, after: Term) -> Fallible<Term> {
        let list = match terminals.view() {
            View::String(text) => self.list_with_tail(text.chars().map(code), after),
            _ => {
                let items = terminals.as_list().ok_or_else(|| self.type_error("list", terminals))?;
                self.list_with_tail(items, after)
            }
        };
        Ok(self.structure(names::EQUALS, [before, list]))
    }

    fn nonterminal(&mut self, nonterminal: Term, before: Term, after: Term) -> Fallible<Term> {
        let (module, nonterminal) = split_module(nonterminal);
        let name = self.expect_head(nonterminal)?.name();
        if nonterminal.is_cons() || nonterminal == Term::NIL {
            return Err(self.permission_error("define", "dcg_nonterminal", nonterminal));
        }
        let arguments: Vec<Term> = nonterminal.arguments().chain([before, after]).collect();
        let goal = self.compound(name, &arguments);
        Ok(module.map_or(goal, |module| self.structure(names::COLON, [module, goal])))
    }
}
