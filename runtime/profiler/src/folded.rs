//! Folded stacks, the text that tools for flame graphs read, and `ferrolog explain --profile` too.
//!
//! ```text
//! # ferrolog profile, format v1
//! main/0;queens/2;safe/1 52000
//! ```
//!
//! After the first line, each has a stack with its outermost frame first, and the microseconds that were spent there.

use std::collections::BTreeMap;
use std::time::Duration;

/// The time of each stack.
pub type Stacks = BTreeMap<Vec<String>, Duration>;

/// The first line, up to its version.
pub(crate) const MARK: &str = "# ferrolog profile, format ";
const VERSION: &str = "v1";
/// Stands for a semicolon in a name. Quoting an atom never writes it so.
const SEMICOLON: &str = r"\x3b\";

pub(crate) fn write(stacks: &Stacks) -> String {
    let lines = stacks.iter().map(|(stack, time)| {
        let frames: Vec<String> = stack.iter().map(|name| name.replace(';', SEMICOLON)).collect();
        format!("{} {}\n", frames.join(";"), time.as_micros())
    });
    format!("{MARK}{VERSION}\n{}", lines.collect::<String>())
}

/// The stacks in the text of a profile, or what is wrong with it.
pub fn read(text: &str) -> Result<Stacks, String> {
    let mut lines = text.lines();
    match lines.next().and_then(|first| first.strip_prefix(MARK)) {
        Some(VERSION) => {}
        Some(other) => return Err(format!("its format is {other}, and this ferrolog reads {VERSION}")),
        None => return Err("it does not hold the folded stacks of a profiled run".to_owned()),
    }
    let mut stacks = Stacks::new();
    for (number, line) in (2..).zip(lines) {
        let parts = line.rsplit_once(' ').and_then(|(stack, time)| Some((stack, time.parse().ok()?)));
        let (stack, time) = parts.ok_or_else(|| format!("line {number} is not a stack and a time"))?;
        let total = stacks.entry(stack.split(';').map(|name| name.replace(SEMICOLON, ";")).collect()).or_default();
        *total = total.saturating_add(Duration::from_micros(time));
    }
    Ok(stacks)
}
