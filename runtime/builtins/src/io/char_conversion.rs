//! ISO's conversion of characters, which applies to terms that are read while the flag `char_conversion` is set.

use ferrolog_engine::effects::Effects;
use ferrolog_engine::{Builtin, Machine};
use ferrolog_io::Conversions;
use ferrolog_loader::check_syntax_is_open;
use ferrolog_platform::sorting::sort;
use ferrolog_term::{Solved, Term};

pub(crate) const BUILTINS: &[Builtin] = &[
    Builtin::det("char_conversion(+,+)", char_conversion).does(Effects::CHANGES_SYNTAX),
    Builtin::nondet("current_char_conversion(-,-)", current_char_conversion).does(Effects::READS_STATE),
];

fn char_conversion(m: &mut Machine, arguments: &[Term]) -> Solved {
    if arguments.iter().any(|argument| argument.is_var()) {
        return Err(m.instantiation_error());
    }
    let (Some(from), Some(to)) = (m.char_of(arguments[0]), m.char_of(arguments[1])) else {
        return Err(m.representation_error("character"));
    };
    check_syntax_is_open(m, "character", arguments[0])?;
    m.extension::<Conversions>().0.insert(from, to);
    Ok(true)
}

/// Enumerates the first 256 characters, and any others that have been mapped.
fn current_char_conversion(m: &mut Machine, arguments: &[Term]) -> Solved {
    if let Some(&culprit) = arguments.iter().find(|argument| !argument.is_var() && m.char_of(**argument).is_none()) {
        return Err(m.type_error("character", culprit));
    }
    let mut table = m.extension::<Conversions>().0.clone();
    for c in ('\0'..='\u{ff}').chain(arguments.iter().filter_map(|&argument| m.char_of(argument))) {
        table.entry(c).or_insert(c);
    }
    let mut table = Vec::from_iter(table);
    sort(&mut table);
    let pattern = m.cons(arguments[0], arguments[1]);
    let mut solutions = Vec::new();
    for (from, to) in table {
        let (from, to) = (m.char_atom(from), m.char_atom(to));
        solutions.push(m.cons(from, to));
    }
    solutions.retain(|&solution| m.can_unify(solution, pattern));
    m.solutions(pattern, &solutions)
}
