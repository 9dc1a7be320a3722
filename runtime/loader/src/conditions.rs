//! Conditional compilation: `:- if`, `:- elif`, `:- else` and `:- endif`.

use ferrolog_engine::Machine;
use ferrolog_term::{Fallible, Stop, Term};

use crate::Loader;
use crate::directives::ends_load;
use crate::expand::{expand_goal, has_expansion_hooks};
use crate::functions::expand_functions;
use crate::keeping::keep_files_named_in;
use crate::read::directive_of;
use crate::rehearsal::{ask, note_condition};
use crate::reports::{report_exception, report_mistake};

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
pub(crate) struct Conditions(Vec<Branch>);

impl Conditions {
    pub(crate) fn depth(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_skipping(&self) -> bool {
        self.0.last().is_some_and(|&branch| branch != Branch::Taken)
    }
}

/// Acts on a conditional directive. Returns true if the term needs no further handling: it is such a directive, or lies
/// in a branch that is being skipped.
pub(crate) fn conditional_compilation(m: &mut Machine, term: Term) -> Fallible<bool> {
    let skipping = Loader::of_mut(m).load().conditions.is_skipping();
    let Some((goal, functor)) = directive_of(term).and_then(|goal| Some((goal, goal.functor()?))) else {
        return Ok(skipping);
    };
    let name = m.atoms.shared_name(functor.name());
    let current = match (&*name, functor.arity()) {
        ("if", 1) => Some(if skipping { Branch::Done } else { Branch::Seeking }),
        ("elif", 1) | ("else" | "endif", 0) => Loader::of_mut(m).load().conditions.0.pop(),
        _ => {
            if let Some(place) = Loader::of(m).place().filter(|_| skipping && Loader::of(m).is_in_doubt()) {
                keep_files_named_in(m, goal, Loader::of(m).module(), place.file);
            }
            return Ok(skipping);
        }
    };
    let next = match (current, goal.arguments().next()) {
        (None, _) => {
            let place = Loader::of_mut(m).load().place;
            report_mistake(m, format!("`:- {name}` without `:- if`"), Some(place))?;
            return Ok(true);
        }
        _ if &*name == "endif" => return Ok(true),
        (Some(Branch::Taken | Branch::Done), _) => Branch::Done,
        (Some(Branch::Seeking), Some(condition)) if !holds(m, condition)? => Branch::Seeking,
        (Some(Branch::Seeking), _) => Branch::Taken,
    };
    Loader::of_mut(m).load().conditions.0.push(next);
    Ok(true)
}

fn holds(m: &mut Machine, condition: Term) -> Fallible<bool> {
    let module = Loader::of(m).module();
    let expanded =
        if has_expansion_hooks(m) { expand_goal(m, condition, module) } else { expand_functions(m, condition, module) };
    let tested = expanded.and_then(|condition| {
        note_condition(m, condition, module);
        ask(m, condition, module)
    });
    match tested {
        Err(Stop::Throw(ball)) if !ends_load(m, ball) => {
            report_exception(m, ball, Loader::of(m).place()).map(|()| false)
        }
        solved => solved,
    }
}
