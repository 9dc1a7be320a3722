//! The text of a generated program, with marks on the parts that it can do without.

use std::collections::BTreeSet;

use crate::features::Features;

/// Stands for whatever keeps a program's names apart from those of the others in its file.
pub const SUFFIX: &str = "§";

const GOAL: char = '«';
const LINE: char = '‹';
const END: char = '»';
const FILE: char = '¶';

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

/// A further file of a program, to follow the text of its main file.
pub fn further_file(name: &str, text: &str) -> String {
    format!("{FILE}{name}\n{text}")
}

/// The name by which the driver knows the program at `position` in a file.
pub fn program_name(position: usize) -> String {
    format!("program{}", suffix(position))
}

fn suffix(position: usize) -> String {
    if position == 0 { String::new() } else { format!("_{position}") }
}

/// A program that terminates whichever of its optional parts are left out.
#[derive(Clone)]
pub struct Program {
    pub features: Features,
    pub text: String,
}

/// A program without its marks.
pub struct Source {
    /// What goes in the file that it shares with other programs.
    pub main: String,
    /// The name and the text of each file of its own.
    pub files: Vec<(String, String)>,
}

impl Program {
    /// The number of its optional parts.
    pub fn parts(&self) -> usize {
        self.text.matches([GOAL, LINE]).count()
    }

    /// The program without the parts at these positions.
    pub fn without(&self, unwanted: &BTreeSet<usize>) -> Program {
        let (mut kept, mut position, mut hidden) = (String::new(), 0, 0);
        for character in self.text.chars() {
            match character {
                GOAL | LINE => {
                    if hidden == 0 && !unwanted.contains(&position) {
                        kept.push(character);
                    } else {
                        if hidden == 0 && character == GOAL {
                            kept += "true";
                        }
                        hidden += 1;
                    }
                    position += 1;
                }
                END if hidden > 0 => hidden -= 1,
                _ if hidden > 0 => {}
                _ => kept.push(character),
            }
        }
        Program { features: self.features, text: kept.replace("true, ", "").replace(", true.", ".") }
    }

    /// Its text as the program at `position` in a file.
    pub fn source(&self, position: usize) -> Source {
        let text = self.text.replace([GOAL, LINE, END], "").replace(SUFFIX, &suffix(position));
        let mut pieces = text.split(FILE);
        let main = pieces.next().unwrap_or_default().to_owned();
        let files = pieces.filter_map(|piece| piece.split_once('\n'));
        Source { main, files: files.map(|(name, text)| (name.to_owned(), text.to_owned())).collect() }
    }
}
