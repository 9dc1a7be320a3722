//! `$Var` in a query, which stands for the value that `Var` had in the last answer that bound it.

use std::collections::BTreeMap;

use ferrolog_builtins::write_options_of;
use ferrolog_engine::Machine;
use ferrolog_engine::machine::Extension;
use ferrolog_io::stream::{Streams, put_text};
use ferrolog_io::write::append_term;
use ferrolog_reader::{Node, Parsed};
use ferrolog_term::{AtomMarks, Fallible, Solved, Stored, Term};

use crate::Binding;

/// The most cells in a value that is kept.
const MAX_CELLS: usize = 1 << 18;

/// The values from earlier answers, by the names of their variables. They are charged to the program space.
#[derive(Clone, Default)]
struct Values(BTreeMap<String, Stored>);

impl Extension for Values {
    fn keep_atoms(&self, marks: &mut AtomMarks) {
        self.0.values().for_each(|value| marks.stored(value));
    }

    fn save(&self) -> Option<Box<dyn Extension>> {
        Some(Box::new(self.clone()))
    }
}

/// Keeps the values of an answer. A variable whose new value is too large to keep loses its old one too.
pub(crate) fn remember(m: &mut Machine, bindings: &[Binding]) {
    for (name, value) in bindings.iter().filter(|(_, value)| !value.deref().is_plain_var()) {
        if let Some(old) = m.extension::<Values>().0.remove(name) {
            m.program_space.reserved -= old.bytes();
        }
        let value = m.store(*value);
        if value.size() <= MAX_CELLS && m.reserve_program_space(value.bytes()).is_ok() {
            m.extension::<Values>().0.insert(name.clone(), value);
        }
    }
}

/// Takes the `$` off each `$Var`, and returns the numbers of those variables.
pub(crate) fn take_marks(query: &mut Parsed<'_>) -> Vec<usize> {
    let mut marked = Vec::new();
    for at in (1..query.nodes.len()).rev() {
        if let [Node::Var(number), Node::Compound { name, arity: 1 }] = &query.nodes[at - 1..=at]
            && name == "$"
        {
            marked.push(*number as usize);
            query.nodes.remove(at);
            query.spans.remove(at);
        }
    }
    marked.sort_unstable();
    marked.dedup();
    marked
}

/// Binds a new variable of a query to the value that its name had.
pub(crate) fn recall(m: &mut Machine, name: &str, variable: Term) -> Fallible<()> {
    let Some(value) = m.extension::<Values>().0.get(name).cloned() else {
        let name = m.atom(name);
        let error = m.existence_error("answer_variable", name);
        return Err(m.with_reason(error, "no earlier answer has bound it, or its value was too large to keep"));
    };
    let value = m.load(&value);
    m.unify(variable, value);
    Ok(())
}

/// `print_toplevel_variables/0`.
pub(crate) fn print_values(m: &mut Machine, _: &[Term]) -> Solved {
    let (mut text, options) = (String::new(), write_options_of(m, "answer_write_options")?);
    for (name, value) in m.extension::<Values>().0.clone() {
        text += &format!("${name} = ");
        let value = m.load(&value);
        append_term(m, &mut text, value, &options)?;
        text.push('\n');
    }
    put_text(m, Streams::of(m).current_output, &text).map(|()| true)
}
