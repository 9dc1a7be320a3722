//! Goals that are given as text, on a command line or by a host.

use ferrolog_engine::Machine;
use ferrolog_engine::database::ModuleId;
use ferrolog_engine::form::count_if_asked_by;
use ferrolog_io::messages::{describe_exception, report};
use ferrolog_reader::{Diagnostic, Source, read_term};
use ferrolog_term::Term;

use crate::functions::expand_functions;

/// The goal that `text` spells.
pub fn read_goal(m: &mut Machine, text: &str) -> Result<Term, Diagnostic> {
    let parsed = read_term(text, &m.operators, m.syntax)
        .map_err(|error| Diagnostic::syntax(Source::new("the goal".to_owned(), text.to_owned()).into(), &error))?;
    let goal = m.term_of(&parsed).and_then(|(goal, _)| expand_functions(m, goal, ModuleId::USER));
    let goal = goal.map_err(|stop| Diagnostic::error(describe_exception(m, stop.into_ball())))?;
    count_if_asked_by(m, goal);
    Ok(goal)
}

/// The goal that `text` spells. A syntax error is reported.
pub fn parse_goal(m: &mut Machine, text: &str) -> Option<Term> {
    read_goal(m, text).inspect_err(|error| report(m, error)).ok()
}
