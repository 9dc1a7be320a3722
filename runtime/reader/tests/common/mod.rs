//! Shows terms in a notation that owes nothing to operators.

use ferrolog_reader::{Node, Parsed, chars};

/// Functional notation for everything but lists. Variables keep their names.
pub fn canonical(term: &Parsed) -> String {
    let mut stack: Vec<String> = Vec::new();
    for node in &term.nodes {
        let mut take = |count: u32| stack.split_off(stack.len() - count as usize).join(",");
        let text = match node {
            Node::Var(index) => term.variables[*index as usize].name.to_owned(),
            Node::Nil => "[]".to_owned(),
            Node::NilCompound { arity } => format!("[]({})", take(*arity)),
            Node::Atom(name) => atom(name),
            Node::Int(value) => value.to_string(),
            Node::Big(big) => big.value().to_string(),
            Node::Rational(parts) => format!("{}r{}", parts[0].value(), parts[1].value()),
            Node::Float(value) => format!("{value:?}"),
            Node::String(text) => format!("{text:?}"),
            Node::Compound { name, arity } => format!("{}({})", atom(name), take(*arity)),
            Node::Dict { len } => format!("{1}{{{0}}}", take(2 * len), take(1)),
            Node::List { len } => match (take(1), take(*len)) {
                (tail, elements) if tail == "[]" => format!("[{elements}]"),
                (tail, elements) => format!("[{elements}|{tail}]"),
            },
        };
        stack.push(text);
    }
    assert_eq!(stack.len(), 1, "the nodes must make exactly one term");
    stack.remove(0)
}

fn atom(name: &str) -> String {
    if chars::atom_needs_quotes(name) { format!("'{}'", name.escape_debug()) } else { name.to_owned() }
}
