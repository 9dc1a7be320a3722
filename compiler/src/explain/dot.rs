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
    /// The calls among the entries in the DOT language, with each coloured by its determinism.
    pub fn dot(&self) -> String {
        let mut text = "digraph calls {\n    node [shape=box, style=\"rounded,filled\"];\n".to_owned();
        for (number, entry) in self.entries.iter().enumerate() {
            let determinism = entry.determinism.map_or_else(String::new, |determinism| format!("{determinism}, "));
            let label = quoted(&format!("{}\n{determinism}{}", entry.title.trim_end_matches(','), entry.scheme));
            text += &format!("    p{number} [label={label}, fillcolor={}];\n", colour(entry.determinism));
        }
        for (caller, entry) in self.entries.iter().enumerate() {
            let callees = self.entries.iter().enumerate().filter(|(_, other)| entry.callees.contains(&other.title));
            text.extend(callees.map(|(callee, _)| format!("    p{caller} -> p{callee};\n")));
        }
        text + "}\n"
    }
}
