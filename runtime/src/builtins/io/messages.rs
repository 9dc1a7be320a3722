//! What `library(messages)` and `library(listing)` need of the runtime.

use ferrolog_reader::Diagnostic;

use crate::builtins::Builtin;
use crate::effects::Effects;
use crate::term::names;
use crate::{Machine, Solved, Term};

pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("$report(+,+)", report).does(Effects::WRITES),
    Builtin::det("$describe_exception(@,-)", describe_exception).does(Effects::READS_STATE),
    Builtin::det("$lettered_variables(@,?)", lettered_variables).does(Effects::READS_STATE),
];

/// Shows an error or a warning, with the place that is being loaded.
fn report(m: &mut Machine, arguments: &[Term]) -> Solved {
    let text = m.expect_text(arguments[1])?;
    let diagnostic =
        if arguments[0] == names::ERROR.into() { Diagnostic::error(text) } else { Diagnostic::warning(text) };
    let severity = diagnostic.severity;
    if !m.is_rehearsing() {
        m.report(&m.loader.locate(diagnostic, m.loader.place()));
    }
    m.count_message(severity).map(|()| true)
}

fn describe_exception(m: &mut Machine, arguments: &[Term]) -> Solved {
    let words = m.string(&m.own_words(arguments[0]));
    Ok(m.unify(arguments[1], words))
}

/// The `variable_names` option under which variables are `A`, `B` and so on, or `_` if they occur once.
fn lettered_variables(m: &mut Machine, arguments: &[Term]) -> Solved {
    let letters = m.lettered_variables(arguments[0]);
    m.ensure_room(5 * letters.len())?;
    let bindings = m.map_list(letters, Term::NIL, |m, (variable, name)| {
        let name = m.atom(&name);
        m.structure(names::EQUALS, [name, variable])
    });
    Ok(m.unify(arguments[1], bindings))
}
