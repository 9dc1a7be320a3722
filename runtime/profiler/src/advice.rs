//! Why a row of a profile may be slow, and a change to try.

use std::time::Duration;

use ferrolog_engine::backtrace::Way;

use crate::Explanations;
use crate::profile::{COLLECTION, CONTROL, DISPATCH, Predicate, Row};
use crate::table::grouped;

/// So many clauses tried for each call, on average, mean that no index tells them apart.
const MANY_TRIES: u64 = 8;
/// So does this much time for each call of a predicate that has at least [`MANY_FACTS`] facts and no rules.
const SLOW_LOOKUP: Duration = Duration::from_micros(5);
const MANY_FACTS: usize = 64;

const BY_NAME: [&str; 2] = [
    "a call by name looks up its predicate, and tests its arguments, each time",
    "write the goal out, or pass a closure that is known where it is passed, so that the compiler can put it in",
];

fn remark([note, help]: [&str; 2]) -> Vec<String> {
    vec![format!("note: {note}"), format!("help: {help}")]
}

/// The lines of advice for the row of this name.
pub(crate) fn advice(name: &str, row: &Row, explanations: Explanations) -> Vec<String> {
    match (name, &row.predicate) {
        (DISPATCH, None) => remark(BY_NAME),
        (COLLECTION, None) => remark([
            "the collector takes time for the terms that are live, and choice points keep old ones live",
            "cut the choice points that are not needed, or run independent steps under forall/2",
        ]),
        (CONTROL, None) => remark([
            "this is the time of built-ins after their first solution, of collecting solutions, and of tables",
            "look in the callers for large solutions that findall/3 or a table copies, and for long enumerations",
        ]),
        (_, Some(predicate)) if predicate.is_own => {
            [indexing(row, predicate), deoptimisation(row), compilation(name, row, predicate, explanations)].concat()
        }
        _ if name.starts_with("call/") => remark(BY_NAME),
        _ => Vec::new(),
    }
}

fn indexing(row: &Row, predicate: &Predicate) -> Vec<String> {
    let clauses = grouped(predicate.clauses as u64);
    let is_slow_lookup = || row.own.div_f64(row.calls as f64) >= SLOW_LOOKUP;
    let note = match row.tries.checked_div(row.calls) {
        Some(tries) if tries >= MANY_TRIES => format!("a call tries {} clauses on average", grouped(tries)),
        Some(_) if !predicate.has_rules && predicate.clauses >= MANY_FACTS && is_slow_lookup() => {
            format!("its calls are slow for a lookup among {clauses} facts, so they may use no index")
        }
        _ => return Vec::new(),
    };
    remark([&note, "bind an argument that tells the clauses apart before the call, and have it in their heads"])
}

fn deoptimisation(row: &Row) -> Vec<String> {
    if row.deoptimised <= row.own / 4 {
        return Vec::new();
    }
    remark([
        "its native code often leaves the rest of a clause to the interpreter",
        "look for arguments that are unbound in only some calls, attributed variables, exceptions or very deep recursion",
    ])
}

fn compilation(name: &str, row: &Row, predicate: &Predicate, explanations: Explanations) -> Vec<String> {
    let explanation = explanations.iter().find(|(known, _)| *known == name);
    let mut lines: Vec<String> = explanation.iter().flat_map(|(_, text)| text.lines()).map(str::to_owned).collect();
    if !row.ways.contains(&Way::Interpreted) || !predicate.has_rules || predicate.is_tabled {
        return lines;
    }
    if row.ways.contains(&Way::Native) {
        lines.extend(remark([
            "some calls by name suit none of the modes that it is compiled for, and are interpreted",
            "write such a call out in a static rule, so that the compiler sees its mode",
        ]));
    } else if lines.is_empty() && predicate.is_dynamic {
        lines = remark([
            "it is dynamic, so it is always interpreted",
            "keep the rules that never change in a static predicate",
        ]);
    } else if lines.is_empty() {
        lines = remark(["it is interpreted", "run with `--compiled`; `ferrolog explain` says how it is compiled then"]);
    }
    lines
}
