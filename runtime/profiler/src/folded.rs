//! Folded stacks, the text that tools for flame graphs read, and `ferrolog explain` and `ferrolog build` too.
//!
//! ```text
//! # ferrolog profile, format v2
//! main/0;queens/2;safe/1 52000
//! # end
//! ```
//!
//! A line has a stack with its outermost frame first, and the microseconds that were spent there. The comments after the
//! stacks hold the run's [`Usage`]. Format v1 has only the first line and the stacks.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::usage::Usage;

/// The time of each stack.
pub type Stacks = BTreeMap<Vec<String>, Duration>;

/// The first line, up to its version.
pub(crate) const MARK: &str = "# ferrolog profile, format ";
/// No stack starts so, as a name with a space is quoted.
const COMMENT: &str = "# ";
/// The last line, by which a file is known to be whole.
const END: &str = "# end";
/// Stands for a semicolon in a name. Quoting an atom never writes it so.
const SEMICOLON: &str = r"\x3b\";

pub(crate) fn write(stacks: &Stacks, usage: &Usage) -> String {
    let stacks = stacks.iter().map(|(stack, time)| {
        let frames: Vec<String> = stack.iter().map(|name| name.replace(';', SEMICOLON)).collect();
        format!("{} {}\n", frames.join(";"), time.as_micros())
    });
    let lines: String = stacks.chain(usage.lines().map(|line| format!("{COMMENT}{line}\n"))).collect();
    format!("{MARK}v2\n{lines}{END}\n")
}

/// The stacks and the usage in the text of a profile, or what is wrong with it.
pub fn read(text: &str) -> Result<(Stacks, Usage), String> {
    let mut lines = text.lines();
    let mut usage = match lines.next().and_then(|first| first.strip_prefix(MARK)) {
        Some("v1") => None,
        Some("v2") if lines.next_back() == Some(END) => Some(Usage::default()),
        Some("v2") => return Err("its end is missing".to_owned()),
        Some(other) => return Err(format!("its format is {other}, and this ferrolog reads v1 and v2")),
        None => return Err("it does not hold the folded stacks of a profiled run".to_owned()),
    };
    let mut stacks = Stacks::new();
    for (number, line) in (2..).zip(lines) {
        if let Some((usage, comment)) = usage.as_mut().zip(line.strip_prefix(COMMENT)) {
            usage.add_line(comment).ok_or_else(|| format!("line {number} is damaged"))?;
            continue;
        }
        let parts = line.rsplit_once(' ').and_then(|(stack, time)| Some((stack, time.parse().ok()?)));
        let (stack, time) = parts.ok_or_else(|| format!("line {number} is not a stack and a time"))?;
        let total = stacks.entry(stack.split(';').map(|name| name.replace(SEMICOLON, ";")).collect()).or_default();
        *total = total.saturating_add(Duration::from_micros(time));
    }
    let usage = usage.unwrap_or_else(|| Usage::sampled(&stacks));
    Ok((stacks, usage))
}
