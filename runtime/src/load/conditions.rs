//! Conditional compilation: `:- if`, `:- elif`, `:- else` and `:- endif`.

use super::read::directive_of;
use crate::{Fallible, Machine, Stop, Term};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// No branch has been taken yet.
    Seeking,
    /// An earlier branch was taken, or the whole construct is being skipped.
    Done,
}

/// The open conditionals of one file, outermost first.
#[derive(Default)]
pub(super) struct Conditions(Vec<Branch>);

impl Conditions {
    pub(super) fn depth(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_skipping(&self) -> bool {
        self.0.last().is_some_and(|&branch| branch != Branch::Taken)
    }
}

impl Machine {
    /// Acts on a conditional directive. Says whether the term is dealt with, as one is that must be skipped.
    pub(super) fn conditional_compilation(&mut self, term: Term) -> Fallible<bool> {
        let skipping = self.loader.load().conditions.is_skipping();
        let Some((goal, functor)) = directive_of(term).and_then(|goal| Some((goal, goal.functor()?))) else {
            return Ok(skipping);
        };
        let name = self.atoms.shared_name(functor.name());
        let current = match (&*name, functor.arity()) {
            ("if", 1) => Some(if skipping { Branch::Done } else { Branch::Seeking }),
            ("elif", 1) | ("else" | "endif", 0) => self.loader.load().conditions.0.pop(),
            _ => {
                if let Some(place) = self.loader.place().filter(|_| skipping && self.is_in_doubt()) {
                    self.keep_files_named_in(goal, self.loader.module(), place.file);
                }
                return Ok(skipping);
            }
        };
        let next = match (current, goal.arguments().next()) {
            (None, _) => {
                let place = self.loader.load().place;
                self.report_mistake(format!("`:- {name}` without `:- if`"), Some(place))?;
                return Ok(true);
            }
            _ if &*name == "endif" => return Ok(true),
            (Some(Branch::Taken | Branch::Done), _) => Branch::Done,
            (Some(Branch::Seeking), Some(condition)) if !self.holds(condition)? => Branch::Seeking,
            (Some(Branch::Seeking), _) => Branch::Taken,
        };
        self.loader.load().conditions.0.push(next);
        Ok(true)
    }

    fn holds(&mut self, condition: Term) -> Fallible<bool> {
        let module = self.loader.module();
        let expanded = if self.has_expansion_hooks() { self.expand_goal(condition, module) } else { Ok(condition) };
        match expanded.and_then(|condition| self.ask(condition, module)) {
            Err(Stop::Throw(ball)) if !self.ends_load(ball) => {
                self.report_exception(ball, self.loader.place()).map(|()| false)
            }
            solved => solved,
        }
    }
}
