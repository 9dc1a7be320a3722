//! What `library(messages)` and `library(listing)` need of the runtime.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::messages::{count_message, own_words};
use ferrolog_loader::Loader;
use ferrolog_reader::Diagnostic;
use ferrolog_term::{Solved, Term, names};

pub(crate) const BUILTINS: &[Builtin] = &[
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
    if !Loader::of(m).is_rehearsing() {
        ferrolog_io::messages::report(m, &Loader::of(m).locate(diagnostic, Loader::of(m).place()));
    }
    count_message(m, severity).map(|()| true)
}

fn describe_exception(m: &mut Machine, arguments: &[Term]) -> Solved {
    let words = m.heap.string(&own_words(m, arguments[0]));
    Ok(m.unify(arguments[1], words))
}

/// The `variable_names` option under which variables are `A`, `B` and so on, or `_` if they occur once.
fn lettered_variables(m: &mut Machine, arguments: &[Term]) -> Solved {
    let letters = ferrolog_io::write::lettered_variables(m, arguments[0]);
    m.ensure_room(5 * letters.len())?;
    let bindings = m.map_list(letters, Term::NIL, |m, (variable, name)| {
        let name = m.atom(&name);
        m.structure(names::EQUALS, [name, variable])
    });
    Ok(m.unify(arguments[1], bindings))
}
