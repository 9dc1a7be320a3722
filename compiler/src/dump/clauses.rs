//! Printing predicates in core form, laid out as Prolog.

use ferrolog_runtime::Machine;
use ferrolog_runtime::form::Goal;

use super::terms::TermWriter;
use crate::naming::{indicator, plain_indicator};
use crate::program::{Predicate, Provenance};

/// A comment that says where a predicate comes from, and its clauses.
pub(super) fn predicate(m: &mut Machine, predicate: &Predicate) -> String {
    let provenance = match predicate.provenance {
        Provenance::Source => String::new(),
        Provenance::Library => ", from a library".to_owned(),
        Provenance::Outlined => ", made of a goal".to_owned(),
        Provenance::Specialised(original) => format!(", a copy of {}", indicator(m, original)),
        Provenance::Fragment { generator, .. } => format!(", for a loop over {}", plain_indicator(m, generator)),
    };
    let mut text = format!("% {}{provenance}\n", indicator(m, predicate.id));
    for clause in &predicate.clauses {
        let mut writer = TermWriter::new(m, clause);
        text += &writer.call((predicate.module, predicate.functor), &clause.head);
        if !clause.body.is_empty() {
            text += &format!(" :-\n    {}", conjunction(&clause.body, 1, &mut writer));
        }
        text += ".\n";
    }
    text
}

/// The text of some goals, whose first line has been indented `depth` times.
fn conjunction(goals: &[Goal], depth: usize, writer: &mut TermWriter<'_>) -> String {
    if goals.is_empty() {
        return "true".to_owned();
    }
    let goals: Vec<String> = goals.iter().map(|one| goal(one, depth, writer)).collect();
    goals.join(&format!(",\n{}", "    ".repeat(depth)))
}

fn goal(goal: &Goal, depth: usize, writer: &mut TermWriter<'_>) -> String {
    let operators = match goal {
        Goal::Call(module, functor, arguments) => return writer.call((*module, *functor), arguments),
        Goal::Or(branches) => vec![";"; branches.len() - 1],
        Goal::If(conditional) => vec![if conditional.soft { "*->" } else { "->" }, ";"],
        Goal::Unify(..)
        | Goal::Is(..)
        | Goal::Compare(..)
        | Goal::Test(..)
        | Goal::Identical(..)
        | Goal::Cut
        | Goal::Barrier(_)
        | Goal::Fail => {
            let term = writer.builder.goal(goal);
            return writer.text(term);
        }
    };
    let mut text = String::new();
    for (operator, branch) in ["("].into_iter().chain(operators).zip(goal.branches()) {
        text += &format!("{operator:4}{}\n{}", conjunction(branch, depth + 1, writer), "    ".repeat(depth));
    }
    text + ")"
}
