//! The report for a terminal: a table of the predicates that took longest, and then the first few in detail.

use std::cmp::Reverse;
use std::time::Duration;

use ferrolog_engine::backtrace::Way;
use ferrolog_platform::sorting::sort_by_key;

use crate::Explanations;
use crate::advice::advice;
use crate::profile::{Profile, Row};

/// The most rows that are shown in detail.
const DETAILED: usize = 5;
/// The most callers and rules that are shown for one of them.
const LISTED: usize = 3;

/// Which rows are shown.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub(crate) top: usize,
    /// Whether they are ordered by their total time, instead of their own.
    pub(crate) is_cumulative: bool,
}

impl Default for Layout {
    fn default() -> Layout {
        Layout { top: 25, is_cumulative: false }
    }
}

/// A count with commas between its thousands.
pub(crate) fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

fn kind(row: &Row) -> &'static str {
    match (row.ways.contains(&Way::Native), row.ways.contains(&Way::Interpreted)) {
        _ if row.predicate.is_none() => "runtime",
        (true, true) => "mixed",
        (true, false) => "native",
        (false, true) => "interpreted",
        (false, false) if row.ways.contains(&Way::Builtin) => "built-in",
        (false, false) => "-",
    }
}

pub(crate) fn report(profile: &Profile, layout: Layout, explanations: Explanations) -> String {
    let mut rows: Vec<(&String, &Row)> = profile.rows.iter().collect();
    sort_by_key(&mut rows, |(_, row)| {
        Reverse((if layout.is_cumulative { row.total } else { row.own }, row.total, row.calls))
    });
    rows.truncate(layout.top);
    let (seconds, clock) = (profile.time.as_secs_f64(), if profile.is_wall_time { "wall" } else { "CPU" });
    let mut text = format!("Profile of {seconds:.3} s of {clock} time, in {} samples\n", grouped(profile.samples));
    if !rows.is_empty() {
        text += &format!("\n{:>6} {:>6} {:>14}  {:<11}  predicate\n", "self", "total", "calls", "runs as");
    }
    for (name, row) in &rows {
        let calls = if row.calls == 0 { "-".to_owned() } else { grouped(row.calls) };
        let (own, total) = (profile.share(row.own), profile.share(row.total));
        text += &format!("{own:>5.1}% {total:>5.1}% {calls:>14}  {:<11}  {name}\n", kind(row));
    }
    for (name, row) in rows.iter().take(DETAILED).filter(|(_, row)| !row.total.is_zero()) {
        let lines = [callers(profile, row), rules(profile, row), advice(name, row, explanations)].concat();
        if !lines.is_empty() {
            text += &format!("\n{name}\n");
            text.extend(lines.iter().map(|line| format!("{}\n", format!("    {line}").trim_end())));
        }
    }
    text
}

fn callers(profile: &Profile, row: &Row) -> Vec<String> {
    let mut callers: Vec<(&String, &Duration)> = row.callers.iter().collect();
    sort_by_key(&mut callers, |&(_, time)| Reverse(time));
    callers.iter().take(LISTED).map(|&(name, &time)| format!("{:>5.1}%  from {name}", profile.share(time))).collect()
}

fn rules(profile: &Profile, row: &Row) -> Vec<String> {
    let Some(predicate) = row.predicate.as_ref().filter(|predicate| predicate.is_own) else { return Vec::new() };
    let mut rules: Vec<_> = row.rules.iter().collect();
    sort_by_key(&mut rules, |(_, rule)| Reverse((rule.time, rule.tries)));
    let lines = rules.into_iter().take(LISTED).map(|(line, rule)| {
        let place = predicate.file.as_ref().map_or_else(|| format!("line {line}"), |file| format!("{file}:{line}"));
        let tries = match rule.tries {
            0 => String::new(),
            1 => ", tried once".to_owned(),
            tries => format!(", tried {} times", grouped(tries)),
        };
        format!("{:>5.1}%  in the clause at {place}{tries}", profile.share(rule.time))
    });
    lines.collect()
}
