//! The call graph, for Graphviz.

use super::{Determinism, Explanation};

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn colour(determinism: Option<Determinism>) -> &'static str {
    match determinism {
        Some(Determinism::Det) => "palegreen",
        Some(Determinism::Semidet) => "lightblue",
        Some(Determinism::Multi) => "khaki",
        Some(Determinism::Nondet) => "lightsalmon",
        None => "lightgrey",
    }
}

impl Explanation {
    /// The call graph in the DOT language, with each procedure coloured by its determinism.
    pub fn dot(&self) -> String {
        let mut text = "digraph calls {\n    node [shape=box, style=\"rounded,filled\"];\n".to_owned();
        for (number, report) in self.reports.iter().enumerate() {
            let determinism = report.determinism.map_or_else(String::new, |determinism| format!("{determinism}, "));
            let label = quoted(&format!("{}\n{determinism}{}", report.title.trim_end_matches(','), report.scheme));
            text += &format!("    p{number} [label={label}, fillcolor={}];\n", colour(report.determinism));
        }
        for (caller, report) in self.reports.iter().enumerate() {
            let callees = self.reports.iter().enumerate().filter(|(_, other)| report.callees.contains(&other.title));
            text.extend(callees.map(|(callee, _)| format!("    p{caller} -> p{callee};\n")));
        }
        text + "}\n"
    }
}
