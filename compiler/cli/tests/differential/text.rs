//! The text of a generated program, with marks on the parts that it can do without.

use std::collections::BTreeSet;

/// Stands for whatever keeps a program's names apart from those of the others in its file.
pub const SUFFIX: &str = "§";

const GOAL: char = '«';
const LINE: char = '‹';
const END: char = '»';

/// A goal that shrinking may replace by `true`.
pub fn optional_goal(goal: &str) -> String {
    format!("{GOAL}{goal}{END}")
}

/// A clause that shrinking may leave out.
pub fn optional_clause(clause: &str) -> String {
    optional_clauses(&format!("{clause}.\n"))
}

/// Whole lines that shrinking may leave out together.
pub fn optional_clauses(lines: &str) -> String {
    format!("{LINE}{lines}{END}")
}

/// A program that terminates whichever of its optional parts are left out.
#[derive(Clone)]
pub struct Program(pub String);

impl Program {
    /// The number of its optional parts.
    pub fn parts(&self) -> usize {
        self.0.matches([GOAL, LINE]).count()
    }

    /// The program without the parts at these positions.
    pub fn without(&self, unwanted: &BTreeSet<usize>) -> Program {
        let (mut kept, mut position, mut hidden) = (String::new(), 0, 0);
        for character in self.0.chars() {
            match character {
                GOAL | LINE => {
                    if hidden == 0 && !unwanted.contains(&position) {
                        kept.push(character);
                    } else {
                        kept.extend((hidden == 0 && character == GOAL).then_some("true"));
                        hidden += 1;
                    }
                    position += 1;
                }
                END if hidden > 0 => hidden -= 1,
                _ if hidden > 0 => {}
                _ => kept.push(character),
            }
        }
        Program(kept.replace("true, ", "").replace(", true.", "."))
    }

    /// Its clauses as the program at `position` in a file.
    pub fn source(&self, position: usize) -> String {
        let suffix = if position == 0 { String::new() } else { format!("_{position}") };
        self.0.replace([GOAL, LINE, END], "").replace(SUFFIX, &suffix)
    }
}
