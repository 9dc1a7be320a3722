//! Conditional compilation: `:- if`, `:- elif`, `:- else` and `:- endif`.

use super::read::directive_of;
use crate::term::names;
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

    pub(super) fn is_seeking(&self) -> bool {
        self.0.last() == Some(&Branch::Seeking)
    }

    /// Whether a directive called `name` would have its argument tested now.
    pub(super) fn would_test(&self, name: &str) -> bool {
        name == "if" && !self.is_skipping() || name == "elif" && self.is_seeking()
    }

    /// Takes up reading inside `depth` more conditionals, each in its branch unless the last is `seeking` one.
    pub(super) fn resume(&mut self, depth: usize, seeking: bool) {
        self.0.extend((1..=depth).map(|level| if seeking && level == depth { Branch::Seeking } else { Branch::Taken }));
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
            _ => return Ok(skipping),
        };
        let next = match (current, goal.arguments().next()) {
            (None, _) => {
                let place = self.loader.load().place;
                self.reading_error(format!("`:- {name}` without `:- if`"), place);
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
        match self.once(condition, self.loader.module()) {
            Err(Stop::Throw(ball)) if ball != names::ABORTED.into() => {
                let (message, place) = (self.describe_exception(ball), self.loader.load().place);
                self.reading_error(message, place);
                Ok(false)
            }
            solved => solved,
        }
    }
}
